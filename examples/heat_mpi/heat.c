// How the heat at the end depends on the conductivity of each cell of a rod that is cut up among the ranks.
// The gradient comes from the parallel code as it is, and is compared with that of a version without MPI.
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

extern int enzyme_dup, enzyme_const;
void __enzyme_autodiff(void *, ...);

enum { CELLS = 120, STEPS = 25 };

static double initial(int cell) { return exp(-pow((cell - 0.4 * CELLS) / 20, 2)); }

// `u` has a ghost cell at each end. Those at the ends of the rod stay cold.
static void step(double *u, double *next, const double *conductivity, int n) {
    for (int i = 0; i < n; i++) next[i] = u[i + 1] + 0.2 * conductivity[i] * (u[i] - 2 * u[i + 1] + u[i + 2]);
    for (int i = 0; i < n; i++) u[i + 1] = next[i];
}

// This rank's `n` cells begin at `first`. Rank 0 returns the energy of the whole rod, and the others 0.
static double energy(const double *conductivity, int first, int n) {
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL, right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    double *u = calloc(n + 2, sizeof *u), *next = malloc(n * sizeof *next), mine = 0, all = 0;
    for (int i = 0; i < n; i++) u[i + 1] = initial(first + i);
    for (int t = 0; t < STEPS; t++) {
        MPI_Request requests[4];
        MPI_Irecv(&u[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&u[n + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(&u[1], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(&u[n], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[3]);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        step(u, next, conductivity, n);
    }
    for (int i = 0; i < n; i++) mine += u[i + 1] * u[i + 1];
    MPI_Reduce(&mine, &all, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    free(u), free(next);
    return all;
}

static double serial_energy(const double *conductivity) {
    double u[CELLS + 2] = {0}, next[CELLS], all = 0;
    for (int i = 0; i < CELLS; i++) u[i + 1] = initial(i);
    for (int t = 0; t < STEPS; t++) step(u, next, conductivity, CELLS);
    for (int i = 0; i < CELLS; i++) all += u[i + 1] * u[i + 1];
    return all;
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int first = rank * CELLS / ranks, n = (rank + 1) * CELLS / ranks - first;
    double conductivity[CELLS], gradient[CELLS] = {0}, serial[CELLS] = {0};
    for (int i = 0; i < CELLS; i++) conductivity[i] = 1 + 0.5 * sin(0.1 * i);

    // Every rank makes the request, and gets the gradient by its own cells.
    __enzyme_autodiff((void *)energy, enzyme_dup, conductivity + first, gradient + first, first, n);

    __enzyme_autodiff((void *)serial_energy, enzyme_dup, conductivity, serial);
    MPI_Allreduce(MPI_IN_PLACE, gradient, CELLS, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double norm = 0, distance = 0;
    for (int i = 0; i < CELLS; i++) norm = hypot(norm, serial[i]), distance = hypot(distance, gradient[i] - serial[i]);
    int agrees = distance < 1e-12 * norm;
    if (rank == 0) {
        printf("ranks: %d\nnorm of the gradient: %.12f\n", ranks, norm);
        printf("It %s the serial one: they are %.1e apart.\n", agrees ? "agrees with" : "differs from", distance);
    }
    MPI_Finalize();
    return !agrees;
}
