using real = double;
using single = float;
#define VALUE(number) (number)

struct Tangent {
    double value, slope;
};

extern "C" {
double sin(double) noexcept;
Tangent __enzyme_fwddiff(void *, ...);
double __enzyme_autodiff(void *, ...);
extern int enzyme_primal_return, length;
extern double inputs[INPUTS], d_inputs[INPUTS], outputs[OUTPUTS], d_outputs[OUTPUTS];
}
