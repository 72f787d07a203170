"""tabiya's network under training, with a paired head. Samples see its large layers rounded."""

import kernels
import torch
from kernels import CHUNK, DEVICE, LANES, MOST_INPUTS, ON_GPU, chosen
from positions import expectation
from torch import Tensor

# As in src/nnue and src/game/chess.
PIECE_SQUARES, THREATS, RELATIONS = 768, 7680, 4892
BLOCK, FIRST, SECOND, OUTPUTS = 64, 16, 32, 8
FULL_ACTIVATION, OUTPUT_CENTIPAWNS = 255, 200
KING_BUCKETS = [0, 1, 2, 3, 4, 4, 5, 5] + [6] * 4 + [7] * 20
PIECE_VALUES = [100.0, 300, 300, 500, 900, 0]


class Weights:
    """Exact weights, which gather the steps that are too small to show in the rounded ones.

    Their first dimension is the bucket. All buckets also have a part in common, so that a rare one
    learns from the others. `unit` is the integer that stands for 1, and `bound` the largest.
    """

    def __init__(
        self, sizes: tuple[int, ...], unit: int, bound: int, draw: float = 0, mean: float = 0
    ) -> None:
        self.unit, self.bound = unit, bound
        common = mean + draw * (2 * torch.rand((1, *sizes[1:]), device=DEVICE) - 1)
        self.parts = [common.requires_grad_()]
        if sizes[0] > 1:
            self.parts.append(torch.zeros(sizes, device=DEVICE, requires_grad=True))

    def exact(self) -> Tensor:
        return sum(self.parts[1:], self.parts[0])

    def integers(self) -> Tensor:
        return (self.exact().detach() * self.unit).round_()

    def rounded(self) -> Tensor:
        """With the gradient of the exact ones."""
        exact = self.exact()
        return exact + (self.integers() / self.unit - exact.detach())

    def set_integers(self, integers: Tensor) -> None:
        self.parts[0].data.zero_()
        self.parts[-1].data.copy_(integers / self.unit)

    def set_gradient(self, gradient: Tensor) -> None:
        own = gradient.reshape(self.parts[-1].shape).contiguous()
        self.parts[-1].grad = own
        if len(self.parts) > 1:
            self.parts[0].grad = own.sum(0, keepdim=True)

    def limit(self) -> None:
        most, common = self.bound / self.unit, self.parts[0].data
        common.clamp_(-most, most)
        for own in self.parts[1:]:
            own.data.clamp_(-most - common, most - common)


