"""A student as a network file of format 3, which docs/formats.md lays out."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
import torch
from kernels import BLOCK, OUTPUTS, PIECE_SQUARES, RELATIONS
from numbering import LINKS
from student import FIRST, KING_BUCKETS, OUTPUT_CENTIPAWNS, SECOND, Shape, Student
from torch import Tensor


def packed(numbers: Tensor, dtype: torch.dtype = torch.int16) -> bytes:
    return bytes(numbers.to("cpu", dtype).contiguous().numpy().tobytes())


def preamble(checked: bytes) -> bytes:
    return struct.pack("<8s2I", b"TABIYANN", 3, zlib.crc32(checked))


def save(student: Student, path: Path) -> None:
    shape = student.shape
    name = (
        f"chess: men by {shape.buckets} king buckets"
        + ", relations" * shape.relations
        + ", threats, pawn pairs" * shape.links
    )
    layers = [
        (b"INPT", shape.buckets * PIECE_SQUARES, shape.width, 1),
        (b"RLTN", RELATIONS * shape.relations, BLOCK, 1),
        (b"LINK", LINKS * shape.links, shape.width, 1),
        (b"PAIR", shape.width, FIRST, OUTPUTS),
        (b"HID2", 2 * FIRST, SECOND, OUTPUTS),
        (b"LAST", SECOND, 1, OUTPUTS),
    ]
    layers = [layer for layer in layers if layer[1]]
    rest = student.rest.integers()[:, 0]
    second = student.second.integers().view(OUTPUTS, SECOND, 2, -1).permute(0, 3, 1, 2).flatten(1)
    checked = b"".join(
        [
            struct.pack("<16s2I", b"chess", zlib.crc32(name.encode()), len(layers)),
            *(struct.pack("<4s3I", *layer) for layer in layers),
            *(
                packed(weights.integers())
                for weights in (student.men, student.bias, student.relations)
            ),
            packed((student.rest.exact[:, 0, -4] * OUTPUT_CENTIPAWNS).round()),
            packed(student.links.integers(), torch.int8),
            packed(
                student.first.integers().view(OUTPUTS, FIRST, 2, -1, BLOCK // 2).transpose(2, 3),
                torch.int8,
            ),
            packed(torch.cat([rest[:, :FIRST], second, rest[:, FIRST:-4]], dim=1)),
        ]
    )
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(preamble(checked) + checked)
    partial.replace(path)


def load(path: Path) -> Student:
    """One with fewer king buckets than its shape calls for grows, and scores as it did."""
    whole = path.read_bytes()
    if not whole.startswith(preamble(whole[16:])):
        raise ValueError(f"{path} is not a whole tabiya network of format 3")
    file = io.BytesIO(whole[16:])
    _, _, count = struct.unpack("<16s2I", file.read(24))
    layers = {name: sizes for name, *sizes in struct.iter_unpack("<4s3I", file.read(16 * count))}
    buckets = layers[b"INPT"][0] // PIECE_SQUARES
    if buckets not in KING_BUCKETS or layers.get(b"PAIR", [])[1:] != [FIRST, OUTPUTS]:
        raise ValueError(
            f"{path} is not a paired chess network with 8 or 20 king buckets and 8 outputs"
        )
    width = layers[b"PAIR"][0]
    student = Student(Shape(width, b"LINK" in layers, b"RLTN" in layers))

    def take(count: int, dtype: str = "<i2") -> Tensor:
        return torch.tensor(
            np.frombuffer(file.read(count * np.dtype(dtype).itemsize), dtype)
        ).float()

    sources = dict(zip(KING_BUCKETS[student.shape.buckets], KING_BUCKETS[buckets], strict=True))
    men = take(buckets * PIECE_SQUARES * width).view(buckets, -1)[list(sources.values())]
    found = [(student.men, men)]
    found += [(it, take(it.exact.numel())) for it in (student.bias, student.relations)]
    biases = take(OUTPUTS)[:, None] * student.rest.unit / OUTPUT_CENTIPAWNS
    found.append((student.links, take(student.links.exact.numel(), "i1")))
    found.append(
        (
            student.first,
            take(OUTPUTS * FIRST * width, "i1")
            .view(OUTPUTS, FIRST, -1, 2, BLOCK // 2)
            .transpose(2, 3),
        )
    )
    sizes = [FIRST, 2 * FIRST * SECOND, 2 * SECOND]
    first_biases, second, rest = take(OUTPUTS * sum(sizes)).view(OUTPUTS, -1).split(sizes, dim=1)
    found.append((student.second, second.view(OUTPUTS, FIRST, SECOND, 2).permute(0, 2, 3, 1)))
    found.append(
        (student.rest, torch.cat([first_biases, rest, biases, torch.zeros(OUTPUTS, 3)], dim=1))
    )
    assert not file.read()
    for weights, integers in found:
        weights.exact.copy_(integers.reshape(weights.exact.shape) / weights.unit)
    student.round()
    return student
