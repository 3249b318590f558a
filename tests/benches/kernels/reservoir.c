// m steps of a state of n numbers, each a product with one matrix by BLAS and a tanh. The input is the matrix.
#include "kernel.h"

enum { COLUMNS = 102, PLAIN = 111, TURNED = 112 };
void cblas_dgemv(int, int, int, int, double, const double *, int, const double *, int, double, double *, int);
void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int, double, double *, int);

static const double GAIN = 0.05;

struct shape shape(double scale) { return (struct shape){400, 100 * scale, 400 * 100 * scale, 400 * 400}; }

static void loss(int n, int m, const double *restrict drive, const double *restrict a, double *restrict y) {
    double *state = calloc(n, sizeof *state), *image = malloc(n * sizeof *image), sum = 0;
    for (int t = 0; t < m; t++) {
        cblas_dgemv(COLUMNS, PLAIN, n, n, GAIN, a, n, state, 1, 0, image, 1);
        for (int i = 0; i < n; i++) state[i] = tanh(image[i] + drive[t * n + i]);
    }
    for (int i = 0; i < n; i++) sum += state[i] * state[i];
    *y = sum;
    free(state);
    free(image);
}
KERNEL(loss)

void by_hand(int n, int m, const double *restrict drive, const double *restrict a, double *restrict da, double *y) {
    double *states = kept_memory((2 * m + 1) * n), *slopes = states + (m + 1) * n, sum = 0;
    memset(states, 0, n * sizeof *states);
    for (int t = 0; t < m; t++) {
        double *next = states + (t + 1) * n;
        cblas_dgemv(COLUMNS, PLAIN, n, n, GAIN, a, n, next - n, 1, 0, next, 1);
        for (int i = 0; i < n; i++) next[i] = tanh(next[i] + drive[t * n + i]);
    }
    for (int i = 0; i < n; i++) sum += states[m * n + i] * states[m * n + i], slopes[(m - 1) * n + i] = 2 * states[m * n + i];
    *y = sum;
    for (int t = m - 1; t >= 0; t--) {
        double *slope = slopes + t * n, *next = states + (t + 1) * n;
        for (int i = 0; i < n; i++) slope[i] *= 1 - next[i] * next[i];
        if (t > 0) cblas_dgemv(COLUMNS, TURNED, n, n, GAIN, a, n, slope, 1, 0, slope - n, 1);
    }
    cblas_dgemm(COLUMNS, PLAIN, TURNED, n, n, m, GAIN, slopes, n, states, n, 1, da, n);
}
