//! `cc`, `c++` and `fc`, by hand and under Make and CMake.

use std::fs;

use crate::{command, error, folder_of, run, shell, stdout};

pub const CUBE: &str = r#"
#include <enzyme_rules.h>
#include <stdio.h>
static double cube(double x) { return x * x * x; }
int main(void) { printf("%g\n", __enzyme_autodiff((void *)cube, enzyme_out, 2.0)); }
"#;

/// The rule disagrees with the body, so the result shows whether the call was inlined before the rule could apply.
pub const REGISTERED: &str = r#"
#include <stdio.h>
double __enzyme_autodiff(void *, ...);
static double step(double x) { return x; }
static double step_forward(double x) { return x; }
static double step_reverse(double x, double seed) { return 7 * seed; }
void *__enzyme_register_gradient_step[] = {(void *)step, (void *)step_forward, (void *)step_reverse};
static double twice(double x) { return 2 * step(x); }
int main(void) { printf("%g\n", __enzyme_autodiff((void *)twice, 1.0)); }
"#;

pub const MAIN: &str = r#"
#include <stdio.h>
double __enzyme_autodiff(void *, ...);
double model(double);
int main(void) { printf("%g\n", __enzyme_autodiff((void *)model, 3.0)); }
"#;

pub const MODEL: &str = "double square(double); double model(double x) { return 5 * square(x); }";
pub const SQUARE: &str = "double square(double x) { return x * x; }";

const FORTRAN_MODULE: &str = "
module shapes
contains
  real(8) function area(x)
    real(8), intent(in) :: x(2)
    area = x(1) * x(2)
  end function
end module";

const FORTRAN_MAIN: &str = "
program main
  use shapes
  external f__enzyme_autodiff
  real(8) :: x(2) = [3, 4], gradient(2) = 0
  call f__enzyme_autodiff(area, x, gradient)
  print '(f3.1, 1x, f3.1)', gradient
end program";

pub const LAMBDA: &str = r#"
#include <cstdio>
#include <enzyme_rules.h>
#include <vector>
struct Pair { double x, y; };
int main() {
    auto product = +[](double x, double y) { std::vector<double> v{x, y}; return v[0] * v[1]; };
    Pair slopes = __enzyme_autodiff<Pair>(product, 3.0, 4.0);
    std::printf("%g %g %g\n", slopes.x, slopes.y, __enzyme_fwddiff(product, enzyme_const, 3.0, 4.0, 2.0));
}
"#;

#[test]
fn one_command_makes_a_program_whatever_the_flags() {
    let folder = folder_of(&[("cube.c", CUBE)]);
    for flags in [
        "",
        "-O2 -g -std=c99 -Wall -Wextra -Wpedantic -Werror",
        "-Os -save-temps",
        "-O3 -flto=thin",
        "-fno-integrated-as",
    ] {
        assert_eq!(stdout(shell(&folder, &format!("enzyme-rules cc {flags} cube.c && ./a.out"))), "12\n", "{flags}");
    }
    assert_eq!(
        stdout(shell(&folder, "enzyme-rules cc -xc - -S -o - <cube.c | $clang -xassembler - && ./a.out")),
        "12\n"
    );
}

#[test]
fn the_header_serves_cpp() {
    let folder = folder_of(&[("pair.cpp", LAMBDA)]);
    assert_eq!(stdout(shell(&folder, "enzyme-rules c++ -O2 -Wall -Werror pair.cpp && ./a.out")), "4 3 6\n");
}

#[test]
fn the_header_serves_cuda() {
    let kernel = r#"
        #include <enzyme_rules.h>
        extern "C" __attribute__((device)) double __nv_sin(double);
        __attribute__((device)) void wave(double *x) { *x = __nv_sin(*x); }
        __attribute__((device)) void slope(double *x, double *dx) { __enzyme_autodiff(wave, enzyme_dup, x, dx); }
        double square(double x) { return x * x; }
        double on_host(double x) { return __enzyme_autodiff(square, enzyme_out, x); }"#;
    let folder = folder_of(&[("kernel.cu", kernel)]);
    for (side, sign) in [("device", "__nv_cos"), ("host", "on_host")] {
        let flags = "-O2 -nocudalib -nocudainc --cuda-gpu-arch=sm_80 --cuda-feature=+ptx70 -S";
        let code = stdout(run(&folder, &format!("c++ {flags} --cuda-{side}-only kernel.cu -o -")));
        assert!(code.contains(sign) && !code.contains("__enzyme_") && !code.contains("enzyme_out"), "{code}");
    }
}

