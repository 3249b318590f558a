//! A handler's view of the operation in hand: its operands, their derivatives, and its result.
//!
//! Handlers see only opaque values. A misuse, such as adding a float to an integer, does not
//! panic: the emitter remembers the first one, and the differentiation fails with it.

use super::{RuleError, Site, Type};
use crate::llvm::{self, Builder, FastMath};

/// A value in the emitted code. It is valid in the handler that made it and in its pullback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(u32);

/// A mutable local, which carries a value out of a branch or around a loop. It is valid in one
/// sweep only: a pullback captures what [`Emitter::get`] gave, not the variable.
#[derive(Clone, Debug)]
pub struct Variable {
    pub(super) slot: Value,
    pub(super) ty: Type,
}

/// One of the directions that are differentiated side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane(usize);

/// What the core knows about one operand.
#[derive(Clone)]
pub(crate) struct Operand {
    pub value: llvm::Value,
    pub active: bool,
    /// One for each lane: the shadows of a pointer, or in forward mode the tangents of a number.
    pub shadows: Vec<llvm::Value>,
    /// Whether a shadow that equals the pointer marks constant memory.
    pub guarded: bool,
    /// Whether the memory stays as this operation leaves it until the reverse sweep is back here.
    pub intact: bool,
}

/// Gives memory that lasts until the reverse sweep has ended.
pub(crate) trait Reserver {
    fn reserve(&self, builder: &Builder, bytes: llvm::Value) -> llvm::Value;

    /// Puts a call off until then.
    fn defer(&self, builder: &Builder, callee: llvm::Value, ty: llvm::Type, arguments: &[llvm::Value]);
}

/// What a handler has told the core.
#[derive(Default)]
pub(crate) struct Outcome {
    pub tangents: Vec<Option<llvm::Value>>,
    /// Operand, lane and contribution.
    pub adjoints: Vec<(usize, usize, llvm::Value)>,
    /// Operands whose memory the pullback reads.
    pub retained: Vec<usize>,
    /// What the pullback has put off until its loop is done, and the slots in which that is kept.
    pub leftovers: Vec<super::Pullback>,
    pub lasting: Vec<llvm::Value>,
}

/// The state of one application of a rule, which a handler and its pullback share.
pub(crate) struct Session {
    pub site: Site,
    pub operands: Vec<Operand>,
    pub result_active: bool,
    /// Whether an active input reaches the operation, and whether it reaches an active output.
    pub is_varied: bool,
    pub is_wanted: bool,
    pub width: usize,
    /// The copy of the operation, which is in no block until `placed`.
    pub original: llvm::Value,
    pub placed: bool,
    /// The result's adjoints, in the pullback; None where they are known to be zero.
    pub seeds: Vec<Option<llvm::Value>>,
    /// Whether derivative arithmetic must be done exactly as written.
    pub strict: bool,
    /// Whether a zero derivative times an infinity or a NaN is zero.
    pub strong_zero: bool,
    /// In the pullback, the operands for whose shadows additions can wait.
    pub patient: Vec<usize>,
    /// In the forward sweep, the operands of which the tape has a copy.
    pub copies: Vec<(usize, super::SavedArray)>,
    pub outcome: Outcome,
    values: Vec<Entry>,
    /// The branches and loops that are open, by the number that each was given.
    regions: Vec<u32>,
    region_count: u32,
    misuse: Option<RuleError>,
}

#[derive(Clone, Copy)]
struct Entry {
    value: llvm::Value,
    /// Whether it derives from a tangent or an adjoint.
    linear: bool,
    /// The region in which it was made; 0 is outside all.
    region: u32,
    /// Whether the handler made it.
    is_own: bool,
}

