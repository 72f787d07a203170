#!/usr/bin/env python3
"""Measure the library and the sparring partner, and check the library's counts.

Usage: library.py TABIYA PART PGN

  scid      import, size and trees beside Debian's SCID, on copies that come to 550,000 games
  millions  import, lists, trees and saves, on copies that come to five million games
  counts    the explorer and the pattern search against a plain scan by python-chess, on 20,000 games
  spar      how well the 20 keenest players' last games are predicted from their earlier ones

Run nothing else during the first two. The first needs the packages scid and xvfb.
"""

import argparse
import collections
import contextlib
import http.client
import io
import itertools
import json
import os
import re
import statistics
import subprocess
import tempfile
import threading
import time
import urllib.parse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import chess
import chess.pgn

NAJDORF = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6"
ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d3 d6"
LINES = {"the start": "", "the Najdorf": NAJDORF, "the Italian": ITALIAN}
ROUNDS = 5

Ask = Callable[[str, object], Any]


def after(moves: str) -> chess.Board:
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board


def at(board: chess.Board) -> dict[str, object]:
    return {"position": {"variant": "chess", "fen": board.fen()}}


def games_of(pgn: Path) -> list[str]:
    return re.split(r"(?m)^(?=\[Event )", pgn.read_text())[1:]


def copies(games: list[str], count: int) -> Iterator[bytes]:
    """Each copy has players of its own, so that no game is a duplicate."""
    for start in range(0, count, len(games)):
        text = "".join(games[: count - start])
        yield re.sub(
            r'(?m)^(\[(White|Black) "[^"]*)', rf"\g<1>{start // len(games)}", text
        ).encode()


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


