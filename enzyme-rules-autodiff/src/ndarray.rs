//! The shadows of ndarray's owned arrays with a fixed number of axes.

use core::mem::ManuallyDrop;

use ndarray::{Array, Dim, Dimension};

use crate::__private::{Flat, Hints, Mismatch, Outline, digest};
use crate::Differentiable;

type Owned<T, const N: usize> = Array<T, Dim<[usize; N]>>;

/// All of an array's block, which slicing in place may have hidden in part, and the place of its first element.
#[inline(always)]
fn block<T, const N: usize>(array: &Owned<T, N>) -> (&[T], Option<usize>)
where
    Dim<[usize; N]>: Dimension,
{
    // The copy owns nothing but the block, which is never dropped here, and lives as long as the array.
    let (elements, first) = unsafe { core::ptr::read(array) }.into_raw_vec_and_offset();
    let elements = ManuallyDrop::new(elements);
    (unsafe { core::slice::from_raw_parts(elements.as_ptr(), elements.len()) }, first)
}

unsafe impl<T: Flat, const N: usize> Differentiable for Owned<T, N>
where
    Dim<[usize; N]>: Dimension,
{
    const LAYOUT: u64 = digest(&[Outline::<Self>::LAYOUT, T::LAYOUT]);
    const HAS_POINTERS: bool = true;

    #[inline]
    fn compare(&self, shadow: &Self) -> Result<(), Mismatch> {
        Mismatch::unless_equal("the shape", self.shape(), shadow.shape())?;
        Mismatch::unless_equal("the strides", self.strides(), shadow.strides())?;
        let [(own, own_first), (other, other_first)] = [self, shadow].map(block);
        Mismatch::unless_equal("a block of length", own.len(), other.len())?;
        Mismatch::unless_equal("its first element at", own_first, other_first)
    }

    #[inline(always)]
    fn describe<H: Hints>(&self) {
        // Nothing is read through this reference, and the index is out of range when the program runs.
        let index = H::any_index();
        if index < self.len() {
            unsafe { &*self.as_ptr().add(index) }.describe::<H>();
        }
    }
}
