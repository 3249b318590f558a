// Each request is refused with the text in the comment above its function.
#include "device.h"

// error: `total` is a variable of the whole grid
__device__ double total;
__device__ void by_name(double *x) { total = x[0] * x[0], __syncthreads(), x[1] = total; }

// error: `dynamic` is shared memory whose size is not known
extern __shared__ double dynamic[];
__device__ void unsized(double *x) { dynamic[threadIdx.x] = x[0], __syncthreads(), x[1] = dynamic[0]; }

// error: `llvm.nvvm.shfl.sync.down.f32`
__device__ void shuffled(double *x) { x[0] = __nvvm_shfl_sync_down_f32(-1, x[1], 1, 31); }

// error: `llvm.nvvm.shfl.sync.down.i32` moves the bits of an active value
__device__ int down(int word) { return __nvvm_shfl_sync_down_i32(-1, word, 1, 31); }
__device__ void shuffled_halves(double *x) {
    unsigned long bits = __builtin_bit_cast(unsigned long, x[1] * x[2]);
    x[0] = __builtin_bit_cast(double, (unsigned long)down(bits >> 32) << 32);
}

// error: an atomic operation on active values whose order matters
__device__ void running_sum(double *x) { x[1 + threadIdx.x] = __nvvm_atom_add_gen_d(x, x[1 + threadIdx.x]); }

// error: `llvm.nvvm.membar.gl` cannot be reversed
__device__ void fenced(double *x) { x[0] *= x[1], __nvvm_membar_gl(); }

// error: a barrier in inline assembly cannot be reversed
__device__ void assembled(double *x) {
    x[threadIdx.x] *= 2;
    asm volatile("bar.sync 1, 64;");
}

// error: `volatile` memory with active values
__device__ void in_lockstep(volatile double *x) { x[threadIdx.x] = x[threadIdx.x] * x[threadIdx.x + 1]; }

extern "C" __global__ void requests(double *x, double *dx) {
    __enzyme_fwddiff<void>((void *)by_name, x, dx);
    __enzyme_autodiff<void>((void *)unsized, x, dx);
    __enzyme_fwddiff<void>((void *)shuffled, x, dx);
    __enzyme_fwddiff<void>((void *)shuffled_halves, x, dx);
    __enzyme_fwddiff<void>((void *)running_sum, x, dx);
    __enzyme_autodiff<void>((void *)fenced, x, dx);
    __enzyme_autodiff<void>((void *)assembled, x, dx);
    __enzyme_autodiff<void>((void *)in_lockstep, x, dx);
}
