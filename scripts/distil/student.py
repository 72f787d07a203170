"""tabiya's network under training. Samples see its large layers rounded, as the engine will."""

from dataclasses import dataclass
from functools import partial

import kernels
import torch
from kernels import BLOCK, DEVICE, OUTPUTS, PIECE_SQUARES, RELATIONS, Batch, chosen
from numbering import LINKS
from soap import Weights
from torch import Tensor

FIRST, SECOND, OUTPUT_CENTIPAWNS, BUCKETS, HINTS = 16, 32, 200, 8, 32
KING_BUCKETS = torch.tensor(
    [0, 1, 2, 3, 4, 4, 5, 5] + [6] * 4 + [7] * 20, dtype=torch.uint8, device=DEVICE
)
PIECE_VALUES = torch.tensor([100.0, 300, 300, 500, 900, 0], device=DEVICE)
# Gradients pass through 16-bit floats, in whose range this keeps them.
LOSS_SCALE = 16
# The share of a batch that goes back through the network.
KEPT = 3 / 8
# So large a floor under Adam's divisor damps the rows that few batches use.
SPARSE_FLOOR = 2e-3


@dataclass(frozen=True)
class Shape:
    width: int
    links: bool
    relations: bool


def expectation(centipawns: Tensor) -> Tensor:
    """The chance to win, with a wider curve mixed in, so that a network also tells won positions apart."""
    return 0.9 * torch.sigmoid(centipawns / 135) + 0.1 * torch.sigmoid(centipawns / 450)


def teachers_output(men: Tensor) -> Tensor:
    """Which of the teacher's eight heads judges a board, and so what its hints mean."""
    return (men.sum((1, 2)).long() - 1) // 4


def one_hot(output: Tensor) -> Tensor:
    return (output[:, None] == torch.arange(OUTPUTS, device=DEVICE)).float()


@dataclass
class Labels:
    """For each board, its `expectation`, and hints with a mean of 0 and a spread of a half. `hinted` is their weight."""

    goals: Tensor
    hints: Tensor | None = None
    hinted: float = 0


def drawn(groups: int, rows: int, columns: int, most: float, mean: float = 0) -> Tensor:
    return (mean + most * (2 * torch.rand(1, rows, columns) - 1)).repeat(groups, 1, 1)


