//! A module that calls the routine and its derivatives, with sizes and flags known only at run time.

use std::ffi::c_void;
use std::fmt::Write;

use enzyme_ir::blas::{Family, Field, Flag, Kind, Returns};

use super::super::requests::{DECLARATIONS, TAPE, WIDE, lacks_second_derivative};
use super::case::{Case, State};
use super::{Failure, Subject};
use crate::inkwell::context::Context;
use crate::rule::Precision;
use crate::{Error, Jit, LowerOptions, Mode, Rules, lower_requests, parse_module};

/// Takes the integers, the pivots, and each operand followed by its shadow.
type Entry = unsafe extern "C" fn(*mut i64, *mut i32, *const *mut c_void);

pub(super) struct Program {
    jit: Jit,
    single: bool,
}

/// The name of the entry point of a derivative.
pub(super) fn derivative(mode: Mode, subset: usize) -> String {
    format!("check.{mode:?}.{subset}")
}

pub(super) fn in_lanes(mode: Mode) -> String {
    format!("check.{mode:?}.wide")
}

pub(super) const PRIMAL: &str = "check.primal";
pub(super) const SPLIT: [&str; 2] = ["check.augmented", "check.backward"];
pub(super) const SPLIT_IN_LANES: [&str; 2] = ["check.recorded", "check.tangents"];
pub(super) const SECOND_ORDER: &str = "check.second";

const CONSTANTS: &str = "ptr @enzyme_const, ptr %integers, ptr @enzyme_const, ptr %pivots";

impl Program {
    pub fn compile(subject: &Subject, subsets: &[Vec<bool>], rules: &Rules) -> Result<Program, Failure> {
        let count = subject.operands.len();
        let mut text = subject.kernel();
        text += DECLARATIONS;
        let operands: String = (0..count).map(|at| format!(", ptr %p{}", 2 * at)).collect();
        text += &entry(PRIMAL, 2 * count, &format!("call void @check.kernel(ptr %integers, ptr %pivots{operands})"));
        for (number, active) in subsets.iter().enumerate() {
            let operand = |at: usize| match active[at] {
                true => format!(", ptr @enzyme_dup, ptr %p{}, ptr %p{}", 2 * at, 2 * at + 1),
                false => format!(", ptr @enzyme_const, ptr %p{}", 2 * at),
            };
            let operands: String = (0..count).map(operand).collect();
            for (mode, request) in [(Mode::Forward, "fwddiff"), (Mode::Reverse, "autodiff")] {
                let call = format!("call void (...) @__enzyme_{request}(ptr @check.kernel, {CONSTANTS}{operands})");
                text += &entry(&derivative(mode, number), 2 * count, &call);
            }
        }
        Ok(Program::lower(subject, &text, rules)?)
    }

    /// The entry points for three lanes and for both split modes, with all operands active.
    pub fn compile_other_modes(subject: &Subject, rules: &Rules) -> Result<Program, Error> {
        let count = subject.operands.len();
        let define = |name: &str, kind: &str, options: &str, states: usize| {
            let call = request(kind, "check.kernel", options, count, states);
            entry(name, count * states, &call)
        };
        let (wide, tape) = (format!("ptr @enzyme_width, i32 {WIDE}, "), format!("{TAPE}, "));
        let entries = [
            define(&in_lanes(Mode::Forward), "fwddiff", &wide, 1 + WIDE),
            define(&in_lanes(Mode::Reverse), "autodiff", &wide, 1 + WIDE),
            define(SPLIT[0], "augmentfwd", &tape, 2),
            define(SPLIT[1], "reverse", &tape, 2),
            define(SPLIT_IN_LANES[0], "augmentfwd", &format!("{wide}{tape}"), 1 + WIDE),
            define(SPLIT_IN_LANES[1], "fwdsplit", &format!("{wide}{tape}"), 1 + WIDE),
        ];
        Program::lower(subject, &(subject.kernel() + DECLARATIONS + &entries.concat()), rules)
    }

