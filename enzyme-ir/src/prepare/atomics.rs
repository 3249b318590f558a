//! Spells out what atomic operations do to floats.
//!
//! The operation stays as it is, but counts as inert. Beside it stand ghosts: an ordinary load and store that
//! say the same to the analyses, and of which a derivative emits only the shadows' part. Two markers enclose
//! them, so that a derivative can make all of it one step.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::threads::openmp::external;
use crate::llvm::{Builder, Function, Metadata, Modification, Op, Value};

const BEGIN: &str = "enzyme.inert.atomic.begin";
const BEGIN_SUM: &str = "enzyme.inert.atomic.begin_sum";
const END: &str = "enzyme.inert.atomic.end";
const LOADED: &str = "enzyme.inert.atomic.loaded";
/// Metadata on the operation and on its ghosts.
pub(crate) const MODELLED: &str = "enzyme.atomic";
const TERM: &str = "enzyme.atomic.term";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// A marker, whose argument is the address.
    Begin {
        only_adds: bool,
    },
    End,
    Operation,
    /// A ghost, which has the value that the marker after it names.
    Load(Value),
    Loaded,
    Store,
    /// A ghost store that stands for adding its value.
    Term,
}

pub(crate) fn part(instruction: Value) -> Option<Part> {
    match instruction.op()? {
        Op::Call => match &*instruction.called_function()?.name() {
            BEGIN => Some(Part::Begin { only_adds: false }),
            BEGIN_SUM => Some(Part::Begin { only_adds: true }),
            END => Some(Part::End),
            LOADED => Some(Part::Loaded),
            _ => None,
        },
        Op::AtomicRmw | Op::CmpXchg => instruction.metadata(MODELLED).map(|_| Part::Operation),
        Op::Load | Op::Store if instruction.is_plain_access() => None,
        Op::Load => instruction.metadata(MODELLED).and(instruction.next()).map(|marker| Part::Load(marker.operand(0))),
        Op::Store if instruction.metadata(TERM).is_some() => Some(Part::Term),
        Op::Store => instruction.metadata(MODELLED).map(|_| Part::Store),
        _ => None,
    }
}

/// No pass may run afterwards, since the parts must stay in their order.
pub(super) fn spell_out(function: Function) {
    let b = Builder::new(function.module());
    let merges_exchanges = |it: &Value| it.is(Op::Phi) && it.operands().all(|operand| operand.is(Op::CmpXchg));
    function.instructions().filter(merges_exchanges).collect::<Vec<_>>().into_iter().for_each(|phi| split(&b, phi));
    let is_candidate = |it: &Value| it.is(Op::AtomicRmw) || it.is(Op::CmpXchg);
    for operation in function.instructions().filter(is_candidate).collect::<Vec<_>>() {
        let ghosts = Ghosts { b: &b, operation };
        let is_done = if operation.is(Op::AtomicRmw) { ghosts.of_modification() } else { ghosts.of_exchange() };
        if is_done.is_some() {
            ghosts.tag(operation, MODELLED);
            ghosts.mark(END, &[]);
        }
    }
}

/// LLVM merges what two exchanges return before taking it apart. This merges the parts instead.
fn split(b: &Builder, phi: Value) {
    for member in phi.users().filter(|user| user.is(Op::ExtractValue)).collect::<Vec<_>>() {
        let merged = b.before(phi).phi(member.ty());
        let mut parts = FxHashMap::default();
        for (exchange, from) in phi.incoming() {
            let part = || b.at_exit(from).extract(exchange, member.indices()[0].into());
            merged.add_incoming(*parts.entry(from).or_insert_with(part), from);
        }
        member.replace_uses(merged);
        member.erase();
    }
    if !phi.is_used() {
        phi.erase();
    }
}

fn is_from_float(bits: Value) -> bool {
    bits.is(Op::BitCast) && bits.operand(0).ty().has_float()
}

fn is_read_as_float(bits: Value) -> bool {
    bits.users().any(|user| user.is(Op::BitCast) && user.ty().has_float())
}

fn only_user(value: Value) -> Option<Value> {
    let mut users = value.users();
    users.next().filter(|_| users.next().is_none())
}

struct Ghosts<'b> {
    b: &'b Builder,
    operation: Value,
}

