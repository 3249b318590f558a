//! The speed-up of a gradient on two MPI ranks, beside that of the function.

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program};

const ROUNDS: usize = 3;

/// The seconds of the function and of the gradient, and the gradient's squared norm.
fn measure(ranks: usize) -> Result<[f64; 3], String> {
    let text = format!("// ranks: {ranks}\n{}", include_str!("ranks.c"));
    let printed = Program::from_c(&text).check(Level::O2, &Rules::builtin())?;
    let line = printed.lines().find_map(|line| line.strip_prefix("result: ")).unwrap_or_default();
    let numbers: Vec<f64> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
    numbers.try_into().map_err(|_| format!("the program printed no result:\n{printed}"))
}

fn main() -> Result<(), String> {
    let mut least = [[f64::INFINITY; 2]; 2];
    for _ in 0..ROUNDS {
        let measured = [measure(1)?, measure(2)?];
        if (measured[0][2] / measured[1][2] - 1.0).abs() > 1e-10 {
            return Err("the gradient depends on the number of ranks".into());
        }
        for (least, measured) in least.iter_mut().zip(measured) {
            *least = [0, 1].map(|column| least[column].min(measured[column]));
        }
    }
    let speed_ups = [0, 1].map(|column| least[0][column] / least[1][column]);
    println!("| | 1 rank, ms | 2 ranks, ms | Speed-up |\n| --- | ---: | ---: | ---: |");
    for (column, name) in ["Function", "Gradient"].into_iter().enumerate() {
        let [one, two] = least.map(|seconds| 1e3 * seconds[column]);
        println!("| {name} | {one:.2} | {two:.2} | {:.2} |", speed_ups[column]);
    }
    println!("\nThe gradient's speed-up is {:.0}% of the function's.", 100.0 * speed_ups[1] / speed_ups[0]);
    Ok(())
}
