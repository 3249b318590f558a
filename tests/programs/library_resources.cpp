// Containers on `std::pmr`'s resources.
// valgrind
#include <list>
#include <memory>
#include <memory_resource>
#include <string>
#include <vector>

#include "check.h"

namespace pmr = std::pmr;

static double by_default(double *x, int n) {
    pmr::vector<double> squares;
    for (int i = 0; i < n; i++) squares.push_back(x[i] * x[i]);
    return squares[1] * squares[4];
}

// The buffer is used again, and is too small. The string takes its share through a pointer of its own.
static double in_arena(double *x, int n) {
    std::byte buffer[100];
    pmr::monotonic_buffer_resource arena(buffer, sizeof buffer);
    double sum = 0;
    for (int round = 0; round < 2; round++, arena.release()) {
        pmr::list<double> terms(&arena);
        pmr::string text(17 + round, 'a', &arena);
        for (int i = 0; i < 3 * n; i++, text += "and so on") terms.push_front(x[i % n] * x[round]);
        for (double term : terms) sum = sin(sum) + term / text.size();
    }
    return sum;
}

static double exhausted(double *x, int n) {
    alignas(double) std::byte buffer[100];
    auto arena = std::make_unique<pmr::monotonic_buffer_resource>(buffer, sizeof buffer, pmr::null_memory_resource());
    pmr::vector<double> terms(arena.get());
    try {
        for (;;) terms.push_back(x[terms.size() % n] * x[0]);
    } catch (std::bad_alloc &) {
        return terms.back() * terms.size();
    }
}

// The library and the derivatives release each other's buffers.
static double shared(double *x, int n) {
    static pmr::monotonic_buffer_resource arena(16);
    arena.release();
    pmr::vector<double> first(x, x + n, &arena), second(100, x[0], &arena);
    return first[2] * second[99];
}

int main() {
    CHECK(by_default);
    CHECK(in_arena);
    CHECK(exhausted);
    CHECK(shared);
}
