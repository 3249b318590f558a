//! One case: both modes, for each subset of active operands, against finite differences.

use super::super::requests::WIDE;
use super::case::{Case, Numbers, State};
use super::program::{PRIMAL, Program, SECOND_ORDER, SPLIT, SPLIT_IN_LANES, derivative, in_lanes};
use super::{Failure, Subject};
use crate::rule::Precision;
use crate::{Mode, Rules};

/// The offsets and weights of a central difference over five points.
const STENCIL: [(f64, f64); 4] = [(1.0, 8.0 / 12.0), (-1.0, -8.0 / 12.0), (2.0, -1.0 / 12.0), (-2.0, 1.0 / 12.0)];

fn add_scaled(sum: &mut State, factor: f64, term: &State) {
    sum.iter_mut().flatten().zip(term.iter().flatten()).for_each(|(sum, term)| *sum += factor * term);
}

struct Trial<'a> {
    subject: &'a Subject<'a>,
    case: &'a Case,
    program: &'a Program,
    /// What the routine leaves in the operands.
    outcome: State,
    /// A direction for every operand, which is also the seed of reverse mode.
    directions: State,
    /// For each operand, the derivative of all along its direction.
    slopes: Vec<State>,
    tolerance: f64,
}

/// Three lanes, split mode, and forward over reverse.
pub(super) struct OtherModes {
    first_order: Program,
    pub second_order: Option<Program>,
}

impl OtherModes {
    pub fn compile(subject: &Subject, rules: &Rules) -> Result<OtherModes, Failure> {
        let is_precise = subject.field.precision() == Precision::Double;
        Ok(OtherModes {
            first_order: Program::compile_other_modes(subject, rules)?,
            second_order: if is_precise { Program::compile_second_order(subject, rules)? } else { None },
        })
    }
}

/// The first subset has all operands. Gives the number of derivatives that it has compared.
pub(super) fn compare(
    subject: &Subject,
    case: &Case,
    program: &Program,
    subsets: &[Vec<bool>],
    others: Option<&OtherModes>,
) -> Result<usize, Failure> {
    let (step, tolerance) =
        if subject.field.precision() == Precision::Single { (1.0 / 64.0, 1e-3) } else { (1.0 / 2048.0, 1e-8) };
    let mut numbers = Numbers(0);
    let direction = |(operand, free): (usize, &Vec<bool>)| {
        let is_used = subject.pattern.parameters.get(subject.operands[operand]).is_none_or(|it| !it.scratch);
        free.iter().map(|&free| if free && is_used { numbers.draw() } else { 0.0 }).collect()
    };
    let directions: State = case.free.iter().enumerate().map(direction).collect();
    let outcome = program.run(PRIMAL, case, &case.point, &directions)?.0;
    let mut trial = Trial { subject, case, program, outcome, directions, slopes: Vec::new(), tolerance };
    trial.slopes = (0..case.point.len()).map(|operand| trial.differences(operand, step)).collect::<Result<_, _>>()?;
    let mut comparisons = 0;
    for (number, active) in subsets.iter().enumerate() {
        let adjoints = trial.derivative(Mode::Reverse, number, active, &trial.directions)?;
        for operand in (0..active.len()).filter(|&operand| active[operand]) {
            trial.check_tangents(number, active, operand)?;
            trial.check_adjoint(active, operand, &adjoints[operand])?;
            comparisons += 2;
        }
    }
    if let Some(others) = others {
        trial.check_lanes_and_split(&others.first_order)?;
        others.second_order.iter().try_for_each(|program| trial.check_second_order(program, step))?;
    }
    Ok(comparisons)
}

