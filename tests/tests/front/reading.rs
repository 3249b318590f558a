use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{Activity, MAX_INPUT_BYTES, Mode, Problem, Request, Rules, differentiate, parse_module};

const SQUARE: &str = "define double @square(double %x) {\n  %y = fmul double %x, %x ; a comment\n  ret double %y\n}\n";
const DEBUG_VERSION: &str = "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n";

fn printed(bytes: &[u8]) -> String {
    parse_module(&Context::create(), bytes, "in.ll").unwrap().to_string()
}

fn refusal(bytes: &[u8]) -> String {
    let error = parse_module(&Context::create(), bytes, "in.ll").unwrap_err();
    assert_eq!(error.diagnostics()[0].problem, Problem::InvalidInput);
    assert!(error.to_string().len() < 800, "{error}");
    error.to_string()
}

fn bitcode() -> Vec<u8> {
    let context = Context::create();
    parse_module(&context, SQUARE.as_bytes(), "in.ll").unwrap().write_bitcode_to_memory().as_slice().to_vec()
}

#[test]
fn every_form_of_a_module_reads_alike() {
    let clean = printed(SQUARE.as_bytes());
    assert!(clean.contains("fmul double %x, %x"));
    assert_eq!(printed(format!("\u{FEFF}{}", SQUARE.replace('\n', "\r\n")).as_bytes()), clean);
    assert_eq!(printed(&bitcode()), clean);
}

#[test]
fn what_is_not_ir_is_named() {
    assert!(refusal(b" \n").contains("empty"));
    assert!(refusal(b"\xFF\xFEd\0e\0").contains("UTF-16"));
    assert!(refusal(b"\x7FELF\x02\x01\x01\0\0").contains("binary"));
    assert!(refusal(b"int main() {}").contains("in.ll:1:1"));
    assert!(refusal("x".repeat(100_000).as_bytes()).contains("in.ll:1:1"));
    assert!(refusal(&bitcode()[..100]).contains("damaged"));
}

#[test]
fn invalid_ir_is_an_error_with_or_without_debug_information() {
    let broken = "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 %a, 1\n  ret i32 %a\n}\n";
    assert!(refusal(broken.as_bytes()).contains("does not dominate"));
    assert!(refusal(format!("{broken}{DEBUG_VERSION}").as_bytes()).contains("does not dominate"));
}

#[test]
fn invalid_debug_information_is_dropped() {
    let text =
        format!("define void @f() !dbg !1 {{ ret void }}\n{DEBUG_VERSION}!1 = distinct !DISubprogram(name: \"f\")");
    assert!(!printed(text.as_bytes()).contains("DISubprogram"));
}

#[test]
fn input_past_a_limit_is_refused() {
    assert!(refusal(format!("@g = external global {}", "[1 x ".repeat(1_000_000)).as_bytes()).contains("nested"));
    assert!(refusal(&vec![0; MAX_INPUT_BYTES + 1]).contains("512 MiB"));
}

#[test]
fn a_long_chain_of_metadata_does_not_overflow_the_stack() {
    let chain: String = (0..50_000).map(|index| format!("!{index} = !{{!{}}}\n", index + 1)).collect();
    let context = Context::create();
    let module = parse_module(&context, format!("!a = !{{!0}}\n{chain}!50000 = !{{}}").as_bytes(), "in.ll").unwrap();
    assert_eq!(module.get_global_metadata_size("a"), 1);
}

#[test]
fn a_derivative_that_compares_labels_can_be_read_as_text() {
    let jumps = "define double @f(double %0, i1 %1) {
        %3 = select i1 %1, ptr blockaddress(@f, %4), ptr blockaddress(@f, %6)
        indirectbr ptr %3, [label %4, label %6]
        %5 = fmul double %0, %0
        ret double %5
        ret double %0
    }";
    let context = Context::create();
    let module = parse_module(&context, jumps.as_bytes(), "in.ll").unwrap();
    let request = Request::new(Mode::Forward, [Activity::Duplicated, Activity::Const], Activity::Duplicated);
    differentiate(&module, module.get_function("f").unwrap(), &request, &Rules::builtin()).unwrap();
    assert!(printed(module.to_string().as_bytes()).matches("blockaddress").count() > 2);
}
