//! OpenMP programs under ThreadSanitizer, where their adjoints are atomic, and the example of docs/parallel.md.

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program, clang, run};
use libtest_mimic::{Failed, Trial};

/// Archer, which comes with libomp, tells ThreadSanitizer how OpenMP orders the threads.
fn has_no_race(program: &str) -> Result<(), Failed> {
    let archer = run(clang().arg("-print-file-name=libarcher.so"))?;
    let watched = format!(
        "// flags: -fsanitize=thread -Xclang -disable-llvm-passes\n// libs: -fsanitize=thread\n{program}\n\
         const char *__tsan_default_options(void) {{ return \"ignore_noninstrumented_modules=1\"; }}\n\
         __attribute__((constructor)) static void watch(void) {{ setenv(\"OMP_TOOL_LIBRARIES\", {:?}, 1); }}\n",
        archer.trim()
    );
    Ok(Program::from_c(&watched).check(Level::O0, &Rules::builtin()).map(drop)?)
}

/// Shadows that two threads are given are the caller's race, which shows that the derivatives are watched.
fn race_is_found() -> Result<(), Failed> {
    let program = "// flags: -fopenmp\n// libs: -fopenmp\n// aborts: data race\n#include \"check_threads.h\"\n\
         static double square(const double *x) { return *x * *x; }\n\
         int main(void) {\n double x = 3, dx = 0;\n#pragma omp parallel num_threads(2)\n __enzyme_autodiff(square, &x, &dx);\n}";
    has_no_race(program)
}

/// Whether the plan has an atomic adjoint for a loop with this schedule and this body.
fn has_atomics(schedule: &str, body: &str) -> Result<bool, Failed> {
    let program = Program::from_c(&format!(
        "// flags: -fopenmp\n#include \"check.h\"\nvoid f(double *x, double *y, int n, double gain) {{\n\
         #pragma omp parallel for schedule({schedule})\nfor (int i = 1; i < n; i++) {body};\n}}\n\
         void g(double *x, double *dx, double *y, double *dy, int n) {{ __enzyme_autodiff(f, x, dx, y, dy, n, 2.0); }}"
    ));
    let lowered = program.lower(Level::O0, &Rules::builtin())??;
    Ok(lowered.plans.concat().contains("atomic"))
}

fn atomics_are_only_where_threads_can_meet() -> Result<(), Failed> {
    let cases = [
        ("static", "y[i] = gain * x[i] * x[i]", false),
        ("static, 4", "y[i] += x[2 * i] * x[2 * i + 1]", false),
        ("dynamic", "y[i] = sin(x[i - 1])", false),
        ("static", "y[i] = x[i] * x[i - 1]", true),
        ("dynamic", "y[i] = x[2 * i] * x[2 * i + 2]", true),
        ("static", "y[i] = x[i / 2]", true),
        // The two arguments may overlap.
        ("static", "{ double t = x[i] * y[i]; y[n + i] = t; }", true),
    ];
    for (schedule, body, wanted) in cases {
        if has_atomics(schedule, body)? != wanted {
            return Err(format!("`{body}` with a {schedule} schedule must have atomics: {wanted}").into());
        }
    }
    Ok(())
}

fn example_prints_what_it_says() -> Result<(), Failed> {
    let page = include_str!("../../../docs/parallel.md");
    let text = page.split("```c\n").nth(1).and_then(|block| block.split("```").next()).ok_or("no example")?;
    let (_, promised) = text.split_once("// prints ").ok_or("no promise")?;
    let program = Program::from_c(&format!("// flags: -fopenmp\n// libs: -fopenmp\n{text}"));
    let printed = program.check(Level::O2, &Rules::builtin())?;
    if printed.lines().next() == promised.lines().next() { Ok(()) } else { Err(printed.into()) }
}

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("omp_races::loops", || has_no_race(include_str!("../../programs/omp_loops.c"))),
        Trial::test("omp_races::clauses", || has_no_race(include_str!("../../programs/omp_clauses.c"))),
        Trial::test("omp_races::found", race_is_found),
        Trial::test("omp_atomics", atomics_are_only_where_threads_can_meet),
        Trial::test("omp_manual", example_prints_what_it_says),
    ]
}
