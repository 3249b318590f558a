use enzyme_rules_autodiff::{Differentiable, autodiff_reverse};

/// Only a crate that looks at its surroundings can differ between the two compilations.
const COUNT: usize = if option_env!("ENZYME_RULES_INNER").is_some() { 2 } else { 1 };

#[derive(Differentiable)]
struct Rows(Vec<[f64; COUNT]>);

#[autodiff_reverse(a, Duplicated, Active)] // error: laid out differently
fn first(rows: &Rows) -> f64 {
    rows.0[0][0]
}

fn main() {
    a(&Rows(vec![[1.0; COUNT]]), &mut Rows(vec![[0.0; COUNT]]), 1.0);
}
