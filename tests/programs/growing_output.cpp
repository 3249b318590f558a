// Nothing tells the spare capacity of a container's shadow from its seeds.
// warning: what its shadow holds beyond its end counts as seeds
#include <deque>

#include "check.h"

static double recorded(std::deque<double> *history, double rate) {
    for (int i = 0; i < 20; i++) history->push_back(rate * i);
    return history->back();
}

int main() {
    std::deque<double> history, shadow(30);
    shadow.clear();
    EXPECT(__enzyme_autodiff((void *)recorded, &history, &shadow, 2.0), 19);
    EXPECT(shadow.size(), 20);
}
