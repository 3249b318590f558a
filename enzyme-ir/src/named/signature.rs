//! Finding a function by the name that its programmer knows, and describing its parameters.

use super::Shape;
use crate::error::{Diagnostic, Error, Problem};
use crate::interface::usage;
use crate::llvm::{Function, Module, Place, TypeKind, clipped};

const MOST_NAMES_SHOWN: usize = 8;

/// A function whose arguments and result are numbers and pointers.
#[derive(Clone, Debug)]
pub struct Signature {
    /// Its name in the module.
    pub symbol: String,
    /// One for each parameter in the IR.
    pub parameters: Vec<Parameter>,
    /// What it returns.
    pub result: Shape,
}

/// A parameter of a [`Signature`].
#[derive(Clone, Debug)]
pub struct Parameter {
    /// As in the source, or else `arg1`, `arg2` and so on.
    pub name: String,
    /// A number or a pointer.
    pub shape: Shape,
    /// Without debug information: the one type that the function loads and stores through this pointer.
    pub accessed: Option<Shape>,
}

impl Signature {
    /// The function with this symbol or source name. None if the module defines no such function.
    pub fn find(module: &inkwell::module::Module<'_>, name: &str) -> Result<Option<Signature>, Error> {
        let module = Module::from_inkwell(module);
        let defined = || module.functions().filter(|function| function.has_body());
        let mut found: Vec<_> = defined().filter(|function| function.name() == name).collect();
        if found.is_empty() {
            found = defined().filter(|&function| is_called(function, name)).collect();
        }
        match found[..] {
            [] => Ok(None),
            [function] => Ok(Some(describe(function)?)),
            _ => {
                let message = format!("several functions are called `{}`", clipped(name, 200));
                let mut diagnostic = Diagnostic::new(Problem::InvalidRequest, message).help("name one in full");
                let shown = found.iter().take(MOST_NAMES_SHOWN);
                diagnostic.notes.extend(shown.map(|each| format!("`{}`, or {}", each.source_name(), each.name())));
                Err(diagnostic.into())
            }
        }
    }

    /// The short names of the functions that a module defines.
    pub fn names(module: &inkwell::module::Module<'_>) -> Vec<String> {
        let defined = Module::from_inkwell(module).functions().filter(|function| function.has_body());
        defined
            .map(|function| {
                function.description().and_then(|about| about.name()).unwrap_or_else(|| function.source_name())
            })
            .collect()
    }
}

fn is_called(function: Function, name: &str) -> bool {
    let (symbol, full, lower) = (function.name(), function.source_name(), name.to_lowercase());
    // `double ns::f<double>(double)` answers to `f`, `ns::f` and `f<double>`.
    let head = full.replace("(anonymous namespace)", "");
    let head = head.split('(').next().unwrap_or_default();
    let ends_with_name =
        |head: &str| head.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with([':', ' ']));
    let is_fortran =
        symbol == format!("{lower}_") || symbol.starts_with("_Q") && symbol.ends_with(&format!("P{lower}"));
    let is_described = || {
        let about = function.description().filter(|about| about.name().is_some_and(|known| known == lower));
        about.is_some_and(|about| about.is_fortran())
    };
    full == name
        || ends_with_name(head)
        || head.split('<').next().is_some_and(ends_with_name)
        || is_fortran
        || is_described()
}

fn describe(function: Function) -> Result<Signature, Diagnostic> {
    let refuse = |what: &str| {
        Diagnostic::new(Problem::Unsupported, format!("`{}` {what}", clipped(&function.source_name(), 200)))
            .help("name a function that calls it, and takes and returns only numbers and pointers")
    };
    let (value, about) = (function.value(), function.description());
    let is_fortran = about.is_some_and(|about| about.is_fortran());
    let sources = about.map(|about| about.types()).unwrap_or_default();
    let shape = |place: Place, ty, source: Option<_>| {
        let is_copied = ["byval", "sret"].iter().any(|name| value.has_attribute(place, name));
        let lowered = Shape::of_value(ty, value.has_attribute(place, "zeroext")).filter(|_| !is_copied)?;
        let Some(source) = source.flatten() else { return Some(lowered) };
        match (lowered, Shape::described(Some(source), 0).0) {
            (lowered @ Shape::Real(_), Shape::Real(_)) => Some(lowered),
            (Shape::Integer(_), source @ Shape::Integer(_)) => Some(source),
            // Fortran passes by reference.
            (Shape::Pointer(..), Shape::Array(element)) if is_fortran => Some(Shape::Pointer(element, false)),
            (Shape::Pointer(..), source) if is_fortran => Some(Shape::Pointer(Box::new(source), false)),
            (Shape::Pointer(..), source @ Shape::Pointer(..)) => Some(source),
            _ => None,
        }
    };
    if function.ty().is_variadic() {
        return Err(refuse("takes a variable number of arguments"));
    }
    let result = shape(Place::Result, function.ty().result(), sources.first().copied());
    let result = result.ok_or_else(|| refuse("returns a struct, an array or a complex number"))?;

    let names = function.parameter_names();
    let usages = if sources.len() > 1 { Vec::new() } else { usage::of(function) };
    let mut parameters = Vec::new();
    for (index, parameter) in function.parameters().into_iter().enumerate() {
        let shape = shape(Place::Parameter(index), parameter.ty(), sources.get(index + 1).copied());
        let shape = shape.ok_or_else(|| refuse("passes a struct or a complex number by value"))?;
        let known = names.iter().find(|(number, _)| *number == index + 1).map(|(_, name)| name.clone());
        let name = known.or(Some(parameter.name())).filter(|name| !name.is_empty());
        let accessed = usages.get(index).and_then(|usage| only_type(&usage.accessed));
        parameters.push(Parameter { name: name.unwrap_or_else(|| format!("arg{}", index + 1)), shape, accessed });
    }
    Ok(Signature { symbol: function.name(), parameters, result })
}

fn only_type(kinds: &[TypeKind]) -> Option<Shape> {
    match *kinds.first().filter(|first| kinds.iter().all(|kind| kind == *first))? {
        TypeKind::Float(precision) => Some(Shape::Real(precision)),
        // Floats are often moved as wider integers.
        TypeKind::Int(32) => Shape::integer(32, false),
        _ => None,
    }
}
