// Reverse mode copies records of the caller's whose types it cannot tell apart, and reads both them and the copies.
// plan: with handles, since its types are in doubt
#include "check.h"

typedef struct {
    int kind;
    union {
        double wide;
        float narrow[2];
        struct {
            int count;
            float weight;
        } counted;
        double *far;
    } as;
} Item;

enum { COUNT = 4 };

static OUTLINED double weigh(const Item *item) {
    switch (item->kind) {
    case 0: return item->as.wide;
    case 1: return item->as.narrow[0] * (double)item->as.narrow[1];
    case 2: return item->as.counted.count * (double)item->as.counted.weight + 1;
    default: return *item->as.far;
    }
}

// The second copy begins inside the padding.
static double squares(const Item *items, int n) {
    Item *copies = malloc(2 * n * sizeof(Item));
    memcpy(copies, items, n * sizeof(Item));
    double sum = 0;
    for (int i = 0; i < n; i++) {
        copies[n + i].kind = items[i].kind;
        memcpy((char *)&copies[n + i] + 5, (const char *)&items[i] + 5, sizeof(Item) - 9 + n);
        sum += weigh(&items[i]) * (weigh(&copies[i]) + weigh(&copies[n + i])) / 2;
    }
    free(copies);
    return sum;
}

static void fill(Item *items, const double *numbers, double *far) {
    memset(items, 0x55, COUNT * sizeof(Item));
    for (int i = 0; i < COUNT; i++) items[i].kind = i;
    items[0].as.wide = numbers[0];
    items[1].as.narrow[0] = numbers[1], items[1].as.narrow[1] = numbers[2];
    items[2].as.counted.count = 70000, items[2].as.counted.weight = numbers[3];
    *(items[3].as.far = far) = numbers[4];
}

int main(void) {
    // A weight of zero beside its count looks like an address. The second lane adds to a gradient that it has.
    const double values[] = {1.5, 2, 3, 0, 0.25}, before[2][5] = {{0}, {2.5, 2.0009765625, 0, 1, 4}};
    const double gradient[] = {3, 36, 24, 140000, 0.5};
    Item items[COUNT], shadows[2][COUNT];
    double far, d_far[2];
    fill(items, values, &far);
    for (int lane = 0; lane < 2; lane++) fill(shadows[lane], before[lane], &d_far[lane]);
    __enzyme_autodiff((void *)squares, enzyme_width, 2, items, shadows[0], shadows[1], COUNT);
    for (int lane = 0; lane < 2; lane++) {
        const Item *d = shadows[lane];
        double found[] = {d[0].as.wide, d[1].as.narrow[0], d[1].as.narrow[1], d[2].as.counted.weight, *d[3].as.far};
        for (int i = 0; i < 5; i++) EXPECT(found[i], before[lane][i] + gradient[i]);
        EXPECT(d[2].as.counted.count, 70000);
    }
}
