//! Derivatives that the program has written itself, as rules.
//!
//! The registered functions run in place of the original, and are trusted. The original may take
//! numbers, and pointers to elements of one type, and may return a number.

use super::super::adapter::copy_convention;
use super::super::arguments::pointee;
use super::super::shown;
use super::usage::{self, Usage};
use crate::llvm::{self, Function, TypeKind};
use crate::rule::{
    Access, Effects, Element, Emitter, Lane, Pullback, Role, Rule, RuleError, RuleInfo, Site, Type, Value,
};

#[derive(Clone)]
pub(super) struct Custom {
    symbol: String,
    operands: Vec<Type>,
    result: Type,
    roles: Vec<Role>,
    /// The forward function, or the augmented one.
    first: Callee,
    /// The reverse function, or the forward one of a split derivative, and whether it takes a tape.
    second: Option<(Callee, bool)>,
}

/// A registered function. Rules outlive modules, so it is kept by name.
#[derive(Clone)]
struct Callee {
    name: String,
    /// For each parameter of the original, what is done with its value, and with its shadow if it has one.
    usage: Vec<(Usage, Option<Usage>)>,
}

fn is_float(ty: llvm::Type) -> bool {
    matches!(ty.kind(), TypeKind::Float(_))
}

/// The scalars of a type, in order. The C calling convention may have packed floats into a vector.
fn scalars(ty: llvm::Type) -> Vec<llvm::Type> {
    match ty.count() {
        0 => Vec::from_iter((!ty.is_void() && !ty.is_aggregate()).then_some(ty)),
        count => (0..count.min(256)).flat_map(|index| scalars(ty.member(index))).collect(),
    }
}

fn returned(function: Function) -> Vec<llvm::Type> {
    scalars(pointee(function.value(), 0, "sret").unwrap_or(function.ty().result()))
}

impl Callee {
    /// Also gives the types of the parameters that follow those of the original and their shadows.
    fn new(
        function: Function,
        original: Function,
        floats_have_shadows: bool,
    ) -> Result<(Callee, Vec<llvm::Type>), String> {
        let hidden = usize::from(pointee(function.value(), 0, "sret").is_some());
        let mut rest = function.ty().parameters().into_iter().zip(usage::of(function)).skip(hidden);
        let mut usage = Vec::new();
        for (index, ty) in original.ty().parameters().into_iter().enumerate() {
            let mut next = |what: &str| match rest.next() {
                Some((found, usage)) if found == ty => Ok(usage),
                _ => Err(format!("`{}` does not take {what}argument {} where it should", shown(function), index + 1)),
            };
            usage
                .push((next("")?, (floats_have_shadows || !is_float(ty)).then(|| next("the shadow of ")).transpose()?));
        }
        Ok((Callee { name: function.name(), usage }, rest.map(|(ty, _)| ty).collect()))
    }

    /// Calls it for one lane, and gives the scalars that it returns.
    fn call(&self, emitter: &mut Emitter<'_>, lane: Lane, rest: &[Value]) -> Result<Vec<Value>, RuleError> {
        let mut arguments = Vec::new();
        for (index, (value_usage, shadow_usage)) in self.usage.iter().enumerate() {
            let ty = emitter.site().operands[index].clone();
            // What the function ignores need not be kept for the reverse sweep.
            arguments.push(if value_usage.is_used { emitter.operand(index) } else { emitter.zero(&ty) });
            if let Some(usage) = shadow_usage {
                arguments.push(if usage.is_used { self.shadow(emitter, index, lane)? } else { emitter.zero(&ty) });
            }
        }
        let mut raw: Vec<_> = arguments.iter().chain(rest).map(|&argument| emitter.unwrap(argument)).collect();
        let builder = emitter.builder;
        let function = builder.module.function(&self.name).ok_or_else(|| RuleError::new("its function is gone"))?;
        let memory = pointee(function.value(), 0, "sret").map(|ty| (ty, builder.slot(ty)));
        raw.splice(..0, memory.map(|(_, slot)| slot));
        let call = builder.call(function, &raw);
        copy_convention(function, call);
        let (mut work, mut found) = (vec![memory.map_or(call, |(ty, slot)| builder.load(ty, slot))], Vec::new());
        while let Some(value) = work.pop() {
            match value.ty().count() {
                0 => found.extend((!scalars(value.ty()).is_empty()).then(|| emitter.wrap(value))),
                count => work.extend((0..count).rev().map(|index| builder.extract(value, index))),
            }
        }
        Ok(found)
    }

    fn shadow(&self, emitter: &mut Emitter<'_>, index: usize, lane: Lane) -> Result<Value, RuleError> {
        let ty = emitter.site().operands[index].clone();
        let complaint = format!("`{}` uses the shadow of argument {}, which is constant", self.name, index + 1);
        match (emitter.shadow(index, lane), &ty) {
            (Some(shadow), Type::Pointer) => {
                let is_active = emitter.is_active_now(index);
                let is_constant = emitter.not(is_active);
                emitter.fail_if(is_constant, &complaint);
                Ok(shadow)
            }
            (None, Type::Pointer) => Err(RuleError::new(format!("{complaint}; give that memory a shadow"))),
            (tangent, Type::Real(_)) => Ok(tangent.unwrap_or_else(|| emitter.zero(&ty))),
            _ => Ok(emitter.operand(index)),
        }
    }
}

