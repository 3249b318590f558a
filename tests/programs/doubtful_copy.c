// Adjoints that come back byte by byte cannot be added to others in the caller's memory.
// aborts: both it and its source are read
#include "check.h"

static double read_twice(double *x, int n) {
    x[2] = x[0] * x[1];
    for (int i = 0; i < n + 2; i++) ((volatile char *)&x[3])[i] = ((volatile char *)&x[2])[i];
    return x[2] * x[3];
}

int main(void) { CHECK(read_twice); }
