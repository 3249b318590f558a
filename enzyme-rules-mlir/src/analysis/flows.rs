//! Where memrefs and derivatives can go, as edges between values.

use enzyme_rules::rule::Role as Part;
use rustc_hash::FxHashMap;

use crate::Role;
use crate::ir::{Builder, Kind, Op, Value};
use crate::prepare::Program;
use crate::transform::elementwise;

#[derive(Default)]
pub struct Flows {
    /// The second memref may be the first, lie in it, or hold it.
    pub aliases: Vec<(usize, usize)>,
    /// The second value, or its memory, depends on the first.
    pub derivatives: Vec<(usize, usize)>,
    /// One memref of each global.
    pub globals: FxHashMap<String, Value>,
}

impl Flows {
    pub fn new(builder: &Builder, program: &Program) -> Flows {
        let mut finder = Finder { builder, program, flows: Flows::default() };
        for function in &program.functions {
            function.body.ops.iter().for_each(|op| finder.op(op));
            finder.pass(&function.body.terminator().operands, &function.results);
        }
        finder.flows
    }
}

/// The operands and results of an operation and of all inside it.
pub fn touched(op: &Op) -> Vec<Value> {
    let mut values = Vec::new();
    op.walk(&mut |inner| values.extend(inner.operands.iter().chain(&inner.results)));
    values
}

struct Finder<'a> {
    builder: &'a Builder,
    program: &'a Program,
    flows: Flows,
}

impl Finder<'_> {
    fn flow(&mut self, from: Value, to: Value) {
        let are_memrefs = self.builder.ty(from).is_memref() && self.builder.ty(to).is_memref();
        if are_memrefs { &mut self.flows.aliases } else { &mut self.flows.derivatives }.push((from.0, to.0));
    }

    fn pass(&mut self, from: &[Value], to: &[Value]) {
        from.iter().zip(to).for_each(|(&from, &to)| self.flow(from, to));
    }

    fn spread(&mut self, from: &[Value], to: &[Value]) {
        from.iter().for_each(|&from| to.iter().for_each(|&to| self.flow(from, to)));
    }

    fn memrefs(&self, values: &[Value]) -> Vec<Value> {
        values.iter().copied().filter(|&value| self.builder.ty(value).is_memref()).collect()
    }

    fn global(&mut self, op: &Op) {
        if let Some(name) = op.symbol().filter(|_| op.name == "memref.get_global") {
            let first = *self.flows.globals.entry(name).or_insert(op.results[0]);
            self.flow(first, op.results[0]);
        }
    }

    fn op(&mut self, op: &Op) {
        let (operands, results) = (&op.operands[..], &op.results[..]);
        match op.kind {
            Kind::Rule(rule) => {
                let effects =
                    elementwise::effects(self.builder, rule, op).expect("a rule that does not fit is `Unfit`");
                let numbers = results.iter().filter(|&&it| effects.result_varies && self.builder.ty(it).is_number());
                let varying = operands.iter().zip(&effects.operands).filter(|(_, part)| **part == Part::Number);
                self.spread(&varying.map(|(&it, _)| it).collect::<Vec<_>>(), &numbers.copied().collect::<Vec<_>>());
            }
            Kind::Call(callee) => {
                let callee = &self.program.functions[callee];
                self.pass(operands, &callee.body.arguments);
                self.pass(&callee.results, results);
            }
            Kind::Global => self.global(op),
            Kind::Is(role) => self.role(op, role),
            Kind::Unknown | Kind::Unfit(_) | Kind::Sweep | Kind::Pure | Kind::Effect => {
                op.walk(&mut |inner| self.global(inner));
                let memrefs = self.memrefs(&touched(op));
                memrefs.windows(2).for_each(|pair| self.flow(pair[0], pair[1]));
            }
        }
        if op.is_structured() {
            op.blocks().flat_map(|block| &block.ops).for_each(|inner| self.op(inner));
        }
    }

    fn role(&mut self, op: &Op, role: Role) {
        let (operands, results) = (&op.operands[..], &op.results[..]);
        match role {
            // What it returns may be what it was given, and then has no shadow.
            Role::Inactive | Role::Constant => self.spread(&self.memrefs(&touched(op)), &self.memrefs(results)),
            Role::Bits => self.spread(operands, results),
            Role::Select => self.spread(&operands[1..], results),
            Role::Load { .. } | Role::Extract { .. } | Role::Reshape | Role::Splat => self.pass(operands, results),
            Role::Insert { .. } => self.spread(&operands[..2], results),
            Role::Store { .. } => self.flow(operands[0], operands[1]),
            Role::Copy if self.builder.ty(operands[0]).element().is_memref() => self.flow(operands[0], operands[1]),
            Role::Copy => self.flows.derivatives.push((operands[0].0, operands[1].0)),
            Role::View => self.spread(&operands[..1], &self.memrefs(results)),
            Role::Choice => {
                for region in &op.regions {
                    let Some((exit, others)) = region.split_last() else { continue };
                    self.pass(&exit.terminator().operands, results);
                    for (to, passed) in others.iter().flat_map(|block| block.edges(region)) {
                        self.pass(passed, &region[to].arguments);
                    }
                }
            }
            Role::For => {
                let body = &op.regions[0][0];
                for source in [&operands[3..], &body.terminator().operands] {
                    self.pass(source, &body.arguments[1..]);
                    self.pass(source, results);
                }
            }
            Role::While => {
                let (before, after) = (&op.regions[0][0], &op.regions[1][0]);
                self.pass(operands, &before.arguments);
                self.pass(&after.terminator().operands, &before.arguments);
                self.pass(&before.terminator().operands[1..], &after.arguments);
                self.pass(&before.terminator().operands[1..], results);
            }
            Role::Yield | Role::Branch | Role::Return | Role::Allocate { .. } | Role::AllocateOnStack | Role::Free => {}
        }
    }
}
