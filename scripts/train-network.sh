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
positions="${POSITIONS:-260000000}"

# The run keeps its own programs, so that work on the project does not disturb it.
mkdir -p "$folder"
[ -x "$folder/judge" ] || { scripts/build-judge.sh && cp target/judge "$folder"; }
[ -x "$folder/tabiya" ] || { cargo build --release --locked && cp target/release/tabiya "$folder"; }
cd "$folder"
[ -z "$first" ] || [ -f 0.nnue ] || cp "$first" 0.nnue
# Where the C library is glibc, this gives the trainer huge pages, and lets it keep them from batch to batch.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=4000000000

for stage in $(seq "$stages"); do
    [ ! -f "$stage.nnue" ] || continue
    last=$((stage - 1))
    player=(--material) start=(--paired --learning-rate 0.004 --batch 163840) resume=()
    if [ -f "$last.nnue" ]; then
        player=(--net "$last.nnue") start=(--from "$last.nnue" --learning-rate "${RATE:-0.003}" --batch 327680)
    fi
    [ ! -f "$stage.nnue.checkpoint" ] || resume=(--resume)

    datagen=(./tabiya datagen --judge ./judge "${player[@]}" "${books[@]}" "${threads[@]}")
    "${datagen[@]}" -o "$stage.playouts" --seed $((2 * stage)) --positions $((positions / 2)) --playouts
    "${datagen[@]}" -o "$stage.trees" --seed $((2 * stage + 1)) --positions $((positions / 2)) --one-in 6
    ./tabiya train ./*.playouts ./*.trees -o "$stage.nnue" --seed "$stage" --epochs "${EPOCHS:-3.3}" \
        --width 768 --king-buckets 8 --decay 0.8 "${start[@]}" "${resume[@]}" "${threads[@]}"
    rm -f "$last.playouts" "$last.trees"
done
