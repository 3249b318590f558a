// A time loop with regions in it has checkpoints, and the threads' tapes hold one step at a time.
// flags: -fopenmp
// libs: -fopenmp
// plan: checkpoints: it carries state
// warning: it has effects that must not happen twice
#include "check_threads.h"

extern int enzyme_checkpoint;

enum { CELLS = 4000, STEPS = 1500 };

static double simulate(const double *x, int cells, int steps) {
    double *u = malloc(cells * sizeof *u), *v = calloc(cells, sizeof *v), mean = 0;
    for (int i = 0; i < cells; i++) u[i] = x[i % SIZE];
    for (int step = 0; step < steps; step++) {
        double sum = 0;
#pragma omp parallel
        {
#pragma omp for reduction(+ : sum)
            for (int i = 1; i < cells - 1; i++) {
                v[i] = u[i] + 0.2 * (u[i - 1] - 2 * u[i] + u[i + 1]) / (1 + u[i] * u[i]) + 1e-4 * mean;
                sum += v[i] * v[i];
            }
#pragma omp for schedule(dynamic, 500)
            for (int i = 0; i < cells; i++) u[i] = v[i] * (1 - 1e-4 * v[i]);
        }
        mean = sum / cells;
    }
    free(u), free(v);
    return mean;
}

// The second run of a critical section might take another order.
static double in_turns(const double *x, int steps) {
    double state = x[0];
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for
        for (int i = 0; i < 4; i++) {
#pragma omp critical
            state = sin(state) * x[1];
        }
    }
    return state;
}

// `getrusage` would count the process that started this one.
static long peak_mib(void) {
    FILE *status = fopen("/proc/self/status", "r");
    long kibibytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);) sscanf(line, "VmHWM: %ld", &kibibytes);
    fclose(status);
    return kibibytes / 1024;
}

int main(void) {
    double checkpointed[SIZE] = {0}, taped[SIZE] = {0};
    omp_set_num_threads(2);
    long before = peak_mib();
    __enzyme_autodiff(simulate, enzyme_checkpoint, 8 << 20, START, checkpointed, CELLS, STEPS);
    long between = peak_mib();
    __enzyme_autodiff(simulate, START, taped, CELLS, STEPS);
    for (int i = 0; i < SIZE; i++) EXPECT(checkpointed[i], taped[i]);
    EXPECT(between - before < 16, 1);
    EXPECT(peak_mib() - between > 64, 1);

    __enzyme_autodiff(in_turns, enzyme_checkpoint, 1 << 20, START, checkpointed, 3);
    __enzyme_autodiff(in_turns, START, taped, 3);
    for (int i = 0; i < SIZE; i++) EXPECT(checkpointed[i], taped[i]);
}
