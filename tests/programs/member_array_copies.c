// Copies whose length shows only at run time, within the arrays of a record of the caller's.
#include "check.h"

typedef struct {
    int order;
    float history[4];
    double gain, *link;
    int index[5];
    double taps[6];
    float weight;
    char name[12];
    double offset;
} Filter;

static inline double output(const Filter *f) {
    double sum = 0;
    for (int i = 0; i <= f->order; i++) sum += f->history[i] * f->gain * f->taps[f->index[i]] * (i + 1);
    return sum * *f->link * f->weight + f->offset * f->offset * f->name[1];
}

static double delayed(Filter *f, const double *x, int n) {
    memmove(f->history + 1, f->history, f->order * sizeof(float));
    memmove(f->index + 1, f->index, f->order * sizeof(int));
    f->history[0] = x[0];
    return output(f);
}

static double loaded(Filter *f, const double *x, int n) {
    memcpy(f->taps, x, n * sizeof *x);
    memmove(f->taps, f->taps + 1, (n - 1) * sizeof *x);
    return output(f);
}

static double renamed(Filter *f, const double *x, int n) {
    memcpy(f->name, "second order", n);
    memmove(f->name + 1, f->name, n);
    return output(f) * x[1];
}

static Filter filled(double *link, double scale) {
    Filter f = {3, {0}, 0.5 * scale, link, {1, 0, 3, 2, 4}, {0}, 2 * scale, "abc", 3 * scale};
    for (int i = 0; i < 4; i++) f.history[i] = (i + 1) * scale;
    for (int i = 0; i < 6; i++) f.taps[i] = (6 - i) * scale;
    return f;
}

static double dot(const Filter *a, const Filter *b) {
    double sum = a->gain * b->gain + *a->link * *b->link + a->weight * b->weight + a->offset * b->offset;
    for (int i = 0; i < 4; i++) sum += a->history[i] * b->history[i];
    for (int i = 0; i < 6; i++) sum += a->taps[i] * b->taps[i];
    return sum;
}

// Along the ray through the inputs the function is a polynomial of degree 5, which this rule differentiates exactly.
#define ALONG(f, scale)                                       \
    ({                                                        \
        double link_ = scale, x_[SIZE];                       \
        for (int i = 0; i < SIZE; i++) x_[i] = X[i] * (scale); \
        Filter at_ = filled(&link_, scale);                   \
        f(&at_, x_, SIZE);                                    \
    })
#define STEP(f, h) (ALONG(f, 1 + h) - ALONG(f, 1 - h))

#define CHECK_FILTER(f)                                                                   \
    {                                                                                     \
        double want = (45 * STEP(f, 0.25) - 9 * STEP(f, 0.5) + STEP(f, 0.75)) / 15;       \
        double link = 1, one = 1, zero = 0, dx[SIZE] = {0}, got = 0;                      \
        Filter at = filled(&link, 1), tangent = filled(&one, 1), gradient = filled(&zero, 0); \
        EXPECT(__enzyme_fwddiff(f, &at, &tangent, X, X + SIZE, SIZE), want);              \
        at = filled(&link, 1), tangent = filled(&one, 1);                                 \
        __enzyme_autodiff(f, &at, &gradient, X, dx, SIZE);                                \
        for (int i = 0; i < SIZE; i++) got += dx[i] * X[i];                               \
        EXPECT(got + dot(&gradient, &tangent), want);                                     \
    }

static double X[2 * SIZE] = {0.5, 1, 1.5, 2, 2.5, 3, 0.5, 1, 1.5, 2, 2.5, 3};

int main(void) {
    CHECK_FILTER(delayed)
    CHECK_FILTER(loaded)
    CHECK_FILTER(renamed)
}
