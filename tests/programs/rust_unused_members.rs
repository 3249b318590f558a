// valgrind
// Members of the caller's that are cloned or formatted, and never used, have no type in the IR.
// may warn: spare bytes count as seeds
use std::fmt::Write;

unsafe extern "C" {
    fn __enzyme_autodiff(function: *const (), ...);
    fn __enzyme_fwddiff(function: *const (), ...);
}

#[derive(Clone, Debug, PartialEq)]
struct Tensor {
    name: String,
    shape: Vec<usize>,
    strides: Vec<i32>,
    bias: Vec<f64>,
    scales: Vec<f32>,
    data: Vec<f64>,
}

fn tensor(shape: [usize; 3], bias: f64, scale: f32, data: [f64; 2]) -> Tensor {
    let strides = shape.iter().map(|&extent| -(extent as i32)).collect();
    Tensor { name: "weights".into(), shape: shape.into(), strides, bias: vec![bias; 2], scales: vec![scale; 3], data: data.into() }
}

#[inline(never)]
fn square(x: &Tensor, y: &mut Tensor) {
    *y = Tensor { data: x.data.iter().map(|value| value * value).collect(), ..x.clone() };
}

#[inline(never)]
fn square_in_place(x: &mut Tensor) {
    *x = Tensor { data: x.data.iter().map(|value| value * value).collect(), ..x.clone() };
}

#[inline(never)]
fn square_into(x: &Tensor, y: &mut Tensor) {
    y.shape.copy_from_slice(&x.shape);
    y.strides.clone_from(&x.strides);
    y.bias.clone_from(&x.bias);
    y.scales.copy_from_slice(&x.scales);
    y.data.iter_mut().zip(&x.data).for_each(|(square, value)| *square = value * value);
}

#[inline(never)]
fn record(x: &Tensor, log: &mut Vec<Tensor>) {
    log.push(Tensor { name: format!("{} {}", x.name, log.len()), ..x.clone() });
    log[0].data[0] *= x.data[1];
    write!(log[0].name, " times {}", x.data[1]).unwrap();
    log[0].name.push('!');
}

/// Its last word looks like a small integer while the weight is zero.
#[derive(Clone, Copy)]
struct Sample {
    time: f64,
    id: u32,
    weight: f32,
}

#[inline(never)]
fn copy_samples(x: &(Vec<Sample>, f64), y: &mut (Vec<Sample>, f64)) {
    *y = (x.0.clone(), x.1 * x.1);
}

const SHAPE: [usize; 3] = [1, 0, 2];

macro_rules! check {
    ($function:ident) => {
        let (x, mut y) = (tensor(SHAPE, 0.0, 7.0, [1.0, 2.0]), tensor([2, 1, 1], 1.0, 1.0, [0.0; 2]));
        let (mut dx, mut dy) = (tensor(SHAPE, 0.0, 0.0, [0.0; 2]), tensor([2, 1, 1], 3.0, 5.0, [1.0; 2]));
        unsafe { __enzyme_autodiff($function as *const (), &x, &mut dx, &mut y, &mut dy) };
        assert_eq!((&dx, &dy), (&tensor(SHAPE, 3.0, 5.0, [2.0, 4.0]), &tensor(SHAPE, 0.0, 0.0, [0.0; 2])));
        unsafe { __enzyme_fwddiff($function as *const (), &x, &dx, &mut y, &mut dy) };
        assert_eq!(dy, tensor(SHAPE, 3.0, 5.0, [4.0, 16.0]));
    };
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    check!(square);
    check!(square_into);
    let (mut x, mut dx) = (tensor(SHAPE, 4.0, 0.0, [1.0, 2.0]), tensor(SHAPE, 3.0, 5.0, [1.0; 2]));
    unsafe { __enzyme_autodiff(square_in_place as *const (), &mut x, &mut dx) };
    assert_eq!(dx, tensor(SHAPE, 3.0, 5.0, [2.0, 4.0]));

    // Gradients add up, and the shadow's text has a block of its own.
    for _ in 0..2 {
        let (mut log, mut d_log) = (vec![x.clone()], vec![tensor(SHAPE, 0.0, 0.0, [1.0, 0.0])]);
        unsafe { __enzyme_autodiff(record as *const (), &x, &mut dx, &mut log, &mut d_log) };
        assert!(d_log[1].name == "weights 1" && d_log[1].name.as_ptr() != log[1].name.as_ptr());
        assert_eq!(d_log[0].name, "weights times 4!");
        let (mut y, mut dy) = (x.clone(), tensor(SHAPE, 1.0, 2.0, [0.0; 2]));
        unsafe { __enzyme_autodiff(square as *const (), &x, &mut dx, &mut y, &mut dy) };
    }
    assert_eq!(dx, tensor(SHAPE, 5.0, 9.0, [2.0, 6.0]));

    let [x, dx, mut y, mut dy] = [0.0, 1.0, 0.0, 0.0].map(|weight| (vec![Sample { time: 0.5, id: 3, weight }], 2.0f64));
    unsafe { __enzyme_fwddiff(copy_samples as *const (), &x, &dx, &mut y, &mut dy) };
    assert_eq!(dy.0[0].weight, 1.0);

    // The clone of an empty `Vec` has no block to free.
    let mut y = (Vec::<Sample>::with_capacity(8), 0.0f64);
    let mut dy = y.clone();
    unsafe { __enzyme_fwddiff(copy_samples as *const (), &x, &dx, &mut y, &mut dy) };
    assert_eq!(dy.1, 8.0);
    0
}
