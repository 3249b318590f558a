//! Derived types, read from the constants whose layout flang's module `__fortran_type_info` defines.

use std::cell::OnceCell;
use std::rc::{Rc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

use super::elements::{Choices, DERIVED, Element};
use crate::llvm::{Function, Module, Op, Type, TypeKind, Value, ValueKind};

const UNREADABLE: &str = "the description of its derived type is not in this module";
const UNSUPPORTED: &str = "its derived type has a length parameter, or a component of an unusual kind";

/// Kinds of special procedure. That of the final procedure for a rank is `SCALAR_FINAL` plus the rank.
pub(super) const SCALAR_ASSIGNMENT: i64 = 1;
pub(super) const ELEMENTAL_ASSIGNMENT: i64 = 2;
pub(super) const DEFINED_INPUT: [i64; 2] = [3, 4];
pub(super) const ELEMENTAL_FINAL: i64 = 7;
pub(super) const ASSUMED_RANK_FINAL: i64 = 8;
pub(super) const SCALAR_FINAL: i64 = 9;

/// A type that leads to more types than this is not spelt out at each use.
const MOST_SPELT_OUT: usize = 12;

type Read = Result<Rc<Record>, &'static str>;

/// All the derived types of a module.
pub(super) struct Catalogue {
    records: FxHashMap<Value, Read>,
    /// Each type with those that it extends, in the module's order.
    lineages: Vec<Vec<Value>>,
    /// Those that a `select type` asks for. No other can be got out of a `class(*)`.
    tested: Vec<Value>,
}

pub(super) struct Record {
    pub description: Value,
    pub bytes: u64,
    /// The first is the parent, if there is one.
    pub components: Vec<Component>,
    pub has_parent: bool,
    /// The offset and the default of each procedure pointer.
    pub procedure_pointers: Vec<(i64, Option<Function>)>,
    pub specials: Vec<Special>,
    catalogue: Weak<Catalogue>,
    contents: OnceCell<Contents>,
}

/// What holds of a type and all that it may contain.
#[derive(Clone, Copy)]
pub(super) struct Contents {
    pub has_final: bool,
    pub has_assignment: bool,
    /// It contains itself, or very many types.
    pub is_intricate: bool,
}

pub(super) struct Component {
    pub offset: i64,
    /// `Bytes` for a derived type that is not inline.
    pub element: Element,
    /// The derived type, unless it is `class(*)`.
    pub declared: Option<Value>,
    /// The type code, and the length of an element unless it is deferred.
    pub code: u8,
    pub bytes: i64,
    pub rank: usize,
    pub storage: Storage,
    pub default: Option<Value>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Storage {
    Inline { extents: Vec<i64> },
    Pointer,
    Allocatable,
}

/// A procedure that the run time calls.
#[derive(Clone, Copy)]
pub(super) struct Special {
    pub which: i64,
    /// A bit for each argument that is passed by descriptor.
    pub descriptors: i64,
    /// Its place among the type-bound procedures, where an extension may override it.
    pub binding: Option<u64>,
    pub needs_contiguous: bool,
    pub procedure: Option<Function>,
}

impl Catalogue {
    pub fn new(module: Module) -> Rc<Catalogue> {
        let all: Vec<Value> = module.globals().filter(|&global| is_description(global)).collect();
        let parent = |description: &Value| {
            let info = contents(*description)?;
            member(info, &[10]).filter(|has_parent| !has_parent.is_zero())?;
            member(contents(member(info, &[6, 0])?)?, &[0, 8, 0])
        };
        Rc::new_cyclic(|own| {
            let mut reader = Reader { catalogue: own, records: FxHashMap::default() };
            all.iter().for_each(|&description| _ = reader.record(description));
            Catalogue {
                records: reader.records,
                lineages: all
                    .iter()
                    .map(|&each| std::iter::successors(Some(each), parent).take(64).collect())
                    .collect(),
                tested: all.iter().copied().filter(|&description| is_tested(description)).collect(),
            }
        })
    }

    pub fn record(&self, description: Value) -> Read {
        self.records.get(&description).cloned().unwrap_or(Err(UNREADABLE))
    }

    pub fn all(&self) -> impl Iterator<Item = Rc<Record>> {
        self.lineages.iter().filter_map(|lineage| self.record(lineage[0]).ok())
    }

    /// These types and all that extend one of them, less those that are not supported.
    pub fn family(&self, roots: &[Value]) -> Vec<Rc<Record>> {
        let lineages = self.lineages.iter().filter(|lineage| lineage.iter().any(|each| roots.contains(each)));
        lineages.filter_map(|lineage| self.record(lineage[0]).ok()).collect()
    }

    pub fn tested(&self) -> &[Value] {
        &self.tested
    }

    /// flang names a type `_QMmoduleTname` and its description `_QMmoduleEXdtXname`.
    pub fn of_type(&self, module: Module, mut ty: Type) -> Option<Rc<Record>> {
        while ty.kind() == TypeKind::Array {
            ty = ty.member(0);
        }
        let symbol = ty.struct_name()?;
        let (scope, name) = symbol.rsplit_once('T')?;
        let name = name.split('.').next()?.replace('K', "X");
        self.record(module.global(&format!("{scope}EXdtX{name}"))?).ok()
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        self.description == other.description
    }
}

impl Record {
    pub fn special(&self, which: i64) -> Option<Special> {
        self.specials.iter().copied().find(|special| special.which == which)
    }

    pub fn bound_procedure(&self, place: u64) -> Option<Function> {
        procedure(member(contents(member(contents(self.description)?, &[0, 0])?)?, &[place, 0])?)
    }

    fn catalogue(&self) -> Rc<Catalogue> {
        self.catalogue.upgrade().expect("the catalogue outlives the writing of bodies")
    }

    pub fn declared_type(&self, component: &Component) -> Option<Rc<Record>> {
        self.catalogue().record(component.declared?).ok()
    }

    /// Nothing says whether an allocatable component is polymorphic, so it may have any type that extends its own.
    pub fn choices(&self, component: &Component) -> Choices {
        let catalogue = self.catalogue();
        match (&component.storage, component.declared) {
            (Storage::Allocatable, Some(declared)) => Choices::of_records(catalogue.family(&[declared])),
            (Storage::Allocatable, None) if component.code == DERIVED => {
                Choices { is_open: true, ..Choices::of_records(catalogue.family(&catalogue.tested)) }
            }
            _ => Choices::only(component.element.clone()),
        }
    }

    pub fn contents(&self) -> Contents {
        *self.contents.get_or_init(|| {
            let inner = |record: &Record| -> Vec<Rc<Record>> {
                record.components.iter().flat_map(|component| record.choices(component).records()).collect()
            };
            let (mut pending, mut seen, mut specials) = (inner(self), FxHashSet::default(), self.specials.clone());
            while let Some(record) = pending.pop() {
                if seen.insert(record.description) {
                    specials.extend(&record.specials);
                    pending.extend(inner(&record));
                }
            }
            Contents {
                has_final: specials.iter().any(|special| special.which >= ELEMENTAL_FINAL),
                has_assignment: specials.iter().any(|special| special.which <= ELEMENTAL_ASSIGNMENT),
                is_intricate: seen.contains(&self.description) || seen.len() > MOST_SPELT_OUT,
            }
        })
    }

    pub fn component_at(&self, offset: i64) -> Option<&Component> {
        self.components.iter().filter(|it| it.offset <= offset).max_by_key(|it| it.offset)
    }

    /// The pointer or allocatable component, at any depth, whose descriptor begins at or last before this offset.
    pub fn descriptor_at(&self, offset: i64) -> Option<(&Component, i64)> {
        let component = self.component_at(offset)?;
        let within = offset - component.offset;
        match (&component.storage, &component.element) {
            (Storage::Inline { .. }, Element::Record(inner)) => inner.descriptor_at(within % inner.bytes.max(1) as i64),
            (Storage::Inline { .. }, _) => None,
            _ => Some((component, within)),
        }
    }
}

struct Reader<'c> {
    catalogue: &'c Weak<Catalogue>,
    records: FxHashMap<Value, Read>,
}

impl Reader<'_> {
    fn record(&mut self, description: Value) -> Read {
        if let Some(known) = self.records.get(&description) {
            return known.clone();
        }
        // No valid type holds itself inline.
        self.records.insert(description, Err(UNREADABLE));
        let read = self.read(description).map(Rc::new);
        self.records.insert(description, read.clone());
        read
    }

    fn read(&mut self, description: Value) -> Result<Record, &'static str> {
        let info = contents(description).filter(|info| info.ty().count() == 16).ok_or(UNREADABLE)?;
        if !list(info, 5).is_ok_and(|lengths| lengths.is_empty()) {
            return Err(UNSUPPORTED);
        }
        let pointer = |entry: Value| Ok((number(entry, &[1])?, member(entry, &[2]).and_then(procedure)));
        let special = |entry: Value| {
            Ok(Special {
                which: number(entry, &[0])?,
                descriptors: number(entry, &[1])?,
                binding: (number(entry, &[2])? as u8).checked_sub(1).map(u64::from),
                needs_contiguous: number(entry, &[3])? != 0,
                procedure: member(entry, &[5]).and_then(procedure),
            })
        };
        Ok(Record {
            description,
            bytes: number(info, &[2])? as u64,
            components: list(info, 6)?.into_iter().map(|entry| self.component(entry)).collect::<Result<_, _>>()?,
            has_parent: number(info, &[10])? != 0,
            procedure_pointers: list(info, 7)?.into_iter().map(pointer).collect::<Result<_, _>>()?,
            specials: list(info, 8)?.into_iter().map(special).collect::<Result<_, _>>()?,
            catalogue: self.catalogue.clone(),
            contents: OnceCell::new(),
        })
    }

    fn component(&mut self, info: Value) -> Result<Component, &'static str> {
        const EXPLICIT: i64 = 2;
        let rank = Some(number(info, &[4])? as usize).filter(|&rank| rank <= 15).ok_or(UNREADABLE)?;
        let code = Element::code(number(info, &[2])?, number(info, &[3])?).ok_or(UNSUPPORTED)?;
        let bound = |dim: u64, side: u64| {
            let bounds = member(info, &[10, 0]).and_then(contents)?;
            member(bounds, &[dim, side, 0])?.as_int().filter(|&genre| genre == EXPLICIT)?;
            member(bounds, &[dim, side, 2])?.as_int()
        };
        let extent = |dim: u64| Some((bound(dim, 1)? - bound(dim, 0)? + 1).max(0));
        let storage = match number(info, &[1])? {
            1 => Storage::Inline { extents: (0..rank as u64).map(extent).collect::<Option<_>>().ok_or(UNSUPPORTED)? },
            2 => Storage::Pointer,
            3 => Storage::Allocatable,
            _ => return Err(UNSUPPORTED),
        };
        let declared = member(info, &[8, 0]).filter(|declared| code == DERIVED && !declared.is_zero());
        let element = match (declared, &storage) {
            (Some(declared), Storage::Inline { .. }) => Element::Record(self.record(declared)?),
            _ => Element::from_code(code),
        };
        let bytes = match (&element, declared) {
            (_, Some(declared)) => number(contents(declared).ok_or(UNREADABLE)?, &[2])?,
            (Element::Integer(bytes), _) => *bytes as i64,
            (Element::Real(precision), _) => precision.bytes().next_power_of_two() as i64,
            (Element::Complex(precision), _) => 2 * precision.bytes().next_power_of_two() as i64,
            _ => number(info, &[7, 2])? * number(info, &[3])?,
        };
        let default = member(info, &[11]).and_then(address).filter(|default| default.kind() == ValueKind::Global);
        Ok(Component { offset: number(info, &[6])?, element, declared, code, bytes, rank, storage, default })
    }
}

