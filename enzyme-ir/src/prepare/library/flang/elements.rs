//! The types of array elements, and how one element is made, copied and destroyed.

use std::rc::Rc;

use super::arrays::{ALLOCATABLE, Array, Descriptor, POINTER, dimension, field, release, require};
use crate::llvm::{Builder, Module, Op, Precision, Type, Value, ValueKind};

/// Type codes of ISO_Fortran_binding.h.
pub(super) const CHARACTER: u8 = 40;
pub(super) const DERIVED: u8 = 42;
pub(super) const WIDE_TEXT: [u8; 2] = [43, 44];

pub(super) const UNKNOWN_TYPE: &str =
    "a Fortran variable has a derived type that was not known when differentiating, or is not supported";

/// Deeper derived types are taken to contain themselves.
const DEEPEST: usize = 6;

#[derive(Clone)]
pub(super) enum Element {
    Real(Precision),
    Complex(Precision),
    /// An integer or a logical of this many bytes.
    Integer(u64),
    Record(Rc<Record>),
    /// Text, or a type that is not known. The descriptor gives its length.
    Bytes,
}

/// A derived type.
pub(super) struct Record {
    pub description: Value,
    bytes: u64,
    components: Vec<Component>,
    /// Whether those are all: procedure pointers are not among them.
    is_all_data: bool,
}

struct Component {
    offset: i64,
    element: Element,
    /// The type code, and the length of an element unless it is deferred.
    code: u8,
    bytes: i64,
    rank: usize,
    storage: Storage,
    default: Option<Value>,
    /// The other types that it may have, if it is polymorphic.
    extensions: Vec<Rc<Record>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Inline { count: i64 },
    Pointer,
    Allocatable,
}

impl Element {
    pub fn from_code(code: u8) -> Element {
        use Precision::*;
        match code {
            7..=11 => Element::Integer(1 << (code - 7)),
            12..=15 => Element::Integer(1 << (code - 12)),
            39 => Element::Integer(1),
            25..=29 => Element::Real([Half, Brain, Single, Double, Extended][usize::from(code - 25)]),
            32..=36 => Element::Complex([Half, Brain, Single, Double, Extended][usize::from(code - 32)]),
            31 => Element::Real(Quad),
            38 => Element::Complex(Quad),
            _ => Element::Bytes,
        }
    }

    /// The type code for one of flang's type categories and a kind.
    pub fn code(category: i64, kind: i64) -> Option<u8> {
        let place = |kinds: &[i64]| kinds.iter().position(|&each| each == kind).map(|place| place as u8);
        let (integer, real) = (place(&[1, 2, 4, 8, 16]), place(&[2, 3, 4, 8, 10, -1, 16]));
        match (category, kind) {
            (0, _) => Some(7 + integer?),
            (2, _) => Some(25 + real?),
            (3, _) => Some(32 + real?),
            (4, 1) => Some(CHARACTER),
            (5, 1) => Some(39),
            (5, _) => Some(12 + integer?),
            (6, _) => Some(DERIVED),
            _ => None,
        }
    }

    pub fn bytes(&self, module: Module) -> Option<u64> {
        if let Element::Record(record) = self {
            return Some(record.bytes);
        }
        let unit = module.size_of(self.unit(module));
        (!matches!(self, Element::Bytes)).then_some(if let Element::Complex(_) = self { 2 * unit } else { unit })
    }

    /// A type whose size divides every stride. Indexing by it keeps the fields of records apart.
    pub fn unit(&self, module: Module) -> Type {
        match self {
            Element::Real(precision) | Element::Complex(precision) => module.float(*precision),
            Element::Integer(bytes) => module.int(8 * *bytes as u32),
            Element::Record(record) => module.int(8).array(record.bytes.max(1)),
            Element::Bytes => module.int(8),
        }
    }

    fn components(&self) -> &[Component] {
        if let Element::Record(record) = self { &record.components } else { &[] }
    }

    /// Whether it has allocatable components.
    pub fn owns_memory(&self) -> bool {
        self.components().iter().any(|component| match component.storage {
            Storage::Inline { .. } => component.element.owns_memory(),
            storage => storage == Storage::Allocatable,
        })
    }

    /// Copies the element's own bytes, and not what it owns.
    pub fn transfer(&self, b: &Builder, to: Value, from: Value, bytes: Value) {
        let unit = self.unit(b.module);
        let parts = match self {
            Element::Record(record) if record.is_all_data => {
                return record.components.iter().for_each(|component| component.transfer(b, to, from));
            }
            Element::Record(_) | Element::Bytes => {
                b.copy_bytes(to, from, bytes);
                return;
            }
            Element::Complex(_) => 2,
            _ => 1,
        };
        for part in (0..parts).map(|part| b.i64(part)) {
            b.store(b.load(unit, b.index(unit, from, part)), b.index(unit, to, part));
        }
    }

