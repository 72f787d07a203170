#!/usr/bin/env python3
"""Compare scores with the tablebases, to find the endings that the engine misjudges.

Usage: known_draws.py ENGINE SYZYGY [--positions N] [--nodes N]

For each material it searches random positions without tablebases. It counts the draws that score
a pawn or more, which is an even chance of winning, and the wins that score under a quarter.
"""

import argparse
import random
from pathlib import Path

import chess
import chess.engine
import chess.syzygy
from endings import random_position


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("engine")
    parser.add_argument("syzygy")
    parser.add_argument("--positions", type=int, default=200, metavar="N")
    parser.add_argument("--nodes", type=int, default=2000, metavar="N")
    arguments = parser.parse_args()
    limit, rng = chess.engine.Limit(nodes=arguments.nodes), random.Random(1)
    with (
        chess.syzygy.open_tablebase(arguments.syzygy) as tables,
        chess.engine.SimpleEngine.popen_uci(arguments.engine) as engine,
    ):
        for material in sorted(path.stem for path in Path(arguments.syzygy).glob("*.rtbw")):
            draws: list[tuple[int, str]] = []
            wins: list[tuple[int, str]] = []
            for _ in range(arguments.positions):
                board = random_position(material, rng)
                score = engine.analyse(board, limit)["score"].relative.score(mate_score=20_000)
                result = tables.probe_wdl(board)
                (wins if abs(result) == 2 else draws).append((abs(score), board.fen()))
            overrated = [draw for draw in draws if draw[0] >= 100]
            missed = [win for win in wins if win[0] < 25]
            if overrated or missed:
                print(
                    f"{material}: {len(overrated)} of {len(draws)} draws, {len(missed)} of {len(wins)} wins;",
                    *max(overrated, default=()),
                    *min(missed, default=()),
                )


if __name__ == "__main__":
    main()
