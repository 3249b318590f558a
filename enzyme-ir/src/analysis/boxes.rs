//! Values of pointer type that may hold a float.
//!
//! LLVM may keep a union of a float and a pointer in a `ptr`. Only integers carry derivatives in
//! their bits, so such values are found here and then [retyped](crate::prepare::Prepared::unbox).

use rustc_hash::FxHashMap;

use super::Analysis;
use super::carriers::moved_operands;
use super::cells::CellId;
use super::graph;
use super::program::{FunctionId, Operation, Program};
use super::tbaa::{self, Scalar};
use crate::llvm::{Op, Value};
use crate::request::Activity;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Value(Value),
    Cell(CellId),
    /// The request's result.
    Result,
}

/// How many of a pointer's users are searched for one that reads or writes through it.
const SEARCHED_USERS: usize = 16;

impl Analysis<'_> {
    /// The parameters and instructions to retype, stores among them, in the order of the program.
    pub fn boxes(&self) -> Vec<Value> {
        if self.cells.unions().next().is_none() {
            return Vec::new();
        }
        let (mut ids, mut nodes, mut flows) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (from, to) in self.program.instructions().flat_map(|instruction| self.pointer_moves(instruction)) {
            let [from, to] = [from, to].map(|node| {
                *ids.entry(node).or_insert_with(|| {
                    nodes.push(node);
                    flows.push(Vec::new());
                    nodes.len() - 1
                })
            });
            flows[from].push(to);
        }
        let from_union =
            graph::reach(&flows, self.cells.unions().filter_map(|cell| ids.get(&Node::Cell(cell)).copied()));

        // Whatever else goes to such a place follows suit, so that a constant there has a zero shadow.
        let is_value = |id: usize| matches!(nodes[id], Node::Value(_));
        let mut sources = graph::reversed(&flows);
        sources.iter_mut().for_each(|sources| sources.retain(|&id| is_value(id)));
        let boxed = graph::reach(&sources, (0..nodes.len()).filter(|&id| !is_value(id) && from_union[id].is_some()));
        let is_boxed = |value: &Value| ids.get(&Node::Value(*value)).is_some_and(|&id| boxed[id].is_some());
        let bodies = self.program.bodies.iter();
        bodies
            .flat_map(|body| body.function.parameters().into_iter().chain(body.cfg.instructions()))
            .filter(is_boxed)
            .collect()
    }

    /// How an instruction moves words of pointer type that need not be addresses.
    fn pointer_moves(&self, instruction: Value) -> Vec<(Node, Node)> {
        let (program, cells, own) = (&self.program, &self.cells, Node::Value(instruction));
        let behind = |pointer: Value, of: Value| cells.pointer_cells(pointer, Some(program.module.store_size(of.ty())));
        let is_moved = |value: Value, user: Value| is_opaque(program, value) && !is_followed(program, value, user);
        let out_of = |cells: Vec<CellId>| cells.into_iter().map(|cell| (Node::Cell(cell), own)).collect();
        let into = |from: Node, cells: Vec<CellId>| cells.into_iter().map(move |cell| (from, Node::Cell(cell)));
        let first = || instruction.operand(0);
        match (instruction.op(), program.operation(instruction)) {
            (_, Some(Operation::Call(callee))) => {
                let passed = program.passed(instruction, *callee);
                let is_passed = |&(from, to): &(Value, Value)| {
                    is_opaque(program, to) && is_moved(from, if to == instruction { from } else { instruction })
                };
                passed.filter(is_passed).map(|(from, to)| (Node::Value(from), Node::Value(to))).collect()
            }
            (Some(Op::Store), _) if !is_declared_pointer(instruction) => {
                let is_number = !first().is_local() && first().is(Op::IntToPtr);
                let moved = is_moved(first(), instruction).then(|| (Node::Value(first()), own));
                let cells = (is_number || moved.is_some()).then(|| behind(instruction.operand(1), first()));
                into(own, cells.unwrap_or_default()).chain(moved).collect()
            }
            (Some(Op::PtrToInt), _) if is_moved(first(), instruction) => {
                into(Node::Value(first()), cells.pointer_cells_of_value(instruction)).collect()
            }
            (Some(Op::Ret), _)
                if program.owner(instruction) == FunctionId::TOP && self.request.result != Activity::Const =>
            {
                let records = instruction.operands().filter(|&result| result.ty().is_aggregate());
                records
                    .filter(|&result| is_opaque(program, result))
                    .map(|result| (Node::Value(result), Node::Result))
                    .collect()
            }
            _ if !is_opaque(program, instruction) => Vec::new(),
            (Some(Op::Load), _) => out_of(behind(first(), instruction)),
            (Some(Op::IntToPtr), _) => out_of(cells.pointer_cells_of_value(first())),
            _ => {
                let operands =
                    moved_operands(instruction).into_iter().filter(|&operand| is_moved(operand, instruction));
                operands.map(|operand| (Node::Value(operand), own)).collect()
            }
        }
    }
}

fn is_declared_pointer(access: Value) -> bool {
    tbaa::scalar(access) == Some(Scalar::Pointer) || access.metadata("nonnull").is_some() || !access.is_plain_access()
}

/// Whether the value has pointers whose bits could be anything.
fn is_opaque(program: &Program<'_>, value: Value) -> bool {
    use Op::*;
    value.is_local()
        && value.ty().has_pointer()
        && match value.op() {
            None => program.owner(value) != FunctionId::TOP,
            Some(Load) => !is_declared_pointer(value),
            Some(IntToPtr) => value.operand(0).ty().scalar().int_bits() == Some(64),
            Some(Phi | Select | Freeze | ExtractValue | InsertValue | ExtractElement | InsertElement | Shuffle) => true,
            Some(_) => matches!(program.operation(value), Some(Operation::Call(_))),
        }
}

/// Whether the program reads or writes through the pointer on every way to the end of the block of `place`.
fn is_followed(program: &Program<'_>, pointer: Value, place: Value) -> bool {
    let cfg = &program[program.owner(pointer)].cfg;
    let block = if place.is_instruction() { cfg.block_of(place) } else { 0 };
    let accesses = |address: Value| {
        address.users().take(SEARCHED_USERS).any(|user| {
            (user.is(Op::Load) || user.is(Op::Store) && user.operand(1) == address)
                && cfg.find(user.block()).is_some_and(|at| cfg.dominators.is_above(at, block))
                // A phi takes its value at the end of an earlier block.
                && !(place.is(Op::Phi) && user.block() == place.block())
        })
    };
    let members = pointer.users().take(SEARCHED_USERS).filter(|user| user.is(Op::Gep) && user.operand(0) == pointer);
    std::iter::once(pointer).chain(members).any(accesses)
}
