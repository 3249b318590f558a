//! The calls in a formula: intrinsics where LLVM has them, so that loops vectorise, and otherwise
//! the symbol of the right precision, lane by lane.

use super::binding::Binding;
use super::evaluate::{join, lanes_of, recast, shaped, split, spread};
use super::formula::Library;
use super::symbols::{float_registers, is_cuda, lower_complex, suffix};
use super::{Callee, Definition, Kind};
use crate::llvm::{Attribute, Place};
use crate::rule::{Emitter, Precision, Purity, RuleError, Site, Type, Value};

/// Intrinsics that every back end turns into instructions.
const NATIVE: &str = "fabs copysign sqrt fma floor ceil trunc round rint nearbyint minnum maxnum";
/// Intrinsics that become calls of the C library, which a GPU does not have.
const LIBRARY: &str = "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow";

pub(super) struct Calls {
    triple: String,
    /// The precision of the call in hand, and that of the formula.
    declared: Precision,
    working: Precision,
    /// The alias by which the function was called here, if it was.
    own_symbol: Option<String>,
}

impl Calls {
    pub fn new(definition: &Definition, site: &Site, binding: &Binding) -> Calls {
        let is_alias = definition.symbols.contains(&site.symbol.as_str()) && !site.symbol.starts_with("llvm.");
        Calls {
            triple: site.triple.clone(),
            declared: binding.precision,
            working: binding.working_precision(),
            own_symbol: (is_alias && binding.lanes.is_none()).then(|| site.symbol.clone()),
        }
    }

    fn math_symbol(&self, name: &str) -> String {
        let prefix = if is_cuda(&self.triple) { "__nv_" } else { "" };
        format!("{prefix}{name}{}", suffix(self.working, &self.triple))
    }

    pub fn math(&self, emitter: &mut Emitter<'_>, name: &str, arguments: &[Value]) -> Value {
        let (real, int) = (Type::Real(self.working), Type::Int(32));
        let lanes = arguments.iter().find_map(|&argument| lanes_of(&emitter.type_of(argument)));
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        let has_libm = !is_cuda(&self.triple);
        let mut overloads = vec![shaped(&real, lanes)];
        let mut spread_count = arguments.len();
        match name {
            "ldexp" if has_libm => overloads.push(shaped(&int, lanes)),
            "powi" if has_libm => {
                if lanes_of(&emitter.type_of(arguments[1])).is_some() {
                    let exponent = recast(emitter, arguments[1], &real);
                    return self.math(emitter, "pow", &[arguments[0], exponent]);
                }
                overloads.push(int);
                spread_count = 1;
            }
            _ if is_among(NATIVE) || has_libm && is_among(LIBRARY) => {}
            _ => {
                let symbol = self.math_symbol(name);
                return each_lane(emitter, arguments, |emitter, lane| emitter.call(&symbol, &real, lane, Purity::Pure));
            }
        }
        let widen = |(at, &value)| if at < spread_count { spread(emitter, value, lanes) } else { value };
        let arguments: Vec<_> = arguments.iter().enumerate().map(widen).collect();
        emitter.intrinsic(&format!("llvm.{name}"), &overloads, &arguments)
    }

    /// `parts` are the real and the imaginary part of each argument. A complex result is a pair.
    pub fn call(
        &self,
        emitter: &mut Emitter<'_>,
        callee: &Callee,
        library: Library,
        parts: &[Value],
    ) -> Result<Value, RuleError> {
        let (symbol, precision) = match &self.own_symbol {
            _ if library == Library::Math => (self.math_symbol(callee.name), self.working),
            Some(own) if callee.is_self => (own.clone(), self.declared),
            _ if callee.is_family => (format!("{}{}", callee.name, suffix(self.working, &self.triple)), self.working),
            _ => (callee.name.to_owned(), self.declared),
        };
        let members = callee.parameters.iter().map(|(member, _)| member).chain([&callee.result]);
        if members.into_iter().any(|member| member.kind == Kind::Complex) {
            let has_lanes = parts.iter().any(|&part| lanes_of(&emitter.type_of(part)).is_some());
            if has_lanes || lower_complex(&Type::Real(precision), &self.triple).is_none() {
                return Err(RuleError::new(format!(
                    "the derivative calls `{symbol}` with complex numbers, which works only for scalars on x86-64 \
                     (System V) and AArch64; write the rule with real and imaginary parts"
                )));
            }
        }
        let result =
            each_lane(emitter, parts, |emitter, lane| self.call_once(emitter, &symbol, callee, precision, lane));
        Ok(if callee.result.kind == Kind::Real { recast(emitter, result, &Type::Real(self.working)) } else { result })
    }

