//! Gives integer types to [values that may hold a float or an address](crate::analysis::boxes).
//!
//! Each is rebuilt between casts, and LLVM then cancels the casts that meet.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Prepared, copy, rewrite};
use crate::llvm::{Builder, Function, Module, Op, Precision, Type, TypeKind, Value};
use crate::transform::bits;

impl Prepared {
    pub fn unbox(&mut self, boxes: &[Value]) {
        let (b, boxed) = (Builder::new(self.top.module()), boxes.iter().copied().collect::<FxHashSet<_>>());
        let mut changed: FxHashSet<Function> = boxes.iter().map(|value| value.function()).collect();
        let callees: FxHashSet<Function> = boxes
            .iter()
            .filter_map(|value| if value.is_instruction() { value.called_function() } else { Some(value.function()) })
            .collect();
        let mut signatures = Vec::new();
        for (place, &callee) in self.copies.iter().enumerate().filter(|(_, copy)| callees.contains(copy)) {
            let retyped =
                |value: Value, is_boxed: bool| if is_boxed { words(b.module, value.ty()) } else { value.ty() };
            let parameters: Vec<Type> =
                callee.parameters().into_iter().map(|it| retyped(it, boxed.contains(&it))).collect();
            let result = callee.value().users().find(|call| boxed.contains(call));
            signatures
                .push((place, result.map_or(callee.ty().result(), |call| retyped(call, true)).function(&parameters)));
        }
        // The result of an invoke is converted on the edge that leaves it.
        changed.extend(
            callees.iter().flat_map(|callee| callee.value().users()).filter(|user| user.is_call()).map(Value::function),
        );
        changed.iter().for_each(|function| function.run_passes("break-crit-edges"));
        boxes.iter().filter(|value| value.is_instruction() && !value.is_call()).for_each(|&value| rebuild(&b, value));
        for (place, ty) in signatures {
            let old = self.copies[place];
            let calls: Vec<Value> = old.value().users().filter(|call| call.called_function() == Some(old)).collect();
            let new = retype(&b, old, ty);
            changed.insert(new);
            calls.into_iter().for_each(|call| redirect(&b, call, new));
            self.copies.push(new);
            self.originals.insert(new, self.originals[&old]);
        }
        for copy in self.reachable().into_iter().filter(|copy| changed.contains(copy)) {
            skip_casts(copy);
            copy.run_passes("instsimplify,dce,loop-simplify,lcssa");
            rewrite::define_lanes(copy);
        }
    }
}

/// A `double` between two casts would still give its type to the bytes.
fn skip_casts(function: Function) {
    let is_cast = |value: &Value| value.is_instruction() && value.is(Op::BitCast);
    for cast in function.instructions().filter(is_cast) {
        let inner = cast.operand(0);
        let has_other_lanes =
            || inner.operand(0).ty().count() > inner.ty().count() || cast.ty().count() > inner.ty().count();
        if is_cast(&inner) && inner.ty().precision() == Some(Precision::Double) && has_other_lanes() {
            cast.set_operand(0, inner.operand(0));
        }
    }
}

/// The type with integers for its pointers, `float`s and `double`s.
fn words(module: Module, ty: Type) -> Type {
    match ty.kind() {
        _ if !ty.contains(&|kind| {
            matches!(kind, TypeKind::Pointer | TypeKind::Float(Precision::Single | Precision::Double))
        }) =>
        {
            ty
        }
        TypeKind::Struct => {
            ty.with_members(&(0..ty.count()).map(|index| words(module, ty.member(index))).collect::<Vec<_>>())
        }
        TypeKind::Array => words(module, ty.member(0)).array(ty.count()),
        _ => ty.with_scalar(module.int(8 * module.store_size(ty.scalar()) as u32)),
    }
}

