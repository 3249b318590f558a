//! Keeps the log from which the [heirs](crate::analysis::heirs) of the caller's blocks are found.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Context;
use super::sweep::Sweep;
use crate::analysis::buffers::CAPACITY;
use crate::analysis::cells::Run;
use crate::analysis::heirs::{Event, Link};
use crate::llvm::{Builder, IntPredicate, Op, Value};
use crate::runtime::heirs::Log;

/// The constant that describes each link to the run time, and how many links deep it goes.
pub(super) type Links = RefCell<FxHashMap<Link, (Value, i64)>>;

impl Context<'_, '_> {
    /// None if no block can have an heir.
    pub(super) fn log(&self, b: &Builder, state: Value) -> Option<Log> {
        self.analysis.heirs.are_used().then(|| self.tape.heirs(b, state))
    }

    fn describe(&self, b: &Builder, link: Link) -> (Value, i64) {
        if let Some(&known) = self.links.borrow().get(&link) {
            return known;
        }
        let (layout, inner) = self.analysis.inherited_through(link);
        let record = |members: &[Value]| {
            b.assemble(b.module.structure(&members.iter().map(|it| it.ty()).collect::<Vec<_>>()), members)
        };
        let run = |offset: u64, bytes: u64, doubtful: u64, link| {
            record(&[b.i64(offset as i64), b.i64(bytes as i64), b.i64(doubtful as i64), link])
        };
        let floats: Vec<_> = layout.runs.iter().filter(|it| it.field.real.is_some()).collect();
        let is_dense =
            inner.is_empty() && matches!(floats[..], [only] if only.count * only.field.bytes == layout.period);
        let (null, mut height) = (b.module.pointer().zero(), 1);
        let of_floats = |it: &&Run| {
            let bytes = if is_dense { i64::MAX as u64 } else { it.count * it.field.bytes };
            run(it.offset, bytes, if layout.reuses_floats { it.field.bytes } else { 0 }, null)
        };
        let mut runs: Vec<Value> = floats.iter().map(of_floats).collect();
        let whole = |height: i64, runs: &[Value]| {
            let period = if is_dense { 0 } else { layout.period as i64 };
            let is_sure = self.analysis.is_surely_vector(link);
            let flags = [link.is_vector, is_sure, link.is_union, link.is_counted].map(i64::from);
            let head = [&flags[..], &[height, period, runs.len() as i64]].concat();
            record(&[&head.into_iter().map(|word| b.i64(word)).collect::<Vec<_>>()[..], runs].concat())
        };
        // A link may lead back to itself.
        let blank = whole(0, &vec![run(0, 0, 0, null); runs.len() + inner.len()]);
        let constant = self.module.add_constant("enzyme.heirs.link", blank).aligned(8);
        self.links.borrow_mut().insert(link, (constant, 0));
        for &(offset, inner) in &inner {
            let (described, depth) = self.describe(b, inner);
            height = height.max(depth + 1);
            runs.push(run(offset, 8, 0, described));
        }
        constant.set_initializer(whole(height, &runs));
        self.links.borrow_mut().insert(link, (constant, height));
        (constant, height)
    }
}

impl Sweep<'_, '_> {
    fn event(&self, instruction: Value) -> Option<(&Event, Log)> {
        Some((self.analysis.heirs.events.get(&instruction)?, self.context.log(&self.b, self.tape())?))
    }

    pub(super) fn log_birth(&self, call: Value, shadow: Value, bytes: Value) {
        self.event(call).into_iter().for_each(|(_, log)| log.born(&self.b, shadow, bytes));
    }

    /// Says whether the log has taken over the call, whose arguments these are for the shadow.
    pub(super) fn log_death(&self, call: Value, arguments: &[Value]) -> bool {
        let Some((&Event::Death { free, size, traits }, log)) = self.event(call) else { return false };
        let bytes = size.map(|index| self.b.resize(arguments[index], self.b.module.int(64), false));
        log.dead(&self.b, free, arguments, bytes, traits);
        true
    }

    /// Comes after the load.
    pub(super) fn log_description(&self, load: Value) {
        if let (Some((Event::Description, log)), Some(shadows)) = (self.event(load), self.shadows.get(&load)) {
            shadows.iter().for_each(|&shadow| log.described(&self.b, shadow, self.copy_of(load.operand(0))));
        }
    }

    pub(super) fn log_reservation(&self, load: Value) {
        let Some((&Event::Reservation(element), log)) = self.event(load) else { return };
        let b = &self.b;
        let Some(access) = self.access(load.operand(0)).and_then(|access| access.direct(b)) else { return };
        access.unless_constant(b, || {
            access.shadows.iter().for_each(|&shadow| log.reserving(b, b.offset(shadow, b.i64(-CAPACITY)), element));
        });
    }

    /// Comes before the write.
    pub(super) fn log_write(&self, write: Value) {
        let Some((&Event::Write { ref links, period, repeats }, log)) = self.event(write) else { return };
        let (b, (pointer, length)) = (&self.b, self.analysis.written_range(write));
        let Some(access) = self.access(pointer).and_then(|access| access.direct(b)) else { return };
        let bytes = match length {
            Some(bytes) => b.i64(bytes as i64),
            None => b.resize(self.copy_of(write.operand(2)), b.module.int(64), false),
        };
        access.unless_constant(b, || {
            for &(offset, link) in links {
                let first_word = offset + if link.is_counted { CAPACITY } else { 0 };
                let rest = b.sub(bytes, b.i64(first_word.max(0) + 8));
                let more = if repeats { b.binary(Op::SDiv, rest, b.i64(period as i64)) } else { b.i64(0) };
                let count = b.select(b.icmp(IntPredicate::LLVMIntSLT, rest, b.i64(0)), b.i64(0), b.add(more, b.i64(1)));
                for &shadow in &access.shadows {
                    let places = [shadow, self.copy_of(pointer)].map(|base| b.offset(base, b.i64(offset)));
                    log.overwriting(b, places, count, period, self.context.describe(b, link).0);
                }
            }
        });
    }
}
