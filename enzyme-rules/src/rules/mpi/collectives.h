// Collective operations. Each is a linear map from what the ranks send to what they receive, so tangents go through the
// same operation, and adjoints through its transpose. Data that stays in place counts as sent and received.

enum { BCAST, REDUCE, GATHER, SCATTER, ALLGATHER, REDUCE_SCATTER, ALLREDUCE };

static int transposed(int pattern) { return pattern == ALLREDUCE ? pattern : pattern ^ 1; }

static void apply(Call *call, int pattern, Buffer *in, byte *from, byte *to) {
    Handle type = (call->sent.type ? &call->sent : &call->received)->type, comm = call->comm;
    int block = call->block, root = call->root;
    switch (pattern) {
    case BCAST: PMPI_Bcast(memcpy(to, from, bytes_of(in)), block, type, root, comm); break;
    case REDUCE: PMPI_Reduce(from, to, block, type, SUM, root, comm); break;
    case GATHER: PMPI_Gather(from, block, type, to, block, type, root, comm); break;
    case SCATTER: PMPI_Scatter(from, block, type, to, block, type, root, comm); break;
    case ALLGATHER: PMPI_Allgather(from, block, type, to, block, type, comm); break;
    case REDUCE_SCATTER: PMPI_Reduce_scatter_block(from, to, block, type, SUM, comm); break;
    case ALLREDUCE: PMPI_Allreduce(from, to, block, type, SUM, comm); break;
    }
}

static void propagate(Call *call) {
    int is_reverse = call->flags & REVERSE;
    Buffer *in = is_reverse ? &call->received : &call->sent, *out = is_reverse ? &call->sent : &call->received;
    EACH_LANE(call) {
        byte *from = zeros(bytes_of(in)), *to = zeros(bytes_of(out));
        (is_reverse ? take_adjoints : get_tangents)(call, in, lane, from);
        apply(call, is_reverse ? transposed(call->pattern) : call->pattern, in, from, to);
        (is_reverse ? add_adjoints : set_tangents)(call, out, lane, to);
        free(from), free(to);
    }
}

static void overwrite_with_constants(Call *call) { EACH_LANE(call) clear(call, &call->received, lane); }

typedef struct {
    int rank;
    long size;
} Group;

static Group join(Call *call, const char *name, int pattern, int root, Handle comm) {
    int rank, size, is_between_groups;
    begin(call, name, comm);
    call->pattern = pattern, call->root = root;
    PMPI_Comm_test_inter(call->comm, &is_between_groups);
    if (is_between_groups) fail(name, "an intercommunicator", " is not supported; merge it with MPI_Intercomm_merge");
    PMPI_Comm_rank(call->comm, &rank), PMPI_Comm_size(call->comm, &size);
    return (Group){rank, size};
}

// One rank's part of a buffer.
static Buffer part_of(Buffer whole, long count, int rank) {
    whole.count = count, whole.offset = rank * count * whole.element_bytes;
    return whole;
}

// Runs after the program's own call. `block` is the count that each rank sends or receives.
static int conclude(Call *call, int error, long block, Handle operation) {
    if (error || !(call->sent.float_bytes || call->received.float_bytes)) return error;
    void (*derivative)(Call *) = propagate;
    if (operation != SUM) {
        // Ranks may run different code, so that none of them sees both halves of this.
        int here[2] = {!!(call->flags & VARIED), !!(call->flags & WANTED)}, anywhere[2];
        PMPI_Allreduce(here, anywhere, 2, INT, SUM, call->comm);
        if (anywhere[0] && anywhere[1])
            fail(call->name, "a reduction operation other than MPI_SUM", " is not supported");
        derivative = overwrite_with_constants;
    }
    call->block = block;
    if (call->flags & REVERSE) call->adjoint = derivative;
    else derivative(call);
    return error;
}
