//! MPI. The table says what each routine's arguments are, from which come its effects and the call of its helper in
//! `helpers.c`. The helpers do the routine's work and move the derivatives.
//!
//! No rank can see what the others do with a message, so every message of floats has a derivative, if only of zeros.

mod datatypes;
mod names;
mod record;
mod routine;
mod uncovered;

use self::routine::Parameter::*;
use self::routine::Routine;
use crate::rule::Inactive;
use crate::{Rules, rule};

macro_rules! routines {
    ($($(#[doc = $doc:literal])+ $name:ident($($parameter:expr),*) => $adjoint:literal;)*) => {
        [$(Routine {
            name: stringify!($name),
            parameters: &[$($parameter),*],
            adjoint: $adjoint,
            doc: concat!($($doc),+).trim_ascii(),
            origin: concat!(file!(), ":", line!()),
        }),*]
    };
}

const ROUTINES: [Routine; 16] = routines! {
    /// Tangents travel in the same message.
    MPI_Send(Sent, Count, Datatype, Rank, Tag, Comm) => "adj(buf) += recv(dest)";
    /// As `MPI_Send`.
    MPI_Ssend(Sent, Count, Datatype, Rank, Tag, Comm) => "adj(buf) += recv(dest)";
    /// Derivatives take no room in the attached buffer.
    MPI_Bsend(Sent, Count, Datatype, Rank, Tag, Comm) => "adj(buf) += recv(dest)";
    /// The adjoint is received where the send began.
    MPI_Isend(Sent, Count, Datatype, Rank, Tag, Comm, Handles) => "adj(buf) += recv(dest)";
    /// The source, the tag and the length are those that were matched.
    MPI_Recv(Received, Count, Datatype, Rank, Tag, Comm, Statuses) => "send(adj(buf), source); adj(buf) = 0";
    /// The adjoint is sent where the receive completed.
    MPI_Irecv(Received, Count, Datatype, Rank, Tag, Comm, Handles) => "send(adj(buf), source); adj(buf) = 0";
    /// A send and a receive.
    MPI_Sendrecv(Sent, Count, Datatype, Rank, Tag, Received, Count, Datatype, Rank, Tag, Comm, Statuses) =>
        "send(adj(recvbuf), source); adj(recvbuf) = 0; adj(sendbuf) += recv(dest)";
    /// Requests are known by their handles, wherever the program keeps those.
    MPI_Wait(Handles, Statuses) => "the adjoint of the MPI_Irecv that it completes";
    /// As `MPI_Wait`.
    MPI_Waitall(Count, Handles, Statuses) => "the adjoints of the MPI_Irecv that it completes";
    /// A broadcast and a sum are each other's transposes.
    MPI_Bcast(Updated, Count, Datatype, Rank, Comm) => "adj(buf) = reduce(adj(buf)) at the root, else 0";
    /// With `MPI_SUM`; also in place.
    MPI_Reduce(Sent, Updated, Count, Datatype, Operation, Rank, Comm) =>
        "adj(sendbuf) += bcast(adj(recvbuf)); adj(recvbuf) = 0";
    /// With `MPI_SUM`; also in place.
    MPI_Allreduce(Sent, Updated, Count, Datatype, Operation, Comm) =>
        "adj(sendbuf) += allreduce(adj(recvbuf)); adj(recvbuf) = 0";
    /// Also in place.
    MPI_Gather(Sent, Count, Datatype, Updated, Count, Datatype, Rank, Comm) =>
        "adj(sendbuf) += scatter(adj(recvbuf)); adj(recvbuf) = 0";
    /// Also in place.
    MPI_Scatter(Sent, Count, Datatype, Received, Count, Datatype, Rank, Comm) =>
        "adj(sendbuf) += gather(adj(recvbuf)); adj(recvbuf) = 0";
    /// Also in place.
    MPI_Allgather(Sent, Count, Datatype, Updated, Count, Datatype, Comm) =>
        "adj(sendbuf) += reduce_scatter(adj(recvbuf)); adj(recvbuf) = 0";
    /// The communicator is freed when the gradient is done.
    MPI_Comm_free(Handles) => "none";
};

/// Routines without derivatives, after the arguments that they write, the last of which is Fortran's error code. A
/// barrier is among them, since each adjoint waits for exactly what it depends on.
const INACTIVE: &[(&[usize], &[&str])] = &[
    (&[], &["MPI_Wtime", "MPI_Wtick"]),
    (&[0], &["MPI_Finalize"]),
    (&[1], &["MPI_Barrier"]),
    (&[2], &["MPI_Abort", "MPI_Buffer_attach"]),
    (&[0, 1], &["MPI_Initialized", "MPI_Finalized", "MPI_Query_thread", "MPI_Is_thread_main", "MPI_Group_free"]),
    (
        &[1, 2],
        &["MPI_Comm_rank", "MPI_Comm_size", "MPI_Comm_dup", "MPI_Comm_group", "MPI_Type_size", "MPI_Error_class"],
    ),
    (&[1, 2], &["MPI_Comm_remote_size", "MPI_Comm_test_inter", "MPI_Group_rank", "MPI_Group_size", "MPI_Cartdim_get"]),
    (&[0, 1, 2], &["MPI_Buffer_detach", "MPI_Get_processor_name", "MPI_Get_version"]),
    (&[2, 3], &["MPI_Get_count", "MPI_Get_elements", "MPI_Cart_rank", "MPI_Dims_create", "MPI_Cart_sub"]),
    (&[2, 3], &["MPI_Comm_create", "MPI_Comm_compare"]),
    (&[1, 2, 3], &["MPI_Error_string"]),
    (&[3, 4], &["MPI_Comm_split", "MPI_Cart_coords", "MPI_Pack_size", "MPI_Group_incl", "MPI_Group_excl"]),
    (&[2, 3, 4, 5], &["MPI_Cart_get"]),
    (&[3, 4, 5], &["MPI_Cart_shift"]),
    (&[4, 5], &["MPI_Comm_split_type"]),
    (&[5, 6], &["MPI_Cart_create"]),
];

const HELPERS: rule::Helpers = rule::Helpers::new(include_str!("helpers.ll")).with_epilogue("enzyme_mpi_finish");

pub(super) fn add_to(rules: Rules) -> Rules {
    let inactive = INACTIVE.iter().flat_map(|&(written, routines)| {
        routines.iter().flat_map(|name| names::of(name)).map(|name| Inactive::named(name).writes_integers(written))
    });
    inactive.fold(ROUTINES.into_iter().fold(rules, Rules::with).with(uncovered::Uncovered), Rules::with)
}
