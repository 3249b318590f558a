//! The macros' compile-time errors. After changing one, run with `TRYBUILD=overwrite` and read the new message.

#[test]
fn mistakes_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
