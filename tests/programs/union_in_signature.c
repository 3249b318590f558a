// error: takes or returns a union of a float and a pointer by value
#include "check.h"

typedef union {
    double *link;
    double number;
} Word;

static double squared(Word word) { return word.number * word.number; }

int main(void) {
    Word word = {.number = 3}, tangent = {.number = 1};
    EXPECT(__enzyme_fwddiff((void *)squared, enzyme_dup, word, tangent), 6);
}
