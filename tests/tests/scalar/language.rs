//! Each construct of the language, against a real function.

use enzyme_rules::kit::ScalarCheck;
use enzyme_rules::rule::Precision;
use enzyme_rules::{Pattern, Problem, Rules, call_pattern, patterns};

use crate::support::{Slope, call_of, function, lowered};

#[repr(C)]
#[derive(Clone, Copy)]
struct Pair<T>(T, T);

#[repr(C)]
struct Triple(f64, f64, f64);

#[repr(C)]
struct Counted(f64, i32);

#[track_caller]
fn check(rule: Pattern, symbol: &str, address: *const ()) {
    ScalarCheck::new(rule).function(symbol, address).run().unwrap();
}

#[test]
fn structs_are_taken_apart_and_rebuilt() {
    patterns! {
        polar(p: (Real, Real)) -> (Real, Real) => {
            let (r, angle) = p;
            (cos(angle) * d(r) - ret.1 * d(angle), sin(angle) * d(p.0) + ret.0 * d(p).1)
        }
        stretch(v: [Real; 3], s) -> [Real; 3] => [s * d(v[0]) + v[0] * d(s), s * d(v[1]) + v[1] * d(s), d(v[2])];
        tally(c: (Real, Int)) -> (Real, Int) => (c.1 * d(c.0), 0);
    }
    extern "C" fn real_polar(p: Pair<f64>) -> Pair<f64> {
        Pair(p.0 * p.1.cos(), p.0 * p.1.sin())
    }
    extern "C" fn real_polarf(p: Pair<f32>) -> Pair<f32> {
        Pair(p.0 * p.1.cos(), p.0 * p.1.sin())
    }
    extern "C" fn real_stretch(v: Triple, s: f64) -> Triple {
        Triple(s * v.0, s * v.1, v.2)
    }
    extern "C" fn real_tally(c: Counted) -> Counted {
        Counted(c.0 * f64::from(c.1), c.1 + 1)
    }
    let both = ScalarCheck::new(polar).function("polar", real_polar as _).function("polarf", real_polarf as _);
    assert_eq!(both.run().unwrap().symbols.len(), 2);
    check(stretch, "stretch", real_stretch as _);
    if cfg!(target_arch = "x86_64") {
        check(tally, "tally", real_tally as _);
    }
}

#[test]
fn arguments_by_reference_and_in_place() {
    patterns! {
        #[pattern(symbol = "power_")]
        power(x: &f64, n: &Int) -> f64 => n * power(x, n - 1) * d(x);
        spin(z: &mut Complex, angle) => { d(z) = exp(I * angle) * d(z) + I * new(z) * d(angle); }
    }
    extern "C" fn real_power(x: &f64, n: &i32) -> f64 {
        x.powi(*n)
    }
    extern "C" fn real_spin(z: &mut Pair<f64>, angle: f64) {
        *z = Pair(z.0 * angle.cos() - z.1 * angle.sin(), z.0 * angle.sin() + z.1 * angle.cos());
    }
    check(power, "power_", real_power as _);
    check(spin, "spin", real_spin as _);
}

#[test]
fn calls_of_siblings_and_external_symbols() {
    patterns! {
        extern { fn cube_slope(x: f32) -> f32; }
        even(x) => odd(x) * d(x);
        odd(x) => even(x) * d(x);
        cube(x: f32) -> f32 => cube_slope(x) * d(x);
    }
    extern "C" fn real_even(x: f64) -> f64 {
        x.cosh()
    }
    extern "C" fn real_odd(x: f64) -> f64 {
        x.sinh()
    }
    extern "C" fn real_evenf(x: f32) -> f32 {
        x.cosh()
    }
    extern "C" fn real_oddf(x: f32) -> f32 {
        x.sinh()
    }
    extern "C" fn real_cube(x: f32) -> f32 {
        x * x * x
    }
    extern "C" fn real_cube_slope(x: f32) -> f32 {
        3.0 * x * x
    }
    for rule in [even, odd] {
        let check = ScalarCheck::new(rule).function("even", real_even as _).function("odd", real_odd as _);
        let report = check.function("evenf", real_evenf as _).function("oddf", real_oddf as _).run().unwrap();
        assert_eq!(report.symbols.len(), 2);
    }
    ScalarCheck::new(cube).function("cube", real_cube as _).function("cube_slope", real_cube_slope as _).run().unwrap();
}

