// m explicit steps of a heat equation with a cubic sink on n cells, in two buffers that change places.
#include "kernel.h"

static const double FLOW = 0.2, SINK = 1e-5;

static void step(int n, const double *restrict u, double *restrict next) {
    next[0] = u[0], next[n - 1] = u[n - 1];
    for (int i = 1; i < n - 1; i++) next[i] = u[i] + FLOW * (u[i - 1] - 2 * u[i] + u[i + 1]) - SINK * u[i] * u[i] * u[i];
}

static void loss(int n, int m, const double *restrict target, const double *restrict x, double *restrict y) {
    double *u = malloc(n * sizeof *u), *v = malloc(n * sizeof *v), sum = 0;
    memcpy(u, x, n * sizeof *u);
    for (int t = 0; t < m; t++) {
        step(n, u, v);
        double *old = u;
        u = v, v = old;
    }
    for (int i = 0; i < n; i++) sum += (u[i] - target[i]) * (u[i] - target[i]);
    *y = sum;
    free(u), free(v);
}
KERNEL(loss)

// Keeps every state of one stretch of steps, and the first state of every stretch.
void by_hand(int n, int m, const double *restrict target, const double *restrict x, double *restrict dx, double *y) {
    int stretches = (m + STRETCH - 1) / STRETCH;
    double *a = kept_memory((size_t)n * (stretches + STRETCH + 3)), *b = a + n, *firsts = b + n, *u = firsts + stretches * n;
    memcpy(u, x, n * sizeof *u);
    for (int s = 0; s < stretches; s++) {
        if (s) memcpy(u, u + STRETCH * n, n * sizeof *u);
        memcpy(firsts + s * n, u, n * sizeof *u);
        for (int t = 0; t < STRETCH && s * STRETCH + t < m; t++) step(n, u + t * n, u + (t + 1) * n);
    }
    int left = m - (stretches - 1) * STRETCH;
    *y = 0;
    for (int i = 0; i < n; i++) a[i] = 2 * (u[left * n + i] - target[i]), *y += a[i] * a[i] / 4;
    for (int s = stretches - 1; s >= 0; s--, left = STRETCH) {
        memcpy(u, firsts + s * n, n * sizeof *u);
        for (int t = 0; t < left && s < stretches - 1; t++) step(n, u + t * n, u + (t + 1) * n);
        for (int t = left - 1; t >= 0; t--) {
            double *held = a, *at = u + t * n;
            b[0] = a[0] + FLOW * a[1], b[n - 1] = a[n - 1] + FLOW * a[n - 2];
            a[0] = a[n - 1] = 0;
            for (int i = 1; i < n - 1; i++) b[i] = FLOW * (a[i - 1] + a[i + 1]) + (1 - 2 * FLOW - 3 * SINK * at[i] * at[i]) * a[i];
            a = b, b = held;
        }
    }
    for (int i = 0; i < n; i++) dx[i] += a[i];
}
