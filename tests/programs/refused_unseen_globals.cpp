// Code that is not differentiated may reach active values through globals.
// error: no derivative for `run_later(void (*)())`, whose callback uses the active global `total`
// error: no derivative for `std::call_once`
#include <mutex>

#include "check.h"

void run_later(void (*)());

static double total;

static double by_callback(double x) {
    total = x;
    run_later([] { total *= total; });
    return total;
}

static double once(double x) {
    std::once_flag flag;
    double square = 0;
    std::call_once(flag, [&] { square = x * x; });
    return square;
}

int main() { return __enzyme_autodiff((void *)by_callback, 2.0) + __enzyme_autodiff((void *)once, 2.0); }
