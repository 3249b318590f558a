//! Matching a request's arguments with the parameters of its function.
//!
//! Both have been through the C calling convention, so a parameter here is one of LLVM's.

use std::collections::VecDeque;

use super::choices::Variant;
use super::markers::Marker;
use super::results::{Results, returns_tape};
use super::split::{BUFFER_BYTES, TapeUse};
use super::split_forward::Served;
use super::{Call, Kind, invalid, shown};
use crate::batch::Batched;
use crate::error::Diagnostic;
use crate::llvm::{self, Function, Place, Type, TypeKind, Value};
use crate::request::{Activity, MAX_WIDTH, Mode, Request};

/// Where the derivative gets one of its arguments.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    /// This argument of the request.
    Given(usize),
    /// Part of a small struct, which the request passes in memory because it has run out of registers.
    Part { argument: usize, offset: u64 },
    /// A shadow of `enzyme_dupv`.
    Strided { first: usize, stride: usize, lane: usize },
    /// The place of this member of the request's result, for a function that returns in memory.
    Result(u64),
    /// A place for a result that nobody wants.
    Scratch,
}

pub(super) struct Parsed {
    pub request: Request,
    /// For each parameter, its value and then its shadows.
    pub sources: Vec<Vec<Source>>,
    /// For `__enzyme_reverse`, the arguments that make up each adjoint of the result.
    pub seeds: Vec<Vec<usize>>,
    pub tape: TapeUse,
    /// Set if the tape may go to `__enzyme_fwdsplit`.
    pub served: Option<Served>,
    pub results: Results,
    pub warning: Option<Diagnostic>,
}

impl Parsed {
    pub fn batched(&self) -> Vec<Batched> {
        self.sources.iter().map(|values| if values.len() > 1 { Batched::Vector } else { Batched::Scalar }).collect()
    }
}

#[derive(Clone, Copy)]
enum Word {
    Marker(Marker),
    /// An argument, from this byte on if it is passed in memory.
    Value(usize, u64),
}

/// The type of the object behind a parameter that is `byval` or `sret`.
pub(super) fn pointee(holder: Value, index: usize, attribute: &str) -> Option<Type> {
    holder.attribute(Place::Parameter(index), attribute)?.ty()
}

pub(super) fn parse(call: Call, variant: &Variant) -> Result<Parsed, Diagnostic> {
    let mut parser = Parser {
        call,
        target: variant.target,
        arguments: call.instruction.arguments(),
        words: VecDeque::new(),
        request: Request {
            split: call.kind.is_split(),
            error_estimate: call.kind == Kind::ErrorEstimate,
            ..Request::new(call.kind.mode(), [], Activity::Const)
        },
        sources: Vec::new(),
        tape: TapeUse::default(),
    };
    let (result_marker, wants_primal) = parser.read_options(&variant.markers)?;
    let objects = match call.kind {
        Kind::Batch => parser.read_batch()?,
        _ => parser
            .read_result(result_marker, wants_primal)
            .and_then(|objects| parser.read_parameters().map(|()| objects))?,
    };
    let seeds = if call.kind.takes_tape() { parser.read_seeds_and_tape()? } else { Vec::new() };
    parser.expect_end()?;

    let Parser { target, mut request, sources, tape, .. } = parser;
    let results = Results::new(call, target, &request, objects, tape).map_err(|error| about(target, error))?;
    // The two halves share one derivative, whether this request wants the result or not.
    request.primal_result |= request.split;
    let has_output = request.result != Activity::Const || request.arguments.iter().any(|each| each.has_shadow());
    let warning = (!has_output && result_marker.is_none() && call.kind != Kind::Batch).then(|| {
        invalid(format!("all derivatives of `{}` are zero: it has no float result and no shadow", shown(target)))
    });
    Ok(Parsed { request, sources, seeds, tape, served: None, results, warning })
}

fn about(target: Function, mut error: Diagnostic) -> Diagnostic {
    error.message = format!("in the request for `{}`: {}", shown(target), error.message);
    error
}

pub(super) fn shown_type(ty: Type) -> String {
    llvm::clipped(&ty.to_string(), 80)
}

