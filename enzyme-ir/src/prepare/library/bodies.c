// Bodies for functions of libstdc++ and of the C library that rewire pointers or move elements.
// They work on the same objects as the real ones. `bodies.ll` is made from this file by
// `UPDATE_DOCS=1 cargo test --test files bodies_are_current`.

typedef __SIZE_TYPE__ size_t;

#define HELPER static inline __attribute__((always_inline))
#define SYMBOL(name) __asm__(name)

void *malloc(size_t);
void *realloc(void *, size_t);
void free(void *);
_Noreturn void abort(void);

// ---- std::list: a ring of links, one of which is the list's own.

typedef struct Link {
    struct Link *next, *previous;
} Link;

HELPER void join(Link *first, Link *second) {
    first->next = second;
    second->previous = first;
}

void hook(Link *, Link *) SYMBOL("_ZNSt8__detail15_List_node_base7_M_hookEPS0_");
void hook(Link *link, Link *before) {
    join(before->previous, link);
    join(link, before);
}

void unhook(Link *) SYMBOL("_ZNSt8__detail15_List_node_base9_M_unhookEv");
void unhook(Link *link) { join(link->previous, link->next); }

void splice(Link *, Link *, Link *) SYMBOL("_ZNSt8__detail15_List_node_base11_M_transferEPS0_S1_");
void splice(Link *before, Link *first, Link *end) {
    if (before == end) return;
    Link *last = end->previous;
    join(first->previous, end);
    join(before->previous, first);
    join(last, before);
}

void reverse(Link *) SYMBOL("_ZNSt8__detail15_List_node_base10_M_reverseEv");
void reverse(Link *list) {
    Link *link = list;
    do {
        Link *next = link->next;
        link->next = link->previous;
        link->previous = next;
        link = next;
    } while (link != list);
}

HELPER void adopt(Link *list, Link *first, Link *last, Link *former) {
    join(list, first == former ? list : first);
    join(last == former ? list : last, list);
}

void swap_lists(Link *, Link *) SYMBOL("_ZNSt8__detail15_List_node_base4swapERS0_S1_");
void swap_lists(Link *one, Link *other) {
    Link *first = one->next, *last = one->previous;
    adopt(one, other->next, other->previous, other);
    adopt(other, first, last, one);
}

// ---- std::map and std::set: a red-black tree. Its header is red, is the parent of the root and has
// the root for its parent; the header's children are the first node and the last.

enum { RED, BLACK };
enum { LEFT, RIGHT };

typedef struct Node {
    int colour;
    struct Node *parent, *left, *right;
} Node;

// Both sides are accessed, so that no address is computed, which would hide the layout of a node.
HELPER Node *child(Node *node, int side) {
    Node *left = node->left, *right = node->right;
    return side == LEFT ? left : right;
}

HELPER void set_child(Node *node, int side, Node *new) {
    Node *left = node->left, *right = node->right;
    node->left = side == LEFT ? new : left;
    node->right = side == LEFT ? right : new;
}

HELPER int is_red(Node *node) { return node && node->colour == RED; }

HELPER Node *outermost(Node *node, int side) {
    while (child(node, side)) node = child(node, side);
    return node;
}

HELPER void replace(Node *header, Node *old, Node *new) {
    Node *parent = old->parent;
    if (parent == header)
        header->parent = new;
    else
        set_child(parent, parent->left != old, new);
    if (new) new->parent = parent;
}

HELPER void attach(Node *node, int side, Node *new) {
    set_child(node, side, new);
    if (new) new->parent = node;
}

// The node goes down to that side.
HELPER void rotate(Node *header, Node *node, int side) {
    Node *riser = child(node, !side);
    attach(node, !side, child(riser, side));
    replace(header, node, riser);
    attach(riser, side, node);
}

HELPER int is_header(Node *node) { return node->colour == RED && node->parent->parent == node; }

HELPER Node *neighbour(Node *node, int side) {
    if (child(node, side)) return outermost(child(node, side), !side);
    Node *parent = node->parent;
    while (!is_header(parent) && node == child(parent, side)) {
        node = parent;
        parent = node->parent;
    }
    return parent;
}

