//! Instructions of SSE, AVX and AVX-512, as intrinsics or as inline assembly, in terms of LLVM's own.

use crate::interface::copy_target_options;
use crate::llvm::{Attribute, Builder, IntPredicate, Op, Place, Precision, RealPredicate, Type, Value};
use crate::runtime::helper;

/// `_MM_FROUND_CUR_DIRECTION`: an AVX-512 instruction rounds as all others do.
const USUAL_ROUNDING: i64 = 4;

/// What the intrinsic `llvm.x86.NAME` gives. It may be one of LLVM's masked accesses.
pub(super) fn intrinsic(b: &Builder, name: &str, call: Value) -> Option<Value> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let (ty, lanes) = (call.ty(), call.ty().count());
    let rounds_as_usual = |last: &[Value]| last.iter().all(|mode| mode.as_int() == Some(USUAL_ROUNDING));
    Some(match call.arguments()[..] {
        [address] if starts(&["sse3.ldu.dq", "avx.ldu.dq"]) => b.load(ty, address).aligned(1),
        [address, mask] if starts(&["avx.maskload.", "avx2.maskload."]) => {
            b.call_intrinsic("llvm.masked.load", &[ty, address.ty()], &[address, signs(b, mask), ty.zero()])
        }
        [address, mask, value] if starts(&["avx.maskstore.", "avx2.maskstore."]) => {
            b.call_intrinsic("llvm.masked.store", &[value.ty(), address.ty()], &[value, address, signs(b, mask)])
        }
        [others, base, indices, mask, scale] if starts(&["avx2.gather.", "avx512.mask.gather"]) => {
            let addresses = addresses(b, base, indices, scale, ty)?;
            let [mask, others] = [signs(b, mask), others].map(|vector| resized(b, vector, addresses.ty().count()));
            let types = [others.ty(), addresses.ty()];
            resized(b, b.call_intrinsic("llvm.masked.gather", &types, &[addresses, mask, others]), lanes)
        }
        [base, mask, indices, value, scale] if starts(&["avx512.mask.scatter"]) => {
            let addresses = addresses(b, base, indices, scale, value.ty())?;
            let [mask, value] = [mask, value].map(|vector| resized(b, vector, addresses.ty().count()));
            b.call_intrinsic("llvm.masked.scatter", &[value.ty(), addresses.ty()], &[value, addresses, mask])
        }
        [vector, indices] if starts(&["avx.vpermilvar.", "avx512.vpermilvar."]) => {
            let group = 16 / b.module.size_of(ty.scalar());
            let indices = if group == 2 { b.binary(Op::LShr, indices, indices.ty().int(1)) } else { indices };
            permuted(b, vector, indices, group)
        }
        [vector, indices] if starts(&["avx2.permps", "avx2.permd", "avx512.permvar.df", "avx512.permvar.sf"]) => {
            permuted(b, vector, indices, lanes)
        }
        [first, indices, second] if starts(&["avx512.vpermi2var.p"]) => {
            permuted(b, b.shuffle(first, second, &(0..2 * lanes as u32).collect::<Vec<_>>()), indices, 2 * lanes)
        }
        [into, from, control] if name == "sse41.insertps" => {
            let control = control.as_int()? as u64;
            let inserted = b.replace(into, control >> 4 & 3, b.extract(from, control >> 6 & 3));
            blend(b, inserted, ty.zero(), |lane| control >> lane & 1 == 1)
        }
        [first, second, control] if starts(&["sse41.dpp", "avx.dp.ps"]) => {
            dot_products(b, b.binary(Op::FMul, first, second), control.as_int()?)
        }
        [first, second, term, ref mode @ ..]
            if starts(&["fma.vfmaddsub.", "avx512.vfmaddsub."]) && rounds_as_usual(mode) =>
        {
            b.call_intrinsic("llvm.fma", &[ty], &[first, second, blend(b, term, b.fneg(term), |lane| lane % 2 == 0)])
        }
        [wide] if starts(&["sse2.cvtpd2ps", "avx.cvt.pd2.ps"]) => {
            resized(b, b.cast(Op::FpTrunc, wide, wide.ty().with_scalar(ty.scalar())), lanes)
        }
        [wide, _, mask, mode]
            if name == "avx512.mask.cvtpd2ps.512" && mask.as_int() == Some(-1) && rounds_as_usual(&[mode]) =>
        {
            b.cast(Op::FpTrunc, wide, ty)
        }
        [into, wide] if name == "sse2.cvtsd2ss" => {
            b.replace(into, 0, b.cast(Op::FpTrunc, b.extract(wide, 0), ty.scalar()))
        }
        // These are constant in their first lane, and pass the others on.
        [first, ..] if starts(&["sse.cmp.ss", "sse2.cmp.sd", "sse41.round.s"]) => {
            blend(b, first, b.insert(call.duplicate()), |lane| lane == 0)
        }
        [vector] if starts(&["sse.rsqrt.ss", "sse.rcp.ss"]) => {
            let packed = format!("llvm.x86.{}.ps", name.strip_suffix(".ss")?);
            blend(b, vector, b.call_intrinsic(&packed, &[], &[b.shuffle(vector, vector, &[0; 4])]), |lane| lane == 0)
        }
        [vector, others, mask] if starts(&["avx512.rsqrt14.p", "avx512.rcp14.p"]) => {
            let bits = b.cast(Op::BitCast, mask, b.module.int(1).vector(mask.ty().int_bits()?));
            let mask = resized(b, bits, lanes);
            // A lane that is left out must not give a NaN.
            b.select(mask, estimate(b, name, call, b.select(mask, vector, ty.real(1.0))), others)
        }
        [ref operands @ .., mode] if name.ends_with(".512") && rounds_as_usual(&[mode]) => {
            let (operation, format) = name.strip_prefix("avx512.")?.split_once('.')?;
            return format.starts_with('p').then(|| arithmetic(b, operation, operands))?;
        }
        _ => return None,
    })
}

