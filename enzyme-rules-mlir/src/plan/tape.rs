//! The tape: one growing stack for each type, in plain memrefs. A tensor goes there element by element.

use super::elements;
use crate::ir::arrays::Position;
use crate::ir::{Builder, Value, tidy};
use crate::mlir::{Type, TypeKind};

const FIRST_CAPACITY: i64 = 32;

/// What a value takes on the tape, or a guess at it. None if a memref cannot hold it.
pub fn bytes(ty: Type) -> Option<u128> {
    match ty.kind() {
        TypeKind::Float(precision) => Some(precision.bytes().into()),
        TypeKind::Int(bits) => Some(bits.div_ceil(8).max(1).into()),
        TypeKind::Index => Some(8),
        TypeKind::Complex => Some(2 * bytes(ty.element())?),
        TypeKind::Vector | TypeKind::Tensor if !ty.is_scalable() => Some(elements(ty) * bytes(ty.element())?),
        TypeKind::MemRef => Some(24 + 16 * ty.shape()?.len() as u128),
        _ => None,
    }
}

/// One stack, as one function sees it.
#[derive(Clone, Copy)]
struct Stack {
    /// Holds the memref of the entries.
    entries: Value,
    /// Holds their number.
    height: Value,
}

/// Some entries of a stack.
#[derive(Clone, Copy)]
pub struct Span {
    entries: Value,
    start: Value,
}

impl Span {
    pub fn store(self, builder: &mut Builder, position: Value, value: Value) {
        let at = builder.count("addi", self.start, position);
        builder.store(value, self.entries, &[at]);
    }

    pub fn load(self, builder: &mut Builder, position: Value) -> Value {
        let at = builder.count("addi", self.start, position);
        builder.load(self.entries, &[at])
    }
}

pub struct Tape {
    /// Each type, with the function that makes room for more of it.
    types: Vec<(Type, Option<String>)>,
    /// Those of the function in hand.
    stacks: Vec<Stack>,
}

impl Tape {
    /// With the stacks that values of these types need.
    pub fn new(builder: &mut Builder, taped: impl Iterator<Item = Type>, may_call: bool) -> Tape {
        let mut types = Vec::new();
        for ty in taped {
            let stored = if ty.kind() == TypeKind::Tensor { ty.element() } else { ty };
            for ty in [stored].into_iter().chain(ty.is_dynamic_tensor().then(|| builder.context.index())) {
                if types.iter().all(|&(known, _)| known != ty) {
                    types.push((ty, may_call.then(|| define_reserve(builder, ty))));
                }
            }
        }
        Tape { types, stacks: Vec::new() }
    }

    /// What the sweeps of callees are given.
    pub fn handles(&self) -> Vec<Value> {
        self.stacks.iter().flat_map(|stack| [stack.entries, stack.height]).collect()
    }

    /// Begins a function that is given the stacks, and gives its parameters for them.
    pub fn accept(&mut self, builder: &mut Builder) -> Vec<Value> {
        self.stacks = self.types.iter().map(|&(ty, _)| fresh_stack(builder, ty)).collect();
        self.handles()
    }

    /// Begins the function that owns the stacks.
    pub fn create(&mut self, builder: &mut Builder) {
        let create = |&(ty, _): &(Type, _)| {
            let (capacity, zero) = (builder.index(FIRST_CAPACITY), builder.index(0));
            let first = builder.allocate("memref.alloc", ty.memref(&[None]), &[capacity]);
            let [entries, height] = [first, zero].map(|value| {
                let cell = builder.allocate("memref.alloca", builder.ty(value).memref(&[]), &[]);
                builder.store(value, cell, &[]);
                cell
            });
            Stack { entries, height }
        };
        self.stacks = self.types.iter().map(create).collect();
    }

    pub fn destroy(&self, builder: &mut Builder) {
        for stack in &self.stacks {
            let entries = builder.load(stack.entries, &[]);
            builder.free("memref.dealloc", entries);
        }
    }

    fn find(&self, ty: Type) -> usize {
        self.types.iter().position(|&(known, _)| known == ty).expect("the tape has a stack for each taped type")
    }

