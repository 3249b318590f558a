//! Turning a crash inside LLVM into a message, for a program that has nothing to lose by exiting.

/// Runs `work`. If the process is hit by a fault or aborts meanwhile, it prints `message` to
/// standard error and exits with status 1. Calls must not overlap.
#[cfg(unix)]
pub fn exit_on_crash<T>(message: &str, work: impl FnOnce() -> T) -> T {
    use std::ptr::null_mut;
    use std::sync::atomic::{AtomicPtr, Ordering};

    static MESSAGE: AtomicPtr<String> = AtomicPtr::new(null_mut());

    extern "C" fn report(_signal: i32) {
        // The message is set before the handler and never freed. Both calls are allowed in a handler.
        unsafe {
            let message = &*MESSAGE.load(Ordering::Acquire);
            libc::write(2, message.as_ptr().cast(), message.len());
            libc::_exit(1)
        }
    }

    MESSAGE.store(Box::into_raw(Box::new(format!("{message}\n"))), Ordering::Release);
    let previous =
        [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP].map(|signal| unsafe {
            let (mut new, mut old): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
            new.sa_sigaction = report as *const () as usize;
            // Rust gives each thread a second stack, on which an overflow of the first can be reported.
            new.sa_flags = libc::SA_ONSTACK;
            libc::sigaction(signal, &new, &mut old);
            (signal, old)
        });
    let result = work();
    for (signal, old) in previous {
        unsafe { libc::sigaction(signal, &old, null_mut()) };
    }
    result
}

/// Runs `work`; this platform has no signals to catch.
#[cfg(not(unix))]
pub fn exit_on_crash<T>(_message: &str, work: impl FnOnce() -> T) -> T {
    work()
}
