//! Whole functions: the derivative with the signature that was asked for, and the sweeps of its callees.

use enzyme_ir::shared::cost::TRIPS;
use enzyme_rules::Mode;

use super::{Adjoints, Lanes, Transform, lanes, pick};
use crate::Role;
use crate::ir::{Kind, Op, Value};
use crate::plan::{Scope, Sweeps};

impl Transform<'_> {
    pub(super) fn callee(&mut self, at: usize) -> Sweeps {
        let function = &self.program.functions[at];
        let (body, yielded) = (&function.body, self.shadowed(&[&function.results]));
        let arguments = self.receive(&body.arguments, &self.shadowed(&[&body.arguments]));
        let forward = self.forward_block(body, arguments, (body.id, TRIPS), |this, terminator| {
            let results = this.send(&terminator.operands, &yielded);
            this.builder.terminate("func.return", &results);
        });
        let reverse = self.is_reverse().then(|| {
            let returned = pick(&body.terminator().operands, &self.with_adjoints(&[&function.results]));
            let (outer, seeds, mut adjoints) = (self.builder.open(), self.fresh_row(&returned), Adjoints::default());
            self.give(&mut adjoints, &returned, &seeds);
            self.reverse_all(body.body(), &mut adjoints);
            let row = self.take(&mut adjoints, &pick(&body.arguments, &self.with_adjoints(&[&body.arguments])));
            self.builder.terminate("func.return", &row);
            self.builder.close(outer, body.id, seeds)
        });
        Sweeps { forward, reverse }
    }

    /// In reverse mode, the two blocks are the halves of one.
    pub(super) fn entry(&mut self) -> Sweeps {
        let (request, body) = (self.request, &self.program.functions[0].body);
        let (outer, mut parameters, mut lent) = (self.builder.open(), Vec::new(), Vec::new());
        self.scope = body.id;
        self.notes.scopes.extend(body.id.map(|id| (id, Scope::new(None, body.id, 1))));
        for (&parameter, activity) in body.arguments.iter().zip(&request.arguments) {
            parameters.push(parameter);
            if activity.has_shadow() {
                let lanes = lanes::accept(self.builder, request, parameter, &mut parameters);
                self.shadows.insert(parameter, lanes);
            } else if self.has_shadow(parameter) && self.builder.ty(parameter).is_memref() {
                // Constant memory through which active values pass, or that some code treats like active memory.
                let (allocations, lanes): (Lanes, Lanes) =
                    (0..request.width).map(|_| self.builder.allocate_like(parameter)).unzip();
                lanes.iter().for_each(|&shadow| self.builder.clear(shadow));
                lent.extend(allocations);
                self.shadows.insert(parameter, lanes);
            }
        }
        self.clear_shadow_globals();
        self.note_sizes(&body.arguments);
        // Memory that stays until the end can be read again by the reverse sweep.
        let is_put_off = |op: &&Op| request.mode == Mode::Reverse && op.role() == Some(Role::Free);
        let (frees, ops): (Vec<_>, Vec<_>) = body.body().iter().partition(is_put_off);
        ops.into_iter().for_each(|op| self.forward(op));

        self.builder.location = body.terminator().location;
        let (mut results, mut seeds) = (Vec::new(), Vec::new());
        for (&value, activity) in body.terminator().operands.iter().zip(&request.results) {
            results.extend(activity.is_returned().then_some(value));
            if activity.has_shadow() {
                let lanes = self.shadows_of(value);
                results.extend(lanes::deliver(self.builder, request, lanes));
            } else if activity.varies() {
                seeds.push((value, lanes::accept(self.builder, request, value, &mut parameters)));
            }
        }
        self.scope = None;
        if !self.is_reverse() {
            self.finish(&lent, &results);
            return Sweeps { forward: self.builder.close(outer, body.id, parameters), reverse: None };
        }
        let forward = self.builder.close(Vec::new(), body.id, parameters);
        let mut adjoints = Adjoints::default();
        seeds.into_iter().for_each(|(value, lanes)| self.accumulate(&mut adjoints, value, lanes));
        self.reverse_all(body.body(), &mut adjoints);
        self.builder.location = body.terminator().location;
        for (&parameter, _) in
            body.arguments.iter().zip(&request.arguments).filter(|(_, it)| it.varies() && !it.has_shadow())
        {
            let lanes = self.take(&mut adjoints, &[parameter]);
            results.extend(lanes::deliver(self.builder, request, lanes));
        }
        frees.into_iter().for_each(|free| _ = self.builder.push(free.clone()));
        self.finish(&lent, &results);
        Sweeps { forward, reverse: Some(self.builder.close(outer, body.id, Vec::new())) }
    }

    fn finish(&mut self, lent: &[Value], results: &[Value]) {
        lent.iter().for_each(|&allocation| self.builder.free("memref.dealloc", allocation));
        self.builder.terminate("func.return", results);
    }

    /// Each derivative has shadows of its own for the globals that need them.
    pub(super) fn add_shadow_globals(&mut self) {
        let mut uses = Vec::new();
        for function in &self.program.functions {
            function.body.walk(&mut |op| uses.extend(matches!(op.kind, Kind::Global).then_some(op)));
        }
        for op in uses.into_iter().filter(|op| self.analysis.is_active(op.results[0])) {
            let Some(name) = op.symbol().filter(|name| self.shadow_globals.iter().all(|(known, _)| known != name))
            else {
                continue;
            };
            let names: Vec<_> =
                (0..self.request.width).map(|_| self.builder.new_name(&format!("{name}.shadow"))).collect();
            let (context, ty) = (self.builder.context, self.builder.ty(op.results[0]));
            if ty.element().is_memref() {
                self.builder.location = op.location;
                self.builder.unsupported(
                    format!("the global `@{name}` holds memrefs that need shadows"),
                    "pass it as an `enzyme_dup` argument",
                );
            }
            for shadow in &names {
                let attributes = [
                    ("sym_name", context.string(shadow)),
                    ("sym_visibility", context.string("private")),
                    ("type", ty.as_attribute()),
                    ("initial_value", context.unit()),
                ];
                let global = self.builder.op(Kind::Effect, "memref.global", &[], &attributes, &[]);
                self.builder.additions.push(global);
            }
            self.shadow_globals.push((name, names));
        }
    }

    fn clear_shadow_globals(&mut self) {
        for (name, shadows) in &self.shadow_globals {
            let ty = self.builder.symbols.get(name).and_then(|global| global.attribute("type")?.as_type());
            for (shadow, ty) in shadows.iter().zip(ty.into_iter().cycle()) {
                let name = [("name", self.builder.context.symbol(shadow))];
                let memory = self.builder.pure_with("memref.get_global", &[], &name, ty);
                self.builder.clear(memory);
            }
        }
    }
}