fn default_activity(ty: Type, mode: Mode) -> Activity {
    match (ty.has_pointer(), ty.has_float(), mode) {
        (true, ..) | (_, true, Mode::Forward) => Activity::Duplicated,
        (_, true, _) => Activity::Active,
        _ => Activity::Const,
    }
}

/// Whether `value` can be passed as a `ty`. A variadic call widens floats and small integers.
fn converts(value: Value, ty: Type) -> bool {
    match (value.ty().kind(), ty.kind()) {
        (TypeKind::Float(_), TypeKind::Float(_)) | (TypeKind::Pointer, TypeKind::Pointer) => true,
        // The IR does not say whether a narrower variable is signed.
        (TypeKind::Int(from), TypeKind::Int(to)) => from >= to || value.as_int().is_some_and(|number| number >= 0),
        // C++'s `NULL` is a `long`.
        (TypeKind::Int(64), TypeKind::Pointer) => value.is_zero(),
        _ => value.ty() == ty,
    }
}

struct Parser {
    call: Call,
    target: Function,
    arguments: Vec<Value>,
    /// What has not been read yet, without the markers that apply to the whole request.
    words: VecDeque<Word>,
    request: Request,
    sources: Vec<Vec<Source>>,
    tape: TapeUse,
}

impl Parser {
    fn error(&self, message: String) -> Diagnostic {
        about(self.target, invalid(message))
    }

    /// How messages name a parameter: counted from 1, without the place for the result.
    fn parameter(&self, index: usize) -> String {
        let hidden = usize::from(pointee(self.target.value(), 0, "sret").is_some());
        let Some(number) = index.checked_sub(hidden) else { return "the result".into() };
        let parameter = self.target.parameters()[index];
        let name = llvm::clipped(&parameter.name(), 60);
        let name = if name.is_empty() { name } else { format!(" %{name}") };
        format!("argument {} (`{}{name}`)", number + 1, shown_type(parameter.ty()))
    }

    /// Takes out the markers that apply to the whole request. Gives those about the result.
    fn read_options(&mut self, markers: &[Option<Marker>]) -> Result<(Option<Activity>, bool), Diagnostic> {
        let (mut result, mut primal, mut width) = (None, None, None);
        let mut rest = markers.iter().copied().enumerate().skip(self.call.target_index() + 1);
        while let Some((index, marker)) = rest.next() {
            if let Some(marker) = marker.filter(|marker| !marker.applies_to(self.call.kind)) {
                return Err(
                    self.error(format!("the marker `{}` does not apply to this kind of request", marker.name()))
                );
            }
            let contradicts = match marker {
                Some(Marker::Allocated) => {
                    let size = rest.next().and_then(|(index, _)| self.arguments[index].as_int());
                    if size.is_none_or(|size| size < BUFFER_BYTES) {
                        return Err(
                            self.error(format!("`enzyme_allocated` takes a constant of at least {BUFFER_BYTES}"))
                        );
                    }
                    std::mem::replace(&mut self.tape.is_in_buffer, true)
                }
                Some(Marker::Tape) => {
                    let given =
                        rest.next().filter(|&(at, marker)| marker.is_none() && self.arguments[at].ty().is_pointer());
                    let (at, _) = given.ok_or_else(|| self.error("`enzyme_tape` takes a pointer".into()))?;
                    self.tape.argument.replace(at).is_some()
                }
                Some(Marker::Result(activity)) => result.replace(activity).is_some_and(|old| old != activity),
                Some(Marker::PrimalResult(wanted)) => primal.replace(wanted).is_some_and(|old| old != wanted),
                Some(Marker::Width) => {
                    let given = rest.next().and_then(|(index, _)| self.arguments[index].as_int());
                    let Some(lanes) = given.filter(|lanes| (1..=MAX_WIDTH as i64).contains(lanes)) else {
                        return Err(self.error(format!("`enzyme_width` takes a constant from 1 to {MAX_WIDTH}")));
                    };
                    width.replace(lanes as usize).is_some_and(|old| old != lanes as usize)
                }
                Some(Marker::Checkpoint) => {
                    let given = rest.next().and_then(|(index, _)| self.arguments[index].as_int());
                    let Some(bytes) = given.and_then(|bytes| u64::try_from(bytes).ok()) else {
                        return Err(self.error("`enzyme_checkpoint` takes a constant number of bytes".into()));
                    };
                    self.request.memory_budget.replace(bytes).is_some_and(|old| old != bytes)
                }
                other => {
                    match other {
                        Some(Marker::RuntimeActivity) => self.request.runtime_activity = true,
                        Some(Marker::StrongZero) => self.request.strong_zero = true,
                        Some(Marker::NanCheck) => self.request.nan_check = true,
                        Some(Marker::DeferredErrors) => self.request.deferred_errors = true,
                        Some(Marker::StrictMath) => self.request.strict_math = true,
                        Some(Marker::NoFree) => self.tape.is_kept = true,
                        _ => self.words.push_back(other.map_or(Word::Value(index, 0), Word::Marker)),
                    }
                    false
                }
            };
            if let Some(marker) = marker.filter(|_| contradicts) {
                return Err(self.error(format!("`{}` contradicts an earlier marker", marker.name())));
            }
        }
        self.request.width = width.unwrap_or(1);
        if self.call.kind == Kind::Augmented && self.tape.is_in_buffer != self.tape.argument.is_some() {
            return Err(self.error("`enzyme_allocated` and `enzyme_tape` come together".into()));
        }
        Ok((result, primal.unwrap_or(self.call.kind == Kind::Augmented)))
    }

