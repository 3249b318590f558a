//! Markers: the `enzyme_*` globals and metadata strings among a request's arguments.

use super::Kind;
use crate::batch::Batched;
use crate::llvm::{Module, Op, Value, ValueKind};
use crate::request::Activity;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Marker {
    Argument(Activity),
    /// As `Argument`, with a stride in place of all shadows but the first.
    Strided(Activity),
    Interleave,
    Width,
    Result(Activity),
    PrimalResult(bool),
    RuntimeActivity,
    StrongZero,
    Checkpoint,
    NanCheck,
    DeferredErrors,
    StrictMath,
    Allocated,
    Tape,
    NoFree,
    Batched(Batched),
}

const NAMES: [(&str, Marker); 24] = [
    ("enzyme_const", Marker::Argument(Activity::Const)),
    ("enzyme_out", Marker::Argument(Activity::Active)),
    ("enzyme_dup", Marker::Argument(Activity::Duplicated)),
    ("enzyme_dupnoneed", Marker::Argument(Activity::DuplicatedOnly)),
    ("enzyme_dupv", Marker::Strided(Activity::Duplicated)),
    ("enzyme_dupnoneedv", Marker::Strided(Activity::DuplicatedOnly)),
    ("enzyme_interleave", Marker::Interleave),
    ("enzyme_width", Marker::Width),
    ("enzyme_const_return", Marker::Result(Activity::Const)),
    ("enzyme_active_return", Marker::Result(Activity::Active)),
    ("enzyme_dup_return", Marker::Result(Activity::Duplicated)),
    ("enzyme_primal_return", Marker::PrimalResult(true)),
    ("enzyme_noret", Marker::PrimalResult(false)),
    ("enzyme_runtime_activity", Marker::RuntimeActivity),
    ("enzyme_strong_zero", Marker::StrongZero),
    ("enzyme_checkpoint", Marker::Checkpoint),
    ("enzyme_nan_check", Marker::NanCheck),
    ("enzyme_deferred_errors", Marker::DeferredErrors),
    ("enzyme_strict_math", Marker::StrictMath),
    ("enzyme_allocated", Marker::Allocated),
    ("enzyme_tape", Marker::Tape),
    ("enzyme_nofree", Marker::NoFree),
    ("enzyme_vector", Marker::Batched(Batched::Vector)),
    ("enzyme_scalar", Marker::Batched(Batched::Scalar)),
];

impl Marker {
    pub fn named(name: &str) -> Option<Marker> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, marker)| marker)
    }

    pub fn applies_to(self, kind: Kind) -> bool {
        match self {
            Marker::Width => true,
            Marker::Batched(_) => kind == Kind::Batch,
            Marker::Allocated | Marker::Tape | Marker::NoFree => kind.is_split(),
            Marker::PrimalResult(true) if kind == Kind::Reverse => false,
            _ => kind != Kind::Batch,
        }
    }

    /// Its place among all markers.
    pub fn number(self) -> i64 {
        NAMES.iter().take_while(|(_, marker)| *marker != self).count() as i64
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, marker)| *marker == self).map_or("a marker", |(name, _)| name)
    }
}

/// The name of a value that has the form of a marker, known or not. A `double enzyme_level` has not.
pub(super) fn name_of(value: Value) -> Option<String> {
    match value.kind() {
        ValueKind::Metadata => Some(value.as_metadata_string().unwrap_or_else(|| value.to_string())),
        ValueKind::Global => Some(value.name()).filter(|name| {
            Marker::named(name).is_some() || name.starts_with("enzyme_") && value.global_type().int_bits() == Some(32)
        }),
        _ => None,
    }
}

/// Removes the markers that the program only declares, since no library defines them.
pub(super) fn remove(module: Module) {
    let is_declared_marker = |global: &Value| global.initializer().is_none() && Marker::named(&global.name()).is_some();
    for marker in module.globals().filter(is_declared_marker).collect::<Vec<_>>() {
        // Device code reaches it through a cast to the generic address space.
        let casts: Vec<Value> = marker.users().filter(|user| user.is(Op::AddrSpaceCast)).collect();
        let users = marker.users().chain(casts.iter().flat_map(|cast| cast.users()));
        for load in users.filter(|user| user.is(Op::Load)).collect::<Vec<_>>() {
            load.replace_uses(load.ty().zero());
            load.erase();
        }
        if marker.is_used() {
            let stand_in = module.add_global_in(marker.ty().address_space(), "enzyme.marker", module.int(64).zero());
            if marker.is_thread_local() {
                stand_in.erase_global();
                continue;
            }
            marker.replace_uses(stand_in);
        }
        marker.erase_global();
    }
}
