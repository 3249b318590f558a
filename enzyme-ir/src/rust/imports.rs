//! Cuts a crate down to what its entries reach, and completes that with bodies from its libraries.
//!
//! Functions and constants can be copied. A static that can change must stay one: it is declared if the
//! linker can find it, and otherwise the code that uses it cannot be copied.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Remark, RustCrate, entries, statics};
use crate::error::{Diagnostic, Error, Problem};
use crate::llvm::{Attribute, Function, Module, Op, Place, Value, ValueKind, demangle};
use crate::rule::Rules;

/// The attribute of a function whose library exports it, so that a call can stand for the copy.
const EXPORTED: &str = "enzyme.exported";

/// A function that has neither a body nor a rule.
pub struct Missing {
    /// As the linker knows it.
    pub symbol: String,
    /// Whether its address is taken. If so, its lack may show only when the program runs.
    pub is_indirect: bool,
}

impl<'a, 'ctx> RustCrate<'a, 'ctx> {
    /// `own_names` are the names that `crate` stands for in the symbols of rules. The first is the crate's own.
    pub fn new(module: inkwell::module::Module<'ctx>, rules: &'a Rules, own_names: &'a [String]) -> Self {
        let whole = Module::from_inkwell(&module);
        // The program's allocator and panic handler may be defined here, and are not to be copied.
        let is_runtime = |function: &Function| function.has_body() && function.source_name().starts_with("__rustc::");
        let candidates = whole.functions().filter(|function| function.name().contains("__rustc"));
        candidates.filter(is_runtime).collect::<Vec<_>>().into_iter().for_each(Function::replace_by_declaration);
        let exports: Vec<_> = entries(whole).collect();
        let is_at_root = |global: &Value| statics::path_of(*global, own_names).is_some_and(|path| !path.contains("::"));
        let at_root: Vec<Value> = whole.globals().filter(is_at_root).collect();
        let mut paths: FxHashMap<_, _> =
            at_root.iter().filter_map(|&global| Some((global.name(), statics::path_of(global, own_names)?))).collect();
        at_root.iter().copied().filter(|global| !global.is_read_only_global()).for_each(Value::drop_initializer);
        statics::share(whole, |global| global.exposure().1 || at_root.contains(&global));
        loosen(whole, |variable| variable.exposure().1, Value::internalise);
        exports.into_iter().for_each(|(entry, _)| entry.make_external());
        let functions = whole.functions().map(Function::source_name).collect();
        whole.run_passes("globaldce");
        for (variable, path) in statics::in_modules(whole, functions, own_names) {
            variable.drop_initializer();
            paths.insert(variable.name(), path);
        }
        let mut this = RustCrate { module, rules, own_names, paths, stateful: FxHashMap::default() };
        this.tidy();
        this
    }

    /// The functions whose bodies might matter.
    pub fn missing(&self) -> Vec<Missing> {
        let lacks_body = |&function: &Function| {
            !function.has_body() && function.intrinsic_name().is_none() && !self.needs_no_body(function)
        };
        let describe = |function: Function| Missing {
            symbol: function.name(),
            is_indirect: function.value().users().any(|user| user.called_function() != Some(function)),
        };
        Module::from_inkwell(&self.module).functions().filter(lacks_body).map(describe).collect()
    }

    /// Takes from a library's bitcode all that is missing, with what that needs in turn.
    pub fn import(&mut self, bitcode: &[u8], keep_lines: bool) -> Result<(), Error> {
        let adjust = |library: Module| {
            if !keep_lines {
                library.strip_debug_info();
            }
            let mark = Attribute::string(library, EXPORTED, "");
            let exported = library.functions().map(Function::value).filter(|function| function.exposure().0);
            exported.for_each(|function| function.add_attribute(Place::Function, mark));
            statics::share(library, |global| global.exposure().1);
            loosen(library, |variable| variable.exposure().0, Value::offer);
        };
        Module::from_inkwell(&self.module).link_lazily(bitcode, adjust).map_err(|reason| {
            Diagnostic::new(Problem::InvalidInput, format!("cannot link a library's IR: {reason}"))
        })?;
        self.tidy();
        Ok(())
    }

    /// Formatting is most of what panics refer to, and no derivative flows through it.
    fn needs_no_body(&self, function: Function) -> bool {
        let name = function.source_name();
        let formats = name.ends_with("::fmt") || name.trim_start_matches('<').starts_with("core::fmt::");
        let path = name.trim_start_matches(['<', '&']);
        // What `std` does not leave to be instantiated is the operating system's business.
        formats
            || path.starts_with("std::") && !path.starts_with("std::collections::")
            || name == "rust_eh_personality"
            || function.value().has_attribute(Place::Function, "noreturn")
            || self.is_understood(function)
    }

    fn tidy(&mut self) {
        let module = Module::from_inkwell(&self.module);
        for alias in module.aliases() {
            alias.replace_uses(alias.unaliased());
            alias.internalise();
        }
        for function in module.functions().collect::<Vec<_>>() {
            let name = function.source_name();
            let path = if name == function.name() { function.declared_path() } else { Some(name.clone()) };
            if let Some(symbol) = path.and_then(|path| self.rule_for(&path)) {
                function.value().add_attribute(Place::Function, Attribute::string(module, "enzyme_math", &symbol));
            }
            if checks_unsafe_code(&function.name(), &name) {
                let is_call =
                    |user: &Value| user.is(Op::Call) && user.callee() == function.value() && user.ty().is_void();
                function.value().users().filter(is_call).collect::<Vec<_>>().into_iter().for_each(Value::erase);
            }
            if is_exported(function) && self.needs_no_body(function) {
                function.replace_by_declaration();
            }
        }
        module.run_passes("globaldce");
        for variable in changing_variables(module) {
            for (function, _) in holders(variable, is_exported) {
                self.stateful.insert(function.source_name(), demangle(&variable.name()));
                function.replace_by_declaration();
            }
        }
        module.run_passes("globaldce");
    }