    /// Takes a batch's arguments. Gives the number of results that the function returns in memory.
    fn read_batch(&mut self) -> Result<u64, Diagnostic> {
        let objects = pointee(self.target.value(), 0, "sret").map_or(0, |_| self.request.width as u64);
        self.sources.extend((objects > 0).then(|| (0..objects).map(Source::Result).collect()));
        for index in self.sources.len()..self.target.parameters().len() {
            let marker = self.words.pop_front_if(|word| matches!(word, Word::Marker(_)));
            let count = if matches!(marker, Some(Word::Marker(Marker::Batched(Batched::Scalar)))) {
                1
            } else {
                self.request.width
            };
            let values = (0..count).map(|_| self.value(index, "")).collect::<Result<_, _>>()?;
            self.sources.push(values);
        }
        if !self.target.ty().result().is_void() {
            self.request.result = Activity::Duplicated;
        }
        Ok(objects)
    }

    fn read_seeds_and_tape(&mut self) -> Result<Vec<Vec<usize>>, Diagnostic> {
        let result = self.target.ty().result();
        // The calling convention passes the members of a small struct one by one.
        let parts: Vec<Type> = match result.is_aggregate() {
            true => (0..result.count()).map(|index| result.member(index)).collect(),
            false => vec![result],
        };
        let lanes = if self.request.result == Activity::Active { self.request.width } else { 0 };
        let mut seed = |_| parts.iter().map(|&ty| self.trailing(ty, "the adjoint of the result")).collect();
        let seeds = (0..lanes).map(&mut seed).collect::<Result<_, _>>()?;
        if self.tape.argument.is_none() {
            self.tape.argument = Some(self.trailing(self.target.module().pointer(), "the tape")?);
        }
        Ok(seeds)
    }

    fn trailing(&mut self, ty: Type, what: &str) -> Result<usize, Diagnostic> {
        match self.words.pop_front() {
            Some(Word::Value(at, 0))
                if converts(self.arguments[at], ty) && pointee(self.call.instruction, at, "byval").is_none() =>
            {
                Ok(at)
            }
            Some(_) => Err(self.error(format!("{what} must be a value of type `{}`", shown_type(ty)))),
            None => Err(self.error(format!("too few arguments: {what} is missing"))),
        }
    }

