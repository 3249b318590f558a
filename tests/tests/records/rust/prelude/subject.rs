type Real = f64;
type Single = f32;

#[inline(always)]
fn real(constant: f64) -> Real {
    constant
}

#[inline(always)]
fn value(number: Real) -> f64 {
    number
}

#[inline(always)]
fn narrow(number: Real) -> Single {
    number as f32
}

#[inline(always)]
fn wide(number: Single) -> Real {
    number as f64
}

#[repr(C)]
struct Tangent(f64, f64);

unsafe extern "C" {
    fn __enzyme_fwddiff(function: *const (), ...) -> Tangent;
    fn __enzyme_autodiff(function: *const (), ...) -> f64;
    safe static enzyme_primal_return: i32;
    safe static length: i32;
    static mut inputs: [f64; INPUTS];
    static mut d_inputs: [f64; INPUTS];
    static mut outputs: [f64; OUTPUTS];
    static mut d_outputs: [f64; OUTPUTS];
}
