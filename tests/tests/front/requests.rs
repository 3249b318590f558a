//! What lowering does to a module, beyond the numbers that the programs check.

use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{Error, LowerOptions, Lowered, Problem, Rules, lower_requests, parse_module};

const SQUARE: &str = "
declare double @__enzyme_autodiff(...)
define double @square(double %x) {
  %slot = alloca double, align 8
  store double %x, ptr %slot, align 8
  %y = fmul double %x, %x
  ret double %y
}
";

fn lower(text: &str, rules: &Rules) -> Result<(Lowered, String), Error> {
    let context = Context::create();
    let module = parse_module(&context, text.as_bytes(), "test.ll").unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut options = LowerOptions::default();
    options.explain = true;
    lower_requests(&module, rules, &options).map(|lowered| (lowered, module.to_string()))
}

#[test]
fn equal_requests_share_a_derivative_and_other_functions_stay() {
    let text = format!(
        r#"{SQUARE}
        define double @twice(double %x) {{
          %a = call double (...) @__enzyme_autodiff(ptr @square, double %x)
          %b = call double (...) @__enzyme_autodiff(ptr @square, metadata !"enzyme_out", double %a)
          ret double %b
        }}"#
    );
    let (lowered, module) = lower(&text, &Rules::builtin()).unwrap();
    assert_eq!((lowered.requests, lowered.plans.len()), (2, 1));
    assert!(module.contains(&SQUARE[SQUARE.find("define").unwrap()..]), "{module}");
}

#[test]
fn a_request_without_any_output_is_a_warning() {
    let text = "declare double @__enzyme_autodiff(...)
        define i64 @rounded(double %x) { %n = fptosi double %x to i64  ret i64 %n }
        define void @f() { call double (...) @__enzyme_autodiff(ptr @rounded, double 1.0)  ret void }";
    let (lowered, _) = lower(text, &Rules::builtin()).unwrap();
    assert!(lowered.warnings[0].message.contains("`rounded` are zero"), "{:?}", lowered.warnings);
}

#[test]
fn a_recursive_wrapper_and_a_stored_request_are_errors() {
    let text = format!(
        "{SQUARE}
        @kept = global ptr @__enzyme_autodiff
        define internal void @again(ptr %f) {{
          call double (...) @__enzyme_autodiff(ptr %f, double 1.0)
          call void @again(ptr %f)
          ret void
        }}
        define void @main() {{ call void @again(ptr @square)  ret void }}"
    );
    let message = lower(&text, &Rules::builtin()).unwrap_err().to_string();
    assert!(message.contains("cannot tell which function") && message.contains("address of"), "{message}");
}

const PRELUDE: &str = "
%big = type { [3 x double] }
%small = type { double, i32 }
@enzyme_const = external global i32
@enzyme_out = external global i32
@enzyme_dup = external global i32
@enzyme_dupnoneed = global i32 0
@enzyme_dupv = external global i32
@enzyme_interleave = external global i32
@enzyme_width = external global i32
@enzyme_const_return = external global i32
@enzyme_active_return = external global i32
@enzyme_dup_return = external global i32
@enzyme_primal_return = external global i32
@enzyme_noret = external global i32
@enzyme_tape = external global i32
@enzyme_allocated = external global i32
@enzyme_nofree = external global i32
@enzyme_scalar = external global i32
@enzyme_other = external global i32
declare void @__enzyme_autodiff(...)
declare void @__enzyme_fwddiff(...)
declare void @__enzyme_augmentfwd(...)
declare void @__enzyme_reverse(...)
declare void @__enzyme_error_estimate(...)
declare void @__enzyme_batch(...)
declare double @absent(double)
define void @none() { ret void }
define double @real(double %x) { ret double %x }
define float @mixed(float %x, i1 zeroext %b) { ret float %x }
define ptr @pointer(ptr %p) { ret ptr %p }
define <2 x float> @vector(<2 x float> %v) { ret <2 x float> %v }
define %small @aggregate(%small %s) { ret %small %s }
define double @copied(ptr byval(%big) %p) { %x = load double, ptr %p  ret double %x }
define void @returned(ptr sret(%big) %p, double %x) { store double %x, ptr %p  ret void }
define i64 @variadic(i64 %n, ...) { ret i64 %n }
";
const TARGETS: &str = "ptr @none; ptr @real; ptr @mixed; ptr @pointer; ptr @vector; ptr @aggregate; ptr @copied; \
    ptr @returned; ptr @variadic; ptr @absent; ptr %either; ptr null; i32 1";