class Tabiya:
    """The program, with one library."""

    def __init__(self, program: str, library: Path) -> None:
        self.program, self.library = program, library

    def command(self, *words: object) -> list[str]:
        return [self.program, *map(str, words), "--library", str(self.library)]

    def run(self, *words: object) -> Any:
        return json.loads(
            subprocess.run(
                self.command(*words, "--json"), stdout=subprocess.PIPE, check=True
            ).stdout
        )

    @contextlib.contextmanager
    def board(self) -> Iterator[Ask]:
        with subprocess.Popen(
            self.command("play", "--no-open", "--port", 0),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as server:
            assert server.stdout
            address = urllib.parse.urlsplit(server.stdout.readline().strip())
            connection = http.client.HTTPConnection(address.netloc)

            def ask(route: str, question: object) -> Any:
                body, headers = json.dumps(question).encode(), {"Content-Type": "application/json"}
                connection.request("POST", f"{address.path}api/{route}", body, headers)
                answer = json.load(connection.getresponse())
                assert "refusal" not in answer, answer
                return answer

            try:
                yield ask
            finally:
                server.terminate()


def tcl(folder: Path, script: str) -> str:
    (folder / "script.tcl").write_text(f"{script}\nexit\n")
    command = ["xvfb-run", "--auto-servernum", "/usr/games/tkscid", "script.tcl"]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def scid(tabiya: Tabiya, games: list[str], folder: Path) -> None:
    count = 550_000
    with (folder / "games.pgn").open("wb") as file:
        file.writelines(copies(games, count))
    ours, theirs = [], []
    for _ in range(3):
        for path in [*folder.glob("base.*"), *folder.glob("library*")]:
            path.unlink()
        ours.append(timed(tabiya.run, "library", "import", folder / "games.pgn"))
        work = "set base [sc_base create SCID4 base]; sc_base import $base games.pgn; sc_base close $base"
        theirs.append(float(tcl(folder, f"puts [time {{{work}}}]").split()[0]) / 1e6)
    rates = [count / statistics.median(times) for times in (ours, theirs)]
    print(
        f"{count} games a second: tabiya {rates[0]:.0f}, SCID {rates[1]:.0f}, ratio {rates[0] / rates[1]:.2f}"
    )
    sizes = [
        sum(path.stat().st_size for path in folder.glob(name)) / count
        for name in ("library*", "base.*")
    ]
    print(f"bytes a game: tabiya {sizes[0]:.0f}, SCID {sizes[1]:.0f}")
    for name, moves in LINES.items():
        # SCID remembers a tree, so each is timed in a process of its own. Both have read their index by then.
        script = f"""puts [time {{set base [sc_base open SCID4 base]}}]
            foreach move {{{moves}}} {{ sc_move addSan $move }}
            puts [time {{sc_filter search $base tree board; sc_tree stats $base tree}}]"""
        peers = [
            [float(line.split()[0]) / 1e6 for line in tcl(folder, script).splitlines()]
            for _ in range(ROUNDS)
        ]
        warm = []
        for _ in range(ROUNDS):
            with tabiya.board() as ask:
                ask("library/collections", {})
                warm.append(timed(ask, "library/explore", at(after(moves))))
        cold = [timed(tabiya.run, "library", "tree", "--moves", moves) for _ in range(ROUNDS)]
        for when, times in {
            "open": (warm, [tree for _, tree in peers]),
            "closed": (cold, [sum(one) for one in peers]),
        }.items():
            own, peer = (1000 * statistics.median(one) for one in times)
            print(
                f"tree of {name}, {when}: tabiya {own:.0f} ms, SCID {peer:.0f} ms, ratio {own / peer:.2f}"
            )


def millions(tabiya: Tabiya, games: list[str], folder: Path) -> None:
    with (folder / "games.pgn").open("wb") as file:
        file.writelines(copies(games, 5_000_000))
    with tabiya.board() as ask:
        start, waits = time.perf_counter(), []
        command = tabiya.command(
            "library", "import", folder / "games.pgn", "--collection", "Reference"
        )
        importing, peaks = subprocess.Popen(command), []

        def watch() -> None:
            with contextlib.suppress(OSError, TypeError):
                while True:
                    status = Path(f"/proc/{importing.pid}/status").read_text()
                    peaks.append(
                        int(status.partition("VmHWM:")[2].split()[0]) // 1024
                        if "VmHWM" in status
                        else 0
                    )
                    time.sleep(0.5)

        threading.Thread(target=watch, daemon=True).start()
        game = ask("read", {"pgn": "1. e4 e5 *"})
        for number in itertools.takewhile(lambda _: importing.poll() is None, itertools.count()):
            waits.append(
                timed(
                    ask,
                    "library/save",
                    {"id": f"{number}", "revision": 0, "games": game, "state": None},
                )
            )
            time.sleep(0.5)
        print(
            f"import: {time.perf_counter() - start:.0f} s, {tabiya.library.stat().st_size / 1e6:.0f} MB"
        )
        print(
            f"its memory: {peaks[len(peaks) // 5]} MiB after a fifth, {max(peaks)} MiB in the end"
        )
        print(
            f"saves meanwhile: median {1000 * statistics.median(waits):.0f} ms, longest {1000 * max(waits):.0f} ms"
        )
        long = next(game for game in chess_games(games) if game.end().ply() > 110)
        boards = {f"ply {ply}": list(long.mainline())[ply - 1].board() for ply in (1, 20, 40, 100)}
        boards |= {name: after(moves) for name, moves in LINES.items()}
        for name, board in boards.items():
            print(f"tree of {name}: {1000 * timed(ask, 'library/explore', at(board)):.0f} ms")
        filters: list[dict[str, object]] = [
            {},
            {"player": f"{long.headers['White']}7"},
            {"player": "a", "result": "won"},
            {"opening": "sicilian", "minRating": 1800, "speed": "rapid", "since": "2022"},
            at(after("e4 c5")),
            {"pawns": after(NAJDORF).fen(), "eitherColor": True},
            {"material": "KRPvKR"},
            {"men": "Nd5 pd6"},
        ]
        for chosen in filters:
            page = {"filter": chosen, "offset": 0, "limit": 50}
            print(f"list of {json.dumps(chosen)}: {1000 * timed(ask, 'library/list', page):.0f} ms")


def chess_games(games: list[str]) -> Iterator[chess.pgn.Game]:
    for text in games:
        game = chess.pgn.read_game(io.StringIO(text))
        assert game
        yield game


def material(board: chess.Board, roles: list[int]) -> list[list[int]]:
    return [[len(board.pieces(role, color)) for role in roles] for color in chess.COLORS]


def counts(tabiya: Tabiya, games: list[str], folder: Path) -> None:
    games = list(dict.fromkeys(games))[:20_000]
    numbered = (
        game.replace("\n", f'\n[Round "{number}"]\n', 1) for number, game in enumerate(games)
    )
    (folder / "games.pgn").write_text("".join(numbered))
    tabiya.run("library", "import", folder / "games.pgn")
    played = list(chess_games(games))
    nodes = (list(game.mainline()) for game in played[::100])
    sampled = [
        line[min(len(line) - 1, place % 50 * 2 + place // 100)].board()
        for place, line in enumerate(nodes)
        if line
    ]
    sought = {
        board._transposition_key(): board for board in [*map(after, LINES.values()), *sampled]
    }
    structure = after(ITALIAN)
    every = [chess.PAWN, chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN]
    patterns: list[tuple[dict[str, object], Callable[[chess.Board], bool]]] = [
        (
            {"men": "Nd5 pd6"},
            lambda b: [str(b.piece_at(square)) for square in (chess.D5, chess.D6)] == ["N", "p"],
        ),
        (
            {"men": "Pe2 Kg1"},
            lambda b: [str(b.piece_at(square)) for square in (chess.E2, chess.G1)] == ["P", "K"],
        ),
        (
            {"material": "KRPvKR"},
            lambda b: material(b, every) == [[1, 0, 0, 1, 0], [0, 0, 0, 1, 0]],
        ),
        (
            {"material": "KBP*vKNP*"},
            lambda b: material(b, every[1:]) == [[0, 1, 0, 0], [1, 0, 0, 0]],
        ),
        (
            {"pawns": structure.fen()},
            lambda b: all(b.pieces(1, c) == structure.pieces(1, c) for c in chess.COLORS),
        ),
    ]
    trees: dict[object, collections.Counter[tuple[str, str]]] = {
        key: collections.Counter() for key in sought
    }
    reached: collections.Counter[object] = collections.Counter()
    met: collections.Counter[tuple[int, bool]] = collections.Counter()
    for game in played:
        board, seen, found = game.board(), set(), set()
        for move in [*game.mainline_moves(), None]:
            key = board._transposition_key()
            if key in sought and key not in seen:
                seen.add(key)
                trees[key].update([(move.uci(), game.headers["Result"])] if move else [])
            for number, (_, is_met) in enumerate(patterns):
                found |= {(number, False), (number, True)} if is_met(board) else set()
            mirrored = board.mirror()
            found |= {
                (number, True) for number, (_, is_met) in enumerate(patterns) if is_met(mirrored)
            }
            if move:
                board.push(move)
        reached.update(seen)
        met.update(found)

    with tabiya.board() as ask:

        def total(chosen: dict[str, object]) -> int:
            return int(ask("library/list", {"filter": chosen, "offset": 0, "limit": 0})["total"])

        for key, board in sought.items():
            tree: collections.Counter[tuple[str, str]] = collections.Counter()
            for move in ask("library/explore", at(board)):
                results = {"1-0": move["white"], "1/2-1/2": move["draws"], "0-1": move["black"]}
                results["*"] = move["games"] - sum(results.values())
                tree.update({(move["uci"], result): count for result, count in results.items()})
            assert (tree, total(at(board))) == (trees[key], reached[key]), board.fen()
        for (number, (chosen, _)), either in itertools.product(enumerate(patterns), (False, True)):
            assert total(chosen | {"eitherColor": either}) == met[number, either] > 0, (
                chosen,
                either,
            )
    print(
        f"{len(games)} games: the same in {len(sought)} positions and {2 * len(patterns)} patterns, {sorted(met.values())}"
    )


def spar(tabiya: Tabiya, games: list[str], folder: Path) -> None:
    def tag(game: str, name: str) -> str:
        found = re.search(rf'\[{name} "([^"]*)', game)
        return found[1] if found else ""

    by_player = collections.defaultdict(list)
    for game in sorted(games, key=lambda game: tag(game, "Date")):
        for side in ("White", "Black"):
            by_player[tag(game, side)].append(game)
    sums: collections.Counter[str] = collections.Counter()
    for name, own in sorted(by_player.items(), key=lambda item: -len(item[1]))[:20]:
        tabiya.library.unlink(missing_ok=True)
        (folder / "earlier.pgn").write_text("".join(own[: len(own) * 4 // 5]))
        (folder / "later.pgn").write_text("".join(own[len(own) * 4 // 5 :]))
        tabiya.run("library", "import", folder / "earlier.pgn")
        found = tabiya.run("spar", name, "--predict", folder / "later.pgn")
        shares = {who: found[who] / found["moves"] for who in ("spar", "model")}
        print(
            f"{name}: {len(own)} games, Spar {shares['spar']:.1%}, the model {shares['model']:.1%}"
        )
        sums.update(
            found | {"spar's mean": shares["spar"] / 20, "model's mean": shares["model"] / 20}
        )
    print(dict(sums))


def main() -> None:
    parts = {"scid": scid, "millions": millions, "counts": counts, "spar": spar}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tabiya", type=os.path.abspath)
    parser.add_argument("part", choices=parts)
    parser.add_argument("pgn", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        parts[arguments.part](
            Tabiya(arguments.tabiya, Path(name, "library")), games_of(arguments.pgn), Path(name)
        )


if __name__ == "__main__":
    main()
