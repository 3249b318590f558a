// Pointers that are moved byte by byte.
#include "check.h"

static double swapped(double *x, int n) {
    double *links[] = {x, x + 1};
    for (volatile unsigned char *byte = (void *)links; byte < (unsigned char *)links + n + 2; byte++) {
        unsigned char kept = byte[0];
        byte[0] = byte[8], byte[8] = kept;
    }
    return *links[0];
}

int main(void) { CHECK(swapped); }
