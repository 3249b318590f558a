//! What finite differences cannot see: the choices at kinks, the last digits, and arguments near overflow.

use std::f64::consts::{LN_2, PI};

use enzyme_rules::Rules;

use crate::support::{Slope, call_of, function, lowered};

fn slope(symbol: &str, arity: usize) -> Slope {
    Slope::new(&Rules::builtin(), &call_of(symbol, arity), arity == 2)
}

#[test]
fn kinks_and_ties_are_as_documented() {
    slope("fabs", 1).expect([0.0, 0.0], 1.0);
    slope("sqrt", 1).expect([0.0, 0.0], 0.0);
    slope("hypot", 2).expect([0.0, 0.0], 0.0);
    slope("fdim", 2).expect([2.0, 2.0], 0.0);
    for (symbol, at_tie) in [("fmax", 1.0), ("fmin", 0.0)] {
        let slope = slope(symbol, 2);
        slope.expect([2.0, 2.0], at_tie);
        slope.expect([2.0, f64::NAN], 1.0);
        slope.expect([f64::NAN, 2.0], 0.0);
    }
}

#[test]
fn nothing_overflows_or_cancels_on_the_way() {
    slope("hypot", 2).expect([3e300, 4e300], 0.6);
    slope("atan2", 2).expect([3e200, 4e200], 0.16e-200);
    slope("atan2", 2).expect([3e-200, 4e-200], 0.16e200);
    slope("asinh", 1).expect([-1e300, 0.0], 1e-300);
    slope("acosh", 1).expect([1e300, 0.0], 1e-300);
    slope("log10", 1).expect([1.6e308, 0.0], std::f64::consts::LOG10_E / 1.6e308);
    slope("expm1", 1).expect([-100.0, 0.0], (-100.0_f64).exp());
    slope("atanh", 1).expect([1.0 - 2_f64.powi(-40), 0.0], 2_f64.powi(40) / (2.0 - 2_f64.powi(-40)));
    let power = slope("pow", 2);
    for (point, expected) in [([0.0, 2.0], 0.0), ([0.0, 1.0], 1.0), ([1e-200, 2.0], 2e-200)] {
        power.expect(point, expected);
    }
}

#[test]
fn the_quotient_of_fmod_is_exact() {
    // 1 / 0.1 rounds to 10, but the double 0.1 goes into 1 only nine times.
    let text = function("", "%r = frem double %y, %x");
    Slope::new(&Rules::builtin(), &text, false).expect([0.1, 1.0], -9.0);
}

#[test]
fn digamma_has_full_precision() {
    const GAMMA: f64 = 0.577_215_664_901_532_9;
    let digamma = slope("lgamma", 1);
    digamma.expect([1.0, 0.0], -GAMMA);
    digamma.expect([0.5, 0.0], -GAMMA - 2.0 * LN_2);
    digamma.expect([-0.75, 0.0], -GAMMA - PI / 2.0 - 3.0 * LN_2 + 4.0 / 3.0);
    digamma.expect([1e-300, 0.0], -1e300);
    digamma.expect([1e300, 0.0], 1e300_f64.ln());
}

#[test]
fn a_constant_exponent_needs_no_call() {
    for exponent in [0.0, 1.0, 3.0, -2.0, 2.5, -0.5, 7.0] {
        let text = function(
            "declare double @pow(double, double)",
            &format!("%r = call double @pow(double %x, double {exponent:?}) nobuiltin"),
        );
        let emitted = lowered(&Rules::builtin(), &text, false).unwrap();
        assert!(!emitted.contains("llvm.pow") && !emitted.contains("log"), "{emitted}");
        Slope::new(&Rules::builtin(), &text, false).expect([1.7, 0.0], exponent * 1.7_f64.powf(exponent - 1.0));
    }
}

#[test]
fn a_constant_numerator_of_any_size() {
    for numerator in [1.0, -3.0, 0.0, 1e-310, 1e300_f64] {
        let text = function("", &format!("%r = fdiv double 0x{:016X}, %x", numerator.to_bits()));
        Slope::new(&Rules::builtin(), &text, false).expect([0.5, 0.0], -4.0 * numerator);
    }
}

#[test]
fn the_sign_of_zero_picks_the_side_of_a_cut() {
    // The real part of acos(x ± 0i) is flat for x > 1, and the imaginary part is ∓acosh(x).
    let (pair, arguments) = match cfg!(target_arch = "aarch64") {
        true => ("[2 x double]", "[2 x double] %z"),
        false => ("double, double", "double %x, double %y"),
    };
    let body = format!(
        "%half = insertvalue [2 x double] poison, double %x, 0
         %z = insertvalue [2 x double] %half, double %y, 1
         %w = call {{double, double}} @cacos({arguments})
         %r = extractvalue {{double, double}} %w, 1"
    );
    let slope =
        Slope::new(&Rules::builtin(), &function(&format!("declare {{double, double}} @cacos({pair})"), &body), false);
    slope.expect([1.25, 0.0], -4.0 / 3.0);
    slope.expect([1.25, -0.0], 4.0 / 3.0);
}

#[test]
fn classifying_a_number_needs_no_derivative() {
    let body = "%normal = call i1 @llvm.is.fpclass(double %x, i32 264)
        %square = fmul double %x, %x
        %r = select i1 %normal, double %square, double %x";
    Slope::new(&Rules::builtin(), &function("", body), false).expect([3.0, 0.0], 6.0);
}
