//! `diff` and `check`.

use std::fs;

use crate::{error, folder_of, run, shell, stdout};

const C: &str = r#"
#include <math.h>
#include <stdbool.h>
struct pair { double x, y; };
double missing(double);

double loss(const double *w, const double *data, int n, double lambda) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += w[i] * data[2 * i + 1] + lambda * w[i] * w[i];
    return sum;
}
static float unused(float x, bool twice, short k) { return twice ? k * x * x : x; }
void scale(double *y, double a) { y[0] *= a, y[1] = sin(y[0]); }
double rows(const double *const *m, double (*f)(double), const char *name) { return m[0][1]; }
double by_value(struct pair p) { return p.x * p.y; }
double by_pointer(const struct pair *p) { return p->x * p->y; }
double opaque(double x) { return missing(x); }
double counted(double x) { static int calls; return x * ++calls; }
double endless(double x) { for (volatile int go = 1; go;) {} return x; }
double root(double x) { return sqrt(x); }
"#;

const USER: &str = r#"
#include <stdio.h>
#include "gradient.h"
#include "tangent.h"
int main(void) {
    double w[] = {1, 2}, data[] = {0, 3, 0, 4}, d_w[] = {100, 0}, d_lambda = 0;
    double value = loss_gradient(w, d_w, data, 2, 0.5, &d_lambda);
    float slope, small = slope_of_unused(3, 1, true, -2, &slope);
    printf("%g %g %g %g %g %g\n", value, d_w[0], d_w[1], d_lambda, small, slope);
}
"#;

const CPP: &str = "
namespace physics {
double energy(const double &x) { return x * x; }
double twin(double x) { return x; }
float twin(float x) { return x; }
}";

const FORTRAN: &str = "
module shapes
contains
  real(8) function volume(x, int)
    integer, intent(in) :: int
    real(8), intent(in) :: x(int)
    volume = product(x)
  end function
end module";

/// The registered rule is wrong for one entry of many, which `check` need not pick.
const WRONG: &str = "
static double square(double x) { return x * x; }
static double square_reverse(double x, double seed) { return 3 * x * seed; }
void *__enzyme_register_gradient_square[] = {square, square, square_reverse};
double total(const double *x, int n) {
    double sum = square(x[n / 2]);
    for (int i = 0; i < n; i++) sum += x[i];
    return sum;
}";

#[test]
fn c_and_cpp_call_named_derivatives() {
    let script = "
        enzyme-rules diff f.c --function loss --const data -o gradient.o --header gradient.h -- -Dmissing=sin
        enzyme-rules diff f.c -f unused --mode forward --name slope_of_unused -o tangent.ll --header tangent.h
        llvm-extract-22 --func slope_of_unused --recursive tangent.ll -o tangent.bc
        for language in c c++; do
            $clang -Wall -Werror -x $language user.c -x none gradient.o tangent.bc -lm
            ./a.out
        done";
    assert_eq!(stdout(shell(&folder_of(&[("f.c", C), ("user.c", USER)]), script)), "13.5 104 6 5 -18 -12\n".repeat(2));
}

#[test]
fn prototypes_have_the_names_and_types_of_the_source() {
    let folder = folder_of(&[("f.c", C), ("f.cpp", CPP), ("f.f90", FORTRAN)]);
    stdout(shell(&folder, "$clang -O1 -S -emit-llvm f.c -o plain.ll; $clang -O1 -g -c -emit-llvm f.c -o debug.bc"));
    for (arguments, prototype) in [
        ("f.c -f rows", "double rows_gradient(const double *const *m, double *const *d_m, void *f, const char *name);"),
        ("f.c -f by_pointer", "double by_pointer_gradient(const void *p, void *d_p);"),
        ("debug.bc -f scale --mode forward", "void scale_tangent(double *y, double *d_y, double a, double d_a);"),
        ("plain.ll -f scale --const 2", "void scale_gradient(void *arg1, void *d_arg1, double arg2);"),
        ("f.cpp -f physics::energy", "double physics_energy_gradient(const double *x, double *d_x);"),
        ("f.f90 -f volume", "double volume_gradient(double *x, double *d_x, int *arg_int);"),
    ] {
        assert_eq!(stdout(run(&folder, &format!("diff {arguments} --header -"))).lines().last(), Some(prototype));
    }
}

#[test]
fn diff_refuses_with_a_reason_and_writes_nothing() {
    let folder = folder_of(&[("f.c", C), ("f.cpp", CPP)]);
    for (arguments, cause) in [
        ("f.c -f los -o f.o", "did you mean `loss`"),
        ("f.cpp -f twin -o f.o", "physics::twin(float)"),
        ("f.c -f by_value -o f.o", "by value"),
        ("f.c -f opaque -o f.o --header f.h", "f.c:17"),
        ("f.c -f loss --const m -o f.o", "w, data, n, lambda"),
        ("f.c -f root --const x -o f.o", "no parameter"),
        ("f.c -f loss --name scale -o f.o", "another `scale`"),
        ("f.c -f loss --name a;b -o f.o", "name of a C function"),
        ("f.c -f loss -o f.c", "must end in"),
        ("f.c -f loss --header ./f.c", "file of its own"),
    ] {
        let message = error(run(&folder, &format!("diff {arguments}")));
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("f.c")).unwrap(), C);
}

#[test]
fn check_finds_the_lengths_and_accepts_right_derivatives() {
    let folder = folder_of(&[("f.c", C), ("f.cpp", CPP), ("f.f90", FORTRAN)]);
    stdout(shell(&folder, "$clang -O2 -S -emit-llvm f.c"));
    for (arguments, sign) in [
        ("f.c -f loss --at n=7 --at w=-1..1", "data[14]"),
        ("f.c -f loss --at n=2 --at w=1,2 --at data=3 --at lambda=0.5", "loss = 11.5\n"),
        ("f.c -f scale", "2 floats that it writes"),
        ("f.c -f unused", "compared 1 of 1"),
        ("f.ll -f loss", "compared 31 of 31"),
        ("f.cpp -f energy", "x[1]"),
        ("f.f90 -f VOLUME --at INT=3", "x[3]"),
    ] {
        let report = stdout(run(&folder, &format!("check {arguments}")));
        assert!([sign, "worst entries", "times", "agree"].iter().all(|part| report.contains(part)), "{report}");
    }
}

#[test]
fn check_finds_a_wrong_rule() {
    let folder = folder_of(&[("wrong.c", WRONG)]);
    for (count, worst) in [(10, "x[5] "), (5000, "(all at once) ")] {
        let output = run(&folder, &format!("check wrong.c -f total --at n={count}"));
        let report = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(report.lines().any(|line| line.starts_with(worst) && line.ends_with("wrong")), "{report}");
        assert!(error(output).contains("disagree") && !report.contains("agree"));
    }
}

#[test]
fn check_says_why_it_cannot_judge() {
    let folder = folder_of(&[("f.c", C)]);
    for (arguments, cause) in [
        ("by_pointer", "`p`"),
        ("counted", "another value each time"),
        ("endless --time-limit 1", "too long"),
        ("root --at x=-1", "NaN"),
        ("loss --at w=1,2", "uses 10 values of `w`"),
        ("loss --at n=0.5", "of type int"),
        ("loss --at n=0 --const lambda", "shows nothing"),
    ] {
        let message = error(run(&folder, &format!("check f.c -f {arguments}")));
        assert!(message.contains(cause), "{message}");
    }
}
