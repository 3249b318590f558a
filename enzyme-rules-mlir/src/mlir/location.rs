//! Source locations, and diagnostics that name them.

use enzyme_rules::{Diagnostic, Problem};
use mlir_sys::*;

use super::{owned, text};

#[derive(Clone, Copy)]
pub struct Location(pub(super) MlirLocation);

impl Location {
    pub fn called_from(self, caller: Location) -> Location {
        Location(unsafe { mlirLocationCallSiteGet(self.0, caller.0) })
    }

    fn position(self) -> Option<(String, u32, u32)> {
        unsafe {
            mlirLocationIsAFileLineColRange(self.0).then(|| {
                (
                    owned(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(self.0))),
                    mlirLocationFileLineColRangeGetStartLine(self.0) as u32,
                    mlirLocationFileLineColRangeGetStartColumn(self.0) as u32,
                )
            })
        }
    }

    /// Names the file of a location in text that was parsed from memory.
    pub(super) fn in_file(self, file: &str) -> Location {
        match self.position() {
            Some((name, line, column)) if matches!(name.as_str(), "" | "-") && !file.is_empty() => Location(unsafe {
                mlirLocationFileLineColGet(mlirLocationGetContext(self.0), text(file), line, column)
            }),
            _ => self,
        }
    }

    /// `file:line:column` of the operation, and then of the calls that lead to it.
    pub fn frames(self) -> Vec<String> {
        const MOST_VISITED: usize = 256;
        let (mut frames, mut pending) = (Vec::new(), vec![self.0]);
        for _ in 0..MOST_VISITED {
            let Some(location) = pending.pop() else { break };
            unsafe {
                if let Some((file, line, column)) = Location(location).position() {
                    frames.push(format!("{}:{line}:{column}", if file.is_empty() { "-" } else { &file }));
                } else if mlirLocationIsACallSite(location) {
                    pending.extend([mlirLocationCallSiteGetCaller(location), mlirLocationCallSiteGetCallee(location)]);
                } else if mlirLocationIsAName(location) {
                    pending.push(mlirLocationNameGetChildLoc(location));
                } else if mlirLocationIsAFused(location) {
                    let mut parts = vec![location; mlirLocationFusedGetNumLocations(location) as usize];
                    mlirLocationFusedGetLocations(location, parts.as_mut_ptr());
                    pending.extend(parts.first());
                }
            }
        }
        frames
    }

    pub fn diagnostic(self, problem: Problem, message: String) -> Diagnostic {
        let mut diagnostic = enzyme_ir::shared::diagnostic(problem, message);
        let note = |(depth, frame)| format!("{} {frame}", if depth == 0 { "at" } else { "called from" });
        diagnostic.notes = self.frames().into_iter().enumerate().map(note).collect();
        diagnostic
    }

    /// A diagnostic with the way out.
    pub fn advise(self, problem: Problem, message: String, help: impl Into<String>) -> Diagnostic {
        let mut diagnostic = self.diagnostic(problem, message);
        diagnostic.help = Some(help.into());
        diagnostic
    }
}
