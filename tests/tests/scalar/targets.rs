//! Calls as other targets and vectorised code make them.

use enzyme_rules::Rules;

use crate::support::{Slope, function, lowered};

/// re(csin(x + iy)) with AArch64's calling convention.
const ON_AARCH64: &str = "
    %half = insertvalue [2 x double] poison, double %x, 0
    %z = insertvalue [2 x double] %half, double %y, 1
    %w = call {double, double} @csin([2 x double] %z)
    %r = extractvalue {double, double} %w, 0";

#[test]
fn complex_numbers_as_arrays() {
    let declarations = "target triple = \"aarch64-unknown-linux-gnu\"\ndeclare {double, double} @csin([2 x double])";
    let emitted = lowered(&Rules::builtin(), &function(declarations, ON_AARCH64), true).unwrap();
    assert!(emitted.contains("declare { double, double } @ccos([2 x double])"), "{emitted}");
    // Both targets pass an array of two doubles in their first two vector registers.
    let text = function("declare {double, double} @csin([2 x double])", ON_AARCH64);
    Slope::new(&Rules::builtin(), &text, true).expect([0.5, 0.25], 0.5_f64.cos() * 0.25_f64.cosh());
}

#[test]
fn quadruple_precision_is_long_double_on_aarch64() {
    let declarations = "target triple = \"aarch64-unknown-linux-gnu\"\ndeclare fp128 @j0l(fp128)";
    let body = "%q = fpext double %x to fp128\n%j = call fp128 @j0l(fp128 %q)\n%r = fptrunc fp128 %j to double";
    assert!(lowered(&Rules::builtin(), &function(declarations, body), false).unwrap().contains("@j1l(fp128"));
}

#[test]
fn on_a_gpu_the_derivative_calls_libdevice() {
    let declarations = "target triple = \"nvptx64-nvidia-cuda\"\ndeclare double @__nv_sin(double)";
    let emitted = lowered(&Rules::builtin(), &function(declarations, "%r = call double @__nv_sin(double %x)"), false);
    assert!(
        emitted.as_ref().is_ok_and(|text| text.contains("@__nv_cos(") && !text.contains("llvm.cos")),
        "{emitted:?}"
    );
}

#[test]
fn a_function_without_a_vector_form_is_called_lane_by_lane() {
    let definition =
        r#"define <2 x double> @bessel(<2 x double> %v) noinline "enzyme_math"="j0" { ret <2 x double> %v }"#;
    let body = "
        %one = insertelement <2 x double> poison, double %y, i32 0
        %v = insertelement <2 x double> %one, double %x, i32 1
        %w = call <2 x double> @bessel(<2 x double> %v)
        %r = extractelement <2 x double> %w, i32 1";
    // The derivative of J₀ is -J₁.
    Slope::new(&Rules::builtin(), &function(definition, body), true).expect([1.0, 2.0], -0.440_050_585_744_933_5);
}
