// aborts: a `Vec` needs more than the capacity of its shadow
unsafe extern "C" {
    fn __enzyme_fwddiff(function: *const (), ...);
}

#[inline(never)]
fn append(values: &mut Vec<f64>) {
    let first = values[0];
    (0..std::hint::black_box(3)).for_each(|step| values.push(first * f64::from(step)));
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let mut values = Vec::with_capacity(8);
    values.push(3.0);
    let mut shadow = values.clone();
    unsafe { __enzyme_fwddiff(append as *const (), &mut values, &mut shadow) };
    0
}
