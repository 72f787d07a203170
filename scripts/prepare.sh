# shellcheck shell=bash
# Sourced by the other scripts: moves to the project's root, and installs what they need on Debian.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
SHARED="$(realpath -m "${TABIYA_SHARED:-../shared}")"
export TABIYA_TEST_DATA="$SHARED/data"
export PATH="$PWD/target/venv/bin:$PATH:/usr/games"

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
    npm ci --no-audit --no-fund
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
