// Each link is moved as a number, so the next union shows only when that move has been retyped.
// error: the unions in `followed` are nested more than 16 deep
#include "check.h"

typedef union Word {
    union Word *link;
    double number;
} Word;

// The calls keep the optimiser from forwarding what is stored.
#define LINK                                              \
    {                                                     \
        Word *word = malloc(sizeof *word);                \
        if (n > 0) word->link = at, printf("%p\n", word); \
        else word->number = x[0], printf("%p ", word);    \
        at = word;                                        \
    }
#define FOLLOW(copies)                                                            \
    {                                                                             \
        Word first = {.number = at->number}, second = {.number = first.number};   \
        printf("%p\n", &first);                                                   \
        if (copies == 2) printf("%p\n", &second);                                 \
        at = copies == 2 && n > 9 ? second.link : first.link;                     \
    }
#define NINE(steps) steps steps steps steps steps steps steps steps steps

static double followed(double *x, int n) {
    Word last = {.number = x[0] * x[1]}, *at = &last;
    NINE(LINK LINK)
    NINE(FOLLOW(1) FOLLOW(2))
    return at->number;
}

int main(void) { CHECK_FORWARD(followed); }
