//! Attributes of functions and of calls.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMAttributeRef;
use inkwell::llvm_sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex};

use super::{Module, Type, Value, ValueKind, borrowed_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Function,
    Result,
    Parameter(usize),
}

impl Place {
    fn raw(self) -> u32 {
        match self {
            Place::Function => LLVMAttributeFunctionIndex,
            Place::Result => LLVMAttributeReturnIndex,
            Place::Parameter(index) => index as u32 + 1,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Attribute(LLVMAttributeRef);

fn kind_of(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }
}

impl Attribute {
    /// One of LLVM's own attributes, such as `nounwind` (with value 0) or `memory`.
    pub fn new(module: Module, name: &str, value: u64) -> Attribute {
        assert!(kind_of(name) != 0, "LLVM has no attribute {name}");
        Attribute(unsafe { LLVMCreateEnumAttribute(module.context(), kind_of(name), value) })
    }

    /// `byval` or `sret`.
    pub fn with_type(module: Module, name: &str, ty: Type) -> Attribute {
        assert!(kind_of(name) != 0, "LLVM has no attribute {name}");
        Attribute(unsafe { LLVMCreateTypeAttribute(module.context(), kind_of(name), ty.0) })
    }

    /// A `"key"="value"` attribute.
    pub fn string(module: Module, key: &str, value: &str) -> Attribute {
        let (key_length, value_length) = (key.len() as u32, value.len() as u32);
        let (key, value) = (key.as_ptr().cast(), value.as_ptr().cast());
        Attribute(unsafe { LLVMCreateStringAttribute(module.context(), key, key_length, value, value_length) })
    }

    pub fn is_string(self) -> bool {
        unsafe { LLVMIsStringAttribute(self.0) != 0 }
    }

    pub fn is(self, name: &str) -> bool {
        !self.is_string() && unsafe { LLVMGetEnumAttributeKind(self.0) } == kind_of(name)
    }

    pub fn int(self) -> Option<u64> {
        unsafe { (LLVMIsEnumAttribute(self.0) != 0).then(|| LLVMGetEnumAttributeValue(self.0)) }
    }

    /// The type that `byval` or `sret` carries.
    pub fn ty(self) -> Option<Type> {
        unsafe { (LLVMIsTypeAttribute(self.0) != 0).then(|| Type(LLVMGetTypeAttributeValue(self.0))) }
    }
}

/// The value of a `memory` attribute: a read bit and a write bit for each kind of location.
/// The kinds, from bit 0 up, are argument memory, inaccessible memory, errno and the rest (`ModRef.h`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MemoryEffects(pub u64);

impl MemoryEffects {
    pub const NONE: Self = Self(0);
    pub const ARGUMENTS: Self = Self(0b11);
    /// Reads and writes only what the program cannot reach.
    pub const HIDDEN: Self = Self(0b11_00);
    /// Reads anything, and writes only through its arguments, to `errno` and to memory of its own.
    pub const OF_LIBRARY_ROUTINE: Self = Self(0b01_11_11_11);
    const OTHER: u64 = !0b11_11_11;
    const WRITES: u64 = 0xAAAA_AAAA_AAAA_AAAA;

    pub fn writes_arguments(self) -> bool {
        self.0 & Self::ARGUMENTS.0 & Self::WRITES != 0
    }

    /// Whether it may write memory of the program that no argument points into.
    pub fn writes_other(self) -> bool {
        self.0 & Self::OTHER & Self::WRITES != 0
    }
}

/// These work on a function, a call or an invoke.
impl Value {
    fn is_function_not_call(self) -> bool {
        assert!(self.kind() == ValueKind::Function || self.is_call(), "{self} has no attributes");
        !self.is_call()
    }

    pub fn attributes(self, place: Place) -> Vec<Attribute> {
        let (count, get): (unsafe extern "C" fn(_, _) -> _, unsafe extern "C" fn(_, _, _)) =
            match self.is_function_not_call() {
                true => (LLVMGetAttributeCountAtIndex, LLVMGetAttributesAtIndex),
                false => (LLVMGetCallSiteAttributeCount, LLVMGetCallSiteAttributes),
            };
        let mut raw = vec![std::ptr::null_mut(); unsafe { count(self.0, place.raw()) } as usize];
        unsafe { get(self.0, place.raw(), raw.as_mut_ptr()) };
        raw.into_iter().map(Attribute).collect()
    }

    /// For a call, the attribute of the call itself or else that of the function that it names.
    pub fn attribute(self, place: Place, name: &str) -> Option<Attribute> {
        let get = if self.is_function_not_call() { LLVMGetEnumAttributeAtIndex } else { LLVMGetCallSiteEnumAttribute };
        let raw = unsafe { get(self.0, place.raw(), kind_of(name)) };
        if raw.is_null() { self.called_function()?.value().attribute(place, name) } else { Some(Attribute(raw)) }
    }

    pub fn has_attribute(self, place: Place, name: &str) -> bool {
        self.attribute(place, name).is_some()
    }

    /// The value of a `"key"="value"` attribute, looked up as `attribute` does.
    pub fn string_attribute(self, place: Place, key: &str) -> Option<String> {
        let get =
            if self.is_function_not_call() { LLVMGetStringAttributeAtIndex } else { LLVMGetCallSiteStringAttribute };
        let raw = unsafe { get(self.0, place.raw(), key.as_ptr().cast(), key.len() as u32) };
        if raw.is_null() {
            return self.called_function()?.value().string_attribute(place, key);
        }
        let mut length = 0;
        Some(unsafe { borrowed_text(LLVMGetStringAttributeValue(raw, &mut length), length as usize) })
    }

    pub fn add_attribute(self, place: Place, attribute: Attribute) {
        let add = if self.is_function_not_call() { LLVMAddAttributeAtIndex } else { LLVMAddCallSiteAttribute };
        unsafe { add(self.0, place.raw(), attribute.0) }
    }

    /// Adds attributes that have no value; `memory` then means `memory(none)`.
    pub fn mark(self, place: Place, names: &[&str]) -> Value {
        let module = self.as_function().unwrap_or_else(|| self.function()).module();
        names.iter().for_each(|name| self.add_attribute(place, Attribute::new(module, name, 0)));
        self
    }

    pub fn remove_attribute(self, place: Place, name: &str) {
        let remove =
            if self.is_function_not_call() { LLVMRemoveEnumAttributeAtIndex } else { LLVMRemoveCallSiteEnumAttribute };
        unsafe { remove(self.0, place.raw(), kind_of(name)) }
    }

    /// Gives a function the attributes of another, and no others.
    pub(super) fn set_attributes(self, place: Place, from: Value) {
        let wanted = from.attributes(place);
        for old in self.attributes(place).into_iter().filter(|old| !wanted.contains(old)) {
            let mut length = 0;
            unsafe {
                if old.is_string() {
                    let key = LLVMGetStringAttributeKind(old.0, &mut length);
                    LLVMRemoveStringAttributeAtIndex(self.0, place.raw(), key, length);
                } else {
                    LLVMRemoveEnumAttributeAtIndex(self.0, place.raw(), LLVMGetEnumAttributeKind(old.0));
                }
            }
        }
        let known = self.attributes(place);
        wanted.into_iter().filter(|new| !known.contains(new)).for_each(|new| self.add_attribute(place, new));
    }

    /// Only for a function.
    pub fn remove_string_attribute(self, place: Place, key: &str) {
        assert!(self.is_function_not_call());
        unsafe { LLVMRemoveStringAttributeAtIndex(self.0, place.raw(), key.as_ptr().cast(), key.len() as u32) }
    }

    /// What a call or function may do to memory, as far as its attributes say.
    pub fn memory_effects(self) -> MemoryEffects {
        let declared = |value: Value| value.attribute(Place::Function, "memory").and_then(Attribute::int).unwrap_or(!0);
        MemoryEffects(declared(self) & self.called_function().map_or(!0, |callee| declared(callee.value())))
    }
}
