// A copy of a vector lacks its spare capacity.
// aborts: grows beyond the capacity of its shadow
#include <vector>

#include "check.h"

using Vector = std::vector<double>;

static double append(Vector *work, double x) {
    work->push_back(x * x);
    return work->back();
}

int main() {
    Vector work;
    work.reserve(8);
    Vector shadow = work;
    __enzyme_fwddiff((void *)append, &work, &shadow, 2.0, 1.0);
}
