//! Differentiates a few lines of IR.

use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{Error, Jit, JitOptions, LowerOptions, Rules, lower_requests, parse_module};

/// `@f` takes the doubles `%x` and `%y` and returns the `%r` that `body` defines.
pub fn function(declarations: &str, body: &str) -> String {
    format!("{declarations}\ndefine double @f(double %x, double %y) {{\n{body}\nret double %r\n}}\n")
}

/// `%r = symbol(%x)`, or `symbol(%x, %y)`.
pub fn call_of(symbol: &str, arity: usize) -> String {
    let arguments = ["double %x", "double %y"][..arity].join(", ");
    function(
        &format!("declare double @{symbol}({arguments})"),
        &format!("%r = call double @{symbol}({arguments}) nobuiltin"),
    )
}

/// Adds `@forward` and `@reverse`, which give the derivative of `@f` by x. If y is active, its tangent is zero.
fn with_requests(text: &str, y_is_active: bool) -> String {
    let (forward_y, reverse_y) = match y_is_active {
        true => ("ptr @enzyme_dup, double %y, double 0.0", "ptr @enzyme_out, double %y"),
        false => ("ptr @enzyme_const, double %y", "ptr @enzyme_const, double %y"),
    };
    format!(
        "{text}
        @enzyme_const = external global i32
        @enzyme_dup = external global i32
        @enzyme_out = external global i32
        declare double @__enzyme_fwddiff(...)
        declare double @__enzyme_autodiff(...)
        define double @forward(double %x, double %y) {{
          %d = call double (...) @__enzyme_fwddiff(ptr @f, double %x, double 1.0, {forward_y})
          ret double %d
        }}
        define double @reverse(double %x, double %y) {{
          %d = call double (...) @__enzyme_autodiff(ptr @f, double %x, {reverse_y})
          ret double %d
        }}"
    )
}

/// The module with both derivatives, as text.
pub fn lowered(rules: &Rules, text: &str, y_is_active: bool) -> Result<String, Error> {
    let context = Context::create();
    let module = parse_module(&context, with_requests(text, y_is_active).as_bytes(), "test.ll")?;
    lower_requests(&module, rules, &LowerOptions::default())?;
    Ok(module.print_to_string().to_string())
}

pub struct Slope(Jit);

impl Slope {
    pub fn new(rules: &Rules, text: &str, y_is_active: bool) -> Slope {
        let text = lowered(rules, text, y_is_active).unwrap_or_else(|error| panic!("{error}"));
        let context = Context::create();
        let module = parse_module(&context, text.as_bytes(), "test.ll").unwrap();
        Slope(Jit::new(&module, &JitOptions::default()).unwrap())
    }

    /// The derivative by x, in forward and in reverse mode.
    pub fn at(&self, x: f64, y: f64) -> [f64; 2] {
        ["forward", "reverse"]
            .map(|name| unsafe { self.0.function::<unsafe extern "C" fn(f64, f64) -> f64>(name).unwrap()(x, y) })
    }

    #[track_caller]
    pub fn expect(&self, [x, y]: [f64; 2], expected: f64) {
        let found = self.at(x, y);
        let is_close = |found: &f64| *found == expected || (found / expected - 1.0).abs() < 1e-14;
        assert!(found.iter().all(is_close), "at ({x}, {y}): {found:?}, not {expected}");
    }
}
