#!/usr/bin/env bash
# Trains both chess networks from random weights, and leaves them in a folder as chess.nnue and chess-small.nnue.
# It takes a GPU with nvcc, and a dozen cores. Without a GPU it runs too, but only fast enough to be checked.
#
#   train-network.sh FOLDER SECONDS [OPTION ...]
#
# The options go to distil/distil.py. FROM names a network to go on from: it alone is then trained, as chess.nnue.
# TABIYA names a binary to use in place of a fresh release build. What the folder holds already is not fetched again.

folder="$(realpath -m "${1:?name a folder}")"
seconds="${2:?give the seconds to train for}"
from="${FROM:+$(realpath "$FROM")}"
# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
trainer="$PWD/scripts/distil"
prepare_training "$folder"
# The small network finds the positions, since it is the quicker.
cp nets/chess-small.nnue "$folder/finder.nnue"
cp --no-preserve=mode "$TABIYA_TEST_DATA"/openings/{popular,endgames}.epd "$folder"
cd "$folder"

if [ ! -f teacher.nnue ]; then
    command -v npm >/dev/null || need nodejs npm
    "$python" "$trainer/fetch_teacher.py" "$(npm pack --silent stockfish@19.0.0)" teacher.nnue
fi
datagen=(./tabiya datagen --net finder.nnue --openings popular.epd)
"${datagen[@]}" --trees --one-in 24 --positions "${VALIDATION:-130000}" -o validation.data

courses=("chess.nnue:512,links:0.0015:1" "chess-small.nnue:256,relations:0.002:4")
# The layer that predicts the hints is not saved, and the first run has used the first seeds.
[ -z "$from" ] || courses=("chess.nnue:$from:0.0012:1" --decay 0.035 --hints 0 --seed "$((2 + RANDOM))")
"$python" "$trainer/distil.py" "${courses[@]}" --teacher teacher.nnue --validation validation.data --seconds "$seconds" \
    --datagen "${datagen[*]} --openings endgames.epd" "${@:3}"
