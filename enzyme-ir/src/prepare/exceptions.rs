//! Exceptions in a derivative with a tape.
//!
//! A `throw` that is caught in the same function, after inlining, is a jump like any other. But an exception from
//! a call that could have returned would leave a half-written tape behind. So where the function can go on after
//! one, the callee catches it, returns as usual and leaves it in a slot, and the caller throws it again.
//!
//! Under the Itanium ABI a landing pad only receives an exception; it counts as caught from `__cxa_begin_catch` on.
//! Until then `_Unwind_Resume_or_Rethrow` may start it anew, whatever its language, and it continues a forced unwind.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Prepared, copy, dispatch, has_rule, passes};
use crate::analysis::cfg::Cfg;
use crate::analysis::externals::{self, ALLOCATOR, External, OWN_INERT};
use crate::analysis::graph;
use crate::llvm::{Attribute, Block, Builder, Function, Op, Place, Type, Value};
use crate::rule::Rules;
use crate::runtime;

/// The attribute of a function that calls another, and returns even if that throws.
const CATCHER: &str = "enzyme.catcher";

/// Whether it is an invoke that does nothing but throw.
pub(crate) fn is_throw(instruction: Value) -> bool {
    instruction.is(Op::Invoke) && instruction.ty().is_void() && instruction.has_attribute(Place::Function, "noreturn")
}

/// The function whose exceptions this one catches. All that is known of that holds for this.
pub(crate) fn caught_function(catcher: Function) -> Option<Function> {
    catcher.value().string_attribute(Place::Function, CATCHER)?;
    let call = catcher.entry().terminator()?;
    call.called_function().filter(|callee| callee.ty() == call.call_type())
}

/// A rule stands for a routine that returns, and freeing cannot fail.
pub(super) fn assume_no_unwinding(function: Function, rules: &Rules) {
    for invoke in function.instructions().filter(|instruction| instruction.is(Op::Invoke)) {
        if invoke.called_function().is_some_and(|callee| always_returns(rules, callee)) {
            invoke.mark(Place::Function, &["nounwind"]);
        }
    }
}

fn always_returns(rules: &Rules, callee: Function) -> bool {
    has_rule(rules, callee) || externals::look_up(rules, callee) == Some(External::Free)
}

/// The invokes that may return, and after whose exceptions the function may return too.
fn recovered_calls(function: Function) -> Vec<Value> {
    let may_do_both =
        |call: &Value| call.is(Op::Invoke) && !is_throw(*call) && !call.has_attribute(Place::Function, "nounwind");
    if !function.blocks().filter_map(Block::terminator).any(|last| may_do_both(&last)) {
        return Vec::new();
    }
    let cfg = Cfg::new(function);
    let goes_on = |call: &Value| cfg.find(call.successors()[1]).is_some_and(|pad| cfg.returns[pad]);
    (0..cfg.blocks.len()).map(|block| cfg.terminator(block)).filter(may_do_both).filter(goes_on).collect()
}

impl Prepared {
    /// Leaves only throws as the ways to a handler after which its function can return.
    pub(super) fn return_exceptions(&mut self, rules: &Rules) {
        let mut callers = self.reachable();
        callers.retain(|&caller| !recovered_calls(caller).is_empty());
        if callers.is_empty() {
            return;
        }
        let (quiet, mut catching) = (self.never_unwinding(rules), FxHashMap::default());
        // The catching copies are made from functions as they were before this.
        let mut changes = Vec::new();
        while !callers.is_empty() {
            let mut new = Vec::new();
            for caller in callers {
                assume_no_unwinding(caller, rules);
                let is_quiet = |call: &Value| call.called_function().is_some_and(|callee| quiet.contains(&callee));
                let (harmless, calls): (Vec<Value>, _) = recovered_calls(caller).into_iter().partition(is_quiet);
                harmless.into_iter().for_each(|call| _ = call.mark(Place::Function, &["nounwind"]));
                for &call in &calls {
                    let Some(callee) = call.called_function().filter(|it| self.originals.contains_key(it)) else {
                        continue;
                    };
                    catching.entry(callee).or_insert_with(|| {
                        new.push((callee, self.catching_copy(call, callee)));
                        new[new.len() - 1].1
                    });
                }
                changes.push(calls);
            }
            self.fill_catching_copies(&new);
            callers = new.into_iter().map(|(_, copy)| copy).collect();
        }
        changes.into_iter().for_each(|calls| throw_after_returning(&calls, &catching, rules));
    }

