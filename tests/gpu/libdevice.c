// The functions of libdevice that the kernels and their derivatives call, for moderate arguments and for any target.

static double series(double x, double term, int power, int stride, int sign) {
    double sum = 0;
    for (; power < 40; power += stride) {
        sum += term;
        for (int factor = 1; factor <= stride; factor++) term *= x / (power + factor);
        term *= sign;
    }
    return sum;
}

static double reduced(double x) { return x - 6.283185307179586 * (long)(x / 6.283185307179586); }

double __nv_sin(double x) { return series(reduced(x), reduced(x), 1, 2, -1); }
double __nv_cos(double x) { return series(reduced(x), 1, 0, 2, -1); }
float __nv_expf(float x) { return series(x, 1, 0, 1, 1); }
double __nv_rhypot(double x, double y) { return 1 / __builtin_sqrt(x * x + y * y); }
