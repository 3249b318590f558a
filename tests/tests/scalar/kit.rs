//! The kit finds wrong rules, and says what is wrong with them.

use enzyme_rules::kit::ScalarCheck;
use enzyme_rules::patterns;

patterns! {
    #[pattern(symbol = "cos")]
    wrong_sign(x) => sin(x) * d(x);

    #[pattern(symbol = "pow")]
    missing_term(x, y) => y * pow(x, y - 1) * d(x) + 0 * d(y);

    #[pattern(symbol = "cabs")]
    missing_conjugate(z: Complex) -> Real => re(z * d(z)) / ret;

    #[pattern(symbol = "cexp")]
    missing_conjugate_in_reverse(z: Complex) => { adj(z) += ret * adj(ret); ret * d(z) }

    #[pattern(symbol = "hypot")]
    falsely_zero(x, #[zero] y) => x / ret * d(x);

    #[pattern(symbol = "hypot", overrides)]
    wrong_when_alone(x, y) => (if active(y) { x } else { y }) / ret * d(x) + y / ret * d(y);

    #[pattern(symbol = "exp2")]
    short_constant(x) => 0.693147 * ret * d(x);

    #[pattern(symbol = "asin")]
    gives_nan(x) => d(x) / sqrt(x * x - 1);

    #[pattern(symbol = "fabs")]
    right(x) => copysign(1, x) * d(x);

    nowhere_to_be_found(x) => d(x);

    add_to(x, sum: &mut Real) => { d(sum) = d(x); }
}

#[track_caller]
fn expect_failure(check: ScalarCheck, parts: &[&str]) {
    let message = check.run().unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_failure_names_the_argument_the_point_and_both_numbers() {
    expect_failure(
        ScalarCheck::new(wrong_sign).at([0.5]),
        &[
            "`wrong_sign`",
            "of ret by x",
            "at x = 0.5",
            "forward mode gives 0.479425538",
            "differences give -0.479425538",
        ],
    );
}

#[test]
fn it_catches_a_missing_term() {
    expect_failure(ScalarCheck::new(missing_term), &["by y is wrong"]);
    expect_failure(ScalarCheck::new(falsely_zero), &["by y is wrong"]);
    extern "C" fn real_add_to(x: f64, sum: &mut f64) {
        *sum += x;
    }
    expect_failure(ScalarCheck::new(add_to).function("add_to", real_add_to as _), &["of new(sum) by sum is wrong"]);
}

#[test]
fn it_catches_a_missing_conjugate() {
    expect_failure(ScalarCheck::new(missing_conjugate), &["by im(z) is wrong"]);
    expect_failure(ScalarCheck::new(missing_conjugate_in_reverse), &["reverse mode gives"]);
}

#[test]
fn it_tries_each_argument_alone() {
    expect_failure(ScalarCheck::new(wrong_when_alone), &["with x active"]);
}

#[test]
fn it_catches_six_right_digits_and_nan() {
    expect_failure(ScalarCheck::new(short_constant), &["by x is wrong"]);
    expect_failure(ScalarCheck::new(gives_nan), &["gives NaN"]);
}

#[test]
fn it_never_passes_without_comparing() {
    expect_failure(ScalarCheck::new(nowhere_to_be_found), &["cannot be checked", "nowhere_to_be_found", ".function("]);
    expect_failure(ScalarCheck::new(right).at([0.0]), &["not finite and smooth"]);
    expect_failure(ScalarCheck::new(right).at([1.0, 2.0]), &["must have length 1"]);
    let report = ScalarCheck::new(right).at([-1.5]).run().unwrap();
    assert_eq!((report.symbols, report.comparisons), (vec!["`fabs` (double)".to_owned()], 11));
}

#[test]
fn it_catches_a_wrong_second_derivative() {
    // The slope is right to twelve digits, but a staircase.
    patterns! { stepped(x) => floor(1e13 * x) / 5e12 * d(x); }
    extern "C" fn square(x: f64) -> f64 {
        x * x
    }
    let failure = ScalarCheck::new(stepped).function("stepped", square as *const ()).run().unwrap_err();
    assert!(failure.to_string().contains("the second derivative by x and x is wrong"), "{failure}");
}
