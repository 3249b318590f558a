use downstream::{activations, residual, softplus};

fn main() -> std::process::ExitCode {
    autodiff::cli(autodiff::Rules::builtin().with(softplus).with(activations).with(residual))
}