Node *next(Node *) SYMBOL("_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base");
Node *next(Node *node) { return neighbour(node, RIGHT); }

Node *next_constant(Node *) SYMBOL("_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base");
Node *next_constant(Node *node) { return neighbour(node, RIGHT); }

Node *previous(Node *) SYMBOL("_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base");
Node *previous(Node *node) { return is_header(node) ? child(node, RIGHT) : neighbour(node, LEFT); }

Node *previous_constant(Node *) SYMBOL("_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base");
Node *previous_constant(Node *node) { return is_header(node) ? child(node, RIGHT) : neighbour(node, LEFT); }

void insert(_Bool, Node *, Node *, Node *) SYMBOL("_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_");
void insert(_Bool goes_left, Node *node, Node *parent, Node *header) {
    node->colour = RED;
    node->parent = parent;
    node->left = node->right = 0;
    if (parent == header) {
        header->parent = header->left = header->right = node;
    } else {
        set_child(parent, !goes_left, node);
        if (child(header, !goes_left) == parent) set_child(header, !goes_left, node);
    }
    while (node != header->parent && node->parent->colour == RED) {
        parent = node->parent;
        Node *grandparent = parent->parent;
        int side = grandparent->left != parent;
        Node *uncle = child(grandparent, !side);
        grandparent->colour = RED;
        if (is_red(uncle)) {
            parent->colour = uncle->colour = BLACK;
            node = grandparent;
            continue;
        }
        if (node == child(parent, !side)) {
            rotate(header, parent, side);
            parent = node;
        }
        parent->colour = BLACK;
        rotate(header, grandparent, !side);
        break;
    }
    header->parent->colour = BLACK;
}

// Paths through `node`, which may be null, are one black node short.
HELPER void restore_height(Node *header, Node *node, Node *parent) {
    while (parent != header && !is_red(node)) {
        int side = parent->left != node;
        Node *sibling = child(parent, !side);
        if (is_red(sibling)) {
            sibling->colour = BLACK;
            parent->colour = RED;
            rotate(header, parent, side);
            sibling = child(parent, !side);
        }
        if (!is_red(child(sibling, !side))) {
            Node *near = child(sibling, side);
            sibling->colour = RED;
            if (!is_red(near)) {
                node = parent;
                parent = node->parent;
                continue;
            }
            rotate(header, sibling, !side);
            sibling = near;
        }
        sibling->colour = parent->colour;
        parent->colour = child(sibling, !side)->colour = BLACK;
        rotate(header, parent, side);
        return;
    }
    if (node) node->colour = BLACK;
}

Node *erase(Node *, Node *) SYMBOL("_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_");
Node *erase(Node *node, Node *header) {
    if (header->left == node) header->left = neighbour(node, RIGHT);
    if (header->right == node) header->right = neighbour(node, LEFT);
    // The node itself leaves its place, or else its successor does and takes the node's.
    Node *leaver = node->left && node->right ? outermost(node->right, LEFT) : node;
    Node *orphan = child(leaver, !leaver->left), *parent = leaver->parent;
    int lost = leaver->colour;
    replace(header, leaver, orphan);
    if (leaver != node) {
        if (parent == node) parent = leaver;
        attach(leaver, LEFT, node->left);
        attach(leaver, RIGHT, node->right);
        replace(header, node, leaver);
        leaver->colour = node->colour;
    }
    if (lost == BLACK) restore_height(header, orphan, parent);
    return node;
}

// ---- std::pmr::monotonic_buffer_resource. Each buffer from upstream ends with a footer, whose first word
// is the buffer's size, a multiple of 64, plus the logarithm of its alignment.

typedef struct Resource {
    const struct {
        void *destructors[2];
        char *(*allocate)(struct Resource *, size_t bytes, size_t alignment);
        void (*deallocate)(struct Resource *, char *, size_t bytes, size_t alignment);
    } *methods;
} Resource;

typedef struct Footer {
    size_t shape;
    struct Footer *older;
} Footer;

