//! What the forward sweep does to shadow memory.
//!
//! In forward mode a shadow mirrors its memory, with tangents in place of floats. In reverse mode
//! the sweep writes only the shadow's pointers, and the integers where a caller may look. Its floats
//! hold the caller's seeds, or in the function's own memory are zero until the reverse sweep.

use super::ranges::Range;
use super::sweep::{Access, Step, Sweep};
use super::{bits, handles, unions};
use crate::analysis::activity::Shadowing;
use crate::analysis::cells::{Field, Layout};
use crate::analysis::externals::External;
use crate::analysis::overwrites::Reload;
use crate::llvm::{Builder, IntPredicate, Op, Type, Value};
use crate::plan::Source;
use crate::runtime;

impl Access {
    /// Where to read or write a value of this type: for constant memory, a place that nobody reads.
    pub fn target(&self, b: &Builder, lane: usize, ty: Type) -> Value {
        self.is_constant.map_or(self.shadows[lane], |is_constant| {
            b.select(is_constant, b.slot(ty).aligned(b.module.align_of(ty).max(8)), self.shadows[lane])
        })
    }

    pub fn unless_constant(&self, b: &Builder, body: impl FnOnce()) {
        b.when(self.is_meant(b), body);
    }
}

impl Sweep<'_, '_> {
    pub(super) fn access(&self, pointer: Value) -> Option<Access> {
        self.reach(pointer, false)
    }

    pub(super) fn reach(&self, pointer: Value, may_be_null: bool) -> Option<Access> {
        let shadowing = Some(self.analysis.shadowing(pointer)).filter(|&shadowing| shadowing != Shadowing::Never)?;
        let mut shadows = self.lanes(|lane| self.shadow(pointer, lane));
        let is_constant = (shadowing == Shadowing::Guarded).then(|| self.b.equal(shadows[0], self.copy_of(pointer)));
        let has_handles = self.untag(pointer, &mut shadows, may_be_null);
        Some(Access { shadows, is_constant, has_handles })
    }

    /// Finishes a load or store of shadow memory. A caller's shadow need not be as aligned as its array.
    pub(super) fn shadow_access(&self, new: Value, original: Value, access: &Access) -> Value {
        if access.is_constant.is_none() {
            self.context.scopes.mark_shadow(new);
        }
        new.aligned(original.alignment().min(8))
    }

    pub(super) fn visit_load(&mut self, load: Value) {
        let (analysis, pointer, copy) = (self.analysis, load.operand(0), self.place(load));
        self.context.scopes.mark_primal(copy);
        let reload = self.context.overwrites.as_ref().map_or(Reload::Impossible, |known| known.reload(analysis, load));
        self.define(copy, Source::Load { reload, pointer });
        self.log_reservation(load);
        if !analysis.has_shadow(load) && !analysis.is_active(load) {
            return;
        }
        let Some(access) = self.access(pointer) else {
            if analysis.has_workspace(analysis.origins.of(load)) {
                let shadows = self.lanes(|lane| self.with_workspaces(load, self.shadow(load, lane), lane));
                self.set_shadows(load, shadows);
            }
            return;
        };
        if analysis.has_shadow(load) {
            let layout = analysis.cells.of_value(load);
            // Undoing restores no shadows, and the reverse sweep adds to those of floats.
            let is_stable =
                reload == Reload::Intact && !(analysis.sides(pointer).direct && self.behind(load).has_float());
            let read = |lane| self.shadow_access(self.b.load(load.ty(), access.shadows[lane]), load, &access);
            let mut loaded = self.lanes(|lane| self.context.scopes.mark_lane(read(lane), lane));
            loaded
                .iter()
                .filter(|_| is_stable)
                .for_each(|&shadow| self.define(shadow, Source::Load { reload, pointer }));
            if analysis.handles.are_in(load) {
                loaded = self.loaded_handles(load, &access, loaded);
            }
            if analysis.handles.are_in(load) || analysis.sides(pointer).handled {
                let typed = analysis.cells.typed(load.ty());
                let pointers = || typed.fields().filter(|(_, field)| field.pointer).map(|(offset, _)| offset);
                loaded = self.lanes(|lane| self.with_addresses(loaded[lane], lane, pointers()));
            }
            let shadows = self.lanes(|lane| {
                self.with_workspaces(load, self.loaded_shadow(load, loaded[lane], &access, &layout), lane)
            });
            self.set_shadows(load, shadows);
            self.log_description(load);
        }
        if analysis.passes_adjoint(load) {
            self.add_step(load, Step::Load(access));
        }
    }

    fn behind(&self, load: Value) -> Layout {
        self.analysis.cells.behind(load.operand(0), Some(self.b.module.store_size(load.ty())))
    }

