"""Weights under SOAP: Adam, with the gradient turned onto the eigenvectors of its covariance (Vyas and others, 2024)."""

import kernels
import torch
from kernels import DEVICE
from torch import Tensor

MEMORY, SQUARE_MEMORY = 0.9, 0.99
# The steps from one look at the covariance to the next, and from one turn of the axes to the next.
LOOK_INTERVAL, TURN_INTERVAL = 10, 100
# A group takes this share of its own step, besides the common one, and is pulled to the mean this much harder than to zero.
OWN_STEP, PULL = 0.4, 2.0
# A weight settles at its mean over about so many steps.
MEAN_STEPS = 1500


class Axes:
    """Along one side of a layer, one in each column."""

    def __init__(self, size: int) -> None:
        self.covariance, self.axes = (
            torch.zeros(size, size, device=DEVICE),
            torch.eye(size, device=DEVICE),
        )

    def follow(self, rows: Tensor, step: int) -> None:
        rows = rows.reshape(-1, len(self.axes))
        self.covariance.addmm_(rows.T, rows, beta=0.95)
        if step % TURN_INTERVAL == 0 or step in (1, 2, 4, 8, 20, 40, 60):
            # One step of orthogonal iteration. Each axis keeps its sign, and with it the meaning of its moments.
            covariance, old = self.covariance.double(), self.axes.double()
            axes, triangle = torch.linalg.qr(
                covariance @ old / (covariance.diagonal().mean() + 1e-30) + 1e-4 * old
            )
            self.axes = (axes * triangle.diagonal().sign()).float().contiguous()


class Weights:
    """Groups of rows, of which a sample uses one. `unit` is the integer that stands for 1, and `bound` the largest."""

    def __init__(
        self,
        start: Tensor,
        unit: int,
        bound: int,
        sides: str = "",
        pace: float = 1,
        decay: float = 1,
        floor: float = 1e-8,
    ) -> None:
        self.exact, self.unit, self.bound = start.to(DEVICE).float().contiguous(), unit, bound
        self.pace, self.decay, self.floor = pace, decay, floor
        groups, rows, columns = start.shape
        self.rows = Axes(rows) if "rows" in sides else None
        self.columns = Axes(columns) if "columns" in sides else None
        self.moments = torch.zeros(2, groups + (groups > 1), rows, columns, device=DEVICE)
        self.mean, self.steps_in_mean, self.settled = torch.zeros_like(self.exact), 0, 0

    def integers(self) -> Tensor:
        return (self.exact * self.unit).round_()

    def settle(self, share: float) -> None:
        """Holds that share of the columns at the integers nearest to their means. The means begin at a share of -0.5.

        A weight whose best value lies between two integers keeps flipping between them, however low the rate. That has twice
        the squared error of the nearer one, and no other weight can make up for it.
        """
        if share > -0.5:
            self.steps_in_mean += 1
            self.mean.lerp_(self.integers(), 1 / min(self.steps_in_mean, MEAN_STEPS))
            self.settled = round(max(share, 0) * self.exact.shape[2])

    def descend(self, gradient: Tensor, step: int, rate: float, decay: float) -> None:
        if step <= LOOK_INTERVAL or step % LOOK_INTERVAL == 0:
            for axes, rows in ((self.rows, gradient.mT), (self.columns, gradient)):
                if axes:
                    axes.follow(rows, step)
        gradient[..., : self.settled] = 0
        grouped = len(gradient) > 1
        turned = self.rows.axes.T @ gradient if self.rows else gradient
        turned = turned @ self.columns.axes if self.columns else turned
        turned = (
            torch.cat([turned, turned.sum(0, keepdim=True)]) if grouped else turned.contiguous()
        )
        adam = torch.tensor([MEMORY, SQUARE_MEMORY, self.floor, 1 / (1 - SQUARE_MEMORY**step)])
        kernels.run("aim", turned.numel(), adam, turned, *self.moments)
        turned = torch.add(turned[-1], turned[:-1], alpha=OWN_STEP) if grouped else turned
        turned = self.rows.axes @ turned if self.rows else turned

        rate, shrink = rate * self.pace, rate * self.pace * decay * self.decay
        if grouped:
            self.exact.lerp_(self.exact.mean(0, keepdim=True), PULL * shrink)
        if self.columns:
            flat = self.exact.view(-1, self.exact.shape[2])
            flat.addmm_(
                turned.reshape(flat.shape), self.columns.axes.T, beta=1 - shrink, alpha=-rate
            )
        else:
            self.exact.mul_(1 - shrink).sub_(turned, alpha=rate)
        self.exact.clamp_(-self.bound / self.unit, self.bound / self.unit)
        if self.settled:
            self.exact[..., : self.settled] = self.mean[..., : self.settled].round() / self.unit
