// Memory that an earlier call, or the program's start, has left behind a global pointer.
// valgrind
#include <memory>
#include <string>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>

#include "check.h"

static double made_once(double *x, int n) {
    static double *workspace;
    if (!workspace) workspace = (double *)malloc(n * sizeof *x);
    memcpy(workspace, x, n * sizeof *x);
    for (int i = 1; i < n; i++) workspace[i] *= workspace[i - 1];
    return workspace[2] * workspace[n - 1];
}

static double made_each_time(double *x, int n) {
    static double *workspace;
    for (int round = 0; round < 2; round++) {
        free(workspace);
        workspace = (double *)calloc(n, sizeof *x);
        for (int i = round; i < n; i++) workspace[i] = x[i] * x[0];
        for (int i = 0; i < n; i++) x[i] = sin(workspace[n - 1 - i]);
    }
    return workspace[3];
}

static std::vector<double> weights = {1, 2, 3, 4, 5, 6};

static double in_vectors(double *x, int n) {
    thread_local std::vector<std::vector<double>> rows(2);
    for (auto &row : rows) row.clear();
    for (int i = 0; i < n; i++) rows[i % 2].push_back(x[i] * x[0] * weights[i]);
    return rows[0][1] * rows[1].back();
}

// All words of a hash table look alike, and some are the library's.
std::unordered_map<std::string, double> named;

static double in_table(double *x, int n) {
    named["product"] = x[0] * x[1];
    named["a name that is too long for the string itself"] = sin(x[2]);
    double product = n;
    for (auto &[name, value] : named) product *= value;
    return product;
}

// An entry from before the request may have any destructor, and its virtual table leads to that of the exception.
static double in_shared_entries(double *x, int n) {
    using Entry = std::variant<double, float, int>;
    static std::unordered_map<int, std::shared_ptr<Entry>> cache;
    cache.clear();
    for (int i = 0; i < n; i++) cache[i] = std::make_shared<Entry>(x[i] * x[0]);
    double sum = 0;
    for (auto &[key, entry] : cache) sum += key * sin(std::get<0>(*entry));
    return sum;
}

static double pointing_back(double *x, int n) {
    static std::unordered_map<int, const double *> places;
    places = {};
    for (int i = 0; i < n; i++) places[i] = &x[i];
    return *places[1] * *places[n - 1];
}

// Two names for the same memory, and a pointer to a global array.
double *cells, **rows, *view, field[SIZE];

static double by_two_names(double *x, int n) {
    for (int i = 0; i < n; i++) cells[i] = x[i] * x[i], field[i] = x[i] * x[0];
    return rows[0][1] * rows[1][n / 3] * view[n / 2];
}

struct Context {
    double *values;
} *context;

static double power(int depth) { return depth ? power(depth - 1) * power(depth - 1) * context->values[depth] : 1; }

static double parked(double *x, int n) {
    context->values = x;
    return power(n / 2);
}

int main() {
    cells = new double[SIZE], rows = new double *[2]{cells, cells + 3}, view = field + 1, context = new Context;
    CHECK(made_once);
    CHECK_SPLIT_FORWARD(made_once);
    CHECK(made_each_time);
    CHECK(in_vectors);
    CHECK(in_table);
    CHECK(in_shared_entries);
    CHECK(pointing_back);
    CHECK(by_two_names);
    CHECK(parked);

    double x[SIZE], first[SIZE] = {1}, second[SIZE] = {0, 1};
    memcpy(x, START, sizeof x);
    Pair both = __enzyme_fwddiff_pair((void *)made_once, enzyme_width, 2, x, first, second, SIZE);
    EXPECT(both.first + SEEDS[0], difference(made_once, 0));
    EXPECT(both.second + SEEDS[1], difference(made_once, 1));

    auto repeat = [] {
        for (int round = 0; round < 20; round++) CHECK_REVERSE(in_vectors)
    };
    std::thread other(repeat);
    repeat();
    other.join();
}
