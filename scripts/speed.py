#!/usr/bin/env python3
"""Measure nodes per second beside other engines, on the same positions, in one run.

Usage: speed.py [--movetime MS] [--rounds N] [ENGINE ...]

An ENGINE is a program, optionally followed by `@THREADS`. With none, the release build is
measured beside the peer that build-stockfish.sh makes. Run nothing else meanwhile.
"""

import argparse
import contextlib
import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEFAULT_ENGINES = [str(ROOT / "target/release/tabiya"), str(ROOT / "target/peer")]
SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
# The bench positions that come before those of Chess960.
POSITIONS = (ROOT / "crates/core/src/game/chess/bench.epd").read_text().splitlines()[:43]


class Engine:
    """A UCI engine, and the work that it has done so far."""

    def __init__(self, spec: str) -> None:
        program, _, threads = spec.partition("@")
        path = shutil.which(program, path=SEARCH_PATH)
        if path is None:
            raise SystemExit(f"cannot find the engine '{program}'")
        self.spec, self.nodes, self.seconds = spec, 0, 0.0
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([path], stdin=pipe, stdout=pipe, text=True)
        self.ask("uci", until="uciok")
        self.ask(
            "setoption name Hash value 16",
            f"setoption name Threads value {threads or 1}",
            "isready",
            until="readyok",
        )

    def ask(self, *commands: str, until: str) -> list[str]:
        assert self.process.stdin and self.process.stdout
        print(*commands, sep="\n", file=self.process.stdin, flush=True)
        lines: list[str] = []
        for line in self.process.stdout:
            if line.startswith(until):
                return lines
            lines.append(line)
        raise SystemExit(f"'{self.spec}' ended before '{until}'")

    def search(self, fen: str, movetime: int) -> None:
        """Count the nodes and time of the last report, which may come before the search ends."""
        self.ask("ucinewgame", f"position fen {fen}", "isready", until="readyok")
        lines = self.ask(f"go movetime {movetime}", until="bestmove")
        last = [line for line in lines if " nodes " in line and " time " in line][-1]
        fields = dict(re.findall(r"\b(nodes|time) (\d+)", last))
        self.nodes += int(fields["nodes"])
        self.seconds += int(fields["time"]) / 1000

    def close(self) -> None:
        self.process.communicate("quit\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("engines", nargs="*", metavar="ENGINE", default=DEFAULT_ENGINES)
    parser.add_argument("--movetime", type=int, default=300, metavar="MS")
    parser.add_argument("--rounds", type=int, default=1, metavar="N")
    arguments = parser.parse_args()
    with contextlib.ExitStack() as stack:
        engines = [
            stack.enter_context(contextlib.closing(Engine(spec))) for spec in arguments.engines
        ]
        # Taking turns spreads any drift in the machine's speed over all of them.
        for fen in POSITIONS * arguments.rounds:
            for engine in engines:
                engine.search(fen, arguments.movetime)
    speeds = [engine.nodes / engine.seconds for engine in engines]
    for engine, speed in zip(engines, speeds, strict=True):
        print(f"{speed:>11,.0f} nps  first / this = {speeds[0] / speed:.2f}  {engine.spec}")


if __name__ == "__main__":
    main()
