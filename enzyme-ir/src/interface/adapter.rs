//! Replacing a request with a call of an adapter, a function that the next optimiser inlines.
//!
//! The requesting function keeps its blocks that way, be the request a `call` or an `invoke`.

use super::arguments::{Parsed, Source, pointee};
use super::choices::{self, Variant};
use super::results::convert_float;
use super::{Call, Kind, shown};
use crate::llvm::{Builder, Function, Op, Place, Type, TypeKind, Value};
use crate::request::{Activity, Mode};
use crate::runtime;

/// The attributes that are part of the calling convention.
const CONVENTION: [&str; 6] = ["byval", "sret", "align", "zeroext", "signext", "inreg"];

/// One variant of a request, with its derivative.
pub(super) struct Arm<'a> {
    pub variant: &'a Variant,
    pub parsed: &'a Parsed,
    pub derivative: Function,
}

/// Without any arm, the request stops the program when it is reached.
pub(super) fn replace(call: Call, arms: &[Arm<'_>]) {
    let (request, holder) = (call.instruction, call.instruction.function());
    let builder = Builder::new(holder.module());
    let passed = |(index, argument): (usize, Value)| match arms.first()?.variant {
        variant if variant.varying.contains(&index) => Some(choices::chosen_code(&builder, argument)),
        variant if index == call.target_index() && variant.is_certain => None,
        variant => variant.markers[index].is_none().then_some(argument),
    };
    let passed: Vec<_> = request.arguments().into_iter().enumerate().map(passed).collect();
    let values: Vec<_> = passed.iter().flatten().copied().collect();

    let name = arms.first().map_or_else(|| holder.name(), |arm| arm.variant.target.name());
    let types: Vec<_> = values.iter().map(|value| value.ty()).collect();
    let adapter = holder.module().add_function(&format!("enzyme.request.{name}"), request.ty().function(&types));
    adapter.make_internal();
    adapter.value().mark(Place::Function, &["alwaysinline"]);
    copy_target_options(holder, adapter);
    let mut parameters = adapter.parameters().into_iter();
    let given = passed.iter().map(|value| value.and_then(|_| parameters.next())).collect();
    Body { builder: Builder::new(holder.module()), call, given }.define(adapter, arms);

    builder.before(request);
    let replacement = match request.is(Op::Invoke).then(|| request.successors()) {
        // A terminator put before the old one would strand the debug records between the two.
        Some(next) => builder.at_end(request.block()).invoke(adapter, &values, next[0], next[1]),
        None => builder.call(adapter, &values),
    };
    let name = request.name();
    if request.is_used() {
        request.replace_uses(replacement);
    }
    request.erase();
    replacement.named(&name);
}

/// The CPU's features decide how vectors are passed.
pub(crate) fn copy_target_options(from: Function, to: Function) {
    let options = from.value().attributes(Place::Function).into_iter().filter(|attribute| attribute.is_string());
    options.for_each(|attribute| to.value().add_attribute(Place::Function, attribute));
    for key in ["enzyme_math", "enzyme_inactive", "enzyme_allocator", "enzyme_deallocator", "alloc-family"] {
        to.value().remove_string_attribute(Place::Function, key);
    }
}

pub(crate) fn copy_convention(from: Function, to: Value) {
    for place in (0..from.ty().parameters().len()).map(Place::Parameter).chain([Place::Result]) {
        let attributes = CONVENTION.iter().filter_map(|name| from.value().attribute(place, name));
        attributes.for_each(|attribute| to.add_attribute(place, attribute));
    }
}

struct Body {
    builder: Builder,
    call: Call,
    /// For each argument of the request, the adapter's parameter that carries it.
    given: Vec<Option<Value>>,
}

impl Body {
    fn given(&self, index: usize) -> Value {
        self.given[index].expect("the adapter gets every argument that is no marker")
    }

    fn define(&self, adapter: Function, arms: &[Arm<'_>]) {
        let builder = self.builder.at_end(adapter.add_block("entry"));
        for arm in arms {
            builder.when(self.applies(arm.variant), || self.run(arm));
        }
        if builder.block().terminator().is_none() {
            let holder = shown(self.call.instruction.function());
            runtime::fail(builder, &format!("the request in `{holder}` got a function that was not differentiated"));
            builder.unreachable();
        }
        adapter.run_passes("sroa");
    }

    fn applies(&self, variant: &Variant) -> Value {
        let builder = &self.builder;
        let is_target = (!variant.is_certain).then(|| {
            let target = variant.target.value();
            builder.equal(self.convert(self.given(self.call.target_index()), target.ty()), target)
        });
        let is_marker =
            |&index: &usize| builder.equal(self.given(index), choices::code(builder, variant.markers[index]));
        let tests = is_target.into_iter().chain(variant.varying.iter().map(is_marker));
        tests.reduce(|all, test| builder.binary(Op::And, all, test)).unwrap_or_else(|| builder.bool(true))
    }

    fn run(&self, arm: &Arm<'_>) {
        let (builder, Parsed { request, sources, seeds, tape, results, .. }) = (&self.builder, arm.parsed);
        let (target, declared) = (arm.variant.target, self.call.instruction.ty());
        let slot = (!declared.is_void()).then(|| builder.slot(declared));
        if let Some(slot) = slot {
            builder.store(declared.zero(), slot);
        }
        let out = if self.call.memory_result().is_some() { Some(self.given(0)) } else { slot };
        let place = results.place(builder, out);

        let mut arguments = Vec::new();
        for (index, sources) in sources.iter().enumerate() {
            for (lane, &source) in sources.iter().enumerate() {
                let value = self.argument(arm, index, source, place);
                // The function may change what it gets by value. A gradient, though, is added in place.
                let object =
                    pointee(target.value(), index, "byval").filter(|_| lane == 0 || request.mode == Mode::Forward);
                arguments.push(object.map_or(value, |object| self.copy_of(value, target, index, object)));
            }
        }
        if request.result == Activity::Active && self.call.kind == Kind::Gradient {
            arguments.extend(std::iter::repeat_n(self.ones(target.ty().result()), request.width));
        }
        arguments.extend(seeds.iter().map(|parts| self.seed(parts, target.ty().result())));
        let (pointer, takes_tape) = (builder.module.pointer(), self.call.kind.takes_tape());
        let given_tape = tape.argument.map(|at| self.convert(self.given(at), pointer));
        let read = |given| if tape.is_in_buffer { builder.load(pointer, given).aligned(1) } else { given };
        arguments.extend(given_tape.filter(|_| takes_tape).map(read));
        let returned = builder.call(arm.derivative, &arguments);
        if let Some(buffer) = given_tape.filter(|_| !takes_tape) {
            builder.store(results.returned_value(builder, returned, 0), buffer).aligned(1);
        }
        copy_convention(arm.derivative, returned);
        results.deliver(builder, returned, place, out);
        builder.ret(slot.map(|slot| builder.load(declared, slot)));
    }

    fn argument(&self, arm: &Arm<'_>, index: usize, source: Source, results: Value) -> Value {
        let (builder, target) = (&self.builder, arm.variant.target);
        let ty = target.parameters()[index].ty();
        let value = match source {
            Source::Given(argument) => self.given(argument),
            Source::Part { argument, offset } => {
                builder.load(ty, builder.offset(self.given(argument), builder.i64(offset as i64))).aligned(1)
            }
            Source::Strided { first, stride, lane } => {
                let stride = builder.resize(self.given(stride), builder.module.int(64), true);
                builder.offset(self.given(first), builder.mul(stride, builder.i64(lane as i64)))
            }
            Source::Result(member) => {
                let layout = arm.parsed.results.layout;
                let place = builder.offset(results, builder.i64(builder.module.offset_of(layout, member) as i64));
                builder.clear(place, builder.i64(builder.module.size_of(layout.member(member)) as i64));
                place
            }
            Source::Scratch => self.slot_for(target, index, pointee(target.value(), index, "sret").unwrap_or(ty)),
        };
        self.convert(value, ty)
    }

    fn slot_for(&self, target: Function, index: usize, object: Type) -> Value {
        let promised = target.value().attribute(Place::Parameter(index), "align").and_then(|align| align.int());
        self.builder.slot(object).aligned(self.builder.module.align_of(object).max(promised.unwrap_or(1) as u32))
    }

    fn copy_of(&self, address: Value, target: Function, index: usize, object: Type) -> Value {
        let (builder, copy) = (&self.builder, self.slot_for(target, index, object));
        builder.copy_bytes(copy, address, builder.i64(builder.module.size_of(object) as i64));
        self.convert(copy, address.ty())
    }

    fn convert(&self, value: Value, to: Type) -> Value {
        let builder = &self.builder;
        match (value.ty().kind(), to.kind()) {
            _ if value.ty() == to => value,
            (TypeKind::Int(_), TypeKind::Int(1)) => builder.unequal(value, value.ty().zero()),
            (TypeKind::Int(_), TypeKind::Int(_)) => builder.resize(value, to, false),
            (TypeKind::Int(_), TypeKind::Pointer) => builder.cast(Op::IntToPtr, value, to),
            (TypeKind::Pointer, TypeKind::Pointer) => builder.cast(Op::AddrSpaceCast, value, to),
            _ => convert_float(builder, value, to),
        }
    }

    fn seed(&self, parts: &[usize], ty: Type) -> Value {
        if !ty.is_aggregate() {
            return self.convert(self.given(parts[0]), ty);
        }
        let members = parts.iter().zip(0..).map(|(&at, index)| self.convert(self.given(at), ty.member(index)));
        self.builder.assemble(ty, &members.collect::<Vec<_>>())
    }

    /// The seed of a result: 1 in each float.
    fn ones(&self, ty: Type) -> Value {
        match ty.kind() {
            _ if !ty.has_float() => ty.zero(),
            TypeKind::Struct | TypeKind::Array => {
                let members: Vec<_> = (0..ty.count()).map(|index| self.ones(ty.member(index))).collect();
                self.builder.assemble(ty, &members)
            }
            _ => ty.real(1.0),
        }
    }
}
