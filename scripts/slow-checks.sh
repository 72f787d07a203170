#!/usr/bin/env bash
# The checks that are too slow for CI. Name some of them, or none for all:
#
#   installs  cargo install from a path, from git and from the package; make as OpenBench runs it; a release's archive
#   systems   Clippy for Windows and macOS; the NEON kernel and an old x86 CPU under QEMU
#   perft     both public suites, up to 300 million leaves a count
#   fuzz      the PGN, EPD and FEN readers, for TABIYA_FUZZ_SECONDS each (120)
#   soak      1,060 timed games, with no forfeit; run nothing else meanwhile
#
# `systems` takes a Rust with the other systems' libraries from conda-forge, so it needs micromamba.

# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
cargo build --release --locked
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
engine="$work/tabiya"
cp target/release/tabiya "$engine"

# The node count of the command given, which is the same for every sound build.
signature() { (cd / && "$@" bench 8 | tail -n 1 | cut -d ' ' -f 1); }

same_search() {
    [ "$(signature "$@")" = "$(signature "$engine")" ] || { echo "another bench node count: $*" >&2; exit 1; }
    echo "the same bench node count: $*"
}

installs() {
    local -x CARGO_TARGET_DIR="$PWD/target/installs"
    cargo install --quiet --root "$work/path" --path .
    cargo install --quiet --root "$work/git" --git "file://$PWD"
    cargo package --quiet --no-verify
    tar -xzf "$CARGO_TARGET_DIR"/package/tabiya-*.crate -C "$work"
    cargo install --quiet --root "$work/crate" --path "$work"/tabiya-*/
    for root in path git crate; do same_search "$work/$root/bin/tabiya"; done

    "$engine" datagen --output "$work/data" --nodes 50 --positions 1000
    "$engine" train "$work/data" --output "$work/net" --width 64
    make EXE="$work/made" EVALFILE="$work/net"
    cmp <(echo eval | "$work/made") <(printf 'setoption name EvalFile value %s\neval\n' "$work/net" | "$engine")
    "$work/made" tunables | grep -c ', int, ' >/dev/null
    echo "make embeds EVALFILE, and has the tunables"

    scripts/archive.sh "$engine" "$work/release.tar.gz"
    tar -xzf "$work/release.tar.gz" -C "$work"
    cmp LICENSE "$work/release/LICENSE"
    same_search "$work/release/tabiya"
}

systems() {
    need qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    same_search qemu-x86_64 -cpu qemu64 "$engine"

    local rust="${TABIYA_CROSS_RUST:-$PWD/target/cross-rust}" arm=aarch64-unknown-linux-gnu
    local others=(x86_64-pc-windows-msvc aarch64-apple-darwin)
    [ -d "$rust" ] || micromamba create -q -y -p "$rust" -c conda-forge rust=1.96 rust-src=1.96 "${others[@]/#/rust-std-}"
    local -x PATH="$rust/bin:$PATH" CARGO_TARGET_DIR="$PWD/target/cross"
    for target in "${others[@]}"; do cargo clippy --locked --target "$target" -- -D warnings; done

    # conda-forge may have no library for this Rust on ARM Linux, so it is built from source.
    local -x RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std
    local -x CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    local -x CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64 QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
    cargo test --locked --target "$arm" --lib kernel
    cargo build --locked --target "$arm"
    same_search qemu-aarch64 "$CARGO_TARGET_DIR/$arm/debug/tabiya"
}

perft() {
    TABIYA_PERFT_LEAVES=300000000 cargo test --test cli perft_suites -- --ignored
}

# The readers have no unsafe code, so they need no sanitizer, and so no nightly Rust.
fuzz() {
    local -x PATH="$PATH:$PWD/target/tools/bin"
    command -v cargo-fuzz >/dev/null || cargo install --quiet --locked --root target/tools cargo-fuzz
    for reader in pgn epd fen; do
        mkdir -p ".fuzz/corpus/$reader"
        cargo fuzz run --fuzz-dir .fuzz --sanitizer none "$reader" ".fuzz/corpus/$reader" ".fuzz/seeds/$reader" -- \
            -max_total_time="${TABIYA_FUZZ_SECONDS:-120}" -timeout=10 -verbosity=0
    done
}

no_forfeits() {
    "$engine" match --engine --engine --tc 1+0.01 --openings "$TABIYA_TEST_DATA/openings/unbalanced.epd" "$@" | tee "$work/result"
    if grep -q forfeited "$work/result"; then exit 1; fi
}

soak() {
    no_forfeits --games 1000 --concurrency 2
    no_forfeits --games 30 --each option.Threads=2
    no_forfeits --games 30 --each ponder
}

[ $# -gt 0 ] || set -- installs systems perft fuzz soak
for check in "$@"; do
    case "$check" in
    installs | systems | perft | fuzz | soak) "$check" ;;
    *) echo "unknown check '$check'" >&2 && exit 2 ;;
    esac
done