    fn loaded_shadow(&self, load: Value, mut shadow: Value, access: &Access, layout: &Layout) -> Value {
        let (b, copy) = (&self.b, self.copy_of(load));
        if let Some(is_constant) = access.is_constant.filter(|_| layout.has_float()) {
            shadow = b.select(is_constant, bits::resting(b, copy, layout), shadow);
        }
        let has_seeds = self.context.is_reverse() && !self.analysis.handles.are_in(load);
        if has_seeds && self.analysis.leads_to_caller(load.operand(0)) {
            let has_only_seeds = layout.has_union() && self.analysis.is_array_of_floats(load.operand(0));
            shadow = if has_only_seeds { shadow.ty().zero() } else { unions::without_seeds(b, shadow, layout) };
        }
        // A shadow that nothing has written is null, and then the pointer is constant.
        let pointers = layout.fields().filter(|(_, field)| field.is_address());
        pointers.filter(|_| self.analysis.shadowing(load) == Shadowing::Guarded).fold(shadow, |shadow, (offset, _)| {
            let ty = if load.ty().is_pointer() { load.ty() } else { b.module.pointer() };
            let [own, primal] = [shadow, copy].map(|value| bits::part(b, value, offset, ty));
            bits::with_part(b, shadow, offset, b.select(b.equal(own, ty.zero()), primal, own))
        })
    }

    /// Completes a loaded shadow, in which a pointer from before the request has none yet.
    fn with_workspaces(&self, load: Value, shadow: Value, lane: usize) -> Value {
        let analysis = self.analysis;
        if self.context.workspaces.is_none() {
            return shadow;
        }
        let layout = analysis.cells.of_value(load);
        let pointers =
            layout.fields().filter(|&(offset, field)| field.is_address() && analysis.loads_workspace(load, offset));
        pointers.fold(shadow, |shadow, (offset, _)| self.with_workspace(load, shadow, offset, lane))
    }

    /// The same for the word at `offset` in a value, which is known to be an address.
    pub(super) fn with_workspace(&self, value: Value, shadow: Value, offset: u64, lane: usize) -> Value {
        let (b, Some(workspaces)) = (&self.b, self.context.workspaces) else { return shadow };
        let [known, pointer] = [shadow, self.copy_of(value)].map(|it| bits::part(b, it, offset, b.module.pointer()));
        let mut found = workspaces.shadow(b, pointer, known, lane, self.context.width);
        if self.analysis.handles.fill_workspaces {
            let is_new = b.binary(Op::And, b.unequal(found, known), b.unequal(found, pointer));
            found = b.select(is_new, handles::with_tag(b, found), found);
        }
        bits::with_part(b, shadow, offset, found)
    }

    /// Whether the shadow of written memory needs more than derivatives.
    fn is_mirrored(&self, pointer: Value, layout: &Layout) -> bool {
        layout.meets_pointer || self.analysis.is_visible(pointer) && !layout.has_only_floats()
    }

    pub(super) fn visit_store(&mut self, store: Value) {
        let (analysis, value, pointer) = (self.analysis, store.operand(0), store.operand(1));
        self.log_write(store);
        if let Some(group) = self.context.overwrites.as_ref().and_then(|known| known.undo_group(analysis, store)) {
            let address = self.copy_of(pointer);
            let old = self.b.load(value.ty(), address).aligned(store.alignment()).named("overwritten");
            self.context.scopes.mark_primal(old);
            self.add_step(store, Step::Undo { group, old, address });
        }
        if !self.context.unneeded.contains(&store) {
            let copy = self.place(store);
            self.context.scopes.mark_primal(copy);
        }
        let Some(access) = self.access(pointer) else { return };
        if let Some(handled) = access.handled(&self.b) {
            self.store_handles(store, &handled);
        }
        if let Some(direct) = access.direct(&self.b).and_then(|direct| self.mirror_count(store, direct)) {
            self.check_direct_store(store, &direct);
            self.store_shadow(store, direct.clone());
            self.check_not_handed_out(store, &direct, self.b.i64(self.b.module.store_size(value.ty()) as i64));
        }
    }

