//! Finds the constant that a field of a descriptor holds, by following stores, copies and calls back.
//!
//! The rank and the type of a Fortran variable never change, so the order of execution is ignored,
//! and so are writes that cannot be followed. An answer is thus a guess, to be checked at run time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arrays::{RANK, dimension};
use crate::analysis::induction::gep_offset;
use crate::llvm::{Function, Module, Op, Type, TypeKind, Value, ValueKind};

/// How many places one search visits before it makes do with what it has.
const EFFORT: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Bytes {
    Of(Value),
    Behind(Value),
}

struct Write {
    start: i64,
    length: i64,
    source: Bytes,
}

pub(super) struct Constants {
    module: Module,
    /// By the pointer from which their addresses are counted.
    writes: FxHashMap<Value, Vec<Write>>,
    /// The arguments for each parameter, and the results for each call.
    passed: FxHashMap<Value, Vec<Value>>,
}

impl Constants {
    pub fn new(module: Module, functions: &[Function]) -> Constants {
        let mut all = Constants { module, writes: FxHashMap::default(), passed: FxHashMap::default() };
        let results = |function: Function| {
            let exits = function.blocks().filter_map(|block| block.terminator()).filter(|last| last.is(Op::Ret));
            exits.flat_map(Value::operands).collect::<Vec<_>>()
        };
        let known: FxHashMap<_, _> = functions.iter().map(|&function| (function, results(function))).collect();
        for instruction in functions.iter().flat_map(|function| function.instructions()) {
            if instruction.is(Op::Store) {
                let value = instruction.operand(0);
                all.add(instruction.operand(1), module.store_size(value.ty()) as i64, Bytes::Of(value));
            }
            let Some(callee) = instruction.called_function() else { continue };
            if matches!(callee.intrinsic_name().as_deref(), Some("llvm.memcpy" | "llvm.memmove")) {
                let length = instruction.operand(2).as_int().unwrap_or(i64::MAX);
                all.add(instruction.operand(0), length, Bytes::Behind(instruction.operand(1)));
            } else if let Some(results) = known.get(&callee) {
                all.passed.insert(instruction, results.clone());
                for (argument, parameter) in instruction.arguments().into_iter().zip(callee.parameters()) {
                    all.passed.entry(parameter).or_default().push(argument);
                    if argument.ty().is_pointer() {
                        all.add(argument, i64::MAX, Bytes::Behind(parameter));
                    }
                }
            } else {
                all.add_types_set_by(instruction, &callee.name());
            }
        }
        all
    }

    /// The routines that give a polymorphic variable its dynamic type.
    fn add_types_set_by(&mut self, call: Value, name: &str) {
        let arguments = call.arguments();
        match (name.strip_prefix(super::PREFIX), &arguments[..]) {
            (
                Some("AllocatableInitDerivedForAllocate" | "PointerNullifyDerived"),
                &[descriptor, description, rank, ..],
            ) => {
                let (base, start) = self.split(descriptor);
                let rank = rank.as_int().unwrap_or(0).clamp(0, 15);
                let fields = [(RANK, self.module.int(8).int(rank)), (dimension(rank as usize), description)];
                for (offset, value) in fields {
                    let length = self.module.store_size(value.ty()) as i64;
                    self.writes.entry(base).or_default().push(Write {
                        start: start.wrapping_add(offset),
                        length,
                        source: Bytes::Of(value),
                    });
                }
            }
            // An array may have a scalar for its mold, whose descriptor is laid out differently.
            (Some("AllocatableApplyMold" | "PointerApplyMold"), &[to, mold, rank]) if rank.is_zero() => {
                self.add(to, i64::MAX, Bytes::Behind(mold));
            }
            _ => {}
        }
    }

    fn add(&mut self, pointer: Value, length: i64, source: Bytes) {
        let (base, start) = self.split(pointer);
        self.writes.entry(base).or_default().push(Write { start, length, source });
    }

    /// Indices are left out: all elements of an array have the same types.
    fn split(&self, mut pointer: Value) -> (Value, i64) {
        let mut offset = 0i64;
        for _ in 0..EFFORT {
            if !pointer.is(Op::Gep) {
                break;
            }
            offset = offset.wrapping_add(gep_offset(self.module, pointer).0);
            pointer = pointer.operand(0);
        }
        (pointer, offset)
    }

