// Sorting, variants and valarrays, over records of several types.
#include <algorithm>
#include <array>
#include <deque>
#include <numeric>
#include <optional>
#include <tuple>
#include <valarray>
#include <variant>
#include <vector>

#include "check.h"

struct P {
    int id;
    double v;
    float tag;
    std::vector<double> h;
};

static double records(double *x, int count) {
    const size_t n = count;
    std::vector<P> ps;
    std::deque<std::pair<int, double>> q;
    std::vector<bool> seen(n);
    std::vector<std::variant<int, double, std::array<double, 2>>> vs;
    for (size_t i = 0; i < n; i++) {
        ps.push_back({int(i), x[i] * x[0], 1.f + i, {x[i], x[n - 1 - i]}});
        if (i % 2)
            q.push_front({i, x[i]});
        else
            q.push_back({i, sin(x[i])});
        seen[i] = x[i] > 0;
        if (i % 3 == 0)
            vs.push_back(int(i));
        else if (i % 3 == 1)
            vs.push_back(x[i]);
        else
            vs.push_back(std::array<double, 2>{x[i], x[0]});
    }
    std::sort(ps.begin(), ps.end(), [](auto &a, auto &b) { return a.v < b.v; });
    std::stable_sort(q.begin(), q.end(), [](auto &a, auto &b) { return a.second < b.second; });
    std::valarray<double> va(x, n);
    va = sin(va) * va + 1.0;
    std::optional<double> best;
    double s = va.sum();
    for (size_t i = 0; i < n; i++) {
        s = 0.7 * s + ps[i].v * ps[i].tag * ps[i].h[seen[i]] + q[i].second * q[i].first;
        if (!best || s < *best) best = s;
        s += std::visit(
            [](auto &&v) -> double {
                if constexpr (std::is_arithmetic_v<std::decay_t<decltype(v)>>)
                    return v;
                else
                    return v[0] * v[1];
            },
            vs[i]);
    }
    return s * *best;
}

int main() { CHECK(records); }
