//! Each option changes what a program does, whether a marker or `LowerOptions` sets it.

use enzyme_rules::{LowerOptions, Rules};
use enzyme_rules_tests::{Level, Program};

/// `code` passes only with the option, whose marker goes where it says `OPTION`.
#[track_caller]
fn check(code: &str, marker: &str, set: impl Fn(&mut LowerOptions)) {
    let program = |marker: &str| Program::from_c(&format!("#include \"check.h\"\n{}", code.replace("OPTION", marker)));
    let run = |program: Program| program.check(Level::Debug, &Rules::builtin());
    assert!(run(program("")).is_err(), "it passes without the option");
    run(program(&format!("{marker},"))).unwrap();
    run(program("").with_options(set)).unwrap();
}

#[test]
fn strong_zero() {
    let code = "
        static double root(double x, double y) { return x + pow(y, 0.25); }
        int main(void) { EXPECT(__enzyme_fwddiff(root, OPTION 1.0, 1.0, 0.0, 0.0), 1); }";
    check(code, "enzyme_strong_zero", |options| options.strong_zero = true);
}

#[test]
fn a_strong_zero_keeps_its_own_slope() {
    let code = "#include \"check.h\"
        static double well(double x) { double r = x * x - 4; return r * r; }
        static double slope(double x) { return __enzyme_autodiff(well, enzyme_strong_zero, x); }
        int main(void) { EXPECT(__enzyme_fwddiff(slope, 2.0, 1.0), 32); }";
    Program::from_c(code).check(Level::O0, &Rules::builtin()).unwrap();
}

#[test]
fn runtime_activity() {
    let code = "
        static double product(double *x, double *y) { return *x * *y; }
        double x = 2, dx = 1, y = 3;
        int main(void) { EXPECT(__enzyme_fwddiff(product, OPTION &x, &dx, &y, &y), 3); }";
    check(code, "enzyme_runtime_activity", |options| options.runtime_activity = true);
}

#[test]
fn deferred_errors() {
    let code = "
        static double partly(double x) { if (x < 0) __asm__(\"nop\" : \"+r\"(x)); return x * x; }
        int main(void) { EXPECT(__enzyme_autodiff(partly, OPTION 3.0), 6); }";
    check(code, "enzyme_deferred_errors", |options| options.deferred_errors = true);
}

#[test]
fn nan_check_names_the_line() {
    let code = "// aborts: program.c:5
        static double length(double x) {
            double square = x * x;
            double root = pow(square, 0.25);
            return 2 * root;
        }
        int main(void) { __enzyme_fwddiff(length, OPTION 0.0, 1.0); }";
    check(code, "enzyme_nan_check", |options| options.nan_check = true);
}
