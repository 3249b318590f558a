// libstdc++ adds to an atomic double in a loop, whose first turn LLVM peels off.
// flags: -fopenmp -std=c++20
// libs: -fopenmp
#include <atomic>

#include "check.h"

static double summed(double *x, int n) {
    std::atomic<double> sum{0};
#pragma omp parallel for num_threads(3)
    for (int i = 0; i < n; i++) sum.fetch_add(x[i] * x[0]);
    return sum * sum;
}

int main() { CHECK(summed); }
