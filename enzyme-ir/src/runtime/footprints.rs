//! Finds out at run time where the adjoints of two threads can meet.
//!
//! A *phase* is the time between two barriers. For each, a thread notes its *footprint*: a few ranges of shadow
//! memory that cover all it reads and writes. Before the reverse of a loop, it compares what the loop reads with the
//! others' footprints, and opens a *window* in which it adds without atomics. The window lies on the part of the shadow
//! that is its own, or else on a private buffer, which it adds to the shadow afterwards.

use super::chunks::{get, is_set, set};
use super::helper;
use super::tape::Tape;
use super::tape::threads::{FOOTPRINTS, TEAM, TEAM_SIZE, place_of};
use crate::llvm::{Builder, IntPredicate::*, Op, Place, RealPredicate, Type, Value};

pub(crate) const OPEN: &str = "enzyme.omp.open";

/// The words of a member. A thread shows the others the next footprint while they may still read the last, so it
/// uses two places in turn.
const CURRENT: i64 = FOOTPRINTS;
const SIDE: i64 = FOOTPRINTS + 8;
const SHOWN: i64 = FOOTPRINTS + 16;

/// The words of a footprint. Each range is a pair of addresses.
const PREVIOUS: i64 = 0;
const USED: i64 = 8;
const RANGES: i64 = 16;
const MOST_RANGES: i64 = 24;

/// Looking at another thread's footprint takes about as long as this many atomic additions.
const LOOKING_COST: i64 = 4;
/// A buffer is used if its entries are added to this often on average, and it is no larger than this.
const LEAST_REUSE: i64 = 2;
const LARGEST_BUFFER: i64 = 64 << 20;

fn number(b: &Builder, record: Value, word: i64) -> Value {
    b.load(b.module.int(64), b.offset(record, b.i64(word)))
}

fn range_of(b: &Builder, footprint: Value, index: Value) -> Value {
    b.offset(footprint, b.add(b.mul(index, b.i64(16)), b.i64(RANGES)))
}

fn variable(b: &Builder, first: Value) -> Value {
    b.store(first, b.slot(first.ty())).operand(1)
}

pub(crate) fn lower(b: &Builder, first: Value, second: Value) -> Value {
    b.call_intrinsic("llvm.smin", &[first.ty()], &[first, second])
}

pub(crate) fn higher(b: &Builder, first: Value, second: Value) -> Value {
    b.call_intrinsic("llvm.smax", &[first.ty()], &[first, second])
}

/// Addresses, as integers. If `low` is not below `high`, it is empty.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub low: Value,
    pub high: Value,
}

impl Span {
    fn load(b: &Builder, at: Value) -> Span {
        Span { low: number(b, at, 0), high: number(b, at, 8) }
    }

    fn store(self, b: &Builder, at: Value) {
        [(0, self.low), (8, self.high)].into_iter().for_each(|(word, address)| set(b, at, word, address));
    }

    fn bytes(self, b: &Builder) -> Value {
        b.sub(self.high, self.low)
    }

    fn is_empty(self, b: &Builder) -> Value {
        b.icmp(LLVMIntSGE, self.low, self.high)
    }

    fn common(self, b: &Builder, other: Span) -> Span {
        Span { low: higher(b, self.low, other.low), high: lower(b, self.high, other.high) }
    }

    pub fn meets(self, b: &Builder, other: Span) -> Value {
        b.not(self.common(b, other).is_empty(b))
    }

    pub fn hull(self, b: &Builder, other: Span) -> Span {
        Span { low: lower(b, self.low, other.low), high: higher(b, self.high, other.high) }
    }
}

/// In the forward sweep, at the start of a region and after each barrier.
pub(crate) fn begin_phase(b: &Builder, tape: &Tape, state: Value) {
    let (member, footprint) = (tape.member(b, state), tape.reserve(b, state, b.i64(RANGES + 16 * MOST_RANGES)));
    set(b, footprint, PREVIOUS, get(b, member, CURRENT));
    set(b, footprint, USED, b.i64(0));
    set(b, member, CURRENT, footprint);
}

/// In the reverse sweep, before each barrier and at the end of a region.
pub(crate) fn leave_phase(b: &Builder, member: Value) {
    set(b, member, CURRENT, get(b, get(b, member, CURRENT), PREVIOUS));
}

/// In the reverse sweep, before each barrier.
pub(crate) fn show(b: &Builder, member: Value) {
    let side = b.binary(Op::Xor, number(b, member, SIDE), b.i64(8));
    set(b, member, SIDE, side);
    set(b, b.offset(member, side), SHOWN, get(b, member, CURRENT));
}

/// Before the team of a reverse sweep starts.
pub(crate) fn show_all(b: &Builder, table: Value, size: Value) {
    b.repeat(size, |thread| {
        let member = b.load(b.module.pointer(), place_of(b, table, thread));
        set(b, member, SIDE, b.i64(0));
        show(b, member);
    });
}

