// Each construct that has no derivative is named, also if it finds its data in a global.
// flags: -fopenmp
// error: the OpenMP construct `task` cannot be differentiated
// error: the OpenMP construct `taskloop` cannot be differentiated
// error: the OpenMP construct `teams` cannot be differentiated
// error: the OpenMP construct `cancel` cannot be differentiated
// error: `own` is `threadprivate`
// error: split forward mode does not support OpenMP
#include "check.h"

double shared, own;
#pragma omp threadprivate(own)

static double task(double x) {
    shared = x;
#pragma omp task
    shared *= shared;
#pragma omp taskwait
    return shared;
}

static double taskloop(double x) {
    double powers[4];
#pragma omp taskloop
    for (int i = 0; i < 4; i++) powers[i] = pow(x, i);
    return powers[3];
}

static double teams(double x) {
#pragma omp teams num_teams(1)
    x *= x;
    return x;
}

static double cancel(double x) {
#pragma omp parallel
    {
#pragma omp cancel parallel if (x > 1)
#pragma omp single
        shared = x * x;
    }
    return shared;
}

static double threadprivate(double x) {
#pragma omp parallel
    own = x * x;
    return own;
}

static void region(double *x) {
#pragma omp parallel num_threads(1)
    *x *= *x;
}

int main(void) {
    double x = 1, dx = 1;
    __enzyme_fwdsplit(region, &x, &dx, __enzyme_augmentfwd(region, &x, &dx).tape);
    __enzyme_autodiff(task, 1.0);
    __enzyme_fwddiff(taskloop, 1.0, 1.0);
    __enzyme_autodiff(teams, 1.0);
    __enzyme_autodiff(cancel, 1.0);
    __enzyme_fwddiff(threadprivate, 1.0, 1.0);
}
