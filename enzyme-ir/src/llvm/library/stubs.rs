//! Definitions of LLVM's C functions that forward to the library found at run time.
//!
//! Each binds itself on its first call, as an entry of a procedure linkage table does. So code
//! that calls inkwell before anything of ours works too.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicPtr, Ordering};

use inkwell::llvm_sys::target::*;

use super::search;

#[cfg(target_arch = "x86_64")]
std::arch::global_asm!(include_str!("x86_64.s"), include_str!("functions.s"), ".purgem stubs", bind = sym bind);
#[cfg(target_arch = "aarch64")]
std::arch::global_asm!(include_str!("aarch64.s"), include_str!("functions.s"), ".purgem stubs", bind = sym bind);

/// What the assembly lays out for each function.
#[repr(C)]
struct Slot {
    target: AtomicPtr<c_void>,
    name: [c_char; 0],
}

/// A C function has no way to report that LLVM is missing, so this ends the process.
/// [`load_llvm`](super::load_llvm) gives the same message as a value.
unsafe extern "C" fn bind(slot: *const Slot) -> *mut c_void {
    // The assembly passes one of its slots, and ends the name with a NUL.
    let (target, name) = unsafe { (&(*slot).target, CStr::from_ptr((&raw const (*slot).name).cast())) };
    match search::library().and_then(|library| library.address(name)) {
        Ok(address) => {
            target.store(address, Ordering::Release);
            address
        }
        Err(error) => {
            // Not `eprintln!`: a test harness would capture that, and lose it on exit.
            let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("error: {error}\n").as_bytes());
            std::process::exit(1)
        }
    }
}

/// These are inline functions in LLVM's headers, which llvm-sys wraps only where it finds those.
/// They stand beside the stubs so that the linker, which always takes them, takes the stubs too.
macro_rules! initializers {
    ($($all:ident $($native:ident)? = $x86:ident $arm:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $all() {
            unsafe {
                $x86();
                $arm();
            }
        }
        $(
            #[unsafe(no_mangle)]
            extern "C" fn $native() -> i32 {
                $all();
                0
            }
        )?
    )*};
}

initializers! {
    LLVM_InitializeAllTargetInfos = LLVMInitializeX86TargetInfo LLVMInitializeAArch64TargetInfo;
    LLVM_InitializeAllTargets = LLVMInitializeX86Target LLVMInitializeAArch64Target;
    LLVM_InitializeAllTargetMCs = LLVMInitializeX86TargetMC LLVMInitializeAArch64TargetMC;
    LLVM_InitializeAllAsmPrinters LLVM_InitializeNativeAsmPrinter
        = LLVMInitializeX86AsmPrinter LLVMInitializeAArch64AsmPrinter;
    LLVM_InitializeAllAsmParsers LLVM_InitializeNativeAsmParser
        = LLVMInitializeX86AsmParser LLVMInitializeAArch64AsmParser;
    LLVM_InitializeAllDisassemblers LLVM_InitializeNativeDisassembler
        = LLVMInitializeX86Disassembler LLVMInitializeAArch64Disassembler;
}

#[unsafe(no_mangle)]
extern "C" fn LLVM_InitializeNativeTarget() -> i32 {
    LLVM_InitializeAllTargetInfos();
    LLVM_InitializeAllTargets();
    LLVM_InitializeAllTargetMCs();
    0
}
