//! Reading, judging and showing the figures of `harness.c`.

use std::fmt::Write;
use std::process::ExitStatus;

use super::point::{Point, Values};
use crate::cli::Failure;

const WORST_SHOWN: usize = 5;
/// The estimated error of a difference is itself only good to a small factor.
const SAFETY: f64 = 4.0;
/// Differences that are less certain than this show nothing.
const VAGUE: f64 = 0.01;

/// One partial derivative, or the derivative in a random direction.
struct Row {
    name: String,
    reverse: f64,
    forward: f64,
    difference: f64,
    uncertainty: f64,
}

pub(super) struct Report<'a> {
    function: &'a str,
    point: &'a Point,
    lengths: Vec<usize>,
    value: f64,
    outputs: usize,
    /// The direction is last.
    rows: Vec<Row>,
    /// The seconds of the function, forward mode and reverse mode.
    times: Option<[f64; 3]>,
}

impl<'a> Report<'a> {
    pub fn read(figures: &str, status: ExitStatus, function: &'a str, point: &'a Point) -> Result<Self, Failure> {
        let mut report =
            Report { function, point, lengths: Vec::new(), value: 0.0, outputs: 0, rows: Vec::new(), times: None };
        for line in figures.lines() {
            if let Some((_, reason)) = line.split_once("stop ") {
                return Err(Failure::new(report.explain_stop(reason)));
            }
            let (kind, rest) = line.split_once(' ').unwrap_or_default();
            let numbers: Vec<f64> = rest.split(' ').map(|word| word.parse().unwrap_or(f64::NAN)).collect();
            match (kind, &numbers[..]) {
                ("length", &[length]) => report.lengths.push(length as usize),
                ("value", &[value, outputs]) => (report.value, report.outputs) = (value, outputs as usize),
                ("entry", &[argument, index, reverse, forward, difference, uncertainty]) => {
                    let name = match point.arguments.get(argument as usize).filter(|_| argument >= 0.0) {
                        Some(argument) if argument.is_array => format!("{}[{index}]", argument.name),
                        Some(argument) => argument.name.clone(),
                        None => "(all at once)".into(),
                    };
                    report.rows.push(Row { name, reverse, forward, difference, uncertainty });
                }
                ("time", &[function, forward, reverse]) => report.times = Some([function, forward, reverse]),
                _ => {}
            }
        }
        if report.times.is_none() {
            return Err(Failure::new(format_args!(
                "`{function}` or a derivative of it has ended the check ({status})"
            )));
        }
        Ok(report)
    }

    fn explain_stop(&self, reason: &str) -> String {
        let (function, choose) = (self.function, "help: choose other values with --at");
        let is_short =
            |values: &Values, length| matches!(values, Values::List(list) if (2..length).contains(&list.len()));
        let short =
            self.point.arguments.iter().zip(&self.lengths).find(|(each, length)| is_short(&each.values, **length));
        match (reason, short) {
            ("short", Some((argument, length))) => {
                format!(
                    "`{function}` uses {length} values of `{}`, which is more than --at gives\n  help: give them all, or set the sizes too",
                    argument.name
                )
            }
            ("crash", _) => {
                format!("`{function}` crashes or exits at these arguments, however long the arrays are\n  {choose}")
            }
            ("infinite", _) => format!("`{function}` gives {} at these arguments\n  {choose}", self.value),
            ("state", _) => format!("`{function}` gives another value each time, so differences mean nothing"),
            ("time", _) => {
                format!("the check of `{function}` takes too long\n  help: choose smaller sizes, or raise --time-limit")
            }
            _ => "there is not enough memory for the check".into(),
        }
    }

    /// An entry that is far smaller than the others is measured against them: it may be their rounding error.
    fn size(&self, row: &Row, tolerance: f64) -> f64 {
        let entries = self.rows[..self.rows.len() - 1].iter().map(|row| row.difference.abs());
        let largest = entries.filter(|size| size.is_finite()).fold(0.0, f64::max);
        [row.difference, row.reverse, row.forward, tolerance * largest]
            .map(f64::abs)
            .into_iter()
            .fold(f64::MIN_POSITIVE, f64::max)
    }

