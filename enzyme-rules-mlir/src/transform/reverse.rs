//! The reverse sweep of the operations that have no regions.

use super::{Adjoints, Lanes, Transform, pick, positions};
use crate::Role;
use crate::ir::{Kind, Op, Value};
use crate::mlir::Type;

/// Adjoints.
impl Transform<'_> {
    pub(super) fn zero_adjoint(&mut self, value: Value) -> Lanes {
        let sizes = self.notes.sizes.get(&value).map_or(&[][..], Vec::as_slice);
        let zero = self.builder.zero(self.builder.ty(value), sizes);
        self.masked.insert(zero);
        vec![zero; self.request.width]
    }

    pub(super) fn accumulate(&mut self, adjoints: &mut Adjoints, value: Value, mut lanes: Lanes) {
        if !self.has_adjoint(value) {
            return;
        }
        for (new, old) in lanes.iter_mut().zip(adjoints.remove(&value).unwrap_or_default()) {
            let is_masked = self.masked.contains(&old) && self.masked.contains(new);
            *new = self.builder.add(old, *new);
            self.masked.extend(is_masked.then_some(*new));
        }
        adjoints.insert(value, lanes);
    }

    /// Removes the adjoints of the values, and gives all their lanes in a row.
    pub(super) fn take(&mut self, adjoints: &mut Adjoints, values: &[Value]) -> Vec<Value> {
        values.iter().flat_map(|&value| adjoints.remove(&value).unwrap_or_else(|| self.zero_adjoint(value))).collect()
    }

    /// The counterpart of [`take`](Self::take).
    pub(super) fn give(&mut self, adjoints: &mut Adjoints, values: &[Value], row: &[Value]) {
        for (&value, lanes) in values.iter().zip(row.chunks(self.request.width)) {
            self.accumulate(adjoints, value, lanes.to_vec());
        }
    }

    /// New values for all lanes of the adjoints of these, in a row.
    pub(super) fn fresh_row(&mut self, values: &[Value]) -> Vec<Value> {
        values.iter().flat_map(|&value| self.builder.fresh_like(&vec![value; self.request.width])).collect()
    }

    pub(super) fn with_adjoints(&self, lists: &[&[Value]]) -> Vec<usize> {
        positions(lists, |value| self.has_adjoint(value))
    }
}

