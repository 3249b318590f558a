//! What is known about functions of the C, C++, Fortran and Rust run times, none of which has a derivative.

use crate::llvm::{Function, Place, Value};
use crate::prepare::caught_function;
use crate::rule::{RuleGroup, Rules};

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
    /// As `Inert`, but it writes only integers or text, which nobody reads as floats.
    Count {
        writes: &'static [usize],
    },
    /// As `Inert`, but it may keep or return the pointers that it is given. `objects`, and a result that is
    /// returned through a pointer, are the library's: it may replace their pointers, and write or free what
    /// those lead to. The first `open` of them may be parts of larger ones that change too, as streams are.
    Manage {
        objects: &'static [usize],
        writes: &'static [usize],
        open: usize,
    },
}

use External::*;

/// The start of the names of our own helpers that write nothing which the program reads.
pub(crate) const OWN_INERT: &str = "enzyme.inert.";
/// The start of the names of our own helpers that also write behind their first four arguments, but no active value.
pub(crate) const OWN_WRITER: &str = "enzyme.writer.";
/// Our own identity function, whose result counts as foreign. Its second argument says whether a pointer lies there.
pub(crate) const HIDE: &str = "enzyme.inert.hide";
/// Our own function that does nothing, but counts as changing a `std::string`.
pub(crate) const FORGET_STRING: &str = "enzyme.inert.new_string";

const READS: External = Inert { writes: &[] };
/// Its result is no address, even if the program keeps it where one may lie.
const COUNTS: External = Count { writes: &[] };
const KEEPS: External = objects(&[]);

const fn objects(objects: &'static [usize]) -> External {
    Manage { objects, writes: &[], open: 0 }
}

const fn streams(objects: &'static [usize], writes: &'static [usize]) -> External {
    Manage { objects, writes, open: objects.len() }
}

