// Dual numbers, and the comparison of a program's derivatives with those that they give.
#include <stdio.h>

// A program maps INPUTS numbers to as many: its arrays, and in the last place `s` and its result.
enum { INPUTS = 25, LAST = INPUTS - 1, MAX_LANES = 3 };

// Set when a value or a derivative grows so large that rounding would decide the comparison.
static bool is_wild;

struct real {
    // `bound` sums the derivative's terms without their signs, and so scales its rounding error.
    double value, slope, bound;
    real() = default;
    constexpr real(double constant) : value(constant), slope(0), bound(0) {}
};

static real chain(double value, double by_a, real a, double by_b = 0, real b = 0.0) {
    real result = value;
    result.slope = by_a * a.slope + by_b * b.slope;
    result.bound = __builtin_fabs(by_a) * a.bound + __builtin_fabs(by_b) * b.bound;
    is_wild |= !(__builtin_fabs(value) < 1e4 && result.bound < 1e5);
    return result;
}

static real operator+(real a, real b) { return chain(a.value + b.value, 1, a, 1, b); }
static real operator-(real a, real b) { return chain(a.value - b.value, 1, a, -1, b); }
static real operator*(real a, real b) { return chain(a.value * b.value, b.value, a, a.value, b); }
static real operator/(real a, real b) { return chain(a.value / b.value, 1 / b.value, a, -a.value / b.value / b.value, b); }
static real operator-(real a) { return chain(-a.value, -1, a); }
static void operator+=(real &a, real b) { a = a + b; }
static void operator*=(real &a, real b) { a = a * b; }
static bool operator<(real a, real b) { return a.value < b.value; }
static bool operator>(real a, real b) { return a.value > b.value; }
static real sin(real a) { return chain(__builtin_sin(a.value), __builtin_cos(a.value), a); }
static real cos(real a) { return chain(__builtin_cos(a.value), -__builtin_sin(a.value), a); }
static real exp(real a) { return chain(__builtin_exp(a.value), __builtin_exp(a.value), a); }
static real sqrt(real a) { return chain(__builtin_sqrt(a.value), 0.5 / __builtin_sqrt(a.value), a); }
static real tanh(real a) { return chain(__builtin_tanh(a.value), __builtin_pow(__builtin_cosh(a.value), -2), a); }

// The derivatives under test work on these.
extern "C" double point[INPUTS], shadows[MAX_LANES][INPUTS], data[12];

static double scattered(int stream, int index) { return 1.3 * __builtin_sin(12.9898 * stream + 4.1414 * index * index + index); }

typedef real Reference(real *, real *, const real *, real, int);

struct Jacobian {
    real entries[INPUTS][INPUTS];  // by input, then by output

    Jacobian(Reference *f, int stream, int y_offset) {
        real constants[12];
        for (int i = 0; i < 12; i++) constants[i] = data[i] = scattered(stream + 1, i);
        for (int input = 0; input < INPUTS; input++) {
            real *z = entries[input];
            for (int i = 0; i < INPUTS; i++) z[i] = scattered(stream, i);
            z[input].slope = z[input].bound = 1;
            z[LAST] = f(z, z + y_offset, constants, z[LAST], 8);
        }
    }
};

static bool agrees(const char *mode, const char *what, int index, double got, double want, double scale) {
    if (__builtin_fabs(got - want) <= 1e-10 * (1 + scale)) return true;
    printf("%s mode: %s %d is %.15g, not %.15g\n", mode, what, index, got, want);
    return false;
}

static bool holds(void (*derivative)(), bool is_reverse, int lanes, const Jacobian &jacobian, int stream) {
    const char *mode = is_reverse ? "reverse" : "forward";
    auto seed = [=](int lane, int i) { return is_reverse && i == LAST ? 1 : scattered(stream + 2 + lane, i); };
    for (int i = 0; i < INPUTS; i++) {
        point[i] = scattered(stream, i);
        for (int lane = 0; lane < lanes; lane++) shadows[lane][i] = seed(lane, i);
    }
    derivative();
    for (int i = 0; i < INPUTS; i++) {
        if (!agrees(mode, "value", i, point[i], jacobian.entries[0][i].value, 0)) return false;
        if (i < 12 && !agrees(mode, "constant", i, data[i], scattered(stream + 1, i), 0)) return false;
        for (int lane = 0; lane < lanes; lane++) {
            double want = 0, scale = 0;
            for (int j = 0; j < INPUTS; j++) {
                real entry = is_reverse ? jacobian.entries[i][j] : jacobian.entries[j][i];
                want += entry.slope * seed(lane, j);
                scale += entry.bound;
            }
            if (!agrees(mode, "derivative", i, shadows[lane][i], want, scale)) return false;
        }
    }
    return true;
}

// Tries a program at several points, since its path depends on the point.
static bool check(Reference *f, void (*forward)(), void (*reverse)(), int lanes, int y_offset) {
    int compared = 0;
    for (int stream = 10; stream <= 30; stream += 10) {
        is_wild = false;
        Jacobian jacobian(f, stream, y_offset);
        if (is_wild) continue;
        if (!holds(forward, false, lanes, jacobian, stream) || !holds(reverse, true, lanes, jacobian, stream)) return false;
        compared++;
    }
    if (compared) puts("compared");
    return true;
}
