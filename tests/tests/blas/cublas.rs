//! Derivatives of cuBLAS calls: against a host library that faults on any access to its "device" memory, and
//! against the real one, with `cargo test --test blas on_a_gpu -- --ignored`.

use std::path::Path;

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program, clang, run};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/blas/cuda");

/// The names in s, d, c and z, and the arguments as cuBLAS documents them: a flag by its letters, a size by its
/// name, S a scalar, R a real, V a vector, M a matrix, P a packed one, and after `=` the result.
const ROUTINES: [(&str, &str); 32] = [
    ("sscal dscal cscal zscal", "n S V"),
    ("- - csscal zdscal", "n R V"),
    ("saxpy daxpy caxpy zaxpy", "n S V V"),
    ("scopy dcopy ccopy zcopy", "n V V"),
    ("sswap dswap cswap zswap", "n V V"),
    ("sdot ddot cdotu zdotu", "n V V =S"),
    ("- - cdotc zdotc", "n V V =S"),
    ("snrm2 dnrm2 scnrm2 dznrm2", "n V =R"),
    ("sasum dasum scasum dzasum", "n V =R"),
    ("srot drot csrot zdrot", "n V V R R"),
    ("sgemv dgemv cgemv zgemv", "NTC m n S M V S V"),
    ("sgbmv dgbmv cgbmv zgbmv", "NTC m n band band S M V S V"),
    ("ssymv dsymv chemv zhemv", "LU n S M V S V"),
    ("ssbmv dsbmv chbmv zhbmv", "LU n band S M V S V"),
    ("sspmv dspmv chpmv zhpmv", "LU n S P V S V"),
    ("strmv dtrmv ctrmv ztrmv", "LU NTC NU n M V"),
    ("stbmv dtbmv ctbmv ztbmv", "LU NTC NU n band M V"),
    ("stpmv dtpmv ctpmv ztpmv", "LU NTC NU n P V"),
    ("strsv dtrsv ctrsv ztrsv", "LU NTC NU n M V"),
    ("stbsv dtbsv ctbsv ztbsv", "LU NTC NU n band M V"),
    ("stpsv dtpsv ctpsv ztpsv", "LU NTC NU n P V"),
    ("sger dger cgeru zgeru", "m n S V V M"),
    ("- - cgerc zgerc", "m n S V V M"),
    ("ssyr dsyr cher zher", "LU n R V M"),
    ("sspr2 dspr2 chpr2 zhpr2", "LU n S V V P"),
    ("sgemm dgemm cgemm zgemm", "NTC NTC m n k S M M S M"),
    ("ssymm dsymm csymm zsymm", "LR LU m n S M M S M"),
    ("- - chemm zhemm", "LR LU m n S M M S M"),
    ("ssyrk dsyrk csyrk zsyrk", "LU NT n k S M S M"),
    ("ssyr2k dsyr2k cher2k zher2k", "LU NC n k S M M R M"),
    ("strmm dtrmm ctrmm ztrmm", "LR LU NTC NU m n S M M"),
    ("strsm dtrsm ctrsm ztrsm", "LR LU NTC NU m n S M M"),
];

#[derive(Clone, Copy, PartialEq)]
enum Interface {
    Handle,
    Handle64,
    Legacy,
    Fortran,
}

struct Routine {
    name: &'static str,
    interface: Interface,
    real: &'static str,
    number: &'static str,
    words: Vec<&'static str>,
    result: Option<&'static str>,
}

fn routines() -> impl Iterator<Item = Routine> {
    let types = [("float", "float"), ("double", "double"), ("float", "cuComplex"), ("double", "cuDoubleComplex")];
    let interfaces = [Interface::Handle, Interface::Handle64, Interface::Legacy, Interface::Fortran];
    ROUTINES.into_iter().flat_map(move |(names, signature)| {
        names.split(' ').zip(types).filter(|(name, _)| *name != "-").flat_map(move |(name, (real, number))| {
            interfaces.map(|interface| {
                let (arguments, result) = signature.split_once(" =").map_or((signature, None), |(a, b)| (a, Some(b)));
                let result = result.map(|word| if word == "S" { number } else { real });
                let mut routine =
                    Routine { name, interface, real, number, words: arguments.split(' ').collect(), result };
                routine.words.extend(routine.is_out_of_place().then_some("M"));
                routine
            })
        })
    })
}

fn is_flag(word: &str) -> bool {
    word.len() > 1 && word.starts_with(char::is_uppercase)
}

impl Routine {
    fn has_handle(&self) -> bool {
        matches!(self.interface, Interface::Handle | Interface::Handle64)
    }

    fn is_out_of_place(&self) -> bool {
        self.has_handle() && self.name.ends_with("trmm")
    }

    fn symbol(&self) -> String {
        let capitalised = self.name[..1].to_uppercase() + &self.name[1..];
        match self.interface {
            Interface::Handle => format!("cublas{capitalised}_v2"),
            Interface::Handle64 => format!("cublas{capitalised}_v2_64"),
            Interface::Legacy => format!("cublas{capitalised}"),
            Interface::Fortran => format!("cublas_{}_", self.name),
        }
    }

