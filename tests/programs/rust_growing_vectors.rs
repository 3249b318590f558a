// valgrind
// The spare capacity of a shadow's `Vec` holds no seeds, whether the function stays within it or not.
use std::hint::black_box;

unsafe extern "C" {
    fn __enzyme_autodiff(function: *const (), ...);
    fn __enzyme_fwddiff(function: *const (), ...);
}

/// With numbers left over beyond its end.
fn roomy<T: Clone>(elements: &[T], filler: T, capacity: usize) -> Vec<T> {
    let mut all = black_box(vec![filler; capacity]);
    all.clear();
    all.extend_from_slice(elements);
    all
}

struct Run {
    state: f64,
    trace: Vec<f64>,
}

#[inline(never)]
fn doubled(run: &mut Run) {
    for _ in 0..4 {
        run.state *= 2.0;
        run.trace.push(run.state);
    }
}

#[inline(never)]
fn refilled(run: &mut Run) {
    let state = run.state;
    run.trace.clear();
    (1..=black_box(3)).for_each(|step| run.trace.push(state * f64::from(step)));
}

#[inline(never)]
fn extended(points: &mut Vec<(f32, [f32; 2])>, more: &Vec<f32>) {
    points.extend(more.iter().map(|&value| (value * value, [value; 2])));
    points[0].0 *= points[points.len() - 1].0;
}

#[inline(never)]
fn stacked(rows: &mut Vec<Vec<f64>>) {
    let last = rows[0].iter().map(|value| value * value).collect();
    rows.push(last);
    let corner = rows[1][0];
    rows[0].push(corner);
    rows[0][1] *= corner;
}

#[inline(never)]
fn overwritten(row: &Vec<f64>, rows: &mut Vec<Vec<f64>>) {
    for old in rows {
        old.clear();
        old.extend_from_slice(row);
    }
}

/// Both variants keep their `Vec` in one place, and only one grows.
enum Series {
    Points(Vec<[f64; 4]>),
    Values(Vec<f64>),
}

#[inline(never)]
fn changed(series: &mut Series) {
    match series {
        Series::Points(all) => all.push([all[0][0]; 4]),
        Series::Values(all) => all[0] *= all.pop().unwrap(),
    }
}

/// The capacity of `Nodal` lies over a float and a pointer.
enum Field {
    Uniform(f64),
    Nodal(Vec<f64>),
    Sparse { at: Vec<usize>, values: Vec<f64> },
}

#[inline(never)]
fn refined(field: &mut Field) {
    match field {
        Field::Uniform(value) => *value *= *value,
        Field::Nodal(all) => all.push(all[0] * all[1]),
        Field::Sparse { at, values } => {
            at.push(1);
            values.push(values[0]);
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    for capacity in [2, 3, 8] {
        let run = |state: f64, trace: [f64; 2]| Run { state, trace: roomy(&trace, 0.5, capacity) };
        let (mut x, mut dx) = (run(1.0, [0.0; 2]), run(1.0, [3.0, 5.0]));
        unsafe { __enzyme_autodiff(doubled as *const (), &mut x, &mut dx) };
        assert_eq!((dx.state, &dx.trace[..]), (16.0, &[3.0, 5.0, 0.0, 0.0, 0.0, 0.0][..]));

        let (mut x, mut dx) = (run(1.0, [0.0; 2]), run(1.0, [3.0, 5.0]));
        unsafe { __enzyme_fwddiff(doubled as *const (), &mut x, &mut dx) };
        assert_eq!(dx.trace, [3.0, 5.0, 2.0, 4.0, 8.0, 16.0]);

        let (mut x, mut dx) = (run(1.0, [0.0; 2]), run(0.0, [3.0, 5.0]));
        unsafe { __enzyme_autodiff(refilled as *const (), &mut x, &mut dx) };
        assert_eq!((dx.state, &dx.trace[..]), (13.0, &[0.0; 3][..]));

        let points = |first: f32| roomy(&[(first, [0.0f32; 2])], (0.5, [0.5; 2]), capacity);
        let (mut x, mut dx, more, mut d_more) = (points(2.0), points(1.0), vec![5.0f32, 3.0], vec![0.0f32; 2]);
        unsafe { __enzyme_autodiff(extended as *const (), &mut x, &mut dx, &more, &mut d_more) };
        assert_eq!((dx[0].0, &d_more[..]), (9.0, &[0.0, 12.0][..]));

        let rows = |row: [f64; 2]| vec![roomy(&row, 0.5, capacity)];
        let (mut x, mut dx) = (rows([2.0, 3.0]), rows([0.0, 1.0]));
        unsafe { __enzyme_autodiff(stacked as *const (), &mut x, &mut dx) };
        assert_eq!(dx, [vec![12.0, 4.0, 0.0], vec![0.0; 2]]);

        let (row, mut d_row, mut x, mut dx) = (vec![2.0; 3], vec![0.0; 3], rows([0.0; 2]), rows([1.0, 2.0]));
        unsafe { __enzyme_autodiff(overwritten as *const (), &row, &mut d_row, &mut x, &mut dx) };
        assert_eq!(d_row, [1.0, 2.0, 0.0]);

        let [mut x, mut dx] = [[2.0, 3.0], [1.0, 0.0]].map(|all| Series::Values(roomy(&all, 0.5, capacity)));
        unsafe { __enzyme_autodiff(changed as *const (), &mut x, &mut dx) };
        assert!(matches!(dx, Series::Values(all) if all == [3.0]));

        let [mut x, mut dx] = [[2.0, 3.0], [1.0, 0.0]].map(|all| Field::Nodal(roomy(&all, 0.5, capacity)));
        unsafe { __enzyme_fwddiff(refined as *const (), &mut x, &mut dx) };
        assert!(matches!(dx, Field::Nodal(all) if all == [1.0, 0.0, 3.0] && black_box(all.capacity()) >= 3));
    }
    0
}