/// The first entry that matches a symbol or its demangled form counts. `*` stands for any text.
/// A function that is not listed is taken to do all that its attributes allow, which is safe.
#[rustfmt::skip]
const TABLE: &[(External, &[&str])] = &[
    (Allocate { size: &[0], alignment: None }, &["malloc", "valloc", "_Znwm", "_Znam", "_ZnwmRKSt9nothrow_t", "_ZnamRKSt9nothrow_t"]),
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
    ]),

    // Vector instructions whose results are constant near almost every point.
    (READS, &["llvm.x86.sse*.cmp.*", "llvm.x86.avx.cmp.*", "llvm.x86.sse41.round.*", "llvm.x86.avx.round.*"]),

    // Code that a sanitizer or a profiler has instrumented.
    (READS, &["__ubsan_handle_*", "__cyg_profile_func_*"]),
    (READS, &["__tsan_*read*", "__tsan_*write*", "__tsan_func_*", "__tsan_vptr_*", "llvm.returnaddress"]),
    (Copy { may_overlap: true }, &["__tsan_memcpy", "__tsan_memmove"]),
    (Fill, &["__tsan_memset"]),

    // The C library.
    (READS, &[
        "printf", "fprintf", "dprintf", "vprintf", "vfprintf", "__printf_chk", "__fprintf_chk", "__vfprintf_chk", "puts",
        "fputs", "putchar", "putc", "fputc", "fwrite", "write", "fflush", "perror", "fopen", "fopen64", "fclose", "ftell",
        "fseek", "rewind", "feof", "ferror", "fgetc", "getc", "getchar", "getenv", "abort", "exit", "_exit",
        "__assert_fail", "__errno_location", "strdup", "strndup", "atol", "atoll", "atof", "srand", "srandom", "drand48",
        "srand48", "omp_get_*",
    ]),
    (COUNTS, &[
        "strlen", "strnlen", "strcmp", "strncmp", "strcasecmp", "strncasecmp", "strspn", "strcspn", "memcmp", "bcmp", "atoi",
        "rand", "random", "lrand48", "mrand48", "clock", "malloc_usable_size",
    ]),
    (READS, &[
        "vdprintf", "__dprintf_chk", "__vprintf_chk", "putc_unlocked", "fputs_unlocked", "fwrite_unlocked", "pwrite", "pwrite64", "open",
        "open64", "close", "fsync", "fileno", "fdopen", "freopen", "tmpfile", "remove", "rename", "unlink", "mkdir", "access",
        "ungetc", "clearerr", "syslog", "__syslog_chk", "strerror", "strcoll", "tolower", "toupper", "__ctype_*_loc",
        "setlocale", "sleep", "usleep", "getpid", "sysconf", "difftime", "localtime", "gmtime", "ctime", "asctime",
        "fegetround", "fetestexcept", "feclearexcept", "atexit", "signal", "pthread_self", "pthread_key_delete",
        "sched_yield", "madvise", "mlock", "munlock",
    ]),
    (KEEPS, &["memchr", "strchr", "strrchr", "strstr", "strpbrk", "memrchr", "strchrnul", "strcasestr", "memmem"]),
    (Count { writes: &[0] }, &[
        "pthread_mutex_init", "pthread_mutex_destroy", "pthread_mutexattr_*", "pthread_rwlock_init", "pthread_rwlock_destroy",
        "pthread_spin_init", "pthread_spin_destroy", "pthread_cond_init", "pthread_cond_destroy", "pthread_cond_signal",
        "pthread_cond_broadcast", "pthread_key_create", "strftime", "timespec_get", "times", "_ZNSt18condition_variableC*",
        "_ZNSt18condition_variableD*", "_ZNSt18condition_variable10notify_*",
    ]),
    (objects(&[0]), &["asprintf", "vasprintf", "__asprintf_chk", "__vasprintf_chk"]),
    (Count { writes: &[0] }, &["time", "gettimeofday", "rand_r", "erand48", "nrand48", "jrand48"]),
    (Count { writes: &[1] }, &["clock_gettime", "getrusage", "nanosleep"]),
    (Inert { writes: &[0] }, &["fread", "__fread_chk", "llvm.va_start"]),
    (Count { writes: &[0] }, &[
        "sprintf", "snprintf", "vsprintf", "vsnprintf", "__sprintf_chk", "__snprintf_chk", "__vsnprintf_chk", "strcpy",
        "strncpy", "strcat", "strncat", "fgets", "stpcpy", "__vsprintf_chk", "__strcpy_chk", "__strncpy_chk",
        "__strcat_chk", "__strncat_chk", "__stpcpy_chk", "__fgets_chk",
    ]),
    (objects(&[1]), &["strtod", "strtof", "strtold", "strtol", "strtoll", "strtoul", "strtoull", "__isoc23_strto*"]),
    (Scan { first: 1 }, &["scanf", "__isoc99_scanf", "__isoc23_scanf"]),
    (Scan { first: 2 }, &["fscanf", "sscanf", "__isoc99_fscanf", "__isoc99_sscanf", "__isoc23_fscanf", "__isoc23_sscanf"]),

    // The C++ run time, and libstdc++: allocators without state, clocks, hashing and random devices.
    (READS, &[
        "__cxa_guard_*", "__cxa_atexit", "__cxa_thread_atexit*", "__cxa_allocate_exception", "__cxa_free_exception",
        "__cxa_begin_catch", "__cxa_end_catch", "_ZNSaI*", "_ZNSt19_Sp_make_shared_tag5_S_eq*", "_ZNKSt13random_device*",
    ]),
    (COUNTS, &["_ZNSt6chrono3_V2*3nowEv", "_ZSt11_Hash_bytesPKvmm"]),
    (Count { writes: &[0] }, &["std::__detail::_Prime_rehash_policy::*", "_ZNKSt5ctypeIcE13_M_widen_initEv"]),
    (objects(&[0]), &["_ZNSt13random_device*", "_ZNSt6localeC*", "_ZNSt6localeD*", "_ZNSt6localeaS*"]),
    (Count { writes: &[0] }, &["_ZSt8to_charsPcS_*"]),

    // The resources that `std::pmr` has from the start, and the destructor of their empty base.
    (READS, &[
        "_ZNSt3pmr20get_default_resourceEv", "_ZNSt3pmr19new_delete_resourceEv", "_ZNSt3pmr20null_memory_resourceEv",
        "_ZNSt3pmr15memory_resourceD2Ev",
    ]),

    // The standard exceptions hold only text.
    (KEEPS, &["_ZNKSt*_error4whatEv"]),
    (objects(&[0]), &[
        "_ZNSt13runtime_error*", "_ZNSt11logic_error*", "_ZNSt12domain_error*", "_ZNSt12length_error*", "_ZNSt11range_error*",
        "_ZNSt16invalid_argument*", "_ZNSt12out_of_range*", "_ZNSt14overflow_error*", "_ZNSt15underflow_error*",
    ]),

    // std::filesystem::path, whose components lie behind one pointer.
    (KEEPS, &["_ZNKSt10filesystem7__cxx114path*"]),
    (objects(&[0, 1]), &["_ZNSt10filesystem7__cxx114path*EO*"]),
    (objects(&[0]), &["_ZNSt10filesystem7__cxx114path*"]),

    // std::basic_string. One that is moved from or swapped changes too.
    (Count { writes: &[0] }, &[
        "_ZNSt7__cxx1112basic_string*_S_copy*", "_ZNSt7__cxx1112basic_string*_S_move*",
        "_ZNSt7__cxx1112basic_string*_S_assign*",
    ]),
    (Count { writes: &[1] }, &["_ZNSt7__cxx1112basic_string*E9_M_createE*", "_ZNKSt7__cxx1112basic_string*E4copyE*"]),
    (KEEPS, &[
        "_ZNKSt7__cxx1112basic_string*", "_ZStplIc*", "_ZNSt7__cxx1112basic_string*EixEm",
        "_ZNSt7__cxx1112basic_string*E2atEm", "_ZNSt7__cxx1112basic_string*beginEv", "_ZNSt7__cxx1112basic_string*endEv",
        "_ZNSt7__cxx1112basic_string*dataEv", "_ZNSt7__cxx1112basic_string*E5frontEv", "_ZNSt7__cxx1112basic_string*E4backEv",
    ]),
    (objects(&[0, 1]), &["_ZNSt7__cxx1112basic_string*EOS4_*", "_ZNSt7__cxx1112basic_string*E4swapE*"]),
    (objects(&[0]), &["_ZNSt7__cxx1112basic_string*"]),

    // The same under `_GLIBCXX_USE_CXX11_ABI=0`.
    (Count { writes: &[0] }, &["_ZNSs7_M_copy*", "_ZNSs7_M_move*", "_ZNSs9_M_assign*", "_ZNSs13_S_copy_chars*"]),
    (KEEPS, &["_ZNKSs*", "_ZNKSt*basic_*stringstream*", "_ZNKSt15basic_stringbuf*"]),
    (objects(&[0, 1]), &["_ZNSs*EOSs", "_ZNSs4swap*"]),
    (objects(&[0]), &["_ZNSs*"]),
    (streams(&[0], &[]), &["_ZNSt1*basic_*stringstream*", "_ZNSt15basic_stringbuf*"]),

    // `_GLIBCXX_DEBUG` links iterators to their containers.
    (objects(&[0, 1]), &["_ZN11__gnu_debug*_Safe_*_base*"]),

    // Streams and their buffers.
    (KEEPS, &[
        "_ZNKSt7__cxx11*stream*", "_ZNKRSt7__cxx11*stream*", "_ZNKSt7__cxx1115basic_stringbuf*",
        "_ZNKRSt7__cxx1115basic_stringbuf*", "_ZNKSt9basic_ios*", "_ZNKSt8ios_base*", "_ZNKSt6locale*", "_ZSt9use_facet*",
    ]),
    (Manage { objects: &[0, 1], writes: &[], open: 1 }, &["_ZSt7getline*", "_ZStrsIc*12basic_string*"]),
    (streams(&[0, 1], &[]), &[
        "_ZNSt7__cxx11*stream*EO*", "_ZNSt7__cxx11*stream*E4swapE*",
        "_ZNSt7__cxx1115basic_stringbuf*EO*", "_ZNSt7__cxx1115basic_stringbuf*E4swapE*", "_ZNSt1*fstream*EO*",
    ]),
    (streams(&[0], &[]), &["_ZNSirsEPF*"]),
    (streams(&[0], &[1]), &["_ZNSirs*", "_ZNSi10_M_extract*", "_ZNSi3get*", "_ZNSi7getline*", "_ZNSi4read*", "_ZNSi8readsome*", "_ZStrsI*"]),
    (streams(&[0], &[]), &[
        "_ZNSo*", "_ZNSi*", "_ZNSd*", "_ZStlsI*", "_ZSt16__ostream_insert*", "_ZSt4endl*", "_ZSt4ends*", "_ZSt5flush*",
        "_ZNSt9basic_ios*", "_ZNSt8ios_base*", "_ZNSt7__cxx1119basic_ostringstream*", "_ZNSt7__cxx1119basic_istringstream*",
        "_ZNSt7__cxx1118basic_stringstream*", "_ZNSt7__cxx1115basic_stringbuf*", "_ZNSt14basic_ofstream*",
        "_ZNSt14basic_ifstream*", "_ZNSt13basic_fstream*", "_ZNSt12__basic_file*",
    ]),

    // `std::format` and {fmt}, below the point where their arguments lose their types.
    (KEEPS, &["std::vformat*", "std::vprint_*", "fmt::v*::vformat[*", "fmt::v*::vformat(*", "fmt::v*::vprint*"]),
    (streams(&[0], &[]), &["* std::__format::__do_vformat_to<*", "void fmt::v*::detail::vformat_to<*"]),

    // flang. An internal file counts as written when its statement begins.
    (Count { writes: &[0] }, &[
        "_FortranAioBeginInternalListOutput", "_FortranAioBeginInternalFormattedOutput", "_FortranAShape",
        "_FortranALbound", "_FortranAUbound", "fegetenv", "fegetmode",
    ]),
    (objects(&[0]), &[
        "_FortranAMaxloc*", "_FortranAMinloc*", "_FortranAFindloc*", "_FortranAAllDim", "_FortranAAnyDim",
        "_FortranACountDim", "_FortranAParityDim", "_FortranATrim", "_FortranAAdjustl", "_FortranAAdjustr", "_FortranARepeat",
        "_FortranAIAllDim", "_FortranAIAnyDim", "_FortranAIParityDim", "_FortranALenTrim", "_FortranAIndex", "_FortranAScan",
        "_FortranAVerify", "_FortranACharacterMax", "_FortranACharacterMin", "_FortranAM*valCharacter", "_FortranACharacterCompare",
    ]),
    (Count { writes: &[1] }, &[
        "_FortranAioInputInteger", "_FortranAioInputLogical", "_FortranAioInputAscii", "_FortranAioGetIoMsg",
        "_FortranAioGetNewUnit",
    ]),
    (Count { writes: &[2] }, &["_FortranAioInquireCharacter", "_FortranAioInquireLogical", "_FortranAioInquireInteger64"]),
    (READS, &[
        "_FortranAioBeginExternal*", "_FortranAioBeginUnformatted*", "_FortranAioBeginInternal*Input", "_FortranAioBeginOpen*",
        "_FortranAioBeginClose", "_FortranAioBeginFlush", "_FortranAioBeginRewind", "_FortranAioBeginBackspace",
        "_FortranAioBeginEndfile", "_FortranAioBeginInquire*", "_FortranAioGetSize", "_FortranAioGetIoLength",
        "_FortranAioCheckUnitNumberInRange*", "_FortranAioOutput*", "_FortranAioSet*", "_FortranAioEnableHandlers",
        "_FortranAioEndIoStatement", "_FortranASize", "_FortranASizeDim", "_FortranALboundDim", "_FortranAIsContiguousUpTo",
        "_FortranAIsAssumedSize", "_FortranAPointerIsAssociated*", "_FortranAClassIs", "_FortranASameTypeAs",
        "_FortranAExtendsTypeOf", "_FortranAAll", "_FortranAAny", "_FortranACount", "_FortranAParity", "_FortranASumInteger*",
        "_FortranAProductInteger*", "_FortranAMaxvalInteger*", "_FortranAMinvalInteger*", "_FortranADotProductInteger*",
        "_FortranADotProductLogical", "_FortranAIAll*", "_FortranAIAny*", "_FortranAIParity*", "_FortranAMod*Integer*",
        "_FortranACharacterCompareScalar*", "_FortranALenTrim1", "_FortranAIndex1", "_FortranAScan1", "_FortranAVerify1",
        "_FortranACpuTime", "_FortranASystemClock*", "_FortranAIsFinite*", "_FortranAIsNaN*", "_FortranACeiling*",
        "_FortranAFloor*", "_FortranANint*", "_FortranASelected*Kind*", "_FortranAArgumentCount", "_FortranARandomInit",
        "_FortranARandomSeedPut", "_FortranARandomSeedDefaultPut", "_FortranAMapException", "_FortranASupportHalting",
        "_FortranAfe*except", "_FortranAFlush",
    ]),

    // Rust's standard library.
    (READS, &["__rustc::__rust_no_alloc_shim_is_unstable*", "std::io::stdio::_print", "std::io::stdio::_eprint"]),
    // Link-time optimisation may make an argument of its result.
    (objects(&[0]), &["alloc::fmt::format::format_inner"]),
    (KEEPS, &["<std::time::Instant>::elapsed", "std::time::Instant::elapsed"]),
    (streams(&[0], &[]), &["<*std::io::stdio::Std* as std::io::Write>::write_fmt", "core::fmt::write"]),
    // What is left of printing and of hash maps when link-time optimisation has inlined the rest.
    (COUNTS, &["std::sys::random::*hashmap_random_keys", "<hashbrown::raw::Fallibility>::*"]),
    (COUNTS, &["core::slice::sort::stable::drift::sqrt_approx"]),
    (READS, &["<std::sys::sync::rwlock::*>::*", "<std::sys::sync::condvar::*>::*", "std::panicking::panic_count::is_zero_slow_path"]),
    (READS, &["<std::sys::sync::mutex::*>::*", "core::unicode::*", "std::sys::thread_local::destructors::*register"]),
    (KEEPS, &["std::io::stdio::stdout", "std::io::stdio::stderr", "<std::io::stdio::Std*>::lock", "std::io::stdio::Std*::lock"]),
    // A panic carries text.
    (READS, &[
        "core::panicking::panic*", "core::panicking::assert_failed*", "core::option::*_failed", "core::result::unwrap_failed",
        "core::slice::*_fail", "core::cell::panic_*", "alloc::raw_vec::handle_error", "alloc::raw_vec::capacity_overflow",
        "alloc::alloc::handle_alloc_error", "std::panicking::catch_unwind::cleanup",
    ]),
    (objects(&[0]), &["core::ptr::drop_in_place*<std::io::error::*", "core::ptr::drop_in_place*<std::io::stdio::*"]),
];

