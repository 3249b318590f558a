//! What a derivative needs on an NVIDIA GPU, which has `malloc` and `free` but no other C library.

use super::helper;
use crate::llvm::{Builder, Op, Place, Value};

pub(super) const OUT_OF_HEAP: &str = "the heap of the device is too small; raise cudaLimitMallocHeapSize";

fn register(b: &Builder, name: &str) -> Value {
    b.resize(b.call_intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}"), &[], &[]), b.module.int(64), false)
}

/// As `__syncthreads()`.
pub(crate) fn barrier(b: &Builder) {
    b.call_intrinsic("llvm.nvvm.barrier.cta.sync.aligned.all", &[], &[b.i32(0)]);
}

/// Has the driver print the message, and ends the kernel, as a failed `assert` does.
pub(super) fn stop(b: &Builder, message: Value) {
    let (file, function) = (b.module.add_string("enzyme-rules"), b.module.add_string("a derivative"));
    b.call_symbol("__assertfail", b.module.void(), &[message, file, b.i32(0), function, b.i64(1)]);
}

/// Zeroes variables in shared memory, between two barriers. Their sizes must be multiples of 4.
pub(crate) fn clear_shared(b: &Builder, variables: &[Value]) {
    let arrived = b.call_intrinsic("llvm.nvvm.barrier.cta.red.popc.aligned.all", &[], &[b.i32(0), b.bool(true)]);
    let (mut thread, mut threads) = (b.i64(0), b.i64(1));
    for axis in ["x", "y", "z"] {
        thread = b.add(thread, b.mul(threads, register(b, &format!("tid.{axis}"))));
        threads = b.mul(threads, register(b, &format!("ntid.{axis}")));
    }
    // If some threads have returned from the kernel, the others cannot tell which, and each does all the work.
    let is_complete = b.equal(b.resize(arrived, threads.ty(), false), threads);
    let (first, stride) = (b.select(is_complete, thread, b.i64(0)), b.select(is_complete, threads, b.i64(1)));
    for &variable in variables {
        let words = b.i64(b.module.size_of(variable.global_type()) as i64 / 4);
        let turns = b.binary(Op::SDiv, b.add(b.sub(words, first), b.sub(stride, b.i64(1))), stride);
        b.repeat(turns, |turn| {
            let word = b.index(b.module.int(32), variable, b.add(first, b.mul(turn, stride)));
            // Threads may store the same zero at once.
            b.store(b.i32(0), word).relaxed_atomic();
        });
    }
    barrier(b);
}

/// Adds to a float that other threads may add to. A generic address may also lie in a thread's own stack, where
/// atomic instructions do not work. The builder stays in its block.
pub(crate) fn add(builder: &Builder, address: Value, term: Value) {
    const LOCAL: u32 = 5;
    let (module, space) = (builder.module, address.ty().address_space());
    let ty = module.void().function(&[address.ty(), term.ty()]);
    let function = helper(module, &format!("enzyme.device.add.{}.p{space}", term.ty()), ty, |b, parameters| {
        b.function().value().mark(Place::Function, &["alwaysinline"]);
        let (address, term) = (parameters[0], parameters[1]);
        let is_local = match space {
            0 => b.call_intrinsic("llvm.nvvm.isspacep.local", &[], &[address]),
            _ => b.bool(space == LOCAL),
        };
        b.when(is_local, || _ = b.store(b.binary(Op::FAdd, b.load(term.ty(), address), term), address));
        b.when(b.not(is_local), || _ = b.add_atomically(address, term));
        b.ret(None);
    });
    builder.call(function, &[address, term]);
}
