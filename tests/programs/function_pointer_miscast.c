// A call through a pointer of another type than its function's is not dropped in silence.
// aborts: no derivative for a call through a pointer
#include "check.h"

typedef void Action(double *);

static int square(double *x) { return (*x *= *x) > 0; }

static OUTLINED void repeat(Action *action, double *x, int times) {
    if (times) repeat(action, x, times / 2), action(x), repeat(action, x, times / 2);
}

static double miscast(double *x, int n) {
    Action *volatile action = (Action *)square;
    repeat(action, x, n / 3);
    return x[0];
}

int main(void) { CHECK(miscast); }
