// Threads of the caller's take gradients at once, and hand tapes to each other. ThreadSanitizer watches the derivatives.
// flags: -fsanitize=thread -Xclang -disable-llvm-passes
// libs: -fsanitize=thread -pthread
#include <pthread.h>

#include "check.h"

void enzyme_rules_release_tape(void);

enum { THREADS = 4, ROUNDS = 40, CELLS = 3000 };

static double descend(double value, const double *x, int depth) {
    return depth == 0 ? value : sin(descend(value * x[depth % SIZE], x, depth - 1));
}

// It needs arrays on the tape, its stack, a shadow on the heap and a free that is put off.
static double subject(double *x, int n) {
    double *cells = malloc(CELLS * sizeof *cells), sum = 0;
    for (int i = 0; i < CELLS; i++) cells[i] = x[i % n];
    for (int i = 1; i < CELLS; i++) cells[i] = 0.5 * sin(cells[i - 1]) * cells[i] + x[0];
    for (int i = 0; sum < 50; i++) sum += 1 + 0.01 * descend(cells[7 * i], x, n);
    free(cells);
    return sum;
}

static double slopes[SIZE];

typedef struct {
    double x[SIZE], dx[SIZE];
    Recorded recorded;
} Job;

static Job jobs[THREADS];
static pthread_barrier_t barrier;

static void begin(Job *job) {
    memcpy(job->x, START, sizeof job->x);
    memcpy(job->dx, SEEDS, sizeof job->dx);
}

static void compare(const Job *job) {
    for (int i = 0; i < SIZE; i++) EXPECT(job->dx[i], slopes[i]);
}

static void *work(void *argument) {
    Job *own = argument, *next = &jobs[(own - jobs + 1) % THREADS];
    for (int round = 0; round < ROUNDS; round++) {
        begin(own);
        __enzyme_autodiff(subject, own->x, own->dx, SIZE);
        compare(own);
        if (round % 8 == own - jobs) enzyme_rules_release_tape();

        double direction[SIZE] = {1};
        EXPECT(__enzyme_fwddiff(subject, own->x, direction, SIZE) + SEEDS[0], slopes[0]);
    }
    begin(own);
    own->recorded = __enzyme_augmentfwd(subject, own->x, own->dx, SIZE);
    pthread_barrier_wait(&barrier);
    __enzyme_reverse(subject, next->x, next->dx, SIZE, 1.0, next->recorded.tape);
    compare(next);
    return NULL;
}

int main(void) {
    for (int i = 0; i < SIZE; i++) slopes[i] = difference(subject, i);
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, &jobs[i]);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}
