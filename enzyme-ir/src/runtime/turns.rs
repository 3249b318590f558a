//! Makes the threads of a reverse sweep take their turns at locks in the opposite order.
//!
//! The forward sweep draws a number from the team's clock after it takes a lock, and before it gives one back.
//! The reverse sweep stops at each of these places until the clock has come back to its number. All that happened
//! before something else has a lower number, so no thread waits for ever.

use super::chunks::{get, is_set};
use super::helper;
use super::tape::threads::CLOCK;
use crate::llvm::{Builder, IntPredicate, Value};

/// How often a thread looks at the clock before it lets others use its processor.
const PATIENCE: i64 = 200;

/// The clock of a member's team, or `own` if there is no member. Teams within a team use the outermost clock.
pub(crate) fn clock(b: &Builder, member: Value, own: Value) -> Value {
    let chosen = b.store(own, b.slot(own.ty())).operand(1);
    b.when(is_set(b, member), || _ = b.store(get(b, member, CLOCK), chosen));
    b.load(own.ty(), chosen)
}

/// `member` is null outside all regions, where there is nothing to order.
pub(crate) fn draw(builder: &Builder, member: Value) -> Value {
    let ty = builder.module.int(64).function(&[member.ty()]);
    let function = helper(builder.module, "enzyme.omp.draw", ty, |b, parameters| {
        b.when(is_set(b, parameters[0]), || _ = b.ret(Some(b.add_atomically(get(b, parameters[0], CLOCK), b.i64(1)))));
        b.ret(Some(b.i64(0)));
    });
    builder.call(function, &[member])
}

pub(crate) fn wait_for(builder: &Builder, member: Value, number: Value) {
    let ty = builder.module.void().function(&[member.ty(), number.ty()]);
    let function = helper(builder.module, "enzyme.omp.wait", ty, |b, parameters| {
        let (member, number) = (parameters[0], parameters[1]);
        b.when(b.not(is_set(b, member)), || _ = b.ret(None));
        let (clock, tries) = (get(b, member, CLOCK), b.store(b.i64(0), b.slot(number.ty())).operand(1));
        let look = b.function().add_block("look");
        b.close(look);
        b.when(b.equal(b.load(number.ty(), clock).synchronising(), b.add(number, b.i64(1))), || {
            b.store(number, clock).synchronising();
            b.ret(None);
        });
        let tried = b.load(number.ty(), tries);
        b.store(b.add(tried, b.i64(1)), tries);
        b.when(b.icmp(IntPredicate::LLVMIntUGE, tried, b.i64(PATIENCE)), || {
            b.call_symbol("sched_yield", b.module.int(32), &[]);
        });
        b.jump(look);
    });
    builder.call(function, &[member, number]);
}