typedef struct {
    Resource base;
    char *next;
    size_t left, next_size;
    Resource *upstream;
    char *first_buffer;
    size_t first_size;
    Footer *newest;
} Arena;

void add_buffer(Arena *, size_t, size_t) SYMBOL("_ZNSt3pmr25monotonic_buffer_resource13_M_new_bufferEmm");
void add_buffer(Arena *arena, size_t bytes, size_t alignment) {
    size_t wanted = bytes < arena->next_size ? arena->next_size : bytes;
    size_t size = (wanted + sizeof(Footer) + 63) & -64;
    if (size < wanted) size = -64;
    if (alignment < 16) alignment = 16;
    char *buffer = arena->upstream->methods->allocate(arena->upstream, size, alignment);
    Footer *footer = (Footer *)(buffer + size) - 1;
    footer->shape = size + __builtin_popcountl(alignment - 1);
    footer->older = arena->newest;
    arena->newest = footer;
    arena->next = buffer;
    arena->left = size - sizeof(Footer);
    arena->next_size *= 1.5f;
}

HELPER void return_buffers(Arena *arena) {
    while (arena->newest) {
        Footer *footer = arena->newest;
        size_t size = footer->shape & -64, alignment = 1ul << footer->shape % 64;
        arena->newest = footer->older;
        arena->upstream->methods->deallocate(arena->upstream, (char *)(footer + 1) - size, size, alignment);
    }
}

void release(Arena *) SYMBOL("_ZNSt3pmr25monotonic_buffer_resource18_M_release_buffersEv");
void release(Arena *arena) { return_buffers(arena); }

void end_arena(Arena *) SYMBOL("_ZNSt3pmr25monotonic_buffer_resourceD1Ev");
void end_arena(Arena *arena) { return_buffers(arena); }

void end_base_arena(Arena *) SYMBOL("_ZNSt3pmr25monotonic_buffer_resourceD2Ev");
void end_base_arena(Arena *arena) { return_buffers(arena); }

// ---- Sorting and searching. The sort is stable, as glibc's is.

typedef int Order(const void *, const void *);
typedef int OrderWith(const void *, const void *, void *);

#define MERGE_SORT(comparison)                                                                 \
    if (count < 2) return;                                                                     \
    char *merged = malloc(count * size);                                                       \
    if (!merged) abort();                                                                      \
    for (size_t run = 1; run < count; run *= 2) {                                              \
        for (size_t to = 0; to < count;) {                                                     \
            size_t low = to, middle = count - low < run ? count : low + run;                   \
            size_t high = middle, end = count - middle < run ? count : middle + run;           \
            for (; to < end; to++) {                                                           \
                char *first = items + low * size, *second = items + high * size;               \
                int takes_first = high == end || (low < middle && (comparison) <= 0);          \
                __builtin_memcpy(merged + to * size, takes_first ? first : second, size);      \
                low += takes_first;                                                            \
                high += !takes_first;                                                          \
            }                                                                                  \
        }                                                                                      \
        __builtin_memcpy(items, merged, count * size);                                         \
    }                                                                                          \
    free(merged);

void sort(char *, size_t, size_t, Order *) SYMBOL("qsort");
void sort(char *items, size_t count, size_t size, Order *order) { MERGE_SORT(order(first, second)) }

void sort_with(char *, size_t, size_t, OrderWith *, void *) SYMBOL("qsort_r");
void sort_with(char *items, size_t count, size_t size, OrderWith *order, void *context) {
    MERGE_SORT(order(first, second, context))
}

char *search(void *, char *, size_t, size_t, Order *) SYMBOL("bsearch");
char *search(void *key, char *items, size_t count, size_t size, Order *order) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        int verdict = order(key, items + middle * size);
        if (verdict == 0) return items + middle * size;
        if (verdict < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return 0;
}

char *search_unsorted(void *, char *, size_t *, size_t, Order *) SYMBOL("lfind");
char *search_unsorted(void *key, char *items, size_t *count, size_t size, Order *order) {
    for (size_t at = 0; at < *count; at++)
        if (order(key, items + at * size) == 0) return items + at * size;
    return 0;
}

// ---- glibc's `tsearch`: a red-black tree without parents. `twalk` shows its shape, so that is kept too.

