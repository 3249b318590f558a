// The log of the forward sweep: the blocks that it makes and frees, and what pointers held before it wrote them.

typedef __SIZE_TYPE__ size_t;

#define HELPER static inline __attribute__((always_inline))
#define SHARED(name) __asm__("enzyme.heirs." name) __attribute__((weak))
#define STOP(text) (write(2, "enzyme-rules: " text "\n", sizeof "enzyme-rules: " text), abort())

void *calloc(size_t, size_t), free(void *);
size_t malloc_usable_size(void *);
long write(int, const void *, size_t);
_Noreturn void abort(void);

typedef struct Link Link;
typedef struct Step Step;

// How to free a block: with its size and its alignment, where the program gives those.
typedef struct {
    void (*call)(char *, size_t, size_t);
    size_t words[2];
} Disposal;

// Floats side by side, or one pointer with its link. `doubtful` is the size of the floats if they may be integers or
// addresses instead, which as floats would be subnormal.
typedef struct {
    size_t offset, bytes, doubtful;
    const Link *link;
} Run;

// A kind of pointer, and what it leads to. A vector's is followed by its end and the end of its capacity. Unless
// that `is_sure`, only the size with which its block is freed confirms it. In a union it may be a float instead.
// That of Rust's `Vec` `is_counted`: it lies between a capacity and a length.
struct Link {
    size_t is_vector, is_sure, is_union, is_counted, height, period, count;
    Run runs[];
};

// A pointer, and for a vector its two ends. A `Vec` has numbers of elements instead.
typedef struct {
    char *start, *end, *limit;
    size_t length, capacity;
} Ends;

// What is known of an address as the place of a pointer, and as the start of a block.
typedef struct Entry {
    char *address;
    struct Entry *next, *collision, *waiting;

    const Link *link;
    Ends old;
    char *old_primal;
    size_t stride;
    int is_passed_over, is_orphan;

    int is_born, is_dead, is_heir, is_reshaped;
    size_t traits;
    // The log's count at the birth or the death, and a digest of a Fortran array's bounds other than the last.
    size_t time, shape;
    // The size of an `element` is known once a `Vec` has asked whether this block has room.
    size_t bytes, inherited, element;
    char *capacity, *holder, *heir;
    const Link *contents;
    Disposal disposal;

    // For the shadow of an argument: the newest open tape that may replace its blocks.
    Step *step;
} Entry;

typedef struct {
    Entry *entries, **buckets;
    size_t count, room;
    Step *step;
} Log;

// Flang's, whose dimensions are a lower bound, an extent and a stride.
typedef struct {
    void *base;
    size_t element;
    int version;
    unsigned char rank;
    long dimensions[][3];
} Descriptor;

HELPER size_t least(size_t one, size_t other) { return one < other ? one : other; }

HELPER void *zeroed(size_t count, size_t bytes) {
    void *block = calloc(count, bytes);
    if (!block) STOP("a derivative ran out of memory");
    return block;
}

// Whether a float is not zero, and has the exponent of zero.
HELPER int is_subnormal(const char *place, size_t bytes) {
    size_t bits = 0;
    __builtin_memcpy(&bits, place, bytes);
    return bits && !(bits >> (bytes == 8 ? 52 : 23));
}

// The same, or a small negative integer. The NaNs that arithmetic makes lie further from zero.
HELPER int is_no_float(const char *place, size_t bytes) {
    size_t bits = -1;
    __builtin_memcpy(&bits, place, bytes);
    return is_subnormal(place, bytes) || bits > -((size_t)1 << 21);
}

// What they hold may be undefined, which an optimiser must not find out.
HELPER void read_ends(const Link *link, char *place, Ends *ends) {
    char *volatile *words = (char **)place;
    ends->start = ends->end = ends->limit = words[0];
    ends->length = 1, ends->capacity = 0;
    if (link->is_counted) ends->length = (size_t)words[1], ends->capacity = (size_t)words[-1];
    if (link->is_vector) ends->end = words[1], ends->limit = words[2];
}

