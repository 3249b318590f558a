//! What only the expansions of the macros need. It may change in any release.
//!
//! The foreign functions here are defined nowhere. Only the copy of a crate that is compiled for
//! differentiation calls them, and the build script replaces each call.

#![allow(missing_docs, clippy::missing_safety_doc)]

use alloc::format;
use alloc::string::String;
use alloc::vec::{self, Vec};
use core::fmt::Debug;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;

use crate::Differentiable;

unsafe extern "C-unwind" {
    pub fn __enzyme_autodiff(function: *const (), ...);
    pub fn __enzyme_fwddiff(function: *const (), ...);
}

unsafe extern "C" {
    pub static enzyme_const: i32;
    pub static enzyme_dup: i32;
    pub static enzyme_dupnoneed: i32;
    pub static enzyme_width: i32;

    /// Announces a request. Bit k of `fixed` says that the pointers behind parameter k must stay as they are.
    pub fn enzyme_rules_announce(id: u64, function: *const (), layout: u64, fixed: u64);

    fn enzyme_rules_any_index() -> usize;
    fn __enzyme_double(start: *const (), bytes: usize);
    fn __enzyme_float(start: *const (), bytes: usize);
    fn __enzyme_integer(start: *const (), bytes: usize);
}

/// Whatever names the foreign functions is generic over this, so that no ordinary build has code for it.
pub trait Hints {
    fn any_index() -> usize;

    /// `size` is that of each float, or 0 for integers.
    fn holds<T>(value: &T, size: usize);
}

pub struct Requested<T = ()>(PhantomData<T>);

impl<U> Hints for Requested<U> {
    #[inline(always)]
    fn any_index() -> usize {
        unsafe { enzyme_rules_any_index() }
    }

    #[inline(always)]
    fn holds<T>(value: &T, size: usize) {
        let (start, bytes) = (core::ptr::from_ref(value).cast(), size_of::<T>());
        match size {
            _ if bytes == 0 => {}
            8 => unsafe { __enzyme_double(start, bytes) },
            4 => unsafe { __enzyme_float(start, bytes) },
            _ => unsafe { __enzyme_integer(start, bytes) },
        }
    }
}

/// Holds no pointer, and may be all zeros.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot carry a derivative by value",
    label = "this is not made of numbers alone",
    note = "pass it by reference; in place of such a result, write to a `&mut` parameter"
)]
pub unsafe trait Flat: Differentiable + Sized {}

#[inline(always)]
pub fn is_flat<T: Flat>() {}

/// A reference to it is an address alone. A macro sees that a reference has a length only if it sees the brackets.
#[diagnostic::on_unimplemented(
    message = "a slice that has a shadow must be written as one",
    label = "this stands for `{Self}`",
    note = "write `&[T]` or `&mut [T]`; an alias for the element `T` is fine"
)]
pub trait Thin {}

#[diagnostic::do_not_recommend]
impl<T> Thin for T {}

#[inline(always)]
pub fn is_thin<T: Thin + ?Sized>() {}

#[inline(always)]
pub fn zero<T: Flat>() -> ManuallyDrop<T> {
    unsafe { core::mem::zeroed() }
}

/// How a shadow differs from its value.
pub struct Mismatch {
    path: String,
    difference: String,
}

impl Mismatch {
    #[inline]
    pub(crate) fn unless_equal<T: PartialEq + Debug>(what: &str, value: T, shadow: T) -> Result<(), Mismatch> {
        if value == shadow { Ok(()) } else { Err(Mismatch::new(what, &value, &shadow)) }
    }

    #[cold]
    #[inline]
    fn new(what: &str, value: &dyn Debug, shadow: &dyn Debug) -> Mismatch {
        Mismatch { path: String::new(), difference: format!("has {what} {value:?}, but its shadow has {shadow:?}") }
    }

    /// The same, as seen from what holds it in this field or at this index.
    #[cold]
    #[inline]
    pub fn within(self, step: &str) -> Mismatch {
        Mismatch { path: format!("{step}{}", self.path), ..self }
    }
}

