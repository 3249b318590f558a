// Checks the derivatives of a function that all ranks call, against differences of the sum of what they return.
#pragma once

#include <mpi.h>

#include "check.h"

#define WORLD MPI_COMM_WORLD

static int rank, ranks, left, right;

static inline void start(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
}

// Two directions in which no input of any rank is special.
static inline double direction(int lane, int index) {
    return sin(1 + 2.3 * lane + 0.7 * index + 1.9 * rank * (lane + 1));
}

static inline void move(double *x, int lane, double by) {
    for (int i = 0; i < SIZE; i++) x[i] = START[i] + 0.11 * rank + by * direction(lane, i);
}

static inline double total(double mine) {
    MPI_Allreduce(MPI_IN_PLACE, &mine, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    return mine;
}

static OUTLINED double moved(Subject *f, int lane, double by) {
    double x[SIZE];
    move(x, lane, by);
    double result = f(x, SIZE);
    return total(seeded(result, x));
}

static inline double along(int lane, const double *gradient) {
    double sum = 0;
    for (int i = 0; i < SIZE; i++) sum += gradient[i] * direction(lane, i);
    return total(sum);
}

static inline void expect_near(const char *name, const char *what, double got, double want, double tolerance) {
    if (fabs(got - want) <= tolerance * (1 + fabs(want))) return;
    printf("%s: %s is %.12g, not %.12g\n", name, what, got, want);
    exit(1);
}

// Forward mode has two lanes. Reverse mode is split, and has two lanes of which the second's seeds are not the first's.
#define CHECK_RANKS_TO(f, step, tolerance)                                                                      \
    do {                                                                                                        \
        double x[SIZE], dx[2][SIZE], slopes[2], value = moved(f, 0, 0);                                         \
        for (int lane = 0; lane < 2; lane++) {                                                                  \
            slopes[lane] = (moved(f, lane, step) - moved(f, lane, -(step))) / (2 * (step));                     \
            for (int i = 0; i < SIZE; i++) dx[lane][i] = direction(lane, i);                                    \
        }                                                                                                       \
        move(x, 0, 0);                                                                                          \
        Pair tangents = __enzyme_fwddiff_pair((void *)f, enzyme_width, 2, x, dx[0], dx[1], SIZE);               \
        expect_near(#f, "the first tangent", total(seeded(tangents.first, dx[0])), slopes[0], tolerance);       \
        expect_near(#f, "the second tangent", total(seeded(tangents.second, dx[1])), slopes[1], tolerance);     \
        move(x, 0, 0), memcpy(dx[0], SEEDS, sizeof SEEDS);                                                      \
        Recorded recorded = __enzyme_augmentfwd((void *)f, x, dx[0], SIZE);                                     \
        expect_near(#f, "the value", total(seeded(recorded.value, x)), value, tolerance);                       \
        __enzyme_reverse((void *)f, x, dx[0], SIZE, 1.0, recorded.tape);                                        \
        expect_near(#f, "the split gradient", along(0, dx[0]), slopes[0], tolerance);                           \
        move(x, 0, 0), memcpy(dx[1], SEEDS, sizeof SEEDS), memset(dx[0], 0, sizeof SEEDS);                      \
        __enzyme_autodiff((void *)f, enzyme_width, 2, x, dx[0], dx[1], SIZE);                                   \
        expect_near(#f, "the second gradient", along(1, dx[1]), slopes[1], tolerance);                          \
    } while (0)

#define CHECK_RANKS(f) CHECK_RANKS_TO(f, 1e-5, 1e-7)
