//! Each file of `tests/programs` defines `@f(%x, %y)`, which may read and write two buffers of six numbers.
//! Its whole Jacobian, from both buffers to both, must be the same by every route.

use crate::llvm_path;
use crate::support::{Engine, assert_close, attributes, derived, entry};

pub const LENGTH: usize = 6;

pub const POINTS: [[f64; 2 * LENGTH]; 2] = [
    [0.71, -0.38, 1.23, 0.27, -0.94, 0.56, 0.33, 0.85, -0.62, -1.11, 0.48, 0.19],
    [-0.52, 0.91, -0.23, 1.42, 0.66, -0.77, 1.07, -0.29, 0.41, 0.73, -0.88, -0.35],
];

/// The derivative of all outputs by each input.
pub type Jacobian = Vec<Vec<f64>>;

pub fn unit(at: usize, weight: f64) -> Vec<f64> {
    (0..2 * LENGTH).map(|other| if other == at { weight } else { 0.0 }).collect()
}

pub fn transposed(matrix: &Jacobian) -> Jacobian {
    (0..matrix.len()).map(|at| matrix.iter().map(|row| row[at]).collect()).collect()
}

/// A function that takes the buffers of `target`, and then those of each lane of their shadows.
fn request(name: &str, kind: &str, target: &str, buffers: usize, width: usize) -> String {
    let lanes = |buffer| (0..=width).map(move |lane| format!("%b{}", lane * buffers + buffer));
    let operands: Vec<_> = (0..buffers).flat_map(lanes).collect();
    let (attributes, types) = (attributes(target, &"dup ".repeat(buffers), ""), vec!["memref<?xf64>"; operands.len()]);
    let request = format!(
        "\"enzyme.{kind}\"({}) {{{attributes}, width = {width}}} : ({}) -> ()",
        operands.join(", "),
        types.join(", ")
    );
    entry(name, operands.len(), &request)
}

pub fn with_requests(program: &str, second_order: bool) -> String {
    let primal = entry("primal", 2, "func.call @f(%b0, %b1) : (memref<?xf64>, memref<?xf64>) -> ()");
    let first = [
        ("forward", "fwddiff", 1),
        ("reverse", "autodiff", 1),
        ("wide_forward", "fwddiff", 2),
        ("wide_reverse", "autodiff", 2),
    ];
    let second = [("forward_over_reverse", "fwddiff"), ("reverse_over_reverse", "autodiff")];
    let first = first.map(|(name, kind, width)| request(name, kind, "f", 2, width)).concat();
    let second = second.map(|(name, kind)| request(name, kind, "reverse", 4, 1)).concat();
    format!("{program}{primal}{first}{}", if second_order { &second } else { "" })
}

fn run<const N: usize>(engine: &Engine, name: &str, pairs: [&[f64]; N]) -> [Vec<f64>; N] {
    let mut buffers: Vec<_> = pairs.concat().chunks(LENGTH).map(<[f64]>::to_vec).collect();
    engine.call(name, &mut buffers);
    std::array::from_fn(|at| buffers[2 * at..2 * at + 2].concat())
}

/// Central differences of the fourth order.
fn slope(function: impl Fn(&[f64]) -> Vec<f64>, point: &[f64], direction: &[f64]) -> Vec<f64> {
    const STEP: f64 = 1e-5;
    let moved =
        |steps: f64| function(&point.iter().zip(direction).map(|(x, d)| x + steps * STEP * d).collect::<Vec<_>>());
    let [a, b, c, d] = [-2.0, -1.0, 1.0, 2.0].map(moved);
    (0..a.len()).map(|at| (8.0 * (c[at] - b[at]) - (d[at] - a[at])) / (12.0 * STEP)).collect()
}

/// Checks both modes, at widths 1 and 2, against finite differences and each other.
pub fn check_first_order(engine: &Engine, point: &[f64]) -> Jacobian {
    let primal = |point: &[f64]| run(engine, "primal", [point])[0].clone();
    let (value, inputs) = (primal(point), 0..2 * LENGTH);
    let matrix = |name: &str| -> Jacobian {
        let row = |at: usize| {
            let other = (at + 5) % (2 * LENGTH);
            let [found, narrow] = run(engine, name, [point, &unit(at, 1.0)]);
            let [wide_found, first, second] =
                run(engine, &format!("wide_{name}"), [point, &unit(other, -2.0), &unit(at, 1.0)]);
            assert_eq!([&found, &wide_found], [&value; 2], "{name} mode changes the function's own results");
            assert_close("the second lane", &second, &narrow, 1e-13);
            assert_close("the first lane", &first, &run(engine, name, [point, &unit(other, -2.0)])[1], 1e-13);
            narrow
        };
        inputs.clone().map(row).collect()
    };
    let (forward, reverse) = (matrix("forward"), transposed(&matrix("reverse")));
    for at in inputs {
        assert_close(&format!("forward mode by input {at}"), &forward[at], &slope(primal, point, &unit(at, 1.0)), 1e-8);
        assert_close(&format!("reverse mode by input {at}"), &reverse[at], &forward[at], 1e-12);
    }
    forward
}

/// A product of the Hessian of a weighted sum of the outputs with a direction.
fn check_second_order(engine: &Engine, point: &[f64]) {
    let (weights, direction, zeros) = (&POINTS[1][..], &POINTS[0].map(|x| x * x - 0.5)[..], &[0.0; 2 * LENGTH][..]);
    let expected = slope(|point| run(engine, "reverse", [point, weights])[1].clone(), point, direction);
    let [.., found] = run(engine, "forward_over_reverse", [point, weights, direction, zeros]);
    assert_close("forward over reverse", &found, &expected, 1e-7);
    let [_, _, again, _] = run(engine, "reverse_over_reverse", [point, weights, zeros, direction]);
    assert_close("reverse over reverse", &again, &found, 1e-11);
}

fn check(program: &str) {
    let output = derived(&with_requests(program, true));
    assert!(!output.contains("\"enzyme."), "{output}");
    assert!(program.contains("cf.br") || !output.contains(" cf."), "structured code must stay structured:\n{output}");
    let (engine, llvm) = (Engine::new(&output), llvm_path::Derivatives::new(program));
    for point in &POINTS {
        let jacobian = check_first_order(&engine, point).concat();
        assert_close("LLVM's forward mode", &llvm.forward(point).concat(), &jacobian, 1e-12);
        assert_close("LLVM's reverse mode", &llvm.reverse(point).concat(), &jacobian, 1e-12);
        check_second_order(&engine, point);
    }
}

macro_rules! programs {
    ($($name:ident)*) => {
        $(#[test] fn $name() { check(include_str!(concat!("../programs/", stringify!($name), ".mlir"))) })*

        #[test]
        fn no_file_is_left_out() {
            let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs")).unwrap();
            assert_eq!(files.count(), [$(stringify!($name)),*].len());
        }
    };
}

programs! {
    allocations branches calls complex_numbers double_buffer globals graphs in_place nested_loops other_dialects
    recursion tensors vectors views while_loop workspaces
}