    /// Unoptimised code does not say which functions cannot throw.
    fn never_unwinding(&self, rules: &Rules) -> FxHashSet<Function> {
        let throws = |call: Value| {
            call.is_call()
                && !call.has_attribute(Place::Function, "nounwind")
                && !call
                    .called_function()
                    .is_some_and(|it| self.originals.contains_key(&it) || always_returns(rules, it))
        };
        let throwers = (0..self.copies.len()).filter(|&place| self.copies[place].instructions().any(throws));
        let unwinds = graph::reach(&graph::reversed(&self.call_graph()), throwers);
        self.copies.iter().zip(unwinds).filter(|(_, unwinds)| unwinds.is_none()).map(|(&copy, _)| copy).collect()
    }

    /// So far it only invokes the copy. If it turns out inactive, a catcher of the user's function runs instead.
    fn catching_copy(&mut self, call: Value, callee: Function) -> Function {
        let (b, original) = (Builder::new(callee.module()), self.originals[&callee]);
        let copy = copy::shell_as(callee, with_slot(&b, callee.ty().result(), &callee.ty().parameters()));
        copy.copy_personality(if callee.has_personality() { callee } else { call.function() });
        callee.debug_scope().into_iter().for_each(|scope| copy.borrow_debug_scope(scope));
        copy.value().remove_attribute(Place::Function, "memory");
        drop_promises(copy.value(), Place::Result);
        (0..call.arguments().len()).for_each(|index| drop_promises(copy.value(), Place::Parameter(index)));
        catch_into_slot(&b, copy, |returned, thrown| {
            b.invoke(callee, &copy.parameters()[..call.arguments().len()], returned, thrown)
        });
        let stand_in = if original.ty() == callee.ty() { catcher(call, Some(original)) } else { original };
        self.copies.push(copy);
        self.originals.insert(copy, stand_in);
        copy
    }

    /// Inlining into an invoke sends every way of unwinding to its landing pad. LLVM inlines no recursive
    /// function, but a twin of one calls the first and not itself.
    fn fill_catching_copies(&mut self, pairs: &[(Function, Function)]) {
        let calls: Vec<Value> = pairs.iter().filter_map(|(_, copy)| copy.entry().terminator()).collect();
        let twins: Vec<Function> = pairs.iter().map(|&(callee, _)| copy::twin(callee)).collect();
        for (&call, &twin) in calls.iter().zip(&twins) {
            // Code that only prepares an exception needs no derivative until it runs.
            let cfg = Cfg::new(twin);
            let failing = cfg.instructions().filter(|&it| it.is_call() && !cfg.returns[cfg.block_of(it)]);
            failing.for_each(dispatch::mark_as_guess);
            call.set_callee(twin);
        }
        self.top.module().inline_only(&calls);
        for (&(callee, copy), twin) in pairs.iter().zip(twins) {
            // What LLVM would not inline is left to the checks, as a function without a derivative.
            twin.value().replace_uses(self.originals[&callee].value());
            twin.erase();
            passes::simplify(copy);
        }
    }
}

fn with_slot(b: &Builder, result: Type, parameters: &[Type]) -> Type {
    result.function(&[parameters, &[b.module.pointer()]].concat())
}

/// Those that hold only if the callee has finished its work.
fn drop_promises(holder: Value, place: Place) {
    let names: &[&str] = match place {
        Place::Result => &["nonnull", "dereferenceable", "range", "nofpclass"],
        _ => &["returned", "initializes"],
    };
    names.iter().for_each(|name| holder.remove_attribute(place, name));
}

