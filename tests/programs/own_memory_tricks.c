// What C programs do with raw memory: pools, aligned blocks, rows behind their pointers, boxes and byte loops.
#include "check.h"

static char pool[4096];
static size_t used;

static void *take(size_t bytes) {
    void *block = pool + used;
    used += (bytes + 15) & ~15ul;
    return block;
}

typedef struct Node {
    struct Node *next;
    int key;
    double value;
} Node;

static double pooled(double *x, int n) {
    Node *list = 0;
    used = 0;
    for (int i = 0; i < n; i++) {
        Node *node = take(sizeof *node);
        *node = (Node){list, i, x[i] * x[i]};
        list = node;
    }
    double *sines = take(n * sizeof *sines), sum = 0;
    for (; list; list = list->next) sines[list->key] = sin(list->value);
    for (int i = 0; i < n; i++) sum += sines[i] * sines[n - 1 - i];
    return sum;
}

static double aligned_by_hand(double *x, int n) {
    char *raw = malloc(n * sizeof *x + 72);
    double *row = (double *)(((uintptr_t)raw + 71) & ~(uintptr_t)63), sum = 0;
    ((void **)row)[-1] = raw;
    for (int i = 0; i < n; i++) row[i] = x[i] * x[0];
    for (int i = 0; i < n; i++) sum += row[i] * row[n - 1 - i];
    free(((void **)row)[-1]);
    return sum;
}

static double rows_in_one_block(double *x, int n) {
    double **rows = malloc(n * sizeof *rows + n * n * sizeof **rows), sum = 0;
    for (int i = 0; i < n; i++) rows[i] = (double *)(rows + n) + (n - 1 - i) * n;
    for (int i = 0; i < n * n; i++) rows[i / n][i % n] = sin(x[i / n]) * x[i % n];
    for (int i = 1; i < n; i++) sum += rows[i][i - 1] * rows[i - 1][i];
    free(rows);
    return sum;
}

static const uint64_t TAG = 0xfffc000000000000;

static OUTLINED double unboxed(uint64_t box) {
    double number;
    memcpy(&number, &box, sizeof box);
    return (box & TAG) == TAG ? *(double *)(box & ~TAG) : number;
}

static double boxed_in_nans(double *x, int n) {
    uint64_t boxes[SIZE];
    double product = 1;
    for (int i = 0; i < n; i++) {
        double number = x[i] * x[0];
        if (i % 2) boxes[i] = TAG | (uintptr_t)(x + i);
        else memcpy(boxes + i, &number, sizeof number);
    }
    for (int i = 0; i < n; i++) product *= unboxed(boxes[i]);
    return product;
}

static double copied_by_bytes(double *x, int n) {
    double copy[SIZE], sum = 0;
    char *to = (char *)copy, *from = (char *)x;
    for (size_t left = n * sizeof *x; left; left--) *to++ = *from++;
    for (int i = 0; i < n; i++) sum += copy[i] * x[(i + 1) % n];
    return sum;
}

typedef struct __attribute__((packed)) {
    int key;
    double value;
} Packed;

static double packed_and_swapped(double *x, int n) {
    Packed *all = malloc(n * sizeof *all);
    char held[sizeof *all];
    double sum = 0;
    for (int i = 0; i < n; i++) all[i].key = i, all[i].value = x[i];
    memcpy(held, all, sizeof held), memcpy(all, all + n / 2, sizeof held), memcpy(all + n / 2, held, sizeof held);
    for (int i = 0; i < n; i++) sum += all[i].value * all[i].value * (i + all[i].key);
    free(all);
    return sum;
}

int main(void) {
    CHECK(packed_and_swapped);
    CHECK(pooled);
    CHECK(aligned_by_hand);
    CHECK(rows_in_one_block);
    CHECK(boxed_in_nans);
    CHECK(copied_by_bytes);
}
