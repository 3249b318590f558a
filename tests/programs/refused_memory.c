// What would silently lose a derivative.
// error: no derivative for `lshr` on the bits of a float
// error: no derivative for `llvm.bswap` on the bits of a float
// error: an active value is stored in memory that has no shadow
// error: nothing shows what type it holds
// error: `fread` overwrites values that have derivatives
#include "check.h"

static double rough_inverse_root(double *x, int n) {
    uint64_t word;
    double guess, square = x[0] * x[n - 1];
    memcpy(&word, &square, sizeof word);
    word = 0x5fe6eb50c7b537a9 - (word >> 1);
    memcpy(&guess, &word, sizeof word);
    return guess;
}

static double swapped_in_place(double *x, int n) {
    for (int i = 0; i < n; i++) {
        uint64_t word;
        memcpy(&word, &x[i], sizeof word);
        word = __builtin_bswap64(word);
        memcpy(&x[i], &word, sizeof word);
    }
    return x[0];
}

double *borrow(int count);

static double through_borrowed_memory(double *x, int n) {
    double *workspace = borrow(n);
    for (int i = 0; i < n; i++) workspace[i] = x[i] * x[i];
    return workspace[n / 2];
}

static void copy_bytes(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); }

static double read_over(double *x, FILE *file) {
    struct {
        long id;
        double value;
    } record = {1, x[0] * x[1]};
    return fread(&record, sizeof record, 1, file) * record.value;
}

void request(double *x, double *dx, void *to, void *d_to, void *from, void *d_from, size_t bytes) {
    __enzyme_autodiff((void *)rough_inverse_root, x, dx, SIZE);
    __enzyme_autodiff((void *)swapped_in_place, x, dx, SIZE);
    __enzyme_autodiff((void *)through_borrowed_memory, x, dx, SIZE);
    __enzyme_autodiff((void *)copy_bytes, to, d_to, from, d_from, bytes);
    __enzyme_autodiff((void *)read_over, x, dx, enzyme_const, stdin);
}

int main(void) {}
