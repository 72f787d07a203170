#!/usr/bin/env bash
# Fits the model of people's moves to rated games, in a folder of its own, and leaves it there as human.model.
# After a kill the same command goes on from the last finished step.
#
#   train-human.sh GAMES FOLDER
#
# GAMES is PGN from Lichess, packed or not. SEARCHED sets the games of the second stage (8,000, at least 1,000), and
# the file must have more. MOST sets those of the first (up to 200,000, whose samples take 50 GB), EPOCHS the passes
# over them, and TABIYA a binary to use in place of a fresh release build.

games="$(realpath "${1:?name a file of games}")"
folder="$(realpath -m "${2:?name a folder}")"
# shellcheck source=scripts/prepare.sh
source "$(dirname "$0")/prepare.sh"
prepare_training "$folder"
fit=("$python" "$PWD/scripts/human_model.py")
cd "$folder"
# Otherwise glibc hands each batch's memory back to the system, and has to clear it again.
export MALLOC_MMAP_THRESHOLD_=1000000000 MALLOC_TRIM_THRESHOLD_=2000000000

# Searching is slow, so only some games get it, and the first stage never sees those. The first 500 are for validation.
searched="${SEARCHED:-8000}"
./tabiya human samples "$games" -o validation --games 500
./tabiya human samples "$games" -o glanced --skip "$searched" --games "${MOST:-200000}"
[ -f glanced.model ] ||
    "${fit[@]}" glanced/*.samples --validation validation/*.samples --epochs "${EPOCHS:-2}" --output glanced.model

./tabiya human samples "$games" -o searched --games "$searched" --model glanced.model
files=(searched/*.samples) others=(glanced/*.samples)
# The model is still asked at a glance first, so it must not forget how.
"${fit[@]}" "${files[@]:1}" "${others[@]:0:${#files[@]}/2}" --validation "${files[0]}" --start glanced.model.pt \
    --learning-rate 0.0006 --output human.model
echo "To use it: cp $folder/human.model nets/, and build again."
