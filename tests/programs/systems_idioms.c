// Ways of handling memory that interpreters, parsers and old libraries have.
// valgrind
#include "check.h"

void *(*allocate_hook)(size_t) = malloc;
void (*free_hook)(void *) = free;

static double through_hooks(double *x, int n) {
    double *sines = allocate_hook(n * sizeof *x), sum = 0;
    for (int i = 0; i < n; i++) sines[i] = sin(x[i]);
    for (int i = 1; i < n; i++) sum += sines[i] * sines[i - 1];
    free_hook(sines);
    return sum;
}

static double rebased(double *x, int n) {
    size_t room = 1;
    double *stack = malloc(sizeof *x), *top = stack;
    for (int i = 0; i < n; i++) {
        if (top == stack + room) {
            uintptr_t old = (uintptr_t)stack, inner = (uintptr_t)top;
            stack = realloc(stack, (room *= 2) * sizeof *x);
            top = (double *)(inner + ((uintptr_t)stack - old));
        }
        *top++ = x[i] * x[0];
    }
    double product = top[-1] * stack[1];
    free(stack);
    return product;
}

typedef struct {
    uintptr_t base, used;
} Arena;

static OUTLINED void *take(Arena *arena, size_t bytes) {
    uintptr_t address = (arena->base + arena->used + 7) & -8;
    arena->used = address + bytes - arena->base;
    return (void *)address;
}

static double text_in_arena(double *x, int n) {
    Arena arena = {(uintptr_t)malloc(256), 0};
    char *name = take(&arena, 5);
    double *squares = take(&arena, n * sizeof *x), *first = take(&arena, sizeof *x), sum = 0;
    for (int i = 0; i < n; i++) squares[i] = x[i] * x[i];
    *first = x[0];
    snprintf(name, 5, "x%d", n);
    sscanf("yz", "%2s", name + 2);
    for (int i = 0; i < n; i++) sum += squares[i] * *first * strlen(name);
    free((void *)arena.base);
    return sum;
}

typedef struct {
    uintptr_t children[2];
    double key;
} Branch;

// The lowest bit of a link flips whenever a search passes.
static uintptr_t insert(uintptr_t link, Branch *new) {
    Branch *branch = (Branch *)(link & -2);
    if (!branch) return (uintptr_t)new;
    uintptr_t *child = &branch->children[new->key > branch->key];
    *child = insert(*child, new) | (~*child & 1);
    return (uintptr_t)branch;
}

static double fold(uintptr_t link, double sum) {
    Branch *branch = (Branch *)(link & -2);
    return branch ? fold(branch->children[1], cos(fold(branch->children[0], sum)) * branch->key + (link & 1)) : sum;
}

static double flagged_links(double *x, int n) {
    Branch branches[SIZE] = {0};
    uintptr_t root = 0;
    for (int i = 0; i < n; i++) branches[i].key = x[i], root = insert(root, branches + i);
    return fold(root, 0);
}

typedef struct {
    uintptr_t neighbours;
    double value;
} Link;

static double xor_list(double *x, int n) {
    Link links[SIZE], *before = NULL;
    double sum = 0;
    for (int i = 0; i < n; i++)
        links[i] = (Link){(uintptr_t)(i ? links + i - 1 : NULL) ^ (uintptr_t)(i + 1 < n ? links + i + 1 : NULL), x[i]};
    for (Link *link = links, *next; link; before = link, link = next) {
        next = (Link *)(link->neighbours ^ (uintptr_t)before);
        sum = sin(sum) + link->value;
    }
    return sum;
}

static OUTLINED char *append(char *buffer, size_t *length, const void *item, size_t bytes) {
    buffer = realloc(buffer, *length + bytes);
    memcpy(buffer + *length, item, bytes);
    *length += bytes;
    return buffer;
}

// No float in the message is aligned.
static double in_message(double *x, int n) {
    size_t length = 0;
    char *message = append(NULL, &length, &n, sizeof n);
    double sum = 0, item;
    for (int i = 0; i < n; i++) item = x[i] * x[1], message = append(message, &length, &item, sizeof item);
    for (size_t at = sizeof n; at < length; at += sizeof item) memcpy(&item, message + at, sizeof item), sum = sin(sum) + item;
    free(message);
    return sum;
}

typedef struct Value {
    enum { WIDE, NARROW, REFERENCE, SHORT } kind;
    union {
        double wide;
        float narrow;
        struct Value *reference;
        short shorts[4];
    };
} Value;

static double number(Value value) {
    if (value.kind == SHORT) return value.shorts[3];
    return value.kind == WIDE ? value.wide : value.kind == NARROW ? value.narrow : number(*value.reference);
}

static Value wide(double x) { return (Value){WIDE, .wide = x}; }

static double value_stack(double *x, int n) {
    Value stack[SIZE], variable = wide(x[0] * x[1]);
    for (int i = 0; i < n; i++) stack[i] = wide(x[i]);
    stack[n - 2].kind = REFERENCE, stack[n - 2].reference = &variable;
    for (int i = n - 1; i > 0; i--) {
        stack[i - 1] = wide(cos(number(stack[i])) * number(stack[i - 1]));
        stack[i].kind = SHORT, stack[i].shorts[3] = 0x4000 + i;
    }
    return number(stack[0]) * number(stack[n - 1]) / 0x4000;
}

int main(void) {
    CHECK(through_hooks);
    CHECK(rebased);
    CHECK(text_in_arena);
    CHECK(flagged_links);
    CHECK(xor_list);
    CHECK(in_message);
    CHECK(value_stack);
}
