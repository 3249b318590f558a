//! The operands and results of requests, for each activity and width.

use crate::support::{Engine, assert_close, attributes, derived, entry};

/// Runs `body` after `definitions`, and gives the numbers that it names `%r0` and on. `%m0` to `%m2` are the buffers.
pub fn evaluate(definitions: &str, body: &str, count: usize, buffers: &mut [Vec<f64>; 3]) -> Vec<f64> {
    evaluate_with(derived, definitions, body, count, buffers)
}

pub fn evaluate_with(
    derive: impl Fn(&str) -> String,
    definitions: &str,
    body: &str,
    count: usize,
    buffers: &mut [Vec<f64>; 3],
) -> Vec<f64> {
    let constants: String = (0..8)
        .map(|it| format!("%c{it} = arith.constant {it} : index\n%f{it} = arith.constant {it}.0 : f64\n"))
        .collect();
    let stores: String = (0..count).map(|it| format!("memref.store %r{it}, %b3[%c{it}] : memref<?xf64>\n")).collect();
    let text =
        definitions.to_owned() + &entry("main", 4, &format!("{constants}{}\n{stores}", body.replace("%m", "%b")));
    let mut all = [&buffers[..], &[vec![f64::NAN; count]]].concat();
    Engine::new(&derive(&text)).call("main", &mut all);
    buffers.clone_from_slice(&all[..3]);
    all.remove(3)
}

fn numbers(definitions: &str, body: &str, count: usize) -> Vec<f64> {
    evaluate(definitions, body, count, &mut Default::default())
}

const PAIR: &str = "func.func @pair(%x: f64, %n: index, %y: f64) -> (f64, index, f64) {
  %p = arith.mulf %x, %y : f64
  %q = arith.mulf %p, %x : f64
  return %p, %n, %q : f64, index, f64
}\n";

#[test]
fn reverse_mode_gives_results_and_then_adjoints() {
    let request = attributes("pair", "active const active", "active constnoneed activenoneed");
    let body = format!(
        r#"%r0, %r1, %r2 = "enzyme.autodiff"(%f2, %c1, %f3, %f1, %f5) {{{request}}}
            : (f64, index, f64, f64, f64) -> (f64, f64, f64)"#
    );
    assert_eq!(numbers(PAIR, &body, 3), [6.0, 3.0 + 5.0 * 12.0, 2.0 + 5.0 * 4.0]);
}

#[test]
fn forward_mode_gives_each_tangent_after_its_result() {
    let request = attributes("pair", "const dup dup", "dupnoneed const dup");
    let body = format!(
        r#"%r0, %n, %r1, %r2 = "enzyme.fwddiff"(%f2, %c1, %c0, %f3, %f5) {{{request}}}
            : (f64, index, index, f64, f64) -> (f64, index, f64, f64)"#
    );
    assert_eq!(numbers(PAIR, &body, 3), [10.0, 12.0, 20.0]);
}

#[test]
fn lanes_come_stacked_or_in_a_row() {
    let (reverse, forward) = (
        attributes("pair", "active const const", "constnoneed constnoneed activenoneed"),
        attributes("pair", "dup const const", "constnoneed constnoneed dupnoneed"),
    );
    let body = format!(
        r#"%t = tensor.from_elements %f1, %f2 : tensor<2xf64>
        %a = "enzyme.autodiff"(%f2, %c1, %f3, %t) {{{reverse}, width = 2}}
            : (f64, index, f64, tensor<2xf64>) -> tensor<2xf64>
        %d = "enzyme.fwddiff"(%f2, %t, %c1, %f3) {{{forward}, width = 2}}
            : (f64, tensor<2xf64>, index, f64) -> tensor<2xf64>
        %r0 = tensor.extract %a[%c0] : tensor<2xf64>
        %r1 = tensor.extract %a[%c1] : tensor<2xf64>
        %r2 = tensor.extract %d[%c1] : tensor<2xf64>
        %r3, %r4 = "enzyme.autodiff"(%f2, %c1, %f3, %f3, %f4) {{{reverse}, width = 2}}
            : (f64, index, f64, f64, f64) -> (f64, f64)"#
    );
    assert_eq!(numbers(PAIR, &body, 5), [12.0, 24.0, 24.0, 36.0, 48.0]);
}

