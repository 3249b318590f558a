//! The shadows of nalgebra's owned matrices and vectors.

use nalgebra::{ArrayStorage, Const, Dim, Matrix, RawStorage, VecStorage};

use crate::__private::{Flat, Hints, Mismatch, Outline, digest};
use crate::Differentiable;

type Fixed<T, const R: usize, const C: usize> = Matrix<T, Const<R>, Const<C>, ArrayStorage<T, R, C>>;

unsafe impl<T: Flat, const R: usize, const C: usize> Differentiable for Fixed<T, R, C> {
    const LAYOUT: u64 = <[[T; R]; C]>::LAYOUT;
    const HAS_POINTERS: bool = false;
    const FLOAT_BYTES: usize = T::FLOAT_BYTES;

    #[inline]
    fn compare(&self, shadow: &Self) -> Result<(), Mismatch> {
        self.data.0.compare(&shadow.data.0)
    }

    #[inline(always)]
    fn describe<H: Hints>(&self) {
        self.data.0.describe::<H>();
    }
}

unsafe impl<T: Flat, const R: usize, const C: usize> Flat for Fixed<T, R, C> {}

unsafe impl<T: Flat, R: Dim, C: Dim> Differentiable for Matrix<T, R, C, VecStorage<T, R, C>>
where
    VecStorage<T, R, C>: RawStorage<T, R, C>,
{
    const LAYOUT: u64 = digest(&[Outline::<Self>::LAYOUT, T::LAYOUT]);
    const HAS_POINTERS: bool = true;

    #[inline]
    fn compare(&self, shadow: &Self) -> Result<(), Mismatch> {
        Mismatch::unless_equal("the shape", self.shape(), shadow.shape())?;
        self.data.as_vec().compare(shadow.data.as_vec())
    }

    #[inline(always)]
    fn describe<H: Hints>(&self) {
        self.data.as_vec().describe::<H>();
    }
}
