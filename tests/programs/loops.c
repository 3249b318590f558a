// Loops whose trip count is known on entry, and loops whose data decide it.
// valgrind
#include "check.h"

static double triangular(double *x, int n) {
    double total = 0;
    for (int i = 0; i < n; i++) {
        double product = 1;
        for (int j = i; j >= 0; j--)
            for (int k = 0; k < j; k += 2) product *= 1 + 0.1 * x[j] * x[k];
        total += product * x[i];
    }
    return total;
}

static double never_entered(double *x, int n) {
    double y = x[0] * x[1];
    for (int i = n; i < SIZE; i++) y *= x[i];
    return y;
}

static double halvings(double *x, int n) {
    double total = 0;
    for (int i = 0; i < n; i++) {
        double y = 10 * x[i] * x[i];
        while (y > 0.4) y = 0.5 * y + 0.01 * sin(y * x[0]);
        total += y;
    }
    return total;
}

static double swapped_each_turn(double *x, int n) {
    double a = x[0], b = x[1];
    int turns = 0;
    do {
        double held = a;
        a = b * x[turns % n];
        b = cos(held);
    } while (++turns < 9);
    return a + 2 * b;
}

// The iterations look independent, but each reads what the one before wrote.
static double running_products(double *x, int n) {
    double partial[SIZE + 1] = {1}, sum = 0;
    for (int i = 0; i < n; i++) partial[i + 1] = partial[i] * x[i] + 0.5;
    for (int i = 0; i <= n; i++) sum += partial[i] * partial[i];
    return sum;
}

// Long enough for the tape to outgrow its first block.
static double long_run(double *x, int n) {
    double y = x[0];
    for (int step = 0; step < 2000 * n && y < 100; step++) y += 1e-4 * (x[step % n] - y * y * y);
    return y;
}

int main(void) {
    CHECK(triangular);
    CHECK(never_entered);
    CHECK(halvings);
    CHECK(swapped_each_turn);
    CHECK(running_products);
    CHECK(long_run);
}
