// Seeds lie in the caller's shadow blocks. Where the function frees such a block and puts a new one in its place, that
// heir gets the seeds before the reverse sweep, and the gradient by the old contents after it. No shadow is freed
// until then, so an address names one block.
// `heirs.ll` is made from this file by `UPDATE_DOCS=1 cargo test --test files heirs_are_current`.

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
struct Link {
    size_t is_vector, is_sure, is_union, height, period, count;
    Run runs[];
};

// What is known of an address as the place of a pointer, and as the start of a block.
typedef struct Entry {
    char *address;
    struct Entry *next, *collision, *waiting;

    const Link *link;
    char *old[3], *old_primal;
    size_t stride;
    int is_passed_over, is_orphan;

    int is_born, is_dead, is_heir, is_reshaped;
    size_t traits;
    // The log's count at the birth or the death, and a digest of a Fortran array's bounds other than the last.
    size_t time, shape;
    size_t bytes, inherited;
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

// Split gradients of one argument, such as a tape for each step in time. A block that a later one frees may be in an
// earlier one's tape, so it is passed on as a bequest, with the heir that now stands for it.
struct Step {
    Step *earlier, *later;
    char *argument;
    Log bequests;
};

struct {
    int is_locked;
    size_t open;
    Log arguments;
} steps SHARED("steps");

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
enum { MAY_GROW = 1, HAS_POINTERS = 2 };

// Takes over freeing the block. `bytes` is 0 if the program does not say.
void dead(Log *, char *, size_t, size_t, void (*)(char *, size_t, size_t), size_t, size_t) SHARED("dead");
void dead(Log *log, char *block, size_t bytes, size_t traits, void (*call)(char *, size_t, size_t), size_t first,
          size_t second) {
    Entry *entry = enter(log, block);
    entry->is_dead = block != 0, entry->traits = traits, entry->time = log->count;
    entry->disposal.call = call, entry->disposal.words[0] = first, entry->disposal.words[1] = second;
    if (bytes) entry->bytes = bytes;
}

HELPER size_t shape_of(const Descriptor *array) {
    size_t digest = 1;
    for (int word = 0; word < 2 * array->rank - 1; word++) digest = digest * 0x100000001b3 + array->dimensions[word / 2][word % 2];
    return digest | (size_t)1 << 63;
}

void described(Log *, char *, const Descriptor *) SHARED("described");
void described(Log *log, char *block, const Descriptor *array) {
    if (!array->base || (array->version != 20180515 && array->version != 20240719)) return;
    Entry *entry = enter(log, block);
    if (entry->bytes) return;
    size_t bytes = array->element;
    for (int rank = 0; rank < array->rank; rank++) bytes *= array->dimensions[rank][1] > 0 ? array->dimensions[rank][1] : 0;
    // No float fits into one byte.
    entry->bytes = bytes ? bytes : 1, entry->shape = shape_of(array);
}

// Comes before `count` pointers are written, which lie `stride` bytes apart. What they hold may be undefined, which
// an optimiser must not find out.
void overwriting(Log *, char *, char *, size_t, size_t, const Link *) SHARED("overwriting");
void overwriting(Log *log, char *shadow, char *primal, size_t count, size_t stride, const Link *link) {
    for (; count; count--, shadow += stride, primal += stride) {
        char *volatile *old = (char **)shadow, *first = *old;
        if (link->is_union && !is_subnormal((char *)&first, 8)) continue;
        Entry *entry = enter(log, shadow);
        if (entry->link) continue;
        entry->link = link, entry->stride = stride, entry->old_primal = *(char *volatile *)primal;
        for (size_t word = 0; word <= 2 * link->is_vector; word++) entry->old[word] = old[word];
    }
}

// Visits each run in the first `length` bytes of a block, with its offset `at` and its size.
#define EACH_RUN(link, length)                                                                           \
    for (size_t start = 0, step = (link)->period ? (link)->period : (length); start < (length); start += step) \
        for (const Run *run = (link)->runs; run < (link)->runs + (link)->count; run++)                   \
            for (size_t at = start + run->offset, size = at < (length) ? least(run->bytes, (length) - at) : 0; size; size = 0)

// Visits each stretch of floats, at offset `first`, unless an integer or an address lies there in either block.
#define EACH_FLOAT(kind, length, one, other)                                                       \
    EACH_RUN(kind, length)                                                                         \
    for (size_t first = at, many = run->doubtful ? run->doubtful : size; first + many <= at + size; first += many) \
        if (!run->link && !(run->doubtful && (is_subnormal(one + first, many) || is_subnormal(other + first, many))))

int has_seeds(const Link *, char *, size_t) SHARED("has_seeds");
int has_seeds(const Link *link, char *block, size_t bytes) {
    EACH_FLOAT(link, bytes, block, block) {
        for (size_t byte = 0; byte < many; byte++)
            if (block[first + byte]) return 1;
    }
    return 0;
}

// Moves what a block has inherited, either way.
void move_floats(const Entry *, char *, char *) SHARED("move_floats");
void move_floats(const Entry *block, char *to, char *from) {
    if (block->is_reshaped && has_seeds(block->contents, from, block->inherited))
        STOP("an array with seeds or a gradient is replaced by one with other bounds; "
             "give it its final bounds before the call, or let the function work on a copy");
    EACH_FLOAT(block->contents, block->inherited, to, from) {
        __builtin_memcpy(to + first, from + first, many);
        __builtin_memset(from + first, 0, many);
    }
}

// What a vector held beyond its end on entry is neither seeds nor pointers. A new element's own are in place already.
HELPER void clear_spare(Log *log, const Link *link, char *spare, size_t bytes) {
    EACH_RUN(link, bytes) {
        Entry *slot = run->link ? find(log, spare + at) : 0;
        if (slot) slot->is_passed_over = 1;
    }
    EACH_FLOAT(link, bytes, spare, spare) __builtin_memset(spare + first, 0, many);
}

HELPER size_t size_of(const Entry *block) { return block->bytes ? block->bytes : malloc_usable_size(block->address); }

// Whether the last word that `malloc` gave may be no seed, and would be taken for one. A block is freed before its
// heir is made where the two differ in size.
HELPER int has_dirty_end(const Link *link, const Entry *block, const Entry *heir, size_t bytes) {
    int is_resized = heir->bytes > bytes || heir->time > block->time;
    if (block->traits & MAY_GROW || !is_resized || bytes < 8 || heir->bytes <= bytes - 8 || !((size_t *)block->address)[bytes / 8 - 1])
        return 0;
    if (has_seeds(link, block->address, bytes > 32 ? bytes - 24 : 8))
        STOP("an output with seeds changes its size; give it its final size before the call");
    return 1;
}

// Hands on what the pointer at `from` led to on entry, to what the one at `to` leads to now. Gives that block, if it
// has found its heir.
Entry *follow(Log *, const Link *, char **, char **, int) SHARED("follow");
Entry *follow(Log *log, const Link *link, char **from, char **to, int is_reshaped) {
    Entry *slot = find(log, (char *)from);
    if (slot && !slot->link) slot = 0;
    char **old = slot ? slot->old : from;
    if (!*old || (link->is_union && !is_subnormal((char *)old, 8)) || (slot && *old == slot->old_primal)) return 0;
    Entry *block = enter(log, *old), *heir = find(log, *to);
    if (block->is_born) return 0;
    int is_vector = link->is_vector && (!slot || slot->link->is_vector) && old[0] <= old[1] && old[1] <= old[2];
    if (block->is_dead) is_vector &= block->bytes == (size_t)(old[2] - old[0]);
    // The place may have held no vector at all, unless its block is freed or is still a vector's.
    if (is_vector && (block->is_dead || (link->is_sure && (block->capacity == old[2] || (to[0] == old[0] && to[2] == old[2])))))
        clear_spare(log, link, old[1], old[2] - old[1]);
    int is_replaced = heir && heir->is_born;
    if (!block->is_dead) {
        if (is_replaced && slot && !slot->old_primal)
            STOP("a shadow has a block where its argument has none, so its seeds would be lost; "
                 "give the output its size before the call");
        return 0;
    }
    size_t bytes = is_vector ? (size_t)(old[1] - old[0]) : size_of(block);
    if (!is_replaced || heir->is_dead) {
        if (slot && from == to && *to && !(heir && heir->is_dead)) slot->is_orphan = has_seeds(link, *old, bytes);
        return 0;
    }
    if (block->heir == *to || has_dirty_end(link, block, heir, bytes)) return 0;
    if (block->heir || heir->is_heir) {
        if (has_seeds(link, block->heir ? block->heir : *old, block->heir ? block->inherited : bytes))
            STOP("the seeds of a block that the function frees fit several new ones; write the output in place");
        return 0;
    }
    bytes = least(bytes, heir->bytes);
    block->heir = *to, block->contents = link, block->inherited = bytes, heir->is_heir = 1;
    block->is_reshaped = is_reshaped || (block->shape && block->shape != shape_of((Descriptor *)to));
    move_floats(block, *to, *old);
    return block;
}

// The same for all that hangs from it, which may be a long list.
HELPER void follow_all(Log *log, Entry *slot) {
    Entry *waiting = follow(log, slot->link, (char **)slot->address, (char **)slot->address, 0);
    while (waiting) {
        Entry *block = waiting;
        waiting = block->waiting;
        EACH_RUN(block->contents, block->inherited) {
            if (!run->link || size < sizeof(char *)) continue;
            Entry *inner = follow(log, run->link, (char **)(block->address + at), (char **)(block->heir + at), block->is_reshaped);
            if (inner) inner->waiting = waiting, waiting = inner;
        }
    }
}

// A block with seeds has made way for another of the caller's. Only in an array, whose elements have moved up, are
// those seeds sure to be of something that is gone.
HELPER void check_orphans(Log *log) {
    for (Entry *slot = log->entries; slot; slot = slot->next)
        if (slot->link && !slot->is_passed_over && slot->old[0]) enter(log, slot->old[0])->holder = slot->address;
    for (Entry *slot = log->entries; slot; slot = slot->next) {
        Entry *other = slot->is_orphan ? find(log, *(char **)slot->address) : 0;
        long distance = other && other->holder ? other->holder - slot->address : 0;
        if (distance && (!slot->stride || distance % (long)slot->stride))
            STOP("the function frees a block with seeds, and moves another of the caller's into its place; "
                 "write the output in place");
    }
}

void bequeath(Log *) SHARED("bequeath");
void bequeath(Log *log) {
    size_t height = 0;
    int has_orphans = 0;
    for (Entry *slot = log->entries; slot; slot = slot->next) {
        char **now = (char **)slot->address;
        if (slot->link && slot->link->height > height) height = slot->link->height;
        if (slot->link && slot->link->is_vector) enter(log, now[0])->capacity = now[2];
    }
    // A pointer in a freed block counts only by way of that block's heir.
    for (Entry *block = log->entries; block; block = block->next)
        for (size_t at = block->traits & HAS_POINTERS && block->is_dead ? size_of(block) & -8 : 0; at; at -= 8) {
            Entry *slot = find(log, block->address + at - 8);
            if (slot) slot->is_passed_over = 1;
        }
    // Outer vectors go first, since they tell which of the inner pointers count.
    for (; height; height--)
        for (Entry *slot = log->entries; slot; slot = slot->next)
            if (slot->link && slot->link->height == height && !slot->is_passed_over) {
                follow_all(log, slot);
                has_orphans |= slot->is_orphan;
            }
    if (has_orphans) check_orphans(log);
}

HELPER void lock(void) {
    while (__atomic_exchange_n(&steps.is_locked, 1, __ATOMIC_ACQUIRE)) {}
}

HELPER void unlock(void) { __atomic_store_n(&steps.is_locked, 0, __ATOMIC_RELEASE); }

// Ends the first half of a split gradient.
void suspend(Log *, char *) SHARED("suspend");
void suspend(Log *log, char *argument) {
    Step *step = log->step = zeroed(1, sizeof *step);
    lock();
    Entry *newest = enter(&steps.arguments, step->argument = argument);
    if ((step->earlier = newest->step)) step->earlier->later = step;
    newest->step = step, steps.open++;
    unlock();
}

// Begins the second half.
void resume(Log *) SHARED("resume");
void resume(Log *log) {
    for (Entry *block = log->step->bequests.entries; block; block = block->next)
        if (block->heir) move_floats(block, block->address, block->heir);
}

void deliver(Log *) SHARED("deliver");
void deliver(Log *log) {
    for (Entry *block = log->entries; block; block = block->next)
        if (block->heir) move_floats(block, block->heir, block->address);
    if (log->step) deliver(&log->step->bequests);
}

HELPER void forget(Log *log) {
    for (Entry *entry = log->entries, *next; entry; entry = next) next = entry->next, free(entry);
    free(log->buckets);
    log->entries = 0, log->buckets = 0, log->count = log->room = 0;
}

// Frees a block, or leaves it to an earlier tape. There, one that only stood in for another need not stay.
void dispose(Entry *, Step *) SHARED("dispose");
void dispose(Entry *block, Step *earlier) {
    Entry *kept = earlier ? enter(&earlier->bequests, block->address) : 0;
    if (!kept || kept->holder) block->disposal.call(block->address, block->disposal.words[0], block->disposal.words[1]);
    if (!kept) return;
    if (kept->holder) {
        char *first = kept->holder;
        kept->holder = 0;
        kept = find(&earlier->bequests, first);
        kept->inherited = least(kept->inherited, block->inherited);
    } else {
        kept->is_dead = 1, kept->contents = block->contents, kept->inherited = block->inherited;
        kept->disposal.call = block->disposal.call;
        for (int word = 0; word < 2; word++) kept->disposal.words[word] = block->disposal.words[word];
    }
    kept->is_reshaped |= block->is_reshaped;
    if ((kept->heir = block->heir)) enter(&earlier->bequests, kept->heir)->holder = kept->address;
}

void release(Log *) SHARED("release");
void release(Log *log) {
    Step *step = log->step, *earlier = 0;
    if (step) {
        lock();
        if ((earlier = step->earlier)) earlier->later = step->later;
        if (step->later)
            step->later->earlier = earlier;
        else
            find(&steps.arguments, step->argument)->step = earlier;
        if (!--steps.open) forget(&steps.arguments);
    }
    for (Entry *block = log->entries; block; block = block->next) {
        Entry *bequest = step && block->heir ? find(&step->bequests, block->heir) : 0;
        if (bequest && bequest->is_dead) block->heir = bequest->heir, block->inherited = least(block->inherited, bequest->inherited);
        if (block->is_dead) dispose(block, block->is_born ? 0 : earlier);
    }
    if (step) {
        for (Entry *block = step->bequests.entries; block; block = block->next) {
            Entry *own = find(log, block->address);
            if (block->is_dead) dispose(block, own && own->is_born ? 0 : earlier);
        }
        unlock();
        forget(&step->bequests);
        free(step);
    }
    forget(log);
}
