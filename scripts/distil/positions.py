"""The positions to learn from: those of `tabiya datagen`, and others that are a few random moves from them."""

from pathlib import Path

import kernels
import torch
from kernels import DEVICE
from teacher import Teacher
from torch import Tensor

HEADER = b"TABIYATD\1\0\0\0" + b"chess".ljust(16, b"\0")
FRAME_BYTES, SAMPLE_BYTES = 8, 32
CENTIPAWNS_PER_LOGIT = 135
# The share of the walks that start afresh at each step.
RESTARTS = 0.15
# A walk goes on only from a sound move: one that changes its maker's expected result within these bounds.
MOST_LOSS, MOST_GAIN = 0.04, 0.1
# The share of the other moves that are learnt from all the same.
UNSOUND_KEPT = 0.6


def expectation(centipawns: Tensor) -> Tensor:
    return torch.sigmoid(centipawns / CENTIPAWNS_PER_LOGIT)


class DataFile:
    """Training data, which `tabiya datagen` may still be adding to."""

    def __init__(self, path: Path) -> None:
        self.file, self.games = path.open("rb"), 0
        if self.file.read(len(HEADER)) != HEADER:
            raise ValueError(f"{path} is not tabiya's training data for chess")

    def read(self, most_bytes: int = 1 << 26) -> tuple[Tensor, Tensor]:
        """The boards and scores of the next whole games."""
        start, data, at = self.file.tell(), self.file.read(most_bytes), 0
        games = bytearray()
        while (
            end := at + FRAME_BYTES + SAMPLE_BYTES * int.from_bytes(data[at : at + 2], "little")
        ) <= len(data):
            games += data[at + FRAME_BYTES : end]
            at, self.games = end, self.games + 1
        self.file.seek(start + at)
        boards = kernels.empty_boards(len(games) // SAMPLE_BYTES)
        if not games:
            return boards, kernels.empty(torch.float32, 0)
        samples = torch.frombuffer(games, dtype=torch.int16).view(len(boards), -1).to(DEVICE)
        kernels.run("read_samples", len(boards), samples, boards)
        return boards, samples[:, -1].float()


class Pool:
    """The latest of the rows that it was given."""

    def __init__(self, rows: Tensor) -> None:
        self.rows, self.added = rows, 0

    def add(self, rows: Tensor) -> None:
        self.rows[
            torch.arange(self.added, self.added + len(rows), device=DEVICE) % len(self.rows)
        ] = rows
        self.added += len(rows)

    def places(self, count: int) -> Tensor:
        return torch.randint(1 << 62, (count,), device=DEVICE) % min(self.added, len(self.rows))


class Lessons:
    """Many walks at once, and the teacher's scores for the positions that they tried."""

    def __init__(self, teacher: Teacher, starts: Pool, walks: int, kept: int) -> None:
        self.teacher, self.starts = teacher, starts
        self.boards, self.goals = (
            Pool(kernels.empty_boards(kept)),
            Pool(kernels.empty(torch.float32, kept)),
        )
        self.reached = starts.rows[starts.places(walks)]
        self.expected = expectation(teacher.scores(self.reached))

    def step(self) -> None:
        walks = len(self.reached)
        tried, fresh = kernels.empty_boards(walks), torch.rand(walks, device=DEVICE) < RESTARTS
        kernels.run(
            "walk", walks, self.reached, torch.randint(1 << 62, (walks,), device=DEVICE), tried
        )
        tried = torch.where(fresh[:, None], self.starts.rows[self.starts.places(walks)], tried)
        expected = expectation(self.teacher.scores(tried))
        gain = 1 - expected - self.expected
        sound = fresh | (gain > -MOST_LOSS) & (gain < MOST_GAIN)
        kept = (sound | (torch.rand(walks, device=DEVICE) < UNSOUND_KEPT)).nonzero()[:, 0]
        self.boards.add(tried[kept])
        self.goals.add(expected[kept])
        self.reached = torch.where(sound[:, None], tried, self.reached)
        self.expected = torch.where(sound, expected, self.expected)

    def batch(self, size: int) -> tuple[Tensor, Tensor]:
        places = self.boards.places(size)
        return self.boards.rows[places], self.goals.rows[places]


def thinned(boards: Tensor) -> Tensor:
    """Quick games end early, so they hold more full boards than real games do. This drops some of those."""
    men = kernels.men(boards).sum((1, 2))
    return boards[torch.rand_like(men) < (36 - men) / 14]
