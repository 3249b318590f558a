//! What cannot be differentiated is an error with its location, and leaves the module alone.

use enzyme_rules::Problem;
use enzyme_rules_mlir::{Dialects, context, lower_requests, parse_module};

use crate::support::{attributes, derived};

/// `@f(%x, %m)`, whose `work` is on line 2 and defines `%r`, and a request for its gradient.
fn module(work: &str, memory: &str) -> String {
    let (shadow, shadow_type) = if memory == "dup" { ("%m, ", "memref<2xf64>, ") } else { ("", "") };
    format!(
        r#"func.func @f(%x: f64, %m: memref<2xf64>) -> f64 {{ %c0 = arith.constant 0 : index
{work}
  return %r : f64
}}
func.func @main(%x: f64, %m: memref<2xf64>) -> f64 {{
  %r = "enzyme.autodiff"(%x, %m, {shadow}%x) {{{}}} : (f64, memref<2xf64>, {shadow_type}f64) -> f64
  return %r : f64
}}
func.func private @outside(f64) -> f64
func.func private @tick()  func.func private @exp(memref<2xf64>)
memref.global @shared : memref<f64> = dense<0.0>
func.func @inner(%x: f64) -> f64 {{
  %r = "toy.mystery"(%x) : (f64) -> f64
  return %r : f64
}}"#,
        attributes("f", &format!("active {memory}"), "activenoneed")
    )
}

#[track_caller]
fn assert_refused(text: &str, problem: Problem, parts: &[&str]) {
    let context = context();
    let error = parse_module(&context, text.as_bytes(), "test.mlir").and_then(|mut module| {
        let before = module.as_operation().to_string();
        lower_requests(&mut module, &Dialects::builtin())
            .inspect_err(|_| assert_eq!(module.as_operation().to_string(), before))
    });
    let error = error.expect_err(text);
    assert_eq!(error.diagnostics().iter().map(|it| it.problem).collect::<Vec<_>>(), [problem], "{error}");
    assert!(parts.iter().all(|part| error.to_string().contains(part)), "{error}");
}

#[test]
fn an_operation_without_a_rule_names_its_place_and_the_way_out() {
    let message = "\
`toy.mystery` has no derivative, but is given an active value
  at test.mlir:13:8
  called from test.mlir:2:6
  in the derivative of `@f`, requested at test.mlir:6:8
  help: add a rule with `symbol = \"mlir.toy.mystery\"`, \
or declare its role, as in `.with(\"toy.mystery\", Role::Inactive)`";
    assert_refused(&module("%r = call @inner(%x) : (f64) -> f64", "const"), Problem::NoDerivative, &[message]);
}

