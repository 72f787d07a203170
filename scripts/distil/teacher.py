"""Stockfish 19's evaluation, worked out from its network file. Students get its labels, and none of its weights."""

import io
from pathlib import Path

import kernels
import numpy as np
import torch
from kernels import DEVICE, Batch, chosen
from numbering import PAWN_PAIRS, THREATS, VICTIMS, lines
from student import teachers_output
from torch import Tensor

WIDTH, THREAT_ROWS, PAIR_ROWS = 1024, 59808, 4560
# Its units in a hundred of tabiya's centipawns: the scale on which the network that tabiya's search was tuned with agrees.
UNITS_PER_PAWN = 375
MATERIAL = [534.0, 781, 825, 1276, 2538, 0]


class Reader(io.BytesIO):
    def plain(self, dtype: str, *sizes: int) -> np.ndarray:
        return np.frombuffer(
            self.read(int(np.prod(sizes)) * np.dtype(dtype).itemsize), dtype
        ).reshape(sizes)

    def leb128(self, columns: int) -> np.ndarray:
        assert self.read(17) == b"COMPRESSED_LEB128"
        raw = self.plain("u1", int(self.plain("<u4", 1)[0]))
        last = np.flatnonzero(raw < 128).astype(np.int32)
        lengths, values = np.diff(last, prepend=-1), (raw[last].astype(np.int32) ^ 64) - 64
        for back in range(1, lengths.max()):
            longer = np.flatnonzero(lengths > back)
            values[longer] = values[longer] << 7 | raw[last[longer] - back] & 127
        return values.reshape(-1, columns)


def rows_of_men() -> np.ndarray:
    """Its row for each of our 32 × 768. It keeps its king on files e to h, and one set of rows for both kings."""
    king, theirs, role, square = np.indices((32, 2, 6, 64)).reshape(4, -1)
    kind = 2 * role + np.where(role == 5, 0, theirs)
    return ((7 - king // 4) * 4 + king % 4) * 704 + kind * 64 + (square ^ 7)


def rows_of_links() -> np.ndarray:
    """Its row for each of our links. It has rows for both directions of a mutual threat, and for any two pawns."""
    everything = (
        (attacker, 5 * side + role, *line)
        for attacker, reach in enumerate(map(lines, range(10)))
        for side in range(2)
        for role in VICTIMS[attacker % 5]
        for line in reach
    )
    numbers = {threat: number for number, threat in enumerate(everything)}
    assert len(numbers) == THREAT_ROWS
    low, high = (48 * (pawn // 64) + pawn % 64 - 8 for pawn in np.array(PAWN_PAIRS).T)
    return np.concatenate(
        [[numbers[threat] for threat in THREATS], THREAT_ROWS + high * (high - 1) // 2 + low]
    )


def on_device(numbers: np.ndarray) -> Tensor:
    return torch.tensor(numbers, device=DEVICE)


def in_blocks(rows: np.ndarray) -> Tensor:
    """It pairs each neuron with the one half a row on, and we with the one half a block on."""
    return on_device(rows).view(-1, 2, WIDTH // 64, 32).transpose(1, 2).reshape(-1, WIDTH)


def activations(sums: Tensor, unit: int) -> Tensor:
    levels = sums / unit
    return torch.cat([levels.square() / 128, levels], dim=1).floor_().clamp_(0, 127)


class Teacher:
    def __init__(self, path: Path) -> None:
        file = Reader(path.read_bytes())
        file.read(int(file.plain("<u4", 3)[2]) + 4)
        bias = file.leb128(WIDTH)
        threats, threat_values = file.plain("i1", THREAT_ROWS, WIDTH), file.leb128(8)
        pairs, pair_values = file.plain("i1", PAIR_ROWS, WIDTH), file.leb128(8)
        men, men_values = file.leb128(WIDTH).astype(np.int16), file.leb128(8)

        def by_link(*parts: np.ndarray) -> np.ndarray:
            return np.pad(np.concatenate(parts)[link_rows], [(0, 1), (0, 0)])

        link_rows, men_rows = rows_of_links(), rows_of_men()
        links = (
            in_blocks(by_link(threats, pairs).view(np.uint8) ^ 128)
            .view(-1, 2, 4, 8)
            .transpose(1, 2)
            .contiguous()
        )
        shorts = [kernels.pack_shorts(in_blocks(rows)) for rows in (men[men_rows], bias)]
        self.tables = [torch.arange(32, dtype=torch.uint8, device=DEVICE), *shorts, links]
        self.layer = kernels.record(WIDTH, *self.tables, None, 0, 0)
        self.values = (
            on_device(men_values[men_rows]),
            on_device(by_link(threat_values, pair_values)),
        )

        heads = []
        for _ in range(8):
            file.read(4)
            sizes = [(32, WIDTH), (32, 64), (1, 128)]
            heads.append(
                [
                    part
                    for size in sizes
                    for part in (file.plain("<i4", size[0]), file.plain("i1", *size))
                ]
            )
        assert not file.read()
        parts = [on_device(np.stack(part)).float() for part in zip(*heads, strict=True)]
        self.biases, (first, second, last) = parts[::2], parts[1::2]
        self.first, self.second, self.last = (
            (first / 128).flatten(0, 1).half(),
            second.flatten(0, 1),
            last[:, 0],
        )
        self.material = torch.tensor(MATERIAL, device=DEVICE)

    def judge(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Centipawns for the mover, and the hints: the sums of its first hidden layer, where 1 is full activation."""
        size, output = len(batch.men), teachers_output(batch.men)
        values = kernels.empty(torch.float32, size, 2)
        kernels.run("sum_values", size, batch.inputs, *self.values, values)
        sums = (
            chosen(batch.products(self.layer, WIDTH) @ self.first.T, output) * 16384
            + self.biases[0][output]
        )
        first = activations(sums, 128)
        second = activations(chosen(first @ self.second.T, output) + self.biases[1][output], 64)
        last = (torch.cat([first, second], dim=1) * self.last[output]).sum(1) + self.biases[2][
            output, 0
        ]
        direct, layered = (
            (values[:, 0] - values[:, 1]) / 32,
            (last + sums[:, 30] - sums[:, 31]) * (600 / 16384),
        )
        doubt, material = (direct - layered).abs() / 18236, (batch.men * self.material).sum((1, 2))
        score = (direct + layered) * (1 - doubt) * (1 + material / 77871) * (100 / UNITS_PER_PAWN)
        return score, (sums / 16384).clamp_(-1.5, 2.5)
