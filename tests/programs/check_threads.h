// Checks on teams of one to four threads. A function's value must not depend on the team.
#pragma once

#include <omp.h>

#include "check.h"

// Waiting threads sleep, since the tests start more threads than there are processors.
__attribute__((constructor)) static void wait_passively(void) { setenv("OMP_WAIT_POLICY", "passive", 0); }

// Two lanes at once, in both modes.
#define CHECK_LANES(f)                                                                                        \
    {                                                                                                         \
        double x_[SIZE], first_[SIZE], second_[SIZE];                                                         \
        memcpy(x_, START, sizeof x_);                                                                         \
        for (int i_ = 0; i_ < SIZE; i_++) first_[i_] = SEEDS[i_], second_[i_] = SEEDS[i_];                    \
        __enzyme_autodiff((void *)f, enzyme_width, 2, x_, first_, second_, SIZE);                             \
        for (int i_ = 0; i_ < SIZE; i_++) {                                                                   \
            expect_at(__LINE__, "the first lane", i_, first_[i_], slopes_[i_]);                               \
            expect_at(__LINE__, "the second lane", i_, second_[i_], slopes_[i_]);                             \
        }                                                                                                     \
        memcpy(x_, START, sizeof x_);                                                                         \
        for (int i_ = 0; i_ < SIZE; i_++) first_[i_] = i_ == 1, second_[i_] = i_ == 4;                        \
        Pair y_ = __enzyme_fwddiff_pair((void *)f, enzyme_width, 2, x_, first_, second_, SIZE);               \
        expect_at(__LINE__, "the first tangent", 1, seeded(y_.first, first_), slopes_[1]);                    \
        expect_at(__LINE__, "the second tangent", 4, seeded(y_.second, second_), slopes_[4]);                 \
    }

// The slopes are those on one thread.
#define CHECK_TEAMS_AND(f, more)                                                                              \
    do {                                                                                                      \
        double slopes_[SIZE];                                                                                 \
        omp_set_num_threads(1);                                                                               \
        for (int i_ = 0; i_ < SIZE; i_++) slopes_[i_] = difference(f, i_);                                    \
        for (int round_ = 0; round_ < 8; round_++) {                                                          \
            int threads_ = 1 + round_ % 4, picked_ = round_ % SIZE;                                           \
            double x_[SIZE], dx_[SIZE];                                                                       \
            omp_set_num_threads(threads_);                                                                    \
            memcpy(x_, START, sizeof x_);                                                                     \
            memcpy(dx_, SEEDS, sizeof dx_);                                                                   \
            double value_ = __enzyme_autodiff((void *)f, enzyme_primal_return, x_, dx_, SIZE);                \
            expect_at(__LINE__, "the value of " #f, threads_, seeded(value_, x_), shifted(f, 0, 0));          \
            for (int i_ = 0; i_ < SIZE; i_++)                                                                 \
                expect_at(__LINE__, "the gradient of " #f, 10 * threads_ + i_, dx_[i_], slopes_[i_]);         \
            memcpy(x_, START, sizeof x_);                                                                     \
            for (int i_ = 0; i_ < SIZE; i_++) dx_[i_] = i_ == picked_;                                        \
            double tangent_ = __enzyme_fwddiff((void *)f, x_, dx_, SIZE);                                     \
            expect_at(__LINE__, "the tangent of " #f, threads_, seeded(tangent_, dx_), slopes_[picked_]);     \
            more                                                                                              \
        }                                                                                                     \
    } while (0)

#define CHECK_TEAMS(f) CHECK_TEAMS_AND(f, )
#define CHECK_TEAMS_IN_ALL_MODES(f) CHECK_TEAMS_AND(f, CHECK_LANES(f) if (round_ < 4) CHECK_SPLIT(f))
