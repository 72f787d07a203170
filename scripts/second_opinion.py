#!/usr/bin/env python3
"""Review games, and ask Stockfish whether each blunder was a mistake or worse.

Usage: second_opinion.py ENGINE GAMES.pgn
"""

import json
import math
import subprocess
import sys
from pathlib import Path

import chess
import chess.engine
import chess.pgn

LIMIT = chess.engine.Limit(nodes=150_000)
# Points of winning chances.
MISTAKE = 10


def chances(judge: chess.engine.SimpleEngine, board: chess.Board, side: chess.Color) -> float:
    score = judge.analyse(board, LIMIT)["score"].pov(side).score(mate_score=10_000)
    return 100 / (1 + math.exp(-0.00368 * score))


def main() -> None:
    engine, path = sys.argv[1:]
    reviews = subprocess.check_output([engine, "review", path, "--json"], text=True).splitlines()
    blunders = confirmed = explained = 0
    with Path(path).open() as games, chess.engine.SimpleEngine.popen_uci("stockfish") as judge:
        for review in reviews:
            game = chess.pgn.read_game(games)
            assert game
            for node, move in zip(game.mainline(), json.loads(review)["moves"], strict=True):
                if move["judgement"] == "blunder":
                    before, side = node.parent.board(), node.parent.turn()
                    loss = chances(judge, before, side) - chances(judge, node.board(), side)
                    blunders += 1
                    confirmed += loss >= MISTAKE
                    explained += move["reason"] is not None
    print(f"{blunders} blunders: Stockfish confirms {confirmed}, and {explained} have a reason")


if __name__ == "__main__":
    main()
