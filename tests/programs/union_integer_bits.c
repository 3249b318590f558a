// An interpreter whose values are integers or floats, and which works on the bits of the integers.
#include "check.h"

typedef struct {
    int is_whole;
    union {
        long whole;
        double real;
    };
} Value;

enum { INPUT, WHOLE, TIMES, RIGHT, LEFT, XOR, ABS, HALVE, END };

static double number(Value value) { return value.is_whole ? value.whole : value.real; }

static void make_absolute(Value *value) {
    if (value->is_whole) value->whole = labs(value->whole);
    else value->real = fabs(value->real);
}

int program[] = {INPUT, 1, INPUT, 2, TIMES, WHOLE, -40, ABS, WHOLE, 2, RIGHT, WHOLE, 3, XOR, WHOLE, 1, LEFT,
                 HALVE, TIMES, HALVE, ABS, END};

static double interpreted(double *x, int n) {
    Value stack[8], *top = stack;
    for (int *next = program; *next != END; next++) {
        switch (*next) {
        case INPUT: *++top = (Value){0, .real = x[*++next]}; break;
        case WHOLE: *++top = (Value){1, .whole = *++next}; break;
        case TIMES: top--, *top = (Value){0, .real = number(top[0]) * number(top[1])}; break;
        case RIGHT: top--, top->whole >>= top[1].whole; break;
        case LEFT: top--, top->whole <<= top[1].whole; break;
        case XOR: top--, top->whole ^= top[1].whole; break;
        case ABS: make_absolute(top); break;
        case HALVE:
            if (top->is_whole) top->whole >>= 1;
            else top->real /= 2;
        }
    }
    return number(*top);
}

static double absolute_product(double *x, int n) {
    Value values[2] = {{0, .real = x[1]}, {1, .whole = -3}};
    double product = 1;
    for (int i = 0; i < n / 3; i++) make_absolute(values + i), product *= number(values[i]);
    return product;
}

int main(void) {
    CHECK(interpreted);
    CHECK(absolute_product);
}
