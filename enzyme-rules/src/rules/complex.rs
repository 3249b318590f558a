//! `<complex.h>` and the compiler's helpers. On a branch cut, the derivative is that of the side whose value the
//! function takes, which the sign of the zero part decides.

crate::patterns! {
    pub(super) group ALL;

    /// sqrt(1 - z²), with the cuts of asin, accurate near ±1 and without overflow.
    fn cosine_of(z: Complex) { sqrt(1 - z) * sqrt(1 + z) }

    creal(z: Complex) -> Real => re(d(z));
    cimag(z: Complex) -> Real => im(d(z));
    conj(z: Complex) => conj(d(z));

    /// The derivative is that at a finite point.
    cproj(z: Complex) => d(z);

    /// At 0 the derivative is 0.
    cabs(z: Complex) -> Real => re(conj(z) / (if ret == 0 { 1 } else { ret }) * d(z));

    /// At 0 the derivative is NaN.
    carg(z: Complex) -> Real => im(d(z) / z);

    /// (a + ib)(u + iv).
    #[pattern(symbol = "__muldc3", aliases = ["__mulhc3", "__mulsc3", "__mulxc3", "__multc3"])]
    mulc3(a, b, u, v) -> Complex => complex(u, v) * complex(d(a), d(b)) + complex(a, b) * complex(d(u), d(v));

    /// (a + ib) / (u + iv).
    #[pattern(symbol = "__divdc3", aliases = ["__divhc3", "__divsc3", "__divxc3", "__divtc3"])]
    divc3(a, b, u, v) -> Complex => (complex(d(a), d(b)) - ret * complex(d(u), d(v))) / complex(u, v);

    cexp(z: Complex) => ret * d(z);
    clog(z: Complex) => d(z) / z;
    clog10(z: Complex) => LOG10_E * d(z) / z;

    /// At 0 the derivative is taken to be 0, as for sqrt.
    csqrt(z: Complex) => if z == 0 { 0 } else { d(z) / (2 * ret) };

    /// By x the derivative is 0 if y = 0, and 1 if y = 1. By y it is 0 if the result is.
    cpow(x: Complex, y: Complex) => {
        let by_x = if y == 0 || y == 1 { y } else { y * pow(x, y - 1) };
        let by_y = if ret == 0 { 0 } else { ret * log(x) };
        by_x * d(x) + by_y * d(y)
    }

    csin(z: Complex) => cos(z) * d(z);
    ccos(z: Complex) => -sin(z) * d(z);

    /// The error is a few ulps of 1, as for tanh.
    ctan(z: Complex) => (1 + ret * ret) * d(z);

    csinh(z: Complex) => cosh(z) * d(z);
    ccosh(z: Complex) => sinh(z) * d(z);

    /// The error is a few ulps of 1, as for tanh.
    ctanh(z: Complex) => (1 - ret * ret) * d(z);

    casin(z: Complex) => d(z) / cosine_of(z);
    cacos(z: Complex) => -d(z) / cosine_of(z);
    catan(z: Complex) => d(z) / (1 + I * z) / (1 - I * z);
    casinh(z: Complex) => d(z) / cosine_of(I * z);
    cacosh(z: Complex) => d(z) / (sqrt(z - 1) * sqrt(z + 1));
    catanh(z: Complex) => d(z) / (1 + z) / (1 - z);
}
