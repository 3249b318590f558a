// One head of attention over n tokens of m features, weighted by the data. The inputs are queries, keys and values.
#include "kernel.h"

struct shape shape(double scale) {
    int n = 300 * sqrt(scale);
    return (struct shape){n, 64, n * 64, 3 * n * 64};
}

static double dot(int m, const double *a, const double *b) {
    double sum = 0;
    for (int l = 0; l < m; l++) sum += a[l] * b[l];
    return sum;
}

static void loss(int n, int m, const double *restrict weights, const double *restrict x, double *restrict y) {
    const double *queries = x, *keys = x + n * m, *values = x + 2 * n * m;
    double *share = malloc(n * sizeof *share), sum = 0;
    for (int i = 0; i < n; i++) {
        double whole = 0, weighted = 0;
        for (int j = 0; j < n; j++) share[j] = dot(m, queries + i * m, keys + j * m);
        for (int j = 0; j < n; j++) whole += share[j] = exp(share[j] / 8);
        for (int j = 0; j < n; j++) weighted += share[j] * dot(m, weights + i * m, values + j * m);
        sum += weighted / whole;
    }
    *y = sum;
    free(share);
}
KERNEL(loss)

static void add_multiple(int m, double factor, const double *restrict from, double *restrict to) {
    for (int l = 0; l < m; l++) to[l] += factor * from[l];
}

void by_hand(int n, int m, const double *restrict weights, const double *restrict x, double *restrict dx, double *y) {
    const double *queries = x, *keys = x + n * m, *values = x + 2 * n * m;
    double *share = kept_memory(2 * n), *worth = share + n, sum = 0;
    for (int i = 0; i < n; i++) {
        double whole = 0;
        for (int j = 0; j < n; j++) share[j] = dot(m, queries + i * m, keys + j * m);
        for (int j = 0; j < n; j++) whole += share[j] = exp(share[j] / 8);
        for (int j = 0; j < n; j++) worth[j] = dot(m, weights + i * m, values + j * m);
        double mean = dot(n, share, worth) / whole;
        sum += mean;
        for (int j = 0; j < n; j++) {
            double part = share[j] / whole, slope = part * (worth[j] - mean) / 8;
            add_multiple(m, part, weights + i * m, dx + (2 * n + j) * m);
            add_multiple(m, slope, queries + i * m, dx + (n + j) * m);
            add_multiple(m, slope, keys + j * m, dx + i * m);
        }
    }
    *y = sum;
}
