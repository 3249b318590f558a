//! Registrations: globals by which a C program gives rules for its own functions.

mod allocators;
mod custom;
pub(crate) mod usage;

use rustc_hash::FxHashSet;

use self::custom::Custom;
use super::address::Address;
use super::{Job, Report, shown};
use crate::error::{Diagnostic, Problem};
use crate::llvm::{self, Attribute, Function, Module, Op, Place, TypeKind, Value, ValueKind};
use crate::prepare::marks::INACTIVE;
use crate::request::{Mode, Request};
use crate::rule::Rules;

/// The rules for each mode. A function that is registered for one is differentiated from its body in the other.
pub(super) struct Registered {
    forward: Rules,
    reverse: Rules,
    split_forward: Rules,
    /// The registered forward rules, each with its function and whether it is split.
    tangents: Vec<(Function, bool, Custom)>,
    /// The functions whose bodies a derivative does not see in some mode.
    hidden: Vec<Function>,
}

impl Registered {
    pub fn rules(&self, request: &Request) -> &Rules {
        match request.mode {
            Mode::Forward if request.split => &self.split_forward,
            Mode::Forward => &self.forward,
            Mode::Reverse => &self.reverse,
        }
    }

    /// A function that `target` may call, and that has a split derivative.
    pub fn split_derivative_within(&self, target: Function) -> Option<Function> {
        reachable([target], &[]).into_iter().find(|&function| self.is_split(function))
    }

    fn is_split(&self, function: Function) -> bool {
        self.tangents.iter().any(|&(known, is_split, _)| known == function && is_split)
    }

    /// Takes in every `__enzyme_*` global of the module, or refuses it by name.
    pub fn collect(module: Module, rules: &Rules, report: &mut Report) -> Registered {
        let mut registered = Registered {
            forward: rules.clone(),
            reverse: rules.clone(),
            split_forward: rules.clone(),
            tangents: Vec::new(),
            hidden: Vec::new(),
        };
        let is_inactive = |function: &Function| {
            let value = function.value();
            value.string_attribute(Place::Function, INACTIVE).is_some() || value.metadata(INACTIVE).is_some()
        };
        module.functions().filter(is_inactive).collect::<Vec<_>>().into_iter().for_each(mark_what_is_only_read);
        let is_present = |global: &Value| global.initializer().is_some() || global.is_used();
        for global in module.globals().filter(|global| global.name().contains("__enzyme_")).filter(is_present) {
            if let Err(why) = registered.add(module, global) {
                let name = llvm::clipped(&global.name(), 200);
                report.error(Diagnostic::new(Problem::Unsupported, format!("`{name}` is not supported: {why}")));
            }
        }
        for (function, is_split, rule) in registered.tangents.clone() {
            if !is_split {
                registered.forward = registered.forward.with(rule.clone());
            }
            if is_split == registered.is_split(function) {
                registered.split_forward = registered.split_forward.with(rule);
            }
        }
        let all = [&registered.forward, &registered.reverse, &registered.split_forward];
        for conflict in all.into_iter().filter_map(|rules| rules.check().err()) {
            report.error(Diagnostic::new(Problem::InvalidRule, conflict.to_string()));
        }
        registered
    }

    fn add(&mut self, module: Module, global: Value) -> Result<(), String> {
        let (name, entries) = (global.name(), global.initializer().map(entries).unwrap_or_default());
        let functions: Vec<_> = entries.iter().map_while(|entry| entry.as_function()).collect();
        let shape = |form: &str| Err(format!("it must be initialised with `{form}`"));
        if name.contains("__enzyme_register_derivative") {
            let ([function, forward], 2) = (&functions[..], entries.len()) else { return shape("{function, forward}") };
            self.tangents.push((*function, false, custom::forward(*function, *forward)?));
        } else if name.contains("__enzyme_register_splitderivative") {
            let ([function, augmented, forward], 3) = (&functions[..], entries.len()) else {
                return shape("{function, augmented, forward}");
            };
            self.tangents.push((*function, true, custom::split(*function, *augmented, *forward)?));
        } else if name.contains("__enzyme_register_gradient") {
            let ([function, augmented, reverse], 3) = (&functions[..], entries.len()) else {
                return shape("{function, augmented, reverse}");
            };
            self.reverse = std::mem::take(&mut self.reverse).with(custom::reverse(*function, *augmented, *reverse)?);
        } else if name.contains("__enzyme_function_like") {
            let ([function], Some(like)) = (&functions[..], entries.get(1).copied().and_then(c_string)) else {
                return shape("{function, \"name\"}");
            };
            self.forward.find(&like).ok_or_else(|| format!("there is no rule for `{}`", llvm::clipped(&like, 100)))?;
            label(*function, "enzyme_math", &like);
        } else if name.contains("__enzyme_inactivefn") {
            if functions.is_empty() || functions.len() != entries.len() {
                return shape("function");
            }
            functions.iter().copied().try_for_each(make_inactive)?;
            self.hidden.extend(&functions);
        } else if name.contains("__enzyme_inactive_global") {
            if entries.is_empty() || entries.iter().any(|entry| entry.kind() != ValueKind::Global) {
                return shape("&variable");
            }
            entries.iter().for_each(|variable| variable.tag_global(module, INACTIVE));
            return Ok(());
        } else if name.contains("__enzyme_nofree") {
            if functions.is_empty() || functions.len() != entries.len() {
                return shape("function");
            }
            functions.iter().for_each(|function| _ = function.value().mark(Place::Function, &["nofree"]));
            return Ok(());
        } else if name.contains("__enzyme_allocation_like") {
            let Some((allocate, size, places, release)) = allocators::read(&entries) else {
                return shape("{allocate, (void *)size_argument, \"arguments of release\", release}");
            };
            allocators::register(allocate, size, &places, release)?;
            self.hidden.push(release);
        } else {
            return Err("there is no such registration".into());
        }
        self.hidden.push(functions[0]);
        Ok(())
    }

