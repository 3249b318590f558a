//! Rewrites the calls of the OpenMP library that hide code or memory from the analyses.
//!
//! A fork becomes an ordinary call of a *region*: a copy that is never inlined and holds what one thread
//! does. Its original is a new function that forks, so a region without derivatives is called like any other
//! function. The transforms start a team wherever they call the derivative of a region.

mod by_value;

use super::{Prepared, copy};
use crate::analysis::threads::openmp::{CHUNK, SERIALISE_UNLESS};
use crate::llvm::{Attribute, Builder, Function, MemoryEffects, Op, Place, Type, Value};
use crate::runtime::{helper, openmp};

pub(crate) const REGION: &str = "enzyme.region";

/// Attributes that say how a function is to be compiled, and nothing about what it does.
const SETTINGS: &[&str] = &[
    "uwtable",
    "sanitize_address",
    "sanitize_hwaddress",
    "sanitize_memory",
    "sanitize_thread",
    "ssp",
    "sspstrong",
    "sspreq",
    "null_pointer_is_valid",
    "strictfp",
    "vscale_range",
];

pub(crate) fn is_region(function: Function) -> bool {
    function.value().string_attribute(Place::Function, REGION).is_some()
}

/// An internal function that is compiled as `model` is, and promises only not to unwind.
fn function_like(model: Function, name: &str, ty: Type) -> Function {
    let function = model.module().add_function(name, ty);
    function.make_internal();
    let is_setting = |it: &Attribute| it.is_string() || SETTINGS.iter().any(|name| it.is(name));
    let settings = model.value().attributes(Place::Function).into_iter().filter(is_setting);
    settings.for_each(|setting| function.value().add_attribute(Place::Function, setting));
    function.value().mark(Place::Function, &["nounwind"]);
    function.value().remove_string_attribute(Place::Function, REGION);
    function
}

/// A builder in a new function.
fn begin(function: Function) -> Builder {
    let b = Builder::new(function.module());
    b.at_end(function.add_block("entry"));
    b
}

/// A builder in a new region, whose code is that of `model` once that has been inlined.
fn begin_region(model: Function, ty: Type) -> Builder {
    let b = begin(function_like(model, "enzyme.copy", ty));
    b.function().value().add_attribute(Place::Function, Attribute::string(b.module, REGION, ""));
    if let Some(scope) = model.debug_scope() {
        b.function().borrow_debug_scope(scope);
        b.set_location(model.instructions().filter_map(Value::location).min_by_key(|location| location.depth()));
    }
    b
}

fn types_of(values: &[Value]) -> Vec<Type> {
    values.iter().map(|value| value.ty()).collect()
}

fn calls(instruction: Value, symbol: &str) -> bool {
    instruction.is(Op::Call) && instruction.called_function().is_some_and(|callee| callee.name() == symbol)
}

impl Prepared {
    /// Gives the copies that it has made.
    pub(super) fn rewrite_openmp(&mut self, caller: Function) -> Vec<Function> {
        let (b, known) = (Builder::new(caller.module()), self.copies.len());
        let is_serialising = |call: &Value| calls(*call, "__kmpc_serialized_parallel");
        for start in caller.instructions().filter(is_serialising).collect::<Vec<_>>() {
            self.fork_one_thread(&b, start);
        }
        for call in caller.instructions().filter(|it| it.is(Op::Call)).collect::<Vec<_>>() {
            let Some(callee) = call.called_function().filter(|callee| !callee.has_body()) else { continue };
            let (name, arguments, int) = (callee.name(), call.arguments(), b.module.int(32));
            // The arguments as letters: a pointer, an `int32_t`, or anything else.
            let letter = |it: &Value| {
                if it.ty().is_pointer() {
                    'p'
                } else if it.ty() == int {
                    'i'
                } else {
                    '?'
                }
            };
            let form: String = arguments.iter().map(letter).collect();
            let (void, is_void) = (b.module.void(), call.ty().is_void());
            b.before(call);
            match (name.strip_prefix("__kmpc_").unwrap_or_default(), &*form) {
                ("fork_call", form) if is_void && form.starts_with("pip") => {
                    self.fork(&b, &arguments[..3], &arguments[3..])
                }
                ("fork_call_if", "pipip") if is_void => {
                    serialise_unless(&b, arguments[3]);
                    let passed = &arguments[4..5 - usize::from(arguments[4].is_zero())];
                    self.fork(&b, &[arguments[0], b.i32(passed.len() as i64), arguments[2]], passed);
                }
                // The library may choose that each thread combines its own values under the lock, and here it always does.
                ("reduce" | "reduce_nowait", "pii?ppp" | "piiippp") if call.ty() == int => {
                    b.call_symbol("__kmpc_critical", void, &[arguments[0], arguments[1], arguments[6]]);
                    call.replace_uses(b.i32(1));
                }
                (end @ ("end_reduce" | "end_reduce_nowait"), "pip") if is_void => {
                    b.call_symbol("__kmpc_end_critical", void, &arguments);
                    (end == "end_reduce").then(|| b.call_symbol("__kmpc_barrier", void, &arguments[..2]));
                }
                ("copyprivate", "pi?ppi") if is_void => {
                    self.adopt(copy_private(callee), callee);
                    b.call(self.copies[self.copies.len() - 1], &arguments);
                }
                (start, form) if start.starts_with("for_static_init_") && form.starts_with("piipppp") && is_void => {
                    return_chunk(&b, call, callee, 3)
                }
                (next, "pipppp") if next.starts_with("dispatch_next_") => return_chunk(&b, call, callee, 2),
                _ => continue,
            }
            call.erase();
        }
        self.copies[known..].to_vec()
    }

