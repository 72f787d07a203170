"""Builds kernels.cu, for the GPU or else for the CPU, and calls it on tensors."""

import ctypes
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numbering import LINKS, PAWN_PAIRS, THREATS
from torch import Tensor

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if ON_GPU else "cpu")
PIECE_SQUARES, RELATIONS, BLOCK, OUTPUTS = 768, 4892, 64, 8
torch.backends.cuda.matmul.allow_tf32 = True


def build() -> ctypes.CDLL:
    here = Path(__file__).parent
    gpu = "nvcc -arch=native --extended-lambda --use_fast_math -Xcompiler -fPIC"
    cpu = "g++ -x c++ -march=native -fno-strict-aliasing -fPIC"
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "kernels.so"
        command = f"{gpu if ON_GPU else cpu} -std=c++17 -O3 -shared".split()
        subprocess.run([*command, here / "kernels.cu", "-o", library], check=True)
        return ctypes.CDLL(str(library))


LIBRARY = build()


def word(value: Tensor | int | None) -> int:
    if isinstance(value, Tensor):
        assert value.is_contiguous()
        return int(value.data_ptr())
    return value or 0


def run(name: str, *arguments: Tensor | int | None) -> None:
    stream = torch.cuda.current_stream().cuda_stream if ON_GPU else 0
    if error := getattr(LIBRARY, name)(*(ctypes.c_int64(word(it)) for it in (stream, *arguments))):
        raise RuntimeError(f"{name} failed with error {error}")


def record(*fields: Tensor | int | None) -> Tensor:
    """A struct of 64-bit fields, in the CPU's memory. Its tensors must outlive it."""
    return torch.tensor([word(field) for field in fields], dtype=torch.int64)


def empty(dtype: torch.dtype, *sizes: int) -> Tensor:
    return torch.empty(sizes, dtype=dtype, device=DEVICE)


def chosen(sums: Tensor, output: Tensor) -> Tensor:
    """Layers are worked out for all outputs, which a GPU does faster than it sorts boards."""
    sums = sums.view(len(sums), OUTPUTS, -1)
    return sums.gather(1, output.view(-1, 1, 1).expand(-1, 1, sums.shape[2]))[:, 0].float()


def pack_shorts(rows: Tensor) -> Tensor:
    """In every 128 neurons, the first halves of both blocks come before their second halves."""
    return rows.to(torch.int16).reshape(-1, 2, 2, BLOCK // 2).transpose(1, 2).contiguous()


def link_tables() -> tuple[Tensor, Tensor]:
    threats, pairs = (
        np.full((10, 10, 64, 64), LINKS, np.uint16),
        np.full((128, 128), LINKS, np.uint16),
    )
    threats[*np.array(THREATS).T] = np.arange(len(THREATS))
    one, other = np.array(PAWN_PAIRS).T
    pairs[one, other] = pairs[other, one] = np.arange(len(THREATS), LINKS)
    return torch.tensor(threats.view(np.int16), device=DEVICE), torch.tensor(
        pairs.view(np.int16), device=DEVICE
    )


TABLES = link_tables()
NUMBERING = record(*TABLES, LINKS)


@dataclass
class Batch:
    """Boards, as the networks read them."""

    inputs: Tensor
    related: Tensor | None
    men: Tensor  # By board, view and role.

    @staticmethod
    def of(boards: Tensor, with_relations: bool) -> "Batch":
        size, related = len(boards), None
        inputs, men = empty(torch.uint8, size, 2, 384), empty(torch.float32, size, 2, 6)
        run("list_views", size, boards, NUMBERING, inputs, men)
        if with_relations:
            related = empty(torch.uint8, size, 128)
            run("list_related", size, boards, related)
        return Batch(inputs, related, men)

    def products(self, layer: Tensor, width: int, clipped: Tensor | None = None) -> Tensor:
        products = empty(torch.float16, len(self.men), width)
        run("accumulate", len(self.men), self.inputs, self.related, layer, clipped, products)
        return products
