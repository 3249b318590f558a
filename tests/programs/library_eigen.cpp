// flags: -I/usr/include/eigen3
#include <Eigen/Core>

#include "check.h"

static double products(double *x, int n) {
    Eigen::Map<Eigen::VectorXd> v(x, n);
    Eigen::MatrixXd outer = v * v.array().sin().matrix().transpose();
    Eigen::Matrix2d corner = outer.topRightCorner<2, 2>();
    return outer.lazyProduct(outer).trace() + (corner * v.tail<2>()).norm() + v.array().exp().maxCoeff();
}

int main() { CHECK_FORWARD(products) CHECK_REVERSE(products) }