#[test]
fn lanes_of_tensors_are_stacked_along_a_first_dimension() {
    let square = "func.func @square(%x: tensor<?xf64>) -> tensor<?xf64> {
      %y = arith.mulf %x, %x : tensor<?xf64>
      return %y : tensor<?xf64>
    }\n";
    let body = format!(
        r#"%fixed = tensor.from_elements %f1, %f2, %f3 : tensor<3xf64>
        %x = tensor.cast %fixed : tensor<3xf64> to tensor<?xf64>
        %rows = tensor.from_elements %f1, %f1, %f1, %f4, %f5, %f6 : tensor<2x3xf64>
        %seeds = tensor.cast %rows : tensor<2x3xf64> to tensor<2x?xf64>
        %a = "enzyme.autodiff"(%x, %seeds) {{{}, width = 2}} : (tensor<?xf64>, tensor<2x?xf64>) -> tensor<2x?xf64>
        %r0 = tensor.extract %a[%c0, %c1] : tensor<2x?xf64>
        %r1 = tensor.extract %a[%c1, %c2] : tensor<2x?xf64>"#,
        attributes("square", "active", "activenoneed")
    );
    assert_eq!(numbers(square, &body, 2), [4.0, 36.0]);
}

#[test]
fn derivatives_pass_through_constant_scratch_memory() {
    let scratch = "!odd = memref<?xf64, strided<[?], offset: ?>>
    func.func @cube(%x: f64, %work: !odd) -> f64 {
      %c1 = arith.constant 1 : index
      %p = arith.mulf %x, %x : f64
      memref.store %p, %work[%c1] : !odd
      %again = memref.load %work[%c1] : !odd
      %q = arith.mulf %again, %x : f64
      return %q : f64
    }\n";
    let body = format!(
        r#"%work = memref.subview %m0[%c1] [%c2] [%c3] : memref<?xf64> to !odd
        %r0 = "enzyme.autodiff"(%f2, %work, %f1) {{{}}} : (f64, !odd, f64) -> f64
        %r1 = "enzyme.fwddiff"(%f3, %f1, %work) {{{}}} : (f64, f64, !odd) -> f64"#,
        attributes("cube", "active const", "activenoneed"),
        attributes("cube", "dup const", "dupnoneed"),
    );
    let mut buffers = [vec![0.0; 5], Vec::new(), Vec::new()];
    assert_eq!(evaluate(scratch, &body, 2, &mut buffers), [12.0, 27.0]);
    assert_eq!(buffers[0], [0.0, 0.0, 0.0, 0.0, 9.0]);
}

#[test]
fn arguments_may_be_the_same_memory() {
    let square = "func.func @square(%from: memref<?xf64>, %to: memref<?xf64>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %n = memref.dim %from, %c0 : memref<?xf64>
      scf.for %i = %c0 to %n step %c1 {
        %v = memref.load %from[%i] : memref<?xf64>
        %p = arith.mulf %v, %v : f64
        memref.store %p, %to[%i] : memref<?xf64>
      }
      return
    }\n";
    let types = ["memref<?xf64>"; 4].join(", ");
    let body = format!(
        r#""enzyme.autodiff"(%m0, %m1, %m0, %m1) {{{}}} : ({types}) -> ()"#,
        attributes("square", "dup dupnoneed", "")
    );
    let mut buffers = [vec![3.0, 5.0], vec![1.0, 2.0], Vec::new()];
    evaluate(square, &body, 0, &mut buffers);
    assert_eq!(buffers[..2], [[9.0, 25.0], [6.0, 20.0]]);
}

