// The reverse of a copy adds whole words, and these floats lie across them.
// error: floats lie unaligned in a buffer of bytes
#include "check.h"

static double product(double *x, int n) {
    char *bytes = NULL;
    for (int i = 0; i < n; i++) {
        bytes = realloc(bytes, 9 * (i + 1));
        bytes[9 * i] = 'd';
        memcpy(bytes + 9 * i + 1, &x[i], 8);
    }
    double result = 1, number;
    for (int at = 0; at < 9 * n;)
        if (bytes[at++] == 'd') memcpy(&number, bytes + at, 8), result *= number, at += 8;
    free(bytes);
    return result;
}

static void gradient(double *x, double *dx, int n) { __enzyme_autodiff((void *)product, x, dx, n); }

int main(int count, char **words) {
    double x[SIZE] = {0}, direction[SIZE] = {0}, dx[SIZE] = {0}, second[SIZE] = {0};
    __enzyme_fwddiff((void *)gradient, x, direction, dx, second, count);
}
