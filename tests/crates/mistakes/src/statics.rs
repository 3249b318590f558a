use std::cell::Cell;

thread_local!(static SCALE: Cell<f64> = const { Cell::new(1.0) });

#[enzyme_rules_autodiff::autodiff_reverse(a, Active, Active)]
fn local(x: f64) -> f64 {
    static mut FACTOR: f64 = 1.0;
    x * unsafe { FACTOR } // error: the static `statics::local::FACTOR` can change
}

#[enzyme_rules_autodiff::autodiff_reverse(b, Active, Active)] // error: the thread-local variable `statics::SCALE`
fn per_thread(x: f64) -> f64 {
    x * SCALE.get()
}

fn main() {
    _ = (a(1.0, 1.0), b(1.0, 1.0));
}