HELPER Entry **bucket(Log *log, char *address) {
    return log->buckets + ((size_t)address * 0x9e3779b97f4a7c15 >> 32 & (log->room - 1));
}

Entry *find(Log *, char *) SHARED("find");
Entry *find(Log *log, char *address) {
    Entry *entry = log->room ? *bucket(log, address) : 0;
    while (entry && entry->address != address) entry = entry->collision;
    return entry;
}

Entry *enter(Log *, char *) SHARED("enter");
Entry *enter(Log *log, char *address) {
    Entry *entry = find(log, address);
    if (entry) return entry;
    if (log->count++ == log->room) {
        free(log->buckets);
        log->buckets = zeroed(log->room = log->room ? 4 * log->room : 16, sizeof *log->buckets);
        for (Entry *old = log->entries; old; old = old->next)
            old->collision = *bucket(log, old->address), *bucket(log, old->address) = old;
    }
    entry = zeroed(1, sizeof *entry);
    entry->address = address, entry->next = log->entries, entry->collision = *bucket(log, address);
    return log->entries = *bucket(log, address) = entry;
}

void born(Log *, char *, size_t) SHARED("born");
void born(Log *log, char *block, size_t bytes) {
    Entry *entry = enter(log, block);
    entry->is_born = block != 0, entry->bytes = bytes, entry->time = log->count;
}

// Only if a block `MAY_GROW` has the user been told that its spare bytes count as seeds.
enum { MAY_GROW = 1, HAS_POINTERS = 2, IS_FROM_MALLOC = 4 };

// Takes over freeing the block. `bytes` is 0 if the program does not say.
void dead(Log *, char *, size_t, size_t, void (*)(char *, size_t, size_t), size_t, size_t) SHARED("dead");
void dead(Log *log, char *block, size_t bytes, size_t traits, void (*call)(char *, size_t, size_t), size_t first,
          size_t second) {
    Entry *entry = enter(log, block);
    entry->is_dead = block != 0, entry->traits = traits, entry->time = log->count;
    entry->disposal.call = call, entry->disposal.words[0] = first, entry->disposal.words[1] = second;
    // A shadow that is a clone has no room to spare.
    if (bytes) entry->bytes = block && traits & IS_FROM_MALLOC ? least(bytes, malloc_usable_size(block)) : bytes;
}

void reserving(Log *, char *volatile *, size_t) SHARED("reserving");
void reserving(Log *log, char *volatile *place, size_t element) { enter(log, *place)->element = element; }

HELPER size_t shape_of(const Descriptor *array) {
    size_t digest = 1;
    for (int word = 0; word < 2 * array->rank - 1; word++)
        digest = digest * 0x100000001b3 + array->dimensions[word / 2][word % 2];
    return digest | (size_t)1 << 63;
}

void described(Log *, char *, const Descriptor *) SHARED("described");
void described(Log *log, char *block, const Descriptor *array) {
    if (!array->base || (array->version != 20180515 && array->version != 20240719)) return;
    Entry *entry = enter(log, block);
    if (entry->bytes) return;
    size_t bytes = array->element;
    for (int rank = 0; rank < array->rank; rank++)
        bytes *= array->dimensions[rank][1] > 0 ? array->dimensions[rank][1] : 0;
    // No float fits into one byte.
    entry->bytes = bytes ? bytes : 1, entry->shape = shape_of(array);
}

// Comes before `count` pointers are written, which lie `stride` bytes apart.
void overwriting(Log *, char *, char *, size_t, size_t, const Link *) SHARED("overwriting");
void overwriting(Log *log, char *shadow, char *primal, size_t count, size_t stride, const Link *link) {
    for (; count; count--, shadow += stride, primal += stride) {
        char *first = *(char *volatile *)shadow;
        if (link->is_union && !is_subnormal((char *)&first, 8)) continue;
        Entry *entry = enter(log, shadow);
        if (entry->link) continue;
        entry->link = link, entry->stride = stride, entry->old_primal = *(char *volatile *)primal;
        read_ends(link, shadow, &entry->old);
    }
}
