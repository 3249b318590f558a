//! Building programs for MPI, and starting their ranks on this machine.

use std::process::Command;

use crate::tools::run;

fn tool(variable: &str, usual: &str) -> Command {
    Command::new(std::env::var_os(variable).unwrap_or_else(|| usual.into()))
}

/// The flags of `$MPICC` or `mpicc` that begin with one of `prefixes`.
pub fn mpi_flags(prefixes: &[&str]) -> Result<Vec<String>, String> {
    let shown = run(tool("MPICC", "mpicc").arg("-show"))?;
    let wanted = shown.split_whitespace().filter(|word| prefixes.iter().any(|prefix| word.starts_with(prefix)));
    Ok(wanted.map(String::from).collect())
}

/// The flags that link a program with MPI.
pub fn mpi_libraries(is_fortran: bool) -> Result<Vec<String>, String> {
    let mut flags = mpi_flags(&["-L", "-l", "-Wl,"])?;
    let fortran = if flags.iter().any(|flag| flag == "-lmpich") { "-lmpichfort" } else { "-lmpi_mpifh" };
    flags.extend(is_fortran.then(|| fortran.into()));
    Ok(flags)
}

/// `$MPIEXEC` or `mpiexec`, kept to the loopback address. The program is still to be added.
pub fn mpiexec(ranks: &str) -> Result<Command, String> {
    let mut command = tool("MPIEXEC", "mpiexec");
    if run(tool("MPIEXEC", "mpiexec").arg("--version"))?.contains("HYDRA") {
        command.args(["-launcher", "fork", "-localhost", "127.0.0.1", "-hosts", "127.0.0.1"]);
    } else {
        command.args(["--host", "127.0.0.1:64", "--oversubscribe", "--bind-to", "none", "--allow-run-as-root"]);
        command.args(["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]);
    }
    command.env("UCX_TLS", "self,sm").args(["-n", ranks]);
    Ok(command)
}