/// Writes a body around one invoke. After an exception it runs `handle` and returns zero.
fn catch_all(b: &Builder, function: Function, invoke: impl FnOnce(Block, Block) -> Value, handle: impl FnOnce(Value)) {
    let [entry, returned, thrown] = ["entry", "returned", "thrown"].map(|name| function.add_block(name));
    b.at_end(entry).set_location(None);
    let result = Some(invoke(returned, thrown)).filter(|result| !result.ty().is_void());
    b.at_end(returned).ret(result);
    handle(b.extract(b.at_end(thrown).catch_all(), 0));
    b.ret(result.map(|result| result.ty().zero()));
}

fn catch_into_slot(b: &Builder, function: Function, invoke: impl FnOnce(Block, Block) -> Value) {
    let slot = *function.parameters().last().expect("the slot is the last parameter");
    catch_all(b, function, invoke, |exception| _ = b.store(exception, slot));
}

/// A function without a body yet, for a call like this one. Its name starts as the callee's.
fn catcher_shell(call: Value, callee: Option<Function>, ty: Type) -> Function {
    let module = call.function().module();
    let function =
        module.add_function(&format!("{}.caught", callee.map_or("enzyme.pointer".into(), Function::name)), ty);
    function.make_internal();
    callee.into_iter().for_each(|callee| function.copy_calling_convention(callee));
    function.copy_personality(call.function());
    let name = callee.map_or("a function that is called through a pointer".into(), Function::source_name);
    let inherited = [ALLOCATOR, "target-features"].map(|key| {
        let holder = if key == ALLOCATOR { call } else { call.function().value() };
        Some((key, holder.string_attribute(Place::Function, key)?))
    });
    for (key, value) in
        [(CATCHER, String::new()), (Function::STANDS_FOR, name)].into_iter().chain(inherited.into_iter().flatten())
    {
        function.value().add_attribute(Place::Function, Attribute::string(module, key, &value));
    }
    callee.into_iter().for_each(|callee| copy_parameter_attributes(callee.value(), function.value(), call));
    copy_parameter_attributes(call, function.value(), call);
    function.value().mark(Place::Function, &["nounwind"]);
    function
}

fn copy_parameter_attributes(from: Value, to: Value, call: Value) {
    for place in (0..call.arguments().len()).map(Place::Parameter) {
        from.attributes(place).into_iter().for_each(|attribute| to.add_attribute(place, attribute));
        drop_promises(to, place);
    }
}

/// A copy of the invoke that takes its arguments, and then its callee if none is given, from the parameters.
fn repeat_in(b: &Builder, call: Value, callee: Option<Function>, returned: Block, thrown: Block) -> Value {
    let (inner, parameters, count) = (b.insert(call.duplicate()), b.function().parameters(), call.arguments().len());
    (0..count).for_each(|index| inner.set_operand(index, parameters[index]));
    inner.set_operand(inner.operand_count() - 1, callee.map_or_else(|| parameters[count], Function::value));
    inner.set_successor(0, returned);
    inner.set_successor(1, thrown);
    inner.set_location(None);
    inner
}

/// It takes the call's arguments, then the pointer if no callee is given, and then the slot.
fn catcher(call: Value, callee: Option<Function>) -> Function {
    let b = Builder::new(call.function().module());
    let pointer = callee.is_none().then(|| call.callee());
    let types: Vec<Type> = call.arguments().into_iter().chain(pointer).map(Value::ty).collect();
    let function = catcher_shell(call, callee, with_slot(&b, call.ty(), &types));
    function.value().mark(Place::Parameter(types.len()), &["captures"]);
    catch_into_slot(&b, function, |returned, thrown| repeat_in(&b, call, callee, returned, thrown));
    function
}

/// Calls the callee so that it returns. Gives the result, whether it failed, and what throws then with its arguments.
type Attempt = (Value, Value, Function, Vec<Value>);

fn attempt_call(b: &Builder, call: Value, catching: Option<Function>) -> Attempt {
    let (pointer, callee) = (b.module.pointer(), call.called_function());
    let slot = b.slot(pointer);
    b.store(pointer.zero(), slot);
    let arguments = call.arguments().into_iter().chain(callee.is_none().then(|| call.callee())).chain([slot]);
    let result = b.call(catching.unwrap_or_else(|| catcher(call, callee)), &arguments.collect::<Vec<_>>());
    // The analyses do not know that a library's catcher writes the slot, so they must not see the load.
    let read = runtime::helper(b.module, &format!("{OWN_INERT}exception"), pointer.function(&[pointer]), |b, given| {
        b.ret(Some(b.load(pointer, given[0])));
    });
    let exception = b.call(read, &[slot]);
    (result, b.unequal(exception, pointer.zero()), raise(call.function()), vec![exception])
}

