// The function catches what it throws, and goes on.
// valgrind
#include <stdexcept>
#include <vector>

#include "check.h"

static double root(double v) {
    if (v < 0) throw std::domain_error("negative");
    return sqrt(v);
}

static double nested(double *x, int n) {
    std::vector<double> v(x, x + n);
    double s = 1;
    for (int i = 0; i < n + 2; i++) {
        try {
            std::vector<double> scaled(3, s * x[0]);
            x[2] *= s = sin(s) * x[1];
            for (int j = 0; j < 3; j++) s += cos(scaled[j] *= v.at(i + j));
            try {
                s *= root(x[i % n]);
            } catch (std::domain_error &) {
                s -= x[3] * s;
                if (i == 1) throw;
            }
        } catch (const std::out_of_range &) {
            s *= x[4];
        } catch (...) {
            s += x[5] * s;
        }
    }
    return s;
}

static double retried(double *x, int) {
    for (double step = x[3];; step *= x[0]) {
        try {
            if (step > 0.1) throw 1;
            return step * x[1];
        } catch (int) {
        }
    }
}

int main() {
    CHECK(nested);
    CHECK_SPLIT_FORWARD(nested);
    CHECK(retried);
}
