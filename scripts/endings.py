#!/usr/bin/env python3
"""Play random won endings against Stockfish, which defends with tablebases, and count the wins.

Usage: endings.py ENGINE SYZYGY [--games N] [--movetime MS] [--tablebases] [MATERIAL ...]

A MATERIAL is such as KBNvK, and gets N games. With none, each of N games draws its own from the
tables. With --tablebases the engine has them too.
"""

import argparse
import random
from pathlib import Path

import chess
import chess.engine
import chess.syzygy


def random_position(material: str, rng: random.Random) -> chess.Board:
    """A legal one, with White to move."""
    white, black = material.split("v")
    men = white + black.lower()
    while True:
        board = chess.Board.empty()
        for man, square in zip(men, rng.sample(chess.SQUARES, len(men)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(man))
        if board.is_valid():
            return board


def won_position(
    materials: list[str], tables: chess.syzygy.Tablebase, rng: random.Random
) -> chess.Board:
    """A position that White, to move, wins inside the fifty-move rule."""
    while True:
        board = random_position(rng.choice(materials), rng)
        if tables.probe_wdl(board) == 2:
            return board


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("engine")
    parser.add_argument("syzygy")
    parser.add_argument("materials", nargs="*", metavar="MATERIAL")
    parser.add_argument("--games", type=int, default=25, metavar="N")
    parser.add_argument("--movetime", type=int, default=100, metavar="MS")
    parser.add_argument("--tablebases", action="store_true")
    arguments = parser.parse_intermixed_args()
    every = sorted(path.stem for path in Path(arguments.syzygy).glob("*.rtbw"))
    limit, rng = chess.engine.Limit(time=arguments.movetime / 1000), random.Random(1)
    with (
        chess.syzygy.open_tablebase(arguments.syzygy) as tables,
        chess.engine.SimpleEngine.popen_uci(arguments.engine) as attacker,
        chess.engine.SimpleEngine.popen_uci("stockfish") as defender,
    ):
        for engine in (attacker, defender) if arguments.tablebases else (defender,):
            engine.configure({"SyzygyPath": arguments.syzygy})
        for material in arguments.materials or [None]:
            wins = 0
            for _ in range(arguments.games):
                board = won_position([material] if material else every, tables, rng)
                start = board.fen()
                while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                    mover = attacker if board.turn == chess.WHITE else defender
                    board.push(mover.play(board, limit, game=start).move or chess.Move.null())
                if board.result() == "1-0":
                    wins += 1
                else:
                    print(f"not won: {start}")
            print(f"{material or 'any material'}: {wins} of {arguments.games} won")


if __name__ == "__main__":
    main()
