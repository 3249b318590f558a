//! Tells the integer member of a tagged union from the bits of a float, and finds where such bits serve as a number.
//!
//! Both read a word as an integer and as a float. Only a union's is also given integers, or converted from one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::cells::CellId;
use super::digits::drops_digits;
use super::program::Operation;
use super::tbaa::{self, Scalar};
use super::vectors::sources;
use crate::llvm::{Op, Precision, Value};

/// The cells of floats in which the program keeps numbers too.
pub(super) struct Tagged(FxHashSet<CellId>);

impl Tagged {
    pub fn new(analysis: &Analysis<'_>) -> Tagged {
        let mut cells = FxHashSet::default();
        for instruction in analysis.program.instructions() {
            match instruction.op() {
                Some(Op::Store) if is_word(instruction.operand(0)) && may_be_number(instruction.operand(0)) => {
                    cells.extend(float_cells(analysis, instruction.operand(0), instruction.operand(1)))
                }
                Some(Op::SiToFp | Op::UiToFp) => {
                    let loads = sources(instruction.operand(0), false).into_iter().filter(|it| it.is(Op::Load));
                    cells.extend(loads.flat_map(|load| float_cells(analysis, load, load.operand(0))))
                }
                _ => {}
            }
        }
        Tagged(cells)
    }

    /// Whether a word comes from such a cell, or is chosen between a float and a number.
    pub fn may_give(&self, analysis: &Analysis<'_>, word: Value) -> bool {
        let is_tagged = |load: Value| float_cells(analysis, load, load.operand(0)).iter().any(|it| self.0.contains(it));
        let words = sources(word, false).into_iter().map(|it| if it.is(Op::BitCast) { it.operand(0) } else { it });
        may_be_number(word) || words.filter(|it| it.is(Op::Load)).any(is_tagged)
    }
}

fn is_word(value: Value) -> bool {
    matches!(value.ty().scalar().int_bits(), Some(32 | 64))
}

fn float_cells(analysis: &Analysis<'_>, value: Value, pointer: Value) -> Vec<CellId> {
    let bytes = Some(analysis.program.module.store_size(value.ty()));
    [Precision::Single, Precision::Double]
        .into_iter()
        .flat_map(|it| analysis.cells.float_cells(pointer, bytes, it))
        .collect()
}

fn may_be_number(word: Value) -> bool {
    sources(word, false).into_iter().any(|source| match source.op() {
        Some(Op::FpToSi | Op::FpToUi) => true,
        Some(Op::SExt) => !source.operand(0).is(Op::Trunc) && !source.operand(0).is(Op::BitCast),
        _ => false,
    })
}

/// Rough logarithms take the bits of a float for a number, and rough exponentials a number for the bits. Either would
/// have the derivative zero. Gives the conversions to blame, by the instructions that make the floats.
pub(super) fn conversions(analysis: &Analysis<'_>) -> FxHashMap<Value, Value> {
    let activity = &analysis.activity;
    let blame = |float: Value| match float.op()? {
        Op::SiToFp | Op::UiToFp if activity.matters(float) => {
            let word = linear_chain(float.operand(0)).take_while(|&step| !drops_digits(step)).last()?;
            is_surely_varied_float(analysis, word).then_some((float, float))
        }
        Op::BitCast if float.ty().has_float() && activity.matters(float) && is_used_as_float(analysis, float) => {
            let steps: Vec<Value> = linear_chain(float.operand(0)).collect();
            let shifts = steps.iter().filter(|step| step.is(Op::Shl)).map(|step| constant(step.operand(1)));
            let is_exponent = shifts.sum::<Option<i64>>()? >= digits_of(float);
            let number = *steps.last().filter(|it| matches!(it.op(), Some(Op::FpToSi | Op::FpToUi)))?;
            (!is_exponent && activity.varied_by(number.operand(0)).is_some()).then_some((float, number))
        }
        _ => None,
    };
    analysis.program.instructions().filter_map(blame).collect()
}

fn constant(value: Value) -> Option<i64> {
    value.as_int().or_else(|| value.element(0)?.as_int())
}

fn digits_of(float: Value) -> i64 {
    if float.ty().scalar().precision() == Some(Precision::Single) { 23 } else { 52 }
}

/// An integer, and those of which it is a shifted, offset or masked copy.
fn linear_chain(integer: Value) -> impl Iterator<Item = Value> {
    const LONGEST: usize = 8;
    let earlier = |step: &Value| match step.op()? {
        Op::ZExt | Op::SExt | Op::Trunc => Some(step.operand(0)),
        Op::Sub if step.operand(0).is_constant() => Some(step.operand(1)),
        Op::Add | Op::Sub | Op::And | Op::Or | Op::Shl | Op::LShr | Op::AShr => {
            step.operand(1).is_constant().then(|| step.operand(0))
        }
        _ => None,
    };
    std::iter::successors(Some(integer), earlier).take(LONGEST)
}

/// What is merged, passed or read without a type may be a union's integer, even if LLVM calls it a float.
fn is_surely_varied_float(analysis: &Analysis<'_>, word: Value) -> bool {
    let (program, activity) = (&analysis.program, &analysis.activity);
    let is_typed = |load: Value| {
        let objects = analysis.origins.of(load.operand(0));
        // The request may show only the floats of a record, so the function has to step through them too.
        let is_dense = (1..=8).contains(&analysis.cells.behind(load.operand(0), None).period);
        let is_array = !objects.is_empty()
            && analysis.is_array_of_floats(load.operand(0))
            && (is_dense || objects.iter().all(|&it| analysis.is_flat_argument(it)));
        (is_array || matches!(tbaa::scalar(load), Some(Scalar::Real(_))))
            && objects.iter().any(|&it| activity.is_varied(it))
    };
    let is_float = |float: Value| match float.op() {
        Some(Op::Load) => is_typed(float),
        Some(Op::Phi | Op::Select) => true,
        Some(Op::BitCast | Op::ExtractValue | Op::ExtractElement) => false,
        Some(_) => !matches!(program.operation(float), Some(Operation::Call(_))),
        None => true,
    };
    match word.op() {
        Some(Op::Load) => is_word(word) && is_typed(word),
        Some(Op::BitCast) if word.operand(0).ty().has_float() => {
            let floats = sources(word.operand(0), false).into_iter().filter(|it| it.ty().has_float() && it.is_local());
            activity.varied_by(word.operand(0)).is_some() && { floats }.all(is_float)
        }
        _ => false,
    }
}

/// Not just moved, as a union's word is.
fn is_used_as_float(analysis: &Analysis<'_>, float: Value) -> bool {
    float.users().any(|user| match user.op() {
        Some(Op::Store) => {
            matches!(tbaa::scalar(user), Some(Scalar::Real(_))) || analysis.is_array_of_floats(user.operand(1))
        }
        Some(Op::Ret) => true,
        _ => matches!(analysis.program.operation(user), Some(Operation::Rule(_))),
    })
}
