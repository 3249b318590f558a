// Seeds lie in the caller's shadow blocks. Where the function frees such a block and puts a new one in its place, that
// heir gets the seeds before the reverse sweep, and the gradient by the old contents after it. No shadow is freed
// until then, so an address names one block.
// `heirs.ll` is made from this file and its headers by `UPDATE_DOCS=1 cargo test --test files heirs_are_current`.

#include "log.h"

// Visits each run in the first `length` bytes of a block, with its offset `at` and its size.
#define EACH_RUN(kind, length)                                                                                   \
    for (size_t start = 0, step = (kind)->period ? (kind)->period : (length); start < (length); start += step)   \
        for (const Run *run = (kind)->runs; run < (kind)->runs + (kind)->count; run++)                           \
            for (size_t at = start + run->offset, size = least(run->bytes, (length) - least(at, length)); size; size = 0)

// Visits each stretch of floats, at offset `first`, unless an integer or an address lies there in either block.
#define EACH_FLOAT(kind, length, one, other)                                                                     \
    EACH_RUN(kind, length)                                                                                       \
    for (size_t first = at, many = run->doubtful ? run->doubtful : size; first + many <= at + size; first += many) \
        if (!run->link && !(run->doubtful && (is_no_float(one + first, many) || is_no_float(other + first, many))))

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
    if (block->traits & MAY_GROW || !is_resized || bytes < 8 || heir->bytes <= bytes - 8) return 0;
    if (!((size_t *)block->address)[bytes / 8 - 1]) return 0;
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
    Ends before, now, *old = slot ? &slot->old : &before;
    read_ends(link, (char *)from, &before), read_ends(link, (char *)to, &now);
    if (!old->start || (slot && old->start == slot->old_primal)) return 0;
    if (link->is_union && !is_subnormal((char *)&old->start, 8)) return 0;
    Entry *block = enter(log, old->start), *heir = find(log, *to);
    if (block->is_born) return 0;
    int is_vector = link->is_vector && (!slot || slot->link->is_vector);
    is_vector = is_vector && old->start <= old->end && old->end <= old->limit;
    if (is_vector && block->is_dead) is_vector = block->bytes == (size_t)(old->limit - old->start);
    // The place may have held no vector at all, unless its block is freed or is still a vector's.
    int is_kept = block->capacity == old->limit || (now.start == old->start && now.limit == old->limit);
    int is_held = is_vector && link->is_sure && is_kept;
    if (block->element && old->length <= old->capacity && !(old->capacity >> 63)) {
        old->end = old->start + old->length * block->element, old->limit = old->start + old->capacity * block->element;
        is_vector = is_held = 1;
    }
    if (is_held || (is_vector && block->is_dead)) clear_spare(log, link, old->end, old->limit - old->end);
    int is_replaced = heir && heir->is_born;
    if (!block->is_dead) {
        if (is_replaced && slot && !slot->old_primal)
            STOP("a shadow has a block where its argument has none, so its seeds would be lost; "
                 "give the output its size before the call");
        return 0;
    }
    size_t bytes = is_vector ? (size_t)(old->end - old->start) : size_of(block);
    if (!is_replaced || heir->is_dead) {
        if (slot && from == to && *to && !(heir && heir->is_dead)) slot->is_orphan = has_seeds(link, old->start, bytes);
        return 0;
    }
    if (block->heir == *to || has_dirty_end(link, block, heir, bytes)) return 0;
    if (block->heir || heir->is_heir) {
        if (has_seeds(link, block->heir ? block->heir : old->start, block->heir ? block->inherited : bytes))
            STOP("the seeds of a block that the function frees fit several new ones; write the output in place");
        return 0;
    }
    bytes = least(bytes, heir->bytes);
    block->heir = *to, block->contents = link, block->inherited = bytes, heir->is_heir = 1;
    block->is_reshaped = is_reshaped || (block->shape && block->shape != shape_of((Descriptor *)to));
    move_floats(block, *to, old->start);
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
            char **from = (char **)(block->address + at), **to = (char **)(block->heir + at);
            Entry *inner = follow(log, run->link, from, to, block->is_reshaped);
            if (inner) inner->waiting = waiting, waiting = inner;
        }
    }
}

// A block with seeds has made way for another of the caller's. Only in an array, whose elements have moved up, are
// those seeds sure to be of something that is gone.
HELPER void check_orphans(Log *log) {
    for (Entry *slot = log->entries; slot; slot = slot->next)
        if (slot->link && !slot->is_passed_over && slot->old.start) enter(log, slot->old.start)->holder = slot->address;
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
        Ends now;
        if (slot->link && slot->link->height > height) height = slot->link->height;
        if (!slot->link || !slot->link->is_vector) continue;
        read_ends(slot->link, slot->address, &now);
        enter(log, now.start)->capacity = now.limit;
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

#include "tapes.h"
