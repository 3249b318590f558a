//! The operations of MLIR that have no counterpart in C or LLVM. The others are further names of the rules for those.

crate::patterns! {
    pub(super) group ALL;

    /// On a bound, x has the whole derivative.
    #[pattern(symbol = "mlir.math.clampf")]
    clampf(x, low, high) => if ret == x { d(x) } else if ret == low { d(low) } else { d(high) };

    #[pattern(symbol = "mlir.complex.create")] complex_create(a, b) -> Complex => complex(d(a), d(b));
    #[pattern(symbol = "mlir.complex.add")] complex_add(x: Complex, y: Complex) => d(x) + d(y);
    #[pattern(symbol = "mlir.complex.sub")] complex_sub(x: Complex, y: Complex) => d(x) - d(y);
    #[pattern(symbol = "mlir.complex.neg")] complex_neg(z: Complex) => -d(z);
    #[pattern(symbol = "mlir.complex.expm1")] complex_expm1(z: Complex) => exp(z) * d(z);
    #[pattern(symbol = "mlir.complex.log1p")] complex_log1p(z: Complex) => d(z) / (1 + z);
    #[pattern(symbol = "mlir.complex.rsqrt")] complex_rsqrt(z: Complex) => -0.5 * ret / z * d(z);

    /// The derivative is 0 for n = 0, also at z = 0.
    #[pattern(symbol = "mlir.complex.powi")]
    complex_powi(z: Complex, n: Int) => (if n == 0 || n == 1 { n } else { n * complex_powi(z, n - 1) }) * d(z);

    /// z / |z|, which only turns. At 0 the derivative is NaN.
    #[pattern(symbol = "mlir.complex.sign")]
    complex_sign(z: Complex) => I * ret * im(d(z) / z);

    /// -i log((x + iy) / sqrt(x² + y²)).
    #[pattern(symbol = "mlir.complex.atan2")]
    complex_atan2(y: Complex, x: Complex) => (x * d(y) - y * d(x)) / (x + I * y) / (x - I * y);
}
