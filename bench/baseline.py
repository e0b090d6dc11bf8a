"""The peer for speed: the method as its published code works it, with start-up left out.

Ripser runs on each frame. A NumPy solver then updates both couplings from their previous values,
with dense products, the product coupling as its start, plain warm-started Sinkhorn steps (to 1e-6,
at most 2,500) and at most 100 outer steps, or until `total` moves by less than 1e-9. It minimises
the same objective as topotip. Ripser gives no cycles, so it is handed topotip's at no charge.
"""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

ALPHA, BETA, EPS_POINTS, EPS_CYCLES = 0.5, 1.0, 0.003, 0.01
SINKHORN_TOLERANCE, SINKHORN_STEPS, OUTER_STEPS = 1e-6, 2500, 100
OUTER_TOLERANCE = 1e-9


@dataclass
class Network:
    """A frame with its bars (M x 2) and their incidence (N x M)."""

    points: Array
    bars: Array
    incidence: Array


def run_ripser(cloud_file: Path, dim: int = 1) -> Array:
    """The bars of a file of points, longest first."""
    command = ["ripser", "--format", "point-cloud", "--dim", str(dim), str(cloud_file)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    intervals = output.partition(f"persistence intervals in dim {dim}:")[2].split()
    bars = np.array([text.strip("[)").split(",") for text in intervals], float).reshape(-1, 2)
    return bars[np.argsort(bars[:, 0] - bars[:, 1])]


def gaussian_kernel(points: Array, scale: float) -> Array:
    differences = points[:, None] - points[None]
    kernel: Array = np.exp(-(differences**2).sum(axis=2) / scale**2)
    return kernel


def sinkhorn(
    cost: Array, rows: Array, columns: Array, eps: float, potential: Array
) -> tuple[Array, Array]:
    """The entropic coupling, and the column potential from which to start next time."""
    exponent = (potential - cost) / eps
    weights = np.exp(exponent - exponent.max(axis=1, keepdims=True)) + 1e-300
    column_scales = np.ones_like(columns)
    for step in range(SINKHORN_STEPS):
        row_scales = rows / (weights @ column_scales)
        column_sums = row_scales @ weights
        if (
            step % 10 == 0
            and np.abs(column_scales * column_sums - columns).sum() < SINKHORN_TOLERANCE
        ):
            break
        column_scales = columns / column_sums
    coupling = row_scales[:, None] * weights * column_scales
    return coupling, potential + eps * np.log(column_scales)


def divergence(coupling: Array, rows: Array, columns: Array) -> float:
    ratio = np.maximum(coupling / np.outer(rows, columns), 1e-300)
    return float((coupling * np.log(ratio)).sum())


def diagram_costs(bars: Array, other_bars: Array) -> Array:
    costs = np.zeros((len(bars) + 1, len(other_bars) + 1))
    costs[:-1, :-1] = ((bars[:, None] - other_bars[None]) ** 2).sum(axis=2)
    costs[:-1, -1] = np.diff(bars).ravel() ** 2 / 2
    costs[-1, :-1] = np.diff(other_bars).ravel() ** 2 / 2
    return costs


def square_loss(left: Array, right: Array, coupling: Array) -> Array:
    """Sum over j and l of (left[i, j] - right[k, l])^2 coupling[j, l], for each i and k."""
    squares = (left**2 @ coupling.sum(axis=1))[:, None] + right**2 @ coupling.sum(axis=0)
    loss: Array = squares - 2 * left @ coupling @ right.T
    return loss


def rolled_up(points: Array, sides: Array | float) -> Array:
    """Points that fill a box, with each axis on a circle, as topotip's kernel takes them."""
    angles = 2 * np.pi * points / sides
    circles: Array = np.hstack([sides * np.cos(angles), sides * np.sin(angles)]) / (2 * np.pi)
    return circles


def random_coupling(random: np.random.Generator, count: int) -> Array:
    matching: Array = random.permutation(np.eye(count)) / count
    return matching


def solve(source: Network, target: Network, scale: float, start: Array | None = None) -> float:
    """The objective at which the solver stops. Both networks must have a bar.

    `start` is a coupling of the points, in place of the product.
    """
    kernels = [gaussian_kernel(side.points, scale) for side in (source, target)]
    incidences = [np.pad(side.incidence, ((0, 0), (0, 1))) for side in (source, target)]
    costs = diagram_costs(source.bars / scale, target.bars / scale)
    mu, mu2 = (np.full(len(side.points), 1 / len(side.points)) for side in (source, target))
    m, m2 = len(source.bars), len(target.bars)
    nu, nu2 = np.append(np.ones(m), m2) / (m + m2), np.append(np.ones(m2), m) / (m + m2)

    points = np.outer(mu, mu2) if start is None else start
    cycles = np.outer(nu, nu2)
    point_potential, cycle_potential = np.zeros_like(mu2), np.zeros_like(nu2)
    total = np.inf
    for step in range(OUTER_STEPS + 1):
        geom_cost = square_loss(kernels[0], kernels[1], points)
        hyper_by_points = square_loss(incidences[0], incidences[1], cycles) / 2
        hyper_by_cycles = square_loss(incidences[0].T, incidences[1].T, points) / 2
        cycle_cost = (1 - ALPHA) * costs + BETA * hyper_by_cycles
        previous, total = total, ALPHA * (geom_cost * points).sum() + (cycle_cost * cycles).sum()
        if step == OUTER_STEPS or abs(total - previous) < OUTER_TOLERANCE:
            break
        point_cost = 2 * ALPHA * geom_cost + BETA * hyper_by_points
        points, point_potential = sinkhorn(point_cost, mu, mu2, EPS_POINTS, point_potential)
        cycles, cycle_potential = sinkhorn(cycle_cost, nu, nu2, EPS_CYCLES, cycle_potential)

    entropic = EPS_POINTS * divergence(points, mu, mu2) + EPS_CYCLES * divergence(cycles, nu, nu2)
    return float(total + entropic)
