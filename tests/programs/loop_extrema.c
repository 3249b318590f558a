// A running maximum or minimum has the derivative of the entry that wins, at any length, tie or NaN.
// flags: -fno-vectorize -fno-unroll-loops
#include "check.h"

#define SEARCH(name, step)                                     \
    static double name(const double *x, int n, double start) { \
        double best = start;                                   \
        int place = -1;                                        \
        for (int i = 0; i < n; i++) {                          \
            double v = 2 * x[i];                               \
            step;                                              \
        }                                                      \
        return 3 * best + place;                               \
    }

SEARCH(above, if (v > best) best = v)
SEARCH(not_below, if (v >= best) best = v)
SEARCH(below, if (best > v) best = v)
SEARCH(with_place, if (v > best) (best = v, place = i))
SEARCH(largest, best = fmax(best, v))
SEARCH(largest_turned, best = fmax(v, best))
SEARCH(least, best = fmin(best, v))
SEARCH(least_turned, best = fmin(v, best))
SEARCH(counted, if (v > best) (best = v, place++))

enum { LONGEST = 70000 };
static double x[LONGEST], gradient[LONGEST], tangent[LONGEST];

// Forward mode rewrites no loop, and its tangent names the entry that has the derivative.
#define COMPARE(f, start)                                                                              \
    {                                                                                                  \
        memset(gradient, 0, n * sizeof *gradient);                                                     \
        Pair got = __enzyme_autodiff_pair(f, enzyme_primal_return, x, gradient, n, start);             \
        double along = -got.second;                                                                    \
        for (int i = 0; i < n; i++) along += gradient[i] * tangent[i];                                 \
        if (isnan(got.first) && isnan(f(x, n, start))) continue;                                       \
        expect_at(__LINE__, #f, n, got.first, f(x, n, start));                                         \
        expect_at(__LINE__, "the slope of " #f, n, along, __enzyme_fwddiff(f, x, tangent, n, start, -1.0)); \
    }
#define COMPARE_ALL(f) for (int at = 0; at < 4; at++) COMPARE(f, starts[at])

int main(void) {
    const int lengths[] = {1, 5, 128, 129, 130, 192, 193, 1000, 1025, 4097, LONGEST};
    const double starts[] = {0.5, 1e9, -1e9, NAN};
    for (int trial = 0; trial < 4 * 11; trial++) {
        int n = lengths[trial / 4];
        for (int i = 0; i < n; i++) {
            double kinds[] = {sin(i * 1.7 + n), rint(3 * sin(i * 0.37)), i % 3 && i > 70 ? cos(i * 2.3) : NAN, i * (n % 2 - 0.5)};
            x[i] = kinds[trial % 4], tangent[i] = 1 + i;
        }
        COMPARE_ALL(above) COMPARE_ALL(not_below) COMPARE_ALL(below) COMPARE_ALL(with_place) COMPARE_ALL(counted)
        COMPARE_ALL(largest) COMPARE_ALL(largest_turned) COMPARE_ALL(least) COMPARE_ALL(least_turned)
    }
}
