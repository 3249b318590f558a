// A heap record and a constant argument are read through one pointer. That must not make the
// record's links look as if they could lead into the argument.
#include "check.h"

typedef struct Link { struct Link *next; double value; } Link;

static double chain(const double *x, const double *fixed, int n) {
    Link *top = NULL;
    for (int i = 0; i < n; i++) {
        Link *link = malloc(sizeof *link);
        *link = (Link){top, x[i]};
        top = link;
        for (; link; link = link->next) link->value += *(x[i] < 0 ? &link->value : &fixed[i]);
    }
    double sum = 0;
    for (Link *next; top; top = next) {
        sum += top->value;
        next = top->next;
        free(top);
    }
    return sum;
}

int main(void) {
    double x[2] = {1, -1}, dx[2] = {0};
    __enzyme_autodiff((void *)chain, x, dx, enzyme_const, SEEDS, 2);
    EXPECT(dx[0], 2);
    EXPECT(dx[1], 2);
}
