#include "check.h"

typedef struct {
    double of[3];
} Triple;

typedef struct {
    Triple of[2];
} Triples;

Triple __enzyme_batch(void *, ...);
Triples __enzyme_batch_triples(void *, ...);
void __enzyme_batch_void(void *, ...);

static double affine(double x, int slope) { return slope * x + 1; }
static Triple scaled(Triple t, double by) { return (Triple){{t.of[0] *= by, t.of[1] *= by, t.of[2] *= by}}; }
OUTLINED static void append(int *digits, int digit) { *digits = 10 * *digits + digit; }

static double product(double x) {
    Triple all = __enzyme_batch(affine, enzyme_width, 3, enzyme_scalar, x, 1, 2, 3);
    return all.of[0] * all.of[1] * all.of[2];
}

int main(void) {
    Triple all = __enzyme_batch(affine, enzyme_width, 3, enzyme_vector, 1.0, 2.0, 3.0, enzyme_scalar, 10);
    for (int i = 0; i < 3; i++) EXPECT(all.of[i], 10 * i + 11);

    Triples both = __enzyme_batch_triples(scaled, enzyme_width, 2, enzyme_scalar, all, 2.0, -1.0);
    EXPECT(both.of[0].of[2], 62);
    EXPECT(both.of[1].of[2], -31);

    int digits = 0;
    __enzyme_batch_void(append, enzyme_width, 3, enzyme_scalar, &digits, 1, 2, 3);
    EXPECT(digits, 123);
    EXPECT(__enzyme_autodiff(product, 1.0), 46);
}
