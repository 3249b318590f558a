//! Compares the Jacobians of forward mode, reverse mode and finite differences.

use std::collections::{BTreeSet, HashMap};

use super::super::requests::WIDE;
use super::super::{Failure, Report};
use super::ScalarCheck;
use super::differences::{Estimate, estimate};
use super::form::{Form, Number, point_length};
use super::program::{Buffers, Code, Derivatives, Function, SecondOrder, Variant};
use crate::Mode;
use crate::rule::Precision;

/// Exact in half precision, and away from the integers and half-integers.
const REALS: [f64; 8] = [0.625, 1.375, 0.21875, 2.3125, 4.4375, -0.4375, -1.625, -3.1875];
const INTEGERS: [f64; 8] = [2.0, 3.0, 1.0, 0.0, 5.0, -2.0, 4.0, -1.0];

/// Beyond this many arguments, only each alone and all together are tried.
const MAX_FOR_ALL_SUBSETS: usize = 6;

/// For each input, the derivative of each output.
type Jacobian = Vec<Vec<f64>>;

/// The derivatives of all outputs by one input, and the size against which their errors count.
struct Column {
    entries: Vec<Estimate>,
    scale: f64,
}

struct Comparison<'a> {
    check: &'a ScalarCheck,
    inputs: Vec<Number>,
    outputs: Vec<Number>,
    /// The precision and the range of the function under test.
    epsilon: f64,
    largest: f64,
}

/// Adds what was compared to the report.
pub(super) fn form(
    check: &ScalarCheck,
    form: &Form,
    function: &Function,
    derive: impl FnOnce(Vec<Variant>) -> Result<Derivatives, Failure>,
    report: &mut Report,
) -> Result<(), Failure> {
    let (inputs, outputs) = (form.inputs(&check.subject), form.outputs(&check.subject));
    let epsilon = coarsest_epsilon(inputs.iter().chain(&outputs));
    let largest = match inputs.iter().chain(&outputs).map(|number| number.precision).min() {
        Some(Precision::Half) => 65504.0,
        Some(Precision::Brain | Precision::Single) => f32::MAX.into(),
        _ => f64::MAX,
    };
    let comparison = Comparison { check, inputs, outputs, epsilon, largest };
    let derivatives = derive(comparison.variants())?;
    let mut unchecked: BTreeSet<_> = derivatives.variants.iter().flat_map(|variant| variant.active.clone()).collect();
    let (mut count, mut smooth) = (0, Vec::new());
    for point in comparison.points()? {
        let columns = comparison.differences(function, &point)?;
        let mut forward = HashMap::new();
        let before = count;
        for (index, variant) in derivatives.variants.iter().enumerate() {
            let varied: Option<Vec<_>> =
                comparison.varied(variant).map(|at| Some((at, columns[at].as_ref()?))).collect();
            let Some(varied) = varied else { continue };
            for jacobian in comparison.jacobians(&derivatives, index, &point)? {
                let other = forward.entry(&variant.active).or_insert_with(|| jacobian.clone());
                comparison.judge(variant, &point, &varied, &jacobian, other)?;
                count += varied.len() * comparison.outputs.len();
            }
            let is_sloped = |(_, column): &(_, &Column)| column.entries.iter().any(|it| it.slope.abs() > it.error);
            if !derivatives.was_applied && varied.iter().any(is_sloped) {
                return Err(Failure::new("the rule was never applied, since LLVM has replaced the call"));
            }
            unchecked.retain(|argument| !variant.active.contains(argument));
        }
        if comparison.inputs.iter().zip(&columns).all(|(input, column)| !input.is_float || column.is_some()) {
            smooth.push(point.clone());
        }
        if count == before && !check.points.is_empty() {
            let at = comparison.describe(&point);
            return Err(Failure::new(format_args!(
                "at {at} the function is not finite and smooth; choose another point"
            )));
        }
    }
    match unchecked.first().map(|&argument| &check.subject.arguments[argument].name) {
        Some(name) => Err(Failure::new(format_args!(
            "at none of the points is the function finite and smooth in `{name}`; give one where it is with `.at([..])`"
        ))),
        None if count == 0 => Err(Failure::new("it has no argument that may be active")),
        None => {
            report.comparisons += count;
            if matches!(derivatives.code, Code::Llvm(_)) {
                report.second_order |= comparison.check_second_order(form, &derivatives.variants, &smooth)?;
            }
            Ok(())
        }
    }
}

