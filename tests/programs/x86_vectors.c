// Intrinsics and inline assembly of SSE and AVX2, and loops that the compiler vectorises with masks.
#include "check.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma")))

AVX2 static double masked(double *x, int n) {
    __m256i inside = _mm256_cmpgt_epi64(_mm256_set1_epi64x(n - 3), _mm256_set_epi64x(3, 2, 1, 0));
    __m256d tail = _mm256_maskload_pd(x + 3, inside);
    __m128d picked = _mm_mask_i32gather_pd(_mm_loadu_pd(x + 2), x, _mm_set_epi32(0, 0, 1, n - 1), _mm_loadu_pd(x), 8);
    _mm256_maskstore_pd(x + 3, inside, tail * _mm256_i64gather_pd(x, _mm256_set_epi64x(0, n - 2, 1, 0), 8));
    double work[16] = {0};
    for (int i = 0; i < 16; i++) work[i] = x[i % 4];
#pragma clang loop vectorize_width(4) interleave_count(1)
    for (int i = 0; i < n; i++)
        if (work[i] > 0) x[i] *= work[i];
    return picked[0] * picked[1] + tail[3];
}

AVX2 static double shuffled(double *x, int n) {
    __m256d a = _mm256_loadu_pd(x), b = _mm256_castsi256_pd(_mm256_lddqu_si256((void *)(x + 2)));
    a = _mm256_fmaddsub_pd(a, _mm256_permutevar_pd(b, _mm256_set_epi64x(n, n + 2, 2, n)), b);
    __m128d dot = _mm_dp_pd(_mm256_castpd256_pd128(a), _mm_loadu_pd(x + 4), 0x32);
    __m128d whole = _mm_round_sd(dot, dot, _MM_FROUND_FLOOR);
    return dot[0] + dot[1] * whole[1] + a[2] * a[3] * _mm256_floor_pd(b)[1];
}

// As Eigen has them.
AVX2 static double assembled(double *x, int n) {
    __m128d a = _mm_loadu_pd(x), b = _mm_loadu_pd(x + 2), c = _mm_loadu_pd(x + n - 2), least;
    __asm__("maxpd %1, %0" : "+x"(a) : "x"(b));
    __asm__("vminpd %1, %2, %0" : "=x"(least) : "x"(b), "x"(c));
    __asm__("vfmadd231pd %1, %2, %0" : "+x"(c) : "x"(a), "x"(least));
    return c[0] / c[1];
}

// Three steps of Newton's method leave nothing of the estimates' errors.
static double refined(double *x, int n) {
    __m128 narrow = _mm_cvtpd_ps(_mm_set_pd(x[n - 1], x[0]));
    double root = _mm_rsqrt_ss(narrow)[0], inverse = _mm_rcp_ps(narrow)[1];
    for (int i = 0; i < 3; i++) {
        root *= 1.5 - 0.5 * x[0] * root * root;
        inverse *= 2 - x[n - 1] * inverse;
    }
    return root * inverse;
}

__attribute__((target("avx512f"))) static double refined_widely(double *x, int n) {
    __m512d all = _mm512_maskz_loadu_pd((1 << n) - 1, x), estimates = _mm512_mask_rsqrt14_pd(all, 1, all);
    double root = estimates[0], inverse = _mm512_maskz_rcp14_pd(2, all)[1];
    for (int i = 0; i < 2; i++) {
        root *= 1.5 - 0.5 * x[0] * root * root;
        inverse *= 2 - x[1] * inverse;
    }
    return root * inverse * estimates[2];
}

static float estimates(float v) { return _mm_rsqrt_ps(_mm_set1_ps(v))[2] + _mm_rcp_ss(_mm_set_ss(v))[0]; }
float __enzyme_autodiff_float(void *, float);

int main(void) {
    CHECK(masked);
    CHECK(shuffled);
    CHECK(assembled);
    CHECK(refined);
    if (__builtin_cpu_supports("avx512f")) CHECK(refined_widely);
    EXPECT(fabs(__enzyme_autodiff_float(estimates, 4) + 0.125) < 1e-3, 1);
}
#else
int main(void) {}
#endif
