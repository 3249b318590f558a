//! Bodies of our own for library functions that a module only declares, and that move active data or
//! rewire pointers. They replace the calls in the private copies, and are differentiated like any code.
//! Real and replaced calls may act on the same objects, so the bodies keep to the libraries' layouts.

mod fields;
mod flang;
mod input;
mod resources;
mod rust;

use rustc_hash::FxHashMap;

pub(super) use self::fields::{hide_inert_fields, note_new_string};
pub(super) use self::flang::{confine_alias_tags, describe_data, make_flags_inert};
pub(crate) use self::flang::{is_allocatable, is_from_flang};
pub(super) use self::input::buffer_input;
pub(crate) use self::input::reads_no_floats;
pub(super) use self::resources::{Resource, is_monotonic_table};
pub(super) use self::rust::{erases_types, may_be_standard, own_formatted_text};
use super::copy;
use crate::analysis::externals::OWN_INERT;
use crate::llvm::{Builder, Function, Metadata, Module, Op, Place, Sibling, Value, ValueKind};
use crate::runtime;

/// Made from bodies.c.
const COMPILED: &str = include_str!("bodies.ll");

/// Other C libraries lay out their trees differently.
const GLIBC_TREES: [&str; 6] = ["tsearch", "tfind", "tdelete", "twalk", "twalk_r", "tdestroy"];

/// Metadata on a call of a known routine, which says why it was given no body.
const OBSTACLE: &str = "enzyme.obstacle";

pub(crate) fn obstacle(call: Value) -> Option<String> {
    let noted = call.metadata(OBSTACLE).and_then(|note| note.operand(0)?.as_string());
    noted.or_else(|| super::twins::fault(call.called_function()?))
}

#[derive(Default)]
pub(super) struct Library {
    /// The bodies that all calls of a function share.
    shared: FxHashMap<Function, Option<Function>>,
    pub crates: rust::Crates,
}

impl Library {
    /// Redirects those of the calls that have a body here. Gives each new body with the function it stands for.
    /// `functions` are all that may tell something about the arguments.
    pub fn supply(
        &mut self,
        calls: &[Value],
        functions: &[Function],
        requested: Function,
    ) -> Vec<(Function, Function)> {
        let (mut new, mut compiled) = (Vec::new(), None);
        let mut own = flang::bodies(calls, functions, requested);
        for &call in calls {
            let Some(callee) = call.called_function() else { continue };
            own.extend((callee.name() == "__dynamic_cast").then(|| (call, dynamic_cast(call, callee))));
            let import = || import(callee, built_in(callee, &mut compiled)?).inspect(|&body| new.push((body, callee)));
            match self.shared.entry(callee).or_insert_with(import).map(Ok).or_else(|| self.crates.body(call, &mut new))
            {
                Some(Ok(body)) => call.set_callee(body),
                refusal => own.extend(refusal.map(|why| (call, why))),
            }
        }
        for (call, body) in own {
            let module = call.function().module();
            match body {
                Ok(body) => {
                    new.extend(call.called_function().map(|callee| (body, callee)));
                    call.set_callee(body);
                }
                Err(why) => call.set_metadata(OBSTACLE, Some(Metadata::node(module, &[Metadata::string(module, why)]))),
            }
        }
        new
    }
}

fn built_in(declared: Function, compiled: &mut Option<Sibling>) -> Option<Function> {
    let (module, name) = (declared.module(), declared.name());
    if GLIBC_TREES.contains(&&*name) && !module.triple().contains("linux-gnu") {
        return None;
    }
    let head = format!(" @{name}(");
    COMPILED.lines().find(|line| line.starts_with("define") && line.contains(&head))?;
    compiled.get_or_insert_with(|| Sibling::parse(module, COMPILED)).module().function(&name)
}

