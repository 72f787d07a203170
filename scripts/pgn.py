#!/usr/bin/env python3
"""Hold tabiya's PGN reader and writer to python-chess's.

Usage: pgn.py same COPIER FILE ...   Each file is the same to python-chess after tabiya copies it
       pgn.py speed COPIER FILE      The CPU time that each takes to read the first 10,000 games

COPIER is what `cargo build --example copy_pgn` makes; build it with `--release` for `speed`.
"""

import io
import itertools
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import chess.pgn

GAMES = 10_000


def read(text: str) -> Iterator[chess.pgn.Game]:
    file = io.StringIO(text)
    return iter(lambda: chess.pgn.read_game(file), None)


def copy(copier: str, pgn: bytes, *flags: str) -> str:
    run = subprocess.run([copier, *flags], input=pgn, stdout=subprocess.PIPE, check=True)
    return run.stdout.decode()


def outline(node: chess.pgn.GameNode) -> Iterator[object]:
    """Every move with its notes. Line breaks in comments are not part of their text."""
    to_visit = [node]
    while to_visit:
        node = to_visit.pop()
        before = node.starting_comments if isinstance(node, chess.pgn.ChildNode) else []
        comments = [" ".join(text.split()) for text in before + node.comments]
        yield node.move, sorted(node.nags), list(filter(None, comments)), len(node.variations)
        to_visit += node.variations


def same(copier: str, paths: list[str]) -> None:
    for path in map(Path, paths):
        originals = list(read(path.read_text(encoding="utf-8-sig")))
        copies = read(copy(copier, path.read_bytes()))
        for number, (old, new) in enumerate(zip(originals, copies, strict=True), start=1):
            same_tags = dict(old.headers) == dict(new.headers)
            if new.errors or not same_tags or list(outline(old)) != list(outline(new)):
                raise SystemExit(f"FAIL: game {number} of {path} was\n{old}\nand became\n{new}")
        print(f"{path.name}: the same {len(originals)} games")


def speed(copier: str, path: str) -> None:
    """Both build each game's tree, and check that every move is legal."""
    with open(path, encoding="utf-8") as file:
        starts = itertools.count(1)
        lines = itertools.takewhile(
            lambda line: not line.startswith("[Event ") or next(starts) <= GAMES, file
        )
        text = "".join(lines)

    started = time.process_time()
    lengths = [sum(1 for _ in game.mainline_moves()) for game in read(text)]
    theirs = time.process_time() - started
    counts = copy(copier, text.encode(), "--count")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    ours = usage.ru_utime + usage.ru_stime

    if counts.split() != [str(len(lengths)), str(sum(lengths))]:
        raise SystemExit(f"FAIL: tabiya counts {counts}, not {len(lengths)} and {sum(lengths)}")
    print(f"{len(lengths)} games, {sum(lengths)} plies, {len(text) / 1e6:.1f} MB")
    print(f"python-chess {theirs:.2f} s, tabiya {ours:.3f} s: {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["same", program, *files] if files:
            same(program, files)
        case ["speed", program, games]:
            speed(program, games)
        case _:
            raise SystemExit(__doc__)
