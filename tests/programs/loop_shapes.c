// Each shape of loop is chosen where it should be, and gives the right gradient.
// flags: -ffp-contract=off -fno-vectorize -fno-unroll-loops
// plan: fused:
// plan: replayed: the iterations are independent
// plan: checkpoints: it carries state
// plan: not replayed, because it carries state
// warning: the memory budget does not hold for a loop, because it reads memory that is overwritten
// valgrind
#include "check.h"

extern int enzyme_checkpoint;

// The scratch is allocated by each term, so replaying must free it as it goes.
static double fused(double *x, int n) {
    double sum = 0;
    for (int i = 0; i < 5 * n; i++) {
        double *scratch = malloc(n * sizeof *scratch), term = 0;
        for (int k = 0; k < n; k++) scratch[k] = sin(x[k] * i / n);
        for (int k = 0; k < n; k++) term += scratch[k] * scratch[n - 1 - k];
        free(scratch);
        sum += term;
    }
    return sum / n + x[0];
}

// The reverse sweep needs the sum, so it cannot be the one to compute it.
static double replayed(double *x, int n) {
    double sum = 0, scratch[n];
    for (int i = 0; i < 5 * n; i++) {
        double term = 0;
        for (int k = 0; k < n; k++) scratch[k] = x[k] * i / n + k;
        for (int k = 0; k < n; k++) term += scratch[k] * scratch[n - 1 - k];
        sum += term / 100;
    }
    return sin(sum);
}

static double looks_independent(double *x, int n) {
    double sum = 0, scratch[n];
    scratch[n - 1] = x[0];
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < n - 1; k++) scratch[k] = x[k] * x[i];
        for (int k = 0; k < n; k++) sum += scratch[k] * scratch[n - 1 - k];
        scratch[n - 1] = sin(scratch[1]);
    }
    return sum;
}

static int steps, cells;

static void step(int n, const double *u, double *next) {
    for (int i = 1; i < n - 1; i++) next[i] = u[i] + 0.1 * (u[i - 1] - 2 * u[i] + u[i + 1]) - 0.001 * u[i] * u[i + 1];
}

// With `shift` at 0 or 1 the stencil reads what it writes, and its scatters must stay as they are.
static double stencil(double *x, int n, int shift) {
    int size = cells, count = steps;
    double *memory = calloc(2 * size, sizeof(double)), *u = memory, *v = memory + shift, drift = x[1], sum = 0;
    for (int i = 0; i < size; i++) u[i] = x[i % n] + 0.001 * i;
    for (int t = 0; t < count; t++) {
        double *held = u;
        step(size, u, v);
        v[1] += 0.01 * (drift = cos(drift * u[2]));
        u = v, v = held;
    }
    for (int i = 0; i < size; i++) sum += u[i] * u[i] / size;
    free(memory);
    return sum;
}
static double apart(double *x, int n) { return stencil(x, n, cells); }
static double overlapping(double *x, int n) { return stencil(x, n, 1); }

static double in_place(double *x, int n) {
    for (int t = 0; t < 3 * n; t++)
        for (int i = 1; i < n; i++) x[i] = sin(x[i] + 0.3 * x[i - 1]);
    return x[2];
}

// Enough samples for several groups of lanes, and some left over.
static double horner(double *x, int n) {
    double sum = 0;
    for (int i = 0; i < 5 * n - 1; i++) {
        double value = 0;
        for (int k = 0; k < n; k++) value = value * (i * 0.03) + x[k];
        sum += value * value;
    }
    return sum;
}

// The inner loop may not run, so the sum comes to the latch by two ways.
static double guarded_horner(double *x, int n) {
    double sum = x[0];
    for (int i = 0; i < 5 * n - 1; i++)
        if (x[0] > 0) {
            double value = 0;
            for (int k = 0; k < n; k++) value = value * (i * 0.03) + x[k];
            sum += value;
        }
    return sum;
}

// The first has no winner but its start.
static double extrema(double *x, int n) {
    double least = x[1] * 9, most = -9;
    for (int i = 0; i < n; i++)
        if (x[i] < least) least = x[i];
    for (int i = 0; i < n; i++) {
        double product = 0;
        for (int k = 0; k < n; k++) product += x[k] * x[(k + i + 1) % n] * (k + 1);
        if (product > most) most = product;
    }
    return least * most;
}

#define CHECK_WITHIN(f, budget) \
    do { \
        double x[SIZE], dx[SIZE]; \
        memcpy(x, START, sizeof x); \
        memcpy(dx, SEEDS, sizeof dx); \
        double y = __enzyme_autodiff((void *)f, enzyme_checkpoint, budget, enzyme_primal_return, x, dx, length); \
        EXPECT(seeded(y, x), shifted(f, 0, 0)); \
        for (int i = 0; i < SIZE; i++) EXPECT(dx[i], difference(f, i)); \
    } while (0)

int length = SIZE;

int main(void) {
    CHECK_REVERSE(fused)
    CHECK_REVERSE(looks_independent)
    CHECK_REVERSE(horner)
    CHECK_REVERSE(guarded_horner)
    CHECK_REVERSE(extrema)
    CHECK_WITHIN(replayed, 0);
    CHECK_WITHIN(looks_independent, 0);
    CHECK_WITHIN(in_place, 0);
    // The sizes lie around the length of a strip of scatters.
    static const int SIZES[][2] = {{1, 5}, {2, 11}, {3, 258}, {4, 259}, {7, 600}, {64, 12}, {301, 12}};
    for (int i = 0; i < 7; i++) {
        steps = SIZES[i][0], cells = SIZES[i][1];
        CHECK_REVERSE(apart)
        CHECK_REVERSE(overlapping)
        CHECK_WITHIN(apart, 0);
        CHECK_WITHIN(apart, 1 << 20);
    }
}
