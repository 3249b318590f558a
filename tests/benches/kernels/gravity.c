// The softened potential energy of n bodies in a plane.
#include "kernel.h"

struct shape shape(double scale) {
    int n = 2500 * sqrt(scale);
    return (struct shape){n, 0, n, 2 * n};
}

static void loss(int n, int m, const double *restrict mass, const double *restrict x, double *restrict y) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) {
            double a = x[i] - x[j], b = x[n + i] - x[n + j];
            sum -= mass[i] * mass[j] / sqrt(a * a + b * b + 0.01);
        }
    *y = sum;
}
KERNEL(loss)

void by_hand(int n, int m, const double *restrict mass, const double *restrict x, double *restrict dx, double *y) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        double along = 0, across = 0;
#pragma clang loop vectorize(assume_safety)
        for (int j = 0; j < i; j++) {
            double a = x[i] - x[j], b = x[n + i] - x[n + j], near = 1 / sqrt(a * a + b * b + 0.01);
            double energy = mass[i] * mass[j] * near, pull = energy * near * near;
            sum -= energy, along += pull * a, across += pull * b;
            dx[j] -= pull * a, dx[n + j] -= pull * b;
        }
        dx[i] += along, dx[n + i] += across;
    }
    *y = sum;
}
