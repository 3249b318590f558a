//! Pointers that may hold a float, `double`s that may hold an address or `float`s, and `float`s that may
//! hold half an address.
//!
//! LLVM may keep a union of the two in a value of either type. Only integers carry both kinds of
//! shadow, so such values are found here and then [retyped](crate::prepare::Prepared::unbox).

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::carriers::moved_operands;
use super::cells::CellId;
use super::graph;
use super::program::{FunctionId, Operation};
use super::tbaa;
use crate::llvm::{Op, Precision, Type, TypeKind, Value};
use crate::request::Activity;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Value(Value),
    Cell(CellId),
    /// The request's result.
    Result,
}

/// The search for the boxes of one type.
struct Search<'a, 'r> {
    analysis: &'a Analysis<'r>,
    kind: TypeKind,
}

/// How many of a value's users are searched for a certain kind.
const SEARCHED_USERS: usize = 16;

impl Analysis<'_> {
    /// The parameters and instructions to retype, stores among them, in the order of the program.
    pub fn boxes(&self) -> Vec<Value> {
        let [single, double] = [Precision::Single, Precision::Double].map(TypeKind::Float);
        let run = |kind| Search { analysis: self, kind }.run();
        let found: FxHashSet<Value> = [TypeKind::Pointer, single, double].into_iter().flat_map(run).collect();
        if found.is_empty() {
            return Vec::new();
        }
        let bodies = self.program.bodies.iter();
        let values = bodies.flat_map(|body| body.function.parameters().into_iter().chain(body.cfg.instructions()));
        let is_cast = |value: &Value| value.is(Op::BitCast) || value.is(Op::IntToPtr);
        values
            .filter(|&value| found.contains(&value) && found.contains(&inside_loops(value)) && !is_cast(&value))
            .collect()
    }
}

impl Search<'_, '_> {
    /// None in the search for pointers.
    fn precision(&self) -> Option<Precision> {
        if let TypeKind::Float(precision) = self.kind { Some(precision) } else { None }
    }

    fn run(&self) -> Vec<Value> {
        let (Analysis { program, cells, .. }, is_float) = (self.analysis, self.precision().is_some());
        let (unions, casts): (Vec<CellId>, Vec<Value>) = match self.precision() {
            None => (cells.unions().collect(), Vec::new()),
            Some(Precision::Single) => (cells.singles_in_addresses().collect(), Vec::new()),
            Some(_) => {
                let casts = program.instructions().filter(|&it| changes_lanes(it) || finds_single(it));
                (cells.unions().chain(cells.mixed_widths()).collect(), casts.collect())
            }
        };
        if unions.is_empty() && casts.is_empty() {
            return Vec::new();
        }
        let (mut ids, mut nodes, mut flows) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (from, to) in self.analysis.program.instructions().flat_map(|instruction| self.moves(instruction)) {
            let [from, to] = [from, to].map(|node| {
                *ids.entry(node).or_insert_with(|| {
                    nodes.push(node);
                    flows.push(Vec::new());
                    nodes.len() - 1
                })
            });
            flows[from].push(to);
        }
        let unions: Vec<usize> = unions.into_iter().filter_map(|cell| ids.get(&Node::Cell(cell)).copied()).collect();
        let from_union = graph::reach(&flows, unions.iter().copied());

        // Other pointers that go to such a place follow suit, so that a constant there has a zero shadow.
        let is_value = |id: usize| matches!(nodes[id], Node::Value(_));
        let follows = |id: usize| if is_float { from_union[id].is_some() } else { is_value(id) };
        let mut sources = graph::reversed(&flows);
        // A vectoriser moves the small members of a record along with its `double`s, and a union may be read as a
        // `double` whatever it holds. Only casts show that.
        let id = |value: Value| ids.get(&Node::Value(value)).copied();
        let packed = graph::reach(&flows, casts.iter().filter_map(|&cast| id(cast)));
        let unpacked = graph::reach(&sources, casts.iter().filter_map(|cast| id(cast.operand(0))));
        sources.iter_mut().for_each(|sources| sources.retain(|&id| follows(id)));
        // A float holds something else only on the way from one union to another, which may lead through any memory.
        let places = (0..nodes.len()).filter(|&id| !is_value(id) && from_union[id].is_some());
        let boxed = graph::reach(&sources, if is_float { unions } else { places.collect() });
        let value = |(id, &node): (usize, &Node)| match node {
            Node::Value(value) => boxed[id].or(packed[id]).or(unpacked[id]).map(|_| value),
            _ => None,
        };
        nodes.iter().enumerate().filter_map(value).collect()
    }

