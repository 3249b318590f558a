//! Bodies of our own for library functions that a module only declares, and that move active data or
//! rewire pointers. They replace the calls in the private copies, and are differentiated like any code.
//! Real and replaced calls may act on the same objects, so the bodies keep to the libraries' layouts.

mod fields;
mod flang;

use rustc_hash::FxHashMap;

pub(super) use self::fields::hide_inert_fields;
use super::copy;
use crate::analysis::externals::OWN_INERT;
use crate::llvm::{Builder, Function, Metadata, Module, Op, Place, Sibling, Value};
use crate::runtime;

/// Made from bodies.c.
const COMPILED: &str = include_str!("bodies.ll");

/// Metadata on a call of a known routine, which says why it was given no body.
const OBSTACLE: &str = "enzyme.obstacle";

pub(crate) fn obstacle(call: Value) -> Option<String> {
    call.metadata(OBSTACLE)?.operand(0)?.as_string()
}

#[derive(Default)]
pub(super) struct Library {
    /// The bodies that all calls of a function share.
    shared: FxHashMap<Function, Option<Function>>,
}

impl Library {
    /// Redirects those of the calls that have a body here. Gives each new body with the function it stands for.
    /// `functions` are all that may tell something about the arguments.
    pub fn supply(&mut self, calls: &[Value], functions: &[Function]) -> Vec<(Function, Function)> {
        let (mut new, mut compiled) = (Vec::new(), None);
        let mut own = flang::bodies(calls, functions);
        for &call in calls {
            let Some(callee) = call.called_function() else { continue };
            own.extend((callee.name() == "__dynamic_cast").then(|| (call, dynamic_cast(call, callee))));
            let import = || import(callee, &mut compiled).inspect(|&body| new.push((body, callee)));
            self.shared.entry(callee).or_insert_with(import).iter().for_each(|body| call.set_callee(*body));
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

fn import(declared: Function, compiled: &mut Option<Sibling>) -> Option<Function> {
    let (module, name) = (declared.module(), declared.name());
    let head = format!(" @{name}(");
    COMPILED.lines().find(|line| line.starts_with("define") && line.contains(&head))?;
    let source = compiled.get_or_insert_with(|| Sibling::parse(module, COMPILED)).module().function(&name)?;
    let body = (source.ty() == declared.ty()).then(|| copy::with_body_of(declared, source))?;
    for call in body.instructions() {
        if let Some(callee) = call.called_function() {
            call.set_callee(module.declare(&callee.name(), callee.ty()));
        }
    }
    Some(body)
}

/// The last argument is where the base lies in the wanted class, if that is always the same place.
fn dynamic_cast(call: Value, declared: Function) -> Result<Function, &'static str> {
    let (module, pointer) = (declared.module(), declared.module().pointer());
    let is_usual = declared.ty() == pointer.function(&[pointer, pointer, pointer, module.int(64)]) && call.is(Op::Call);
    let place = is_usual.then(|| call.operand(3).as_int()).flatten().filter(|&place| place >= 0);
    let place = place.ok_or("it casts from a virtual base, or across to another base")?;
    let (body, b) = (copy::shell(declared), Builder::new(module));
    let succeeds = b.at_end(body.add_block("entry")).call(can_cast(module, declared), &body.parameters());
    b.ret(Some(b.select(succeeds, b.offset(body.first_parameter(), b.i64(-place)), pointer.zero())));
    Ok(body)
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