impl Ghosts<'_> {
    fn tag(&self, instruction: Value, name: &str) -> Value {
        instruction.set_metadata(name, Some(Metadata::node(self.b.module, &[])));
        instruction
    }

    fn mark(&self, name: &str, arguments: &[Value]) -> Value {
        self.b.call_symbol(name, self.b.module.void(), arguments)
    }

    /// Leaves the builder right after the operation.
    fn begin(&self, name: &str, before: Value, then: impl FnOnce()) {
        self.b.before(before).set_location(self.operation.location());
        self.mark(name, &[self.operation.operand(0)]);
        then();
        self.b.before(self.operation.next().expect("a block ends in a terminator"));
        self.b.set_location(self.operation.location());
    }

    /// A load that takes over all uses of `value`.
    fn load(&self, value: Value) -> Value {
        let load = self.b.load(value.ty(), self.operation.operand(0)).aligned(self.operation.alignment());
        value.replace_uses(load);
        self.mark(LOADED, &[value]);
        self.tag(load.volatile(), MODELLED)
    }

    fn store(&self, value: Value, tag: &str) {
        self.tag(self.b.store(value, self.operation.operand(0)).aligned(self.operation.alignment()).volatile(), tag);
    }

    fn of_modification(&self) -> Option<()> {
        let (b, operation, operand) = (self.b, self.operation, self.operation.operand(1));
        let has_float = operand.ty().has_float() || is_from_float(operand) || is_read_as_float(operation);
        let modification = operation.modification().filter(|_| has_float)?;
        if matches!(modification, Modification::Add | Modification::Subtract) && !operation.is_used() {
            self.begin(BEGIN_SUM, operation, || {});
            self.store(if modification == Modification::Add { operand } else { b.fneg(operand) }, TERM);
            return Some(());
        }
        self.begin(BEGIN, operation, || {});
        let old = self.load(operation);
        let new = match modification {
            Modification::Exchange => operand,
            Modification::Add => b.binary(Op::FAdd, old, operand),
            Modification::Subtract => b.binary(Op::FSub, old, operand),
            Modification::Intrinsic(name) => b.call_intrinsic(name, &[old.ty()], &[old, operand]),
        };
        self.store(new, MODELLED);
        Some(())
    }

    /// The new float may be computed from the one that is expected. Equal floats can have different
    /// derivatives, so that of the expected one is read from memory in the same step.
    fn of_exchange(&self) -> Option<()> {
        let (b, operation) = (self.b, self.operation);
        let (expected, new) = (operation.operand(1), operation.operand(2));
        let guess = if is_from_float(expected) { expected.operand(0) } else { expected };
        let has_float = guess.ty().has_float() || is_from_float(new) || guess.is_local() && is_read_as_float(guess);
        (has_float && operation.users().all(|user| user.is(Op::ExtractValue))).then_some(())?;

        let olds: Vec<Value> = operation.users().filter(|member| member.indices() == [0]).collect();
        let is_hidden = || olds.iter().all(|&old| only_user(old) == Some(guess));
        if let Some((term, is_subtracted)) = added_term(operation).filter(|_| is_hidden()) {
            self.begin(BEGIN_SUM, operation, || {});
            let term = if is_subtracted { b.fneg(term) } else { term };
            self.store(b.select(b.extract(operation, 1), term, term.ty().zero()), TERM);
            return Some(());
        }
        match self.start_after(guess) {
            Some(start) => self.begin(BEGIN, start, || _ = self.load(guess)),
            None if !feeds(guess, new) => self.begin(BEGIN, operation, || {}),
            None => return None,
        }
        let found = self.load(b.extract(operation, 0));
        olds.into_iter().for_each(|old| old.replace_uses(found));
        self.store(b.select(b.extract(operation, 1), operation.operand(2), found), MODELLED);
        Some(())
    }

    /// The first instruction that can use `guess`, if all from there to the operation can run under a lock.
    fn start_after(&self, guess: Value) -> Option<Value> {
        (guess.is_instruction() && guess.block() == self.operation.block()).then_some(())?;
        let start = if guess.is(Op::Phi) { guess.block().first_ordinary() } else { guess.next() }?;
        let is_library_function = |callee: Function| !callee.has_body() && external(callee).is_none();
        let is_harmless = |it: Value| {
            let is_simple =
                !it.is_call() || part(it).is_none() && it.called_function().is_some_and(is_library_function);
            is_simple && !it.is_atomic() && it != self.operation.operand(0)
        };
        let mut between = std::iter::successors(Some(start), |it| it.next()).take_while(|&it| it != self.operation);
        between.all(is_harmless).then_some(start)
    }
}

/// Whether `result` may be computed from `source`, other than by comparing it.
fn feeds(source: Value, result: Value) -> bool {
    let (mut pending, mut seen) = (Vec::from_iter(source.is_local().then_some(source)), FxHashSet::default());
    while let Some(value) = pending.pop() {
        if value == result || value.is(Op::Store) {
            return true;
        }
        let is_passed_on = |user: &Value| !matches!(user.op(), Some(Op::FCmp | Op::ICmp | Op::CmpXchg));
        pending.extend(value.users().filter(is_passed_on).filter(|&user| seen.insert(user)));
    }
    false
}

/// What a `cmpxchg` adds to the float that it expects, or subtracts from it, if nothing else looks at either.
fn added_term(exchange: Value) -> Option<(Value, bool)> {
    let (expected, new) = (exchange.operand(1), exchange.operand(2));
    expected.is_local().then_some(())?;
    let old = expected.users().find(|&user| user != exchange).filter(|old| old.is(Op::BitCast))?;
    let sum = only_user(old).filter(|&sum| only_user(sum) == Some(new) && is_from_float(new))?;
    (expected.users().count() == 2 && only_user(new).is_some() && sum.ty().count() == 0).then_some(())?;
    match sum.op()? {
        Op::FAdd => Some((sum.operand(usize::from(sum.operand(0) == old)), false)),
        Op::FSub if sum.operand(0) == old => Some((sum.operand(1), true)),
        _ => None,
    }
}
