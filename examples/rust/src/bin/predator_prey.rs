//! Recovers the four rates of the Lotka-Volterra equations from a trajectory, through a Runge-Kutta integrator.

use enzyme_rules_autodiff::autodiff_reverse;

/// The numbers of prey and of predators.
type State = [f64; 2];

const START: State = [1.0, 1.0];
/// The time between two observations, and the number of steps that it is cut into.
const INTERVAL: f64 = 0.25;
const STEPS: u32 = 25;

fn slope(rates: &[f64], [prey, predators]: State) -> State {
    [prey * (rates[0] - rates[1] * predators), predators * (rates[2] * prey - rates[3])]
}

/// The classical method of the fourth order.
fn step(slope: impl Fn(State) -> State, state: State, time: f64) -> State {
    let ahead = |direction: State, time: f64| [0, 1].map(|index| state[index] + time * direction[index]);
    let first = slope(state);
    let second = slope(ahead(first, time / 2.0));
    let third = slope(ahead(second, time / 2.0));
    let fourth = slope(ahead(third, time));
    ahead([0, 1].map(|index| first[index] + 2.0 * (second[index] + third[index]) + fourth[index]), time / 6.0)
}

fn trajectory(rates: &[f64]) -> impl Iterator<Item = State> {
    let advance = |state, _| step(|state| slope(rates, state), state, INTERVAL / f64::from(STEPS));
    std::iter::successors(Some(START), move |&state| Some((0..STEPS).fold(state, advance)))
}

#[autodiff_reverse(misfit_gradient, Duplicated, Const, Active)]
fn misfit(rates: &[f64], observed: &[State]) -> f64 {
    let squared_distance = |(seen, state): (&State, State)| (state[0] - seen[0]).powi(2) + (state[1] - seen[1]).powi(2);
    observed.iter().zip(trajectory(rates)).map(squared_distance).sum()
}

fn main() {
    let truth = [1.5, 1.0, 0.75, 2.0];
    let observed: Vec<State> = trajectory(&truth).take(17).collect();

    let (found, steps) =
        fits::minimise(&[1.0, 0.7, 1.0, 1.5], |rates, gradient| misfit_gradient(rates, gradient, &observed, 1.0));
    println!("after {steps} steps:");
    fits::report(&["births", "predation", "conversion", "deaths"], &found, &truth, 1e-8);
}