    fn store_shadow(&mut self, store: Value, access: Access) {
        let (analysis, value, pointer) = (self.analysis, store.operand(0), store.operand(1));
        if analysis.stores_blindly(store) {
            let (handles, bytes) = (self.shadow(value, 0), self.b.i64(self.b.module.store_size(value.ty()) as i64));
            let is_meant = access.is_meant(&self.b);
            return self.write_blindly(store, access, bytes, |b, saved, _| {
                b.when(is_meant, || _ = b.store(handles, saved).aligned(1))
            });
        }
        let layout = analysis.copied_layout(store);
        let converted = analysis.handles.are_in(value).then(|| self.without_handles(store, &access));
        if converted == Some(None) {
            return;
        }
        let converted = converted.flatten();
        let is_number = layout.may_be_piece && !layout.has_float();
        let is_active =
            analysis.leads_to_direct(pointer) && (layout.has_float() || analysis.is_active(value) && !is_number);
        // No array of floats is written in pieces beside pointers.
        let has_seeds = match layout.obscure_pieces().next() {
            Some(_) => analysis.has_callers_records(pointer) && analysis.leads_to_caller(pointer),
            None => layout.has_float() && analysis.leads_to_caller(pointer),
        };
        let (b, is_mirrored) = (&self.b, self.is_mirrored(pointer, &layout));
        for lane in 0..self.context.width {
            let write = |part: Value, offset: u64| {
                let address = b.offset(access.target(b, lane, value.ty()), b.i64(offset as i64));
                let new =
                    self.context.scopes.mark_lane(self.shadow_access(b.store(part, address), store, &access), lane);
                new.aligned(new.alignment().min(1 << offset.trailing_zeros().min(3)));
            };
            let shadow = || match () {
                _ if let Some(shadows) = &converted => shadows[lane],
                _ if value.ty().has_float() => self.shadow(value, lane),
                // A small integer would pass for part of an adjoint.
                _ if is_number && !analysis.is_visible(pointer) => value.ty().zero(),
                _ if is_number => self.copy_of(value),
                _ if analysis.is_visible(pointer) => {
                    bits::with_integers(b, self.shadow_as(value, lane, &layout), self.copy_of(value), &layout)
                }
                _ => self.shadow_as(value, lane, &layout),
            };
            if !self.context.is_reverse() {
                (is_active || is_mirrored).then(|| write(shadow(), 0));
            } else if is_mirrored && !has_seeds {
                write(bits::resting(b, shadow(), &analysis.cells.typed(value.ty())), 0);
            } else if is_mirrored {
                let others = layout.fields().filter(|(_, field)| field.real.is_none());
                others.for_each(|(offset, field)| {
                    write(bits::part(b, shadow(), offset, bits::field_type(b, field)), offset)
                });
                let words = layout.fields().filter(|(_, field)| field.is_union_of_words());
                for (offset, field) in words.filter(|_| value.ty().precision().is_none()) {
                    let rested = bits::resting(b, shadow(), &analysis.cells.typed(value.ty()));
                    let [shadow, primal] = [rested, self.copy_of(value)]
                        .map(|whole| bits::part(b, whole, offset, bits::field_type(b, field)));
                    let place = b.offset(access.shadows[lane], b.i64(offset as i64));
                    access.unless_constant(b, || unions::mirror(b, place, shadow, primal));
                }
            }
        }
        if is_active {
            self.add_step(store, Step::Store(access));
        }
    }

    /// The run-time half of the check that no derivative is lost in memory without a shadow.
    pub(super) fn check_not_lost(&self, instruction: Value) {
        let (analysis, b) = (self.analysis, &self.b);
        let parked = analysis.parked.get(&instruction).copied();
        let destinations = analysis.read_back_destinations(instruction).into_iter().chain(parked);
        for pointer in destinations.filter(|&pointer| analysis.needs_shadow(pointer)) {
            let Some(is_constant) = self.access(pointer).and_then(|access| access.is_constant) else { continue };
            let length = matches!(analysis.program.external(instruction), Some(External::Copy { .. }))
                .then(|| instruction.operand(2));
            let is_nonzero = |value: Value| b.unequal(self.copy_of(value), value.ty().zero());
            let is_lost =
                length.into_iter().chain([pointer]).fold(is_constant, |all, it| b.binary(Op::And, all, is_nonzero(it)));
            let message = format!(
                "`{}` stores an active value in memory that has no shadow; pass that memory as a duplicated argument",
                self.body.original.source_name()
            );
            b.when(is_lost, || runtime::fail(b, &message));
        }
    }

    /// A library is about to replace the pointers in its objects. A null shadow marks them as constant.
    pub(super) fn forget_managed(&self, call: Value) {
        let b = &self.b;
        for (object, bytes) in self.analysis.program.managed_objects(call) {
            let Some(access) = self.access(object) else { continue };
            let is_null = b.equal(self.copy_of(object), object.ty().zero());
            let is_constant = access.is_constant.map_or(is_null, |is_constant| b.binary(Op::Or, is_constant, is_null));
            let bytes = b.select(is_constant, b.i64(0), b.i64(bytes as i64));
            access.shadows.iter().for_each(|&shadow| _ = b.clear(shadow, bytes));
        }
    }

