//! Automatic differentiation of MLIR, by the rules of [`enzyme_rules`].
//!
//! ```
//! use enzyme_rules_mlir::{Dialects, context, lower_requests, parse_module};
//!
//! let text = r#"
//!     func.func @f(%x: f64) -> f64 {
//!       %y = math.sin %x : f64
//!       return %y : f64
//!     }
//!     func.func @slope(%x: f64, %seed: f64) -> f64 {
//!       %dx = "enzyme.autodiff"(%x, %seed) {fn = @f, activity = [#enzyme<activity enzyme_active>],
//!           ret_activity = [#enzyme<activity enzyme_activenoneed>]} : (f64, f64) -> f64
//!       return %dx : f64
//!     }"#;
//! let context = context();
//! let mut module = parse_module(&context, text.as_bytes(), "sine.mlir")?;
//! lower_requests(&mut module, &Dialects::builtin())?;
//! assert!(module.as_operation().to_string().contains("math.cos"));
//! # Ok::<(), enzyme_rules::Error>(())
//! ```

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod analysis;
mod cli;
mod dialects;
mod driver;
mod input;
mod ir;
pub mod kit;
#[allow(unsafe_code)]
mod mlir;
mod plan;
mod prepare;
mod request;
mod transform;

pub use cli::cli;
pub use dialects::{Dialects, Role};
pub use driver::lower_requests;
pub use input::{context, parse_module};
pub use melior;

#[cfg(doctest)]
#[doc = include_str!("../../docs/mlir.md")]
struct Manual;
