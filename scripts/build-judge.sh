#!/usr/bin/env bash
# Builds target/judge. The arguments go to Stockfish's Makefile.
exec "$(dirname "$0")/build-stockfish.sh" judge "$@"
