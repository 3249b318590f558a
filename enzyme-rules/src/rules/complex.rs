//! `<complex.h>` and the compiler's helpers. On a branch cut, the derivative is that of the side whose value the
//! function takes, which the sign of the zero part decides.

crate::patterns! {
    pub(super) group ALL;

    /// sqrt(1 - z²), with the cuts of asin, accurate near ±1 and without overflow.
    fn cosine_of(z: Complex) { sqrt(1 - z) * sqrt(1 + z) }

    #[pattern(aliases = ["mlir.complex.re"])] creal(z: Complex) -> Real => re(d(z));
    #[pattern(aliases = ["mlir.complex.im"])] cimag(z: Complex) -> Real => im(d(z));
    #[pattern(aliases = ["mlir.complex.conj"])] conj(z: Complex) => conj(d(z));

    /// The derivative is that at a finite point.
    cproj(z: Complex) => d(z);

    /// At 0 the derivative is 0.
    #[pattern(aliases = ["mlir.complex.abs"])]
    cabs(z: Complex) -> Real => re(conj(z) / (if ret == 0 { 1 } else { ret }) * d(z));

    /// At 0 the derivative is NaN.
    #[pattern(aliases = ["mlir.complex.angle"])] carg(z: Complex) -> Real => im(d(z) / z);

    /// (a + ib)(u + iv).
    #[pattern(symbol = "__muldc3", aliases = ["__mulhc3", "__mulsc3", "__mulxc3", "__multc3", "mlir.complex.mul"])]
    mulc3(a, b, u, v) -> Complex => complex(u, v) * complex(d(a), d(b)) + complex(a, b) * complex(d(u), d(v));

    /// (a + ib) / (u + iv).
    #[pattern(symbol = "__divdc3", aliases = ["__divhc3", "__divsc3", "__divxc3", "__divtc3", "mlir.complex.div"])]
    divc3(a, b, u, v) -> Complex => (complex(d(a), d(b)) - ret * complex(d(u), d(v))) / complex(u, v);

    #[pattern(aliases = ["mlir.complex.exp"])] cexp(z: Complex) => ret * d(z);
    #[pattern(aliases = ["mlir.complex.log"])] clog(z: Complex) => d(z) / z;
    clog10(z: Complex) => LOG10_E * d(z) / z;

    /// At 0 the derivative is taken to be 0, as for sqrt.
    #[pattern(aliases = ["mlir.complex.sqrt"])]
    csqrt(z: Complex) => if z == 0 { 0 } else { d(z) / (2 * ret) };

    /// By x the derivative is 0 if y = 0, and 1 if y = 1. By y it is 0 if the result is.
    #[pattern(aliases = ["mlir.complex.pow"])]
    cpow(x: Complex, y: Complex) => {
        let by_x = if y == 0 || y == 1 { y } else { y * pow(x, y - 1) };
        let by_y = if ret == 0 { 0 } else { ret * log(x) };
        by_x * d(x) + by_y * d(y)
    }

    #[pattern(aliases = ["mlir.complex.sin"])] csin(z: Complex) => cos(z) * d(z);
    #[pattern(aliases = ["mlir.complex.cos"])] ccos(z: Complex) => -sin(z) * d(z);

    /// The error is a few ulps of 1, as for tanh.
    #[pattern(aliases = ["mlir.complex.tan"])] ctan(z: Complex) => (1 + ret * ret) * d(z);

    csinh(z: Complex) => cosh(z) * d(z);
    ccosh(z: Complex) => sinh(z) * d(z);

    /// The error is a few ulps of 1, as for tanh.
    #[pattern(aliases = ["mlir.complex.tanh"])] ctanh(z: Complex) => (1 - ret * ret) * d(z);

    casin(z: Complex) => d(z) / cosine_of(z);
    cacos(z: Complex) => -d(z) / cosine_of(z);
    catan(z: Complex) => d(z) / (1 + I * z) / (1 - I * z);
    casinh(z: Complex) => d(z) / cosine_of(I * z);
    cacosh(z: Complex) => d(z) / (sqrt(z - 1) * sqrt(z + 1));
    catanh(z: Complex) => d(z) / (1 + z) / (1 - z);
}
