#include <cmath>
#include <span>
#include <vector>

extern "C" double length(const double *x, std::size_t n) {
    std::vector<double> squares;
    for (double value : std::span(x, n)) squares.push_back(value * value);
    double sum = 0;
    for (double square : squares) sum += square;
    return std::sqrt(sum);
}
