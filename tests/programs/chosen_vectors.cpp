// A pointer that moves from a vector in one record to those in others says nothing about the rest of either.
#include <vector>

#include "check.h"

struct Layer {
    std::vector<float> weights, outputs;
};

struct Network {
    std::vector<Layer> layers;
    std::vector<float> inputs;
};

static double evaluate(Network &network) {
    const std::vector<float> *inputs = &network.inputs;
    for (Layer &layer : network.layers) {
        layer.outputs.assign(layer.weights.size() / inputs->size(), 0);
        for (size_t i = 0; i < layer.weights.size(); i++)
            layer.outputs[i / inputs->size()] += layer.weights[i] * (*inputs)[i % inputs->size()];
        inputs = &layer.outputs;
    }
    return (*inputs)[0];
}

int main() {
    Network network{{{{2}, {}}, {{3}, {}}}, {5}}, shadow{{{{0}, {}}, {{0}, {}}}, {0}};
    __enzyme_autodiff((void *)evaluate, &network, &shadow);
    return shadow.inputs[0] != 6 || shadow.layers[0].weights[0] != 15;
}
