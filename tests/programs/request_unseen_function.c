// The module shows one function for this pointer, but another gets there unseen.
// aborts: a function that was not differentiated
#include "check.h"

static double square(double t) { return t * t; }
static double cube(double t) { return t * t * t; }

double (*current)(double) = square;
double (**volatile hidden)(double) = &current;

int main(void) {
    EXPECT(__enzyme_autodiff(current, 3.0), 6);
    *hidden = cube;
    __enzyme_autodiff(current, 3.0);
}
