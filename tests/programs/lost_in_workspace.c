// A workspace that an unknown function hands out has no shadow.
// aborts: stores an active value in memory that has no shadow
#include <unistd.h>

#include "check.h"

static double product(double *x, int n) {
    double *workspace = n > 3 ? sbrk(n * sizeof *x) : malloc(n * sizeof *x);
    memcpy(workspace, x, n * sizeof *x);
    return workspace[0] * workspace[n - 1];
}

int main(void) { CHECK_REVERSE(product) }
