//! The types of array elements, and how the bytes of one element are copied and initialised.

use std::rc::Rc;

use super::arrays::{ALLOCATABLE, Array, Descriptor, POINTER, dimension, field, require};
use super::descriptions::{Component, Record, Storage};
use super::text::copy_bytes;
use crate::llvm::{Builder, Module, Precision, Type, Value};
use crate::runtime;

/// Type codes of ISO_Fortran_binding.h. A `class(*)` that holds nothing has the last.
pub(super) const CHARACTER: u8 = 40;
pub(super) const DERIVED: u8 = 42;
pub(super) const WIDE_TEXT: [u8; 2] = [43, 44];
pub(super) const NO_TYPE: u8 = 255;

/// Where a description says that its type needs no initialisation, and no destruction, finalisation or defined assignment.
const HAS_NO_DEFAULTS: [i64; 1] = [429];
const IS_PLAIN_DATA: [i64; 3] = [430, 431, 432];

pub(super) const UNKNOWN_TYPE: &str =
    "a Fortran variable has a derived type that was not known when differentiating, or is not supported";

#[derive(Clone, PartialEq)]
pub(super) enum Element {
    Real(Precision),
    Complex(Precision),
    /// An integer or a logical of this many bytes.
    Integer(u64),
    Record(Rc<Record>),
    Text,
    /// A type that is not known. As for text, the descriptor gives its length.
    Bytes,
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
            CHARACTER => Element::Text,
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
            (4, 2) => Some(WIDE_TEXT[0]),
            (4, 4) => Some(WIDE_TEXT[1]),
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
        (!self.has_any_length()).then_some(if let Element::Complex(_) = self { 2 * unit } else { unit })
    }

    /// A type whose size divides every stride. Indexing by it keeps the fields of records apart.
    pub fn unit(&self, module: Module) -> Type {
        match self {
            Element::Real(precision) | Element::Complex(precision) => module.float(*precision),
            Element::Integer(bytes) => module.int(8 * *bytes as u32),
            Element::Record(record) => opaque(module, record.bytes.max(1)),
            Element::Text | Element::Bytes => module.int(8),
        }
    }

    pub fn has_any_length(&self) -> bool {
        matches!(self, Element::Text | Element::Bytes)
    }

    pub fn record(&self) -> Option<&Rc<Record>> {
        if let Element::Record(record) = self { Some(record) } else { None }
    }

    pub fn components(&self) -> &[Component] {
        self.record().map_or(&[], |record| &record.components)
    }

    /// Whether it has allocatable components.
    pub fn owns_memory(&self) -> bool {
        self.components().iter().any(|it| it.storage == Storage::Allocatable || it.element.owns_memory())
    }

    /// Copies the element's own bytes, so that it shares what it owns.
    pub fn transfer(&self, b: &Builder, to: Value, from: Value, bytes: Value) {
        let unit = self.unit(b.module);
        let parts = match self {
            Element::Record(record) => {
                record.transfer_procedure_pointers(b, to, from);
                return record.components.iter().for_each(|component| component.transfer(b, to, from));
            }
            Element::Text | Element::Bytes => return copy_bytes(b, self, to, from, bytes),
            Element::Complex(_) => 2,
            _ => 1,
        };
        for part in (0..parts).map(|part| b.i64(part)) {
            b.store(b.load(unit, b.index(unit, from, part)), b.index(unit, to, part));
        }
    }

    pub fn has_defaults(&self) -> bool {
        let is_set = |component: &Component| {
            let is_inline = matches!(component.storage, Storage::Inline { .. });
            !is_inline || component.default.is_some() || component.element.has_defaults()
        };
        self.record().is_some_and(|it| !it.procedure_pointers.is_empty() || it.components.iter().any(is_set))
    }

    pub fn initialise(&self, b: &Builder, address: Value) {
        for &(offset, default) in self.record().into_iter().flat_map(|record| &record.procedure_pointers) {
            b.store(default.map_or(b.module.pointer().zero(), |default| default.value()), field(b, address, offset));
        }
        for component in self.components() {
            let own = field(b, address, component.offset);
            match (&component.storage, component.default) {
                (Storage::Inline { .. }, Some(default)) => _ = b.copy_bytes(own, default, b.i64(component.size())),
                (Storage::Inline { .. }, None) => component.in_a_row(b, address).initialise(b),
                (_, Some(default)) => {
                    b.copy_bytes(own, default, b.i64(b.module.size_of(default.global_type()) as i64));
                }
                (storage, None) => {
                    let attribute = if *storage == Storage::Pointer { POINTER } else { ALLOCATABLE };
                    let description =
                        (component.code == DERIVED).then(|| component.declared.unwrap_or(b.module.pointer().zero()));
                    let (code, bytes) = (component.initial_code(), b.i64(component.bytes));
                    Descriptor { b, address: own }.establish(code, bytes, component.rank, attribute, description);
                }
            }
        }
    }

    /// Stops the program unless the descriptor's type is one that this element stands for.
    pub fn check(&self, descriptor: Descriptor<'_>, rank: usize) {
        let b = descriptor.b;
        match self {
            Element::Record(record) => {
                let is_declared = b.equal(descriptor.description(rank), record.description);
                require(b, is_declared, UNKNOWN_TYPE);
            }
            Element::Text => {}
            Element::Bytes => require_flags(descriptor, rank, &IS_PLAIN_DATA),
            _ => {
                let bytes = b.i64(self.bytes(b.module).unwrap_or(0) as i64);
                require(b, b.equal(descriptor.bytes(), bytes), "a Fortran variable has changed its type");
            }
        }
    }

    /// Stops the program if the descriptor's type has defaults of which this element knows nothing.
    pub fn check_defaults(&self, descriptor: Descriptor<'_>, rank: usize) {
        if let Element::Bytes = self {
            require_flags(descriptor, rank, &HAS_NO_DEFAULTS);
        }
    }
}

