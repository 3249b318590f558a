//! Tells the analyses the fields of a record that is copied whole, in the metadata that clang uses for that.
//!
//! Types otherwise come from use, and a function often copies components that it never looks at.

use super::arrays::dimension;
use super::constants::Constants;
use super::descriptions::{Component, Record, Storage};
use super::elements::{DERIVED, Element};
use crate::llvm::{Function, Metadata, Precision, Value};

/// A record with more is left to its uses.
const MOST_FIELDS: usize = 512;

/// An offset, a size, and the name of a C type.
type Field = (i64, i64, &'static str);

pub(super) fn describe_copies(function: Function, constants: &Constants) {
    let module = function.module();
    let is_copy = |call: &Value| {
        let name = call.called_function().and_then(Function::intrinsic_name);
        matches!(name.as_deref(), Some("llvm.memcpy" | "llvm.memmove")) && call.metadata("tbaa.struct").is_none()
    };
    for copy in function.instructions().filter(is_copy) {
        let Some(bytes) = copy.operand(2).as_int() else { continue };
        let mut places = (0..2).flat_map(|side| constants.records_at(copy.operand(side)));
        let Some(fields) = places.find_map(|(record, offset)| fields_at(&record, offset, bytes)) else { continue };
        let number = |value: i64| Metadata::constant(module.int(64).int(value));
        let root = Metadata::node(module, &[Metadata::string(module, "Fortran components")]);
        let describe = |(offset, size, name): Field| {
            let ty = Metadata::node(module, &[Metadata::string(module, name), root, number(0)]);
            [number(offset), number(size), Metadata::node(module, &[ty, ty, number(0)])]
        };
        let operands: Vec<Metadata> = fields.into_iter().flat_map(describe).collect();
        copy.set_metadata("tbaa.struct", Some(Metadata::node(module, &operands)));
    }
}

/// The fields of these bytes, if they are a whole record or a whole inline component.
fn fields_at(record: &Record, offset: i64, bytes: i64) -> Option<Vec<Field>> {
    let mut fields = Vec::new();
    if offset == 0 && bytes == record.bytes as i64 {
        add_record(record, 0, &mut fields);
    } else {
        let component = record.component_at(offset)?;
        let within = (offset - component.offset) % component.bytes.max(1);
        match &component.element {
            Element::Text if within == 0 && bytes == component.bytes => add_integers(0, bytes, &mut fields),
            _ if offset == component.offset && bytes == component.size() => add_component(component, 0, &mut fields),
            Element::Record(inner) => return fields_at(inner, within, bytes),
            _ => {}
        }
    }
    (1..=MOST_FIELDS).contains(&fields.len()).then_some(fields)
}

fn add_record(record: &Record, start: i64, fields: &mut Vec<Field>) {
    record.components.iter().for_each(|component| add_component(component, start + component.offset, fields));
    fields.extend(record.procedure_pointers.iter().map(|&(offset, _)| (start + offset, 8, "any pointer")));
}

fn add_component(component: &Component, start: i64, fields: &mut Vec<Field>) {
    let size = component.size();
    match (&component.storage, &component.element) {
        (Storage::Pointer | Storage::Allocatable, _) => {
            fields.push((start, 8, "any pointer"));
            add_integers(start + 8, dimension(component.rank) - 8, fields);
            if component.code == DERIVED {
                fields.extend([(start + size - 16, 8, "any pointer"), (start + size - 8, 8, "long")]);
            }
        }
        _ if size == 0 => {}
        (_, Element::Real(Precision::Single) | Element::Complex(Precision::Single)) => {
            fields.push((start, size, "float"))
        }
        (_, Element::Real(Precision::Double) | Element::Complex(Precision::Double)) => {
            fields.push((start, size, "double"))
        }
        (_, Element::Integer(_) | Element::Text) => add_integers(start, size, fields),
        (_, Element::Record(inner)) => {
            let count = (size / component.bytes).min(MOST_FIELDS as i64 + 1);
            for index in 0..count {
                if fields.len() <= MOST_FIELDS {
                    add_record(inner, start + index * component.bytes, fields);
                }
            }
        }
        _ => {}
    }
}

/// Whole words, and a half if it fits. What is left could hold no float.
fn add_integers(start: i64, size: i64, fields: &mut Vec<Field>) {
    let words = size / 8 * 8;
    fields.extend((words > 0).then_some((start, words, "long")));
    fields.extend((size - words >= 4).then_some((start + words, 4, "int")));
}
