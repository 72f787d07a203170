"""The shapes of the engine's answers. Scores are for the side to move, and a pawn is about 100."""

from typing import Any, Literal, TypedDict

Variant = Literal["chess", "chess960", "turfwars", "trid"]


class Score(TypedDict, total=False):
    """It has one of the two."""

    cp: int
    mate: int


class Line(TypedDict):
    rank: int
    depth: int
    score: Score
    nodes: int
    time: int
    moves: list[str]
    san: list[str]


class Choice(TypedDict):
    """There is no move if the game is over."""

    move: str | None
    san: str | None
    ponder: str | None
    lines: list[Line]


class Move(TypedDict):
    uci: str
    san: str


class Ending(TypedDict):
    result: str
    rule: str


class Description(TypedDict):
    fen: str
    turn: Literal["white", "black"]
    moves: list[Move]
    ending: Ending | None


class ReviewedMove(TypedDict):
    ply: int
    san: str
    score: Score | None
    judgement: Literal["inaccuracy", "mistake", "blunder"] | None
    best: str | None
    line: str | None
    reason: str | None
    praise: str | None
    motif: str | None
    book: bool
    findable: dict[str, float] | None
    claims: list[dict[str, Any]]


class Review(TypedDict):
    """Its scores are White's."""

    white: str
    black: str
    result: str
    eco: str | None
    opening: str | None
    leftBook: int | None
    accuracy: dict[str, float | None]
    looksLike: dict[str, int | None]
    moves: list[ReviewedMove]
