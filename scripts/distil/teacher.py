"""Stockfish 17.1's static evaluation, from the file of its large network: the scores of judge.cpp, in bulk."""

import io
from pathlib import Path

import kernels
import torch
from kernels import DEVICE, LANES, chosen
from torch import Tensor

INPUTS, WIDTH, BUCKETS = 22528, 3072, 8
# The inputs and the neurons of each layer after the first. The last neuron of the first goes straight to the output.
LAYERS = [(WIDTH, 16), (32, 32), (32, 1)]
# Stockfish's units in a hundred of tabiya's centipawns.
UNITS_PER_PAWN = 361


def numbers(file: io.BytesIO, dtype: torch.dtype, count: int) -> Tensor:
    return torch.frombuffer(bytearray(file.read(count * dtype.itemsize)), dtype=dtype).to(DEVICE)


def packed_numbers(file: io.BytesIO) -> Tensor:
    """A run of signed LEB128."""
    if file.read(17) != b"COMPRESSED_LEB128":
        raise ValueError("it is not a network of Stockfish 17.1")
    data = numbers(file, torch.uint8, int(numbers(file, torch.int32, 1)))
    ends = (data < 128).nonzero()[:, 0]
    lengths = ends.diff(prepend=ends.new_tensor([-1]))
    values = (data[ends].int() ^ 64) - 64
    for back in range(1, int(lengths.max())):
        values = torch.where(lengths > back, values * 128 + (data[ends - back] & 127), values)
    return values


class Teacher:
    def __init__(self, path: Path) -> None:
        file = io.BytesIO(path.read_bytes())
        description = int(numbers(file, torch.int32, 3)[2])
        file.seek(description + 4, io.SEEK_CUR)
        bias, weights, self.piece_squares = (packed_numbers(file) for _ in range(3))
        # Stockfish multiplies each neuron of the first half by one of the second, and the kernel wants them close.
        rows = torch.cat([weights, bias]).view(INPUTS + 1, 2, -1, LANES // 2)
        self.rows = (2 * rows.transpose(1, 2)).short().contiguous()
        self.layout = kernels.layout(INPUTS + 1, INPUTS + 1, INPUTS + 1, WIDTH, 0, 0)

        biases: list[list[Tensor]] = [[] for _ in LAYERS]
        matrices: list[list[Tensor]] = [[] for _ in LAYERS]
        for _ in range(BUCKETS):
            file.seek(4, io.SEEK_CUR)
            for layer, (inputs, neurons) in enumerate(LAYERS):
                biases[layer].append(numbers(file, torch.int32, neurons))
                matrices[layer].append(
                    numbers(file, torch.int8, neurons * inputs).view(neurons, inputs)
                )
        self.biases = [torch.stack(layer).float() for layer in biases]
        self.matrices = [torch.cat(layer).float().T for layer in matrices]
        self.matrices[0] = 128 * self.matrices[0].bfloat16()
        self.values = torch.tensor([535.0, 781, 825, 1276, 2538, 0], device=DEVICE)

    def scores(self, boards: Tensor) -> Tensor:
        """Centipawns for the mover."""
        views, men, inputs = (
            2 * len(boards),
            kernels.men(boards).sum(1),
            kernels.empty_inputs(boards),
        )
        sums, products = (
            kernels.empty(torch.float32, len(boards), 2),
            kernels.empty(torch.bfloat16, len(boards), WIDTH),
        )
        kernels.run("list_teacher_inputs", views, boards, self.piece_squares, inputs, sums)
        kernels.run("accumulate", views, inputs, self.layout, self.rows, 254, None, products)
        bucket = (men.sum(1).long() - 1) // 4

        def layer(number: int, values: Tensor) -> Tensor:
            return (
                chosen(values @ self.matrices[number], bucket, LAYERS[number][1])
                + self.biases[number][bucket]
            )

        first, straight = layer(0, products).split([15, 1], dim=1)
        activations = torch.cat(
            [first.square() / (1 << 19), first / 64, torch.zeros_like(first[:, :2])], dim=1
        )
        second = layer(1, activations.floor().clamp(0, 127))
        output = layer(2, (second / 64).floor().clamp(0, 127)) + straight * (9600 / 8128)

        positional, material = output[:, 0] / 16, (sums[:, 0] - sums[:, 1]) / 32
        blend = (
            (125 * material + 131 * positional) / 128 * (1 - (material - positional).abs() / 18000)
        )
        return blend * (1 + (men * self.values).sum(1) / 77777) * (100 / UNITS_PER_PAWN)
