"""Checks the kernels against the engine and against autograd. It runs on the CPU too.

check.py NETWORK DATA    where `tabiya datagen --playouts --net NETWORK` wrote DATA
"""

import sys
import tempfile
from pathlib import Path

import network_file
import torch
from kernels import BLOCK, DEVICE, PIECE_SQUARES, Batch, chosen
from numbering import LINKS
from student import (
    FIRST,
    HINTS,
    KEPT,
    LOSS_SCALE,
    OUTPUT_CENTIPAWNS,
    SECOND,
    Lesson,
    Shape,
    Student,
    expectation,
    teachers_output,
)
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

    men = student.king_buckets.long()[inputs[..., 186, None]] * PIECE_SQUARES + inputs[..., :32]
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


def plain_head(
    products: Tensor, men: Tensor, first: Tensor, second: Tensor, rest: Tensor
) -> Tensor:
    output = (men.sum((1, 2)).long() - 2) // 4
    first_bias, second_bias, last, bias = rest[output, 0].split([FIRST, SECOND, SECOND, 4], dim=1)
    firsts = (chosen(products @ first.flatten(0, 1).T, output) + first_bias).clamp(0, 1)
    sums = chosen(torch.cat([firsts, firsts.square()], dim=1) @ second.flatten(0, 1).T, output)
    result = ((sums + second_bias).clamp(0, 1) * last).sum(1) + bias[:, 0]
    material = (men[:, 0] - men[:, 1]) @ torch.tensor([100.0, 300, 300, 500, 900, 0], device=DEVICE)
    centipawns: Tensor = OUTPUT_CENTIPAWNS * result + material
    return centipawns


def agrees_with_autograd(samples: Tensor) -> None:
    student, boards = Student(Shape(256, links=True, relations=True)), boards_of(samples)
    sparse = [student.men, student.bias, student.links, student.relations]
    dense = [student.first, student.second, student.rest, student.hints, student.hint_biases]
    for weights in sparse + dense:
        weights.exact += 0.03 * torch.randn_like(weights.exact)
    student.round()
    goals, counts = torch.rand(2, len(boards), device=DEVICE)
    batch, hints = Batch.of(boards, True), torch.randn(len(boards), HINTS, device=DEVICE)
    tables = [it.integers().requires_grad_() for it in sparse]
    layers = [
        (it.integers() / it.unit if it is student.first else it.exact.clone()) for it in dense
    ]
    first, second, rest, hint_layer, hint_biases = (it.requires_grad_() for it in layers)

    products = plain_products(student, batch, tables)
    assert torch.equal(products.half(), batch.products(student.layer, 256))
    errors = expectation(plain_head(products, batch.men, first, second, rest)) - goals
    output = teachers_output(batch.men)
    guesses = chosen(products @ hint_layer.flatten(0, 1).T, output) + hint_biases[output, 0]
    loss = (counts * errors.square()).sum() + 0.01 / KEPT / HINTS * (guesses - hints).square().sum()
    wanted = torch.autograd.grad(LOSS_SCALE * loss, tables + layers)
    student.learn(Lesson(boards, goals, counts, hints), 0.01)
    for (weights, found), gradient in zip(student.slopes(), wanted, strict=True):
        miss = (found - gradient * (weights.unit if weights in sparse else 1)).norm() / found.norm()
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
