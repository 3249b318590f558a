// A record that ends in a long array is copied whole, and elements far into it are used.
#include "check.h"

typedef struct {
    int count;
    double values[];
} Series;

typedef struct {
    int count;
    double values[1000];
} Table;

static volatile int LAST = 900;

static double from_series(Series **holder) {
    size_t bytes = sizeof(Series) + (*holder)->count * sizeof(double);
    Series *copy = malloc(bytes);
    memcpy(copy, *holder, bytes);
    copy->values[LAST] *= copy->values[LAST - 1];
    double result = copy->values[LAST] * copy->count;
    free(copy);
    return result;
}

static double from_table(Table **from, Table **to) {
    **to = **from;
    return (*to)->values[LAST] * (*to)->count;
}

int main(void) {
    static Table table = {1000}, shadow, copy, copys_shadow;
    table.values[899] = 2, table.values[900] = 3;
    void *volatile holders[] = {&table, &shadow, &copy, &copys_shadow};
    void *at = (void *)holders;
    __enzyme_autodiff(from_series, at, at + 8);
    EXPECT(shadow.values[899], 3000);
    EXPECT(shadow.values[900], 2000);
    __enzyme_autodiff(from_table, at, at + 8, at + 16, at + 24);
    EXPECT(shadow.values[900], 3000);
}