typedef struct Entry {
    void *key;
    // The lowest bit of `left` says that this entry is red.
    size_t left, right;
} Entry;

// Arrays of this length state their alignment, which otherwise depends on the target.
enum { DEEPEST = 128 };

HELPER Entry *below(Entry *entry, int side) {
    size_t left = entry->left & -2, right = entry->right;
    return (Entry *)(side == LEFT ? left : right);
}

HELPER void set_below(Entry *entry, int side, Entry *new) {
    size_t left = entry->left, right = entry->right, red = left & 1 ? 1 : 0;
    entry->left = side == LEFT ? (size_t)new | red : left;
    entry->right = side == LEFT ? right : (size_t)new;
}

HELPER int has_red(Entry *entry) { return entry && entry->left & 1; }

HELPER void paint(Entry *entry, int red) { entry->left = (entry->left & -2) | (red ? 1 : 0); }

HELPER void relink(Entry **root, Entry *parent, Entry *old, Entry *new) {
    if (parent)
        set_below(parent, below(parent, LEFT) != old, new);
    else
        *root = new;
}

// The entry goes down to that side. Gives the one that takes its place.
HELPER Entry *turn(Entry **root, Entry *parent, Entry *entry, int side) {
    Entry *riser = below(entry, !side);
    set_below(entry, !side, below(riser, side));
    set_below(riser, side, entry);
    relink(root, parent, entry, riser);
    return riser;
}

Entry *find_entry(void *, Entry **, Order *) SYMBOL("tfind");
Entry *find_entry(void *key, Entry **root, Order *order) {
    Entry *entry = root ? *root : 0;
    for (int verdict; entry && (verdict = order(key, entry->key)) != 0;) entry = below(entry, verdict > 0);
    return entry;
}

// On the way down, an entry with two red children takes their colour, so that a new leaf needs one repair at most.
Entry *add_entry(void *, Entry **, Order *) SYMBOL("tsearch");
Entry *add_entry(void *key, Entry **root, Order *order) {
    if (!root) return 0;
    Entry *entry = *root, *parent = 0, *grandparent = 0, *ancestor = 0;
    if (entry) paint(entry, 0);
    for (int side = LEFT;;) {
        int is_new = !entry, verdict = 0;
        if (is_new) {
            if (!(entry = malloc(sizeof *entry))) return 0;
            entry->key = key;
            entry->left = 1;
            entry->right = 0;
            if (parent)
                set_below(parent, side, entry);
            else
                *root = entry;
        } else if ((verdict = order(key, entry->key)) == 0) {
            return entry;
        }
        int is_full = has_red(below(entry, LEFT)) && has_red(below(entry, RIGHT));
        if (is_full) {
            paint(entry, 1);
            paint(below(entry, LEFT), 0);
            paint(below(entry, RIGHT), 0);
        }
        if ((is_new || is_full) && has_red(parent) && grandparent) {
            int outer = below(grandparent, LEFT) != parent, is_inner = side != outer;
            if (is_inner) turn(root, grandparent, parent, outer);
            paint(grandparent, 1);
            paint(turn(root, ancestor, grandparent, !outer), 0);
            // The next repair is far enough down to need no older ancestors than these.
            grandparent = is_inner ? 0 : ancestor;
            parent = is_inner ? ancestor : parent;
        }
        if (is_new) return entry;
        ancestor = grandparent;
        grandparent = parent;
        parent = entry;
        entry = below(entry, side = verdict > 0);
    }
}

