// ranks: 3
#include "check_mpi.h"

static double weigh(const double *y, const double *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += sin(y[i] * x[i % SIZE] + i);
    return sum;
}

// The ends of the line have no neighbours, and the message is shorter than the buffer.
static double line(double *x, int n) {
    double y[SIZE] = {x[0], x[1], x[2], x[3], x[4], x[5]};
    int to = right ? right : MPI_PROC_NULL, from = rank ? left : MPI_PROC_NULL, count;
    MPI_Status status;
    MPI_Sendrecv(x + 1, n - 2, MPI_DOUBLE, to, 3, y, n, MPI_DOUBLE, from, 3, WORLD, &status);
    MPI_Get_count(&status, MPI_DOUBLE, &count);
    if (rank == 0) PMPI_Ssend(y, 2, MPI_DOUBLE, 1, 0, WORLD);
    if (rank == 1) PMPI_Recv(x, 2, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    return weigh(y, x, n) * (1 + count);
}

// Too long to be sent eagerly, so a reverse sweep that began with blocking sends would never end.
enum { LONG = 30000 };
static double buffered(double *x, int n) {
    double *y = malloc(LONG * sizeof *y), sum = 0;
    for (int i = 0; i < LONG; i++) y[i] = x[i % n] * x[i % 5];
    MPI_Bsend(y, LONG, MPI_DOUBLE, right, 0, WORLD);
    MPI_Recv(y, LONG, MPI_DOUBLE, left, 0, WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < LONG; i++) sum += y[i] * x[i % 4] / LONG;
    free(y);
    return sum;
}

typedef struct {
    int used;
    MPI_Request requests[6];
    double inbox[3][2];
} Halo;

// Recursion keeps these from being inlined. The datatype is known only at run time.
static void post(Halo *halo, int boxes, MPI_Datatype type) {
    if (boxes > 1) post(halo, boxes - 1, type);
    MPI_Irecv(halo->inbox[boxes - 1], 2, type, boxes == 2 ? MPI_ANY_SOURCE : left, boxes == 1 ? MPI_ANY_TAG : 5, WORLD,
              &halo->requests[halo->used++]);
}

static void drain(Halo *halo, int first) {
    if (first + 1 < halo->used) drain(halo, first + 1);
    MPI_Request moved = halo->requests[first];
    MPI_Wait(&moved, MPI_STATUS_IGNORE);
}

MPI_Datatype chosen;

// Three messages with one tag complete in the opposite order.
static double overtaking(double *x, int n) {
    Halo halo = {0};
    for (int step = 0; step < 2; step++) {
        halo.used = 0;
        post(&halo, n / 2, chosen);
        for (int i = 0; i < 3; i++) MPI_Isend(x + 2 * i, 2, chosen, right, 5, WORLD, &halo.requests[halo.used++]);
        drain(&halo, 0);
        for (int i = 0; i < n; i++) x[i] = sin(x[i] + (i + 1) * halo.inbox[i / 2][i % 2]);
    }
    return x[0] * x[5];
}

// Integers decide what is done with floats, and share a wait with them.
static double mixed(double *x, int n) {
    int mine = rank + 1, theirs;
    double y[2];
    MPI_Request requests[5] = {MPI_REQUEST_NULL};
    MPI_Status statuses[5];
    MPI_Irecv(&theirs, 1, MPI_INT, left, 1, WORLD, &requests[1]);
    MPI_Irecv(y, 2, MPI_DOUBLE, MPI_ANY_SOURCE, 1, WORLD, &requests[2]);
    MPI_Isend(&mine, 1, MPI_INT, right, 1, WORLD, &requests[3]);
    MPI_Isend(x, 2, MPI_DOUBLE, right, 1, WORLD, &requests[4]);
    MPI_Waitall(5, requests, statuses);
    return y[0] * x[theirs] + y[1] * y[1] * statuses[2].MPI_SOURCE + (requests[2] == MPI_REQUEST_NULL);
}

static double singles(double *x, int n) {
    float mine[3] = {x[0] * x[1], x[2], x[3]}, theirs[3];
    MPI_Sendrecv(mine, 3, MPI_FLOAT, right, 0, theirs, 3, MPI_FLOAT, left, 0, WORLD, MPI_STATUS_IGNORE);
    return theirs[0] * x[4] + theirs[1] * theirs[2];
}

// Rank 1 is done at once, and its adjoint reaches rank 0 while that takes anything from anyone.
static double impatient(double *x, int n) {
    double y = 0;
    MPI_Status status;
    if (rank == 0) {
        MPI_Send(x, 1, MPI_DOUBLE, 1, 9, WORLD);
        MPI_Recv(&y, 1, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        y *= status.MPI_TAG;
    } else if (rank == 1) {
        MPI_Recv(&y, 1, MPI_DOUBLE, 0, MPI_ANY_TAG, WORLD, &status);
    } else {
        for (double until = MPI_Wtime() + 0.03; MPI_Wtime() < until;) {}
        MPI_Send(x + 1, 1, MPI_DOUBLE, 0, 9, WORLD);
    }
    return y * y * x[2];
}

// Three ranks with three programs. The middle one has no active argument, and drops one message.
static void source(const double *x) {
    MPI_Send(x, 2, MPI_DOUBLE, 1, 0, WORLD);
    MPI_Send(x + 2, 1, MPI_DOUBLE, 1, 0, WORLD);
}

static void relay(double scale) {
    double y[2], unused, constant = 7;
    MPI_Recv(y, 2, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(&unused, 1, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    y[0] *= scale * y[1];
    MPI_Send(y, 1, MPI_DOUBLE, 2, 0, WORLD);
    MPI_Send(&constant, 1, MPI_DOUBLE, 2, 0, WORLD);
}

static double sink(void) {
    double y[2];
    for (int i = 0; i < 2; i++) MPI_Recv(y + i, 1, MPI_DOUBLE, 1, 0, WORLD, MPI_STATUS_IGNORE);
    return y[0] * y[1];
}

static void check_pipeline(void) {
    double x[3] = {2, 3, 4}, dx[3] = {0};
    if (rank == 0) __enzyme_autodiff((void *)source, x, dx);
    if (rank == 1) __enzyme_autodiff((void *)relay, enzyme_const, 5.0);
    if (rank == 2) __enzyme_autodiff((void *)sink);
    if (rank == 0) EXPECT(dx[0], 105), EXPECT(dx[1], 70), EXPECT(dx[2], 0);
    if (rank == 0) __enzyme_fwddiff((void *)source, x, (double[]){1, 10, 100});
    if (rank == 1) __enzyme_fwddiff((void *)relay, enzyme_const, 5.0);
    if (rank == 2) EXPECT(__enzyme_fwddiff((void *)sink), 805);
}

// An empty message may be received under any datatype.
static double signalled(double *x, int n) {
    int unused;
    MPI_Sendrecv(x, 0, MPI_DOUBLE, right, 0, &unused, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    return x[0] * x[n - 1];
}

int main(void) {
    start();
    chosen = MPI_DOUBLE;
    static char attached[LONG * sizeof(double) + MPI_BSEND_OVERHEAD];
    MPI_Buffer_attach(attached, sizeof attached);
    CHECK_RANKS(line);
    CHECK_RANKS(buffered);
    CHECK_RANKS(overtaking);
    CHECK_RANKS(mixed);
    CHECK_RANKS_TO(singles, 1e-2, 1e-3);
    CHECK_RANKS(impatient);
    CHECK_RANKS(signalled);
    check_pipeline();
    MPI_Finalize();
}