fn coarsest_epsilon<'a>(numbers: impl Iterator<Item = &'a Number>) -> f64 {
    numbers.map(|number| epsilon(number.precision)).fold(f64::EPSILON, f64::max)
}

/// Of a format as seen through the buffers, which hold doubles.
fn epsilon(precision: Precision) -> f64 {
    match precision {
        Precision::Brain => 2_f64.powi(-7),
        Precision::Half => 2_f64.powi(-10),
        Precision::Single => f32::EPSILON.into(),
        _ => f64::EPSILON,
    }
}

impl Comparison<'_> {
    /// Each forward derivative comes before the reverse one that is compared with it.
    fn variants(&self) -> Vec<Variant> {
        let may_vary =
            |input: &&Number| input.is_float && !self.check.subject.arguments[input.argument].must_be_inactive;
        let mut all: Vec<_> = self.inputs.iter().filter(may_vary).map(|input| input.argument).collect();
        all.dedup();
        let mut sets: Vec<Vec<usize>> = if all.len() <= MAX_FOR_ALL_SUBSETS {
            let subset = |bits: u32| (0..all.len()).filter(|at| bits >> at & 1 == 1).map(|at| all[at]).collect();
            (1..1 << all.len()).map(subset).collect()
        } else {
            all.iter().map(|&argument| vec![argument]).chain([all.clone()]).collect()
        };
        sets.sort_by_key(Vec::len);
        // With different widths the two do not share a tape.
        let split = [(Mode::Reverse, 1), (Mode::Forward, 2)].map(|(mode, width)| {
            (!all.is_empty()).then(|| Variant { mode, active: all.clone(), width, is_split: true })
        });
        let widths = sets.into_iter().map(|set| (set, 1)).chain((!all.is_empty()).then_some((all, WIDE)));
        let both = |(active, width): (Vec<_>, _)| {
            [Mode::Forward, Mode::Reverse].map(|mode| Variant { mode, active: active.clone(), width, is_split: false })
        };
        widths.flat_map(both).chain(split.into_iter().flatten()).collect()
    }

    fn varied<'s>(&'s self, variant: &'s Variant) -> impl Iterator<Item = usize> + 's {
        (0..self.inputs.len())
            .filter(|&at| self.inputs[at].is_float && variant.active.contains(&self.inputs[at].argument))
    }

    /// A value for each input. The lanes of a vector lie close together, so that all are in the domain.
    fn points(&self) -> Result<Vec<Vec<f64>>, Failure> {
        let given = &self.check.points;
        let length = point_length(&self.inputs);
        if let Some(point) = given.iter().find(|point| point.len() != length) {
            return Err(Failure::new(format_args!("a point must have length {length}, unlike {point:?}")));
        }
        let value = |index: usize, input: &Number| {
            let Some(coordinate) = input.coordinate else { return REALS[0] };
            // The first half has points with only positive numbers; the second mixes signs.
            let at = (index + coordinate * if index < REALS.len() { 1 } else { 3 }) % REALS.len();
            let value =
                given.get(index).map_or(if input.is_float { REALS[at] } else { INTEGERS[at] }, |it| it[coordinate]);
            let value = if input.is_float { value * (1.0 + input.lane as f64 / 256.0) } else { value.trunc() };
            let unit = value.abs().log2().floor().exp2() * epsilon(input.precision);
            if unit > 0.0 && unit.is_finite() { (value / unit).round() * unit } else { value }
        };
        let count = match given.len() {
            0 if length == 1 => REALS.len(),
            0 => 2 * REALS.len(),
            count => count,
        };
        Ok((0..count).map(|index| self.inputs.iter().map(|input| value(index, input)).collect()).collect())
    }

    fn buffers(&self, inputs: &[f64], outputs: Vec<f64>) -> Buffers {
        let mut buffers = vec![Vec::new(); self.check.subject.arguments.len()];
        self.inputs.iter().zip(inputs).for_each(|(input, &value)| buffers[input.argument].push(value));
        buffers.push(outputs);
        buffers
    }

    /// None for an input by which finite differences cannot be trusted here.
    fn differences(&self, function: &Function, point: &[f64]) -> Result<Vec<Option<Column>>, Failure> {
        let subject = &self.check.subject;
        let epsilon = coarsest_epsilon(function.form.inputs(subject).iter().chain(&function.form.outputs(subject)));
        let evaluate = |point: &[f64]| {
            let mut buffers = self.buffers(point, vec![0.0; self.outputs.len()]);
            function.run(&mut buffers).map(|()| buffers.pop().unwrap_or_default())
        };
        let size = evaluate(point)?.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        let column = |input: usize| {
            let mut known = HashMap::new();
            let mut at = |x: f64, output: usize| {
                let moved = || evaluate(&[&point[..input], &[x], &point[input + 1..]].concat());
                known.entry(x.to_bits()).or_insert_with(moved).as_ref().map_or(f64::NAN, |outputs| outputs[output])
            };
            let entry = |output: usize| estimate(|x| at(x, output), point[input], epsilon);
            let entries: Vec<_> = (0..self.outputs.len()).map(entry).collect::<Option<_>>()?;
            let reach = point[input].abs().max(1.0);
            // At a multiple root, only the surroundings tell how large the function is.
            let nearby = (0..self.outputs.len()).map(|output| at(point[input] + reach / 1024.0, output).abs());
            let size = if size == 0.0 { nearby.fold(0.0, f64::max) } else { size };
            let scale = entries.iter().fold(size / reach, |it, entry| it.max(entry.slope.abs()));
            let is_reliable = entries.iter().all(|entry| entry.error <= 2e-3 * scale);
            (is_reliable && scale.max(size) <= self.largest).then_some(Column { entries, scale })
        };
        Ok((0..self.inputs.len()).map(|input| self.inputs[input].is_float.then(|| column(input)).flatten()).collect())
    }

    /// One for each lane of the derivative. At any one time the lanes differ in direction and in weight.
    fn jacobians(&self, derivatives: &Derivatives, index: usize, point: &[f64]) -> Result<Vec<Jacobian>, Failure> {
        let (variant, inputs, outputs) = (&derivatives.variants[index], self.inputs.len(), self.outputs.len());
        let is_forward = variant.mode == Mode::Forward;
        let directions: Vec<_> = if is_forward { self.varied(variant).collect() } else { (0..outputs).collect() };
        let mut jacobians = vec![vec![vec![0.0; outputs]; inputs]; variant.width];
        for turn in 0..directions.len() {
            let seed = |lane: usize| (directions[(turn + lane) % directions.len()], [-0.75, 0.5, 0.625][lane]);
            let shadow = |lane: usize| {
                let (mut of_inputs, mut of_outputs) = (vec![0.0; inputs], vec![0.0; outputs]);
                let seeded = if is_forward { &mut of_inputs } else { &mut of_outputs };
                seeded[seed(lane).0] = seed(lane).1;
                self.buffers(&of_inputs, of_outputs)
            };
            let mut shadows: Vec<_> = (0..variant.width).map(shadow).collect();
            derivatives.run(index, &mut self.buffers(point, vec![0.0; outputs]), &mut shadows)?;
            for (lane, shadow) in shadows.iter().enumerate() {
                let ((direction, weight), flat) = (seed(lane), shadow.concat());
                if is_forward {
                    jacobians[lane][direction] = flat[inputs..].iter().map(|tangent| tangent / weight).collect();
                } else {
                    jacobians[lane]
                        .iter_mut()
                        .zip(flat)
                        .for_each(|(column, adjoint)| column[direction] = adjoint / weight);
                }
            }
        }
        Ok(jacobians)
    }

    fn judge(
        &self,
        variant: &Variant,
        point: &[f64],
        varied: &[(usize, &Column)],
        found: &Jacobian,
        forward: &Jacobian,
    ) -> Result<(), Failure> {
        for &(input, Column { entries, scale }) in varied {
            for (output, expected) in entries.iter().enumerate() {
                let rounding = 16.0 * self.epsilon * scale;
                let witnesses = [
                    ("finite differences give", expected.slope, 8.0 * expected.error + rounding.max(1e-9 * scale)),
                    ("forward mode gives", forward[input][output], rounding.max(1e-12 * scale)),
                ];
                let found = found[input][output];
                let differs =
                    |&(_, value, allowed): &(&str, f64, f64)| found.is_nan() || (found - value).abs() > allowed;
                if let Some((witness, value, _)) = witnesses.into_iter().find(differs) {
                    let names =
                        variant.active.iter().map(|&argument| self.check.subject.arguments[argument].name.as_str());
                    let mode = match variant.mode {
                        Mode::Forward if variant.is_split => "split forward",
                        Mode::Forward => "forward",
                        _ if variant.is_split => "split",
                        _ => "reverse",
                    };
                    let width = if variant.width > 1 { format!(" at width {}", variant.width) } else { String::new() };
                    return Err(Failure::new(format_args!(
                        "the derivative of {} by {} is wrong\n  at {}, with {} active\n  \
                         {mode} mode{width} gives {found:?}\n  {witness} {value:?}",
                        self.outputs[output].name,
                        self.inputs[input].name,
                        self.describe(point),
                        names.collect::<Vec<_>>().join(" and "),
                    )));
                }
            }
        }
        Ok(())
    }

    /// Forward over reverse against finite differences of the gradient, for scalars in double precision.
    /// Says whether it could be tried.
    fn check_second_order(&self, form: &Form, variants: &[Variant], points: &[Vec<f64>]) -> Result<bool, Failure> {
        const MOST_POINTS: usize = 3;
        let is_plain = |number: &Number| !number.is_float || number.precision == Precision::Double && number.lane == 0;
        let widest = variants.iter().max_by_key(|variant| variant.active.len());
        let Some(variant) = widest.filter(|_| self.inputs.iter().all(is_plain) && self.epsilon == f64::EPSILON) else {
            return Ok(false);
        };
        let Some(second) = SecondOrder::compile(&self.check.subject, form, &variant.active, &self.check.options)?
        else {
            return Ok(false);
        };
        let (zeros, outputs) = (vec![0.0; self.inputs.len()], self.outputs.len());
        // The gradient of a weighted sum of the outputs, and its derivative by one input.
        let run = |point: &[f64], input: usize| {
            let direction: Vec<f64> = (0..point.len()).map(|at| f64::from(at == input)).collect();
            let weights = (0..outputs).map(|output| REALS[output % REALS.len()]).collect();
            let plain = |inputs: &[f64]| self.buffers(inputs, vec![0.0; outputs]);
            let mut all = [plain(point), self.buffers(&zeros, weights), plain(&direction), plain(&zeros)];
            second.run(&mut all).map(|()| (all[1].concat(), all[3].concat()))
        };
        for point in points.iter().step_by(points.len().div_ceil(MOST_POINTS).max(1)) {
            for input in self.varied(variant) {
                let ((gradient, found), mut known) = (run(point, input)?, HashMap::new());
                let size = self.varied(variant).fold(0.0, |size: f64, at| size.max(gradient[at].abs()));
                for other in self.varied(variant) {
                    let slope = |x: f64| {
                        let moved = || run(&[&point[..input], &[x], &point[input + 1..]].concat(), input);
                        known.entry(x.to_bits()).or_insert_with(moved).as_ref().map_or(f64::NAN, |moved| moved.0[other])
                    };
                    let Some(expected) = estimate(slope, point[input], f64::EPSILON) else { continue };
                    let allowed = 8.0 * expected.error + 1e-6 * (size + expected.slope.abs());
                    if found[other].is_nan() || (found[other] - expected.slope).abs() > allowed {
                        return Err(Failure::new(format_args!(
                            "the second derivative by {} and {} is wrong\n  at {}\n  \
                             forward over reverse gives {:?}\n  finite differences give {:?}",
                            self.inputs[other].name,
                            self.inputs[input].name,
                            self.describe(point),
                            found[other],
                            expected.slope,
                        )));
                    }
                }
            }
        }
        Ok(!points.is_empty())
    }

    fn describe(&self, point: &[f64]) -> String {
        let values = self.inputs.iter().zip(point).map(|(input, value)| format!("{} = {value:?}", input.name));
        values.collect::<Vec<_>>().join(", ")
    }
}
