// The requests and markers, and a check of each mode against finite differences.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
extern int enzyme_const, enzyme_out, enzyme_dup, enzyme_dupnoneed, enzyme_dupv, enzyme_interleave, enzyme_width;
extern int enzyme_const_return, enzyme_active_return, enzyme_dup_return, enzyme_primal_return, enzyme_noret;
extern int enzyme_runtime_activity, enzyme_strong_zero, enzyme_nan_check, enzyme_deferred_errors;
extern int enzyme_allocated, enzyme_tape, enzyme_nofree, enzyme_vector, enzyme_scalar;

typedef struct {
    double first, second;
} Pair;

typedef struct {
    void *tape;
    double value;
} Recorded;

Recorded __enzyme_augmentfwd(void *, ...);
double __enzyme_reverse(void *, ...);
double __enzyme_fwdsplit(void *, ...);
double __enzyme_autodiff(void *, ...);
double __enzyme_fwddiff(void *, ...);
Pair __enzyme_autodiff_pair(void *, ...);
Pair __enzyme_fwddiff_pair(void *, ...);
#ifdef __cplusplus
}
#endif

#define OUTLINED __attribute__((noinline))

enum { SIZE = 6 };

// A function of SIZE numbers, which it may overwrite. `n` is SIZE, but its loops cannot know.
typedef double Subject(double *x, int n);

static const double START[SIZE] = {0.71, -1.23, 0.38, 1.54, -0.47, 0.92};
// The adjoints of what the function leaves in `x`. They are not zero, so overwriting a shadow shows.
static const double SEEDS[SIZE] = {0.3, -0.8, 0.6, 0.2, 1.1, -0.5};

static inline void expect_at(int line, const char *what, int index, double got, double want) {
    if (fabs(got - want) <= 1e-7 * (1 + fabs(want))) return;
    printf("line %d: %s [%d] is %.12g, not %.12g\n", line, what, index, got, want);
    exit(1);
}

#define EXPECT(got, want) expect_at(__LINE__, #got, 0, got, want)

static inline double seeded(double result, const double *x) {
    for (int i = 0; i < SIZE; i++) result += SEEDS[i] * x[i];
    return result;
}

static OUTLINED double shifted(Subject *f, int index, double by) {
    double x[SIZE];
    memcpy(x, START, sizeof x);
    x[index] += by;
    return seeded(f(x, SIZE), x);
}

// Central differences with one step of Richardson extrapolation.
static inline double difference(Subject *f, int index) {
    const double h = 1e-4;
    double narrow = (shifted(f, index, h) - shifted(f, index, -h)) / (2 * h);
    double wide = (shifted(f, index, 2 * h) - shifted(f, index, -2 * h)) / (4 * h);
    return narrow + (narrow - wide) / 3;
}

// The gradient runs twice, because the second call finds the tape of the first.
#define CHECK_REVERSE(f)                                                                                   \
    for (int round_ = 0; round_ < 2; round_++) {                                                           \
        double x_[SIZE], dx_[SIZE];                                                                        \
        memcpy(x_, START, sizeof x_);                                                                      \
        memcpy(dx_, SEEDS, sizeof dx_);                                                                    \
        double y_ = __enzyme_autodiff((void *)f, enzyme_primal_return, x_, dx_, SIZE);                     \
        expect_at(__LINE__, "the value in reverse mode", round_, seeded(y_, x_), shifted(f, 0, 0));        \
        for (int i_ = 0; i_ < SIZE; i_++) expect_at(__LINE__, "the gradient", i_, dx_[i_], difference(f, i_)); \
    }

// The caller overwrites the array between the sweeps.
#define CHECK_SPLIT(f)                                                                                           \
    {                                                                                                            \
        double x_[SIZE], dx_[SIZE];                                                                              \
        memcpy(x_, START, sizeof x_);                                                                            \
        Recorded y_ = __enzyme_augmentfwd((void *)f, x_, dx_, SIZE);                                             \
        expect_at(__LINE__, "the value in split mode", 0, seeded(y_.value, x_), shifted(f, 0, 0));               \
        memset(x_, 0xff, sizeof x_);                                                                             \
        memcpy(dx_, SEEDS, sizeof dx_);                                                                          \
        __enzyme_reverse((void *)f, x_, dx_, SIZE, 1.0, y_.tape);                                                \
        for (int i_ = 0; i_ < SIZE; i_++) expect_at(__LINE__, "the split gradient", i_, dx_[i_], difference(f, i_)); \
    }

#define CHECK_FORWARD(f)                                                                            \
    for (int i_ = 0; i_ < SIZE; i_++) {                                                             \
        double x_[SIZE], dx_[SIZE] = {0};                                                           \
        memcpy(x_, START, sizeof x_);                                                               \
        dx_[i_] = 1;                                                                                \
        Pair y_ = __enzyme_fwddiff_pair((void *)f, enzyme_primal_return, x_, dx_, SIZE);            \
        expect_at(__LINE__, "the value in forward mode", i_, seeded(y_.first, x_), shifted(f, 0, 0)); \
        expect_at(__LINE__, "the tangent", i_, seeded(y_.second, dx_), difference(f, i_));          \
    }

// The caller overwrites the array before the tangents, which must leave it alone.
#define CHECK_SPLIT_FORWARD(f)                                                                       \
    for (int i_ = 0; i_ < SIZE; i_++) {                                                              \
        double x_[SIZE], dx_[SIZE] = {0};                                                            \
        memcpy(x_, START, sizeof x_);                                                                \
        Recorded y_ = __enzyme_augmentfwd((void *)f, x_, dx_, SIZE);                                 \
        expect_at(__LINE__, "the recorded value", i_, seeded(y_.value, x_), shifted(f, 0, 0));       \
        memcpy(x_, SEEDS, sizeof x_);                                                                \
        dx_[i_] = 1;                                                                                 \
        double dy_ = __enzyme_fwdsplit((void *)f, x_, dx_, SIZE, y_.tape);                           \
        expect_at(__LINE__, "the split tangent", i_, seeded(dy_, dx_), difference(f, i_));           \
        expect_at(__LINE__, "the change to the array", i_, memcmp(x_, SEEDS, sizeof x_), 0);         \
    }

#define CHECK(f)         \
    do {                 \
        CHECK_FORWARD(f) \
        CHECK_REVERSE(f) \
        CHECK_SPLIT(f)   \
    } while (0)
