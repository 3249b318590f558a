// A request in a virtual function, which another request may or may not reach.
#include <memory>
#include <vector>

#include "check.h"

static double potential(double x) { return x * x * x * x; }

// Only a derivative that is not differentiated again can have these workspaces.
static double in_vector(double x) {
    static std::vector<double> powers;
    powers.assign(3, x);
    powers[1] *= powers[0];
    return powers[1] * powers[2];
}

static double *scratch;

static double behind_pointer(double x) {
    for (int i = 0; i < x; i++) scratch[i] = x * i;
    return scratch[1] * scratch[2];
}

struct Force {
    virtual double at(double x) const = 0;
    virtual ~Force() = default;
};

struct FromPotential : Force {
    double at(double x) const override { return -__enzyme_autodiff((void *)potential, x); }
};

struct WithWorkspaces : Force {
    double at(double x) const override {
        return __enzyme_autodiff((void *)in_vector, x) + __enzyme_fwddiff((void *)behind_pointer, x, 1.0);
    }
};

static double work(const Force *force, double x) { return x * force->at(x); }

int main() {
    double room[3];
    scratch = room;
    std::unique_ptr<Force> forces[] = {std::make_unique<FromPotential>(), std::make_unique<WithWorkspaces>()};
    EXPECT(work(forces[0].get(), 3), -324);
    EXPECT(work(forces[1].get(), 3), 3 * (27 + 12));
    EXPECT(__enzyme_autodiff((void *)work, enzyme_const, forces[0].get(), 3.0), -432);
    EXPECT(__enzyme_fwddiff((void *)work, enzyme_const, forces[0].get(), 3.0, 1.0), -432);
}
