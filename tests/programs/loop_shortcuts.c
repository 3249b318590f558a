// Inner loops whose adjoints are skipped for a zero seed, that get a version for arrays that do not overlap,
// or that run side by side.
// flags: -fno-math-errno -fno-vectorize -fno-unroll-loops
// plan: skipped if its seeds are zero
#include "check.h"

static double rectified(double *x, int n) {
    double total = 0;
    for (int i = 0; i < n; i++) {
        double sum = x[i];
        for (int k = 0; k < n; k++) sum += x[k] * x[(k + i) % n] - 0.5 * x[k];
        total += sin(total + fmax(sum, 0.3));
    }
    return total;
}

static double nearest(double *x, int n) {
    double distance[n];
    int best = 0;
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < n; j++)
            for (int k = 0; k <= j; k++) sum += (x[k] * i - x[j]) * (x[k] - i);
        distance[i] = sum;
    }
    for (int i = 1; i < n; i++) best = distance[i] < distance[best] ? i : best;
    return distance[best];
}

// Rows of one array: some pairs are apart, some are the same, and some overlap in part.
static double all_pairs(double *x, int n) {
    double rows[4 * n], total = 0;
    for (int i = 0; i < 4 * n; i++) rows[i] = sin(x[i % n] + i);
    for (int i = 0; i <= 2 * n; i++)
        for (int j = 0; j <= 2 * n; j += 3)
            for (int k = 0; k < 2 * n; k++) total += (rows[i + k] = 0.5 * rows[i + k] + 0.3 * rows[j + k]) * rows[j + k];
    return total / 100;
}

// Recurrences that run side by side: many, then a few, and then one by one.
static double recurrences(double *x, int n) {
    double total = 0;
    for (int i = 0; i < 13 * n; i++) {
        double y = x[i % n];
        for (int k = 0; k < n; k++) y = y * (0.01 * i) + x[k];
        total += 0.01 * y * y;
    }
    return total;
}

#define FIRST_ROW(name, term)                                  \
    static double name(const double *x, const double *a, int n) { \
        double rows[n];                                        \
        for (int i = 0; i < n; i++) {                          \
            double sum = 0;                                    \
            for (int k = 0; k < n; k++) sum += term;           \
            rows[i] = sum;                                     \
        }                                                      \
        return rows[0];                                        \
    }
FIRST_ROW(products, a[i * n + k] * x[k])
FIRST_ROW(logarithms, log(a[i * n + k] * x[k]))

static double dying(double x, double y, int n) {
    double rows[n];
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = 0; k < n; k++) sum += x * (k + i);
        rows[i] = sum;
    }
    return rows[n - 1] * y;
}
static double slope(double y, int n) { return __enzyme_autodiff(dying, 1.0, enzyme_const, y, n); }

int main(void) {
    CHECK(rectified);
    CHECK(nearest);
    CHECK(all_pairs);
    CHECK(recurrences);

    // The second row has a zero seed and an infinite slope. Only strong zero may drop that.
    double x[2] = {4, 1}, infinite[4] = {1, 2, INFINITY, 1}, zero[4] = {1, 4, 0, 1}, dx[4][2] = {0};
    __enzyme_autodiff(products, x, dx[0], enzyme_const, infinite, 2);
    __enzyme_autodiff(logarithms, x, dx[1], enzyme_const, zero, 2);
    EXPECT(isnan(dx[0][0]) && isnan(dx[1][0]), 1);
    __enzyme_autodiff(products, enzyme_strong_zero, x, dx[2], enzyme_const, infinite, 2);
    __enzyme_autodiff(logarithms, enzyme_strong_zero, x, dx[3], enzyme_const, zero, 2);
    EXPECT(dx[2][0], 1);
    EXPECT(dx[3][0], 0.25);

    // The seed is zero, but not its tangent.
    EXPECT(__enzyme_fwddiff(slope, 0.0, 1.0, 3), 9);
}
