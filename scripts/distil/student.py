"""tabiya's network under training. Samples see its large layers rounded, as the engine will."""

from dataclasses import dataclass
from functools import partial

import kernels
import torch
from kernels import BLOCK, DEVICE, OUTPUTS, PIECE_SQUARES, RELATIONS, Batch, chosen
from numbering import LINKS
from soap import Weights
from torch import Tensor

FIRST, SECOND, OUTPUT_CENTIPAWNS, HINTS = 16, 32, 200, 32
# The king's bucket by its square, as in crates/core/src/game/chess/features.rs.
KING_BUCKETS = {
    8: [0, 1, 2, 3, 4, 4, 5, 5] + [6] * 4 + [7] * 20,
    20: [*range(12), 12, 12, 13, 14, 15, 15, 16, 16, 17, 17, 18, 18] + [19] * 8,
}
AROUND = torch.tensor([[-2.0], [0], [2]], device=DEVICE)
# Gradients pass through 16-bit floats, in whose range this keeps them.
LOSS_SCALE = 16
# The share of a batch that is learned from.
KEPT = 3 / 8
# An error changes by about so many centipawns from one use of a board to the next.
DRIFT = 15
# So large a floor under Adam's divisor damps the rows that few batches use.
SPARSE_FLOOR = 2e-3


@dataclass(frozen=True)
class Shape:
    width: int
    links: bool
    relations: bool

    @property
    def buckets(self) -> int:
        """Without links, a network is meant to be small."""
        return 20 if self.links else 8


def expectation(centipawns: Tensor) -> Tensor:
    """The chance to win, with a wider curve mixed in, so that a network also tells won positions apart."""
    return 0.9 * torch.sigmoid(centipawns / 135) + 0.1 * torch.sigmoid(centipawns / 450)


def with_slope(centipawns: Tensor) -> tuple[Tensor, Tensor]:
    """The `expectation`, and what a centipawn adds to it."""
    below, at, above = expectation(centipawns + AROUND)
    return at, (above - below) / 4


def teachers_output(men: Tensor) -> Tensor:
    """Which of the teacher's eight heads judges a board, and so what its hints mean."""
    return (men.sum((1, 2)).long() - 1) // 4


def one_hot(output: Tensor) -> Tensor:
    return (output[:, None] == torch.arange(OUTPUTS, device=DEVICE)).float()


@dataclass
class Lesson:
    """Boards, each with its `expectation`, the number that it counts for, and hints with a mean of 0 and a spread of a half."""

    boards: Tensor
    goals: Tensor
    counts: Tensor
    hints: Tensor | None = None


def drawn(groups: int, rows: int, columns: int, most: float, mean: float = 0) -> Tensor:
    return (mean + most * (2 * torch.rand(1, rows, columns) - 1)).repeat(groups, 1, 1)


