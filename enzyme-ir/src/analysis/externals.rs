//! What is known about functions of the C, C++ and Rust run times, none of which has a derivative.

use crate::llvm::{Function, Place};

/// What such a function does. Numbers are the places of arguments, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum External {
    /// Returns new memory, whose size in bytes is the product of these arguments.
    Allocate {
        size: &'static [usize],
        alignment: Option<usize>,
    },
    /// Frees its first argument.
    Free,
    /// C's `realloc`, Rust's, and `posix_memalign`: these are rewritten in terms of the two above.
    Reallocate,
    ReallocateSized,
    AllocateThroughPointer,
    /// `memcpy(to, from, bytes)`, or `memmove` if the ranges may overlap.
    Copy {
        may_overlap: bool,
    },
    /// `memset(to, byte, bytes)`.
    Fill,
    /// Returns its first argument, or a pointer into the same memory.
    Forward,
    /// No derivative flows through it. It writes only behind these arguments and in memory of its own.
    Inert {
        writes: &'static [usize],
    },
    /// As `Inert`, but it writes behind every argument from this one on.
    Scan {
        first: usize,
    },
}

use External::*;

const READS: External = Inert { writes: &[] };
const WRITES_FIRST: External = Inert { writes: &[0] };

/// A name that ends in `*` is a prefix. Rust and C++ names are matched in demangled form too.
#[rustfmt::skip]
const TABLE: &[(External, &[&str])] = &[
    (Allocate { size: &[0], alignment: None }, &["malloc", "_Znwm", "_Znam", "_ZnwmRKSt9nothrow_t", "_ZnamRKSt9nothrow_t"]),
    (Allocate { size: &[0, 1], alignment: None }, &["calloc"]),
    (Allocate { size: &[1], alignment: Some(0) }, &["aligned_alloc", "memalign"]),
    (Allocate { size: &[0], alignment: Some(1) }, &[
        "_ZnwmSt11align_val_t*", "_ZnamSt11align_val_t*", "__rustc::__rust_alloc", "__rustc::__rust_alloc_zeroed",
    ]),
    (Free, &["free", "_ZdlPv*", "_ZdaPv*", "__rustc::__rust_dealloc"]),
    (Reallocate, &["realloc"]),
    (ReallocateSized, &["__rustc::__rust_realloc"]),
    (AllocateThroughPointer, &["posix_memalign"]),
    (Copy { may_overlap: false }, &["llvm.memcpy", "llvm.memcpy.inline", "memcpy", "__memcpy_chk"]),
    (Copy { may_overlap: true }, &["llvm.memmove", "memmove", "__memmove_chk"]),
    (Fill, &["llvm.memset", "llvm.memset.inline", "memset", "__memset_chk"]),
    (Forward, &["llvm.launder.invariant.group", "llvm.strip.invariant.group", "llvm.ptrmask", "llvm.threadlocal.address"]),
    (READS, &[
        "llvm.assume", "llvm.experimental.noalias.scope.decl", "llvm.prefetch", "llvm.stacksave", "llvm.stackrestore",
        "llvm.trap", "llvm.ubsantrap", "llvm.debugtrap", "llvm.sideeffect", "llvm.donothing", "llvm.objectsize",
        "llvm.is.constant", "llvm.lifetime.*", "llvm.invariant.*", "llvm.dbg.*", "llvm.va_end", "llvm.fake.use",
        "printf", "fprintf", "vprintf", "vfprintf", "__printf_chk", "__fprintf_chk", "puts", "fputs", "putchar", "putc",
        "fputc", "fwrite", "write", "fflush", "perror", "fopen", "fclose", "ftell", "getenv", "abort", "exit", "_exit",
        "__assert_fail", "__errno_location", "strlen", "strcmp", "strncmp", "memcmp", "bcmp", "atoi", "atol", "atof",
        "rand", "srand", "random", "srandom", "drand48", "srand48", "clock", "malloc_usable_size",
        "omp_get_*", "__cxa_guard_*", "__cxa_atexit", "__cxa_allocate_exception", "__cxa_free_exception",
        "__cxa_begin_catch", "__cxa_end_catch", "__rustc::__rust_no_alloc_shim_is_unstable*",
        "_ZNSo*", "_ZSt16__ostream_insert*", "_ZStlsISt11char_traitsIcEERSt13basic_ostream*", "_ZSt4endl*",
        "_ZNKSt5ctypeIcE13_M_widen_initEv", "_ZNSt9basic_iosIcSt11char_traitsIcEE5clear*", "_ZNSt6chrono*",
        "_ZSt11_Hash_bytesPKvmm", "std::io::stdio::_print", "std::io::stdio::_eprint", "_FortranAioOutput*",
        "_FortranAioBegin*", "_FortranAioEndIoStatement",
    ]),
    (WRITES_FIRST, &[
        "sprintf", "snprintf", "vsnprintf", "__sprintf_chk", "__snprintf_chk", "strcpy", "strncpy", "strcat", "fgets",
        "fread", "time", "gettimeofday", "rand_r", "llvm.va_start",
    ]),
    (Scan { first: 1 }, &["scanf", "__isoc99_scanf", "strtod", "strtol", "strtoul", "clock_gettime"]),
    (Scan { first: 2 }, &["fscanf", "sscanf", "__isoc99_fscanf", "__isoc99_sscanf"]),
];

pub(crate) fn look_up(function: Function) -> Option<External> {
    if function.value().string_attribute(Place::Function, "enzyme_inactive").is_some() {
        return Some(Scan { first: 0 });
    }
    let symbol = function.intrinsic_name().unwrap_or_else(|| function.name());
    let names = [symbol, function.source_name()];
    let matches = |pattern: &&str| {
        names.iter().any(|name| pattern.strip_suffix('*').map_or(name == pattern, |prefix| name.starts_with(prefix)))
    };
    let found = TABLE.iter().find(|(_, patterns)| patterns.iter().any(matches))?.0;
    // A program may have its own function called `random` or `write`. Allocators are trusted even so.
    let is_own = function.has_body() && matches!(found, Inert { .. } | Scan { .. }) && names[0] == names[1];
    (!is_own && fits(found, function)).then_some(found)
}

fn fits(external: External, function: Function) -> bool {
    let (parameters, result) = (function.ty().parameters(), function.ty().result());
    let pointer = |at: usize| parameters.get(at).is_some_and(|ty| ty.is_pointer());
    let int = |at: usize| parameters.get(at).is_some_and(|ty| ty.int_bits().is_some());
    match external {
        Allocate { size, alignment } => result.is_pointer() && size.iter().copied().chain(alignment).all(int),
        Free => pointer(0),
        Reallocate => result.is_pointer() && pointer(0) && int(1),
        ReallocateSized => result.is_pointer() && pointer(0) && (1..4).all(int),
        AllocateThroughPointer => result.int_bits().is_some() && pointer(0) && int(1) && int(2),
        Copy { .. } => pointer(0) && pointer(1) && int(2),
        Fill => pointer(0) && int(1) && int(2),
        Forward => pointer(0) && result.is_pointer(),
        Inert { .. } | Scan { .. } => true,
    }
}
