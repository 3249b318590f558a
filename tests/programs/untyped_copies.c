// Floats that travel as bytes or as integers.
// flags: -fno-strict-aliasing
#include "check.h"

static OUTLINED void exchange(void *a, void *b, size_t size) {
    unsigned char held[32];
    memcpy(held, a, size);
    memcpy(a, b, size);
    memcpy(b, held, size);
}

static double one_routine_for_all_types(double *x, int n) {
    int steps[2] = {1, 4};
    double *ends[2] = {x, x + n - 1};
    exchange(x, x + 2, 2 * sizeof *x);
    exchange(steps, steps + 1, sizeof *steps);
    exchange(ends, ends + 1, sizeof *ends);
    return *ends[0] * x[steps[0]] + sin(*ends[1]) * x[steps[1]];
}

static double shifted_both_ways(double *x, int n) {
    memmove(x + 1, x, (n - 2) * sizeof *x);
    x[0] *= x[3];
    memmove(x, x + 2, (n - 3) * sizeof *x);
    return x[0] * x[n - 1];
}

static OUTLINED void copy_words(uint64_t *to, const uint64_t *from, int n) {
    for (int i = 0; i < n; i++) to[i] = from[n - 1 - i];
}

static double as_integers(double *x, int n) {
    double copy[SIZE];
    copy_words((uint64_t *)copy, (uint64_t *)x, n);
    return copy[0] * copy[1] * x[2];
}

typedef struct {
    short id;
    double value;
    float scale;
} Record;

static void only_copies(Record *to, const Record *from) { memcpy(to, from, 2 * sizeof *to); }

// Only the caller shows what these bytes are.
static void typed_by_the_caller(void) {
    Record from[2] = {{1, 2, 3}, {4, 5, 6}}, to[2];
    Record d_from[2] = {{7, 1, 1}, {7, 1, 1}}, d_to[2] = {{9, 10, 20}, {9, 30, 40}};
    __enzyme_autodiff(only_copies, to, d_to, from, d_from);
    EXPECT(to[1].id + to[1].value, 9);
    EXPECT(d_from[0].value, 11);
    EXPECT(d_from[1].scale, 41);
    EXPECT(d_to[1].value + d_to[0].scale, 0);
    EXPECT(d_from[0].id, 7);
}

int main(void) {
    CHECK(one_routine_for_all_types);
    CHECK(shifted_both_ways);
    CHECK(as_integers);
    typed_by_the_caller();
}