    /// Forward over reverse, if the rule has it. Its states are the point, its tangent, the adjoints and theirs.
    pub fn compile_second_order(subject: &Subject, rules: &Rules) -> Result<Option<Program>, Error> {
        let count = subject.operands.len();
        let parameters: String = (0..2 * count).map(|at| format!(", ptr noalias %p{at}")).collect();
        let text = format!(
            "{}{DECLARATIONS}define internal void @check.gradient(ptr %integers, ptr %pivots{parameters}) {{\n  {}\n  ret void\n}}\n{}",
            subject.kernel(),
            request("autodiff", "check.kernel", "", count, 2),
            entry(SECOND_ORDER, 4 * count, &request("fwddiff", "check.gradient", "", 2 * count, 2))
        );
        match Program::lower(subject, &text, rules) {
            Err(error) if lacks_second_derivative(&error) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn lower(subject: &Subject, text: &str, rules: &Rules) -> Result<Program, Error> {
        let context = Context::create();
        let module = parse_module(&context, text.as_bytes(), "check.ll")?;
        lower_requests(&module, rules, &LowerOptions::default())?;
        Ok(Program {
            jit: Jit::new(&module, &subject.check.options)?,
            single: subject.field.precision() == Precision::Single,
        })
    }

    /// Runs an entry point, and gives what it leaves in the operands and in the shadows.
    pub fn run(&self, entry: &str, case: &Case, point: &State, shadows: &State) -> Result<(State, State), Failure> {
        let mut left = self.run_all(&[entry], case, &[point, shadows])?;
        Ok((left.remove(0), left.remove(0)))
    }

    /// Runs entry points in turn, and gives what they leave in each state. Between two, the first state is spoilt.
    #[allow(unsafe_code)]
    pub fn run_all(&self, entries: &[&str], case: &Case, states: &[&State]) -> Result<Vec<State>, Failure> {
        let of_operand = |operand: usize| states.iter().map(move |state| state[operand].clone());
        let mut doubles: State = (0..states[0].len()).flat_map(of_operand).collect();
        let mut singles: Vec<Vec<f32>> =
            doubles.iter().map(|reals| reals.iter().map(|&real| real as f32).collect()).collect();
        // Each row but the last changes places with the next.
        let mut pivots: Vec<_> = (0..=case.pivots).map(|row| (row + 2).min(case.pivots) as i32).collect();
        let mut integers = case.integers.clone();
        for (turn, entry) in entries.iter().enumerate() {
            if turn > 0 {
                doubles.iter_mut().step_by(states.len()).for_each(|reals| reals.fill(f64::NAN));
                singles.iter_mut().step_by(states.len()).for_each(|reals| reals.fill(f32::NAN));
                integers.fill(-1);
                pivots.fill(1);
            }
            let table: Vec<*mut c_void> = match self.single {
                true => singles.iter_mut().map(|reals| reals.as_mut_ptr().cast()).collect(),
                false => doubles.iter_mut().map(|reals| reals.as_mut_ptr().cast()).collect(),
            };
            // SAFETY: the entry points have this signature, and the arrays the sizes that the rule declares.
            unsafe { self.jit.function::<Entry>(entry)?(integers.as_mut_ptr(), pivots.as_mut_ptr(), table.as_ptr()) };
        }
        if self.single {
            doubles = singles.into_iter().map(|reals| reals.into_iter().map(f64::from).collect()).collect();
        }
        Ok((0..states.len()).map(|first| doubles.iter().skip(first).step_by(states.len()).cloned().collect()).collect())
    }
}

/// A request in which each operand is active, and is followed by its shadows: `states` pointers in all.
fn request(kind: &str, function: &str, options: &str, operands: usize, states: usize) -> String {
    let pointers: String = (0..operands * states).map(|at| format!(", ptr %p{at}")).collect();
    format!("call void (...) @__enzyme_{kind}(ptr @{function}, {options}{CONSTANTS}{pointers})")
}

fn entry(name: &str, pointers: usize, call: &str) -> String {
    let load = |at| format!("  %at{at} = getelementptr ptr, ptr %table, i64 {at}\n  %p{at} = load ptr, ptr %at{at}\n");
    let loads: String = (0..pointers).map(load).collect();
    format!("define void @{name}(ptr %integers, ptr %pivots, ptr %table) {{\n{loads}  {call}\n  ret void\n}}\n")
}

impl Subject<'_> {
    /// A function that calls the routine, and stores its result in the last operand.
    fn kernel(&self) -> String {
        let real = if self.field.precision() == Precision::Single { "float" } else { "double" };
        let (mut body, mut arguments) = self.arguments(real);
        let result = format!("%x{}", self.pattern.parameters.len());
        let is_complex = self.field.is_complex() && self.pattern.returns == Returns::Scalar;
        let returned = match self.pattern.returns {
            Returns::Nothing => "void".to_owned(),
            Returns::Index => "i32".to_owned(),
            _ if !is_complex => real.to_owned(),
            _ if self.family == Family::Cblas && self.symbol.contains("_sub") => {
                arguments.push(("ptr", result.clone()));
                "void".to_owned()
            }
            _ if self.field == Field::C && cfg!(target_arch = "x86_64") => "<2 x float>".to_owned(),
            _ => format!("{{ {real}, {real} }}"),
        };
        let symbol: String = self.symbol.bytes().map(|byte| format!("\\{byte:02X}")).collect();
        let types = arguments.iter().map(|(ty, _)| *ty).collect::<Vec<_>>().join(", ");
        let arguments = arguments.iter().map(|(ty, value)| format!("{ty} {value}")).collect::<Vec<_>>().join(", ");
        let call = format!("call {returned} @\"{symbol}\"({arguments})");
        body += &match &*returned {
            "void" | "i32" => format!("  {call}\n"),
            _ => format!("  %result = {call}\n  store {returned} %result, ptr {result}, align 4\n"),
        };
        let parameters: String = self.operands.iter().map(|index| format!(", ptr noalias %x{index}")).collect();
        format!(
            "declare {returned} @\"{symbol}\"({types})\n\
             define internal void @check.kernel(ptr noalias %integers, ptr noalias %pivots{parameters}) {{\n{body}  ret void\n}}\n"
        )
    }

    /// The instructions that fetch the arguments, and their types and names.
    fn arguments(&self, real: &'static str) -> (String, Vec<(&'static str, String)>) {
        let (parameters, by_reference) = (&self.pattern.parameters, self.family == Family::Fortran);
        // A routine that takes an `int` reads the lower half of a wider argument, so one call serves both.
        let has_pivots = parameters.iter().any(|parameter| matches!(parameter.kind, Kind::Pivots(_)));
        let integer =
            if has_pivots || self.family == Family::Cblas && !self.symbol.contains("64") { "i32" } else { "i64" };
        let (mut body, mut arguments, mut lengths) = (String::new(), Vec::new(), Vec::new());
        for (index, parameter) in parameters.iter().enumerate() {
            let _ = writeln!(body, "  %at{index} = getelementptr i64, ptr %integers, i64 {index}");
            let mut pass = |by_value: bool, ty: &'static str, address: String| {
                if !by_value {
                    return ("ptr", address);
                }
                let _ = writeln!(body, "  %value{index} = load {ty}, ptr {address}");
                (ty, format!("%value{index}"))
            };
            let (at, operand) = (format!("%at{index}"), format!("%x{index}"));
            match &parameter.kind {
                Kind::Flag(Flag::Layout) if !self.has_layout() => {}
                Kind::Flag(flag) => {
                    lengths.extend((by_reference && *flag != Flag::Layout).then(|| ("i64", "1".to_owned())));
                    arguments.push(pass(!by_reference, "i32", at));
                }
                Kind::Len => arguments.push(pass(!by_reference, integer, at)),
                Kind::Scalar => arguments.push(pass(!by_reference && !self.field.is_complex(), real, operand)),
                Kind::Real => arguments.push(pass(!by_reference, real, operand)),
                Kind::Array(extent) => {
                    arguments.push(("ptr", operand));
                    arguments.extend(extent.strided.then(|| pass(!by_reference, integer, at)));
                }
                Kind::Pivots(_) => arguments.push(("ptr", "%pivots".to_owned())),
                Kind::Info => arguments.push(("ptr", at)),
            }
        }
        (body, [arguments, lengths].concat())
    }
}
