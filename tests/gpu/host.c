// Launches the kernels through CUDA's driver API, and compares their derivatives with differences.
// Arguments: the driver's library, or nothing for the one that is linked in; then the PTX.
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sizes.h"

typedef unsigned long long Address;

static void *driver, *module;

static void *find(const char *name) {
    void *function = dlsym(driver, name);
    if (!function) printf("the driver has no %s\n", name), exit(1);
    return function;
}

static void succeed(const char *name, int error) {
    if (error) printf("%s gives error %d\n", name, error), exit(1);
}

#define CALL(name, parameters, ...) succeed(#name, ((int(*) parameters)find(#name))(__VA_ARGS__))

enum { X, Y, DX, DY, ARRAYS };
// Shadows have two lanes.
typedef double Arrays[ARRAYS][2 * COUNT];

static void launch(const char *name, const char *variant, Arrays arrays) {
    char symbol[80];
    void *kernel;
    Address base, addresses[ARRAYS];
    int n = COUNT;
    void *arguments[] = {&addresses[X], &addresses[Y], &addresses[DX], &addresses[DY], &n};
    snprintf(symbol, sizeof symbol, "%s_%s", name, variant);
    CALL(cuModuleGetFunction, (void **, void *, const char *), &kernel, module, symbol);
    CALL(cuMemAlloc_v2, (Address *, size_t), &base, sizeof(Arrays));
    for (int array = 0; array < ARRAYS; array++) addresses[array] = base + array * sizeof arrays[0];
    CALL(cuMemcpyHtoD_v2, (Address, const void *, size_t), base, arrays, sizeof(Arrays));
    CALL(cuLaunchKernel,
         (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **, void **),
         kernel, BLOCKS, 1, 1, THREADS, 1, 1, DYNAMIC_BYTES, NULL, arguments, NULL);
    CALL(cuCtxSynchronize, (void));
    CALL(cuMemcpyDtoH_v2, (void *, Address, size_t), arrays, base, sizeof(Arrays));
    CALL(cuMemFree_v2, (Address), base);
}

static double direction(int i) { return sin(1.0 + 2.1 * i); }
static double seed(int lane, int i) { return cos(0.5 + (1.3 + lane) * i); }

static void start(Arrays arrays, double step) {
    memset(arrays, 0, sizeof(Arrays));
    for (int i = 0; i < COUNT; i++) arrays[X][i] = 0.8 + 0.5 * sin(0.9 * i) + step * direction(i);
}

static void expect(const char *name, const char *what, int index, double got, double want) {
    if (fabs(got - want) <= 1e-7 * (1 + fabs(want))) return;
    printf("%s: %s [%d] is %.12g, not %.12g\n", name, what, index, got, want);
    exit(1);
}

static void check(const char *name) {
    const double step = 1e-6;
    Arrays value, ahead, behind, tangent, gradient;
    start(value, 0), start(ahead, step), start(behind, -step), start(tangent, 0), start(gradient, 0);
    for (int i = 0; i < COUNT; i++)
        tangent[DX][i] = direction(i), gradient[DY][i] = seed(0, i), gradient[DY][COUNT + i] = seed(1, i);
    launch(name, "value", value), launch(name, "value", ahead), launch(name, "value", behind);
    launch(name, "tangent", tangent), launch(name, "gradient", gradient);
    for (int i = 0; i < COUNT; i++) {
        expect(name, "the value in forward mode", i, tangent[Y][i], value[Y][i]);
        expect(name, "the value in reverse mode", i, gradient[Y][i], value[Y][i]);
        expect(name, "the tangent", i, tangent[DY][i], (ahead[Y][i] - behind[Y][i]) / (2 * step));
    }
    for (int lane = 0; lane < 2; lane++) {
        double by_gradient = 0, by_tangent = 0;
        for (int i = 0; i < COUNT; i++)
            by_gradient += gradient[DX][lane * COUNT + i] * direction(i), by_tangent += seed(lane, i) * tangent[DY][i];
        expect(name, "the gradient", lane, by_gradient, by_tangent);
        if (by_tangent == 0) printf("%s: the derivative is zero\n", name), exit(1);
    }
    printf("%s is right\n", name);
}

int main(int argc, char **argv) {
    enum { CU_LIMIT_STACK_SIZE = 0 };
    int device;
    void *context;
    driver = dlopen(argc > 2 ? argv[1] : NULL, RTLD_NOW);
    if (!driver) return puts(dlerror()), 1;
    CALL(cuInit, (unsigned), 0);
    CALL(cuDeviceGet, (int *, int), &device, 0);
    CALL(cuDevicePrimaryCtxRetain, (void **, int), &context, device);
    CALL(cuCtxSetCurrent, (void *), context);
    // The driver cannot work out the stack of a kernel that has recursion.
    CALL(cuCtxSetLimit, (int, size_t), CU_LIMIT_STACK_SIZE, 16 << 10);
    CALL(cuModuleLoad, (void **, const char *), &module, argv[argc - 1]);
    const char *names[] = {"stencil", "tree", "tiles", "divergent", "partial", "split", "given"};
    for (int i = 0; i < sizeof names / sizeof *names; i++) check(names[i]);
}
