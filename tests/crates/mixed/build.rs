fn main() {
    let build = enzyme_rules::Build::new().include("native/include").define("POWER", "3").flag("-std=c++20");
    let files = ["request.c", "power.c", "norm.cpp", "scales.f90", "energy.f90"];
    files.iter().fold(build, |build, name| build.file(format!("native/{name}"))).compile();
}
