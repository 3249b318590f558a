// Branches, switches, jumps into loops and early returns.
#include "check.h"

static double piecewise(double *x, int n) {
    double y = x[0];
    for (int i = 1; i < n; i++) {
        if (x[i] < -1) y *= x[i];
        else if (x[i] < 0.5 && y != 0) y += exp(x[i] * y);
        else y = x[i] > 1 ? y / x[i] : y - x[i] * x[i];
    }
    return y;
}

static double falls_through(double *x, int n) {
    double y = 1;
    for (int i = 0; i < n; i++) {
        switch ((int)(2 * fabs(x[i]))) {
        case 0: y += x[i];  // fall through
        case 1: y *= cos(x[i]); break;
        case 3: continue;
        default: y = y * y + x[i];
        }
        y += 0.25 * x[0];
    }
    return y;
}

static double first_large_product(double *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            if (j == i) continue;
            if (x[i] * x[j] < -1.5) return sum * x[j];
            if (x[j] > 1.5) break;
            sum += sin(x[i] + sum) * x[j];
        }
    return -sum;
}

static double two_entries(double *x, int n) {
    double y = x[1];
    int i = 0;
    if (x[0] > 0) goto second;
first:
    y = y * x[i] + 1;
second:
    y = sin(y) + x[i];
    if (++i < n) goto first;
    return y;
}

static double untaken_pole(double *x, int n) {
    double zero = x[0] - x[0], y = 0;
    for (int i = 0; i < n; i++) y += zero > 0 ? x[i] / zero : x[i] * x[i];
    return y;
}

int main(void) {
    CHECK(piecewise);
    CHECK(falls_through);
    CHECK(first_large_product);
    CHECK(two_entries);
    CHECK(untaken_pole);
}