impl Session {
    pub fn new(
        site: Site,
        operands: Vec<Operand>,
        original: llvm::Value,
        result_active: bool,
        width: usize,
    ) -> Session {
        Session {
            site,
            operands,
            result_active,
            is_varied: true,
            is_wanted: true,
            width,
            original,
            placed: false,
            seeds: vec![None; width],
            strict: false,
            strong_zero: false,
            patient: Vec::new(),
            copies: Vec::new(),
            outcome: Outcome { tangents: vec![None; width], ..Outcome::default() },
            values: Vec::new(),
            regions: Vec::new(),
            region_count: 0,
            misuse: None,
        }
    }

    /// Goes over to the pullback. The forward sweep's variables may be gone or reused by then.
    pub fn turn(&mut self, seeds: Vec<Option<llvm::Value>>) {
        self.seeds = seeds;
        let is_variable = |entry: &&mut Entry| entry.value.is(llvm::Op::Alloca) && entry.is_own;
        self.values.iter_mut().filter(is_variable).for_each(|entry| entry.region = u32::MAX);
    }

    /// Runs a handler or a pullback where the builder stands, and places the operation if it has not.
    pub fn run<T>(
        &mut self,
        builder: &Builder,
        reserver: Option<&dyn Reserver>,
        handler: impl FnOnce(&mut Emitter<'_>) -> Result<T, RuleError>,
    ) -> Result<T, RuleError> {
        let mut emitter = Emitter { builder, session: self, reserver };
        let result = handler(&mut emitter);
        emitter.session.regions.clear();
        emitter.original();
        self.misuse.take().map_or(result, Err)
    }
}

/// What handlers call to read operands and to emit code.
pub struct Emitter<'a> {
    pub(crate) builder: &'a Builder,
    pub(super) session: &'a mut Session,
    reserver: Option<&'a dyn Reserver>,
}

