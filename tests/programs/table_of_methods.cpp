// A table that is filled at run time is no class's, though it is called like one.
#include "check.h"

struct Model;
struct Methods {
    double (*loss)(const Model &);
};
struct Model {
    const Methods *methods;
    double rate;
};

static double squared(const Model &model) { return model.rate * model.rate; }
static double loss(const Model *model) { return model->methods->loss(*model); }

int main() {
    Methods *methods = new Methods;
    methods->loss = squared;
    Model model{methods, 3}, d_model{methods, 0};
    __enzyme_autodiff((void *)loss, &model, &d_model);
    EXPECT(d_model.rate, 6);
    delete methods;
}
