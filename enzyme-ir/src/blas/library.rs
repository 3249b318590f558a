//! Calls in the convention of the caller's own library.

use super::code::{Code, Int};
use super::convention::{Alphabet, Convention};
use super::number::Number;
use super::view::{Run, Storage, View};
use super::{Family, Field, Flag};
use crate::rule::{Purity, Type, Value};

/// What a derivative may call.
#[derive(Clone, Copy, Default)]
pub(super) struct Library {
    /// None if it must do with loops.
    pub convention: Option<Convention>,
    pub handle: Option<Value>,
    /// Whether loops do all but the calls that a rule makes itself.
    pub is_shunned: bool,
}

impl Library {
    pub fn exists(self) -> bool {
        self.convention.is_some() && !self.is_shunned
    }

    pub fn on_device(self) -> bool {
        self.convention.is_some_and(|convention| convention.family.on_device())
    }
}

/// An argument, before it is put in a convention.
#[derive(Clone, Copy)]
pub(super) enum Argument {
    /// Only CBLAS has a layout; the others take no argument for it.
    Flag(Flag, Int),
    Size(Int),
    Scalar(Field, Number),
    /// A pointer and an increment.
    Vector(Run),
    /// A pointer and, unless the storage is packed, a leading dimension.
    Matrix(View),
    Pointer(Value),
}

/// Calls a routine that returns nothing, or a number of the field `result`.
pub(super) fn call(
    c: &Code,
    convention: Convention,
    name: &str,
    arguments: &[Argument],
    result: Option<Field>,
) -> Number {
    let (symbol, family) = (convention.symbol(name), convention.family);
    let declared = c.emit(|e| e.declaration(&symbol));
    let mut encoder = Encoder { convention, declared: &[], operands: Vec::new(), letters: 0 };
    encoder.declared = declared.as_ref().map_or(&[], |(parameters, _)| parameters);
    encoder.operands.extend(c.library.handle.filter(|_| family == Family::Cublas));
    arguments.iter().for_each(|&argument| encoder.argument(c, argument));
    if family == Family::Cublas {
        let place = result.map(|field| (field, super::device::host_scalar(c, field)));
        encoder.operands.extend(place.map(|(_, address)| address));
        super::device::checked(c, &symbol, &encoder.operands);
        return place.map_or(super::number::ZERO, |(field, address)| c.load(field, address));
    }
    // The hidden lengths of strings are passed unless the program's own declaration lacks them.
    let room = if encoder.declared.is_empty() { usize::MAX } else { encoder.declared.len() };
    for _ in 0..encoder.letters.min(room.saturating_sub(encoder.operands.len())) {
        encoder.push(c, c.index(1));
    }
    let operands = encoder.operands;
    let returned =
        declared.map_or_else(|| result.map_or(Type::Void, |field| returned_type(c, field)), |(_, result)| result);
    let value = c.emit(|e| e.call(&symbol, &returned, &operands, Purity::Effectful));
    result.map_or(super::number::ZERO, |field| unpack(c, field, value))
}

/// A number from the one value in which it is passed or returned.
pub(super) fn unpack(c: &Code, field: Field, value: Value) -> Number {
    match field.is_complex() {
        true => c.number(&[0, 1].map(|index| c.emit(|e| e.extract(value, index)))),
        false => c.number(&[c.emit(|e| e.convert(value, &field.part()))]),
    }
}

pub(super) fn pack(c: &Code, field: Field, number: Number, ty: &Type) -> Value {
    let parts = c.parts(field, number);
    c.emit(|e| if field.is_complex() { e.assemble(ty, &parts) } else { e.convert(parts[0], ty) })
}

fn is_aarch64(c: &Code) -> bool {
    c.emit(|e| ["aarch64", "arm64"].iter().any(|name| e.site().triple.starts_with(name)))
}

fn returned_type(c: &Code, field: Field) -> Type {
    match field {
        Field::S | Field::D => field.part(),
        Field::C if !is_aarch64(c) => Type::Vector(Box::new(field.part()), 2),
        Field::C | Field::Z => Type::Struct(vec![field.part(); 2]),
    }
}

