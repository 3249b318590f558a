//! All that evaluating a formula asks of a back end.

use crate::rule::{Comparison, Emitter, Type};

macro_rules! arithmetic {
    (queries { $(fn $query:ident() -> $answer:ty;)* } $(fn $name:ident($($argument:ident: $ty:ty),*);)*) => {
        /// Each method means what [`Emitter`]'s of the same name does. Operations on constants should give constants.
        pub trait Arithmetic {
            type Value: Copy;
            $(fn $query(&self, value: Self::Value) -> $answer;)*
            $(fn $name(&mut self, $($argument: $ty),*) -> Self::Value;)*
            fn fail_if(&mut self, condition: Self::Value, message: &str);
        }

        impl Arithmetic for Emitter<'_> {
            type Value = crate::rule::Value;
            $(fn $query(&self, value: Self::Value) -> $answer {
                Emitter::$query(self, value)
            })*
            $(fn $name(&mut self, $($argument: $ty),*) -> Self::Value {
                Emitter::$name(self, $($argument),*)
            })*
            fn fail_if(&mut self, condition: Self::Value, message: &str) {
                Emitter::fail_if(self, condition, message);
            }
        }
    };
}

arithmetic! {
    queries {
        fn type_of() -> Type;
        fn known_int() -> Option<i64>;
        fn known_real() -> Option<f64>;
    }
    fn zero(ty: &Type);
    fn int(ty: &Type, value: i64);
    fn real(ty: &Type, value: f64);
    fn decimal(ty: &Type, digits: &str);
    fn add(left: Self::Value, right: Self::Value);
    fn sub(left: Self::Value, right: Self::Value);
    fn mul(left: Self::Value, right: Self::Value);
    fn div(left: Self::Value, right: Self::Value);
    fn rem(left: Self::Value, right: Self::Value);
    fn and(left: Self::Value, right: Self::Value);
    fn or(left: Self::Value, right: Self::Value);
    fn not(condition: Self::Value);
    fn neg(value: Self::Value);
    fn compare(comparison: Comparison, left: Self::Value, right: Self::Value);
    fn select(condition: Self::Value, yes: Self::Value, no: Self::Value);
    fn convert(value: Self::Value, to: &Type);
    fn extract(from: Self::Value, index: u32);
    fn assemble(ty: &Type, members: &[Self::Value]);
}
