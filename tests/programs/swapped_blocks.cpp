// A shadow block goes where its block goes, with its seeds and its gradient.
// warning: blocks of the caller's may change places
#include <vector>

#include "check.h"

struct Heat {
    std::vector<double> now, next;
};

static double run(Heat *heat, int steps) {
    for (int step = 0; step < steps; step++) {
        heat->next[0] = heat->now[0] * heat->now[0];
        heat->now.swap(heat->next);
    }
    return heat->now[0];
}

int main() {
    Heat heat{{2}, {0}}, shadow{{0}, {0}};
    const double *gradient = shadow.now.data();
    __enzyme_autodiff((void *)run, &heat, &shadow, 3);
    EXPECT(*gradient, 1024);
}
