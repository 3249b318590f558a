//! What a record owns through its allocatable components: copying that, freeing it, and allocating its like.

use super::arrays::{Array, Descriptor, field, release};
use super::descriptions::{Component, Record, Storage};
use super::elements::Element;
use super::text::copy_bytes;
use crate::llvm::{Builder, Value};
use crate::runtime;

/// It is given a component with its record, and where that lies in each of several elements.
type Visit<'v, const N: usize> = &'v dyn Fn((&Record, &Component), [Value; N]);

/// Does something to one allocatable component of each of these records. Where the type contains itself or very
/// many others, that is a function, which `name` tells from the others for the component.
pub(super) fn with_component<const N: usize>(
    b: &Builder,
    (record, component): (&Record, &Component),
    name: &str,
    records: [Value; N],
    act: &dyn Fn(&Builder, [Descriptor<'_>; N]),
) {
    if component.code != super::elements::DERIVED || !record.contents().is_intricate {
        return act(b, records.map(|address| component.descriptor(b, address)));
    }
    let name = format!("enzyme.{name}.{}.{}", record.description.name(), component.offset);
    let helper = runtime::helper(b.module, &name, b.module.void().function(&[b.module.pointer(); N]), |b, given| {
        act(b, std::array::from_fn(|index| Descriptor { b, address: given[index] }));
        b.ret(None);
    });
    b.call(helper, &records.map(|address| field(b, address, component.offset)));
}

/// Visits the allocatable components of records of one type, those within inline components too.
fn each_allocatable<const N: usize>(b: &Builder, element: &Element, records: [Value; N], visit: Visit<'_, N>) {
    let Element::Record(record) = element else { return };
    for component in &record.components {
        if component.storage == Storage::Allocatable {
            visit((record, component), records);
        } else if component.element.owns_memory() {
            let rows = records.map(|address| component.in_a_row(b, address));
            let addresses = |at: &[Value]| rows.each_ref().map(|row| row.at(b, at));
            rows[0].each(b, &|at| each_allocatable(b, &component.element, addresses(at), visit));
        }
    }
}

/// Visits what a component holds, if it is allocated.
pub(super) fn if_allocated((record, component): (&Record, &Component), it: Descriptor<'_>, visit: &dyn Fn(Array)) {
    it.b.when(it.is_allocated(), || record.choices(component).each(it, component.rank, visit));
}

/// Defines an allocatable component as a copy. It never holds the original's address, so the analyses keep the two apart.
pub(super) fn copy_component(b: &Builder, place: (&Record, &Component), records: [Value; 2]) {
    with_component(b, place, "copy", records, &|b, [own, original]| {
        let [to, from] = [own, original].map(|descriptor| field(b, descriptor.address, 8));
        b.copy_bytes(to, from, b.i64(place.1.size() - 8));
        own.set_base(b.module.pointer().zero());
        if_allocated(place, original, &|value| {
            let value = value.in_a_row(b);
            let new = value.allocate(b, &value.extents());
            match value.element.has_any_length() {
                true => copy_bytes(b, &value.element, new.base, value.base, b.mul(value.count(b), value.bytes)),
                false => new.copy_from(b, &value),
            }
            own.set_base(new.base);
        });
    });
}

/// Defines an element as a copy of another, with all that it owns.
pub(super) fn copy(b: &Builder, element: &Element, [to, from]: [Value; 2], bytes: Value) {
    let Some(record) = element.record().filter(|_| element.owns_memory()) else {
        return element.transfer(b, to, from, bytes);
    };
    record.transfer_procedure_pointers(b, to, from);
    for component in &record.components {
        match component.storage {
            Storage::Allocatable => copy_component(b, (record, component), [to, from]),
            _ if component.element.owns_memory() => {
                component.in_a_row(b, to).copy_from(b, &component.in_a_row(b, from))
            }
            _ => component.transfer(b, to, from),
        }
    }
}

pub(super) fn destroy_component(b: &Builder, place: (&Record, &Component), address: Value) {
    with_component(b, place, "destroy", [address], &|b, [descriptor]| {
        if_allocated(place, descriptor, &|array| {
            release(b, &array.in_a_row(b));
            descriptor.set_base(b.module.pointer().zero());
        });
    });
}

/// Frees what an element owns, and calls no final procedure.
pub(super) fn destroy(b: &Builder, element: &Element, address: Value) {
    each_allocatable(b, element, [address], &|place, [address]| destroy_component(b, place, address));
}

/// Allocates a component with the type and the bounds of `model`, which `original` describes.
pub(super) fn allocate_component(own: Descriptor<'_>, original: Descriptor<'_>, model: &Array) -> Array {
    let new = model.allocate(own.b, &model.extents()).with_bounds_of(model);
    own.change_type(original, [model.rank(); 2], &model.element);
    own.write(&new);
    new.in_a_row(own.b).initialise(own.b);
    new
}

/// Allocates the components of new records where the originals have theirs, as OpenMP's `private` asks.
pub(super) fn allocate_like(b: &Builder, clones: &Array, originals: &Array) {
    if !clones.element.owns_memory() {
        return;
    }
    clones.each(b, &|at| {
        each_allocatable(b, &clones.element, [clones.at(b, at), originals.at(b, at)], &|place, records| {
            with_component(b, place, "clone", records, &|b, [own, original]| {
                if_allocated(place, original, &|model| {
                    allocate_like(b, &allocate_component(own, original, &model).in_a_row(b), &model.in_a_row(b));
                });
            });
        });
    });
}
