// A failed allocation is caught like any other exception. valgrind cannot throw it.
#include <new>

#include "check.h"

double *volatile seen;

static double retreating(double *x, int n) {
    double s = x[0];
    for (int i = 0; i < n; i++) {
        try {
            long size = i % 2 ? 1L << 58 : n;
            double *work = seen = new double[size];
            for (int j = 0; j < n; j++) work[j] = sin(s * x[j]);
            s = work[i];
            delete[] work;
        } catch (const std::bad_alloc &) {
            s += s * x[i];
        }
    }
    return s;
}

int main() { CHECK(retreating); }
