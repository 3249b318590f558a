// Memory with handles is of no use to the caller, who would look for adjoints there.
// aborts: gives the caller memory whose types are in doubt
#include "check.h"

typedef union {
    float narrow[2];
    double *far;
} Item;

typedef struct {
    Item *items;
} Holder;

static double replace(Holder *holder, int n) {
    Item *copies = malloc(n * sizeof(Item));
    memcpy(copies, holder->items, n * sizeof(Item));
    holder->items = copies;
    double sum = 0;
    for (int i = 0; i < n; i++) sum += i % 2 ? *copies[i].far : copies[i].narrow[0] * copies[i].narrow[1];
    return sum;
}

int main(void) {
    Item items[1] = {{{2, 3}}}, d_items[1] = {{{0, 0}}};
    Holder holder = {items}, d_holder = {d_items};
    __enzyme_autodiff((void *)replace, &holder, &d_holder, 1);
}
