// error: no derivative for inline assembly
#include "check.h"

static double halved(double x) {
    __asm__("divsd %1, %0" : "+x"(x) : "x"(2.0));
    return x;
}

int main(void) { return __enzyme_autodiff((void *)halved, 3.0); }
