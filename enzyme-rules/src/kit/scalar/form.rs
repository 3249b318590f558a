//! The forms in which a rule is tried: a symbol, a precision and a number of SIMD lanes.

use std::fmt;

use enzyme_ir::scalar::{Kind, Member, Passing, is_operation, suffix};

use super::Subject;
use crate::inkwell::intrinsics::Intrinsic;
use crate::rule::Precision;

const LANES: usize = 4;

#[derive(Clone)]
pub(super) struct Form {
    pub symbol: String,
    pub precision: Precision,
    /// 1 for scalars.
    pub lanes: usize,
    /// Whether only `Lanes` are vectors.
    reduces: bool,
    /// The same function in double precision, whose finite differences are better.
    in_double: Option<String>,
}

/// One number that the function reads or writes.
pub(super) struct Number {
    pub name: String,
    /// The index of its argument; one past the last for the result.
    pub argument: usize,
    pub is_float: bool,
    /// For an input, its position in a point. None for what the rule says is overwritten unread.
    pub coordinate: Option<usize>,
    /// Its lane, if all lanes share one coordinate.
    pub lane: usize,
    pub precision: Precision,
}

pub(super) fn point_length(inputs: &[Number]) -> usize {
    inputs.iter().rev().find_map(|input| input.coordinate).map_or(0, |last| last + 1)
}

impl Form {
    pub fn exact(subject: &Subject, symbol: &str, precision: Precision) -> Form {
        let reduces = subject.arguments.iter().flat_map(|it| &it.members).any(|member| member.kind == Kind::Lanes);
        Form { symbol: symbol.to_owned(), precision, lanes: if reduces { LANES } else { 1 }, reduces, in_double: None }
    }

    pub fn with_lanes(self, lanes: usize) -> Form {
        Form { lanes, ..self }
    }

    pub fn reference(&self) -> Option<Form> {
        Some(Form { symbol: self.in_double.clone()?, precision: Precision::Double, in_double: None, ..*self })
    }

    pub fn lanes_of(&self, member: Member) -> usize {
        let is_scalar =
            member.kind != Kind::Lanes && self.reduces || member.kind == Kind::Int && self.symbol == "llvm.powi";
        if is_scalar { 1 } else { self.lanes }
    }

    pub fn precision_of(&self, member: Member) -> Precision {
        member.part_type(self.precision).precision().unwrap_or(Precision::Double)
    }

    /// What the function may read, in the order of the kernel's buffers. That includes what it writes through
    /// pointers, so that a rule cannot overlook that the old contents matter.
    pub fn inputs(&self, subject: &Subject) -> Vec<Number> {
        let mut numbers = Vec::new();
        for (index, argument) in subject.arguments.iter().enumerate() {
            let (first, is_written) = (numbers.len(), argument.passing == Passing::Write);
            if !(is_written && is_operation(&self.symbol)) {
                self.add_numbers(&mut numbers, &argument.name, index, &argument.members);
            }
            numbers[first..].iter_mut().filter(|_| is_written).for_each(|number| number.coordinate = None);
        }
        numbers
    }

    /// The result, and then what the function writes.
    pub fn outputs(&self, subject: &Subject) -> Vec<Number> {
        let mut numbers = Vec::new();
        self.add_numbers(&mut numbers, "ret", subject.arguments.len(), &subject.result);
        for (index, argument) in subject.arguments.iter().enumerate() {
            if matches!(argument.passing, Passing::Write | Passing::Update) {
                self.add_numbers(&mut numbers, &format!("new({})", argument.name), index, &argument.members);
            }
        }
        numbers
    }

    fn add_numbers(&self, numbers: &mut Vec<Number>, name: &str, argument: usize, members: &[Member]) {
        for (position, &member) in members.iter().enumerate().filter(|(_, member)| member.kind != Kind::Text) {
            let name = if members.len() > 1 { format!("{name}.{position}") } else { name.to_owned() };
            let names = match (member.kind, self.lanes_of(member)) {
                (Kind::Complex, _) => vec![format!("re({name})"), format!("im({name})")],
                (_, 1) => vec![name],
                (_, lanes) => (0..lanes).map(|lane| format!("{name}[{lane}]")).collect(),
            };
            let first = point_length(numbers);
            let is_spread = matches!(member.kind, Kind::Real | Kind::Int);
            numbers.extend(names.into_iter().enumerate().map(|(part, name)| Number {
                name,
                argument,
                is_float: member.kind != Kind::Int,
                coordinate: Some(if is_spread { first } else { first + part }),
                lane: if is_spread { part } else { 0 },
                precision: self.precision_of(member),
            }));
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (symbol, ty) = (&self.symbol, super::abi::float_name(self.precision));
        if self.lanes > 1 { write!(f, "`{symbol}` (<{} x {ty}>)", self.lanes) } else { write!(f, "`{symbol}` ({ty})") }
    }
}

/// Whether every machine has it, in every precision. LLVM exits if it finds no library function for `llvm.sincospi`.
fn is_portable_intrinsic(symbol: &str) -> bool {
    let target = symbol.split('.').nth(1).unwrap_or_default();
    !["x86", "aarch64", "arm", "nvvm", "amdgcn", "riscv", "ppc", "wasm"].contains(&target)
        && symbol != "llvm.sincospi"
        && Intrinsic::find(symbol).is_some()
}

/// The forms of a rule that may exist on this machine.
pub(super) fn defaults(subject: &Subject, families: &[&str], symbols: &[&str]) -> Vec<Form> {
    use Precision::{Double, Extended, Half, Quad, Single};
    let long_double = match std::env::consts::ARCH {
        "x86_64" => Extended,
        _ if cfg!(target_vendor = "apple") => Double,
        _ => Quad,
    };
    let form = |symbol: &str, precision, in_double: &str| Form {
        in_double: (precision < Double).then(|| in_double.to_owned()),
        ..Form::exact(subject, symbol, precision)
    };
    let mut members = subject.arguments.iter().flat_map(|argument| &argument.members).chain(&subject.result);
    let is_open = members.any(|member| !matches!(member.kind, Kind::Int | Kind::Text) && member.bits.is_none());
    let precisions = if is_open { &[Double, Single, long_double][..] } else { &[Double] };

    let mut forms = Vec::new();
    for family in families {
        forms.extend(precisions.iter().map(|&it| form(&format!("{family}{}", suffix(it, "")), it, family)));
    }
    forms.extend(
        symbols
            .first()
            .filter(|first| families.is_empty() && !first.starts_with("llvm."))
            .map(|first| form(first, Double, first)),
    );
    let of_llvm = families.iter().map(|family| format!("llvm.{family}")).chain(symbols.iter().map(|&it| it.to_owned()));
    for symbol in of_llvm.filter(|symbol| symbol.starts_with("llvm.instruction.") || is_portable_intrinsic(symbol)) {
        // The kernel's own conversions from and to double are the casts under test.
        let is_cast = matches!(symbol.as_str(), "llvm.instruction.fpext" | "llvm.instruction.fptrunc");
        forms.extend((!is_cast).then(|| form(&symbol, Double, &symbol)));
        // LLVM cannot compile every conversion to an integer from these, nor `llvm.modf` in half precision.
        if !matches!(subject.result[..], [Member { kind: Kind::Int, .. }]) {
            forms.extend((symbol != "llvm.modf").then(|| form(&symbol, Half, &symbol)));
            forms.push(form(&symbol, Single, &symbol).with_lanes(LANES));
        }
    }
    forms
}
