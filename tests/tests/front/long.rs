//! A very long function is prepared by other passes than the rest.

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program};

#[test]
fn a_function_of_hundreds_of_loops() {
    let line = |i: usize| match i % 3 {
        0 => "for (int k = 0; k < n; k++) a = 0.9 * a + 0.01 * x[k];".to_owned(),
        1 => format!("for (int k = 0; k < n; k++) {{ if (x[k] > 1) break; a += 0.01 * sin(a + x[{}]); }}", i % 6),
        _ => format!("if (x[{}] > 0) for (int k = 1; k < n; k++) a *= 1 + 0.01 * x[k] * x[k - 1];", i % 5),
    };
    let body: String = (0..720).map(line).collect();
    let source = format!(
        "#include \"check.h\"
        static double f(double *x, int n) {{ double a = x[0]; {body} return a; }}
        int main(void) {{ CHECK_REVERSE(f) }}"
    );
    Program::from_c(&source).check(Level::O0, &Rules::builtin()).unwrap();
}

/// Each arm leaves values for the reverse sweep, which are too many to give phis where the arms meet.
#[test]
fn a_switch_of_hundreds_of_arms() {
    let arm = |i: usize| format!("case {i}: a = sin(a * x[{}]) * b + 0.01 * {i}; break;", i % 6);
    let arms: String = (0..600).map(arm).collect();
    let source = format!(
        "#include \"check.h\"
        static double f(double *x, int n) {{
            double a = x[0], b = x[1];
            switch (n * 71) {{ {arms} }}
            for (int k = 0; k < n; k++) switch (k * 97) {{ {arms} }}
            return a;
        }}
        int main(void) {{ CHECK_REVERSE(f) }}"
    );
    Program::from_c(&source).check(Level::O0, &Rules::builtin()).unwrap();
}
