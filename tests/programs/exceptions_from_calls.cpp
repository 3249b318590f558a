// The function goes on after exceptions from calls that could have returned.
// valgrind
#include <exception>
#include <stdexcept>
#include <string>

#include "check.h"

static double parsing(double *x, int n) {
    static const char *const words[] = {"1.5", "word", "2e999"};
    double s = 0;
    for (int i = 0; i < n; i++) {
        try {
            s += x[i] * x[i];
            s += std::stod(words[i % 3]) * x[i] * std::string(words[0]).substr(i).size();
        } catch (const std::invalid_argument &) {
            s *= sin(x[i]);
        } catch (const std::out_of_range &) {
            s -= x[0] * s;
        }
    }
    return s;
}

struct Scale {
    double &value, factor;
    ~Scale() { value *= factor; }
};

// What it has done before it throws counts, and so does what its destructors do on the way out.
static double descend(double *x, int depth) {
    if (depth == 0) throw 1.0;
    Scale scale{x[depth], x[depth - 1]};
    try {
        x[0] += x[depth] * x[depth];
        double inner = descend(x, depth - 1);
        if (depth == 4) throw 'c';
        return inner * x[depth];
    } catch (double) {
        if (depth < 2) throw;
        return x[depth] * x[0];
    }
}

static int digits(int depth) { return depth ? digits(depth - 1) * digits(depth - 1) : throw depth; }

static double recursing(double *x, int n) {
    double s = descend(x, 3);
    try {
        s = descend(x, n - 1);
    } catch (char) {
        s *= x[1];
    }
    try {
        s *= digits(n);
    } catch (...) {
        s *= x[2];
    }
    return s + std::uncaught_exceptions() * x[0];
}

int main() {
    CHECK(parsing);
    CHECK(recursing);
    CHECK_SPLIT_FORWARD(parsing);
    CHECK_SPLIT_FORWARD(recursing);
}
