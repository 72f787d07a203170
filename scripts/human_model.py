"""Fits the model of people's moves to the files of `tabiya human samples`, and writes it as tabiya reads it.

train-human.sh runs this. `crates/core/src/human/model.rs` has the same layers.
"""

import argparse
import math
import random
import struct
import sys
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

POSITION_WIDTH = 192
MOVE_WIDTHS = [192, 96, 32, 1]
BATCH = 512
# Files that are shuffled together.
WINDOW = 6
WARM_UP = 0.01
HEADER = struct.Struct("<8s11I")

Weights = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Facts:
    """The sizes of a position's record, or of a move's."""

    rows: int
    numbers: int
    row_count: int

    def record(self, *more: tuple[str, str]) -> np.dtype:
        return np.dtype([("rows", "<u2", self.rows), ("numbers", "i1", self.numbers), *more])


@dataclass(frozen=True)
class Layout:
    feature_set: int
    unit: int
    position: Facts
    move: Facts


@dataclass
class Samples:
    """Positions, each with its count of moves and the place of the one played, and all those moves in a row."""

    positions: np.ndarray
    moves: np.ndarray

    def batches(self, order: np.ndarray) -> Iterator["Samples"]:
        counts = self.positions["count"].astype(np.int64)
        starts = counts.cumsum() - counts
        for first in range(0, len(order), BATCH):
            chosen = order[first : first + BATCH]
            sizes = counts[chosen]
            moves = np.repeat(starts[chosen] - (sizes.cumsum() - sizes), sizes) + np.arange(
                sizes.sum()
            )
            yield Samples(self.positions.take(chosen), self.moves.take(moves))


def read_header(path: Path) -> tuple[Layout, int, int]:
    """The layout, and the numbers of positions and of moves."""
    with path.open("rb") as file:
        magic, version, feature_set, unit, *sizes = HEADER.unpack(
            file.read(HEADER.size).ljust(HEADER.size)
        )
    if (magic, version) != (b"TABIYAHS", 1):
        sys.exit(f"{path}: not samples of version 1")
    return Layout(feature_set, unit, Facts(*sizes[:3]), Facts(*sizes[4:7])), sizes[3], sizes[7]


def read(paths: list[Path], layout: Layout) -> Samples:
    position, move = (
        layout.position.record(("count", "<u2"), ("played", "<u2")),
        layout.move.record(),
    )
    positions, moves = [], []
    for path in paths:
        found, position_count, move_count = read_header(path)
        first_move = HEADER.size + position_count * position.itemsize
        if found != layout or path.stat().st_size != first_move + move_count * move.itemsize:
            sys.exit(f"{path}: cut short, or made by another build")
        positions.append(np.fromfile(path, np.uint8, first_move - HEADER.size, offset=HEADER.size))
        moves.append(np.fromfile(path, np.uint8, offset=first_move))
    return Samples(np.concatenate(positions).view(position), np.concatenate(moves).view(move))


def initial_weights(layout: Layout) -> Weights:
    """Each layer is a matrix and a bias. Those that take facts also have a table of rows."""
    weights = {}

    def layer(name: str, inputs: int, width: int, gain: float, row_count: int = 0) -> None:
        if row_count:
            weights[f"{name}.rows"] = torch.randn(row_count, width) * 0.01
        weights[f"{name}.matrix"] = torch.randn(inputs, width) * gain / math.sqrt(inputs)
        weights[f"{name}.bias"] = torch.zeros(width)

    layer("position", layout.position.numbers, POSITION_WIDTH, 0.7, layout.position.row_count)
    layer("influence", POSITION_WIDTH, 2 * MOVE_WIDTHS[0], 0.2)
    layer("moves", layout.move.numbers, MOVE_WIDTHS[0], 0.7, layout.move.row_count)
    for place, width in enumerate(MOVE_WIDTHS[1:]):
        layer(f"tail{place}", MOVE_WIDTHS[place], width, 1.0)
    return weights


def sum_rows(table: torch.Tensor, chosen: np.ndarray) -> torch.Tensor:
    """For each line of `chosen`, the sum of the table's rows that it names. A zero names none.

    The table's gradient is a sum of the same kind, and taking it so is several times faster than PyTorch's own way.
    """

    def bags(source: torch.Tensor, members: np.ndarray, sizes: np.ndarray) -> torch.Tensor:
        places, starts = (
            torch.from_numpy(numbers.astype(np.int32))
            for numbers in (members, sizes.cumsum() - sizes)
        )
        return torch.nn.functional.embedding_bag(places, source.detach(), starts, mode="sum")

    def pass_back(gradient: torch.Tensor) -> None:
        lines = np.repeat(np.arange(len(chosen)), sizes)[rows.argsort(kind="stable")]
        table.grad = bags(gradient.contiguous(), lines, np.bincount(rows, minlength=len(table)))

    rows, sizes = chosen[chosen != 0], np.count_nonzero(chosen, axis=1)
    sums = bags(table, rows, sizes).requires_grad_()
    sums.register_hook(pass_back)
    return sums


