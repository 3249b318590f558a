// Loops that a team shares out: each schedule, and the ways in which two threads can read one place.
// flags: -fopenmp
// libs: -fopenmp
#include "check_threads.h"

enum { CELLS = 600, ROWS = 24 };

static void spread(double *u, const double *x, int n) {
    for (int i = 0; i < CELLS; i++) u[i] = x[i % n] + 0.001 * i;
}

static double weighted(const double *u) {
    double sum = 0;
    for (int i = 0; i < CELLS; i++) sum += u[i] * (1 + i % 7);
    return sum / CELLS;
}

static double in_place(double *x, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) x[i] = sin(x[i]) * x[i];
    return x[0] * x[1];
}

static double schedules(double *x, int n) {
    double u[CELLS], v[CELLS];
    spread(u, x, n);
#pragma omp parallel
    {
#pragma omp for schedule(static, 7)
        for (int i = 0; i < CELLS; i++) v[i] = sin(u[i]) * x[0];
#pragma omp for schedule(dynamic, 5)
        for (long i = 1; i < CELLS - 1; i++) u[i] = v[i - 1] * v[i + 1];
#pragma omp for schedule(guided)
        for (unsigned i = 0; i < CELLS; i++) v[i] = u[i] * u[CELLS - 1 - i];
#pragma omp for schedule(static, 1)
        for (int i = CELLS - 1; i >= 2; i -= 2) u[i] = v[i] * v[i - 2];
#pragma omp for schedule(runtime)
        for (size_t i = 0; i < CELLS; i++) v[i] += cos(u[i]);
    }
    return weighted(v);
}

// A region in each step, whose arrays change places.
static double stencil(double *x, int n) {
    double *u = malloc(CELLS * sizeof *u), *v = calloc(CELLS, sizeof *v), rate = 0.2 * x[0];
    spread(u, x, n);
    for (int step = 0; step < n; step++) {
#pragma omp parallel for
        for (int i = 1; i < CELLS - 1; i++) v[i] = u[i] + rate * (u[i - 1] - 2 * u[i] + sin(u[i + 1]));
        double *old = u;
        u = v, v = old;
    }
    double sum = weighted(u);
    free(u), free(v);
    return sum;
}

// One region around the steps. Each half-step reads the cells that the other writes, in one array.
static double red_and_black(double *x, int n) {
    double u[CELLS];
    spread(u, x, n);
#pragma omp parallel
    for (int half = 0; half < n; half++) {
#pragma omp for
        for (int i = 1 + half % 2; i < CELLS - 1; i += 2) u[i] = 0.5 * (u[i - 1] + u[i + 1]) * cos(u[i] * x[2]);
    }
    return weighted(u);
}

static double gather(double *x, int n) {
    double u[CELLS], v[CELLS];
    int from[CELLS];
    spread(u, x, n);
    for (int i = 0; i < CELLS; i++) from[i] = i * i % CELLS;
#pragma omp parallel for
    for (int i = 0; i < CELLS; i++) v[i] = u[from[i]] * u[from[i] / 50] * x[from[i] % n];
    return weighted(v);
}

// The rows are a thread's own, and the vector is everybody's.
static double product(double *x, int n) {
    double a[CELLS], y[ROWS], sum = 0;
    float narrow[CELLS / ROWS];
    spread(a, x, n);
    for (int j = 0; j < CELLS / ROWS; j++) narrow[j] = 0.25f * j;
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        y[i] = 0;
        for (int j = 0; j < CELLS / ROWS; j++) y[i] += a[i * (CELLS / ROWS) + j] * a[j] * narrow[j];
    }
    for (int i = 0; i < ROWS; i++) sum += sin(0.1 * y[i]);
    return sum;
}

static double collapsed(double *x, int n) {
    double u[CELLS], v[CELLS] = {0};
    int columns = CELLS / ROWS + n - SIZE;
    spread(u, x, n);
#pragma omp parallel for collapse(2)
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 1; j < columns - 1; j++) {
            int at = i * columns + j;
            v[at] = u[at - columns] * u[at + 1] - u[at + columns] * u[at - 1];
        }
    return weighted(v);
}

// Without a barrier, two loops read one array at once, each iteration by itself.
static double no_waiting(double *x, int n) {
    double u[CELLS], v[CELLS], w[CELLS], sum = 0;
    spread(u, x, n);
#pragma omp parallel reduction(+ : sum)
    {
#pragma omp for schedule(dynamic, 16) nowait
        for (int i = 0; i < CELLS; i++) v[i] = sin(u[i]);
#pragma omp for nowait
        for (int i = 0; i < CELLS; i++) w[i] = u[i] * u[i];
        for (int pass = 0; pass < n; pass++) {
#pragma omp for schedule(dynamic, 16) nowait
            for (int i = 0; i < CELLS; i++) sum += cos(pass * u[i]);
        }
    }
    return weighted(v) * weighted(w) + sum / CELLS;
}

static OUTLINED void multiply(const double *first, const double *second, double *out, int count) {
#pragma omp parallel for
    for (int i = 0; i < count; i++) out[i] = first[i] * second[i];
}

static double overlapping(double *x, int n) {
    double u[CELLS], v[CELLS] = {0};
    spread(u, x, n);
    multiply(u, u + CELLS / 3, v, CELLS / 2);
    return weighted(v);
}

static double early_exits(double *x, int n) {
    double u[CELLS], v[CELLS] = {0};
    spread(u, x, n);
#pragma omp parallel for
    for (int i = 1; i < CELLS; i++) {
        double value = u[i - 1];
        for (int left = i % 5; left--;) {
            if (left == 2 && i % 2) break;
            value = 0.5 * value + 0.3 * sin(u[i]);
        }
        if (i % 4 != 1) v[i] = value;
    }
    return weighted(v);
}

static double by_thread_number(double *x, int n) {
    double u[CELLS], v[CELLS];
    spread(u, x, n);
#pragma omp parallel
    {
        int size = omp_get_num_threads(), own = omp_get_thread_num();
        double *scratch = malloc(CELLS * sizeof *scratch);
        for (int i = CELLS * own / size; i < CELLS * (own + 1) / size; i++) scratch[i] = u[i] * u[(i + 1) % CELLS];
#pragma omp barrier
        for (int i = CELLS * own / size; i < CELLS * (own + 1) / size; i++) u[i] = v[i] = sin(scratch[i]);
        free(scratch);
    }
    return weighted(u) * weighted(v);
}

int main(void) {
    CHECK_TEAMS(in_place);
    CHECK_TEAMS(schedules);
    CHECK_TEAMS_IN_ALL_MODES(stencil);
    CHECK_TEAMS(red_and_black);
    CHECK_TEAMS(gather);
    CHECK_TEAMS(product);
    CHECK_TEAMS(collapsed);
    CHECK_TEAMS(no_waiting);
    CHECK_TEAMS(overlapping);
    CHECK_TEAMS(early_exits);
    CHECK_TEAMS(by_thread_number);
}
