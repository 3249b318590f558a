//! Tells LLVM what rules know about the routines that take pointers, and exposes the constants and
//! the addresses among arguments that are passed by reference.

use rustc_hash::FxHashMap;

use super::has_rule;
use crate::analysis::program::rule_symbol;
use crate::blas::{looks_like_library_routine, takes_addresses_by_reference};
use crate::llvm::{Attribute, Builder, Function, MemoryEffects, Module, Op, Place, Value, ValueKind};
use crate::rule::{Access, Role, Rules, Site};
use crate::runtime;

/// The roles of a call's operands, if a rule fits it and it takes any memory.
fn roles(call: Value, rules: &Rules) -> Option<Vec<Role>> {
    declared_roles(call, rules).filter(|_| !passes_addresses_by_reference(call))
}

fn passes_addresses_by_reference(call: Value) -> bool {
    call.called_function().is_some_and(|callee| takes_addresses_by_reference(&callee.name()))
}

fn declared_roles(call: Value, rules: &Rules) -> Option<Vec<Role>> {
    let callee = call.called_function().filter(|&callee| has_rule(rules, callee))?;
    let symbol = rule_symbol(callee);
    // Without a declared signature, as for a derivative registered from C, the roles are only inferred.
    let rule = rules.find(&symbol).filter(|rule| !rule.info().formula.is_empty())?;
    let roles = rule.effects(&Site::new(symbol, call)).ok()?.operands;
    let takes_memory = roles.iter().any(|role| matches!(role, Role::Memory { .. }));
    (takes_memory && roles.len() == call.arguments().len() && callee.intrinsic_name().is_none()).then_some(roles)
}

/// Such a routine may keep its pointers, and use them in a later call.
fn communicates(call: Value, rules: &Rules) -> bool {
    let effects = |symbol: String| rules.find(&symbol)?.effects(&Site::new(symbol, call)).ok();
    call.called_function().map(rule_symbol).and_then(effects).is_some_and(|effects| effects.communication.is_some())
}

/// Whether any function of the module works with other processes.
pub(crate) fn has_communication(module: Module, rules: &Rules) -> bool {
    let mut routines = module.functions().filter(|&function| has_rule(rules, function));
    routines.any(|routine| {
        routine.value().users().find(|user| user.is_call()).is_some_and(|call| communicates(call, rules))
    })
}

/// Marks a call or the declaration that it names.
fn describe(marked: Value, call: Value, roles: &[Role]) {
    let module = call.function().module();
    let mut has_hidden_pointers = false;
    for ((index, argument), role) in call.arguments().into_iter().enumerate().zip(roles) {
        let (place, is_pointer) = (Place::Parameter(index), argument.ty().is_pointer());
        let Role::Memory { access, .. } = role else { continue };
        has_hidden_pointers |= !is_pointer;
        let is_described =
            ["readonly", "writeonly", "readnone"].into_iter().any(|name| call.has_attribute(place, name));
        if is_pointer && !is_described {
            // A workspace is read after it has been written, so nothing is `writeonly`.
            marked.mark(
                place,
                if *access == Access::Read { &["captures", "nofree", "readonly"] } else { &["captures", "nofree"] },
            );
        }
    }
    // A library keeps buffers and threads of its own, and a handle leads to more than its argument.
    let has_handle =
        call.arguments().iter().zip(roles).any(|(argument, role)| *role == Role::Inert && argument.ty().is_pointer());
    // A user's own routine may set a variable, and so may an error handler that replaces the library's.
    let sets_variables = !call.called_function().is_some_and(|callee| looks_like_library_routine(&callee.name()))
        || ["xerbla_", "cblas_xerbla"].into_iter().any(|name| module.function(name).is_some());
    if !has_hidden_pointers && !has_handle && !sets_variables && !call.has_attribute(Place::Function, "memory") {
        marked.add_attribute(Place::Function, Attribute::new(module, "memory", MemoryEffects::OF_LIBRARY_ROUTINE.0));
    }
}

fn is_declared(call: Value) -> bool {
    call.called_function().is_some_and(|callee| !callee.has_body())
}

/// Lets LLVM see through the calls of a copy.
pub(super) fn describe_calls(copy: Function, rules: &Rules) {
    for call in copy.instructions().filter(|&call| is_declared(call)) {
        if let Some(roles) = roles(call, rules).filter(|_| !communicates(call, rules)) {
            describe(call, call, &roles);
        }
    }
}

