// The function inserts into the caller's maps.
// may warn: memory of a duplicated argument may be freed
#include <map>
#include <string>
#include <unordered_map>

#include "check.h"

struct Tables {
    std::map<int, double> by_number;
    std::unordered_map<std::string, double> by_name;
};

static double tallied(double *x, Tables *tables) {
    for (int i = 0; i < SIZE; i++) {
        tables->by_number[i % 4] += x[i] * x[i];
        tables->by_name[std::string(1, 'a' + i % 3)] += x[i];
    }
    tables->by_name["c"] *= tables->by_number[1];
    return tables->by_name["b"] * tables->by_number[0] + tables->by_name["c"];
}

static double in_own_tables(double *x, int) {
    Tables tables;
    tables.by_name["c"] = 2;
    return tallied(x, &tables);
}

int main() {
    double x[SIZE], dx[SIZE] = {0};
    memcpy(x, START, sizeof x);
    Tables tables, shadows;
    tables.by_name["c"] = 2, shadows.by_name["c"] = 0;
    __enzyme_autodiff((void *)tallied, x, dx, &tables, &shadows);
    for (int i = 0; i < SIZE; i++) EXPECT(dx[i] + SEEDS[i], difference(in_own_tables, i));
    EXPECT(shadows.by_name["c"], x[1] * x[1] + x[5] * x[5]);
}
