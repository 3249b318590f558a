//! The error functions of a complex argument, as the Faddeeva package exports them to C. `relerr` is the accuracy
//! that the caller asks for.

crate::patterns! {
    pub(super) group ALL;

    /// The asymptotic series of the derivative of erfcx(z), over 1 / sqrt(π), in u = 1 / z²: DLMF 7.12.1. Beyond
    /// |z| = 30 it replaces the closed forms, which lose |z|² ulps to cancellation.
    fn far_slope(u) {
        -u * (1 - 1.5 * u * (1 - 2.5 * u * (1 - 3.5 * u * (1 - 4.5 * u * (1 - 5.5 * u * (1 - 6.5 * u))))))
    }

    fn inverse_square(z) { (1 / z) * (1 / z) }

    fn erfcx_slope(z, value) {
        let is_far = abs(re(z)) + abs(im(z)) > 43 && (re(z) >= 0 || abs(im(z)) > -2 * re(z)) || re(z) > 30;
        if is_far { 0.5 * FRAC_2_SQRT_PI * far_slope(inverse_square(z)) } else { 2 * z * value - FRAC_2_SQRT_PI }
    }

    fn dawson_slope(z, value) {
        let is_far = abs(re(z)) > 30 && abs(re(z)) > 2 * abs(im(z));
        if is_far { -0.5 * far_slope(-inverse_square(z)) } else { 1 - 2 * z * value }
    }

    /// w(z) = exp(-z²) erfc(-iz).
    #[pattern(symbol = "Faddeeva_w")]
    faddeeva_w(z: Complex, #[zero] relerr) => -I * erfcx_slope(-I * z, ret) * d(z);

    #[pattern(symbol = "Faddeeva_erf")]
    faddeeva_erf(z: Complex, #[zero] relerr) => FRAC_2_SQRT_PI * exp(-z * z) * d(z);

    #[pattern(symbol = "Faddeeva_erfc")]
    faddeeva_erfc(z: Complex, #[zero] relerr) => -FRAC_2_SQRT_PI * exp(-z * z) * d(z);

    #[pattern(symbol = "Faddeeva_erfi")]
    faddeeva_erfi(z: Complex, #[zero] relerr) => FRAC_2_SQRT_PI * exp(z * z) * d(z);

    #[pattern(symbol = "Faddeeva_erfcx")]
    faddeeva_erfcx(z: Complex, #[zero] relerr) => erfcx_slope(z, ret) * d(z);

    #[pattern(symbol = "Faddeeva_Dawson")]
    faddeeva_dawson(z: Complex, #[zero] relerr) => dawson_slope(z, ret) * d(z);

    #[pattern(symbol = "Faddeeva_w_im")]
    faddeeva_w_im(x) => FRAC_2_SQRT_PI * dawson_slope(x, ret / FRAC_2_SQRT_PI) * d(x);

    #[pattern(symbol = "Faddeeva_erf_re")]
    faddeeva_erf_re(x) => FRAC_2_SQRT_PI * exp(-x * x) * d(x);

    #[pattern(symbol = "Faddeeva_erfc_re")]
    faddeeva_erfc_re(x) => -FRAC_2_SQRT_PI * exp(-x * x) * d(x);

    #[pattern(symbol = "Faddeeva_erfi_re")]
    faddeeva_erfi_re(x) => FRAC_2_SQRT_PI * exp(x * x) * d(x);

    #[pattern(symbol = "Faddeeva_Dawson_re")]
    faddeeva_dawson_re(x) => dawson_slope(x, ret) * d(x);

    /// Also Fortran's `erfc_scaled` and CUDA's `erfcx`.
    #[pattern(
        symbol = "Faddeeva_erfcx_re",
        aliases = [
            "__nv_erfcx", "__nv_erfcxf",
            "_FortranAErfcScaled4", "_FortranAErfcScaled8", "_FortranAErfcScaled10", "_FortranAErfcScaled16",
        ],
    )]
    faddeeva_erfcx_re(x) => erfcx_slope(x, ret) * d(x);
}
