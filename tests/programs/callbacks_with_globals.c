// A callback of the caller's may read an active global, whatever its type and however many others there are.
// flags: -std=c17 -Wno-deprecated-non-prototype
#include "check.h"

double rate, tally;

#define IDLE(name) static int name(int n) { return n; }
#define EIGHT(DO, stem) DO(stem##0) DO(stem##1) DO(stem##2) DO(stem##3) DO(stem##4) DO(stem##5) DO(stem##6) DO(stem##7)
#define MANY(DO) EIGHT(DO, a) EIGHT(DO, b) EIGHT(DO, c) EIGHT(DO, d) EIGHT(DO, e) EIGHT(DO, f) EIGHT(DO, g) EIGHT(DO, h)
#define LISTED(name) name,

MANY(IDLE)
int (*others[])(int) = {MANY(LISTED)};

double variadic(int n, ...) { return n * rate * rate; }
double plain(int n) { return n * rate * rate; }
int counted(int n) { return tally = n * rate * rate, 0; }

// Calls whose type has a float try more functions.
#define SCALED(name) static double name##_scaled(double x) { return x; }
#define SCALED_LISTED(name) name##_scaled,

MANY(SCALED)
double (*scalings[])(double) = {MANY(SCALED_LISTED)};
double square(double x) { return x * x; }

typedef struct {
    double (*variadic)(int, ...), (*old)(), (*plain)(int), (*scaling)(double);
    int (*counted)(int);
} Model;

double total(const Model *model, double x) {
    rate = x;
    model->counted(1000);
    return model->variadic(1, 2) + model->old(10) + model->plain(100) + tally + 10000 * model->scaling(x);
}

int main(void) {
    Model model = {variadic, plain, plain, square, counted};
    EXPECT(__enzyme_fwddiff((void *)total, enzyme_const, &model, 3.0, 1.0), 66666);
    EXPECT(__enzyme_autodiff((void *)total, enzyme_const, &model, 3.0), 66666);
}