/// Does the same for all callers, those in derivatives too.
pub(crate) fn describe_declarations(module: Module, rules: &Rules) {
    for function in module.functions().filter(|function| !function.has_body() && !function.ty().is_variadic()) {
        let is_plain_call =
            |user: &Value| user.called_function() == Some(function) && user.call_type() == function.ty();
        if let Some(call) = function.value().users().find(is_plain_call)
            && let Some(roles) = roles(call, rules).filter(|_| !communicates(call, rules))
        {
            describe(function.value(), call, &roles);
        }
    }
}

/// Where a routine is given a variable that only ever holds one constant, gives it a constant global
/// instead. Its rule then knows the flag, size or factor, and nothing need be taped for it.
pub(super) fn expose_constants(copy: Function, rules: &Rules) {
    let mut known = FxHashMap::default();
    for call in copy.instructions() {
        for (index, role) in roles(call, rules).into_iter().flatten().enumerate() {
            let variable = call.operand(index);
            if matches!(role, Role::Memory { count: Some(1), access: Access::Read, .. })
                && let Some(global) = *known.entry(variable).or_insert_with(|| {
                    only_value(variable, rules).map(|value| copy.module().add_constant("enzyme.constant", value))
                })
            {
                call.set_operand(index, global);
            }
        }
    }
}

/// Where a routine takes variables that hold the addresses of its arrays, loads those, and calls a
/// stand-in that takes them directly and has the routine's rule. The analyses then see the arrays.
pub(super) fn expose_addresses(copy: Function, rules: &Rules) {
    let (module, builder) = (copy.module(), Builder::new(copy.module()));
    let calls: Vec<Value> = copy.instructions().filter(|&call| passes_addresses_by_reference(call)).collect();
    for &call in &calls {
        let (Some(routine), Some(roles)) = (call.called_function(), declared_roles(call, rules)) else { continue };
        let is_array = |index: usize| matches!(roles[index], Role::Memory { count: None, .. });
        let name = format!("enzyme.direct.{}", routine.name());
        let stand_in = runtime::helper(module, &name, call.call_type(), |b, parameters| {
            let function = b.function().value().mark(Place::Function, &["noinline"]);
            function.add_attribute(Place::Function, Attribute::string(module, "enzyme_math", &routine.name()));
            let pass = |(index, &parameter): (usize, &Value)| {
                if !is_array(index) {
                    return parameter;
                }
                let variable = b.slot(parameter.ty());
                b.store(parameter, variable);
                b.cast(Op::PtrToInt, variable, parameter.ty())
            };
            let arguments: Vec<Value> = parameters.iter().enumerate().map(pass).collect();
            b.ret(Some(b.call_as(call.call_type(), routine.value(), &arguments)).filter(|it| !it.ty().is_void()));
        });
        for (index, variable) in call.arguments().into_iter().enumerate().filter(|&(index, _)| is_array(index)) {
            let address = builder.before(call).cast(Op::IntToPtr, variable, module.pointer());
            call.set_operand(index, builder.load(variable.ty(), address));
            // These described the variable.
            for name in ["nonnull", "dereferenceable", "align", "readonly", "noalias"] {
                call.remove_attribute(Place::Parameter(index), name);
            }
        }
        call.set_callee(stand_in);
    }
    if !calls.is_empty() {
        copy.run_passes("sroa");
    }
}

fn only_value(variable: Value, rules: &Rules) -> Option<Value> {
    let (ty, mut value) = match variable.kind() {
        ValueKind::Global if variable.is_internal() && !variable.is_read_only_global() => {
            (variable.global_type(), variable.initializer())
        }
        _ if variable.is(Op::Alloca) && variable.operand(0).as_int() == Some(1) => (variable.allocated_type(), None),
        _ => return None,
    };
    for user in variable.users() {
        let only_reads = |roles: Vec<Role>| {
            let is_read = |role: &Role| matches!(role, Role::Memory { access: Access::Read, .. });
            user.arguments().into_iter().zip(&roles).all(|(argument, role)| argument != variable || is_read(role))
        };
        let is_harmless = match user.op() {
            Some(Op::Store) if user.operand(0).is_constant() && user.operand(1) == variable => {
                *value.get_or_insert(user.operand(0)) == user.operand(0)
            }
            Some(Op::Load) => true,
            _ => roles(user, rules).is_some_and(only_reads),
        };
        if !is_harmless {
            return None;
        }
    }
    value.filter(|value| value.ty() == ty && (value.as_int().is_some() || value.as_real().is_some()))
}