#[test]
fn the_header_declares_only_markers_that_exist() {
    let header = stdout(run(&folder_of(&[]), "header"));
    let declared = header.lines().filter_map(|line| line.strip_prefix("extern int ")?.split(';').next());
    let sum = declared.collect::<Vec<_>>().join(", ").replace(',', " +");
    let source = CUBE.replace("2.0));", &format!("2.0)); return {sum};"));
    assert_eq!(stdout(shell(&folder_of(&[("all.c", &source)]), "enzyme-rules cc all.c && ./a.out")), "12\n");
}

#[test]
fn functions_with_rules_are_not_inlined_first() {
    let own_erf = CUBE.replace(
        "static double cube(double x) { return x * x * x; }",
        "static double erfc(double x) { return x; } static double cube(double x) { return erfc(x - 2); }",
    );
    let flat = own_erf.replace("static double cube", "__attribute__((flatten)) static double cube");
    let folder = folder_of(&[("registered.c", REGISTERED), ("own.c", &own_erf), ("flat.c", &flat)]);
    for flags in ["-O2", "-O2 -flto"] {
        let script = format!("for f in registered own flat; do enzyme-rules cc {flags} -w $f.c -lm; ./a.out; done");
        assert_eq!(stdout(shell(&folder, &script)), "14\n-1.12838\n-1.12838\n", "{flags}");
    }
}

