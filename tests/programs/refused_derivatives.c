// What has no derivative is an error, once for all the requests that meet it.
// error: `library_solve`
// error: `library_smooth`
// error: `in_another_file`
#include "check.h"

double library_solve(double);
void library_smooth(double *, int);
double in_another_file(double *, int);

static double by_value(double *x, int n) { return library_solve(x[0]) * x[n - 1]; }

static double by_pointer(double *x, int n) {
    library_smooth(x, n);
    return x[0];
}

int main(void) {
    CHECK(by_value);
    CHECK(by_pointer);
    CHECK(in_another_file);
}
