// Pointers that lead to active memory on one path and to constants on another.
#include "check.h"

static const double FALLBACK[SIZE] = {2, 3, 5, 7, 11, 13};
static double settings[SIZE] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6};

static OUTLINED const double *pick(const double *x, int i) { return x[i] > 0.8 ? x : i % 2 ? FALLBACK : settings; }

static double read_through(double *x, int n) {
    double y = 0;
    for (int i = 0; i < n; i++) y += pick(x, i)[i] * x[n - 1 - i];
    return y;
}

static double copied_from(double *x, int n) {
    double y = 0, copy[2];
    for (int i = 0; i < n; i++) {
        memcpy(copy, pick(x, i) + 1, sizeof copy);
        y += copy[0] * copy[1] * x[i];
    }
    return y;
}

static double kept_in_a_table(double *x, int n) {
    const double *table[3] = {FALLBACK, x, settings};
    double y = 0;
    for (int i = 0; i < n; i++) y += table[i % 3][i] * table[i / 2][0];
    return y;
}

static double product(const double *a, const double *b) { return *a * *b; }

static void a_pointer_that_is_its_own_shadow(void) {
    double a = 3, b = 5, da = 0;
    __enzyme_autodiff(product, enzyme_runtime_activity, &a, &da, &b, &b);
    EXPECT(da, 5);
    EXPECT(b, 5);
    da = 1;
    EXPECT(__enzyme_fwddiff(product, enzyme_runtime_activity, &a, &da, &b, &b), 5);
}

int main(void) {
    settings[0] = 0.15;
    CHECK(read_through);
    CHECK(copied_from);
    CHECK(kept_in_a_table);
    EXPECT(settings[2], 0.3);
    a_pointer_that_is_its_own_shadow();
}