    /// Visits the descriptor of each allocated component, with its elements in a row.
    fn each_allocation(&self, b: &Builder, address: Value, visit: &dyn Fn(Descriptor<'_>, Array)) {
        for component in self.components() {
            let (address, element) = (field(b, address, component.offset), &component.element);
            match component.storage {
                Storage::Inline { count } if element.owns_memory() => b.repeat(b.i64(count), |index| {
                    element.each_allocation(b, b.index(element.unit(b.module), address, index), visit);
                }),
                Storage::Allocatable => {
                    let descriptor = Descriptor { b, address };
                    let visit_as = |element: &Element| {
                        let array = descriptor.read(component.rank, element);
                        visit(descriptor, array.packed(b, array.base, &[array.count(b)]));
                    };
                    b.when(descriptor.is_allocated(), || {
                        let mut is_declared = b.bool(true);
                        for extension in &component.extensions {
                            let is_this = b.equal(descriptor.description(component.rank), extension.description);
                            b.when(is_this, || visit_as(&Element::Record(extension.clone())));
                            is_declared = b.binary(Op::And, is_declared, b.not(is_this));
                        }
                        b.when(is_declared, || visit_as(element));
                    });
                }
                _ => {}
            }
        }
    }

    /// Gives an element that has just been transferred its own copies of what it owns.
    pub fn detach(&self, b: &Builder, address: Value) {
        self.each_allocation(b, address, &|descriptor, shared| {
            let own = shared.allocate(b, &shared.extents());
            own.copy_from(b, &shared);
            descriptor.set_base(own.base);
        });
    }

    pub fn destroy(&self, b: &Builder, address: Value) {
        self.each_allocation(b, address, &|descriptor, array| {
            release(b, &array);
            descriptor.set_base(b.module.pointer().zero());
        });
    }

    pub fn has_defaults(&self) -> bool {
        self.components().iter().any(|component| {
            let is_inline = matches!(component.storage, Storage::Inline { .. });
            !is_inline || component.default.is_some() || component.element.has_defaults()
        })
    }

    pub fn initialise(&self, b: &Builder, address: Value) {
        for component in self.components() {
            let (address, element) = (field(b, address, component.offset), &component.element);
            match (component.storage, component.default) {
                (Storage::Inline { count }, Some(default)) => {
                    b.copy_bytes(address, default, b.i64(count * component.bytes));
                }
                (Storage::Inline { count }, None) if element.has_defaults() => b.repeat(b.i64(count), |index| {
                    element.initialise(b, b.index(element.unit(b.module), address, index));
                }),
                (Storage::Inline { .. }, None) => {}
                (_, Some(default)) => {
                    b.copy_bytes(address, default, b.i64(b.module.size_of(default.global_type()) as i64));
                }
                (storage, None) => {
                    let attribute = if storage == Storage::Pointer { POINTER } else { ALLOCATABLE };
                    let description =
                        if let Element::Record(record) = element { Some(record.description) } else { None };
                    Descriptor { b, address }.establish(
                        component.code,
                        component.bytes,
                        component.rank,
                        attribute,
                        description,
                    );
                }
            }
        }
    }

    /// Stops the program unless the descriptor's type is one that this element stands for.
    pub fn check(&self, descriptor: Descriptor<'_>, rank: usize) {
        const NEEDS_NOTHING: [i64; 4] = [429, 430, 431, 432];
        let b = descriptor.b;
        let is_derived = b.equal(descriptor.code(), b.module.int(8).int(DERIVED.into()));
        match self {
            Element::Record(record) => {
                let is_declared = b.equal(descriptor.description(rank), record.description);
                require(b, is_declared, UNKNOWN_TYPE);
            }
            Element::Bytes => b.when(b.binary(Op::And, is_derived, descriptor.has_addendum()), || {
                for offset in NEEDS_NOTHING {
                    let flag = b.load(b.module.int(8), field(b, descriptor.description(rank), offset));
                    require(b, b.unequal(flag, flag.ty().zero()), UNKNOWN_TYPE);
                }
            }),
            _ => {
                let bytes = b.i64(self.bytes(b.module).unwrap_or(0) as i64);
                require(b, b.equal(descriptor.bytes(), bytes), "a Fortran variable has changed its type");
            }
        }
    }
}

/// The bits for defined input and output, among those that list the special procedures of a type.
const DEFINED_IO: i64 = 0b111_1000;

const UNREADABLE: &str = "the description of its derived type is not in this module";

impl Record {
    /// Reads one of the constants that flang's module `__fortran_type_info` defines.
    pub fn read(module: Module, description: Value, depth: usize) -> Result<Record, &'static str> {
        let info = contents(description).filter(|info| info.ty().count() == 16).ok_or(UNREADABLE)?;
        let number = |path: &[u64]| member(info, path).and_then(Value::as_int).ok_or(UNREADABLE);
        if number(&[9])? & !DEFINED_IO != 0 {
            return Err("its derived type has a final procedure or a defined assignment");
        }
        if depth > DEEPEST {
            return Err("its derived type contains itself");
        }
        let list = member(info, &[6, 0]).and_then(contents);
        let entries = (0..number(&[6, 7, 0, 1])? as u64).map(|index| list?.element(index));
        let components = entries.map(|entry| Component::read(module, entry.ok_or(UNREADABLE)?, depth));
        let bytes = number(&[2])? as u64;
        Ok(Record {
            description,
            bytes,
            is_all_data: number(&[7, 7, 0, 1])? == 0,
            components: components.collect::<Result<_, _>>()?,
        })
    }
}

