//! The forward sweep of the operations that have no regions.

use enzyme_rules::Pattern;

use super::elementwise::Applied;
use super::{Lanes, Transform, pick, positions};
use crate::Role;
use crate::ir::{Kind, Op, Value};

impl Transform<'_> {
    /// Zeros, for a number that is not active.
    pub(super) fn shadows_of(&mut self, value: Value) -> Lanes {
        match self.shadows.get(&value) {
            Some(lanes) if self.has_shadow(value) => lanes.clone(),
            _ => vec![self.builder.zero_like(value); self.request.width],
        }
    }

    /// The values, and then all lanes of the shadows of those at the positions.
    pub(super) fn send(&mut self, values: &[Value], positions: &[usize]) -> Vec<Value> {
        let shadows = pick(values, positions).into_iter().flat_map(|value| self.shadows_of(value));
        values.iter().copied().chain(shadows).collect()
    }

    /// The counterpart of [`send`](Self::send), with new values for the shadows.
    pub(super) fn receive(&mut self, values: &[Value], positions: &[usize]) -> Vec<Value> {
        let mut all = values.to_vec();
        for value in pick(values, positions) {
            let lanes = self.builder.fresh_like(&vec![value; self.request.width]);
            all.extend(&lanes);
            self.shadows.insert(value, lanes);
        }
        all
    }

    pub(super) fn shadowed(&self, lists: &[&[Value]]) -> Vec<usize> {
        positions(lists, |value| self.has_shadow(value))
    }

    /// Asks for the sizes of tensors while they exist, so that a zero adjoint does not need the whole tensor saved.
    pub(super) fn note_sizes(&mut self, values: &[Value]) {
        for &value in values {
            if self.is_reverse() && self.builder.ty(value).is_dynamic_tensor() {
                self.notes.sizes.insert(value, self.builder.dynamic_sizes(value));
            }
        }
    }

    pub(super) fn forward(&mut self, op: &Op) {
        self.builder.location = op.location;
        match op.kind {
            _ if !self.analysis.is_involved(op) => _ = self.builder.push(op.clone()),
            Kind::Is(Role::Choice) => self.forward_choice(op),
            Kind::Is(Role::For) => self.forward_for(op),
            Kind::Is(Role::While) => self.forward_while(op),
            Kind::Call(callee) => self.forward_call(op, callee),
            _ => {
                self.builder.push(op.clone());
                self.follow(op);
            }
        }
        self.note_sizes(&op.results);
    }

    fn forward_call(&mut self, op: &Op, callee: usize) {
        let function = &self.program.functions[callee];
        let operands = self.send(&op.operands, &self.shadowed(&[&function.body.arguments]));
        let results = self.receive(&op.results, &self.shadowed(&[&function.results]));
        self.call_sweep(op, callee, 0, operands, results);
    }

    /// Calls the forward or the reverse sweep of a function.
    pub(super) fn call_sweep(
        &mut self,
        call: &Op,
        callee: usize,
        sweep: usize,
        operands: Vec<Value>,
        results: Vec<Value>,
    ) {
        let attributes = vec![("callee".to_owned(), self.builder.context.symbol(&self.names[callee][sweep]))];
        self.builder.push(Op { attributes, kind: Kind::Sweep, ..call.reshaped(operands, results) });
    }

    /// What comes after an active operation.
    fn follow(&mut self, op: &Op) {
        let is_shadowed = op.results.iter().any(|&result| self.has_shadow(result));
        match op.kind {
            Kind::Rule(rule) => self.apply(op, rule),
            Kind::Global => self.forward_global(op),
            Kind::Is(role @ (Role::Allocate { .. } | Role::AllocateOnStack)) => self.allocate_shadows(op, role),
            // A shadow lives until the reverse sweep comes to its allocation.
            Kind::Is(Role::Free) if self.is_reverse() => {}
            Kind::Is(Role::Free) => self.repeat_on_shadows(op, &[0]),
            Kind::Is(Role::Store { .. } | Role::Copy) => {
                let moves_memrefs = self.builder.ty(op.operands[1]).element().is_memref();
                if self.is_reverse() && !moves_memrefs {
                    return;
                }
                if op.role() == Some(Role::Copy) && !self.has_shadow(op.operands[0]) {
                    return self.shadows_of(op.operands[1]).into_iter().for_each(|shadow| self.builder.clear(shadow));
                }
                self.repeat_on_shadows(op, &[0, 1]);
            }
            _ if !is_shadowed => {}
            // The caller has promised nothing about the alignment of a shadow.
            Kind::Is(Role::View) if op.name == "memref.assume_alignment" => {
                let lanes = self.shadows_of(op.operands[0]);
                self.shadows.insert(op.results[0], lanes);
            }
            Kind::Is(Role::Select) => self.repeat_on_shadows(op, &[1, 2]),
            Kind::Is(Role::Insert { .. }) => self.repeat_on_shadows(op, &[0, 1]),
            _ => self.repeat_on_shadows(op, &[0]),
        }
    }

    /// The operation once for each lane, with shadows for the operands at the positions.
    fn repeat_on_shadows(&mut self, op: &Op, positions: &[usize]) {
        let shadows: Vec<_> = positions.iter().map(|&at| self.shadows_of(op.operands[at])).collect();
        op.results.iter().for_each(|&result| _ = self.shadows.insert(result, Vec::new()));
        for lane in 0..self.request.width {
            let mut operands = op.operands.clone();
            positions.iter().zip(&shadows).for_each(|(&at, lanes)| operands[at] = lanes[lane]);
            let results = self.repeat(op, operands);
            op.results
                .iter()
                .zip(results)
                .for_each(|(&result, shadow)| self.shadows.entry(result).or_default().push(shadow));
        }
    }

    /// The operation on other operands, without a claim about their alignment.
    pub(super) fn repeat(&mut self, op: &Op, operands: Vec<Value>) -> Vec<Value> {
        let mut copy = Op { operands, results: self.builder.fresh_like(&op.results), ..op.clone() };
        if matches!(op.role(), Some(Role::Load { .. } | Role::Store { .. })) && op.attribute("alignment").is_some() {
            copy.attributes.retain(|(name, _)| name != "alignment");
            copy.template = None;
        }
        self.builder.push(copy)
    }

    fn allocate_shadows(&mut self, op: &Op, role: Role) {
        let (memory, width) = (op.results[0], self.request.width);
        let outlives_its_frame = self.is_reverse() && self.scope != self.program.functions[0].body.id;
        let (allocations, lanes): (Lanes, Lanes) = match role {
            Role::AllocateOnStack if outlives_its_frame => {
                (0..width).map(|_| self.builder.allocate_like(memory)).unzip()
            }
            _ => (0..width).map(|_| self.repeat(op, op.operands.clone())[0]).map(|it| (it, it)).unzip(),
        };
        lanes.iter().for_each(|&shadow| self.builder.clear(shadow));
        match role {
            Role::Allocate { free } => _ = self.notes.frees.insert(memory, (free, allocations)),
            _ if outlives_its_frame => _ = self.notes.frees.insert(memory, ("memref.dealloc", allocations)),
            _ => {}
        }
        self.shadows.insert(memory, lanes);
    }

    fn forward_global(&mut self, op: &Op) {
        let global = self.shadow_globals.iter().find(|(name, _)| Some(name) == op.symbol().as_ref());
        let names = global.map(|(_, names)| names.clone()).unwrap_or_default();
        let ty = self.builder.ty(op.results[0]);
        let get =
            |name: &String| self.builder.pure_with(&op.name, &[], &[("name", self.builder.context.symbol(name))], ty);
        let lanes = names.iter().map(get).collect();
        self.shadows.insert(op.results[0], lanes);
    }

    fn apply(&mut self, op: &Op, rule: Pattern) {
        let active: Vec<_> = op.operands.iter().map(|&operand| self.analysis.is_active(operand)).collect();
        let (mode, strong_zero) = (self.request.mode, self.request.strong_zero);
        let mut applied = match Applied::new(self.builder, rule, op, &active, mode, strong_zero) {
            Ok(applied) if self.is_reverse() => {
                self.notes.rules.insert(op.results[0], applied);
                return;
            }
            Ok(applied) => applied,
            Err(error) => return self.refuse(op, &error),
        };
        let given: Vec<_> = op.operands.iter().map(|&it| self.has_shadow(it).then(|| self.shadows_of(it))).collect();
        let mut tangents = vec![Vec::new(); op.results.len()];
        for lane in 0..self.request.width {
            let given: Vec<_> = given.iter().map(|lanes| lanes.as_ref().map(|lanes| lanes[lane])).collect();
            let found = match applied.push_forward(self.builder, &given, strong_zero) {
                Ok(found) => found,
                Err(error) => return self.refuse(op, &error),
            };
            for ((lanes, tangent), &result) in tangents.iter_mut().zip(found).zip(&op.results) {
                lanes.push(tangent.unwrap_or_else(|| self.builder.zero_like(result)));
            }
        }
        self.shadows.extend(op.results.iter().copied().zip(tangents));
    }
}
