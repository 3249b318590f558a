//! Error, gamma, Bessel and sinc functions.

use crate::special;

crate::patterns! {
    pub(super) group ALL;

    /// The Taylor series of the derivative of sin(x) / x, for |x| < 1/2, where the closed form cancels.
    fn sinc_series(x) {
        let u = x * x;
        let tail = 1 - u * (1 / 130) * (1 - u * (1 / 180) * (1 - u * (1 / 238) * (1 - u * (1 / 304))));
        -x / 3 * (1 - u * (1 / 10) * (1 - u * (1 / 28) * (1 - u * (1 / 54) * (1 - u * (1 / 88) * tail))))
    }

    erf(x) => FRAC_2_SQRT_PI * exp(-x * x) * d(x);
    erfc(x) => -FRAC_2_SQRT_PI * exp(-x * x) * d(x);

    tgamma(x) => ret * special::digamma(x) * d(x);
    lgamma(x) => special::digamma(x) * d(x);

    #[pattern(
        symbol = "lgamma_r",
        aliases = [
            "lgammaf_r", "lgammal_r", "lgammaf128_r", "__lgamma_r_finite", "__lgammaf_r_finite", "__lgammal_r_finite",
        ],
    )]
    lgamma_r(x, sign: &mut Int) => special::digamma(x) * d(x);

    // DLMF 10.6.1 and 10.6.2. The forms for J have no pole at 0, and those for Y reuse the result.
    j0(x) => -j1(x) * d(x);
    j1(x) => 0.5 * (j0(x) - jn(2, x)) * d(x);
    jn(n: Int, x) => 0.5 * (jn(n - 1, x) - jn(n + 1, x)) * d(x);
    y0(x) => -y1(x) * d(x);
    y1(x) => (y0(x) - ret / x) * d(x);
    yn(n: Int, x) => (yn(n - 1, x) - n / x * ret) * d(x);

    /// sin(x) / x.
    #[pattern(fallback)]
    sinc(x) => (if abs(x) < 0.5 { sinc_series(x) } else { (cos(x) - ret) / x }) * d(x);

    /// sin(πx) / (πx).
    #[pattern(fallback)]
    sincn(x) => (if abs(PI * x) < 0.5 { PI * sinc_series(PI * x) } else { (special::cospi(x) - ret) / x }) * d(x);
}
