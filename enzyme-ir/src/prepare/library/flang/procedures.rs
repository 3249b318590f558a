//! The program's final procedures and defined assignments, called where and in the order that the run time does.

use super::arrays::{Array, Descriptor, either};
use super::descriptions::{
    ASSUMED_RANK_FINAL, Component, ELEMENTAL_ASSIGNMENT, ELEMENTAL_FINAL, Record, SCALAR_ASSIGNMENT, SCALAR_FINAL,
    Special, Storage,
};
use super::elements::{Element, UNKNOWN_TYPE};
use super::ownership::{allocate_component, copy_component, destroy_component, if_allocated, with_component};
use crate::llvm::{Builder, Value};
use crate::runtime;

fn call(b: &Builder, special: Special, arguments: &[&Array]) {
    let Some(procedure) = special.procedure else { return runtime::fail(b, UNKNOWN_TYPE) };
    let pass = |(array, place): (&&Array, u32)| match special.descriptors >> place & 1 {
        0 => array.base,
        _ => Descriptor::of(b, array).address,
    };
    let arguments: Vec<Value> = arguments.iter().zip(0..).map(pass).collect();
    b.call_as(b.module.void().function(&vec![b.module.pointer(); arguments.len()]), procedure.value(), &arguments);
}

pub(super) fn has_final(element: &Element) -> bool {
    element.record().is_some_and(|record| record.contents().has_final)
}

/// The type's own procedure comes first, then each component through all elements, and the parent last.
pub(super) fn finalise(b: &Builder, array: &Array) {
    let Some(record) = array.element.record().filter(|_| has_final(&array.element)) else { return };
    let kinds = [SCALAR_FINAL + array.rank() as i64, ASSUMED_RANK_FINAL, ELEMENTAL_FINAL];
    match kinds.into_iter().find_map(|which| record.special(which)) {
        Some(special) if special.which == ELEMENTAL_FINAL => {
            array.each(b, &|at| call(b, special, &[&array.element_at(b, at)]));
        }
        Some(special) if special.needs_contiguous && array.rank() > 0 => {
            let through_copy = || {
                let copy = array.allocate(b, &array.extents());
                copy.transfer_from(b, array);
                call(b, special, &[&copy]);
                array.transfer_from(b, &copy);
                runtime::free(b, copy.base);
            };
            either(b, array.is_contiguous(b), || call(b, special, &[array]), through_copy);
        }
        Some(special) => call(b, special, &[array]),
        None => {}
    }
    let (parent, others) = record.components.split_at(usize::from(record.has_parent).min(record.components.len()));
    for component in others {
        let place = (&**record, component);
        if !record.choices(component).elements().iter().any(has_final) {
            continue;
        }
        array.each(b, &|at| match component.storage {
            Storage::Allocatable => with_component(b, place, "finalise", [array.at(b, at)], &|b, [descriptor]| {
                if_allocated(place, descriptor, &|held| finalise(b, &held));
            }),
            _ => finalise(b, &component.array(b, array.at(b, at))),
        });
    }
    for parent in parent {
        let (element, grain) = (parent.element.clone(), array.grain.or(Some(record.bytes.max(1))));
        finalise(b, &Array { element, bytes: b.i64(parent.bytes), grain, ..array.clone() });
    }
}

/// Intrinsic assignment to defined records, some of whose components have a defined assignment.
pub(super) fn assign_components(b: &Builder, to: &Array, from: &Array) {
    let Element::Record(record) = &to.element else { return to.transfer_from(b, from) };
    to.each(b, &|at| {
        let (to, from) = (to.at(b, at), from.at(b, at));
        record.transfer_procedure_pointers(b, to, from);
        for component in &record.components {
            match (&component.storage, &component.element) {
                (Storage::Allocatable, _) => assign_allocatable(b, (record, component), [to, from]),
                (_, Element::Record(declared)) => {
                    let to = component.array(b, to);
                    to.destroy(b);
                    assign_as(b, Some(declared), &to, &component.array(b, from));
                }
                _ => component.transfer(b, to, from),
            }
        }
    });
}

fn assign_allocatable(b: &Builder, place @ (record, component): (&Record, &Component), [to, from]: [Value; 2]) {
    destroy_component(b, place, to);
    if !record.choices(component).records().iter().any(|it| it.contents().has_assignment) {
        return copy_component(b, place, [to, from]);
    }
    with_component(b, place, "assign", [to, from], &|b, [own, original]| {
        if_allocated(place, original, &|value| {
            let new = allocate_component(own, original, &value);
            assign_as(b, record.declared_type(component).as_deref(), &new, &value);
        });
    });
}

/// The declared type chooses the binding, and the dynamic type its procedure.
fn assign_as(b: &Builder, declared: Option<&Record>, to: &Array, from: &Array) {
    let kinds = [(to.rank() == 0).then_some(SCALAR_ASSIGNMENT), Some(ELEMENTAL_ASSIGNMENT)];
    let Some(mut special) = kinds.into_iter().flatten().find_map(|which| declared?.special(which)) else {
        return assign_components(b, to, from);
    };
    let overriding = special.binding.and_then(|place| to.element.record()?.bound_procedure(place));
    special.procedure = overriding.or(special.procedure);
    to.each(b, &|at| call(b, special, &[&to.element_at(b, at), &from.element_at(b, at)]));
}
