#include <any>
#include <string>
#include <variant>
#include <vector>

#include "check.h"

static double in_variants(double *x, int n) {
    using Item = std::variant<double, const double *, std::vector<double>, int, std::string>;
    std::vector<Item> items = {x[0] * x[1], x + 2, std::vector<double>(x, x + n), 3, std::string(n, 'a')};
    std::vector<Item> copies = items;
    double s = 1;
    for (const Item &item : copies) {
        if (auto number = std::get_if<0>(&item)) s *= *number;
        if (auto link = std::get_if<1>(&item)) s += **link * s;
        if (auto all = std::get_if<2>(&item)) s += sin(all->back() * s);
        if (auto count = std::get_if<3>(&item)) s *= *count;
    }
    return s;
}

// The truth value lies over part of each float.
static double with_flags(double *x, int n) {
    std::vector<std::variant<bool, float, double>> items = {x[0] * x[1], x[2] > 0, 1.5f, x[3], x[4] > 0};
    auto copies = items;
    std::swap(copies[0], copies[n - 2]);
    double s = x[5];
    for (auto item : copies) s = std::visit([&](auto value) { return sin(s) * (value + x[0]); }, item);
    return s;
}

static double in_anys(double *x, int n) {
    std::vector<std::any> items;
    for (int i = 0; i < n; i++) items.push_back(i % 2 ? std::any(x[i] * x[0]) : std::any(std::vector<double>{x[i], x[1]}));
    double s = 0;
    for (std::any &item : items) {
        if (auto number = std::any_cast<double>(&item)) s += *number * *number;
        if (auto pair = std::any_cast<std::vector<double>>(&item)) s += pair->front() * pair->back();
    }
    return s;
}

int main() {
    CHECK(in_variants);
    CHECK(with_flags);
    CHECK(in_anys);
}