    /// Settles the result's activity. If the function returns in memory, this is its first
    /// parameter, and the answer is how many such objects the request returns.
    fn read_result(&mut self, marker: Option<Activity>, wants_primal: bool) -> Result<u64, Diagnostic> {
        let (mode, ty) = (self.request.mode, self.target.ty().result());
        if marker == Some(Activity::Active) && mode == Mode::Forward {
            return Err(self
                .error("`enzyme_active_return` is for reverse mode".into())
                .help("use `enzyme_dup_return`"));
        }
        if pointee(self.target.value(), 0, "sret").is_some() {
            if wants_primal && self.call.kind == Kind::SplitTangent {
                let error = self.error("a result that is returned in memory is written only once".into());
                return Err(error.help("take it from `__enzyme_augmentfwd`, and drop `enzyme_primal_return` here"));
            }
            let lanes = if marker == Some(Activity::Const) { 0 } else { self.request.width as u64 };
            let (primal, first) = (u64::from(wants_primal), u64::from(returns_tape(self.call, self.tape)));
            let mut sources = vec![if wants_primal { Source::Result(first) } else { Source::Scratch }];
            for lane in 0..lanes {
                sources.push(if mode == Mode::Forward { Source::Result(primal + lane) } else { self.shadow(0)? });
            }
            self.request.arguments.push(if lanes == 0 { Activity::Const } else { Activity::Duplicated });
            self.sources.push(sources);
            return Ok(primal + if mode == Mode::Forward { lanes } else { 0 });
        }
        self.request.primal_result = wants_primal && !ty.is_void();
        self.request.result = match (marker.unwrap_or_else(|| default_activity(ty, mode)), mode) {
            _ if ty.is_void() => Activity::Const,
            (Activity::Active, _) if !ty.has_float() => {
                return Err(self.error(format!("the result is `{}`, which cannot be active", shown_type(ty))));
            }
            (Activity::Duplicated, Mode::Reverse) if ty.has_float() && self.call.kind != Kind::Augmented => {
                let error = self.error(format!("reverse mode cannot seed a shadow of the result `{}`", shown_type(ty)));
                return Err(
                    error.help("add `enzyme_active_return` to seed its floats with 1, or `enzyme_const_return`")
                );
            }
            // Nobody can put a seed behind a pointer between the two sweeps.
            (Activity::Duplicated, Mode::Reverse) if !self.request.split => Activity::Const,
            (activity, _) => activity,
        };
        Ok(0)
    }

    fn read_parameters(&mut self) -> Result<(), Diagnostic> {
        let is_interleaved = self.words.iter().any(|word| matches!(word, Word::Marker(Marker::Interleave)));
        let mut previous = Activity::Duplicated;
        let mut postponed = Vec::new();
        for (index, ty) in self.target.ty().parameters().into_iter().enumerate().skip(self.sources.len()) {
            let (activity, stride) = match self.words.front().copied() {
                Some(Word::Marker(Marker::Argument(activity))) => self.words.pop_front().map(|_| (activity, None)),
                Some(Word::Marker(Marker::Strided(activity))) => Some((activity, Some(self.stride(index)?))),
                _ => None,
            }
            .unwrap_or((if is_interleaved { previous } else { default_activity(ty, self.request.mode) }, None));
            self.check_activity(index, ty, activity)?;
            let value = self.value(index, "")?;
            self.request.arguments.push(activity);
            self.sources.push(vec![value]);
            previous = activity;
            match activity.has_shadow() {
                true if is_interleaved => postponed.push((index, stride)),
                true => self.read_shadows(index, stride)?,
                false => {}
            }
        }
        if matches!(self.words.front(), Some(Word::Marker(Marker::Interleave))) {
            self.words.pop_front();
            postponed.into_iter().try_for_each(|(index, stride)| self.read_shadows(index, stride))?;
        }
        Ok(())
    }

    fn expect_end(&self) -> Result<(), Diagnostic> {
        if self.words.is_empty() {
            return Ok(());
        }
        let count = self.target.ty().parameters().len();
        let last = count.checked_sub(1).map_or("the function, which takes none".into(), |last| self.parameter(last));
        let error = self.error(format!("too many arguments: {} more after {last}", self.words.len()));
        Err(error.help("only pointers, and in forward mode floats, have a shadow unless a marker says otherwise"))
    }