pub(crate) fn look_up(rules: &Rules, function: Function) -> Option<External> {
    let function = caught_function(function).unwrap_or(function);
    if function.value().string_attribute(Place::Function, "enzyme_inactive").is_some() {
        return Some(Scan { first: 0 });
    }
    if let Some(declared) = declared_allocator(function) {
        return fits(declared, function).then_some(declared);
    }
    let (symbol, demangled) = (function.intrinsic_name().unwrap_or_else(|| function.name()), function.source_name());
    if let Some(entry) =
        super::threads::openmp::external(function).or_else(|| super::threads::device::external(function))
    {
        return Some(entry);
    }
    if symbol.starts_with(OWN_WRITER) {
        return Some(Count { writes: &[0, 1, 2, 3] });
    }
    if symbol.starts_with(OWN_INERT) {
        return Some(match symbol.as_str() {
            HIDE => KEEPS,
            FORGET_STRING => objects(&[0]),
            _ => READS,
        });
    }
    let is_named = |pattern: &str| matches(pattern, &symbol) || matches(pattern, &demangled);
    if let Some(declared) = rules.inactive().iter().rfind(|declared| is_named(&declared.pattern)) {
        return Some(declared.effect());
    }
    let (found, patterns) = TABLE.iter().find(|(_, patterns)| patterns.iter().copied().any(is_named))?;
    // A program may have its own `random` or `write`, and a C++ template may call the program's code.
    // Allocators, and functions that are listed by their demangled names, are trusted even with a body.
    let is_inactive = matches!(found, Inert { .. } | Scan { .. } | Count { .. } | Manage { .. });
    let is_own = function.has_body() && is_inactive && patterns.iter().any(|pattern| matches(pattern, &symbol));
    (!is_own && fits(*found, function) && !is_of_reshaped_allocator(function)).then_some(*found)
}

