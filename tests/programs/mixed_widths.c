// Copies whose bytes are a `float` now and a `double` then, and floats that are moved byte by byte.
#include "check.h"

typedef struct {
    int is_wide;
    union {
        float narrow;
        double wide;
    };
} Number;

static OUTLINED Number number(double x, int is_wide) {
    Number made = {is_wide};
    if (is_wide) made.wide = x;
    else made.narrow = x;
    return made;
}

static OUTLINED double value(Number n) { return n.is_wide ? n.wide : n.narrow; }

static double copied_and_read_twice(double *x, int n) {
    Number first[SIZE], second[SIZE];
    double sum = 0;
    for (int i = 0; i < n; i++) first[i] = number(x[i], i % 2);
    memcpy(second, first, n * sizeof *first);
    for (int i = 0; i < n / 2; i++) {
        Number kept = second[i];
        second[i] = second[n - 1 - i], second[n - 1 - i] = kept;
    }
    for (int i = 0; i < n; i++) sum += value(first[i]) * value(second[i]) * (i + 1);
    return sum;
}

typedef struct {
    int kind;
    union {
        float pair[2];
        double wide;
        const double *link;
    };
} Term;

static double moved(double *x, int n) {
    Term *terms = NULL;
    double sum = 0;
    for (int i = 0; i < n; i++) {
        terms = realloc(terms, (i + 1) * sizeof *terms);
        memmove(terms + 1, terms, i * sizeof *terms);
        terms->kind = i % 3;
        if (i % 3 == 0) terms->pair[0] = x[i], terms->pair[1] = x[i + 1];
        else if (i % 3 == 1) terms->wide = x[i] * x[0];
        else terms->link = x + i;
    }
    for (Term *term = terms; term < terms + n; term++)
        sum += term->kind == 0 ? term->pair[0] * term->pair[1] : term->kind == 1 ? term->wide : *term->link * x[1];
    free(terms);
    return sum;
}

typedef struct {
    int bytes;
    void *items;
} Tensor;

static OUTLINED Tensor clone(Tensor from, int n) {
    return (Tensor){from.bytes, memcpy(malloc(n * from.bytes), from.items, n * from.bytes)};
}

static OUTLINED double item(Tensor t, int i) { return t.bytes == 4 ? ((float *)t.items)[i] : ((double *)t.items)[i]; }

static double of_either_type(double *x, int n) {
    double sum = 0;
    for (int bytes = 4; bytes < n + 3; bytes += 4) {
        Tensor first = {bytes, malloc(n * bytes)};
        for (int i = 0; i < n; i++)
            if (bytes == 4) ((float *)first.items)[i] = x[i];
            else ((double *)first.items)[i] = x[i];
        Tensor second = clone(first, n - 1);
        sum += item(second, 0) * item(second, n - 2);
        free(first.items), free(second.items);
    }
    return sum;
}

static void swap(void *first, void *second, size_t bytes) {
    for (unsigned char *a = first, *b = second; bytes--; a++, b++) {
        unsigned char kept = *a;
        *a = *b, *b = kept;
    }
}

static double sorted_by_bytes(double *x, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j + 1 < n; j++)
            if (x[j] > x[j + 1]) swap(x + j, x + j + 1, n + 2);
    return x[0] * x[2];
}

static OUTLINED void copy(void *to, const void *from, size_t bytes) {
    while (bytes--) ((char *)to)[bytes] = ((const char *)from)[bytes];
}

static double records_by_bytes(double *x, int n) {
    struct {
        double key;
        int count;
    } records[SIZE];
    for (int i = 0; i < n; i++) records[i].key = x[i] * x[0], records[i].count = i;
    for (int i = 0; i < n; i++)
        for (int j = 0; j + 1 < n; j++)
            if (records[j].key > records[j + 1].key) swap(records + j, records + j + 1, n + 10);
    copy(records + n / 2, records, n + 10);
    return records[1].key * records[3].key * records[4].key * records[2].count;
}

static double cleared_by_bytes(double *x, int n) {
    double pair[] = {x[0], x[1]}, product = pair[0] * pair[1];
    for (volatile char *byte = (char *)pair; byte < (char *)pair + n + 2; byte++) *byte = 0;
    return product + pair[0] + pair[1];
}

// An optimiser unrolls a swap whose size it knows.
static OUTLINED void swap_pairs(double *first, double *second) { swap(first, second, 2 * sizeof *first); }

static double unrolled(double *x, int n) {
    swap_pairs(x, x + n / 2);
    return x[0] * sin(x[4]);
}

// Only the length of the copy shows which member it takes.
static double as_long_as_needed(double *x, int n) {
    union {
        float narrow;
        double wide;
    } first, second;
    if (n % 2) first.wide = x[1];
    else first.narrow = x[0];
    memcpy(&second, &first, n % 2 ? 8 : n - 2);
    return n % 2 ? second.wide : 3 * second.narrow;
}

// Differences of `float`s are too rough, so forward mode is held against a formula, and reverse mode against that.
#define AGREE(f, first)                                                                        \
    {                                                                                          \
        double x[SIZE], dx[SIZE] = {0};                                                        \
        memcpy(x, START, sizeof x);                                                            \
        __enzyme_autodiff((void *)f, x, dx, SIZE);                                             \
        for (int i = 0; i < SIZE; i++) {                                                       \
            double direction[SIZE] = {0};                                                      \
            direction[i] = 1;                                                                  \
            double slope = __enzyme_fwddiff((void *)f, x, direction, SIZE);                    \
            expect_at(__LINE__, "the gradient", i, 1e-1 * dx[i], 1e-1 * slope);                \
            if (i == 0) EXPECT(1e-1 * slope, 1e-1 * (first));                                  \
        }                                                                                      \
    }

int main(void) {
    AGREE(copied_and_read_twice, 7 * START[5]);
    AGREE(moved, 2 * START[1] + START[4]);
    AGREE(of_either_type, 2 * START[4]);
    AGREE(as_long_as_needed, 3);
    CHECK(sorted_by_bytes);
    CHECK(records_by_bytes);
    CHECK(cleared_by_bytes);
    CHECK(unrolled);
}
