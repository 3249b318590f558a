//! The signature and the values of a derivative, for each activity and kind of type.

use enzyme_rules_autodiff::{Differentiable, autodiff_forward, autodiff_reverse};

#[autodiff_reverse(reverse, Active, Active, Active)]
#[autodiff_reverse(reverse_only, ActiveOnly, Const, ActiveOnly)]
#[autodiff_reverse(reverse_wide, 2, Active, Active, Active)]
#[autodiff_forward(forward, Dual, Dual, Dual)]
#[autodiff_forward(forward_only, Const, Dual, DualOnly)]
#[autodiff_forward(forward_wide, 2, Dual, Dual, Dual)]
#[autodiff_forward(forward_wide_only, 3, Dual, Const, DualOnly)]
fn product(x: f64, y: f32) -> f64 {
    x * x * f64::from(y)
}

#[test]
fn numbers() {
    assert_eq!(reverse(3.0, 5.0, 2.0), (45.0, 60.0, 18.0));
    assert_eq!(reverse_only(3.0, 5.0, 1.0), 30.0);
    assert_eq!(reverse_wide(3.0, 5.0, [1.0, -2.0]), (45.0, [30.0, -60.0], [9.0, -18.0]));
    assert_eq!(forward(3.0, 1.0, 5.0, 2.0), (45.0, 48.0));
    assert_eq!(forward_only(3.0, 5.0, 1.0), 9.0);
    assert_eq!(forward_wide(3.0, 1.0, 0.0, 5.0, 0.0, 1.0), [45.0, 30.0, 9.0]);
    assert_eq!(forward_wide_only(3.0, 1.0, 2.0, 3.0, 5.0), [30.0, 60.0, 90.0]);
}

#[autodiff_reverse(scale_reverse, Duplicated, Active, Duplicated, Const)]
#[autodiff_reverse(scale_reverse_only, Duplicated, Const, DuplicatedOnly, Const)]
#[autodiff_reverse(scale_reverse_wide, 2, Duplicated, Const, Duplicated, Const)]
#[autodiff_forward(scale_forward, Dual, Const, Dual, Const)]
#[autodiff_forward(scale_forward_only, Const, Dual, DualOnly, Const)]
fn scale(x: &[f64], factor: f64, y: &mut [f64]) -> String {
    y.iter_mut().zip(x).for_each(|(y, x)| *y = factor * x * x);
    "x".repeat(x.len())
}

#[test]
fn outputs_behind_references() {
    let (x, mut dx, mut y, mut dy) = ([1.0, 2.0], [10.0, 10.0], [0.0; 2], [1.0, 2.0]);
    assert_eq!(scale_reverse(&x, &mut dx, 3.0, &mut y, &mut dy), ("xx".to_owned(), 9.0));
    assert_eq!((dx, y, dy), ([16.0, 34.0], [3.0, 12.0], [0.0; 2]));
    scale_reverse_only(&x, &mut dx, 3.0, &mut y, &mut [1.0, 0.0]);
    assert_eq!(dx, [22.0, 34.0]);

    let (mut first, mut second) = ([0.0; 2], [0.0; 2]);
    scale_reverse_wide(&x, &mut first, &mut second, 3.0, &mut y, &mut [1.0, 0.0], &mut [0.0, 1.0]);
    assert_eq!([first, second], [[6.0, 0.0], [0.0, 12.0]]);

    scale_forward(&x, &[1.0, -1.0], 2.0, &mut y, &mut dy);
    assert_eq!((y, dy), ([2.0, 8.0], [4.0, -8.0]));
    scale_forward_only(&x, 2.0, 1.0, &mut y, &mut dy);
    assert_eq!(dy, [1.0, 4.0]);
    assert_eq!(scale_reverse(&[], &mut [], 3.0, &mut [], &mut []), (String::new(), 0.0));
}

#[derive(Clone, Copy, Debug, PartialEq, Differentiable)]
struct Particle {
    id: u8,
    mass: f32,
    position: [f64; 2],
}

#[autodiff_reverse(moment_reverse, Active, Active, Active)]
#[autodiff_forward(moment_forward, Dual, Const, DualOnly)]
fn moment(particle: Particle, (a, b): (f32, f32)) -> [f64; 2] {
    particle.position.map(|x| x * f64::from(particle.mass * a * b))
}

#[test]
fn records_by_value() {
    let particle = Particle { id: 7, mass: 2.0, position: [3.0, 5.0] };
    let (value, by_particle, by_pair) = moment_reverse(particle, (1.0, 4.0), [1.0, 10.0]);
    assert_eq!((value, by_pair), ([24.0, 40.0], (424.0, 106.0)));
    assert_eq!(by_particle, Particle { id: 0, mass: 212.0, position: [8.0, 80.0] });
    assert_eq!(moment_forward(particle, Particle { id: 0, mass: 1.0, position: [0.0, 1.0] }, (1.0, 1.0)), [3.0, 7.0]);
}

#[autodiff_reverse(copy_reverse, Duplicated, Duplicated, Duplicated, Duplicated)]
#[allow(clippy::ptr_arg)]
fn copy(from: &[Particle], to: &mut [Particle], rows: &Vec<Vec<f32>>, last: &mut Box<[f32]>) {
    to.copy_from_slice(from);
    last.copy_from_slice(&rows[rows.len() - 1]);
}

