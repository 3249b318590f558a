// What every generated program may use. The includer defines `real`, `single` and their functions.
#ifdef __cplusplus
extern "C" {
#endif
void *calloc(__SIZE_TYPE__, __SIZE_TYPE__), *realloc(void *, __SIZE_TYPE__);
void *malloc(__SIZE_TYPE__), free(void *), *memset(void *, int, __SIZE_TYPE__);
void *memcpy(void *, const void *, __SIZE_TYPE__), *memmove(void *, const void *, __SIZE_TYPE__);
#ifdef __cplusplus
}
#endif

static const real CONSTANTS[8] = {0.9, -0.35, 0.15, 1.1, -0.8, 0.55, -1.05, 0.4};

typedef struct {
    int index;
    real pair[2];
    real *target;
    real weight;
} Item;

typedef struct Link {
    struct Link *next;
    real value;
} Link;

static __attribute__((noinline)) void move_bytes(void *to, const void *from, __SIZE_TYPE__ size) { memmove(to, from, size); }

static __attribute__((noinline)) Item turned(Item item, real by) {
    real first = item.pair[0];
    item.pair[0] = sin(item.pair[1] * by);
    item.pair[1] = first * cos(item.target[item.index]);
    item.index = (item.index + 3) % 8;
    return item;
}

typedef struct {
    single narrow[3];
    short tag;
    real wide;
} Record;

static void fill(Record *record, real value) {
    for (int i = 0; i < 3; i++) record->narrow[i] = narrowed(sin(value * (double)(i + 1)));
    record->tag = 7;
    record->wide = value;
}

static real *grown(real first, int length) {
    real *array = (real *)calloc(2, sizeof(real));
    array[1] = first;
    return (real *)realloc(array, length * sizeof(real));
}

static Link *pushed(Link *top, real value) {
    Link *link = (Link *)malloc(sizeof(Link));
    link->next = top;
    link->value = value;
    return link;
}

static void release(Link *top) {
    for (Link *next; top; top = next) next = top->next, free(top);
}

typedef struct {
    int is_reference;
    // LLVM gives a union the type of its first member.
    union {
#ifdef REFERENCE_FIRST
        const real *reference;
        real number;
#else
        real number;
        const real *reference;
#endif
    };
} Either;

static __attribute__((noinline)) void set(Either *either, int is_reference, real number, const real *reference) {
    either->is_reference = is_reference;
    if (is_reference) either->reference = reference;
    else either->number = number;
}

static __attribute__((noinline)) Either same(Either either) { return either; }

static real get(const Either *either) { return either->is_reference ? *either->reference : either->number; }
