// Adjoints that come back byte by byte cannot be added to others.
// aborts: both it and its source are read
#include "check.h"

static double read_twice(double *x, int n) {
    volatile double first = x[0] * x[1], second;
    for (int i = 0; i < n + 2; i++) ((volatile char *)&second)[i] = ((volatile char *)&first)[i];
    return first * second;
}

int main(void) { CHECK(read_twice); }
