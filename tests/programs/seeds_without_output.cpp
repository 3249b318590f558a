// An empty output frees no block, so nothing would take its shadow's seeds.
// aborts: a shadow has a block where its argument has none
#include <vector>

#include "check.h"

using Vector = std::vector<double>;

static void replace(double x, Vector *y) { *y = Vector{x, x * x}; }

int main() {
    Vector y, seeds{1, 1};
    __enzyme_autodiff((void *)replace, 3.0, &y, &seeds);
}
