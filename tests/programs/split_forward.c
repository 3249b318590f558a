// Tangents from a tape, after the function's memory has changed or is gone.
// valgrind
#include "check.h"

static int ticks;
static OUTLINED int tick(void) { return ++ticks; }

static double noisy(double *x, int n) {
    double total = 0;
    for (int i = 0; i < n; i++) {
        tick();
        x[i] = x[i] > 0 ? sin(x[i]) * x[(i + 1) % n] : exp(x[i]);
        total += x[i] * x[i];
    }
    return total;
}

static OUTLINED double tree(const double *x, int n) { return n == 1 ? *x : sin(tree(x, n / 2)) * tree(x + n / 2, n - n / 2); }
static double recursive(double *x, int n) { return tree(x, n); }

static double in_memory(double *x, int n) {
    double whole, part = modf(3 * x[0], &whole), row[n];
    int exponent;
    for (int i = 0; i < n; i++) row[i] = frexp(x[i], &exponent) * exponent;
    return part * whole * row[n - 1] * row[2];
}

struct Sample {
    double *weight, value;
    int count;
};

static OUTLINED void copy(struct Sample *to, const struct Sample *from) { memcpy(to, from, sizeof *to); }

// Pointers that lead to constant memory in some iterations, and in others to the heap or the stack.
static double mixed(double *x, struct Sample *given, int n) {
    double *heap = malloc(sizeof *heap), stack = x[1] * x[1], total = 0;
    *heap = x[0] * x[0];
    struct Sample own[3] = {{heap, x[2], 1}, {&stack, 1, 1}}, chosen;
    copy(&own[2], given);
    for (int i = 0; i < n; i++) {
        copy(&chosen, i == 3 ? given : &own[i]);
        total += *chosen.weight * chosen.value * chosen.count * x[3];
    }
    free(heap);
    return total;
}

static double cube(double x) { return x * x * x; }
static double product(float x, double y) { return x * y * y; }
Pair __enzyme_fwdsplit_pair(void *, ...);

static double slope(double x) { return __enzyme_fwdsplit(cube, x, 1.0, __enzyme_augmentfwd(cube, x).tape); }

static double series(double x, int n) {
    double y = 1;
    for (int i = 0; i < n; i++) y = y * x + exp(x);
    return y;
}
static double series_slope(double x, int n) { return __enzyme_fwdsplit(series, x, 1.0, n, __enzyme_augmentfwd(series, x, n).tape); }

// Its registered derivative is ten times too large, to show that it ran.
OUTLINED double square(double *x, double by) { return *x *= *x * by; }
static Recorded square_augmented(double *x, double *dx, double by) {
    Pair *tape = malloc(sizeof *tape);
    tape->first = *x, tape->second = square(x, by);
    tick();
    return (Recorded){tape, tape->second};
}
static Pair square_forward(double *x, double *dx, double by, double dby, Pair *tape) {
    Pair result = {tape->second, *dx = 10 * tape->first * (2 * by * *dx + tape->first * dby)};
    free(tape);
    return result;
}
void *__enzyme_register_splitderivative_square[] = {square, square_augmented, square_forward};
static double registered(double x) { return square(&x, 2) * x; }

int main(void) {
    CHECK_SPLIT_FORWARD(recursive);
    CHECK_SPLIT_FORWARD(in_memory);
    // These two share a derivative, and either may get a tape.
    CHECK_SPLIT_FORWARD(noisy);
    CHECK_SPLIT(noisy);

    double x[SIZE] = {1, 2, 3, 4}, dx[SIZE] = {1};
    ticks = 0;
    void *tape = __enzyme_augmentfwd(noisy, x, dx, SIZE).tape;
    EXPECT(ticks, SIZE);
    __enzyme_reverse(noisy, enzyme_nofree, x, dx, SIZE, 1.0, tape);
    __enzyme_fwdsplit(noisy, x, dx, SIZE, tape);
    EXPECT(ticks, SIZE);

    double *point = malloc(sizeof x), *weight = malloc(sizeof *weight);
    struct Sample *given = malloc(sizeof *given);
    memcpy(point, (double[]){1, 2, 3, 4}, 4 * sizeof(double));
    *weight = 5, *given = (struct Sample){weight, 6, 7};
    tape = __enzyme_augmentfwd(mixed, point, dx, enzyme_const, given, 4).tape;
    free(point), free(weight), free(given);
    for (int i = 0; i < 4; i++) {
        double direction[4] = {0}, slopes[] = {24, 16, 4, 427};
        direction[i] = 1;
        EXPECT(__enzyme_fwdsplit(mixed, enzyme_nofree, point, direction, enzyme_const, given, 4, tape), slopes[i]);
    }
    __enzyme_fwdsplit(mixed, point, dx, enzyme_const, given, 4, tape);

    __enzyme_augmentfwd(product, enzyme_dup, 2.0, 0.0, 3.0, enzyme_allocated, 8, enzyme_tape, &tape);
    Pair both = __enzyme_fwdsplit_pair(product, enzyme_primal_return, 2.0, 1.0, 3.0, 10.0, enzyme_allocated, 8, enzyme_tape, &tape);
    EXPECT(both.first, 18);
    EXPECT(both.second, 129);

    EXPECT(__enzyme_autodiff(slope, 2.0), 12);
    EXPECT(__enzyme_fwddiff(series_slope, 1.0, 1.0, 2), 2 + 4 * exp(1));
    EXPECT(__enzyme_autodiff(series_slope, 1.0, 2), 2 + 4 * exp(1));

    ticks = 0;
    Recorded recorded = __enzyme_augmentfwd(registered, 3.0);
    EXPECT(recorded.value, 324);
    EXPECT(__enzyme_fwdsplit(registered, 3.0, 1.0, recorded.tape), 4320);
    EXPECT(ticks, 1);
}
