// The ways in which a request's results reach the program.
#include "check.h"

typedef struct {
    double v[3];
} Triple;
typedef struct {
    Triple value, tangent;
} DualTriple;
typedef struct {
    float x, y, z;
} Floats;

Triple __enzyme_autodiff_triple(void *, ...);
Triple __enzyme_fwddiff_triple(void *, ...);
DualTriple __enzyme_fwddiff_dual(void *, ...);
Floats __enzyme_autodiff_floats(void *, float, float, float);

static double product(double x, double y) { return x * y; }
static float volume(float x, float y, float z) { return x * y * z; }
static Pair sum_and_product(double x, double y) { return (Pair){x + y, x * y}; }
static Triple powers(double x) { return (Triple){{1, x * x, x * x * x}}; }

int main(void) {
    EXPECT(__enzyme_autodiff(product, 2.0, 3.0), 3);
    EXPECT(__enzyme_autodiff_pair(product, 2.0, 3.0).second, 2);
    EXPECT(__enzyme_autodiff(product, enzyme_const_return, 2.0, enzyme_const, 3.0), 0);
    EXPECT(__enzyme_fwddiff(product, enzyme_const_return, enzyme_primal_return, 2.0, 1.0, 3.0, 1.0), 6);
    EXPECT(__enzyme_fwddiff(product, enzyme_dup_return, enzyme_noret, 2.0, 1.0, 3.0, 1.0), 5);
    EXPECT(__enzyme_fwddiff_pair(product, enzyme_width, 2, 2.0, 1.0, 0.0, 3.0, 0.0, 1.0).second, 2);

    Triple all = __enzyme_autodiff_triple(product, enzyme_active_return, enzyme_primal_return, 2.0, 3.0);
    EXPECT(100 * all.v[0] + 10 * all.v[1] + all.v[2], 632);
    Floats sides = __enzyme_autodiff_floats(volume, 1, 2, 3);
    EXPECT(100 * sides.x + 10 * sides.y + sides.z, 632);

    EXPECT(__enzyme_autodiff(sum_and_product, 2.0, 3.0), 4);
    EXPECT(__enzyme_fwddiff_pair(sum_and_product, 2.0, 1.0, 3.0, 0.0).second, 3);

    Triple tangent = __enzyme_fwddiff_triple(powers, 2.0, 1.0), seed = {{1, 10, 100}};
    EXPECT(tangent.v[0], 0);
    EXPECT(tangent.v[2], 12);
    DualTriple both = __enzyme_fwddiff_dual(powers, enzyme_primal_return, 2.0, 1.0);
    EXPECT(both.value.v[2], 8);
    EXPECT(both.tangent.v[1], 4);
    EXPECT(__enzyme_autodiff(powers, &seed, 2.0), 1240);
}
