// ranks: 1
// error: `MPI_Get`: one-sided communication is not supported
// error: `MPI_Allreduce`: the reduction operation `MPI_MAX` is not supported
// error: `MPI_Send`: a buffer of `MPI_BYTE` may hold active values
// error: `MPI_Type_commit`: a derived or packed datatype is not supported
// error: `MPI_Scan`: this routine with data that is not known to be integers
// error: `MPI_Iallreduce`: a nonblocking collective
// error: `MPI_Waitany`: this way to complete a request
// error: `MPI_Send` sends active values as integers
// error: depends on a message
// error: error estimates cannot follow `MPI_Allreduce`
#include "check_mpi.h"

MPI_Win window;
double mystery(double), __enzyme_error_estimate(void *, ...);

// Nothing here looks active, but the other rank's memory may be.
static double one_sided(double x) {
    double y;
    MPI_Get(&y, 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, window);
    return x * y;
}

static double largest(double x) {
    MPI_Allreduce(MPI_IN_PLACE, &x, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    return x;
}

static void as_bytes(double x) { MPI_Send(&x, sizeof x, MPI_BYTE, 0, 0, WORLD); }

static void as_words(double x) { MPI_Send(&x, 2, MPI_INT, 0, 0, WORLD); }

static double others(double x) {
    MPI_Datatype pair;
    MPI_Request request;
    int which;
    MPI_Type_contiguous(2, MPI_DOUBLE, &pair);
    MPI_Type_commit(&pair);
    MPI_Scan(MPI_IN_PLACE, &x, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    MPI_Iallreduce(MPI_IN_PLACE, &x, 1, MPI_DOUBLE, MPI_SUM, WORLD, &request);
    MPI_Waitany(1, &request, &which, MPI_STATUS_IGNORE);
    return x;
}

static double received(void) {
    double y;
    MPI_Recv(&y, 1, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
    return mystery(y);
}

static double summed(double x) {
    MPI_Allreduce(MPI_IN_PLACE, &x, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    return x;
}

int main(void) {
    __enzyme_autodiff((void *)one_sided, 1.0);
    __enzyme_autodiff((void *)largest, 1.0);
    __enzyme_fwddiff((void *)as_bytes, 1.0, 1.0);
    __enzyme_autodiff((void *)as_words, 1.0);
    __enzyme_autodiff((void *)others, 1.0);
    __enzyme_autodiff((void *)received);
    __enzyme_error_estimate((void *)summed, 1.0, 0.0);
}
