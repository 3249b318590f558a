// Rough logarithms and exponentials, which convert between a number and the bits of a float.
// error: no derivative for the bits of a float that are taken for a number
// error: no derivative for the bits of a float that are taken for a number
// error: no derivative for a number that is taken for the bits of a float
#include "check.h"

typedef union {
    float real;
    uint32_t bits;
} Word;

static double logarithm(double x) { return (Word){x}.bits / 8388608.0f - 127; }

static double logarithm_in_array(double *x, int n) {
    int64_t bits;
    memcpy(&bits, x, sizeof bits);
    return (bits - 0x3ff0000000000000) * 0x1p-52 + x[1];
}

static double exponential(double x) { return (Word){.bits = 8388608 * (x + 127)}.real; }

int main(void) {
    double x[2] = {2, 3}, dx[2] = {0};
    __enzyme_autodiff(logarithm_in_array, x, dx, 2);
    return __enzyme_autodiff(logarithm, 1.3) + __enzyme_fwddiff(exponential, 1.3, 1.0);
}
