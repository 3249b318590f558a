// Floats that are changed as integers: signs, exponents, packed pairs and selection by masks.
#include "check.h"

static uint64_t bits(double v) {
    uint64_t word;
    memcpy(&word, &v, sizeof word);
    return word;
}

static double real(uint64_t word) {
    double v;
    memcpy(&v, &word, sizeof v);
    return v;
}

static double signs_and_exponents(double *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        uint64_t word = bits(x[i]), mask = -(uint64_t)(i % 2);
        sum += real(word ^ (uint64_t)(i / 2) << 63) * real(word + ((uint64_t)i << 52));
        sum += real((word & mask) | (bits(sum) & ~mask)) * real((word << 12 >> 12) | bits(2.0));
    }
    return sum;
}

static double in_place(double *x, int n) {
    for (int i = 0; i < n; i++) x[i] = real(bits(x[i] * x[0]) ^ (uint64_t)i << 63);
    return x[1] * x[2];
}

// To the compiler these slots hold integers.
static double boxed(double *x, int n) {
    uint64_t slots[SIZE], moved[SIZE];
    for (int i = 0; i < n; i++) slots[i] = i % 2 ? bits(x[i] * x[0]) : (uintptr_t)&x[i] | 1;
    for (int i = 0; i < n; i++) moved[i] = slots[(i + 2) % n];
    double sum = 0;
    for (int i = 0; i < n; i++) sum = sin(sum) + (i % 2 ? real(moved[i]) : *(double *)(moved[i] & ~(uintptr_t)1));
    return sum;
}

int main(void) {
    CHECK(boxed);
    CHECK(signs_and_exponents);
    CHECK(in_place);
}
