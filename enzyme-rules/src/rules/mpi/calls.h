// One call of an MPI routine: its arguments in C's terms, and the derivatives of its buffers.

// These agree with `record.rs`.
enum { FORTRAN = 1, UNPROFILED = 2, REVERSE = 4, VARIED = 8, WANTED = 16 };
enum { SENT, RECEIVED };
enum { SHADOWS_OFFSET = 192 };

// Elements in a row, and where their derivatives are.
typedef struct {
    byte *data;
    Handle type;
    long count, offset;  // the offset, in bytes, is that of `data` from where the shadows begin
    int element_bytes;
    int float_bytes;  // 0 if the elements have no derivatives
    int side;         // SENT or RECEIVED: whose shadows it has
    int peer, tag;
} Buffer;

// The rule fills in the flags, the width and the shadows. In reverse mode the record lies on the tape.
typedef struct Call Call;
struct Call {
    long flags, width;
    const char *name;
    void (*adjoint)(Call *);
    Buffer sent, received;
    Handle comm;
    union {
        struct {
            Call *next;       // in the list of pending requests, and then in one of completed receives
            Call *completed;  // the receives that this call has completed, the last one first
            Handle request;
            unsigned long thread;
            byte *packed;
        };
        struct {
            int pattern, root;
            long block;
        };
    };
    byte *shadows[];  // for each lane the sent and the received one; null where there is none
};
_Static_assert(__builtin_offsetof(Call, shadows) == SHADOWS_OFFSET, "record.rs has this number");

#define AS_CALLED(call, routine) ((call)->flags & UNPROFILED ? PMPI_##routine : MPI_##routine)
#define EACH_LANE(call) for (long lane = 0; lane < (call)->width; lane++)

static _Noreturn void fail(const char *name, const char *subject, const char *complaint) {
    dprintf(2, "enzyme-rules: no derivative for `%s`: %s%s\n", name, subject, complaint);
    abort();
}

static void *zeros(long bytes) {
    void *block = calloc(bytes + 1, 1);
    if (!block) fail("MPI", "", "there is no memory for a message");
    return block;
}

static int as_count(Call *call, long count) {
    if (count > __INT_MAX__)
        fail(call->name, "", "with its derivatives the message is too long for an `int`; split it");
    return count;
}

static int is_fortran(Call *call) { return call->flags & FORTRAN; }

// MPICH's handles are the same in Fortran.
static Handle handle(Call *call, Handle given, Handle (*from_fortran)(int)) {
    return is_fortran(call) && IS_OPEN_MPI ? from_fortran(given) : given;
}

static void begin(Call *call, const char *name, Handle comm) {
    memset(&call->name, 0, SHADOWS_OFFSET - __builtin_offsetof(Call, name));
    call->name = name;
    call->comm = handle(call, comm, PMPI_Comm_f2c);
    // MPICH learns the addresses of Fortran's special arguments at the first call from Fortran.
    if (is_fortran(call) && &MPIR_F_NeedInit && MPIR_F_NeedInit && mpirinitf_) mpirinitf_(), MPIR_F_NeedInit = 0;
}

static int is_in_place(Call *call, void *data) {
    if (!is_fortran(call)) return data == IN_PLACE;
    return IS_OPEN_MPI ? data == &mpi_fortran_in_place_ : &MPIR_F_MPI_IN_PLACE && data == MPIR_F_MPI_IN_PLACE;
}

static int is_ignored(Call *call, void *status) {
    return is_fortran(call) ? status == MPI_F_STATUS_IGNORE || status == MPI_F_STATUSES_IGNORE
                            : status == STATUS_IGNORE;
}

// Whether a list of words, each followed by a NUL, has this one.
static int is_among(const char *word, const char *list) {
    for (; *(const byte *)list; list++) {
        if (!strcmp(word, list)) return 1;
        while (*(const byte *)list) list++;
    }
    return 0;
}

