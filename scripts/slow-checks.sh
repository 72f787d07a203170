#!/usr/bin/env bash
# The checks that are too slow for CI. Name some of them, or none for all:
#
#   installs  cargo install from a path, from git and from the packages; make as OpenBench runs it; a release's archive
#   packages  the npm package, the static site, the wheel and the C library, each built, installed and used
#   systems   an old x86 CPU under QEMU; Clippy for macOS, and for Windows with Microsoft's linker
#   windows   a build by MinGW, under Wine: bench, the UCI checker, a match, the library and the board
#   arm       the same for aarch64 Linux, under QEMU, and the NEON kernel's tests
#   numa      two threads on two pretended NUMA nodes: each is bound and has its own network, and the table is new
#   distil    the GPU trainer, on the CPU: its types, its kernels against the engine and autograd, and two short runs
#   perft     both public suites, up to 300 million leaves a count
#   fuzz      the PGN, EPD and FEN readers, for TABIYA_FUZZ_SECONDS each (120)
#   model     10,000 random steps of two tabs, the command line, kills and restores, which must lose nothing
#   counts    the library's trees and pattern searches against a plain scan by python-chess, on 20,000 games
#   soak      1,060 timed games, with no forfeit; run nothing else meanwhile
#
# `systems`, `windows` and `arm` take a Rust from conda-forge, so they need micromamba. TABIYA_CROSS_RUST names its
# folder. TABIYA names a binary of this commit to compare with, in place of a release build.

# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
[ -n "${TABIYA:-}" ] || cargo build --release --locked
work="$(mktemp -d)"
trap 'jobs -p | xargs -r kill; rm -rf "$work"' EXIT
engine="$work/tabiya"
cp "${TABIYA:-target/release/tabiya}" "$engine"
rust="${TABIYA_CROSS_RUST:-$PWD/target/cross-rust}"
linted=(x86_64-pc-windows-msvc aarch64-apple-darwin)

# The node count of the command given, which is the same for every sound build.
signature() { (cd / && "$@" bench 8 | tail -n 1 | cut -d ' ' -f 1); }

same_search() {
    local nodes
    nodes="$(signature "$engine")"
    [ "$(signature "$@")" = "$nodes" ] || { echo "another bench node count: $*" >&2; exit 1; }
    echo "the same $nodes nodes in bench: $*"
}

installs() {
    local -x CARGO_TARGET_DIR="$PWD/target/installs"
    cargo install --quiet --root "$work/path" --path .
    cargo install --quiet --root "$work/git" --git "file://$PWD"
    cargo package --quiet --no-verify
    # The packages stand in for crates.io, which does not have this version yet.
    local package name patches=()
    for package in "$CARGO_TARGET_DIR"/package/tabiya-*.crate; do
        [ "$(stat -c %s "$package")" -lt $((10 << 20)) ]
        name="$(basename "$package" .crate)"
        tar -xzf "$package" -C "$work"
        [[ "$name" = tabiya-[0-9]* ]] || patches+=(--config "patch.crates-io.${name%-*}.path='$work/$name'")
    done
    cargo install --quiet --root "$work/crate" --path "$work"/tabiya-[0-9]*/ "${patches[@]}"
    for root in path git; do same_search "$work/$root/bin/tabiya"; done
    local small="$work/crate/bin/tabiya"
    [[ "$("$small" --version)" = *"only the small network"* && "$(echo uci | "$small")" = *"only the small network"* ]]
    cmp <(printf 'setoption name EvalFile value %s\neval\n' "$PWD/nets/chess.nnue" | "$small") <(echo eval | "$engine")
    echo "the packages fit crates.io, say that their network is the small one, and load the large one"

    "$engine" datagen --output "$work/data" --nodes 50 --positions 1000
    "$engine" train "$work/data" --output "$work/net" --width 64
    make EXE="$work/made" EVALFILE="$work/net"
    cmp <(echo eval | "$work/made") <(printf 'setoption name EvalFile value %s\neval\n' "$work/net" | "$engine")
    "$work/made" tunables | grep -c ', int, ' >/dev/null
    cargo test --quiet --test cli --features tune tunables
    echo "make embeds EVALFILE, and has the tunables"

    scripts/archive.sh "$engine" "$work/release.tar.gz"
    tar -xzf "$work/release.tar.gz" -C "$work"
    cmp LICENSE "$work/release/LICENSE"
    same_search "$work/release/tabiya"
}