    /// The symbol of the rule that names this path.
    fn rule_for(&self, path: &str) -> Option<String> {
        let from_root = self.own_names.iter().map(|name| with_crate_keyword(path, name));
        // The crate libm has each function of C's library in a module of its name.
        let of_libm = path.strip_prefix("libm::math::").and_then(|rest| rest.split_once("::"));
        let of_libm = of_libm.filter(|(module, function)| module == function).map(|(name, _)| name.to_owned());
        [path.to_owned()].into_iter().chain(from_root).chain(of_libm).find(|symbol| self.rules.find(symbol).is_some())
    }
}

fn with_crate_keyword(path: &str, name: &str) -> String {
    let pieces = path.split_inclusive(['<', ' ', '&']);
    let renamed = |piece: &str| match piece.strip_prefix(name).filter(|rest| rest.starts_with("::")) {
        Some(rest) => format!("crate{rest}"),
        None => piece.to_owned(),
    };
    pieces.map(renamed).collect()
}

/// Leaves no definition that the linker would keep unasked. `is_linkable` tells the variables that can be declared.
fn loosen(module: Module, is_linkable: fn(Value) -> bool, release: fn(Value)) {
    module.clear_assembly();
    let lists = module.globals().filter(|global| global.name().starts_with("llvm."));
    lists.collect::<Vec<_>>().into_iter().for_each(Value::erase_global);
    let symbols = module.functions().map(Function::value).chain(module.globals()).chain(module.aliases());
    for symbol in
        symbols.filter(|symbol| symbol.is_definition() && !symbol.is_internal() && !statics::is_shared(*symbol))
    {
        match symbol.kind() == ValueKind::Global && !symbol.is_read_only_global() {
            true if is_linkable(symbol) => symbol.drop_initializer(),
            true => symbol.internalise(),
            false => release(symbol),
        }
    }
}

/// Debug builds look for undefined behaviour with these. They compute with addresses, which blurs the analyses.
fn checks_unsafe_code(symbol: &str, path: &str) -> bool {
    const ENDS: [&str; 3] =
        ["::precondition_check", "::panic_misaligned_pointer_dereference", "::panic_null_pointer_dereference"];
    ["4core", "5alloc"].iter().any(|library| symbol.contains(library)) && ENDS.iter().any(|end| path.ends_with(end))
}

fn is_exported(function: Function) -> bool {
    function.has_body() && function.value().string_attribute(Place::Function, EXPORTED).is_some()
}

pub(super) fn changing_variables(module: Module) -> Vec<Value> {
    module.globals().filter(|global| global.is_definition() && !global.is_read_only_global()).collect()
}

/// The nearest functions of a kind through which a variable is used, each with the instruction that names the variable.
pub(super) fn holders(variable: Value, is_wanted: impl Fn(Function) -> bool) -> Vec<(Function, Value)> {
    let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![(variable, None)]);
    while let Some((value, first)) = pending.pop() {
        for user in value.users() {
            let first = first.or(user.is_instruction().then_some(user));
            let holder = if user.is_instruction() { user.function().value() } else { user };
            match holder.as_function().zip(first) {
                _ if !seen.insert(holder) => {}
                Some((function, first)) if is_wanted(function) => found.push((function, first)),
                _ => pending.push((holder, first)),
            }
        }
    }
    found
}

/// An error for each entry that reaches a static of which the derivative would have its own copy.
pub(super) fn private_statics(module: Module) -> Vec<Remark> {
    let ids: FxHashMap<Function, u64> = entries(module).collect();
    let refuse = |variable: Value| {
        let ids = &ids;
        holders(variable, |function| ids.contains_key(&function)).into_iter().map(move |(entry, instruction)| {
            let path = demangle(&variable.name());
            let name = path.split("::{{constant}}").next().unwrap_or_default();
            let kind = if variable.is_thread_local() { "thread-local variable" } else { "static" };
            let way_out = if variable.is_thread_local() { "" } else { ", or declare it outside any function" };
            let message = format!("the {kind} `{name}` can change, and a derivative cannot share it");
            let diagnostic =
                Diagnostic::new(Problem::Unsupported, message).at("used in", instruction.function(), instruction);
            (Some(ids[&entry]), diagnostic.help(format!("pass a reference to it as a `Const` argument{way_out}")))
        })
    };
    changing_variables(module).into_iter().flat_map(refuse).collect()
}

#[cfg(test)]
mod tests {
    use super::with_crate_keyword;

    #[test]
    fn only_the_first_segment_of_a_path_is_a_crate() {
        assert_eq!(with_crate_keyword("fit::fit::fit", "fit"), "crate::fit::fit");
        assert_eq!(with_crate_keyword("<fit::A as fitter::B>::f", "fit"), "<crate::A as fitter::B>::f");
    }
}
