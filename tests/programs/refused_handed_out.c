// An unknown function keeps an active value, and another hands it back through a pointer.
// error: no derivative for `keep`
#include "check.h"

void keep(double value), fetch(double **place);

static double round_trip(double *x, int n) {
    double *place;
    keep(x[0]);
    fetch(&place);
    return *place * x[1];
}

int main(void) { CHECK_FORWARD(round_trip); }