packages() {
    local library
    need chromium firefox-esr
    rm -rf dist
    scripts/package.sh
    TABIYA="$engine" node --test --test-concurrency=1 tests/packages/*.test.js

    python3 -m venv "$work/python"
    "$work/python/bin/pip" install --quiet --disable-pip-version-check dist/*.whl chess
    "$work/python/bin/python" tests/packages/test_wheel.py

    for library in dist/c/lib/libtabiya.{so,a}; do
        cc tests/packages/library.c -Wall -Wextra -Werror -I dist/c/include "$library" -lm -o "$work/library"
        "$work/library"
    done
    cc dist/c/example.c -Wall -Wextra -Werror -I dist/c/include -L dist/c/lib -ltabiya -o "$work/example"
    [[ "$(LD_LIBRARY_PATH=dist/c/lib "$work/example")" = *'"move":"'* ]]
}

# Runs cargo or rustc from a Rust that has its library's source.
cross() {
    [ -d "$rust" ] || micromamba create -q -y -p "$rust" -c conda-forge rust=1.96 rust-src=1.96 "${linted[@]/#/rust-std-}"
    PATH="$rust/bin:$PATH" CARGO_TARGET_DIR="$PWD/target/cross" RUSTC_BOOTSTRAP=1 "$@"
}

# conda-forge lacks the standard library for some systems, so it is built too. Light optimisation builds fastest
# what is still fast enough for the UCI checker.
cross_cargo() {
    CARGO_UNSTABLE_BUILD_STD=std CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_OPT_LEVEL=1 CARGO_PROFILE_DEV_DEBUG=false \
        CARGO_PROFILE_DEV_DEBUG_ASSERTIONS=false cross cargo --locked "$@"
}

# Makes a program of a command, since clients start an engine with no arguments.
wrap() {
    printf '#!/usr/bin/env bash\nexec %s "$@"\n' "${*@Q}" >"$work/foreign"
    chmod +x "$work/foreign"
}

# Uses the wrapped program as its users would. The arguments are the --engine flags of its match.
exercise() {
    local foreign="$work/foreign" address server
    need curl
    need_python
    same_search "$foreign"
    # The checker gives a whole `bench 3` four seconds, too few for an emulator. This lengthens only its waits for
    # a process to end.
    PYTHONPATH="$SHARED/tools" python -B -c 'import uci_check; uci_check.PATIENCE = 120; exit(uci_check.suite.main())' "$foreign"

    local folder games=(match "$@" --tc 60+1 --depth 4 --concurrency 2 --resign --maxmoves 40 --pgn games.pgn --resume --json)
    folder="$(mktemp -d -p "$work")"
    (
        cd "$folder"
        "$foreign" "${games[@]}" --games 2 >/dev/null
        "$foreign" "${games[@]}" --games 4 >/dev/null
        [ "$(grep -c '^\[Result' games.pgn)" = 4 ] && ! grep '^\[Forfeit' games.pgn || exit 1
        "$foreign" library import games.pgn --library library.sqlite
        [ "$("$foreign" library export --library library.sqlite | grep -c '^\[Result')" = 4 ]
    )
    echo "a match was played, resumed, and kept in the library"

    touch "$folder/address"
    "$foreign" play --port 0 --no-open --library "$folder/library.sqlite" >"$folder/address" &
    server=$!
    until read -r address <"$folder/address"; do kill -0 "$server" && sleep 1 || exit 1; done
    local ask=(curl --silent --show-error --fail --noproxy '*' --max-time 60)
    local question='{"game": {"variant": "chess", "fen": "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"}, "time": 2000}'
    [[ "$("${ask[@]}" "$address")" = *'<html'* ]]
    [[ "$("${ask[@]}" --json "$question" "${address}api/move")" = *a1a8* ]]
    kill "$server"
    echo "the board serves its page, and finds a mate"
}

systems() {
    need qemu-user
    same_search qemu-x86_64 -cpu qemu64 "$engine"
    # Compiling SQLite would take each system's own C compiler, so it is said to be there already.
    local -x LIBSQLITE3_SYS_USE_PKG_CONFIG=1 SQLITE3_LIB_DIR="$work"
    for target in "${linted[@]}"; do cross cargo clippy --locked --target "$target" -- -D warnings; done
}

windows() (
    need gcc-mingw-w64-x86-64-win32 wine wine64
    local target=x86_64-pc-windows-gnu part
    local -x WINEPREFIX="$work/wine" WINEDEBUG=-all
    # Cargo does not build the two objects that start and end a MinGW program.
    for part in rsbegin rsend; do
        cross mkdir -p "$rust/lib/rustlib/$target/lib"
        cross rustc --target "$target" --emit obj -o "$rust/lib/rustlib/$target/lib/$part.o" \
            "$rust/lib/rustlib/src/rust/library/rtstartup/$part.rs"
    done
    cross_cargo build --target "$target"

    mkdir "$work/windows"
    cp "target/cross/$target/debug/tabiya.exe" "$work/windows"
    x86_64-w64-mingw32-gcc -shared -o "$work/windows/bcryptprimitives.dll" scripts/bcryptprimitives.c
    # Else Wine would start and stop its server for each program.
    mkdir "$WINEPREFIX"
    wineserver --persistent
    trap 'wineserver --kill; wineserver --wait' EXIT
    wineboot --init >/dev/null 2>&1
    wrap wine "$work/windows/tabiya.exe"
    exercise --engine --engine "dir=$(winepath --windows "$work/windows")" cmd=tabiya
)

arm() {
    need qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    local target=aarch64-unknown-linux-gnu
    local -x CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    local -x CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64 QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
    cross_cargo build --target "$target"
    wrap qemu-aarch64 "$PWD/target/cross/$target/debug/tabiya"
    "$work/foreign" bench 1 | grep -ix 'kernel: neon'
    exercise --engine --engine --each "cmd=$work/foreign"
    cross_cargo test --target "$target" -p tabiya-core -- kernel
}

# Prints the CPUs that each searching thread may use, the resident MiB, and how many places the table has had, where
# the nodes are those in a folder.
placement() {
    local line setting tables=()
    # shellcheck disable=SC2016
    coproc unshare --map-root-user --mount sh -c 'mount --bind "$0" /sys/devices/system/node && exec "$@"' "$1" \
        taskset --cpu-list 0,1 "$engine"
    for setting in 'Hash value 100' 'Threads value 2'; do
        printf '%s\n' "setoption name $setting" isready >&"${COPROC[1]}"
        until read -r -t 30 line <&"${COPROC[0]}" || return; [ "$line" = readyok ]; do :; done
        tables+=("$(grep -B1 '^Size: *102400 kB' /proc/"$COPROC_PID"/smaps | head -1)")
    done
    printf '%s\n' "setoption name EvalFile value $PWD/nets/chess.nnue" ucinewgame \
        'position fen 6k1/5ppp/8/8/8/8/8/R3K3 w' 'go depth 8' >&"${COPROC[1]}"
    until [[ "${line:-}" = 'bestmove a1a8'* ]]; do read -r -t 30 line <&"${COPROC[0]}" || return; done
    awk '/^Name/ { name = $2 } /^Cpus_allowed_list/ && name == "search" { print $2 }' /proc/"$COPROC_PID"/task/*/status | sort
    awk '/^VmRSS/ { print int($2 / 1024) }' /proc/"$COPROC_PID"/status
    printf '%s\n' "${tables[@]}" | uniq | wc -l
    echo quit >&"${COPROC[1]}"
}

