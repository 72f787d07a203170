"""A chess engine that plays like a person, and explains mistakes.

>>> Engine().move(moves=["f3", "e5", "g4"], depth=5)["san"]
'Qh4#'
"""

import json
from collections.abc import Generator, Iterable, Sequence
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from ._native import Error, Session
from .answers import Choice, Description, Line, Move, Review, Score, Variant

if TYPE_CHECKING:
    import chess
    import chess.pgn

__all__ = ["Choice", "Description", "Engine", "Error", "Line", "Move", "Review", "Score", "Variant"]

Position: TypeAlias = "str | chess.Board | chess.pgn.Game | None"
"""A FEN, a board with its moves, the end of a game, or the usual start."""


def _position(position: Position, moves: Sequence[object], variant: Variant) -> dict[str, object]:
    texts = moves.split() if isinstance(moves, str) else [str(move) for move in moves]
    if position is None or isinstance(position, str):
        return {"variant": variant, "fen": position, "moves": texts}
    board = _board(position)
    played = [move.uci() for move in board.move_stack]
    return {
        "variant": "chess960" if board.chess960 else "chess",
        "fen": board.root().fen(),
        "moves": played + texts,
    }


def _board(position: "chess.Board | chess.pgn.Game") -> "chess.Board":
    board = position.end().board() if hasattr(position, "end") else position
    if getattr(board, "uci_variant", None) != "chess":
        raise Error(
            f"a position is a FEN, or a board or a game of chess, not a {type(board).__name__}"
        )
    return board


class Engine:
    """It does one thing at a time. Other threads run meanwhile, and Ctrl-C stops it.

    Times are in milliseconds. A `clock` is the mover's time left, and its increment. `moves` follow the position, in
    UCI's notation or as people write them.
    """

    def __init__(self, **options: str | int | bool) -> None:
        self._session, self._lock = Session(), RLock()
        for name, value in options.items():
            self.set_option(name, value)

    def set_option(self, name: str, value: str | int | bool) -> str | None:
        """Sets a UCI option, such as Threads, Hash, Seed or SyzygyPath. Returns a warning if the value is of no use."""
        return cast("str | None", self._ask(do="setOption", name=name, value=value))

    def new_game(self) -> None:
        self._ask(do="newGame")

    def describe(
        self, position: Position = None, moves: Sequence[object] = (), *, variant: Variant = "chess"
    ) -> Description:
        return cast(
            Description, self._ask(do="describe", position=_position(position, moves, variant))
        )

    def legal_moves(
        self, position: Position = None, moves: Sequence[object] = (), *, variant: Variant = "chess"
    ) -> list[Move]:
        return self.describe(position, moves, variant=variant)["moves"]

    def move(
        self,
        position: Position = None,
        moves: Sequence[object] = (),
        *,
        variant: Variant = "chess",
        level: int | None = None,
        human: bool = False,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        clock: tuple[float, float] | None = None,
    ) -> Choice:
        """At full strength, or at the rating `level`, and with `human` as a person would. With no limit it takes 1 s."""
        limits = {"time": time, "depth": depth, "nodes": nodes, "clock": clock}
        where = _position(position, moves, variant)
        return cast(
            Choice, self._ask(do="move", position=where, limits=limits, level=level, human=human)
        )

    def analyse(
        self,
        position: Position = None,
        moves: Sequence[object] = (),
        *,
        variant: Variant = "chess",
        lines: int = 1,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        mate: int | None = None,
    ) -> Generator[Line, None, None]:
        """Each best line as it is found. With no limit it goes on until the loop is left, or the next request."""
        limits = {"time": time, "depth": depth, "nodes": nodes, "mate": mate}
        request = {
            "do": "analyse",
            "position": _position(position, moves, variant),
            "limits": limits,
            "lines": lines,
        }
        return (line for is_last, line in self._events(request) if not is_last)

    def evaluate(
        self,
        positions: Iterable["str | chess.Board"],
        *,
        variant: Variant = "chess",
        depth: int | None = None,
    ) -> list[Score]:
        """The static evaluation of each, or with a `depth` that of a search."""
        if isinstance(positions, str):
            raise Error("evaluate takes many positions: put this one in a list")
        fens = [one if isinstance(one, str) else _board(one).fen() for one in positions]
        return cast(list[Score], self._ask(do="evaluate", variant=variant, fens=fens, depth=depth))

    def review(
        self, game: "str | chess.pgn.Game | chess.Board", *, nodes: int | None = None
    ) -> Review:
        """Judges each move of a game of chess, with its reason. It searches 100,000 nodes a position, or so many."""
        if hasattr(game, "move_stack"):
            import chess.pgn

            game = chess.pgn.Game.from_board(cast("chess.Board", game))
        return cast(Review, self._ask(do="review", pgn=str(game), nodes=nodes))

    def _ask(self, **request: object) -> object:
        with self._lock:
            return list(self._events(request))[-1][1]

    def _events(self, request: dict[str, Any]) -> Generator[tuple[bool, Any], None, None]:
        with self._lock:
            task, is_last = self._session.start(json.dumps(request)), False
        try:
            while not is_last:
                is_last, text = task.next()
                yield is_last, json.loads(text)
        finally:
            task.stop()
