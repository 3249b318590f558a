// Dual numbers, and the report of a function's Jacobian that check.c reads.
#include <cstdio>

// Set when a value passes through single precision, and so its derivative does too.
static bool is_narrow;

// `Float` decides how the value is rounded. `size` sums the slope's terms without signs, and so scales its error.
template <class Float> struct Dual {
    double value, slope, size;
    Dual() = default;
    Dual(double value, double slope = 0, double size = 0) : value(Float(value)), slope(slope), size(size) {
        is_narrow |= sizeof(Float) < sizeof(double) && size != 0;
    }
    template <class Other> explicit Dual(Dual<Other> other) : Dual(other.value, other.slope, other.size) {}

    friend Dual operator+(Dual a, Dual b) { return {a.value + b.value, a.slope + b.slope, a.size + b.size}; }
    friend Dual operator*(Dual a, Dual b) {
        double size = a.size * __builtin_fabs(b.value) + b.size * __builtin_fabs(a.value);
        return {a.value * b.value, a.slope * b.value + b.slope * a.value, size};
    }
    friend Dual sin(Dual a) { return {__builtin_sin(a.value), a.slope * __builtin_cos(a.value), a.size}; }
    friend bool operator<(Dual a, Dual b) { return a.value < b.value; }
    void operator+=(Dual other) { *this = *this + other; }
    void operator*=(Dual other) { *this = *this * other; }
};

using real = Dual<double>;
using single = Dual<float>;
#define VALUE(number) (number).value

static const int length = 5;

static void report(long seed, real (*evaluate)(const real *, real *)) {
    for (int input = 0; input < INPUTS; input++) {
        real x[INPUTS], results[1 + OUTPUTS] = {};
        for (int k = 0; k < INPUTS; k++) x[k] = real((47 + k * 29 % 53) / 71.0, k == input, k == input);
        is_narrow = false;
        results[0] = evaluate(x, results + 1);
        for (real result : results)
            printf("%ld %.17g %.17g %.3g\n", seed, result.value, result.slope, result.size * (is_narrow ? 1e-5 : 1e-11));
    }
}
