fn main() {
    enzyme_rules::Build::new().compile();
}
