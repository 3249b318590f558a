// measure check|function|generated|by_hand SCALE: prints the error of the generated gradient, or the
// best time of one version in seconds and the peak memory in KiB.
#include <stdio.h>
#include <time.h>

#include "kernel.h"

int enzyme_const, enzyme_dup, enzyme_checkpoint;

static double *zeros(size_t count) {
    double *array = calloc(count + 1, sizeof(double));
    if (!array) abort();
    return array;
}

static double *noise(size_t count) {
    double *array = zeros(count);
    for (size_t i = 0; i < count; i++) array[i] = 2 * drand48() - 1;
    return array;
}

double *kept_memory(size_t count) {
    static double *memory;
    return memory ? memory : (memory = zeros(count));
}

static double now(void) { return (double)clock() / CLOCKS_PER_SEC; }

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    struct shape s = shape(atof(argv[2]));
    double *data = noise(s.data), *x = noise(s.inputs), *dx = zeros(s.inputs), y, best = INFINITY;
    if (!strcmp(argv[1], "check")) {
        double *expected = zeros(s.inputs), value, error = 0, norm = 0;
        by_hand(s.n, s.m, data, x, expected, &value);
        generated(s.n, s.m, data, x, dx, &y);
        for (size_t i = 0; i < s.inputs; i++) error += pow(dx[i] - expected[i], 2), norm += pow(expected[i], 2);
        printf("%g\n", sqrt(error / norm) + fabs(y / value - 1));
        return 0;
    }
    double start = now();
    for (int call = 0; call < 3 || now() < start + 0.15; call++) {
        double before = now();
        if (!strcmp(argv[1], "function")) function(s.n, s.m, data, x, &y);
        else (strcmp(argv[1], "by_hand") ? generated : by_hand)(s.n, s.m, data, x, dx, &y);
        best = fmin(best, now() - before);
    }
    long peak = 0;
    char line[200];
    for (FILE *status = fopen("/proc/self/status", "r"); status && fgets(line, sizeof line, status);)
        sscanf(line, "VmHWM: %ld", &peak);
    printf("%g %ld\n", best, peak);
}
