// A callback of the caller's may read an active global, whatever its type and however many others there are.
// flags: -std=c17 -Wno-deprecated-non-prototype
#include "check.h"

double rate;

#define IDLE(name) static double name(int n) { return n; }
#define EIGHT(DO, stem) DO(stem##0) DO(stem##1) DO(stem##2) DO(stem##3) DO(stem##4) DO(stem##5) DO(stem##6) DO(stem##7)
#define MANY(DO) EIGHT(DO, a) EIGHT(DO, b) EIGHT(DO, c) EIGHT(DO, d) EIGHT(DO, e) EIGHT(DO, f) EIGHT(DO, g) EIGHT(DO, h)
#define LISTED(name) name,

MANY(IDLE)
double (*others[])(int) = {MANY(LISTED)};

double variadic(int n, ...) { return n * rate * rate; }
double plain(int n) { return n * rate * rate; }

typedef struct {
    double (*variadic)(int, ...), (*old)(), (*plain)(int);
} Model;

double total(const Model *model, double x) {
    rate = x;
    return model->variadic(1, 2) + model->old(10) + model->plain(100);
}

int main(void) {
    Model model = {variadic, plain, plain};
    EXPECT(__enzyme_fwddiff((void *)total, enzyme_const, &model, 3.0, 1.0), 666);
    EXPECT(__enzyme_autodiff((void *)total, enzyme_const, &model, 3.0), 666);
}