impl Emitter<'_> {
    pub(crate) fn wrap(&mut self, value: llvm::Value) -> Value {
        self.wrap_as(value, false)
    }

    pub(super) fn wrap_as(&mut self, value: llvm::Value, linear: bool) -> Value {
        let region = if value.is_local() { self.session.regions.last().copied().unwrap_or(0) } else { 0 };
        self.session.values.push(Entry { value, linear, region, is_own: true });
        Value(self.session.values.len() as u32 - 1)
    }

    /// A value that the core made before the handler began, and that is valid in every region.
    pub(super) fn wrap_given(&mut self, value: llvm::Value, linear: bool) -> Value {
        self.session.values.push(Entry { value, linear, region: 0, is_own: false });
        Value(self.session.values.len() as u32 - 1)
    }

    pub(crate) fn unwrap(&mut self, value: Value) -> llvm::Value {
        match self.session.values.get(value.0 as usize).copied() {
            Some(entry) if entry.region == 0 || self.session.regions.contains(&entry.region) => entry.value,
            Some(entry) => {
                self.misuse("a value is used outside the branch, loop or sweep to which it belongs");
                entry.value.ty().poison()
            }
            None => {
                self.misuse("a value of another handler is used");
                self.builder.bool(false)
            }
        }
    }

    pub(super) fn peek(&self, value: Value) -> Option<llvm::Value> {
        self.session.values.get(value.0 as usize).map(|entry| entry.value)
    }

    pub(super) fn is_linear(&self, value: Value) -> bool {
        self.session.values.get(value.0 as usize).is_some_and(|entry| entry.linear)
    }

    /// Records a misuse, and gives a value with which the handler can run to its end.
    pub(super) fn misuse(&mut self, what: impl std::fmt::Display) -> Value {
        self.session.misuse.get_or_insert_with(|| RuleError::new(format!("the rule misuses the emitter: {what}")));
        self.wrap(self.builder.bool(false))
    }

    pub(super) fn in_region<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.session.region_count += 1;
        self.session.regions.push(self.session.region_count);
        let result = body(self);
        self.session.regions.pop();
        result
    }

    fn outside_regions(&mut self, method: &str) -> bool {
        if !self.session.regions.is_empty() {
            self.misuse(format_args!("`{method}` is called inside a branch or a loop"));
        }
        self.session.regions.is_empty()
    }

    /// What the operation itself allows, and for derivatives also what makes their sums vectorise.
    pub(super) fn flags(&self, linear: bool, is_sum: bool) -> FastMath {
        let inherited = self.session.original.fast_math() & FastMath::KEEPING_SPECIAL_VALUES;
        let derivative = FastMath::CONTRACT | FastMath::NO_SIGNED_ZEROS;
        match (self.session.strict, linear, is_sum) {
            (true, ..) => FastMath::STRICT,
            (_, false, _) => inherited,
            (_, true, false) => inherited | derivative,
            (_, true, true) => inherited | derivative | FastMath::REASSOCIATE,
        }
    }

    fn operand_info(&mut self, index: usize) -> Operand {
        self.session.operands.get(index).cloned().unwrap_or_else(|| {
            self.misuse(format_args!("there is no operand {index}"));
            Operand {
                value: self.builder.bool(false),
                active: false,
                shadows: Vec::new(),
                guarded: false,
                intact: false,
            }
        })
    }

    /// The signature of the operation.
    pub fn site(&self) -> &Site {
        &self.session.site
    }

    /// The lanes. Compute what they share first, then the linear part once for each.
    pub fn lanes(&self) -> impl Iterator<Item = Lane> + use<> {
        (0..self.session.width).map(Lane)
    }

    /// An operand, counted from 0.
    pub fn operand(&mut self, index: usize) -> Value {
        let value = self.operand_info(index).value;
        self.wrap_given(value, false)
    }

    /// Runs the operation, if it has not run yet, and gives its result.
    pub fn original(&mut self) -> Value {
        if !self.session.placed && self.outside_regions("original") {
            self.session.placed = true;
            self.builder.insert(self.session.original);
        }
        self.wrap_given(self.session.original, false)
    }

    /// Says that the handler's own code has done the operation's work, and gives its result, if it has one.
    pub fn stand_in(&mut self, result: Option<Value>) {
        let given = result.map_or(Some(self.builder.module.void()), |result| Some(self.peek(result)?.ty()));
        if self.session.placed || given != Some(self.session.original.ty()) {
            self.misuse("`stand_in` needs a result of the operation's type, and comes in place of `original`");
            return;
        }
        if !self.outside_regions("stand_in") {
            return;
        }
        self.session.original.discard();
        self.session.original = result.map_or(self.builder.bool(false), |result| self.unwrap(result));
        self.session.placed = true;
    }

    /// Whether a number has a derivative, or a pointer a shadow.
    pub fn is_active(&self, operand: usize) -> bool {
        self.session.operands.get(operand).is_some_and(|operand| operand.active)
    }

    /// Whether the returned value's derivative is wanted.
    pub fn is_result_active(&self) -> bool {
        self.session.result_active
    }

    /// Whether anything that the operation reads may depend on an active input.
    pub fn is_varied(&self) -> bool {
        self.session.is_varied
    }

    /// Whether an active output may depend on anything that the operation writes or returns.
    pub fn is_wanted(&self) -> bool {
        self.session.is_wanted
    }

    /// A condition that holds if the operand is active on this run. It is a constant unless a
    /// pointer may lead to constant memory; where it is false, leave the shadow alone.
    pub fn is_active_now(&mut self, operand: usize) -> Value {
        let operand = self.operand_info(operand);
        let condition = match operand.shadows.first() {
            Some(&shadow) if operand.guarded => self.builder.unequal(shadow, operand.value),
            _ => self.builder.bool(operand.active),
        };
        self.wrap(condition)
    }

    /// The shadow of a pointer or, in forward mode, the tangent of a number. None if it is inactive.
    pub fn shadow(&mut self, operand: usize, lane: Lane) -> Option<Value> {
        let shadow = self.operand_info(operand).shadows.get(lane.0).copied()?;
        Some(self.wrap_given(shadow, true))
    }

    /// Sets the tangent of the returned value, which is zero otherwise.
    pub fn set_tangent(&mut self, lane: Lane, tangent: Value) {
        let tangent = self.unwrap(tangent);
        if tangent.ty() != self.session.original.ty() {
            self.misuse(format_args!("the result is {}, but its tangent {}", self.session.original.ty(), tangent.ty()));
        } else if self.outside_regions("set_tangent") && lane.0 < self.session.width {
            self.session.outcome.tangents[lane.0] = Some(tangent);
        }
    }

    /// In a pullback, the adjoint of the returned value. None if it is known to be zero.
    pub fn seed(&mut self, lane: Lane) -> Option<Value> {
        let seed = self.session.seeds.get(lane.0).copied()??;
        Some(self.wrap_given(seed, true))
    }

    /// In a pullback, adds to the adjoint of a number. Nothing happens if it is inactive.
    pub fn accumulate(&mut self, operand: usize, lane: Lane, adjoint: Value) {
        let (info, adjoint) = (self.operand_info(operand), self.unwrap(adjoint));
        if adjoint.ty() != info.value.ty() || !adjoint.ty().has_float() {
            self.misuse(format_args!("operand {operand} is {}, but its adjoint {}", info.value.ty(), adjoint.ty()));
        } else if self.outside_regions("accumulate") && info.active && lane.0 < self.session.width {
            self.session.outcome.adjoints.push((operand, lane.0, adjoint));
        }
    }

    /// In the forward sweep, asks whether the pullback may read a pointer's memory and find it as
    /// this operation leaves it. If so, the core keeps it alive; if not, copy it to [`reserve`](Self::reserve).
    pub fn retain(&mut self, operand: usize) -> bool {
        let intact = self.operand_info(operand).intact;
        self.session.outcome.retained.extend(intact.then_some(operand));
        intact
    }

    /// Where there is a tape, has `int symbol(void *)` called with the address when that is freed.
    pub(crate) fn free_with_tape(&mut self, symbol: &str, address: Value) {
        let (address, module) = (self.unwrap(address), self.builder.module);
        let ty = module.int(32).function(&[address.ty()]);
        self.reserver
            .into_iter()
            .for_each(|it| it.defer(self.builder, module.declare(symbol, ty).value(), ty, &[address]));
    }

    /// In the forward sweep, takes memory from the tape: uninitialised, aligned to 16 bytes, and
    /// valid until the reverse sweep ends. `bytes` is a 64-bit integer.
    pub fn reserve(&mut self, bytes: Value) -> Value {
        let bytes = self.unwrap(bytes);
        match self.reserver {
            Some(reserver) if bytes.ty().int_bits() == Some(64) => self.wrap(reserver.reserve(self.builder, bytes)),
            Some(_) => self.misuse("`reserve` takes a 64-bit integer"),
            None => self.misuse("only the forward sweep of reverse mode has a tape"),
        }
    }

    /// In the forward sweep, arranges a call of a function without a result for when the gradient is done.
    pub fn defer(&mut self, symbol: &str, arguments: &[Value]) {
        let (module, raw): (_, Vec<_>) = (self.builder.module, arguments.iter().map(|&it| self.unwrap(it)).collect());
        match self.reserver {
            Some(reserver) if !symbol.starts_with("llvm.") && raw.iter().all(|value| value.ty().is_sized()) => {
                let ty = module.void().function(&raw.iter().map(|value| value.ty()).collect::<Vec<_>>());
                reserver.defer(self.builder, module.declare(symbol, ty).value(), ty, &raw);
            }
            Some(_) => _ = self.misuse(format_args!("`{symbol}` cannot be called with this signature")),
            None => _ = self.misuse("only the forward sweep of reverse mode has a tape"),
        }
    }
}