    fn error(&self, row: &Row, tolerance: f64) -> f64 {
        let errors = [row.reverse, row.forward].map(|slope| (slope - row.difference).abs() / self.size(row, tolerance));
        if errors.iter().any(|error| error.is_nan()) { f64::INFINITY } else { errors[0].max(errors[1]) }
    }

    fn is_wrong(&self, row: &Row, tolerance: f64) -> bool {
        let allowed = tolerance + SAFETY * row.uncertainty / self.size(row, tolerance);
        !(row.reverse.is_finite() && row.forward.is_finite()) || self.error(row, tolerance) > allowed
    }

    fn is_vague(&self, row: &Row, tolerance: f64) -> bool {
        let is_exact_zero = [row.reverse, row.forward, row.difference] == [0.0; 3];
        !is_exact_zero && !self.is_wrong(row, tolerance) && row.uncertainty > VAGUE * self.size(row, tolerance)
    }

    pub fn describe(&self, tolerance: f64) -> String {
        let sum = format!("a random sum of {} floats that it writes, and of any result", self.outputs);
        let mut text = format!(
            "{} = {}{}\n",
            self.function,
            self.value,
            if self.outputs > 0 { format!(" ({sum})") } else { String::new() }
        );
        let mut entries = 0;
        for (argument, length) in self.point.arguments.iter().zip(&self.lengths) {
            let size = if argument.is_array { format!("[{length}]") } else { String::new() };
            let note = if argument.is_varied { "" } else { ", constant" };
            _ = writeln!(text, "  {}{size}: {}{note}", argument.name, argument.values);
            entries += if argument.is_varied { *length } else { 0 };
        }

        let mut rows: Vec<_> =
            self.rows.iter().map(|row| (self.is_wrong(row, tolerance), self.error(row, tolerance), row)).collect();
        rows.sort_by(|one, other| other.0.cmp(&one.0).then(other.1.total_cmp(&one.1)));
        rows.truncate(WORST_SHOWN);
        let width = rows.iter().map(|(.., row)| row.name.len()).fold("worst entries".len(), usize::max);
        _ = writeln!(
            text,
            "\n{:width$} {:>17} {:>17} {:>17} {:>10}",
            "worst entries", "reverse", "forward", "differences", "rel. error"
        );
        for (is_wrong, error, row) in rows {
            let Row { name, reverse, forward, difference, .. } = row;
            let note = if is_wrong {
                "  wrong"
            } else if self.is_vague(row, tolerance) {
                "  undecided"
            } else {
                ""
            };
            _ = writeln!(text, "{name:width$} {reverse:17.9e} {forward:17.9e} {difference:17.9e} {error:10.1e}{note}");
        }

        let [function, forward, reverse] = self.times.unwrap_or_default();
        _ = writeln!(
            text,
            "\ncost against the function ({}): reverse {:.1} times, forward {:.1} times",
            duration(function),
            reverse / function,
            forward / function
        );
        let vague = self.rows.iter().filter(|row| self.is_vague(row, tolerance)).count();
        let undecided =
            if vague > 0 { format!("; for {vague} the differences are too rough to decide") } else { String::new() };
        _ = writeln!(
            text,
            "compared {} of {entries} entries, and all at once in a random direction{undecided}",
            self.rows.len() - 1
        );
        if self.verdict(tolerance).is_ok() {
            text += "the derivatives agree with finite differences\n";
        }
        text
    }

    pub fn verdict(&self, tolerance: f64) -> Result<(), Failure> {
        let (function, rows) = (self.function, &self.rows);
        let message = if rows.iter().any(|row| self.is_wrong(row, tolerance)) {
            format!(
                "the derivatives of `{function}` disagree with finite differences\n  \
                 help: at a kink or a pole they may; otherwise a rule is wrong, or a --const parameter is written"
            )
        } else if rows.iter().all(|row| row.reverse == 0.0 || self.is_vague(row, tolerance)) {
            format!(
                "this shows nothing: each derivative of `{function}` is zero or undecided here\n  help: choose other values with --at"
            )
        } else {
            return Ok(());
        };
        Err(Failure::new(message))
    }
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "us")];
    let (unit, name) = units.into_iter().find(|&(unit, _)| seconds >= unit).unwrap_or((1e-9, "ns"));
    format!("{:.1} {name}", seconds / unit)
}
