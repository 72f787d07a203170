#!/usr/bin/env python3
"""Compare whole games of the levels of `Style` human with those of people."""

import argparse
import json
import math
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import chess
import chess.engine
import chess.pgn

RATINGS = [1000, 1400, 1800, 2200]
# People count as of a rating within this much of it.
SPREAD = 150
OPENING_PLIES = 10
JUDGE_NODES = 4000
# In points of winning chances. People resign a decided game and the levels do not, so its moves are left out.
BLUNDER = 15
DECIDED = 5
DRAWS = 1000


class Trial:
    def __init__(self, engine: str, people: Path, games: int, folder: Path) -> None:
        self.engine, self.games, self.folder = engine, games, folder
        with people.open() as file:
            self.people = list(iter(lambda: chess.pgn.read_game(file), None))

    def run(self, *words: str | int | Path) -> str:
        command = [self.engine, *map(str, words)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def match(self, first: int, second: int) -> Path:
        path = self.folder / f"{first}-{second}.pgn"
        sides = [
            word
            for name, rating in (("A", first), ("B", second))
            for word in ("--engine", f"name={name}", f"option.UCI_Elo={rating}")
        ]
        self.run(
            "match",
            *sides,
            "--each",
            "option.Style=human",
            "--movetime",
            1000,
            "--plies",
            0,
            "--games",
            self.games,
            "--concurrency",
            2,
            "--pgn",
            path,
        )
        return path

    def losses(self, path: Path, counts: Callable[[int, chess.Color], bool]) -> list[float]:
        """What each move lost, for the sides that count in each game."""
        losses = []
        for line in self.run("review", path, "--nodes", JUDGE_NODES, "--json").splitlines():
            review = json.loads(line)
            moves = review["moves"]
            for ply in range(OPENING_PLIES, len(moves)):
                side, move = ply % 2 == 0, moves[ply]
                before = chances(moves[ply - 1]["score"], side)
                if counts(review["game"] - 1, side) and DECIDED < before < 100 - DECIDED:
                    is_best = move["best"] == move["san"] or move["score"] is None
                    losses.append(0 if is_best else max(0, before - chances(move["score"], side)))
        return losses

    def errors(self, rating: int) -> None:
        games = [
            game
            for game in self.people
            if is_rapid(game) and any(is_rated(game, side, rating) for side in chess.COLORS)
        ]
        games = games[: 2 * self.games]
        path = self.folder / "people.pgn"
        path.write_text("\n\n".join(map(str, games)))
        people = self.losses(path, lambda place, side: is_rated(games[place], side, rating))
        level = self.losses(self.match(rating, rating), lambda _place, _side: True)
        for name, losses in ("people", people), ("the level", level):
            blunders = sum(loss >= BLUNDER for loss in losses) / len(losses)
            print(
                f"{rating}, {name}: {sum(losses) / len(losses):.2f} points and {blunders:.4f} blunders a move, in {len(losses)} moves"
            )

    def step(self, rating: int) -> None:
        points = 0.0
        with self.match(rating, rating - 400).open() as file:
            for tags in iter(lambda: chess.pgn.read_headers(file), None):
                whites = {"1-0": 1, "0-1": 0}.get(tags["Result"], 0.5)
                points += whites if tags["White"] == "A" else 1 - whites
        print(f"{rating} against {rating - 400}: {points} of {self.games}")

    def replies(self, first: str, rating: int) -> None:
        board, people = chess.Board(), Counter[str]()
        board.push_san(first)
        for game in self.people:
            moves = list(game.mainline_moves())[:2]
            if len(moves) == 2 and moves[0] == board.peek() and is_rated(game, chess.BLACK, rating):
                people[board.san(moves[1])] += 1
        with chess.engine.SimpleEngine.popen_uci(self.engine) as engine:
            engine.configure({"Style": "human", "UCI_Elo": rating})
            drawn = (engine.play(board, chess.engine.Limit(time=1)).move for _ in range(DRAWS))
            level = Counter(board.san(move) for move in drawn if move)
        shares = (
            f"{san} {people[san] / people.total():.0%}/{level[san] / DRAWS:.0%}"
            for san, _ in (people + level).most_common(8)
        )
        print(f"Replies to {first}, of {people.total()} people/of the level:", ", ".join(shares))


def chances(score: dict[str, int], side: chess.Color) -> float:
    centipawns = score["cp"] if "cp" in score else math.copysign(10_000, score["mate"])
    return 100 / (1 + math.exp(-0.00368 * (centipawns if side else -centipawns)))


def is_rated(game: chess.pgn.Game, side: chess.Color, rating: int) -> bool:
    found = game.headers.get("WhiteElo" if side else "BlackElo", "")
    return found.isdigit() and abs(int(found) - rating) <= SPREAD


def is_rapid(game: chess.pgn.Game) -> bool:
    start, _, increment = game.headers.get("TimeControl", "").partition("+")
    return increment.isdigit() and int(start) + 40 * int(increment) >= 480


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("people", type=Path, help="rated games, as plain PGN")
    parser.add_argument("--games", type=int, default=100, help="in each match")
    parser.add_argument(
        "--errors",
        type=int,
        nargs="*",
        default=RATINGS,
        help="the ratings whose mistakes are counted",
    )
    parser.add_argument(
        "--steps",
        type=int,
        nargs="*",
        default=[*RATINGS, 2600],
        help="those that play the one 400 below",
    )
    parser.add_argument(
        "--replies", nargs="*", default=["e4", "d4"], help="first moves to be answered at 1500"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(arguments.engine, arguments.people, arguments.games, Path(folder))
        for first in arguments.replies:
            trial.replies(first, 1500)
        for rating in arguments.errors:
            trial.errors(rating)
        for rating in arguments.steps:
            trial.step(rating)


if __name__ == "__main__":
    main()
