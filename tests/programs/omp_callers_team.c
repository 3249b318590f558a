// Each thread of a team may take a gradient of its own, but they cannot share one loop.
// flags: -fopenmp
// libs: -fopenmp
// aborts: `shared_out` shares out work, or has a barrier, in a team that was started outside it
#include "check_threads.h"

static void shared_out(double *x, int n) {
#pragma omp for
    for (int i = 0; i < n; i++) x[i] *= x[i];
}

static void with_region(double *x, int n) {
#pragma omp parallel
    shared_out(x, n);
}

int main(void) {
#pragma omp parallel num_threads(2)
    {
        double x[2] = {3, 4}, dx[2] = {1, 1};
        __enzyme_autodiff(with_region, x, dx, 2);
        EXPECT(dx[0] * dx[1], 6 * 8);
    }
    double x[2] = {3, 4}, dx[2] = {1, 1}, tangents[2] = {1, 1}, y[2] = {3, 4};
    __enzyme_autodiff(shared_out, x, dx, 2);
    EXPECT(dx[0] * dx[1], 6 * 8);
#pragma omp parallel num_threads(2)
    __enzyme_fwddiff(shared_out, y, tangents, 2);
    EXPECT(tangents[0] * tangents[1], 6 * 8);
#pragma omp parallel num_threads(2)
    __enzyme_autodiff(shared_out, x, dx, 2);
}
