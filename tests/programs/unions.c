// Memory that holds a float, an integer or a pointer, as the run decides.
#include "check.h"

typedef struct {
    enum { NUMBER, INDEX, REFERENCE } kind;
    union {
        double number;
        long index;
        const double *reference;
    };
} Operand;

static OUTLINED Operand operand_for(const double *x, int i) {
    if (i % 3 == 0) return (Operand){NUMBER, .number = x[i] * x[i]};
    return i % 3 == 1 ? (Operand){INDEX, .index = i - 1} : (Operand){REFERENCE, .reference = x + i};
}

static OUTLINED double value_of(const Operand *operand, const double *x) {
    return operand->kind == NUMBER ? operand->number : operand->kind == INDEX ? x[operand->index] : *operand->reference;
}

static double interpreted(double *x, int n) {
    Operand program[SIZE], copy[SIZE];
    for (int i = 0; i < n; i++) program[i] = operand_for(x, i);
    memcpy(copy, program, n * sizeof *copy);
    double y = 1;
    for (int i = 0; i < n; i++) y = sin(y) * value_of(copy + i, x) + value_of(program + n - 1 - i, x);
    return y;
}

static double one_slot_reused(double *x, int n) {
    Operand slot;
    double y = 0.4;
    for (int i = 0; i < n; i++) {
        slot = operand_for(x, i);
        y += y * value_of(&slot, x);
    }
    return y;
}

int main(void) {
    CHECK(interpreted);
    CHECK(one_slot_reused);
}
