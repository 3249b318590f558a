//! Trains a network with one hidden layer, through ndarray's matrix products.
//!
//! The targets come from a teacher of the same shape, so the student should end up with the same function.

use enzyme_rules_autodiff::autodiff_reverse;
use ndarray::{Array2, ArrayView1, ArrayView2};

const INPUTS: usize = 4;
const HIDDEN: usize = 3;
const OUTPUTS: usize = 2;
const WEIGHTS: usize = (INPUTS + 1 + OUTPUTS) * HIDDEN;

/// One row of outputs for each row of inputs.
fn predict(weights: &[f64], inputs: &Array2<f64>) -> Array2<f64> {
    let (first, rest) = weights.split_at(INPUTS * HIDDEN);
    let (bias, second) = rest.split_at(HIDDEN);
    let first = ArrayView2::from_shape((INPUTS, HIDDEN), first).unwrap();
    let second = ArrayView2::from_shape((HIDDEN, OUTPUTS), second).unwrap();
    (inputs.dot(&first) + ArrayView1::from(bias)).mapv(f64::tanh).dot(&second)
}

#[autodiff_reverse(loss_gradient, Duplicated, Const, Const, Active)]
fn loss(weights: &[f64], inputs: &Array2<f64>, targets: &Array2<f64>) -> f64 {
    (predict(weights, inputs) - targets).mapv(|error| error * error).sum() / inputs.nrows() as f64
}

fn main() {
    let mut noise = (1..).map(|index: u32| f64::from(index * index).sin());
    let mut draw = |count| noise.by_ref().take(count).collect::<Vec<_>>();
    let (teacher, start) = (draw(WEIGHTS), draw(WEIGHTS).iter().map(|weight| weight / 4.0).collect::<Vec<_>>());
    let [inputs, unseen] =
        [100, 2].map(|rows| Array2::from_shape_vec((rows, INPUTS), draw(rows * INPUTS)).unwrap() * 2.0);
    let targets = predict(&teacher, &inputs);

    let (student, steps) =
        fits::minimise(&start, |weights, gradient| loss_gradient(weights, gradient, &inputs, &targets, 1.0));
    let [before, after] = [&start, &student].map(|weights| loss(weights, &inputs, &targets));
    println!("after {steps} steps, the loss has gone from {before:.1e} to {after:.1e}; on new inputs:");
    let [found, known] = [&student, &teacher].map(|weights| predict(weights, &unseen).into_iter().collect::<Vec<_>>());
    fits::report(&["first, 0", "first, 1", "second, 0", "second, 1"], &found, &known, 1e-8);
}
