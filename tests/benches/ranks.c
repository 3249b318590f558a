// A rod of CELLS cells, with a conductivity that depends on the temperature, cut up among the ranks.
// Prints the least seconds of the function and of its gradient.
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

void __enzyme_autodiff(void *, ...);

enum { STEPS = 100, REPEATS = 30 };

static int rank, ranks;

__attribute__((noinline)) static double energy(const double *start, int n) {
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL, right = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    double *u = calloc(n + 2, sizeof *u), *flux = malloc((n + 1) * sizeof *flux), mine = 0, all = 0;
    for (int i = 0; i < n; i++) u[i + 1] = start[i];
    for (int t = 0; t < STEPS; t++) {
        MPI_Request requests[4];
        MPI_Irecv(&u[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&u[n + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(&u[1], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(&u[n], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[3]);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i <= n; i++) flux[i] = (u[i + 1] - u[i]) / (4 + u[i] * u[i + 1]);
        for (int i = 0; i < n; i++) u[i + 1] += flux[i + 1] - flux[i];
    }
    for (int i = 0; i < n; i++) mine += u[i + 1] * u[i + 1];
    MPI_Reduce(&mine, &all, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    free(u), free(flux);
    return all;
}

static double when_all_are_here(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime();
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int n = CELLS / ranks;
    double *start = malloc(n * sizeof *start), *gradient = calloc(n, sizeof *gradient);
    double function_time = INFINITY, gradient_time = INFINITY, sum = 0;
    for (int i = 0; i < n; i++) start[i] = 1 + sin(0.01 * (rank * n + i));
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double before = when_all_are_here();
        energy(start, n);
        double between = when_all_are_here();
        __enzyme_autodiff((void *)energy, start, gradient, n);
        function_time = fmin(function_time, between - before);
        gradient_time = fmin(gradient_time, when_all_are_here() - between);
    }
    for (int i = 0; i < n; i++) sum += gradient[i] * gradient[i];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("result: %.9g %.9g %.17g\n", function_time, gradient_time, sum);
    MPI_Finalize();
}
