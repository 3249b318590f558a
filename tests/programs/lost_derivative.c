// A derivative that is stored in constant memory gets a warning; one that only stands near it gets none.
// warning: stored behind the constant argument 2
#include "check.h"

static double through_scratch(double x, volatile double *scratch) {
    *scratch = x * x;
    return *scratch + x;
}

struct Link {
    struct Link *next;
    double value;
};

static double beside_constants(double x, const double *constants, int n) {
    struct Link *top = NULL;
    for (int i = 0; i < n; i++) {
        struct Link *link = malloc(sizeof *link);
        *link = (struct Link){top, x * i};
        top = link;
    }
    for (struct Link *link = top; link; link = link->next) link->value += x > 0 ? link->value : constants[0];
    return top->value;
}

int main(void) {
    double scratch;
    EXPECT(__enzyme_fwddiff(through_scratch, 3.0, 1.0, enzyme_const, &scratch), 1);
    EXPECT(__enzyme_autodiff(beside_constants, 3.0, enzyme_const, START, 3), 4);
}
