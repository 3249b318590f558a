//! Hides parts of libstdc++'s classes that hold nothing active, but would blur the records around them.
//!
//! A short string's text lies within the string, and indexing it makes every byte of the enclosing record
//! look alike. A hash table's header doubles as a node, which lays its `float` load factor over the values.

use rustc_hash::FxHashSet;

use crate::analysis::addresses::underlying;
use crate::analysis::externals::{FORGET_STRING, HIDE};
use crate::analysis::induction::base_and_offset;
use crate::analysis::tbaa::{self, Scalar};
use crate::llvm::{Attribute, Builder, Function, Op, Place, Value};
use crate::runtime;

const STRING: &str = "_ZTSNSt7__cxx1112basic_stringI";
/// Where the text lies in a `std::basic_string`: after its pointer and its length.
const TEXT_OFFSET: i64 = 16;
const LENGTH_OFFSET: i64 = 8;
const STRING_BYTES: u64 = 32;

const TABLE: &str = "_ZTSSt10_HashtableI";
/// Where a hash table has its load factor and the size at which it grows, which are copied together.
const POLICY_OFFSET: i64 = 32;

pub(crate) fn hide_inert_fields(function: Function) {
    let (module, b) = (function.module(), Builder::new(function.module()));
    let is_hiding = |value: Value| value.called_function().is_some_and(|callee| callee.name() == HIDE);
    let mut assigned = FxHashSet::default();
    let (mut texts, mut policies) = (FxHashSet::default(), FxHashSet::default());
    for access in function.instructions().filter(|value| value.is(Op::Load) || value.is(Op::Store)) {
        let Some((class, offset)) = tbaa::member(access) else { continue };
        let index = usize::from(access.is(Op::Store));
        let (pointer, ty) = (access.operand(index), if index == 0 { access.ty() } else { access.operand(0).ty() });
        let is_string = class.starts_with(STRING) && is_string_itself(&class);
        let is_table = class.starts_with(TABLE) || class == "_ZTSNSt8__detail20_Prime_rehash_policyE";
        if is_hiding(pointer) || pointer.ty() != module.pointer() {
            continue;
        }
        let (base, at) = base_and_offset(module, pointer);
        texts.extend(is_string.then_some((base, at - offset + TEXT_OFFSET)));
        policies.extend(class.starts_with(TABLE).then_some((base, at - offset + POLICY_OFFSET)));
        // An assignment first looks at the old pointer. Only a constructor does not.
        if is_string && offset == 0 && ty.is_pointer() {
            if index == 0 {
                assigned.insert((base, at));
            } else if !assigned.contains(&(base, at)) {
                forget_string(b.before(access), pointer);
            }
        }
        if is_string || is_table && ty.has_float() {
            access.set_operand(index, hide(b.before(access), pointer, ty.is_pointer()));
        }
    }
    // The vectoriser moves a string's length along with its capacity, and keeps the metadata of neither.
    let is_length = |pointer: Value| {
        let (base, at) = base_and_offset(module, pointer);
        texts.contains(&(base, at + TEXT_OFFSET - LENGTH_OFFSET))
    };
    for store in function.instructions().filter(|it| it.is(Op::Store) && it.operand(0).ty() == module.int(64).vector(2))
    {
        let load = store.operand(0);
        if load.is(Op::Load) && is_length(load.operand(0)) && is_length(store.operand(1)) {
            load.set_operand(0, hide(b.before(load), load.operand(0), false));
            store.set_operand(1, hide(b.before(store), store.operand(1), false));
        }
    }
    for copy in function.instructions().filter(|call| call.is(Op::Call) && call.metadata("tbaa.struct").is_some()) {
        let is_policy = |side: usize| policies.contains(&base_and_offset(module, copy.operand(side)));
        if copy.operand(2).as_int() == Some(16) && (0..2).any(is_policy) {
            (0..2).for_each(|side| copy.set_operand(side, hide(b.before(copy), copy.operand(side), false)));
        }
    }
    let is_text = |&gep: &Value| {
        gep.is(Op::Gep) && (selects_member(gep) || !texts.is_empty() && texts.contains(&base_and_offset(module, gep)))
    };
    let is_done = |gep: Value| gep.users().all(|user| is_hiding(user) || is_of_another_member(user, gep));
    for gep in function.instructions().filter(is_text).filter(|&gep| !is_done(gep)).collect::<Vec<_>>() {
        let Some(next) = gep.next().filter(|_| gep.ty() == module.pointer()) else { continue };
        let hidden = hide(b.before(next), gep, selects_member(gep) && gep.operand(2).is_zero());
        let others: Vec<Value> = gep.users().filter(|&user| is_of_another_member(user, gep)).collect();
        gep.replace_uses(hidden);
        hidden.set_operand(0, gep);
        others.into_iter().for_each(|access| access.set_operand(access.operand_count() - 1, gep));
    }
}

/// For a fresh copy of a function that is not optimised, and so has its name but no metadata.
pub(crate) fn note_new_string(copy: Function, symbol: &str) {
    let rest = symbol.strip_prefix("_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE");
    if let Some(first) = copy.entry().terminator().filter(|_| rest.is_some_and(|rest| rest.starts_with("C2"))) {
        copy.parameters()
            .into_iter()
            .take(1)
            .for_each(|this| forget_string(Builder::new(copy.module()).before(first), this));
    }
}

/// The caller will destroy a string that is made in its shadow, so that must not be left as it was found.
fn forget_string(b: &Builder, string: Value) {
    if string.ty() == b.module.pointer() && !underlying(string).is(Op::Alloca) {
        let forget = runtime::helper(b.module, FORGET_STRING, b.module.void().function(&[string.ty()]), |b, _| {
            let size = Attribute::new(b.module, "dereferenceable", STRING_BYTES);
            b.function().value().add_attribute(Place::Parameter(0), size);
            b.ret(None);
        });
        b.call(forget, &[string]);
    }
}

/// In a variant, a pointer or a float may lie where a string has its text.
fn is_of_another_member(access: Value, address: Value) -> bool {
    (access.is(Op::Load) || access.is(Op::Store))
        && access.operand(access.operand_count() - 1) == address
        && matches!(tbaa::scalar(access), Some(Scalar::Real(_) | Scalar::Pointer))
        && !tbaa::member(access).is_some_and(|(class, _)| class.starts_with(STRING))
}

/// Or the base class that holds its pointer, but no other class that is nested in it. An allocator other
/// than `std::allocator` may lead to active values, and moves the other members.
fn is_string_itself(class: &str) -> bool {
    class.contains("SaI") && (class.ends_with("EEE") || class.ends_with("12_Alloc_hiderE"))
}

/// Unoptimised code has no such metadata, but still names the class.
fn selects_member(gep: Value) -> bool {
    let is_string = |name: String| {
        name.trim_end_matches(|last: char| last == '.' || last.is_ascii_digit()) == "class.std::__cxx11::basic_string"
    };
    gep.operand_count() == 3
        && gep.gep_type().struct_name().is_some_and(is_string)
        && gep.function().module().size_of(gep.gep_type()) == STRING_BYTES
}

/// The same address, which the analyses take for one from outside. So is a pointer that lies there, in
/// case the optimiser has dropped the metadata of another access to it.
pub(super) fn hide(b: &Builder, address: Value, holds_pointer: bool) -> Value {
    let ty = address.ty().function(&[address.ty(), b.module.int(1)]);
    let identity = runtime::helper(b.module, HIDE, ty, |b, parameters| _ = b.ret(Some(parameters[0])));
    b.call(identity, &[address, b.bool(holds_pointer)])
}