    fn adopt(&mut self, copy: Function, original: Function) {
        self.copies.push(copy);
        self.originals.insert(copy, original);
        self.untidy.insert(copy);
    }

    /// Where an `if` clause is false, clang calls the region's function itself, between two calls of the library.
    /// That must stay a call, since LLVM takes the size of the team to be the same all through a function.
    fn fork_one_thread(&mut self, b: &Builder, start: Value) -> Option<()> {
        let is_call = |it: &Value| it.is_call() && it.called_function().and_then(Function::intrinsic_name).is_none();
        let mut following = std::iter::successors(start.next(), |it| it.next()).filter(is_call);
        let is_end = |call: &Value| calls(*call, "__kmpc_end_serialized_parallel");
        let (first, void) = (following.next()?, b.module.void());
        // An optimiser removes the call if it does nothing.
        let (call, end) = if is_end(&first) { (None, first) } else { (Some(first), following.next().filter(is_end)?) };
        let is_plain = |call: Value| call.is(Op::Call) && call.ty().is_void() && call.called_function().is_some();
        call.is_none_or(is_plain).then_some(())?;

        let model = call.and_then(Value::called_function).filter(|it| it.has_body()).unwrap_or(start.function());
        let given = call.map(Value::arguments).unwrap_or_default();
        let run = |b: &Builder| call.map(|call| b.call_as(call.call_type(), call.callee(), &b.function().parameters()));
        let [original, region] = self.begin_team(model, void.function(&types_of(&given)));
        openmp::alone(&original, || _ = run(&original));
        run(&region);
        [&original, &region].into_iter().for_each(|b| _ = b.ret(None));
        serialise_unless(b.before(call.unwrap_or(end)), b.i32(0));
        b.call(region.function(), &given);
        [start, end].into_iter().chain(call).for_each(Value::erase);
        Some(())
    }

    /// Builders in a new function that starts a team, and in the region that is its copy.
    fn begin_team(&mut self, model: Function, ty: Type) -> [Builder; 2] {
        let known = self.originals.get(&model).copied().unwrap_or(model);
        let name = known.name();
        let name = name.split(".team").next().unwrap_or_default();
        let [original, region] = [begin(function_like(model, &format!("{name}.team"), ty)), begin_region(model, ty)];
        let stands_for = Attribute::string(model.module(), Function::STANDS_FOR, &known.source_name());
        original.function().value().add_attribute(Place::Function, stands_for);
        self.adopt(region.function(), original.function());
        [original, region]
    }

