// Heap memory that is freed before the reverse sweep needs it, and stack memory that is gone by then.
// valgrind
#include "check.h"

static double freed_each_turn(double *x, int n) {
    double y = 0.5;
    for (int turn = 1; turn <= n; turn++) {
        double *work = malloc(turn * sizeof *work);
        for (int i = 0; i < turn; i++) work[i] = x[i] + y;
        for (int i = 0; i < turn; i++) y += 0.1 * work[i] * work[turn - 1 - i];
        free(work);
    }
    return log(y * y + 1);
}

static double rows(double *x, int n) {
    double **table = malloc(n * sizeof *table), sum = 0;
    for (int i = 0; i < n; i++) {
        table[i] = calloc(n, sizeof **table);
        for (int j = 0; j <= i; j++) table[i][j] += x[i] * x[j];
    }
    for (int i = 0; i < n; i++) sum += table[i][i / 2] * table[n - 1][i] + table[0][i];
    for (int i = 0; i < n; i++) free(table[i]);
    free(table);
    return sum;
}

struct Link {
    struct Link *next;
    double value;
};

static double stack_of_links(double *x, int n) {
    struct Link *top = NULL;
    for (int i = 0; i < n; i++) {
        struct Link *link = malloc(sizeof *link);
        *link = (struct Link){top, top ? sin(top->value) * x[i] : x[i]};
        top = link;
    }
    double y = 1;
    for (struct Link *next; top; top = next) {
        next = top->next;
        y = y * top->value + 0.3;
        free(top);
    }
    return y;
}

static double growing(double *x, int n) {
    double *list = NULL;
    for (int i = 0; i < n; i++) {
        list = realloc(list, (i + 1) * sizeof *list);
        list[i] = i ? list[i - 1] * x[i] + list[0] : x[0];
    }
    double y = list[n - 1] * list[1];
    free(list);
    return y;
}

static double sized_at_run_time(double *x, int n) {
    double y = 0;
    for (int length = 2; length <= n; length++) {
        double window[length];
        for (int i = 0; i < length; i++) window[i] = x[i] * x[length - 1 - i];
        y += window[0] * window[length / 2];
    }
    return y;
}

int main(void) {
    CHECK(freed_each_turn);
    CHECK(rows);
    CHECK(stack_of_links);
    CHECK(growing);
    CHECK(sized_at_run_time);
}
