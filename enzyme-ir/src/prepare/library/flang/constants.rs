//! Finds the constant that a field of a descriptor holds, by following stores, copies and calls back,
//! and from the declaration of a component where the descriptor lies in a record of a known type.
//!
//! The rank and the type of a Fortran variable never change, so the order of execution is ignored,
//! and so are writes that cannot be followed. An answer is thus a guess, to be checked at run time.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::arrays::{HIGHEST_RANK, RANK, TYPE, dimension};
use super::descriptions::{Catalogue, Record, is_description};
use super::elements::{CHARACTER, DERIVED, Element};
use crate::analysis::induction::gep_offset;
use crate::llvm::{Function, Module, Op, Type, TypeKind, Value, ValueKind};

/// How many places one search visits before it makes do with what it has.
const EFFORT: usize = 2000;
/// How many descriptors deep the type of a record is sought.
const DEEPEST: usize = 16;
/// The ranks up to this are provided for where only the running program knows, even if the code shows none so high.
const USUAL_RANK: usize = 4;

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
    pub catalogue: Rc<Catalogue>,
    /// The highest rank that is provided for where it is known only at run time.
    pub highest_rank: usize,
    /// By the pointer from which their addresses are counted.
    writes: FxHashMap<Value, Vec<Write>>,
    /// The arguments for each parameter, and the results for each call.
    passed: FxHashMap<Value, Vec<Value>>,
    /// The derived types that each pointer may lead to.
    pointees: RefCell<FxHashMap<Value, Vec<Rc<Record>>>>,
}