#[test]
fn a_rule_calls_its_function_by_the_alias_that_matched() {
    #[call_pattern(symbol = "absent", aliases = ["expf"])]
    fn growth(x: Real) -> Real {
        growth(x) * d(x)
    }
    ScalarCheck::new(growth).symbol("expf", Precision::Single).run().unwrap();
}

mod shared {
    enzyme_rules::patterns! {
        pub fn secant_squared(x) { 1 / (cos(x) * cos(x)) }
    }
}

#[test]
fn helpers_are_shared_and_may_carry_differentials() {
    patterns! {
        fn projection(x, y, dx, dy, length) { (x * dx + y * dy) / length }
        hypot(x, y) => projection(x, y, d(x), d(y), ret);
        tan(x) => shared::secant_squared(x) * d(x);
    }
    ScalarCheck::new(hypot).run().unwrap();
    ScalarCheck::new(tan).run().unwrap();
}

#[test]
fn a_real_helper_of_another_module_refuses_a_complex_number() {
    patterns! { ctan(z: Complex) => shared::secant_squared(z) * d(z); }
    let message = ScalarCheck::new(ctan).run().unwrap_err().to_string();
    assert!(message.contains("is given a complex number"), "{message}");
}

#[test]
fn either_mode_may_be_given_and_the_other_is_derived() {
    patterns! {
        cexp(z: Complex) => { adj(z) += conj(ret) * adj(ret); }
        sincos(x, s: &mut Real, c: &mut Real) => { adj(x) += new(c) * adj(s); adj(x) += -new(s) * adj(c); }
    }
    ScalarCheck::new(cexp).run().unwrap();
    ScalarCheck::new(sincos).run().unwrap();
}

#[test]
fn explicit_bodies_are_used_as_given() {
    patterns! {
        #[pattern(overrides)]
        exp(x) => { adj(x) += 3 * adj(ret); 2 * d(x) }
    }
    assert_eq!(Slope::new(&Rules::builtin().with(exp), &call_of("exp", 1), false).at(0.0, 0.0), [2.0, 3.0]);
}

#[test]
fn a_second_rule_for_a_symbol_must_be_an_override() {
    patterns! { exp(x) => ret * d(x); }
    let message = lowered(&Rules::builtin().with(exp), &call_of("exp", 1), false).unwrap_err().to_string();
    assert!(message.contains("elementary.rs:") && message.contains("language.rs:"), "{message}");
}

#[test]
fn a_nan_in_the_other_arm_does_no_harm() {
    patterns! {
        ramp(x) => {
            let dx = d(x) / sqrt(abs(x));
            if x > 1 { sqrt(x - 1) * 1.5 * d(x) } else if x < -1 { 0.5 * dx } else { 0 }
        }
    }
    extern "C" fn real_ramp(x: f64) -> f64 {
        (x - 1.0).max(0.0).powf(1.5) - (-x).max(1.0).sqrt()
    }
    ScalarCheck::new(ramp).function("ramp", real_ramp as _).at([0.0]).at([-2.0]).at([3.0]).run().unwrap();
}

#[test]
fn inactive_terms_are_not_emitted() {
    patterns! {
        extern { fn by_second(x) -> Real; }
        pair(x, y) => d(x) + by_second(y) * d(y);
    }
    let rules = Rules::builtin().with(pair);
    assert!(lowered(&rules, &call_of("pair", 2), true).unwrap().contains("by_second"));
    assert!(!lowered(&rules, &call_of("pair", 2), false).unwrap().contains("by_second"));
}

