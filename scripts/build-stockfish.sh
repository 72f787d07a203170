#!/usr/bin/env bash
# Builds Debian's source of Stockfish 17.1 for this CPU.
#
#   build-stockfish.sh peer     target/peer: the engine, profile-guided, to measure tabiya against
#   build-stockfish.sh judge    target/judge: its evaluation behind judge.cpp, for `tabiya datagen --judge`
#
# Further arguments go to Stockfish's Makefile.

# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
product="${1:-}"
[[ "$product" =~ ^(peer|judge)$ ]] || { echo "name peer or judge" >&2 && exit 2; }
need g++ make
archive=target/stockfish.tar.gz
folder="target/stockfish-$product"

# Debian 12 packages an older one, so the archive is taken by its name, from the mirror that apt uses.
# shellcheck disable=SC2016
mirror="$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)"
mkdir -p "$folder"
[ -f "$archive" ] || /usr/lib/apt/apt-helper download-file \
    "${mirror:?apt knows no mirror of Debian: run apt-get update}pool/main/s/stockfish/stockfish_17.orig.tar.gz" "$archive" \
    SHA256:d4472666e7121c5f167eac4358b9e3fd41f2694c451ee552eb2e18cdf3583da2
tar --extract --file "$archive" --directory "$folder" --strip-components 1

goal=profile-build
if [ "$product" = judge ]; then
    cp scripts/judge.cpp "$folder/src/main.cpp"
    goal=build
fi
make --directory "$folder/src" --jobs 2 "$goal" ARCH=native "${@:2}"
mv "$folder/src/stockfish" "target/$product"
