//! Inline assembly that can be said in IR: the empty kind, which hides values from the optimiser, and the few
//! single instructions in Eigen's headers.

use super::x86;
use crate::llvm::{Builder, Function, Op, Precision, Value};

/// The text calls them `$0`, `$1` and so on, outputs first.
#[derive(Default)]
struct Operands {
    /// What each holds at the start. An output has a value only if an input is tied to it.
    values: Vec<Option<Value>>,
    /// The outputs that make up the result.
    results: Vec<usize>,
    /// The outputs that go to memory, with their addresses.
    stores: Vec<(usize, Value)>,
}

impl Operands {
    fn new(call: Value, constraints: &str) -> Option<Operands> {
        let (mut arguments, mut all) = (call.arguments().into_iter(), Operands::default());
        for constraint in constraints.split(',').filter(|it| !it.is_empty() && !it.starts_with('~')) {
            let input = if constraint.starts_with('=') { None } else { Some(arguments.next()?) };
            if constraint.starts_with("=*") {
                all.stores.push((all.values.len(), arguments.next()?));
            } else if input.is_none() {
                all.results.push(all.values.len());
            } else if let Some(tied) =
                constraint.split('|').find_map(|it| it.trim_start_matches('%').parse::<usize>().ok())
            {
                *all.values.get_mut(tied)? = input;
            }
            all.values.push(input);
        }
        Some(all)
    }
}

pub(super) fn dissolve(function: Function) {
    let b = Builder::new(function.module());
    for call in function.instructions().filter(|instruction| instruction.is(Op::Call)).collect::<Vec<_>>() {
        let Some((text, constraints)) = call.callee().assembly() else { continue };
        let Some(operands) = Operands::new(call, &constraints) else { continue };
        b.before(call);
        let results = match &operands.results[..] {
            _ if is_blank(&text) => unchanged(&b, call, &operands),
            [_] if operands.stores.is_empty() && !constraints.contains('*') => {
                x86::instruction(&b, &text, &operands.values, call.ty()).map(|result| vec![result])
            }
            _ => None,
        };
        match results.as_deref() {
            None => continue,
            Some([]) => {}
            Some(&[only]) => call.replace_uses(only),
            Some(all) => call.replace_uses(b.assemble(call.ty(), all)),
        }
        if constraints.contains("~{memory}") && !b.module.is_device() {
            b.compiler_fence();
        }
        call.erase();
    }
}

/// Each output is the input that it shares a place with. None if one is whatever a register holds.
fn unchanged(b: &Builder, call: Value, operands: &Operands) -> Option<Vec<Value>> {
    let wanted = |place: usize| if operands.results.len() == 1 { call.ty() } else { call.ty().member(place as u64) };
    let input = |(place, &output): (usize, &usize)| operands.values[output].filter(|it| it.ty() == wanted(place));
    let results: Vec<Value> = operands.results.iter().enumerate().map(input).collect::<Option<_>>()?;
    for &(output, address) in &operands.stores {
        operands.values[output].into_iter().for_each(|value| _ = b.store(hidden(b, value), address).aligned(1));
    }
    Some(results.into_iter().map(|value| hidden(b, value)).collect())
}

fn is_blank(text: &str) -> bool {
    let is_comment = |line: &str| {
        let is_closed = line.starts_with("/*") && line.find("*/") == Some(line.len() - 2);
        line.is_empty() || line.starts_with('#') || line.starts_with("//") || is_closed
    };
    text.lines().map(str::trim).all(is_comment)
}

/// Compensated sums rely on such assembly to stop `-ffast-math` from cancelling their terms.
fn hidden(b: &Builder, value: Value) -> Value {
    match value.ty().precision() {
        Some(Precision::Single | Precision::Double) => {
            b.call_intrinsic("llvm.arithmetic.fence", &[value.ty()], &[value])
        }
        _ => value,
    }
}
