#!/usr/bin/env bash
# Fetches the public test data from its sources into target/test-data, where .ci/run and the other scripts look for it.
# It downloads about 1 GB. The files are other people's work, under their own licences.
#
# The samples of openings and puzzles are the first of their files, so figures will differ a little from the manual's.
# The games that the model of people is tested on are not fetched: any PGN from database.lichess.org will serve.

# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
need curl git unzip zstd
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
data="$work/data"
mkdir -p "$data"/{book,openings,perft,pgn,puzzles,suites,syzygy}

# Prints the files of a repository on GitHub whose paths end as a pattern says.
from() {
    local clone="$work/$1" paths
    [ -d "$clone" ] || git clone --quiet --depth 1 --filter=blob:none --no-checkout "https://github.com/$1" "$clone"
    mapfile -t paths < <(git -C "$clone" ls-tree -r --name-only HEAD | grep -iE "(^|/)($2)$")
    [ ${#paths[@]} -gt 0 ] || { echo "$1 has no file like $2" >&2 && return 1; }
    git -C "$clone" checkout --quiet HEAD -- "${paths[@]}"
    printf '%s\n' "${paths[@]/#/$clone/}"
}

# Copies them to a path under the data.
take() { from "$1" "$2" | xargs -r -I FILE cp FILE "$data/$3"; }

take niklasf/python-chess 'syzygy/regular/K([A-Z]{0,2}vK|[A-Z]vK[A-Z])\.rtb[wz]' syzygy
take niklasf/python-chess 'performance\.bin' book
take niklasf/python-chess '(anastasian|chessbase-empty|cutechess-fischer|kasparov|molinari|nepomniachtchi|utf8-bom)[^/]*\.pgn' pgn
take niklasf/python-chess 'bratko.kopec\.epd' suites/bratko-kopec.epd
take cosmobobak/viridithas 'perftsuite\.epd' perft/standard.epd
take cosmobobak/viridithas 'frcperftsuite\.epd' perft/chess960.epd
take cosmobobak/viridithas '(wac|ecmgcp)\.epd' suites
take cosmobobak/viridithas 'zug[a-z]*\.epd' suites/zugzwang.epd

mates="$(from vondele/matetrack 'matetrack\.epd')"
awk 'NR % 23 == 0' "$mates" >"$data/suites/mates.epd"
grep -E 'bm #[1-5];' "$mates" >"$data/suites/short-mates.epd"

for book in unbalanced:UHO_4060_v4 chess960:FRC_openings popular:popularpos_lichess_v3 endgames:endgames; do
    archive="$(from official-stockfish/books "${book#*:}\.epd\.zip")"
    unzip -p "$archive" | awk 'NR <= 20000' >"$data/openings/${book%:*}.epd"
done

curl --fail --silent --show-error --output "$work/puzzles.zst" "${TABIYA_PUZZLES:-https://database.lichess.org/lichess_db_puzzle.csv.zst}"
zstd -dc "$work/puzzles.zst" | awk 'NR <= 56751' | zstd -q -o "$data/puzzles/sample.csv.zst"

mkdir -p target
rm -rf target/test-data
mv "$data" target/test-data
echo "The test data is in target/test-data."
