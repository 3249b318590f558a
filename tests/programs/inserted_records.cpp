// `insert` moves a record's first word in pieces, and finds its place from an end that may be null.
#include <vector>

#include "check.h"

struct Sample {
    double weight;
    float position[2];
};

__attribute__((noinline)) static double total(const std::vector<Sample> &samples) {
    double sum = 0;
    for (const Sample &sample : samples) sum += sample.weight * (sample.position[0] + 2 * sample.position[1]);
    return sum;
}

volatile int length = 3;

static double padded(const double *x) {
    std::vector<Sample> samples;
    for (int i = 0; i < length; i++) samples.push_back({x[i], {float(x[i + 1]), 1}});
    samples.insert(samples.end(), 2, Sample{x[2], {2, float(x[0])}});
    std::vector<Sample> copy = samples;
    return total(copy) * total(samples);
}

int main() {
    double x[4] = {1, 2, 3, 4}, dx[4] = {};
    __enzyme_autodiff((void *)padded, x, dx);
    for (int i = 0; i < 4; i++) {
        double direction[4] = {};
        direction[i] = 1;
        if (__enzyme_fwddiff((void *)padded, x, direction) != dx[i]) return 1;
    }
    return dx[3] != 2 * 56 * 3;
}
