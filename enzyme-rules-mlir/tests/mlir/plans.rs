//! What reverse mode saves, and what `mlir-opt` can do with the result.

use crate::llvm_path::filter;
use crate::programs::{POINTS, check_first_order, with_requests};
use crate::support::{Engine, attributes, derived};

/// The gradient of a loop that reads `%v` from `%x` and `%w` from `%y`, and then does `work`.
fn gradient(activities: &str, parameter_attributes: &str, work: &str) -> String {
    let shadows = activities.matches("dup").count();
    let (operands, types) = (vec!["%m"; 2 + shadows].join(", "), vec!["memref<?xf64>"; 2 + shadows].join(", "));
    let output = derived(&format!(
        r#"func.func @f(%x: memref<?xf64> {parameter_attributes}, %y: memref<?xf64>) -> f64 {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %one = arith.constant 1.0 : f64
          %n = memref.dim %x, %c0 : memref<?xf64>
          %end = scf.for %i = %c0 to %n step %c1 iter_args(%old = %one) -> f64 {{
            %v = memref.load %x[%i] : memref<?xf64>
            %w = memref.load %y[%i] : memref<?xf64>
            {work}
            scf.yield %new : f64
          }}
          return %end : f64
        }}
        func.func @main(%m: memref<?xf64>, %seed: f64) {{
          "enzyme.autodiff"({operands}, %seed) {{{}}} : ({types}, f64) -> ()
          return
        }}"#,
        attributes("f", activities, "activenoneed")
    ));
    output[output.find("func.func private @f.gradient").unwrap()..].to_owned()
}

/// How many numbers each iteration saves.
fn saved(gradient: &str) -> usize {
    let forward_loop = gradient.split("scf.for").nth(1).unwrap().split("scf.yield").next().unwrap();
    forward_loop.lines().filter(|line| line.contains("memref.store") && !line.contains(", %arg")).count()
}

#[test]
fn memory_that_stays_as_it_is_needs_no_tape() {
    let output = gradient("dup dup", "", "%new = math.fma %v, %w, %old : f64");
    assert!(!output.contains("memref.alloc"), "{output}");
}

#[test]
fn only_the_factors_of_active_terms_are_saved() {
    let work = "%new = math.fma %v, %w, %old : f64\n memref.store %one, %y[%i] : memref<?xf64>";
    assert_eq!(["dup dup", "dup const"].map(|activities| saved(&gradient(activities, "", work))), [2, 1]);
}

#[test]
fn an_argument_that_overlaps_no_other_is_read_again() {
    let work = "%new = math.fma %v, %w, %old : f64\n memref.store %one, %y[%i] : memref<?xf64>";
    assert_eq!(saved(&gradient("dup dup", "{llvm.noalias}", work)), 1);
}

#[test]
fn cheap_factors_are_recomputed_from_one_saved_value() {
    let work = "%a = arith.mulf %old, %old : f64\n %b = arith.mulf %a, %old : f64\n %new = arith.mulf %b, %v : f64";
    assert_eq!(saved(&gradient("dup const", "", work)), 1);
}

#[test]
fn an_innermost_loop_reserves_its_tape_once() {
    let output = gradient("dup const", "", "%new = arith.mulf %old, %v : f64");
    assert!(output.rfind("call @enzyme.reserve").unwrap() < output.find("scf.for").unwrap(), "{output}");
}

#[test]
fn mlir_opt_goes_on_optimising() {
    let passes = ["--inline", "--canonicalize", "--cse", "--loop-invariant-code-motion", "--sccp", "--symbol-dce"];
    for program in [include_str!("../programs/nested_loops.mlir"), include_str!("../programs/graphs.mlir")] {
        let optimised = filter("mlir-opt", &passes, &derived(&with_requests(program, false)));
        assert_eq!(optimised.contains(" cf."), program.contains(" cf."));
        check_first_order(&Engine::new(&optimised), &POINTS[0]);
    }
}
