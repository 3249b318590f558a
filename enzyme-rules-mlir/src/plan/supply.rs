//! Carries out the plan: a block's taped values are pushed at its end, and popped at the start of its reverse.
//!
//! An innermost counted loop reserves its entries once and indexes them by iteration, so that it can be vectorised.

use enzyme_rules::Problem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tape::{self, Span, Tape};
use super::{Counted, Plan, Recipe, Scope, Sweeps};
use crate::ir::{Block, BlockId, Builder, Kind, Op, Value, tidy};
use crate::mlir::{Type, TypeKind};

/// The first sweeps are those of the derivative itself.
pub fn supply(
    builder: &mut Builder,
    scopes: &FxHashMap<BlockId, Scope>,
    reloadable: &FxHashSet<Value>,
    sweeps: &mut [Sweeps],
) {
    sweeps.iter_mut().filter_map(|sweeps| sweeps.reverse.as_mut()).for_each(tidy::drop_unused);
    let plan = Plan::new(builder, scopes, reloadable, sweeps);
    let mut taped: Vec<_> = plan.provisions.values().flat_map(|provision| provision.taped.iter().copied()).collect();
    taped.sort();
    if let Some(&value) = taped.iter().find(|&&value| tape::bytes(builder.ty(value)).is_none()) {
        let message = format!("the reverse sweep needs a `{}`, which cannot be saved", builder.ty(value));
        let help = "define it outside loops, branches and calls";
        return builder.errors.push(plan.definitions[&value].location.advise(Problem::Unsupported, message, help));
    }
    // MLIR finds no symbol from inside an unregistered operation with one region, which might be a symbol table.
    let mut may_call = true;
    let mut note = |op: &Op| may_call &= op.regions.len() != 1 || builder.context.is_registered(&op.name);
    sweeps.iter().for_each(|sweeps| sweeps.forward.walk(&mut note));
    let tape = Tape::new(builder, builder.types(&taped).into_iter(), may_call);
    let (indexed, supplied) = Default::default();
    let mut supplier = Supplier { builder, plan: &plan, tape, indexed, supplied };
    for (at, Sweeps { forward, reverse }) in sweeps.iter_mut().enumerate() {
        let Some(reverse) = reverse else { continue };
        supplier.find_indexed(forward);
        if at == 0 {
            supplier.own_tape(forward, reverse);
            continue;
        }
        forward.arguments.extend(supplier.tape.accept(supplier.builder));
        supplier.forward(forward, None);
        reverse.arguments.extend(supplier.tape.accept(supplier.builder));
        supplier.reverse(reverse, None, None);
    }
}

/// The values of one type that a block tapes.
struct Group {
    ty: Type,
    values: Vec<Value>,
}

/// The entries of a loop for each group, and its number of iterations.
struct Reservation {
    spans: Vec<Span>,
    trips: Value,
}

struct Supplier<'a> {
    builder: &'a mut Builder,
    plan: &'a Plan<'a>,
    tape: Tape,
    /// The loops that reserve their entries once.
    indexed: FxHashSet<BlockId>,
    supplied: FxHashMap<(Value, BlockId), Value>,
}

