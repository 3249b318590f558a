//! The speed-up of a gradient on two MPI ranks, beside that of the function.

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program};

/// The first rod's tape fits in the caches, and its messages weigh more. The second's goes through main memory.
const CELLS: [usize; 2] = [4_000, 40_000];
const ROUNDS: usize = 3;

/// The seconds of the function and of the gradient, and the gradient's squared norm.
fn measure(cells: usize, ranks: usize) -> Result<[f64; 3], String> {
    let text = format!("// ranks: {ranks}\n// flags: -DCELLS={cells}\n{}", include_str!("ranks.c"));
    let printed = Program::from_c(&text).check(Level::O2, &Rules::builtin())?;
    let line = printed.lines().find_map(|line| line.strip_prefix("result: ")).unwrap_or_default();
    let numbers: Vec<f64> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
    numbers.try_into().map_err(|_| format!("the program printed no result:\n{printed}"))
}

/// On one rank and on two, the least seconds of the function and of the gradient.
fn least_seconds(cells: usize) -> Result<[[f64; 2]; 2], String> {
    let mut least = [[f64::INFINITY; 2]; 2];
    for _ in 0..ROUNDS {
        let measured = [measure(cells, 1)?, measure(cells, 2)?];
        if (measured[0][2] / measured[1][2] - 1.0).abs() > 1e-10 {
            return Err("the gradient depends on the number of ranks".into());
        }
        for (least, measured) in least.iter_mut().zip(measured) {
            *least = [0, 1].map(|column| least[column].min(measured[column]));
        }
    }
    Ok(least)
}

fn main() -> Result<(), String> {
    println!("| Cells | Function, ms | Its speed-up | Gradient, ms | Its speed-up | Share of the function's |");
    println!("| ---: | ---: | ---: | ---: | ---: | ---: |");
    for cells in CELLS {
        let [one, two] = least_seconds(cells)?;
        let [(function, own), (gradient, gained)] = [0, 1].map(|column| (1e3 * one[column], one[column] / two[column]));
        let share = 100.0 * gained / own;
        println!("| {cells} | {function:.2} | {own:.2} | {gradient:.2} | {gained:.2} | {share:.0}% |");
    }
    Ok(())
}