impl Transform<'_> {
    pub(super) fn reverse_all(&mut self, ops: &[Op], adjoints: &mut Adjoints) {
        for op in ops.iter().rev().filter(|op| self.analysis.is_involved(op)) {
            self.builder.location = op.location;
            match op.kind {
                Kind::Rule(_) => self.reverse_rule(op, adjoints),
                Kind::Call(callee) => self.reverse_call(op, callee, adjoints),
                Kind::Is(Role::Choice) => self.reverse_choice(op, adjoints),
                Kind::Is(Role::For) => self.reverse_for(op, adjoints),
                Kind::Is(Role::While) => self.reverse_while(op, adjoints),
                Kind::Is(Role::Allocate { .. } | Role::AllocateOnStack) => {
                    if let Some((free, allocations)) = self.notes.frees.remove(&op.results[0]) {
                        allocations.into_iter().for_each(|allocation| self.builder.free(free, allocation));
                    }
                }
                Kind::Is(Role::Store { .. } | Role::Copy) if self.builder.ty(op.operands[1]).element().is_memref() => {}
                Kind::Is(Role::Store { load }) => self.reverse_store(op, load, adjoints),
                Kind::Is(Role::Copy) => self.reverse_copy(op),
                Kind::Is(role) => {
                    if let Some(seeds) = op.results.first().and_then(|result| adjoints.remove(result)) {
                        self.reverse_move(op, role, &seeds, adjoints);
                    }
                }
                _ => {}
            }
        }
    }

    fn reverse_rule(&mut self, op: &Op, adjoints: &mut Adjoints) {
        let seeds: Vec<_> = op.results.iter().map(|result| adjoints.remove(result)).collect();
        let applied = self.notes.rules.remove(&op.results[0]).filter(|_| seeds.iter().any(Option::is_some));
        let Some(mut applied) = applied else { return };
        let is_masked = seeds.iter().flatten().flatten().all(|seed| self.masked.contains(seed));
        let mut found = vec![Vec::new(); op.operands.len()];
        for lane in 0..self.request.width {
            let seeds: Vec<_> = seeds.iter().map(|lanes| lanes.as_ref().map(|lanes| lanes[lane])).collect();
            match applied.pull_back(self.builder, &seeds, self.request.strong_zero || is_masked) {
                Ok(terms) => found.iter_mut().zip(terms).for_each(|(lanes, term)| lanes.extend(term)),
                Err(error) => return self.refuse(op, &error),
            }
        }
        for (&operand, lanes) in op.operands.iter().zip(found).filter(|(_, lanes)| !lanes.is_empty()) {
            self.masked.extend(lanes.iter().filter(|_| is_masked));
            self.accumulate(adjoints, operand, lanes);
        }
    }

    fn reverse_call(&mut self, op: &Op, callee: usize, adjoints: &mut Adjoints) {
        let function = &self.program.functions[callee];
        let seeds = self.take(adjoints, &pick(&op.results, &self.with_adjoints(&[&function.results])));
        let operands = pick(&op.operands, &self.with_adjoints(&[&function.body.arguments]));
        let row = self.fresh_row(&operands);
        self.call_sweep(op, callee, 1, seeds, row.clone());
        self.give(adjoints, &operands, &row);
    }

    /// The operation that reads what `op` writes, or writes what it reads: it has one leading operand more or less.
    fn emit_partner(&mut self, op: &Op, name: &str, operands: Vec<Value>, result: Option<Type>) -> Vec<Value> {
        let results = result.map(|ty| self.builder.fresh(ty)).into_iter().collect();
        let kind = if op.is_pure() { Kind::Pure } else { Kind::Effect };
        let mut partner = Op { name: name.to_owned(), kind, ..op.reshaped(operands, results) };
        partner.attributes.retain(|(name, _)| name != "alignment");
        let has_more = partner.operands.len() > op.operands.len();
        for (_, segments) in partner.attributes.iter_mut().filter(|(name, _)| name == "operandSegmentSizes") {
            let sizes = segments.as_i32_array().unwrap_or_default();
            let sizes = if has_more { [vec![1], sizes].concat() } else { sizes.into_iter().skip(1).collect() };
            *segments = self.builder.context.i32_array(&sizes);
        }
        self.builder.push(partner)
    }

    /// A store uses up the adjoint of what it overwrites.
    fn reverse_store(&mut self, op: &Op, load: &str, adjoints: &mut Adjoints) {
        let (value, indices) = (op.operands[0], &op.operands[2..]);
        let (zero, mut lanes) = (self.zero_adjoint(value)[0], Vec::new());
        for shadow in self.shadows_of(op.operands[1]) {
            lanes.extend(self.emit_partner(op, load, [&[shadow], indices].concat(), Some(self.builder.ty(value))));
            self.repeat(op, [&[zero, shadow], indices].concat());
        }
        self.accumulate(adjoints, value, lanes);
    }

    fn reverse_copy(&mut self, op: &Op) {
        let targets = self.shadows_of(op.operands[1]);
        if !self.has_shadow(op.operands[0]) {
            return targets.into_iter().for_each(|target| self.builder.clear(target));
        }
        for (source, target) in self.shadows_of(op.operands[0]).into_iter().zip(targets) {
            let (zero, sizes) = (self.builder.zero(self.builder.ty(target).element(), &[]), self.builder.sizes(target));
            if self.builder.ty(source).shape().is_none() {
                self.builder.sizes(source);
            }
            // In this order, a copy of memory onto itself keeps its adjoint.
            self.builder.each_index(&sizes, &[], &mut |builder, indices, _| {
                let seed = builder.load(target, indices);
                builder.store(zero, target, indices);
                let old = builder.load(source, indices);
                let sum = builder.add(old, seed);
                builder.store(sum, source, indices);
                Vec::new()
            });
        }
    }

    /// An operation that only moves numbers, to its one result.
    fn reverse_move(&mut self, op: &Op, role: Role, seeds: &[Value], adjoints: &mut Adjoints) {
        let (first, rest) = (op.operands[0], &op.operands[1..]);
        let first_type = self.builder.ty(first);
        match role {
            Role::Select => {
                let zero = self.zero_adjoint(op.results[0])[0];
                let yes: Lanes = seeds.iter().map(|&seed| self.builder.select(first, seed, zero)).collect();
                let no: Lanes = seeds.iter().map(|&seed| self.builder.select(first, zero, seed)).collect();
                self.masked.extend(yes.iter().chain(&no));
                self.give(adjoints, rest, &[yes, no].concat());
            }
            Role::Load { store } => {
                for (shadow, &seed) in self.shadows_of(first).into_iter().zip(seeds) {
                    let old = self.repeat(op, [&[shadow], rest].concat())[0];
                    let sum = self.builder.add(old, seed);
                    self.emit_partner(op, store, [&[sum, shadow], rest].concat(), None);
                }
            }
            Role::Extract { insert } => {
                let mut lanes = self.take(adjoints, &[first]);
                for (whole, &seed) in lanes.iter_mut().zip(seeds) {
                    let is_masked = self.masked.contains(whole);
                    let old = self.repeat(op, [&[*whole], rest].concat())[0];
                    let sum = self.builder.add(old, seed);
                    *whole = self.emit_partner(op, insert, [&[sum, *whole], rest].concat(), Some(first_type))[0];
                    self.masked.extend(is_masked.then_some(*whole));
                }
                self.accumulate(adjoints, first, lanes);
            }
            Role::Insert { extract } => {
                let (zero, indices, mut row) = (self.zero_adjoint(first)[0], &rest[1..], Vec::new());
                for &seed in seeds {
                    row.extend(self.emit_partner(op, extract, [&[seed], indices].concat(), Some(first_type)));
                }
                for &seed in seeds {
                    row.extend(self.repeat(op, [&[zero, seed], indices].concat()));
                }
                self.give(adjoints, &op.operands[..2], &row);
            }
            Role::Reshape => {
                let back = |&seed: &Value| {
                    let results = vec![self.builder.fresh(first_type)];
                    self.builder.push(op.reshaped(vec![seed], results))[0]
                };
                let lanes = seeds.iter().map(back).collect();
                self.accumulate(adjoints, first, lanes);
            }
            Role::Splat => {
                let lanes = seeds.iter().map(|&seed| self.builder.sum_of_elements(seed)).collect();
                self.accumulate(adjoints, first, lanes);
            }
            _ => {}
        }
    }
}
