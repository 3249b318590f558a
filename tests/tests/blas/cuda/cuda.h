// What the cuBLAS test needs of the CUDA run time and of cuBLAS, and what its parts share.
#include <stddef.h>

typedef struct __attribute__((aligned(8))) { float x, y; } cuComplex;
typedef struct __attribute__((aligned(16))) { double x, y; } cuDoubleComplex;
typedef struct cublasContext *cublasHandle_t;
enum { TO_DEVICE = 1, TO_HOST = 2 };

int cudaMalloc(void **address, size_t bytes);
int cudaFree(void *address);
int cudaMemcpy(void *to, const void *from, size_t bytes, int direction);
int cublasInit(void);
int cublasCreate_v2(cublasHandle_t *handle);
int cublasSetPointerMode_v2(cublasHandle_t handle, int on_device);
int cublasGetPointerMode_v2(cublasHandle_t handle, int *on_device);

enum { OPERANDS = 5, FLAGS = 4 };

struct call {
    cublasHandle_t handle;
    int m, n, k, band, lead, step, code[FLAGS];
    char letter[FLAGS];
};

typedef void Entry(struct call *, void **x, void **dx);

struct subject {
    const char *name;
    // For each operand: `a` for an array, `s` for a scalar or a result.
    const char *operands;
    // The letters of each flag. That of cuBLAS's code 0 comes first, except that herk has no code 1.
    const char *flags[FLAGS];
    int single, has_handle;
    Entry *primal, *forward, *reverse;
};

extern const struct subject subjects[];
extern int enzyme_const, enzyme_dup;
void __enzyme_autodiff(void *, ...);
void __enzyme_fwddiff(void *, ...);
