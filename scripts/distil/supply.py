"""Scored boards without end: `tabiya datagen` finds positions on the CPU, and the GPU varies them and has them scored."""

import ctypes
import itertools
import queue
import subprocess
import tempfile
import threading
from pathlib import Path

import kernels
import numpy as np
import torch
from kernels import DEVICE, ON_GPU, Batch
from student import Lesson, expectation, one_hot, teachers_output
from teacher import Teacher
from torch import Tensor

PLAYOUTS, TREES = "--playouts", "--trees --one-in 4"
METHODS = [PLAYOUTS, TREES, TREES, PLAYOUTS, f"{TREES} --nodes 30000", TREES, PLAYOUTS]
POSITIONS_A_RUN = 500_000
# The shares of the boards that get a first, a second and a third random move.
WALKED = [0.7, 0.4, 0.12]
# Neighbours go through the networks together, since they use the same weights.
NEIGHBOURS = 32


def read_samples(path: Path) -> Tensor:
    records = np.fromfile(path, np.uint8, offset=28)
    samples = torch.empty((len(records) // 32, 32), dtype=torch.uint8)
    places = (records.ctypes.data, len(records), samples.data_ptr())
    return samples[: kernels.LIBRARY.unframe(*map(ctypes.c_int64, places))]


def boards_of(samples: Tensor) -> Tensor:
    boards = kernels.empty(torch.int64, len(samples), 4)
    kernels.run("read_samples", len(samples), samples.to(DEVICE, non_blocking=True), boards)
    return boards


def norms_of(hints: Tensor, output: Tensor) -> tuple[Tensor, Tensor]:
    members = one_hot(output).T
    shares = members / members.sum(1, keepdim=True).clamp(min=1)
    means = shares @ hints
    return means, (shares @ hints.square() - means.square()).clamp(min=0.04).sqrt()


class Ring:
    """The newest rows of a stream."""

    def __init__(self, dtype: torch.dtype, *sizes: int) -> None:
        self.rows, self.added = kernels.empty(dtype, *sizes), 0

    def __len__(self) -> int:
        return min(self.added, len(self.rows))

    def add(self, rows: Tensor) -> None:
        while len(rows):
            room = self.rows[self.added % len(self.rows) :][: len(rows)]
            room.copy_(rows[: len(room)])
            self.added, rows = self.added + len(room), rows[len(room) :]


class Supply:
    def __init__(
        self, teacher: Teacher, datagen: list[str], workers: int, seed: int, capacity: int
    ) -> None:
        self.teacher, self.datagen, self.seeds, self.stopping = (
            teacher,
            datagen,
            itertools.count(seed),
            False,
        )
        # Samples, or why there will be no more.
        self.found: queue.Queue[Tensor | str] = queue.Queue()
        self.sources = Ring(torch.int64, capacity, 4)
        # The hints' means and spreads, for each of the teacher's outputs.
        self.norms: tuple[Tensor, Tensor] | None = None
        for method in itertools.islice(itertools.cycle(METHODS), workers):
            threading.Thread(target=self.find, args=(method,)).start()

    def find(self, method: str) -> None:
        while not self.stopping:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "positions"
                options = f"{method} --positions {POSITIONS_A_RUN} --seed {next(self.seeds)}"
                command = ["nice", "-19", *self.datagen, *options.split(), "-o", str(path)]
                run = subprocess.run(command, check=False, capture_output=True, text=True)
                if run.returncode:
                    self.found.put(f"datagen failed: {run.stderr.strip()}")
                    return
                samples = read_samples(path)
                self.found.put(samples.pin_memory() if ON_GPU else samples)

    def draw(self, size: int) -> Tensor:
        while not self.found.empty() or not len(self.sources):
            found = self.found.get()
            if isinstance(found, str):
                raise SystemExit(found)
            self.sources.add(boards_of(found))
        starts = torch.randint(
            len(self.sources) - NEIGHBOURS, (size // NEIGHBOURS, 1), device=DEVICE
        )
        boards = self.sources.rows[(starts + torch.arange(NEIGHBOURS, device=DEVICE)).flatten()]
        for share in WALKED:
            kernels.run(
                "walk",
                int(share * len(boards)),
                torch.randint(2**62, (len(boards),), device=DEVICE),
                boards,
            )
        return boards

    def score(self, size: int, with_relations: bool, with_hints: bool) -> tuple[Batch, Lesson]:
        boards = self.draw(size)
        batch = Batch.of(boards, with_relations)
        scores, hints = self.teacher.judge(batch)
        lesson = Lesson(boards, expectation(scores), torch.ones_like(scores))
        if with_hints:
            output = teachers_output(batch.men)
            means, spreads = self.norms = self.norms or norms_of(hints, output)
            lesson.hints = ((hints - means[output]) / (2 * spreads[output])).half()
        return batch, lesson
