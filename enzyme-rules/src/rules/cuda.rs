//! The functions of CUDA's libdevice that the C library lacks, and NVPTX's approximate instructions. The others, such
//! as `__nv_sin`, belong to their families. Directed rounding and approximation do not change a derivative.

crate::patterns! {
    pub(super) group ALL;

    extern {
        fn __nv_cyl_bessel_i0(x: Real) -> Real;
        fn __nv_cyl_bessel_i1(x: Real) -> Real;
    }

    /// A term of the differential of a Euclidean length, which is 0 at the origin.
    fn along(x, dx, length) { x / (if length == 0 { 1 } else { length }) * dx }

    /// The same for the reciprocal of the length.
    fn against(x, dx, reciprocal) { -(x * reciprocal * reciprocal * reciprocal) * dx }

    #[pattern(
        symbol = "__nv_dadd_rn",
        aliases = [
            "__nv_dadd_rz", "__nv_dadd_ru", "__nv_dadd_rd", "__nv_fadd_rn", "__nv_fadd_rz", "__nv_fadd_ru",
            "__nv_fadd_rd",
        ],
    )]
    cuda_add(x, y) => d(x) + d(y);

    #[pattern(
        symbol = "__nv_dsub_rn",
        aliases = [
            "__nv_dsub_rz", "__nv_dsub_ru", "__nv_dsub_rd", "__nv_fsub_rn", "__nv_fsub_rz", "__nv_fsub_ru",
            "__nv_fsub_rd",
        ],
    )]
    cuda_sub(x, y) => d(x) - d(y);

    #[pattern(
        symbol = "__nv_dmul_rn",
        aliases = [
            "__nv_dmul_rz", "__nv_dmul_ru", "__nv_dmul_rd", "__nv_fmul_rn", "__nv_fmul_rz", "__nv_fmul_ru",
            "__nv_fmul_rd",
        ],
    )]
    cuda_mul(x, y) => y * d(x) + x * d(y);

    #[pattern(
        symbol = "__nv_ddiv_rn",
        aliases = [
            "__nv_ddiv_rz", "__nv_ddiv_ru", "__nv_ddiv_rd", "__nv_fdiv_rn", "__nv_fdiv_rz", "__nv_fdiv_ru",
            "__nv_fdiv_rd", "__nv_fast_fdividef", "llvm.nvvm.div.approx.f", "llvm.nvvm.div.approx.ftz.f",
            "llvm.nvvm.div.full", "llvm.nvvm.div.full.ftz",
        ],
    )]
    cuda_div(x, y) => (d(x) - ret * d(y)) / y;

    #[pattern(
        symbol = "__nv_fma_rn",
        aliases = [
            "__nv_fma_rz", "__nv_fma_ru", "__nv_fma_rd", "__nv_fmaf_rn", "__nv_fmaf_rz", "__nv_fmaf_ru", "__nv_fmaf_rd",
            "__nv_fmaf_ieee_rn", "__nv_fmaf_ieee_rz", "__nv_fmaf_ieee_ru", "__nv_fmaf_ieee_rd",
        ],
    )]
    cuda_fma(x, y, z) => y * d(x) + x * d(y) + d(z);

    #[pattern(
        symbol = "__nv_drcp_rn",
        aliases = [
            "__nv_drcp_rz", "__nv_drcp_ru", "__nv_drcp_rd", "__nv_frcp_rn", "__nv_frcp_rz", "__nv_frcp_ru",
            "__nv_frcp_rd", "llvm.nvvm.rcp.approx.ftz.f", "llvm.nvvm.rcp.approx.ftz.d",
        ],
    )]
    cuda_rcp(x) => -ret * ret * d(x);

    /// At 0 the derivative is 0.
    #[pattern(
        symbol = "__nv_dsqrt_rn",
        aliases = [
            "__nv_dsqrt_rz", "__nv_dsqrt_ru", "__nv_dsqrt_rd", "__nv_fsqrt_rn", "__nv_fsqrt_rz", "__nv_fsqrt_ru",
            "__nv_fsqrt_rd", "llvm.nvvm.sqrt.f", "llvm.nvvm.sqrt.approx.f", "llvm.nvvm.sqrt.approx.ftz.f",
        ],
    )]
    cuda_sqrt(x) => (if x == 0 { 0 } else { 0.5 / ret }) * d(x);

    #[pattern(symbol = "__nv_frsqrt_rn", aliases = ["llvm.nvvm.rsqrt.approx.f", "llvm.nvvm.rsqrt.approx.ftz.f"])]
    cuda_rsqrt(x: f32) -> f32 => -0.5 * ret * ret * ret * d(x);

    #[pattern(
        symbol = "__nv_double2float_rn",
        aliases = [
            "__nv_double2float_rz", "__nv_double2float_ru", "__nv_double2float_rd",
        ],
    )]
    cuda_narrow(x: f64) -> f32 => d(x);

    /// At 0 and at 1 the derivative is 0.
    #[pattern(symbol = "__nv_saturatef")]
    cuda_saturate(x: f32) -> f32 => if x > 0 && x < 1 { d(x) } else { 0 };

    #[pattern(symbol = "__nv_rcbrt", aliases = ["__nv_rcbrtf"])]
    cuda_rcbrt(x) => -ret / (3 * x) * d(x);

    #[pattern(symbol = "__nv_rhypot", aliases = ["__nv_rhypotf"])]
    cuda_rhypot(x, y) => against(x, d(x), ret) + against(y, d(y), ret);

    #[pattern(symbol = "__nv_norm3d", aliases = ["__nv_norm3df"])]
    cuda_norm3d(x, y, z) => along(x, d(x), ret) + along(y, d(y), ret) + along(z, d(z), ret);

    #[pattern(symbol = "__nv_rnorm3d", aliases = ["__nv_rnorm3df"])]
    cuda_rnorm3d(x, y, z) => against(x, d(x), ret) + against(y, d(y), ret) + against(z, d(z), ret);

    #[pattern(symbol = "__nv_norm4d", aliases = ["__nv_norm4df"])]
    cuda_norm4d(x, y, z, w) =>
        along(x, d(x), ret) + along(y, d(y), ret) + along(z, d(z), ret) + along(w, d(w), ret);

    #[pattern(symbol = "__nv_rnorm4d", aliases = ["__nv_rnorm4df"])]
    cuda_rnorm4d(x, y, z, w) =>
        against(x, d(x), ret) + against(y, d(y), ret) + against(z, d(z), ret) + against(w, d(w), ret);

    #[pattern(symbol = "__nv_erfinv", aliases = ["__nv_erfinvf"])]
    cuda_erfinv(x) => exp(ret * ret) / FRAC_2_SQRT_PI * d(x);

    #[pattern(symbol = "__nv_erfcinv", aliases = ["__nv_erfcinvf"])]
    cuda_erfcinv(x) => -exp(ret * ret) / FRAC_2_SQRT_PI * d(x);

    #[pattern(symbol = "__nv_normcdf", aliases = ["__nv_normcdff"])]
    cuda_normcdf(x) => FRAC_2_SQRT_PI / (2 * SQRT_2) * exp(-0.5 * x * x) * d(x);

    #[pattern(symbol = "__nv_normcdfinv", aliases = ["__nv_normcdfinvf"])]
    cuda_normcdfinv(x) => 2 * SQRT_2 / FRAC_2_SQRT_PI * exp(0.5 * ret * ret) * d(x);

    /// DLMF 10.29.3.
    #[pattern(symbol = "__nv_cyl_bessel_i0", aliases = ["__nv_cyl_bessel_i0f"])]
    cuda_i0(x) => __nv_cyl_bessel_i1(x) * d(x);

    /// DLMF 10.29.2.
    #[pattern(symbol = "__nv_cyl_bessel_i1", aliases = ["__nv_cyl_bessel_i1f"])]
    cuda_i1(x) => (if x == 0 { 0.5 } else { __nv_cyl_bessel_i0(x) - ret / x }) * d(x);
}
