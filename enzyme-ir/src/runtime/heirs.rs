//! Calls of the helpers in `heirs.c`, which hand seeds from the caller's freed blocks to the new ones in their place.

use crate::llvm::{Builder, Value};
use crate::rule::Helpers;

pub(crate) const HELPERS: Helpers = Helpers::new(include_str!("heirs.ll"));

/// The address of C's `Log`, in the tape's state.
#[derive(Clone, Copy)]
pub(crate) struct Log(pub Value);

impl Log {
    pub const WORDS: usize = 4;

    fn call(self, b: &Builder, name: &str, arguments: &[Value]) {
        b.call_symbol(&format!("enzyme.heirs.{name}"), b.module.void(), &[&[self.0], arguments].concat());
    }

    pub fn born(self, b: &Builder, shadow: Value, bytes: Value) {
        self.call(b, "born", &[shadow, bytes]);
    }

    pub fn dead(self, b: &Builder, shadow: Value, bytes: Option<Value>, may_grow: bool) {
        self.call(b, "dead", &[shadow, bytes.unwrap_or(b.i64(0)), b.i64(may_grow.into())]);
    }

    /// Takes the size of a block from its Fortran descriptor.
    pub fn described(self, b: &Builder, shadow: Value, descriptor: Value) {
        self.call(b, "described", &[shadow, descriptor]);
    }

    /// `places` are those of the first pointer, in the shadow and in the program's memory. `link` is C's `Link`.
    pub fn overwriting(self, b: &Builder, places: [Value; 2], count: Value, stride: u64, link: Value) {
        self.call(b, "overwriting", &[places[0], places[1], count, b.i64(stride as i64), link]);
    }

    /// Comes between the sweeps.
    pub fn bequeath(self, b: &Builder) {
        self.call(b, "bequeath", &[]);
    }

    /// Comes after the reverse sweep.
    pub fn deliver(self, b: &Builder) {
        self.call(b, "deliver", &[]);
    }

    pub fn release(self, b: &Builder) {
        self.call(b, "release", &[]);
    }
}
