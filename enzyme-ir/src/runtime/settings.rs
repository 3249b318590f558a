//! The options of a request that concern all code emitted for it.
//!
//! While a derivative is being built its functions carry them as attributes, so any code that has
//! a builder can obey them.

use crate::llvm::{Attribute, Builder, Function, Place};
use crate::request::Request;

#[derive(Clone, Copy)]
pub(crate) enum Setting {
    StrictMath,
    Allocate,
    Free,
    Zero,
    AfterTapeStore,
}

use Setting::*;

const ALL: [Setting; 5] = [StrictMath, Allocate, Free, Zero, AfterTapeStore];

impl Setting {
    fn key(self) -> &'static str {
        match self {
            StrictMath => "enzyme.strict",
            Allocate => "enzyme.allocate",
            Free => "enzyme.free",
            Zero => "enzyme.zero",
            AfterTapeStore => "enzyme.stored",
        }
    }

    fn requested(self, request: &Request) -> Option<&str> {
        match self {
            StrictMath => request.strict_math.then_some(""),
            Allocate => request.hooks.allocate.as_deref(),
            Free => request.hooks.free.as_deref(),
            Zero => request.hooks.zero.as_deref(),
            AfterTapeStore => request.hooks.after_tape_store.as_deref(),
        }
    }

    /// Its value where the builder stands, if it is set. That of a hook is the symbol.
    pub fn of(self, builder: &Builder) -> Option<String> {
        builder.function().value().string_attribute(Place::Function, self.key())
    }
}

pub(crate) fn attach(function: Function, request: &Request) {
    for (setting, value) in ALL.into_iter().filter_map(|setting| Some((setting, setting.requested(request)?))) {
        function.value().add_attribute(Place::Function, Attribute::string(function.module(), setting.key(), value));
    }
}

pub(crate) fn detach(function: Function) {
    ALL.into_iter().for_each(|setting| function.value().remove_string_attribute(Place::Function, setting.key()));
}