impl Component {
    /// Numbers are moved as what they are. A copy of bytes would tie their type to that of whatever
    /// another extension of a polymorphic type has in the same place.
    fn transfer(&self, b: &Builder, to: Value, from: Value) {
        let [to, from] = [to, from].map(|record| field(b, record, self.offset));
        match (self.storage, &self.element) {
            (Storage::Inline { count }, Element::Bytes) => _ = b.copy_bytes(to, from, b.i64(count * self.bytes)),
            (Storage::Inline { count: 1 }, element) => element.transfer(b, to, from, b.i64(self.bytes)),
            (Storage::Inline { count }, element) => b.repeat(b.i64(count), |index| {
                let ty = b.module.int(8).array(self.bytes as u64);
                element.transfer(b, b.index(ty, to, index), b.index(ty, from, index), b.i64(self.bytes));
            }),
            _ => _ = b.copy_bytes(to, from, b.i64(dimension(self.rank) + if self.code == DERIVED { 16 } else { 0 })),
        }
    }

    fn read(module: Module, info: Value, depth: usize) -> Result<Component, &'static str> {
        const UNSUPPORTED: &str = "its derived type has a length parameter, or a component of an unusual kind";
        const EXPLICIT: i64 = 2;
        let number = |path: &[u64]| member(info, path).and_then(Value::as_int).ok_or(UNREADABLE);
        let (genre, rank) = (number(&[1])?, number(&[4])? as usize);
        let code = Element::code(number(&[2])?, number(&[3])?).ok_or(UNSUPPORTED)?;
        let bound = |dim: u64, side: u64| {
            let bounds = member(info, &[10, 0]).and_then(contents)?;
            member(bounds, &[dim, side, 0])?.as_int().filter(|&genre| genre == EXPLICIT)?;
            member(bounds, &[dim, side, 2])?.as_int()
        };
        let extent = |dim: u64| Some((bound(dim, 1)? - bound(dim, 0)? + 1).max(0));
        let storage = match genre {
            1 => Storage::Inline { count: (0..rank as u64).map(extent).product::<Option<_>>().ok_or(UNSUPPORTED)? },
            2 => Storage::Pointer,
            3 => Storage::Allocatable,
            _ => return Err(UNSUPPORTED),
        };
        let element = match member(info, &[8, 0]).filter(|_| code == DERIVED) {
            None => Element::from_code(code),
            // A pointer's target is never visited, and may well be of the type that holds the pointer.
            Some(description) if storage == Storage::Pointer => {
                let bytes = contents(description).and_then(|info| member(info, &[2])?.as_int()).unwrap_or(0) as u64;
                Element::Record(Rc::new(Record { description, bytes, components: Vec::new(), is_all_data: false }))
            }
            Some(description) => Element::Record(Rc::new(Record::read(module, description, depth + 1)?)),
        };
        let bytes = match &element {
            Element::Record(record) => record.bytes as i64,
            Element::Bytes => number(&[7, 2])?,
            Element::Integer(bytes) => *bytes as i64,
            Element::Real(precision) => precision.bytes().next_power_of_two() as i64,
            Element::Complex(precision) => 2 * precision.bytes().next_power_of_two() as i64,
        };
        let default =
            member(info, &[11, 0]).filter(|address| address.is(Op::PtrToInt)).map(|address| address.operand(0));
        let default = default.filter(|default| default.kind() == ValueKind::Global);
        let extensions = match (&element, storage) {
            (Element::Record(declared), Storage::Allocatable) => family(module, &[declared.description])
                .into_iter()
                .filter(|&other| other != declared.description)
                .map(|other| Record::read(module, other, depth + 1).map(Rc::new))
                .collect::<Result<_, _>>()?,
            _ => Vec::new(),
        };
        Ok(Component { offset: number(&[6])?, element, code, bytes, rank, storage, default, extensions })
    }
}

pub(super) fn is_description(global: Value) -> bool {
    global.global_type().struct_name().is_some_and(|name| name.starts_with("_QM__fortran_type_infoTderivedtype"))
}

/// These derived types, and all in the module that extend one of them.
pub(super) fn family(module: Module, roots: &[Value]) -> Vec<Value> {
    let parent = |description: &Value| {
        let info = contents(*description)?;
        member(info, &[10]).filter(|has_parent| !has_parent.is_zero())?;
        member(contents(member(info, &[6, 0])?)?, &[0, 8, 0])
    };
    let descends =
        |global: Value| std::iter::successors(Some(global), parent).take(64).any(|each| roots.contains(&each));
    module
        .globals()
        .take_while(|_| !roots.is_empty())
        .filter(|&global| is_description(global) && descends(global))
        .collect()
}

fn contents(global: Value) -> Option<Value> {
    (global.kind() == ValueKind::Global).then(|| global.initializer())?
}

fn member(constant: Value, path: &[u64]) -> Option<Value> {
    path.iter().try_fold(constant, |whole, &index| (index < whole.ty().count()).then(|| whole.element(index))?)
}
