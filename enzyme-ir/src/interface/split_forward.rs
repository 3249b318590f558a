//! `__enzyme_fwdsplit`, and the requests whose tape it shares.
//!
//! `__enzyme_augmentfwd` does not say which half will follow. Where tangents may, it runs the first half
//! of split forward mode; and where a reverse sweep may too, it runs that half's own forward sweep. The
//! program gets a small record that holds both tapes.

use super::arguments::Parsed;
use super::split::{absorb, shape};
use super::{Call, Job, Kind, Lowering, Made, copy_target_options, invalid, shown};
use crate::driver::Split;
use crate::llvm::{Builder, Function, Type, Value};
use crate::request::{Activity, Request};
use crate::runtime::{self, settings};
use crate::transform::{pack, packed_type, unpack};

/// The offsets in the record. Its first word says whose it is.
const TANGENTS: i64 = 8;
const GRADIENT: i64 = 16;
const RECORD_BYTES: i64 = 24;

/// The derivatives that one tape serves.
#[derive(Clone)]
pub(super) struct Served {
    tangents: Request,
    gradient: Option<Request>,
}

/// Tells each split request whether its tape may go to `__enzyme_fwdsplit`. Requests of one shape are equal by now.
pub(super) fn pair_up(jobs: &mut [Job]) {
    let of_kind = |kind: Kind| {
        let variants = jobs.iter().filter(|job| job.call.kind == kind).flat_map(|job| job.variants.iter().flatten());
        variants.map(|(variant, parsed)| (variant.target, parsed.request.clone())).collect::<Vec<_>>()
    };
    let (forward, reverse) = (of_kind(Kind::SplitTangent), of_kind(Kind::Reverse));
    let pattern = |request: &Request| {
        let (activities, width) = shape(request);
        (activities.into_iter().map(|activity| activity == Activity::Const).collect::<Vec<_>>(), width)
    };
    for job in jobs.iter_mut().filter(|job| job.call.kind.is_split()) {
        for (variant, parsed) in job.variants.iter_mut().flatten() {
            let of_target = |all: &[(Function, Request)]| -> Vec<Request> {
                all.iter().filter(|(target, _)| *target == variant.target).map(|(_, it)| it.clone()).collect()
            };
            let (forward, reverse) = (of_target(&forward), of_target(&reverse));
            // If only one request can take the tape, the activities need not be stated twice.
            let is_only = |it: &&Request| reverse.is_empty() && forward.iter().all(|other| other == *it);
            let alike = |it: &&Request| pattern(it) == pattern(&parsed.request);
            let own = Some(&parsed.request).filter(|_| job.call.kind == Kind::SplitTangent);
            let Some(tangents) = own.or(forward.iter().find(alike)).or(forward.iter().find(is_only)) else { continue };
            let gradient = reverse.iter().find(|it| pattern(it) == pattern(tangents)).cloned();
            if job.call.kind != Kind::Reverse || gradient.as_ref() == Some(&parsed.request) {
                let mut served = Served { tangents: tangents.clone(), gradient };
                served.gradient.iter_mut().for_each(|gradient| share_tape(&mut served.tangents, gradient));
                parsed.served = Some(served);
            }
        }
    }
}

/// A store is left out only if neither derivative wants it.
fn share_tape(tangents: &mut Request, gradient: &mut Request) {
    let arguments = tangents.arguments.iter().zip(&gradient.arguments);
    let arguments = arguments.map(|(&own, &other)| if other == Activity::Active { own } else { other }).collect();
    absorb(tangents, &Request { arguments, memory_budget: None, ..gradient.clone() });
    gradient.differentiable = tangents.differentiable;
    (tangents.shares_tape, gradient.shares_tape) = (true, true);
}

impl Lowering<'_> {
    /// The function that does the work of a request whose tape may go to `__enzyme_fwdsplit`.
    pub(super) fn serving_tangents(&mut self, call: Call, target: Function, parsed: &Parsed) -> Option<Function> {
        let Served { tangents, gradient } = parsed.served.clone()?;
        let request = self.options.applied_to(tangents);
        let (first, Some(split)) = self.derivative(call, target, request.clone())? else { return None };
        let is_reversed = gradient.as_ref().is_some_and(|gradient| shape(gradient) == shape(&parsed.request));
        let gradient = match gradient {
            Some(gradient) => Some(self.gradient_of_first_half(call, target, first, gradient)?),
            None => None,
        };
        let bridge = Bridge { target, request, first, tangents: split, gradient, is_kept: parsed.tape.is_kept };
        let found = match call.kind {
            Kind::Augmented => Ok(bridge.record(&parsed.request, is_reversed)),
            Kind::Reverse => parsed.tape.second_half(target, gradient?.1?).map(|half| bridge.reverse(half, parsed)),
            _ => parsed.tape.second_half(target, split).map(|half| bridge.tangents(half)),
        };
        found.map_err(|error| self.report.error(call.located(error))).ok()
    }

    /// The split gradient of a function that runs `first`, and leaves its tape where one more argument points.
    fn gradient_of_first_half(
        &mut self,
        call: Call,
        target: Function,
        first: Function,
        mut request: Request,
    ) -> Option<Made> {
        if let Some(function) = self.registered.split_derivative_within(target) {
            let message = format!(
                "one tape of `{}` cannot serve both `__enzyme_reverse` and the split derivative of `{}`",
                shown(target),
                shown(function)
            );
            self.report.error(call.located(invalid(message).help("request each for a function of its own")));
            return None;
        }
        let (module, name) = (target.module(), format!("{}.shared", first.name()));
        let wrapper = module.function(&name).unwrap_or_else(|| {
            let inputs = [target.ty().parameters(), vec![module.pointer()]].concat();
            let b = begin(target, &name, &inputs, target.ty().result());
            let mut given = b.function().parameters();
            let (place, has_result) = (given.pop(), !target.ty().result().is_void());
            let returned = unpack(&b, b.call(first, &given), 1 + usize::from(has_result));
            b.store(returned[0], place.expect("the last parameter"));
            b.ret(returned.get(1).copied());
            b.function()
        });
        request.arguments.push(Activity::Const);
        self.derivative(call, wrapper, self.options.applied_to(request))
    }
}

