// The two sweeps as separate requests.
// valgrind
// libs: -pthread
#include <pthread.h>

#include "check.h"

void *__enzyme_augmentfwd_tape(void *, ...);
Pair __enzyme_reverse_pair(void *, ...);
size_t __enzyme_augmentsize(void *, ...);

static double scale = 2;

// Its block starts out as zeros that are read, so one reverse sweep leaves adjoints in the shadow.
static double sum_of_squares(const double *restrict x, const int *n) {
    double *bins = calloc(2, sizeof *bins);
    for (int i = 0; i < *n; i++) bins[i % 2] += scale * x[i] * x[i];
    double sum = bins[0] + bins[1];
    free(bins);
    return sum;
}

static void the_caller_may_change_everything(void) {
    double *x = malloc(3 * sizeof *x), dx[3] = {0};
    int n = 3;
    for (int i = 0; i < n; i++) x[i] = i + 1;
    Recorded recorded = __enzyme_augmentfwd(sum_of_squares, x, dx, enzyme_const, &n);
    EXPECT(recorded.value, 28);
    free(x);
    n = 0, scale = 100;
    __enzyme_reverse(sum_of_squares, x, dx, enzyme_const, &n, 0.5, recorded.tape);
    scale = 2;
    for (int i = 0; i < 3; i++) EXPECT(dx[i], 2 * (i + 1));
}

// The longer tape takes several chunks.
static void a_kept_tape_runs_again(int n) {
    double *x = malloc(n * sizeof *x), *dx = calloc(n, sizeof *dx);
    for (int i = 0; i < n; i++) x[i] = i + 1;
    void *tape = __enzyme_augmentfwd_tape(sum_of_squares, enzyme_noret, x, dx, enzyme_const, &n);
    __enzyme_reverse(sum_of_squares, enzyme_nofree, x, dx, enzyme_const, &n, 1.0, tape);
    __enzyme_reverse(sum_of_squares, enzyme_nofree, x, dx, enzyme_const, &n, 10.0, tape);
    __enzyme_reverse(sum_of_squares, x, dx, enzyme_const, &n, 100.0, tape);
    for (int i = 0; i < n; i++) EXPECT(dx[i], 444 * (i + 1));
    free(x), free(dx);
}

static double *volatile block;

static double through_global(double x) {
    block = calloc(1, sizeof *block);
    *block += x;
    double y = *block * *block;
    free(block);
    return y;
}

static void a_kept_tape_covers_shadows_on_the_heap(void) {
    void *tape = __enzyme_augmentfwd_tape(through_global, 3.0);
    EXPECT(__enzyme_reverse(through_global, enzyme_nofree, 3.0, 1.0, tape), 6);
    EXPECT(__enzyme_reverse(through_global, 3.0, 1.0, tape), 6);
}

static double power(double x, int n) {
    double y = 1;
    while (n--) y *= x;
    return y;
}

static void *reverse_power(void *tape) {
    EXPECT(__enzyme_reverse(power, 2.0, 4, 1.0, tape), 32);
    return 0;
}

static void tapes_are_used_in_any_order_and_thread(void) {
    void *tapes[3];
    for (int i = 0; i < 3; i++) tapes[i] = __enzyme_augmentfwd_tape(power, 2.0, i + 3);
    EXPECT(__enzyme_reverse(power, 2.0, 3, 1.0, tapes[0]), 12);
    EXPECT(__enzyme_autodiff(power, 3.0, 3), 27);
    EXPECT(__enzyme_reverse(power, 2.0, 5, 1.0, tapes[2]), 80);
    pthread_t thread;
    pthread_create(&thread, 0, reverse_power, tapes[1]);
    pthread_join(thread, 0);
}

static void the_tape_goes_in_a_buffer(void) {
    char buffer[17];
    EXPECT(__enzyme_augmentsize(power, enzyme_out, enzyme_const), 8);
    double __enzyme_augmentfwd_value(void *, ...);
    EXPECT(__enzyme_augmentfwd_value(power, 2.0, 3, enzyme_allocated, 16, enzyme_tape, buffer + 1), 8);
    EXPECT(__enzyme_reverse(power, enzyme_allocated, 16, enzyme_tape, buffer + 1, 2.0, 3, 1.0), 12);
}

static void lanes_have_their_own_seeds(void) {
    void *tape = __enzyme_augmentfwd_tape(power, enzyme_width, 2, 2.0, 3);
    Pair slopes = __enzyme_reverse_pair(power, enzyme_width, 2, enzyme_strong_zero, 2.0, 3, 1.0, -2.0, tape);
    EXPECT(slopes.first, 12);
    EXPECT(slopes.second, -24);
}

static double *powers(double x) {
    double *all = malloc(2 * sizeof *all);
    all[0] = x * x, all[1] = x * x * x;
    return all;
}

static void a_returned_block_is_seeded_in_between(void) {
    struct Block {
        void *tape;
        double *values, *seeds;
    } __enzyme_augmentfwd_block(void *, ...);
    struct Block block = __enzyme_augmentfwd_block(powers, 2.0);
    EXPECT(block.values[1], 8);
    block.seeds[0] = 100, block.seeds[1] = 1;
    EXPECT(__enzyme_reverse(powers, 2.0, block.tape), 412);
    free(block.values), free(block.seeds);
}

typedef struct {
    double of[3];
} Triple;

static Pair polar(double r, double angle) { return (Pair){r * cos(angle), r * sin(angle)}; }
static Triple moments(double x) { return (Triple){{x, x * x, x * x * x}}; }

static void structs_are_results(void) {
    void *tape = __enzyme_augmentfwd_tape(polar, enzyme_noret, 2.0, 0.0);
    Pair slopes = __enzyme_reverse_pair(polar, 2.0, 0.0, (Pair){3, 5}, tape);
    EXPECT(slopes.first, 3);
    EXPECT(slopes.second, 10);

    struct Both {
        void *tape;
        Triple value;
    } __enzyme_augmentfwd_both(void *, ...);
    Triple seed = {{100, 10, 1}};
    struct Both both = __enzyme_augmentfwd_both(moments, &seed, 2.0);
    EXPECT(both.value.of[2], 8);
    EXPECT(__enzyme_reverse(moments, &seed, 2.0, both.tape), 152);
}

static double chained(double x, int n) {
    for (int i = 0; i < n; i++) x = x * x;
    return x;
}

static double slope(double x) { return __enzyme_reverse(chained, x, 2, 1.0, __enzyme_augmentfwd_tape(chained, x, 2)); }

static double unrelated(double x) { return 7; }

int main(void) {
    the_caller_may_change_everything();
    a_kept_tape_runs_again(3);
    a_kept_tape_runs_again(20000);
    a_kept_tape_covers_shadows_on_the_heap();
    tapes_are_used_in_any_order_and_thread();
    the_tape_goes_in_a_buffer();
    lanes_have_their_own_seeds();
    a_returned_block_is_seeded_in_between();
    structs_are_results();
    EXPECT(__enzyme_fwddiff(slope, 2.0, 1.0), 48);
    EXPECT(__enzyme_autodiff(slope, 2.0), 48);
    EXPECT(__enzyme_reverse(sin, 1.0, 2.0, __enzyme_augmentfwd_tape(sin, 1.0)), 2 * cos(1));
    EXPECT(__enzyme_reverse(unrelated, 1.0, 2.0, __enzyme_augmentfwd_tape(unrelated, 1.0)), 0);
}