class Student:
    def __init__(self, shape: Shape) -> None:
        self.shape, self.steps, width = shape, 0, shape.width
        sparse = partial(Weights, unit=255, floor=SPARSE_FLOOR)
        head = partial(Weights, pace=0.7, decay=0.125)
        self.men = sparse(
            drawn(BUCKETS, PIECE_SQUARES, width, 0.047), bound=885, sides="rows columns"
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
        self.head_weights = [self.first, self.second, self.rest, self.hints, self.hint_biases]
        for weights in self.head_weights:
            weights.exact.requires_grad_()

        self.first_link = BUCKETS * PIECE_SQUARES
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
            self.shape.width, KING_BUCKETS, *self.tables, self.first_link, self.first_relation
        )
        self.rounded_first = (self.first.integers() / self.first.unit).flatten(0, 1).half()

    def head(self, products: Tensor, men: Tensor, first_weights: Tensor) -> Tensor:
        output = (men.sum((1, 2)).long() - 2) // 4
        rest = one_hot(output) @ self.rest.exact[:, 0]
        first_bias, second_bias, last, bias = rest.split([FIRST, SECOND, SECOND, 4], dim=1)
        first = (chosen(products @ first_weights.T, output) + first_bias).clamp(0, 1)
        second = chosen(
            torch.cat([first, first.square()], dim=1) @ self.second.exact.flatten(0, 1).T, output
        )
        result = ((second + second_bias).clamp(0, 1) * last).sum(1) + bias[:, 0]
        centipawns: Tensor = OUTPUT_CENTIPAWNS * result + (
            (men[:, 0] - men[:, 1]) * PIECE_VALUES
        ).sum(1)
        return centipawns

    def evaluate(self, batch: Batch) -> Tensor:
        """Centipawns for the mover."""
        with torch.no_grad():
            products = batch.products(self.layer, self.shape.width)
            return self.head(products, batch.men, self.rounded_first)

    def learn(self, batch: Batch, labels: Labels, share: float = KEPT) -> None:
        """Adds to the gradients. A board is kept with a chance that grows with its error, and counts for those left out."""
        goals, size, width = labels.goals, len(labels.goals), self.shape.width
        clipped = kernels.empty(torch.uint8, size, 2, width)
        products = batch.products(self.layer, width, clipped)
        with torch.no_grad():
            misses = (
                expectation(self.head(products, batch.men, self.rounded_first)) - goals
            ).abs() + 1e-4
            priorities, kept = (misses / (1 - torch.rand_like(misses))).topk(
                int(size * share), sorted=False
            )
            counts = (priorities.min() / misses[kept]).clamp(min=1) if share < 1 else 1
        products, first = (
            products[kept].requires_grad_(),
            self.rounded_first.clone().requires_grad_(),
        )
        errors = expectation(self.head(products, batch.men[kept], first)) - goals[kept]
        loss = (counts * errors.square()).sum()
        if labels.hints is not None:
            output = teachers_output(batch.men[kept])
            guesses = chosen(products.float() @ self.hints.exact.flatten(0, 1).T, output)
            guesses = guesses + one_hot(output) @ self.hint_biases.exact[:, 0]
            loss = (
                loss + labels.hinted / share / HINTS * (guesses - labels.hints[kept]).square().sum()
            )
        (LOSS_SCALE * loss).backward()
        assert first.grad is not None and products.grad is not None
        gradient = first.grad.float().nan_to_num_(0, 0, 0).view_as(self.first.exact)
        self.first.exact.grad = (
            gradient if self.first.exact.grad is None else self.first.exact.grad + gradient
        )
        self.blame_rows(batch, kept, clipped, products.grad)

    def blame_rows(self, batch: Batch, kept: Tensor, clipped: Tensor, pulls: Tensor) -> None:
        size, width = len(kept), self.shape.width
        errors = kernels.empty(torch.float16, size, 2, width)
        kernels.run("blame_sums", size, kept, width, clipped, pulls, errors)
        counts = kernels.empty(torch.int32, len(self.gradients)).zero_()
        users = (size, kept, batch.inputs, batch.related, self.layer)
        kernels.run("count_uses", *users, counts)
        ends = counts.cumsum(0, dtype=torch.int32)
        totals = torch.stack([ends[self.first_relation - 1], ends[-1]])
        uses = kernels.empty(
            torch.int64, size * (64 + 304 * self.shape.links + 64 * self.shape.relations)
        )
        kernels.run("sort_uses", *users, ends, uses)
        kernels.run("blame_rows", len(uses), uses, totals, width, errors, self.gradients)

    def slopes(self) -> list[tuple[Weights, Tensor]]:
        men = self.gradients[: self.first_link].view(BUCKETS, PIECE_SQUARES, -1)
        # Each view has its own king exactly once.
        found = [(self.men, men), (self.bias, men[:, 320:384].sum((0, 1), keepdim=True))]
        found.append((self.links, self.gradients[None, self.first_link : self.first_relation]))
        found.append((self.relations, self.gradients[None, self.first_relation :, :BLOCK]))
        found += [(it, it.exact.grad) for it in self.head_weights if it.exact.grad is not None]
        return [(weights, gradient) for weights, gradient in found if gradient.numel()]

    def descend(self, rate: float, decay: float) -> None:
        self.steps += 1
        for weights, gradient in self.slopes():
            with torch.no_grad():
                weights.descend(gradient, self.steps, rate, decay)
            weights.exact.grad = None
        self.gradients.zero_()
        self.round()