fn convert(b: &Builder, value: Value, to: Type) -> Value {
    match value.ty() {
        from if from == to => value,
        from if from.is_aggregate() => {
            let members = (0..to.count()).map(|index| convert(b, b.extract(value, index), to.member(index)));
            b.assemble(to, &members.collect::<Vec<_>>())
        }
        from if from.has_pointer() => b.cast(Op::PtrToInt, value, to),
        _ => b.cast(if to.has_pointer() { Op::IntToPtr } else { Op::BitCast }, value, to),
    }
}

fn rebuild(b: &Builder, old: Value) {
    let as_words = |value: Value| convert(b, value, words(b.module, value.ty()));
    let (ty, operand) = (words(b.module, old.ty()), |index| as_words(old.operand(index)));
    b.before(old);
    let new = match old.op() {
        Some(Op::Store) => return old.set_operand(0, operand(0)),
        Some(Op::Load) => {
            let load = b.load(ty, old.operand(0)).aligned(old.alignment());
            if old.is_plain_access() { load } else { load.volatile() }
        }
        Some(Op::Select) => b.select(old.operand(0), operand(1), operand(2)),
        Some(Op::Freeze) => b.freeze(operand(0)),
        Some(Op::ExtractValue) => bits::member(b, operand(0), &old.indices()),
        Some(Op::InsertValue) => bits::with_member(b, operand(0), &old.indices(), operand(1)),
        Some(Op::ExtractElement) => b.extract_lane(operand(0), old.operand(1)),
        Some(Op::InsertElement) => b.replace_lane(operand(0), old.operand(2), operand(1)),
        Some(Op::Shuffle) => {
            let lanes: Vec<u32> = old.shuffle_mask().into_iter().map(|lane| lane.unwrap_or(0)).collect();
            b.shuffle(operand(0), operand(1), &lanes)
        }
        Some(Op::Phi) => return rebuild_phi(b, old, ty),
        _ => return,
    };
    old.replace_uses(convert(b, new, old.ty()));
    old.erase();
}

fn rebuild_phi(b: &Builder, old: Value, ty: Type) {
    if let [(only, _)] = old.incoming()[..] {
        old.replace_uses(only);
        return old.erase();
    }
    let new = b.before(old).phi(ty);
    let mut converted = FxHashMap::default();
    for (value, from) in old.incoming() {
        new.add_incoming(*converted.entry(from).or_insert_with(|| convert(b.at_exit(from), value, ty)), from);
    }
    b.before(old.block().first_ordinary().expect("a block has a terminator"));
    old.replace_uses(convert(b, new, old.ty()));
    old.erase();
}

fn retype(b: &Builder, old: Function, ty: Type) -> Function {
    let new = copy::move_body(old, ty);
    b.before(new.entry().first_ordinary().expect("a block has a terminator"));
    for (before, after) in old.parameters().into_iter().zip(new.parameters()) {
        before.replace_uses(convert(b, after, before.ty()));
    }
    for ret in new.instructions().filter(|ret| ret.is(Op::Ret) && ret.operand_count() > 0).collect::<Vec<_>>() {
        ret.set_operand(0, convert(b.before(ret), ret.operand(0), ty.result()));
    }
    new
}

fn redirect(b: &Builder, old: Value, callee: Function) {
    b.before(old);
    let arguments: Vec<Value> = old
        .arguments()
        .into_iter()
        .zip(callee.ty().parameters())
        .map(|(argument, ty)| convert(b, argument, ty))
        .collect();
    let new = copy::call_instead(b, old, callee, &arguments);
    if old.is_used() {
        let after = if old.is(Op::Invoke) { after_invoke(old) } else { old };
        old.replace_uses(convert(b.before(after), new, old.ty()));
    }
    old.erase();
}

/// Where code can use the result of an invoke whose edges are not critical.
fn after_invoke(invoke: Value) -> Value {
    let next = invoke.successors()[0];
    for phi in next.phis().collect::<Vec<_>>() {
        phi.replace_uses(phi.operand(0));
        phi.erase();
    }
    next.first().expect("a block has a terminator")
}
