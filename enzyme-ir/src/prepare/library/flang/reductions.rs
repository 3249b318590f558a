//! The intrinsics that compute with real and complex arrays. Sums are taken in the order of the elements.

use super::arrays::{Array, Dim, require};
use super::elements::Element;
use super::transformations::{with, without};
use super::{Call, Emitted, MISFIT, Obstacle, Routine, routine};
use crate::llvm::{Builder, Op, Precision, RealPredicate, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reduction {
    Sum,
    Product,
    Maximum,
    Minimum,
    Norm,
}

pub(super) fn find(name: &str) -> Option<Routine> {
    use Reduction::*;
    // The routines for complex numbers give their result through a pointer, and are called `Cpp...`.
    let (first, name) = name.strip_prefix("Cpp").map_or((0, name), |rest| (1, rest));
    let only = |types: &str| Some(split_type(types).filter(|(_, rest)| rest.is_empty())?.0);
    let is_wanted = |element: &Element| matches!((element, first), (Element::Real(_), 0) | (Element::Complex(_), 1));
    if let Some(types) = name.strip_prefix("Matmul") {
        let (is_transposed, types) = types.strip_prefix("Transpose").map_or((false, types), |rest| (true, rest));
        let (left, rest) = split_type(types)?;
        let right = only(rest)?;
        let result = wider(&left, &right)?;
        return routine("ppp", move |call| multiply(call, [&result, &left, &right], is_transposed));
    }
    if let Some(types) = name.strip_prefix("DotProduct") {
        let element = only(types).filter(is_wanted)?;
        return routine(["pp", "ppp"][first], move |call| dot_product(call, first, &element));
    }
    let stems = [("Sum", Sum), ("Product", Product), ("Maxval", Maximum), ("Minval", Minimum), ("Norm2", Norm)];
    let (rest, reduction) = stems.into_iter().find_map(|(stem, each)| Some((name.strip_prefix(stem)?, each)))?;
    if rest == "Dim" {
        return routine(if reduction == Norm { "ppi" } else { "ppipip" }, move |call| reduce_along(call, reduction));
    }
    let element = only(&rest.replace('_', "Real")).filter(is_wanted)?;
    let shape = if reduction == Norm { "p" } else { ["ppiip", "pppiip"][first] };
    routine(shape, move |call| {
        let array = call.array(first, &element)?;
        let mask = mask(call, reduction, first + 4, &array)?;
        give(call, &element, reduce(call.b, reduction, &array, mask.as_ref()))
    })
}

/// Reads a type such as `Real8` from the start of a name.
pub(super) fn split_type(name: &str) -> Option<(Element, &str)> {
    let categories = [("Integer", 0), ("Real", 2), ("Complex", 3)];
    let (rest, category) =
        categories.into_iter().find_map(|(word, category)| Some((name.strip_prefix(word)?, category)))?;
    let (kind, rest) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
    Some((Element::from_code(Element::code(category, kind.parse().ok()?)?), rest))
}

fn precision(element: &Element) -> Option<Precision> {
    if let Element::Real(precision) | Element::Complex(precision) = element { Some(*precision) } else { None }
}

fn wider(left: &Element, right: &Element) -> Option<Element> {
    let precision = precision(left).into_iter().chain(precision(right)).max_by_key(|&precision| precision as u8)?;
    let is_complex = [left, right].iter().any(|element| matches!(element, Element::Complex(_)));
    Some(if is_complex { Element::Complex(precision) } else { Element::Real(precision) })
}

/// The real part, and the imaginary one if there is any.
type Number = Vec<Value>;

/// Like the real routines, these work in double precision at least.
fn working_type(b: &Builder, element: &Element) -> Type {
    let own = precision(element).filter(|own| own.bytes() > 8);
    b.module.float(own.unwrap_or(Precision::Double))
}

fn parts(element: &Element) -> usize {
    if let Element::Complex(_) = element { 2 } else { 1 }
}

fn convert(b: &Builder, value: Value, to: Type) -> Value {
    match value.ty().precision().zip(to.precision()) {
        None => b.cast(Op::SiToFp, value, to),
        Some((from, wanted)) if from == wanted => value,
        Some((from, wanted)) => b.cast(if (from as u8) < wanted as u8 { Op::FpExt } else { Op::FpTrunc }, value, to),
    }
}

fn load(b: &Builder, element: &Element, address: Value, ty: Type) -> Number {
    let unit = element.unit(b.module);
    (0..parts(element)).map(|part| convert(b, b.load(unit, b.index(unit, address, b.i64(part as i64))), ty)).collect()
}

fn store(b: &Builder, element: &Element, address: Value, number: &[Value]) {
    let unit = element.unit(b.module);
    number
        .iter()
        .zip(0..)
        .for_each(|(&part, at)| _ = b.store(convert(b, part, unit), b.index(unit, address, b.i64(at))));
}

fn give(call: &Call<'_>, element: &Element, number: Number) -> Emitted {
    if let [real] = number[..] {
        return Ok(Some(convert(call.b, real, element.unit(call.b.module))));
    }
    store(call.b, element, call.parameters[0], &number);
    Ok(None)
}

fn sum(b: &Builder, left: &[Value], right: &[Value]) -> Number {
    let add = |(index, &part): (usize, &Value)| right.get(index).map_or(part, |&other| b.binary(Op::FAdd, part, other));
    left.iter().enumerate().map(add).collect()
}

fn product(b: &Builder, left: &[Value], right: &[Value]) -> Number {
    let times = |x, y| b.binary(Op::FMul, x, y);
    match (left, right) {
        (&[scale], other) | (other, &[scale]) => other.iter().map(|&part| times(scale, part)).collect(),
        _ => vec![
            b.binary(Op::FSub, times(left[0], right[0]), times(left[1], right[1])),
            b.binary(Op::FAdd, times(left[0], right[1]), times(left[1], right[0])),
        ],
    }
}

/// Updates `start` for each of the array's subscripts that the mask selects.
fn fold(
    b: &Builder,
    array: &Array,
    mask: Option<&Array>,
    start: &[Value],
    step: &dyn Fn(&[Value], &[Value]) -> Number,
) -> Number {
    let slots: Vec<Value> = start.iter().map(|part| b.slot(part.ty())).collect();
    let get = || slots.iter().map(|&slot| b.load(slot.allocated_type(), slot)).collect::<Number>();
    let set = |number: &[Value]| number.iter().zip(&slots).for_each(|(&part, &slot)| _ = b.store(part, slot));
    set(start);
    array.each(b, &|at| b.when(mask.map_or(b.bool(true), |mask| mask.is_true(b, at)), || set(&step(&get(), at))));
    get()
}

fn reduce(b: &Builder, reduction: Reduction, array: &Array, mask: Option<&Array>) -> Number {
    use RealPredicate::*;
    let (element, ty) = (&array.element, working_type(b, &array.element));
    let run = |start: &[Value], step: &dyn Fn(&[Value], Number) -> Number| {
        fold(b, array, mask, start, &|total, at| step(total, load(b, element, array.at(b, at), ty)))
    };
    match reduction {
        Reduction::Sum => run(&[ty.zero(); 2][..parts(element)], &|total, next| sum(b, total, &next)),
        Reduction::Product => {
            run(&[ty.real(1.0), ty.zero()][..parts(element)], &|total, next| product(b, total, &next))
        }
        // The first of equal elements wins, and a NaN only if there is nothing else.
        Reduction::Maximum | Reduction::Minimum => {
            let huge = largest(b, element, ty);
            let (beats, start) =
                if reduction == Reduction::Maximum { (LLVMRealOGT, b.fneg(huge)) } else { (LLVMRealOLT, huge) };
            let found = run(&[start, b.bool(true)], &|best, next| {
                let is_vacant = b.binary(Op::Or, best[1], b.fcmp(LLVMRealUNO, best[0], best[0]));
                vec![
                    b.select(b.binary(Op::Or, is_vacant, b.fcmp(beats, next[0], best[0])), next[0], best[0]),
                    b.bool(false),
                ]
            });
            vec![found[0]]
        }
        // A scale that is one of three constants avoids overflow and underflow, and has no derivative.
        Reduction::Norm => {
            let power = |exponent: i32| ty.real(2f64.powi(exponent));
            let rough = run(&[ty.zero()], &|total, next| sum(b, total, &product(b, &next, &next)))[0];
            let if_small = b.select(b.fcmp(LLVMRealOLT, rough, power(-900)), power(600), power(0));
            let scale = [b.select(b.fcmp(LLVMRealOGT, rough, power(900)), power(-600), if_small)];
            let squares = run(&[ty.zero()], &|total, next| {
                let scaled = product(b, &next, &scale);
                sum(b, total, &product(b, &scaled, &scaled))
            })[0];
            let is_zero = b.fcmp(LLVMRealOEQ, squares, ty.zero());
            let root = b.call_intrinsic("llvm.sqrt", &[ty], &[b.select(is_zero, power(0), squares)]);
            vec![b.select(is_zero, ty.zero(), b.binary(Op::FDiv, root, scale[0]))]
        }
    }
}

/// `HUGE`, which is what an empty array has for its minimum.
fn largest(b: &Builder, element: &Element, ty: Type) -> Value {
    let digits = match precision(element) {
        Some(Precision::Extended) => "1.18973149535723176502e4932",
        Some(Precision::Quad) => "1.18973149535723176508575932662800702e4932",
        Some(Precision::Double) => return ty.real(f64::MAX),
        _ => return ty.real(f32::MAX.into()),
    };
    ty.decimal(digits).unwrap_or_else(|| convert(b, b.module.float(Precision::Double).real(f64::MAX), ty))
}

fn mask(call: &Call<'_>, reduction: Reduction, index: usize, array: &Array) -> Result<Option<Array>, Obstacle> {
    if reduction == Reduction::Norm {
        Ok(None)
    } else {
        call.optional(index, || call.integers(index, &[0, array.rank()]))
    }
}

/// The vector along `dim` at these subscripts of the other dimensions. A scalar stays one.
pub(super) fn line(b: &Builder, whole: &Array, dim: usize, subscripts: &[Value]) -> Array {
    let base = whole.at(b, &with(subscripts, dim, b.i64(0)));
    Array { base, dims: whole.dims.get(dim).copied().into_iter().collect(), ..whole.clone() }
}

fn reduce_along(call: &Call<'_>, reduction: Reduction) -> Emitted {
    let (b, element) = (call.b, call.element(&[1, 0])?);
    precision(&element).ok_or(MISFIT)?;
    let array = call.array(1, &element)?;
    let (dim, mask) = (call.dim(2, array.rank())?, mask(call, reduction, 5, &array)?);
    let result = call.result(&array, &without(&array.extents(), dim));
    result.each(b, &|subscripts| {
        let line = |whole: &Array| line(b, whole, dim, subscripts);
        let number = reduce(b, reduction, &line(&array), mask.as_ref().map(line).as_ref());
        store(b, &element, result.at(b, subscripts), &number);
    });
    Ok(None)
}

/// The sum of the products of two vectors.
fn inner(b: &Builder, result: &Element, left: &Array, right: &Array, conjugates: bool) -> Number {
    let ty = working_type(b, result);
    fold(b, left, None, &[ty.zero(); 2][..parts(result)], &|total, at| {
        let [mut x, y] = [left, right].map(|side| load(b, &side.element, side.at(b, at), ty));
        x.iter_mut().skip(1).filter(|_| conjugates).for_each(|part| *part = b.fneg(*part));
        sum(b, total, &product(b, &x, &y))
    })
}

/// The name gives only the type of the result; the vectors may be of narrower ones.
fn dot_product(call: &Call<'_>, first: usize, result: &Element) -> Emitted {
    let vector = |index: usize| match call.element(&[index])? {
        Element::Bytes => call.ranked(index, result, &[1]),
        Element::Record(_) | Element::Text => Err(MISFIT),
        own => call.ranked(index, &own, &[1]),
    };
    let (left, right) = (vector(first)?, vector(first + 1)?);
    require(call.b, left.has_shape_of(call.b, &right), "DOT_PRODUCT is given vectors of different sizes");
    give(call, result, inner(call.b, result, &left, &right, true))
}

fn multiply(call: &Call<'_>, [element, left, right]: [&Element; 3], is_transposed: bool) -> Emitted {
    let (b, mut left, right) = (call.b, call.ranked(1, left, &[1, 2])?, call.ranked(2, right, &[1, 2])?);
    if is_transposed {
        left.dims.reverse();
    }
    let (rows, across) = left.dims.split_at(left.rank() - 1);
    let (down, columns) = right.dims.split_at(1);
    require(b, b.equal(across[0].extent, down[0].extent), "MATMUL is given shapes that do not conform");
    let bytes = b.i64(element.bytes(b.module).ok_or(MISFIT)? as i64);
    let extents: Vec<Value> = rows.iter().chain(columns).map(|dim| dim.extent).collect();
    let result = call.result(&Array { element: element.clone(), bytes, ..left.clone() }, &extents);
    result.each(b, &|subscripts| {
        let line = |whole: &Array, fixed: &[Dim], at: &[Value], along: &[Dim]| {
            let base = Array { dims: fixed.to_vec(), ..whole.clone() }.at(b, at);
            Array { base, dims: along.to_vec(), ..whole.clone() }
        };
        let (row, column) = subscripts.split_at(rows.len());
        let number = inner(b, element, &line(&left, rows, row, across), &line(&right, columns, column, down), false);
        store(b, element, result.at(b, subscripts), &number);
    });
    Ok(None)
}
