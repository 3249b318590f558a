//! Notes which declared record lies behind a pointer, for members that a function copies but never uses.
//!
//! Simplifying erases these types, so each note is a call. That hinders LLVM, so the notes are kept only if they tell something.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::addresses::underlying;
use crate::analysis::externals::OWN_INERT;
use crate::analysis::induction::{base_and_offset, gep_offset};
use crate::analysis::tbaa::{self, Scalar};
use crate::llvm::{Builder, Function, Module, Op, Place, Precision, Type, TypeKind, Value, demangle};
use crate::runtime;

const NOTE: &str = "declared";

/// The offset and size of each member that is no record itself.
type Shape = Vec<(i64, u64)>;

/// The pointer leads `offset` bytes into a record, or into a copy of these bytes of one.
pub(crate) struct Note {
    pub pointer: Value,
    pub ty: Type,
    pub offset: i64,
    pub bytes: Range<i64>,
    pub is_in_array: bool,
}

pub(crate) struct Records {
    /// All that the module's code names. A note has an index into them.
    types: Vec<Type>,
    indices: FxHashMap<Type, usize>,
    by_shape: FxHashMap<Shape, Vec<Type>>,
    /// By the mangled names in alias metadata.
    by_name: FxHashMap<String, Option<Type>>,
}

impl Records {
    /// None if the code names no record.
    pub fn new(module: Module) -> Option<Records> {
        let instructions = || module.functions().flat_map(Function::instructions);
        let mut types: Vec<Type> = instructions().filter_map(named_by).collect();
        // clang numbers the records that have one name.
        let numbered = types.iter().filter_map(|ty| Some(ty.struct_name()?.rsplit_once('.')?.0.to_owned()));
        let ambiguous: FxHashSet<String> = numbered.collect();
        let mut by_name = FxHashMap::default();
        for access in instructions() {
            for name in tbaa::pointee(access).into_iter().chain(tbaa::member(access).map(|(name, _)| name)) {
                types.extend(*by_name.entry(name).or_insert_with_key(|name| look_up(module, name, &ambiguous)));
            }
        }
        let mut seen = FxHashSet::default();
        types.retain(|&ty| seen.insert(ty));
        let mut by_shape: FxHashMap<Shape, Vec<Type>> = FxHashMap::default();
        for &ty in &types {
            let shape = members(module, ty, 0).into_iter().map(|(offset, member)| (offset, module.size_of(member)));
            by_shape.entry(shape.collect()).or_default().push(ty);
        }
        let indices = types.iter().copied().zip(0..).collect();
        types.iter().any(|ty| ty.kind() == TypeKind::Struct).then_some(Records { types, indices, by_shape, by_name })
    }

    /// The function must be a fresh copy.
    pub(super) fn add_notes(&self, function: Function) {
        let b = Builder::new(function.module());
        for instruction in function.instructions().collect::<Vec<_>>() {
            for Note { pointer, ty, offset, bytes, is_in_array } in self.shown_by(b.module, instruction) {
                let Some(&index) = self.indices.get(&ty).filter(|_| pointer.ty() == b.module.pointer()) else {
                    continue;
                };
                let numbers = [index as i64, offset, bytes.start, bytes.end, is_in_array.into()].map(|it| b.i64(it));
                b.before(instruction.next().filter(|_| pointer == instruction).unwrap_or(instruction));
                b.call(note(b.module), &[&[pointer], &numbers[..]].concat());
            }
        }
    }

    pub fn read(&self, call: Value) -> Option<Note> {
        let number = |index: usize| call.operand(index).as_int();
        is_note(call).then_some(())?;
        let (ty, bytes) = (*self.types.get(number(1)? as usize)?, number(3)?..number(4)?);
        Some(Note { pointer: call.operand(0), ty, offset: number(2)?, bytes, is_in_array: number(5)? != 0 })
    }

