// Vectors with a lane that nothing uses, which is undefined or infinite.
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

int main(void) {
    CHECK(undefined_lane);
    CHECK(infinite_lane);
}
