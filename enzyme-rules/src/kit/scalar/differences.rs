//! Finite differences that know their own error.

/// The derivative of one output by one input.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub slope: f64,
    pub error: f64,
}

/// The derivative of `f` at `x`, where each value of `f` is good to a few times `epsilon`. None at a kink, a jump
/// or the edge of the domain.
///
/// It starts from a step that is surely small enough, and doubles it for as long as the estimates agree. Starting
/// from a large step would take a staircase for a slope.
pub(super) fn estimate(mut f: impl FnMut(f64) -> f64, x: f64, epsilon: f64) -> Option<Estimate> {
    let power_of_two = |value: f64| value.log2().floor().exp2();
    let size = if x == 0.0 { 1.0 } else { x.abs() };
    let (smallest, centre) = (power_of_two(size * epsilon.sqrt() * 4.0), f(x));
    let steps =
        std::iter::successors(Some(smallest), |step| Some(2.0 * step)).take_while(|&step| step <= size.max(1.0));
    let samples: Vec<_> = steps.map(|step| (step, f(x + step), f(x - step))).collect();
    let noise = |&(step, above, below): &(f64, f64, f64)| 4.0 * epsilon * (above.abs() + below.abs()) / step;

    // On a smooth function the two one-sided slopes draw together as the step shrinks.
    let gap = |&(step, above, below): &(f64, f64, f64)| ((above - centre) - (centre - below)).abs() / step;
    let (near, far) = (samples.first()?, samples.get(3)?);
    let central = |&(step, above, below): &(f64, f64, f64)| (above - below) / (2.0 * step);
    if gap(near) > 0.5 * gap(far) && gap(near) > 100.0 * noise(near) + 1e-3 * central(near).abs() {
        return None;
    }

    let mut best: Option<Estimate> = None;
    for window in samples.windows(3) {
        let [fine, coarse] = [0, 1].map(|at| (4.0 * central(&window[at]) - central(&window[at + 1])) / 3.0);
        let next = Estimate { slope: fine, error: (fine - coarse).abs() + noise(&window[0]) };
        let agrees = |best: Estimate| (next.slope - best.slope).abs() <= 8.0 * best.error;
        if !next.error.is_finite() || !best.is_none_or(agrees) {
            break;
        }
        best = Some(best.filter(|best| best.error <= next.error).unwrap_or(next));
    }
    best.filter(|_| centre.is_finite())
}

#[cfg(test)]
mod tests {
    use super::estimate;

    #[test]
    fn smooth_functions_get_ten_digits_and_an_honest_error() {
        for x in [0.0, 1e-200, -0.3, 2.0, 300.0] {
            let found = estimate(f64::exp, x, f64::EPSILON).unwrap();
            assert!((found.slope - x.exp()).abs() <= found.error && found.error < 1e-10 * x.exp(), "{x}: {found:?}");
        }
    }

    #[test]
    fn a_staircase_is_flat() {
        assert_eq!(estimate(f64::floor, 100.5, f64::EPSILON).unwrap().slope, 0.0);
    }

    #[test]
    fn kinks_jumps_and_edges_have_no_estimate() {
        for (f, x) in [(f64::abs as fn(f64) -> f64, 0.0), (f64::floor, 3.0), (f64::sqrt, 0.0), (f64::ln, -1.0)] {
            assert!(estimate(f, x, f64::EPSILON).is_none(), "{x}");
        }
    }
}
