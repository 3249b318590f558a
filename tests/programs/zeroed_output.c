// valgrind
// A block of zeros that goes to the caller must not keep their adjoints, which the next call would take for seeds.
#include <stdlib.h>

#include "check.h"

typedef struct {
    double *row;
} Cache;

static double smoothed(const double *x, Cache *cache) {
    if (!cache->row) cache->row = calloc(2, sizeof(double));
    for (int i = 0; i < 2; i++) cache->row[i] = 0.5 * cache->row[i] + x[i] * x[i];
    return cache->row[0];
}

int main(void) {
    Cache cache = {0}, shadow = {0};
    int failures = 0;
    for (int call = 0; call < 2; call++) {
        double x[2] = {2, 3}, dx[2] = {0};
        __enzyme_autodiff((void *)smoothed, x, dx, &cache, &shadow);
        failures += dx[0] != 4;
    }
    free(cache.row), free(shadow.row);
    return failures;
}