// Gives the parent of the entry that had the key. For the root it is some pointer other than null.
Entry *remove_entry(void *, Entry **, Order *) SYMBOL("tdelete");
Entry *remove_entry(void *key, Entry **root, Order *order) {
    _Alignas(16) Entry *path[DEEPEST];
    Entry *entry = root ? *root : 0;
    size_t depth = 0;
    path[0] = 0;
    for (int verdict; entry && (verdict = order(key, entry->key)) != 0; entry = below(entry, verdict > 0))
        path[++depth] = entry;
    if (!entry) return 0;
    Entry *result = depth ? path[depth] : entry, *leaver = entry;
    if (below(entry, LEFT) && below(entry, RIGHT)) {
        for (int side = RIGHT; below(leaver, side); leaver = below(leaver, side), side = LEFT) path[++depth] = leaver;
        entry->key = leaver->key;
    }
    // Paths through `entry`, which may be null, are one black entry short from here on.
    entry = below(leaver, !below(leaver, LEFT));
    relink(root, path[depth], leaver, entry);
    int is_short = !has_red(leaver);
    free(leaver);
    if (!is_short) return result;
    for (; depth && !has_red(entry); depth--) {
        Entry *parent = path[depth], *grandparent = path[depth - 1];
        int side = below(parent, LEFT) != entry;
        if (has_red(below(parent, !side))) {
            grandparent = turn(root, grandparent, parent, side);
            paint(grandparent, 0);
            paint(parent, 1);
        }
        Entry *sibling = below(parent, !side);
        if (has_red(below(sibling, LEFT)) || has_red(below(sibling, RIGHT))) {
            if (!has_red(below(sibling, !side))) sibling = turn(root, parent, sibling, !side);
            paint(turn(root, grandparent, parent, side), has_red(parent));
            paint(parent, 0);
            paint(below(sibling, !side), 0);
            return result;
        }
        paint(sibling, 1);
        entry = parent;
    }
    if (entry) paint(entry, 0);
    return result;
}

enum { BEFORE, BETWEEN, AFTER, LEAF };

// Runs the statement for each visit of each entry.
#define WALK(statement)                                                                   \
    _Alignas(16) Entry *path[DEEPEST];                                                    \
    _Alignas(16) int visits[DEEPEST];                                                     \
    int depth = root ? 0 : -1;                                                            \
    for (path[0] = root, visits[0] = BEFORE; depth >= 0;) {                               \
        Entry *entry = path[depth];                                                       \
        int visit = visits[depth]++;                                                      \
        if (visit == BEFORE && !below(entry, LEFT) && !below(entry, RIGHT)) visit = LEAF; \
        statement;                                                                        \
        if (visit >= AFTER) {                                                             \
            depth--;                                                                      \
        } else if (below(entry, visit)) {                                                 \
            path[++depth] = below(entry, visit);                                          \
            visits[depth] = BEFORE;                                                       \
        }                                                                                 \
    }

void walk(Entry *, void (*)(Entry *, int, int)) SYMBOL("twalk");
void walk(Entry *root, void (*act)(Entry *, int, int)) {
    if (!act) return;
    WALK(act(entry, visit, depth))
}

void walk_with(Entry *, void (*)(Entry *, int, void *), void *) SYMBOL("twalk_r");
void walk_with(Entry *root, void (*act)(Entry *, int, void *), void *context) {
    if (!act) return;
    WALK(act(entry, visit, context))
}

void destroy_entries(Entry *, void (*)(void *)) SYMBOL("tdestroy");
void destroy_entries(Entry *root, void (*discard)(void *)) {
    WALK(if (visit >= AFTER) (discard(entry->key), free(entry)))
}

// ---- Other spellings of copying, clearing and allocating. The checked one takes the room that there is.

char *append(char *, char *, size_t) SYMBOL("mempcpy");
char *append(char *to, char *from, size_t bytes) { return (char *)__builtin_memcpy(to, from, bytes) + bytes; }

char *append_checked(char *, char *, size_t, size_t) SYMBOL("__mempcpy_chk");
char *append_checked(char *to, char *from, size_t bytes, size_t room) {
    if (bytes > room) abort();
    return (char *)__builtin_memcpy(to, from, bytes) + bytes;
}

void move(char *, char *, size_t) SYMBOL("bcopy");
void move(char *from, char *to, size_t bytes) { __builtin_memmove(to, from, bytes); }

void clear(char *, size_t) SYMBOL("bzero");
void clear(char *start, size_t bytes) { __builtin_memset(start, 0, bytes); }

void *resize_array(void *, size_t, size_t) SYMBOL("reallocarray");
void *resize_array(void *block, size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? 0 : realloc(block, bytes);
}
