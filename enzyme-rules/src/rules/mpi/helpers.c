// What derivatives call in place of MPI's routines. Each takes the call's record and then the routine's arguments, with
// Fortran's numbers by value. `helpers.ll` is made from this file by
// `UPDATE_DOCS=1 cargo test --test files helpers_are_current`.

#include "abi.h"
#include "calls.h"
#include "collectives.h"
#include "messages.h"

#define MESSAGE void *data, int count, Handle type, int peer, int tag, Handle comm

static void begin_send(Call *call, const char *name, MESSAGE) {
    begin(call, name, comm);
    call->sent = message(call, SENT, data, count, type, peer, tag);
}

SHARED int enzyme_mpi_send(Call *call, MESSAGE) {
    begin_send(call, "MPI_Send", data, count, type, peer, tag, comm);
    return send(call, AS_CALLED(call, Send));
}

SHARED int enzyme_mpi_ssend(Call *call, MESSAGE) {
    begin_send(call, "MPI_Ssend", data, count, type, peer, tag, comm);
    return send(call, AS_CALLED(call, Ssend));
}

SHARED int enzyme_mpi_bsend(Call *call, MESSAGE) {
    begin_send(call, "MPI_Bsend", data, count, type, peer, tag, comm);
    return send_buffered(call);
}

SHARED int enzyme_mpi_isend(Call *call, MESSAGE, void *given) {
    Handle request = 0;
    begin_send(call, "MPI_Isend", data, count, type, peer, tag, comm);
    int error = start_send(call, call->packed = room(call, &call->sent), &request);
    if (!error && call->packed) add_pending(call, request);
    if (error) free(call->packed);
    else set_request(call, given, 0, request);
    return error;
}

SHARED int enzyme_mpi_recv(Call *call, MESSAGE, void *status) {
    begin(call, "MPI_Recv", comm);
    call->received = message(call, RECEIVED, data, count, type, peer, tag);
    call->adjoint = send_adjoints;
    return receive(call, status);
}

SHARED int enzyme_mpi_irecv(Call *call, MESSAGE, void *given) {
    Handle request = 0;
    begin(call, "MPI_Irecv", comm);
    Buffer *received = &call->received;
    *received = message(call, RECEIVED, data, count, type, peer, tag);
    byte *packed = call->packed = room(call, received);
    count = wire_count(call, received);
    int error = AS_CALLED(call, Irecv)(packed ? packed : data, count, received->type, peer, tag, call->comm, &request);
    if (!error && (received->float_bytes || is_open_to_adjoints(call))) add_pending(call, request);
    if (error) free(packed);
    else set_request(call, given, 0, request);
    return error;
}

SHARED int enzyme_mpi_sendrecv(Call *call, void *from, int sent_count, Handle sent_type, int destination, int sent_tag,
                               MESSAGE, void *status) {
    Handle request = 0;
    begin_send(call, "MPI_Sendrecv", from, sent_count, sent_type, destination, sent_tag, comm);
    call->received = message(call, RECEIVED, data, count, type, peer, tag);
    byte *packed = room(call, &call->sent);
    int error = start_send(call, packed, &request);
    if (!error) {
        int receiving = receive(call, status), sending = AS_CALLED(call, Wait)(&request, STATUS_IGNORE);
        error = receiving ? receiving : sending;
    }
    free(packed);
    return error;
}

SHARED int enzyme_mpi_wait(Call *call, void *request, void *status) {
    begin(call, "MPI_Wait", 0);
    return wait(call, request, 0, status);
}

SHARED int enzyme_mpi_waitall(Call *call, int count, void *requests, byte *statuses) {
    int error = 0;
    begin(call, "MPI_Waitall", 0);
    for (long index = 0; index < count && !error; index++)
        error = wait(call, requests, index, is_ignored(call, statuses) ? statuses : statuses + index * STATUS_BYTES);
    return error;
}

SHARED int enzyme_mpi_bcast(Call *call, void *data, int count, Handle type, int root, Handle comm) {
    Group group = join(call, "MPI_Bcast", BCAST, root, comm);
    type = handle(call, type, PMPI_Type_f2c);
    call->received = describe(call, RECEIVED, data, count, type);
    if (group.rank == root) call->sent = call->received;
    return conclude(call, AS_CALLED(call, Bcast)(data, count, type, root, call->comm), count, SUM);
}

// The buffers of a routine that combines or collects blocks. What comes to a rank is `blocks` of them.
static void *collect(Call *call, Group group, void *from, int sent_count, Handle sent_type, void *to, int count,
                     Handle type, long blocks) {
    if (blocks) call->received = describe(call, RECEIVED, to, blocks * count, type);
    if (is_in_place(call, from)) {
        call->sent = part_of(call->received, count, blocks > 1 ? group.rank : 0);
        return IN_PLACE;
    }
    call->sent = describe(call, SENT, from, sent_count, sent_type);
    return from;
}