    /// How an instruction moves words that need not be what their type says. Only cells that may hold what is looked for count.
    fn moves(&self, instruction: Value) -> Vec<(Node, Node)> {
        let Analysis { program, cells, request, .. } = self.analysis;
        let (own, first) = (Node::Value(instruction), || instruction.operand(0));
        let behind = |pointer: Value, of: Value| {
            let bytes = Some(program.module.store_size(of.ty()));
            self.precision()
                .map_or_else(|| cells.pointer_cells(pointer, bytes), |it| cells.float_cells(pointer, bytes, it))
        };
        let within = |value: Value| {
            self.precision()
                .map_or_else(|| cells.pointer_cells_of_value(value), |it| cells.float_cells(value, None, it))
        };
        let is_moved = |value: Value, user: Value| self.is_opaque(value) && !self.is_followed(value, user);
        let out_of = |cells: Vec<CellId>| cells.into_iter().map(|cell| (Node::Cell(cell), own)).collect();
        let into = |from: Node, cells: Vec<CellId>| cells.into_iter().map(move |cell| (from, Node::Cell(cell)));
        match (instruction.op(), program.operation(instruction)) {
            (_, Some(Operation::Call(callee))) => {
                let is_passed = |&(from, to): &(Value, Value)| {
                    self.is_opaque(to) && is_moved(from, if to == instruction { from } else { instruction })
                };
                let passed = program.passed(instruction, *callee).filter(is_passed);
                passed.map(|(from, to)| (Node::Value(from), Node::Value(to))).collect()
            }
            (Some(Op::Store), _) if !is_typed(instruction) => {
                let is_number = !first().is_local() && first().is(Op::IntToPtr);
                let moved = is_moved(first(), instruction).then(|| (Node::Value(first()), own));
                let cells = (is_number || moved.is_some()).then(|| behind(instruction.operand(1), first()));
                into(own, cells.unwrap_or_default()).chain(moved).collect()
            }
            (Some(Op::PtrToInt | Op::BitCast), _) if is_moved(first(), instruction) => {
                into(Node::Value(first()), within(instruction)).collect()
            }
            (Some(Op::Ret), _) if program.owner(instruction) == FunctionId::TOP && self.kind == TypeKind::Pointer => {
                let is_wanted = |result: &Value| request.result != Activity::Const && result.ty().is_aggregate();
                let records = instruction.operands().filter(is_wanted).filter(|&result| self.is_opaque(result));
                records.map(|result| (Node::Value(result), Node::Result)).collect()
            }
            _ if !self.is_opaque(instruction) => Vec::new(),
            (Some(Op::Load), _) => {
                // What is made an address at once was one in memory, even if nothing else shows it.
                let is_address = |cast: &Value| cast.is(Op::BitCast) && cast.users().any(|it| it.is(Op::IntToPtr));
                let shown = instruction.users().filter(is_address).flat_map(|cast| cells.pointer_cells_of_value(cast));
                // A choice between addresses that is only read as a float has no cells in common with them.
                let is_choice = self.precision().is_some() && (first().is(Op::Phi) || first().is(Op::Select));
                let arms = if is_choice { moved_operands(first()) } else { Vec::new() };
                let read = arms.into_iter().chain([first()]).flat_map(|address| behind(address, instruction));
                out_of(read.chain(shown).collect())
            }
            (Some(Op::IntToPtr | Op::BitCast), _) => out_of(within(first())),
            _ => {
                let operands = moved_operands(instruction).into_iter().filter(|&it| is_moved(it, instruction));
                operands.map(|operand| (Node::Value(operand), own)).collect()
            }
        }
    }

