// A request that is an `invoke` of a mangled template.
#include "check.h"

template <typename Result, typename... Arguments> Result __enzyme_autodiff(Arguments...);

static double product(double x, const double &y) { return x * y; }

int main() {
    double y = 3, dy = 0, dx = -1;
    try {
        dx = __enzyme_autodiff<double>(product, &enzyme_out, 2.0, &enzyme_dup, &y, &dy);
    } catch (...) {
        return 1;
    }
    EXPECT(dx, 3);
    EXPECT(dy, 2);
}
