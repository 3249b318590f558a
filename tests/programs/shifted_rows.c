// Gradients stay with their blocks, so the shadow shows that by the second row first.
// warning: blocks of the caller's may change places
#include <string.h>

#include "check.h"

static double drop_first(double **rows, size_t count) {
    double product = rows[0][0] * rows[1][0];
    memmove(rows, rows + 1, (count - 1) * sizeof *rows);
    return product;
}

volatile size_t count = 2;

int main(void) {
    double x[2] = {2, 3}, dx[2] = {0}, *rows[2] = {x, x + 1}, *shadows[2] = {dx, dx + 1};
    __enzyme_autodiff((void *)drop_first, rows, shadows, count);
    return dx[0] != 3 || shadows[0][0] != 2;
}
