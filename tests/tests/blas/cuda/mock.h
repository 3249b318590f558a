// A host library with the interface of CUDA. "Device" memory is mapped twice: the addresses that
// it hands out fault on any access, and the library itself works on the other mapping.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cuda.h"

enum { BLOCK = 4096, BLOCKS = 256 };
static char *device, *backing, in_use[BLOCKS];
struct cublasContext { int scalars_on_device; };

static void require(int condition, const char *message) {
    if (!condition) fprintf(stderr, "mock CUDA: %s\n", message), abort();
}

static int is_device(const void *address) {
    return device <= (const char *)address && (const char *)address < device + BLOCK * BLOCKS;
}

static void *array(const void *address) {
    require(is_device(address), "an array is not on the device");
    require(in_use[((const char *)address - device) / BLOCK], "an array has been freed");
    return backing + ((const char *)address - device);
}

// A scalar of the wrong kind faults here, or fails in `array`.
static void *scalar(cublasHandle_t handle, const void *address) {
    return handle->scalars_on_device ? array(address) : (void *)address;
}

static int coded(const char *letters, int code) {
    require(code >= 0 && code < (int)strlen(letters), "a flag is out of range");
    return letters[code];
}

static int cblas_code(const char *letters, int first, int letter) {
    require(letter && strchr(letters, letter), "a flag has an unknown letter");
    return first + (strchr(letters, letter) - letters);
}

static void count_leaks(void) {
    require(!memchr(in_use, 1, BLOCKS), "device memory has leaked");
}

int cudaMalloc(void **address, size_t bytes) {
    if (!device) {
        int file = memfd_create("device", 0);
        require(ftruncate(file, BLOCK * BLOCKS) == 0, "there is no memory");
        device = mmap(0, BLOCK * BLOCKS, PROT_NONE, MAP_SHARED, file, 0);
        backing = mmap(0, BLOCK * BLOCKS, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        atexit(count_leaks);
    }
    // The first block stays unused, because some kernels of OpenBLAS read just before their operands.
    char *slot = memchr(in_use + 1, 0, BLOCKS - 1);
    if (!slot || bytes > BLOCK) return 2;
    *slot = 1;
    *address = device + (slot - in_use) * BLOCK;
    memset(array(*address), 0xff, BLOCK);  // NaNs
    return 0;
}

int cudaFree(void *address) {
    if (address) in_use[((char *)array(address) - backing) / BLOCK] = 0;
    return 0;
}

int cudaMemcpy(void *to, const void *from, size_t bytes, int direction) {
    memcpy(direction == TO_DEVICE ? array(to) : to, direction == TO_HOST ? array(from) : from, bytes);
    return 0;
}

int cudaMemcpyAsync(void *to, const void *from, size_t bytes, int direction, void *stream) {
    return cudaMemcpy(to, from, bytes, direction);
}

int cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height, void *stream) {
    require(width <= pitch, "the rows overlap");
    for (size_t row = 0; row < height; row++) memset((char *)array(to) + row * pitch, byte, width);
    return 0;
}

int cudaMemsetAsync(void *to, int byte, size_t bytes, void *stream) {
    return cudaMemset2DAsync(to, bytes, byte, bytes, 1, stream);
}

int cudaStreamSynchronize(void *stream) { return 0; }
int cublasInit(void) { return 0; }
int cublasCreate_v2(cublasHandle_t *handle) { return !(*handle = calloc(1, sizeof **handle)); }
int cublasGetStream_v2(cublasHandle_t handle, void **stream) { return *stream = NULL, 0; }
int cublasSetPointerMode_v2(cublasHandle_t handle, int on_device) { return handle->scalars_on_device = on_device, 0; }
int cublasGetPointerMode_v2(cublasHandle_t handle, int *on_device) { return *on_device = handle->scalars_on_device, 0; }

// OpenBLAS would only print a line about an argument that cuBLAS rejects.
void xerbla_(const char *name, const int *position, size_t length) {
    fprintf(stderr, "mock CUDA: %.6s rejects its argument %d\n", name, *position);
    abort();
}

// The result of trmm starts as a copy of its operand.
static void *copied(void *to, long to_lead, const void *from, long from_lead, long m, long n, size_t size) {
    for (long j = 0; j < n; j++) memmove((char *)to + j * to_lead * size, (char *)from + j * from_lead * size, m * size);
    return to;
}
