// Threads that take turns: critical sections, locks, ordered loops and atomic operations.
// flags: -fopenmp
// libs: -fopenmp
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "check_threads.h"

enum { COUNT = 90 };

static double term(const double *x, int n, int i) { return sin(x[i % n] + 0.1 * i) * x[(i + 1) % n]; }

// The value does not depend on the order of the turns, but each turn's adjoint does.
static double critical(double *x, int n) {
    double product = x[0], squares = 1;
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < COUNT; i++) {
        double t = term(x, n, i);
#pragma omp critical(first)
        {
            product *= 1 + 0.1 * t;
#pragma omp critical(second)
            squares = sqrt(squares * squares + t * t);
        }
#pragma omp critical(second)
        squares = hypot(squares, x[2]);
    }
    return product * squares;
}

static double locks(double *x, int n) {
    double bins[3] = {1, 1, 1};
    omp_lock_t locks[3];
    for (int bin = 0; bin < 3; bin++) omp_init_lock(&locks[bin]);
#pragma omp parallel for
    for (int i = 0; i < COUNT; i++) {
        if (!omp_test_lock(&locks[i % 3])) omp_set_lock(&locks[i % 3]);
        bins[i % 3] *= 1 + 0.1 * term(x, n, i);
        omp_unset_lock(&locks[i % 3]);
    }
    for (int bin = 0; bin < 3; bin++) omp_destroy_lock(&locks[bin]);
    return bins[0] + bins[1] * bins[2];
}

static double ordered(double *x, int n) {
    double state = x[0], chain[COUNT] = {x[1]};
#pragma omp parallel for ordered schedule(static, 4)
    for (int i = 0; i < COUNT; i++) {
        double t = term(x, n, i);
#pragma omp ordered
        state = 0.9 * sin(state) + t;
    }
#pragma omp parallel for ordered(1) schedule(static, 16)
    for (int i = 1; i < COUNT; i++) {
#pragma omp ordered depend(sink : i - 1)
        chain[i] = 0.9 * chain[i - 1] + term(x, n, i);
#pragma omp ordered depend(source)
    }
    return state * chain[COUNT - 1];
}

static double sums(double *x, int n) {
    double bins[4] = {x[0]};
#pragma omp parallel for
    for (int i = 0; i < COUNT; i++) {
#pragma omp atomic
        bins[i % 4] += term(x, n, i);
#pragma omp atomic
        bins[i % 3] -= x[i % n];
    }
    return bins[0] * bins[1] + bins[2] * bins[3];
}

// The factors of 1 leave the value as it is, but not its derivative.
static double products(double *x, int n) {
    double product = x[0], largest = -9;
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < COUNT; i++) {
        double t = term(x, n, i);
#pragma omp atomic
        product *= 1 + 0.1 * t;
#pragma omp atomic
        product *= 1 + (x[2] - START[2]);
#pragma omp atomic compare
        largest = largest < t ? t : largest;
    }
    return product * largest;
}

// The squares of the partial sums telescope, and the values that are exchanged are all summed in the end.
static double captures(double *x, int n) {
    double total = x[0], held = x[1], sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < COUNT; i++) {
        double t = term(x, n, i), before, taken;
#pragma omp atomic capture
        { before = total; total += t; }
#pragma omp atomic capture
        { taken = held; held = t; }
        sum += 0.01 * t * (2 * before + t) + sin(taken);
    }
    return sum + sin(held);
}

// One thread makes the data, and a flag tells the others.
static double handed_over(double *x, int n) {
    double data, published, sum = 0;
    atomic_int is_ready = 0;
#pragma omp parallel reduction(+ : sum)
    {
        if (omp_get_thread_num() == omp_get_num_threads() - 1) {
            data = sin(x[0]) * x[1];
#pragma omp atomic write
            published = data * x[2];
            atomic_store_explicit(&is_ready, 1, memory_order_release);
        }
        while (!atomic_load_explicit(&is_ready, memory_order_acquire)) sched_yield();
        double seen;
#pragma omp atomic read
        seen = published;
#pragma omp for nowait
        for (int i = 0; i < COUNT; i++) sum += data * seen * term(x, n, i);
    }
    return sum;
}

// Nothing tells that this call is a barrier.
static double unseen_barrier(double *x, int n) {
    double u[COUNT], sum = 0;
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, omp_get_max_threads());
#pragma omp parallel reduction(+ : sum)
    {
#pragma omp for nowait
        for (int i = 0; i < COUNT; i++) u[i] = term(x, n, i);
        pthread_barrier_wait(&barrier);
#pragma omp for nowait
        for (int i = 0; i < COUNT; i++) sum += u[i] * u[COUNT - 1 - i];
    }
    pthread_barrier_destroy(&barrier);
    return sum;
}

// Loops of compare and exchange, as a programmer writes them.
static double by_hand(double *x, int n) {
    _Atomic double product = x[0], largest = -9;
#pragma omp parallel for
    for (int i = 0; i < COUNT; i++) {
        double t = term(x, n, i), old = product;
        while (!atomic_compare_exchange_weak(&product, &old, old * (1 + 0.1 * t))) {}
        for (old = largest; old < t && !atomic_compare_exchange_weak(&largest, &old, t);) {}
    }
    return product * largest;
}

// Atomic operations need no team.
static double serial(double *x, int n) {
    _Atomic double value = x[0];
    for (int i = 0; i < n; i++) value += x[i] * x[i], value *= x[i];
    return value;
}

int main(void) {
    CHECK_TEAMS(critical);
    CHECK_TEAMS(locks);
    CHECK_TEAMS(ordered);
    CHECK_TEAMS_IN_ALL_MODES(sums);
    CHECK_TEAMS(products);
    CHECK_TEAMS(captures);
    CHECK_TEAMS(handed_over);
    CHECK_TEAMS(unseen_barrier);
    CHECK_TEAMS(by_hand);
    CHECK(serial);
}
