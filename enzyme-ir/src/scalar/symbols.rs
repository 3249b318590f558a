//! The names under which one mathematical function appears, and how targets pass complex numbers.

use crate::rule::{Precision, Type};

/// Every spelling of the function `name`.
pub(super) fn family(name: &str) -> Vec<String> {
    let mut symbols: Vec<_> =
        ["", "f", "l", "f16", "f32", "f64", "f128"].iter().map(|suffix| format!("{name}{suffix}")).collect();
    symbols.push(format!("llvm.{name}"));
    // glibc before 2.31, under -ffinite-math-only.
    symbols.extend(["", "f", "l"].map(|suffix| format!("__{name}{suffix}_finite")));
    // CUDA's libdevice.
    symbols.extend([format!("__nv_{name}"), format!("__nv_{name}f"), format!("__nv_fast_{name}f")]);
    // libpgmath, the run-time library of classic Flang: fast, precise or relaxed; single or double; one lane.
    symbols.extend(["fs", "fd", "ps", "pd", "rs", "rd"].map(|variant| format!("__{variant}_{name}_1")));
    symbols.push(format!("mlir.math.{name}"));
    symbols
}

/// Whether the symbol stands for something other than a call of a C function.
pub fn is_operation(symbol: &str) -> bool {
    symbol.starts_with("llvm.") || symbol.starts_with("mlir.")
}

/// An empty triple stands for the host.
fn architecture(triple: &str) -> &str {
    match triple.split('-').next() {
        None | Some("") => std::env::consts::ARCH,
        Some("arm64" | "arm64e") => "aarch64",
        Some(name) => name,
    }
}

pub(super) fn is_cuda(triple: &str) -> bool {
    triple.starts_with("nvptx")
}

/// What C appends to a function's name for this precision.
pub fn suffix(precision: Precision, triple: &str) -> &'static str {
    match precision {
        Precision::Half | Precision::Brain | Precision::Single => "f",
        Precision::Double => "",
        Precision::Quad if architecture(triple) == "x86_64" => "f128",
        Precision::Extended | Precision::Quad => "l",
    }
}

/// The types in which clang passes and returns a complex number on this target, while there are
/// registers left. A pointer is to a copy in memory (`byval`, or `sret` for the result).
pub(super) fn lower_complex(part: &Type, triple: &str) -> Option<(Vec<Type>, Type)> {
    let pair = Type::Struct(vec![part.clone(), part.clone()]);
    let packed = Type::Vector(Box::new(part.clone()), 2);
    Some(match (architecture(triple), part.precision()?) {
        ("aarch64", _) => (vec![Type::Array(Box::new(part.clone()), 2)], pair),
        _ if triple.contains("windows") => return None,
        ("x86_64", Precision::Half | Precision::Brain | Precision::Single) => (vec![packed.clone()], packed),
        ("x86_64", Precision::Double) => (vec![part.clone(), part.clone()], pair),
        ("x86_64", Precision::Extended) => (vec![Type::Pointer], pair),
        ("x86_64", Precision::Quad) => (vec![Type::Pointer], Type::Pointer),
        _ => return None,
    })
}

/// How many vector registers carry arguments, where running out of them changes the IR of a call.
pub(super) fn float_registers(triple: &str) -> usize {
    if architecture(triple) == "x86_64" { 8 } else { usize::MAX }
}
