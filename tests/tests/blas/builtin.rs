//! Every built-in rule against finite differences of OpenBLAS and of the reference libraries.
//!
//! Each rule runs in its widest field on the reference, by its Fortran name, and in its narrowest on OpenBLAS,
//! through CBLAS where it can. With `EXHAUSTIVE=1` every precision and every subset of active arguments is tried.

use std::path::Path;

use enzyme_rules::__private::BLAS;
use enzyme_rules::kit::BlasCheck;
use enzyme_rules::rule::Rule;
use enzyme_rules::{BlasPattern, blas};

const OPENBLAS: &str = "libopenblas.so.0";

fn exhaustive() -> bool {
    std::env::var_os("EXHAUSTIVE").is_some()
}

/// A check within what the routine accepts.
fn check(rule: BlasPattern, symbol: &str) -> BlasCheck {
    let check = BlasCheck::new(rule).symbol(symbol);
    let is_complex = symbol.trim_start_matches("cblas_").starts_with(['c', 'z']);
    match rule.info().name {
        "syrk" | "syr2k" if is_complex => check.flag("trans", "NT"),
        "herk" | "her2k" => check.flag("trans", "NC"),
        "lascl" => check.size("m", 4).size("n", 4).size("kl", 1).size("ku", 1),
        "getri" => check.size("lwork", 4),
        // OpenBLAS does not factorise if there is no right-hand side.
        "gesv" => check.size("nrhs", 2),
        _ => check,
    }
}

/// The reference LAPACK finds the reference BLAS because that is loaded first.
fn on_reference(check: BlasCheck) -> BlasCheck {
    let folder = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let path = |variable: &str, usual: &str| {
        std::env::var_os(variable).unwrap_or_else(|| Path::new(&folder).join(usual).into())
    };
    check
        .library(path("REFERENCE_BLAS", "blas/libblas.so.3"))
        .library(path("REFERENCE_LAPACK", "lapack/liblapack.so.3"))
}

fn passes(check: BlasCheck) {
    assert!(check.run().unwrap().comparisons > 0);
}

fn sweep(heading: &str) {
    let (_, rules) = BLAS.iter().find(|(known, _)| *known == heading).unwrap();
    for &rule in rules.iter().filter(|rule| !["iamax", "trmm_out_of_place"].contains(&rule.info().name)) {
        let symbols = rule.symbols();
        let fortran: Vec<_> =
            symbols.iter().filter(|it| it.ends_with('_') && !it.contains("64") && !it.contains("blas")).collect();
        for (at, name) in fortran.iter().enumerate() {
            let stem = name.trim_end_matches('_');
            let cblas =
                [format!("cblas_{stem}_sub"), format!("cblas_{stem}")].into_iter().find(|it| symbols.contains(it));
            let sampled = |check: BlasCheck| if exhaustive() { check } else { check.quick() };
            if exhaustive() || at + 1 == fortran.len() {
                passes(sampled(on_reference(check(rule, name))));
            }
            if exhaustive() || at == 0 {
                passes(sampled(check(rule, cblas.as_ref().unwrap_or(name)).library(OPENBLAS)));
            }
        }
    }
}

#[test]
fn level_1() {
    sweep("BLAS level 1");
}

#[test]
fn level_2() {
    sweep("BLAS level 2");
}

#[test]
fn level_3() {
    sweep("BLAS level 3");
}

#[test]
fn lapack() {
    sweep("LAPACK");
}

#[test]
fn every_subset_of_active_arguments() {
    for (rule, symbol) in
        [(blas::rot, "drot_"), (blas::gemv, "cblas_dgemv"), (blas::trsm, "dtrsm_"), (blas::gesv, "dgesv_")]
    {
        passes(check(rule, symbol).library(OPENBLAS));
    }
}

/// Triangles are filled in panels of 64 columns, and the Cholesky adjoint goes in blocks.
#[test]
fn several_blocks() {
    passes(check(blas::potrf, "zpotrf_").size("n", 150).library(OPENBLAS).quick());
    passes(check(blas::syrk, "cblas_dsyrk").size("n", 130).size("k", 2).flag("trans", "N").library(OPENBLAS).quick());
}

#[test]
fn second_derivatives_are_checked() {
    for (rule, symbol) in [(blas::gemv, "dgemv_"), (blas::potrf, "dpotrf_")] {
        assert!(on_reference(check(rule, symbol)).quick().run().unwrap().second_order, "{symbol}");
    }
}
