// Dual numbers of second order, and the comparison of a program's derivatives with those that they give.
#include <stdio.h>

// A program maps INPUTS numbers to as many: its arrays, and in the last place `s` and its result.
enum { INPUTS = 25, LAST = INPUTS - 1, MAX_LANES = 3 };

// Set when a value or a derivative grows so large that rounding would decide the comparison.
static bool is_wild;
// Set when a value passes through single precision, and so its derivative does too.
static bool is_narrow;

// The derivatives by one input, along a fixed direction, and by both.
struct Slopes {
    double input, along, both;
};

struct real {
    double value;
    // `size` sums the same terms without their signs, and so scales the rounding error.
    Slopes exact, size;
    real() = default;
    constexpr real(double constant) : value(constant), exact{}, size{} {}
};

// The partial derivatives of an operation on `a` and `b`. None has a second derivative in `b` alone.
struct Partials {
    double a, aa, b, ab;
};

static Slopes chain(Partials by, Slopes a, Slopes b) {
    double curvature = by.aa * a.input * a.along + by.ab * (a.input * b.along + a.along * b.input);
    return {by.a * a.input + by.b * b.input, by.a * a.along + by.b * b.along, by.a * a.both + by.b * b.both + curvature};
}

static real apply(double value, Partials by, real a, real b = 0.0) {
    real result = value;
    Partials sizes = {__builtin_fabs(by.a), __builtin_fabs(by.aa), __builtin_fabs(by.b), __builtin_fabs(by.ab)};
    result.exact = chain(by, a.exact, b.exact);
    result.size = chain(sizes, a.size, b.size);
    is_wild |= !(__builtin_fabs(value) < 1e4 && result.size.input < 1e5);
    return result;
}

static real operator+(real a, real b) { return apply(a.value + b.value, {1, 0, 1, 0}, a, b); }
static real operator-(real a, real b) { return apply(a.value - b.value, {1, 0, -1, 0}, a, b); }
static real operator*(real a, real b) { return apply(a.value * b.value, {b.value, 0, a.value, 1}, a, b); }
static real operator-(real a) { return apply(-a.value, {-1}, a); }
static void operator+=(real &a, real b) { a = a + b; }
static void operator*=(real &a, real b) { a = a * b; }
static bool operator<(real a, real b) { return a.value < b.value; }
static bool operator>(real a, real b) { return a.value > b.value; }

static real fmax(real a, real b) { return a < b ? b : a; }
static real fmin(real a, real b) { return a < b ? a : b; }

static real operator/(real top, real bottom) {
    double q = top.value / bottom.value, r = 1 / bottom.value;
    return apply(q, {-q * r, 2 * q * r * r, r, -r * r}, bottom, top);
}

typedef real single;

static single narrowed(real a) {
    is_narrow = true;
    return apply((float)a.value, {1}, a);
}

static real sin(real a) {
    double y = __builtin_sin(a.value);
    return apply(y, {__builtin_cos(a.value), -y}, a);
}

static real cos(real a) {
    double y = __builtin_cos(a.value);
    return apply(y, {-__builtin_sin(a.value), -y}, a);
}

static real exp(real a) {
    double y = __builtin_exp(a.value);
    return apply(y, {y, y}, a);
}

static real sqrt(real a) {
    double y = __builtin_sqrt(a.value);
    return apply(y, {0.5 / y, -0.25 / y / a.value}, a);
}

static real tanh(real a) {
    double y = __builtin_tanh(a.value), slope = __builtin_pow(__builtin_cosh(a.value), -2);
    return apply(y, {slope, -2 * y * slope}, a);
}

// The derivatives under test work on these.
extern "C" double point[INPUTS], shadows[MAX_LANES][INPUTS], data[12];

// The numbers of one trial: its point, its constants, and a seed for each lane.
struct Trial {
    int stream;

    double number(int row, int i) const { return 1.3 * __builtin_sin(12.9898 * (stream + row) + 4.1414 * i * i + i); }
    double at(int i) const { return number(0, i); }
    double constant(int i) const { return number(1, i); }
    double tangent(int lane, int i) const { return number(2 + lane, i); }
    double adjoint(int lane, int i) const { return i == LAST ? 1 : number(5 + lane, i); }
};

