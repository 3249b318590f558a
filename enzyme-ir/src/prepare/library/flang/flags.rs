//! The flags of a descriptor, which flang sets and clears when it makes one descriptor from another.
//!
//! Where one extension of a type has a descriptor, another may have a float. That arithmetic would then
//! seem to be on the float's bits.

use rustc_hash::FxHashSet;

use super::arrays::{CFI_VERSION, EXTRA, VERSION};
use super::constants::declared_shape;
use crate::analysis::externals::OWN_INERT;
use crate::analysis::induction::base_and_offset;
use crate::llvm::{Attribute, Builder, Function, Op, Place, Value};
use crate::runtime;

const FLAGS_MEMBER: u32 = 6;

pub(in crate::prepare) fn make_flags_inert(function: Function) {
    let (module, b) = (function.module(), Builder::new(function.module()));
    let is_change = |it: &Value| {
        (it.is(Op::Or) || it.is(Op::And))
            && it.ty() == module.int(8)
            && matches!(it.operand(1).as_int(), Some(1 | -2))
            && !it.operand(0).is_call()
    };
    let changes: Vec<Value> = function.instructions().filter(is_change).collect();
    if changes.is_empty() {
        return;
    }
    let sets_version = |it: &Value| it.is(Op::Store) && it.operand(0).as_int() == Some(CFI_VERSION);
    let versions = function.instructions().filter(sets_version).map(|it| base_and_offset(module, it.operand(1)));
    let places: FxHashSet<_> = versions.map(|(base, at)| (base, at.wrapping_add(EXTRA - VERSION))).collect();
    let sets_flags = |user: Value| match user.op() {
        Some(Op::InsertValue) => user.indices() == [FLAGS_MEMBER] && declared_shape(user.ty()).is_some(),
        Some(Op::Store) => places.contains(&base_and_offset(module, user.operand(1))),
        _ => false,
    };
    for change in changes.into_iter().filter(|change| change.users().any(sets_flags)) {
        let (name, ty) = (format!("{OWN_INERT}flags"), change.ty().function(&[change.ty()]));
        let identity = runtime::helper(module, &name, ty, |b, parameters| {
            // So that it goes where the descriptor does.
            b.function().value().add_attribute(Place::Function, Attribute::new(module, "memory", 0));
            b.function().value().mark(Place::Function, &["willreturn"]);
            b.ret(Some(parameters[0]));
        });
        change.set_operand(0, b.before(change).call(identity, &[change.operand(0)]));
    }
}
