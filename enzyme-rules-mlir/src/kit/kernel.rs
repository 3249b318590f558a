//! The text of a function that runs an operation once, and of the requests for its derivatives.
//!
//! It takes a buffer of `f64` for each operand and one for all results, so that one signature serves every rule.

use std::fmt;

use enzyme_ir::scalar::{Kind, Member, Passing};
use enzyme_rules::kit::foreign::Variant;
use enzyme_rules::rule::Precision;
use enzyme_rules::{Mode, Pattern};

pub const LANES: usize = 2;

/// The function that stands for an operation which MLIR cannot lower.
pub const SUPPLIED: &str = "kit_supplied";

const BUFFER: &str = "memref<?xf64>";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Vector,
    Tensor,
}

#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub rule: Pattern,
    pub operation: &'a str,
    pub precision: Precision,
    pub shape: Shape,
}

/// A value's name and type.
type Typed = (String, String);

impl fmt::Display for Form<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({})", self.operation, self.shaped(self.float()))
    }
}

fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items.into_iter().map(|item| item.as_ref().to_owned()).collect::<Vec<_>>().join(", ")
}

impl<'a> Form<'a> {
    pub fn all(rule: Pattern, operation: &'a str, is_supplied: bool) -> Vec<Form<'a>> {
        use Precision::{Double, Half, Single};
        let forms: &[_] = match operation.split('.').next() {
            _ if is_supplied => &[(Double, Shape::Scalar)],
            Some("complex") => &[(Double, Shape::Scalar), (Single, Shape::Scalar)],
            Some("vector") => &[(Double, Shape::Vector), (Half, Shape::Vector)],
            _ => &[(Double, Shape::Scalar), (Single, Shape::Scalar), (Half, Shape::Vector), (Double, Shape::Tensor)],
        };
        forms.iter().map(|&(precision, shape)| Form { rule, operation, precision, shape }).collect()
    }

    fn float(&self) -> &'static str {
        match self.precision {
            Precision::Half => "f16",
            Precision::Single => "f32",
            _ => "f64",
        }
    }

    fn shaped(&self, scalar: &str) -> String {
        match self.shape {
            Shape::Scalar => scalar.to_owned(),
            Shape::Vector => format!("vector<{LANES}x{scalar}>"),
            Shape::Tensor => format!("tensor<?x{scalar}>"),
        }
    }

    /// Defines `@kit_primal`, and `@kit_N` for the variant at position N.
    pub fn module(&self, variants: &[Variant]) -> String {
        let buffers = self.rule.definition.signature.parameters.len() + 1;
        let mut writer = Writer { form: self, body: String::new(), values: 0, outputs: 0 };
        let signature = writer.kernel();
        let mut text =
            format!("func.func private @{SUPPLIED}{signature}\n") + &function("primal", buffers, &writer.body);
        for (at, variant) in variants.iter().enumerate() {
            let (mut operands, mut activities) = (Vec::new(), Vec::new());
            for buffer in 0..buffers {
                let is_active = buffer + 1 == buffers || variant.active.contains(&buffer);
                let shadows = if is_active { variant.width } else { 0 };
                operands.extend((0..=shadows).map(|lane| format!("%b{}", lane * buffers + buffer)));
                activities.push(format!("#enzyme<activity enzyme_{}>", if is_active { "dup" } else { "const" }));
            }
            let request = format!(
                "\"enzyme.{}\"({}) {{fn = @kit_primal, activity = [{}], ret_activity = [], width = {}}} : ({}) -> ()\n",
                if variant.mode == Mode::Forward { "fwddiff" } else { "autodiff" },
                list(&operands),
                list(activities),
                variant.width,
                list(vec![BUFFER; operands.len()]),
            );
            text += &function(&at.to_string(), buffers * (1 + variant.width), &request);
        }
        text
    }
}

fn function(name: &str, buffers: usize, body: &str) -> String {
    let parameters = list((0..buffers).map(|at| format!("%b{at}: {BUFFER}")));
    format!("func.func @kit_{name}({parameters}) attributes {{llvm.emit_c_interface}} {{\n{body}return\n}}\n")
}

struct Writer<'a> {
    form: &'a Form<'a>,
    body: String,
    values: usize,
    outputs: usize,
}

