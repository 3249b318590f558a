// Pointers that move through one array of the caller's record, whose other members have other types.
#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "check.h"

struct Event {
    double time;
    float size;
    int kind;
};

struct State {
    size_t count = 4;
    float gain;
    double levels[6];
    std::unique_ptr<double> link = std::make_unique<double>();
    std::array<float, 8> history;
    Event events[5] = {{0, 0, 1}, {0, 0, 2}, {0, 0, 3}, {0, 0, 4}, {0, 0, 5}};
    int order[3] = {2, 0, 1};
    double rows[3][4];

    template <class Visit> OUTLINED void each(Visit visit) {
        visit(gain), visit(*link);
        for (double &level : levels) visit(level);
        for (float &value : history) visit(value);
        for (Event &event : events) visit(event.time), visit(event.size);
        for (auto &row : rows) std::for_each(row, row + 4, visit);
    }
};

// It is linear in each number, and those are sixteenths, so that differences are exact.
static inline double output(const State &s, int n) {
    double sum = s.gain * *s.link;
    for (size_t i = 0; i < s.count; i++) sum += s.levels[i] * s.history[i] * (i + 1);
    for (int i = 0; i < n; i++) sum += s.events[i].time * s.events[i].kind + s.events[i].size * s.rows[s.order[i]][i];
    return sum;
}

#define CASE(name, ...)                            \
    static double name(State &s, int n) {          \
        __VA_ARGS__;                               \
        return output(s, n);                       \
    }

CASE(sorted, std::sort(s.levels, s.levels + s.count), std::sort(s.order, s.order + n))
CASE(rotated, std::rotate(s.history.begin(), s.history.begin() + 1, s.history.begin() + n + 2))
CASE(inserted, std::copy_backward(s.levels, s.levels + s.count, s.levels + s.count + 1), s.count++)
CASE(shifted, std::copy(s.events + 1, s.events + n + 1, s.events), std::swap(s.events[n - 1], s.events[0]))
CASE(pivoted, std::swap(s.rows[0], s.rows[n - 1]), memcpy(s.rows[n - 2], s.levels, n * sizeof(double)))
CASE(backwards, for (float *p = s.history.data() + n; p != s.history.data();) *--p *= 2; s.events[0] = s.events[1])

static State filled(double (*number)(int)) {
    State state;
    int index = 0;
    state.each([&](auto &member) { member = number(index++); });
    return state;
}

static double start(int index) { return (index * 17 % 41 - 20) / 16.0; }
static double seed(int index) { return index % 5 - 1.5; }

static std::vector<double> numbers(State &state) {
    std::vector<double> all;
    state.each([&](auto &member) { all.push_back(member); });
    return all;
}

static double seeded(double result, State &state) {
    int index = 0;
    for (double number : numbers(state)) result += seed(index++) * number;
    return result;
}

static void nudge(State &state, int index, double by) {
    state.each([&](auto &member) { member += index-- == 0 ? by : 0; });
}

template <double f(State &, int)> static void check(int line) {
    State state = filled(start), shadow = filled(seed);
    __enzyme_autodiff((void *)f, &state, &shadow, 3);
    expect_at(line, "the shadow's count", 0, shadow.count, state.count);
    int index = 0;
    for (double gradient : numbers(shadow)) {
        State at = filled(start), above = filled(start), tangent = filled([](int) { return 0.0; });
        nudge(above, index, 1 / 64.0), nudge(tangent, index, 1);
        double slope = 64 * (seeded(f(above, 3), above) - seeded(f(at, 3), at));
        expect_at(line, "the gradient", index, gradient, slope);
        at = filled(start);
        double result = __enzyme_fwddiff((void *)f, &at, &tangent, 3);
        expect_at(line, "the tangent", index++, seeded(result, tangent), slope);
        expect_at(line, "the shadow's count", 0, tangent.count, at.count);
    }
}

// Only the request shows the types of `to`, and the copy lays them over one another.
struct Table {
    float weights[4];
    double points[6];
};

static void delay(Table *to, int n) { memmove(to->points + 1, to->points, n * sizeof(double)); }

int main() {
    check<sorted>(__LINE__);
    check<rotated>(__LINE__);
    check<inserted>(__LINE__);
    check<shifted>(__LINE__);
    check<pivoted>(__LINE__);
    check<backwards>(__LINE__);

    Table table = {}, shadow = {{}, {1, 2, 3, 4, 5, 6}};
    __enzyme_autodiff((void *)delay, &table, &shadow, 2);
    EXPECT(shadow.points[0], 3);
    EXPECT(shadow.points[2], 0);
}
