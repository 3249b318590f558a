// Calls that stay calls: with stack memory, with recursion, and with different activities.
// valgrind
#include "check.h"

static OUTLINED double inner_product(const double *a, const double *b, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

static double one_callee_three_ways(double *x, int n) {
    return inner_product(x, x, n) * inner_product(START, x, n) + inner_product(START, SEEDS, n) * x[0];
}

static OUTLINED double *larger(double *a, double *b) { return *a > *b ? a : b; }

static double through_returned_pointer(double *x, int n) {
    *larger(x, x + 1) *= x[n - 1];
    return *larger(x, x + 2) * x[1];
}

static double halves(double *x, int n) {
    if (n == 1) return sin(x[0]);
    double parts[2] = {halves(x, n / 2), halves(x + n / 2, n - n / 2)};
    return inner_product(parts, parts, 2) + parts[0] * x[0];
}

static double odd(double *x, int n);
static OUTLINED double even(double *x, int n) { return n == 0 ? 1 : x[0] * odd(x + 1, n - 1); }
static OUTLINED double odd(double *x, int n) {
    x[0] *= x[0];
    return cos(even(x + 1, n - 1)) + x[0];
}

static void descend(double *total, const double *x, int depth) {
    if (depth < 0) return;
    double local = *total * x[depth];
    descend(&local, x, depth - 1);
    *total = tanh(local) + x[depth];
}

static double stack_addresses_passed_down(double *x, int n) {
    double total = 0.7;
    descend(&total, x, n - 1);
    return total;
}

int main(void) {
    CHECK(one_callee_three_ways);
    CHECK(through_returned_pointer);
    CHECK(halves);
    CHECK(even);
    CHECK(stack_addresses_passed_down);
}