/// The call without its mask, as a function that has the rule of SSE's estimate.
fn estimate(b: &Builder, name: &str, call: Value, vector: Value) -> Value {
    let ty = vector.ty();
    let unmasked = helper(b.module, &format!("enzyme.{name}"), ty.function(&[ty]), |b, given| {
        let rule = if name.contains("rsqrt") { "llvm.x86.sse.rsqrt.ps" } else { "llvm.x86.sse.rcp.ps" };
        let (own, arguments) = (b.function(), [given[0], ty.zero(), call.operand(2).ty().int(-1)]);
        copy_target_options(call.function(), own);
        own.value().add_attribute(Place::Function, Attribute::string(b.module, "enzyme_math", rule));
        own.value().mark(Place::Function, &["memory", "willreturn"]);
        b.ret(Some(b.call_as(call.call_type(), call.callee(), &arguments)));
    });
    b.call(unmasked, &[vector])
}

/// What an instruction in AT&T's syntax writes to `$0`, if it is one of those with which Eigen gets round faults of
/// compilers. `operands` are what `$0`, `$1` and so on hold before it, and `ty` is the result's.
pub(super) fn instruction(b: &Builder, text: &str, operands: &[Option<Value>], ty: Type) -> Option<Value> {
    let (mnemonic, list) = text.trim().trim_end_matches(';').split_once(char::is_whitespace)?;
    let place = |operand: &str| operand.trim().strip_prefix('$')?.parse::<usize>().ok();
    let places: Vec<usize> = list.rsplit(',').map(place).collect::<Option<_>>()?;
    let suffix = match ty.precision().filter(|_| ty.count() > 0)? {
        Precision::Single => "ps",
        Precision::Double => "pd",
        _ => return None,
    };
    let stem = mnemonic.strip_suffix(suffix).filter(|_| places[0] == 0 && b.module.triple().starts_with("x86_64"))?;
    let read = |order: &[usize]| -> Option<Vec<Value>> {
        order.iter().map(|&at| operands.get(places[at]).copied()?.filter(|value| value.ty() == ty)).collect()
    };
    match (stem, places.len()) {
        ("vfmadd231", 3) => Some(b.call_intrinsic("llvm.fma", &[ty], &read(&[1, 2, 0])?)),
        ("min" | "max", 2) => arithmetic(b, stem, &read(&[0, 1])?),
        ("vmin" | "vmax", 3) => arithmetic(b, &stem[1..], &read(&[1, 2])?),
        _ => None,
    }
}

