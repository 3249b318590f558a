// Eigen frees without a size, and its result looks as if it were also written in place.
// flags: -I/usr/include/eigen3
// may warn: its spare bytes count as seeds
#include <Eigen/Core>

#include "check.h"

using Eigen::VectorXd;

static OUTLINED VectorXd squares(const VectorXd &x) { return x.cwiseProduct(x); }

static void replace(const VectorXd *x, VectorXd *y) { *y = squares(*x); }

int main() {
    VectorXd x{{2, 3}}, dx{{0, 0}}, y(2), dy{{1, 10}};
    __enzyme_autodiff((void *)replace, &x, &dx, &y, &dy);
    EXPECT(dx[0], 4), EXPECT(dx[1], 60);
}