#[test]
fn memory_that_is_only_copied_has_its_type_from_the_signature() {
    let (zero, seed) =
        (Particle { id: 0, mass: 0.0, position: [0.0; 2] }, Particle { id: 0, mass: 1.0, position: [2.0, 3.0] });
    let (mut by_from, mut by_rows) = ([zero; 3], vec![vec![0.0; 3]; 2]);
    let (mut last, mut last_seed): (Box<[f32]>, Box<[f32]>) = ([0.0; 3].into(), [1.0, 2.0, 3.0].into());
    let rows = vec![vec![5.0; 3]; 2];
    copy_reverse(
        &[seed; 3],
        &mut by_from,
        &mut [zero; 3],
        &mut [seed; 3],
        &rows,
        &mut by_rows,
        &mut last,
        &mut last_seed,
    );
    assert_eq!((by_from, by_rows), ([seed; 3], vec![vec![0.0; 3], vec![1.0, 2.0, 3.0]]));
    assert_eq!((&*last, &*last_seed), (&[5.0; 3][..], &[0.0; 3][..]));
}

#[derive(Clone, Copy, Differentiable)]
pub enum Kind {
    Linear,
    Square,
}

#[derive(Clone, Differentiable)]
pub struct Layer<T> {
    pub kind: Kind,
    pub weights: Vec<T>,
}

#[derive(Clone, Differentiable)]
pub struct Model {
    pub name: String,
    pub layers: Vec<Layer<f64>>,
}

impl Model {
    pub fn filled(value: f64) -> Model {
        let layers = [Kind::Linear, Kind::Square].map(|kind| Layer { kind, weights: vec![value; 2] });
        Model { name: "model".into(), layers: layers.into() }
    }

    #[autodiff_reverse(gradient, Duplicated, Const, Const, Active)]
    #[autodiff_reverse(by_input, Const, Active, Const, ActiveOnly)]
    pub fn predict(&self, input: f64, label: &str) -> f64 {
        let step = |x: f64, layer: &Layer<f64>| match layer.kind {
            Kind::Linear => layer.weights[0] * x + layer.weights[1],
            Kind::Square => layer.weights[0] * x * x + layer.weights[1],
        };
        self.layers.iter().fold(input, step) + label.len() as f64
    }

    #[autodiff_forward(decay_forward, Dual, Dual)]
    fn decay(&mut self, rate: f64) {
        self.layers.iter_mut().flat_map(|layer| &mut layer.weights).for_each(|weight| *weight *= rate);
    }
}

#[test]
fn methods_of_nested_structs() {
    let (mut model, mut shadow) = (Model::filled(2.0), Model::filled(0.0));
    assert_eq!(model.gradient(&mut shadow, 3.0, "ab", 1.0), 132.0);
    assert_eq!([&shadow.layers[0].weights, &shadow.layers[1].weights], [&[96.0, 32.0], &[64.0, 1.0]]);
    assert_eq!(model.by_input(3.0, "", 1.0), 64.0);
    model.decay_forward(&mut shadow, 0.5, 1.0);
    assert_eq!([&model.layers[1].weights, &shadow.layers[1].weights], [&[1.0, 1.0], &[34.0, 2.5]]);
}

#[autodiff_reverse(raw_reverse, Duplicated, Const, Const, Active)]
unsafe fn raw(x: *const f64, count: usize, weights: Vec<f64>) -> f64 {
    (0..count).map(|index| unsafe { *x.add(index) }.powi(2) * weights[index]).sum()
}

#[test]
fn raw_pointers_and_moved_constants() {
    let (x, mut dx) = ([1.0, 2.0], [0.0; 2]);
    assert_eq!(unsafe { raw_reverse(x.as_ptr(), dx.as_mut_ptr(), 2, vec![3.0, 4.0], 1.0) }, 19.0);
    assert_eq!(dx, [6.0, 16.0]);
}

#[autodiff_reverse(quartic_gradient, Duplicated, ActiveOnly)]
fn quartic(x: &[f64]) -> f64 {
    x.iter().product::<f64>().powi(2)
}

#[autodiff_forward(hessian_times, Dual, Dual)]
fn slopes(x: &[f64], gradient: &mut [f64]) {
    quartic_gradient(x, gradient, 1.0);
}

#[test]
fn a_derivative_can_be_differentiated() {
    let (mut gradient, mut column) = ([0.0; 2], [0.0; 2]);
    hessian_times(&[2.0, 3.0], &[1.0, 0.0], &mut gradient, &mut column);
    assert_eq!((gradient, column), ([36.0, 24.0], [18.0, 24.0]));
}

/// All that tells these derivatives apart comes from the macro's argument.
macro_rules! powers {
    ($($module:ident $power:literal),*) => {$(
        mod $module {
            #[enzyme_rules_autodiff::autodiff_forward(slope, Dual, DualOnly)]
            pub fn x(x: f64) -> f64 {
                x.powi($power)
            }
        }
    )*};
}

powers!(square 2, cube 3);

#[test]
fn functions_from_one_macro_stay_apart() {
    assert_eq!([square::slope(5.0, 1.0), cube::slope(5.0, 1.0)], [10.0, 75.0]);
}
