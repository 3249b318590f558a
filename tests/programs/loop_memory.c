// Replay and checkpoints keep long loops small. Taping either of these would take over 100 MB.
#include "check.h"

extern int enzyme_checkpoint;

static double sum_of_terms(double x) {
    double sum = 0;
    for (int i = 0; i < 200000; i++) {
        double scratch[64], term = 0;
        for (int k = 0; k < 64; k++) scratch[k] = x + i % 2;
        for (int k = 0; k < 64; k++) term += scratch[k] * scratch[63 - k];
        sum += term / (64 * 200000);
    }
    return sum * sum;
}

// Each step takes u to u / (1 + h u), which adds h to 1 / u.
static double decay(double x, int steps) {
    double u[300];
    for (int k = 0; k < 300; k++) u[k] = x;
    for (int t = 0; t < steps; t++)
        for (int k = 0; k < 300; k++) u[k] /= 1 + u[k] / steps;
    return u[7];
}

static long peak_kib(void) {
    long peak = -1;
    char line[200];
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status)) sscanf(line, "VmHWM: %ld", &peak);
    fclose(status);
    return peak;
}

int main(void) {
    // The sum is (x² + (x + 1)²) / 2.
    EXPECT(__enzyme_autodiff((void *)sum_of_terms, 1.0), 2 * 2.5 * 3);
    EXPECT(__enzyme_autodiff((void *)decay, enzyme_checkpoint, 1 << 20, 1.0, 50000), 0.25);
    EXPECT(0 < peak_kib() && peak_kib() < 20000, 1);
}
