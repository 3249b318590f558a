//! Calls of the helpers in `heirs.c`, which hand seeds from the caller's freed blocks to the new ones in their place.

use super::helper;
use crate::llvm::{Builder, Function, Type, Value};
use crate::rule::Helpers;

pub(crate) const HELPERS: Helpers = Helpers::new(include_str!("heirs.ll"));

#[derive(Clone, Copy)]
pub(crate) struct Traits {
    /// Whether a larger block takes all of its bytes for seeds.
    pub may_grow: bool,
    pub has_pointers: bool,
    /// Whether `malloc_usable_size` may be asked, though the size is given.
    pub is_from_malloc: bool,
}

/// The address of C's `Log`, in the tape's state.
#[derive(Clone, Copy)]
pub(crate) struct Log(pub Value);

impl Log {
    pub const WORDS: usize = 5;

    fn call(self, b: &Builder, name: &str, arguments: &[Value]) {
        b.call_symbol(&format!("enzyme.heirs.{name}"), b.module.void(), &[&[self.0], arguments].concat());
    }

    pub fn born(self, b: &Builder, shadow: Value, bytes: Value) {
        self.call(b, "born", &[shadow, bytes]);
    }

    /// The log makes the call in the end. Its arguments are the shadow and up to two integers.
    pub fn dead(self, b: &Builder, free: Function, arguments: &[Value], bytes: Option<Value>, traits: Traits) {
        let (module, word) = (b.module, b.module.int(64));
        let ty = module.void().function(&[module.pointer(), word, word]);
        let call = helper(module, &format!("enzyme.heirs.free.{}", free.name()), ty, |b, given| {
            let fit = |(&value, ty): (&Value, Type)| if ty.is_pointer() { value } else { b.resize(value, ty, false) };
            b.call(free, &given.iter().zip(free.ty().parameters()).map(fit).collect::<Vec<_>>());
            b.ret(None);
        });
        let words = [1, 2].map(|index| arguments.get(index).map_or(b.i64(0), |&it| b.resize(it, word, false)));
        let known = [
            arguments[0],
            bytes.unwrap_or(b.i64(0)),
            b.i64(
                i64::from(traits.may_grow)
                    | i64::from(traits.has_pointers) << 1
                    | i64::from(traits.is_from_malloc) << 2,
            ),
            call.value(),
        ];
        self.call(b, "dead", &[&known[..], &words].concat());
    }

    /// Takes the size of a block from its Fortran descriptor.
    pub fn described(self, b: &Builder, shadow: Value, descriptor: Value) {
        self.call(b, "described", &[shadow, descriptor]);
    }

    /// `place` is that of the pointer in the shadow of a `Vec`.
    pub fn reserving(self, b: &Builder, place: Value, element: u64) {
        self.call(b, "reserving", &[place, b.i64(element as i64)]);
    }

    /// `places` are those of the first pointer, in the shadow and in the program's memory. `link` is C's `Link`.
    pub fn overwriting(self, b: &Builder, places: [Value; 2], count: Value, stride: u64, link: Value) {
        self.call(b, "overwriting", &[places[0], places[1], count, b.i64(stride as i64), link]);
    }

    /// Comes between the sweeps.
    pub fn bequeath(self, b: &Builder) {
        self.call(b, "bequeath", &[]);
    }

    /// Tapes with the same shadow `argument` hand their blocks on to one another.
    pub fn suspend(self, b: &Builder, argument: Value) {
        self.bequeath(b);
        self.call(b, "suspend", &[argument]);
    }

    pub fn resume(self, b: &Builder) {
        self.call(b, "resume", &[]);
    }

    /// Comes after the reverse sweep.
    pub fn deliver(self, b: &Builder) {
        self.call(b, "deliver", &[]);
    }

    pub fn release(self, b: &Builder) {
        self.call(b, "release", &[]);
    }
}
