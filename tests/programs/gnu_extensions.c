// Empty assembly, and computed `goto`.
#include "check.h"

static double barriers(double *x, int n) {
    double v = x[0] * x[1], *p = x + 2;
    __asm__ volatile("" : "+r"(v), "+r"(p));
    __asm__ volatile("" : "+r,m"(v) : : "memory");
    __asm__ volatile("" : "+m,r"(*p) : : "memory");
    __asm__ volatile("" : "+m"(v));
    __asm__ volatile("# a mark" : : "r,m"(v), "r,m"(x) : "memory");
    return v * *p * x[n - 1];
}

static OUTLINED double interpret(const char *code, const double *x) {
    static void *steps[] = {&&push, &&multiply, &&add, &&done};
    double stack[4];
    int top = 0;
    goto *steps[*code++];
push:
    stack[top++] = x[*code++];
    goto *steps[*code++];
multiply:
    top--;
    stack[top - 1] *= stack[top];
    goto *steps[*code++];
add:
    top--;
    stack[top - 1] += stack[top];
    goto *steps[*code++];
done:
    return stack[0];
}

char program[] = {0, 1, 0, 2, 1, 0, 4, 2, 0, 1, 1, 3};

static double interpreting(double *x, int n) { return interpret(program, x) * x[n - 1]; }

int main(void) {
    CHECK(barriers);
    CHECK(interpreting);
}
