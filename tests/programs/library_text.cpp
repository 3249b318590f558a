// Strings and streams next to active values, and `dynamic_cast`.
// flags: -std=c++20
// valgrind
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#include "check.h"

#if __has_include(<format>)
#include <format>
using std::format;
#else
// An older library has no `std::format`. This stands in for {fmt}'s, which erases its arguments' types in the same way.
namespace fmt::v11 {
struct Argument {
    const void *value;
    void (*print)(std::string &, const void *);
};

OUTLINED std::string vformat(const char *, Argument argument) {
    std::string text;
    argument.print(text, argument.value);
    return text;
}
} // namespace fmt::v11

static std::string format(const char *pattern, const double &value) {
    auto print = [](std::string &text, const void *value) {
        uint64_t bits;
        memcpy(&bits, value, sizeof bits);
        text.assign(20, '0' + __builtin_bswap64(bits) % 10);
    };
    return fmt::v11::vformat(pattern, {&value, print});
}
#endif

struct Named {
    double before;
    std::string name;
    double after;
};

static double names(double *x, int n) {
    std::vector<Named> items;
    for (int i = 0; i < n; i++) {
        items.push_back({x[i], "item", x[i] * x[0]});
        for (Named &item : items) item.name += std::to_string(i * 1234);
    }
    items[0].name.swap(items[5].name);
    items[1] = items[2];
    std::map<std::string, double> totals;
    double sum = 0;
    for (Named &item : items) {
        sum += item.name.back() == '0' && item.name[4] != '0' ? item.before * item.after : item.after;
        item.name.insert(0, 30, '-');
        item.name[2] = 'a' + item.name.size() % 3;
        totals[item.name.substr(0, 20)] += sin(sum) * item.name.size();
    }
    return totals.begin()->second * sum;
}

// A `float` and a `double` in one record must not be confused, whatever the text between them does.
static double tables(double *x, int n) {
    std::unordered_map<std::string, double> table{{"a name too long to lie in the string", x[0]}};
    table.max_load_factor(0.5);
    for (int i = 1; i < n; i++) table[std::to_string(i % 3)] += sin(x[i] * x[0]);
    struct Entry {
        float weight;
        std::string name;
        double value;
    };
    std::vector<Entry> entries;
    for (auto &[name, value] : decltype(table)(table)) entries.push_back({2, name, value});
    std::swap(entries[0], entries[1]);
    double sum = 0;
    for (Entry &entry : entries) sum += entry.weight * entry.name.size() * sin(entry.value);
    return sum;
}

static double streams(double *x, int n) {
    std::istringstream weights("0.5 1.5 2 3 4 5 the end");
    std::ostringstream log;
    double sum = 0;
    for (int i = 0; i < n; i++) {
        double weight;
        weights >> weight;
        sum += sin(weight * x[i]);
        log << std::setw(12) << std::setprecision(3) << sum << std::endl;
    }
    Named last{sum, "", x[1]};
    std::getline(weights, last.name);
    std::cout << last.name << ' ' << sum << std::endl;
    return last.before * last.after * log.str().size() * last.name.size();
}

struct Tag {
    virtual ~Tag() = default;
    int tag = 0;
};
struct Shape {
    virtual ~Shape() = default;
};
struct Disc : Tag, Shape {
    double radius;
};

static double casts(double *x, int n) {
    Disc disc;
    Shape plain, *shapes[] = {&disc, &plain};
    disc.radius = x[0] * x[1];
    double sum = 0;
    for (int i = 0; i < n; i++)
        if (auto *found = dynamic_cast<Disc *>(shapes[i % 2])) sum += found->radius *= x[i];
    return sum;
}

// The second read fails, and leaves its variable alone.
static double reading(double *x, int n) {
    double read[] = {x[0], x[1], x[2]};
    std::istringstream("1.5") >> read[0] >> read[1];
    return read[0] * read[1] * read[n - 4];
}

static double formatted(double *x, int n) {
    Named last{x[0], "", 1};
    for (int i = 0; i < n; i++) last.name += format("{:20.3f}", last.after = sin(last.after + x[i]));
    return last.before * last.after * last.name.size();
}

int main() {
    CHECK(formatted);
    CHECK(reading);
    CHECK(names);
    CHECK(tables);
    CHECK(streams);
    CHECK(casts);
}
