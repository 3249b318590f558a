// A recurrent network with m units, driven for n steps. The loss is the energy of its states.
#include "kernel.h"

static const double GAIN = 0.1;

struct shape shape(double scale) { return (struct shape){2000 * scale, 96, 2000 * scale * 96, 96 * 96}; }

static void advance(int m, const double *w, const double *input, const double *state, double *restrict next) {
    for (int i = 0; i < m; i++) {
        double sum = 0;
        for (int j = 0; j < m; j++) sum += w[i * m + j] * state[j];
        next[i] = input[i] + GAIN * sum;
    }
}

static void loss(int n, int m, const double *restrict inputs, const double *restrict w, double *restrict y) {
    double *state = calloc(m, sizeof(double)), *drive = malloc(m * sizeof(double)), sum = 0;
    for (int t = 0; t < n; t++) {
        advance(m, w, inputs + t * m, state, drive);
        for (int i = 0; i < m; i++) state[i] = drive[i] / (1 + fabs(drive[i])), sum += state[i] * state[i];
    }
    *y = sum;
    free(state), free(drive);
}
KERNEL(loss)

void by_hand(int n, int m, const double *restrict inputs, const double *restrict w, double *restrict dw, double *y) {
    double *states = kept_memory((size_t)(n + 1) * m), drive[m], back[m], sum = 0;
    for (int t = 0; t < n; t++) {
        double *next = states + (t + 1) * m;
        advance(m, w, inputs + t * m, next - m, drive);
        for (int i = 0; i < m; i++) next[i] = drive[i] / (1 + fabs(drive[i])), sum += next[i] * next[i];
    }
    *y = sum;
    memset(back, 0, sizeof back);
    for (int t = n - 1; t >= 0; t--) {
        const double *state = states + t * m, *next = state + m;
        for (int i = 0; i < m; i++) drive[i] = GAIN * (back[i] + 2 * next[i]) * pow(1 - fabs(next[i]), 2), back[i] = 0;
        for (int i = 0; i < m; i++)
            for (int j = 0; j < m; j++) dw[i * m + j] += drive[i] * state[j], back[j] += drive[i] * w[i * m + j];
    }
}
