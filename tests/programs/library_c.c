// The C library, and habits of C programs.
// flags: -D_GNU_SOURCE
// valgrind
#include <pthread.h>
#include <search.h>

#include "check.h"

// The second number is missing, so its variable keeps its derivative.
static double scanned(double *x, int n) {
    double read[3] = {x[0], x[1], x[2]};
    int count;
    sscanf("2 1.5 none", "%d %lf %lf", &count, read, read + 1);
    return count * read[0] * read[1] * read[n - 4];
}

typedef struct {
    size_t length, capacity;
} Header;

static double *pushed(double *items, double item) {
    Header *header = items ? (Header *)items - 1 : calloc(1, sizeof *header + sizeof item);
    if (header->length == header->capacity) {
        header->capacity = header->capacity ? 2 * header->capacity : 1;
        header = realloc(header, sizeof *header + header->capacity * sizeof item);
    }
    items = (double *)(header + 1);
    items[header->length++] = item;
    return items;
}

static int order(const void *first, const void *second) { return *(double *)first != *(double *)second; }

static double growing(double *x, int n) {
    double *items = NULL, *twice = reallocarray(NULL, 2 * n, sizeof *x);
    for (int i = 0; i < n; i++) items = pushed(items, x[i] * x[0]);
    mempcpy(mempcpy(twice, items, n * sizeof *x), x, n * sizeof *x);
    size_t count = 2 * n;
    double *found = lfind(x + 1, twice, &count, sizeof *x, order), result = *found * found[-3];
    free((Header *)items - 1);
    free(twice);
    return result;
}

static double locked(double *x, int n) {
    struct {
        pthread_mutex_t lock;
        double product;
    } shared = {.product = x[0]};
    pthread_mutex_init(&shared.lock, NULL);
    for (int i = 0; i < n; i++) shared.product *= x[i];
    pthread_mutex_destroy(&shared.lock);
    return shared.product;
}

// What is left after rounding has the whole derivative.
static double reduced(double *x, int n) {
    volatile double shifted = 3 * x[n - 1] + 0x1.8p52;
    double nearest = shifted - 0x1.8p52, size = copysign(0x1p52, x[1]);
    return sin(3 * x[n - 1] - nearest) * (x[1] + size - size);
}

typedef struct {
    double value;
    char name[24];
} Named;

static void label(Named *named) {
    named->value *= named->value;
    strcpy(named->name, "the square of it");
}

int main(void) {
    CHECK(scanned);
    CHECK(growing);
    CHECK(locked);
    CHECK(reduced);
    Named named = {3}, shadow = {1};
    __enzyme_autodiff(label, &named, &shadow);
    EXPECT(shadow.value, 6);
}
