// An allocator whose blocks have a header, and which takes its pool first.
// valgrind
#include "check.h"

OUTLINED void *take(int *live, size_t bytes) {
    ++*live;
    return (char *)malloc(bytes + 16) + 16;
}

OUTLINED void give(int *live, void *block) {
    --*live;
    free((char *)block - 16);
}

void *__enzyme_allocation_like[] = {take, (void *)1, "0,-1", give};

static int live;

static double pooled(double *x, int n) {
    double *squares = take(&live, n * sizeof *squares), sum = 0;
    for (int i = 0; i < n; i++) squares[i] = x[i] * x[i];
    for (int i = 0; i < n; i++) sum += squares[i] * squares[n - 1 - i];
    give(&live, squares);
    return sum;
}

int main(void) {
    CHECK(pooled);
    EXPECT(live, 0);
}
