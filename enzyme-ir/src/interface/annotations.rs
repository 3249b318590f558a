//! The `__enzyme_*` calls that ask for no derivative: they state a fact, or stand for a plain value.

use super::split::BUFFER_BYTES;
use super::{Report, invalid, shown};
use crate::llvm::{Attribute, Builder, Function, Module, Op, Place, Precision, Value};
use crate::prepare::marks;
use crate::request::Content;
use crate::rule::{Access, Effects, Element, Emitter, Pullback, Role, Rule, RuleError, RuleInfo, Rules, Site};

/// The start of the names of the functions that carry a type hint until all requests are lowered.
const HINT: &str = "enzyme.holds.";
/// Of a longer array of pointers, only this many are named.
const MOST_POINTERS: u64 = 256;

#[derive(Clone, Copy)]
enum Annotation {
    Holds(Content),
    Constant,
    Iteration,
    TapeSize,
    ShadowOfFunction,
}

const NAMES: [(&str, Annotation); 8] = [
    ("__enzyme_double", Annotation::Holds(Content::Real(Precision::Double))),
    ("__enzyme_float", Annotation::Holds(Content::Real(Precision::Single))),
    ("__enzyme_integer", Annotation::Holds(Content::Integer(1))),
    ("__enzyme_pointer", Annotation::Holds(Content::Pointer)),
    ("__enzyme_ignore_derivatives", Annotation::Constant),
    ("__enzyme_iter", Annotation::Iteration),
    ("__enzyme_augmentsize", Annotation::TapeSize),
    ("__enzyme_virtualreverse", Annotation::ShadowOfFunction),
];

/// Replaces each such call. Gives the rules with those for the type hints.
pub(super) fn translate(module: Module, mut rules: Rules, report: &mut Report) -> Rules {
    let b = Builder::new(module);
    for function in module.functions().collect::<Vec<_>>() {
        let name = function.name();
        let Some((_, annotation)) = NAMES.into_iter().find(|(text, _)| name.contains(text)) else { continue };
        let is_call =
            |user: &Value| user.called_function() == Some(function) && !user.arguments().contains(&function.value());
        for call in function.value().users().filter(is_call).collect::<Vec<_>>() {
            match replacement(b.before(call), call, annotation, &mut rules) {
                Ok(Some(value)) if call.is_used() => call.replace_uses(value),
                Ok(_) => {}
                Err(needs) => report.error(invalid(format!("`{}` takes {needs}", shown(function))).at(
                    "in",
                    call.function(),
                    call,
                )),
            }
            erase_call(&b, call);
        }
        if !function.value().is_used() {
            function.erase();
        }
    }
    rules
}

/// An invoke keeps its edges, so that the phis behind them stay valid.
fn erase_call(b: &Builder, call: Value) {
    if call.is(Op::Invoke) {
        let nothing = b.module.intrinsic("llvm.donothing", &[]).expect("LLVM has llvm.donothing");
        b.at_end(call.block()).invoke(nothing, &[], call.successors()[0], call.successors()[1]);
    }
    call.erase();
}

