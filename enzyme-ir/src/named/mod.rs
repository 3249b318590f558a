//! Derivatives that C can call by name.
//!
//! An entry is a new function that holds a request, so the module's registrations and hints apply to it as to any other.

mod shape;
mod signature;

pub use self::shape::Shape;
pub use self::signature::{Parameter, Signature};
use crate::error::{Diagnostic, Error, Problem};
use crate::interface::{copy_convention, copy_target_options};
use crate::llvm::{Builder, Function, Module, Op, Place, Value, clipped};
use crate::request::Mode;

/// A function that returns what the original does.
///
/// Each varied parameter is followed by its shadow. In reverse mode that of a float is a pointer, to which its
/// adjoint is added. In forward mode a last pointer gets the tangent of a float result.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// The original.
    pub signature: &'a Signature,
    /// The new symbol.
    pub name: &'a str,
    /// None if it only calls the original.
    pub mode: Option<Mode>,
    /// For each parameter of the original, whether it has a derivative.
    pub varied: &'a [bool],
}

impl Entry<'_> {
    /// Its own parameters, by name.
    pub fn parameters(&self) -> Vec<(String, Shape)> {
        let pointer_to = |shape: &Shape| Shape::Pointer(Box::new(shape.clone()), false);
        let mut all = Vec::new();
        for (index, Parameter { name, shape, .. }) in self.signature.parameters.iter().enumerate() {
            all.push((name.clone(), shape.clone()));
            let shadow = match (shape, self.mode) {
                _ if !self.is_varied(index) => continue,
                (Shape::Real(_), Some(Mode::Reverse)) => pointer_to(shape),
                (Shape::Pointer(target, _), Some(Mode::Reverse)) => writable(target),
                _ => shape.clone(),
            };
            all.push((format!("d_{name}"), shadow));
        }
        all.extend(self.has_result_tangent().then(|| ("d_result".into(), pointer_to(&self.signature.result))));
        all
    }

    fn is_varied(&self, index: usize) -> bool {
        self.mode.is_some() && self.varied[index]
    }

    fn has_result_tangent(&self) -> bool {
        self.mode == Some(Mode::Forward) && matches!(self.signature.result, Shape::Real(_))
    }

    /// Defines it in the module that the signature came from. Its request has yet to be lowered.
    pub fn add_to(&self, module: &inkwell::module::Module<'_>) -> Result<(), Error> {
        let module = Module::from_inkwell(module);
        let target = module.function(&self.signature.symbol).expect("the signature is of this module");
        let (entry, places) = self.declare(target)?;
        let b = Builder::new(module);
        b.at_end(entry.add_block("entry"));
        let given = entry.parameters();
        let result = match self.mode {
            Some(mode) => self.request(&b, mode, target, &given, &places),
            None => {
                let call = b.call(target, &given);
                copy_convention(target, call);
                Some(call).filter(|call| !call.ty().is_void())
            }
        };
        b.ret(result);
        Ok(())
    }

    /// The entry without a body, and the place of each of the original's parameters among its own.
    fn declare(&self, target: Function) -> Result<(Function, Vec<usize>), Diagnostic> {
        let (module, mut types, mut places) = (target.module(), Vec::new(), Vec::new());
        for (index, ty) in target.ty().parameters().into_iter().enumerate() {
            places.push(types.len());
            types.push(ty);
            types.extend(
                self.is_varied(index).then(|| if self.mode == Some(Mode::Reverse) { module.pointer() } else { ty }),
            );
        }
        types.extend(self.has_result_tangent().then(|| module.pointer()));
        let ty = target.ty().result().function(&types);

        // The source may declare it, and call it.
        let entry = module.declare(self.name, ty);
        if entry.name() != self.name || entry.has_body() || entry.ty() != ty {
            let message = format!("the program has another `{}`", clipped(self.name, 200));
            return Err(Diagnostic::new(Problem::InvalidRequest, message).help("give the derivative another name"));
        }
        entry.clear_metadata();
        copy_target_options(target, entry);
        let moved = places.iter().enumerate().map(|(old, &new)| (Place::Parameter(old), Place::Parameter(new)));
        for (old, new) in moved.chain([(Place::Result, Place::Result)]) {
            let extensions = ["zeroext", "signext"].into_iter().filter_map(|name| target.value().attribute(old, name));
            extensions.for_each(|attribute| entry.value().add_attribute(new, attribute));
        }
        Ok((entry, places))
    }

    /// Emits the request, stores the derivatives that it returns, and gives the original's result.
    fn request(&self, b: &Builder, mode: Mode, target: Function, given: &[Value], places: &[usize]) -> Option<Value> {
        let (module, result) = (b.module, target.ty().result());
        let marker = |name: &str| module.global(name).unwrap_or_else(|| module.add_global(name, module.int(32).zero()));
        let mut arguments = vec![target.value()];
        // Each derivative that comes back by value, with where it goes.
        let mut outputs = Vec::from_iter(given.last().filter(|_| self.has_result_tangent()).map(|&to| (result, to)));
        for (index, &place) in places.iter().enumerate() {
            let value = given[place];
            if !self.is_varied(index) {
                arguments.extend([marker("enzyme_const"), value]);
            } else if mode == Mode::Reverse && !value.ty().is_pointer() {
                arguments.extend([marker("enzyme_out"), value]);
                outputs.push((value.ty(), given[place + 1]));
            } else {
                arguments.extend([marker("enzyme_dup"), value, given[place + 1]]);
            }
        }
        let primal = Some(result).filter(|result| !result.is_void());
        arguments.extend(primal.map(|_| marker("enzyme_primal_return")));
        arguments.extend(primal.filter(|ty| !ty.has_float()).map(|_| marker("enzyme_const_return")));

        let members: Vec<_> = primal.into_iter().chain(outputs.iter().map(|&(ty, _)| ty)).collect();
        let kind = if mode == Mode::Reverse { "__enzyme_autodiff" } else { "__enzyme_fwddiff" };
        let returned = if members.is_empty() { module.void() } else { module.structure(&members) };
        let returned = b.call_symbol(&format!("{kind}.{}", self.name), returned, &arguments);
        for ((ty, to), index) in outputs.into_iter().zip(u64::from(primal.is_some())..) {
            let derivative = b.extract(returned, index);
            let is_added = mode == Mode::Reverse;
            b.store(if is_added { b.binary(Op::FAdd, b.load(ty, to), derivative) } else { derivative }, to);
        }
        primal.map(|_| b.extract(returned, 0))
    }
}

/// A pointer to the shadow of `target`. Reverse mode writes there, even if the original only reads.
fn writable(target: &Shape) -> Shape {
    match target {
        Shape::Pointer(inner, _) => Shape::Pointer(Box::new(writable(inner)), true),
        _ => Shape::Pointer(Box::new(target.clone()), false),
    }
}
