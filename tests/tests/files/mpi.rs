//! What MPI's rules can refuse only at run time, their helpers, and the example.

use std::fs;

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program};
use libtest_mimic::{Failed, Trial};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// A name, the number of ranks, the message, and a program's functions with `void request(void)` among them.
const STOPS: &[(&str, u32, &str, &str)] = &[
    (
        "a_derived_datatype",
        1,
        "`MPI_Bcast`: a derived or packed datatype is not supported",
        "MPI_Datatype pair;
         void f(double *x) { MPI_Bcast(x, 1, pair, 0, WORLD); }
         void request(void) {
             MPI_Type_contiguous(2, MPI_DOUBLE, &pair), MPI_Type_commit(&pair);
             __enzyme_autodiff((void *)f, (double[2]){0}, (double[2]){0});
         }",
    ),
    (
        "bytes_chosen_at_run_time",
        1,
        "MPI_BYTE may hold active values",
        "double f(double x, MPI_Datatype type) { MPI_Bcast(&x, 8, type, 0, WORLD); return x; }
         void request(void) { __enzyme_fwddiff((void *)f, 1.0, 1.0, enzyme_const, MPI_BYTE); }",
    ),
    (
        "a_maximum_whose_halves_are_on_two_ranks",
        2,
        "a reduction operation other than MPI_SUM",
        "void gives(double x) { MPI_Reduce(&x, NULL, 1, MPI_DOUBLE, MPI_MAX, 1, WORLD); }
         double takes(void) { double x = 0, y; MPI_Reduce(&x, &y, 1, MPI_DOUBLE, MPI_MAX, 1, WORLD); return y; }
         void request(void) { rank ? __enzyme_autodiff((void *)takes) : __enzyme_autodiff((void *)gives, 1.0); }",
    ),
    (
        "a_receive_that_outlives_the_function",
        1,
        "`MPI_Irecv`: the request is still pending",
        "MPI_Request pending;
         void f(double *x) { MPI_Irecv(x, 1, MPI_DOUBLE, 0, 0, WORLD, &pending); }
         void request(void) { __enzyme_fwddiff((void *)f, (double[1]){0}, (double[1]){0}); }",
    ),
];

pub fn trials() -> Vec<Trial> {
    let stops = STOPS.iter().map(|&(name, ranks, message, code)| {
        let main = "int main(void) { start(), request(), MPI_Finalize(); }";
        let text = format!("// ranks: {ranks}\n// aborts: {message}\n#include \"check_mpi.h\"\n{code}\n{main}\n");
        Trial::test(format!("mpi::stops_at_{name}"), move || {
            Ok(Program::from_c(&text).check(Level::O0, &Rules::builtin()).map(drop)?)
        })
    });
    let others = [
        Trial::test("mpi::a_second_derivative_is_refused", a_second_derivative_is_refused),
        Trial::test("mpi::the_heat_example_has_the_serial_gradient", the_heat_example_has_the_serial_gradient),
    ];
    stops.chain(others).collect()
}

fn a_second_derivative_is_refused() -> Result<(), Failed> {
    let text = "// ranks: 1\n#include \"check_mpi.h\"
        double f(double x) { MPI_Bcast(&x, 1, MPI_DOUBLE, 0, WORLD); return x * x; }
        double slope(double x) { return __enzyme_autodiff((void *)f, x); }
        int main(void) { __enzyme_fwddiff((void *)slope, 1.0, 1.0); }";
    let error = Program::from_c(text).lower(Level::O0, &Rules::builtin())?.err().ok_or("it is accepted")?.to_string();
    assert!(error.contains("differentiating a derivative that uses MPI is not supported"), "{error}");
    Ok(())
}

fn the_heat_example_has_the_serial_gradient() -> Result<(), Failed> {
    let text = fs::read_to_string(format!("{ROOT}/examples/heat_mpi/heat.c"))?;
    for ranks in [1, 2, 4] {
        let printed = Program::from_c(&format!("// ranks: {ranks}\n{text}")).check(Level::O2, &Rules::builtin())?;
        assert!(printed.contains(&format!("ranks: {ranks}\n")) && printed.contains("agrees"), "{printed}");
    }
    Ok(())
}
