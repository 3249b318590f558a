//! Routines that give variables values from outside: `READ`, `RANDOM_NUMBER`, and inquiries of the system.
//!
//! The real routine does the work. It puts floats in a buffer, from where plain stores make the variable a
//! constant. Integers and text it writes in place, and the analyses are told where that is.

use super::arrays::{Array, Descriptor, pointer_if};
use super::descriptions::{DEFINED_INPUT, Storage};
use super::elements::Element;
use super::{Call, Emitted, MISFIT, Routine, routine};
use crate::analysis::externals::OWN_WRITER;
use crate::llvm::{Builder, Op, Place, Precision, Value};
use crate::runtime;

pub(super) fn find(name: &str) -> Option<Routine> {
    let scalar = |element: Element| routine("pp", move |call| read_scalar(call, &element));
    let writes = |shape, descriptors: &'static [usize]| routine(shape, move |call| write_in_place(call, descriptors));
    match name {
        "RandomNumber" => routine("p", random_number),
        "ioInputReal32" => scalar(Element::Real(Precision::Single)),
        "ioInputReal64" => scalar(Element::Real(Precision::Double)),
        "ioInputComplex32" => scalar(Element::Complex(Precision::Single)),
        "ioInputComplex64" => scalar(Element::Complex(Precision::Double)),
        "ioInputDescriptor" => routine("pp", read_array),
        "ioInputDerivedType" => routine("ppp", |call| {
            // The table lists the generic interfaces for defined input that are in scope, and begins with their count.
            let table = call.site.operand(2);
            if table.is_zero() || call.constants.factors(table, 0) == [0] { read_array(call) } else { Err(MISFIT) }
        }),
        "RandomSeedSize"
        | "RandomSeedGet"
        | "ioBeginInternalArrayListOutput"
        | "ioBeginInternalArrayFormattedOutput" => writes("p", &[0]),
        "RandomSeed" | "GetCommand" => writes("ppp", &[0, 1, 2]),
        "GetCommandArgument" => writes("ippp", &[1, 2, 3]),
        "GetEnvVariable" => writes("pppip", &[1, 2, 4]),
        "DateAndTime" => routine("pipipipip", |call| {
            let places = [call.parameters[0], call.parameters[2], call.parameters[4], base_if_present(call, 8)];
            Ok(call_real(call, &places, &call.parameters))
        }),
        _ => None,
    }
}

/// Calls the real routine, which changes nothing that the program reads but what lies behind `places`.
fn call_real(call: &Call<'_>, places: &[Value], arguments: &[Value]) -> Option<Value> {
    let (module, real) = (call.b.module, call.site.called_function().expect("the routine is called by name"));
    let places: [Value; 4] = std::array::from_fn(|index| places.get(index).copied().unwrap_or(module.pointer().zero()));
    let ty = real.ty().result().function(&[vec![module.pointer(); places.len()], real.ty().parameters()].concat());
    let writer = runtime::helper(module, &format!("{OWN_WRITER}{}", real.name()), ty, |b, parameters| {
        b.function().value().mark(Place::Function, &["noinline"]);
        b.ret(Some(b.call(real, &parameters[places.len()..])).filter(|result| !result.ty().is_void()));
    });
    Some(call.b.call(writer, &[&places[..], arguments].concat())).filter(|result| !result.ty().is_void())
}

fn call_on(call: &Call<'_>, index: usize, argument: Value, place: Value) -> Option<Value> {
    let mut arguments = call.parameters.clone();
    arguments[index] = argument;
    call_real(call, &[place], &arguments)
}

fn base_if_present(call: &Call<'_>, index: usize) -> Value {
    let (b, descriptor) = (call.b, call.descriptor(index));
    pointer_if(b, b.unequal(descriptor.address, b.module.pointer().zero()), || descriptor.base())
}

fn write_in_place(call: &Call<'_>, descriptors: &[usize]) -> Emitted {
    let places: Vec<Value> = descriptors.iter().map(|&index| base_if_present(call, index)).collect();
    Ok(call_real(call, &places, &call.parameters))
}

