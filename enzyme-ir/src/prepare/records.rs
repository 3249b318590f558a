//! Notes which declared record lies behind a pointer, for members that a function copies but never uses.
//!
//! Simplifying erases these types, so each note is a call. That hinders LLVM, and is done only where a type was lacking.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::addresses::underlying;
use crate::analysis::externals::OWN_INERT;
use crate::analysis::induction::gep_offset;
use crate::analysis::tbaa::{self, Scalar};
use crate::llvm::{Builder, Function, Module, Op, Place, Type, TypeKind, Value};
use crate::runtime;

const NOTE: &str = "record";

/// The offset and size of each member that is no record itself.
type Shape = Vec<(i64, u64)>;

/// These bytes of a record begin at the pointer.
pub(crate) struct Note {
    pub pointer: Value,
    pub ty: Type,
    pub bytes: Range<i64>,
    pub is_in_array: bool,
}

pub(crate) struct Records {
    /// All that the module's code names. A note has an index into them.
    types: Vec<Type>,
    indices: FxHashMap<Type, usize>,
    by_shape: FxHashMap<Shape, Vec<Type>>,
    /// clang numbers the records of one name, such as a template's.
    by_name: FxHashMap<String, Vec<Type>>,
}

impl Records {
    pub fn new(module: Module) -> Records {
        let (mut seen, instructions) = (FxHashSet::default(), module.functions().flat_map(Function::instructions));
        let types: Vec<Type> = instructions.filter_map(named_by).filter(|&ty| seen.insert(ty)).collect();
        let mut by_shape: FxHashMap<Shape, Vec<Type>> = FxHashMap::default();
        let mut by_name: FxHashMap<String, Vec<Type>> = FxHashMap::default();
        for &ty in &types {
            let name = ty.struct_name().and_then(|name| Some(name.split('.').nth(1)?.to_owned()));
            name.into_iter().for_each(|name| by_name.entry(name).or_default().push(ty));
            let shape = members(module, ty, 0).into_iter().map(|(offset, member)| (offset, module.size_of(member)));
            by_shape.entry(shape.collect()).or_default().push(ty);
        }
        Records { indices: types.iter().copied().zip(0..).collect(), types, by_shape, by_name }
    }

    /// The function must be a fresh copy.
    pub(super) fn add_notes(&self, function: Function) {
        let b = Builder::new(function.module());
        for instruction in function.instructions().collect::<Vec<_>>() {
            for Note { pointer, ty, bytes, is_in_array } in self.shown_by(b.module, instruction) {
                let Some(&index) = self.indices.get(&ty).filter(|_| pointer.ty() == b.module.pointer()) else {
                    continue;
                };
                let [index, start, end] = [index as i64, bytes.start, bytes.end].map(|number| b.i64(number));
                b.before(instruction.next().filter(|_| pointer == instruction).unwrap_or(instruction))
                    .call(note(b.module), &[pointer, index, start, end, b.bool(is_in_array)]);
            }
        }
    }

    pub fn read(&self, call: Value) -> Option<Note> {
        let number = |index: usize| call.operand(index).as_int();
        is_note(call).then_some(())?;
        Some(Note {
            pointer: call.operand(0),
            ty: *self.types.get(number(1)? as usize)?,
            bytes: number(2)?..number(3)?,
            is_in_array: number(4)? != 0,
        })
    }

    fn shown_by(&self, module: Module, instruction: Value) -> Vec<Note> {
        let whole =
            |pointer: Value, ty: Type| Note { pointer, ty, bytes: 0..module.size_of(ty) as i64, is_in_array: false };
        if instruction.is(Op::Gep) {
            let is_in_array = instruction.operand_count() > 1 && !instruction.operand(1).is_zero();
            let note = |ty| Note { is_in_array, ..whole(instruction.operand(0), ty) };
            return named_by(instruction).map(note).into_iter().collect();
        }
        if let Some(ty) = self.loaded_by(instruction) {
            let is_in_array = tbaa::holder(instruction).is_some_and(|name| name.contains("_Vector_impl_data"));
            return vec![Note { is_in_array, ..whole(instruction, ty) }];
        }
        if !["llvm.memcpy", "llvm.memmove"].into_iter().any(|name| instruction.calls_intrinsic(name)) {
            return Vec::new();
        }
        let [to, from] = [0, 1].map(|side| instruction.operand(side));
        let variables = [(to, from), (from, to)].into_iter().filter_map(|(own, other)| {
            let (start, ty) = in_variable(module, own)?;
            let bytes = start..start.checked_add(instruction.operand(2).as_int()?)?;
            Some(Note { bytes, ..whole(other, ty) })
        });
        variables.chain(self.copied_by(module, instruction).map(|ty| whole(to, ty))).collect()
    }

