//! The intrinsics of `<immintrin.h>` that clang does not turn into ordinary vector instructions.
//! Those that work lane by lane are aliases of `fmax` and `fmin`, as are those of `<arm_neon.h>`.

crate::patterns! {
    pub(super) group ALL;

    #[pattern(symbol = "llvm.x86.sse3.hadd.pd")]
    hadd_pd(a: [f64; 2], b: [f64; 2]) -> [f64; 2] => [d(a[0]) + d(a[1]), d(b[0]) + d(b[1])];

    #[pattern(symbol = "llvm.x86.sse3.hadd.ps")]
    hadd_ps(a: [f32; 4], b: [f32; 4]) -> [f32; 4] => [
        d(a[0]) + d(a[1]), d(a[2]) + d(a[3]), d(b[0]) + d(b[1]), d(b[2]) + d(b[3])
    ];

    #[pattern(symbol = "llvm.x86.avx.hadd.pd.256")]
    hadd_pd256(a: [f64; 4], b: [f64; 4]) -> [f64; 4] => [
        d(a[0]) + d(a[1]), d(b[0]) + d(b[1]), d(a[2]) + d(a[3]), d(b[2]) + d(b[3])
    ];

    #[pattern(symbol = "llvm.x86.avx.hadd.ps.256")]
    hadd_ps256(a: [f32; 8], b: [f32; 8]) -> [f32; 8] => [
        d(a[0]) + d(a[1]), d(a[2]) + d(a[3]), d(b[0]) + d(b[1]), d(b[2]) + d(b[3]),
        d(a[4]) + d(a[5]), d(a[6]) + d(a[7]), d(b[4]) + d(b[5]), d(b[6]) + d(b[7])
    ];

    #[pattern(symbol = "llvm.x86.sse3.hsub.pd")]
    hsub_pd(a: [f64; 2], b: [f64; 2]) -> [f64; 2] => [d(a[0]) - d(a[1]), d(b[0]) - d(b[1])];

    #[pattern(symbol = "llvm.x86.sse3.hsub.ps")]
    hsub_ps(a: [f32; 4], b: [f32; 4]) -> [f32; 4] => [
        d(a[0]) - d(a[1]), d(a[2]) - d(a[3]), d(b[0]) - d(b[1]), d(b[2]) - d(b[3])
    ];

    #[pattern(symbol = "llvm.x86.avx.hsub.pd.256")]
    hsub_pd256(a: [f64; 4], b: [f64; 4]) -> [f64; 4] => [
        d(a[0]) - d(a[1]), d(b[0]) - d(b[1]), d(a[2]) - d(a[3]), d(b[2]) - d(b[3])
    ];

    #[pattern(symbol = "llvm.x86.avx.hsub.ps.256")]
    hsub_ps256(a: [f32; 8], b: [f32; 8]) -> [f32; 8] => [
        d(a[0]) - d(a[1]), d(a[2]) - d(a[3]), d(b[0]) - d(b[1]), d(b[2]) - d(b[3]),
        d(a[4]) - d(a[5]), d(a[6]) - d(a[7]), d(b[4]) - d(b[5]), d(b[6]) - d(b[7])
    ];

    #[pattern(symbol = "llvm.x86.sse3.addsub.pd")]
    addsub_pd(a: [f64; 2], b: [f64; 2]) -> [f64; 2] => [d(a[0]) - d(b[0]), d(a[1]) + d(b[1])];

    #[pattern(symbol = "llvm.x86.sse3.addsub.ps", aliases = ["llvm.x86.avx.addsub.pd.256"])]
    addsub_four(a: [Real; 4], b: [Real; 4]) -> [Real; 4] => [
        d(a[0]) - d(b[0]), d(a[1]) + d(b[1]), d(a[2]) - d(b[2]), d(a[3]) + d(b[3])
    ];

    #[pattern(symbol = "llvm.x86.avx.addsub.ps.256")]
    addsub_ps256(a: [f32; 8], b: [f32; 8]) -> [f32; 8] => [
        d(a[0]) - d(b[0]), d(a[1]) + d(b[1]), d(a[2]) - d(b[2]), d(a[3]) + d(b[3]),
        d(a[4]) - d(b[4]), d(a[5]) + d(b[5]), d(a[6]) - d(b[6]), d(a[7]) + d(b[7])
    ];

    /// At a tie the lane of b has the whole derivative.
    #[pattern(symbol = "llvm.x86.sse2.max.sd", aliases = ["llvm.x86.sse2.min.sd"])]
    extremum_sd(a: [f64; 2], b: [f64; 2]) -> [f64; 2] => [
        if ret[0] == b[0] { d(b[0]) } else { d(a[0]) }, d(a[1]) + 0 * d(b[1])
    ];

    /// At a tie the lane of b has the whole derivative.
    #[pattern(symbol = "llvm.x86.sse.max.ss", aliases = ["llvm.x86.sse.min.ss"])]
    extremum_ss(a: [f32; 4], b: [f32; 4]) -> [f32; 4] => [
        if ret[0] == b[0] { d(b[0]) } else { d(a[0]) },
        d(a[1]) + 0 * d(b[1]), d(a[2]) + 0 * d(b[2]), d(a[3]) + 0 * d(b[3])
    ];

    /// The derivative of 1 / sqrt(x), as accurate as the estimate.
    #[pattern(symbol = "llvm.x86.sse.rsqrt.ps", aliases = ["llvm.x86.avx.rsqrt.ps.256"])]
    estimate_rsqrt(x) => -0.5 * ret * ret * ret * d(x);

    /// The derivative of 1 / x, as accurate as the estimate.
    #[pattern(symbol = "llvm.x86.sse.rcp.ps", aliases = ["llvm.x86.avx.rcp.ps.256"])]
    estimate_reciprocal(x) => -ret * ret * d(x);

    #[pattern(
        symbol = "llvm.x86.sse41.blendvpd",
        aliases = ["llvm.x86.sse41.blendvps", "llvm.x86.avx.blendv.pd.256", "llvm.x86.avx.blendv.ps.256"],
    )]
    blendv(a, b, #[zero] mask) => if copysign(1, mask) < 0 { d(b) } else { d(a) };
}
