// Shadows of the memory that a function finds through global pointers. Nobody knows where such a block ends, so
// all the mapped addresses around it get a shadow, of which only the pages that are touched take memory.
// `workspaces.ll` is made from this file by `UPDATE_DOCS=1 cargo test --test files workspaces_are_current`.

typedef __SIZE_TYPE__ size_t;

#define HELPER static inline __attribute__((always_inline))
#define EXPORT(name) __asm__("enzyme.workspace." name) __attribute__((weak))

typedef struct File FILE;

FILE *fopen(const char *, const char *);
int fscanf(FILE *, const char *, ...), fclose(FILE *);
void *realloc(void *, size_t), *calloc(size_t, size_t);
void *mmap(void *, size_t, int, int, int, long), free(void *);
int munmap(void *, size_t), mprotect(void *, size_t, int), madvise(void *, size_t, int);
long write(int, const void *, size_t);
_Noreturn void abort(void);

// Linux's, on x86-64 and AArch64.
enum { READ_WRITE = 0x1 | 0x2, PRIVATE_ANONYMOUS_UNRESERVED = 0x2 | 0x20 | 0x4000, DONT_NEED = 4, LARGEST_PAGE = 1 << 16 };

// Addresses without a gap. The shadows of its lanes lie one after another.
typedef struct {
    size_t low, high;
    char *shadow;
} Region;

// Between two pages that cannot be read, which keep it out of the program's regions.
typedef struct Mapping {
    struct Mapping *next;
    char *start;
    size_t bytes, is_taken;
} Mapping;

// It stands before the shadow of a block that the function has allocated.
typedef struct Block {
    struct Block *next, **place;
} Block;

// One for each derivative, all zeros at first.
typedef struct {
    Region *regions;
    size_t count, is_locked;
    Mapping *mappings;
    Block *blocks;
} Table;

#define STOP(text) (write(2, "enzyme-rules: " text "\n", sizeof "enzyme-rules: " text), abort())

HELPER void *checked(void *memory) {
    if (!memory || memory == (void *)-1) STOP("a derivative ran out of memory");
    return memory;
}

HELPER void lock(Table *table) {
    while (__atomic_exchange_n(&table->is_locked, 1, __ATOMIC_ACQUIRE)) {}
}

HELPER void unlock(Table *table) { __atomic_store_n(&table->is_locked, 0, __ATOMIC_RELEASE); }

// Once for a request is enough: a block that is made later gets a shadow of its own.
HELPER void list_regions(Table *table) {
    FILE *file = fopen("/proc/self/maps", "re");
    size_t count = 0, room = 0, low, high;
    Region *regions = 0;
    signed char access;
    while (file && fscanf(file, "%lx-%lx %c%*[^\n]", &low, &high, &access) == 3) {
        if (access != 'r') continue;
        if (count == room) regions = checked(realloc(regions, (room = 2 * room + 32) * sizeof *regions));
        if (!count || regions[count - 1].high < low) regions[count].low = low, regions[count++].shadow = 0;
        regions[count - 1].high = high;
    }
    if (!count) STOP("memory behind a global pointer needs /proc/self/maps for its shadow; pass it as a duplicated argument");
    fclose(file);
    table->count = count;
    __atomic_store_n(&table->regions, regions, __ATOMIC_RELEASE);
}

HELPER char *take_mapping(Table *table, size_t bytes) {
    Mapping *mapping = table->mappings;
    while (mapping && (mapping->is_taken || mapping->bytes < bytes)) mapping = mapping->next;
    if (!mapping) {
        mapping = checked(calloc(1, sizeof *mapping));
        for (mapping->bytes = LARGEST_PAGE; mapping->bytes < bytes;) mapping->bytes *= 2;
        char *guard = checked(mmap(0, mapping->bytes + 2 * LARGEST_PAGE, 0, PRIVATE_ANONYMOUS_UNRESERVED, -1, 0));
        mapping->start = checked(mprotect(guard + LARGEST_PAGE, mapping->bytes, READ_WRITE) ? 0 : guard + LARGEST_PAGE);
        mapping->next = table->mappings, table->mappings = mapping;
    }
    mapping->is_taken = 1;
    return mapping->start;
}

// `known` is the shadow if it is neither null nor the pointer. A pointer that leads nowhere is its own shadow.
char *shadow_of(Table *, char *, char *, size_t, size_t) EXPORT("shadow");
char *shadow_of(Table *table, char *pointer, char *known, size_t lane, size_t width) {
    size_t address = (size_t)pointer;
    if (known && known != pointer) return known;
    if (address < LARGEST_PAGE) return pointer;
    if (!__atomic_load_n(&table->regions, __ATOMIC_ACQUIRE)) {
        lock(table);
        if (!table->regions) list_regions(table);
        unlock(table);
    }
    Region *region = table->regions;
    for (size_t left = table->count; left > 1; left -= left / 2)
        if (region[left / 2].low <= address) region += left / 2;
    if (address < region->low || address > region->high) return pointer;
    size_t span = region->high - region->low;
    if (!__atomic_load_n(&region->shadow, __ATOMIC_ACQUIRE)) {
        lock(table);
        if (!region->shadow) __atomic_store_n(&region->shadow, take_mapping(table, span * width), __ATOMIC_RELEASE);
        unlock(table);
    }
    return region->shadow + lane * span + (address - region->low);
}

// Whether `shadow_of` has made this shadow, which then cannot be freed.
size_t is_mapped(Table *, char *) EXPORT("is_mapped");
size_t is_mapped(Table *table, char *shadow) {
    lock(table);
    Mapping *mapping = table->mappings;
    while (mapping && (size_t)shadow - (size_t)mapping->start > mapping->bytes) mapping = mapping->next;
    unlock(table);
    return mapping != 0;
}

// Zeros, for the shadow of a block that may stay behind a global pointer. They last until the request ends.
void *allocate(Table *, size_t) EXPORT("allocate");
void *allocate(Table *table, size_t bytes) {
    Block *block = checked(calloc(1, sizeof *block + bytes));
    lock(table);
    block->next = table->blocks, block->place = &table->blocks, table->blocks = block;
    if (block->next) block->next->place = &block->next;
    unlock(table);
    return block + 1;
}

void release(Table *, Block *) EXPORT("free");
void release(Table *table, Block *shadow) {
    Block *block = shadow - 1;
    lock(table);
    *block->place = block->next;
    if (block->next) block->next->place = block->place;
    unlock(table);
    free(block);
}

// Makes all shadows zero. They keep their addresses if a tape or the caller may still hold some.
void reset(Table *, size_t) EXPORT("reset");
void reset(Table *table, size_t keeps_addresses) {
    while (table->blocks) release(table, table->blocks + 1);
    free(table->regions);
    table->regions = 0;
    for (Mapping *mapping = table->mappings, *next; mapping; mapping = next) {
        next = mapping->next;
        if (keeps_addresses) {
            if (madvise(mapping->start, mapping->bytes, DONT_NEED)) STOP("a shadow in locked memory cannot be cleared");
            mapping->is_taken = 0;
        } else {
            munmap(mapping->start - LARGEST_PAGE, mapping->bytes + 2 * LARGEST_PAGE);
            free(mapping);
            table->mappings = next;
        }
    }
}
