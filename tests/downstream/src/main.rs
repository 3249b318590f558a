fn main() -> std::process::ExitCode {
    autodiff::cli(autodiff::Rules::builtin().with(downstream::softplus).with(downstream::activations))
}