#[test]
fn no_derivative_is_lost_without_a_word() {
    let cases = [
        ("%r = call @outside(%x) : (f64) -> f64", "`@outside` has no derivative"),
        (
            "%i = arith.bitcast %x : f64 to i64  %j = arith.addi %i, %i : i64  %r = arith.bitcast %j : i64 to f64",
            "`arith.bitcast`",
        ),
        (r#""toy.hide"(%x) : (f64) -> ()  %r = "toy.seek"() : () -> f64"#, "`toy.hide`"),
        (r#""toy.fill"(%m) : (memref<2xf64>) -> ()  %r = arith.negf %x : f64"#, "`toy.fill`"),
        (r#"%r = "toy.region"() ({ "toy.end"(%x) : (f64) -> () }) : () -> f64"#, "`toy.region`"),
        (
            "%p = memref.extract_aligned_pointer_as_index %m : memref<2xf64> -> index  %r = arith.negf %x : f64",
            "`memref.extract_",
        ),
        ("%r = memref.atomic_rmw mulf %x, %m[%c0] : (f64, memref<2xf64>) -> f64", "`memref.atomic_rmw`"),
        (
            "%g = memref.get_global @shared : memref<f64>  memref.store %x, %g[] : memref<f64> \
             call @tick() : () -> ()  %r = arith.negf %x : f64",
            "the global `@shared`",
        ),
    ];
    for (work, part) in cases {
        assert_refused(&module(work, "dup"), Problem::NoDerivative, &[part, "at test.mlir:2:"]);
    }
    let misnamed = "call @exp(%m) : (memref<2xf64>) -> ()  %r = arith.negf %x : f64";
    assert_refused(&module(misnamed, "dup"), Problem::InvalidRule, &["the rule is declared as `exp(x)`"]);
    let punned = "%bytes = memref.alloca() : memref<8xi8> \
        %v = memref.view %bytes[%c0][] : memref<8xi8> to memref<f64> \
        memref.store %x, %v[] : memref<f64>  %b = memref.load %bytes[%c0] : memref<8xi8> \
        %r = arith.sitofp %b : i8 to f64";
    assert_refused(&module(punned, "const"), Problem::UnknownType, &["`memref.load` gives active data as a `i8`"]);
}

#[test]
fn what_reverse_mode_cannot_do() {
    let across_a_branch = "%t = tensor.splat %x[%c0] : tensor<?xf64>  cf.br ^a ^a: \
        %u = math.exp %t : tensor<?xf64>  cf.br ^b ^b: %r = tensor.extract %u[%c0] : tensor<?xf64>";
    let of_a_vector = "%v = vector.broadcast %x : f64 to vector<2xf64> \
        %w = vector.broadcast %v : vector<2xf64> to vector<2x2xf64> \
        %r = vector.extract %w[0, 1] : f64 from vector<2x2xf64>";
    let scalable = "%v = vector.broadcast %x : f64 to vector<[2]xf64> \
        %r = vector.extract %v[0] : f64 from vector<[2]xf64>";
    let unranked = "%u = memref.cast %m : memref<2xf64> to memref<*xf64> \
        %w = scf.for %i = %c0 to %c0 step %c0 iter_args(%a = %u) -> memref<*xf64> { \
        memref.copy %m, %a : memref<2xf64> to memref<*xf64>  scf.yield %a : memref<*xf64> } \
        %r = arith.negf %x : f64";
    let cases = [
        (across_a_branch, "cannot live across a branch"),
        (of_a_vector, "can only spread a scalar"),
        (scalable, "is scalable"),
        (unranked, "has no rank"),
    ];
    for (work, part) in cases {
        assert_refused(&module(work, "dup"), Problem::Unsupported, &[part, "at test.mlir:"]);
    }
}

#[test]
fn a_shadow_of_constant_memory_is_not_freed_twice() {
    let work = "memref.store %x, %m[%c0] : memref<2xf64>  %r = memref.load %m[%c0] : memref<2xf64> \
        memref.dealloc %m : memref<2xf64>";
    let forward = module(work, "const").replace("autodiff\"(%x, %m, %x)", "fwddiff\"(%x, %x, %m)");
    let forward = forward.replace("(f64, memref<2xf64>, f64)", "(f64, f64, memref<2xf64>)").replace("_active", "_dup");
    assert_refused(&forward, Problem::Unsupported, &["frees an `enzyme_const` argument"]);
}

#[test]
fn an_unknown_operation_on_constants_is_copied() {
    let work = r#"%c = "toy.sample"(%m) ({ "toy.end"(%c0) : (index) -> () }) : (memref<2xf64>) -> f64
        %r = arith.mulf %c, %x : f64"#;
    assert_eq!(derived(&module(work, "const")).matches("toy.sample").count(), 2);
}

#[test]
fn malformed_requests() {
    let good = module("%r = arith.negf %x : f64", "dup");
    let cases = [
        ("fn = @f, ", "", "names no function"),
        ("fn = @f", "fn = @missing", "`@missing` is not a `func.func` with a body"),
        ("fn = @f", "fn = @outside", "`@outside` is not"),
        ("fn = @f", "fn = @shared", "`@shared` is not"),
        ("fn = @f", "fn = 3", "names no function"),
        ("enzyme_active>", "enzyme_lively>", "is no activity"),
        ("enzyme_active>", "enzyme_dup>", "its adjoint is returned"),
        ("enzyme_dup>", "enzyme_active>", "memory comes with a shadow"),
        ("enzyme_dup>", "enzyme_const>", "its activities call for `(f64, memref<2xf64>, f64) -> f64`"),
        ("enzyme_activenoneed", "enzyme_dupnoneed", "a result is `enzyme_active`"),
        ("enzyme_activenoneed", "enzyme_active", "-> (f64, f64)`"),
        ("enzyme.autodiff", "enzyme.fwddiff", "forward mode takes a tangent"),
        (", #enzyme<activity enzyme_dup>", "", "one activity for each argument of `@f`, which has 2"),
        ("ret_activity", "result_activity", "one activity for each result"),
        ("fn = @f", "fn = @f, width = 0", "`width` must be"),
        ("fn = @f", "fn = @f, width = 1000000000000", "`width` must be"),
        ("fn = @f", "fn = @f, width = \"two\"", "`width` must be"),
        ("fn = @f", "fn = @f, width = 2", "tensor<2xf64>"),
        ("fn = @f", "fn = @f, atomic_add = true", "`atomic_add`"),
    ];
    for (old, new, part) in cases {
        assert_refused(&good.replace(old, new), Problem::InvalidRequest, &[part, "at test.mlir:6:8"]);
    }
    assert_refused(&good.replace("fn = @f", "fn = @main"), Problem::InvalidRequest, &["needs a derivative of itself"]);
    assert_refused(&good.replace("enzyme.autodiff", "enzyme.batch"), Problem::Unsupported, &["`enzyme.batch`"]);
}

#[test]
fn invalid_input() {
    assert_refused(
        &module("%r = arith.negf %nothing : f64", "dup"),
        Problem::InvalidInput,
        &["undeclared", "test.mlir:2:17"],
    );
    assert_refused(&module("%r = arith.negf %r : f64", "dup"), Problem::InvalidInput, &["dominate", "test.mlir:2:6"]);
    assert_refused(&"[".repeat(100_000), Problem::InvalidInput, &["nests more than 256 brackets, at line 1"]);
    let deep =
        format!("{}{} %r = arith.negf %x : f64", "scf.for %i = %c0 to %c0 step %c0 {".repeat(70), "}".repeat(70));
    let numbered = (0..70).fold(deep, |text, at| text.replacen("%i ", &format!("%i{at} "), 1));
    assert_refused(&module(&numbered, "dup"), Problem::Unsupported, &["nested more than 64 deep"]);
    assert_refused(
        &module("cf.br ^again ^again: cf.br ^again ^never: %r = arith.negf %x : f64", "dup"),
        Problem::Unsupported,
        &["never ends"],
    );
}

#[test]
fn no_prefix_of_a_module_is_a_crash() {
    let (text, context) = (module("%r = math.sin %x : f64", "dup"), context());
    let lowered = |end: &usize| {
        parse_module(&context, &text.as_bytes()[..*end], "cut.mlir")
            .and_then(|mut it| lower_requests(&mut it, &Dialects::builtin()))
            .is_ok()
    };
    assert!((1..text.len() / 2).contains(&(0..=text.len()).filter(lowered).count()));
}

#[test]
fn the_deepest_nesting_that_is_allowed_fits_the_stack_of_a_test() {
    let open: String = (0..63).map(|at| format!("scf.for %i{at} = %c0 to %c0 step %c0 {{")).collect();
    let work = "%v = memref.load %m[%c0] : memref<2xf64>  %p = arith.mulf %v, %x : f64 \
        memref.store %p, %m[%c0] : memref<2xf64>";
    let output = derived(&module(&format!("{open}{work}{} %r = arith.negf %x : f64", "}".repeat(63)), "dup"));
    assert!(output.matches("scf.for").count() >= 3 * 63);
}
