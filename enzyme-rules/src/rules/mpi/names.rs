//! The symbols of a routine.

/// Those of C and of Fortran's `mpif.h` and `use mpi`, each also in the profiling interface.
pub(super) fn of(name: &str) -> impl Iterator<Item = String> + use<> {
    let lower = name.to_lowercase();
    with_profiling([name.to_owned(), format!("{lower}_"), format!("{lower}__"), lower, name.to_uppercase()])
}

/// Those that take other arguments: large counts, and Fortran's `use mpi_f08`.
pub(super) fn of_other_interfaces(name: &str) -> impl Iterator<Item = String> + use<> {
    let lower = name.to_lowercase();
    with_profiling([format!("{name}_c"), format!("{lower}_f08_"), format!("{lower}_f08ts_")])
}

fn with_profiling(symbols: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    symbols.into_iter().flat_map(|symbol| {
        let profiling = format!("{}{symbol}", if symbol.starts_with('M') { 'P' } else { 'p' });
        [symbol, profiling]
    })
}

/// Only the names in C have both cases.
pub(super) fn is_fortran(symbol: &str) -> bool {
    !(symbol.contains("MPI_") && symbol.contains(|letter: char| letter.is_ascii_lowercase()))
}

pub(super) fn is_profiling(symbol: &str) -> bool {
    symbol.starts_with(['P', 'p'])
}
