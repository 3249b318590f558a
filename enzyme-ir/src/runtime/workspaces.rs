//! Calls of the helpers in `workspaces.c`, which make shadows for memory behind global pointers.

use crate::llvm::{Builder, Module, Type, Value};
use crate::rule::Helpers;

pub(crate) const HELPERS: Helpers = Helpers::new(include_str!("workspaces.ll"));

/// The size of C's `Table`.
const TABLE_WORDS: u64 = 5;

#[derive(Clone, Copy)]
pub(crate) struct Workspaces {
    table: Value,
    /// Whether a tape or the caller may hold a shadow's address after the function has returned.
    is_lasting: bool,
}

impl Workspaces {
    /// Each thread that calls the derivative has shadows of its own, unless they must be shared.
    pub fn new(module: Module, is_lasting: bool, has_teams: bool) -> Workspaces {
        let table = module.add_global("enzyme.workspaces", module.int(64).array(TABLE_WORDS).zero());
        table.set_thread_local(!is_lasting && !has_teams);
        Workspaces { table, is_lasting }
    }

    fn call(self, b: &Builder, name: &str, result: Type, arguments: &[Value]) -> Value {
        let arguments = [&[super::address_of(b, self.table)], arguments].concat();
        b.call_symbol(&format!("enzyme.workspace.{name}"), result, &arguments)
    }

    /// `known` is what shadow memory holds in the pointer's place.
    pub fn shadow(self, b: &Builder, pointer: Value, known: Value, lane: usize, width: usize) -> Value {
        self.call(b, "shadow", pointer.ty(), &[pointer, known, b.i64(lane as i64), b.i64(width as i64)])
    }

    pub fn is_mapped(self, b: &Builder, shadow: Value) -> Value {
        b.unequal(self.call(b, "is_mapped", b.module.int(64), &[shadow]), b.i64(0))
    }

    pub fn allocate(self, b: &Builder, bytes: Value) -> Value {
        self.call(b, "allocate", b.module.pointer(), &[bytes])
    }

    pub fn free(self, b: &Builder, shadow: Value) {
        self.call(b, "free", b.module.void(), &[shadow]);
    }

    pub fn begin(self, b: &Builder) {
        self.call(b, "reset", b.module.void(), &[b.i64(self.is_lasting.into())]);
    }

    /// If an exception skips this, the next request's `begin` does as well.
    pub fn end(self, b: &Builder) {
        if !self.is_lasting {
            self.begin(b);
        }
    }
}