class Student:
    def __init__(self, shape: Shape) -> None:
        self.shape, self.steps, width = shape, 0, shape.width
        sparse = partial(Weights, unit=255, floor=SPARSE_FLOOR)
        head = partial(Weights, pace=0.7, decay=0.125)
        self.men = sparse(
            drawn(shape.buckets, PIECE_SQUARES, width, 0.047), bound=885, sides="rows columns"
        )
        self.bias = sparse(drawn(1, 1, width, 0.047, 0.2), bound=885, decay=0)
        self.links = sparse(
            drawn(1, LINKS * shape.links, width, 0), bound=127, sides="columns", pace=0.7
        )
        relations = drawn(1, RELATIONS * shape.relations, BLOCK, 0)
        self.relations = sparse(relations, bound=341, sides="columns", pace=0.6, decay=1.3)
        self.first = head(drawn(OUTPUTS, FIRST, width, 0.078), 128, 127, "rows columns")
        self.second = head(drawn(OUTPUTS, SECOND, 2 * FIRST, 0.25), 1024, 8192, "rows columns")
        # The biases of both hidden layers, the weights to the output, and its bias, which is filled up to four numbers.
        rest = [(FIRST, 0, 0.3), (SECOND, 0, 0.25), (SECOND, 0.2, 0), (4, 0, 0)]
        self.rest = head(torch.cat([drawn(OUTPUTS, 1, *part) for part in rest], dim=2), 1024, 8192)
        # A layer that predicts the hints from the products. It is not saved.
        self.hints = head(drawn(OUTPUTS, HINTS, width, 0.078), 1, 8, "columns")
        self.hint_biases = head(drawn(OUTPUTS, 1, HINTS, 0), 1, 8)
        self.head_gradients: dict[Weights, Tensor] = {}

        self.king_buckets = torch.tensor(KING_BUCKETS[shape.buckets], device=DEVICE).byte()
        self.first_link = shape.buckets * PIECE_SQUARES
        self.first_relation = self.first_link + LINKS * shape.links
        self.gradients = torch.zeros(
            self.first_relation + RELATIONS * shape.relations, width, device=DEVICE
        )
        self.packed_links = (
            kernels.empty(torch.uint8, LINKS + 1, width).fill_(128) if shape.links else None
        )
        self.round()

    def round(self) -> None:
        """Brings what samples see up to date with the exact weights."""
        if self.shape.links:
            kernels.run("pack_links", self.links.exact.numel(), self.links.exact, self.packed_links)
        shorts = [kernels.pack_shorts(weights.integers()) for weights in (self.men, self.bias)]
        self.tables = [
            *shorts,
            self.packed_links,
            self.relations.integers().short() if self.shape.relations else None,
        ]
        self.layer = kernels.record(
            self.shape.width, self.king_buckets, *self.tables, self.first_link, self.first_relation
        )
        self.rounded_first = (self.first.integers() / self.first.unit).flatten(0, 1).half()

    def head(self, sums: Tensor, men: Tensor) -> tuple[Tensor, Tensor]:
        """Centipawns for the mover, from the first hidden layer's sums, and the record that gave them."""
        head = kernels.record(self.second.exact, self.rest.exact, sums, men)
        centipawns = kernels.empty(torch.float32, len(men))
        kernels.run("score", len(men), head, centipawns)
        return centipawns, head

    def evaluate(self, batch: Batch) -> Tensor:
        products = batch.products(self.layer, self.shape.width)
        return self.head(products @ self.rounded_first.T, batch.men)[0]

    def choose(self, batch: Batch, lesson: Lesson) -> Lesson:
        """A board is kept with a chance that grows with its gradient, and counts for those left out."""
        expected, slopes = with_slope(self.evaluate(batch))
        worths = slopes.abs() * torch.hypot(expected - lesson.goals, DRIFT * slopes) + 1e-9
        priorities, kept = (worths / (1 - torch.rand_like(worths))).topk(
            int(len(worths) * KEPT), sorted=False
        )
        counts = (priorities.min() / worths[kept]).clamp(min=1)
        hints = None if lesson.hints is None else lesson.hints[kept]
        return Lesson(lesson.boards[kept], lesson.goals[kept], counts, hints)

    def learn(self, lesson: Lesson, hinted: float = 0) -> None:
        """Adds to the gradients. `hinted` is the weight of the hints."""
        batch, width = Batch.of(lesson.boards, self.shape.relations), self.shape.width
        clipped = kernels.empty(torch.uint8, len(lesson.boards), 2, width)
        products = batch.products(self.layer, width, clipped)
        pulls = self.blame_head(lesson, products, batch.men)
        if lesson.hints is not None and hinted > 0:
            pulls += self.blame_hints(lesson.hints, hinted, products.float(), batch.men)
        self.blame_rows(batch, clipped, pulls)

    def add_gradient(self, weights: Weights, gradient: Tensor) -> None:
        gradient = gradient.reshape(weights.exact.shape)
        self.head_gradients[weights] = self.head_gradients.get(weights, 0) + gradient

    def blame_head(self, lesson: Lesson, products: Tensor, men: Tensor) -> Tensor:
        """Returns the loss's derivatives by the products."""
        size, sums = len(men), products @ self.rounded_first.T
        centipawns, head = self.head(sums, men)
        expected, slopes = with_slope(centipawns)
        pulls = 2 * LOSS_SCALE * lesson.counts * (expected - lesson.goals) * slopes
        floats = partial(kernels.empty, torch.float32, size)
        first, second = torch.zeros_like(sums), floats(OUTPUTS * SECOND).zero_()
        rest, firsts = floats(self.rest.exact.shape[2]), floats(2 * FIRST)
        outputs = floats(OUTPUTS).zero_()
        blame = kernels.record(first, second, rest, firsts, outputs)
        kernels.run("blame_head", size, head, pulls, blame)
        self.add_gradient(self.first, (first.T @ products).float().nan_to_num_(0, 0, 0))
        self.add_gradient(self.second, second.T @ firsts)
        self.add_gradient(self.rest, outputs.T @ rest)
        return first @ self.rounded_first

    def blame_hints(self, hints: Tensor, weight: float, products: Tensor, men: Tensor) -> Tensor:
        """The same for the squared errors of the hints."""
        output, layer = teachers_output(men), self.hints.exact.flatten(0, 1)
        guesses = chosen(products @ layer.T, output) + self.hint_biases.exact[output, 0]
        errors = 2 * LOSS_SCALE * weight / KEPT / HINTS * (guesses - hints)
        errors = (one_hot(output)[:, :, None] * errors[:, None]).flatten(1)
        self.add_gradient(self.hints, errors.T @ products)
        self.add_gradient(self.hint_biases, errors.sum(0))
        return errors @ layer

    def blame_rows(self, batch: Batch, clipped: Tensor, pulls: Tensor) -> None:
        size, width = len(pulls), self.shape.width
        errors = kernels.empty(torch.float16, size, 2, width)
        kernels.run("blame_sums", size, width, clipped, pulls, errors)
        counts = kernels.empty(torch.int32, len(self.gradients)).zero_()
        users = (size, batch.inputs, batch.related, self.layer)
        kernels.run("count_uses", *users, counts)
        ends = counts.cumsum(0, dtype=torch.int32)
        totals = torch.stack([ends[self.first_relation - 1], ends[-1]])
        uses = kernels.empty(
            torch.int64, size * (64 + 304 * self.shape.links + 64 * self.shape.relations)
        )
        kernels.run("sort_uses", *users, ends, uses)
        kernels.run("blame_rows", len(uses), uses, totals, width, errors, self.gradients)

    def slopes(self) -> list[tuple[Weights, Tensor]]:
        men = self.gradients[: self.first_link].view_as(self.men.exact)
        # Each view has its own king exactly once.
        found = [(self.men, men), (self.bias, men[:, 320:384].sum((0, 1), keepdim=True))]
        found.append((self.links, self.gradients[None, self.first_link : self.first_relation]))
        found.append((self.relations, self.gradients[None, self.first_relation :, :BLOCK]))
        found += self.head_gradients.items()
        return [(weights, gradient) for weights, gradient in found if gradient.numel()]

    def descend(self, rate: float, decay: float, progress: float) -> None:
        self.steps += 1
        # Each layer can make up for the rounding of those that settle before it.
        for weights, start, end in (
            (self.first, 0.85, 0.95),
            (self.men, 0.94, 0.985),
            (self.links, 0.96, 1),
        ):
            weights.settle((progress - start) / (end - start))
        for weights, gradient in self.slopes():
            weights.descend(gradient, self.steps, rate, decay)
        self.head_gradients.clear()
        self.gradients.zero_()
        self.round()
