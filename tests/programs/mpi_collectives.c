// ranks: 3
#include <complex.h>

#include "check_mpi.h"

static double weigh(const double *y, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += sin(y[i] * (rank + 1) + i);
    return sum;
}

static double sums(double *x, int n) {
    double y[2] = {x[4], x[5]}, z[2];
    MPI_Reduce(x, y, 2, MPI_DOUBLE, MPI_SUM, 1, WORLD);
    MPI_Reduce(rank == 2 ? MPI_IN_PLACE : x + 2, rank == 2 ? x + 2 : NULL, 2, MPI_DOUBLE, MPI_SUM, 2, WORLD);
    y[0] *= x[2];
    PMPI_Allreduce(y, z, 2, MPI_DOUBLE, MPI_SUM, WORLD);
    z[1] = sin(z[1] * x[3]);
    MPI_Allreduce(MPI_IN_PLACE, z, 2, MPI_DOUBLE, MPI_SUM, WORLD);
    MPI_Bcast(x + 3, 2, MPI_DOUBLE, 1, WORLD);
    return weigh(y, 2) + weigh(z, 2) * x[4];
}

static double blocks(double *x, int n) {
    double all[SIZE] = {0}, mine[2];
    MPI_Gather(x, 2, MPI_DOUBLE, all, 2, MPI_DOUBLE, 2, WORLD);
    for (int i = 0; i < n; i++) all[i] *= x[i] + all[(i + 3) % n];
    MPI_Scatter(all, 2, MPI_DOUBLE, mine, 2, MPI_DOUBLE, 2, WORLD);
    MPI_Allgather(mine, 2, MPI_DOUBLE, x, 2, MPI_DOUBLE, WORLD);
    return weigh(x, n) + weigh(all, n);
}

// The arguments that do not count on a rank are null there.
static double blocks_in_place(double *x, int n) {
    if (rank == 1) MPI_Gather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, x, 2, MPI_DOUBLE, 1, WORLD);
    else MPI_Gather(x + 1, 2, MPI_DOUBLE, NULL, 0, MPI_DATATYPE_NULL, 1, WORLD);
    for (int i = 0; i < n; i++) x[i] = sin(x[i] + x[(i + 3) % n]);
    if (rank == 1) MPI_Scatter(x, 2, MPI_DOUBLE, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, 1, WORLD);
    else MPI_Scatter(NULL, 0, MPI_DATATYPE_NULL, x + 3, 2, MPI_DOUBLE, 1, WORLD);
    double sum = weigh(x, n);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, x, 2, MPI_DOUBLE, WORLD);
    return sum * x[1];
}

MPI_Op sum_at_run_time;
MPI_Datatype types[2];

static OUTLINED void add_up(void *data, int count, MPI_Datatype type, MPI_Comm comm) {
    MPI_Allreduce(MPI_IN_PLACE, data, count, type, sum_at_run_time, comm);
}

// A communicator of its own is freed before the reverse sweep needs it.
static double in_groups(double *x, int n) {
    struct { int rank; float weight; } own = {0, x[0]};
    MPI_Comm group;
    MPI_Comm_split(WORLD, rank / 2, -rank, &group);
    MPI_Comm_rank(group, &own.rank);
    int index = own.rank;
    add_up(&index, 1, types[0], group);
    add_up(x + 1, 2, types[1], group);
    MPI_Allreduce(MPI_IN_PLACE, &own.weight, 1, MPI_FLOAT, MPI_SUM, group);
    MPI_Comm_free(&group);
    return x[1 + index] * own.weight * (own.rank + 1) + (group == MPI_COMM_NULL);
}

// A maximum that only decides, a minimum of constants, and integers and text need no derivative.
static double harmless(double *x, int n) {
    double mine = fabs(x[1]), largest, spacing = 1.0 + rank;
    int counts[3] = {1, 2, rank}, received[3];
    char text[8] = "text";
    double complex z = x[0] + I * x[2];
    MPI_Allreduce(&mine, &largest, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &spacing, 1, MPI_DOUBLE, MPI_MIN, WORLD);
    MPI_Alltoall(counts, 1, MPI_INT, received, 1, MPI_INT, WORLD);
    MPI_Bcast(text, 8, MPI_CHAR, 0, WORLD);
    if (MPI_Barrier(WORLD) != MPI_SUCCESS) MPI_Finalize(), exit(1);
    MPI_Allreduce(MPI_IN_PLACE, &z, 1, MPI_C_DOUBLE_COMPLEX, MPI_SUM, WORLD);
    return (largest > 1 ? x[received[1]] : 0) * spacing * creal(z) * cimag(z) + text[1];
}

int main(void) {
    start();
    sum_at_run_time = MPI_SUM, types[0] = MPI_INT, types[1] = MPI_DOUBLE;
    CHECK_RANKS(sums);
    CHECK_RANKS(blocks);
    CHECK_RANKS(blocks_in_place);
    CHECK_RANKS_TO(in_groups, 1e-2, 1e-3);
    CHECK_RANKS(harmless);
    MPI_Finalize();
}
