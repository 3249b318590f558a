// The standard library's objects as members of the program's own, and in its statics.
// valgrind
#include <algorithm>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "check.h"

// The address of a first member is that of its record, whose size LLVM then gives to it.
struct Channel {
    std::string name;
    std::vector<double> samples;
    std::runtime_error last_failure{"none"};
};

struct Logged {
    std::ostringstream log;
    double state = 1;

    void step(double by) { state = state * by + by, log << "step\n"; }
};

static OUTLINED void rename(Channel &channel) { channel.name += ", after it was filtered"; }

static double text_comes_first(double *x, int n) {
    Channel channel{"left", {x, x + n}};
    Logged logged;
    rename(channel);
    for (double sample : channel.samples) logged.step(sample);
    return logged.state;
}

struct Formula {
    std::string label;
    std::unique_ptr<Formula> inner;

    virtual ~Formula() = default;
    virtual double at(const double *x) const { return inner ? x[label.size()] * inner->at(x) : 1; }
};

struct Sine : Formula {
    double at(const double *x) const override { return sin(x[0] * x[2]); }
};

static std::unique_ptr<Formula> parse(std::istream &in) {
    auto formula = std::make_unique<Formula>();
    if (in >> formula->label) formula->inner = parse(in);
    return formula;
}

static double parsed(double *x, int) {
    std::istringstream in("a bcd ef");
    return parse(in)->at(x);
}

std::unique_ptr<Formula> (*factory)() = []() -> std::unique_ptr<Formula> { return std::make_unique<Sine>(); };

static double from_factory(double *x, int) { return factory()->at(x); }

static double memoised(double *x, int n) {
    static std::map<int, double> known;
    known.clear();
    for (int i = 0; i < n; i++) known[i] = x[i] * x[0];
    return known[1] * known[4];
}

struct Ranked {
    int rank;
    double mass, speed;
    std::vector<int> neighbours;
};

// All after the rank waits in a buffer of bytes, in which the doubles are not aligned.
static double stably_sorted(double *x, int n) {
    std::vector<Ranked> all;
    for (int i = 0; i < n; i++) all.push_back({i * 5 % 6, x[i], x[(i + 1) % n]});
    std::stable_sort(all.begin(), all.end(), [](auto &a, auto &b) { return a.rank < b.rank; });
    double sum = 0;
    for (auto &each : all) sum = sin(sum) + each.mass * each.speed;
    return sum;
}

struct Shaded {
    double position;
    float shade;
};

static double copied_in_map(double *x, int n) {
    std::map<int, Shaded> all;
    for (int i = 0; i < n; i++) all.emplace(i, Shaded{x[i], 0.5f * i});
    all.insert_or_assign(n, all.at(1));
    double sum = 0;
    for (auto &[key, each] : all) sum = sin(sum) + each.position * each.shade;
    return sum;
}

struct Recorder {
    std::vector<double> weights, history;
};

static double record(Recorder *recorder) {
    auto &history = recorder->history;
    for (double weight : recorder->weights) history.push_back(weight * (history.empty() ? 1 : history.back()));
    return history.back();
}

int main() {
    CHECK(text_comes_first);
    CHECK(parsed);
    CHECK(from_factory);
    CHECK(memoised);
    CHECK(stably_sorted);
    CHECK(copied_in_map);
    Recorder recorder{{2, 3, 5}}, shadow{{0, 0, 0}};
    __enzyme_autodiff((void *)record, &recorder, &shadow);
    EXPECT(shadow.weights[0], 15);
    EXPECT(shadow.weights[2], 6);
}
