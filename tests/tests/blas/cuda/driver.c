// Compares both modes of each subject with finite differences, for all flags and both pointer modes.
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda.h"

enum { REALS = 64 };
typedef struct { double at[OPERANDS][REALS]; } State;

#define EACH(k, i) for (int k = 0; k < OPERANDS; k++) for (int i = 0; i < REALS; i++)

static const struct subject *subject;
static struct call call;
static int scalars_on_device;
static void *device[2][OPERANDS];

static void fail(const char *what, double got, double want) {
    printf("%s: %s is %g, not %g (flags %.4s, m = %d, pointer mode %d)\n", subject->name, what, got, want, call.letter,
           call.m, scalars_on_device);
    fflush(stdout);
    _Exit(1);
}

static void on_fault(int number) { fail("the signal of a fault", number, 0); }

// Runs an entry point on copies of the operands and of their shadows, and reads both back.
static void run(Entry *entry, State *x, State *dx) {
    static _Alignas(16) union { double d[REALS]; float s[REALS]; } host[2][OPERANDS];
    State *states[2] = {x, dx};
    void *passed[2][OPERANDS];
    for (int s = 0; s < 2; s++) {
        EACH(k, i) if (subject->single) host[s][k].s[i] = states[s]->at[k][i]; else host[s][k].d[i] = states[s]->at[k][i];
        for (int k = 0; k < OPERANDS; k++) {
            int on_host = k < (int)strlen(subject->operands) && subject->operands[k] == 's' && !scalars_on_device;
            passed[s][k] = on_host ? &host[s][k] : device[s][k];
            if (!on_host) cudaMemcpy(device[s][k], &host[s][k], sizeof host[s][k], TO_DEVICE);
        }
    }
    entry(&call, passed[0], passed[1]);
    for (int s = 0; s < 2; s++) {
        for (int k = 0; k < OPERANDS; k++)
            if (passed[s][k] == device[s][k]) cudaMemcpy(&host[s][k], device[s][k], sizeof host[s][k], TO_HOST);
        EACH(k, i) states[s]->at[k][i] = subject->single ? host[s][k].s[i] : host[s][k].d[i];
    }
    int mode;
    cublasGetPointerMode_v2(call.handle, &mode);
    if (mode != scalars_on_device) fail("the pointer mode", mode, scalars_on_device);
}

static double number(void) { return (rand() % 2 ? 1 : -1) * (256 + rand() % 128) / 256.0; }

static void check(void) {
    const double h = subject->single ? 0x1p-6 : 0x1p-11, tolerance = subject->single ? 2e-3 : 1e-8;
    const double offset[] = {1, -1, 2, -2}, weight[] = {8, -8, -1, 1};
    State point, direction, seed, slope = {0}, x, dx;
    EACH(k, i) point.at[k][i] = number(), direction.at[k][i] = number(), seed.at[k][i] = number();
    for (int s = 0; s < 4; s++) {
        EACH(k, i) x.at[k][i] = point.at[k][i] + offset[s] * h * direction.at[k][i];
        dx = seed;
        run(subject->primal, &x, &dx);
        EACH(k, i) slope.at[k][i] += weight[s] * x.at[k][i] / (12 * h);
    }
    double scale = 1, got = 0, want = 0;
    EACH(k, i) scale = fmax(scale, fabs(slope.at[k][i]));
    x = point, dx = direction;
    run(subject->forward, &x, &dx);
    EACH(k, i) if (!(fabs(dx.at[k][i] - slope.at[k][i]) <= tolerance * scale)) fail("a tangent", dx.at[k][i], slope.at[k][i]);
    x = point, dx = seed;
    run(subject->reverse, &x, &dx);
    EACH(k, i) got += dx.at[k][i] * direction.at[k][i], want += seed.at[k][i] * slope.at[k][i];
    if (!(fabs(got - want) <= 4 * tolerance * scale)) fail("the adjoint along a direction", got, want);
}

// Sets combination number `choice` of the flags; 0 when there are no more.
static int choose(int choice) {
    for (int f = 0; f < FLAGS && subject->flags[f]; f++) {
        int count = strlen(subject->flags[f]);
        call.letter[f] = subject->flags[f][choice % count];
        call.code[f] = call.letter[f] == 'C' ? 2 : choice % count;
        choice /= count;
    }
    return choice == 0;
}

int main(void) {
    cublasHandle_t handle;
    signal(SIGSEGV, on_fault);
    if (cublasInit() || cublasCreate_v2(&handle)) return puts("cuBLAS does not start"), 1;
    for (int s = 0; s < 2; s++)
        for (int k = 0; k < OPERANDS; k++) cudaMalloc(&device[s][k], REALS * sizeof(double));
    const struct call sizes[] = {{handle, 3, 4, 2, 2, 6, 2}, {handle, 3, 3, 3, 1, 3, 1}, {handle, 4, 2, 3, 1, 5, -1}};
    int cases = 0;
    for (subject = subjects; subject->name; subject++)
        for (scalars_on_device = 0; scalars_on_device <= subject->has_handle; scalars_on_device++)
            for (int size = 0; size < 3; size++) {
                call = sizes[size];
                cublasSetPointerMode_v2(handle, scalars_on_device);
                for (int choice = 0; choose(choice); choice++) check(), cases++;
            }
    for (int s = 0; s < 2; s++)
        for (int k = 0; k < OPERANDS; k++) cudaFree(device[s][k]);
    printf("%d cases\n", cases);
}