#[test]
fn arguments_arrive_as_they_are() {
    let text = r#"it's $(touch x) `touch x`; \\ \"q\""#;
    let source = CUBE.replace("printf(", "puts(TEXT); printf(");
    let folder = folder_of(&[("a b;c.c", &source), ("flags", "-O2 -o 'the program'\n\"a b;c.c\"")]);
    stdout(command(folder.path(), "cc @flags").arg(format!("-DTEXT=\"{text}\"")).output().unwrap());
    assert_eq!(stdout(shell(&folder, "'./the program'")), "it's $(touch x) `touch x`; \\ \"q\"\n12\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_very_long_command_goes_through_a_file() {
    let flags: String = (0..9000).map(|number| format!("-DNAME_{number}=\"'a b'\"\n")).collect();
    let folder = folder_of(&[("cube.c", CUBE), ("flags", &flags)]);
    assert_eq!(stdout(shell(&folder, "enzyme-rules cc @flags cube.c && ./a.out")), "12\n");
}

#[test]
fn what_makes_no_code_is_left_to_the_compiler() {
    let folder = folder_of(&[("square.c", SQUARE)]);
    for flags in ["--version", "-E square.c", "-MM square.c", "-dumpmachine", "-fsyntax-only square.c"] {
        assert_eq!(stdout(run(&folder, &format!("cc {flags}"))), stdout(shell(&folder, &format!("$clang {flags}"))));
    }
}

#[test]
fn side_files_are_the_compilers_own() {
    let folder = folder_of(&[("square.c", SQUARE)]);
    let flags = "-O2 -c square.c -MD -MP -MT target -MF square.d && cat square.d";
    let ours = stdout(shell(&folder, &format!("enzyme-rules cc -MJ entry.json {flags}")));
    assert_eq!(ours, stdout(shell(&folder, &format!("$clang {flags}"))));
    assert!(fs::read_to_string(folder.path().join("entry.json")).unwrap().contains("square.c"));
}

#[test]
fn failures_say_where_and_keep_the_old_output() {
    let folder = folder_of(&[("main.c", MAIN), ("bad.c", "int f( {"), ("main.o", "earlier")]);
    let message = error(run(&folder, "cc -O2 -c main.c"));
    assert!(message.contains("`model`") && message.contains("main.c:5") && message.contains("-flto"), "{message}");
    assert_eq!(fs::read_to_string(folder.path().join("main.o")).unwrap(), "earlier");

    for (arguments, cause) in [("-c bad.c", "bad.c:1:"), ("absent.c", "absent.c"), ("--enzyme-x", "--enzyme-explain")] {
        let output = run(&folder, &format!("cc {arguments}"));
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
    assert!(error(command(folder.path(), "cc main.c").env("CLANG", "./absent").output().unwrap()).contains("./absent"));
}

#[test]
fn our_options_stand_among_the_compilers() {
    let output =
        run(&folder_of(&[("cube.c", CUBE)]), "cc -S --enzyme-explain -emit-llvm cube.c --enzyme-nan-check -o -");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cube"));
    assert!(stdout(output).contains("is NaN at"));
}

#[test]
fn lto_reaches_into_libraries_with_each_linker() {
    let once = r#"int puts(const char *); __attribute__((constructor)) static void hello(void) { puts(NAME); }"#;
    let folder = folder_of(&[("main.c", MAIN), ("model.c", MODEL), ("square.c", SQUARE), ("once.c", once)]);
    let build = r#"
        enzyme-rules cc -O2 -flto -c main.c model.c square.c
        enzyme-rules cc -O2 -flto -c once.c -DNAME='"bitcode"' -o bitcode.o
        enzyme-rules cc -O2 -c once.c -DNAME='"native"' -o native.o
        llvm-ar-22 rc libmodel.a square.o native.o model.o bitcode.o
        llvm-ar-22 rc --thin thin.a square.o model.o
        echo main.o >objects"#;
    stdout(shell(&folder, build));
    for linker in ["bfd", "gold", "lld"] {
        let link = |inputs| {
            stdout(shell(&folder, &format!("enzyme-rules cc -flto -fuse-ld={linker} {inputs} && ./a.out | sort")))
        };
        assert_eq!(link("main.o -L. -lmodel"), "30\n");
        assert_eq!(link("-Wl,@objects thin.a"), "30\n");
        assert_eq!(link("main.o -Wl,--whole-archive libmodel.a -Wl,--no-whole-archive"), "30\nbitcode\nnative\n");
    }
    assert!(error(run(&folder, "cc -flto main.o model.o")).contains("must be in this link"));
    let foreign = shell(&folder, "$clang -flto=thin -c square.c; enzyme-rules cc -flto main.o model.o square.o");
    assert!(error(foreign).contains("square.o was compiled for ThinLTO"));
}

#[test]
fn make_rebuilds_after_a_header_changes_and_only_then() {
    let makefile = "CFLAGS = -O2 -flto -MD\nLDFLAGS = -flto\nmain: main.o model.o\n-include *.d\n";
    let model = "#include <enzyme_rules.h>\n#include \"scale.h\"\ndouble model(double x) { return SCALE * x * x; }";
    let folder =
        folder_of(&[("Makefile", makefile), ("main.c", MAIN), ("model.c", model), ("scale.h", "#define SCALE 1")]);
    let script = "
        export CC='enzyme-rules cc'
        make -s && ./main && make -q
        touch -d '1 second' scale.h && ! make -q
        echo '#define SCALE 2' >scale.h && touch -d '1 second' scale.h
        make -s && ./main";
    assert_eq!(stdout(shell(&folder, script)), "6\n12\n");
}

#[test]
fn cmake_builds_all_three_languages() {
    let project = "
        cmake_minimum_required(VERSION 3.25)
        project(trial C CXX Fortran)
        add_library(model STATIC model.c square.c)
        add_executable(c main.c)
        target_link_libraries(c model)
        set_target_properties(c model PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
        add_executable(cpp pair.cpp)
        add_executable(fortran main.f90 shapes.f90)
        target_compile_options(fortran PRIVATE -flto)
        target_link_options(fortran PRIVATE -flto)";
    let folder = folder_of(&[
        ("CMakeLists.txt", project),
        ("main.c", MAIN),
        ("model.c", MODEL),
        ("square.c", SQUARE),
        ("pair.cpp", LAMBDA),
        ("main.f90", FORTRAN_MAIN),
        ("shapes.f90", FORTRAN_MODULE),
    ]);
    let script = "
        CC='enzyme-rules cc' CXX='enzyme-rules c++' FC='enzyme-rules fc' cmake -B build -DCMAKE_BUILD_TYPE=Release >&2
        cmake --build build >&2
        build/c; build/cpp; build/fortran";
    assert_eq!(stdout(shell(&folder, script)), "30\n4 3 6\n4.0 3.0\n");
}

#[test]
fn fortran_in_one_file() {
    let folder = folder_of(&[("all.f90", &format!("{FORTRAN_MODULE}{FORTRAN_MAIN}"))]);
    for flags in ["", "-O2 -g"] {
        assert_eq!(stdout(shell(&folder, &format!("enzyme-rules fc {flags} all.f90 && ./a.out"))), "4.0 3.0\n");
    }
}