/// Copies a body from another module, if all that it needs of that are functions which can be called by name.
fn import(declared: Function, source: Function) -> Option<Function> {
    let is_portable = |operand: Value| match operand.kind() {
        ValueKind::Function => !operand.is_internal(),
        ValueKind::Global | ValueKind::Alias => false,
        _ => {
            operand.is_local()
                || operand.is(Op::IntToPtr)
                || operand.operand_count() == 0
                || !operand.ty().has_pointer()
        }
    };
    if source.ty() != declared.ty() || !source.instructions().flat_map(Value::operands).all(is_portable) {
        return None;
    }
    let (module, body) = (declared.module(), copy::with_body_of(declared, source));
    let ours = |theirs: Function| {
        let is_new = module.function(&theirs.name()).is_none();
        let ours = module.declare(&theirs.name(), theirs.ty());
        if is_new && theirs.value().has_attribute(Place::Function, "noreturn") {
            ours.value().mark(Place::Function, &["noreturn"]);
        }
        ours
    };
    for instruction in body.instructions() {
        let functions = instruction.operands().enumerate().filter_map(|(index, it)| Some((index, it.as_function()?)));
        functions.for_each(|(index, theirs)| instruction.set_operand(index, ours(theirs).value()));
    }
    source.personality().into_iter().for_each(|theirs| body.set_personality(ours(theirs)));
    Some(body)
}

/// The last argument is where the base lies in the wanted class, if that is always the same place.
fn dynamic_cast(call: Value, declared: Function) -> Result<Function, &'static str> {
    let (module, pointer) = (declared.module(), declared.module().pointer());
    let is_usual = declared.ty() == pointer.function(&[pointer, pointer, pointer, module.int(64)]) && call.is(Op::Call);
    if !is_usual {
        return Err("it is not declared as the Itanium ABI has it");
    }
    let (body, b) = (copy::shell(declared), Builder::new(module));
    let (object, parameters) = (body.first_parameter(), body.parameters());
    b.at_end(body.add_block("entry"));
    let (succeeds, result) = match call.operand(3).as_int().filter(|&place| place >= 0) {
        Some(place) => (b.call(can_cast(module, declared), &parameters), b.offset(object, b.i64(-place))),
        None => {
            let words = b.call(cast_distance(module, declared), &parameters);
            (b.unequal(words, b.i64(NO_CAST)), b.offset(object, b.mul(words, b.i64(8))))
        }
    };
    b.ret(Some(b.select(succeeds, result, pointer.zero())));
    Ok(body)
}

const NO_CAST: i64 = 1 << 40;

/// How many words lie between a base and the wanted class. Both start with the address of a virtual table.
fn cast_distance(module: Module, cast: Function) -> Function {
    let ty = module.int(64).function(&cast.ty().parameters());
    runtime::helper(module, &format!("{OWN_INERT}cast_distance"), ty, |b, parameters| {
        b.function().value().mark(Place::Function, &["noinline"]);
        let [to, from] = [b.call(cast, parameters), parameters[0]].map(|it| b.cast(Op::PtrToInt, it, module.int(64)));
        let (fails, bytes) = (b.equal(to, b.i64(0)), b.sub(to, from));
        let is_packed = b.unequal(b.binary(Op::And, b.select(fails, b.i64(0), bytes), b.i64(7)), b.i64(0));
        b.when(is_packed, || runtime::fail(b, "a `dynamic_cast` leads to a base that is not aligned"));
        b.ret(Some(b.select(fails, b.i64(NO_CAST), b.binary(Op::AShr, bytes, b.i64(3)))));
    })
}

fn can_cast(module: Module, cast: Function) -> Function {
    let ty = module.int(1).function(&cast.ty().parameters());
    runtime::helper(module, &format!("{OWN_INERT}can_cast"), ty, |b, parameters| {
        b.function().value().mark(Place::Function, &["noinline"]);
        let result = b.call(cast, parameters);
        let succeeds = b.unequal(result, result.ty().zero());
        let is_elsewhere = b.unequal(b.offset(result, parameters[3]), parameters[0]);
        b.when(b.binary(Op::And, succeeds, is_elsewhere), || {
            runtime::fail(b, "a `dynamic_cast` crosses to another copy of a repeated base");
        });
        b.ret(Some(succeeds));
    })
}
