//! The calls that derivatives make of LLVM's OpenMP library.

use super::helper;
use crate::analysis::threads::openmp::BROADCAST;
use crate::llvm::{Builder, Module, Value};

/// An `ident_t` that names no place in the source.
fn nowhere(module: Module) -> Value {
    const NAME: &str = "enzyme.omp.location";
    const KMP_IDENT_KMPC: i64 = 2;
    module.global(NAME).unwrap_or_else(|| {
        let (b, text) = (Builder::new(module), ";unknown;unknown;0;0;;");
        let numbers = [0, KMP_IDENT_KMPC, 0, text.len() as i64].map(|number| b.i32(number));
        let members = [&numbers[..], &[module.add_string(text)]].concat();
        let ty = module.structure(&members.iter().map(|member| member.ty()).collect::<Vec<_>>());
        module.add_constant(NAME, b.assemble(ty, &members))
    })
}

/// The number by which the library knows the thread.
pub(crate) fn global_number(b: &Builder) -> Value {
    b.call_symbol("__kmpc_global_thread_num", b.module.int(32), &[nowhere(b.module)])
}

fn call_as_thread(b: &Builder, symbol: &str, arguments: &[Value]) {
    b.call_symbol(symbol, b.module.void(), &[&[nowhere(b.module), global_number(b)], arguments].concat());
}

/// The thread's number in its team.
pub(crate) fn thread_number(b: &Builder) -> Value {
    b.call_symbol("omp_get_thread_num", b.module.int(32), &[])
}

pub(crate) fn team_size(b: &Builder) -> Value {
    b.call_symbol("omp_get_num_threads", b.module.int(32), &[])
}

/// For the next fork only.
pub(crate) fn ask_for_threads(b: &Builder, count: Value) {
    call_as_thread(b, "__kmpc_push_num_threads", &[count]);
}

/// Keeps the library from giving a fork in `body` fewer threads than it asks for, as far as a program can.
pub(crate) fn insisting(b: &Builder, body: impl FnOnce()) {
    let get = |name: &str| b.call_symbol(&format!("omp_get_{name}"), b.module.int(32), &[]);
    let (levels, needed) = (get("max_active_levels"), b.add(get("active_level"), b.i32(1)));
    let enough = b.call_intrinsic("llvm.smax", &[levels.ty()], &[levels, needed]);
    let settings = [("dynamic", get("dynamic"), b.i32(0)), ("max_active_levels", levels, enough)];
    let change = |name: &str, from: Value, to: Value| {
        b.when(b.unequal(from, to), || _ = b.call_symbol(&format!("omp_set_{name}"), b.module.void(), &[to]));
    };
    settings.into_iter().for_each(|(name, usual, wanted)| change(name, usual, wanted));
    body();
    settings.into_iter().for_each(|(name, usual, wanted)| change(name, wanted, usual));
}

/// Takes the place in the source, the number of arguments, the function, and its arguments.
pub(crate) fn fork(b: &Builder, arguments: &[Value]) {
    let ty = b.module.void().variadic_function(&[b.module.pointer(), b.module.int(32), b.module.pointer()]);
    b.call_as(ty, b.module.declare("__kmpc_fork_call", ty).value(), arguments);
}

/// Has each thread of a new team call `task(global number, number in the team, shared)`, the numbers by address.
pub(crate) fn run_team(b: &Builder, task: Value, shared: Value) {
    fork(b, &[nowhere(b.module), b.i32(1), task, shared]);
}

/// Runs `body` in a team of one.
pub(crate) fn alone(b: &Builder, body: impl FnOnce()) {
    call_as_thread(b, "__kmpc_serialized_parallel", &[]);
    body();
    call_as_thread(b, "__kmpc_end_serialized_parallel", &[]);
}

pub(crate) fn barrier(b: &Builder) {
    call_as_thread(b, "__kmpc_barrier", &[]);
}

/// The `kmp_critical_name` that all derivatives share.
fn lock_name(module: Module) -> Value {
    const NAME: &str = "enzyme.omp.lock.v1";
    module.global(NAME).unwrap_or_else(|| {
        let global = module.add_global(NAME, module.int(32).array(8).zero()).aligned(8);
        global.make_shared();
        global
    })
}

/// Nothing may wait for another thread while it holds this lock.
pub(crate) fn lock(b: &Builder) {
    call_as_thread(b, "__kmpc_critical", &[lock_name(b.module)]);
}

pub(crate) fn unlock(b: &Builder) {
    call_as_thread(b, "__kmpc_end_critical", &[lock_name(b.module)]);
}

/// Gives all threads of the team the pointer of the one for which `is_source` is not zero.
pub(crate) fn broadcast(builder: &Builder, own: Value, is_source: Value) -> Value {
    let (module, pointer) = (builder.module, builder.module.pointer());
    let copier = helper(module, "enzyme.omp.copy_pointer", module.void().function(&[pointer; 2]), |b, parameters| {
        b.store(b.load(pointer, parameters[1]), parameters[0]);
        b.ret(None);
    });
    let function = helper(module, BROADCAST, pointer.function(&[pointer, is_source.ty()]), |b, parameters| {
        let variable = b.store(parameters[0], b.slot(pointer)).operand(1);
        call_as_thread(b, "__kmpc_copyprivate", &[b.i64(8), variable, copier.value(), parameters[1]]);
        b.ret(Some(b.load(pointer, variable)));
    });
    builder.call(function, &[own, is_source])
}
