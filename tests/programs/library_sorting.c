// The C library moves the elements, and calls back.
// valgrind
#include "check.h"

typedef struct {
    int rank;
    double value;
} Entry;

static int by_value(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static int by_rank(const void *a, const void *b) { return ((Entry *)a)->rank - ((Entry *)b)->rank; }

static double sorted(double *x, int n) {
    Entry entries[11], key = {3};
    for (int i = 0; i < 11; i++) entries[i] = (Entry){i * 7 % 11, sin(x[i % n] * i)};
    qsort(x, n, sizeof *x, by_value);
    qsort(entries, 11, sizeof *entries, by_rank);
    Entry *found = bsearch(&key, entries, 11, sizeof *entries, by_rank);
    return x[0] * entries[1].value + x[n - 1] * entries[10].value * found->value;
}

int main(void) { CHECK(sorted); }
