// The sum of squared distances from n points in the plane to the closest of m fixed ones, found with fmin.
#include "kernel.h"

struct shape shape(double scale) { return (struct shape){2000 * scale, 3000, 2 * 3000, 2 * 2000 * scale}; }

static double square(double x) { return x * x; }

static void loss(int n, int m, const double *restrict fixed, const double *restrict x, double *restrict y) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        double least = 1e300;
        for (int k = 0; k < m; k++) least = fmin(least, square(x[i] - fixed[k]) + square(x[n + i] - fixed[m + k]));
        sum += least;
    }
    *y = sum;
}
KERNEL(loss)

// The distances are kept, so that the search for their minimum and then for its place both vectorise. There are no ties.
void by_hand(int n, int m, const double *restrict fixed, const double *restrict x, double *restrict dx, double *y) {
    double *restrict distances = kept_memory(m), sum = 0;
    for (int i = 0; i < n; i++) {
        double least = 1e300;
        int closest = 0;
        for (int k = 0; k < m; k++) distances[k] = square(x[i] - fixed[k]) + square(x[n + i] - fixed[m + k]);
        for (int k = 0; k < m; k++) least = fmin(least, distances[k]);
        for (int k = 0; k < m; k++) closest |= distances[k] == least ? k : 0;
        sum += least;
        dx[i] += 2 * (x[i] - fixed[closest]), dx[n + i] += 2 * (x[n + i] - fixed[m + closest]);
    }
    *y = sum;
}