    fn check_activity(&self, index: usize, ty: Type, activity: Activity) -> Result<(), Diagnostic> {
        let (problem, help) = match (activity, self.request.mode) {
            (Activity::Active, Mode::Forward) => ("is `enzyme_out` in forward mode", "use `enzyme_dup` and a tangent"),
            (Activity::Active, _) if ty.has_pointer() => ("is `enzyme_out`", "use `enzyme_dup` and a shadow pointer"),
            // The calling convention passes a struct of a float and an `int` as one 64-bit integer.
            (Activity::Active, _) if !ty.contains(&|kind| matches!(kind, TypeKind::Float(_) | TypeKind::Int(64..))) => {
                ("is `enzyme_out` but has no float", "use `enzyme_const`")
            }
            // Its tape may be meant for tangents.
            _ if self.call.kind == Kind::Augmented => return Ok(()),
            (_, Mode::Reverse) if activity.has_shadow() && ty.has_float() && !ty.has_pointer() => {
                ("has a shadow by value, which reverse mode cannot add to", "use `enzyme_out`; its adjoint is returned")
            }
            _ => return Ok(()),
        };
        Err(self.error(format!("{} {problem}", self.parameter(index))).help(help))
    }

    /// Takes `enzyme_dupv` and the number after it.
    fn stride(&mut self, index: usize) -> Result<usize, Diagnostic> {
        self.words.pop_front();
        let is_pointer = self.target.parameters()[index].ty().is_pointer();
        match self.words.pop_front() {
            Some(Word::Value(at, _)) if is_pointer && self.arguments[at].ty().int_bits().is_some() => Ok(at),
            _ => Err(self.error(format!(
                "`enzyme_dupv` at {} takes a stride in bytes, a pointer and its first shadow",
                self.parameter(index)
            ))),
        }
    }

    fn read_shadows(&mut self, index: usize, stride: Option<usize>) -> Result<(), Diagnostic> {
        let mut shadow = self.shadow(index)?;
        for lane in 0..self.request.width {
            let source = match (stride, shadow) {
                (Some(stride), Source::Given(first)) if self.arguments[first].ty().is_pointer() => {
                    Source::Strided { first, stride, lane }
                }
                (Some(_), _) => {
                    return Err(self.error(format!("the shadow of {} is no pointer", self.parameter(index))));
                }
                (None, _) if lane == 0 => shadow,
                (None, _) => {
                    shadow = self.shadow(index)?;
                    shadow
                }
            };
            self.sources[index].push(source);
        }
        Ok(())
    }

    fn shadow(&mut self, index: usize) -> Result<Source, Diagnostic> {
        let source = self.value(index, "the shadow of ")?;
        let is_copy = matches!(source, Source::Given(at) if pointee(self.call.instruction, at, "byval").is_some());
        if is_copy && self.request.mode == Mode::Reverse {
            let error = self.error(format!("the shadow of {} is passed by value", self.parameter(index)));
            return Err(error.help("pass its address, so that the gradient can be added to it"));
        }
        Ok(source)
    }

    /// Takes a value for a parameter.
    fn value(&mut self, index: usize, role: &str) -> Result<Source, Diagnostic> {
        let ty = self.target.parameters()[index].ty();
        let (argument, offset) = match self.words.pop_front() {
            Some(Word::Value(argument, offset)) => (argument, offset),
            other => {
                let what = format!("{role}{}", self.parameter(index));
                let error = self.error(match other {
                    Some(Word::Marker(marker)) => format!("`{}` stands where {what} should", marker.name()),
                    _ => format!("too few arguments: {what} is missing"),
                });
                return Err(if role.is_empty() { error } else { error.help("pass a shadow, or mark it as constant") });
            }
        };
        let module = self.target.module();
        let (given, wanted) =
            (pointee(self.call.instruction, argument, "byval"), pointee(self.target.value(), index, "byval"));
        match (given.map(|given| module.size_of(given)), wanted) {
            (Some(size @ ..=16), None) if offset + module.store_size(ty) <= size => {
                let next = offset + module.size_of(ty).max(8);
                if next < size {
                    self.words.push_front(Word::Value(argument, next));
                }
                return Ok(Source::Part { argument, offset });
            }
            (Some(size), Some(wanted)) if offset == 0 && size == module.size_of(wanted) => {
                return Ok(Source::Given(argument));
            }
            (None, _) if converts(self.arguments[argument], ty) => return Ok(Source::Given(argument)),
            _ => {}
        }
        let found = shown_type(given.unwrap_or(self.arguments[argument].ty()));
        let error = self.error(format!("{role}{} is given a value of type `{found}`", self.parameter(index)));
        Err(error.help("cast it to the parameter's type, or look for a missing or surplus shadow before it"))
    }
}
