// As much of CUDA as the tests need, so that they compile without its toolkit.
#pragma once

#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#include <__clang_cuda_builtin_vars.h>

extern "C" __device__ double __nv_sin(double), __nv_rhypot(double, double);
extern "C" __device__ float __nv_expf(float);

extern __device__ int enzyme_dup, enzyme_const, enzyme_width;
template <class Result, class... Arguments> __device__ Result __enzyme_autodiff(void *, Arguments...);
template <class Result, class... Arguments> __device__ Result __enzyme_fwddiff(void *, Arguments...);
template <class Result, class... Arguments> __device__ Result __enzyme_augmentfwd(void *, Arguments...);
template <class Result, class... Arguments> __device__ Result __enzyme_reverse(void *, Arguments...);

__device__ inline void atomicAdd(double *to, double term) { __nvvm_atom_add_gen_d(to, term); }
__device__ inline int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