    /// `head` is the place in the source, the number of arguments, and the function that each thread runs.
    fn fork(&mut self, b: &Builder, head: &[Value], passed: &[Value]) {
        let (module, outlined) = (b.module, head[2].as_function().filter(|function| function.has_body()));
        let (model, arguments) = (outlined.unwrap_or(b.function()), [head, passed].concat());
        // An optimiser may have merged two forks, so that their function is a variable.
        let is_passed = |&(place, argument): &(usize, &Value)| place >= head.len() || argument.is_local();
        let places: Vec<usize> = arguments.iter().enumerate().filter(is_passed).map(|(place, _)| place).collect();
        let given: Vec<Value> = places.iter().map(|&place| arguments[place]).collect();
        let inside = |b: &Builder| {
            let mut all = arguments.clone();
            places.iter().zip(b.function().parameters()).for_each(|(&place, parameter)| all[place] = parameter);
            all
        };
        let [original, region] = self.begin_team(model, module.void().function(&types_of(&given)));
        openmp::fork(&original, &inside(&original));
        original.ret(None);

        let numbers = [openmp::global_number(&region), openmp::thread_number(&region)];
        let all = inside(&region);
        let slots = numbers.map(|number| region.store(number, region.slot(number.ty())).operand(1));
        let inputs = [&slots, &all[head.len()..]].concat();
        region.call_as(module.void().function(&types_of(&inputs)), all[2], &inputs);
        region.ret(None);
        b.call(region.function(), &given);
    }
}

/// Gives the next fork a team of one if the condition is zero.
fn serialise_unless(builder: &Builder, condition: Value) {
    let ty = builder.module.void().function(&[condition.ty()]);
    let function = helper(builder.module, SERIALISE_UNLESS, ty, |b, parameters| {
        b.when(b.equal(parameters[0], b.i32(0)), || openmp::ask_for_threads(b, b.i32(1)));
        b.ret(None);
    });
    builder.call(function, &[condition]);
}

/// The library copies from the variables of the thread that ran the `single` to those of the others.
fn copy_private(declared: Function) -> Function {
    let b = begin(copy::shell(declared));
    let &[place, thread, _, own, copier, is_source] = &b.function().parameters()[..] else {
        unreachable!("the call's arguments have been counted")
    };
    let (void, source) = (b.module.void(), openmp::broadcast(&b, own, is_source));
    b.call_symbol("__kmpc_barrier", void, &[place, thread]);
    b.when(b.equal(is_source, b.i32(0)), || _ = b.call_as(void.function(&[own.ty(); 2]), copier, &[own, source]));
    b.call_symbol("__kmpc_barrier", void, &[place, thread]);
    b.ret(None);
    b.function()
}

/// Passes the four variables of a chunk, from argument `first` on, by value. They can then leave memory,
/// and the loop over the chunk gets a trip count.
fn return_chunk(builder: &Builder, call: Value, callee: Function, first: usize) {
    let (module, name, mut arguments) = (builder.module, callee.name(), call.arguments());
    let bound = module.int(if name.trim_end_matches('u').ends_with('8') { 64 } else { 32 });
    let mut members = vec![module.int(32), bound, bound, bound];
    let variables = arguments[first..first + 4].to_vec();
    for (argument, &ty) in arguments[first..].iter_mut().zip(&members) {
        *argument = if argument.is_zero() { ty.zero() } else { builder.load(ty, *argument) };
    }
    members.extend(Some(call.ty()).filter(|status| !status.is_void()));
    let (chunk, call_type) = (module.structure(&members), call.call_type());
    let function = helper(module, &format!("{CHUNK}{name}"), chunk.function(&types_of(&arguments)), |b, parameters| {
        b.function().value().add_attribute(Place::Function, Attribute::new(module, "memory", MemoryEffects::HIDDEN.0));
        let mut passed = parameters.to_vec();
        passed[first..first + 4].iter_mut().for_each(|it| *it = b.store(*it, b.slot(it.ty())).operand(1));
        let status = Some(b.call_as(call_type, callee.value(), &passed)).filter(|status| !status.ty().is_void());
        let results: Vec<Value> = (0..4).map(|at| b.load(members[at], passed[first + at])).chain(status).collect();
        b.ret(Some(b.assemble(chunk, &results)));
    });
    let returned = builder.call(function, &arguments);
    for (variable, member) in variables.into_iter().zip(0..).filter(|(variable, _)| !variable.is_zero()) {
        builder.store(builder.extract(returned, member), variable);
    }
    if call.is_used() {
        call.replace_uses(builder.extract(returned, 4));
    }
}
