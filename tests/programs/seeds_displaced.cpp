// The workspace's block has seeds and a gradient of its own, so it cannot take the output's.
// warning: may change places
// aborts: moves another of the caller's into its place
#include <vector>

#include "check.h"

using Vector = std::vector<double>;

static void hand_over(double x, Vector *work, Vector *y) {
    work->assign(2, x);
    *y = std::move(*work);
}

int main() {
    Vector work(2), shadow(2), y(2), seeds{1, 1};
    __enzyme_autodiff((void *)hand_over, 3.0, &work, &shadow, &y, &seeds);
}
