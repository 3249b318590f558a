//! Rewrites of a copy that leave fewer cases for the analyses and the transforms.

use rustc_hash::FxHashMap;

use crate::analysis::externals::{self, External};
use crate::llvm::{Builder, Function, IntPredicate, Metadata, Op, Precision, Type, TypeKind, Value, ValueKind};
use crate::rule::Rules;
use crate::runtime;

/// A slot that the reverse sweep reads must outlive the scope that it was declared in.
pub(super) fn drop_lifetimes(function: Function) {
    let is_marker = |instruction: &Value| {
        let name = instruction.called_function().and_then(Function::intrinsic_name);
        name.is_some_and(|name| name.starts_with("llvm.lifetime."))
    };
    function.instructions().filter(is_marker).collect::<Vec<_>>().into_iter().for_each(Value::erase);
}

/// `realloc` becomes allocate, copy and free, and `posix_memalign` an allocation and a store.
pub(super) fn expand_allocators(function: Function, rules: &Rules) {
    let (builder, mut kinds) = (Builder::new(function.module()), FxHashMap::default());
    for call in function.instructions().filter(|instruction| instruction.is(Op::Call)).collect::<Vec<_>>() {
        let Some(callee) = call.called_function().filter(|callee| callee.ty() == call.call_type()) else { continue };
        let kind = *kinds.entry(callee).or_insert_with(|| externals::look_up(rules, callee));
        if let Some(result) = kind.and_then(|kind| expand(builder.before(call), kind, callee, &call.arguments())) {
            call.replace_uses(result);
            call.erase();
        }
    }
}

fn expand(b: &Builder, kind: External, callee: Function, arguments: &[Value]) -> Option<Value> {
    let (module, null) = (b.module, b.module.pointer().zero());
    let smaller =
        |first: Value, second: Value| b.select(b.icmp(IntPredicate::LLVMIntULT, first, second), first, second);
    match kind {
        External::Reallocate => {
            let (old, bytes) = (arguments[0], arguments[1]);
            let new = b.call_symbol("malloc", module.pointer(), &[bytes]);
            let (failed, room) = (b.equal(new, null), b.call_symbol("malloc_usable_size", bytes.ty(), &[old]));
            b.copy_bytes(new, old, b.select(failed, bytes.ty().zero(), smaller(room, bytes)));
            runtime::free(b, b.select(failed, null, old));
            Some(new)
        }
        // Rust's callers abort when it fails, so the old block need not survive that.
        External::ReallocateSized => {
            let sibling = |name: &str, ty| Some(module.declare(&externals::allocator_symbol(callee, name)?, ty));
            let &[old, old_bytes, alignment, bytes] = arguments else { return None };
            let allocate = sibling("alloc", module.pointer().function(&[bytes.ty(), alignment.ty()]))?;
            let free = sibling("dealloc", module.void().function(&[old.ty(), bytes.ty(), alignment.ty()]))?;
            let new = b.call(allocate, &[bytes, alignment]);
            b.copy_bytes(new, old, b.select(b.equal(new, null), bytes.ty().zero(), smaller(old_bytes, bytes)));
            b.call(free, &[old, old_bytes, alignment]);
            Some(new)
        }
        External::AllocateThroughPointer => {
            const ENOMEM: i64 = 12;
            let (new, status) = (b.call_symbol("memalign", module.pointer(), &arguments[1..3]), callee.ty().result());
            b.store(new, arguments[0]);
            Some(b.select(b.equal(new, null), status.int(ENOMEM), status.zero()))
        }
        _ => None,
    }
}

/// SSE code moves doubles by shuffling their halves. This makes such a shuffle one of whole words.
pub(super) fn widen_shuffles(function: Function) {
    let (b, mut has_changed) = (Builder::new(function.module()), false);
    let has_doubles = |ty: Type| ty.precision() == Some(Precision::Double);
    for shuffle in function.instructions().filter(|instruction| instruction.is(Op::Shuffle)).collect::<Vec<_>>() {
        let (mask, source) = (shuffle.shuffle_mask(), shuffle.operand(0));
        let is_cast = source.is(Op::BitCast) && has_doubles(source.operand(0).ty())
            || shuffle.users().any(|user| user.is(Op::BitCast) && has_doubles(user.ty()));
        let is_half =
            shuffle.ty().scalar().int_bits() == Some(32) || shuffle.ty().precision() == Some(Precision::Single);
        let word = |halves: &[Option<u32>]| match *halves {
            [Some(low), Some(high)] if low % 2 == 0 && high == low + 1 => Some(low / 2),
            _ => None,
        };
        let words: Option<Vec<u32>> = mask.chunks(2).map(word).collect();
        let Some(words) = words.filter(|_| is_cast && is_half && source.ty().count() % 2 == 0) else { continue };
        let wide = b.before(shuffle).module.float(Precision::Double).vector(source.ty().count() as u32 / 2);
        let [first, second] = [0, 1].map(|index| b.cast(Op::BitCast, shuffle.operand(index), wide));
        shuffle.replace_uses(b.cast(Op::BitCast, b.shuffle(first, second, &words), shuffle.ty()));
        shuffle.erase();
        has_changed = true;
    }
    if has_changed {
        function.run_passes("early-cse,instcombine<no-verify-fixpoint>");
    }
}

