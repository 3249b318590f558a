//! Functions with kinks and jumps. At a jump, the derivative is that of the piece to which the value belongs.

crate::patterns! {
    pub(super) group ALL;

    /// At 0 the derivative is 1.
    #[pattern(aliases = ["mlir.math.absf"])]
    fabs(x) => (if x < 0 { -1.0 } else { 1.0 }) * d(x);

    /// At x = 0 the sign of the zero decides.
    copysign(x, #[zero] y) => copysign(1, x) * copysign(1, y) * d(x);

    /// The argument that is returned has the whole derivative. At a tie it is x.
    #[pattern(
        families = ["fmaximum", "fmaximum_num", "fmaxmag", "fmaximum_mag", "fmaximum_mag_num"],
        aliases = [
            "llvm.maxnum", "llvm.maximum", "llvm.maximumnum", "llvm.aarch64.neon.fmax", "llvm.aarch64.neon.fmaxnm",
            "llvm.x86.sse.max.ps", "llvm.x86.sse2.max.pd", "llvm.x86.avx.max.ps.256", "llvm.x86.avx.max.pd.256",
            "mlir.arith.maximumf", "mlir.arith.maxnumf",
        ],
    )]
    fmax(x, y) => if ret == x { d(x) } else { d(y) };

    /// At a tie y has the whole derivative, so that fmin + fmax has that of x + y.
    #[pattern(
        families = ["fminimum", "fminimum_num", "fminmag", "fminimum_mag", "fminimum_mag_num"],
        aliases = [
            "llvm.minnum", "llvm.minimum", "llvm.minimumnum", "llvm.aarch64.neon.fmin", "llvm.aarch64.neon.fminnm",
            "llvm.x86.sse.min.ps", "llvm.x86.sse2.min.pd", "llvm.x86.avx.min.ps.256", "llvm.x86.avx.min.pd.256",
            "mlir.arith.minimumf", "mlir.arith.minnumf",
        ],
    )]
    fmin(x, y) => if ret == y { d(y) } else { d(x) };

    /// At a tie the derivative is 0.
    fdim(x, y) => if x > y { d(x) - d(y) } else { 0 };

    /// The quotient is recovered from the result, since trunc(x / y) is off by one where x / y rounds to an integer.
    #[pattern(families = ["remainder"], aliases = ["llvm.instruction.frem", "mlir.arith.remf"])]
    fmod(x, y) => d(x) - rint(x / y - ret / y) * d(y);

    remquo(x, y, quotient: &mut Int) => d(x) - rint(x / y - ret / y) * d(y);

    frexp(x, exponent: &mut Int) => ldexp(d(x), -new(exponent));

    modf(x, whole: &mut Real) => { d(whole) = 0; d(x) }

    /// The derivative is 0, also at the jumps.
    #[pattern(families = ["ceil", "trunc", "round", "roundeven", "rint", "nearbyint", "logb"])]
    floor(x) => 0;

    #[pattern(
        families = ["lrint", "ilogb"],
        aliases = ["llvm.fptosi.sat", "llvm.fptoui.sat"],
    )]
    lround(x) -> Int => 0;

    #[pattern(families = ["llrint"])]
    llround(x) -> i64 => 0;

    /// A step of one ulp counts as rounding.
    #[pattern(families = ["nexttoward"])]
    nextafter(x, #[zero] y) => d(x);

    /// A step of one ulp counts as rounding.
    #[pattern(families = ["nextdown"])]
    nextup(x) => d(x);

    #[pattern(fallback)] drem(x, y) => d(x) - rint(x / y - ret / y) * d(y);
    #[pattern(fallback)] scalb(x, #[inactive] n) => exp2(n) * d(x);
    #[pattern(fallback)] significand(x) => ret / x * d(x);
}