    /// The core does not know what a hidden body writes, and might read that again in the reverse sweep.
    pub fn check_globals(&self, job: &Job) -> Result<(), Diagnostic> {
        if self.hidden.is_empty() || job.call.kind.mode() == Mode::Forward {
            return Ok(());
        }
        let (inside, visible): (Vec<_>, Vec<_>) =
            reachable(job.targets(), &self.hidden).into_iter().partition(|function| self.hidden.contains(function));
        let read: FxHashSet<_> = visible.into_iter().flat_map(|function| globals(function, Op::Load)).collect();
        for function in inside {
            let mut written = reachable([function], &[]).into_iter().flat_map(|each| globals(each, Op::Store));
            if let Some(global) = written.find(|global| read.contains(global)) {
                let (function, global) = (shown(function), llvm::clipped(&global.name(), 200));
                let message = format!("the registered function `{function}` writes `{global}`, which its callers read");
                return Err(
                    Diagnostic::new(Problem::Unsupported, message).help("pass it the variable's address instead")
                );
            }
        }
        Ok(())
    }
}

/// The core takes an inactive function to write behind every pointer that is not `readonly`.
fn make_inactive(function: Function) -> Result<(), String> {
    if function.ty().result().has_pointer() {
        return Err(format!("`{}` returns a pointer, which may lead to active memory", shown(function)));
    }
    mark_what_is_only_read(function);
    label(function, INACTIVE, "");
    Ok(())
}

fn mark_what_is_only_read(function: Function) {
    for (index, (usage, ty)) in usage::of(function).into_iter().zip(function.ty().parameters()).enumerate() {
        let has = |name| function.value().has_attribute(Place::Parameter(index), name);
        let leads_further = usage.accessed.iter().any(|kind| !matches!(kind, TypeKind::Float(_) | TypeKind::Int(_)));
        if ty.is_pointer()
            && !usage.may_write
            && !leads_further
            && !["readnone", "writeonly", "writable"].into_iter().any(has)
        {
            function.value().mark(Place::Parameter(index), &["readonly"]);
        }
    }
}

fn label(function: Function, key: &str, value: &str) {
    function.value().add_attribute(Place::Function, Attribute::string(function.module(), key, value));
}

/// The functions that are called from these, directly or not, without looking into the `closed` ones.
fn reachable(from: impl IntoIterator<Item = Function>, closed: &[Function]) -> Vec<Function> {
    let (mut seen, mut work, mut found) = (FxHashSet::default(), Vec::from_iter(from), Vec::new());
    while let Some(function) = work.pop() {
        if seen.insert(function) {
            found.push(function);
            work.extend(
                function.instructions().filter(|_| !closed.contains(&function)).filter_map(Value::called_function),
            );
        }
    }
    found
}

/// The variables that a function loads from, or stores to, by name.
fn globals(function: Function, op: Op) -> impl Iterator<Item = Value> {
    let pointers =
        function.instructions().filter(move |each| each.is(op)).filter_map(|each| each.operands().next_back());
    let bases = pointers.map(move |pointer| Address::of(function.module(), pointer).base);
    bases.filter(|base| base.kind() == ValueKind::Global)
}

/// An initialiser is a pointer, or an array or struct of them.
fn entries(initializer: Value) -> Vec<Value> {
    let all = if initializer.ty().is_aggregate() { initializer.operands().collect() } else { vec![initializer] };
    all.into_iter().map(Value::unaliased).collect()
}

fn c_string(address: Value) -> Option<String> {
    let text = (address.kind() == ValueKind::Global).then(|| address.initializer())??;
    let bytes =
        (0..text.ty().count().min(256)).map_while(|index| text.element(index)?.as_int().filter(|&byte| byte != 0));
    String::from_utf8(bytes.map(|byte| byte as u8).collect()).ok()
}
