//! What a record owns through its allocatable components: copying that, freeing it, and allocating its like.

use super::arrays::{Array, Descriptor, field, release};
use super::descriptions::{Component, Record, Storage};
use super::elements::Element;
use crate::llvm::{Builder, Value};
use crate::runtime;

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
fn each_allocatable<const N: usize>(
    b: &Builder,
    element: &Element,
    records: [Value; N],
    visit: &dyn Fn((&Record, &Component), [Value; N]),
) {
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

/// Gives a descriptor that has just been copied its own copy of what it leads to.
pub(super) fn detach_component(place: (&Record, &Component), descriptor: Descriptor<'_>) {
    let b = descriptor.b;
    if_allocated(place, descriptor, &|shared| {
        let shared = shared.in_a_row(b);
        let own = shared.allocate(b, &shared.extents());
        match shared.element {
            Element::Bytes => _ = b.copy_bytes(own.base, shared.base, b.mul(shared.count(b), shared.bytes)),
            _ => own.copy_from(b, &shared),
        }
        descriptor.set_base(own.base);
    });
}

/// Gives an element that has just been transferred its own copies of what it owns.
pub(super) fn detach(b: &Builder, element: &Element, address: Value) {
    each_allocatable(b, element, [address], &|place, records| {
        with_component(b, place, "detach", records, &|_, [descriptor]| detach_component(place, descriptor));
    });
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
