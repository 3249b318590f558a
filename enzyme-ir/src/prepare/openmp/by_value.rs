//! Passes the variables that a region only reads by value.
//!
//! Compilers pass the address of each shared variable. As values, pointers and sizes are known not to change,
//! and each thread keeps the adjoint of a shared number to itself until the team has finished.

use rustc_hash::FxHashSet;

use super::is_region;
use crate::analysis::addresses::underlying;
use crate::analysis::induction::gep_offset;
use crate::llvm::{Builder, Function, Op, Type, Value};
use crate::prepare::{Prepared, passes};

/// flang passes a record of addresses, so a descriptor's members take three rounds.
const ROUNDS: usize = 3;
const MOST_FIELDS: usize = 64;
/// How far an address is followed into calls.
const DEPTH: u32 = 3;

/// The offsets and types of what is read of a variable.
type Fields = Vec<(i64, Type)>;

/// False if anything else is done with the pointer.
fn list_loads(pointer: Value, offset: i64, fields: &mut Fields) -> bool {
    pointer.users().all(|user| match user.op() {
        Some(Op::Load) if user.is_plain_access() => {
            fields.extend(Some((offset, user.ty())).filter(|field| !fields.contains(field)));
            fields.len() <= MOST_FIELDS
        }
        Some(Op::Gep) if user.ty().is_pointer() => {
            let (distance, indices) = gep_offset(user.function().module(), user);
            indices.is_empty() && list_loads(user, offset.saturating_add(distance), fields)
        }
        _ => false,
    })
}

impl Prepared {
    pub(in crate::prepare) fn pass_shared_by_value(&mut self) {
        for _ in 0..ROUNDS {
            let reachable = self.reachable();
            let is_live: FxHashSet<Function> = reachable.iter().copied().collect();
            let mut plans = Vec::new();
            for &region in reachable.iter().filter(|&&copy| is_region(copy)) {
                let calls: Vec<Value> =
                    region.value().users().filter(|call| is_live.contains(&call.function())).collect();
                let fields: Vec<_> =
                    (0..region.parameters().len()).map(|at| self.fields_of(region, at, &calls)).collect();
                plans.extend(fields.iter().any(Option::is_some).then_some((region, calls, fields)));
            }
            if plans.is_empty() {
                return;
            }
            let adapting: Vec<Value> =
                plans.iter().map(|(region, calls, fields)| self.adapt(*region, calls, fields)).collect();
            self.top.module().inline_only(&adapting);
            let untidy = std::mem::take(&mut self.untidy);
            self.reachable().into_iter().filter(|copy| untidy.contains(copy)).for_each(passes::simplify);
        }
    }

    /// What a region reads behind a parameter, if no thread can change that while it runs.
    fn fields_of(&self, region: Function, place: usize, calls: &[Value]) -> Option<Fields> {
        let (module, parameter, mut fields) = (region.module(), region.parameters()[place], Fields::new());
        (parameter.ty().is_pointer() && list_loads(parameter, 0, &mut fields)).then_some(())?;
        let is_steady = |call: &Value| {
            let slot = call.operand(place);
            let holds = |&(offset, ty): &(i64, Type)| {
                let size = module.size_of(slot.allocated_type());
                u64::try_from(offset).is_ok_and(|offset| offset + module.store_size(ty) <= size)
            };
            slot.is(Op::Alloca)
                && slot.operand(0).as_int().is_some_and(|count| count > 0)
                && fields.iter().all(holds)
                && call.arguments().into_iter().filter(|&argument| underlying(argument) == slot).count() == 1
                && !self.is_captured(slot, DEPTH)
        };
        calls.iter().all(is_steady).then_some(fields)
    }

    fn is_captured(&self, pointer: Value, depth: u32) -> bool {
        pointer.users().any(|user| match (user.op(), user.called_function()) {
            (Some(Op::Load), _) => false,
            (Some(Op::AtomicRmw | Op::CmpXchg), _) => user.operands().skip(1).any(|operand| operand == pointer),
            (Some(Op::Store), _) => user.operand(0) == pointer,
            (Some(Op::Gep), _) => self.is_captured(user, depth),
            (_, Some(callee)) if depth > 0 && self.originals.contains_key(&callee) && !callee.ty().is_variadic() => {
                let mut passed = user.arguments().into_iter().zip(callee.parameters());
                passed.any(|(argument, parameter)| argument == pointer && self.is_captured(parameter, depth - 1))
            }
            (_, Some(callee)) => !callee.intrinsic_name().is_some_and(|name| name.starts_with("llvm.mem")),
            _ => true,
        })
    }

    /// Puts a region with the new parameters in the old one's place. Gives its call of the old one.
    fn adapt(&mut self, region: Function, calls: &[Value], fields: &[Option<Fields>]) -> Value {
        let (module, old_original) = (region.module(), self.originals[&region]);
        let mut types = Vec::new();
        for (parameter, fields) in region.parameters().into_iter().zip(fields) {
            types.extend(fields.as_ref().map_or(vec![parameter.ty()], |all| all.iter().map(|&(_, ty)| ty).collect()));
        }
        let [original, adapter] = self.begin_team(region, module.void().function(&types));
        call_by_address(&original, old_original, fields);

        let b = Builder::new(module);
        for &call in calls {
            let mut arguments = Vec::new();
            b.before(call);
            for (argument, fields) in call.arguments().into_iter().zip(fields) {
                let load = |&(offset, ty): &(i64, Type)| {
                    let alignment = argument.alignment().min(1 << offset.trailing_zeros().min(4));
                    b.load(ty, b.offset(argument, b.i64(offset))).aligned(alignment)
                };
                arguments.extend(fields.as_ref().map_or(vec![argument], |all| all.iter().map(load).collect()));
            }
            b.call(adapter.function(), &arguments);
            self.untidy.insert(call.function());
            call.erase();
        }
        call_by_address(&adapter, region, fields)
    }
}

/// The body of a function that takes the fields as values.
fn call_by_address(b: &Builder, callee: Function, fields: &[Option<Fields>]) -> Value {
    let mut parameters = b.function().parameters().into_iter();
    let argument = |fields: &Option<Fields>| {
        let Some(fields) = fields else { return parameters.next().expect("a parameter for each of the callee's") };
        let bytes = fields.iter().map(|&(offset, ty)| offset as u64 + b.module.size_of(ty)).max().unwrap_or(0);
        let slot = b.slot(b.module.int(8).array(bytes)).aligned(64);
        for (&(offset, _), value) in fields.iter().zip(parameters.by_ref()) {
            b.store(value, b.offset(slot, b.i64(offset))).aligned(1);
        }
        slot
    };
    let call = b.call(callee, &fields.iter().map(argument).collect::<Vec<_>>());
    b.ret(None);
    call
}
