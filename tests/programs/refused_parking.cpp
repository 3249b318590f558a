// Memory without a shadow cannot hold a derivative, nor the way to one.
// error: a pointer to active values is stored in memory that has no shadow
// error: an active value is stored in memory that has no shadow
// error: no derivative for an exception that carries active values
#include "check.h"

struct Context {
    double *values;
};

static double power(Context *context, int depth) {
    return depth ? power(context, depth - 1) * power(context, depth - 1) * context->values[depth] : 1;
}

static double parked(double *x, Context *context) {
    context->values = x;
    return power(context, x[0]);
}

static double thrown_value(double *x) {
    try {
        throw x[0] * x[1];
    } catch (double &product) {
        return product * product;
    }
}

static double thrown_pointer(double *x) {
    try {
        throw x + 1;
    } catch (double *second) {
        return *second * *second;
    }
}

int main() {
    double x[3] = {2, 3, 0}, dx[3] = {1};
    Context context;
    __enzyme_fwddiff((void *)parked, x, dx, enzyme_const, &context);
    __enzyme_fwddiff((void *)thrown_value, x, dx);
    __enzyme_autodiff((void *)thrown_pointer, x, dx);
}