fn begin(target: Function, name: &str, inputs: &[Type], result: Type) -> Builder {
    let (b, function) = (Builder::new(target.module()), target.module().add_function(name, result.function(inputs)));
    function.make_internal();
    copy_target_options(target, function);
    b.at_end(function.add_block("entry"));
    b
}

/// Makes functions with the signatures that the requests expect.
struct Bridge {
    target: Function,
    request: Request,
    first: Function,
    tangents: Split<Function>,
    gradient: Option<Made>,
    is_kept: bool,
}

impl Bridge {
    fn define(
        &self,
        inputs: &[Type],
        result: Type,
        body: impl FnOnce(&Builder, Vec<Value>) -> Option<Value>,
    ) -> Function {
        let b = begin(self.target, &format!("{}.half", self.target.name()), inputs, result);
        settings::attach(b.function(), &self.request);
        let returned = body(&b, b.function().parameters());
        b.ret(returned.filter(|_| !result.is_void()));
        settings::detach(b.function());
        b.function()
    }

    fn owner(&self) -> Value {
        let (module, name) = (self.target.module(), format!("{}.owner", self.first.name()));
        module.global(&name).unwrap_or_else(|| module.add_global(&name, module.int(8).zero()))
    }

    /// The types of the parameters with their shadows, and the place of each parameter among them.
    fn inputs(&self, request: &Request) -> (Vec<Type>, Vec<usize>) {
        let (mut types, mut places) = (Vec::new(), Vec::new());
        for (ty, activity) in self.target.ty().parameters().into_iter().zip(&request.arguments) {
            places.push(types.len());
            types.extend(std::iter::repeat_n(ty, 1 + usize::from(activity.has_shadow()) * request.width));
        }
        (types, places)
    }

    /// Without a gradient, no shadow is made before the second half.
    fn record(&self, own: &Request, is_reversed: bool) -> Function {
        let (module, result, (inputs, places)) = (self.target.module(), self.target.ty().result(), self.inputs(own));
        let results = usize::from(!result.is_void()) + usize::from(own.result.has_shadow()) * own.width;
        let outputs: Vec<Type> =
            std::iter::once(module.pointer()).chain(std::iter::repeat_n(result, results)).collect();
        self.define(&inputs, packed_type(module, &outputs), |b, mut given| {
            let record = runtime::allocate(b, b.i64(RECORD_BYTES));
            let [tangents, gradient] = [TANGENTS, GRADIENT].map(|offset| b.offset(record, b.i64(offset)));
            b.store(self.owner(), record);
            let mut returned = match self.gradient.filter(|_| is_reversed) {
                Some((forward, _)) => {
                    given.push(tangents);
                    let returned = unpack(b, b.call(forward, &given), outputs.len());
                    b.store(returned[0], gradient);
                    returned
                }
                None => {
                    let call = b.call(self.first, &places.iter().map(|&place| given[place]).collect::<Vec<_>>());
                    let returned = unpack(b, call, outputs.len().min(2));
                    b.store(returned[0], tangents);
                    b.store(module.pointer().zero(), gradient);
                    returned
                }
            };
            returned[0] = record;
            returned.extend((returned.len()..outputs.len()).map(|_| result.zero()));
            pack(b, &returned)
        })
    }

    /// The two tapes of a record, which is spent unless the request keeps it.
    fn open(&self, b: &Builder, record: Value) -> [Value; 2] {
        let pointer = record.ty();
        let complaint = runtime::tape::complaint(&shown(self.target));
        b.when(b.equal(record, pointer.zero()), || runtime::fail(b, &complaint));
        b.when(b.unequal(b.load(pointer, record), self.owner()), || runtime::fail(b, &complaint));
        let tapes = [TANGENTS, GRADIENT].map(|offset| b.load(pointer, b.offset(record, b.i64(offset))));
        if !self.is_kept {
            b.store(pointer.zero(), record);
            runtime::free(b, record);
        }
        tapes
    }

    fn tangents(&self, half: Function) -> Function {
        self.define(&half.ty().parameters(), half.ty().result(), |b, mut given| {
            let [own, other] = self.open(b, given.pop()?);
            given.push(own);
            let returned = b.call(half, &given);
            if let Some((_, Some(gradient))) = self.gradient.filter(|_| !self.is_kept) {
                b.when(b.unequal(other, other.ty().zero()), || _ = b.call(gradient.discard, &[other]));
            }
            Some(returned)
        })
    }

    fn reverse(&self, half: Function, parsed: &Parsed) -> Function {
        let (mut inputs, extra) = (half.ty().parameters(), self.inputs(&parsed.request).0.len());
        let unused = inputs.remove(extra).zero();
        self.define(&inputs, half.ty().result(), |b, mut given| {
            let [other, own] = self.open(b, given.pop()?);
            (!self.is_kept).then(|| b.call(self.tangents.discard, &[other]));
            given.insert(extra, unused);
            given.push(own);
            Some(b.call(half, &given))
        })
    }
}
