"""Compares the kernels with what they must agree with: the judge, the engine and PyTorch.

    check.py TABIYA JUDGE TEACHER

It needs no GPU.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import network_file
import torch
from kernels import DEVICE, LANES, MOST_INPUTS
from positions import DataFile
from student import FULL_ACTIVATION, Student
from teacher import Teacher
from torch import Tensor


def scored(tabiya: str, path: Path, *arguments: str | Path) -> tuple[Tensor, Tensor]:
    command = [
        tabiya,
        "datagen",
        "-o",
        str(path),
        "--trees",
        "--one-in",
        "40",
        "--positions",
        "3000",
    ]
    subprocess.run([*command, *arguments], check=True)
    return DataFile(path).read()


def demand(what: str, error: Tensor, bound: float) -> None:
    print(f"{what}: {error:.4f}, and at most {bound} is allowed")
    if not error <= bound:
        sys.exit(1)


def gradient_error(student: Student, boards: Tensor) -> Tensor:
    inputs, clipped, products = student.accumulate(boards)
    pulls = torch.randn_like(products)
    rows, used = student.rows.float().requires_grad_(), torch.zeros_like(student.rows)
    for _, region in student.regions(used):
        region.fill_(1)
    listed = torch.arange(MOST_INPUTS, device=DEVICE) < inputs[:, MOST_INPUTS + 2, None]
    sums = torch.nn.functional.embedding_bag(
        inputs[:, :MOST_INPUTS].long() * listed,
        rows * used,
        per_sample_weights=listed.float(),
        mode="sum",
    )
    values = torch.where((sums > 0) & (sums < FULL_ACTIVATION), sums, clipped) / FULL_ACTIVATION
    (values.view(len(boards), -1, 2, LANES // 2).prod(2).flatten(1) * pulls).sum().backward()
    expected = rows.grad * FULL_ACTIVATION
    return (student.gradients(inputs, clipped, pulls) - expected).norm() / expected.norm()


def main(tabiya: str, judge: str, teacher: str) -> None:
    torch.manual_seed(1)
    student = Student(256, 128)
    for weights in student.sparse:
        weights.set_integers(torch.randint_like(weights.exact(), -20, 25))
    for weights in student.all[len(student.sparse) :]:
        weights.set_integers(weights.integers() + torch.randint_like(weights.exact(), -9, 10))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Stockfish turns to a smaller network where one side is far ahead.
        boards, scores = scored(tabiya, folder / "judged", "--judge", judge)
        errors = (Teacher(Path(teacher)).scores(boards) - scores).abs()
        demand("Centipawns from the judge, in four positions of five", errors.quantile(0.8), 3)

        # The engine has its own terms for a bare king, and looks at only one queen of a side.
        network_file.save(student, folder / "net")
        boards, scores = scored(tabiya, folder / "evaluated", "--net", folder / "net")
        errors = (student.evaluate(boards) - scores).abs()
        demand("Centipawns from the engine, in 99 of 100", errors.quantile(0.99), 2.5)
    demand("Relative error of the gradients", gradient_error(student, boards), 0.01)


if __name__ == "__main__":
    main(*sys.argv[1:])