    /// What a loaded pointer leads to, if only one record has its name.
    fn loaded_by(&self, load: Value) -> Option<Type> {
        let name = load.is(Op::Load).then(|| tbaa::pointee(load))??;
        self.by_name.get(&name).filter(|types| types.len() == 1).map(|types| types[0])
    }

    /// clang lists the members that a copy has, but without the types of arrays.
    fn copied_by(&self, module: Module, copy: Value) -> Option<Type> {
        let fields = tbaa::fields(copy);
        let fits = |&&ty: &&Type| {
            members(module, ty, 0).into_iter().zip(&fields).all(|((_, member), &(.., listed))| match listed {
                Some(Scalar::Real(precision)) => member.kind() == TypeKind::Float(precision),
                Some(Scalar::Pointer) => member.is_pointer(),
                Some(Scalar::Integer) => member.int_bits().is_some(),
                None => member.kind() == TypeKind::Array || member.int_bits().is_some(),
            })
        };
        let shape: Shape = fields.iter().map(|&(offset, size, _)| (offset, size)).collect();
        let fitting: Vec<Type> = self.by_shape.get(&shape)?.iter().filter(fits).copied().collect();
        let is_clear = fitting.windows(2).all(|pair| members(module, pair[0], 0) == members(module, pair[1], 0));
        fitting.first().copied().filter(|_| is_clear)
    }
}

/// A note on a variable would keep it out of registers, and its copies have notes of their own.
pub(super) fn drop_local_notes(function: Function) {
    let is_local = |&call: &Value| is_note(call) && underlying(call.operand(0)).is(Op::Alloca);
    function.instructions().filter(is_local).collect::<Vec<_>>().into_iter().for_each(Value::erase);
}

fn is_note(call: Value) -> bool {
    call.called_function().is_some_and(|callee| callee.name().strip_prefix(OWN_INERT) == Some(NOTE))
}

fn note(module: Module) -> Function {
    let ty = module.void().function(&[module.pointer(), module.int(64), module.int(64), module.int(64), module.int(1)]);
    runtime::helper(module, &format!("{OWN_INERT}{NOTE}"), ty, |b, _| {
        // It does not promise to return, and so is not removed.
        b.function().value().mark(Place::Function, &["memory", "alwaysinline"]);
        b.function().value().mark(Place::Parameter(0), &["captures"]);
        b.ret(None);
    })
}

/// The record that an address or a variable is declared with.
fn named_by(instruction: Value) -> Option<Type> {
    let ty = match instruction.op()? {
        Op::Gep => instruction.gep_type(),
        Op::Alloca => instruction.allocated_type(),
        _ => return None,
    };
    ty.struct_name().map(|_| ty)
}

/// How far into a variable that is a record the pointer leads.
fn in_variable(module: Module, pointer: Value) -> Option<(i64, Type)> {
    let (variable, offset) = match pointer.is(Op::Gep).then(|| gep_offset(module, pointer)) {
        Some((offset, indices)) if indices.is_empty() => (pointer.operand(0), offset),
        _ => (pointer, 0),
    };
    variable.is(Op::Alloca).then(|| named_by(variable))?.map(|ty| (offset, ty))
}

fn members(module: Module, ty: Type, start: i64) -> Vec<(i64, Type)> {
    let inner = |index| members(module, ty.member(index), start + module.offset_of(ty, index) as i64);
    if ty.kind() == TypeKind::Struct { (0..ty.count()).flat_map(inner).collect() } else { vec![(start, ty)] }
}
