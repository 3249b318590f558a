//! Where a pointer leads, as far as the function that holds it shows.
//!
//! All that is found here is evidence, not proof: other code may write the same memory.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Function, Module, Op, Type, TypeKind, Value, ValueKind};

/// How many steps of address arithmetic are followed.
const MAX_STEPS: usize = 64;

/// `base + offset + k * stride` for some unknown `k`, below `count` if that is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Address {
    pub base: Value,
    pub offset: i64,
    /// 0 for a fixed place.
    pub stride: u64,
    pub count: Option<u64>,
}

impl Address {
    pub fn of(module: Module, pointer: Value) -> Address {
        let mut address = Address { base: pointer, offset: 0, stride: 0, count: Some(1) };
        for _ in 0..MAX_STEPS {
            let at = address.base;
            address.base = match at.op() {
                Some(Op::Gep) if at.ty().is_pointer() => {
                    address.apply_indices(module, at);
                    at.operand(0)
                }
                Some(Op::BitCast | Op::AddrSpaceCast) => at.operand(0),
                Some(Op::Load) => match only_content(at.operand(0)) {
                    Some(content) if content.ty().is_pointer() => content,
                    _ => break,
                },
                Some(Op::Phi) => match walking_pointer(module, at) {
                    Some((start, step)) => {
                        address.vary(step, None);
                        start
                    }
                    None => break,
                },
                _ => break,
            };
        }
        address
    }

    fn apply_indices(&mut self, module: Module, gep: Value) {
        let mut ty = gep.gep_type();
        for (position, index) in gep.operands().skip(1).enumerate() {
            if position > 0 && ty.kind() == TypeKind::Struct {
                let field = index.as_int().unwrap_or(0) as u64;
                self.offset = self.offset.wrapping_add(module.offset_of(ty, field) as i64);
                ty = ty.member(field);
                continue;
            }
            let count = (position > 0).then(|| ty.count()).filter(|&count| count > 1);
            if position > 0 && ty.is_unsupported() {
                return self.vary(1, None);
            } else if position > 0 {
                ty = ty.member(0);
            }
            match index.as_int() {
                Some(index) => self.offset = self.offset.wrapping_add(index.wrapping_mul(module.size_of(ty) as i64)),
                None => self.vary(module.size_of(ty).saturating_mul(known_factor(index)), count),
            }
        }
    }

    fn vary(&mut self, stride: u64, count: Option<u64>) {
        self.count = count.filter(|_| self.stride == 0);
        self.stride = gcd(self.stride, stride);
    }

    /// Whether it may be the place `offset + k * stride` of the same base.
    pub fn may_be(self, offset: i64, stride: u64) -> bool {
        match gcd(self.stride, stride) {
            0 => self.offset == offset,
            step => self.offset.abs_diff(offset).is_multiple_of(step),
        }
    }
}

pub(super) fn gcd(left: u64, right: u64) -> u64 {
    if right == 0 { left } else { gcd(right, left % right) }
}

/// A number that divides an index.
fn known_factor(index: Value) -> u64 {
    let constant = || index.operand(1).as_int();
    match index.op() {
        Some(Op::Mul) => constant().map_or(1, i64::unsigned_abs).max(1),
        Some(Op::Shl) => constant().filter(|shift| (0..32).contains(shift)).map_or(1, |shift| 1 << shift),
        _ => 1,
    }
}

/// What is in a stack slot that is written once and otherwise only read, as parameters are at `-O0`.
fn only_content(slot: Value) -> Option<Value> {
    let mut others = slot.is(Op::Alloca).then(|| slot.users().filter(|user| !user.is(Op::Load)))?;
    let store = others.next().filter(|store| store.is(Op::Store) && store.operand(0) != slot)?;
    others.next().is_none().then(|| store.operand(0))
}

/// The start and the step of a pointer that a loop advances by a constant.
fn walking_pointer(module: Module, phi: Value) -> Option<(Value, u64)> {
    let [(first, _), (second, _)] = phi.incoming()[..] else { return None };
    [(first, second), (second, first)].into_iter().find_map(|(start, next)| {
        let mut step = Address { base: phi, offset: 0, stride: 0, count: None };
        (next.is(Op::Gep) && next.operand(0) == phi).then(|| step.apply_indices(module, next))?;
        Some((start, gcd(step.offset.unsigned_abs(), step.stride)))
    })
}

