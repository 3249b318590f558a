//! Attributes.

use std::fmt;
use std::hash::{Hash, Hasher};

use enzyme_rules::rule::Precision;
use mlir_sys::*;

use super::{Context, Type, TypeKind, owned, printed, text};

#[derive(Clone, Copy)]
pub struct Attribute(pub(super) MlirAttribute);

impl PartialEq for Attribute {
    fn eq(&self, other: &Attribute) -> bool {
        self.0.ptr == other.0.ptr
    }
}

impl Eq for Attribute {}

impl Hash for Attribute {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.ptr.hash(state);
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printed(|callback, data| unsafe { mlirAttributePrint(self.0, callback, data) }))
    }
}

impl Context {
    pub fn unit(self) -> Attribute {
        Attribute(unsafe { mlirUnitAttrGet(self.0) })
    }

    pub fn string(self, string: &str) -> Attribute {
        Attribute(unsafe { mlirStringAttrGet(self.0, text(string)) })
    }

    pub fn symbol(self, name: &str) -> Attribute {
        Attribute(unsafe { mlirFlatSymbolRefAttrGet(self.0, text(name)) })
    }

    pub fn array(self, members: &[Attribute]) -> Attribute {
        let members: Vec<_> = members.iter().map(|member| member.0).collect();
        Attribute(unsafe { mlirArrayAttrGet(self.0, members.len() as isize, members.as_ptr()) })
    }

    pub fn i32_array(self, values: &[i32]) -> Attribute {
        Attribute(unsafe { mlirDenseI32ArrayGet(self.0, values.len() as isize, values.as_ptr()) })
    }

    pub fn i64_array(self, values: &[i64]) -> Attribute {
        Attribute(unsafe { mlirDenseI64ArrayGet(self.0, values.len() as isize, values.as_ptr()) })
    }

    /// There must be at least one value.
    pub fn i32_vector(self, values: &[i32]) -> Attribute {
        let ty = self.int(32).vector(values.len() as i64);
        Attribute(unsafe { mlirDenseElementsAttrInt32Get(ty.0, values.len() as isize, values.as_ptr()) })
    }

    /// `ty` is a float type.
    pub fn real(self, ty: Type, value: f64) -> Attribute {
        Attribute(unsafe { mlirFloatAttrDoubleGet(self.0, ty.0, value) })
    }

    /// `ty` is an integer type or `index`.
    pub fn integer(self, ty: Type, value: i64) -> Attribute {
        let value = if ty.kind() == TypeKind::Int(1) { value & 1 } else { value };
        Attribute(unsafe { mlirIntegerAttrGet(ty.0, value) })
    }
}

impl Attribute {
    pub(super) fn from_raw(raw: MlirAttribute) -> Option<Attribute> {
        (!raw.ptr.is_null()).then_some(Attribute(raw))
    }

    /// Fills a vector or tensor type of constant shape, whose element has this attribute's type.
    pub fn splat(self, ty: Type) -> Attribute {
        Attribute(unsafe { mlirDenseElementsAttrSplatGet(ty.0, self.0) })
    }

    /// The value of all elements, if they have one; otherwise the attribute itself.
    fn uniform(self) -> MlirAttribute {
        unsafe {
            let is_splat = mlirAttributeIsADenseElements(self.0) && mlirDenseElementsAttrIsSplat(self.0);
            if is_splat { mlirDenseElementsAttrGetSplatValue(self.0) } else { self.0 }
        }
    }

    /// Of a scalar or of equal elements, if the type is no wider than `f64`.
    pub fn as_real(self) -> Option<f64> {
        let raw = self.uniform();
        let kind = || Type(unsafe { mlirAttributeGetType(raw) }).kind();
        let fits = || matches!(kind(), TypeKind::Float(precision) if precision <= Precision::Double);
        unsafe { (mlirAttributeIsAFloat(raw) && fits()).then(|| mlirFloatAttrGetValueDouble(raw)) }
    }

    /// Of a scalar or of equal elements, if the type is no wider than `i64`. True is -1.
    pub fn as_integer(self) -> Option<i64> {
        let raw = self.uniform();
        let fits =
            || matches!(Type(unsafe { mlirAttributeGetType(raw) }).kind(), TypeKind::Int(..=64) | TypeKind::Index);
        unsafe { (mlirAttributeIsAInteger(raw) && fits()).then(|| mlirIntegerAttrGetValueInt(raw)) }
    }

    /// The text of a string, or the name in a reference to a symbol.
    pub fn as_name(self) -> Option<String> {
        unsafe {
            match () {
                () if mlirAttributeIsAString(self.0) => Some(owned(mlirStringAttrGetValue(self.0))),
                () if mlirAttributeIsAFlatSymbolRef(self.0) => Some(owned(mlirFlatSymbolRefAttrGetValue(self.0))),
                () => None,
            }
        }
    }

    pub fn as_type(self) -> Option<Type> {
        unsafe { mlirAttributeIsAType(self.0).then(|| Type(mlirTypeAttrGetValue(self.0))) }
    }

    pub fn as_array(self) -> Option<Vec<Attribute>> {
        let member = |at| Attribute(unsafe { mlirArrayAttrGetElement(self.0, at) });
        unsafe { mlirAttributeIsAArray(self.0).then(|| (0..mlirArrayAttrGetNumElements(self.0)).map(member).collect()) }
    }

    pub fn as_i32_array(self) -> Option<Vec<i32>> {
        let member = |at| unsafe { mlirDenseI32ArrayGetElement(self.0, at) };
        let members = || (0..unsafe { mlirDenseArrayGetNumElements(self.0) }).map(member).collect();
        unsafe { mlirAttributeIsADenseI32Array(self.0) }.then(members)
    }

    /// Whether it is a dictionary with this key.
    pub fn has_entry(self, key: &str) -> bool {
        unsafe {
            mlirAttributeIsADictionary(self.0) && !mlirDictionaryAttrGetElementByName(self.0, text(key)).ptr.is_null()
        }
    }
}
