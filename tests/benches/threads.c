// Functions that OpenMP speeds up. Each gets a line: its name, the least seconds of it and of its gradient on one
// thread, the same on two threads, and by how much the two gradients differ.
// flags: -fopenmp -fno-vectorize -fno-slp-vectorize -fno-unroll-loops
// libs: -fopenmp
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void __enzyme_autodiff(void *, ...);
extern int enzyme_const, enzyme_dup;

#define KERNEL(name) __attribute__((noinline)) static double name(const double *data, const double *x, int n, int m)

// No two threads meet.
KERNEL(elementwise) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += exp(x[i] * data[i]) * sin(x[i]);
    return sum;
}

// They meet where their parts of the grid touch.
KERNEL(stencil) {
    double *u = malloc(n * n * sizeof *u), *v = malloc(n * n * sizeof *v), sum = 0;
#pragma omp parallel for
    for (int i = 0; i < n * n; i++) u[i] = v[i] = x[i];
    for (int step = 0; step < m; step++) {
#pragma omp parallel for
        for (int i = 1; i < n - 1; i++)
            for (int at = i * n + 1; at < i * n + n - 1; at++)
                v[at] = u[at] + (u[at - n] + u[at - 1] + u[at + 1] + u[at + n] - 4 * u[at]) / (6 + u[at] * u[at]);
        double *old = u;
        u = v, v = old;
    }
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n * n; i++) sum += u[i] * u[i];
    free(u), free(v);
    return sum;
}

// Every sample reads all the weights.
KERNEL(regression) {
    double loss = 0;
#pragma omp parallel for reduction(+ : loss)
    for (int i = 0; i < n; i++) {
        double score = 0;
        for (int j = 0; j < m; j++) score += data[i * m + j] * x[j];
        loss += log1p(exp(-score));
    }
    return loss;
}

// Rows of unequal length, handed out as threads come free.
KERNEL(gravity) {
    double energy = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : energy)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) {
            double a = x[3 * i] - x[3 * j], b = x[3 * i + 1] - x[3 * j + 1], c = x[3 * i + 2] - x[3 * j + 2];
            energy -= 1 / sqrt(a * a + b * b + c * c + 0.01);
        }
    return energy;
}

// Only the data tell which entries of the table a thread reads.
KERNEL(lookup) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) {
        double place = (data[i] + 1) * (m - 1) / 2, rest = place - (int)place;
        sum += cos(x[(int)place] * (1 - rest) + x[(int)place + 1] * rest);
    }
    return sum;
}

typedef double Function(const double *, const double *, int, int);
typedef void Gradient(const double *, const double *, double *, int, int);

static double *noise(int count) {
    double *array = malloc(count * sizeof *array);
    for (int i = 0; i < count; i++) array[i] = 2 * drand48() - 1;
    return array;
}

static void measure(Function *volatile function, Gradient *gradient, int n, int m, int data_count, int inputs) {
    double *data = noise(data_count), *x = noise(inputs), *dx[2] = {noise(inputs), noise(inputs)};
    double least[2][2] = {{INFINITY, INFINITY}, {INFINITY, INFINITY}}, error = 0, norm = 0;
    for (int round = 0; round < 12; round++) {
        int team = round % 2;
        omp_set_num_threads(1 + team);
        for (int call = 0; call < 4; call++) {
            memset(dx[team], 0, inputs * sizeof *x);
            double before = omp_get_wtime();
            call < 2 ? (void)function(data, x, n, m) : gradient(data, x, dx[team], n, m);
            least[team][call / 2] = fmin(least[team][call / 2], omp_get_wtime() - before);
        }
    }
    for (int i = 0; i < inputs; i++) error += pow(dx[0][i] - dx[1][i], 2), norm += pow(dx[0][i], 2);
    printf("%g %g %g %g %g\n", least[0][0], least[0][1], least[1][0], least[1][1], sqrt(error / norm));
}

#define GRADIENT(name)                                                                                  \
    static void name##_gradient(const double *data, const double *x, double *dx, int n, int m) {        \
        __enzyme_autodiff(name, enzyme_const, data, enzyme_dup, x, dx, enzyme_const, n, enzyme_const, m); \
    }
GRADIENT(elementwise) GRADIENT(stencil) GRADIENT(regression) GRADIENT(gravity) GRADIENT(lookup)

#define MEASURE(name, ...) printf(#name " "), measure(name, name##_gradient, __VA_ARGS__)

int main(void) {
    MEASURE(elementwise, 400000, 0, 400000, 400000);
    MEASURE(stencil, 256, 40, 1, 256 * 256);
    MEASURE(regression, 20000, 100, 20000 * 100, 100);
    MEASURE(gravity, 2000, 0, 1, 3 * 2000);
    MEASURE(lookup, 500000, 1000, 500000, 1000);
}
