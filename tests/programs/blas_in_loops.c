// Rank-one updates that wait for the end of their loop, and copies that several calls share.
// libs: -lopenblas
// plan: rank-one updates gathered into matrix products
// valgrind
#include <complex.h>

#include "check.h"

enum { ROWS = 101, COLUMNS = 102, PLAIN = 111, TURNED = 112, ADJOINT = 113, UPPER = 121, LOWER = 122, STORED = 131, UNIT = 132 };
void cblas_dgemv(int, int, int, int, double, const double *, int, const double *, int, double, double *, int);
void cblas_zgemv(int, int, int, int, const void *, const void *, int, const void *, int, const void *, void *, int);
void cblas_dsymv(int, int, int, double, const double *, int, const double *, int, double, double *, int);
void cblas_dtrsv(int, int, int, int, int, const double *, int, double *, int);
void cblas_dscal(int, double, double *, int);
double cblas_ddot(int, const double *, int, const double *, int);

enum { ORDER = 12, LEAD = 13 };

// Batches hold six updates here. The sizes, the flags and the factor change on the way.
#define ITERATION(name, type, step)                                                       \
    static double name(double *x, int n) {                                                \
        type a[LEAD * ORDER], u[ORDER], v[ORDER] = {0};                                   \
        for (int i = 0; i < LEAD * ORDER; i++) a[i] = 0.2 * sin(x[i % n] * (i % 7 + 1)) + (i % (LEAD + 1) == 0) * UNITY; \
        for (int i = 0; i < ORDER; i++) u[i] = x[i % n];                                  \
        for (int t = 0; t < 3 * n; t++) {                                                 \
            int late = t > 11, m = t == 3 ? 4 : ORDER - (t > 14);                         \
            step;                                                                         \
            for (int i = 0; i < ORDER; i++) u[i] = 0.5 * u[i] + 0.2 * v[i];               \
        }                                                                                 \
        return u[1] + u[ORDER - 1];                                                       \
    }

#define UNITY 1
ITERATION(general, double, cblas_dgemv(late ? ROWS : COLUMNS, t % 2 ? PLAIN : TURNED, m, ORDER, t % 5, a, LEAD, u, -1, 0, v, 1))
ITERATION(symmetric, double, cblas_dsymv(ROWS, late ? UPPER : LOWER, m, x[0], a, LEAD, u, 1, 0.5, v, 1))
ITERATION(triangular, double, cblas_dtrsv(COLUMNS, LOWER, PLAIN, late ? UNIT : STORED, m, a, LEAD, u, 1))
ITERATION(changing, double, (cblas_dgemv(COLUMNS, PLAIN, m, m, 1, a, LEAD, u, 1, 0, v, 1), a[t] *= 0.5))
#undef UNITY
#define UNITY (1 + 0.5 * I)
static const double complex ALPHA = 0.5 - 0.7 * I, BETA = 0;
ITERATION(conjugated, double complex, cblas_zgemv(ROWS, late ? ADJOINT : PLAIN, m, m, &ALPHA, a, LEAD, u, 1, &BETA, v, 1))

static double shared(double *x, int n) {
    double first = cblas_ddot(n - 2, x, 1, x + 1, 1), second = cblas_ddot(n - 2, x, 1, x + 2, 1);
    double longer = cblas_ddot(n - 1, x, 1, x + 1, 1), spread = cblas_ddot(n / 2, x, 2, x + 1, 1);
    x[2] *= first;
    double changed = cblas_ddot(n / 2, x, 2, x + 1, 1);
    cblas_dscal(n / 2, second, x, 2);
    double scaled = cblas_ddot(n / 2, x, 2, x + 1, 1);
    x[1] = 0;
    return longer + spread * changed + scaled;
}

int main(void) {
    CHECK_REVERSE(general);
    CHECK_REVERSE(symmetric);
    CHECK_REVERSE(triangular);
    CHECK_REVERSE(changing);
    CHECK_REVERSE(conjugated);
    CHECK_SPLIT(general);
    CHECK(shared);
}
