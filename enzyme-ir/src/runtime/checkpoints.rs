//! Where checkpoints go: the binomial schedule of Griewank and Walther (ACM TOMS 26, 2000).
//!
//! With c snapshots, and no step run more than r times, β(c, r) = (c + r)! / (c! r!) steps can be reversed.

use super::helper;
use crate::llvm::{Builder, IntPredicate, Op, Precision, Value};

/// The most iterations that are taped at a time, as one step. It is a power of two.
pub(crate) const LONGEST_SEGMENT: i64 = 16;
/// What the states of one segment's iterations may add up to, so that its tape stays in the caches.
const SEGMENT_BYTES: u64 = 512 << 10;

fn bound(b: &Builder, name: &str, first: Value, second: Value) -> Value {
    b.call_intrinsic(name, &[first.ty()], &[first, second])
}

/// The binary logarithm of the iterations in a segment. With one alone, copying a small state in and
/// out would cost more than the iteration does.
pub(crate) fn segment_bits(b: &Builder, bytes: Value, budget: u64) -> Value {
    let fitting = b.binary(Op::UDiv, b.i64(SEGMENT_BYTES.min(budget / 16) as i64), bytes);
    let length = bound(b, "llvm.umax", b.i64(1), bound(b, "llvm.umin", fitting, b.i64(LONGEST_SEGMENT)));
    b.sub(b.i64(63), b.call_intrinsic("llvm.ctlz", &[bytes.ty()], &[length, b.bool(false)]))
}

/// How many snapshots of `bytes` each to make room for. With more than √(2 steps), no step would
/// run less than twice; with fewer than log₂ steps, the time would grow faster than steps · log steps.
pub(crate) fn capacity(b: &Builder, steps: Value, bytes: Value, budget: u64) -> Value {
    let (int, real) = (steps.ty(), b.module.float(Precision::Double));
    let doubled = b.binary(Op::FMul, b.cast(Op::UiToFp, steps, real), real.real(2.0));
    let root = b.cast(Op::FpToUi, b.call_intrinsic("llvm.sqrt", &[real], &[doubled]), int);
    let logarithm = b.sub(b.i64(64), b.call_intrinsic("llvm.ctlz", &[int], &[steps, b.bool(false)]));
    let affordable = b.binary(Op::UDiv, b.i64(budget as i64), bytes);
    bound(b, "llvm.umax", logarithm, bound(b, "llvm.umin", affordable, b.add(root, b.i64(1))))
}

/// How far the next snapshot lies from the newest, if `steps` from there on are to be reversed with
/// `snapshots`, the newest included.
pub(crate) fn distance(builder: &Builder, steps: Value, snapshots: Value) -> Value {
    let int = steps.ty();
    let function = helper(builder.module, "enzyme.checkpoint.distance", int.function(&[int, int]), |b, parameters| {
        let (steps, snapshots, entry) = (parameters[0], parameters[1], b.block());
        let [search, found] = ["search", "found"].map(|name| b.function().add_block(name));
        b.close(search);
        // These are r, β(c, r - 1) and β(c, r - 2).
        let [runs, reach, shorter] = [(); 3].map(|()| b.phi(int));
        let longer = b.binary(Op::UDiv, b.mul(reach, b.add(snapshots, runs)), runs);
        for (phi, first, next) in [(runs, 1, b.add(runs, b.i64(1))), (reach, 1, longer), (shorter, 0, reach)] {
            phi.add_incoming(b.i64(first), entry);
            phi.add_incoming(next, search);
        }
        b.branch(b.icmp(IntPredicate::LLVMIntULT, longer, steps), search, found);
        let room = b.at_end(found).sub(steps, b.sub(reach, shorter));
        b.ret(Some(bound(b, "llvm.smax", b.i64(1), bound(b, "llvm.smin", reach, room))));
    });
    builder.call(function, &[steps, snapshots])
}
