// BLAS calls in loops and callees, on operands and by-reference arguments that are overwritten afterwards.
// libs: -lopenblas
#include <cblas.h>

#include "check.h"

void dgemv_(const char *, const int *, const int *, const double *, const double *, const int *, const double *,
            const int *, const double *, double *, const int *);
void dposv_(const char *, const int *, const int *, double *, const int *, double *, const int *, int *, size_t);
void dgesv_(const int *, const int *, double *, const int *, int *, double *, const int *, int *);

static double recurrence(double *x, int n) {
    double a[4], state[2] = {x[0], x[1]}, next[2] = {0}, sum = 0;
    for (int step = 0; step < n; step++) {
        for (int k = 0; k < 4; k++) a[k] = x[(k + step) % n] * cos(next[k % 2]);
        cblas_dgemv(CblasRowMajor, step % 2 ? CblasTrans : CblasNoTrans, 2, 2, x[2], a, 2, state, 1, x[4], next, 1);
        cblas_dcopy(2, next, -1, state, 1);
        sum += cblas_dnrm2(2, state, 1);
    }
    return sum;
}

static OUTLINED void apply(char *flag, int *rows, int *columns, double *alpha, double *a, double *from, double *to) {
    int one = 1;
    double zero = 0;
    dgemv_(flag, rows, columns, alpha, a, rows, from, &one, &zero, to, &one);
    *flag = *flag == 'n' ? 't' : 'n';
    *alpha *= to[0];
}

static double changing_arguments(double *x, int n) {
    char flag = 'n';
    int rows = 2, columns = n / 2;
    double alpha = x[5], wide[3] = {x[0], x[3], 1}, narrow[2];
    apply(&flag, &rows, &columns, &alpha, x, wide, narrow);
    apply(&flag, &rows, &columns, &alpha, x, narrow, wide);
    rows = columns = 1;
    apply(&flag, &rows, &columns, &alpha, narrow, wide + 2, x);
    return alpha + wide[1];
}

static double same_array(double *x, int n) {
    double gram[4];
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, 2, 2, 3, 1, x, 2, x, 2, 0, gram, 2);
    cblas_daxpy(n, gram[1], x, 1, x, 1);
    cblas_dcopy(n, x, 1, x, 1);
    return cblas_ddot(n, x, 1, x, 1) + x[cblas_idamax(n, x, 1)];
}

static double odd_increments(double *x, int n) {
    double one = 1, total = x[0], shift = x[1] * x[2];
    cblas_daxpy(n, 0.5, &shift, 0, x, 1);
    cblas_daxpy(n, x[3], x, 1, &total, 0);
    cblas_dscal(n, total, x, -1);
    cblas_dscal(-n, total, x, 1);
    return total * cblas_ddot(n, x, 1, &one, 0) + cblas_ddot(n, x, 1, &shift, 0);
}

// The first factorisation fails, and the second is given a heavier diagonal.
static double retried(double *x, int n) {
    int two = 2, one = 1, info = 1, pivots[2];
    double a[4], b[2];
    for (double shift = 0; info; shift += 4) {
        a[0] = x[0] + shift, a[1] = a[2] = x[1], a[3] = x[2] + shift, b[0] = x[3], b[1] = x[4];
        dposv_("Upper", &two, &one, a, &two, b, &two, &info, 5);
    }
    dgesv_(&two, &one, x, &two, pivots, b, &two, &info);
    pivots[0] = pivots[1] = 0;
    return b[0] * b[1] + log(a[3]);
}

// With one right-hand side that is known beforehand, the adjoint is made of level 2.
static double one_column(double *x, int n) {
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasTrans, CblasNonUnit, 2, 1, 0.5, x, 2, x + 4, 2);
    cblas_dtrmm(CblasRowMajor, CblasRight, CblasUpper, CblasNoTrans, CblasUnit, 1, 2, x[2], x, 2, x + 4, 2);
    return x[4] * x[5];
}

int main(void) {
    CHECK(one_column);
    CHECK(recurrence);
    CHECK(changing_arguments);
    CHECK(same_array);
    CHECK(odd_increments);
    CHECK(retried);
}