/// A load, a store, or a copy to an address.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub instruction: Value,
    pub address: Address,
}

impl Access {
    /// The type of what is loaded or stored; None for a copy.
    pub fn ty(self) -> Option<Type> {
        match self.instruction.op()? {
            Op::Load => Some(self.instruction.ty()),
            Op::Store => Some(self.instruction.operand(0).ty()),
            _ => None,
        }
    }
}

type ByBase = FxHashMap<Value, Vec<Access>>;

/// The accesses of functions, gathered when first asked for. It must not outlive a change of the IR.
#[derive(Default)]
pub(super) struct Accesses(RefCell<FxHashMap<Function, Rc<ByBase>>>);

impl Accesses {
    pub fn within(&self, function: Function, base: Value) -> Vec<Access> {
        let all = self.0.borrow_mut().entry(function).or_insert_with(|| Rc::new(gather(function))).clone();
        all.get(&base).cloned().unwrap_or_default()
    }

    /// The values that the module is seen to put where a load reads.
    pub fn stored_for(&self, load: Value) -> Vec<Value> {
        let module = load.function().module();
        let address = Address::of(module, load.operand(0));
        let mut values = initial_values(module, address);
        let functions = if address.base.is_local() { vec![load.function()] } else { functions_using(address.base) };
        for Access { instruction, address: written } in functions.iter().flat_map(|&f| self.within(f, address.base)) {
            if instruction.is(Op::Store) && address.may_be(written.offset, written.stride) {
                values.push(instruction.operand(0));
            } else if instruction.is_call() && written.stride == 0 {
                let from = Address::of(module, instruction.operand(1));
                let offset = from.offset.wrapping_add(address.offset).wrapping_sub(written.offset);
                values.extend(initial_values(module, Address { base: from.base, offset, ..address }));
            }
        }
        values
    }
}

fn gather(function: Function) -> ByBase {
    let mut all = ByBase::default();
    for instruction in function.instructions() {
        let is_copy = || {
            let name = instruction.called_function().and_then(Function::intrinsic_name);
            matches!(name.as_deref(), Some("llvm.memcpy" | "llvm.memmove"))
        };
        let pointer = match instruction.op() {
            Some(Op::Load) => instruction.operand(0),
            Some(Op::Store) => instruction.operand(1),
            Some(Op::Call) if is_copy() => instruction.operand(0),
            _ => continue,
        };
        let address = Address::of(function.module(), pointer);
        all.entry(address.base).or_default().push(Access { instruction, address });
    }
    all
}

/// In program order.
fn functions_using(global: Value) -> Vec<Function> {
    let (mut found, mut work) = (FxHashSet::default(), vec![global]);
    while let Some(value) = work.pop() {
        for user in value.users() {
            match user.kind() {
                ValueKind::Instruction => drop(found.insert(user.function())),
                ValueKind::Expression => work.push(user),
                _ => {}
            }
        }
    }
    let all = found.iter().next().map(|function| function.module().functions());
    all.into_iter().flatten().filter(|function| found.contains(function)).collect()
}

/// The addresses of functions and variables that a global's initialiser has at a place.
fn initial_values(module: Module, address: Address) -> Vec<Value> {
    let initializer = (address.base.kind() == ValueKind::Global).then(|| address.base.initializer()).flatten();
    let (mut found, mut work) = (Vec::new(), Vec::from_iter(initializer.map(|value| (value, 0))));
    while let Some((value, offset)) = work.pop() {
        if value.ty().is_aggregate() {
            // Only aggregates with an address inside them have operands.
            let members = value.operands().zip(0..value.operand_count() as u32).rev();
            work.extend(members.map(|(member, index)| (member, offset + module.offset_of(value.ty(), index.into()))));
        } else if value.ty().is_pointer() && address.may_be(offset as i64, 0) {
            found.push(value);
        }
    }
    found
}
