fn main() {
    enzyme_rules::Build::new().compile();
    println!("cargo::rustc-link-lib=openblas");
}
