// LLVM keeps some unions of a number and a pointer in values of pointer type, and others in doubles.
// valgrind
#include "check.h"

typedef union {
    const double *link;
    double number;
} Word;

typedef struct {
    int is_link;
    Word word;
} Either;

static OUTLINED void set(Either *either, int is_link, double number, const double *link) {
    either->is_link = is_link;
    if (is_link) either->word.link = link;
    else either->word.number = number;
}

static double get(const Either *either) { return either->is_link ? *either->word.link : either->word.number; }

static double loaded_once(double *x, int n) {
    double sum = 0;
    for (int k = 0; k < 2; k++) {
        Either either;
        set(&either, x[k] > 0, x[2] * x[3], x + 4);
        for (int i = 0; i < n; i++) sum += sin(get(&either) * x[i]) * get(&either);
    }
    return sum;
}

static OUTLINED Either made(int depth, double *x) {
    if (depth == 0) return (Either){0, {.number = 1.5}};
    if (depth == 3) return (Either){1, {.link = x + 1}};
    Either before = made(depth - 1, x);
    return (Either){0, {.number = get(&before) * x[depth]}};
}

static OUTLINED double product(Either either, int depth, double *x) {
    if (depth == 0) return get(&either);
    return product(made(depth, x), depth - 1, x) * get(&either) + product(either, depth - 1, x);
}

static double passed_by_value(double *x, int n) { return product(made(n - 1, x), n - 2, x); }

static OUTLINED Word chosen(Word first, Word second, int which) { return which ? first : second; }

static double only_moved(double *x, int n) {
    Word words[SIZE + 2] = {{.link = x}, {.number = 0.25}};
    for (int i = 0; i < n; i++) words[i + 2] = chosen((Word){.number = x[i] * x[i]}, words[1], i != 2);
    double sum = *words[0].link;
    for (int i = 1; i < n + 2; i++) sum = sum * 0.5 + cos(words[i].number);
    return sum;
}

typedef struct {
    int is_link;
    union {
        double number;
        const double *link;
    };
} NumberFirst;

static double read_as_number(double *x, int n) {
    NumberFirst either = {x[0] > 0};
    for (int k = 0; k < 2; k++, either.is_link ^= 1) {
        if (either.is_link) either.link = x + 2;
        else either.number = x[1] * x[3];
        for (int i = 0; i < n; i++)
            for (int j = 0; j < 3; j++) x[i] *= cos(either.is_link ? *either.link : either.number);
    }
    return x[0];
}

// One of two unions is copied as a number. The calls keep them in memory.
static double chosen_as_number(double *x, int n) {
    Word first = {.link = x + 1}, second = {.link = x + 2}, copy;
    printf("%p %p\n", &first, &second);
    double product = first.number == second.number ? 0 : x[0];
    copy.number = (x[n - 1] > 0 ? &first : &second)->number;
    printf("%p\n", &copy);
    return product * *copy.link;
}

// The second union shows only when the copy of the first has been retyped.
static double copied_twice(double *x, int n) {
    Word last = {.number = x[0] * x[1]}, middle, first;
    if (n > 0) middle.link = &last.number, first.link = &middle.number;
    else middle.number = first.number = x[0];
    volatile Word *at = &first, copy;
    for (int i = 0; i < 2; i++) copy.number = at->number, at = (Word *)copy.link;
    return at->number;
}

int main(void) {
    CHECK(copied_twice);
    CHECK(chosen_as_number);
    CHECK(read_as_number);
    CHECK(loaded_once);
    CHECK(passed_by_value);
    CHECK(only_moved);
}
