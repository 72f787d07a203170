"""Writes a student as a network of format 3, which docs/formats.md lays out."""

import struct
import zlib
from pathlib import Path

import torch
from kernels import LANES
from student import BLOCK, FIRST, OUTPUTS, RELATIONS, SECOND, THREATS, Student, Weights
from torch import Tensor

FEATURE_SET = b"chess: men by 8 king buckets, relations, threats"


def packed(numbers: Tensor, dtype: torch.dtype) -> bytes:
    return bytes(numbers.to("cpu", dtype).numpy().tobytes())


def neurons(weights: Weights) -> Tensor:
    """The kernels pair neurons within a thread's lanes, and the engine within a block."""
    return weights.integers().view(-1, BLOCK // LANES, 2, LANES // 2).transpose(1, 2)


def save(student: Student, path: Path) -> None:
    width = student.width
    layers = [
        (b"INPT", student.men.exact().numel() // width, width, 1),
        (b"RLTN", RELATIONS, BLOCK, 1),
        (b"THRT", THREATS, student.threat_width, 1),
        (b"PAIR", width, FIRST, OUTPUTS),
        (b"HID2", 2 * FIRST, SECOND, OUTPUTS),
        (b"LAST", SECOND, 1, OUTPUTS),
    ]
    first = student.first.integers().view(OUTPUTS, FIRST, 2, -1, BLOCK // 2).transpose(2, 3)
    second = student.second.integers().view(OUTPUTS, SECOND, 2, FIRST).permute(0, 3, 1, 2)
    tails = [student.first_biases.integers(), second.flatten(1)]
    tails += [student.second_biases.integers(), student.last.integers()]
    checked = b"".join(
        [
            struct.pack("<16s2I", b"chess", zlib.crc32(FEATURE_SET), len(layers)),
            *(struct.pack("<4s3I", *layer) for layer in layers),
            packed(neurons(student.men), torch.int16),
            packed(neurons(student.bias), torch.int16),
            packed(neurons(student.relations), torch.int16),
            packed(student.last_biases.integers(), torch.int16),
            packed(neurons(student.threats), torch.int8),
            packed(first, torch.int8),
            packed(torch.cat(tails, dim=1), torch.int16),
        ]
    )
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(struct.pack("<8s2I", b"TABIYANN", 3, zlib.crc32(checked)) + checked)
    partial.replace(path)
