// Calls and registrations that state facts.
#include "check.h"

double __enzyme_ignore_derivatives(double);
long __enzyme_iter(long, long);
void __enzyme_double(const void *, ...), __enzyme_float(const void *, ...);
void __enzyme_integer(const void *, ...), __enzyme_pointer(const void *, ...);
void *__enzyme_virtualreverse(void *);

static double frozen(double x) { return x * x * __enzyme_ignore_derivatives(x); }
static double frozen_slope(double x) { return __enzyme_autodiff(frozen, x); }

static double counted(double x) { return x * x * __enzyme_iter(10, 100); }
static double counted_slope(double x) { return __enzyme_fwddiff(counted, x, 1.0); }

double memo;
void *__enzyme_inactive_global = &memo;
OUTLINED void remember(double x) { *(volatile double *)&memo = x; }
void *__enzyme_nofree = remember;

static double remembered(double x) {
    remember(x);
    return x * *(volatile double *)&memo;
}

typedef struct {
    double real;
    float halves[2];
    long whole;
    double *link;
} Record;

// Nothing else tells what these bytes are.
static void copy(char *to, const char *from) {
    __enzyme_double(to);
    __enzyme_float(to + 8, 8);
    __enzyme_integer(to + 16, 8);
    __enzyme_pointer(to + 24);
    memcpy(to, from, sizeof(Record));
}

void *volatile hidden[4];
OUTLINED void copy_hidden(void) { __enzyme_autodiff(copy, hidden[0], hidden[1], hidden[2], hidden[3]); }

typedef struct {
    double (*apply)(double);
    double x;
} Object;

static double cube(double x) { return x * x * x; }
static double applied(Object *object) { return object->apply(object->x); }

int main(void) {
    EXPECT(frozen(2), 8);
    EXPECT(__enzyme_fwddiff(frozen, 2.0, 1.0), 8);
    EXPECT(frozen_slope(2), 8);
    EXPECT(__enzyme_fwddiff(frozen_slope, 2.0, 1.0), 4);

    EXPECT(counted(1), 10);
    EXPECT(counted_slope(1), 220);
    EXPECT(__enzyme_autodiff(counted_slope, 1.0), 420);

    EXPECT(__enzyme_autodiff(remembered, 3.0), 3);
    EXPECT(__enzyme_fwddiff(remembered, 3.0, 1.0), 3);

    double x, dx;
    Record to, seed = {1, {2, 3}}, from = {.whole = 7, .link = &x}, gradient = {10, {20, 30}, .link = &dx};
    hidden[0] = &to, hidden[1] = &seed, hidden[2] = &from, hidden[3] = &gradient;
    copy_hidden();
    EXPECT(gradient.real, 11);
    EXPECT(gradient.halves[1], 33);
    EXPECT(to.whole, 7);
    EXPECT(seed.link == &dx, 1);

    Object object = {cube, 2}, shadow = {__enzyme_virtualreverse(cube), 0};
    __enzyme_autodiff(applied, &object, &shadow);
    EXPECT(shadow.x, 12);
}