typedef real Reference(real *, real *, const real *, real, int);
typedef void Derivative();

// By input, then by output. The fixed direction is the first lane's tangent.
static real jacobian[INPUTS][INPUTS];

static void find_jacobian(Reference *f, Trial trial, int y_offset) {
    real constants[12];
    for (int i = 0; i < 12; i++) constants[i] = data[i] = trial.constant(i);
    for (int input = 0; input < INPUTS; input++) {
        real *z = jacobian[input];
        for (int i = 0; i < INPUTS; i++) {
            z[i] = trial.at(i);
            z[i].exact = {i == input ? 1.0 : 0.0, trial.tangent(0, i), 0};
            z[i].size = {z[i].exact.input, __builtin_fabs(z[i].exact.along), 0};
        }
        z[LAST] = f(z, z + y_offset, constants, z[LAST], 8);
    }
}

static bool agrees(const char *mode, const char *what, int index, double got, double want, double size) {
    if (__builtin_fabs(got - want) <= (is_narrow ? 1e-5 : 1e-10) * (1 + size)) return true;
    printf("%s mode: %s %d is %.15g, not %.15g\n", mode, what, index, got, want);
    return false;
}

static bool first_order_holds(Derivative *derivative, const char *mode, int lanes, Trial trial) {
    bool is_reverse = !__builtin_strstr(mode, "forward");
    auto seed = [=](int lane, int i) { return is_reverse ? trial.adjoint(lane, i) : trial.tangent(lane, i); };
    for (int i = 0; i < INPUTS; i++) {
        point[i] = trial.at(i);
        for (int lane = 0; lane < lanes; lane++) shadows[lane][i] = seed(lane, i);
    }
    derivative();
    for (int i = 0; i < INPUTS; i++) {
        if (!agrees(mode, "value", i, point[i], jacobian[0][i].value, 0)) return false;
        if (i < 12 && !agrees(mode, "constant", i, data[i], trial.constant(i), 0)) return false;
        for (int lane = 0; lane < lanes; lane++) {
            double want = 0, size = 0;
            for (int j = 0; j < INPUTS; j++) {
                real entry = is_reverse ? jacobian[i][j] : jacobian[j][i];
                want += entry.exact.input * seed(lane, j);
                size += entry.size.input;
            }
            if (!agrees(mode, "derivative", i, shadows[lane][i], want, size)) return false;
        }
    }
    return true;
}

// The three rows of shadows are the adjoints, the point's tangent, and the adjoints' tangent.
static bool second_order_holds(Derivative *forward_over_reverse, Trial trial) {
    for (int i = 0; i < INPUTS; i++) {
        point[i] = trial.at(i);
        shadows[0][i] = trial.adjoint(0, i), shadows[1][i] = trial.tangent(0, i), shadows[2][i] = 0;
    }
    forward_over_reverse();
    for (int i = 0; i < INPUTS; i++) {
        double want = 0, size = 0;
        for (int j = 0; j < INPUTS; j++) {
            want += jacobian[i][j].exact.both * trial.adjoint(0, j);
            size += jacobian[i][j].size.both;
        }
        if (!agrees("nested", "Hessian product", i, shadows[2][i], want, size)) return false;
    }
    return true;
}

// Tries a program at several points, since its path depends on the point. The last three derivatives may be null.
static bool check(Reference *f, Derivative *forward, Derivative *reverse, Derivative *split, Derivative *halves,
                  Derivative *nested, int lanes, int y_offset) {
    int compared = 0;
    for (Trial trial = {10}; trial.stream <= 30; trial.stream += 10) {
        is_wild = is_narrow = false;
        find_jacobian(f, trial, y_offset);
        if (is_wild) continue;
        if (!first_order_holds(forward, "forward", lanes, trial) || !first_order_holds(reverse, "reverse", lanes, trial)) return false;
        if (split && !first_order_holds(split, "split", lanes, trial)) return false;
        if (halves && !first_order_holds(halves, "split-forward", lanes, trial)) return false;
        if (nested && !second_order_holds(nested, trial)) return false;
        compared++;
    }
    if (compared) puts("compared");
    return true;
}
