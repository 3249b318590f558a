// An exception that leaves a gradient gives the tape back, and the next gradient is right.
// valgrind
#include <stdexcept>
#include <vector>

#include "check.h"

bool throws;

static OUTLINED double checked(double v, int depth) {
    if (throws && depth == 0) throw std::range_error("as asked");
    return depth == 0 ? v : sin(checked(v * v, depth - 1)) * v;
}

static double guarded(double *x, int n) {
    std::vector<double> kept(x, x + n);
    for (int i = 1; i < n; i++) kept[i] *= checked(kept[i - 1], 2);
    return kept.back();
}

static double recovering(double *x, int n) {
    try {
        return checked(x[0], 1) * x[n - 1];
    } catch (const std::range_error &) {
        return x[1] * x[2];
    }
}

int main() {
    double x[SIZE] = {1, 2}, dx[SIZE] = {0};
    int caught = 0;
    throws = true;
    try {
        __enzyme_autodiff((void *)guarded, x, dx, SIZE);
    } catch (const std::range_error &) {
        caught++;
    }
    EXPECT(caught, 1);
    CHECK_FORWARD(recovering);
    throws = false;
    CHECK(guarded);
    CHECK(recovering);
}
