// valgrind
// warning: its spare bytes count as seeds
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

// Its row pointers lie before its numbers.
static double diagonal(const double *x, double ***matrix, size_t n) {
    if (!*matrix) {
        *matrix = calloc(n, sizeof(double *) + n * sizeof(double));
        for (size_t i = 0; i < n; i++) (*matrix)[i] = (double *)(*matrix + n) + i * n;
    }
    for (size_t i = 0; i < n; i++) (*matrix)[i][i] = 0.5 * (*matrix)[i][i] + x[i] * x[i];
    return (*matrix)[0][0];
}

// The block is replaced whatever its size, so its last word is a seed too.
static void renewed(const double *x, Cache *cache, size_t n) {
    free(cache->row);
    cache->row = calloc(n, sizeof(double));
    for (size_t i = 0; i < n; i++) cache->row[i] += x[0] * x[0];
}

volatile size_t two = 2, three = 3;

int main(void) {
    Cache cache = {0}, shadow = {0};
    double **matrix = 0, **d_matrix = 0;
    int failures = 0;
    for (int call = 0; call < 2; call++) {
        double x[2] = {2, 3}, dx[2] = {0};
        __enzyme_autodiff((void *)smoothed, x, dx, &cache, &shadow);
        __enzyme_autodiff((void *)diagonal, x, dx, &matrix, &d_matrix, two);
        failures += dx[0] != 8;
    }
    free(cache.row), free(shadow.row), free(matrix), free(d_matrix);

    double x = 2, dx = 0;
    cache.row = calloc(3, sizeof(double)), shadow.row = calloc(3, sizeof(double));
    shadow.row[1] = shadow.row[2] = 1;
    __enzyme_autodiff((void *)renewed, &x, &dx, &cache, &shadow, three);
    failures += dx != 8;
    free(cache.row), free(shadow.row);
    return failures;
}
