//! What a program marks for differentiation: inactive code, and counts that grow with each derivative.

use super::copy;
use crate::llvm::{Attribute, Builder, Function, Op, Place, Value};
use crate::runtime::helper;

/// The attribute or metadata of a function, a call, an instruction or a global without derivative.
pub(crate) const INACTIVE: &str = "enzyme_inactive";
const ITERATION: &str = "enzyme.iteration";

pub(crate) fn make_inactive(function: Function) {
    function.value().add_attribute(Place::Function, Attribute::string(function.module(), INACTIVE, ""));
}

/// A call that gives its first argument, but which differentiation does not look into.
fn first_of(b: &Builder, name: &str, arguments: &[Value]) -> Value {
    let (ty, types) = (arguments[0].ty(), arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>());
    let function = helper(b.module, &format!("{name}.{ty}"), ty.function(&types), |b, parameters| {
        b.function().value().mark(Place::Function, &["memory", "willreturn", "speculatable"]);
        make_inactive(b.function());
        b.ret(Some(parameters[0]));
    });
    b.call(function, arguments)
}

/// The same value, without a derivative of any order.
pub(crate) fn constant(b: &Builder, value: Value) -> Value {
    first_of(b, "enzyme.without_derivative", &[value])
}

/// `count`, plus `step` for each time that the code is differentiated.
pub(crate) fn iteration(b: &Builder, count: Value, step: Value) -> Value {
    first_of(b, ITERATION, &[count, step])
}

/// Spells the marks of a fresh copy out, since inlining and simplifying would drop them.
pub(super) fn apply(copy: Function) {
    let b = Builder::new(copy.module());
    for instruction in copy.instructions().collect::<Vec<_>>() {
        let callee = instruction.called_function();
        if callee.is_some_and(|callee| callee.name().starts_with(ITERATION)) {
            instruction.set_operand(0, b.before(instruction).add(instruction.operand(0), instruction.operand(1)));
        }
        let has_attribute = |value: Value| value.string_attribute(Place::Function, INACTIVE).is_some();
        let is_marked = instruction.metadata(INACTIVE).is_some()
            || callee.is_some_and(|callee| callee.value().metadata(INACTIVE).is_some() || has_attribute(instruction));
        if is_marked && !callee.is_some_and(|callee| has_attribute(callee.value())) {
            deactivate(&b, instruction, callee);
        }
    }
}

fn deactivate(b: &Builder, instruction: Value, callee: Option<Function>) {
    let is_plain = |callee: &Function| {
        callee.intrinsic_name().is_none() && !callee.ty().is_variadic() && callee.ty() == instruction.call_type()
    };
    if let Some(callee) = callee.filter(is_plain) {
        let wrapper = copy::caller_of(callee);
        wrapper.value().named(&format!("{}.inactive", callee.name()));
        wrapper.value().remove_string_attribute(Place::Function, "enzyme_math");
        make_inactive(wrapper);
        return instruction.set_callee(wrapper);
    }
    let is_number = |value: Value| value.ty().has_float() && !value.ty().has_pointer();
    if instruction.is(Op::Store) && is_number(instruction.operand(0)) {
        instruction.set_operand(0, constant(b.before(instruction), instruction.operand(0)));
    }
    let next = if instruction.is(Op::Phi) { instruction.block().first_ordinary() } else { instruction.next() };
    if let Some(next) = next.filter(|_| is_number(instruction)) {
        let call = constant(b.before(next), instruction);
        instruction.replace_uses(call);
        call.set_operand(0, instruction);
    }
}
