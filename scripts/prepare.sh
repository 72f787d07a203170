# shellcheck shell=bash
# Sourced by the other scripts: moves to the project's root, and installs what they need on Debian.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
SHARED="$(realpath -m "${TABIYA_SHARED:-../shared}")"
# Without that folder, the data is where fetch-test-data.sh puts it.
if [ -d "$SHARED" ]; then export TABIYA_TEST_DATA="$SHARED/data"; else export TABIYA_TEST_DATA="$PWD/target/test-data"; fi
export PATH="$PWD/target/venv/bin:$PATH:/usr/games"

skip() { echo "SKIPPED: $1" >&2; }

# Whether the checks that need the public test data are to run. Where the shared folder exists, they always are.
with_data() {
    [ -d "$SHARED" ] || [ -d "$TABIYA_TEST_DATA" ] ||
        { skip "the checks that need the public test data, which scripts/fetch-test-data.sh gets" && false; }
}

# Installs those of the named Debian packages that are missing.
need() {
    local missing=() package sudo=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
}

need_python() {
    need python3-venv
    [ -d target/venv ] || python3 -m venv target/venv
    target/venv/bin/pip install --quiet --disable-pip-version-check -r scripts/requirements.txt
}

need_node() {
    command -v npm >/dev/null || need nodejs npm
    [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
}

# Installs packages of conda-forge into target/conda/NAME, the first argument. It fails without micromamba.
need_conda() {
    [ -d "target/conda/$1" ] ||
        { command -v micromamba >/dev/null && micromamba create -q -y -p "$PWD/target/conda/$1" -c conda-forge "${@:2}"; }
}

need_wasm() {
    [ -d "$(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown" ] || rustup target add wasm32-unknown-unknown
}

# Gives a training run's folder a `tabiya` of its own, so that work on the project does not disturb it. Sets `python`
# to one with PyTorch: TABIYA_TORCH_PYTHON, or else one that it installs there.
prepare_training() {
    mkdir -p "$1"
    if [ ! -x "$1/tabiya" ]; then
        [ -n "${TABIYA:-}" ] || cargo build --release --locked
        cp "${TABIYA:-target/release/tabiya}" "$1/tabiya"
    fi
    python="${TABIYA_TORCH_PYTHON:-$1/venv/bin/python}"
    [ -z "${TABIYA_TORCH_PYTHON:-}" ] || return 0
    need g++ python3-venv
    [ -x "$python" ] || python3 -m venv "$1/venv"
    "$python" -m pip install --quiet --disable-pip-version-check -r scripts/requirements-training.txt
}
