use enzyme_rules::patterns;

patterns! {
    twice(x) => d(x);
    twice(x) => -d(x);
    parameter(x, x: Int) => 0;
    #[pattern(aliases = ["twicef"])]
    alias(x) => d(x);
    assignment(x, y: &mut Real) => { d(y) = d(x); d(y) = -d(x); }
}

fn main() {}
