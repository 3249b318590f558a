//! Arguments that are plain arrays of floats. Their type holds, whatever the cells have merged them with.

use super::Analysis;
use super::activity::Shadowing;
use super::cells::Layout;
use super::origins::Object;
use crate::llvm::{Op, Precision, Value};
use crate::request::{Content, TypeHint};

impl Analysis<'_> {
    /// Whether the pointer leads only into arguments of which the request says that they hold nothing else.
    pub fn is_array_of_floats(&self, pointer: Value) -> bool {
        let mut objects = self.origins.of(pointer).iter().map(|&object| self.origins.objects[object]);
        objects.all(|object| matches!(object, Object::Argument(index) if self.element_of(index).is_some()))
    }

    /// The type of an argument's elements, if it has no others.
    pub fn element_of(&self, argument: usize) -> Option<Precision> {
        let hints = || self.request.hints.iter().filter(move |hint| hint.argument == argument);
        let element = |hint: &TypeHint| match hint.content {
            Content::Real(precision) if precision.bytes() == hint.stride => Some(precision),
            _ => None,
        };
        let is_array = hints().any(|hint| hint.count != Some(1)) || self.request.flat_arguments.contains(&argument);
        hints().map(element).reduce(|one, other| one.filter(|_| one == other)).flatten().filter(|_| is_array)
    }

    /// What `bytes` bytes hold behind the pointer where it leads to [direct](super::handles) adjoints, if only to such arrays.
    fn array_layout(&self, pointer: Value, bytes: Option<u64>) -> Option<Layout> {
        let objects = self.origins.of(pointer).iter();
        let direct = objects.filter(|&&object| self.activity.shadowed_objects[object] && !self.handles.fill(object));
        let elements = direct.map(|&object| match self.origins.objects[object] {
            Object::Argument(index) | Object::Beyond(index) => self.element_of(index),
            _ => None,
        });
        let element = elements.reduce(|one, other| one.filter(|_| one == other))??;
        bytes.is_none_or(|bytes| bytes.is_multiple_of(element.bytes())).then(|| Layout::of_floats(element, bytes))
    }

    fn settled(&self, layout: Layout, pointer: Value, bytes: Option<u64>) -> Layout {
        let is_open = self.handles.are_used() && !layout.is_plain();
        is_open.then(|| self.array_layout(pointer, bytes)).flatten().unwrap_or(layout)
    }

    /// What a load reads, where it finds direct adjoints.
    pub fn read_layout(&self, load: Value) -> Layout {
        let layout = self.cells.of_value(load);
        match load.ty().scalar().int_bits() {
            Some(_) => self.settled(layout, load.operand(0), Some(self.program.module.store_size(load.ty()))),
            None => layout,
        }
    }

    /// What a store writes there, as its value's adjoint must be read.
    pub fn stored_layout(&self, store: Value) -> Layout {
        match store.operand(0).ty() {
            ty if ty.scalar().int_bits().is_some() => self.direct_layout(store, store.operand(1)),
            _ => self.cells.of_value(store.operand(0)),
        }
    }

    /// What a store, a copy or a fill moves if it meets no handles.
    pub fn copied_layout(&self, write: Value) -> Layout {
        if write.is(Op::Store) {
            return self.direct_layout(write, write.operand(1));
        }
        let layout = self.direct_layout(write, write.operand(0));
        // A constant source may have any type.
        let is_telling = |from: Value| self.shadowing(from) == Shadowing::Always && self.leads_to_direct(from);
        if layout.is_plain() || !is_telling(write.operand(1)) {
            layout
        } else {
            self.direct_layout(write, write.operand(1))
        }
    }

    /// What a store, a copy or a fill moves at one of its ends, where it finds direct adjoints.
    pub fn direct_layout(&self, write: Value, pointer: Value) -> Layout {
        self.settled(self.written_layout(write).1, pointer, self.written_range(write).1)
    }
}
