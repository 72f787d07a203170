#!/usr/bin/env python3
"""Measure the mate prover and the analysis file, for the figures in docs/analysis.md.

Usage: mates.py ENGINE SUITES [--peer ENGINE] [--every N] [PART ...]

SUITES is the folder with short-mates.epd, mates.epd and bratko-kopec.epd. The parts are `short`
(2 minutes), `long` (8 minutes, with the peer) and `lasting` (8 minutes); with none, all are run.
The status is 1 if a figure misses its aim. Run nothing else meanwhile.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

PARTS = ["short", "long", "lasting"]
SCORED = re.compile(r"info depth (\d+) .*score (cp|mate) (-?\d+) (?!\w+bound).*nodes (\d+) ")


@dataclass
class Result:
    """The last exact line of a search, and what else was said."""

    depth: int = 0
    nodes: int = 0
    mate: int | None = None
    is_shortest: bool = False

    def take(self, line: str) -> None:
        if found := SCORED.match(line):
            self.depth, self.nodes = int(found[1]), int(found[4])
            self.mate = int(found[3]) if found[2] == "mate" else None
        self.is_shortest |= line.startswith("info string the shortest mate")

    def mates_within(self, moves: int) -> bool:
        return self.mate is not None and 0 < self.mate / moves <= 1


class Engine:
    """A UCI engine, which is killed at the end of its `with`."""

    def __init__(self, program: str, analysis_file: Path | None = None) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True)
        self.send("uci")
        if analysis_file:
            self.send(f"setoption name AnalysisFile value {analysis_file}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def send(self, *commands: str) -> None:
        print(*commands, sep="\n", file=self.process.stdin, flush=True)

    def lines(self, until: str) -> Iterator[str]:
        assert self.process.stdout
        for line in self.process.stdout:
            if line.startswith(until):
                return
            yield line

    def start(self, fen: str, limits: str) -> None:
        self.send("ucinewgame", f"position fen {fen} 0 1", "isready")
        list(self.lines(until="readyok"))
        self.send(f"go {limits}")

    def result(self) -> Result:
        result = Result()
        for line in self.lines(until="bestmove"):
            result.take(line)
        return result

    def search(self, fen: str, limits: str) -> Result:
        self.start(fen, limits)
        return self.result()


def problems(path: Path, every: int) -> list[tuple[str, int]]:
    found = re.findall(r"^(.*) bm #(-?\d+);", path.read_text(), re.MULTILINE)
    return [(fen, int(moves)) for fen, moves in found[::every]]


def report(figure: str, is_met: bool) -> bool:
    print(f"{figure}{'' if is_met else '   MISSED'}", flush=True)
    return is_met


def short(program: str, suite: list[tuple[str, int]]) -> bool:
    met = True
    with Engine(program) as engine:
        for moves in sorted({moves for _, moves in suite}):
            fens = [fen for fen, length in suite if length == moves]
            seconds, share = (1, 1.0) if moves <= 4 else (10, 0.9)
            proved, slowest = 0, 0.0
            for fen in fens:
                engine.start(fen, f"mate {moves} movetime {seconds * 1000}")
                started, result = time.monotonic(), engine.result()
                proved += result.mates_within(moves) and result.is_shortest
                slowest = max(slowest, time.monotonic() - started)
            figure = f"go mate {moves}, {seconds} s: {proved} of {len(fens)} proved"
            met &= report(f"{figure}, the slowest in {slowest:.2f} s", proved >= share * len(fens))
            if moves in (2, 3):
                seen = sum(engine.search(fen, "movetime 1000").mates_within(moves) for fen in fens)
                figure = f"an ordinary search, 1 s: {seen} of {len(fens)} mates in {moves}"
                met &= report(figure, seen == len(fens))
    return met


def long(program: str, peer: str, suite: list[tuple[str, int]]) -> bool:
    ours = theirs = 0
    with Engine(program) as engine, Engine(peer) as rival:
        for fen, moves in suite:
            limits = f"mate {abs(moves)} movetime 1000"
            ours += engine.search(fen, limits).mates_within(moves)
            theirs += rival.search(fen, limits).mates_within(moves)
    figure = f"long mates, 1 s: {ours} of {len(suite)}, and {theirs} for {peer}"
    return report(figure, ours >= 1.3 * theirs)


def lasting(program: str, fens: list[str], seconds: float) -> bool:
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "analysis"
        firsts = []
        for fen in fens:
            with Engine(program, file) as engine:
                engine.start(fen, "infinite")
                time.sleep(seconds)
            firsts.append(engine.result())
        for fen, first in zip(fens, firsts, strict=True):
            with Engine(program, file) as engine:
                again = engine.search(fen, f"depth {first.depth}")
            worst = max(worst, again.nodes / first.nodes if again.depth >= first.depth else 1.0)
        figure = f"after kill -9, {len(fens)} positions: the same depth in at most {worst:.1%}"
        return report(f"{figure} of the nodes, from {file.stat().st_size} bytes", worst < 0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("engine")
    parser.add_argument("suites", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--peer", default="target/peer", metavar="ENGINE")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth position")
    parser.add_argument("--seconds", type=float, default=20, help="of analysis before each kill")
    arguments = parser.parse_intermixed_args()
    engine, suites, every = arguments.engine, arguments.suites, arguments.every
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"unknown part '{unknown.pop()}'")
    parts, met = arguments.parts or PARTS, True
    if "short" in parts:
        met &= short(engine, problems(suites / "short-mates.epd", every))
    if "long" in parts:
        met &= long(engine, arguments.peer, problems(suites / "mates.epd", every))
    if "lasting" in parts:
        lines = (suites / "bratko-kopec.epd").read_text().splitlines()[:20:every]
        met &= lasting(engine, [" ".join(line.split()[:4]) for line in lines], arguments.seconds)
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
