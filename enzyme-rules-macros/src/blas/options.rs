//! The arguments of the attribute: which symbols a rule claims.

use darling::FromMeta;
use darling::ast::NestedMeta;
use darling::util::Flag;
use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{Expr, Ident, LitStr};

use crate::common::{Errors, did_you_mean};

const FAMILIES: [(&str, &str); 5] = [
    ("fortran", "Fortran"),
    ("cblas", "Cblas"),
    ("cublas", "Cublas"),
    ("cublas_legacy", "CublasLegacy"),
    ("cublas_fortran", "CublasFortran"),
];

#[derive(Default, FromMeta)]
struct Written {
    symbol: Option<LitStr>,
    name: Option<LitStr>,
    names: Option<Names>,
    precisions: Option<LitStr>,
    conventions: Option<LitStr>,
    library: Option<LitStr>,
    row_major: Flag,
    overrides: Flag,
    unless: Option<Expr>,
}

#[derive(FromMeta)]
struct Names {
    s: Option<LitStr>,
    d: Option<LitStr>,
    c: Option<LitStr>,
    z: Option<LitStr>,
}

pub(super) struct Options {
    /// The letter of each precision, in upper case, and the routine's name in it.
    pub names: Vec<(char, String)>,
    /// Variants of `Family`.
    pub families: Vec<&'static str>,
    pub library: Option<&'static str>,
    pub row_major: bool,
    pub overrides: bool,
    pub unless: Option<Expr>,
}

impl Options {
    pub fn parse(tokens: TokenStream, function: &Ident, errors: &mut Errors) -> Options {
        let list = errors.take(NestedMeta::parse_meta_list(tokens)).unwrap_or_default();
        let written = errors.take(Written::from_list(&list)).unwrap_or_default();
        written.check_combinations(errors);
        let stem = written.name.as_ref().map_or_else(|| function.unraw().to_string(), LitStr::value);
        let name = |letter: char| {
            let irregular = written
                .names
                .as_ref()
                .and_then(|names| [&names.s, &names.d, &names.c, &names.z]["sdcz".find(letter)?].as_ref());
            written.symbol.as_ref().or(irregular).map_or_else(|| format!("{letter}{stem}"), LitStr::value)
        };
        Options {
            names: written.letters(errors).chars().map(|letter| (letter.to_ascii_uppercase(), name(letter))).collect(),
            families: match (&written.symbol, &written.conventions) {
                (Some(_), _) => vec!["Own"],
                (None, Some(list)) => families(list, &FAMILIES, errors),
                (None, None) => FAMILIES.map(|(_, family)| family).to_vec(),
            },
            library: written.library.as_ref().and_then(|name| families(name, &FAMILIES[..2], errors).pop()),
            row_major: written.row_major.is_present(),
            overrides: written.overrides.is_present(),
            unless: written.unless,
        }
    }
}

impl Written {
    fn check_combinations(&self, errors: &mut Errors) {
        if let Some(symbol) = &self.symbol {
            if self.name.is_some() || self.names.is_some() || self.conventions.is_some() {
                errors
                    .at(symbol, "`symbol` names one routine of your own; leave out `name`, `names` and `conventions`");
            } else if symbol.value().is_empty() {
                errors.at(symbol, "the symbol is empty");
            } else if symbol.value().starts_with("cublas_") {
                errors.at(symbol, "this prefix belongs to `conventions = \"cublas_fortran\"`");
            }
        } else if let Some(library) = &self.library {
            errors.at(library, "`library` goes with `symbol`; a library's own routine calls the library that it is in");
        }
    }

    fn letters(&self, errors: &mut Errors) -> String {
        let Some(precisions) = &self.precisions else {
            return if self.symbol.is_some() { "d" } else { "sdcz" }.to_owned();
        };
        let letters: String = "sdcz".chars().filter(|&letter| precisions.value().contains(letter)).collect();
        if letters.is_empty() || letters.len() != precisions.value().len() {
            errors.at(precisions, "the precisions are some of the letters s, d, c and z, each once");
        } else if self.symbol.is_some() && letters.len() > 1 {
            errors.at(precisions, "one symbol has one precision");
        }
        letters
    }
}

fn families(list: &LitStr, known: &[(&str, &'static str)], errors: &mut Errors) -> Vec<&'static str> {
    let names: Vec<_> = known.iter().map(|(name, _)| *name).collect();
    let find = |word: &str| {
        let found = known.iter().find(|(name, _)| *name == word).map(|(_, family)| *family);
        if found.is_none() {
            errors.at(list, format!("`{word}` is not one of {}{}", names.join(", "), did_you_mean(word, &names)));
        }
        found
    };
    list.value().split(',').map(str::trim).filter_map(find).collect()
}