    fn call_once(
        &self,
        emitter: &mut Emitter<'_>,
        symbol: &str,
        callee: &Callee,
        precision: Precision,
        parts: &[Value],
    ) -> Value {
        let pair_of = |part: &Type| Type::Struct(vec![part.clone(), part.clone()]);
        let part = callee.result.part_type(precision);
        let complex_result = lower_complex(&part, &self.triple).filter(|_| callee.result.kind == Kind::Complex);
        let mut returned = complex_result.map_or_else(|| part.clone(), |(_, returned)| returned);
        let (mut arguments, mut attributes, mut place) = (Vec::new(), Vec::new(), None);
        if returned == Type::Pointer {
            let zero = emitter.zero(&pair_of(&part));
            let variable = place.insert(emitter.variable(zero));
            arguments.push(emitter.address(variable));
            attributes.push((0, "sret", pair_of(&part)));
            returned = Type::Void;
        }
        let mut registers = float_registers(&self.triple);
        for (&(member, by_reference), parts) in callee.parameters.iter().zip(parts.chunks(2)) {
            let part = member.part_type(precision);
            let values: Vec<_> = parts[..member.parts()].iter().map(|&value| emitter.convert(value, &part)).collect();
            let lowered = lower_complex(&part, &self.triple).filter(|_| member.kind == Kind::Complex);
            let types = lowered.map_or_else(|| vec![part.clone()], |(types, _)| types);
            let spills = types == [Type::Pointer] || types.len() > registers.max(1);
            if by_reference || spills {
                let whole = emitter.assemble(&Type::Struct(vec![part.clone(); values.len()]), &values);
                attributes.extend((!by_reference).then(|| (arguments.len(), "byval", pair_of(&part))));
                arguments.push(emitter.reference(whole));
                continue;
            }
            if part.precision().is_some_and(|precision| precision != Precision::Extended) {
                registers = registers.saturating_sub(types.len());
            }
            if types.len() == values.len() {
                arguments.extend(values);
            } else {
                arguments.push(emitter.assemble(&types[0], &values));
            }
        }
        let uses_memory = arguments.iter().any(|&argument| emitter.type_of(argument) == Type::Pointer);
        let purity = if uses_memory { Purity::Effectful } else { Purity::Pure };
        let result = emitter.call(symbol, &returned, &arguments, purity);
        let (call, module) = (emitter.unwrap(result), emitter.builder.module);
        for (position, name, ty) in attributes {
            if let Some(ty) = ty.to_llvm(module).filter(|_| call.is_call()) {
                call.add_attribute(Place::Parameter(position), Attribute::with_type(module, name, ty));
            }
        }
        place.map_or(result, |variable| emitter.get(&variable))
    }
}

/// Calls a scalar function once for each lane of the arguments.
fn each_lane(
    emitter: &mut Emitter<'_>,
    arguments: &[Value],
    mut call: impl FnMut(&mut Emitter<'_>, &[Value]) -> Value,
) -> Value {
    let lanes = arguments.iter().find_map(|&argument| lanes_of(&emitter.type_of(argument)));
    let columns: Vec<_> = arguments.iter().map(|&argument| split(emitter, argument, lanes)).collect();
    let results: Vec<_> = (0..lanes.unwrap_or(1) as usize)
        .map(|lane| call(emitter, &columns.iter().map(|column| column[lane]).collect::<Vec<_>>()))
        .collect();
    join(emitter, &results, lanes)
}
