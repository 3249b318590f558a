// The C library moves the elements, and calls back.
// flags: -D_GNU_SOURCE
// valgrind
#include <search.h>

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

static double total;

static void add_up(const void *node, VISIT visit, int depth) { total = 0.9 * total + (*(Entry **)node)->value * (visit + depth); }

// Enough changes to meet every case of rebalancing. The sum depends on the shape of the tree.
static double searched(double *x, int n) {
    void *root = NULL;
    unsigned state = 1;
    total = 0;
    for (int i = 0; i < 400; i++) {
        state = state * 1664525 + 1013904223;
        Entry key = {state >> 26, x[i % n] * x[0]}, **found = tfind(&key, &root, by_rank);
        if (found && i % 100 > 30) {
            Entry *old = *found;
            tdelete(&key, &root, by_rank);
            free(old);
        } else if (found) {
            (*found)->value *= cos(key.value);
        } else {
            tsearch(memcpy(malloc(sizeof key), &key, sizeof key), &root, by_rank);
        }
        if (i % 40 == 39) twalk(root, add_up), x[1] = sin(x[1] + total / 100);
    }
    tdestroy(root, free);
    return total;
}

int main(void) {
    CHECK(sorted);
    CHECK(searched);
}
