//! The entry points of LLVM's OpenMP library, as its `kmp.h` declares them, and the locks of POSIX.

use crate::analysis::externals::External;
use crate::llvm::{Function, Value};

/// Our own function, which gives each thread of a team the pointer that one of them passes.
pub(crate) const BROADCAST: &str = "enzyme.omp.broadcast";
/// The start of the names of our own functions that return a thread's chunk of a loop, in place of storing it.
pub(crate) const CHUNK: &str = "enzyme.inert.chunk.";
/// Our own function, which gives the next fork a team of one if its argument is zero.
pub(crate) const SERIALISE_UNLESS: &str = "enzyme.inert.omp.serialise_unless";

/// The members of what such a function returns, after the flag for the last iteration.
pub(crate) const LOWER_BOUND: u32 = 1;
pub(crate) const UPPER_BOUND: u32 = 2;
pub(crate) const CHUNK_STRIDE: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// It has no bearing on the derivative.
    Quiet,
    /// It begins to share work out among the team.
    Sharing,
    NextChunk,
    Barrier,
    /// What follows happens after what another thread did before its `Release`.
    Acquire,
    Release,
    /// Both at once.
    Flush,
    Broadcast,
    /// It returns the thread's copy of the variable that is its third argument.
    OwnCopy,
    /// The construct that it stands for has no derivative.
    Refused(&'static str),
}

use Entry::*;

/// The first entry whose text begins the symbol counts. The numbers are the arguments behind which it writes.
#[rustfmt::skip]
const TABLE: &[(Entry, &[usize], &[&str])] = &[
    (Quiet, &[], &[
        "__kmpc_global_thread_num", "__kmpc_push_num_threads", "__kmpc_push_proc_bind", "__kmpc_for_static_fini",
        "__kmpc_dispatch_deinit", "__kmpc_end_single", "__kmpc_end_serialized_parallel",
        "__kmpc_end_master", "__kmpc_end_masked", "__kmpc_doacross_init", "__kmpc_doacross_fini", "__kmpc_error",
        "omp_in_parallel", "omp_set_num_threads", "omp_set_dynamic", "omp_set_nested", "omp_set_schedule",
        "omp_set_max_active_levels",
    ]),
    // These come with the call that starts a task, which names the construct.
    (Quiet, &[], &["__kmpc_omp_task_alloc", "__kmpc_omp_taskwait", "__kmpc_taskgroup", "__kmpc_end_taskgroup"]),
    (Quiet, &[0, 1], &["omp_get_schedule"]),
    (Quiet, &[0], &["omp_init_lock", "omp_init_nest_lock", "omp_destroy_lock", "omp_destroy_nest_lock"]),
    (Sharing, &[3, 4, 5, 6], &["__kmpc_for_static_init_"]),
    (Sharing, &[], &["__kmpc_dispatch_init_", "__kmpc_single", "__kmpc_master", "__kmpc_masked"]),
    (NextChunk, &[2, 3, 4, 5], &["__kmpc_dispatch_next_"]),
    (Barrier, &[], &["__kmpc_barrier", "__kmpc_cancel_barrier"]),
    (Acquire, &[], &["__kmpc_critical", "__kmpc_ordered", "__kmpc_doacross_wait"]),
    (Release, &[], &["__kmpc_end_critical", "__kmpc_end_ordered", "__kmpc_doacross_post"]),
    (Acquire, &[0], &[
        "omp_set_lock", "omp_set_nest_lock", "omp_test_lock", "omp_test_nest_lock", "pthread_mutex_lock",
        "pthread_mutex_trylock", "pthread_mutex_timedlock", "pthread_spin_lock", "pthread_spin_trylock",
        "pthread_rwlock_rdlock", "pthread_rwlock_wrlock", "pthread_rwlock_try",
    ]),
    (Release, &[0], &[
        "omp_unset_lock", "omp_unset_nest_lock", "pthread_mutex_unlock", "pthread_spin_unlock", "pthread_rwlock_unlock",
    ]),
    (Flush, &[], &["__kmpc_flush", "__kmpc_dispatch_fini_"]),
    (OwnCopy, &[2], &["__kmpc_threadprivate_cached"]),
    (Broadcast, &[], &[BROADCAST]),
    (Refused("the OpenMP construct `target`"), &[], &["__tgt_", "__kmpc_omp_target_task"]),
    (Refused("the OpenMP construct `taskloop`"), &[], &["__kmpc_taskloop"]),
    (Refused("the OpenMP construct `task`"), &[], &["__kmpc_omp_", "__kmpc_task"]),
    (Refused("the OpenMP construct `teams`"), &[], &["__kmpc_fork_teams", "__kmpc_push_num_teams"]),
    (Refused("the OpenMP construct `distribute`"), &[], &["__kmpc_dist_", "__kmpc_team_static_init"]),
    (Refused("the OpenMP construct `cancel`"), &[], &["__kmpc_cancel"]),
    (Refused("starting a thread without OpenMP"), &[], &["pthread_create", "thrd_create", "_ZNSt6thread15_M_start_thread"]),
    (Refused("the OpenMP clause `allocate`"), &[], &["__kmpc_alloc", "__kmpc_aligned_alloc", "__kmpc_free"]),
    (Refused("a region with an `if` clause, whose code has been inlined,"), &[], &["__kmpc_serialized_parallel"]),
    (Refused("a call of GCC's OpenMP library"), &[], &["GOMP_"]),
    (Refused("this call of the OpenMP library"), &[], &["__kmpc_"]),
];

fn look_up(function: Function) -> Option<(Entry, &'static [usize])> {
    let name = function.name();
    // A program may have a function of its own whose name begins alike.
    let is_own = name.starts_with("enzyme.");
    let symbol = Some(name.strip_prefix(CHUNK).unwrap_or(&name)).filter(|_| is_own || !function.has_body())?;
    let found = TABLE.iter().find(|(.., starts)| starts.iter().any(|start| symbol.starts_with(start)));
    found.map(|&(entry, writes, _)| (entry, writes))
}

pub(crate) fn entry_of(instruction: Value) -> Option<Entry> {
    look_up(instruction.called_function()?).map(|(entry, _)| entry)
}

/// Whether a call can be made again in the reverse sweep, with the same effect but for rounding. That does not hold
/// for a lock, since the order of the turns may matter, unless it is the one under which reductions are combined.
pub(super) fn is_repeatable(call: Value) -> bool {
    const HARMLESS: &[&str] =
        &["omp_get_thread_num", "omp_get_num_threads", "omp_get_max_threads", "omp_in_parallel", SERIALISE_UNLESS];
    let name = call.called_function().map(Function::name).unwrap_or_default();
    match entry_of(call) {
        Some(Barrier) => true,
        Some(Sharing | NextChunk) if name.starts_with(CHUNK) => true,
        Some(Sharing | Quiet) if name.starts_with("__kmpc_") => !name.contains("static_init") && name != "__kmpc_error",
        Some(Acquire | Release) => call.arguments().get(2).is_some_and(|lock| lock.name().ends_with(".reduction.var")),
        _ => HARMLESS.contains(&name.trim_end_matches('_')),
    }
}

/// What the other analyses need to know of an entry point.
pub(crate) fn external(function: Function) -> Option<External> {
    Some(match look_up(function)? {
        (Broadcast, _) => External::Forward,
        _ if function.has_body() => External::Count { writes: &[] },
        (_, writes) => External::Count { writes },
    })
}
