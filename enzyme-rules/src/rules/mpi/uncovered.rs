//! The routines that move data or complete requests, and have no derivative. They are refused even where they look
//! inactive, since what they bring may be active on another rank.

use super::datatypes::Datatype;
use super::routine::{Routine, integer};
use super::{ROUTINES, names};
use crate::rule::{Access, Communication, Effects, Emitter, Pullback, Role, Rule, RuleError, RuleInfo, Site, Type};

/// A construct, the way out, and its routines without `MPI_`.
const CONSTRUCTS: &[(&str, &str, &str)] = &[
    (
        "one-sided communication",
        "use `MPI_Isend` and `MPI_Irecv`",
        "Put Get Accumulate Get_accumulate Fetch_and_op Compare_and_swap Rput Rget Raccumulate Rget_accumulate \
         Win_create Win_create_dynamic Win_attach Win_allocate Win_allocate_shared Win_shared_query Win_fence \
         Win_post Win_sync",
    ),
    (
        "persistent or partitioned communication",
        "use `MPI_Isend` and `MPI_Irecv`",
        "Start Startall Send_init Ssend_init Bsend_init Rsend_init Recv_init Psend_init Precv_init",
    ),
    (
        "this way to complete a request",
        "use `MPI_Wait` or `MPI_Waitall`",
        "Test Testall Testany Testsome Waitany Waitsome Cancel Request_free Request_get_status",
    ),
    (
        "probing for a message",
        "receive it with wildcards into a buffer that is long enough, and ask `MPI_Get_count`",
        "Probe Iprobe Mprobe Improbe Mrecv Imrecv",
    ),
    (
        "this mode of sending",
        "use `MPI_Send`, `MPI_Isend` or `MPI_Sendrecv`",
        "Rsend Irsend Issend Ibsend Isendrecv Isendrecv_replace",
    ),
    (
        "a nonblocking collective",
        "use a blocking one",
        "Ibcast Ireduce Iallreduce Igather Igatherv Iscatter Iscatterv Iallgather Iallgatherv Ialltoall Ialltoallv \
         Ialltoallw Iscan Iexscan Ireduce_scatter Ireduce_scatter_block Ibarrier Ineighbor_allgather \
         Ineighbor_allgatherv Ineighbor_alltoall Ineighbor_alltoallv Ineighbor_alltoallw",
    ),
    ("a collective with a datatype for each rank", "use `MPI_Isend` and `MPI_Irecv`", "Alltoallw Neighbor_alltoallw"),
    ("ending a communicator that adjoints may need", "use `MPI_Comm_free`", "Comm_disconnect"),
    ("a derived or packed datatype", "copy the numbers to an array, and send that", "Type_commit Pack Unpack"),
];

/// Blocking routines that may move integers, with the places of their datatypes.
const FOR_INTEGERS: &[(&str, &[usize])] = &[
    ("MPI_Alltoall", &[2, 5]),
    ("MPI_Alltoallv", &[3, 7]),
    ("MPI_Gatherv", &[2, 6]),
    ("MPI_Scatterv", &[3, 6]),
    ("MPI_Allgatherv", &[2, 6]),
    ("MPI_Scan", &[3]),
    ("MPI_Exscan", &[3]),
    ("MPI_Reduce_scatter", &[3]),
    ("MPI_Reduce_scatter_block", &[3]),
    ("MPI_Neighbor_allgather", &[2, 5]),
    ("MPI_Neighbor_allgatherv", &[2, 6]),
    ("MPI_Neighbor_alltoall", &[2, 5]),
    ("MPI_Neighbor_alltoallv", &[3, 7]),
    ("MPI_Sendrecv_replace", &[2]),
];

pub(super) struct Uncovered;

fn refused(routines: &'static str) -> impl Iterator<Item = String> {
    routines.split_whitespace().map(|name| format!("MPI_{name}"))
}

fn datatypes_of(site: &Site) -> Option<&'static [usize]> {
    FOR_INTEGERS.iter().find(|(name, _)| names::of(name).any(|symbol| symbol == site.symbol)).map(|entry| entry.1)
}

fn check(site: &Site) -> Result<(), RuleError> {
    let holds_integers = |&place: &usize| {
        matches!(Datatype::of(site.constants.get(place).and_then(Option::as_ref)), Datatype::Integers(_))
    };
    let has_symbol = |routines| refused(routines).flat_map(|name| names::of(&name)).any(|it| it == site.symbol);
    let (construct, way_out) = match (datatypes_of(site), CONSTRUCTS.iter().find(|entry| has_symbol(entry.2))) {
        (Some(places), _) if places.iter().all(holds_integers) => return Ok(()),
        (Some(_), _) => (
            "this routine with data that is not known to be integers",
            "use `MPI_Sendrecv`, `MPI_Gather`, `MPI_Scatter`, `MPI_Allgather` or `MPI_Allreduce`",
        ),
        (_, Some(&(construct, way_out, _))) => (construct, way_out),
        _ if site.symbol.starts_with("enzyme_") => {
            ("differentiating a derivative that uses MPI", "keep the communication outside the inner request")
        }
        _ if site.symbol.ends_with("_c") => ("MPI's interface for large counts", "call the routine without `_c`"),
        _ => ("Fortran's module `mpi_f08`", "use the module `mpi`, or include `mpif.h`"),
    };
    Err(RuleError::new(format!("{construct} is not supported; {way_out}")))
}

impl Rule for Uncovered {
    fn info(&self) -> RuleInfo {
        let mut info = RuleInfo::new("MPI_uncovered");
        (info.formula, info.origin) = ("an error", concat!(file!(), ":", line!()));
        info.doc = "The other routines of MPI that move data or complete requests. Blocking ones may move integers.";
        info
    }

    fn symbols(&self) -> Vec<String> {
        let others = FOR_INTEGERS.iter().map(|entry| entry.0.to_owned());
        let others: Vec<String> = CONSTRUCTS.iter().flat_map(|entry| refused(entry.2)).chain(others).collect();
        let all = others.iter().map(String::as_str).chain(ROUTINES.iter().map(|routine| routine.name));
        // A Fortran name without its underscore may well be a C function of the program's own.
        let is_reserved = |symbol: &String| symbol.contains("MPI_") || symbol.ends_with('_');
        let own = others.iter().flat_map(|name| names::of(name)).filter(is_reserved);
        let helpers = ROUTINES.iter().map(Routine::helper).chain(["enzyme_mpi_reverse".into()]);
        own.chain(all.flat_map(names::of_other_interfaces)).chain(helpers).collect()
    }

    fn effects(&self, site: &Site) -> Result<Effects, RuleError> {
        let datatypes = datatypes_of(site).unwrap_or_default();
        let role = |(place, ty): (usize, &Type)| match ty {
            Type::Pointer => integer(if datatypes.contains(&place) { Access::Read } else { Access::Update }),
            _ => Role::Inert,
        };
        let roles = site.operands.iter().enumerate().map(role).collect();
        Ok(Effects::new(roles, false).communicating(Communication::Constants))
    }

    fn forward(&self, emitter: &mut Emitter<'_>) -> Result<(), RuleError> {
        check(emitter.site())
    }

    fn reverse(&self, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        check(emitter.site())?;
        Ok(Box::new(|_| Ok(())))
    }
}
