//! Operations on runs of entries: loops on the host, kernels on the device.

use super::code::{Bit, Code, Int, NO, YES};
use super::number::{Number, ONE, Register, ZERO};
use super::view::Run;
use super::{device, kernels};

const NOT_ON_DEVICE: &str =
    "cuBLAS has no kernel for a term of this derivative; rewrite the term, or compute it on the host";

/// Reads an entry on the host.
pub(super) fn get(c: &Code, x: Run, index: Int) -> Number {
    if c.library.on_device() {
        c.refuse(NOT_ON_DEVICE);
    }
    c.conj_if(x.conjugated, c.load(if x.real_only { x.field.real() } else { x.field }, x.address(c, index)))
}

/// Writes an entry on the host.
pub(super) fn put(c: &Code, x: Run, index: Int, value: Number) {
    if c.library.on_device() {
        c.refuse(NOT_ON_DEVICE);
    }
    c.store(x.field, c.conj_if(x.conjugated, value), x.address(c, index));
}

/// x = beta x. Zero overwrites whatever was there.
pub(super) fn scale(c: &Code, x: Run, beta: Number) {
    if beta == ONE {
        return;
    }
    if !c.library.on_device() {
        return c.repeat(x.length, |c, i| put(c, x, i, if beta == ZERO { ZERO } else { c.scaled(beta, get(c, x, i)) }));
    }
    let ascending = Run { first: x.lowest(c), step: c.max(x.step, c.sub(0, x.step)), ..x };
    c.branch(c.is_zero(beta), |c, vanishes| match vanishes {
        true => device::clear(c, ascending),
        false => kernels::scale(c, c.conj_if(x.conjugated, beta), ascending),
    });
}

/// Conjugates the stored entries if the condition holds.
pub(super) fn conjugate_if(c: &Code, condition: Bit, x: Run) {
    if x.field.is_complex() {
        c.when(condition, |c| scale(c, x.imaginary(c), Number::known(-1.0)));
    }
}

/// Runs `body` while the stored entries of `x` are the ones that it stands for.
pub(super) fn unconjugated(c: &Code, x: Run, body: impl FnOnce(&Code, Run)) {
    conjugate_if(c, x.conjugated, x);
    body(c, x.raw());
    conjugate_if(c, x.conjugated, x);
}

/// y = beta y + alpha x.
pub(super) fn combine(c: &Code, y: Run, beta: Number, alpha: Number, x: Run) {
    if !c.library.on_device() || x.real_only {
        return c.repeat(y.length, |c, i| {
            let kept = if beta == ZERO { ZERO } else { c.scaled(beta, get(c, y, i)) };
            put(c, y, i, c.sum(kept, c.scaled(alpha, get(c, x, i))));
        });
    }
    if beta == ZERO {
        kernels::copy(c, y, x);
        conjugate_if(c, c.xor(y.conjugated, x.conjugated), y);
        return scale(c, y, alpha);
    }
    scale(c, y, beta);
    // Threads would race for the one entry.
    c.fail_if(
        c.and(c.equal(y.step, 0), c.less(1, y.length)),
        "cuBLAS cannot add to a vector with an increment of zero",
    );
    let alpha = c.conj_if(x.conjugated, alpha);
    unconjugated(c, y.conj_if(c, x.conjugated), |c, y| kernels::add_multiple(c, y, alpha, x));
}

/// y += alpha x, as a loop on the host.
pub(super) fn add_multiple(c: &Code, y: Run, alpha: Number, x: Run) {
    c.repeat(y.length, |c, i| put(c, y, i, c.sum(get(c, y, i), c.product(alpha, get(c, x, i)))));
}

/// As [`combine`], for whole vectors, which are worth a call.
pub(super) fn combine_vectors(c: &Code, y: Run, beta: Number, alpha: Number, x: Run) {
    if c.library.exists() && !c.library.on_device() && beta == ONE && y.conjugated == x.conjugated {
        kernels::add_multiple(c, y, c.conj_if(y.conjugated, alpha), x);
    } else {
        combine(c, y, beta, alpha, x);
    }
}

/// The sum of x y. It is a loop on the host, unless the vectors are `whole`.
pub(super) fn dot(c: &Code, x: Run, y: Run, whole: bool) -> Number {
    let total = Register::new(c, x.field, ZERO);
    if (whole || c.library.on_device()) && kernels::has_dot(c) && !x.real_only && !y.real_only {
        c.branch(c.xor(x.conjugated, y.conjugated), |c, differ| total.set(c, kernels::dot(c, differ, x, y)));
        return c.conj_if(y.conjugated, total.get(c));
    }
    c.repeat(x.length, |c, i| total.add(c, c.product(get(c, x, i), get(c, y, i))));
    total.get(c)
}

/// The same numbers, stored without conjugation: in a temporary if need be.
pub(super) fn plain(c: &Code, x: Run) -> Run {
    if x.conjugated == NO {
        return x;
    }
    let copy =
        Run { first: c.temporary(x.conjugated, c.mul(c.max(x.length, 0), x.field.bytes())), step: 1.into(), ..x.raw() };
    c.when(x.conjugated, |c| combine(c, copy, ZERO, ONE, Run { conjugated: YES, ..x }));
    Run { first: c.pick_value(x.conjugated, copy.first, x.first), step: c.pick(x.conjugated, 1, x.step), ..copy }
}

/// Replaces the entries of a temporary by their signs. cuBLAS has no kernel for that, so on the
/// device they make a round trip.
pub(super) fn take_signs(c: &Code, x: Run) {
    let on_host = |c: &Code, x: Run| {
        c.repeat(x.length, |c, i| c.store(x.field, c.sign(c.load(x.field, x.address(c, i))), x.address(c, i)));
    };
    if !c.library.on_device() {
        return on_host(c, x);
    }
    let bytes = c.mul(c.max(x.length, 0), x.field.bytes());
    let size = c.index(bytes);
    let first = c.emit(|e| e.allocate(size));
    device::download(c, first, x.first, bytes);
    on_host(c, Run { first, ..x });
    device::upload(c, x.first, first, bytes);
    c.emit(|e| e.free(first));
}
