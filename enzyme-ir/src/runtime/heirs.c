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

// Floats side by side, or one pointer with its link.
typedef struct {
    size_t offset, bytes;
    const Link *link;
} Run;

// A kind of pointer, and what it leads to. A vector's is followed by its end and the end of its capacity.
struct Link {
    size_t is_vector, height, period, count;
    Run runs[];
};

// What is known of an address as the place of a pointer, and as the start of a block.
typedef struct Entry {
    char *address;
    struct Entry *next, *collision;

    const Link *link;
    char *old[3], *old_primal;
    size_t stride;
    int is_passed_over, is_orphan;

    int is_born, is_dead, is_heir, may_grow;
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
    entry->is_born = block != 0, entry->bytes = bytes;
}

// Takes over freeing the block. `bytes` is 0 if the program does not say. Unless `may_grow`, only a block that is no
// larger can be its heir.
void dead(Log *, char *, size_t, size_t, void (*)(char *, size_t, size_t), size_t, size_t) SHARED("dead");
void dead(Log *log, char *block, size_t bytes, size_t may_grow, void (*call)(char *, size_t, size_t), size_t first,
          size_t second) {
    Entry *entry = enter(log, block);
    entry->is_dead = block != 0, entry->may_grow = may_grow != 0;
    entry->disposal.call = call, entry->disposal.words[0] = first, entry->disposal.words[1] = second;
    if (bytes) entry->bytes = bytes;
}

void described(Log *, char *, const Descriptor *) SHARED("described");
void described(Log *log, char *block, const Descriptor *array) {
    if (!array->base || (array->version != 20180515 && array->version != 20240719)) return;
    Entry *entry = enter(log, block);
    if (entry->bytes) return;
    size_t bytes = array->element;
    for (int rank = 0; rank < array->rank; rank++) bytes *= array->dimensions[rank][1] > 0 ? array->dimensions[rank][1] : 0;
    // No float fits into one byte.
    entry->bytes = bytes ? bytes : 1;
}

// Comes before `count` pointers are written, which lie `stride` bytes apart. What they hold may be undefined.
void overwriting(Log *, char *, char *, size_t, size_t, const Link *) SHARED("overwriting");
void overwriting(Log *log, char *shadow, char *primal, size_t count, size_t stride, const Link *link) {
    for (; count; count--, shadow += stride, primal += stride) {
        Entry *entry = enter(log, shadow);
        if (entry->link) continue;
        entry->link = link, entry->stride = stride, entry->old_primal = *(char **)primal;
        for (size_t word = 0; word <= 2 * link->is_vector; word++) entry->old[word] = ((char **)shadow)[word];
    }
}

// Visits each run in the first `length` bytes of a block, with its offset `at` and its size.
#define EACH_RUN(link, length)                                                                           \
    for (size_t start = 0, step = (link)->period ? (link)->period : (length); start < (length); start += step) \
        for (const Run *run = (link)->runs; run < (link)->runs + (link)->count; run++)                   \
            for (size_t at = start + run->offset, size = at < (length) ? least(run->bytes, (length) - at) : 0; size; size = 0)

void move_floats(const Link *, char *, char *, size_t) SHARED("move_floats");
void move_floats(const Link *link, char *to, char *from, size_t bytes) {
    EACH_RUN(link, bytes) {
        if (!run->link) __builtin_memcpy(to + at, from + at, size), __builtin_memset(from + at, 0, size);
    }
}

int has_seeds(const Link *, char *, size_t) SHARED("has_seeds");
int has_seeds(const Link *link, char *block, size_t bytes) {
    EACH_RUN(link, bytes) {
        for (size_t byte = 0; !run->link && byte < size; byte++)
            if (block[at + byte]) return 1;
    }
    return 0;
}

// The pointers in this range are no longer there, or were not there on entry. Then its floats are no seeds either.
void pass_over(Log *, const Link *, char *, size_t, int) SHARED("pass_over");
void pass_over(Log *log, const Link *link, char *block, size_t bytes, int is_spare) {
    EACH_RUN(link, bytes) {
        Entry *slot = run->link ? find(log, block + at) : 0;
        if (slot) slot->is_passed_over = 1;
        if (!run->link && is_spare) __builtin_memset(block + at, 0, size);
    }
}

// Hands on what the pointer at `from` led to on entry, to what the one at `to` leads to now.
void follow(Log *, const Link *, char **, char **) SHARED("follow");
void follow(Log *log, const Link *link, char **from, char **to) {
    Entry *slot = find(log, (char *)from);
    if (slot && !slot->link) slot = 0;
    char **old = slot ? slot->old : from;
    if (!*old || (slot && *old == slot->old_primal)) return;
    Entry *block = enter(log, *old), *heir = find(log, *to);
    if (block->is_born) return;
    int is_vector = link->is_vector && (!slot || slot->link->is_vector) && old[0] <= old[1] && old[1] <= old[2];
    // The place may have held no vector at all, unless its block is freed or is still a vector's.
    if (is_vector && (block->is_dead || block->capacity == old[2] || (to[0] == old[0] && to[2] == old[2])))
        pass_over(log, link, old[1], old[2] - old[1], 1);
    int is_replaced = heir && heir->is_born;
    if (!block->is_dead) {
        if (is_replaced && slot && !slot->old_primal)
            STOP("a shadow has a block where its argument has none, so its seeds would be lost; "
                 "give the output its size before the call");
        return;
    }
    size_t bytes = is_vector ? (size_t)(old[1] - old[0]) : block->bytes ? block->bytes : malloc_usable_size(*old);
    pass_over(log, link, *old, bytes, 0);
    if (!is_replaced || heir->is_dead) {
        if (slot && from == to && *to && !(heir && heir->is_dead)) slot->is_orphan = has_seeds(link, *old, bytes);
        return;
    }
    if (block->heir == *to || (heir->bytes > bytes && !block->may_grow)) return;
    if (block->heir || heir->is_heir) {
        if (has_seeds(link, block->heir ? block->heir : *old, block->heir ? block->inherited : bytes))
            STOP("the seeds of a block that the function frees fit several new ones; write the output in place");
        return;
    }
    bytes = least(bytes, heir->bytes);
    block->heir = *to, block->contents = link, block->inherited = bytes, heir->is_heir = 1;
    move_floats(link, *to, *old, bytes);
    EACH_RUN(link, bytes) {
        if (run->link && size == sizeof *to) follow(log, run->link, (char **)(*old + at), (char **)(*to + at));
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
    // Outer blocks go first, since they tell which of the inner pointers count.
    for (; height; height--)
        for (Entry *slot = log->entries; slot; slot = slot->next)
            if (slot->link && slot->link->height == height && !slot->is_passed_over) {
                follow(log, slot->link, (char **)slot->address, (char **)slot->address);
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
        if (block->heir) move_floats(block->contents, block->address, block->heir, block->inherited);
}

void deliver(Log *) SHARED("deliver");
void deliver(Log *log) {
    for (Entry *block = log->entries; block; block = block->next)
        if (block->heir) move_floats(block->contents, block->heir, block->address, block->inherited);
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
