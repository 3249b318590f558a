// The clauses and the smaller constructs of OpenMP.
// flags: -fopenmp
// libs: -fopenmp
#include "check_threads.h"

enum { COUNT = 120 };

static double term(const double *x, int n, int i) { return sin(x[i % n] + 0.1 * i) * x[(i + 1) % n]; }

#pragma omp declare reduction(combine : Pair : omp_out.first += omp_in.first, omp_out.second *= omp_in.second) \
    initializer(omp_priv = {0, 1})

static double reductions(double *x, int n) {
    double sum = x[0], product = x[1], largest = -9, smallest = 9, bins[3] = {0};
    Pair both = {x[2], x[3]};
    int positive = 0;
#pragma omp parallel for reduction(+ : sum, positive, bins[:3]) reduction(* : product) reduction(max : largest) \
    reduction(min : smallest) reduction(combine : both)
    for (int i = 0; i < COUNT; i++) {
        double t = term(x, n, i);
        sum += t, bins[i % 3] += t * t, positive += t > 0, product *= 1 + 0.01 * t;
        largest = t > largest ? t : largest, smallest = fmin(smallest, t);
        both.first += t, both.second *= 1 - 0.01 * t;
    }
    return sum / positive + product * largest * smallest + 0.001 * bins[0] * bins[2] + both.first * both.second;
}

// The first sum is used by all threads before the region ends.
static double normalised(double *x, int n) {
    double norm = 0, sum = 0;
#pragma omp parallel
    {
#pragma omp for reduction(+ : norm)
        for (int i = 0; i < COUNT; i++) norm += exp(term(x, n, i));
#pragma omp for reduction(+ : sum)
        for (int i = 0; i < COUNT; i++) sum += i * exp(term(x, n, i)) / norm;
    }
    return sum;
}

static double privates(double *x, int n) {
    double scale = x[0] * x[1], table[40], last = 0, sum = 0, own;
    Pair pair = {x[2], x[3]};
    for (int i = 0; i < 40; i++) table[i] = term(x, n, i);
#pragma omp parallel for firstprivate(scale, table, pair) private(own) lastprivate(last) reduction(+ : sum)
    for (int i = 0; i < COUNT; i++) {
        own = scale * table[i % 40] + pair.first * pair.second;
        last = own * own;
        sum += sin(own);
    }
    return sum * last;
}

static double one_thread(double *x, int n) {
    double shared = x[0], sum = 0;
#pragma omp parallel
    {
        double copied, several[3];
#pragma omp master
        shared = sin(shared) * x[1];
#pragma omp barrier
#pragma omp single copyprivate(copied, several)
        {
            copied = shared * x[2];
            for (int i = 0; i < 3; i++) several[i] = term(x, n, i);
        }
#pragma omp for reduction(+ : sum)
        for (int i = 0; i < COUNT; i++) sum += cos(copied * i) * several[i % 3];
#pragma omp single nowait
        x[3] *= sum;
#pragma omp masked
        x[4] *= shared;
    }
    return sum;
}

static double sections(double *x, int n) {
    double first, second, third;
#pragma omp parallel sections
    {
#pragma omp section
        first = x[0] * x[1];
#pragma omp section
        second = sin(x[0]) * x[n - 1];
#pragma omp section
        third = exp(x[1]);
    }
    return first * second * third;
}

static OUTLINED double sum_if(const double *x, int n, int wanted, int threads) {
    double sum = 0;
#pragma omp parallel if (wanted) num_threads(threads)
    {
#pragma omp for reduction(+ : sum)
        for (int i = 0; i < COUNT; i++) sum += term(x, n, i);
#pragma omp single
        sum *= x[0];
    }
    return sum;
}

static double conditions(double *x, int n) {
    double sum = 0;
    for (int round = 0; round < n; round++) sum += round * sum_if(x, n, round % 2, 1 + round);
    return sum;
}

// Recursion keeps this a call, which is made inside a region and outside.
static void relax(double *u, const double *x, int levels) {
    if (levels == 0) return;
    relax(u, x, levels - 1);
#pragma omp for
    for (int i = 0; i < COUNT; i++) u[levels % 2 * COUNT + i] = sin(u[(levels + 1) % 2 * COUNT + (i + 1) % COUNT] * x[i % 3]);
    relax(u, x, levels - 1);
}

static double orphaned(double *x, int n) {
    double u[2 * COUNT], sum = 0;
    for (int i = 0; i < 2 * COUNT; i++) u[i] = term(x, n, i);
    relax(u, x, n - 5);
#pragma omp parallel
    relax(u, x, n - 4);
    for (int i = 0; i < 2 * COUNT; i++) sum += u[i];
    return sum;
}

static double nested(double *x, int n) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += x[i] * sum_if(x, n, i % 3, 2);
    return sum;
}

static double table[COUNT];

// The first region has no derivative.
static double with_globals(double *x, int n) {
    double weights[COUNT], sum = 0;
#pragma omp parallel for
    for (int i = 0; i < COUNT; i++) weights[i] = cos(i + n);
#pragma omp parallel for
    for (int i = 0; i < COUNT; i++) table[i] = weights[i] * term(x, n, i);
#pragma omp parallel for simd reduction(+ : sum)
    for (int i = 0; i < COUNT; i++) sum += table[i] * table[COUNT - 1 - i];
    return sum;
}

int main(void) {
    CHECK_TEAMS(reductions);
    CHECK_TEAMS_IN_ALL_MODES(normalised);
    CHECK_TEAMS(privates);
    CHECK_TEAMS(one_thread);
    CHECK_TEAMS(sections);
    CHECK_TEAMS(conditions);
    CHECK_TEAMS(orphaned);
    CHECK_TEAMS(with_globals);
    CHECK_TEAMS(nested);
    omp_set_max_active_levels(2);
    CHECK_TEAMS(nested);
}