/// A type of this size that does not look like a string.
pub(super) fn opaque(module: Module, bytes: u64) -> Type {
    module.structure(&[module.int(8).array(bytes)])
}

fn require_flags(descriptor: Descriptor<'_>, rank: usize, offsets: &[i64]) {
    let b = descriptor.b;
    b.when(descriptor.is_described(), || {
        for &offset in offsets {
            let flag = b.load(b.module.int(8), field(b, descriptor.description(rank), offset));
            require(b, b.unequal(flag, flag.ty().zero()), UNKNOWN_TYPE);
        }
    });
}

impl Record {
    pub fn transfer_procedure_pointers(&self, b: &Builder, to: Value, from: Value) {
        for &(offset, _) in &self.procedure_pointers {
            b.store(b.load(b.module.pointer(), field(b, from, offset)), field(b, to, offset));
        }
    }
}

impl Component {
    pub fn initial_code(&self) -> u8 {
        if self.code == DERIVED && self.declared.is_none() { NO_TYPE } else { self.code }
    }

    /// How many bytes of its record it takes.
    pub fn size(&self) -> i64 {
        match &self.storage {
            Storage::Inline { extents } => extents.iter().product::<i64>() * self.bytes,
            _ => dimension(self.rank) + if self.code == DERIVED { 16 } else { 0 },
        }
    }

    /// An inline component of the record at `address`.
    pub fn array(&self, b: &Builder, address: Value) -> Array {
        let extents = if let Storage::Inline { extents } = &self.storage { &extents[..] } else { &[] };
        let first = Array::scalar(field(b, address, self.offset), &self.element, b.i64(self.bytes));
        first.packed(b, first.base, &extents.iter().map(|&extent| b.i64(extent)).collect::<Vec<_>>())
    }

    pub fn in_a_row(&self, b: &Builder, address: Value) -> Array {
        self.array(b, address).in_a_row(b)
    }

    pub fn descriptor<'b>(&self, b: &'b Builder, address: Value) -> Descriptor<'b> {
        Descriptor { b, address: field(b, address, self.offset) }
    }

    /// Numbers are moved as what they are. A copy of bytes would tie their type to that of whatever
    /// another extension of a polymorphic type has in the same place.
    pub fn transfer(&self, b: &Builder, to: Value, from: Value) {
        let element = match self.storage {
            Storage::Inline { .. } if self.element.has_any_length() => &self.element,
            Storage::Inline { .. } => return self.in_a_row(b, to).transfer_from(b, &self.in_a_row(b, from)),
            _ => &Element::Bytes,
        };
        copy_bytes(b, element, field(b, to, self.offset), field(b, from, self.offset), b.i64(self.size()));
    }
}

/// The types that a variable may have when the program runs.
#[derive(Default, PartialEq)]
pub(super) struct Choices {
    /// Each with its type code.
    pub known: Vec<(u8, Element)>,
    /// Whether it may have any other type that is plain data.
    pub is_open: bool,
}

impl Choices {
    pub fn only(element: Element) -> Choices {
        Choices { known: vec![(NO_TYPE, element)], is_open: false }
    }

    pub fn of_records(records: Vec<Rc<Record>>) -> Choices {
        Choices { known: records.into_iter().map(|it| (DERIVED, Element::Record(it))).collect(), is_open: false }
    }

    pub fn records(&self) -> Vec<Rc<Record>> {
        self.known.iter().filter_map(|(_, element)| element.record().cloned()).collect()
    }

    pub fn elements(&self) -> Vec<Element> {
        self.known.iter().map(|(_, element)| element.clone()).chain(self.is_open.then_some(Element::Bytes)).collect()
    }

    /// The place of the descriptor's type in `elements`, or the place after the known ones.
    pub fn place(&self, descriptor: Descriptor<'_>, rank: usize) -> Value {
        let (b, description) = (descriptor.b, descriptor.description_if_any(rank));
        self.known.iter().zip(0..).fold(b.i64(self.known.len() as i64), |other, ((code, element), place)| {
            let is_this = match element {
                Element::Record(record) => b.equal(description, record.description),
                _ => b.equal(descriptor.code(), b.module.int(8).int((*code).into())),
            };
            b.select(is_this, b.i64(place), other)
        })
    }

    /// Visits the contiguous array that the descriptor has, as each type that it may be of.
    pub fn each(&self, descriptor: Descriptor<'_>, rank: usize, visit: &dyn Fn(Array)) {
        self.each_type(descriptor, rank, &|element| {
            let array = descriptor.read(rank, element);
            visit(array.packed(descriptor.b, array.base, &array.extents()).with_bounds_of(&array));
        });
    }

    /// Branches on the descriptor's type.
    pub fn each_type(&self, descriptor: Descriptor<'_>, rank: usize, visit_as: &dyn Fn(&Element)) {
        let (b, elements) = (descriptor.b, self.elements());
        if let [only] = &elements[..] {
            return visit_as(only);
        }
        let [otherwise, done] = ["otherwise", "done"].map(|name| b.function().add_block(name));
        let switch = b.switch(self.place(descriptor, rank), otherwise);
        runtime::fail(b.at_end(otherwise), UNKNOWN_TYPE);
        b.unreachable();
        for (element, place) in elements.iter().zip(0..) {
            let case = b.function().add_block("case");
            switch.add_case(b.i64(place), case);
            b.at_end(case);
            visit_as(element);
            b.jump(done);
        }
        b.at_end(done);
    }
}
