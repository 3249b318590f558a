#![cfg(test)]

use autodiff::{autodiff_forward, autodiff_reverse};
use helper::{assert_gradient, both_modes, sample};

extern "C" {
    fn power(x: f64) -> f64;
    fn power_slope(x: f64) -> f64;
    fn length(x: *const f64, n: usize) -> f64;
    fn energy(x: *const f64, n: i32) -> f64;
    fn energy_gradient(x: *const f64, gradient: *mut f64, n: i32);
}

#[test]
fn requests_in_c_reach_other_files() {
    assert_eq!(unsafe { power_slope(2.0) }, 12.0);
    let (x, mut found) = (sample(5), [0.0; 5]);
    unsafe { energy_gradient(x.as_ptr(), found.as_mut_ptr(), 5) };
    assert_gradient(&|x| unsafe { energy(x.as_ptr(), 5) }, &x, &found);
}

both_modes!(rust_is_differentiated_through_all_three, 5, |x| unsafe {
    power(length(x.as_ptr(), x.len())).sin() * energy(x.as_ptr(), x.len() as i32)
});
