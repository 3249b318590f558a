#include <stdarg.h>

#include "check.h"

typedef struct {
    double a, b, c;
} Triple;

static void expect_text(const char *text, const char *format, ...) {
    char printed[64];
    va_list list;
    va_start(list, format);
    vsnprintf(printed, sizeof printed, format, list);
    va_end(list);
    if (strcmp(printed, text)) abort();
}

static double mixed(const char *kinds, ...) {
    va_list list, ahead;
    va_start(list, kinds);
    va_copy(ahead, list);
    double s = va_arg(ahead, double);
    va_end(ahead);
    for (; *kinds; kinds++) {
        if (*kinds == 'd') s *= va_arg(list, double);
        if (*kinds == 'i') s += s * va_arg(list, int);
        if (*kinds == 'p') s *= va_arg(list, double *)[1];
        if (*kinds == '2') s += va_arg(list, Pair).second * s;
        if (*kinds == '3') s += va_arg(list, Triple).c * s;
    }
    va_end(list);
    return s;
}

// Recursive, so it stays a call, and inactive.
static int total(int count, ...) {
    va_list list;
    va_start(list, count);
    int sum = count > 1 ? total(1, count) : 0;
    while (count--) sum += va_arg(list, int);
    va_end(list);
    return sum;
}

static double calling(double *x, int n) {
    expect_text("6 of 0.7", "%d %s %.1f", n, "of", x[0]);
    double last = mixed("dd", x[1], 2.0) * total(2, n, 3);
    return mixed("dip32", x[0], 3, x + 2, (Triple){x[1], 2, x[4]}, (Pair){x[5], x[0]}) + last;
}

int main(void) { CHECK(calling); }
