//! Rules and roles for a dialect that the crate knows nothing of.

use enzyme_rules::{Rules, patterns};
use enzyme_rules_mlir::kit::OperationCheck;
use enzyme_rules_mlir::{Dialects, Role};

use crate::requests::evaluate_with;
use crate::support::{attributes, differentiate};

patterns! {
    group toy;

    #[pattern(symbol = "mlir.toy.softplus")]
    softplus(x) => d(x) / (1 + exp(-x));

    #[pattern(symbol = "mlir.toy.hermite")]
    hermite(n: Int, x) => 2 * n * hermite(if n > 0 { n - 1 } else { 0 }, x) * d(x);

    #[pattern(symbol = "mlir.toy.scale")]
    scale(x, #[inactive] factor) => if factor < 0 { no_derivative("the factor is negative") } else { factor * d(x) };

    /// For a function with a body, which it overrules.
    straight_through(x) => d(x);
}

fn dialects() -> Dialects {
    Dialects::new(Rules::builtin().with(toy))
        .with("toy.trace", Role::Inactive)
        .with("toy.new", Role::Allocate { free: "toy.delete" })
        .with("toy.delete", Role::Free)
        .with("toy.get", Role::Load { store: "toy.put" })
        .with("toy.put", Role::Store { load: "toy.get" })
        .with("toy.repeat", Role::For)
        .with("toy.when", Role::Choice)
        .with("toy.next", Role::Yield)
        .with("toy.goto", Role::Branch)
}

#[test]
fn rules_for_operations_pass_the_kit() {
    extern "C" fn real_softplus(x: f64) -> f64 {
        x.exp().ln_1p()
    }
    extern "C" fn real_hermite(n: i32, x: f64) -> f64 {
        (0..n).fold((0.0, 1.0), |(before, now), k| (now, 2.0 * (x * now - f64::from(k) * before))).1
    }
    let report = OperationCheck::new(softplus).function("toy.softplus", real_softplus as *const ()).run().unwrap();
    assert_eq!(report.symbols, ["`toy.softplus` (f64)"]);
    OperationCheck::new(hermite).function("toy.hermite", real_hermite as *const ()).at([3.0, 0.4]).run().unwrap();
    assert!(
        OperationCheck::new(softplus).run().unwrap_err().to_string().contains("claims no operation that can be run")
    );
}

#[test]
fn roles_give_a_dialect_its_structure() {
    let program = r#"func.func @f(%x: f64, %n: index) -> f64 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %cell = "toy.new"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<f64>
      "toy.put"(%x, %cell) : (f64, memref<f64>) -> ()
      "toy.repeat"(%c0, %n, %c1) ({
      ^bb0(%i: index):
        %later = arith.cmpi ne, %i, %c0 : index
        "toy.when"(%later) ({
          %old = "toy.get"(%cell) : (memref<f64>) -> f64
          %new = arith.mulf %old, %x : f64
          "toy.put"(%new, %cell) : (f64, memref<f64>) -> ()
          "toy.next"() : () -> ()
        }, {}) : (i1) -> ()
        "toy.next"() : () -> ()
      }) : (index, index, index) -> ()
      %end = "toy.get"(%cell) : (memref<f64>) -> f64
      "toy.delete"(%cell) : (memref<f64>) -> ()
      "toy.goto"(%end)[^end] : (f64) -> ()
    ^end(%r: f64):
      return %r : f64
    }"#;
    // The dialect is lowered by renaming. A loop of the reverse sweep is an `scf.for` already.
    let lower = |text: &str| {
        let names =
            [("new", "memref.alloc"), ("delete", "memref.dealloc"), ("get", "memref.load"), ("put", "memref.store")];
        let more = [("repeat", "scf.for"), ("when", "scf.if"), ("next", "scf.yield"), ("goto", "cf.br")];
        let output = differentiate(text, &dialects()).unwrap();
        names
            .into_iter()
            .chain(more)
            .fold(output, |text, (own, upstream)| text.replace(&format!("toy.{own}"), upstream))
    };
    let body = format!(
        r#"%r0 = "enzyme.autodiff"(%f2, %c4, %f1) {{{}}} : (f64, index, f64) -> f64
        %r1 = "enzyme.fwddiff"(%f3, %f1, %c3) {{{}}} : (f64, f64, index) -> f64"#,
        attributes("f", "active const", "activenoneed"),
        attributes("f", "dup const", "dupnoneed"),
    );
    assert_eq!(evaluate_with(lower, program, &body, 2, &mut Default::default()), [32.0, 27.0]);
}

/// The gradient of a function of two values of a type, whose `work` defines `%r`.
fn gradient(ty: &str, activities: &str, work: &str) -> Result<String, String> {
    let results = vec![ty; activities.matches("active").count()];
    let text = format!(
        r#"func.func @straight_through(%x: f64) -> f64 {{ %y = math.round %x : f64 return %y : f64 }}
        func.func @f(%x: {ty}, %y: {ty}) -> {ty} {{ {work} return %r : {ty} }}
        func.func @main(%x: {ty}) {{
          "enzyme.autodiff"(%x, %x, %x) {{{}}} : ({ty}, {ty}, {ty}) -> ({})
          return
        }}"#,
        attributes("f", activities, "activenoneed"),
        results.join(", ")
    );
    let output = differentiate(&text, &dialects()).map_err(|error| error.to_string())?;
    Ok(output[output.find("private @f.gradient").unwrap()..].to_owned())
}

#[test]
fn one_rule_serves_tensors_too() {
    let work = r#"%r = "toy.softplus"(%x) : (tensor<4x?xf32>) -> tensor<4x?xf32>"#;
    let output = gradient("tensor<4x?xf32>", "active const", work).unwrap();
    assert!(output.contains("math.exp") && !output.contains("scf.for"), "{output}");
}

#[test]
fn an_inactive_operation_runs_once() {
    let work = r#""toy.trace"(%x) <{level = 3}> : (f64) -> ()  %r = arith.mulf %x, %y : f64"#;
    let output = gradient("f64", "active active", work).unwrap();
    assert_eq!(output.matches(r#""toy.trace"(%arg0) <{level = 3 : i64}>"#).count(), 1, "{output}");
}

#[test]
fn a_rule_may_refuse_now_or_at_run_time() {
    let work = r#"%r = "toy.scale"(%x, %y) : (f64, f64) -> f64"#;
    let output = gradient("f64", "active const", work).unwrap();
    assert!(output.contains("cf.assert") && output.contains("the factor is negative"), "{output}");
    let error = gradient("f64", "active active", work).unwrap_err();
    assert!(error.contains("`toy.scale` has no derivative here") && error.contains("`factor`"), "{error}");
}

#[test]
fn a_rule_for_a_function_overrules_its_body() {
    let output = gradient("f64", "active const", "%r = call @straight_through(%x) : (f64) -> f64").unwrap();
    assert!(output.contains("return %arg2"), "{output}");
}

#[test]
fn a_declaration_that_does_not_fit_is_an_error() {
    let wrong_rule = gradient("f64", "active const", r#"%r = "toy.softplus"(%x, %y) : (f64, f64) -> f64"#).unwrap_err();
    assert!(wrong_rule.contains("the rule is declared as `softplus(x)`"), "{wrong_rule}");
    for name in ["new", "delete", "get", "put", "repeat", "when", "next", "goto"] {
        let error = gradient("f64", "active const", &format!(r#"%r = "toy.{name}"(%x) : (f64) -> f64"#)).unwrap_err();
        assert!(
            error.contains(&format!("`toy.{name}` is declared a `Role::")) && error.contains("test.mlir:2:"),
            "{error}"
        );
    }
}
