use inkwell::context::Context;

use super::*;
use crate::llvm::parse_module;

const DOUBLE: Content = Content::Real(Precision::Double);
const INT: Content = Content::Integer(4);

/// Content, offset, stride and count behind the argument of the module's call of `@request`.
fn hints(text: &str) -> Vec<(Content, i64, u64, Option<u64>)> {
    let context = Context::create();
    let text = format!("declare void @request(ptr)\n{text}");
    let owner = parse_module(&context, text.as_bytes(), "test.ll").unwrap();
    let call = Module::from_inkwell(&owner).function("request").unwrap().value().users().next().unwrap();
    let found = reconciled(behind(call.function(), call.operand(0), &Evidence::default(), 0));
    found.into_iter().map(|hint| (hint.content, hint.offset, hint.stride, hint.count)).collect()
}

fn of_variable(ty: &str) -> Vec<(Content, i64, u64, Option<u64>)> {
    hints(&format!(
        "%union.u = type {{ i64 }}\ndefine void @f() {{ %p = alloca {ty}\n call void @request(ptr %p)\n ret void }}"
    ))
}

#[test]
fn a_variable_gives_its_members_and_padding() {
    assert_eq!(of_variable("[2 x [3 x double]]"), [(DOUBLE, 0, 8, Some(6))]);
    assert_eq!(
        of_variable("[5 x { i32, double }]"),
        [(INT, 0, 16, Some(5)), (INT, 4, 16, Some(5)), (DOUBLE, 8, 16, Some(5))]
    );
}

#[test]
fn unions_and_buffers_say_nothing() {
    assert_eq!(of_variable("[64 x i8]"), []);
    assert_eq!(of_variable("{ %union.u, ptr }"), [(Content::Pointer, 8, 8, Some(1))]);
}

#[test]
fn a_float_access_overrules_declared_bytes() {
    let text = "define void @f() {
        %p = alloca { [8 x i8] }
        store double 1.0, ptr %p
        call void @request(ptr %p)
        ret void
    }";
    assert_eq!(hints(text), [(DOUBLE, 0, 8, Some(1))]);
}

#[test]
fn an_indexed_array_ends_at_the_next_field_and_integers_need_a_tag() {
    let text = r#"define void @f(ptr %p, i64 %i) {
        %element = getelementptr double, ptr %p, i64 %i
        store double 1.0, ptr %element
        %tagged = getelementptr i8, ptr %p, i64 24
        store i32 1, ptr %tagged, !tbaa !0
        %untagged = getelementptr i8, ptr %p, i64 32
        store i64 1, ptr %untagged
        call void @request(ptr %p)
        ret void
    }
    !0 = !{!1, !1, i64 0}
    !1 = !{!"int", !2, i64 0}
    !2 = !{!"Simple C/C++ TBAA"}"#;
    assert_eq!(hints(text), [(DOUBLE, 0, 8, Some(3)), (INT, 24, 4, Some(1))]);
}

#[test]
fn a_pointer_is_followed_into_an_object_and_through_callers() {
    let text = "@g = global { i32, [4 x double] } zeroinitializer
    define void @f(ptr %p) {
        call void @request(ptr %p)
        ret void
    }
    define void @caller() {
        call void @f(ptr getelementptr (i8, ptr @g, i64 8))
        ret void
    }";
    assert!(hints(text).contains(&(DOUBLE, 0, 8, Some(4))));
}