#[test]
fn forward_mode_returns_the_shadow_of_new_memory() {
    let boxed = "func.func @boxed(%x: f64) -> memref<f64> {
      %cell = memref.alloc() : memref<f64>
      %p = arith.mulf %x, %x : f64
      memref.store %p, %cell[] : memref<f64>
      return %cell : memref<f64>
    }\n";
    let body = format!(
        r#"%cell, %shadow = "enzyme.fwddiff"(%f3, %f1) {{{}}} : (f64, f64) -> (memref<f64>, memref<f64>)
        %r0 = memref.load %cell[] : memref<f64>
        %r1 = memref.load %shadow[] : memref<f64>
        memref.dealloc %cell : memref<f64>
        memref.dealloc %shadow : memref<f64>"#,
        attributes("boxed", "dup", "dup")
    );
    assert_eq!(numbers(boxed, &body, 2), [9.0, 6.0]);
}

#[test]
fn a_strong_zero_beats_an_infinity() {
    let log = "func.func @f(%x: f64) -> f64 {\n %y = math.log %x : f64\n return %y : f64\n}\n";
    let request = attributes("f", "dup", "dupnoneed");
    let body = format!(
        r#"%r0 = "enzyme.fwddiff"(%f0, %f0) {{{request}, strong_zero = true}} : (f64, f64) -> f64
        %r1 = "enzyme.fwddiff"(%f0, %f0) {{{request}, strong_zero = false}} : (f64, f64) -> f64"#
    );
    let found = numbers(log, &body, 2);
    assert!(found[0] == 0.0 && found[1].is_nan(), "{found:?}");
}

#[test]
fn an_adjoint_that_happens_to_be_zero_still_has_a_derivative() {
    let request = attributes("f", "active", "activenoneed");
    let functions = format!(
        r#"func.func @f(%x: f64) -> f64 {{
          %four = arith.constant 4.0 : f64
          %square = arith.mulf %x, %x : f64
          %small = arith.cmpf olt, %x, %four : f64
          %chosen = arith.select %small, %square, %x : f64
          %residual = arith.subf %chosen, %four : f64
          %loss = arith.mulf %residual, %residual : f64
          return %loss : f64
        }}
        func.func @slope(%x: f64) -> f64 {{
          %one = arith.constant 1.0 : f64
          %slope = "enzyme.autodiff"(%x, %one) {{{request}}} : (f64, f64) -> f64
          return %slope : f64
        }}"#
    );
    let request = attributes("slope", "dup", "dup");
    let body = format!(r#"%r0, %r1 = "enzyme.fwddiff"(%f2, %f1) {{{request}}} : (f64, f64) -> (f64, f64)"#);
    assert_eq!(numbers(&functions, &body, 2), [0.0, 32.0]);
}

#[test]
fn constants_have_all_the_digits_of_a_wide_type() {
    let log = "func.func @f(%x: f80) -> f80 {\n %y = math.log2 %x : f80\n return %y : f80\n}\n";
    let body = format!(
        r#"%one = arith.constant 1.0 : f80
        %slope = "enzyme.fwddiff"(%one, %one) {{{}}} : (f80, f80) -> f80
        %r0 = arith.truncf %slope : f80 to f64
        %rounded = arith.extf %r0 : f64 to f80
        %rest = arith.subf %slope, %rounded : f80
        %r1 = arith.truncf %rest : f80 to f64"#,
        attributes("f", "dup", "dupnoneed")
    );
    let found = numbers(log, &body, 2);
    assert_eq!(found[0], std::f64::consts::LOG2_E);
    assert_close("what a double lacks of log2(e), in units of 1e-17", &[found[1] * 1e17], &[2.0355], 0.01);
}

#[test]
fn a_nested_module_has_its_own_symbols_and_equal_requests_share_a_derivative() {
    let request =
        format!(r#""enzyme.fwddiff"(%x, %x) {{{}}} : (f64, f64) -> f64"#, attributes("f", "dup", "dupnoneed"));
    let module = |operation| {
        format!(
            "module {{ func.func @f(%x: f64) -> f64 {{ %y = {operation} %x : f64\n return %y : f64 }}
        func.func @g(%x: f64) -> (f64, f64) {{ %a = {request}\n %b = {request}\n return %a, %b : f64, f64 }} }}\n"
        )
    };
    let output = derived(&(module("math.sin") + &module("math.sinh")));
    assert_eq!(
        ["math.cos ", "math.cosh ", "call @f.tangent("].map(|it| output.matches(it).count()),
        [1, 1, 4],
        "{output}"
    );
}
