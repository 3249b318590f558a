// The tape outlives a gradient, grows by chunks, and can be given back.
#include <malloc.h>

#include "check.h"

void enzyme_rules_release_tape(void);

static double long_run(double *x, int n) {
    double v = x[0];
    for (unsigned state = 1; state != 0; state = (5 * state + 1) % (1u << 18)) v += 1e-6 * (x[state % n] - v * v * v);
    for (int i = 0; i < 50000 * n; i++) v -= 1e-6 * v * v;
    return v;
}

static double megabytes(void) { return (mallinfo2().uordblks + mallinfo2().hblkhd) / 1e6; }

int main(void) {
    double before = megabytes();
    CHECK_REVERSE(long_run);
    EXPECT(megabytes() > before + 1, 1);
    enzyme_rules_release_tape();
    EXPECT(megabytes() < before + 0.1, 1);
}
