//! The arguments at which a function is checked.

use std::fmt::{self, Write};
use std::str::FromStr;

use enzyme_ir::__private::{Entry, Parameter, Shape};

use crate::Mode;
use crate::cli::subject::Subject;
use crate::cli::{Failure, prototype};
use crate::rule::Precision;

/// Inside the domain of most functions of libm.
const FLOATS: Values = Values::Range(0.1, 0.9);
const INTEGER: f64 = 10.0;

#[derive(Clone)]
pub(super) enum Values {
    /// One value fills a whole array.
    List(Vec<f64>),
    Range(f64, f64),
}

/// What one `--at` says.
#[derive(Clone)]
pub(super) struct Setting {
    parameter: String,
    values: Values,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Setting, String> {
        let (parameter, values) = text.split_once('=').ok_or("write it as n=100, x=1,2,3 or x=-1..1")?;
        let number = |word: &str| {
            let parsed = word.trim().parse::<f64>().ok().filter(|number| number.is_finite());
            parsed.ok_or_else(|| format!("`{word}` is not a finite number"))
        };
        let values = match values.split_once("..") {
            Some((low, high)) if number(low)? > number(high)? => return Err("the range is empty".into()),
            Some((low, high)) => Values::Range(number(low)?, number(high)?),
            None => Values::List(values.split(',').map(number).collect::<Result<_, _>>()?),
        };
        Ok(Setting { parameter: parameter.trim().to_owned(), values })
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Values::Range(low, high) => write!(f, "random in {low}..{high}"),
            Values::List(list) if list.len() == 1 => write!(f, "{}", list[0]),
            Values::List(_) => f.write_str("as given"),
        }
    }
}

pub(super) struct Argument {
    pub name: String,
    /// A number. A complex array is one of twice as many floats.
    element: Shape,
    pub is_array: bool,
    pub is_varied: bool,
    pub values: Values,
}

pub(super) struct Point {
    pub arguments: Vec<Argument>,
    pub has_single_precision: bool,
}

impl Point {
    pub fn new(subject: &Subject<'_, '_>, settings: &[Setting]) -> Result<Point, Failure> {
        let parameters = subject.signature.parameters.iter().zip(&subject.varied);
        let mut arguments: Vec<_> =
            parameters.map(|(each, &is_varied)| Argument::new(each, is_varied)).collect::<Result<_, _>>()?;
        for setting in settings {
            arguments[subject.parameter(&setting.parameter)?].set(&setting.values)?;
        }
        let shapes = || arguments.iter().map(|argument| &argument.element).chain([&subject.signature.result]);
        if shapes().any(|shape| matches!(shape, Shape::Real(Precision::Half | Precision::Brain))) {
            return Err(Failure::new("floats of 16 bits have too few digits for finite differences"));
        }
        let has_single_precision = shapes().any(|shape| *shape == Shape::Real(Precision::Single));
        Ok(Point { arguments, has_single_precision })
    }

    /// What `harness.c` includes: the table of arguments, and a function that calls each entry.
    pub fn to_c(&self, entries: &[Entry<'_>]) -> String {
        let epsilon = if self.has_single_precision { f32::EPSILON.into() } else { f64::EPSILON };
        let mut text = format!("#define EPSILON {epsilon:e}\n");
        for (index, argument) in self.arguments.iter().enumerate() {
            _ = writeln!(text, "ACCESSORS({index}, {})", argument.element.spelled());
        }
        text += "static struct argument arguments[] = {\n";
        self.arguments.iter().enumerate().for_each(|(index, argument)| text += &argument.row(index));
        text += "};\n";
        entries.iter().for_each(|entry| text += &self.caller(entry));
        text
    }

    /// The caller returns the result, or in forward mode its tangent.
    fn caller(&self, entry: &Entry<'_>) -> String {
        let mut passed = Vec::new();
        for (index, argument) in self.arguments.iter().enumerate() {
            let read = if argument.is_array { String::new() } else { format!("*({} *)", argument.element.spelled()) };
            passed.push(format!("{read}arguments[{index}].memory"));
            let read = if entry.mode == Some(Mode::Reverse) { "" } else { &read };
            passed.extend(
                (argument.is_varied && entry.mode.is_some()).then(|| format!("{read}arguments[{index}].shadow")),
            );
        }
        let (name, result, passed) = (entry.name, &entry.signature.result, passed.join(", "));
        let body = match (result, entry.mode) {
            (Shape::Real(_), Some(Mode::Forward)) => format!("{} t; {name}({passed}, &t); return t;", result.spelled()),
            (Shape::Real(_), _) => format!("return {name}({passed});"),
            _ => format!("{name}({passed}); return 0;"),
        };
        format!("{}\nstatic number call_{name}(void) {{ {body} }}\n", prototype::declaration(entry))
    }
}

impl Argument {
    fn new(parameter: &Parameter, is_varied: bool) -> Result<Argument, Failure> {
        let mut element = match &parameter.shape {
            Shape::Pointer(target, _) => parameter.accessed.as_ref().unwrap_or(target),
            number => number,
        };
        while let Shape::Array(inner) = element {
            element = inner;
        }
        let (element, values) = match *element {
            Shape::Real(precision) | Shape::Complex(precision) => (Shape::Real(precision), FLOATS),
            Shape::Integer(name) => (element.clone(), Values::List(vec![if name == "bool" { 1.0 } else { INTEGER }])),
            _ => {
                return Err(Failure::new(format_args!(
                    "cannot make up a value for `{}`, which is not known to point to plain numbers\n  \
                     help: check a function that builds it from an array of numbers; if the file is IR, make it with -g",
                    parameter.name
                )));
            }
        };
        let (is_array, is_varied) = (matches!(parameter.shape, Shape::Pointer(..)), is_varied && element.may_vary());
        Ok(Argument { name: parameter.name.clone(), element, is_array, is_varied, values })
    }

    fn set(&mut self, values: &Values) -> Result<(), Failure> {
        let numbers = match values {
            Values::List(list) => list.clone(),
            Values::Range(low, high) => vec![*low, *high],
        };
        let fault = match (&self.element, values) {
            (_, Values::List(list)) if list.len() > 1 && !self.is_array => "takes one value".into(),
            (Shape::Integer(name), _) if !numbers.iter().all(|&number| fits(name, number)) => {
                format!("is of type {name}")
            }
            _ => {
                self.values = values.clone();
                return Ok(());
            }
        };
        Err(Failure::new(format_args!("`{}` {fault}", self.name)))
    }

    fn row(&self, index: usize) -> String {
        let values = match &self.values {
            Values::Range(low, high) => format!(".low = {low:e}, .high = {high:e}"),
            Values::List(list) => {
                let numbers: Vec<_> = list.iter().map(|number| format!("{number:e}")).collect();
                format!(".given = {}, .list = (const double[]){{{}}}", list.len(), numbers.join(", "))
            }
        };
        let (ty, is_integer) = (self.element.spelled(), !self.element.may_vary());
        let flags = format!("{is_integer}, {}, {}", self.is_array, self.is_varied);
        format!("    {{sizeof({ty}), get_{index}, set_{index}, {flags}, {values}}},\n")
    }
}

fn fits(integer: &str, number: f64) -> bool {
    let sizes = [("bool", 1), ("char", 8), ("short", 16), ("long", 64)];
    let bits = sizes.into_iter().find(|(name, _)| integer.contains(name)).map_or(32, |(_, bits)| bits);
    let count = 2f64.powi(bits);
    let low = if integer.starts_with("unsigned") || bits == 1 { 0.0 } else { -count / 2.0 };
    number.fract() == 0.0 && (low..low + count).contains(&number)
}
