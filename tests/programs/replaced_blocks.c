// A block from `malloc` has no size at its `free`, so its seeds are taken to fill it.
// valgrind
// may warn: its spare bytes count as seeds
#include "check.h"

typedef struct {
    int rows;
    double **row;
} Table;

static void square(Table *table) {
    double **row = malloc(table->rows * sizeof *row);
    for (int i = 0; i < table->rows; i++) {
        row[i] = malloc(2 * sizeof **row);
        for (int j = 0; j < 2; j++) row[i][j] = table->row[i][j] * table->row[i][j];
        free(table->row[i]);
    }
    free(table->row);
    table->row = row;
}

static double append(double **numbers, int n) {
    *numbers = realloc(*numbers, (n + 1) * sizeof **numbers);
    return (*numbers)[n] = (*numbers)[0] * (*numbers)[1];
}

// Only one element shows its type, and the length of the copy says that all are alike.
static void scale_second(double **numbers, int n) {
    double *copy = memcpy(malloc(n * sizeof *copy), *(void **)numbers, n * sizeof *copy);
    copy[1] *= 3;
    free(*(void **)numbers);
    *(void **)numbers = copy;
}

static double *pair(double first, double second) {
    double *block = calloc(2, sizeof *block);
    block[0] = first, block[1] = second;
    return block;
}

static Table table(double first, double second) {
    Table made = {2, calloc(2, sizeof *made.row)};
    made.row[0] = pair(0, first), made.row[1] = pair(second, 0);
    return made;
}

int main(void) {
    Table tables[3] = {table(2, 3), table(1, 10), table(5, 0)};
    __enzyme_autodiff((void *)square, enzyme_width, 2, enzyme_dup, tables, tables + 1, tables + 2);
    EXPECT(tables[1].row[0][1], 4), EXPECT(tables[1].row[1][0], 60), EXPECT(tables[2].row[0][1], 20);
    for (int i = 0; i < 3; i++) free(tables[i].row[0]), free(tables[i].row[1]), free(tables[i].row);

    double *x = pair(2, 3), *dx = pair(10, 0);
    __enzyme_autodiff((void *)append, &x, &dx, 2);
    EXPECT(dx[0], 13), EXPECT(dx[1], 2), EXPECT(dx[2], 0);
    __enzyme_autodiff((void *)scale_second, &x, &dx, 3);
    EXPECT(dx[0], 13), EXPECT(dx[1], 6);
    free(x), free(dx);
}