pub(super) fn forward(original: Function, function: Function) -> Result<Custom, String> {
    check_original(original)?;
    let (callee, rest) = Callee::new(function, original, true)?;
    if !rest.is_empty() || returned(function) != returned(original).repeat(2) {
        return Err(format!(
            "`{}` must take each argument and its shadow, and return the result and its tangent",
            shown(function)
        ));
    }
    Custom::new(original, callee, None)
}

pub(super) fn reverse(original: Function, augmented: Function, reverse: Function) -> Result<Custom, String> {
    check_original(original)?;
    let ((first, surplus), (second, rest)) =
        (Callee::new(augmented, original, false)?, Callee::new(reverse, original, false)?);
    let result = returned(original);
    let seed = if result.iter().all(|&ty| is_float(ty)) { &result[..] } else { &[] };
    let floats: Vec<_> = original.ty().parameters().into_iter().filter(|&ty| is_float(ty)).collect();
    let Some(tape) = rest.strip_prefix(seed).filter(|tape| tape.len() <= 1 && returned(reverse) == floats) else {
        return Err(format!(
            "`{}` must take the result's adjoint and the tape last, and return each float's adjoint",
            shown(reverse)
        ));
    };
    let gives = returned(augmented);
    let Some(gives_result) =
        gives.strip_prefix(tape).filter(|rest| surplus.is_empty() && (rest.is_empty() || *rest == result))
    else {
        return Err(format!("`{}` must return the tape, if there is one, and then the result", shown(augmented)));
    };
    let custom = Custom::new(original, first, Some((second, !tape.is_empty())))?;
    // The original supplies a missing result, which it can do only if running twice does no harm.
    if gives_result != result && custom.writes() {
        return Err(format!(
            "`{}` must return the result, because `{}` may write memory",
            shown(augmented),
            shown(original)
        ));
    }
    Ok(custom)
}

pub(super) fn split(original: Function, augmented: Function, forward: Function) -> Result<Custom, String> {
    check_original(original)?;
    let ((first, surplus), (second, tape)) =
        (Callee::new(augmented, original, false)?, Callee::new(forward, original, true)?);
    let result = returned(original);
    if tape.len() > 1 || returned(forward) != result.repeat(2) {
        return Err(format!(
            "`{}` must take each argument and its shadow and then the tape, and return the result and its tangent",
            shown(forward)
        ));
    }
    // A shadow of the result may follow, which means nothing for a number.
    let gives = returned(augmented);
    if !surplus.is_empty() || !gives.strip_prefix(&tape[..]).is_some_and(|it| it == result || it == result.repeat(2)) {
        return Err(format!("`{}` must return the tape, if there is one, and then the result", shown(augmented)));
    }
    let mut pointers = first.usage.iter().zip(original.ty().parameters()).filter(|(_, ty)| ty.is_pointer());
    if augmented.has_body() && pointers.any(|((_, shadow), _)| shadow.as_ref().is_some_and(|it| it.is_used)) {
        return Err(format!("`{}` uses a shadow, which only `{}` is given", shown(augmented), shown(forward)));
    }
    Custom::new(original, first, Some((second, !tape.is_empty())))
}

fn check_original(original: Function) -> Result<(), String> {
    let (ty, is_number) = (original.ty(), |ty: llvm::Type| is_float(ty) || ty.int_bits().is_some());
    let is_plain = |(index, ty): (usize, llvm::Type)| {
        is_number(ty)
            || ty.is_pointer() && ["byval", "sret"].iter().all(|name| pointee(original.value(), index, name).is_none())
    };
    let fits = !ty.is_variadic()
        && (ty.result().is_void() || is_number(ty.result()))
        && ty.parameters().into_iter().enumerate().all(is_plain);
    if fits {
        Ok(())
    } else {
        Err(format!("`{}` may take only numbers and pointers, and return a number", shown(original)))
    }
}

