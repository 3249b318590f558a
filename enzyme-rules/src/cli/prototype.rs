//! The C declaration of a named derivative.

use enzyme_ir::__private::{Entry, Shape};

use crate::Mode;

/// What C or C++ keeps for itself, and another language may use for a parameter.
const RESERVED: &str = "alignas alignof and asm auto bitand bitor bool break case catch char class compl complex concept \
    const consteval constexpr constinit continue decltype default delete do double else enum errno explicit export extern \
    false float for friend goto I if inline int linux long mutable namespace new noexcept not nullptr operator or private \
    protected public register requires restrict return short signed sizeof static struct switch template this throw true \
    try typedef typeid typename typeof union unix unsigned using virtual void volatile while xor";

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|each| each.is_ascii_alphanumeric() || each == '_')
        && !RESERVED.split(' ').any(|word| word == name)
}

/// `ns::f(double)` gives `ns_f`.
pub(super) fn identifier_from(name: &str) -> String {
    let words =
        name.split('(').next().unwrap_or_default().split(|each: char| !each.is_ascii_alphanumeric() && each != '_');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

pub(super) fn declaration(entry: &Entry<'_>) -> String {
    let declared = |shape: &Shape, name: &str| {
        let ty = shape.spelled();
        format!("{ty}{}{name}", if ty.ends_with('*') { "" } else { " " })
    };
    let (mut names, mut parameters) = (Vec::new(), Vec::new());
    for (name, shape) in entry.parameters() {
        let mut name = identifier_from(&name);
        if !is_identifier(&name) {
            name.insert_str(0, "arg_");
        }
        while names.contains(&name) {
            name.push('_');
        }
        parameters.push(declared(&shape, &name));
        names.push(name);
    }
    format!("{}({});", declared(&entry.signature.result, entry.name), parameters.join(", "))
}

pub(super) fn header(entry: &Entry<'_>, function: &str) -> String {
    let (declaration, function) = (declaration(entry), identifier_from(function));
    let meaning = match entry.mode {
        Some(Mode::Forward) => {
            "Each d_ parameter holds the tangent of the one before it,\n   \
             and gets that of memory which is written. Any d_result gets the tangent of the result."
        }
        _ => {
            "The gradient is added to the d_ parameters: zero them first.\n   \
             For memory that is written, d_ holds the seed on entry. A result that is a float has the seed 1."
        }
    };
    let include = if declaration.contains("bool ") { "#include <stdbool.h>\n\n" } else { "" };
    format!(
        "/* Written by enzyme-rules diff. */\n\n{include}#ifdef __cplusplus\nextern \"C\"\n#endif\n\
         /* Runs {function} and returns what it returns. {meaning} */\n{declaration}\n"
    )
}
