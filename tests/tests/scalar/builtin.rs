//! Every built-in scalar rule goes through the kit.

use std::path::PathBuf;

use std::sync::LazyLock;

use enzyme_rules::__private::SCALAR;
use enzyme_rules::kit::ScalarCheck;
use enzyme_rules::rule::{Precision, Rule};
use enzyme_rules::{Pattern, Rules};

static STAND_INS: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("libstand_ins.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scalar/stand_ins.c");
    let mut compiler = enzyme_rules_tests::clang();
    compiler.args(["-O1", "-fno-builtin", "-shared", "-fPIC", source, "-lm", "-o"]).arg(&library);
    assert!(compiler.status().expect("these tests need clang-22").success());
    library
});

fn check(rule: Pattern) -> ScalarCheck {
    ScalarCheck::new(rule).library(&*STAND_INS)
}

fn named(name: &str) -> ScalarCheck {
    check(SCALAR.iter().flat_map(|(_, group)| group.iter()).find(|rule| rule.info().name == name).unwrap())
}

fn check_family(heading: &str) {
    let (_, group) = SCALAR.iter().find(|(known, _)| *known == heading).unwrap();
    let failures: Vec<_> =
        group.iter().filter_map(|rule| with_domain(rule).run().err()).map(|it| it.to_string()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn with_domain(rule: Pattern) -> ScalarCheck {
    match rule.info().name {
        "scalb" => check(rule).at([1.25, 3.0]),
        _ => check(rule),
    }
}

const X86: &str = "x86 vector intrinsics";
/// The tests of `enzyme-rules-mlir` check these.
const MLIR: &str = "Operations that only MLIR has";

macro_rules! families {
    ($($test:ident: $heading:literal,)*) => {
        $(#[test] fn $test() { check_family($heading) })*

        #[test]
        fn no_family_is_left_out() {
            assert_eq!(SCALAR.map(|(heading, _)| heading), [$($heading,)* X86, MLIR]);
        }
    };
}

families! {
    arithmetic: "Arithmetic",
    piecewise: "Piecewise functions",
    elementary: "Elementary functions",
    special: "Special functions",
    complex: "Complex functions",
    faddeeva: "Faddeeva functions",
    fortran: "Fortran's run-time library",
    cuda: "CUDA's libdevice",
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "needs x86-64 with AVX")]
fn x86_vector_intrinsics() {
    let (_, group) = SCALAR.iter().find(|(heading, _)| *heading == X86).unwrap();
    let lane_by_lane = ["fmax", "fmin", "blendv"];
    let rules = group.iter().chain(SCALAR[1].1.iter().filter(|rule| lane_by_lane.contains(&rule.info().name)));
    // Estimates are step functions, so programs/x86_vectors.c checks them after a step of Newton's method.
    for rule in rules.filter(|rule| !rule.info().name.starts_with("estimate_")) {
        for symbol in rule.symbols().iter().filter(|symbol| symbol.starts_with("llvm.x86.")) {
            let precision = if symbol.contains("pd") { Precision::Double } else { Precision::Single };
            let bytes = if symbol.ends_with(".256") { 32 } else { 16 };
            let lanes = if lane_by_lane.contains(&rule.info().name) { bytes / precision.bytes() } else { 1 };
            ScalarCheck::new(rule).vector_symbol(symbol, precision, lanes as usize).run().unwrap();
        }
    }
}

#[test]
fn no_two_rules_claim_a_symbol() {
    Rules::builtin().check().unwrap();
}

#[test]
fn one_rule_covers_every_spelling() {
    let rules = Rules::builtin();
    for symbol in ["exp", "expf", "expl", "expf128", "llvm.exp", "__expf_finite", "__nv_exp", "__nv_expf", "__fd_exp_1"]
    {
        assert_eq!(rules.find(symbol).map(|rule| rule.info().name), Some("exp"), "{symbol}");
    }
}

#[test]
fn aliases_in_other_precisions() {
    let wide = if cfg!(target_arch = "x86_64") { ("x", Precision::Extended) } else { ("t", Precision::Quad) };
    for (letter, precision) in [("s", Precision::Single), wide] {
        named("mulc3").symbol(&format!("__mul{letter}c3"), precision).run().unwrap();
        named("divc3").symbol(&format!("__div{letter}c3"), precision).run().unwrap();
    }
    named("lgamma_r").symbol("lgammaf_r", Precision::Single).symbol("lgammal_r", wide.1).run().unwrap();
    named("powi").symbol("__powidf2", Precision::Double).run().unwrap();
    named("fortran_mod").symbol("_FortranAModuloReal8", Precision::Double).run().unwrap();
}

#[test]
#[cfg(target_arch = "x86_64")]
fn quadruple_precision() {
    for name in ["sin", "lgamma", "csin", "cpow"] {
        named(name).symbol(&format!("{name}f128"), Precision::Quad).run().unwrap();
    }
}

#[test]
fn removable_singularities_and_far_arguments() {
    named("sinc").at([0.0]).at([1e-9]).at([0.49]).at([0.51]).run().unwrap();
    named("sincn").at([0.0]).at([0.15]).at([0.17]).at([3.0]).run().unwrap();
    named("j1").at([0.0]).run().unwrap();
    named("jn").at([1.0, 0.0]).at([3.0, 0.0]).run().unwrap();
    named("lgamma").at([1e-3]).at([1.0]).at([-20.3]).at([1e6]).run().unwrap();
    named("powi").at([0.0, 0.0]).at([0.0, 1.0]).at([0.0, 2.0]).run().unwrap();
    named("reduce_fmul").at([2.0, 3.0, 0.0, 5.0, 7.0]).at([0.0, 3.0, 2.0, 5.0, 7.0]).run().unwrap();
    named("faddeeva_erfcx_re").at([29.0]).at([31.0]).at([1e8]).run().unwrap();
    named("faddeeva_dawson_re").at([29.0]).at([-31.0]).at([1e8]).run().unwrap();
    named("faddeeva_w").at([1e7, 3e7, 0.0]).at([-50.0, -2.0, 0.0]).at([2.0, 35.0, 0.0]).run().unwrap();
    named("carg").symbol("carg", Precision::Double).at([3e200, -4e200]).at([3e-200, 4e-200]).run().unwrap();
}