impl Custom {
    fn new(original: Function, first: Callee, second: Option<(Callee, bool)>) -> Result<Custom, String> {
        let (types, own) = (original.ty().parameters(), usage::of(original));
        let role = |index: usize| {
            if !types[index].is_pointer() {
                return Ok(if is_float(types[index]) { Role::Number } else { Role::Inert });
            }
            let callees = std::iter::once(&first).chain(second.as_ref().map(|(callee, _)| callee));
            let usages =
                callees.flat_map(|callee| [Some(&callee.usage[index].0), callee.usage[index].1.as_ref()]).flatten();
            let accessed: Vec<_> = usages.chain([&own[index]]).flat_map(|usage| &usage.accessed).collect();
            let element =
                match accessed.first().filter(|first| accessed.iter().all(|ty| ty == *first)).map(|kind| **kind) {
                    Some(TypeKind::Float(precision)) => Element::Real(precision),
                    // The optimiser also moves doubles as 64-bit integers, and anything as bytes.
                    Some(TypeKind::Int(32)) => Element::Integer(4),
                    _ => {
                        return Err(format!(
                            "argument {} of `{}` is not seen to point to numbers of one type",
                            index + 1,
                            shown(original)
                        ));
                    }
                };
            let writes = if original.has_body() { own[index].may_write } else { first.usage[index].0.may_write };
            Ok(Role::Memory { element, count: None, access: if writes { Access::Update } else { Access::Read } })
        };
        Ok(Custom {
            symbol: original.name(),
            roles: (0..types.len()).map(role).collect::<Result<_, _>>()?,
            operands: types.iter().copied().map(Type::from_llvm).collect(),
            result: Type::from_llvm(original.ty().result()),
            first,
            second,
        })
    }

    fn writes(&self) -> bool {
        self.roles.iter().any(|role| matches!(role, Role::Memory { access, .. } if access.writes()))
    }

    /// Fails if the second function reads memory that may have changed by then.
    fn retain_for(&self, emitter: &mut Emitter<'_>, callee: &Callee) -> Result<(), RuleError> {
        for (index, role) in self.roles.iter().enumerate() {
            if matches!(role, Role::Memory { .. }) && callee.usage[index].0.is_used && !emitter.retain(index) {
                let name = &callee.name;
                return Err(RuleError::new(format!(
                    "`{name}` reads argument {}, which may be overwritten before it runs; put a copy on its tape",
                    index + 1
                )));
            }
        }
        Ok(())
    }

    /// Runs the first function once for each lane.
    fn run_first(&self, emitter: &mut Emitter<'_>) -> Result<Vec<(Lane, Vec<Value>)>, RuleError> {
        if emitter.lanes().count() > 1 && self.writes() {
            return Err(RuleError::new("a registered derivative that writes memory works only with a width of 1"));
        }
        emitter.lanes().map(|lane| Ok((lane, self.first.call(emitter, lane, &[])?))).collect()
    }
}

impl Rule for Custom {
    fn info(&self) -> RuleInfo {
        RuleInfo { origin: "a global of the program", overrides: true, ..RuleInfo::new("registered derivative") }
    }

    fn symbols(&self) -> Vec<String> {
        vec![self.symbol.clone()]
    }

    fn effects(&self, site: &Site) -> Result<Effects, RuleError> {
        if site.operands != self.operands || site.result != self.result {
            return Err(RuleError::new("the call does not match the function's own type"));
        }
        Ok(Effects::new(self.roles.clone(), self.result.precision().is_some()))
    }

    fn forward(&self, emitter: &mut Emitter<'_>) -> Result<(), RuleError> {
        let lanes = self.run_first(emitter)?;
        emitter.stand_in(lanes[0].1.first().copied());
        for (lane, results) in lanes.into_iter().filter(|_| self.result.precision().is_some()) {
            emitter.set_tangent(lane, results[1]);
        }
        Ok(())
    }

    fn split(&self, emitter: &mut Emitter<'_>) -> Result<Option<Pullback>, RuleError> {
        let Some((callee, has_tape)) = self.second.clone() else { return Ok(None) };
        self.retain_for(emitter, &callee)?;
        let (lanes, has_tangent) = (self.run_first(emitter)?, self.result.precision().is_some());
        emitter.stand_in(lanes[0].1.get(usize::from(has_tape)).copied());
        Ok(Some(Box::new(move |emitter| {
            for (lane, recorded) in lanes {
                let results = callee.call(emitter, lane, &recorded[..usize::from(has_tape)])?;
                has_tangent.then(|| emitter.set_tangent(lane, results[1]));
            }
            Ok(())
        })))
    }

    fn reverse(&self, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        let (callee, has_tape) = self.second.clone().ok_or_else(|| RuleError::new("no gradient is registered"))?;
        self.retain_for(emitter, &callee)?;
        let lanes = self.run_first(emitter)?;
        let result = lanes[0].1.get(usize::from(has_tape)).copied();
        if result.is_some() || self.result == Type::Void {
            emitter.stand_in(result);
        }
        let floats: Vec<_> = (0..self.roles.len()).filter(|&index| self.roles[index] == Role::Number).collect();
        let seed_type = self.result.precision().map(Type::Real);
        Ok(Box::new(move |emitter| {
            for (lane, results) in lanes {
                let seed = seed_type.as_ref().map(|ty| emitter.seed(lane).unwrap_or_else(|| emitter.zero(ty)));
                let rest: Vec<_> = seed.into_iter().chain(has_tape.then(|| results[0])).collect();
                let adjoints = callee.call(emitter, lane, &rest)?;
                floats.iter().zip(adjoints).for_each(|(&index, adjoint)| emitter.accumulate(index, lane, adjoint));
            }
            Ok(())
        }))
    }
}
