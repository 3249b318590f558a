use enzyme_rules::patterns;

patterns! {
    of_integer(x, n: Int) => n * d(x) + d(n);
    of_expression(x) => d(x * x);
    of_result(x) => d(x) + d(ret);
    of_marked(x, #[zero] y) => d(x) + d(y);
    integer_result(x) -> (Real, Int) => (d(x), d(x));
    not_written(x, y) => { d(y) = d(x); d(x) + d(y) }
}

fn main() {}
