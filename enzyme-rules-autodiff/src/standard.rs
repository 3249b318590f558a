//! The shadows of the standard library's types.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::offset_of;

use crate::__private::{Flat, Hints, Mismatch, Outline, Visitor, digest};
use crate::Differentiable;

macro_rules! numbers {
    ($float_bytes:literal: $($ty:ty),*) => {$(
        unsafe impl Differentiable for $ty {
            const LAYOUT: u64 = Outline::<Self>::LAYOUT;
            const HAS_POINTERS: bool = false;
            const FLOAT_BYTES: usize = $float_bytes;

            #[inline]
            fn compare(&self, _: &Self) -> Result<(), Mismatch> {
                Ok(())
            }

            #[inline(always)]
            fn describe<H: Hints>(&self) {
                H::holds(self, $float_bytes);
            }
        }

        unsafe impl Flat for $ty {}
    )*};
}

numbers!(8: f64);
numbers!(4: f32);
numbers!(0: i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, bool, ());

unsafe impl<T: Differentiable> Differentiable for [T] {
    const LAYOUT: u64 = T::LAYOUT;
    const HAS_POINTERS: bool = T::HAS_POINTERS;

    #[inline]
    fn compare(&self, shadow: &Self) -> Result<(), Mismatch> {
        Mismatch::unless_equal("length", self.len(), shadow.len())?;
        if T::HAS_POINTERS {
            for (index, (value, shadow)) in self.iter().zip(shadow).enumerate() {
                value.compare(shadow).map_err(|mismatch| mismatch.within(&format!("[{index}]")))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn make_room<const MAY_GROW: bool>(&self, shadow: &mut Self) {
        if T::HAS_POINTERS {
            self.iter().zip(shadow).for_each(|(value, shadow)| value.make_room::<MAY_GROW>(shadow));
        }
    }

    #[inline]
    fn visit<V: Visitor>(&mut self, visitor: &mut V) {
        if T::HAS_POINTERS {
            self.iter_mut().for_each(|element| element.visit(visitor));
        }
    }

    /// What holds of an unknown element holds of all.
    #[inline(always)]
    fn describe<H: Hints>(&self) {
        if let Some(element) = self.get(H::any_index()) {
            element.describe::<H>();
        }
    }
}

unsafe impl<T: Differentiable, const N: usize> Differentiable for [T; N] {
    const LAYOUT: u64 = digest(&[T::LAYOUT, N as u64]);
    const HAS_POINTERS: bool = T::HAS_POINTERS;
    const FLOAT_BYTES: usize = T::FLOAT_BYTES;

    #[inline]
    fn compare(&self, shadow: &Self) -> Result<(), Mismatch> {
        self.as_slice().compare(shadow)
    }

    #[inline]
    fn make_room<const MAY_GROW: bool>(&self, shadow: &mut Self) {
        self.as_slice().make_room::<MAY_GROW>(shadow);
    }

    #[inline]
    fn visit<V: Visitor>(&mut self, visitor: &mut V) {
        self.as_mut_slice().visit(visitor);
    }

    #[inline(always)]
    fn describe<H: Hints>(&self) {
        if T::FLOAT_BYTES == 0 { self.as_slice().describe::<H>() } else { H::holds(self, T::FLOAT_BYTES) }
    }
}

unsafe impl<T: Flat, const N: usize> Flat for [T; N] {}

/// Types that stand for what they own. A shared reference cannot be one: its shadow could not be written to.
macro_rules! pointers {
    ($([$($generics:tt)*] $ty:ty => $target:ty, |$value:pat_param, $shadow:pat_param| $room:block, |$own:ident, $visitor:ident| $visit:block)*) => {$(
        unsafe impl<$($generics)*> Differentiable for $ty {
            const LAYOUT: u64 = digest(&[Outline::<Self>::LAYOUT, <$target>::LAYOUT]);
            const HAS_POINTERS: bool = true;

            #[inline]
            fn compare(&self, shadow: &Self) -> Result<(), Mismatch> {
                <$target>::compare(self.as_ref(), shadow.as_ref())
            }

            #[inline]
            fn make_room<const MAY_GROW: bool>(&self, $shadow: &mut Self) {
                let $value = self;
                $room
            }

            #[inline]
            fn visit<V: Visitor>(&mut self, $visitor: &mut V) {
                let $own = self;
                $visit
            }

            #[inline(always)]
            fn describe<H: Hints>(&self) {
                <$target>::describe::<H>(self.as_ref());
            }
        }
    )*};
}

pointers! {
    [T: Differentiable] Vec<T> => [T], |value, shadow| {
        reserve_zeros::<_, MAY_GROW>(shadow, value.capacity());
        value.as_slice().make_room::<MAY_GROW>(shadow);
    }, |vector, visitor| {
        unsafe { vector.set_len(visitor.length(vector.len())) };
        vector.as_mut_slice().visit(visitor);
    }
    [T: Differentiable + ?Sized] Box<T> => T, |value, shadow| {
        T::make_room::<MAY_GROW>(value, shadow);
    }, |boxed, visitor| { T::visit(boxed, visitor) }
    [] String => [u8], |value, shadow| {
        // The text itself stays as it is.
        reserve_zeros::<_, MAY_GROW>(unsafe { shadow.as_mut_vec() }, value.capacity());
    }, |text, visitor| { visitor.text(unsafe { text.as_mut_vec() }) }
}

#[inline]
fn reserve_zeros<T, const MAY_GROW: bool>(shadow: &mut Vec<T>, capacity: usize) {
    let spare = capacity - shadow.len();
    if MAY_GROW {
        shadow.reserve_exact(spare);
        unsafe { shadow.spare_capacity_mut().as_mut_ptr().write_bytes(0, spare) };
    }
    assert!(shadow.capacity() >= capacity, "within a derivative, a shadow needs the capacity of its value");
}

unsafe impl<T: ?Sized> Differentiable for PhantomData<T> {
    const LAYOUT: u64 = 0;
    const HAS_POINTERS: bool = false;

    fn compare(&self, _: &Self) -> Result<(), Mismatch> {
        Ok(())
    }

    fn describe<H: Hints>(&self) {}
}

unsafe impl<T: ?Sized> Flat for PhantomData<T> {}

macro_rules! tuples {
    ($(($($member:ident $index:tt),*))*) => {$(
        unsafe impl<$($member: Differentiable),*> Differentiable for ($($member,)*) {
            const LAYOUT: u64 = digest(&[Outline::<Self>::LAYOUT, $(offset_of!(Self, $index) as u64, $member::LAYOUT),*]);
            const HAS_POINTERS: bool = $($member::HAS_POINTERS)||*;

            #[inline]
            fn compare(&self, shadow: &Self) -> Result<(), Mismatch> {
                $(self.$index.compare(&shadow.$index).map_err(|mismatch| mismatch.within(concat!(".", $index)))?;)*
                Ok(())
            }

            #[inline]
            fn make_room<const MAY_GROW: bool>(&self, shadow: &mut Self) {
                $(self.$index.make_room::<MAY_GROW>(&mut shadow.$index);)*
            }

            #[inline]
            fn visit<V: Visitor>(&mut self, visitor: &mut V) {
                $(self.$index.visit(visitor);)*
            }

            #[inline(always)]
            fn describe<Hint: Hints>(&self) {
                $(self.$index.describe::<Hint>();)*
            }
        }

        unsafe impl<$($member: Flat),*> Flat for ($($member,)*) {}
    )*};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
