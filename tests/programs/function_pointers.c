// Calls through pointers: from a table, from a record on the heap, and from the caller.
// valgrind
#include "check.h"

typedef double Curve(double);
static double square(double v) { return v * v; }
static double wobble(double v) { return v + 0.2 * sin(3 * v); }
static Curve *const CURVES[] = {square, wobble, cos};

static double from_a_table(double *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += CURVES[(i + (x[i] > 0)) % 3](x[i] + sum);
    return sum;
}

typedef struct Stage {
    void (*apply)(struct Stage *, double *);
    double gain;
} Stage;
static void scale(Stage *self, double *v) { *v *= self->gain; }
static void learn(Stage *self, double *v) {
    self->gain += *v;
    self->apply = scale;
}

static double changed_on_the_way(double *x, int n) {
    Stage *stage = malloc(sizeof *stage);
    *stage = (Stage){learn, x[0]};
    for (int i = 1; i < n; i++) stage->apply(stage, &x[i]);
    double gain = stage->gain;
    free(stage);
    return gain * gain;
}

// Its address is taken and its type fits, but it has no derivative. It must not matter unless it runs.
static double opaque(double v) {
    __asm__("nop" : "+m"(v));
    return v;
}
Curve *chosen = opaque;
int (*counter)(void) = rand;

static double from_outside(double *x, int n) { return chosen(x[0] * x[n - 1]) * x[1] + (counter() < 0); }

int main(void) {
    CHECK(from_a_table);
    CHECK(changed_on_the_way);
    chosen = wobble;
    CHECK(from_outside);
    chosen = tanh;
    CHECK(from_outside);
}
