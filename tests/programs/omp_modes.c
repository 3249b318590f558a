// A split gradient that runs again and again, under settings that would give it fewer threads;
// second derivatives; no leak.
// flags: -fopenmp
// libs: -fopenmp
// valgrind
#include "check_threads.h"

void enzyme_rules_release_tape(void);

static OUTLINED void square(double *to, double from) { *to = from * from; }

static double subject(double *x, int n) {
    double sum = 0, scale = x[0] * x[1];
#pragma omp parallel
    {
        double own[SIZE], *block = malloc(sizeof *block);
        for (int i = 0; i < n; i++) square(&own[i], x[i]);
        *block = sin(scale);
#pragma omp for reduction(+ : sum) schedule(dynamic)
        for (int i = 0; i < 30; i++) sum += sin(own[i % n] * *block) * x[(i + 1) % n];
        free(block);
    }
    return sum;
}

static double slope(double *x, int n) {
    double dx[SIZE] = {0};
    __enzyme_autodiff(subject, x, dx, n);
    return dx[0] * dx[2];
}

static double tangent(double *x, int n) {
    double dx[SIZE] = {1, 0.5};
    return __enzyme_fwddiff(subject, x, dx, n);
}

int main(void) {
    double x[SIZE], dx[SIZE] = {0};
    memcpy(x, START, sizeof x);
    omp_set_num_threads(3);
    Recorded recorded = __enzyme_augmentfwd(subject, x, dx, SIZE);
    omp_set_num_threads(1);
    __enzyme_reverse(subject, enzyme_nofree, x, dx, SIZE, 1.0, recorded.tape);
#pragma omp parallel num_threads(2)
#pragma omp single
    __enzyme_reverse(subject, enzyme_nofree, x, dx, SIZE, 1.0, recorded.tape);
    omp_set_dynamic(1);
    __enzyme_reverse(subject, x, dx, SIZE, 2.0, recorded.tape);
    EXPECT(omp_get_dynamic(), 1);
    omp_set_dynamic(0);
    for (int i = 0; i < SIZE; i++) EXPECT(dx[i], 4 * (difference(subject, i) - SEEDS[i]));

    CHECK_TEAMS(slope);
    CHECK_TEAMS(tangent);
    enzyme_rules_release_tape();
}
