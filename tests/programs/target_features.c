// A callee may use instructions that its caller is not compiled for.
#include "check.h"

#ifdef __x86_64__
__attribute__((target("sse4.2"))) static double picked(double *x, int n) {
    return sin(x[__builtin_ia32_crc32si(1, n) % n]) * x[0];
}

static double dispatched(double *x, int n) { return __builtin_cpu_supports("sse4.2") ? picked(x, n) * x[1] : x[1]; }
#else
static double dispatched(double *x, int n) { return x[n - 1]; }
#endif

int main(void) { CHECK(dispatched); }
