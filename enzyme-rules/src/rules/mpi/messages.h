// Point-to-point messages.
//
// In forward mode the tangents follow the values in the same message, so wildcards match as they did.
//
// In reverse mode the program's messages are left alone, and the adjoint of each travels the opposite way: it is sent
// where the receive completed, and received where the send began. Sending it never blocks, so the forward sweep's order
// of events, read backwards, is a schedule without deadlock. All adjoints have one tag that programs do not use, and
// begin with the tag of their message. Those that come early wait in a list.

// A message that is on its way out, or an adjoint that has come early.
typedef struct Parcel Parcel;
struct Parcel {
    Parcel *next;
    Handle comm, request;
    long peer, bytes;
    unsigned long thread;  // the one that must see it leave before its derivative returns, if any
    long tag;              // an adjoint begins here
    byte contents[];
};

// Modules share this, so a change of its layout needs a new name.
SHARED struct {
    int is_locked, adjoint_tag, is_watching_finalize;
    Call *pending;  // in the order in which they were posted
    Parcel *leaving, *arrived;
} enzyme_mpi_state_v1;
#define STATE enzyme_mpi_state_v1

// It is never held across a call that blocks.
static void lock(void) {
    while (__atomic_exchange_n(&STATE.is_locked, 1, __ATOMIC_ACQUIRE)) {}
}

static void unlock(void) { __atomic_store_n(&STATE.is_locked, 0, __ATOMIC_RELEASE); }

static int adjoint_tag(void) {
    int tag = __atomic_load_n(&STATE.adjoint_tag, __ATOMIC_RELAXED), *largest, is_set;
    if (tag) return tag;
    PMPI_Comm_get_attr(COMM_WORLD, TAG_UB_KEY, &largest, &is_set);
    // The largest itself is a likely choice of the program's.
    __atomic_store_n(&STATE.adjoint_tag, *largest - 1009, __ATOMIC_RELAXED);
    return *largest - 1009;
}

// Frees the parcels that have left, and counts those of a thread, or for 0 of all, that have not.
static int reap(unsigned long thread) {
    int left = 0;
    lock();
    for (Parcel **link = &STATE.leaving, *parcel; (parcel = *link);) {
        int is_gone;
        PMPI_Test(&parcel->request, &is_gone, STATUS_IGNORE);
        if (is_gone) *link = parcel->next, free(parcel);
        else link = &parcel->next, left += !thread || parcel->thread == thread;
    }
    unlock();
    return left;
}

static int reap_at_finalize(void) {
    while (reap(0)) {}
    return 0;
}

static void send_off(Parcel *parcel) {
    reap(0);
    lock();
    parcel->next = STATE.leaving, STATE.leaving = parcel;
    unlock();
}

// Gives 1 for a message of the program's, which the caller must receive. Adjoints are put aside.
static int poll(Handle comm, int source, int tag, Handle *message) {
    Status status;
    int has_come = 0, bytes;
    lock();
    PMPI_Improbe(source, tag, comm, &has_come, message, &status);
    if (has_come && TAG_OF(&status) == adjoint_tag()) {
        PMPI_Get_count(&status, BYTE, &bytes);
        Parcel *parcel = zeros(sizeof(Parcel) + bytes), **link = &STATE.arrived;
        parcel->comm = comm, parcel->peer = SOURCE_OF(&status), parcel->bytes = bytes - sizeof parcel->tag;
        PMPI_Mrecv(&parcel->tag, bytes, BYTE, message, STATUS_IGNORE);
        while (*link) link = &(*link)->next;
        *link = parcel, has_come = 0;
    }
    unlock();
    return has_come;
}

static Parcel *take_arrived(Handle comm, int source, int tag) {
    lock();
    Parcel **link = &STATE.arrived, *parcel;
    while ((parcel = *link) && !(parcel->comm == comm && parcel->peer == source && parcel->tag == tag))
        link = &parcel->next;
    if (parcel) *link = parcel->next;
    unlock();
    return parcel;
}

// The adjoint of a send.
static void receive_adjoint(Call *call) {
    Buffer *sent = &call->sent;
    Parcel *parcel;
    Handle unused = 0;
    while (!(parcel = take_arrived(call->comm, sent->peer, sent->tag)))
        poll(call->comm, sent->peer, adjoint_tag(), &unused);
    if (parcel->bytes != call->width * bytes_of(sent))
        fail(call->name, "",
             "the adjoint does not fit the message; both ends must be in derivatives of one mode and width");
    EACH_LANE(call) add_adjoints(call, sent, lane, parcel->contents + lane * bytes_of(sent));
    free(parcel);
}

