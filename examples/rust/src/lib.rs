//! The optimiser that the three programs share.

use ndarray::{Array1, Array2, Axis};

/// Minimises by BFGS with backtracking, until the gradient vanishes or no step helps. Gives the point and
/// the number of steps. `objective` returns its value, and adds its gradient to a slice of zeros.
pub fn minimise(start: &[f64], mut objective: impl FnMut(&[f64], &mut [f64]) -> f64) -> (Vec<f64>, usize) {
    const MOST_STEPS: usize = 2000;
    let mut evaluate = |x: Array1<f64>| {
        let mut gradient = vec![0.0; x.len()];
        let value = objective(&x.to_vec(), &mut gradient);
        (x, value, Array1::from(gradient))
    };
    let (mut x, mut value, mut gradient) = evaluate(start.to_vec().into());
    let mut inverse_hessian = Array2::eye(start.len()) / gradient.dot(&gradient).sqrt().max(1.0);
    for steps in 0..MOST_STEPS {
        let direction = -inverse_hessian.dot(&gradient);
        // A value that is not a number fails this test too.
        let trial = |length: f64| {
            let tried = evaluate(&x + &direction * length);
            (tried.1 < value + 1e-4 * length * gradient.dot(&direction)).then_some(tried)
        };
        let Some((next, next_value, next_gradient)) = (0..40).map(|halvings| 0.5_f64.powi(halvings)).find_map(trial)
        else {
            return (x.to_vec(), steps);
        };
        let (step, change) = (&next - &x, &next_gradient - &gradient);
        let curvature = step.dot(&change);
        if curvature > 0.0 {
            let projection = Array2::eye(start.len()) - outer(&step, &change) / curvature;
            inverse_hessian = projection.dot(&inverse_hessian).dot(&projection.t()) + outer(&step, &step) / curvature;
        }
        (x, value, gradient) = (next, next_value, next_gradient);
    }
    (x.to_vec(), MOST_STEPS)
}

fn outer(column: &Array1<f64>, row: &Array1<f64>) -> Array2<f64> {
    &column.view().insert_axis(Axis(1)) * row
}

/// Prints what was found beside the known answer, and panics unless they agree.
pub fn report(names: &[&str], found: &[f64], known: &[f64], tolerance: f64) {
    for ((name, found), known) in names.iter().zip(found).zip(known) {
        println!("{name:>12}  {found:11.8}  (known: {known:.8})");
        assert!((found - known).abs() <= tolerance, "{name} has not converged");
    }
}
