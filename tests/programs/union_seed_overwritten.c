// aborts: a pointer is stored in a union of the caller's whose shadow holds a seed
#include "check.h"

typedef union {
    double number;
    double *link;
} Word;

static OUTLINED void follow(Word *word) { word->number = 3 * *word->link; }

static OUTLINED void twice(double *x, Word *words, int n) {
    for (int i = 0; i < n; i++) words[i].link = x + i;
    for (int i = 0; i < n; i++) follow(words + i);
}

int main(void) {
    double x[2] = {2, 3}, dx[2] = {0};
    Word words[2], seeds[2] = {{1}, {1}};
    __enzyme_autodiff((void *)twice, x, dx, words, seeds, 2);
}
