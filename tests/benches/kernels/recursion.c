// The Euclidean norm of n numbers, by halving the range.
#include "kernel.h"

struct shape shape(double scale) { return (struct shape){500000 * scale, 0, 0, 500000 * scale}; }

static double norm(const double *x, int n) {
    if (n == 1) return x[0];
    double left = norm(x, n / 2), right = norm(x + n / 2, n - n / 2);
    return sqrt(left * left + right * right);
}

static void loss(int n, int m, const double *restrict data, const double *restrict x, double *restrict y) { *y = norm(x, n); }
KERNEL(loss)

// It knows that the recursion is only a way to add.
void by_hand(int n, int m, const double *restrict data, const double *restrict x, double *restrict dx, double *y) {
    double length = *y = norm(x, n);
    for (int i = 0; i < n; i++) dx[i] += x[i] / length;
}