    /// The argument at position `at` is `a{at}`, and its increment or leading dimension `s{at}`.
    fn prototype(&self) -> String {
        let star = if self.interface == Interface::Fortran { "*" } else { "" };
        let integer = if self.interface == Interface::Handle64 { "long" } else { "int" };
        let parameter = |(at, word): (usize, &&str)| match *word {
            "S" | "R" => format!(
                "{} {}a{at}",
                if *word == "S" { self.number } else { self.real },
                if self.has_handle() { "*" } else { star }
            ),
            "V" | "M" => format!("void *{star}a{at}, {integer} {star}s{at}"),
            "P" => format!("void *{star}a{at}"),
            _ if is_flag(word) => format!("{} {star}a{at}", if self.has_handle() { "int" } else { "char" }),
            _ => format!("{integer} {star}a{at}"),
        };
        let parameters = self.words.iter().enumerate().map(parameter).collect::<Vec<_>>().join(", ");
        match (self.has_handle(), self.result) {
            (true, Some(result)) => {
                format!("int {}(cublasHandle_t handle, {parameters}, {result} *result)", self.symbol())
            }
            (true, None) => format!("int {}(cublasHandle_t handle, {parameters})", self.symbol()),
            (false, result) => format!("{} {}({parameters})", result.unwrap_or("void"), self.symbol()),
        }
    }

    /// The mock's definition, which calls CBLAS.
    fn definition(&self) -> String {
        let star = if self.interface == Interface::Fortran { "*" } else { "" };
        let argument = |(at, word): (usize, &&str)| match *word {
            "S" | "R" => {
                let address = match self.interface {
                    Interface::Legacy => format!("&a{at}"),
                    Interface::Fortran => format!("a{at}"),
                    _ => format!("scalar(handle, a{at})"),
                };
                if *word == "S" && self.number != self.real { address } else { format!("*({} *){address}", self.real) }
            }
            "V" | "M" => format!("array({star}a{at}), {star}s{at}"),
            "P" => format!("array({star}a{at})"),
            _ if is_flag(word) => {
                let (cublas, cblas, first) = match *word {
                    "LU" => ("LU", "UL", 121),
                    "NU" => ("NU", "NU", 131),
                    "LR" => ("LR", "LR", 141),
                    _ => ("NTC", "NTC", 111),
                };
                let letter =
                    if self.has_handle() { format!("coded(\"{cublas}\", a{at})") } else { format!("{star}a{at}") };
                format!("cblas_code(\"{cblas}\", {first}, {letter})")
            }
            _ => format!("{star}a{at}"),
        };
        let mut arguments: Vec<_> = self.words.iter().enumerate().map(argument).collect();
        if self.is_out_of_place() {
            arguments
                .splice(8.., [format!("copied(array(a9), s9, array(a8), s8, a4, a5, sizeof({})), s9", self.number)]);
        }
        if self.words.iter().any(|word| ["M", "P"].contains(word)) {
            arguments.insert(0, "CblasColMajor".to_owned());
        }
        let (name, arguments) = (self.name, arguments.join(", "));
        let body = match self.result {
            None => format!("cblas_{name}({arguments});"),
            Some(ty) if ty == self.real => format!("{ty} value = cblas_{name}({arguments});"),
            Some(ty) => format!("{ty} value; cblas_{name}_sub({arguments}, &value);"),
        };
        let end = match (self.has_handle(), self.result) {
            (true, Some(ty)) => format!("*({ty} *)scalar(handle, result) = value; return 0;"),
            (true, None) => "return 0;".to_owned(),
            (false, Some(_)) => "return value;".to_owned(),
            (false, None) => String::new(),
        };
        format!("{} {{ {body} {end} }}\n", self.prototype())
    }

