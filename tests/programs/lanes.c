// Vectors with a lane that nothing uses, which is undefined or infinite, and doubles that are moved in halves.
#include "check.h"

typedef double Two __attribute__((vector_size(16)));

static double undefined_lane(double *x, int n) {
    Two v = {x[0] * x[1], x[2] + x[n - 1]};
    for (int i = 0; i < n; i++) v = v * 0.5 + x[i];
    return (v * __builtin_shufflevector(v, v, 1, -1))[0];
}

double zero;

static double infinite_lane(double *x, int n) {
    Two above = {x[0], x[1]}, below = {x[2], zero};
    for (int i = 0; i < n; i++) above = above / below + x[i];
    return above[0];
}

typedef int Halves __attribute__((vector_size(16)));

static double in_halves(double *x, int n) {
    Two sum = {1, 2}, pair;
    for (int i = 0; i + 1 < n; i++) {
        memcpy(&pair, x + i, sizeof pair);
        sum += sum * (Two)__builtin_shufflevector((Halves)pair, (Halves)pair, 2, 3, 2, 3);
    }
    return sum[0] * sum[1];
}

int main(void) {
    CHECK(in_halves);
    CHECK(undefined_lane);
    CHECK(infinite_lane);
}
