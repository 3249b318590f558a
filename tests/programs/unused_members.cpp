// Records in the caller's containers have members that the function moves or makes, but never uses.
// flags: -std=c++20
// valgrind
// may warn: may be freed
// may warn: may change places
#include <algorithm>
#include <array>
#include <deque>
#include <list>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "check.h"

struct Atom {
    std::string element;
    std::array<double, 3> place;
    int number;
};

struct Body {
    double place[3], speed[3];
    long number;
    const char *name;
};

template <class Record> static double sorted(std::vector<Record> *all) {
    std::sort(all->begin(), all->end(), [](auto &one, auto &other) { return one.place[0] < other.place[0]; });
    return all->front().place[0] * all->back().place[0];
}

template <class Record> static double swapped(std::vector<Record> *all) {
    std::swap((*all)[0], (*all)[3]);
    return (*all)[0].place[0] * (*all)[3].place[0];
}

template <class Record> static double shortened(std::vector<Record> *all) {
    all->erase(all->begin(), all->begin() + 3);
    return 4 * (*all)[0].place[0];
}

// Each function brings the last record to the front, with the seed of an unused member.
template <class Record, double f(std::vector<Record> *)> static void check_moves() {
    std::vector<Record> all(4), shadow(4), again(4), tangent(4);
    for (int i = 0; i < 4; i++) all[i].place[0] = again[i].place[0] = 4 - i;
    shadow[0].place[2] = tangent[3].place[2] = 7;
    __enzyme_autodiff((void *)f, &all, &shadow);
    EXPECT(shadow.data()[3].place[0], 4);
    EXPECT(shadow.data()[3].place[2], 7);
    EXPECT(shadow[0].place[2], 0);
    __enzyme_fwddiff((void *)f, &again, &tangent);
    EXPECT(tangent[0].place[2], 7);
}

struct Measured {
    double place[3];
    std::optional<double> error;
    std::vector<double> history;
};

struct Star {
    double mass;
    std::array<double, 3> speed;
};

struct Particle {
    double mass;
    int number;
    float charge;
    double spin[2];
};

// The links of a list blur the members beside them, and so do the offsets in bytes by which a vector is copied.
static double relinked(std::list<Star> *all) {
    all->front() = all->back();
    all->sort([](auto &one, auto &other) { return one.mass < other.mass; });
    return all->front().mass;
}

static double saved(std::vector<Particle> *now, std::vector<Particle> *before) {
    *before = *now;
    for (Particle &particle : *now) particle.mass *= particle.mass;
    return (*now)[0].mass;
}

static void assigned(std::vector<double> *to, const std::vector<double> *from) { *to = *from; }

static void check_blurred() {
    std::vector<double> to(2), from(2), d_to(2), d_from{5, 7};
    __enzyme_fwddiff((void *)assigned, &to, &d_to, &from, &d_from);
    EXPECT(d_to[1], 7);
    __enzyme_autodiff((void *)assigned, &to, &d_to, &from, &d_from);
    EXPECT(d_from[1], 14);

    std::list<Star> stars{{1}, {2}, {3}}, d_stars(3);
    Star &first = d_stars.front(), &last = d_stars.back();
    first.speed = {5, 7, 9};
    __enzyme_autodiff((void *)relinked, &stars, &d_stars);
    for (int i = 0; i < 3; i++) EXPECT(last.speed[i], 5 + 2 * i), EXPECT(first.speed[i], 0);

    std::vector<Particle> now{{2}, {3}}, before(2), d_now(2), d_before(2);
    d_now[0].charge = 1.5, d_before[0].charge = 2.5;
    __enzyme_autodiff((void *)saved, &now, &d_now, &before, &d_before);
    EXPECT(d_now[0].mass, 4);
    EXPECT(d_now[0].charge, 4);
}

struct Grain {
    const char *name;
    float size, shape;
    double mass;
};

// Optimised, both step by offsets in bytes.
static double merged(std::vector<Grain> *all) {
    std::stable_sort(all->begin(), all->end(), [](auto &one, auto &other) { return one.mass < other.mass; });
    return all->front().mass * all->back().size;
}

static OUTLINED double heaviest(std::vector<Grain> *all, double Grain::*key) {
    std::ranges::sort(*all, {}, key);
    return all->back().*key * all->back().*key;
}

static void check_offsets() {
    const std::vector<Grain> grains{{"a", 1, 0, 3}, {"b", 2, 0, 2}, {"c", 7, 0, 5}};
    std::vector<Grain> all = grains, shadow(3);
    shadow[0].shape = 9;
    __enzyme_autodiff((void *)merged, &all, &shadow);
    EXPECT(shadow[1].mass, 7), EXPECT(shadow[2].size, 2), EXPECT(shadow[1].shape, 9);

    all = grains, shadow.assign(3, {});
    shadow[0].shape = 9;
    __enzyme_autodiff((void *)heaviest, &all, &shadow, enzyme_const, &Grain::mass);
    EXPECT(shadow[2].mass, 10), EXPECT(shadow[1].shape, 9);
}

struct Event {
    std::string what;
    double time;
};

// The shadow's new strings lie in memory that nobody has cleared.
static double logged(std::deque<Event> *events, double rate) {
    for (int i = 0; i < 3; i++) events->push_back({"something has happened at step " + std::to_string(i), rate * i});
    return (*events)[1].time * (*events)[2].time;
}

struct Solver {
    std::unordered_map<std::string, double> parameters;
    std::string status;
    std::vector<std::string> log;
};

// Text has no shadow that could leak.
static double solve(Solver *solver) {
    double result = solver->parameters["a name that is too long for the string itself"];
    for (int i = 0; i < 2; i++) {
        result *= result;
        solver->status = "this is the end of step " + std::to_string(i) + " of two";
        solver->log.push_back(solver->status);
    }
    return result;
}

// All words of a hash table look alike. Reversing a vector's first zeros must not erase its shadow's pointers.
static double recorded(std::unordered_map<std::string, std::vector<double>> *series, double rate) {
    for (int i = 0; i < 4; i++) (*series)["energy"].push_back(rate * i);
    return (*series)["energy"][2] * (*series)["energy"][3];
}

int main() {
    std::unordered_map<std::string, std::vector<double>> series, d_series;
    EXPECT(__enzyme_autodiff((void *)recorded, &series, &d_series, 2.0), 24);
    EXPECT(d_series.begin()->second.size(), 4);

    check_moves<Atom, sorted>();
    check_moves<Atom, swapped>();
    check_moves<Measured, sorted>();
    check_moves<Body, sorted>();
    check_moves<Body, swapped>();
    check_moves<Body, shortened>();
    check_blurred();
    check_offsets();

    std::deque<Event> events, d_events;
    EXPECT(__enzyme_fwddiff((void *)logged, &events, &d_events, 2.0, 1.0), 8);

    const char *name = "a name that is too long for the string itself";
    Solver solver{{{name, 2}}}, shadow{{{name, 0}}};
    __enzyme_autodiff((void *)solve, &solver, &shadow);
    EXPECT(shadow.parameters[name], 32);
}
