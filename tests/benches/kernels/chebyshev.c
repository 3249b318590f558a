// The mean square of a Chebyshev series with m terms at n points, by Clenshaw's recurrence.
#include "kernel.h"

struct shape shape(double scale) { return (struct shape){100000 * scale, 30, 100000 * scale, 30}; }

static double series(int m, const double *c, double t) {
    double newer = 0, older = 0;
    for (int k = m - 1; k >= 0; k--) {
        double next = c[k] + 2 * t * newer - older;
        older = newer, newer = next;
    }
    return newer - t * older;
}

static void loss(int n, int m, const double *restrict t, const double *restrict c, double *restrict y) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += pow(series(m, c, t[i]), 2);
    *y = sum / n;
}
KERNEL(loss)

// The slope by coefficient k is the polynomial T_k.
void by_hand(int n, int m, const double *restrict t, const double *restrict c, double *restrict dc, double *y) {
    *y = 0;
    for (int i = 0; i < n; i++) {
        double value = series(m, c, t[i]), now = 2 * value / n, before = now * t[i];
        *y += value * value / n;
        for (int k = 0; k < m; k++) {
            double next = 2 * t[i] * now - before;
            dc[k] += now, before = now, now = next;
        }
    }
}