// The adjoint of the receives that a call has completed.
static void send_adjoints(Call *completing) {
    for (Call *call = completing->completed; call; call = call->next) {
        Buffer *received = &call->received;
        long bytes = call->width * bytes_of(received);
        Parcel *parcel = zeros(sizeof(Parcel) + bytes);
        parcel->tag = received->tag, parcel->thread = pthread_self();
        EACH_LANE(call) take_adjoints(call, received, lane, parcel->contents + lane * bytes_of(received));
        int count = as_count(call, sizeof parcel->tag + bytes);
        PMPI_Isend(&parcel->tag, count, BYTE, received->peer, adjoint_tag(), call->comm, &parcel->request);
        send_off(parcel);
    }
}

static void exchange_adjoints(Call *call) {
    send_adjoints(call);
    if (call->sent.float_bytes) receive_adjoint(call);
}

static Buffer message(Call *call, int side, void *data, int count, Handle type, int peer, int tag) {
    Buffer buffer = describe(call, side, data, count, handle(call, type, PMPI_Type_f2c));
    buffer.peer = peer, buffer.tag = tag;
    // An empty message matches any datatype, so it has no adjoint at either end.
    if (peer == PROC_NULL || count <= 0) buffer.float_bytes = 0;
    if (call->flags & REVERSE && tag == adjoint_tag())
        fail(call->name, "the tag MPI_TAG_UB - 1009", " is kept for adjoints; use another");
    return buffer;
}

static int has_tangents(Call *call, Buffer *buffer) { return buffer->float_bytes && !(call->flags & REVERSE); }

// How many elements travel.
static int wire_count(Call *call, Buffer *buffer) {
    return as_count(call, buffer->count * (has_tangents(call, buffer) ? 1 + call->width : 1));
}

// Room for the values and their tangents, or null if the values travel alone.
static byte *room(Call *call, Buffer *buffer) {
    return has_tangents(call, buffer) ? zeros((1 + call->width) * bytes_of(buffer)) : 0;
}

static byte *pack(Call *call, byte *packed) {
    long bytes = bytes_of(&call->sent);
    if (!packed) return call->sent.data;
    if (bytes) memcpy(packed, call->sent.data, bytes);
    EACH_LANE(call) get_tangents(call, &call->sent, lane, packed + (1 + lane) * bytes);
    return packed;
}

// The message may be shorter than the buffer. The status is made to count only the values.
static void unpack(Call *call, Status *status) {
    Buffer *received = &call->received;
    int count;
    PMPI_Get_count(status, received->type, &count);
    if (count < 0 || count % (1 + call->width))
        fail(call->name, "", "the message has no tangents; both ends must be in derivatives of one mode and width");
    received->count = count / (1 + call->width);
    if (count) memcpy(received->data, call->packed, bytes_of(received));
    EACH_LANE(call) set_tangents(call, received, lane, call->packed + (1 + lane) * bytes_of(received));
    PMPI_Status_set_elements(status, BYTE, bytes_of(received));
}

// The record of a request outlives the call that began it.
static void add_pending(Call *call, Handle request) {
    long bytes = sizeof(Call) + 2 * call->width * sizeof(byte *);
    if (!(call->flags & REVERSE)) call = memcpy(zeros(bytes), call, bytes);
    call->request = request, call->thread = pthread_self();
    lock();
    Call **link = &STATE.pending;
    while (*link) link = &(*link)->next;
    *link = call;
    unlock();
}

static Call *find_pending(Handle request) {
    lock();
    Call *call = STATE.pending;
    while (call && call->request != request) call = call->next;
    unlock();
    return call;
}

static void remove_pending(Call *call) {
    lock();
    Call **link = &STATE.pending;
    while (*link && *link != call) link = &(*link)->next;
    if (*link) *link = call->next;
    unlock();
}

static int accepts(Buffer *receive, Status *status) {
    return (receive->peer == ANY_SOURCE || receive->peer == SOURCE_OF(status)) &&
           (receive->tag == ANY_TAG || receive->tag == TAG_OF(status));
}

// A receive that was posted before this one, is still pending, and would have taken its message.
static Call *find_overtaken(Call *call, Status *status) {
    lock();
    Call *other = STATE.pending;
    while (other && other != call &&
           !(other->flags & REVERSE && other->comm == call->comm && accepts(&other->received, status)))
        other = other->next;
    unlock();
    return other == call ? 0 : other;
}

// Notes what a receive has matched. Adjoints with the same peer and tag are told apart by their order, so those
// receives must complete in the order in which they were posted. An overtaken one has matched a message already, or it
// would have taken this one, so waiting for it is safe.
static void note_match(Call *completing, Call *call, Status *status) {
    for (Call *overtaken; (overtaken = find_overtaken(call, status));) {
        Status earlier;
        for (int is_done = 0; !is_done;) PMPI_Request_get_status(overtaken->request, &is_done, &earlier);
        note_match(completing, overtaken, &earlier);
    }
    if (TAG_OF(status) == adjoint_tag())
        fail(call->name, "with MPI_ANY_SOURCE and MPI_ANY_TAG together it",
             " has matched the adjoint of a rank that is ahead; name the tag, or end the function with MPI_Barrier");
    remove_pending(call);
    if (!call->received.float_bytes) return;
    int count;
    PMPI_Get_count(status, call->received.type, &count);
    if (!count) return;
    call->received.count = count, call->received.peer = SOURCE_OF(status), call->received.tag = TAG_OF(status);
    call->next = completing->completed, completing->completed = call;
}

