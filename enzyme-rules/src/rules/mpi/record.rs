//! The record of a call, which `calls.h` declares as `Call`.

use super::names;
use crate::rule::{Emitter, Type, Value};

const FORTRAN: i64 = 1;
const UNPROFILED: i64 = 2;
const REVERSE: i64 = 4;
const VARIED: i64 = 8;
const WANTED: i64 = 16;
/// In words. Two shadows follow for each lane.
const SHADOWS: i64 = 24;

pub(super) const WORD: Type = Type::Int(64);

/// `buffers` are the operands that are sent and received.
pub(super) fn make(emitter: &mut Emitter<'_>, buffers: [Option<usize>; 2], is_reverse: bool) -> Value {
    let width = emitter.lanes().count() as i64;
    let words = SHADOWS + 2 * width;
    let record = if is_reverse {
        let bytes = emitter.int(&WORD, 8 * words);
        emitter.reserve(bytes)
    } else {
        let zeros = emitter.zero(&Type::Array(Box::new(WORD), words as u64));
        let variable = emitter.variable(zeros);
        emitter.address(&variable)
    };
    let symbol = &emitter.site().symbol;
    let flags = [
        (FORTRAN, names::is_fortran(symbol)),
        (UNPROFILED, names::is_profiling(symbol)),
        (REVERSE, is_reverse),
        (VARIED, emitter.is_varied()),
        (WANTED, emitter.is_wanted()),
    ];
    let flags = flags.into_iter().filter(|&(_, is_set)| is_set).map(|(flag, _)| flag).sum();
    let mut fields = vec![(0, emitter.int(&WORD, flags)), (1, emitter.int(&WORD, width))];
    for (place, (lane, buffer)) in (SHADOWS..).zip(emitter.lanes().flat_map(|lane| buffers.map(|it| (lane, it)))) {
        let none = emitter.zero(&Type::Pointer);
        let shadow = buffer.and_then(|buffer| {
            let (shadow, is_active) = (emitter.shadow(buffer, lane)?, emitter.is_active_now(buffer));
            let shadow = emitter.convert(shadow, &Type::Pointer);
            Some(emitter.select(is_active, shadow, none))
        });
        fields.push((place, shadow.unwrap_or(none)));
    }
    for (place, value) in fields {
        let place = emitter.int(&WORD, place);
        let address = emitter.element(&WORD, record, place);
        emitter.store(value, address);
    }
    record
}
