//! The two requests of a split derivative, and the tape between them.

use super::{Job, hints, invalid, shown};
use crate::driver::Split;
use crate::error::Diagnostic;
use crate::llvm::{Function, Value};
use crate::request::{Activity, Request};

/// A caller's buffer holds only the address of the tape, whose size is not known beforehand.
pub(super) const BUFFER_BYTES: i64 = 8;

/// How a request gives or takes the tape.
#[derive(Clone, Copy, Default)]
pub(super) struct TapeUse {
    /// The argument that is the tape, or its buffer.
    pub argument: Option<usize>,
    pub is_in_buffer: bool,
    /// Whether the tape outlasts the second half.
    pub is_kept: bool,
}

impl TapeUse {
    pub fn second_half(self, target: Function, split: Split<Function>) -> Result<Function, Diagnostic> {
        if !self.is_kept {
            return Ok(split.finish);
        }
        split.rerun.ok_or_else(|| {
            invalid(format!("`enzyme_nofree` is not supported for this derivative of `{}`", shown(target)))
                .help("it is differentiated again or has an allocator hook; record a tape for each use")
        })
    }
}

/// A tape fits only the derivative that recorded it. So the split requests for one function, with
/// the same activities and width, all get one derivative, which has the options and hints of each.
pub(super) fn share_derivatives(jobs: &mut [Job]) {
    let all = jobs.iter_mut().flat_map(|job| job.variants.iter_mut().flatten());
    let mut pending: Vec<_> = all
        .map(|(variant, parsed)| (variant.target, &mut parsed.request))
        .filter(|(_, request)| request.split)
        .collect();
    while let Some((target, first)) = pending.pop() {
        let is_alike = |(other, request): &mut (Function, &mut Request)| {
            *other == target && request.mode == first.mode && shape(request) == shape(first)
        };
        let others: Vec<_> = pending.extract_if(.., is_alike).collect();
        others.iter().for_each(|(_, other)| absorb(first, other));
        first.hints = hints::merged(&first.hints);
        others.into_iter().for_each(|(_, other)| other.clone_from(first));
    }
}

pub(super) fn shape(request: &Request) -> (Vec<Activity>, usize) {
    let plain = |&activity: &Activity| if activity.has_shadow() { Activity::Duplicated } else { activity };
    (request.arguments.iter().chain([&request.result]).map(plain).collect(), request.width)
}

pub(super) fn absorb(request: &mut Request, other: &Request) {
    for (own, _) in request.arguments.iter_mut().zip(&other.arguments).filter(|(own, other)| **own != **other) {
        *own = Activity::Duplicated;
    }
    request.runtime_activity |= other.runtime_activity;
    request.strong_zero |= other.strong_zero;
    request.nan_check |= other.nan_check;
    request.deferred_errors |= other.deferred_errors;
    request.strict_math |= other.strict_math;
    request.memory_budget = request.memory_budget.or(other.memory_budget);
    request.differentiable |= other.differentiable;
    request.hints.extend(&other.hints);
    request.flat_arguments.retain(|argument| other.flat_arguments.contains(argument));
}

pub(super) fn remove_unused(split: Split<Function>) {
    split.functions().map(Function::value).filter(|function| !function.is_used()).for_each(Value::erase_symbol);
}