    /// Whether the value has words of the type whose bits could be anything.
    fn is_opaque(&self, value: Value) -> bool {
        use Op::*;
        let program = &self.analysis.program;
        value.is_local()
            && value.ty().contains(&|kind| kind == self.kind)
            && match value.op() {
                None => program.owner(value) != FunctionId::TOP,
                Some(Load) => !is_typed(value),
                Some(BitCast) if self.precision() == Some(Precision::Double) && changes_lanes(value) => true,
                Some(IntToPtr | BitCast) => {
                    let bits = value.operand(0).ty().scalar().int_bits();
                    bits == Some(64) || bits == Some(32) && self.kind == TypeKind::Float(Precision::Single)
                }
                Some(Phi | Select | Freeze | ExtractValue | InsertValue | ExtractElement | InsertElement | Shuffle) => {
                    true
                }
                Some(_) => matches!(program.operation(value), Some(Operation::Call(_))),
            }
    }

    /// Whether the program reads or writes through the value on every way to the end of the block of `place`.
    fn is_followed(&self, pointer: Value, place: Value) -> bool {
        let cfg = &self.analysis.program[self.analysis.program.owner(pointer)].cfg;
        let block = if place.is_instruction() { cfg.block_of(place) } else { 0 };
        let accesses = |address: Value| {
            address.users().take(SEARCHED_USERS).any(|user| {
                (user.is(Op::Load) || user.is(Op::Store) && user.operand(1) == address)
                    && cfg.find(user.block()).is_some_and(|at| cfg.dominators.is_above(at, block))
                    // A phi takes its value at the end of an earlier block.
                    && !(place.is(Op::Phi) && user.block() == place.block())
            })
        };
        let members = pointer.users().take(SEARCHED_USERS).filter(|it| it.is(Op::Gep) && it.operand(0) == pointer);
        std::iter::once(pointer).chain(members).any(accesses)
    }
}

/// The value for which phis that only close loops stand. They always get its type.
fn inside_loops(mut value: Value) -> Value {
    while value.is(Op::Phi) && value.operand_count() == 1 {
        value = value.operand(0);
    }
    value
}

/// Whether the compiler vouches for the type of a load or store.
fn is_typed(access: Value) -> bool {
    tbaa::scalar(access).is_some() || access.metadata("nonnull").is_some() || access.is_atomic()
}

/// Whether it casts `double`s to or from a vector of narrower lanes.
fn changes_lanes(cast: Value) -> bool {
    let is_narrow =
        |ty: Type| ty.precision() == Some(Precision::Single) || matches!(ty.scalar().int_bits(), Some(..=32));
    let is_pair =
        |wide: Value, narrow: Value| wide.ty().precision() == Some(Precision::Double) && is_narrow(narrow.ty());
    cast.is(Op::BitCast) && (is_pair(cast, cast.operand(0)) || is_pair(cast.operand(0), cast))
}

/// Whether it casts a `double` to an integer, half of which is then taken for a `float`.
fn finds_single(cast: Value) -> bool {
    fn leads_to_single(bits: Value, depth: u32) -> bool {
        bits.users().take(SEARCHED_USERS).any(|user| match user.op() {
            Some(Op::BitCast) => user.ty().precision() == Some(Precision::Single),
            Some(Op::Trunc | Op::LShr) => depth > 0 && leads_to_single(user, depth - 1),
            _ => false,
        })
    }
    cast.is(Op::BitCast)
        && cast.operand(0).ty().kind() == TypeKind::Float(Precision::Double)
        && leads_to_single(cast, 2)
}