/// Adds to the footprint. If that is full, its nearest range grows. `member` is null outside all regions.
pub(crate) fn note(builder: &Builder, member: Value, span: Span) {
    let int = span.low.ty();
    let ty = builder.module.void().function(&[member.ty(), int, int]);
    let function = helper(builder.module, "enzyme.omp.note", ty, |b, parameters| {
        b.function().value().mark(Place::Function, &["noinline"]);
        let (member, span) = (parameters[0], Span { low: parameters[1], high: parameters[2] });
        b.when(b.binary(Op::Or, b.not(is_set(b, member)), span.is_empty(b)), || _ = b.ret(None));
        let footprint = get(b, member, CURRENT);
        let (used, nearest, least) = (number(b, footprint, USED), variable(b, footprint), variable(b, b.i64(i64::MAX)));
        b.repeat(used, |index| {
            let range = range_of(b, footprint, index);
            let gap = b.sub(b.i64(0), span.common(b, Span::load(b, range)).bytes(b));
            b.when(b.icmp(LLVMIntSLT, gap, b.load(int, least)), || {
                b.store(gap, least);
                b.store(range, nearest);
            });
        });
        let is_apart = b.icmp(LLVMIntSGT, b.load(int, least), b.i64(0));
        b.when(b.binary(Op::And, is_apart, b.icmp(LLVMIntSLT, used, b.i64(MOST_RANGES))), || {
            span.store(b, range_of(b, footprint, used));
            set(b, footprint, USED, b.add(used, b.i64(1)));
            b.ret(None);
        });
        let range = b.load(member.ty(), nearest);
        span.hull(b, Span::load(b, range)).store(b, range);
        b.ret(None);
    });
    builder.call(function, &[member, span.low, span.high]);
}

/// What belongs at an address in `span` is added at the same distance from `target`.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub span: Span,
    pub target: Value,
}

/// For a loop that reads `bytes_read` bytes in all, within `span`. A buffer needs `may_wait`: that the loop itself
/// does not look at these adjoints.
pub(crate) fn open(builder: &Builder, member: Value, span: Span, bytes_read: Value, may_wait: Value) -> Window {
    let (module, int) = (builder.module, span.low.ty());
    let result = module.structure(&[int; 3]);
    let ty = result.function(&[member.ty(), int, int, int, may_wait.ty()]);
    let function = helper(module, OPEN, ty, |b, parameters| {
        b.function().value().mark(Place::Function, &["noinline"]);
        let &[member, low, high, bytes_read, may_wait] = parameters else { unreachable!("five were declared") };
        let (whole, give) =
            (Span { low, high }, |span: Span, at| _ = b.ret(Some(b.assemble(result, &[span.low, span.high, at]))));
        b.when(b.not(is_set(b, member)), || give(whole, low));
        let size = number(b, member, TEAM_SIZE);
        let is_short = b.icmp(LLVMIntSLE, bytes_read, b.mul(b.sub(size, b.i64(1)), b.i64(8 * LOOKING_COST)));
        b.when(is_short, || give(Span { low, high: low }, low));

        let own = own_part(b, member, size, whole);
        let is_contested = b.icmp(LLVMIntSGT, b.mul(b.sub(whole.bytes(b), own.bytes(b)), b.i64(8)), whole.bytes(b));
        let affordable = lower(b, b.binary(Op::SDiv, bytes_read, b.i64(LEAST_REUSE)), b.i64(LARGEST_BUFFER));
        let pays = b.binary(Op::And, is_contested, b.icmp(LLVMIntSLE, whole.bytes(b), affordable));
        b.when(b.binary(Op::And, may_wait, pays), || {
            let buffer = b.call_symbol("calloc", member.ty(), &[whole.bytes(b), b.i64(1)]);
            b.when(is_set(b, buffer), || give(whole, b.cast(Op::PtrToInt, buffer, int)));
        });
        give(own, own.low);
    });
    let window = builder.call(function, &[member, span.low, span.high, bytes_read, may_wait]);
    let [low, high, target] = [0, 1, 2].map(|index| builder.extract(window, index));
    Window { span: Span { low, high }, target }
}

/// A stretch of `whole` that is in no other thread's footprint. Of two pieces, the longer is kept.
fn own_part(b: &Builder, member: Value, size: Value, whole: Span) -> Span {
    let (left, side) = (b.slot(size.ty().array(2)), number(b, member, SIDE));
    whole.store(b, left);
    b.repeat(size, |thread| {
        let other = b.load(member.ty(), place_of(b, get(b, member, TEAM), thread));
        b.when(b.unequal(other, member), || {
            let footprint = get(b, b.offset(other, side), SHOWN);
            b.repeat(number(b, footprint, USED), |index| {
                let own = Span::load(b, left);
                let taken = own.common(b, Span::load(b, range_of(b, footprint, index)));
                b.when(b.not(taken.is_empty(b)), || {
                    let (below, above) = (Span { high: taken.low, ..own }, Span { low: taken.high, ..own });
                    above.store(b, left);
                    b.when(b.icmp(LLVMIntSGT, below.bytes(b), above.bytes(b)), || below.store(b, left));
                });
            });
        });
    });
    Span::load(b, left)
}

/// If the window lies on a buffer, adds its floats to the shadow. Zeros are skipped: they may stand for no memory at all.
pub(crate) fn close(builder: &Builder, window: Window, real: Type) {
    let (module, int) = (builder.module, window.target.ty());
    let ty = module.void().function(&[int; 3]);
    let function = helper(module, &format!("enzyme.omp.close.{real}"), ty, |b, parameters| {
        b.function().value().mark(Place::Function, &["noinline"]);
        let span = Span { low: parameters[0], high: parameters[1] };
        b.when(b.equal(span.low, parameters[2]), || _ = b.ret(None));
        let [shadow, buffer] = [span.low, parameters[2]].map(|address| b.cast(Op::IntToPtr, address, module.pointer()));
        b.repeat(b.binary(Op::SDiv, span.bytes(b), b.i64(module.size_of(real) as i64)), |index| {
            let term = b.load(real, b.index(real, buffer, index));
            b.when(b.fcmp(RealPredicate::LLVMRealUNE, term, real.zero()), || {
                b.add_atomically(b.offset(shadow, b.mul(index, b.i64(module.size_of(real) as i64))), term);
            });
        });
        b.call_symbol("free", module.void(), &[buffer]);
        b.ret(None);
    });
    builder.call(function, &[window.span.low, window.span.high, window.target]);
}