/// The symbol of another of the functions of Rust's allocator, such as `dealloc`.
pub(crate) fn allocator_symbol(sibling: Function, name: &str) -> Option<String> {
    let (symbol, name) = (sibling.name(), format!("__rust_{name}"));
    let (start, _) = symbol.split_once("7___rustc")?;
    Some(format!("{start}7___rustc{}_{name}", name.len()))
}

/// Link-time optimisation may drop a parameter of one of them. Then all are differentiated as they are written.
fn is_of_reshaped_allocator(function: Function) -> bool {
    let is_reshaped = |(name, count): (&str, usize)| {
        let found = allocator_symbol(function, name).and_then(|symbol| function.module().function(&symbol));
        found.is_some_and(|it| it.has_body() && it.ty().parameters().len() != count)
    };
    function.has_body()
        && [("alloc", 2), ("alloc_zeroed", 2), ("dealloc", 3), ("realloc", 4)].into_iter().any(is_reshaped)
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    between.and_then(|name| middle.split('*').try_fold(name, |left, part| Some(left.split_once(part)?.1))).is_some()
}

/// The size of an argument that is one of the library's objects. A Fortran descriptor has no stated
/// size, but only its first word is a pointer that changes.
pub(crate) fn managed_bytes(call: Value, objects: &[usize], index: usize) -> Option<u64> {
    // Only the declaration counts: inlining gives a call the size of the record whose first member the object is.
    let callee = call.called_function().map(|callee| caught_function(callee).unwrap_or(callee))?;
    let attribute = |name| callee.value().attribute(Place::Parameter(index), name);
    let returned = attribute("sret").and_then(|sret| Some(call.function().module().size_of(sret.ty()?)));
    let is_listed = objects.contains(&index) && call.operand(index).ty().is_pointer();
    let stated = || attribute("dereferenceable").and_then(|size| size.int()).or_else(|| rust_string_bytes(call));
    returned.or_else(|| is_listed.then(|| stated().unwrap_or(8)))
}

