// Only the request says that these bytes are a float's.
// error: no derivative for `lshr` on the bits of a float
#include "check.h"

static double reassembled(double *x, int n) {
    unsigned char bytes[8];
    uint64_t given, joined = 0;
    memcpy(&given, x, sizeof given);
    for (int i = 0; i < n; i++) bytes[i] = given >> 8 * i;
    for (int i = 0; i < n; i++) joined |= (uint64_t)bytes[i] << 8 * i;
    double first;
    memcpy(&first, &joined, sizeof first);
    return first * x[1];
}

int main(int count, char **words) {
    double x[2] = {2, 3}, dx[2] = {1, 0};
    return __enzyme_fwddiff((void *)reassembled, x, dx, 7 + count);
}