#[test]
fn zero_inactive_and_no_derivative_are_three_things() {
    patterns! {
        group all;
        #[pattern(symbol = "hypot", overrides)] flat(x, #[zero] y) => d(x);
        guarded(x, #[inactive] y) => y * d(x);
        #[pattern(overrides)]
        fdim(x, y) => if active(y) { no_derivative("y is a threshold") } else if x > y { d(x) } else { 0 };
        noise(x) => no_derivative("it hashes its argument");
    }
    let rules = Rules::builtin().with(all);
    Slope::new(&rules, &call_of("hypot", 2), true).expect([3.0, 4.0], 1.0);
    for (symbol, arity, message) in
        [("guarded", 2, "`y` is active"), ("fdim", 2, "y is a threshold"), ("noise", 1, "it hashes")]
    {
        let error = lowered(&rules, &call_of(symbol, arity), true).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!(error.diagnostics()[0].problem, Problem::NoDerivative);
        assert_eq!(lowered(&rules, &call_of(symbol, arity), false).is_ok(), arity == 2);
    }
    let of_constant =
        function("declare double @noise(double)", "%n = call double @noise(double %y)\n%r = fmul double %n, %x");
    lowered(&rules, &of_constant, false).unwrap();
    ScalarCheck::new(fdim).run().unwrap();
}

#[test]
fn a_refusal_that_depends_on_values_stops_the_program() {
    patterns! {
        #[pattern(overrides)]
        fabs(x) => if x == 0 { no_derivative("it has a kink at 0") } else { copysign(1, x) * d(x) };
    }
    const CHILD: &str = "REFUSAL_TEST_CHILD";
    let slope = Slope::new(&Rules::builtin().with(fabs), &call_of("fabs", 1), false);
    slope.expect([-2.0, 0.0], -1.0);
    if std::env::var_os(CHILD).is_some() {
        slope.at(0.0, 0.0);
        return;
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output = child.arg("a_refusal_that_depends_on_values").env(CHILD, "1").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("`fabs` has no derivative: it has a kink at 0"));
}

#[test]
fn constants_are_seen_at_differentiation_time() {
    patterns! {
        scaled(x, #[inactive] y) => {
            if constant(y) && y > 0 { y * d(x) } else { no_derivative("y must be a positive literal") }
        }
    }
    let attempt = |y: &str| {
        let text = function(
            "declare double @scaled(double, double)",
            &format!("%r = call double @scaled(double %x, double {y})"),
        );
        lowered(&Rules::builtin().with(scaled), &text, false).is_ok()
    };
    assert_eq!(["2.0", "-2.0", "%y"].map(attempt), [true, false, false]);
}

#[test]
fn constants_have_the_precision_of_the_operands() {
    // The difference is the part of log(2) that a double does not hold.
    let ty = if cfg!(target_arch = "x86_64") { "x86_fp80" } else { "fp128" };
    let body = format!(
        "%wide = fpext double %x to {ty}
         %factor = fpext double %y to {ty}
         %power = call {ty} @exp2l({ty} %wide)
         %line = fmul {ty} %wide, %factor
         %rest = fsub {ty} %power, %line
         %r = fptrunc {ty} %rest to double"
    );
    let slope = Slope::new(&Rules::builtin(), &function(&format!("declare {ty} @exp2l({ty})"), &body), false);
    let found = slope.at(0.0, std::f64::consts::LN_2);
    assert!(found.iter().all(|rest| (rest - 2.319e-17).abs() < 1e-19), "{found:?}");
}

#[test]
fn the_attribute_enzyme_math_names_the_rule() {
    let definition = r#"define double @mine(double %x) noinline "enzyme_math"="sin" { ret double 0.0 }"#;
    let text = function(definition, "%r = call double @mine(double %x)");
    Slope::new(&Rules::builtin(), &text, false).expect([0.5, 0.0], 0.5_f64.cos());
}

#[test]
fn a_fallback_gives_way_to_the_programs_own_function() {
    let definition = "define double @sinc(double %x) noinline { %r = fmul double %x, 7.0\nret double %r }";
    let text = function(definition, "%r = call double @sinc(double %x)");
    Slope::new(&Rules::builtin(), &text, false).expect([0.5, 0.0], 7.0);
}

#[test]
fn a_call_that_does_not_fit_the_rule_is_an_error() {
    let error = lowered(&Rules::builtin(), &call_of("erf", 2), false).unwrap_err();
    assert!(
        error.to_string().contains("`erf(x)`, but `erf` is called here with (f64, f64) and returns f64"),
        "{error}"
    );
}
