//! Optimising a module before it is differentiated, without losing the calls that rules apply to.

use crate::llvm::{Function, Module, Place, Value};
use crate::prepare::has_rule;
use crate::prepare::marks::INACTIVE;
use crate::rule::Rules;

/// The attributes that [`pin`] has added, by the name of their function, since a pass may remove that.
#[derive(Debug)]
pub struct Pinned(Vec<(String, &'static str)>);

/// Keeps optimisers from inlining or rewriting the functions that have a rule or a registration,
/// and from dropping the registrations.
pub fn pin(module: &inkwell::module::Module<'_>, rules: &Rules) -> Pinned {
    let module = Module::from_inkwell(module);
    let is_registration = |global: &Value| global.name().contains("__enzyme_") && global.initializer().is_some();
    let registrations: Vec<_> = module.globals().filter(is_registration).collect();
    let named = |value: Value| if value.ty().is_aggregate() { value.operands().collect() } else { vec![value] };
    let entries = registrations.iter().filter_map(|global| global.initializer()).flat_map(named);
    let registered: Vec<_> = entries.filter_map(|entry| entry.unaliased().as_function()).collect();

    let must_stay = |function: &Function| {
        let value = function.value();
        let is_inactive = || value.string_attribute(Place::Function, INACTIVE).is_some();
        // A header's wrapper of this kind may have no definition to call.
        let must_go = || value.is_defined_elsewhere() && value.has_attribute(Place::Function, "alwaysinline");
        function.has_body()
            && (registered.contains(function) || is_inactive() || has_rule(rules, *function))
            && !must_go()
    };
    let functions: Vec<_> = module.functions().filter(must_stay).map(Function::value).collect();
    let internal = functions.iter().copied().filter(|function| function.is_internal());
    module.keep(&internal.chain(registrations).collect::<Vec<_>>());

    Pinned::of(functions)
}

impl Pinned {
    /// Makes every call of these functions last, and hides from its caller what their bodies do.
    pub(crate) fn of(functions: impl IntoIterator<Item = Value>) -> Pinned {
        let mut added = Vec::new();
        for function in functions {
            // rustc and `flatten` put the attribute on each call, where it overrules the callee's `noinline`.
            let calls = function.users().filter(|user| user.is_call() && user.callee() == function);
            calls.chain([function]).for_each(|holder| holder.remove_attribute(Place::Function, "alwaysinline"));
            // With `nobuiltin`, LLVM concludes nothing from the body, such as that it returns its argument.
            for attribute in ["noinline", "nobuiltin"] {
                if !function.has_attribute(Place::Function, attribute) {
                    added.push((function.mark(Place::Function, &[attribute]).name(), attribute));
                }
            }
        }
        Pinned(added)
    }

    /// Lets them be inlined again, once every derivative has been made.
    pub fn release(self, module: &inkwell::module::Module<'_>) {
        for (name, attribute) in self.0 {
            if let Some(function) = Module::from_inkwell(module).function(&name) {
                function.value().remove_attribute(Place::Function, attribute);
            }
        }
    }
}

/// Optimises as far as helps differentiation: loops are neither vectorised nor unrolled.
pub fn simplify(module: &inkwell::module::Module<'_>) {
    Module::from_inkwell(module).simplify();
}
