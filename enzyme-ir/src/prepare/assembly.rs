//! Inline assembly without instructions, which programs use to hide values from the optimiser.

use crate::llvm::{Builder, Function, Op, Precision, Value};

/// An operand of inline assembly that it writes.
enum Output {
    /// A member of the result, by its place.
    Result(usize),
    /// The memory behind an argument.
    Memory(Value),
}

/// Each output becomes the input that it shares a place with.
pub(super) fn dissolve_empty(function: Function) {
    let b = Builder::new(function.module());
    for call in function.instructions().filter(|instruction| instruction.is(Op::Call)).collect::<Vec<_>>() {
        let Some((_, constraints)) = call.callee().assembly().filter(|(text, _)| is_blank(text)) else { continue };
        let Some((results, stores)) = moves(call, &constraints) else { continue };
        b.before(call);
        stores.into_iter().for_each(|(value, address)| _ = b.store(hidden(&b, value), address).aligned(1));
        if constraints.contains("~{memory}") && !b.module.is_device() {
            b.compiler_fence();
        }
        match results.into_iter().map(|value| hidden(&b, value)).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => call.replace_uses(only),
            ref all => call.replace_uses(b.assemble(call.ty(), all)),
        }
        call.erase();
    }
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

type Stores = Vec<(Value, Value)>;

/// The members of the result, and the values that go to memory. None if it gives whatever a register holds.
fn moves(call: Value, constraints: &str) -> Option<(Vec<Value>, Stores)> {
    let (mut arguments, mut outputs) = (call.arguments().into_iter(), Vec::new());
    let (mut results, mut stores) = (Vec::new(), Vec::new());
    for constraint in constraints.split(',').filter(|constraint| !constraint.is_empty() && !constraint.starts_with('~'))
    {
        if constraint.starts_with("=*") {
            outputs.push(Output::Memory(arguments.next()?));
        } else if constraint.starts_with('=') {
            outputs.push(Output::Result(results.len()));
            results.push(None);
        } else {
            let input = arguments.next()?;
            let tied = constraint.split('|').find_map(|choice| choice.trim_start_matches('%').parse::<usize>().ok());
            match tied.and_then(|place| outputs.get(place)) {
                Some(&Output::Result(place)) => results[place] = Some(input),
                Some(&Output::Memory(address)) => stores.push((input, address)),
                None => {}
            }
        }
    }
    let results: Vec<Value> = results.into_iter().collect::<Option<_>>()?;
    let wanted = |place: usize| if results.len() == 1 { call.ty() } else { call.ty().member(place as u64) };
    let fits = results.iter().enumerate().all(|(place, result)| result.ty() == wanted(place));
    fits.then_some((results, stores))
}
