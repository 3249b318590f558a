//! Fitting what a derivative returns to the type that the program declared for its request.

use super::arguments::{pointee, shown_type};
use super::split::TapeUse;
use super::{Call, Kind, invalid};
use crate::error::Diagnostic;
use crate::llvm::{Builder, Function, Module, Op, Type, TypeKind, Value};
use crate::request::{Activity, Mode, Request};

/// Larger results are compared by size alone.
const MAX_SCALARS: usize = 4096;

/// A scalar inside an aggregate or vector: its offset and type.
type Scalar = (u64, Type);

pub(super) struct Results {
    /// A struct of all that the request returns.
    pub layout: Type,
    /// For each value that the derivative returns, its member of the layout if it is wanted. The
    /// other members are objects, which the derivative writes to memory itself.
    members: Vec<Option<u64>>,
    fit: Fit,
}

enum Fit {
    /// Nothing is returned, or nothing is read.
    Nothing,
    /// Each pair is a scalar of the layout and its place in the declared type.
    Scalars(Vec<(Scalar, Scalar)>),
    /// This many bytes are taken as they are.
    Bytes(u64),
    /// The derivative writes to the request's own result. An object may point into itself, so it cannot be copied.
    InPlace,
}

pub(super) fn returns_tape(call: Call, tape: TapeUse) -> bool {
    call.kind == Kind::Augmented && !tape.is_in_buffer
}

impl Results {
    pub fn new(
        call: Call,
        target: Function,
        request: &Request,
        objects: u64,
        tape: TapeUse,
    ) -> Result<Results, Diagnostic> {
        let (module, result) = (target.module(), target.ty().result());
        let (mut types, mut members) = (Vec::new(), Vec::new());
        let mut add = |ty: Type, is_returned: bool, is_wanted: bool| {
            members.extend(is_returned.then_some(is_wanted.then_some(types.len() as u64)));
            types.extend(is_wanted.then_some(ty));
        };
        add(module.pointer(), call.kind == Kind::Augmented, returns_tape(call, tape));
        (0..objects).filter_map(|_| pointee(target.value(), 0, "sret")).for_each(|object| add(object, false, true));
        let always_returns = matches!(call.kind, Kind::Augmented | Kind::SplitTangent) && !result.is_void();
        add(result, request.primal_result || always_returns, request.primal_result);
        let shadow = Some(result).filter(|_| request.result.has_shadow() && call.kind != Kind::Reverse);
        let parameters = target.ty().parameters().into_iter().zip(&request.arguments);
        let adjoints =
            parameters.filter(|(_, activity)| **activity == Activity::Active && call.kind != Kind::Augmented);
        for ty in shadow.into_iter().chain(adjoints.map(|(ty, _)| ty)) {
            (0..request.width).for_each(|_| add(ty, true, true));
        }
        let layout = module.structure(&types);

        let declared = call.memory_result().or(call.instruction.is_used().then(|| call.instruction.ty()));
        let fit = match declared {
            Some(declared) if !types.is_empty() => {
                fit(module, call, layout, declared, objects > 0).ok_or_else(|| {
                    let message =
                        format!("it returns `{}`, which does not fit `{}`", shown_type(layout), shown_type(declared));
                    invalid(message).help("declare the request to return a struct with one member for each of these")
                })?
            }
            _ => Fit::Nothing,
        };
        Ok(Results { layout, members, fit })
    }

    /// Memory for the layout. `out` is where the request's result goes.
    pub fn place(&self, builder: &Builder, out: Option<Value>) -> Value {
        match (&self.fit, out) {
            (Fit::InPlace, Some(out)) => out,
            _ => builder.slot(self.layout),
        }
    }

    pub fn returned_value(&self, builder: &Builder, returned: Value, index: u64) -> Value {
        if self.members.len() == 1 { returned } else { builder.extract(returned, index) }
    }

    /// Moves the results from their place to `out`, given the value that the derivative returned.
    pub fn deliver(&self, builder: &Builder, returned: Value, place: Value, out: Option<Value>) {
        let at = |base, offset: u64| builder.offset(base, builder.i64(offset as i64));
        for (member, index) in self.members.iter().zip(0..).filter_map(|(member, index)| Some(((*member)?, index))) {
            let value = self.returned_value(builder, returned, index);
            builder.store(value, at(place, builder.module.offset_of(self.layout, member)));
        }
        match (&self.fit, out) {
            (Fit::Scalars(pairs), Some(out)) => {
                for &((from, ty), (to, declared)) in pairs {
                    let value = builder.load(ty, at(place, from)).aligned(1);
                    builder.store(convert_float(builder, value, declared), at(out, to)).aligned(1);
                }
            }
            (&Fit::Bytes(size), Some(out)) => drop(builder.copy_bytes(out, place, builder.i64(size as i64))),
            _ => {}
        }
    }
}

fn fit(module: Module, call: Call, layout: Type, declared: Type, has_objects: bool) -> Option<Fit> {
    let (size, declared_size) = (module.size_of(layout), module.size_of(declared));
    if call.memory_result().is_some() && has_objects {
        return (size == declared_size).then_some(Fit::InPlace);
    }
    let (Some(produced), Some(wanted)) = (scalars(module, layout), scalars(module, declared)) else {
        return (size == declared_size).then_some(Fit::Bytes(size));
    };
    let pairs: Vec<_> = produced.iter().copied().zip(wanted.iter().copied()).collect();
    let agree = pairs.iter().all(|((_, from), (_, to))| from == to || from.has_float() && to.has_float());
    if agree && produced.len() == wanted.len() {
        return Some(Fit::Scalars(pairs));
    }
    // A struct in registers is padded to whole ones.
    let in_registers = call.memory_result().is_none() && declared.is_aggregate();
    let same_size = size == declared_size || in_registers && size.div_ceil(8) == declared_size.div_ceil(8);
    let keeps_floats = wanted.iter().all(|scalar| !scalar.1.has_float() || produced.contains(scalar));
    let is_opaque = call.kind == Kind::Augmented && declared.is_aggregate() && declared_size >= size;
    if is_opaque || same_size && (keeps_floats || call.kind.mode() == Mode::Forward) {
        return Some(Fit::Bytes(size.min(declared_size)));
    }
    (agree && declared.count() == 0 && pairs.len() == 1).then_some(Fit::Scalars(pairs))
}

fn scalars(module: Module, ty: Type) -> Option<Vec<Scalar>> {
    let (mut found, mut work, mut steps) = (Vec::new(), vec![(0, ty)], 0);
    while let Some((offset, ty)) = work.pop() {
        steps += ty.count().min(MAX_SCALARS as u64 + 1) as usize;
        match ty.kind() {
            _ if steps > MAX_SCALARS => return None,
            TypeKind::Struct | TypeKind::Array | TypeKind::Vector => {
                work.extend(
                    (0..ty.count()).rev().map(|index| (offset + module.offset_of(ty, index), ty.member(index))),
                );
            }
            _ => found.push((offset, ty)),
        }
    }
    Some(found)
}

/// The same number in another format. A value that has the type already may be anything.
pub(crate) fn convert_float(builder: &Builder, value: Value, to: Type) -> Value {
    let bits = |ty| builder.module.store_size(ty);
    if value.ty() != to && bits(value.ty()) == bits(to) {
        // Neither of the two 16-bit formats contains the other.
        let wide = builder.cast(Op::FpExt, value, builder.module.float(crate::llvm::Precision::Single));
        return builder.cast(Op::FpTrunc, wide, to);
    }
    builder.cast(if bits(value.ty()) < bits(to) { Op::FpExt } else { Op::FpTrunc }, value, to)
}
