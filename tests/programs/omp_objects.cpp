// C++ in parallel regions: containers of each thread's own, a mutex, and complex numbers.
// flags: -fopenmp
// libs: -fopenmp
#include <complex>
#include <mutex>
#include <vector>

#include "check_threads.h"

struct Model {
    std::vector<double> weights;
    double bias;

    double apply(int sample) const {
        std::vector<double> hidden;
        for (double weight : weights) hidden.push_back(std::tanh(weight * 0.05 * sample + bias));
        return hidden.front() * hidden.back() + hidden[sample % hidden.size()];
    }
};

#pragma omp declare reduction(+ : std::complex<double> : omp_out += omp_in)

static double objects(double *x, int n) {
    Model model{std::vector<double>(x, x + n), x[0] * x[1]};
    std::complex<double> sum = 0;
    std::vector<double> results;
    std::mutex mutex;
#pragma omp parallel for firstprivate(model) reduction(+ : sum) schedule(dynamic, 4)
    for (int sample = 0; sample < 40; sample++) {
        double result = model.apply(sample);
        sum += std::complex<double>(result, x[2] * result);
        std::lock_guard<std::mutex> guard(mutex);
        results.push_back(result);
    }
    double squares = 0;
#pragma omp parallel for reduction(+ : squares)
    for (double result : results) squares += result * result * model.apply(3);
    return 0.01 * std::norm(sum) + squares;
}

int main() { CHECK_TEAMS(objects); }
