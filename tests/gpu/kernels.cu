// Device functions from `x` to `y`, each with kernels for itself and its derivatives. host.c launches them.
#include "device.h"
#include "sizes.h"

// Neighbours read the same numbers, also across blocks, and the last threads have nothing to do.
__device__ void stencil(const double *x, double *y, int n) {
    int i = global_index();
    if (i + 3 >= n) return;
    y[i] = __nv_sin(x[i] * x[i + 1]) * x[0] + __nv_rhypot(x[i + 2], x[i]);
}

__device__ void tree(const double *x, double *y, int n) {
    __shared__ double partial[THREADS];
    int own = threadIdx.x;
    partial[own] = x[global_index()] * x[n - 1 - global_index()];
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (own < half) partial[own] = __nv_sin(partial[own]) + partial[own + half];
    }
    if (own == 0) atomicAdd(y, partial[0] * partial[0]);
}

__constant__ float WEIGHTS[4] = {0.5, 0.25, -0.75, 1};

struct Body {
    double place, mass;
};

// The tile is overwritten, so what is read from it goes on the tape. Records are copied whole.
__device__ void tiles(const double *x, double *y, int n) {
    __shared__ Body tile[THREADS];
    double place = x[global_index()], force = 0;
    for (int first = 0; first < n; first += 2 * blockDim.x) {
        tile[threadIdx.x] = ((const Body *)(x + first))[threadIdx.x];
        __syncthreads();
        for (int j = 0; j < blockDim.x; j++) {
            Body other = tile[j];
            force += WEIGHTS[j % 4] * other.mass / (1 + (other.place - place) * (other.place - place));
        }
        if (__nvvm_bar0_or(force > 1e9)) break;
    }
    y[global_index()] = force;
}

__device__ double chain(double value, int depth) { return depth ? __nv_sin(chain(value, depth - 1)) * value : value; }

// Each thread has its own trip counts, and most tapes outgrow their first chunk.
__device__ void divergent(const double *x, double *y, int n) {
    int i = global_index();
    double state = x[i], window[4] = {1, 1, 1, 1};
    for (int step = 0; step < 20 * i; step++)
        window[step % 4] = state = 0.5 * __nv_sin(state + window[(step + i) % 4]) + x[i];
    for (unsigned hash = i + 1; hash != 1; hash = hash % 2 ? 3 * hash + 1 : hash / 2)
        state = __nv_sin(state) + 0.3 * x[i];
    y[i] = state * chain(x[(i + 1) % n], i % 5);
}

// The function that is differentiated gets its shared memory and its local arrays from the kernel.
__device__ void rotate(const double *own, double *ring, double *y) {
    ring[threadIdx.x] = own[0] * own[1];
    __syncthreads();
    y[global_index()] = ring[(threadIdx.x + 1) % blockDim.x] * ring[0];
}

// Two requests in a row use the same shadow, and some threads have left.
__device__ void partial(const double *x, double *y, int n) {
    __shared__ float factors[THREADS];
    __shared__ double products[THREADS];
    factors[threadIdx.x] = __nv_expf(0.1f * threadIdx.x);
    products[threadIdx.x] = x[global_index()] * x[0];
    __syncthreads();
    y[global_index()] += products[(threadIdx.x + 1) % STAYING] * factors[0] * x[global_index()];
    __syncthreads();
}

#define KERNEL(name) extern "C" __global__ void name(double *x, double *y, double *dx, double *dy, int n)
#define DUPLICATED enzyme_dup, x, dx, enzyme_dup, y, dy

// The second lane of each shadow follows the first.
#define KERNELS(f, prelude)                                                                           \
    KERNEL(f##_value) { prelude f(x, y, n); }                                                         \
    KERNEL(f##_tangent) { prelude __enzyme_fwddiff<void>((void *)f, DUPLICATED, n); }                 \
    KERNEL(f##_gradient) {                                                                            \
        prelude __enzyme_autodiff<void>((void *)f, enzyme_width, 2, x, dx, dx + n, y, dy, dy + n, n); \
    }

KERNELS(stencil, )
KERNELS(tree, )
KERNELS(tiles, )
KERNELS(divergent, )
KERNELS(partial, if (threadIdx.x >= STAYING) return; for (int again = 0; again < 2; again++))

// The same function, with its sweeps apart.
KERNEL(split_value) { tiles(x, y, n); }
KERNEL(split_tangent) { __enzyme_fwddiff<void>((void *)tiles, DUPLICATED, n); }
KERNEL(split_gradient) {
    for (int lane = 0; lane < 2; lane++, dx += n, dy += n) {
        void *tape = __enzyme_augmentfwd<void *>((void *)tiles, DUPLICATED, n);
        __enzyme_reverse<void>((void *)tiles, DUPLICATED, n, tape);
    }
}

extern __shared__ double dynamic[];

KERNEL(given_value) {
    double own[2] = {x[global_index()], 2};
    rotate(own, dynamic, y);
}

KERNEL(given_tangent) {
    double own[2] = {x[global_index()], 2}, tangents[2] = {dx[global_index()], 0};
    __enzyme_fwddiff<void>((void *)rotate, own, tangents, dynamic, dynamic + THREADS, y, dy);
}

KERNEL(given_gradient) {
    for (int lane = 0; lane < 2; lane++, dx += n, dy += n) {
        double own[2] = {x[global_index()], 2}, adjoints[2] = {0, 0};
        dynamic[THREADS + threadIdx.x] = 0;
        __enzyme_autodiff<void>((void *)rotate, own, adjoints, dynamic, dynamic + THREADS, y, dy);
        dx[global_index()] += adjoints[0];
    }
}
