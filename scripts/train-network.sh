#!/usr/bin/env bash
# Trains a chess network in stages, in a folder of its own. Each stage makes fresh data, and ends in a network
# that can play: FOLDER/N.nnue. After a kill the same command goes on, and a higher count adds stages.
#
#   train-network.sh FOLDER STAGES [NETWORK]
#
# Without a network to start from, it starts from nothing. POSITIONS sets the new positions of each stage,
# EPOCHS its passes over those and the last stage's, RATE its learning rate, and THREADS the cores to use.

folder="$(realpath -m "${1:?name a folder}")"
stages="${2:?give the number of stages}"
first="${3:+$(realpath "$3")}"
# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
threads=(--threads "${THREADS:-$(nproc)}")
books=(--openings "$TABIYA_TEST_DATA/openings/popular.epd" --openings "$TABIYA_TEST_DATA/openings/endgames.epd")
shape=(--width 512 --king-buckets 4 --threat-width 256 --hidden)

# The run keeps its own programs, so that work on the project does not disturb it.
mkdir -p "$folder"
[ -x "$folder/judge" ] || { scripts/build-judge.sh && cp target/judge "$folder"; }
[ -x "$folder/tabiya" ] || { cargo build --release --locked && cp target/release/tabiya "$folder"; }
cd "$folder"
[ -z "$first" ] || [ -f 0.nnue ] || cp "$first" 0.nnue
# Huge pages for the trainer's tables, where the C library is glibc.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1

for stage in $(seq "$stages"); do
    [ ! -f "$stage.nnue" ] || continue
    last=$((stage - 1))
    player=(--material) start=(--learning-rate 0.003) data=("$stage.data") resume=()
    [ ! -f "$last.nnue" ] || { player=(--net "$last.nnue") start=(--from "$last.nnue" --learning-rate "${RATE:-0.0007}"); }
    [ ! -f "$last.data" ] || data+=("$last.data")
    [ ! -f "$stage.nnue.checkpoint" ] || resume=(--resume)

    ./tabiya datagen -o "$stage.data" --seed "$stage" --positions "${POSITIONS:-200000000}" --judge ./judge \
        "${player[@]}" "${books[@]}" "${threads[@]}"
    ./tabiya train "${data[@]}" -o "$stage.nnue" --seed "$stage" --epochs "${EPOCHS:-2}" --batch 32768 \
        "${shape[@]}" "${start[@]}" "${resume[@]}" "${threads[@]}"
    rm -f "$last.data"
done