/// The call's value, or what its arguments should have been.
fn replacement(
    b: &Builder,
    call: Value,
    annotation: Annotation,
    rules: &mut Rules,
) -> Result<Option<Value>, &'static str> {
    let (ty, arguments) = (call.ty(), call.arguments());
    let is_int = |value: Value| value.ty().int_bits().is_some();
    match (annotation, &arguments[..]) {
        (Annotation::Holds(content), &[pointer, ref rest @ ..])
            if pointer.ty() == b.module.pointer() && rest.len() < 2 =>
        {
            let bytes = rest.first().map_or(Some(content.bytes() as i64), |bytes| bytes.as_int());
            let bytes = bytes.and_then(|bytes| u32::try_from(bytes).ok()).ok_or("a constant size below 4 GiB")?;
            state_type(b, pointer, content, bytes.into(), rules);
            Ok((!ty.is_void()).then(|| ty.zero()))
        }
        (Annotation::Holds(_), _) => Err("a pointer, and then at most a size"),
        (Annotation::Constant, &[value]) if value.ty() == ty && !ty.has_pointer() => {
            Ok(Some(marks::constant(b, value)))
        }
        // A variadic call has widened it.
        (Annotation::Constant, &[value]) if [value.ty(), ty].iter().all(|ty| ty.has_float() && ty.count() == 0) => {
            Ok(Some(marks::constant(b, super::convert_float(b, value, ty))))
        }
        (Annotation::Constant, _) => Err("one number and returns it; pointers and large structs are not supported"),
        (Annotation::Iteration, &[count, step]) if is_int(count) && is_int(step) && is_int(call) => {
            Ok(Some(marks::iteration(b, b.resize(count, ty, true), b.resize(step, ty, true))))
        }
        (Annotation::Iteration, _) => Err("two integers, and returns one"),
        (Annotation::TapeSize, [_, ..]) if is_int(call) => Ok(Some(ty.int(BUFFER_BYTES))),
        (Annotation::TapeSize, _) => Err("a function and its markers, and returns an integer"),
        // Derivatives go by the program's own function pointers, and never call a shadow.
        (Annotation::ShadowOfFunction, &[pointer]) if pointer.ty() == ty => Ok(Some(pointer)),
        (Annotation::ShadowOfFunction, _) => Err("one pointer, and returns one"),
    }
}

fn state_type(b: &Builder, pointer: Value, content: Content, bytes: u64, rules: &mut Rules) {
    let hint = |name: &str, argument: Value| {
        let function = b.module.declare(&format!("{HINT}{name}"), b.module.void().function(&[argument.ty()]));
        function.value().mark(Place::Function, &["nounwind"]).mark(Place::Parameter(0), &["readonly"]);
        b.call(function, &[argument]);
        function
    };
    let (element, size) = match content {
        Content::Real(precision) => (Element::Real(precision), precision.bytes()),
        Content::Integer(_) => {
            let size = 1 << bytes.trailing_zeros().min(3);
            (Element::Integer(size as u32), size)
        }
        // Rules have no pointers in memory, but a load shows the same.
        Content::Pointer => {
            for index in 0..(bytes / 8).min(MOST_POINTERS) {
                let function =
                    hint("pointer", b.load(pointer.ty(), b.offset(pointer, b.i64(8 * index as i64))).aligned(1));
                marks::make_inactive(function);
                function.value().add_attribute(Place::Function, Attribute::new(b.module, "memory", 0b1100));
            }
            return;
        }
    };
    let symbol = hint(&format!("{element:?}.{bytes}"), pointer).name();
    if rules.find(&symbol).is_none() {
        let role = Role::Memory { element, count: Some((bytes / size) as u32), access: Access::Read };
        *rules = std::mem::take(rules).with(Holds { symbol, role });
    }
}

/// A routine that does nothing, but is said to read memory of one type.
struct Holds {
    symbol: String,
    role: Role,
}

impl Rule for Holds {
    fn info(&self) -> RuleInfo {
        RuleInfo::new("type hint")
    }

    fn symbols(&self) -> Vec<String> {
        vec![self.symbol.clone()]
    }

    fn effects(&self, _: &Site) -> Result<Effects, RuleError> {
        Ok(Effects::new(vec![self.role], false))
    }

    fn forward(&self, _: &mut Emitter<'_>) -> Result<(), RuleError> {
        Ok(())
    }

    fn reverse(&self, _: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        Ok(Box::new(|_| Ok(())))
    }
}

/// Takes the type hints out of the program and its derivatives.
pub(super) fn remove(module: Module) {
    let hints: Vec<Function> = module.functions().filter(|function| function.name().starts_with(HINT)).collect();
    let b = Builder::new(module);
    for hint in hints {
        hint.value().users().collect::<Vec<_>>().into_iter().for_each(|call| erase_call(b.before(call), call));
        hint.erase();
    }
}
