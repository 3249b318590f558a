// Virtual calls on objects of the function's own and of its caller's, and std::function.
// valgrind
#include <functional>
#include <memory>
#include <vector>

#include "check.h"

struct Term {
    virtual ~Term() = default;
    virtual double at(double t) const = 0;
};

struct Line : Term {
    double slope;
    explicit Line(double slope) : slope(slope) {}
    double at(double t) const override { return slope * t; }
};

struct Nest : Term {
    std::shared_ptr<Term> inner;
    double shift;
    Nest(std::shared_ptr<Term> inner, double shift) : inner(std::move(inner)), shift(shift) {}
    double at(double t) const override { return sin(inner->at(t) + shift); }
};

static double own_objects(double *x, int n) {
    std::shared_ptr<Term> term = std::make_shared<Line>(x[0]);
    for (int i = 1; i + 1 < n; i++) term = std::make_shared<Nest>(term, x[i] * term->at(x[i + 1]));
    return term->at(x[n - 1]);
}

static double closures(double *x, int n) {
    std::vector<std::function<double(double)>> steps;
    for (int i = 0; i + 2 < n; i++) {
        double a = x[i], b = x[i + 1], c = x[i + 2];
        if (a > 0) steps.push_back([a, b, c](double t) { return a * t + b * c; });
        else steps.push_back([x, i](double t) { return x[i] *= cos(t); });
    }
    double t = 0.5;
    for (auto &step : steps) t = step(t);
    return t;
}

struct Named {
    virtual ~Named() = default;
    double weight;
};
struct Weighted : virtual Line, Named {
    Weighted(double slope) : Line(slope) {}
    double scaled(double t) const { return weight * t; }
    virtual double operator()(double t) const { return at(t) * weight; }
};

static double across(double *x, int n) {
    Weighted both(x[0]);
    Line plain(x[1]);
    Term *terms[] = {&both, &plain};
    double (Weighted::*methods[])(double) const = {&Weighted::scaled, &Weighted::operator()};
    double s = both.weight = x[2];
    for (int i = 0; i < n; i++)
        if (auto *named = dynamic_cast<Named *>(terms[i % 2])) s += (both.*methods[i / 2 % 2])(named->weight *= x[i]);
    return s;
}

static OUTLINED double evaluate(const Term *term, double t) { return term->at(t * t); }

int main() {
    CHECK(own_objects);
    CHECK(closures);
    CHECK(across);
    Line line(1.5), shadow(0);
    EXPECT(__enzyme_autodiff((void *)evaluate, &line, &shadow, 2.0), 6);
    EXPECT(shadow.slope, 4);
}