    fn shown_by(&self, module: Module, instruction: Value) -> Vec<Note> {
        let whole = |pointer: Value, ty: Type| Note {
            pointer,
            ty,
            offset: 0,
            bytes: 0..module.size_of(ty) as i64,
            is_in_array: false,
        };
        let named = |name: &str| self.by_name.get(name).copied().flatten();
        match instruction.op() {
            Some(Op::Gep) => {
                let is_in_array = instruction.operand_count() > 1 && !instruction.operand(1).is_zero();
                let note = |ty| Note { is_in_array, ..whole(instruction.operand(0), ty) };
                named_by(instruction)
                    .filter(|&ty| !is_in_array || is_at_element(instruction, ty))
                    .map(note)
                    .into_iter()
                    .collect()
            }
            Some(Op::Load) => {
                let (holder, offset) = tbaa::member(instruction).unwrap_or_default();
                let is_in_vector = holder.contains("_Vector_impl_data");
                let pointee = tbaa::pointee(instruction).and_then(|name| named(&name));
                let pointee = pointee
                    .map(|ty| Note { is_in_array: is_in_vector || !ty.is_aggregate(), ..whole(instruction, ty) });
                named(&holder)
                    .filter(|ty| ty.kind() == TypeKind::Struct)
                    .map(|ty| Note { offset, ..whole(instruction.operand(0), ty) })
                    .into_iter()
                    .chain(pointee)
                    .collect()
            }
            _ if ["llvm.memcpy", "llvm.memmove"].into_iter().any(|name| instruction.calls_intrinsic(name)) => {
                let [to, from] = [0, 1].map(|side| instruction.operand(side));
                let variables = [(to, from), (from, to)].into_iter().filter_map(|(own, other)| {
                    let (offset, ty) = in_variable(module, own)?;
                    let bytes = offset..offset.checked_add(instruction.operand(2).as_int()?)?;
                    Some(Note { offset, bytes, ..whole(other, ty) })
                });
                variables.chain(self.copied_by(module, instruction).map(|ty| whole(to, ty))).collect()
            }
            _ => Vec::new(),
        }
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
    let ty = module.void().function(&[&[module.pointer()], &[module.int(64); 5][..]].concat());
    runtime::helper(module, &format!("{OWN_INERT}{NOTE}"), ty, |b, _| {
        // It does not promise to return, and so is not removed.
        b.function().value().mark(Place::Function, &["memory", "alwaysinline"]);
        b.function().value().mark(Place::Parameter(0), &["captures"]);
        b.ret(None);
    })
}

fn look_up(module: Module, mangled: &str, ambiguous: &FxHashSet<String>) -> Option<Type> {
    match mangled {
        "double" => return Some(module.float(Precision::Double)),
        "float" => return Some(module.float(Precision::Single)),
        "int" => return Some(module.int(32)),
        "long" | "long long" => return Some(module.int(64)),
        _ => {}
    }
    let demangled = demangle(mangled);
    // C's alias metadata has plain names for records, though not for pointers to them.
    let name = demangled.strip_prefix("typeinfo name for ").unwrap_or(&demangled);
    let names = ["struct", "class"].map(|keyword| format!("{keyword}.{name}"));
    names.iter().filter(|name| !ambiguous.contains(*name)).find_map(|name| module.struct_named(name))
}

/// The record, or the element of an array, that an address or a variable is declared with.
fn named_by(instruction: Value) -> Option<Type> {
    let ty = match instruction.op()? {
        Op::Gep => instruction.gep_type(),
        Op::Alloca => instruction.allocated_type(),
        _ => return None,
    };
    let is_element =
        instruction.is(Op::Gep) && (ty.precision().is_some() && ty.count() == 0 || ty.int_bits() > Some(8));
    (is_element || ty.struct_name().is_some()).then_some(ty)
}

/// LLVM turns `record.array[i - 1]` into an index from the start of the record, and adds the array's offset afterwards.
fn is_at_element(gep: Value, ty: Type) -> bool {
    let module = gep.function().module();
    let added = |user: Value| if user.is(Op::Gep) { gep_offset(module, user).0 } else { 0 };
    (ty.is_aggregate() || gep.has_gep_flags())
        && gep.users().all(|user| (0..module.size_of(ty).max(1) as i64).contains(&added(user)))
}

/// How far into a variable that is a record the pointer leads.
fn in_variable(module: Module, pointer: Value) -> Option<(i64, Type)> {
    let (variable, offset) = base_and_offset(module, pointer);
    variable.is(Op::Alloca).then(|| named_by(variable))?.map(|ty| (offset, ty))
}

fn members(module: Module, ty: Type, start: i64) -> Vec<(i64, Type)> {
    let inner = |index| members(module, ty.member(index), start + module.offset_of(ty, index) as i64);
    if ty.kind() == TypeKind::Struct { (0..ty.count()).flat_map(inner).collect() } else { vec![(start, ty)] }
}