/// Whether some lanes of a vector of floats may go unused. Such a lane can be infinite, and its zero
/// adjoint times that is a NaN, so the vectors are taken apart and the unused lanes dropped.
pub(super) fn picks_lanes(function: Function) -> bool {
    let is_splat = |shuffle: Value| {
        shuffle.shuffle_mask().iter().all(|&lane| lane == Some(0)) && shuffle.operand(0).is(Op::InsertElement)
    };
    let picks = |value: Value| value.is(Op::ExtractElement) || value.is(Op::Shuffle) && !is_splat(value);
    function.instructions().any(|instruction| instruction.ty().has_float() && picks(instruction))
}

/// Gives poison lanes the value of a real one, for the target's own intrinsics, which cannot be taken apart.
pub(super) fn define_lanes(function: Function) {
    let b = Builder::new(function.module());
    let is_undefined = |value: &Value| value.kind() == ValueKind::Undefined;
    for instruction in function
        .instructions()
        .filter(|value| value.operands().any(|operand| operand.ty().precision().is_some()))
        .collect::<Vec<_>>()
    {
        for (index, operand) in instruction
            .operands()
            .enumerate()
            .filter(|(_, operand)| operand.is_constant() && operand.ty().precision().is_some())
        {
            let lanes: Vec<Value> = (0..operand.ty().count()).filter_map(|lane| operand.element(lane)).collect();
            if lanes.iter().any(is_undefined) && (!is_undefined(&operand) || instruction.is(Op::InsertElement)) {
                let defined = |lane: &Value| if is_undefined(lane) { lane.ty().real(1.0) } else { *lane };
                instruction.set_operand(index, Value::vector(&lanes.iter().map(defined).collect::<Vec<_>>()));
            }
        }
        let mask = if instruction.is(Op::Shuffle) { instruction.shuffle_mask() } else { Vec::new() };
        if mask.contains(&None) {
            let filler = mask.iter().flatten().next().copied().unwrap_or(0);
            let full: Vec<u32> = mask.iter().map(|lane| lane.unwrap_or(filler)).collect();
            instruction.replace_uses(b.before(instruction).shuffle(
                instruction.operand(0),
                instruction.operand(1),
                &full,
            ));
            instruction.erase();
        }
    }
}

/// LLVM writes `a & mask | b & ~mask` as `(a ^ b) & mask ^ b`, in which no bit belongs to one float.
pub(super) fn expand_masked_merges(function: Function) {
    let b = Builder::new(function.module());
    let both_orders = |value: Value, op: Op| {
        let operands = (value.is_instruction() && value.is(op)).then(|| (value.operand(0), value.operand(1)));
        operands.into_iter().flat_map(|(first, second)| [(first, second), (second, first)])
    };
    for merge in function.instructions().filter(|instruction| instruction.is(Op::Xor)).collect::<Vec<_>>() {
        let mut readings = both_orders(merge, Op::Xor).flat_map(|(masked, other)| {
            let parts = both_orders(masked, Op::And)
                .flat_map(move |(mixed, mask)| both_orders(mixed, Op::Xor).map(move |pair| (pair, mask)));
            parts.filter(move |&((_, second), _)| second == other)
        });
        if let Some(((chosen, other), mask)) = readings.next() {
            let kept = b.before(merge).binary(Op::And, other, b.not(mask));
            merge.replace_uses(b.binary(Op::Or, b.binary(Op::And, chosen, mask), kept));
        }
    }
}

/// Unoptimised code has no alias information, but its addresses show the members of records, until they are simplified.
pub(super) fn mark_member_arrays(function: Function) {
    let is_member = |access: Value, ty: Type| {
        let element = access.operand(access.operand_count() - 1);
        let Some(member) = (element.is(Op::Gep) && element.operand_count() == 3).then(|| element.operand(0)) else {
            return false;
        };
        let field = (member.is(Op::Gep) && member.operand_count() == 3 && member.gep_type().kind() == TypeKind::Struct)
            .then(|| Some(member.gep_type().member(member.operand(2).as_int()? as u64)));
        field == Some(Some(element.gep_type()))
            && element.gep_type().kind() == TypeKind::Array
            && element.gep_type().member(0) == ty
    };
    let mark = Metadata::node(function.module(), &[]);
    for access in function.instructions() {
        if access.is(Op::Load) && is_member(access, access.ty())
            || access.is(Op::Store) && is_member(access, access.operand(0).ty())
        {
            access.set_metadata(super::IN_MEMBER_ARRAY, Some(mark));
        }
    }
}

/// Arithmetic that is checked for overflow gives the plain result, as which the integer member of a union can be followed.
pub(super) fn uncheck_results(function: Function) {
    let b = Builder::new(function.module());
    let plain = |result: Value| {
        let call = (result.is(Op::ExtractValue) && result.indices() == [0]).then(|| result.operand(0))?;
        let name = call.called_function()?.intrinsic_name()?;
        let op = match name.strip_suffix(".with.overflow")?.get("llvm.s".len()..)? {
            "add" => Op::Add,
            "sub" => Op::Sub,
            _ => Op::Mul,
        };
        Some((result, op, call))
    };
    for (result, op, call) in function.instructions().filter_map(plain).collect::<Vec<_>>() {
        result.replace_uses(b.before(result).binary(op, call.operand(0), call.operand(1)));
        result.erase();
    }
}
