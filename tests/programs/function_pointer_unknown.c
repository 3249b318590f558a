// A pointer to a function that the module has never seen must stop the program, not give zero.
// aborts: no derivative for a call through a pointer
#include <dlfcn.h>

#include "check.h"

double (*found)(double);

static double through(double *x, int n) { return found(x[n - 1]) * x[0]; }

int main(void) {
    found = (double (*)(double))dlsym(dlopen("libm.so.6", RTLD_NOW), "cos");
    CHECK_REVERSE(through);
}
