// libstdc++'s checked containers, and its old strings.
// flags: -D_GLIBCXX_DEBUG -D_GLIBCXX_USE_CXX11_ABI=0
#include <string>
#include <vector>

#include "check.h"

static double checked(double *x, int n) {
    std::vector<double> values(x, x + n);
    std::string marks;
    double sum = 0;
    for (double value : values) sum += value * value, marks += value > 0 ? "+" : "";
    return sum * values[0] * marks.size();
}

int main() { CHECK(checked); }
