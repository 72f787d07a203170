#!/usr/bin/env bash
# Measures the figures in the docs again. Name some parts, or none for all. Run nothing else meanwhile.
#
#   rival     Stockfish 17.1 at 5+0.05                   slow      the same at 20+0.2
#   pair      the same with two threads each             glance    the same at 1+0.01, in a few minutes
#   chess960  the same at Chess960                       tactics   two test suites, beside it
#   speed     nodes per second, beside it                footprint the time to `readyok`, and memory
#   threads   two threads against one                    mates     proved mates, and the analysis file
#   endings   the basic mates                            syzygy    won endings, with tablebases
#   levels    each level against its Stockfish skill     steps     the low levels against each other
#   review    reasons, and whether blunders are real    variants  Turf Wars and Tri-D chess
#   wasm      the npm package with each network, against npm's Stockfish
#
# TABIYA names a binary to measure in place of a fresh release build.

# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
need make stockfish
need_python
[ -n "${TABIYA:-}" ] || make EXE=target/engine FEATURES=
[ -x target/peer ] || scripts/build-stockfish.sh
engine="${TABIYA:-target/engine}"
data="$TABIYA_TEST_DATA"
balanced=(--openings "$data/openings/balanced.epd")
peer=(--engine cmd=target/peer)

play() {
    echo "== tabiya match $*"
    "$engine" match "$@"
}

against_peer() { play --engine "${peer[@]}" --openings "$data/openings/unbalanced.epd" "$@"; }
rival() { against_peer --tc 5+0.05 --games 600 --concurrency 2; }
slow() { against_peer --tc 20+0.2 --each option.Hash=64 --games 200 --concurrency 2; }
pair() { against_peer --tc 2+0.02 --games 200 --each option.Threads=2; }
glance() { against_peer --tc 1+0.01 --games 200 --concurrency 2; }

wasm() {
    scripts/package.sh npm
    npm install --silent --no-save --ignore-scripts --prefix target/peers stockfish@19.0.0
    for net in chess-small chess; do
        play --engine arg=target/npm/node/cli.js "option.EvalFile=nets/$net.nnue" \
            --engine arg=target/peers/node_modules/stockfish/bin/stockfish-19-lite-single.js --each cmd=node \
            --tc 5+0.05 --games 300 --concurrency 2 --resign --draw --openings "$data/openings/unbalanced.epd"
    done
}

speed() { python scripts/speed.py "$engine" target/peer "$engine@2"; }

footprint() { python scripts/footprint.py "$engine"; }

threads() {
    play --engine option.Threads=2 --engine --tc 2+0.02 --games 300 "${balanced[@]}" \
        --resign movecount=3 score=500 --draw movenumber=40 movecount=8 score=10
}

tactics() {
    for suite in wac ecmgcp; do
        "$engine" suite "$data/suites/$suite.epd" --movetime 200 --engine "${peer[@]}" | tail -n 3
    done
}

chess960() {
    play --engine "${peer[@]}" --variant chess960 --tc 2+0.02 --games 200 --concurrency 2 \
        --openings "$data/openings/chess960.epd"
}

endings() { python scripts/endings.py "$engine" "$data/syzygy" KQvK KRvK KBBvK KBNvK; }

syzygy() { python scripts/endings.py "$engine" "$data/syzygy" --tablebases --games 100 --movetime 15; }

mates() { python scripts/mates.py "$engine" "$data/suites" --peer target/peer; }

levels() {
    for pair in 1468:1 1742:3 2204:5 2596:8 2923:12; do
        play --engine option.UCI_LimitStrength=true "option.UCI_Elo=${pair%:*}" \
            --engine cmd=stockfish "option.Skill Level=${pair#*:}" --tc 5+0.05 --games 100 --concurrency 2 "${balanced[@]}"
    done
}

steps() {
    for rating in 400 600 800 1000 1200 1400; do
        play --engine "option.UCI_Elo=$rating" --engine "option.UCI_Elo=$((rating - 200))" \
            --each option.UCI_LimitStrength=true --tc 5+0.05 --games 40 --concurrency 2 "${balanced[@]}"
    done
}

review() { TABIYA="$engine" scripts/reviews.sh; }

variants() {
    for variant in chess turfwars trid; do "$engine" bench 11 --variant "$variant" | tail -n 1; done
    for variant in turfwars trid; do
        play --variant "$variant" --engine --engine option.Evaluation=material --tc 1+0.01 --games 300 --concurrency 2
        play --variant "$variant" --engine nodes=2000 --engine nodes=500 --games 300 --concurrency 2
    done
}

parts=(glance rival slow pair speed footprint threads tactics chess960 endings syzygy mates levels steps review variants wasm)
[ $# -gt 0 ] || set -- "${parts[@]}"
for part in "$@"; do
    [[ " ${parts[*]} " == *" $part "* ]] || { echo "unknown part '$part'" >&2 && exit 2; }
    "$part"
done