impl Writer<'_> {
    fn value(&mut self, operation: &str) -> String {
        self.values += 1;
        self.body += &format!("%v{} = {operation}\n", self.values);
        format!("%v{}", self.values)
    }

    fn index(&mut self, index: usize) -> String {
        self.value(&format!("arith.constant {index} : index"))
    }

    fn scalar(&self, member: Member) -> String {
        match (member.kind, member.bits) {
            (Kind::Int, bits) => format!("i{}", bits.unwrap_or(32)),
            (_, Some(bits)) => format!("f{bits}"),
            _ => self.form.float().to_owned(),
        }
    }

    fn cast(&mut self, value: String, from: &str, to: &str) -> String {
        let bits = |ty: &str| ty.trim_matches(|it: char| !it.is_ascii_digit()).parse::<u32>().unwrap_or(0);
        let name = match (from.starts_with('i'), to.starts_with('i')) {
            _ if from == to => return value,
            (true, _) => "sitofp",
            (_, true) => "fptosi",
            _ if bits(from) < bits(to) => "extf",
            _ => "truncf",
        };
        self.value(&format!("arith.{name} {value} : {from} to {to}"))
    }

    /// One part of an operand, from as many numbers of a buffer as there are lanes.
    fn read(&mut self, buffer: usize, position: &mut usize, scalar: &str) -> Typed {
        let (shape, ty) = (self.form.shape, self.form.shaped(scalar));
        let mut elements = Vec::new();
        for _ in 0..if shape == Shape::Scalar { 1 } else { LANES } {
            let index = self.index(*position);
            let stored = self.value(&format!("memref.load %b{buffer}[{index}] : {BUFFER}"));
            elements.push(self.cast(stored, "f64", scalar));
            *position += 1;
        }
        let value = match shape {
            Shape::Scalar => elements.remove(0),
            Shape::Vector => self.value(&format!("vector.from_elements {} : {ty}", list(elements))),
            Shape::Tensor => {
                let fixed = self.value(&format!("tensor.from_elements {} : tensor<{LANES}x{scalar}>", list(elements)));
                self.value(&format!("tensor.cast {fixed} : tensor<{LANES}x{scalar}> to {ty}"))
            }
        };
        (value, ty)
    }

    fn write(&mut self, value: &str, scalar: &str) {
        let (shape, ty) = (self.form.shape, self.form.shaped(scalar));
        for lane in 0..if shape == Shape::Scalar { 1 } else { LANES } {
            let element = match shape {
                Shape::Scalar => value.to_owned(),
                Shape::Vector => self.value(&format!("vector.extract {value}[{lane}] : {scalar} from {ty}")),
                Shape::Tensor => {
                    let lane = self.index(lane);
                    self.value(&format!("tensor.extract {value}[{lane}] : {ty}"))
                }
            };
            let (stored, index) = (self.cast(element, scalar, "f64"), self.index(self.outputs));
            let buffer = self.form.rule.definition.signature.parameters.len();
            self.body += &format!("memref.store {stored}, %b{buffer}[{index}] : {BUFFER}\n");
            self.outputs += 1;
        }
    }

    fn complex(&mut self, parts: &[Typed]) -> Typed {
        let ty = format!("complex<{}>", parts[0].1);
        (self.value(&format!("complex.create {}, {} : {ty}", parts[0].0, parts[1].0)), ty)
    }

    /// Writes the body, and gives the type of the operation.
    fn kernel(&mut self) -> String {
        let (operation, signature) = (self.form.operation, &self.form.rule.definition.signature);
        let (mut operands, mut results) = (Vec::new(), signature.result.to_vec());
        for (buffer, parameter) in signature.parameters.iter().enumerate() {
            if parameter.passing == Passing::Write {
                results.extend(parameter.members);
                continue;
            }
            let mut position = 0;
            for &member in parameter.members {
                let scalar = self.scalar(member);
                let parts: Vec<_> = (0..member.parts()).map(|_| self.read(buffer, &mut position, &scalar)).collect();
                operands.push(if member.kind == Kind::Complex { self.complex(&parts) } else { parts[0].clone() });
            }
        }
        // The rules for these take the parts one by one.
        if matches!(operation, "complex.mul" | "complex.div") && operands.len() == 4 {
            operands = operands.chunks(2).map(|parts| self.complex(parts)).collect();
        }
        let type_of = |&member: &Member| match member.kind {
            Kind::Complex => format!("complex<{}>", self.scalar(member)),
            _ => self.form.shaped(&self.scalar(member)),
        };
        let types = format!("({}) -> ({})", list(operands.iter().map(|(_, ty)| ty)), list(results.iter().map(type_of)));
        if matches!(operation, "arith.extf" | "arith.truncf") {
            // There and back again, since all numbers of a check have one precision.
            let ((value, ty), wide) =
                (&operands[0], self.form.shaped(if self.form.float() == "f64" { "f128" } else { "f64" }));
            let widened = self.value(&format!("arith.extf {value} : {ty} to {wide}"));
            self.body += &format!("%r:1 = arith.truncf {widened} : {wide} to {ty}\n");
        } else {
            let names = list(operands.iter().map(|(name, _)| name));
            self.body += &format!("%r:{} = \"{}\"({names}) : {types}\n", results.len(), operation.escape_default());
        }
        for (at, member) in results.into_iter().enumerate() {
            let (result, scalar) = (format!("%r#{at}"), self.scalar(member));
            if member.kind != Kind::Complex {
                self.write(&result, &scalar);
                continue;
            }
            for part in ["re", "im"] {
                let part = self.value(&format!("complex.{part} {result} : complex<{scalar}>"));
                self.write(&part, &scalar);
            }
        }
        types
    }
}
