// The first call leaves a workspace behind, which has no shadow in the second.
// aborts: stores an active value in memory that has no shadow
#include "check.h"

static double product(double *x, int n) {
    static double *workspace;
    if (!workspace) workspace = malloc(n * sizeof *x);
    memcpy(workspace, x, n * sizeof *x);
    return workspace[0] * workspace[1];
}

int main(void) { CHECK_REVERSE(product) }
