//! The speed-up of gradients on two OpenMP threads, beside that of the functions: `cargo bench --bench threads`.

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program};

const TOLERANCE: f64 = 1e-10;

fn row(line: &str) -> Result<String, String> {
    let (name, figures) = line.split_once(' ').unwrap_or_default();
    let numbers: Vec<f64> = figures.split(' ').filter_map(|word| word.parse().ok()).collect();
    let [function, gradient, function_on_two, gradient_on_two, difference] = numbers[..] else {
        return Err(format!("unexpected output: {line}"));
    };
    if difference.is_nan() || difference > TOLERANCE {
        return Err(format!("the gradient of {name} depends on the number of threads, by {difference}"));
    }
    let (own, ours) = (function / function_on_two, gradient / gradient_on_two);
    let (function, gradient, share) = (1e3 * function, 1e3 * gradient, 100.0 * ours / own);
    Ok(format!("| {name} | {function:.2} | {gradient:.2} | {own:.2} | {ours:.2} | {share:.0}% |"))
}

fn main() -> Result<(), String> {
    let printed = Program::from_c(include_str!("threads.c")).check(Level::O2, &Rules::builtin())?;
    println!("| Kernel | Function, ms | Gradient, ms | Speed-up of the function | Of the gradient | Ratio |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    printed.lines().try_for_each(|line| row(line).map(|row| println!("{row}")))
}
