// Copies of the caller's containers share all their types with them, and so seem to be handed out.
// may warn: may be freed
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

int main() {
    double x[3] = {1, 2, 3}, dx[3] = {0, 0, 0}, direction[3] = {1, 10, 100};
    Table table = table_of(x), shadow = table_of(dx), tangent = table_of(direction);
    __enzyme_autodiff((void *)squared_total, &table, &shadow);
    EXPECT(*std::get<0>(shadow[0].value), 28);
    EXPECT(dx[1], 56);
    EXPECT(std::get<2>(shadow[2].value), 84);
    EXPECT(__enzyme_fwddiff((void *)squared_total, &table, &tangent), 28 * 321);
}
