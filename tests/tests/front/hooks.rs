//! The hooks for embedders.

use enzyme_rules::{Hooks, Rules};
use enzyme_rules_tests::{Level, Program};

/// Its gradient has a tape, a shadow on the heap, and a free that is put off.
const SUBJECT: &str = r#"
#include "check.h"
static double subject(double *x, int n) {
    double *products = malloc(n * sizeof *products), y = 1;
    for (int i = 0; i < n; i++) products[i] = y = sin(y * x[i]);
    for (int i = 0; y < 3; i++) y += 1 + products[i % n] * products[i % n];
    free(products);
    return y;
}
"#;

#[track_caller]
fn check(code: &str, set: impl Fn(&mut Hooks)) {
    let program = Program::from_c(&format!("{SUBJECT}{code}")).with_options(|options| set(&mut options.hooks));
    program.check(Level::O2, &Rules::builtin()).unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn the_tape_comes_from_the_allocator_and_its_stores_are_reported() {
    let code = "
        static struct { char *start; size_t bytes; } blocks[999];
        static int taken, live, zeroed, stored;
        void *take(size_t bytes) { live++; blocks[taken].bytes = bytes; return blocks[taken++].start = malloc(bytes); }
        static void expect_ours(char *start, size_t bytes) {
            int found = 0;
            for (int i = 0; i < taken; i++) found |= blocks[i].start <= start && start + bytes <= blocks[i].start + blocks[i].bytes;
            EXPECT(found, 1);
        }
        void give(void *block) { live--; expect_ours(block, 0); }
        void wipe(void *block, size_t bytes) { zeroed++; memset(block, 0, bytes); }
        static int saw_value;
        void note(void *address, size_t bytes) {
            expect_ours(address, bytes);
            saw_value |= bytes == 8 && (*(double *)address == START[0] || *(double *)address == sin(START[0]));
        }
        static double again(double *x, int n) { return x[0] * x[n - 1]; }
        int main(void) {
            CHECK_SPLIT(subject)
            EXPECT(saw_value, 1);
            CHECK_REVERSE(subject)
            EXPECT(taken > 0, 1);
            EXPECT(live, 0);
            EXPECT(zeroed, 3);
            saw_value = 0;
            CHECK_SPLIT_FORWARD(again)
            EXPECT(saw_value, 1);
            EXPECT(live, 0);
        }";
    check(code, |hooks| {
        (hooks.allocate, hooks.free) = (Some("take".into()), Some("give".into()));
        (hooks.zero, hooks.after_tape_store) = (Some("wipe".into()), Some("note".into()));
    });
}

#[test]
fn the_filter_sees_what_each_rule_gives() {
    let code = "
        double clip(double derivative) { return fmin(derivative, 5); }
        static float steep(float x) { return logf(x) - x; }
        int main(void) {
            EXPECT(__enzyme_fwddiff(steep, 0.125f, 1.0f), 4);
            EXPECT(__enzyme_autodiff(steep, 0.125f), 4);
        }";
    check(code, |hooks| hooks.filter = Some("clip".into()));
}

#[test]
fn the_handler_hears_of_a_missing_derivative_when_it_is_reached() {
    let code = r#"
        double mystery(double) __asm__("cbrt_of_ours");
        __asm__(".globl cbrt_of_ours\ncbrt_of_ours: ret");
        static int reached;
        void missing(const char *message) { exit(!(reached && strstr(message, "no derivative for `cbrt_of_ours`"))); }
        static double partly(double x) { return x > 0 ? x * x : mystery(x); }
        int main(void) {
            EXPECT(__enzyme_autodiff(partly, 3.0), 6);
            reached = 1;
            __enzyme_autodiff(partly, -3.0);
            return 1;
        }"#;
    check(code, |hooks| hooks.missing_derivative = Some("missing".into()));
}

#[test]
fn hooks_that_do_not_fit_are_refused() {
    let code = "double slope(double x) { return __enzyme_autodiff(sin, x); }";
    check(&format!("{code}\n// error: `allocate` and `free` come together"), |hooks| hooks.free = Some("free".into()));
    check(&format!("{code}\nvoid clip(void) {{}}\n// error: the hook `clip` is not"), |hooks| {
        hooks.filter = Some("clip".into())
    });
}