#[inline]
#[track_caller]
pub fn check_shadow<T: Differentiable + ?Sized>(name: &str, value: &T, shadow: &T) {
    if let Err(Mismatch { path, difference }) = value.compare(shadow) {
        panic!("`{name}{path}` {difference}");
    }
}

pub unsafe trait Visitor {
    /// The length that a `Vec` is to have. So many of its elements must be valid.
    #[inline]
    fn length(&mut self, length: usize) -> usize {
        length
    }

    /// The bytes of a `String`, which must not be made invalid.
    #[inline]
    fn text(&mut self, _bytes: &mut [u8]) {}
}

/// The lengths of a shadow's vectors. They follow the value's, but a gradient has the shape of the input.
pub struct Lengths(Vec<usize>);

struct Restorer(vec::IntoIter<usize>);

impl Lengths {
    #[inline]
    pub fn of<T: Differentiable + ?Sized>(shadow: &mut T) -> Lengths {
        let mut lengths = Lengths(Vec::new());
        shadow.visit(&mut lengths);
        lengths
    }

    /// Only a derivative may have changed that shadow since. It frees and moves none of its blocks.
    #[inline]
    pub unsafe fn restore<T: Differentiable + ?Sized>(self, shadow: &mut T) {
        shadow.visit(&mut Restorer(self.0.into_iter()));
    }
}

unsafe impl Visitor for Lengths {
    #[inline]
    fn length(&mut self, length: usize) -> usize {
        self.0.push(length);
        length
    }
}

unsafe impl Visitor for Restorer {
    #[inline]
    fn length(&mut self, length: usize) -> usize {
        self.0.next().unwrap_or(length)
    }
}

/// A shadow that a derivative writes to, as bytes. Its strings are valid again when this is dropped.
/// It has no bound, which would report a type without a shadow a second time, at the attribute.
pub struct Lent<'a, T: ?Sized>(pub &'a mut T, fn(&mut T, &mut Mender));

#[inline]
pub fn lend<T: Differentiable + ?Sized>(shadow: &mut T) -> Lent<'_, T> {
    Lent(shadow, T::visit)
}

struct Mender;

unsafe impl Visitor for Mender {
    fn text(&mut self, bytes: &mut [u8]) {
        if str::from_utf8(bytes).is_err() {
            bytes.fill(b'?');
        }
    }
}

impl<T: ?Sized> Drop for Lent<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.1(self.0, &mut Mender);
    }
}

/// Empty slices may share an address, which a derivative would take for a value that is its own shadow.
#[inline(always)]
pub fn shadow_address<T: ?Sized>(value: *const T, shadow: *const T, bytes: usize) -> *const () {
    let is_shared = bytes == 0 && core::ptr::addr_eq(value, shadow);
    if is_shared { shadow.cast::<()>().wrapping_byte_add(4096) } else { shadow.cast() }
}

#[inline(always)]
pub fn place<T>(slot: &mut T) -> *mut () {
    core::ptr::from_mut(slot).cast()
}

#[inline(always)]
pub unsafe fn take<T>(places: *const *mut (), index: usize) -> T {
    unsafe { places.add(index).read().cast::<T>().read() }
}

#[inline(always)]
pub unsafe fn put<T>(places: *const *mut (), index: usize, value: T) {
    unsafe { places.add(index).read().cast::<T>().write(value) }
}

/// FNV-1a, over words.
pub const fn digest(words: &[u64]) -> u64 {
    let (mut hash, mut index) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while index < words.len() {
        hash = (hash ^ words[index]).wrapping_mul(0x100_0000_01b3);
        index += 1;
    }
    hash
}

/// `Outline::<T>::LAYOUT` digests size and alignment, or through [`Unsized`] is 0 for a type that has none.
pub struct Outline<T: ?Sized>(PhantomData<T>);

impl<T> Outline<T> {
    pub const LAYOUT: u64 = digest(&[size_of::<T>() as u64, align_of::<T>() as u64]);
}

pub trait Unsized {
    const LAYOUT: u64 = 0;
}

impl<T: ?Sized> Unsized for Outline<T> {}
