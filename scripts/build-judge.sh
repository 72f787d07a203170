#!/usr/bin/env bash
# Builds target/judge, for `tabiya datagen --judge`, from judge.cpp and Debian's source of Stockfish 17.
# The arguments go to Stockfish's Makefile, which by default builds for this CPU.

# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
need curl g++ make
archive=target/stockfish.tar.gz
sources=target/stockfish-17.orig/src

mkdir -p target
curl --fail --silent --show-error --location --output "$archive" \
    http://deb.debian.org/debian/pool/main/s/stockfish/stockfish_17.orig.tar.gz
sha256sum --check <<<"d4472666e7121c5f167eac4358b9e3fd41f2694c451ee552eb2e18cdf3583da2  $archive"
tar --extract --file "$archive" --directory target
cp scripts/judge.cpp "$sources/main.cpp"
make --directory "$sources" --jobs 2 build "$@"
mv "$sources/stockfish" target/judge
