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

#[enzyme_rules_autodiff::autodiff_reverse(c, Active, Const, Active)]
fn by_address(x: f64, kind: &u8) -> f64 {
    static SQUARE: u8 = 2;
    if std::ptr::eq(kind, &SQUARE) { x * x } else { x } // error: the address of the static `statics::by_address::SQUARE`
}

fn main() {
    _ = (a(1.0, 1.0), b(1.0, 1.0), c(1.0, &2, 1.0));
}
