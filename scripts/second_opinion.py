#!/usr/bin/env python3
"""Count the faults that have a reason, and ask Stockfish if each blunder was a mistake or worse.

Usage: second_opinion.py GAMES.pgn REVIEWS.json, the second being what `tabiya review --json` printed
"""

import json
import math
import sys
from collections import Counter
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


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part / max(whole, 1):.1f}%)"


def main() -> None:
    games_path, reviews_path = map(Path, sys.argv[1:])
    faults, explained, confirmed = Counter[str](), Counter[str](), 0
    with games_path.open() as games, chess.engine.SimpleEngine.popen_uci("stockfish") as judge:
        for review in reviews_path.read_text().splitlines():
            game = chess.pgn.read_game(games)
            assert game
            for node, move in zip(game.mainline(), json.loads(review)["moves"], strict=True):
                if move["judgement"]:
                    faults[move["judgement"]] += 1
                    explained[move["judgement"]] += move["reason"] is not None
                if move["judgement"] == "blunder":
                    before, side = node.parent.board(), node.parent.turn()
                    loss = chances(judge, before, side) - chances(judge, node.board(), side)
                    confirmed += loss >= MISTAKE
    print("Blunders with a reason:", share(explained["blunder"], faults["blunder"]))
    print("Faults with none:", share(faults.total() - explained.total(), faults.total()))
    print("Blunders that Stockfish confirms:", share(confirmed, faults["blunder"]))


if __name__ == "__main__":
    main()