impl Supplier<'_> {
    fn own_tape(&mut self, forward: &mut Block, reverse: &mut Block) {
        let outer = self.builder.open();
        self.tape.create(self.builder);
        let creation = self.builder.close(Vec::new(), None, Vec::new());
        self.tape.destroy(self.builder);
        let destruction = self.builder.close(outer, None, Vec::new());
        self.forward(forward, None);
        self.reverse(reverse, None, None);
        forward.ops.splice(0..0, creation.ops);
        reverse.ops.splice(reverse.ops.len() - 1..reverse.ops.len() - 1, destruction.ops);
    }

    /// The tensors that a block tapes, and its other values by type.
    fn taped(&self, block: Option<BlockId>) -> (Vec<Value>, Vec<Group>) {
        let (mut tensors, mut groups) = (Vec::new(), Vec::<Group>::new());
        for &value in block.and_then(|id| self.plan.provisions.get(&id)).iter().flat_map(|provision| &provision.taped) {
            let ty = self.builder.ty(value);
            match groups.iter_mut().find(|group| group.ty == ty) {
                _ if ty.kind() == TypeKind::Tensor => tensors.push(value),
                Some(group) => group.values.push(value),
                None => groups.push(Group { ty, values: vec![value] }),
            }
        }
        (tensors, groups)
    }

    fn counted(&self, block: &Block) -> Option<Counted> {
        self.plan.scopes.get(&block.id?)?.counted
    }

    /// Says whether the block or anything in it may use the tape.
    fn find_indexed(&mut self, block: &Block) -> bool {
        let mut has_inner_use = block.ops.iter().any(|op| matches!(op.kind, Kind::Sweep));
        block.ops.iter().flat_map(Op::blocks).for_each(|inner| has_inner_use |= self.find_indexed(inner));
        let (tensors, groups) = self.taped(block.id);
        if !has_inner_use && tensors.is_empty() && !groups.is_empty() && self.counted(block).is_some() {
            self.indexed.extend(block.id);
        }
        has_inner_use || !tensors.is_empty() || !groups.is_empty()
    }

    /// Reserves or releases the entries of a block for `trips` runs.
    fn spans(
        &mut self,
        block: &Block,
        trips: Value,
        move_top: fn(&Tape, &mut Builder, Type, Value) -> Span,
    ) -> Reservation {
        let (_, groups) = self.taped(block.id);
        let span = |group: &Group| {
            let each = self.builder.index(group.values.len() as i64);
            let count = self.builder.count("muli", trips, each);
            move_top(&self.tape, self.builder, group.ty, count)
        };
        Reservation { spans: groups.iter().map(span).collect(), trips }
    }

    /// Each taped value other than a tensor, with its place in this iteration. Each has a row of its own.
    fn places(&mut self, block: &Block, reservation: &Reservation, iteration: Value) -> Vec<(Value, Span, Value)> {
        let mut places = Vec::new();
        for (group, &span) in self.taped(block.id).1.iter().zip(&reservation.spans) {
            let mut position = iteration;
            for &value in &group.values {
                places.push((value, span, position));
                position = self.builder.count("addi", position, reservation.trips);
            }
        }
        places
    }

    fn is_indexed(&self, block: &Block) -> bool {
        block.id.is_some_and(|id| self.indexed.contains(&id))
    }

    fn emit(&mut self, mut op: Op) {
        if matches!(op.kind, Kind::Sweep) {
            op.operands.extend(self.tape.handles());
        }
        self.builder.push(op);
    }

    fn forward(&mut self, block: &mut Block, mut reservation: Option<Reservation>) {
        let (outer, count) = (self.builder.open(), block.ops.len());
        for (at, mut op) in std::mem::take(&mut block.ops).into_iter().enumerate() {
            self.builder.location = op.location;
            if at + 1 == count && block.id.is_some_and(|id| self.plan.provisions.contains_key(&id)) {
                self.push_taped(block, reservation.take());
            }
            for inner in op
                .regions
                .iter_mut()
                .flatten()
                .filter(|inner| inner.id.is_some_and(|id| self.plan.scopes.contains_key(&id)))
            {
                let trips = self.counted(inner).filter(|_| self.is_indexed(inner)).map(|counted| counted.trips);
                let reservation = trips.map(|trips| self.spans(inner, trips, Tape::reserve));
                self.forward(inner, reservation);
            }
            self.emit(op);
        }
        block.ops = self.builder.close(outer, None, Vec::new()).ops;
    }

    fn push_taped(&mut self, block: &Block, reservation: Option<Reservation>) {
        self.taped(block.id).0.into_iter().for_each(|tensor| self.tape.push_tensor(self.builder, tensor));
        let (reservation, iteration) = match reservation.zip(self.counted(block)) {
            Some((reservation, Counted { induction, lower, step, .. })) => {
                let distance = self.builder.count("subi", induction, lower);
                let iteration = self.builder.count("divui", distance, step);
                (reservation, self.builder.cast_count(iteration, self.builder.context.index()))
            }
            None => {
                let one = self.builder.index(1);
                (self.spans(block, one, Tape::reserve), self.builder.index(0))
            }
        };
        for (value, span, position) in self.places(block, &reservation, iteration) {
            span.store(self.builder, position, value);
        }
    }

    fn lookup(&self, value: Value, scope: Option<BlockId>) -> Value {
        self.plan.home(value, scope).map_or(value, |home| self.supplied[&(value, home)])
    }

    /// `enclosing` is for the body of a counted loop, and has no spans unless that is indexed.
    fn reverse(&mut self, block: &mut Block, scope: Option<BlockId>, enclosing: Option<Reservation>) {
        let (outer, scope) = (self.builder.open(), block.id.or(scope));
        if let Some(id) = block.id.filter(|id| self.plan.provisions.contains_key(id)) {
            self.provide(block, id, enclosing);
        }
        for mut op in std::mem::take(&mut block.ops) {
            self.builder.location = op.location;
            op.operands.iter_mut().for_each(|operand| *operand = self.lookup(*operand, scope));
            for inner in op.regions.iter_mut().flatten() {
                let enclosing = self.counted(inner).map(|_| match op.operands[1] {
                    trips if self.is_indexed(inner) => self.spans(inner, trips, Tape::release),
                    trips => Reservation { spans: Vec::new(), trips },
                });
                self.reverse(inner, scope, enclosing);
            }
            self.emit(op);
        }
        block.ops = self.builder.close(outer, None, Vec::new()).ops;
    }

    fn provide(&mut self, block: &Block, id: BlockId, enclosing: Option<Reservation>) {
        let (zero, one) = (self.builder.index(0), self.builder.index(1));
        let iteration = enclosing.as_ref().map_or(zero, |enclosing| {
            let last = self.builder.count("subi", enclosing.trips, one);
            self.builder.count("subi", last, block.arguments[0])
        });
        let (reservation, position) = match enclosing.filter(|_| self.is_indexed(block)) {
            Some(reservation) => (reservation, iteration),
            None => (self.spans(block, one, Tape::release), zero),
        };
        for (value, span, position) in self.places(block, &reservation, position) {
            self.supplied.insert((value, id), span.load(self.builder, position));
        }
        for tensor in self.taped(block.id).0.into_iter().rev() {
            self.supplied.insert((tensor, id), self.tape.pop_tensor(self.builder, self.builder.ty(tensor)));
        }
        for &value in &self.plan.provisions[&id].recomputed {
            let recipe = &self.plan.definitions[&value].recipe;
            let operands: Vec<_> = recipe.inputs().into_iter().map(|input| self.lookup(input, Some(id))).collect();
            let again = match recipe {
                Recipe::Repeat(op, _) => {
                    let results = self.builder.fresh_like(&op.results);
                    let results = self.builder.push(Op { operands, results, ..op.clone() });
                    op.results.iter().zip(results).find_map(|(&old, new)| (old == value).then_some(new))
                }
                Recipe::Induction(_) => {
                    let iteration = self.builder.cast_count(iteration, self.builder.ty(value));
                    let distance = self.builder.count("muli", iteration, operands[1]);
                    Some(self.builder.count("addi", operands[0], distance))
                }
                Recipe::None => None,
            };
            self.supplied.extend(again.map(|again| ((value, id), again)));
        }
    }
}
