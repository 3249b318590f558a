// A kernel is `void loss(SIZES, const double *restrict data, const double *restrict x, double *restrict y)`
// with a gradient by hand. This header adds the request; measure.c checks and times all three.
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The sizes are known only at run time. `data` and `x` are filled with numbers from -1 to 1.
struct shape {
    int n, m;
    size_t data, inputs;
};
struct shape shape(double scale);

void function(int n, int m, const double *data, const double *x, double *y);
// These two also add the gradient to `dx`. A gradient by hand may keep memory from call to call.
void generated(int n, int m, const double *data, const double *x, double *dx, double *y);
void by_hand(int n, int m, const double *restrict data, const double *restrict x, double *restrict dx, double *y);
double *kept_memory(size_t count);

void __enzyme_autodiff(void *, ...);
extern int enzyme_const, enzyme_dup, enzyme_checkpoint;

#ifndef OPTIONS
#define OPTIONS
#endif
#define KERNEL(loss) \
    void function(int n, int m, const double *data, const double *x, double *y) { loss(n, m, data, x, y); } \
    void generated(int n, int m, const double *data, const double *x, double *dx, double *y) { \
        double seed = 1; \
        __enzyme_autodiff(loss, OPTIONS enzyme_const, n, enzyme_const, m, enzyme_const, data, enzyme_dup, x, dx, \
                          enzyme_dup, y, &seed); \
    }
