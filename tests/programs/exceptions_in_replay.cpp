// An iteration that is run again has calls that could throw.
// plan: replayed: the iterations
#include <vector>

#include "check.h"

static double scratch_in_loop(double *x, int n) {
    std::vector<double> weights(x, x + n);
    double sum = 0;
    for (int i = 0; i < 3 * n; i++) {
        double *powers = new double[n];
        double power = 1;
        for (int k = 0; k < n; k++) powers[k] = power *= x[k] + 0.01 * i;
        for (int k = 0; k < n; k++) sum += powers[k] * powers[n - 1 - k] * x[k];
        delete[] powers;
    }
    return sum * weights[0] * weights[n - 1];
}

int main() { CHECK(scratch_in_loop); }
