// The sum of squared distances from n points to the nearest of m centres.
#include "kernel.h"

enum { DIMENSION = 32 };

struct shape shape(double scale) { return (struct shape){10000 * scale, 40, 10000 * scale * DIMENSION, 40 * DIMENSION}; }

static double distance(const double *point, const double *centre) {
    double sum = 0;
    for (int j = 0; j < DIMENSION; j++) sum += (point[j] - centre[j]) * (point[j] - centre[j]);
    return sum;
}

static void loss(int n, int m, const double *restrict points, const double *restrict centres, double *restrict y) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        double least = 1e300;
        for (int k = 0; k < m; k++) {
            double now = distance(points + i * DIMENSION, centres + k * DIMENSION);
            if (now < least) least = now;
        }
        sum += least;
    }
    *y = sum;
}
KERNEL(loss)

void by_hand(int n, int m, const double *restrict points, const double *restrict centres, double *restrict d, double *y) {
    *y = 0;
    for (const double *point = points; point < points + n * DIMENSION; point += DIMENSION) {
        double least = 1e300;
        int nearest = 0;
        for (int k = 0; k < m * DIMENSION; k += DIMENSION) {
            double now = distance(point, centres + k);
            if (now < least) least = now, nearest = k;
        }
        *y += least;
        for (int j = 0; j < DIMENSION; j++) d[nearest + j] += 2 * (centres[nearest + j] - point[j]);
    }
}
