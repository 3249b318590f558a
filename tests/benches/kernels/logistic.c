// Logistic regression with n samples of m features. A sample's last number is its soft label.
#include "kernel.h"

struct shape shape(double scale) { return (struct shape){40000 * scale, 64, 40000 * scale * 65, 64}; }

static void loss(int n, int m, const double *restrict samples, const double *restrict w, double *restrict y) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        const double *sample = samples + (size_t)i * (m + 1);
        double score = 0;
        for (int j = 0; j < m; j++) score += w[j] * sample[j];
        sum += log(1 + exp(-sample[m] * score));
    }
    *y = sum / n;
}
KERNEL(loss)

void by_hand(int n, int m, const double *restrict samples, const double *restrict w, double *restrict dw, double *y) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        const double *sample = samples + (size_t)i * (m + 1);
        double score = 0;
        for (int j = 0; j < m; j++) score += w[j] * sample[j];
        double odds = exp(-sample[m] * score), slope = -sample[m] * odds / ((1 + odds) * n);
        sum += log(1 + odds);
        for (int j = 0; j < m; j++) dw[j] += slope * sample[j];
    }
    *y = sum / n;
}