    /// A function that calls the routine, the requests for its derivatives, and its `struct subject`.
    fn subject(&self, label: &str, in_place: bool) -> (String, String) {
        let reference = if self.interface == Interface::Fortran { "&" } else { "" };
        let (mut operands, mut flags, mut arguments) = (String::new(), Vec::new(), Vec::new());
        arguments.extend(self.has_handle().then(|| "p->handle".to_owned()));
        for (at, &word) in self.words.iter().enumerate() {
            let x = format!("x{}", operands.len() - usize::from(in_place && at == 9));
            // Fortran holds a device address in an integer variable.
            let array = if reference.is_empty() { x.clone() } else { format!("(void **)&(size_t){{(size_t){x}}}") };
            arguments.push(match word {
                "S" if self.interface == Interface::Legacy => format!("*({} *){x}", self.number),
                "R" if self.interface == Interface::Legacy => format!("*({} *){x}", self.real),
                "S" | "R" => x,
                "P" => array,
                "V" => format!("{array}, {reference}p->step"),
                "M" => format!("{array}, {reference}p->lead"),
                _ if is_flag(word) => {
                    format!("{reference}p->{}[{}]", if self.has_handle() { "code" } else { "letter" }, flags.len())
                }
                size => format!("{reference}p->{size}"),
            });
            flags.extend(is_flag(word).then(|| format!("{word:?}")));
            operands += match word {
                "S" | "R" => "s",
                "V" | "M" | "P" => "a",
                _ => "",
            };
        }
        let result = format!("x{}", operands.len());
        arguments.extend(self.result.filter(|_| self.has_handle()).map(|_| result.clone()));
        let store =
            self.result.filter(|_| !self.has_handle()).map_or(String::new(), |ty| format!("*({ty} *){result} = "));
        operands.extend(self.result.map(|_| 's'));
        let each = |item: &dyn Fn(usize) -> String| (0..5).map(item).collect::<Vec<_>>().join(", ");
        let (parameters, pairs) =
            (each(&|k| format!("void *restrict x{k}")), each(&|k| format!("enzyme_dup, x[{k}], dx[{k}]")));
        let entry = |name: &str, body: String| {
            format!("static void {name}_{label}(struct call *p, void **x, void **dx) {{ {body}; }}\n")
        };
        let code = [
            format!("{};\n", self.prototype()),
            format!(
                "static void {label}(struct call *restrict p, {parameters}) {{ {store}{}({}); }}\n",
                self.symbol(),
                arguments.join(", ")
            ),
            entry("primal", format!("{label}(p, {})", each(&|k| format!("x[{k}]")))),
            entry("forward", format!("__enzyme_fwddiff({label}, enzyme_const, p, {pairs})")),
            entry("reverse", format!("__enzyme_autodiff({label}, enzyme_const, p, {pairs})")),
        ];
        let traits = format!("{}, {}", u8::from(self.real == "float"), u8::from(self.has_handle()));
        let (symbol, flags) = (self.symbol(), flags.join(", "));
        (
            code.concat(),
            format!(
                "{{{symbol:?}, {operands:?}, {{{flags}}}, {traits}, primal_{label}, forward_{label}, reverse_{label}}},\n"
            ),
        )
    }

    /// All with a handle in double complex, and enough of the rest to meet each way of passing.
    fn is_sampled(&self) -> bool {
        let names = match self.interface {
            Interface::Handle => "ddot daxpy dgemv dspmv dtrmm",
            Interface::Handle64 => "sgemm zdotc",
            Interface::Legacy => "zaxpy cscal cdotc zdotu snrm2 dtrmm cgemv",
            Interface::Fortran => "dgemm ddot dtbsv zhpmv",
        };
        let by_default = self.interface == Interface::Handle && self.number == "cuDoubleComplex";
        by_default || names.split(' ').any(|name| name == self.name) || std::env::var_os("EXHAUSTIVE").is_some()
    }
}

fn compile(source: &Path, object: &Path) {
    run(clang().args(["-c", "-I", SOURCES]).arg(source).arg("-o").arg(object)).unwrap();
}

fn check(tried: impl Iterator<Item = Routine>, libraries: &str, mock: Option<String>) {
    let (mut code, mut table) = (String::new(), String::new());
    for (number, routine) in tried.filter(Routine::is_sampled).enumerate() {
        for in_place in [false, true].into_iter().filter(|&in_place| !in_place || routine.is_out_of_place()) {
            let (functions, row) = routine.subject(&format!("subject{number}_{in_place}"), in_place);
            code += &functions;
            table += &row;
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let text = format!(
        "// libs: {libraries}\n#include \"{SOURCES}/cuda.h\"\n{code}const struct subject subjects[] = {{\n{table}{{0}}}};\n"
    );
    compile(&Path::new(SOURCES).join("driver.c"), &path("driver.o"));
    let mut program = Program::from_c(&text).linked_with(&path("driver.o"));
    if let Some(mock) = mock {
        std::fs::write(path("mock.c"), mock).unwrap();
        compile(&path("mock.c"), &path("mock.o"));
        program = program.linked_with(&path("mock.o"));
    }
    let printed = program.check(Level::O0, &Rules::builtin()).unwrap_or_else(|error| panic!("{error}"));
    assert!(
        printed.trim().strip_suffix(" cases").is_some_and(|cases| cases.parse::<u32>().unwrap() > 1000),
        "{printed}"
    );
}

#[test]
fn on_the_mock() {
    let definitions: String = routines().map(|routine| routine.definition()).collect();
    check(routines(), "-lopenblas", Some(format!("#include \"mock.h\"\n#include <cblas.h>\n{definitions}")));
}

/// The library itself has no Fortran names.
#[test]
#[ignore = "needs a GPU, and cuBLAS 12 or later where the linker finds it"]
fn on_a_gpu() {
    check(routines().filter(|routine| routine.interface != Interface::Fortran), "-lcublas -lcudart", None);
}
