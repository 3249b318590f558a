/* The functions with built-in rules that an ordinary machine has no shared library for, from their definitions. */
#define _GNU_SOURCE
#include <complex.h>
#include <math.h>

typedef long double real;
typedef long double complex point;

#define PI M_PIl
#define FAMILY(name, value, ...)                                    \
    double name(double a, ##__VA_ARGS__) { real x = a; return value; } \
    float name##f(float a, ##__VA_ARGS__) { real x = a; return value; }
#define FAMILY2(name, value)                                                \
    double name(double a, double b) { real x = a, y = b; return value; } \
    float name##f(float a, float b) { real x = a, y = b; return value; }

FAMILY(sinpi, sinl(PI * x))
FAMILY(cospi, cosl(PI * x))
FAMILY(tanpi, tanl(PI * x))
FAMILY(asinpi, asinl(x) / PI)
FAMILY(acospi, acosl(x) / PI)
FAMILY(atanpi, atanl(x) / PI)
FAMILY(exp2m1, exp2l(x) - 1)
FAMILY(exp10m1, powl(10, x) - 1)
FAMILY(log2p1, log2l(1 + x))
FAMILY(log10p1, log10l(1 + x))
FAMILY(rsqrt, 1 / sqrtl(x))
FAMILY(rootn, n ? powl(x, 1.0L / n) : NAN, long long n)
FAMILY(pown, powl(x, n), long long n)
FAMILY(compoundn, powl(1 + x, n), long long n)
FAMILY(sinc, x ? sinl(x) / x : 1)
FAMILY(sincn, x ? sinl(PI * x) / (PI * x) : 1)
FAMILY2(atan2pi, atan2l(x, y) / PI)
FAMILY2(powr, expl(y * logl(x)))

void sincospi(double x, double *s, double *c) { *s = sinpi(x), *c = cospi(x); }

struct pair { double s, c; } __sincos_stret(double x) { return (struct pair){sin(x), cos(x)}; }

/* w(z) = exp(-z^2) erfc(-iz): from the power series of erfi near the real axis, and else by a continued fraction. */
static point w(point z) {
    if (cabsl(z) < 12 && fabsl(cimagl(z)) < 2) {
        point sum = 0, power = z;
        for (int n = 0; n < 400; n++, power *= z * z / n) sum += power / (2 * n + 1);
        return cexpl(-z * z) * (1 + 2 * I / sqrtl(PI) * sum);
    }
    if (cimagl(z) < 0) return 2 * cexpl(-z * z) - w(-z);
    point tail = z;
    for (int n = cabsl(z) < 12 ? 200 : 30; n > 0; n--) tail = z - n / 2.0L / tail;
    return I / sqrtl(PI) / tail;
}

static point scaled(point z) { return w(I * z); }
static point complement(point z) { return cexpl(-z * z) * scaled(z); }

#define FADDEEVA(name, value)                                                                        \
    double complex Faddeeva_##name(double complex a, double relerr) { point z = a; return value; } \
    double Faddeeva_##name##_re(double x) { return creal(Faddeeva_##name(x, 0)); }

FADDEEVA(w, w(z))
FADDEEVA(erfcx, scaled(z))
FADDEEVA(erfc, complement(z))
FADDEEVA(erf, 1 - complement(z))
FADDEEVA(erfi, -I * (1 - complement(I * z)))
FADDEEVA(Dawson, I * sqrtl(PI) / 2 * (cexpl(-z * z) - w(z)))
double Faddeeva_w_im(double x) { return cimagl(w(x)); }

static int exponent(double x) { return x ? ilogb(x) + 1 : 0; }

double _FortranAModReal8(double x, double y, const char *file, int line) { return fmod(x, y); }
double _FortranAModuloReal8(double x, double y, const char *file, int line) { return x - floor(x / y) * (real)y; }
double _FortranAFraction8(double x) { return ldexp(x, -exponent(x)); }
double _FortranAScale8(double x, long long n) { return scalbln(x, n); }
double _FortranASetExponent8(double x, long long n) { return scalbln(x, n - exponent(x)); }
double _FortranARRSpacing8(double x) { return ldexp(fabs(x), 53 - exponent(x)); }
double _FortranASpacing8(double x) { return ldexp(1, exponent(x) - 53); }
int _FortranAExponent8_4(double x) { return exponent(x); }
double complex _FortranAzpowi(double complex z, int n) { return cpowl(z, n); }

/* CUDA's libdevice. */
static real bessel_i(int order, real x) {
    real sum = 0, term = order ? x / 2 : 1;
    for (int k = 1; k < 3000; k++) sum += term, term *= x * x / (4.0L * k * (k + order));
    return sum;
}

static real erfc_inverse(real y) {
    real low = -30, high = 30;
    for (int step = 0; step < 80; step++) *(erfcl((low + high) / 2) > y ? &low : &high) = (low + high) / 2;
    return y > 0 && y < 2 ? low : NAN;
}

double __nv_dadd_rn(double x, double y) { return x + y; }
double __nv_dsub_rn(double x, double y) { return x - y; }
double __nv_dmul_rn(double x, double y) { return x * y; }
double __nv_ddiv_rn(double x, double y) { return x / y; }
double __nv_fma_rn(double x, double y, double z) { return fma(x, y, z); }
double __nv_drcp_rn(double x) { return 1 / x; }
double __nv_dsqrt_rn(double x) { return sqrt(x); }
float __nv_frsqrt_rn(float x) { return 1 / sqrtl(x); }
float __nv_double2float_rn(double x) { return x; }
float __nv_saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
double __nv_rcbrt(double x) { return 1 / cbrtl(x); }
double __nv_rhypot(double x, double y) { return 1 / hypotl(x, y); }
double __nv_norm3d(double x, double y, double z) { return hypotl(hypotl(x, y), z); }
double __nv_rnorm3d(double x, double y, double z) { return 1 / hypotl(hypotl(x, y), z); }
double __nv_norm4d(double x, double y, double z, double w) { return hypotl(hypotl(x, y), hypotl(z, w)); }
double __nv_rnorm4d(double x, double y, double z, double w) { return 1 / hypotl(hypotl(x, y), hypotl(z, w)); }
double __nv_erfinv(double x) { return erfc_inverse(1.0L - x); }
double __nv_erfcinv(double x) { return erfc_inverse(x); }
double __nv_normcdf(double x) { return erfcl(-x / sqrtl(2)) / 2; }
double __nv_normcdfinv(double x) { return -sqrtl(2) * erfc_inverse(2.0L * x); }
double __nv_cyl_bessel_i0(double x) { return bessel_i(0, x); }
double __nv_cyl_bessel_i1(double x) { return bessel_i(1, x); }
