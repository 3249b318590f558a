//! Vector operations that have no derivative as a whole are done lane by lane: masked loads and stores,
//! gathers and scatters, and calls of a vector libm.

use crate::llvm::{Builder, Function, IntPredicate, Op, Type, Value};

pub(super) fn take_apart(function: Function) {
    let (b, mut has_masks) = (Builder::new(function.module()), false);
    for call in function.instructions().filter(|instruction| instruction.is(Op::Call)).collect::<Vec<_>>() {
        let Some(callee) = call.called_function().filter(|callee| !callee.has_body()) else { continue };
        let name = callee.name();
        let replacement = match name.strip_prefix("llvm.x86.") {
            Some(name) => portable(b.before(call), name, call).inspect(|_| has_masks = true),
            None => lane_by_lane(b.before(call), &name, call),
        };
        has_masks |= name.starts_with("llvm.masked.");
        if let Some(replacement) = replacement {
            call.replace_uses(replacement);
            call.erase();
        }
    }
    // Given no target, LLVM takes every masked access for one that the machine lacks.
    if has_masks {
        function.run_passes("scalarize-masked-mem-intrin,scalarizer<load-store>");
    }
}

/// LLVM's own form of a masked access of AVX, AVX2 or AVX-512.
fn portable(b: &Builder, name: &str, call: Value) -> Option<Value> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    Some(match call.arguments()[..] {
        [address, mask] if starts(&["avx.maskload.", "avx2.maskload."]) => b.call_intrinsic(
            "llvm.masked.load",
            &[call.ty(), address.ty()],
            &[address, signs(b, mask), call.ty().zero()],
        ),
        [address, mask, value] if starts(&["avx.maskstore.", "avx2.maskstore."]) => {
            b.call_intrinsic("llvm.masked.store", &[value.ty(), address.ty()], &[value, address, signs(b, mask)])
        }
        [others, base, indices, mask, scale] if starts(&["avx2.gather.", "avx512.mask.gather"]) => {
            let (addresses, mask) = (addresses(b, base, indices, scale, call.ty())?, signs(b, mask));
            let (used, all) = (addresses.ty().count(), call.ty().count());
            let [mask, others] = [mask, others].map(|vector| resized(b, vector, used));
            let loaded =
                b.call_intrinsic("llvm.masked.gather", &[others.ty(), addresses.ty()], &[addresses, mask, others]);
            resized(b, loaded, all)
        }
        [base, mask, indices, value, scale] if starts(&["avx512.mask.scatter"]) => {
            let addresses = addresses(b, base, indices, scale, value.ty())?;
            let [mask, value] = [mask, value].map(|vector| resized(b, vector, addresses.ty().count()));
            b.call_intrinsic("llvm.masked.scatter", &[value.ty(), addresses.ty()], &[value, addresses, mask])
        }
        _ => return None,
    })
}

/// Whether the highest bit of each lane is set.
fn signs(b: &Builder, mask: Value) -> Value {
    if mask.ty().scalar().int_bits() == Some(1) {
        return mask;
    }
    let ty = mask.ty().with_scalar(b.module.int(8 * b.module.size_of(mask.ty().scalar()) as u32));
    b.icmp(IntPredicate::LLVMIntSLT, b.cast(Op::BitCast, mask, ty), ty.zero())
}

/// One for each lane that both the indices and the data have.
fn addresses(b: &Builder, base: Value, indices: Value, scale: Value, data: Type) -> Option<Value> {
    let (scale, lanes) = (scale.as_int()?, indices.ty().count().min(data.count()));
    let address =
        |lane| b.offset(base, b.mul(b.resize(b.extract(indices, lane), b.module.int(64), true), b.i64(scale)));
    Some(b.assemble(base.ty().vector(lanes as u32), &(0..lanes).map(address).collect::<Vec<_>>()))
}

/// Its first lanes, or all of them and then zeros.
fn resized(b: &Builder, vector: Value, lanes: u64) -> Value {
    let picked: Vec<u32> = (0..lanes).map(|lane| lane.min(vector.ty().count()) as u32).collect();
    b.shuffle(vector, vector.ty().zero(), &picked)
}

/// The vector function ABI calls `pow` on four lanes of AVX2 `_ZGVdN4vv_pow`: `N` is for no mask, `v` for a vector.
fn lane_by_lane(b: &Builder, name: &str, call: Value) -> Option<Value> {
    let (shape, scalar) = name.strip_prefix("_ZGV")?.get(1..)?.strip_prefix('N')?.split_once('_')?;
    let (ty, arguments) = (call.ty(), call.arguments());
    let is_plain = shape == format!("{}{}", ty.count(), "v".repeat(arguments.len()))
        && ty.precision().is_some()
        && arguments.iter().all(|argument| argument.ty() == ty);
    let lane = |lane| {
        let arguments: Vec<Value> = arguments.iter().map(|&argument| b.extract(argument, lane)).collect();
        b.call_symbol(scalar, ty.scalar(), &arguments).relaxed(call.fast_math())
    };
    is_plain.then(|| b.assemble(ty, &(0..ty.count()).map(lane).collect::<Vec<_>>()))
}
