"""Builds kernels.cu, for the GPU if there is one, and calls it on tensors."""

import ctypes
import functools
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if ON_GPU else "cpu")
# As in kernels.cu and inputs.h.
LANES, CHUNK, MOST_INPUTS = 8, 8192, 188


@functools.cache
def library() -> ctypes.CDLL:
    nvcc = ["nvcc", "-arch=native", "--extended-lambda", "-Xcompiler", "-fPIC"]
    compiler = nvcc if ON_GPU else ["g++", "-x", "c++", "-fPIC"]
    with tempfile.NamedTemporaryFile(suffix=".so") as built:
        source = Path(__file__).with_suffix(".cu")
        subprocess.run(
            [*compiler, "-std=c++17", "-O3", "-shared", source, "-o", built.name], check=True
        )
        return ctypes.CDLL(built.name)


def run(name: str, *arguments: Tensor | int | None) -> None:
    def converted(argument: Tensor | int | None) -> object:
        if isinstance(argument, Tensor):
            assert argument.is_contiguous()
            return ctypes.c_void_p(argument.data_ptr())
        return ctypes.c_int64(argument or 0)

    stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream if ON_GPU else 0)
    if error := library()[name](stream, *map(converted, arguments)):
        raise RuntimeError(f"CUDA error {error} in {name}")


def empty(dtype: torch.dtype, *sizes: int) -> Tensor:
    return torch.empty(sizes, dtype=dtype, device=DEVICE)


def empty_boards(count: int) -> Tensor:
    return empty(torch.int64, count, 4)


def empty_inputs(boards: Tensor) -> Tensor:
    return empty(torch.int16, 2 * len(boards), MOST_INPUTS + 4)


def layout(first_threat: int, first_relation: int, rows: int, *widths: int) -> Tensor:
    """A `Layout`, which stays on the host."""
    return torch.tensor(
        [first_threat, first_relation, rows, *widths], dtype=torch.int32, device="cpu"
    )


def men(boards: Tensor) -> Tensor:
    """How many there are, by board, side and role."""
    counts = empty(torch.float32, len(boards), 2, 6)
    run("count_men", 2 * len(boards), boards, counts)
    return counts


def chosen(alternatives: Tensor, bucket: Tensor, size: int) -> Tensor:
    """Of each row, the `size` numbers of its bucket."""
    return alternatives.gather(
        1, bucket[:, None] * size + torch.arange(size, device=DEVICE)
    ).float()


def recorded(work: Callable[[], object]) -> Callable[[], object]:
    """On a GPU, replays the kernels that `work` launches, which spares Python's time. It is run a few times first."""
    if not ON_GPU:
        return work
    graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            work()
    torch.cuda.current_stream().wait_stream(stream)
    with torch.cuda.graph(graph):
        work()
    return lambda: graph.replay()
