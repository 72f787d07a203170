#!/usr/bin/env bash
# Builds the packages into dist/. Name some of them, or none for all:
#
#   npm     tabiya-VERSION.tgz: the engine in WebAssembly
#   site    site/: the board, for any file server
#   python  a wheel for this system
#   c       c/: the header, the shared and the static library for this system, and an example
#
# Beside Rust, the first two need Debian. `python` and `c` need only Python 3.

# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
version="$(cargo pkgid -p tabiya | sed 's/.*[@#]//')"
mkdir -p dist

# Builds the WebAssembly into a file, by a profile, with any further flags for Cargo.
wasm() {
    need_node
    need_wasm
    cargo build --locked --profile "$2" --target wasm32-unknown-unknown -p tabiya-wasm "${@:3}"
    node scripts/pausable.js "target/wasm32-unknown-unknown/$2/tabiya_wasm.wasm" "$1"
}

build_npm() {
    local folder=target/npm
    rm -rf "$folder"
    cp -r bindings/wasm/js "$folder"
    wasm "$folder/tabiya.wasm" release
    npx esbuild "$folder/worker.js" --bundle --minify --log-level=warning --outfile="$folder/tabiya.js"
    rm "$folder/worker.js"
    cp nets/{chess-small,turfwars,trid}.nnue nets/human.model LICENSE "$folder"
    cp docs/embedding.md "$folder/README.md"
    cp bindings/wasm/npm.json "$folder/package.json"
    npx tsc "$folder"/{,node/}index.js --allowJs --declaration --emitDeclarationOnly --module nodenext --skipLibCheck
    (cd "$folder" && npm pkg set "version=$version" && npm pack --silent --pack-destination ../../dist)
}

build_site() {
    need clang llvm
    wasm target/board.wasm site --features site
    wasm target/library.wasm site --features library
    node scripts/site.js target/{board,library}.wasm dist/site
}

build_python() {
    [ -d target/maturin ] || python3 -m venv target/maturin
    local programs=(target/maturin/[bS][ic][nr]*)
    "${programs[0]}/python" -m pip install --quiet --disable-pip-version-check 'maturin>=1.17,<2'
    "${programs[0]}/maturin" build --locked --manifest-path bindings/python/Cargo.toml --out dist
}

build_c() {
    local library name
    cargo build --locked --profile embedded -p tabiya-c
    rm -rf dist/c
    mkdir -p dist/c/{include,lib}
    for library in target/embedded/*tabiya_c.{a,so,dylib,dll,dll.lib,lib}; do
        name="${library##*/}"
        # On Windows a program finds the DLL by the name that it was built under.
        [[ "$name" = *.dll* ]] || name="${name/tabiya_c/tabiya}"
        [ ! -f "$library" ] || cp "$library" "dist/c/lib/$name"
    done
    [ -x target/tools/bin/cbindgen ] || cargo install --quiet --locked --debug --root target/tools cbindgen@0.29.4
    target/tools/bin/cbindgen --quiet --config bindings/c/cbindgen.toml --output dist/c/include/tabiya.h bindings/c/src/lib.rs
    cp bindings/c/example.c docs/embedding.md LICENSE dist/c
}

[ $# -gt 0 ] || set -- npm site python c
for package in "$@"; do
    case "$package" in
    npm | site | python | c) "build_$package" ;;
    *) echo "unknown package '$package'" >&2 && exit 2 ;;
    esac
done
