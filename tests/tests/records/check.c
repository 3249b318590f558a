// Compares the request of the module that this is linked with, `forward` or `reverse`, with the Jacobian in the
// oracle's report, whose path is the argument. A difference prints a line that begins with WRONG.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A function's results are what it returns and then its outputs.
enum { INPUTS = 6, OUTPUTS = 3, RESULTS = 1 + OUTPUTS };

double inputs[INPUTS], d_inputs[INPUTS], outputs[OUTPUTS], d_outputs[OUTPUTS];
// A number of items that the compiler cannot know. The oracles have the same, and the same inputs.
int length = 5;

typedef struct {
    double value, slope;
} Tangent;
Tangent forward(void) __attribute__((weak));
double reverse(void) __attribute__((weak));

static struct {
    double value, slope, tolerance;
} expected[INPUTS][RESULTS];

// glibc lets a program replace its allocator, and so count the blocks that are in use.
static long blocks;
void *__libc_memalign(size_t, size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), __libc_free(void *);
void *aligned_alloc(size_t alignment, size_t bytes) { return blocks++, __libc_memalign(alignment, bytes); }
void *malloc(size_t bytes) { return aligned_alloc(16, bytes); }
void *calloc(size_t count, size_t bytes) { return blocks++, __libc_calloc(count, bytes); }
void *realloc(void *block, size_t bytes) { return blocks += !block, __libc_realloc(block, bytes); }
int posix_memalign(void **block, size_t alignment, size_t bytes) { return !(*block = aligned_alloc(alignment, bytes)); }
void free(void *block) { blocks -= !!block, __libc_free(block); }

static void compare(const char *what, int result, int input, double found, double wanted, double tolerance) {
    // Reverse mode may take an adjoint that is this small for zero.
    if (fabs(found - wanted) <= tolerance + 1e-300) return;
    printf("WRONG %s: result %d by input %d is %.15g, not %.15g\n", what, result, input, found, wanted);
    exit(1);
}

static void compare_values(double returned) {
    for (int result = 0; result < RESULTS; result++) {
        double wanted = expected[0][result].value;
        compare("value", result, 0, result ? outputs[result - 1] : returned, wanted, 1e-11 * (1 + fabs(wanted)));
    }
}

static void reset(void) {
    for (int k = 0; k < INPUTS; k++) inputs[k] = (47 + k * 29 % 53) / 71.0, d_inputs[k] = 0;
    for (int k = 0; k < OUTPUTS; k++) outputs[k] = d_outputs[k] = 0;
}

static void check_forward(void) {
    for (int input = 0; input < INPUTS; input++) {
        reset();
        d_inputs[input] = 1;
        Tangent returned = forward();
        compare_values(returned.value);
        for (int result = 0; result < RESULTS; result++) {
            double found = result ? d_outputs[result - 1] : returned.slope;
            compare("tangent", result, input, found, expected[input][result].slope, expected[input][result].tolerance);
        }
    }
}

// What is returned always has the seed 1, so the gradient of an output comes on top of its gradient.
static void check_reverse(void) {
    for (int result = 0; result < RESULTS; result++) {
        reset();
        if (result) d_outputs[result - 1] = 1;
        compare_values(reverse());
        for (int input = 0; input < INPUTS; input++) {
            double wanted = expected[input][0].slope + (result ? expected[input][result].slope : 0);
            double tolerance = expected[input][0].tolerance + expected[input][result].tolerance;
            compare("gradient", result, input, d_inputs[input], wanted, tolerance);
        }
    }
}

int main(int count, char **arguments) {
    FILE *report = count == 2 ? fopen(arguments[1], "r") : NULL;
    for (int input = 0; input < INPUTS; input++)
        for (int result = 0; result < RESULTS; result++) {
            __auto_type entry = &expected[input][result];
            if (!report || fscanf(report, "%lf %lf %lf", &entry->value, &entry->slope, &entry->tolerance) != 3) {
                puts("cannot read the oracle's report");
                return 2;
            }
        }
    // The first round leaves what is kept from call to call.
    forward ? check_forward() : check_reverse();
    long kept = blocks;
    forward ? check_forward() : check_reverse();
    if (blocks > kept) return printf("WRONG memory: %ld blocks have leaked\n", blocks - kept), 1;
    puts("right");
}
