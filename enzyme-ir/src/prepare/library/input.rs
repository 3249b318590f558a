//! Reading a number from text into a variable that may have a derivative.
//!
//! The library reads into a slot of its own, and an ordinary store ends the variable's old derivative. A failed
//! read may leave the variable as it was, so the slot starts out with a NaN that no text stands for.

use crate::analysis::externals::{self, External};
use crate::llvm::{Attribute, Builder, Function, Op, Place, Precision, Value};
use crate::prepare::copy;
use crate::rule::Rules;

/// The attribute of a call that reads into such slots.
const BUFFERED: &str = "enzyme.buffered";

pub(crate) fn buffer_input(function: Function, rules: &Rules) {
    let b = Builder::new(function.module());
    for call in function.instructions().filter(|call| call.is_call()).collect::<Vec<_>>() {
        let Some(callee) = call.called_function().filter(|it| !it.has_body() && it.ty() == call.call_type()) else {
            continue;
        };
        let targets = targets(call, callee, rules);
        if !targets.is_empty() && call.string_attribute(Place::Function, BUFFERED).is_none() {
            let reader = reader(call, callee, &targets);
            call.replace_uses(copy::call_instead(b.before(call), call, reader, &call.arguments()));
            call.erase();
        }
    }
}

/// Whether a call reads only text and integers into the program's variables, now that its floats have slots.
pub(crate) fn reads_no_floats(call: Value, kind: External) -> bool {
    let name = call.called_function().map(Function::name).unwrap_or_default();
    let is_integer =
        |start: &str| name.strip_prefix(start).is_some_and(|ty| ty.starts_with(|it| "bstijlmxy".contains(it)));
    match kind {
        External::Scan { first: first @ 1.. } if name.ends_with("scanf") => call
            .arguments()
            .get(first - 1)
            .and_then(|&format| text_of(format))
            .is_some_and(|it| !it.contains(['L', '$']) && !it.contains("ll")),
        _ => {
            ["_ZNSi3get", "_ZNSi7getline", "_ZStrsIcSt11char_traits"].iter().any(|start| name.starts_with(start))
                || ["_ZNSirsER", "_ZNSi10_M_extractI"].into_iter().any(is_integer)
        }
    }
}

/// The arguments that point to a `float` or a `double` which is read.
fn targets(call: Value, callee: Function, rules: &Rules) -> Vec<(usize, Precision)> {
    let found = match callee.name().as_str() {
        "_ZNSirsERf" | "_ZNSi10_M_extractIfEERSiRT_" => vec![(1, Precision::Single)],
        "_ZNSirsERd" | "_ZNSi10_M_extractIdEERSiRT_" => vec![(1, Precision::Double)],
        name if name.ends_with("scanf") => match externals::look_up(rules, callee) {
            Some(External::Scan { first: first @ 1.. }) if first <= call.arguments().len() => {
                let kinds = text_of(call.operand(first - 1)).map(|format| conversions(&format)).unwrap_or_default();
                (first..).zip(kinds).filter_map(|(index, kind)| Some((index, kind?))).collect()
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    let is_pointer = |index: usize| call.arguments().get(index).is_some_and(|argument| argument.ty().is_pointer());
    found.into_iter().filter(|&(index, _)| is_pointer(index)).collect()
}

fn text_of(address: Value) -> Option<String> {
    let bytes = address.is_read_only_global().then(|| address.initializer())??;
    let letter = |index| Some(char::from(bytes.element(index)?.as_int()? as u8)).filter(|&letter| letter != '\0');
    Some((0..bytes.ty().count()).map_while(letter).collect())
}

/// For each argument of a `scanf` format, its precision if it is a `float` or a `double`.
/// The list ends at the first argument that is given by its number.
fn conversions(format: &str) -> Vec<Option<Precision>> {
    let (mut rest, mut found) = (format, Vec::new());
    while let Some((_, after)) = rest.split_once('%') {
        let body = after.trim_start_matches(|letter: char| letter.is_ascii_digit() || "*'".contains(letter));
        let conversion = body.trim_start_matches(['h', 'j', 'l', 'L', 'm', 'q', 't', 'z']);
        let Some(letter) = conversion.chars().next().filter(|&letter| letter != '$') else { break };
        rest = &conversion[letter.len_utf8()..];
        if letter == '[' {
            // A bracket that comes first is a member of the set.
            let set = rest.strip_prefix('^').unwrap_or(rest);
            rest = set.strip_prefix(']').unwrap_or(set).split_once(']').map_or("", |(_, rest)| rest);
        }
        if letter != '%' && !after.starts_with('*') {
            found.push(match &body[..body.len() - conversion.len()] {
                "" if "aefgAEFG".contains(letter) => Some(Precision::Single),
                "l" if "aefgAEFG".contains(letter) => Some(Precision::Double),
                _ => None,
            });
        }
    }
    found
}

/// A function that takes the call's arguments. A stream may write and then throw.
fn reader(call: Value, callee: Function, targets: &[(usize, Precision)]) -> Function {
    let (module, b) = (callee.module(), Builder::new(callee.module()));
    let types: Vec<_> = call.arguments().into_iter().map(Value::ty).collect();
    let function = module.add_function("enzyme.read", call.ty().function(&types));
    function.make_internal();
    b.at_end(function.add_block("entry"));
    let (variables, mut arguments) = (function.parameters(), function.parameters());
    let unread = |precision: Precision| match precision {
        Precision::Single => b.i32(0x7f8a_5c31),
        _ => b.i64(0x7ff4_a5c3_1e96_d287),
    };
    for &(index, precision) in targets {
        arguments[index] = b.slot(module.float(precision));
        b.store(unread(precision), arguments[index]);
    }
    let deliver = || {
        for &(index, precision) in targets {
            let (number, unread) = (b.load(module.float(precision), arguments[index]), unread(precision));
            b.when(b.unequal(b.cast(Op::BitCast, number, unread.ty()), unread), || {
                _ = b.store(number, variables[index])
            });
        }
    };
    let result = if call.is(Op::Invoke) {
        let [returned, thrown] = ["returned", "thrown"].map(|name| function.add_block(name));
        function.copy_personality(call.function());
        let result = b.invoke(callee, &arguments, returned, thrown);
        b.at_end(thrown).clean_up(deliver);
        b.at_end(returned);
        result
    } else {
        b.call(callee, &arguments)
    };
    result.add_attribute(Place::Function, Attribute::string(module, BUFFERED, ""));
    deliver();
    b.ret(Some(result).filter(|result| !result.ty().is_void()));
    function
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_names_its_floats() {
        let (single, double) = (Some(Precision::Single), Some(Precision::Double));
        assert_eq!(conversions("%d %8lf%%f %*f %[^]%f] %Lf %g"), [None, double, None, None, single]);
        assert_eq!(conversions("%2$f %1$f"), []);
        assert_eq!(conversions("%le %"), [double]);
    }
}