numa() {
    local free bound
    mkdir -p "$work"/one/node0/cpu{0,1} "$work"/two/{node0/cpu0,node1/cpu1}
    mapfile -t free < <(placement "$work/one")
    mapfile -t bound < <(placement "$work/two")
    echo "CPUs of each thread, MiB, and tables. One node: ${free[*]}. Two: ${bound[*]}"
    [[ "${free[*]:0:2}" = '0-1 0-1' && "${bound[*]:0:2}" = '0 1' ]]
    ((bound[2] - free[2] > 2 * 30 && free[3] == 1 && bound[3] == 2))
}

distil() {
    local folder="$PWD/target/distil" net
    local -x TABIYA="$engine" VALIDATION=2000
    need_python
    rm -f "$folder/tabiya"
    prepare_training "$folder"
    mypy --config-file scripts/mypy.ini --cache-dir "$folder/mypy" --python-executable "$python" scripts/distil
    local brief=(--batch 1024 --capacity 100000 --reports 2)
    scripts/train-network.sh "$folder" 30 "${brief[@]}"
    cp "$folder/chess.nnue" "$work/fresh.nnue"
    FROM=nets/chess.nnue scripts/train-network.sh "$folder" 30 "${brief[@]}"
    for net in nets/chess{,-small}.nnue "$work/fresh.nnue" "$folder"/chess{,-small}.nnue; do
        rm -f "$work/scored.data"
        "$engine" datagen --playouts --net "$net" --positions 30000 -o "$work/scored.data"
        "$python" scripts/distil/check.py "$net" "$work/scored.data"
    done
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

model() {
    need_node
    STEPS=10000 TABIYA="$engine" node --test tests/browser/model.test.js
}

counts() {
    need zstd
    need_python
    zstd -dc "$TABIYA_TEST_DATA/human/train.pgn.zst" >"$work/games.pgn"
    python scripts/library.py "$engine" counts "$work/games.pgn"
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

[ $# -gt 0 ] || set -- installs packages systems windows arm numa distil perft fuzz model counts soak
for check in "$@"; do
    case "$check" in
    installs | packages | systems | windows | arm | numa | distil | perft | fuzz | model | counts | soak) "$check" ;;
    *) echo "unknown check '$check'" >&2 && exit 2 ;;
    esac
done
