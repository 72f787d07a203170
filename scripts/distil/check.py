"""Checks the kernels against the engine and against autograd. It runs on the CPU too.

check.py NETWORK DATA    where `tabiya datagen --playouts --net NETWORK` wrote DATA
"""

import sys
import tempfile
from pathlib import Path

import network_file
import torch
from kernels import BLOCK, DEVICE, PIECE_SQUARES, Batch
from numbering import LINKS
from student import KING_BUCKETS, LOSS_SCALE, Labels, Shape, Student, expectation
from supply import boards_of, read_samples
from torch import Tensor


def agrees_with_engine(network: Path, samples: Tensor) -> None:
    """The engine has its own term for a bare king, and for some draws without rooks or queens."""
    batch, scores = Batch.of(boards_of(samples), True), samples.view(torch.int16)[:, 15].to(DEVICE)
    is_plain = (batch.men.sum(2).amin(1) > 1) & (batch.men[:, :, 3:5].sum((1, 2)) > 0)
    misses = (network_file.load(network).evaluate(batch) - scores).abs()[is_plain]
    print(
        f"from the engine: {misses.mean():.2f} centipawns on average, and {misses.max():.1f} at most"
    )
    assert misses.mean() < 1.5 and misses.max() < 20


def plain_products(student: Student, batch: Batch, tables: list[Tensor]) -> Tensor:
    """The first layer by indexing, with the kernels' values and with gradients to `tables`."""
    assert batch.related is not None
    inputs, related = (it.view(torch.int16).long() & 0xFFFF for it in (batch.inputs, batch.related))

    def total(table: Tensor, rows: Tensor, count: Tensor) -> Tensor:
        used = torch.arange(rows.shape[-1], device=DEVICE) < count[..., None]
        return (table.flatten(0, 1)[rows * used] * used[..., None]).sum(-2)

    men = KING_BUCKETS.long()[inputs[..., 186, None]] * PIECE_SQUARES + inputs[..., :32]
    sums = (
        total(tables[0], men, inputs[..., 184])
        + tables[1]
        + total(tables[2], inputs[..., 32:184], inputs[..., 185])
    )
    sums[:, 0, :BLOCK] += total(tables[3], related[:, :63], related[:, 63])
    clipped = torch.where((sums > 0) & (sums < 255), sums, sums.detach().clamp(0, 255)).view(
        len(sums), 2, -1, 2, 32
    )
    levels = (clipped[..., 0, :] * clipped[..., 1, :]).flatten(1) / 512
    return (levels + (levels.floor() - levels).detach()) / 128


def agrees_with_autograd(samples: Tensor) -> None:
    student, batch = (
        Student(Shape(256, links=True, relations=True)),
        Batch.of(boards_of(samples), True),
    )
    sparse = [student.men, student.bias, student.links, student.relations]
    for weights in sparse:
        weights.exact += 0.03 * torch.randn_like(weights.exact)
    student.round()
    goals, tables = (
        torch.rand(len(samples), device=DEVICE),
        [it.integers().requires_grad_() for it in sparse],
    )
    products = plain_products(student, batch, tables)
    assert torch.equal(products.half(), batch.products(student.layer, 256))
    errors = expectation(student.head(products.half(), batch.men, student.rounded_first)) - goals
    wanted = torch.autograd.grad(LOSS_SCALE * 255 * errors.square().sum() / 256, tables)
    student.learn(batch, Labels(goals), share=1)
    for (_, found), gradient in zip(student.slopes(), wanted, strict=False):
        miss = (found - 256 * gradient).norm() / found.norm()
        print(f"from autograd: {miss:.4f}")
        assert miss < 0.02
    with tempfile.TemporaryDirectory() as folder:
        network_file.save(student, Path(folder) / "net")
        assert (
            network_file.load(Path(folder) / "net").evaluate(batch) - student.evaluate(batch)
        ).abs().max() < 3


if __name__ == "__main__":
    found = read_samples(Path(sys.argv[2]))
    print(LINKS, "links")
    agrees_with_engine(Path(sys.argv[1]), found[:20000])
    agrees_with_autograd(found[:30000:100].contiguous())
