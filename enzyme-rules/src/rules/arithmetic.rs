//! Instructions, fused operations and reductions. `select`, `phi`, `bitcast` and the moves of vector lanes and
//! aggregate members only move data, which the core follows by itself.

crate::patterns! {
    pub(super) group ALL;

    #[pattern(instruction, aliases = ["mlir.arith.addf"])] fadd(x, y) => d(x) + d(y);
    #[pattern(instruction, aliases = ["mlir.arith.subf"])] fsub(x, y) => d(x) - d(y);
    #[pattern(instruction, aliases = ["mlir.arith.mulf"])] fmul(x, y) => y * d(x) + x * d(y);
    #[pattern(instruction, aliases = ["mlir.arith.negf"])] fneg(x) => -d(x);
    #[pattern(instruction, aliases = ["mlir.arith.extf"])] fpext(x) => d(x);
    #[pattern(instruction, aliases = ["mlir.arith.truncf"])] fptrunc(x) => d(x);

    /// The reciprocal of y is computed once, or taken from the result if x is a constant.
    /// It overflows for most subnormal y.
    #[pattern(instruction, aliases = ["mlir.arith.divf"])]
    fdiv(x, y) => {
        let reciprocal = if constant(x) && abs(x) > 1e-30 && abs(x) < 1e30 { ret * (1 / x) } else { 1 / y };
        reciprocal * (d(x) - ret * d(y))
    }

    #[pattern(aliases = ["llvm.fmuladd", "mlir.vector.fma"])]
    fma(x, y, z) => y * d(x) + x * d(y) + d(z);

    #[pattern(symbol = "llvm.canonicalize", aliases = ["llvm.arithmetic.fence"])]
    canonicalize(x) => d(x);

    /// The derivative is 0 for n = 0, also at x = 0.
    #[pattern(
        symbol = "llvm.powi",
        aliases = ["__powisf2", "__powidf2", "__powixf2", "__powitf2", "__nv_powi", "__nv_powif", "mlir.math.fpowi"],
    )]
    powi(x, n: Int) => (if n == 0 { 0 } else { n * powi(x, n - 1) }) * d(x);

    #[pattern(families = ["scalbn"])]
    ldexp(x, n: Int) => ldexp(d(x), n);

    scalbln(x, n: i64) => ldexp(d(x), if n > 99999 { 99999 } else if n < -99999 { -99999 } else { n });

    #[pattern(symbol = "llvm.vector.reduce.fadd")]
    reduce_fadd(start, v: Lanes) => d(start) + lane_sum(d(v));

    /// There is no division, so lanes may be zero.
    #[pattern(symbol = "llvm.vector.reduce.fmul")]
    reduce_fmul(start, v: Lanes) => {
        let others = other_lanes_product(v);
        lane_sum(if first_lane(true) { others * v } else { 0 }) * d(start) + lane_sum(start * others * d(v))
    }

    /// At a tie, the first of the equal lanes has the whole derivative.
    #[pattern(
        symbol = "llvm.vector.reduce.fmax",
        aliases = ["llvm.vector.reduce.fmin", "llvm.vector.reduce.fmaximum", "llvm.vector.reduce.fminimum"],
    )]
    reduce_extremum(v: Lanes) => lane_sum(if first_lane(v == ret) { d(v) } else { 0 });
}
