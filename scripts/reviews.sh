#!/usr/bin/env bash
# Measures the figures in docs/review.md again. Run nothing else meanwhile.
#
# Usage: reviews.sh [GAMES [OPTIONS OF tabiya review]]
#
# It reviews the first 300 held-out human games, or so many. TABIYA names a binary in place of a fresh release build.

# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
need make stockfish zstd
need_python
[ -n "${TABIYA:-}" ] || make EXE=target/engine FEATURES=
engine="${TABIYA:-target/engine}"

zstd -dc "$TABIYA_TEST_DATA/human/test.pgn.zst" |
    awk -v most="${1:-300}" '/^\[Event / { games++ } games <= most' >target/reviewed.pgn
"$engine" review target/reviewed.pgn --json "${@:2}" >target/reviews.json
TABIYA_REVIEWS="$PWD/target/reviews.json" cargo test --lib review::reason -- --ignored --nocapture
python scripts/second_opinion.py target/reviewed.pgn target/reviews.json

echo "The first game of 40 moves:"
grep -m 1 -E ' 40\. [^ ]+ [^ ]+ [012/-]+$' target/reviewed.pgn >target/forty.pgn
time "$engine" review target/forty.pgn >/dev/null
