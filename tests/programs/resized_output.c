// What `malloc` adds to the old shadow could pass for seeds of the new elements.
// aborts: an output with seeds changes its size
#include "check.h"

typedef struct {
    double *numbers;
    int size;
} Array;

static void fill(Array *y, int size, double x) {
    if (y->size != size) free(y->numbers), y->numbers = malloc(size * sizeof x), y->size = size;
    for (int i = 0; i < size; i++) y->numbers[i] = x * i;
}

int main(void) {
    Array y = {calloc(3, sizeof(double)), 3}, seeds = {calloc(3, sizeof(double)), 3};
    for (int i = 0; i < 3; i++) seeds.numbers[i] = 1;
    __enzyme_autodiff((void *)fill, &y, &seeds, 4, 2.0);
}
