//! A sign of life during long work.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

/// Does some work. From its first second on, a terminal shows what it is and how long it has taken.
pub(crate) fn during<T>(what: impl Display, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (what, start, (done, wait)) = (what.to_string(), Instant::now(), channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut width = 0;
            while wait.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                // A line that wraps could not be taken back.
                let line = format!("{what:.60} ({} s)", start.elapsed().as_secs());
                width = line.len();
                let _ = write!(io::stderr(), "{line}\r");
            }
            if width > 0 {
                let _ = write!(io::stderr(), "{:width$}\r", "");
            }
        });
        let _done = done;
        work()
    })
}
