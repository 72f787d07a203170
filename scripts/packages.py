#!/usr/bin/env python3
"""Time the packages in dist/: a move at depth 1 through each, and evaluating beside Stockfish.

Usage: packages.py ENGINE STOCKFISH

Run it with a Python that has the wheel and python-chess, after `package.sh npm python c`.
"""

import ctypes
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable

import chess
import chess.engine
import tabiya

POSITIONS = 100_000
MOVES = 2_000
IN_NODE = """
import { createEngine } from "./target/npm/node/index.js";
import { readFileSync } from "node:fs";
const [engine, fens] = [createEngine(), JSON.parse(readFileSync(0))];
await engine.move({}, { depth: 8 });
const start = performance.now();
for (const fen of fens) await engine.move({ fen }, { depth: 1 });
console.log((performance.now() - start) / 1000);
"""


def random_positions() -> list[str]:
    chance, board, fens = random.Random(1), chess.Board(), list[str]()
    while len(fens) < POSITIONS:
        board.push(chance.choice(list(board.legal_moves)))
        if board.ply() > 80 or board.is_game_over():
            board.reset()
        else:
            fens.append(board.fen())
    return fens


def seconds(work: Callable[[str], object], fens: list[str]) -> float:
    work(chess.STARTING_FEN)
    start = time.perf_counter()
    for fen in fens:
        work(fen)
    return time.perf_counter() - start


def through_a_pipe(path: str, fens: list[str]) -> float:
    with subprocess.Popen(path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def move(fen: str) -> str:
            assert child.stdin and child.stdout
            print(f"position fen {fen}\ngo depth 1", file=child.stdin, flush=True)
            return next(line for line in child.stdout if line.startswith("bestmove"))

        return seconds(move, fens)


def through_c(fens: list[str]) -> float:
    library = ctypes.CDLL("dist/c/lib/libtabiya.so")
    library.tabiya_new.restype, library.tabiya_call.restype = ctypes.c_void_p, ctypes.c_char_p
    engine = ctypes.c_void_p(library.tabiya_new())

    def move(fen: str) -> None:
        request = {"do": "move", "position": {"fen": fen}, "limits": {"depth": 1}}
        assert library.tabiya_call(engine, json.dumps(request).encode(), None, None)

    return seconds(move, fens)


def main() -> None:
    engine, fens = tabiya.Engine(), random_positions()
    few = fens[:MOVES]
    node = ["node", "--input-type=module", "--eval", IN_NODE]
    times = {
        "UCI over a pipe": through_a_pipe(sys.argv[1], few),
        "Python": seconds(lambda fen: engine.move(fen, depth=1), few),
        "C": through_c(few),
        "JavaScript": float(subprocess.check_output(node, input=json.dumps(few), text=True)),
    }
    for name, spent in times.items():
        print(f"a move at depth 1, {name}: {spent / MOVES * 1e6:.0f} µs")

    start = time.perf_counter()
    engine.evaluate(fens)
    ours = time.perf_counter() - start
    # python-chess has no call for a static evaluation, so its users search one node.
    with chess.engine.SimpleEngine.popen_uci(sys.argv[2]) as peer:
        limit = chess.engine.Limit(nodes=1)
        theirs = seconds(lambda fen: peer.analyse(chess.Board(fen), limit), fens)
    print(
        f"{POSITIONS} positions: {ours:.2f} s, and Stockfish {theirs:.1f} s: {theirs / ours:.0f} times"
    )


if __name__ == "__main__":
    main()
