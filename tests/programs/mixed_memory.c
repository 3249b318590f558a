// Memory in which floats lie among other things: arrays in records, an arena, and rows behind their own table.
// valgrind
// flags: -fno-vectorize -fno-unroll-loops
#include "check.h"

typedef struct {
    int n;
    double a[5];
    const double *p;
    float w[4];
    double b[5];
    int k[3];
} S;

OUTLINED static void fill(S *s, const double *x, size_t n) {
    s->n = n - 1;
    s->p = x;
    for (int i = 0; i < s->n; i++) s->a[i] = x[i] * x[i + 1], s->b[i] = sin(x[i]);
    for (int i = 0; i + 1 < s->n; i++) s->w[i] = 0.25f * i;
    for (int i = 0; i + 2 < s->n; i++) s->k[i] = i + 1;
}

static double arrays_in_records(double *x, int count) {
    const size_t n = count;
    S s[3], t;
    fill(&s[0], x, n);
    s[1] = s[0];
    t = s[1];
    s[2] = t;
    double sum = 0;
    for (size_t j = 0; j < n; j++) {
        S *q = &s[j % 3];
        q->a[j % q->n] *= q->p[j];
        sum += q->a[(j + 1) % q->n] * q->b[q->k[j % 3]] * q->w[j % 4];
        s[(j + 1) % 3] = *q;
    }
    return sum;
}

typedef struct {
    char *base;
    size_t used;
} Arena;

OUTLINED static void *take(Arena *a, size_t bytes) {
    void *p = a->base + a->used;
    a->used += (bytes + 7) & ~7ul;
    return p;
}

typedef struct Node {
    struct Node *next;
    double *v;
    int len;
} Node;

static double arena(double *x, int count) {
    const size_t n = count;
    Arena a = {malloc(4096), 0};
    Node *head = 0;
    for (size_t i = 0; i + 2 < n; i++) {
        Node *m = take(&a, sizeof *m);
        m->len = 1 + i % 3;
        m->v = take(&a, m->len * 8);
        memcpy(m->v, x + i, m->len * 8);
        m->v[0] *= head ? head->v[0] : 1;
        m->next = head;
        head = m;
    }
    double s = 0;
    for (; head; head = head->next)
        for (int k = 0; k < head->len; k++) s = 0.5 * s + sin(head->v[k]);
    free(a.base);
    return s;
}

static double **matrix(size_t r, size_t c) {
    double **m = malloc(r * sizeof *m + r * c * sizeof **m);
    for (size_t i = 0; i < r; i++) m[i] = (double *)(m + r) + i * c;
    return m;
}

static double pivoted_rows(double *x, int count) {
    const size_t n = count;
    size_t r = n / 2;
    double **a = matrix(r, r), det = 1;
    void *al;
    if (posix_memalign(&al, 64, r * 8)) abort();
    double *b = al;
    for (size_t i = 0; i < r; i++) {
        b[i] = x[i];
        for (size_t j = 0; j < r; j++) a[i][j] = sin(x[i] * x[j + r] + i * j);
    }
    for (size_t k = 0; k < r; k++) {
        size_t p = k;
        for (size_t i = k; i < r; i++)
            if (fabs(a[i][k]) > fabs(a[p][k])) p = i;
        double *t = a[p];
        a[p] = a[k];
        a[k] = t;
        det *= a[k][k];
        for (size_t i = k + 1; i < r; i++) {
            double f = a[i][k] / a[k][k];
            b[i] -= f * b[k];
            for (size_t j = k; j < r; j++) a[i][j] -= f * a[k][j];
        }
    }
    det += b[r - 1];
    free(a);
    free(b);
    return det;
}

// The indices are gone by the time that the reverse sweep wants them.
static double retyped(double *x, int n) {
    void *block = malloc(n * sizeof(double));
    long *order = block;
    double sum = 0, *squares = block;
    for (int i = 0; i < n; i++) order[i] = (5 * i + 2) % n;
    for (int i = 0; i < n; i++) sum += sin(x[order[i]] + i);
    for (int i = 0; i < n; i++) squares[i] = x[i] * sum;
    for (int i = 0; i < n; i++) sum += squares[i] * squares[n - 1 - i];
    free(block);
    return sum;
}

int main(void) {
    CHECK(retyped);
    CHECK(arrays_in_records);
    CHECK(arena);
    CHECK(pivoted_rows);
}