/// `min` and `max` give the second operand at a tie, or if either is a NaN.
fn arithmetic(b: &Builder, operation: &str, operands: &[Value]) -> Option<Value> {
    Some(match (operation, operands) {
        ("sqrt", &[x]) => b.call_intrinsic("llvm.sqrt", &[x.ty()], &[x]),
        ("add", &[x, y]) => b.binary(Op::FAdd, x, y),
        ("sub", &[x, y]) => b.binary(Op::FSub, x, y),
        ("mul", &[x, y]) => b.binary(Op::FMul, x, y),
        ("div", &[x, y]) => b.binary(Op::FDiv, x, y),
        ("min", &[x, y]) => b.select(b.fcmp(RealPredicate::LLVMRealOLT, x, y), x, y),
        ("max", &[x, y]) => b.select(b.fcmp(RealPredicate::LLVMRealOGT, x, y), x, y),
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
    let index = |lane| b.resize(b.extract(indices, lane), b.module.int(64), true);
    let addresses: Vec<Value> = (0..lanes).map(|lane| b.offset(base, b.mul(index(lane), b.i64(scale)))).collect();
    Some(b.assemble(base.ty().vector(lanes as u32), &addresses))
}

/// Its first lanes, or all of them and then zeros.
fn resized(b: &Builder, vector: Value, lanes: u64) -> Value {
    let picked: Vec<u32> = (0..lanes).map(|lane| lane.min(vector.ty().count()) as u32).collect();
    b.shuffle(vector, vector.ty().zero(), &picked)
}

fn blend(b: &Builder, first: Value, second: Value, takes_second: impl Fn(u64) -> bool) -> Value {
    let lanes = first.ty().count();
    let picked: Vec<u32> =
        (0..lanes).map(|lane| (if takes_second(lane) { lanes + lane } else { lane }) as u32).collect();
    b.shuffle(first, second, &picked)
}

/// Each lane takes one from its own group of so many, by the lowest bits of its index.
fn permuted(b: &Builder, vector: Value, indices: Value, group: u64) -> Value {
    let (lanes, number) = (indices.ty().count(), |value: u64| indices.ty().scalar().int(value as i64));
    let pick = |lane: u64| {
        let index = b.binary(Op::And, b.extract(indices, lane), number(group - 1));
        let member = |within: u64| b.extract(vector, lane / group * group + within);
        (1..group).fold(member(0), |other, within| b.select(b.equal(index, number(within)), member(within), other))
    };
    b.assemble(vector.ty().scalar().vector(lanes as u32), &(0..lanes).map(pick).collect::<Vec<_>>())
}

/// In each 128 bits, the upper half of `control` chooses the terms, and the lower the lanes that get their sum.
fn dot_products(b: &Builder, products: Value, control: i64) -> Value {
    let (ty, group) = (products.ty(), 16 / b.module.size_of(products.ty().scalar()));
    let mut sums = blend(b, ty.zero(), products, |lane| control >> (4 + lane % group) & 1 == 1);
    for distance in [1, 2].into_iter().filter(|&distance| u64::from(distance) < group) {
        let partners: Vec<u32> = (0..ty.count() as u32).map(|lane| lane ^ distance).collect();
        sums = b.binary(Op::FAdd, sums, b.shuffle(sums, sums, &partners));
    }
    blend(b, ty.zero(), sums, |lane| control >> (lane % group) & 1 == 1)
}
