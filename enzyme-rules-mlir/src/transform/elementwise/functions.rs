//! The functions that formulas call: an operation where MLIR has one, and otherwise the C library's.

use enzyme_rules::Rules;
use enzyme_rules::rule::RuleError;

use crate::ir::{Builder, Op, Value};
use crate::mlir::Type;
use crate::prepare::has_body;

/// The functions whose operation in `math` has the same name.
const REAL: &str = "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 \
                    log1p sqrt cbrt erf erfc fma copysign floor ceil trunc round";
const COMPLEX: &str = "sin cos tan tanh exp log sqrt pow";

pub fn real_operation(name: &str) -> Option<String> {
    let renamed = match name {
        "fabs" => "math.absf",
        "pow" => "math.powf",
        "powi" => "math.fpowi",
        "rint" | "nearbyint" => "math.roundeven",
        "minnum" => "arith.minnumf",
        "maxnum" => "arith.maxnumf",
        "fmod" => "arith.remf",
        _ => return REAL.split_whitespace().any(|known| known == name).then(|| format!("math.{name}")),
    };
    Some(renamed.to_owned())
}

/// For a name of `<complex.h>`.
pub fn complex_operation(name: &str) -> Option<String> {
    let name = name.strip_prefix('c')?;
    COMPLEX.split(' ').any(|known| known == name).then(|| format!("complex.{name}"))
}

/// Calls a function of scalars on each element of the arguments, and declares it if the module does not.
pub fn call(builder: &mut Builder, symbol: &str, arguments: &[Value], result: Type) -> Result<Value, RuleError> {
    let scalars = builder.types(arguments).into_iter().map(|ty| if ty.is_array() { ty.element() } else { ty });
    let signature = builder.context.function(&scalars.collect::<Vec<_>>(), &[result]);
    let is_added = |op: &&Op| op.attribute("sym_name").and_then(|name| name.as_name()).as_deref() == Some(symbol);
    let present = builder.symbols.get(symbol).copied();
    let declared = match (present, builder.additions.iter().find(is_added)) {
        (Some(function), _) => function.attribute("function_type"),
        (_, Some(function)) => function.attribute("function_type"),
        (None, None) => {
            builder.add_function(symbol, signature, None);
            Some(signature.as_attribute())
        }
    };
    // A body under a name of the C library need not compute what the formula means by it.
    let is_shadowed = present.is_some_and(has_body) && Rules::builtin().find(symbol).is_some();
    if declared != Some(signature.as_attribute()) || is_shadowed {
        return Err(RuleError::new(format!(
            "the derivative calls the external function `{symbol}` as `{signature}`, but the module has another \
             symbol of that name; rename it"
        )));
    }
    let callee = [("callee", builder.context.symbol(symbol))];
    Ok(builder
        .map_elements(arguments, result, |builder, scalars| builder.pure_with("func.call", scalars, &callee, result)))
}