class Student:
    def __init__(self, width: int, threat_width: int) -> None:
        self.width, self.threat_width, buckets = width, threat_width, max(KING_BUCKETS) + 1
        self.men = Weights((buckets, PIECE_SQUARES, width), FULL_ACTIVATION, 885, draw=0.06)
        self.bias = Weights((1, 1, width), FULL_ACTIVATION, 885, mean=0.1)
        self.threats = Weights((1, THREATS, threat_width), FULL_ACTIVATION, 127)
        self.relations = Weights((1, RELATIONS, BLOCK), FULL_ACTIVATION, 341)
        self.first = Weights((OUTPUTS, FIRST, width), 128, 127, draw=0.08)
        self.first_biases = Weights((OUTPUTS, FIRST), 1024, 8192, mean=0.3)
        self.second = Weights((OUTPUTS, SECOND, 2 * FIRST), 1024, 8192, draw=0.25)
        self.second_biases = Weights((OUTPUTS, SECOND), 1024, 8192, mean=0.25)
        self.last = Weights((OUTPUTS, SECOND), 1024, 8192, draw=0.2)
        self.last_biases = Weights((OUTPUTS, 1), OUTPUT_CENTIPAWNS, 30000)
        self.sparse = [self.men, self.bias, self.threats, self.relations]
        self.all = [*self.sparse, self.first, self.first_biases, self.second, self.second_biases]
        self.all += [self.last, self.last_biases]

        first_threat = buckets * PIECE_SQUARES + 1
        ends = (first_threat, first_threat + THREATS, first_threat + THREATS + RELATIONS)
        self.layout = kernels.layout(*ends, width, threat_width, BLOCK)
        # The sparse weights, rounded, as the kernels read them.
        self.rows = kernels.empty(torch.int16, ends[-1], width).zero_()
        self.buckets = torch.tensor(KING_BUCKETS, dtype=torch.uint8, device=DEVICE)
        self.values = torch.tensor(PIECE_VALUES, device=DEVICE)
        self.rate = torch.tensor(0.0, device=DEVICE)
        # So large an epsilon damps the rows that few batches use.
        self.optimiser = torch.optim.AdamW(
            [part for weights in self.all for part in weights.parts],
            self.rate,
            eps=3e-5,
            weight_decay=0.03,
            fused=ON_GPU,
            capturable=ON_GPU,
        )

    def evaluate(self, boards: Tensor) -> Tensor:
        """Centipawns for the mover."""
        return self.head(boards, self.accumulate(boards)[2]).detach()

    def learn(self, boards: Tensor, goals: Tensor) -> Tensor:
        """Takes one step, and returns the mean loss from before it."""
        self.optimiser.zero_grad()
        inputs, clipped, products = self.accumulate(boards)
        loss = (expectation(self.head(boards, products.requires_grad_())) - goals).square().sum()
        loss.backward()
        for weights, gradient in self.regions(self.gradients(inputs, clipped, products.grad)):
            weights.set_gradient(gradient)
        self.optimiser.step()
        for weights in self.all:
            weights.limit()
        return loss.detach() / len(boards)

    def regions(self, table: Tensor) -> list[tuple[Weights, Tensor]]:
        """Each of `sparse`, with its part of a table like `rows`."""
        sizes = [weights.parts[-1].flatten(0, 1).shape for weights in self.sparse]
        regions = zip(self.sparse, table.split([rows for rows, _ in sizes]), sizes, strict=True)
        return [(weights, region[:, :width]) for weights, region, (_, width) in regions]

    def accumulate(self, boards: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The inputs of each view, its clipped sums, and each board's products of those."""
        for weights, region in self.regions(self.rows):
            region.copy_(weights.integers().flatten(0, 1))
        views, inputs = 2 * len(boards), kernels.empty_inputs(boards)
        clipped = kernels.empty(torch.uint8, views, self.width)
        products = kernels.empty(torch.bfloat16, len(boards), self.width)
        kernels.run("list_student_inputs", views, boards, self.layout, self.buckets, inputs)
        kernels.run(
            "accumulate", views, inputs, self.layout, self.rows, FULL_ACTIVATION, clipped, products
        )
        return inputs, clipped, products

    def head(self, boards: Tensor, products: Tensor) -> Tensor:
        """Each layer is worked out for all outputs, which a GPU does faster than it sorts boards."""
        men = kernels.men(boards)
        bucket = (men.sum((1, 2)).long() - 2) // 4
        choice = (bucket[:, None] == torch.arange(OUTPUTS, device=DEVICE)).float()
        sums = chosen(products @ self.first.rounded().flatten(0, 1).bfloat16().T, bucket, FIRST)
        first = (sums + choice @ self.first_biases.exact()).clamp(0, 1)
        first = torch.cat([first, first.square()], dim=1)
        sums = chosen(first @ self.second.exact().flatten(0, 1).T, bucket, SECOND)
        second = (sums + choice @ self.second_biases.exact()).clamp(0, 1)
        output = (second * (choice @ self.last.exact())).sum(1)
        output = output + (choice @ self.last_biases.exact())[:, 0]
        return OUTPUT_CENTIPAWNS * output + ((men[:, 0] - men[:, 1]) * self.values).sum(1)

    def gradients(self, inputs: Tensor, clipped: Tensor, pulls: Tensor) -> Tensor:
        """Those of `rows`, from those of the products."""
        views, rows = len(inputs), len(self.rows)
        errors = kernels.empty(torch.bfloat16, views, self.width)
        kernels.run("blame_sums", clipped.numel() // LANES, clipped, pulls, errors)
        counts = kernels.empty(torch.int32, -(-views // CHUNK) * rows).zero_()
        kernels.run("count_uses", views, inputs, rows, counts)
        ends = counts.cumsum(0, dtype=torch.int32)
        total, uses = ends[-1:].clone(), kernels.empty(torch.int32, views, MOST_INPUTS)
        kernels.run("sort_uses", views, inputs, rows, ends, uses)
        gradients = torch.zeros_like(self.rows, dtype=torch.float32)
        kernels.run("blame_rows", views, uses, total, self.layout, errors, gradients)
        return gradients
