// Seeds and gradients keep their places in memory, so the shadow shows those of the elements that remain.
// warning: a queue of a duplicated argument may move on
// warning: a queue of a duplicated argument may move on
#include <deque>

#include "check.h"

static double next(std::deque<double> &window) {
    double sum = window[0] + 2 * window[1] + 3 * window[2];
    window.pop_front();
    return sum;
}

static double prepend(std::deque<double> &window) {
    window.push_front(window[0] * window[1]);
    return window[0];
}

int main() {
    std::deque<double> pair{2, 3}, seeds{0, 0};
    __enzyme_autodiff((void *)prepend, &pair, &seeds);
    if (seeds != std::deque<double>{0, 3, 2}) return 1;

    std::deque<double> window(3, 1.0), shadow(3, 0.0);
    __enzyme_autodiff((void *)next, &window, &shadow);
    return shadow != std::deque<double>{2, 3};
}