    /// New entries, which stay in place until the next are reserved.
    pub fn reserve(&self, builder: &mut Builder, ty: Type, count: Value) -> Span {
        let (stack @ Stack { entries, height }, index) = (self.stacks[self.find(ty)], builder.context.index());
        let start = match &self.types[self.find(ty)].1 {
            Some(name) => {
                let callee = [("callee", builder.context.symbol(name))];
                builder.effect("func.call", &[entries, height, count], &callee, &[index])[0]
            }
            None => add_entries(builder, stack, count),
        };
        Span { entries: builder.load(entries, &[]), start }
    }

    /// The last entries, which stay readable.
    pub fn release(&self, builder: &mut Builder, ty: Type, count: Value) -> Span {
        let Stack { entries, height } = self.stacks[self.find(ty)];
        let end = builder.load(height, &[]);
        let start = builder.count("subi", end, count);
        builder.store(start, height, &[]);
        Span { entries: builder.load(entries, &[]), start }
    }

    pub fn push_tensor(&self, builder: &mut Builder, tensor: Value) {
        let (ty, dynamic) = (builder.ty(tensor), builder.dynamic_sizes(tensor));
        let (count, zero, one) = (element_count(builder, ty, &dynamic), builder.index(0), builder.index(1));
        let span = self.reserve(builder, ty.element(), count);
        builder.each_element(tensor, &[zero], |builder, position, done| {
            let element = builder.extract(tensor, position);
            span.store(builder, done[0], element);
            vec![builder.count("addi", done[0], one)]
        });
        for &size in dynamic.iter().rev() {
            self.reserve(builder, builder.context.index(), one).store(builder, zero, size);
        }
    }

    pub fn pop_tensor(&self, builder: &mut Builder, ty: Type) -> Value {
        let (zero, one) = (builder.index(0), builder.index(1));
        let open = ty.shape().unwrap_or_default().into_iter().filter(Option::is_none);
        let dynamic: Vec<_> =
            open.map(|_| self.release(builder, builder.context.index(), one).load(builder, zero)).collect();
        let (count, sizes) = (element_count(builder, ty, &dynamic), builder.all_sizes(ty, &dynamic));
        let (span, empty) = (self.release(builder, ty.element(), count), builder.pure("tensor.empty", &dynamic, ty));
        builder.each_index(&sizes, &[empty, zero], &mut |builder, indices, carried| {
            let element = span.load(builder, carried[1]);
            vec![
                builder.insert(element, carried[0], &Position::InTensor(indices)),
                builder.count("addi", carried[1], one),
            ]
        })[0]
    }
}

fn element_count(builder: &mut Builder, ty: Type, dynamic: &[Value]) -> Value {
    let one = builder.index(1);
    builder.all_sizes(ty, dynamic).into_iter().fold(one, |all, size| builder.count("muli", all, size))
}

fn fresh_stack(builder: &mut Builder, ty: Type) -> Stack {
    let index = builder.context.index();
    Stack { entries: builder.fresh(ty.memref(&[None]).memref(&[])), height: builder.fresh(index.memref(&[])) }
}

/// Gives the position of the first.
fn add_entries(builder: &mut Builder, Stack { entries, height }: Stack, count: Value) -> Value {
    let (start, old) = (builder.load(height, &[]), builder.load(entries, &[]));
    let (end, capacity) = (builder.count("addi", start, count), builder.sizes(old)[0]);
    builder.store(end, height, &[]);
    let is_full = builder.is_greater(end, capacity);
    builder.when(is_full, |builder| {
        let doubled = builder.count("addi", capacity, capacity);
        let capacity = builder.binary("arith.maxui", doubled, end);
        let new = builder.allocate("memref.alloc", builder.ty(old), &[capacity]);
        builder.repeat(start, &[], |builder, at, _| {
            let entry = builder.load(old, &[at]);
            builder.store(entry, new, &[at]);
            Vec::new()
        });
        builder.free("memref.dealloc", old);
        builder.store(new, entries, &[]);
    });
    start
}

fn define_reserve(builder: &mut Builder, ty: Type) -> String {
    let (outer, stack, count) = (builder.open(), fresh_stack(builder, ty), builder.fresh(builder.context.index()));
    let start = add_entries(builder, stack, count);
    builder.terminate("func.return", &[start]);
    let mut body = builder.close(outer, None, vec![stack.entries, stack.height, count]);
    tidy::gather_constants(&mut body);
    let name = builder.new_name("enzyme.reserve");
    builder.define_function(&name, body);
    name
}
