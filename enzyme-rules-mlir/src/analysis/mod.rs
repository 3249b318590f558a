//! Activity and overwrites. Each analysis runs once over all functions of a program, and leaves them alone.
//!
//! Memrefs that may share memory form a class, found by unification; a memref that is stored in memory joins the
//! class of that memory. A class or a value is active if it depends on an active input and reaches an active output.

mod checks;
mod flows;
mod overwrites;

use enzyme_ir::shared::{classes, reached, reversed};
use enzyme_rules::{Error, Mode};
use rustc_hash::FxHashSet;

use crate::Role;
use crate::ir::{Builder, Kind, Op, Value};
use crate::prepare::Program;
use crate::request::Request;
use flows::Flows;

pub struct Analysis {
    /// For each value, itself or the representative of its class.
    nodes: Vec<usize>,
    varied: Vec<bool>,
    useful: Vec<bool>,
    /// For each function, whether it or a callee has an active operation.
    active_functions: Vec<bool>,
    /// The results of loads that would read the same at the end of the forward sweep.
    pub reloadable: FxHashSet<Value>,
}

impl Analysis {
    /// Fails with all that has no derivative but needs one.
    pub fn new(builder: &Builder, program: &Program, request: &Request) -> Result<Analysis, Error> {
        let (flows, count) = (Flows::new(builder, program), builder.value_count());
        let nodes = classes(count, &flows.aliases);
        let mut onward = vec![Vec::new(); count];
        flows.derivatives.iter().for_each(|&(from, to)| onward[nodes[from]].push(nodes[to]));

        // Memory of integers has derivatives only if it is also seen as floats.
        let holds_numbers = |value: Value| builder.ty(value).element().is_number();
        let with_numbers: FxHashSet<_> =
            (0..count).filter(|&at| holds_numbers(Value(at))).map(|at| nodes[at]).collect();
        let top = &program.functions[0];
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (&parameter, _) in top.body.arguments.iter().zip(&request.arguments).filter(|(_, it)| it.varies()) {
            inputs.extend(with_numbers.get(&nodes[parameter.0]));
            outputs.extend(builder.ty(parameter).is_memref().then_some(nodes[parameter.0]));
        }
        for (&result, _) in top.results.iter().zip(&request.results).filter(|(_, it)| it.varies()) {
            // The caller is owed a shadow of it in any case.
            inputs.extend(builder.ty(result).is_memref().then_some(nodes[result.0]));
            outputs.push(nodes[result.0]);
        }
        let (varied, useful) = (reached(&onward, inputs), reached(&reversed(&onward), outputs));
        let mut analysis =
            Analysis { nodes, varied, useful, active_functions: Vec::new(), reloadable: FxHashSet::default() };
        analysis.active_functions = analysis.find_active_functions(program);
        checks::run(builder, program, request, &analysis, &flows)?;
        if request.mode == Mode::Reverse {
            analysis.reloadable = overwrites::reloadable(builder, program, request, &analysis);
        }
        Ok(analysis)
    }

    fn find_active_functions(&self, program: &Program) -> Vec<bool> {
        let (mut callers, mut roots) = (vec![Vec::new(); program.functions.len()], Vec::new());
        for (caller, function) in program.functions.iter().enumerate() {
            function.body.walk(&mut |op| {
                if let Kind::Call(callee) = op.kind {
                    callers[callee].push(caller);
                }
                roots.extend(self.touches_active(op).then_some(caller));
            });
            roots.extend(function.results.iter().any(|&result| self.is_active(result)).then_some(caller));
        }
        reached(&callers, roots)
    }

    /// For a value of the program, not one that was emitted since.
    pub fn is_active(&self, value: Value) -> bool {
        self.is_varied(value) && self.useful[self.nodes[value.0]]
    }

    fn is_varied(&self, value: Value) -> bool {
        self.varied[self.nodes[value.0]]
    }

    pub fn is_function_active(&self, function: usize) -> bool {
        self.active_functions[function]
    }

    fn touches_active(&self, op: &Op) -> bool {
        let written = match op.role() {
            Some(Role::Store { .. } | Role::Copy) => Some(op.operands[1]),
            Some(Role::Free) => Some(op.operands[0]),
            _ => None,
        };
        let arguments = op.blocks().flat_map(|block| &block.arguments);
        op.results.iter().chain(&written).chain(arguments).any(|&value| self.is_active(value))
    }

    /// Whether the derivative does more here than copy the operation.
    pub fn is_involved(&self, op: &Op) -> bool {
        match op.kind {
            Kind::Call(callee) => self.active_functions[callee],
            _ => {
                let has_involved = || op.blocks().flat_map(|block| &block.ops).any(|inner| self.is_involved(inner));
                self.touches_active(op) || op.is_structured() && has_involved()
            }
        }
    }
}