const VALUES: &str = "double 1.0; double %x; double %x; float 2.0; half 1.0; x86_fp80 undef; i32 2; i32 0; i32 -1; \
    i64 0; i128 2; i1 %c; ptr %p; ptr %p; ptr null; ptr byval(%big) %p; ptr byval(%small) %p; ptr byval({}) %p; \
    <2 x float> zeroinitializer; %small undef; ptr addrspace(1) null; i32 %chosen; i32 %partly; \
    metadata !\"enzyme_dup\"; metadata !{}";
const MARKERS: &str = "const out dup dupnoneed dupv interleave width const_return active_return dup_return \
    primal_return noret tape other const dup dup";
const RESULTS: &str =
    "void; void; double; float; bfloat; i64; ptr; <2 x float>; { double, double }; [2 x double]; {}; %small";

fn random_request(random: &mut fastrand::Rng, entries: &'static str, markers: &'static str) -> String {
    let mut pick =
        |list: &'static str, separator| random.choice(list.split(separator).collect::<Vec<_>>()).unwrap().trim();
    let (entry, result) = (pick(entries, ' '), pick(RESULTS, ';'));
    let mut arguments = vec![pick(TARGETS, ';').to_owned()];
    // The other kinds take more, so that a wholly random list would seldom get past the first argument.
    if !entry.ends_with("diff") && pick("fitting any", ' ') == "fitting" {
        arguments = vec![
            pick("ptr @real, double %x; ptr @pointer, ptr %p, ptr %p; ptr @returned, ptr %p, double %x", ';').into(),
        ];
    }
    if result == "void" && pick("memory nothing", ' ') == "memory" {
        arguments.insert(0, format!("ptr sret({}) %p", pick("%big; %small; [2 x %big]; [100000 x double]", ';')));
    }
    while pick("more more more stop", ' ') == "more" {
        let is_marker = pick("marker value value", ' ') == "marker";
        arguments.push(if is_marker {
            format!("ptr @enzyme_{}", pick(markers, ' '))
        } else {
            pick(VALUES, ';').into()
        });
    }
    arguments.extend((entry == "reverse").then(|| "ptr %p".to_owned()));
    let fixed = if arguments[0].contains("sret") { "ptr, " } else { "" };
    let call = format!("call {result} ({fixed}...) @__enzyme_{entry}({})", arguments.join(", "));
    let body = if result == "void" { format!("{call}\n ret void") } else { format!("%r = {call}\n ret {result} %r") };
    format!(
        "define {result} @holder(double %x, ptr %p, i1 %c) {{
          %either = select i1 %c, ptr @real, ptr @mixed
          %address = select i1 %c, ptr @enzyme_const, ptr @enzyme_dup
          %chosen = load i32, ptr %address
          %partly = select i1 %c, i32 %chosen, i32 3
          {body}
        }}"
    )
}

#[test]
fn random_requests_give_a_valid_module_or_a_short_error() {
    fuzz("autodiff fwddiff", MARKERS, 4000);
}

#[test]
fn random_requests_of_the_other_kinds_do_too() {
    let entries = "augmentfwd augmentfwd reverse reverse error_estimate batch";
    fuzz(entries, "const dup width noret noret noret tape allocated nofree nofree scalar", 1500);
}

/// `FUZZ_REQUESTS` sets another number of seeds.
fn fuzz(entries: &'static str, markers: &'static str, seeds: u64) {
    let count = std::env::var("FUZZ_REQUESTS").map_or(seeds, |count| count.parse().unwrap());
    let (rules, mut accepted) = (Rules::builtin(), 0);
    for seed in 0..count {
        let holder = random_request(&mut fastrand::Rng::with_seed(seed), entries, markers);
        let outcome =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| lower(&format!("{PRELUDE}{holder}"), &rules)));
        match outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{holder}")) {
            Ok((_, module)) => {
                assert!(
                    !module.contains("__enzyme_") && !module.contains("ptr @enzyme_dup,"),
                    "seed {seed}:\n{module}"
                );
                accepted += 1;
            }
            Err(error) => {
                let is_ours = error.diagnostics().iter().any(|each| each.problem == Problem::Internal);
                assert!(!is_ours && error.to_string().len() < 1000, "seed {seed}: {error}\n{holder}");
            }
        }
    }
    assert!(accepted > count / 50, "only {accepted} requests were well formed");
}