/// The entries of the table that write more than one variable, each with the arguments whose product is the number of bytes.
const BULK_READERS: &[(&str, &[usize])] =
    &[("fread", &[1, 2]), ("__fread_chk", &[2, 3]), ("_ZNSi4readEPcl", &[2]), ("_ZNSi8readsomeEPcl", &[2])];

/// How far a call may write behind a pointer, if that is known.
pub(crate) fn written_bytes(call: Value) -> Option<u64> {
    let (name, arguments) = (call.called_function().map(Function::name), call.arguments());
    let Some((_, factors)) = BULK_READERS.iter().find(|(reader, _)| name.as_deref() == Some(reader)) else {
        return Some(8);
    };
    factors.iter().try_fold(1u64, |all, &at| all.checked_mul(arguments.get(at)?.as_int()?.try_into().ok()?))
}

pub(crate) const RUST_STRING_BYTES: u64 = 24;

/// `write!` passes a `String` as a trait object, whose table follows it.
pub(crate) fn rust_string_bytes(call: Value) -> Option<u64> {
    let table = call.arguments().get(1).filter(|table| table.is_read_only_global())?.initializer()?;
    let mut methods = table.operands().filter_map(Value::as_function).map(Function::source_name);
    // Linking numbers the copies of a private function.
    methods
        .any(|name| name.starts_with("<alloc::string::String as core::fmt::Write>::write_str"))
        .then_some(RUST_STRING_BYTES)
}

/// The attributes of a program's own allocator, with the place of the size, and of the function that frees.
pub(crate) const ALLOCATOR: &str = "enzyme_allocator";
pub(crate) const DEALLOCATOR: &str = "enzyme_deallocator";
pub(crate) const MOST_ALLOCATOR_PARAMETERS: usize = 8;

fn declared_allocator(function: Function) -> Option<External> {
    const PLACES: &[usize; MOST_ALLOCATOR_PARAMETERS] = &[0, 1, 2, 3, 4, 5, 6, 7];
    let place = |key| function.value().string_attribute(Place::Function, key)?.parse::<usize>().ok();
    let allocate =
        place(ALLOCATOR).and_then(|size| PLACES.get(size..=size)).map(|size| Allocate { size, alignment: None });
    allocate.or((place(DEALLOCATOR) == Some(0)).then_some(Free))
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
        Inert { .. } | Scan { .. } | Count { .. } | Manage { .. } => true,
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(
            matches("log", "log") && matches("log*", "log") && matches("*::b*d", "a::bcd") && matches("a*b*c*", "abbc")
        );
        assert!(!matches("log", "logf") && !matches("ab*ba", "aba") && !matches("a*b*c*d", "acbd"));
    }
}
