#include <boost/numeric/odeint/integrate/integrate_n_steps.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <vector>

#include "check.h"

using State = std::vector<double>;

static double pendulum(double *x, int n) {
    State state = {x[0], x[1]};
    auto slope = [&](const State &y, State &rate, double t) {
        rate[0] = y[1];
        rate[1] = -x[2] * y[1] - x[3] * sin(y[0]) + x[4] * cos(x[5] * t);
    };
    boost::numeric::odeint::integrate_n_steps(boost::numeric::odeint::runge_kutta4<State>(), slope, state, 0.0, 0.1, 3 * n);
    return state[0] * state[1];
}

int main() { CHECK(pendulum); }