impl Trial<'_> {
    /// The direction of one operand, times a factor, and zeros for the others.
    fn along(&self, operand: usize, factor: f64) -> State {
        let scaled = |(at, reals): (usize, &Vec<f64>)| {
            reals.iter().map(|real| if at == operand { factor * real } else { 0.0 }).collect()
        };
        self.directions.iter().enumerate().map(scaled).collect()
    }

    fn differences(&self, operand: usize, step: f64) -> Result<State, Failure> {
        let mut slope = self.along(operand, 0.0);
        for (offset, weight) in STENCIL {
            let mut point = self.along(operand, offset * step);
            add_scaled(&mut point, 1.0, &self.case.point);
            let outcome = self.program.run(PRIMAL, self.case, &point, &slope)?.0;
            add_scaled(&mut slope, weight / step, &outcome);
        }
        Ok(slope)
    }

    fn failure(&self, mode: Mode, active: &[bool], what: String) -> Failure {
        let names: Vec<_> = (0..active.len()).filter(|&at| active[at]).map(|at| self.subject.name(at)).collect();
        let (rule, symbol, mode) =
            (self.subject.pattern.info.name, &self.subject.symbol, format!("{mode:?}").to_lowercase());
        Failure::new(format!(
            "the rule `{rule}` is wrong for `{symbol}` in {mode} mode: {what}\n  with {}\n  active: {}",
            self.case.description,
            names.join(", ")
        ))
    }

    /// The first real that differs by more than the tolerance, relative to the largest one.
    fn difference(&self, operand: usize, got: &[f64], wanted: &[f64]) -> Option<usize> {
        let allowed = self.tolerance * wanted.iter().fold(1.0, |largest: f64, real| largest.max(real.abs()));
        let is_near = |at: usize| (got[at] - wanted[at]).abs() <= allowed;
        (0..wanted.len()).find(|&at| self.directions[operand][at] != 0.0 && !is_near(at))
    }

    /// Runs a derivative, checks that it does what the routine does, and gives the shadows.
    fn derivative(&self, mode: Mode, number: usize, active: &[bool], shadows: &State) -> Result<State, Failure> {
        let (outcome, shadows) = self.program.run(&derivative(mode, number), self.case, &self.case.point, shadows)?;
        for (operand, (got, wanted)) in outcome.iter().zip(&self.outcome).enumerate() {
            if let Some(at) = self.difference(operand, got, wanted) {
                let what =
                    format!("real {at} of `{}` ends as {}, not {}", self.subject.name(operand), got[at], wanted[at]);
                return Err(self.failure(mode, active, what));
            }
        }
        Ok(shadows)
    }

    fn check_tangents(&self, number: usize, active: &[bool], varied: usize) -> Result<(), Failure> {
        let tangents = self.derivative(Mode::Forward, number, active, &self.along(varied, 1.0))?;
        for operand in (0..active.len()).filter(|&operand| active[operand]) {
            let (got, wanted) = (&tangents[operand], &self.slopes[varied][operand]);
            if let Some(at) = self.difference(operand, got, wanted) {
                let (output, input, got, wanted) =
                    (self.subject.name(operand), self.subject.name(varied), got[at], wanted[at]);
                let what = format!(
                    "the derivative of real {at} of `{output}` along `{input}` is {got}, but finite differences give {wanted}"
                );
                return Err(self.failure(Mode::Forward, active, what));
            }
        }
        Ok(())
    }

    fn expect_same(&self, mode: Mode, what: &str, got: &State, wanted: &State) -> Result<(), Failure> {
        for (operand, (got, wanted)) in got.iter().zip(wanted).enumerate() {
            if let Some(at) = self.difference(operand, got, wanted) {
                let name = self.subject.name(operand);
                let what = format!("{what}, real {at} of `{name}` gets {}, not {}", got[at], wanted[at]);
                return Err(self.failure(mode, &vec![true; self.directions.len()], what));
            }
        }
        Ok(())
    }

    /// The plain derivative with all operands active, which has been checked.
    fn plain(&self, mode: Mode, point: &State, shadows: &State) -> Result<State, Failure> {
        Ok(self.program.run(&derivative(mode, 0), self.case, point, shadows)?.1)
    }

    fn check_lanes_and_split(&self, program: &Program) -> Result<(), Failure> {
        let (point, last) = (&self.case.point, self.directions.len() - 1);
        let lanes: [State; WIDE] = [self.along(0, 0.5), self.directions.clone(), self.along(last, -0.75)];
        let [forward, reverse] = [Mode::Forward, Mode::Reverse].map(in_lanes);
        for (mode, entries, how) in [
            (Mode::Forward, &[&*forward][..], "in one of three lanes"),
            (Mode::Reverse, &[&*reverse], "in one of three lanes"),
            (Mode::Forward, &SPLIT_IN_LANES, "in two halves"),
        ] {
            let states: Vec<&State> = std::iter::once(point).chain(&lanes).collect();
            let got = program.run_all(entries, self.case, &states)?;
            for (got, given) in got[1..].iter().zip(&lanes) {
                self.expect_same(mode, how, got, &self.plain(mode, point, given)?)?;
            }
        }
        let got = program.run_all(&SPLIT, self.case, &[point, &self.directions])?;
        self.expect_same(
            Mode::Reverse,
            "with split sweeps",
            &got[1],
            &self.plain(Mode::Reverse, point, &self.directions)?,
        )
    }

    /// Against finite differences of the adjoints, along the direction of all operands.
    fn check_second_order(&self, program: &Program, step: f64) -> Result<(), Failure> {
        let (seeds, zeros) = (&self.directions, self.along(0, 0.0));
        let mut wanted = zeros.clone();
        for (offset, weight) in STENCIL {
            let mut point = self.case.point.clone();
            add_scaled(&mut point, offset * step, &self.directions);
            add_scaled(&mut wanted, weight / step, &self.plain(Mode::Reverse, &point, seeds)?);
        }
        let got = program.run_all(&[SECOND_ORDER], self.case, &[&self.case.point, &self.directions, seeds, &zeros])?;
        self.expect_same(Mode::Reverse, "differentiated again in forward mode", &got[3], &wanted)
    }

    /// The adjoint times the direction must equal the seeds times the slopes.
    fn check_adjoint(&self, active: &[bool], varied: usize, adjoint: &[f64]) -> Result<(), Failure> {
        let got: f64 = adjoint.iter().zip(&self.directions[varied]).map(|(a, b)| a * b).sum();
        let seeded = (0..active.len()).filter(|&operand| active[operand]);
        let terms: Vec<_> = seeded
            .flat_map(|at| self.directions[at].iter().zip(&self.slopes[varied][at]))
            .map(|(a, b)| a * b)
            .collect();
        let (wanted, scale) = (terms.iter().sum::<f64>(), terms.iter().map(|term| term * term).sum::<f64>().sqrt());
        if (got - wanted).abs() <= self.tolerance * (1.0 + scale) {
            return Ok(());
        }
        let name = self.subject.name(varied);
        Err(self.failure(
            Mode::Reverse,
            active,
            format!("the adjoint of `{name}` along a direction is {got}, but finite differences give {wanted}"),
        ))
    }
}
