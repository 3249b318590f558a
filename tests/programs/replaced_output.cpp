// The seeds of an output lie in the block that the function frees.
// warning: memory of a duplicated argument may be freed, and its seeds with it
#include <vector>

#include "check.h"

static void replace(double x, std::vector<double> *y) { *y = std::vector<double>{x, x * x}; }

// No warning is due here: the block is freed only if it is too small.
static void assign(double x, std::vector<double> *y) {
    const std::vector<double> computed{x, x * x};
    *y = computed;
}

int main() {
    std::vector<double> y(2), seeds{1, 1};
    EXPECT(__enzyme_autodiff((void *)assign, 3.0, &y, &seeds), 7);

    Recorded recorded = __enzyme_augmentfwd((void *)replace, 3.0, &y, &seeds);
    seeds = {1, 1};
    EXPECT(__enzyme_reverse((void *)replace, 3.0, &y, &seeds, recorded.tape), 7);
}
