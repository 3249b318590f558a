//! The intrinsics that compute each value from the one before: `REDUCE`, and Bessel functions of a range of orders.

use super::arrays::{Array, either, larger, less, require};
use super::elements::Element;
use super::reductions::{line, split_type};
use super::transformations::without;
use super::{Call, Emitted, MISFIT, Obstacle, Routine, routine};
use crate::llvm::{Op, Type, Value};

pub(super) fn find(name: &str) -> Option<Routine> {
    if let Some((kind, _)) = name.strip_prefix("Bessel").and_then(|rest| rest.split_once('_')) {
        return match kind {
            "Jn" => routine("piifff", |call| bessel(call, true)),
            "Yn" => routine("piifff", |call| bessel(call, false)),
            "JnX0" => routine("pii", |call| bessel_at_zero(call, [1.0, 0.0])),
            "YnX0" => routine("pii", |call| bessel_at_zero(call, [f64::NEG_INFINITY; 2])),
            _ => None,
        };
    }
    let (element, form) = split_type(name.strip_prefix("Cpp").unwrap_or(name).strip_prefix("Reduce")?)?;
    let by_value = form.ends_with("Value");
    match (form.starts_with("Dim"), &element) {
        (true, _) => routine("ppppiipp", move |call| reduce_along(call, &element, by_value)),
        (false, Element::Complex(_)) => routine("ppppiipp", move |call| {
            reduce_all(call, 1, &element, by_value, call.parameters[0])?;
            Ok(None)
        }),
        (false, _) => routine("pppiipp", move |call| {
            let (unit, total) = (element.unit(call.b.module), call.b.slot(element.unit(call.b.module)));
            reduce_all(call, 0, &element, by_value, total)?;
            Ok(Some(call.b.load(unit, total)))
        }),
    }
}

/// flang computes the two values at the end from which the recurrence is stable: the high one for J, the low one for Y.
fn bessel(call: &Call<'_>, descends: bool) -> Emitted {
    let (b, [low, high], x) = (call.b, [1, 2].map(|index| call.integer(index)), call.parameters[3]);
    let (ty, result) = (x.ty(), orders(call, &Element::Real(x.ty().precision().ok_or(MISFIT)?))?);
    let count = result.count(b);
    let place = |step: Value| if descends { b.sub(b.sub(high, low), step) } else { step };
    let at = |step: Value| result.at(b, &[place(step)]);
    for step in 0..2 {
        b.when(less(b, b.i64(step), count), || _ = b.store(call.parameters[4 + step as usize], at(b.i64(step))));
    }
    b.repeat(b.sub(count, b.i64(2)), |step| {
        let [first, middle, next] = [0, 1, 2].map(|ahead| b.add(step, b.i64(ahead)));
        let twice_order = b.cast(Op::SiToFp, b.mul(b.add(low, place(middle)), b.i64(2)), ty);
        let term = b.binary(Op::FMul, b.binary(Op::FDiv, twice_order, x), b.load(ty, at(middle)));
        b.store(b.binary(Op::FSub, term, b.load(ty, at(first))), at(next));
    });
    Ok(None)
}

/// The values are those for order 0 and for all others.
fn bessel_at_zero(call: &Call<'_>, values: [f64; 2]) -> Emitted {
    let (b, element) = (call.b, call.element(&[0])?);
    let (result, Element::Real(precision)) = (orders(call, &element)?, &element) else { return Err(MISFIT) };
    let [first, later] = values.map(|value| b.module.float(*precision).real(value));
    result.each(b, &|at| {
        b.store(b.select(b.equal(b.add(call.integer(1), at[0]), b.i64(0)), first, later), result.at(b, at));
    });
    Ok(None)
}

/// Allocates the result, with an element for each order.
fn orders(call: &Call<'_>, element: &Element) -> Result<Array, Obstacle> {
    let (b, bytes) = (call.b, element.bytes(call.b.module).ok_or(MISFIT)?);
    let count = larger(b, b.add(b.sub(call.integer(2), call.integer(1)), b.i64(1)), b.i64(0));
    Ok(call.result(&Array::scalar(call.parameters[0], element, b.i64(bytes as i64)), &[count]))
}

/// The arguments of `REDUCE`, which follow one another from the array on.
struct Reduction<'c> {
    call: &'c Call<'c>,
    array: Array,
    mask: Option<Array>,
    operation: Value,
    signature: Type,
    identity: Value,
    by_value: bool,
}

impl<'c> Reduction<'c> {
    fn new(call: &'c Call<'c>, first: usize, element: &Element, by_value: bool) -> Result<Self, Obstacle> {
        let (module, array) = (call.b.module, call.array(first, element)?);
        let mask = call.optional(first + 5, || call.integers(first + 5, &[0, array.rank()]))?;
        let (unit, named) = (element.unit(module), call.site.operand(first + 1).as_function());
        let signature = match (element, by_value) {
            // Each target has its own way to return a complex number, which only the function shows.
            (Element::Complex(_), false) => {
                named.map(|it| it.ty()).filter(|ty| !ty.result().is_void()).ok_or(MISFIT)?
            }
            (Element::Complex(_), true) => {
                return Err(Obstacle::Unsupported("its operation takes complex numbers by value"));
            }
            _ => unit.function(&[if by_value { unit } else { module.pointer() }; 2]),
        };
        let (operation, identity) = (call.parameters[first + 1], call.parameters[first + 6]);
        Ok(Reduction { call, array, mask, operation, signature, identity, by_value })
    }

    fn run(&self, array: &Array, mask: Option<&Array>, total: Value) {
        let (b, element) = (self.call.b, &array.element);
        let (has_begun, begin) = (b.slot(b.bool(true).ty()), |first| element.transfer(b, total, first, array.bytes));
        b.store(b.bool(false), has_begun);
        array.each(b, &|at| {
            b.when(mask.map_or(b.bool(true), |mask| mask.is_true(b, at)), || {
                let next = array.at(b, at);
                let pass = |address| if self.by_value { b.load(element.unit(b.module), address) } else { address };
                let combine =
                    || _ = b.store(b.call_as(self.signature, self.operation, &[total, next].map(pass)), total);
                either(b, b.load(has_begun.allocated_type(), has_begun), combine, || begin(next));
                b.store(b.bool(true), has_begun);
            });
        });
        b.when(b.not(b.load(has_begun.allocated_type(), has_begun)), || {
            require(b, b.unequal(self.identity, self.identity.ty().zero()), "REDUCE has no elements and no identity");
            begin(self.identity);
        });
    }
}

fn reduce_all(call: &Call<'_>, first: usize, element: &Element, by_value: bool, total: Value) -> Result<(), Obstacle> {
    let reduction = Reduction::new(call, first, element, by_value)?;
    reduction.run(&reduction.array, reduction.mask.as_ref(), total);
    Ok(())
}

fn reduce_along(call: &Call<'_>, element: &Element, by_value: bool) -> Emitted {
    let (b, reduction) = (call.b, Reduction::new(call, 1, element, by_value)?);
    let dim = call.dim(5, reduction.array.rank())?;
    let result = call.result(&reduction.array, &without(&reduction.array.extents(), dim));
    result.each(b, &|at| {
        let mask = reduction.mask.as_ref().map(|mask| line(b, mask, dim, at));
        reduction.run(&line(b, &reduction.array, dim, at), mask.as_ref(), result.at(b, at));
    });
    Ok(None)
}