/// Calls the real routine with a buffer in place of the array at `index`.
fn call_on_buffer(call: &Call<'_>, index: usize, buffer: &Array) -> Option<Value> {
    let descriptor = Descriptor::new(call.b, buffer.rank());
    descriptor.take_type(call.descriptor(index), buffer.rank(), &buffer.element);
    descriptor.set_attribute(0);
    descriptor.write(buffer);
    call_on(call, index, descriptor.address, buffer.base)
}

fn random_number(call: &Call<'_>) -> Emitted {
    let (b, harvest) = (call.b, call.array(0, &call.element(&[0])?)?);
    let buffer = harvest.allocate(b, &harvest.extents());
    call_on_buffer(call, 0, &buffer);
    harvest.transfer_from(b, &buffer);
    runtime::free(b, buffer.base);
    Ok(None)
}

fn read_scalar(call: &Call<'_>, element: &Element) -> Emitted {
    let (b, slot) = (call.b, call.b.slot(element.unit(call.b.module).array(2)));
    let bytes = b.i64(element.bytes(b.module).ok_or(MISFIT)? as i64);
    let [variable, buffer] = [call.parameters[1], slot].map(|address| Array::scalar(address, element, bytes));
    Ok(read_through(b, &variable, &buffer, || call_on(call, 1, slot, slot)))
}

fn read_array(call: &Call<'_>) -> Emitted {
    let (b, element) = (call.b, call.element(&[1])?);
    match element {
        Element::Bytes => return Err(MISFIT),
        Element::Text | Element::Integer(_) => return write_in_place(call, &[1]),
        _ if !is_read_plainly(&element) => return Err(MISFIT),
        _ => {}
    }
    let variable = call.array(1, &element)?;
    let buffer = variable.allocate(b, &variable.extents());
    let succeeds = read_through(b, &variable, &buffer, || call_on_buffer(call, 1, &buffer));
    runtime::free(b, buffer.base);
    Ok(succeeds)
}

fn is_read_plainly(element: &Element) -> bool {
    element.record().is_none_or(|record| {
        let mut components = record.components.iter();
        DEFINED_INPUT.iter().all(|&which| record.special(which).is_none())
            && components.all(|it| matches!(it.storage, Storage::Inline { .. }) && is_read_plainly(&it.element))
    })
}

/// A null value, a slash or an error leaves an item as it was, derivative and all. So the buffer's floats
/// begin as a NaN that no text gives, and only those that have changed are taken.
fn read_through(b: &Builder, variable: &Array, buffer: &Array, read: impl FnOnce() -> Option<Value>) -> Option<Value> {
    let bits = |float: &Array| b.module.int(8 * b.module.store_size(float.element.unit(b.module)) as u32);
    let mark = |float: &Array| b.binary(Op::Sub, bits(float).zero(), bits(float).int(1));
    each_item(b, variable, buffer, &|own, copy| match own.element {
        Element::Real(_) => _ = b.store(b.cast(Op::BitCast, mark(own), own.element.unit(b.module)), copy.base),
        _ => copy.transfer_from(b, own),
    });
    let result = read();
    each_item(b, variable, buffer, &|own, copy| match own.element {
        Element::Real(_) => {
            let new = b.load(own.element.unit(b.module), copy.base);
            b.when(b.unequal(b.cast(Op::BitCast, new, bits(own)), mark(own)), || _ = b.store(new, own.base));
        }
        _ => own.transfer_from(b, copy),
    });
    result
}

/// Visits the reals, integers and pieces of text of two arrays in pairs.
fn each_item(b: &Builder, first: &Array, second: &Array, visit: &dyn Fn(&Array, &Array)) {
    first.each(b, &|at| {
        let [first, second] = [first, second].map(|array| array.element_at(b, at));
        match &first.element {
            Element::Record(record) => record.components.iter().for_each(|component| {
                each_item(b, &component.in_a_row(b, first.base), &component.in_a_row(b, second.base), visit);
            }),
            &Element::Complex(precision) => {
                let (part, unit) = (Element::Real(precision), b.module.float(precision));
                for index in [b.i64(0), b.i64(1)] {
                    let bytes = b.i64(b.module.size_of(unit) as i64);
                    let [first, second] =
                        [&first, &second].map(|it| Array::scalar(b.index(unit, it.base, index), &part, bytes));
                    visit(&first, &second);
                }
            }
            _ => visit(&first, &second),
        }
    });
}
