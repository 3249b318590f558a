//! Helpers that derivatives call. They are emitted as IR, so users link no library of ours.

pub(crate) mod checkpoints;
mod chunks;
pub(crate) mod device;
pub(crate) mod footprints;
pub(crate) mod handles;
pub(crate) mod heirs;
pub(crate) mod imports;
pub(crate) mod openmp;
pub(crate) mod settings;
mod snapshot;
pub(crate) mod tape;
pub(crate) mod turns;
pub(crate) mod workspaces;

use self::settings::Setting;
use crate::llvm::{Builder, Function, Module, Place, Type, Value};

pub(crate) const OUT_OF_MEMORY: &str = "a derivative ran out of memory";

/// The internal function of this name. `define` writes its body when it is first asked for.
pub(crate) fn helper(module: Module, name: &str, ty: Type, define: impl FnOnce(&Builder, &[Value])) -> Function {
    module.function(name).unwrap_or_else(|| {
        let function = module.add_function(name, ty);
        function.make_internal();
        function.value().mark(Place::Function, &["nounwind"]);
        define(Builder::new(module).at_end(function.add_block("entry")), &function.parameters());
        function
    })
}

/// Prints a message to standard error and aborts. The block stays open, and the code after is dead.
pub(crate) fn fail(builder: &Builder, message: &str) {
    let module = builder.module;
    let ty = module.void().function(&[module.pointer(), module.int(64)]);
    let stop = helper(module, "enzyme.fail", ty, |b, parameters| {
        b.function().value().mark(Place::Function, &["noreturn", "cold", "noinline"]);
        if module.is_device() {
            device::stop(b, parameters[0]);
        } else {
            b.call_symbol("write", module.int(64), &[b.i32(2), parameters[0], parameters[1]]);
            b.call_symbol("abort", module.void(), &[]);
        }
        b.unreachable();
    });
    let line = if module.is_device() { message.into() } else { format!("enzyme-rules: {message}\n") };
    builder.call(stop, &[module.add_string(&line), builder.i64(line.len() as i64)]);
}

/// Adds to a float that other threads may add to. Its address is aligned to at least `alignment`, or to its size.
pub(crate) fn add_atomically(builder: &Builder, address: Value, term: Value, alignment: u32) {
    if builder.module.is_device() {
        return device::add(builder, address, term);
    }
    let sum = builder.add_atomically(address, term);
    sum.aligned(sum.alignment().min(alignment));
}

/// `malloc` that never gives null.
pub(crate) fn allocate(builder: &Builder, bytes: Value) -> Value {
    let module = builder.module;
    let hook = Setting::Allocate.of(builder);
    let name = hook.as_ref().map_or("enzyme.allocate".into(), |hook| format!("enzyme.allocate.{hook}"));
    let checked = helper(module, &name, module.pointer().function(&[module.int(64)]), |b, parameters| {
        b.function().value().mark(Place::Result, &["noalias", "nonnull"]);
        let message = if module.is_device() { device::OUT_OF_HEAP } else { OUT_OF_MEMORY };
        let at_least_one = b.call_intrinsic("llvm.umax", &[module.int(64)], &[parameters[0], b.i64(1)]);
        let block = b.call_symbol(hook.as_deref().unwrap_or("malloc"), module.pointer(), &[at_least_one]);
        b.when(b.equal(block, module.pointer().zero()), || fail(b, message));
        b.ret(Some(block));
    });
    builder.call(checked, &[bytes])
}

pub(crate) fn free(builder: &Builder, address: Value) {
    builder.call_symbol(&free_symbol(builder), builder.module.void(), &[address]);
}

fn free_symbol(builder: &Builder) -> String {
    Setting::Free.of(builder).unwrap_or_else(|| "free".into())
}

/// Zeroes a new shadow, and gives its address.
pub(crate) fn zero_shadow(builder: &Builder, shadow: Value, bytes: Value) -> Value {
    match Setting::Zero.of(builder) {
        Some(hook) => builder.call_symbol(&hook, builder.module.void(), &[shadow, bytes]),
        None => builder.clear(shadow, bytes),
    };
    shadow
}

/// Tells the embedder of a store to the tape, if it wants to know. The builder stands after the store.
pub(crate) fn report_tape_store(builder: &Builder, store: Value) {
    if let Some(hook) = Setting::AfterTapeStore.of(builder) {
        let bytes = builder.i64(builder.module.store_size(store.operand(0).ty()) as i64);
        builder.call_symbol(&hook, builder.module.void(), &[store.operand(1), bytes]);
    }
}

/// That of the calling thread's copy, if each has one.
pub(crate) fn address_of(b: &Builder, global: Value) -> Value {
    if global.is_thread_local() {
        b.call_intrinsic("llvm.threadlocal.address", &[global.ty()], &[global])
    } else {
        global
    }
}
