#!/usr/bin/env bash
# Builds target/peer, to measure tabiya against: Debian's source of Stockfish 17.1, profile-guided, for this CPU.
# The arguments go to Stockfish's Makefile.

# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
need g++ make
archive=target/stockfish.tar.gz
folder=target/stockfish

# Debian 12 packages an older one, so the archive is taken by its name, from the mirror that apt uses.
# shellcheck disable=SC2016
mirror="$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)"
mkdir -p "$folder"
[ -f "$archive" ] || /usr/lib/apt/apt-helper download-file \
    "${mirror:?apt knows no mirror of Debian: run apt-get update}pool/main/s/stockfish/stockfish_17.orig.tar.gz" "$archive" \
    SHA256:d4472666e7121c5f167eac4358b9e3fd41f2694c451ee552eb2e18cdf3583da2
tar --extract --file "$archive" --directory "$folder" --strip-components 1

make --directory "$folder/src" --jobs 2 profile-build ARCH=native "$@"
mv "$folder/src/stockfish" target/peer