impl Constants {
    /// The last of `functions` is a copy of `requested`, whose requests may show what its arguments are.
    pub fn new(module: Module, functions: &[Function], requested: Option<Function>) -> Constants {
        let given = requested.zip(functions.last()).map(|(original, &top)| given_in_requests(original, top));
        let given = given.unwrap_or_default();
        let callers = given.iter().filter(|(_, argument)| argument.is_local()).map(|(_, argument)| argument.function());
        let functions = &[functions, &distinct(callers)].concat();
        let catalogue = Catalogue::new(module);
        let slots = functions.iter().flat_map(|function| function.instructions()).filter(|slot| slot.is(Op::Alloca));
        let ranks = slots.filter_map(|slot| declared_shape(slot.allocated_type())).map(|(rank, _)| rank);
        let of_components = catalogue.all().filter_map(|it| it.components.iter().map(|component| component.rank).max());
        let highest_rank = ranks.chain(of_components).fold(USUAL_RANK, usize::max);
        let (writes, passed, pointees) = Default::default();
        let mut all = Constants { module, catalogue, highest_rank, writes, passed, pointees };
        given.into_iter().for_each(|(parameter, argument)| all.passed.entry(parameter).or_default().push(argument));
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
                let rank = rank.as_int().unwrap_or(0).clamp(0, HIGHEST_RANK as i64);
                self.add_constant(descriptor, RANK, self.module.int(8).int(rank));
                self.add_constant(descriptor, TYPE, self.module.int(8).int(DERIVED.into()));
                self.add_constant(descriptor, dimension(rank as usize), description);
            }
            (Some("AllocatableInitIntrinsicForAllocate" | "PointerNullifyIntrinsic"), &[descriptor, _, _, ..]) => {
                if let Some(code) = code_given(call) {
                    self.add_constant(descriptor, TYPE, self.module.int(8).int(code.into()));
                }
            }
            (Some("AllocatableInitCharacterForAllocate" | "PointerNullifyCharacter"), &[descriptor, ..]) => {
                self.add_constant(descriptor, TYPE, self.module.int(8).int(CHARACTER.into()));
            }
            (Some("CopyAndUpdateDescriptor"), &[to, from, ..]) => self.add(to, i64::MAX, Bytes::Behind(from)),
            // An array may have a scalar for its mold, whose descriptor is laid out differently.
            (Some("AllocatableApplyMold" | "PointerApplyMold"), &[to, mold, rank]) if rank.is_zero() => {
                self.add(to, i64::MAX, Bytes::Behind(mold));
            }
            _ => {}
        }
    }

    fn add_constant(&mut self, pointer: Value, offset: i64, value: Value) {
        let ((base, start), length) = (self.split(pointer), self.module.store_size(value.ty()) as i64);
        let write = Write { start: start.wrapping_add(offset), length, source: Bytes::Of(value) };
        self.writes.entry(base).or_default().push(write);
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

    /// The values that a byte is seen to have.
    pub fn bytes(&self, pointer: Value, offset: i64) -> Vec<u8> {
        self.search(Bytes::Behind(pointer), offset, 0).bytes()
    }

    pub fn rank(&self, descriptor: Value) -> Option<usize> {
        self.search(Bytes::Behind(descriptor), RANK, 0).rank()
    }

    /// The derived types that a descriptor is seen to have.
    pub fn descriptions(&self, descriptor: Value) -> Vec<Value> {
        self.descriptions_in(Bytes::Behind(descriptor), 0)
    }

    fn descriptions_in(&self, descriptor: Bytes, depth: usize) -> Vec<Value> {
        let ranks = self.search(descriptor, RANK, depth).rank().map_or(0..=self.highest_rank, |rank| rank..=rank);
        let found = ranks.flat_map(|rank| self.search(descriptor, dimension(rank), depth).constants);
        let globals = found.filter(|&(constant, at)| at == 0 && constant.kind() == ValueKind::Global);
        distinct(globals.map(|(global, _)| global).filter(|&global| is_description(global)))
    }

    /// The types of all components that lie where the descriptor does in its record, if it is of a derived type at all.
    pub fn likely_descriptions(&self, descriptor: Value, is_derived: bool) -> Vec<Value> {
        let found = self.search(Bytes::Behind(descriptor), RANK, 0);
        if !is_derived && !found.has_addendum {
            return Vec::new();
        }
        let fits = |record: &Record, at: i64| {
            let (component, within) = record.descriptor_at(at.rem_euclid(record.bytes.max(1) as i64))?;
            component.declared.filter(|_| within == RANK && found.rank().is_none_or(|rank| rank == component.rank))
        };
        let records: Vec<_> = self.catalogue.all().collect();
        let components =
            distinct(found.open_ends.iter().flat_map(|&at| records.iter().filter_map(move |it| fits(it, at))));
        // Else it may be the result of a type-bound function, whose body is not known yet.
        let extensions = records.iter().filter(|record| record.has_parent).map(|record| record.description);
        if components.is_empty() && found.has_addendum { extensions.collect() } else { components }
    }

    /// The derived types that a pointer may lead into, each with the offset in it.
    pub fn records_at(&self, pointer: Value) -> Vec<(Rc<Record>, i64)> {
        let (mut pending, mut seen, mut found) = (vec![(pointer, 0i64)], FxHashSet::default(), Vec::new());
        while let Some((pointer, at)) = pending.pop().filter(|_| seen.len() < EFFORT) {
            let (base, offset) = self.split(pointer);
            let at = at.wrapping_add(offset);
            if seen.insert(base) {
                let place = |record: Rc<Record>| (record.clone(), at.rem_euclid(record.bytes.max(1) as i64));
                found.extend(self.pointees(base, 0).into_iter().map(place));
                pending.extend(self.alternatives(base).into_iter().map(|other| (other, at)));
            }
        }
        found
    }

    /// Numbers that an integer is seen to be, or to be a multiple of.
    pub fn factors(&self, pointer: Value, offset: i64) -> Vec<u64> {
        let found = self.search(Bytes::Behind(pointer), offset, 0);
        let whole = found.constants.into_iter().filter(|&(_, at)| at == 0).map(|(constant, _)| constant);
        whole.chain(found.factors).filter_map(Value::as_int).map(i64::unsigned_abs).collect()
    }

    fn search(&self, start: Bytes, offset: i64, depth: usize) -> Found {
        let (mut pending, mut seen, mut found) = (vec![(start, offset)], FxHashSet::default(), Found::default());
        while let Some((bytes, at)) = pending.pop().filter(|_| seen.len() < EFFORT) {
            match bytes {
                _ if !seen.insert((bytes, at)) => {}
                Bytes::Behind(pointer) => {
                    let (base, offset) = self.split(pointer);
                    self.look_behind(base, at.wrapping_add(offset), &mut pending);
                    self.look_at_declaration(base, at.wrapping_add(offset), depth, &mut found);
                }
                Bytes::Of(value) if !(0..self.module.store_size(value.ty()) as i64).contains(&at) => {}
                Bytes::Of(value) if value.is(Op::Mul) && at == 0 => found.factors.extend(value.operands()),
                Bytes::Of(value) if value.is_local() => self.look_into(value, at, &mut pending),
                Bytes::Of(value) if value.ty().count() == 0 => found.constants.push((value, at)),
                Bytes::Of(value) => {
                    let (index, start) = self.member_at(value.ty(), at);
                    pending.extend(value.element(index).map(|member| (Bytes::Of(member), at - start)));
                }
            }
        }
        found
    }

    fn look_at_declaration(&self, base: Value, at: i64, depth: usize, found: &mut Found) {
        let byte = |number: usize| (self.module.int(8).int(number as i64), 0);
        if base.is(Op::Alloca) {
            if let (Some((rank, has_addendum)), RANK) = (declared_shape(base.allocated_type()), at) {
                found.constants.push(byte(rank));
                found.has_addendum |= has_addendum;
            }
        } else if self.alternatives(base).is_empty() {
            found.open_ends.push(at);
        }
        // Past the end of one extension there may be a component of another, or else the next element.
        let records = self.pointees(base, depth);
        let is_within = |record: &Record| (0..record.bytes as i64).contains(&at);
        let is_first_element = records.iter().any(|record| is_within(record));
        for record in records.iter().filter(|record| is_within(record) || !is_first_element) {
            found.constants.extend(match record.descriptor_at(at.rem_euclid(record.bytes.max(1) as i64)) {
                Some((component, RANK)) => Some(byte(component.rank)),
                Some((component, TYPE)) => Some(byte(component.initial_code().into())),
                Some((component, at)) if at == dimension(component.rank) => component.declared.map(|it| (it, 0)),
                _ => None,
            });
        }
    }

    fn pointees(&self, base: Value, depth: usize) -> Vec<Rc<Record>> {
        if let Some(known) = self.pointees.borrow().get(&base) {
            return known.clone();
        }
        let declared = match base.kind() {
            ValueKind::Global => Some(base.global_type()),
            _ => base.is(Op::Alloca).then(|| base.allocated_type()),
        };
        let indexed = base.is_local().then(|| base.users()).into_iter().flatten();
        let indexed = indexed.filter(|user| user.is(Op::Gep) && user.operand(0) == base).map(Value::gep_type);
        let named = declared.into_iter().chain(indexed).filter_map(|ty| self.catalogue.of_type(self.module, ty));
        // A record and its first component have the same address.
        let mut records: Vec<_> = named.max_by_key(|record| record.bytes).into_iter().collect();
        let descriptor = match base.op() {
            Some(Op::Load) => Some(Bytes::Behind(base.operand(0))),
            Some(Op::ExtractValue) if base.indices() == [0] => Some(Bytes::Of(base.operand(0))),
            _ => None,
        };
        if let Some(descriptor) = descriptor.filter(|_| records.is_empty() && depth < DEEPEST) {
            // A recursive procedure leads back here.
            self.pointees.borrow_mut().insert(base, Vec::new());
            records = self.catalogue.family(&self.descriptions_in(descriptor, depth + 1));
        }
        self.pointees.borrow_mut().insert(base, records.clone());
        records
    }

    fn look_behind(&self, base: Value, at: i64, pending: &mut Vec<(Bytes, i64)>) {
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

#[derive(Default)]
struct Found {
    /// The scalar constants that may cover the byte, each with the byte's place in it.
    constants: Vec<(Value, i64)>,
    /// The operands of products that begin at the byte.
    factors: Vec<Value>,
    /// Its offsets from pointers that could not be followed further.
    open_ends: Vec<i64>,
    has_addendum: bool,
}

impl Found {
    fn bytes(&self) -> Vec<u8> {
        distinct(
            self.constants.iter().filter_map(|&(constant, at)| Some((constant.as_int()? >> (8 * at.min(7))) as u8)),
        )
    }

    fn rank(&self) -> Option<usize> {
        if let [only] = self.bytes()[..] { Some(only.into()).filter(|&rank| rank <= HIGHEST_RANK) } else { None }
    }
}

/// Pairs the parameters of a function's copy with what the plain requests for it pass.
fn given_in_requests(original: Function, copy: Function) -> Vec<(Value, Value)> {
    let is_request = |call: &Value| {
        call.called_function().is_some_and(|callee| callee.name().contains("__enzyme_"))
            && call.operand(0) == original.value()
    };
    let marker = |argument: &Value| {
        let variable = if argument.is(Op::Load) { argument.operand(0) } else { *argument };
        Some(variable.name()).filter(|name| variable.kind() == ValueKind::Global && name.starts_with("enzyme_"))
    };
    let pairs = |call: Value| {
        let mut arguments = call.arguments().into_iter().skip(1).peekable();
        let pair = |parameter: Value| {
            let marked = arguments.next_if(|it| marker(it).is_some()).and_then(|it| marker(&it));
            let argument = arguments.next().filter(|it| it.ty() == parameter.ty() && marker(it).is_none())?;
            match marked.as_deref() {
                Some("enzyme_const") => {}
                None if !parameter.ty().is_pointer() => {}
                None | Some("enzyme_dup" | "enzyme_dupnoneed") => _ = arguments.next()?,
                Some(_) => return None,
            }
            Some((parameter, argument))
        };
        copy.parameters().into_iter().map(pair).collect::<Option<Vec<_>>>().filter(|_| arguments.next().is_none())
    };
    original.value().users().filter(is_request).filter_map(pairs).flatten().collect()
}

/// The rank of a descriptor of this type, and whether it has an addendum. One of assumed rank has room for the highest.
pub(super) fn declared_shape(ty: Type) -> Option<(usize, bool)> {
    let is_byte = |index| ty.member(index).int_bits() == Some(8);
    if ty.kind() != TypeKind::Struct || ty.struct_name().is_some() || ty.count() < 7 || !(3..7).all(is_byte) {
        return None;
    }
    let has_dims = ty.count() > 7 && ty.member(7).kind() == TypeKind::Array;
    let rank = if has_dims { ty.member(7).count() as usize } else { 0 };
    (rank < HIGHEST_RANK).then_some((rank, ty.count() > 7 + u64::from(has_dims)))
}

/// The type code for the category and the kind that a call gives after its descriptor.
pub(super) fn code_given(call: Value) -> Option<u8> {
    Element::code(call.operand(1).as_int()?, call.operand(2).as_int()?)
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut all, item| {
        all.extend((!all.contains(&item)).then_some(item));
        all
    })
}
