// A stand-in for CUDA's driver that runs device IR which has been compiled for the host. Threads stand in for those of
// a block, and blocks run one after another. NVPTX's intrinsics have lost their `llvm.` to become the functions here.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sizes.h"

#define INTRINSIC(name) __asm__("nvvm." name)

double dynamic[DYNAMIC_BYTES / sizeof(double)];

static _Thread_local int thread;
static _Thread_local char *stack_top;
static int block;

#define REGISTER(function, name, value)                          \
    int function(void) INTRINSIC("read.ptx.sreg." name); \
    int function(void) { return value; }
REGISTER(thread_x, "tid.x", thread)
REGISTER(thread_y, "tid.y", 0)
REGISTER(thread_z, "tid.z", 0)
REGISTER(threads_x, "ntid.x", THREADS)
REGISTER(threads_y, "ntid.y", 1)
REGISTER(threads_z, "ntid.z", 1)
REGISTER(block_x, "ctaid.x", block)

// A thread that has left counts as having arrived, as on the device.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;
static int running, waiting, votes, result, turn;

static void open_if_complete(void) {
    if (!waiting || waiting < running) return;
    result = votes, waiting = votes = 0, turn++;
    pthread_cond_broadcast(&opened);
}

int count_votes(int barrier, _Bool vote) INTRINSIC("barrier.cta.red.popc.aligned.all");
int count_votes(int barrier, _Bool vote) {
    pthread_mutex_lock(&mutex);
    int arrival = turn;
    waiting++, votes += vote;
    open_if_complete();
    while (turn == arrival) pthread_cond_wait(&opened, &mutex);
    int count = result;
    pthread_mutex_unlock(&mutex);
    return count;
}

_Bool any_votes(int barrier, _Bool vote) INTRINSIC("barrier.cta.red.or.aligned.all");
_Bool any_votes(int barrier, _Bool vote) { return count_votes(barrier, vote); }

void synchronise(int barrier) INTRINSIC("barrier.cta.sync.aligned.all");
void synchronise(int barrier) { count_votes(barrier, 0); }

void fence(void) INTRINSIC("membar.cta");
void fence(void) {}

_Bool is_local(char *address) INTRINSIC("isspacep.local");
_Bool is_local(char *address) { return address > (char *)__builtin_frame_address(0) && address < stack_top; }

void __assertfail(const char *message, const char *file, unsigned line, const char *function, size_t character_size) {
    puts(message), exit(1);
}

static long live_blocks;
void *device_malloc(size_t bytes) {
    return __atomic_add_fetch(&live_blocks, 1, __ATOMIC_RELAXED), memset(malloc(bytes), 0xff, bytes);
}
void device_free(void *address) { __atomic_sub_fetch(&live_blocks, address != NULL, __ATOMIC_RELAXED), free(address); }

static void (*kernel)(void *, void *, void *, void *, int);
static void **given;

static void *run_thread(void *index) {
    thread = (long)index, stack_top = __builtin_frame_address(0);
    kernel(*(void **)given[0], *(void **)given[1], *(void **)given[2], *(void **)given[3], *(int *)given[4]);
    pthread_mutex_lock(&mutex);
    running--, open_if_complete();
    pthread_mutex_unlock(&mutex);
    return NULL;
}

int cuLaunchKernel(void *function, unsigned blocks, unsigned blocks_y, unsigned blocks_z, unsigned threads,
                   unsigned threads_y, unsigned threads_z, unsigned shared_bytes, void *stream, void **arguments,
                   void **extra) {
    pthread_t all[THREADS];
    kernel = function, given = arguments;
    for (block = 0; block < blocks; block++) {
        running = THREADS;
        memset(dynamic, 0xff, sizeof dynamic);
        for (long index = 0; index < THREADS; index++) pthread_create(&all[index], NULL, run_thread, (void *)index);
        for (long index = 0; index < THREADS; index++) pthread_join(all[index], NULL);
    }
    if (live_blocks) printf("the kernel leaves %ld blocks on the heap\n", live_blocks);
    return threads != THREADS || live_blocks;
}

int cuModuleGetFunction(void **function, void *module, const char *name) {
    return !(*function = dlsym(RTLD_DEFAULT, name));
}
int cuMemAlloc_v2(void **address, size_t bytes) { return !(*address = malloc(bytes)); }
int cuMemFree_v2(void *address) { return free(address), 0; }
int cuMemcpyHtoD_v2(void *to, const void *from, size_t bytes) { return memcpy(to, from, bytes), 0; }
int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) { return memcpy(to, from, bytes), 0; }
int cuInit(unsigned flags) { return 0; }
int cuDeviceGet(int *device, int number) { return *device = 0; }
int cuDevicePrimaryCtxRetain(void **context, int device) { return *context = NULL, 0; }
int cuCtxSetCurrent(void *context) { return 0; }
int cuCtxSetLimit(int limit, size_t value) { return 0; }
int cuCtxSynchronize(void) { return 0; }
int cuModuleLoad(void **module, const char *path) { return *module = NULL, 0; }
