#!/usr/bin/env bash
# Installs the project outside the checkout, from its packages and from a git URL. Each time the command must
# differentiate the README's C program, and a new crate must build the README's gradient. It needs clang-22.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
crates=(enzyme-ir enzyme-rules-macros enzyme-rules enzyme-rules-autodiff)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# With one profile for programs and for build scripts, each copy of the crates is compiled only once.
export CARGO_TARGET_DIR=$work/target CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0

# The README's block of code that begins with this line.
block() { awk -v first="$1" '$0 == first { inside = 1 } inside && /^```/ { exit } inside' "$checkout/README.md"; }

expect() {
    [[ $1 == "$2" ]] || { echo "error: expected '$2', but got '$1'" >&2 && exit 1; }
    echo "after $SECONDS s: $3"
}

# Takes the arguments of `cargo install` that say where the crate is.
try_command() {
    cargo install --quiet --debug --force --root installed "$@"
    block '// slope.c' >slope.c
    env -i PATH=/usr/local/bin:/usr/bin HOME="$work" CLANG="${CLANG:-}" installed/bin/enzyme-rules cc -O2 slope.c -lm -o slope
    expect "$(./slope)" 0.0770038 "the installed command works"
}

# Takes the new crate's name, and what its manifest says about each of our crates.
try_crate() {
    cargo new --quiet --vcs none "$1"
    printf 'enzyme-rules-autodiff = %s\n\n[build-dependencies]\nenzyme-rules = %s\n' "$2" "$2" >>"$1/Cargo.toml"
    block '// build.rs' >"$1/build.rs"
    block '// src/main.rs' >"$1/src/main.rs"
    expect "$(cd "$1" && cargo run --quiet)" "9 6" "the crate $1 has its gradient"
}

# Building from the packages, below, is what verifies them.
cargo package --quiet --locked --allow-dirty --no-verify "${crates[@]/#/--package=}"
mkdir "$work"/{repository,packages,.cargo}
git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$work/repository"
cd "$work"

echo '[patch.crates-io]' >.cargo/config.toml
for crate in "${crates[@]}"; do
    mkdir "packages/$crate"
    tar -xf "target/package/$crate"-[0-9]*.crate --strip-components=1 -C "packages/$crate"
    echo "$crate = { path = 'packages/$crate' }" >>.cargo/config.toml
done
try_command --path packages/enzyme-rules
try_crate from-packages '"*"'
rm -r .cargo packages

git -C repository init --quiet
git -C repository add .
git -C repository -c user.name=trial -c user.email=trial@example.org -c commit.gpgsign=false commit --quiet -m trial
try_command --git "file://$work/repository" enzyme-rules
try_crate from-git "{ git = 'file://$work/repository' }"