SHARED int enzyme_mpi_reduce(Call *call, void *from, void *to, int count, Handle type, Handle op, int root,
                             Handle comm) {
    Group group = join(call, "MPI_Reduce", REDUCE, root, comm);
    type = handle(call, type, PMPI_Type_f2c), op = handle(call, op, PMPI_Op_f2c);
    from = collect(call, group, from, count, type, to, count, type, group.rank == root);
    return conclude(call, AS_CALLED(call, Reduce)(from, to, count, type, op, root, call->comm), count, op);
}

SHARED int enzyme_mpi_allreduce(Call *call, void *from, void *to, int count, Handle type, Handle op, Handle comm) {
    Group group = join(call, "MPI_Allreduce", ALLREDUCE, 0, comm);
    type = handle(call, type, PMPI_Type_f2c), op = handle(call, op, PMPI_Op_f2c);
    from = collect(call, group, from, count, type, to, count, type, 1);
    return conclude(call, AS_CALLED(call, Allreduce)(from, to, count, type, op, call->comm), count, op);
}

#define BLOCKS void *from, int sent_count, Handle sent_type, void *to, int count, Handle type

SHARED int enzyme_mpi_gather(Call *call, BLOCKS, int root, Handle comm) {
    Group group = join(call, "MPI_Gather", GATHER, root, comm);
    sent_type = handle(call, sent_type, PMPI_Type_f2c), type = handle(call, type, PMPI_Type_f2c);
    from = collect(call, group, from, sent_count, sent_type, to, count, type, group.rank == root ? group.size : 0);
    int error = AS_CALLED(call, Gather)(from, sent_count, sent_type, to, count, type, root, call->comm);
    return conclude(call, error, call->sent.count, SUM);
}

SHARED int enzyme_mpi_allgather(Call *call, BLOCKS, Handle comm) {
    Group group = join(call, "MPI_Allgather", ALLGATHER, 0, comm);
    sent_type = handle(call, sent_type, PMPI_Type_f2c), type = handle(call, type, PMPI_Type_f2c);
    from = collect(call, group, from, sent_count, sent_type, to, count, type, group.size);
    int error = AS_CALLED(call, Allgather)(from, sent_count, sent_type, to, count, type, call->comm);
    return conclude(call, error, call->sent.count, SUM);
}

SHARED int enzyme_mpi_scatter(Call *call, BLOCKS, int root, Handle comm) {
    Group group = join(call, "MPI_Scatter", SCATTER, root, comm);
    sent_type = handle(call, sent_type, PMPI_Type_f2c), type = handle(call, type, PMPI_Type_f2c);
    if (group.rank == root) call->sent = describe(call, SENT, from, group.size * sent_count, sent_type);
    if (is_in_place(call, to)) to = IN_PLACE, call->received = part_of(call->sent, sent_count, root);
    else call->received = describe(call, RECEIVED, to, count, type);
    int error = AS_CALLED(call, Scatter)(from, sent_count, sent_type, to, count, type, root, call->comm);
    return conclude(call, error, call->received.count, SUM);
}

// In reverse mode the adjoints still need the communicator, and `enzyme_mpi_release` frees it.
SHARED int enzyme_mpi_comm_free(Call *call, void *given) {
    int is_pointer = IS_OPEN_MPI && !is_fortran(call), error = 0;
    begin(call, "MPI_Comm_free", is_pointer ? *(Handle *)given : *(int *)given);
    if (!(call->flags & REVERSE)) error = AS_CALLED(call, Comm_free)(&call->comm);
    if (is_pointer) *(Handle *)given = COMM_NULL;
    else *(int *)given = IS_OPEN_MPI ? PMPI_Comm_c2f(COMM_NULL) : COMM_NULL;
    return error;
}

SHARED void enzyme_mpi_release(Call *call) { AS_CALLED(call, Comm_free)(&call->comm); }

SHARED void enzyme_mpi_reverse(Call *call) {
    check_receives_are_complete();
    if (call->adjoint) call->adjoint(call);
}

// Runs when a derivative returns. A rank that computes on would keep the others waiting for its adjoints.
SHARED void enzyme_mpi_finish(void) {
    check_receives_are_complete();
    while (reap(pthread_self())) {}
    // The program will wait for these sends by itself, and MPI reads their copies until then.
    lock();
    for (Call **link = &STATE.pending, *call; (call = *link);)
        if (call->thread == pthread_self()) *link = call->next, free(call);
        else link = &call->next;
    unlock();
}