// A predefined datatype has the same name in every library. `datatypes.rs` knows the same three kinds.
#define REALS "DOUBLE\0FLOAT\0DOUBLE_PRECISION\0REAL\0REAL4\0REAL8\0"
#define COMPLEXES                                                                               \
    "C_DOUBLE_COMPLEX\0C_FLOAT_COMPLEX\0C_COMPLEX\0CXX_DOUBLE_COMPLEX\0CXX_FLOAT_COMPLEX\0" \
    "CXX_COMPLEX\0DOUBLE_COMPLEX\0COMPLEX\0COMPLEX8\0COMPLEX16\0"
#define INTEGERS                                                                                                 \
    "INT\0UNSIGNED\0LONG\0UNSIGNED_LONG\0LONG_LONG\0LONG_LONG_INT\0UNSIGNED_LONG_LONG\0SHORT\0UNSIGNED_SHORT\0" \
    "INT16_T\0INT32_T\0INT64_T\0UINT16_T\0UINT32_T\0UINT64_T\0INTEGER\0INTEGER2\0INTEGER4\0INTEGER8\0LOGICAL\0" \
    "C_BOOL\0CXX_BOOL\0WCHAR\0AINT\0OFFSET\0COUNT\0" "2INT\0" "2INTEGER\0"

static Buffer describe(Call *call, int side, void *data, long count, Handle type) {
    Buffer buffer = {.data = data, .type = type, .count = count, .side = side};
    char name[256];
    int length;
    PMPI_Type_get_name(type, name, &length);
    PMPI_Type_size(type, &buffer.element_bytes);
    // The other end may take these for plain floats, and wait for their derivatives.
    if (strncmp(name, "MPI_", 4) || !strcmp(name, "MPI_PACKED"))
        fail(call->name, "a derived or packed datatype",
             " is not supported; copy the numbers to an array, and send that");
    if (is_among(name + 4, REALS)) buffer.float_bytes = buffer.element_bytes;
    else if (is_among(name + 4, COMPLEXES)) buffer.float_bytes = buffer.element_bytes / 2;
    else if (call->shadows[side] && !is_among(name + 4, INTEGERS))
        fail(call->name, name, " may hold active values here; send them as MPI_DOUBLE or MPI_FLOAT");
    if (buffer.float_bytes > 8) fail(call->name, name, " is wider than a `double`");
    return buffer;
}

static long bytes_of(Buffer *buffer) { return buffer->count * buffer->element_bytes; }

// A buffer without a shadow is constant: it gives zeros, and drops what it is given.
static byte *shadow_of(Call *call, Buffer *buffer, long lane) {
    byte *shadow = call->shadows[2 * lane + buffer->side];
    return shadow && bytes_of(buffer) > 0 ? shadow + buffer->offset : 0;
}

// `to` holds zeros.
static void get_tangents(Call *call, Buffer *buffer, long lane, byte *to) {
    byte *shadow = shadow_of(call, buffer, lane);
    if (shadow) memcpy(to, shadow, bytes_of(buffer));
}

static void set_tangents(Call *call, Buffer *buffer, long lane, byte *from) {
    byte *shadow = shadow_of(call, buffer, lane);
    if (shadow) memcpy(shadow, from, bytes_of(buffer));
}

static void clear(Call *call, Buffer *buffer, long lane) {
    byte *shadow = shadow_of(call, buffer, lane);
    if (shadow) memset(shadow, 0, bytes_of(buffer));
}

// What is overwritten has used its adjoint up.
static void take_adjoints(Call *call, Buffer *buffer, long lane, byte *to) {
    get_tangents(call, buffer, lane, to);
    clear(call, buffer, lane);
}

static void add_adjoints(Call *call, Buffer *buffer, long lane, byte *from) {
    byte *shadow = shadow_of(call, buffer, lane);
    long bytes = shadow ? bytes_of(buffer) : 0;
    if (buffer->float_bytes == 8)
        for (long i = 0; i < bytes / 8; i++) ((double *)shadow)[i] += ((double *)from)[i];
    else
        for (long i = 0; i < bytes / 4; i++) ((float *)shadow)[i] += ((float *)from)[i];
}