pub(super) fn is_description(global: Value) -> bool {
    global.global_type().struct_name().is_some_and(|name| name.starts_with("_QM__fortran_type_infoTderivedtype"))
}

fn is_tested(description: Value) -> bool {
    let tests = |user: Value| {
        user.is(Op::ICmp) || user.called_function().is_some_and(|callee| callee.name().ends_with("ClassIs"))
    };
    description.users().any(|user| tests(user) || user.is(Op::PtrToInt) && user.users().any(tests))
}

fn contents(global: Value) -> Option<Value> {
    (global.kind() == ValueKind::Global).then(|| global.initializer())?
}

fn member(constant: Value, path: &[u64]) -> Option<Value> {
    path.iter().try_fold(constant, |whole, &index| (index < whole.ty().count()).then(|| whole.element(index))?)
}

fn number(constant: Value, path: &[u64]) -> Result<i64, &'static str> {
    member(constant, path).and_then(Value::as_int).ok_or(UNREADABLE)
}

/// The elements behind a member that is a pointer to an array.
fn list(info: Value, index: u64) -> Result<Vec<Value>, &'static str> {
    let target = member(info, &[index, 0]).ok_or(UNREADABLE)?;
    // An abstract type leaves its lists of procedures undefined.
    let count = if target.is_zero() || target.kind() == ValueKind::Undefined {
        0
    } else {
        number(info, &[index, 7, 0, 1])? as u64
    };
    (0..count).map(|place| member(contents(target)?, &[place])).collect::<Option<_>>().ok_or(UNREADABLE)
}

/// What a `c_ptr` or a `c_funptr` holds.
fn address(wrapper: Value) -> Option<Value> {
    member(wrapper, &[0]).filter(|word| word.is(Op::PtrToInt)).map(|word| word.operand(0))
}

fn procedure(wrapper: Value) -> Option<Function> {
    address(wrapper)?.as_function()
}