    pub fn byte(&self, pointer: Value, offset: i64) -> Option<u8> {
        let byte = |(constant, at): (Value, i64)| Some((constant.as_int()? >> (8 * at.min(7))) as u8);
        only(self.search(pointer, offset).into_iter().filter_map(byte))
    }

    pub fn addresses(&self, pointer: Value, offset: i64) -> impl Iterator<Item = Value> + use<> {
        let found = self.search(pointer, offset).into_iter();
        found.filter(|&(constant, at)| at == 0 && constant.kind() == ValueKind::Global).map(|found| found.0)
    }

    /// The scalar constants that may cover the byte, each with the byte's place in it.
    fn search(&self, pointer: Value, offset: i64) -> Vec<(Value, i64)> {
        let (mut pending, mut seen, mut found) = (vec![(Bytes::Behind(pointer), offset)], FxHashSet::default(), vec![]);
        while let Some((bytes, at)) = pending.pop().filter(|_| seen.len() < EFFORT) {
            match bytes {
                _ if !seen.insert((bytes, at)) => {}
                Bytes::Behind(pointer) => self.look_behind(pointer, at, &mut pending),
                Bytes::Of(value) if !(0..self.module.store_size(value.ty()) as i64).contains(&at) => {}
                Bytes::Of(value) if value.is_local() => self.look_into(value, at, &mut pending),
                Bytes::Of(value) if value.ty().count() == 0 => found.push((value, at)),
                Bytes::Of(value) => {
                    let (index, start) = self.member_at(value.ty(), at);
                    pending.extend(value.element(index).map(|member| (Bytes::Of(member), at - start)));
                }
            }
        }
        found
    }

    fn look_behind(&self, pointer: Value, at: i64, pending: &mut Vec<(Bytes, i64)>) {
        let (base, offset) = self.split(pointer);
        let at = at.wrapping_add(offset);
        for write in self.writes.get(&base).into_iter().flatten() {
            let within = at.wrapping_sub(write.start);
            pending.extend((0..write.length).contains(&within).then_some((write.source, within)));
        }
        if base.kind() == ValueKind::Global {
            pending.extend(base.initializer().map(|initializer| (Bytes::Of(initializer), at)));
        }
        pending.extend(self.alternatives(base).into_iter().map(|other| (Bytes::Behind(other), at)));
    }

    fn look_into(&self, value: Value, at: i64, pending: &mut Vec<(Bytes, i64)>) {
        let start = || {
            let step = |(ty, start): (Type, i64), index: u32| {
                (ty.member(index.into()), start + self.module.offset_of(ty, index.into()) as i64)
            };
            value.indices().into_iter().fold((value.operand(0).ty(), 0), step).1
        };
        match value.op() {
            Some(Op::Load) => pending.push((Bytes::Behind(value.operand(0)), at)),
            Some(Op::ExtractValue) => pending.push((Bytes::Of(value.operand(0)), at + start())),
            Some(Op::InsertValue) => {
                let is_new = (0..self.module.store_size(value.operand(1).ty()) as i64).contains(&(at - start()));
                pending.push((Bytes::Of(value.operand(is_new.into())), if is_new { at - start() } else { at }));
            }
            _ => pending.extend(self.alternatives(value).into_iter().map(|other| (Bytes::Of(other), at))),
        }
    }

    fn alternatives(&self, value: Value) -> Vec<Value> {
        match value.op() {
            Some(Op::Phi | Op::Freeze) => value.operands().collect(),
            Some(Op::Select) => value.operands().skip(1).collect(),
            _ => self.passed.get(&value).cloned().unwrap_or_default(),
        }
    }

    fn member_at(&self, ty: Type, at: i64) -> (u64, i64) {
        let start = |index: u64| self.module.offset_of(ty, index) as i64;
        let index = match ty.kind() {
            TypeKind::Struct => (0..ty.count()).rfind(|&index| start(index) <= at).unwrap_or(0),
            _ => (at as u64 / self.module.size_of(ty.member(0)).max(1)).min(ty.count() - 1),
        };
        (index, start(index))
    }
}

fn only<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}
