//! Powers, logarithms, and circular and hyperbolic functions. At a pole or a vertical tangent the derivative is
//! infinite, unless the rule says otherwise.

use crate::special;

crate::patterns! {
    pub(super) group ALL;

    /// sqrt(1 + x²), without overflow and without a call of hypot, which does not vectorise.
    fn hypot_one(x) { if abs(x) > 1e18 { abs(x) } else { sqrt(1 + x * x) } }

    /// sqrt(1 - x²), accurate near ±1.
    fn cosine_of(x) { sqrt((1 - x) * (1 + x)) }

    /// The differential of the angle of (x, y). Complex division scales, so x² + y² is never formed.
    fn turn(x, y, dx, dy) { im(complex(dx, dy) / complex(x, y)) }

    /// At 0 the derivative is taken to be 0, not infinite, so that a norm has derivative 0 at the origin.
    sqrt(x) => (if x == 0 { 0 } else { 0.5 / ret }) * d(x);

    cbrt(x) => d(x) / (3 * ret * ret);

    /// At the origin the derivative is 0.
    hypot(x, y) => {
        let length = if ret == 0 { 1 } else { ret };
        x / length * d(x) + y / length * d(y)
    }

    /// By x the derivative is 0 if y = 0. By y it is 0 if the result is, and NaN if x < 0. A constant y that is a
    /// small multiple of one half needs no call.
    #[pattern(aliases = ["mlir.math.powf"])]
    pow(x, y) => {
        let by_x = if y == 0 { 0 } else { y * pow(x, y - 1) };
        let by_y = if ret == 0 { 0 } else { ret * log(x) };
        by_x * d(x) + by_y * d(y)
    }

    exp(x) => ret * d(x);
    exp2(x) => LN_2 * ret * d(x);
    exp10(x) => LN_10 * ret * d(x);

    /// ret + 1 would lose every digit for x below -37.
    expm1(x) => exp(x) * d(x);

    log(x) => d(x) / x;
    log2(x) => LOG2_E * d(x) / x;
    log10(x) => LOG10_E * d(x) / x;

    #[pattern(families = ["logp1"])]
    log1p(x) => d(x) / (1 + x);

    sin(x) => cos(x) * d(x);
    cos(x) => -sin(x) * d(x);
    tan(x) => (1 + ret * ret) * d(x);
    sincos(x, s: &mut Real, c: &mut Real) => { d(s) = new(c) * d(x); d(c) = -new(s) * d(x); }

    #[pattern(symbol = "__sincos_stret", aliases = ["__sincosf_stret"])]
    sincos_stret(x) -> (Real, Real) => (ret.1 * d(x), -ret.0 * d(x));

    asin(x) => d(x) / cosine_of(x);
    acos(x) => -d(x) / cosine_of(x);
    atan(x) => d(x) / (1 + x * x);

    /// At the origin the derivative is NaN.
    atan2(y, x) => turn(x, y, d(x), d(y));

    sinh(x) => cosh(x) * d(x);
    cosh(x) => sinh(x) * d(x);

    /// The error is one ulp of 1, so the derivative is 0 where the result has rounded to ±1.
    tanh(x) => (1 - ret * ret) * d(x);

    asinh(x) => d(x) / hypot_one(x);
    acosh(x) => d(x) / (sqrt(x - 1) * sqrt(x + 1));
    atanh(x) => d(x) / ((1 - x) * (1 + x));

    // C23 and the extensions before it. Older programs bring their own functions of these names.
    #[pattern(fallback, aliases = ["__sinpi", "__sinpif"])] sinpi(x) => PI * special::cospi(x) * d(x);
    #[pattern(fallback, aliases = ["__cospi", "__cospif"])] cospi(x) => -PI * special::sinpi(x) * d(x);
    #[pattern(fallback)] tanpi(x) => PI * (1 + ret * ret) * d(x);
    #[pattern(fallback)] sincospi(x, s: &mut Real, c: &mut Real) => {
        d(s) = PI * new(c) * d(x);
        d(c) = -PI * new(s) * d(x);
    }
    #[pattern(fallback)] asinpi(x) => d(x) / (PI * cosine_of(x));
    #[pattern(fallback)] acospi(x) => -d(x) / (PI * cosine_of(x));
    #[pattern(fallback)] atanpi(x) => d(x) / (PI * (1 + x * x));
    #[pattern(fallback)] atan2pi(y, x) => 1 / PI * turn(x, y, d(x), d(y));
    #[pattern(fallback)] exp2m1(x) => LN_2 * exp2(x) * d(x);
    #[pattern(fallback)] exp10m1(x) => LN_10 * pow(10, x) * d(x);
    #[pattern(fallback)] log2p1(x) => LOG2_E * d(x) / (1 + x);
    #[pattern(fallback)] log10p1(x) => LOG10_E * d(x) / (1 + x);
    #[pattern(fallback)] rsqrt(x) => -0.5 * ret * ret * ret * d(x);
    #[pattern(fallback)] rootn(x, n: i64) => (if n == 1 { 1 } else { ret / x / n }) * d(x);
    #[pattern(fallback)] pown(x, n: i64) => (if n == 0 { 0 } else { n * pow(x, n - 1) }) * d(x);
    #[pattern(fallback)] powr(x, y) => y * pow(x, y - 1) * d(x) + (if ret == 0 { 0 } else { ret * log(x) }) * d(y);
    #[pattern(fallback)] compoundn(x, n: i64) => (if n == 0 { 0 } else { n * compoundn(x, n - 1) }) * d(x);
}