def log_probabilities(weights: Weights, batch: Samples, unit: int) -> torch.Tensor:
    """A row for each position, with a column for each of its moves."""

    def of_neurons(name: str, neurons: torch.Tensor) -> torch.Tensor:
        return torch.addmm(weights[f"{name}.bias"], neurons.relu_(), weights[f"{name}.matrix"])

    def of_facts(name: str, records: np.ndarray) -> torch.Tensor:
        sums = sum_rows(weights[f"{name}.rows"], records["rows"])
        numbers = torch.from_numpy(np.multiply(records["numbers"], np.float32(1 / unit)))
        return torch.addmm(weights[f"{name}.bias"], numbers, weights[f"{name}.matrix"]).add_(sums)

    counts = torch.from_numpy(batch.positions["count"].astype(np.int64))
    owners = torch.repeat_interleave(counts)
    tilts, shifts = of_neurons("influence", of_facts("position", batch.positions)).chunk(2, dim=1)
    neurons = torch.addcmul(
        shifts.index_select(0, owners),
        of_facts("moves", batch.moves),
        (1 + tilts).index_select(0, owners),
    )
    for place in range(len(MOVE_WIDTHS) - 1):
        neurons = of_neurons(f"tail{place}", neurons)
    is_move = torch.arange(int(counts.max())) < counts[:, None]
    return torch.full(is_move.shape, -1e9).masked_scatter(is_move, neurons).log_softmax(1)


def judge(weights: Weights, batch: Samples, unit: int) -> tuple[torch.Tensor, int]:
    """The mean loss, and how many of the likeliest moves were played."""
    played = torch.from_numpy(batch.positions["played"].astype(np.int64))
    guesses = log_probabilities(weights, batch, unit)
    return torch.nn.functional.nll_loss(guesses, played), int((guesses.argmax(1) == played).sum())


def validate(weights: Weights, samples: Samples, unit: int) -> str:
    count, total, right = len(samples.positions), 0.0, 0
    with torch.no_grad():
        for batch in samples.batches(np.arange(count)):
            loss, hits = judge(weights, batch, unit)
            total, right = total + float(loss) * len(batch.positions), right + hits
    return f"validation loss {total / count:.4f}, {right / count:.2%} right"


def shuffled(paths: list[Path], epochs: int, layout: Layout) -> Iterator[Samples]:
    chance, generator = random.Random(1), np.random.default_rng(1)
    for _ in range(epochs):
        files = chance.sample(paths, len(paths))
        for first in range(0, len(files), WINDOW):
            samples = read(files[first : first + WINDOW], layout)
            yield from samples.batches(generator.permutation(len(samples.positions)))


def train(weights: Weights, layout: Layout, arguments: argparse.Namespace) -> None:
    validation = read(arguments.validation, layout)
    total = arguments.epochs * sum(read_header(path)[1] for path in arguments.samples)
    tables = [tensor.requires_grad_() for name, tensor in weights.items() if name.endswith(".rows")]
    others = [
        tensor.requires_grad_() for name, tensor in weights.items() if not name.endswith(".rows")
    ]
    groups = [{"params": tables, "weight_decay": 0.1}, {"params": others, "weight_decay": 0.02}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.995), fused=True)
    done, started, losses = 0, time.monotonic(), []
    for batch in shuffled(arguments.samples, arguments.epochs, layout):
        for group in optimizer.param_groups:
            group["lr"] = arguments.learning_rate * min(done / total / WARM_UP, 1 - done / total)
        loss, _ = judge(weights, batch, layout.unit)
        optimizer.zero_grad()
        (loss * len(batch.positions) / BATCH).backward()
        optimizer.step()
        losses.append(loss.item())
        before, done = done, done + len(batch.positions)
        if 10 * done // total > 10 * before // total:
            rate, result = (
                done / (time.monotonic() - started),
                validate(weights, validation, layout.unit),
            )
            print(
                f"{done}/{total} positions, {rate:.0f}/s: loss {np.mean(losses):.4f}, {result}",
                flush=True,
            )
            losses.clear()


def model_file(weights: Weights, feature_set: int) -> bytes:
    """Each row is rounded to bytes, with a scale of its own."""
    body = struct.pack("<I", feature_set)
    for layer in dict.fromkeys(name.split(".")[0] for name in weights):
        rows = np.vstack(
            [
                tensor.detach().numpy()
                for name, tensor in weights.items()
                if name.startswith(f"{layer}.")
            ]
        )
        scales = np.maximum(np.abs(rows).max(axis=1), 1e-9) / 127
        rounded = np.rint(rows / scales[:, None]).astype(np.int8)
        body += struct.pack("<II", *rows.shape) + scales.astype("<f4").tobytes() + rounded.tobytes()
    return b"TABIYAHM" + struct.pack("<II", 1, zlib.crc32(body)) + body


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="+", type=Path)
    parser.add_argument("--validation", nargs="+", type=Path, required=True)
    parser.add_argument(
        "--output",
        type=Path,
        required=True,
        help="the model; OUTPUT.pt keeps its unrounded weights",
    )
    parser.add_argument("--start", type=Path, help="such weights, to go on from")
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--learning-rate", type=float, default=0.004)
    arguments = parser.parse_args()

    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    layout, _, _ = read_header(arguments.samples[0])
    weights = torch.load(arguments.start) if arguments.start else initial_weights(layout)
    train(weights, layout, arguments)
    torch.save(weights, f"{arguments.output}.pt")
    draft = Path(f"{arguments.output}.tabiya-draft")
    draft.write_bytes(model_file(weights, layout.feature_set))
    draft.replace(arguments.output)


if __name__ == "__main__":
    main()
