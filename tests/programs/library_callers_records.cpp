// Copies of the caller's containers share all their types with them, and so seem to be handed out.
// may warn: may be freed
#include <any>
#include <memory>
#include <string>
#include <unordered_map>
#include <variant>

#include "check.h"

struct Record {
    std::string name;
    std::variant<std::shared_ptr<double>, const double *, double> value;
    int count;
};
using Table = std::unordered_map<int, Record>;

static double total(const Table &table) {
    double sum = 0;
    for (auto &[key, record] : table) {
        auto &value = record.value;
        sum += record.count * (key == 0 ? *std::get<0>(value) : key == 1 ? *std::get<1>(value) : std::get<2>(value));
    }
    return sum;
}

static double squared_total(const Table &given) {
    Table copy = given;
    copy[2] = given.at(2);
    return total(copy) * total(given);
}

static Table table_of(const double *x) {
    return {{0, {"shared", std::make_shared<double>(x[0]), 1}},
            {1, {"a name that is too long for the string itself", &x[1], 2}},
            {2, {"plain", x[2], 3}}};
}

// The counts of references share their cells with floats of both widths.
struct Shared {
    std::shared_ptr<double> wide;
    std::any other;
    std::shared_ptr<float> narrow;
};

static double product(const Shared &given) {
    Shared copy = given;
    return *copy.wide * *given.narrow * *copy.narrow * std::any_cast<double>(copy.other);
}

static Shared shared_of(double wide, double other, float narrow) {
    return {std::make_shared<double>(wide), other, std::make_shared<float>(narrow)};
}

static float kept_in_table(const std::shared_ptr<float> &given) {
    std::unordered_map<int, std::shared_ptr<float>> table;
    for (int i = 0; i < 3; i++) table[i] = i % 2 ? given : std::make_shared<float>(*given * i);
    auto copy = table;
    copy[0] = given;
    return *copy[0] * *copy[2] * *table[1];
}

extern "C" float __enzyme_fwddiff_single(void *, ...);

int main() {
    auto single = std::make_shared<float>(3), d_single = std::make_shared<float>(0);
    __enzyme_autodiff((void *)kept_in_table, &single, &d_single);
    EXPECT(*d_single, 54);
    EXPECT(__enzyme_fwddiff_single((void *)kept_in_table, &single, &d_single), 54 * 54);
    EXPECT(d_single.use_count(), 1);

    Shared shared = shared_of(2, 3, 5), d_shared = shared_of(0, 0, 0);
    __enzyme_autodiff((void *)product, &shared, &d_shared);
    EXPECT(*d_shared.wide, 75);
    EXPECT(std::any_cast<double>(d_shared.other), 50);
    EXPECT(*d_shared.narrow, 60);

    double x[3] = {1, 2, 3}, dx[3] = {0, 0, 0}, direction[3] = {1, 10, 100};
    Table table = table_of(x), shadow = table_of(dx), tangent = table_of(direction);
    __enzyme_autodiff((void *)squared_total, &table, &shadow);
    EXPECT(*std::get<0>(shadow[0].value), 28);
    EXPECT(dx[1], 56);
    EXPECT(std::get<2>(shadow[2].value), 84);
    EXPECT(__enzyme_fwddiff((void *)squared_total, &table, &tangent), 28 * 321);
}
