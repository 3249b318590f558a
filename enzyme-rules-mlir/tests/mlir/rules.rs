//! Every built-in rule that names an operation goes through the kit.

use enzyme_rules::__private::SCALAR;
use enzyme_rules::rule::Rule;
use enzyme_rules::{Pattern, Rules, patterns};
use enzyme_rules_mlir::context;
use enzyme_rules_mlir::kit::OperationCheck;

/// The rules of a family that claim upstream operations.
fn family(heading: &str) -> Vec<Pattern> {
    let (context, (_, group)) = (context(), SCALAR.iter().find(|(known, _)| *known == heading).unwrap());
    let is_operation =
        |symbol: &String| symbol.strip_prefix("mlir.").is_some_and(|it| context.is_registered_operation(it));
    group.iter().filter(|rule| rule.symbols().iter().any(is_operation)).collect()
}

fn with_domain(rule: Pattern) -> OperationCheck {
    match rule.info().name {
        // Beyond 3, the function and its derivative underflow in `f16`.
        "erfc" => OperationCheck::new(rule).at([-1.625]).at([0.21875]).at([1.375]).at([2.3125]),
        _ => OperationCheck::new(rule),
    }
}

fn check_family(heading: &str) {
    let failures: Vec<_> = family(heading).into_iter().filter_map(|rule| with_domain(rule).run().err()).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

macro_rules! families {
    ($($test:ident: $heading:literal,)*) => {
        $(#[test] fn $test() { check_family($heading) })*

        #[test]
        fn no_family_is_left_out() {
            let with_operations = SCALAR.iter().map(|&(heading, _)| heading).filter(|it| !family(it).is_empty());
            assert_eq!(with_operations.collect::<Vec<_>>(), [$($heading),*]);
        }
    };
}

families! {
    arithmetic: "Arithmetic",
    piecewise: "Piecewise functions",
    elementary: "Elementary functions",
    special: "Special functions",
    complex: "Complex functions",
    only_in_mlir: "Operations that only MLIR has",
}

#[test]
fn every_operation_on_floats_has_a_rule() {
    let dialects = [
        ("arith", "addf subf mulf divf remf negf extf truncf maximumf maxnumf minimumf minnumf"),
        ("math", "absf acos acosh asin asinh atan atan2 atanh cbrt ceil clampf copysign cos cosh erf erfc exp exp2"),
        (
            "math",
            "expm1 floor fma fpowi log log10 log1p log2 powf round roundeven rsqrt sin sincos sinh sqrt tan tanh trunc",
        ),
        ("complex", "abs add angle atan2 conj cos create div exp expm1 im log log1p mul neg pow powi re rsqrt sign"),
        ("complex", "sin sqrt sub tan tanh"),
    ];
    let (rules, context) = (Rules::builtin(), context());
    for (dialect, names) in dialects {
        for name in names.split(' ').map(|name| format!("{dialect}.{name}")) {
            assert!(context.is_registered_operation(&name) && rules.find(&format!("mlir.{name}")).is_some(), "{name}");
        }
    }
}

#[test]
fn the_kit_finds_a_wrong_rule() {
    patterns! { cos(x) => sin(x) * d(x); }
    let failure = OperationCheck::new(cos).at([0.5]).run().unwrap_err().to_string();
    assert!(
        failure.starts_with("the rule `cos` fails on `math.cos` (f64): the derivative of ret by x is wrong"),
        "{failure}"
    );
}

#[test]
fn a_formula_may_call_the_c_library() {
    patterns! { asinh(x) => ldexp(d(x), 1) / hypot(2, 2 * x); }
    assert_eq!(OperationCheck::new(asinh).run().unwrap().symbols.len(), 4);
}