struct Encoder<'a> {
    convention: Convention,
    /// The parameters of the symbol, if the module declares it.
    declared: &'a [Type],
    operands: Vec<Value>,
    /// How many flags have been passed as strings.
    letters: usize,
}

impl Encoder<'_> {
    fn expected(&self) -> Option<&Type> {
        self.declared.get(self.operands.len())
    }

    /// The program may declare a pointer as an integer, or an integer with another width.
    fn push(&mut self, c: &Code, value: Value) {
        let is_word = |ty: &Type| matches!(ty, Type::Int(_) | Type::Pointer);
        let conformed = c.emit(|e| match self.expected() {
            Some(ty) if is_word(ty) && is_word(&e.type_of(value)) => e.convert(value, ty),
            _ => value,
        });
        self.operands.push(conformed);
    }

    fn by_reference(&self) -> bool {
        let family = self.convention.family;
        family.by_reference() || family == Family::Own && self.expected() == Some(&Type::Pointer)
    }

    fn push_reference(&mut self, c: &Code, value: Value) {
        self.push(c, c.emit(|e| e.reference(value)));
    }

    fn array(&mut self, c: &Code, address: Value) {
        if self.convention.family == Family::CublasFortran {
            self.push_reference(c, address)
        } else {
            self.push(c, address)
        }
    }

    fn argument(&mut self, c: &Code, argument: Argument) {
        match argument {
            Argument::Flag(Flag::Layout, choice) if !matches!(self.convention.family, Family::Cblas | Family::Own) => {
                c.fail_if(c.equal(choice, 1), "a rule passes a row-major matrix to a routine without a layout");
            }
            Argument::Flag(flag, choice) => self.flag(c, flag, choice),
            // With 64 bits in memory, a little-endian library of either width reads the right number.
            Argument::Size(size) if self.by_reference() => self.push_reference(c, c.index(size)),
            Argument::Size(size) => self.push(c, c.narrow(size, self.convention.integer_bits)),
            Argument::Scalar(field, number) => self.scalar(c, field, number),
            Argument::Vector(run) => {
                self.array(c, run.lowest(c));
                self.argument(c, Argument::Size(run.step));
            }
            Argument::Matrix(view) => {
                self.array(c, view.base);
                if !matches!(view.storage, Storage::Packed { .. }) {
                    self.argument(c, Argument::Size(view.lead));
                }
            }
            Argument::Pointer(address) => self.array(c, address),
        }
    }

    fn flag(&mut self, c: &Code, flag: Flag, choice: Int) {
        let as_letter = self.by_reference() || self.expected() == Some(&Type::Int(8));
        let codes = flag.codes(if as_letter { Alphabet::Letters } else { Alphabet::of(self.convention.family) });
        let others = codes.iter().zip(0..).skip(1);
        let code = others.fold(codes[0].into(), |rest: Int, (&code, index)| c.pick(c.equal(choice, index), code, rest));
        if self.by_reference() {
            self.letters += 1;
            self.push_reference(c, c.narrow(code, 8));
        } else {
            self.push(c, c.narrow(code, 32));
        }
    }

    fn scalar(&mut self, c: &Code, field: Field, number: Number) {
        let family = self.convention.family;
        let by_reference = match (family, self.expected()) {
            (Family::Own, Some(expected)) => *expected == Type::Pointer,
            (Family::Cblas | Family::Own, _) => field.is_complex(),
            (family, _) => family != Family::CublasLegacy,
        };
        let part = Box::new(field.part());
        // CUDA aligns a complex number as a vector of its two parts.
        let pair = match (by_reference, self.expected()) {
            (true, _) if family.on_device() => Type::Vector(part, 2),
            (true, _) => Type::Array(part, 2),
            (false, Some(expected)) => expected.clone(),
            (false, None) if is_aarch64(c) => Type::Array(part, 2),
            (false, None) if field == Field::C => Type::Vector(part, 2),
            (false, None) => field.part(),
        };
        let ty = if field.is_complex() { pair } else { field.part() };
        if by_reference {
            self.push_reference(c, pack(c, field, number, &ty));
        } else if ty == field.part() {
            self.operands.extend(c.parts(field, number));
        } else {
            self.operands.push(pack(c, field, number, &ty));
        }
    }
}
