//! The MLIR and the message of `docs/mlir.md`. Its Rust runs as documentation tests.

use enzyme_rules_mlir::{Dialects, context, lower_requests, parse_module};

use crate::requests::evaluate;
use crate::support::{assert_close, attributes, derived};

fn block(language: &str) -> String {
    let page = include_str!("../../../docs/mlir.md").replace("\r\n", "\n");
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap().to_owned()
}

#[test]
fn the_gradient_is_right_and_computes_no_sine_twice() {
    let call = "%r0, %r1 = call @gradient(%m0, %m1, %f3) : (memref<?xf64>, memref<?xf64>, f64) -> (f64, f64)";
    let (mut buffers, sines) = ([vec![0.5, 2.0], vec![1.0, 0.0], Vec::new()], 0.5_f64.sin() + 2_f64.sin());
    assert_close("the results", &evaluate(&block("mlir"), call, 2, &mut buffers), &[3.0 * sines, sines], 1e-15);
    assert_close("the shadow", &buffers[1], &[1.0 + 3.0 * 0.5_f64.cos(), 3.0 * 2_f64.cos()], 1e-15);
    let output = derived(&block("mlir"));
    let gradient = output.split("private @energy.gradient").nth(1).unwrap();
    assert_eq!(["math.sin", "math.cos"].map(|name| gradient.matches(name).count()), [1, 1], "{output}");
}

#[test]
fn the_message_is_as_shown() {
    let text = format!(
        "func.func @f(%x: f64) -> f64 {{\n  %y = \"toy.softplus\"(%x) : (f64) -> f64\n  return %y : f64\n}}\n\
         func.func @main(%x: f64) {{\n  %d = \"enzyme.fwddiff\"(%x, %x) {{{}}} : (f64, f64) -> f64\n  return\n}}",
        attributes("f", "dup", "dupnoneed")
    );
    let context = context();
    let mut module = parse_module(&context, text.as_bytes(), "model.mlir").unwrap();
    assert_eq!(format!("error: {}\n", lower_requests(&mut module, &Dialects::builtin()).unwrap_err()), block("text"));
}