    /// `memcpy`, `memmove` and `memset`.
    pub(super) fn visit_range(&mut self, call: Value) {
        self.log_write(call);
        self.place(call);
        let Some(to) = self.access(call.operand(0)) else { return };
        if !call.ty().is_void() {
            self.set_shadows(call, self.lanes(|lane| self.shadow(call.operand(0), lane)));
        }
        let is_copy = self.analysis.program.external(call) != Some(External::Fill);
        let from = is_copy.then(|| self.access(call.operand(1))).flatten();
        let bytes = self.b.resize(self.copy_of(call.operand(2)), self.b.module.int(64), false);
        if let Some(to) = to.handled(&self.b) {
            self.write_handles(call, &to, from.as_ref(), bytes);
        }
        let Some(to) = to.direct(&self.b) else { return };
        self.write_shadow(call, to.clone(), from.as_ref().and_then(|from| from.direct(&self.b)), bytes);
        if let Some(from) = from.and_then(|from| from.handled(&self.b)) {
            self.read_handles(call, &to, &from, bytes);
        }
        self.check_not_handed_out(call, &to, bytes);
    }

    fn write_shadow(&mut self, call: Value, to: Access, from: Option<Access>, bytes: Value) {
        if let Some(words) = self.analysis.untyped_words(call) {
            return self.copy_untyped(call, words, to, from, bytes);
        }
        let (analysis, b, pointer) = (self.analysis, &self.b, call.operand(0));
        let (layout, is_copy) = (analysis.copied_layout(call), analysis.program.external(call) != Some(External::Fill));
        self.check_direct_copy(call, &to, from.as_ref(), bytes);
        let range = Range { layout: &layout, start: self.copy_of(pointer), bytes };
        let is_active = analysis.leads_to_direct(pointer) && (layout.has_float() || layout.is_incomplete());
        let is_callers = analysis.leads_to_caller(pointer) || is_copy && analysis.leads_to_caller(call.operand(1));
        let has_seeds = self.context.is_reverse() && layout.has_float() && is_callers;
        for lane in (0..self.context.width)
            .filter(|_| self.is_mirrored(pointer, &layout) || is_active && !self.context.is_reverse())
        {
            let (shadow, source) = (to.shadows[lane], from.as_ref().map(|from| (from.shadows[lane], from.is_constant)));
            to.unless_constant(b, || {
                if !has_seeds {
                    range.mirror(b, shadow, source);
                    // The source's shadow need not have had its integers.
                    if source.is_some() && analysis.is_visible(pointer) {
                        range.copy_integers(b, shadow);
                    }
                    return;
                }
                // The floats may lie where a pointer was before.
                (layout.meets_pointer && !analysis.leads_to_caller(pointer)).then(|| range.clear_floats(b, shadow));
                copy_all_but_floats(b, &range, shadow, source, &|address| address);
            });
        }
        if is_active {
            let from = from.filter(|_| analysis.leads_to_direct(call.operand(1)));
            let pieces =
                layout.obscure_pieces().filter(|_| self.context.is_reverse() && from.is_some() && layout.period == 0);
            let read = |(offset, field)| {
                let ty = bits::field_type(b, field);
                (offset, b.load(ty, b.offset(to.shadows[0], b.i64(offset as i64))).aligned(1))
            };
            let addresses: Vec<(u64, Value)> = pieces.map(read).collect();
            addresses.iter().for_each(|&(_, piece)| self.define(piece, Source::Opaque));
            self.add_step(call, Step::Copy { to, from, bytes, addresses });
        }
    }
}

/// Gives the shadow the source's shadow pointers, and the integers that the program has just written.
pub(super) fn copy_all_but_floats(
    b: &Builder,
    range: &Range<'_>,
    shadow: Value,
    source: Option<(Value, Option<Value>)>,
    as_address: &dyn Fn(Value) -> Value,
) {
    let downwards = source.map_or(b.bool(false), |(source, _)| b.icmp(IntPredicate::LLVMIntUGT, shadow, source));
    let is_copied =
        |field: Field| field.real.is_none() || field.is_union_of_words() || field.pointer && field.bytes < 8;
    range.for_each(b, downwards, is_copied, &|offset, field| {
        let load = |base: Value| b.load(bits::field_type(b, field), b.offset(base, offset)).aligned(1);
        let (place, source) = (b.offset(shadow, offset), source.filter(|_| field.pointer));
        let value = source.map_or_else(|| load(range.start), |(source, _)| as_address(load(source)));
        let is_constant = source.map_or(b.bool(true), |(_, is_constant)| is_constant.unwrap_or(b.bool(false)));
        if field.is_union() && field.bytes < 8 {
            b.store(b.select(is_constant, value.ty().zero(), value), place).aligned(1);
        } else if field.is_union() {
            let address = b.select(is_constant, b.i64(0), unions::address_in(b, value));
            unions::mirror(b, place, address, load(range.start));
        } else {
            b.store(value, place).aligned(1);
        }
    });
}