static int is_open_to_adjoints(Call *call) {
    return call->flags & REVERSE && call->received.peer == ANY_SOURCE && call->received.tag == ANY_TAG;
}

// MPI leaves the status's error field alone, and Fortran's array need not be aligned.
static Status status_from(Call *call, void *given) {
    Status status = {0};
    if (!is_ignored(call, given)) memcpy(&status, given, STATUS_BYTES);
    return status;
}

static void give_status(Call *call, Status *status, void *given) {
    if (!is_ignored(call, given)) memcpy(given, status, STATUS_BYTES);
}

static int receive(Call *call, void *given) {
    Buffer *received = &call->received;
    Status status = status_from(call, given);
    byte *packed = call->packed = room(call, received), *to = packed ? packed : received->data;
    int count = wire_count(call, received), error;
    if (is_open_to_adjoints(call)) {
        Handle matched = 0;
        while (!poll(call->comm, ANY_SOURCE, ANY_TAG, &matched)) {}
        error = AS_CALLED(call, Mrecv)(to, count, received->type, &matched, &status);
    } else {
        error = AS_CALLED(call, Recv)(to, count, received->type, received->peer, received->tag, call->comm, &status);
    }
    if (!error && packed) unpack(call, &status);
    else if (!error && received->float_bytes) note_match(call, call, &status);
    free(packed);
    give_status(call, &status, given);
    return error;
}

// A send that has failed gets no adjoint.
static int note_sent(Call *call, int error) {
    if (error) call->sent.float_bytes = 0;
    call->adjoint = exchange_adjoints;
    return error;
}

static int start_send(Call *call, byte *packed, Handle *request) {
    Buffer *sent = &call->sent;
    int count = wire_count(call, sent);
    return note_sent(call, AS_CALLED(call, Isend)(pack(call, packed), count, sent->type, sent->peer, sent->tag,
                                                  call->comm, request));
}

static int send(Call *call, int (*routine)(void *, int, Handle, int, int, Handle)) {
    Buffer *sent = &call->sent;
    byte *packed = room(call, sent);
    int error = routine(pack(call, packed), wire_count(call, sent), sent->type, sent->peer, sent->tag, call->comm);
    free(packed);
    return note_sent(call, error);
}

// The program's attached buffer has no room for tangents, so the message gets one of its own.
static int send_buffered(Call *call) {
    if (!has_tangents(call, &call->sent)) return send(call, AS_CALLED(call, Bsend));
    if (!__atomic_exchange_n(&STATE.is_watching_finalize, 1, __ATOMIC_RELAXED)) {
        int key;
        PMPI_Comm_create_keyval(reap_at_finalize, reap_at_finalize, &key, 0);
        PMPI_Comm_set_attr(COMM_SELF, key, 0);
    }
    Parcel *parcel = zeros(sizeof(Parcel) + (1 + call->width) * bytes_of(&call->sent));
    int error = start_send(call, parcel->contents, &parcel->request);
    error ? free(parcel) : send_off(parcel);
    return error;
}

static Handle get_request(Call *call, void *requests, long index) {
    if (IS_OPEN_MPI && !is_fortran(call)) return ((Handle *)requests)[index];
    Handle request = ((unsigned *)requests)[index];
    return handle(call, request, PMPI_Request_f2c);
}

static void set_request(Call *call, void *requests, long index, Handle request) {
    if (IS_OPEN_MPI && !is_fortran(call)) ((Handle *)requests)[index] = request;
    else ((int *)requests)[index] = IS_OPEN_MPI ? PMPI_Request_c2f(request) : request;
}

static int wait(Call *call, void *requests, long index, void *given) {
    Handle request = get_request(call, requests, index);
    Call *begun = find_pending(request);
    // MPI may give the handle to another thread as soon as it is done with it.
    if (begun) lock(), begun->request = 0, unlock();
    Status status = status_from(call, given);
    int error = AS_CALLED(call, Wait)(&request, &status);
    set_request(call, requests, index, request);
    if (begun && !error && begun->flags & REVERSE) note_match(call, begun, &status);
    else if (begun) remove_pending(begun);
    if (begun && !(begun->flags & REVERSE)) {
        if (!error && begun->received.float_bytes) unpack(begun, &status);
        free(begun->packed), free(begun);
    }
    give_status(call, &status, given);
    call->adjoint = send_adjoints;
    return error;
}

// Nothing would deliver the message or its adjoint once the function has returned.
static void check_receives_are_complete(void) {
    lock();
    for (Call *call = STATE.pending; call; call = call->next)
        if (call->thread == pthread_self() && call->received.type)
            fail(call->name, "", "the request is still pending when the function returns; wait for it in the function");
    unlock();
}
