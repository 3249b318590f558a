//! Which loads the reverse sweep may repeat: those after which nothing can write or free their memory.
//!
//! Arguments and globals may overlap each other, unless an argument is `llvm.noalias` or a global is constant.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::flows::touched;
use crate::Role;
use crate::ir::{Block, Builder, Kind, Op, Value};
use crate::prepare::Program;
use crate::request::Request;

/// The time of what may happen at any point.
const ALWAYS: usize = usize::MAX;

pub fn reloadable(builder: &Builder, program: &Program, request: &Request, analysis: &Analysis) -> FxHashSet<Value> {
    let mut timeline = Timeline::new(builder, analysis);
    let top = &program.functions[0];
    let attributes = builder.symbols[&request.function].attribute("arg_attrs").and_then(|all| all.as_array());
    for (at, parameter) in top.body.arguments.iter().enumerate() {
        let is_apart = attributes.as_ref().and_then(|all| all.get(at)).is_some_and(|it| it.has_entry("llvm.noalias"));
        let holds_memrefs = builder.ty(*parameter).element().is_memref();
        timeline.outside.extend((!is_apart || holds_memrefs).then_some(analysis.nodes[parameter.0]));
    }
    // The derivative keeps the stack of the first block, and puts off its frees.
    let lasting = top.body.ops.iter().filter(|op| !matches!(op.role(), Some(Role::Free | Role::AllocateOnStack)));
    lasting.for_each(|op| timeline.op(op, None));
    timeline.now = ALWAYS;
    program.functions[1..].iter().for_each(|function| timeline.block(&function.body, Some(0)));

    let Timeline { writes, outside, loads, unknown_write, .. } = timeline;
    let outside_write = outside.iter().filter_map(|class| writes.get(class).copied()).fold(unknown_write, usize::max);
    let last_write =
        |class| if outside.contains(&class) { outside_write } else { writes.get(&class).copied().unwrap_or(0) };
    let is_safe = |&(_, class, since): &(Value, usize, usize)| last_write(class) < since.max(1);
    loads.into_iter().filter(is_safe).map(|(result, ..)| result).collect()
}

struct Timeline<'a> {
    builder: &'a Builder,
    analysis: &'a Analysis,
    /// Operations are counted from 1.
    now: usize,
    /// The last time at which each class is written or freed.
    writes: FxHashMap<usize, usize>,
    unknown_write: usize,
    /// The classes that are not the program's own.
    outside: FxHashSet<usize>,
    /// Each result, its class, and the first time that may come after the load.
    loads: Vec<(Value, usize, usize)>,
}

impl<'a> Timeline<'a> {
    fn new(builder: &'a Builder, analysis: &'a Analysis) -> Timeline<'a> {
        let (writes, outside) = (FxHashMap::default(), FxHashSet::default());
        Timeline { builder, analysis, now: 0, writes, unknown_write: 0, outside, loads: Vec::new() }
    }

    fn write(&mut self, memory: Value, time: usize) {
        let last = self.writes.entry(self.analysis.nodes[memory.0]).or_default();
        *last = time.max(*last);
    }

    fn block(&mut self, block: &Block, loop_start: Option<usize>) {
        block.ops.iter().for_each(|op| self.op(op, loop_start));
    }

    fn op(&mut self, op: &Op, loop_start: Option<usize>) {
        self.now = self.now.saturating_add(1);
        let (now, nodes) = (self.now, &self.analysis.nodes);
        match op.kind {
            _ if op.is_structured() => {
                let repeats = op.role() != Some(Role::Choice) || op.regions.iter().any(|region| region.len() > 1);
                op.blocks().for_each(|block| self.block(block, loop_start.or(repeats.then_some(now))));
            }
            Kind::Is(Role::Load { .. }) => {
                self.loads.push((op.results[0], nodes[op.operands[0].0], loop_start.unwrap_or(now)))
            }
            Kind::Is(Role::Store { .. } | Role::Copy) => self.write(op.operands[1], now),
            Kind::Is(Role::Free) => self.write(op.operands[0], now),
            Kind::Is(Role::AllocateOnStack) => self.write(op.results[0], ALWAYS),
            Kind::Is(Role::Inactive | Role::Constant | Role::Bits) => {
                op.results.iter().for_each(|&result| self.write(result, ALWAYS));
            }
            Kind::Global => {
                let global = op.symbol().and_then(|name| self.builder.symbols.get(&name).copied());
                let is_constant = global.is_some_and(|global| global.attribute("constant").is_some());
                self.outside.extend((!is_constant).then_some(nodes[op.results[0].0]));
            }
            Kind::Unknown | Kind::Unfit(_) => {
                self.unknown_write = now;
                self.outside.extend(touched(op).into_iter().map(|value| nodes[value.0]));
            }
            _ => {}
        }
    }
}
