// aborts: caught an exception from a call, and a derivative with a tape cannot go on
#include "check.h"

static double deep(double v, int depth) {
    if (depth == 0 && v > 0) throw depth;
    if (depth == 0) return v;
    return sin(deep(v * v, depth - 1)) * v;
}

static double recovering(double *x, int n) {
    try {
        return x[0] > 0 ? deep(x[0], n) : 0;
    } catch (int) {
        return x[1] * x[2];
    }
}

int main() { CHECK(recovering); }
