#![cfg(test)]

use cblas_sys::{CblasNoTrans, CblasRowMajor, CblasTrans, cblas_ddot, cblas_dgemm};
use enzyme_rules_autodiff::{autodiff_forward, autodiff_reverse};
use helper::{assert_gradient, both_modes, sample};
use nalgebra::{DMatrix, DVector, Matrix3, UnitQuaternion, Vector3};
use ndarray::{Array1, Array2, Array3, ArrayView2, Axis, Zip, concatenate, s};

fn weighted<'a>(entries: impl IntoIterator<Item = &'a f64>) -> f64 {
    entries.into_iter().zip(1..).map(|(entry, rank)| entry.sin() / f64::from(rank)).sum()
}

both_modes!(
    /// A has zero or negative strides in turn, B is overwritten afterwards, and α, β and C vary too.
    matrixmultiply_with_any_strides, 26, |x| {
        let (mut b, mut c) = (x[6..18].to_vec(), x[18..].to_vec());
        for (first, down, across, beta) in [(0, 3, 1, x[1]), (5, -1, -2, 1.0), (2, 0, 1, x[2]), (0, 1, 1, 0.5)] {
            let a = x[first..].as_ptr();
            unsafe { matrixmultiply::dgemm(2, 3, 4, x[0], a, down, across, b.as_ptr(), 1, 3, beta, c.as_mut_ptr(), 4, 1) };
            b[..8].copy_from_slice(&c);
        }
        weighted(&c)
    }
);

both_modes!(cblas, 12, |x| {
    let mut gram = vec![0.0; 9];
    unsafe {
        let (a, c) = (x.as_ptr(), gram.as_mut_ptr());
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, 3, 3, 4, x[0], a, 4, a, 4, 0.0, c, 3);
        cblas_ddot(9, c, 1, a, 1)
    }
});

both_modes!(nalgebra_of_fixed_size, 12, |x| {
    let (matrix, vector) =
        (Matrix3::from_row_slice(&x[..9]) + Matrix3::identity() * 3.0, Vector3::from_row_slice(&x[9..]));
    (matrix.try_inverse().unwrap() * vector).cross(&vector).norm() + matrix.determinant()
});

both_modes!(
    /// From six rows and columns on, nalgebra calls matrixmultiply.
    nalgebra_products_and_factorisations, 42, |x| {
        let a = DMatrix::from_row_slice(6, 7, x);
        let gram = &a * a.transpose() + DMatrix::identity(6, 6);
        let right = DVector::from_row_slice(&x[..6]);
        weighted(&gram.clone().cholesky().unwrap().solve(&right)) + gram.lu().determinant().ln()
    }
);

both_modes!(ndarray_products_and_views, 20, |x| {
    let a = ArrayView2::from_shape((4, 5), x).unwrap();
    let hidden = (a.dot(&a.slice(s![..;-1, ..]).t()) + a.column(0)).mapv(f64::tanh);
    weighted(&hidden.sum_axis(Axis(0))) + hidden.dot(&a.column(1)).sum()
});

both_modes!(nalgebra_geometry_and_decompositions, 12, |x| {
    let turn = UnitQuaternion::from_scaled_axis(Vector3::from_row_slice(&x[..3]));
    let a = DMatrix::from_row_slice(4, 3, x);
    let spectrum = Matrix3::from_row_slice(&x[3..]).symmetric_part().symmetric_eigenvalues();
    weighted(&(turn * Vector3::x())) + weighted(&a.clone().qr().r()) + weighted(&spectrum) + a.singular_values()[0]
});

both_modes!(ndarray_reductions_and_loops, 24, |x| {
    let cube = Array3::from_shape_vec((2, 3, 4), x.to_vec()).unwrap();
    let mut rows = cube.mean_axis(Axis(1)).unwrap();
    Zip::from(rows.rows_mut()).for_each(|mut row| row /= row.mapv(f64::exp).sum());
    weighted(&concatenate![Axis(0), rows, rows.mapv(f64::cos)])
});

#[autodiff_reverse(image_reverse, Duplicated, Const, Duplicated)]
fn image(matrix: &DMatrix<f64>, vector: &DVector<f64>, out: &mut DVector<f64>) {
    out.copy_from(&(matrix * vector));
}

#[autodiff_reverse(length_reverse, Active, Active)]
fn length(vector: Vector3<f64>) -> f64 {
    vector.norm()
}

#[test]
fn nalgebra_as_arguments() {
    let (matrix, mut found) = (DMatrix::from_vec(2, 3, sample(6)), DMatrix::zeros(2, 3));
    let (vector, seed) = (DVector::from_vec(sample(3)), DVector::from_vec(sample(2)));
    image_reverse(&matrix, &mut found, &vector, &mut DVector::zeros(2), &mut seed.clone());
    assert_eq!(found, seed * vector.transpose());
    assert_eq!(length_reverse(Vector3::new(0.0, 4.0, 0.0), 1.0), (4.0, Vector3::y()));
}

#[autodiff_reverse(layer_reverse, Duplicated, Duplicated, Const, Active)]
fn layer(weights: &Array2<f32>, bias: &Array1<f64>, inputs: ArrayView2<'_, f32>) -> f64 {
    (inputs.dot(weights).mapv(f64::from) + bias).mapv(f64::sin).sum()
}

#[test]
fn ndarray_as_arguments() {
    let (weights, inputs) = (Array2::from_elem((3, 2), 0.25), Array2::from_elem((4, 3), 2.0));
    let (bias, mut by_weights, mut by_bias) = (sample(2), Array2::zeros((3, 2)), Array1::zeros(2));
    layer_reverse(&weights, &mut by_weights, &bias.clone().into(), &mut by_bias, inputs.view(), 1.0);
    assert_gradient(&|bias| layer(&weights, &bias.to_vec().into(), inputs.view()), &bias, &by_bias.to_vec());
    assert!(
        by_weights.indexed_iter().all(|((_, column), &slope)| (f64::from(slope) - 2.0 * by_bias[column]).abs() < 1e-5)
    );
}

#[test]
#[should_panic(expected = "`weights` has the strides [2, 1], but its shadow has [1, 3]")]
fn a_shadow_in_another_order_panics() {
    let (weights, mut transposed) = (Array2::zeros((3, 2)), Array2::zeros((2, 3)).reversed_axes());
    layer_reverse(&weights, &mut transposed, &Array1::zeros(2), &mut Array1::zeros(2), weights.t(), 1.0);
}