/// A shadow is allocated by the same call, so an allocator gives null instead, and is asked again for its exception.
fn attempt_allocation(b: &Builder, call: Value, allocator: Function) -> Attempt {
    let (inner, quiet) = (Builder::new(b.module), catcher_shell(call, Some(allocator), call.call_type()));
    let invoke = |returned, thrown| repeat_in(&inner, call, Some(allocator), returned, thrown);
    catch_all(&inner, quiet, invoke, |exception| {
        inner.call_symbol("__cxa_begin_catch", b.module.pointer(), &[exception]);
        inner.call_symbol("__cxa_end_catch", b.module.void(), &[]);
    });
    let again = thrower(b, &format!("again.{}", allocator.name()), &call.call_type().parameters(), |b, given| {
        b.call(allocator, given);
        runtime::fail(b, runtime::OUT_OF_MEMORY);
    });
    let result = b.call(quiet, &call.arguments());
    (result, b.equal(result, result.ty().zero()), again, call.arguments())
}

fn thrower(b: &Builder, name: &str, parameters: &[Type], body: impl FnOnce(&Builder, &[Value])) -> Function {
    runtime::helper(b.module, &format!("{OWN_INERT}{name}"), b.module.void().function(parameters), |b, given| {
        b.function().value().mark(Place::Function, &["noreturn", "cold"]).remove_attribute(Place::Function, "nounwind");
        body(b, given);
        b.unreachable();
    })
}

/// The unwinder returns only if it finds no handler.
fn raise(caller: Function) -> Function {
    let b = Builder::new(caller.module());
    thrower(&b, "raise", &[b.module.pointer()], |b, exception| {
        b.call_symbol("_Unwind_Resume_or_Rethrow", b.module.int(32), exception);
        if caller.personality().is_some_and(|routine| routine.name() == "__gxx_personality_v0") {
            b.call_symbol("__cxa_begin_catch", b.module.pointer(), exception);
            b.call_symbol("_ZSt9terminatev", b.module.void(), &[]);
        }
        runtime::fail(b, "nothing catches an exception");
    })
}

/// Replaces invokes of one function.
fn throw_after_returning(calls: &[Value], catching: &FxHashMap<Function, Function>, rules: &Rules) {
    let Some(function) = calls.first().map(|call| call.function()) else { return };
    let (b, mut pads, mut moved) = (Builder::new(function.module()), Vec::new(), FxHashMap::default());
    let nowhere = function.add_block("nowhere");
    b.at_end(nowhere).unreachable();
    for &call in calls {
        let (callee, block, targets) = (call.called_function(), call.block(), call.successors());
        let is_allocator = |callee: &Function| {
            matches!(externals::look_up(rules, *callee), Some(External::Allocate { .. }))
                && callee.ty() == call.call_type()
        };
        let (result, has_failed, throw, arguments) = match callee.filter(is_allocator) {
            Some(allocator) => attempt_allocation(b.before(call), call, allocator),
            None => attempt_call(b.before(call), call, callee.and_then(|callee| catching.get(&callee).copied())),
        };
        copy_parameter_attributes(call, result, call);
        result.copy_metadata(call);
        ["prof", "range", "callees"].into_iter().for_each(|name| result.set_metadata(name, None));
        if dispatch::is_guess(call) {
            dispatch::mark_as_guess(result);
        }
        let thrown = function.add_block("thrown");
        b.branch(has_failed, thrown, targets[0]);
        b.at_end(thrown).invoke(throw, &arguments, nowhere, targets[1]);
        call.replace_uses(result);
        call.erase();
        moved.insert(block, thrown);
        pads.push(targets[1]);
    }
    let mut seen = FxHashSet::default();
    pads.into_iter().filter(|&pad| seen.insert(pad)).for_each(|pad| passes::redirect_phis(&b, pad, &moved));
}
