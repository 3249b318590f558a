// Copies whose types are in doubt, of which both ends are read. Reverse mode needs handles for them.
// plan: with handles, since its types are in doubt
// valgrind
#include "check.h"

static double byte_by_byte(double *x, int n) {
    volatile double first = x[0] * x[1], second;
    for (int i = 0; i < n + 2; i++) ((volatile char *)&second)[i] = ((volatile char *)&first)[i];
    return first * second;
}

typedef struct {
    int kind;
    union {
        double wide;
        float narrow[2];
        double *far;
    } as;
} Item;

static OUTLINED double weigh(const Item *item) {
    return item->kind == 0 ? item->as.wide : item->kind == 1 ? item->as.narrow[0] * (double)item->as.narrow[1] : *item->as.far;
}

// Its `float`s are constant, which keeps finite differences exact enough.
static double three_members(double *x, int n) {
    Item *items = malloc(2 * n * sizeof(Item));
    for (int i = 0; i < n; i++) {
        items[i].kind = i % 3;
        if (i % 3 == 0) items[i].as.wide = sin(x[i]) * x[1];
        if (i % 3 == 1) items[i].as.narrow[0] = i, items[i].as.narrow[1] = 2;
        if (i % 3 == 2) items[i].as.far = &x[i];
    }
    memcpy(items + n, items, n * sizeof(Item));
    double sum = 0;
    for (int i = 0; i < n; i++) sum += weigh(&items[i]) * weigh(&items[2 * n - 1 - i]);
    free(items);
    return sum;
}

// A copy of the caller's array goes the same way, and comes back into it.
static double there_and_back(double *x, int n) {
    double near[SIZE], far[SIZE];
    memcpy(near, x, n * sizeof(double));
    for (int i = 0; i < 8 * n; i++) ((volatile char *)far)[i] = ((volatile char *)near)[i];
    far[0] *= near[1];
    far[4] = -far[4];
    memcpy(x, far, (n - 1) * sizeof(double));
    return near[2] * far[2] * far[5];
}

// What an earlier call has left in a global is constant.
static double from_last_call(double *x, int n) {
    static volatile double kept[2];
    double before = kept[1];
    kept[0] = x[0] * x[1];
    for (int i = 0; i < n + 2; i++) ((volatile char *)&kept[1])[i] = ((volatile char *)&kept[0])[i];
    return kept[0] * kept[1] + before;
}

// All but the first byte of a record wait in a place where its `double` is not aligned.
static double shifted_rest(double *x, int n) {
    struct {
        char tag;
        double value;
    } first = {1, x[0] * x[1]}, second;
    _Alignas(8) char rest[15];
    volatile double third;
    memcpy(rest, (char *)&first + 1, sizeof rest);
    __asm__ volatile("" ::"r"(rest) : "memory");
    memcpy((char *)&second + 1, rest, sizeof rest);
    for (int i = 0; i < n + 2; i++) ((volatile char *)&third)[i] = ((volatile char *)&second.value)[i];
    return first.value * second.value * third;
}

static double both_widths(double *x, int n) {
    Item items[4];
    for (int i = 0; i < 2; i++) {
        items[i].kind = (n + i) % 2;
        if (items[i].kind) items[i].as.narrow[0] = x[0], items[i].as.narrow[1] = x[1];
        else items[i].as.wide = x[2];
    }
    memcpy(items + 2, items, n / 3 * sizeof(Item));
    return weigh(&items[0]) * weigh(&items[2]) + weigh(&items[1]) * weigh(&items[3]);
}

int main(void) {
    CHECK(byte_by_byte);
    CHECK(three_members);
    CHECK(there_and_back);
    CHECK(shifted_rest);
    for (int round = 0; round < 2; round++) {
        double x[2] = {2, 3}, dx[2] = {0};
        __enzyme_autodiff((void *)from_last_call, x, dx, SIZE);
        EXPECT(dx[0], 36);
    }
    // These are exact as `float`s. The function is x2² + (x0 x1)².
    double x[3] = {0.5, 3, 1.25}, first[3] = {0}, second[3] = {0};
    __enzyme_autodiff((void *)both_widths, enzyme_width, 2, x, first, second, SIZE);
    for (int i = 0; i < 3; i++) {
        EXPECT(first[i], ((double[]){9, 1.5, 2.5})[i]);
        EXPECT(second[i], first[i]);
    }
}
