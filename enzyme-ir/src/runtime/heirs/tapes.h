// What happens to a log after its sweeps, and between the tapes of split gradients.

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
        if (bequest && bequest->is_dead)
            block->heir = bequest->heir, block->inherited = least(block->inherited, bequest->inherited);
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
