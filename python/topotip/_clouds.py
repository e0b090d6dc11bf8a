"""One cloud, and two."""

import ctypes
import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from topotip._arrays import as_numbers, weight_arrays
from topotip._inputs import cloud_input
from topotip._library import Answer, Request, failure, library, option_text
from topotip._objects import reader_of
from topotip._sources import Source, Table
from topotip._structs import Error, Hypergraph
from topotip._tables import as_data_frame
from topotip._types import Array, Cloud, Indices, Options
from topotip.errors import InputError, SettingError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ENTROPIES = ["pe", "he_v", "he_e", "he_sym", "he_spectral"]

# The homology of such a cloud takes too little time to be worth a thread, or an interrupt.
FEW_POINTS, FEW_VALUES = 256, 100_000


@dataclass(frozen=True, eq=False)
class Bar:
    """A bar and its cycle. Points are row numbers, and a bar that is cut off dies at infinity.

    `box` marks a periodic box's own loop or cavity, which has no part in any indicator.
    """

    dim: int
    birth: float
    death: float
    prominence: float
    points: Indices = field(repr=False)
    simplices: Indices = field(repr=False)
    weights: Array | None = field(repr=False)
    box: bool = False


@dataclass(frozen=True, eq=False)
class Homology:
    """What `homology` found.

    `bars` has the longest first. `entropies` has `pe`, `he_v`, `he_e`, `he_sym` and `he_spectral`.
    """

    bars: list[Bar]
    entropies: dict[str, float]
    covering_radius: float  # of the landmarks; 0 without them

    def diagram(self, dim: int = 1) -> Array:
        """Births and deaths as an (n, 2) array, which GUDHI and persim take."""
        return np.array([(b.birth, b.death) for b in self.bars if b.dim == dim]).reshape(-1, 2)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The persistence diagram."""
        from topotip._plots import draw_diagrams

        return draw_diagrams({b.dim: self.diagram(b.dim) for b in self.bars}, ax)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The transport from one cloud to another.

    As in POT, a coupling has a row per point or cycle of the first, and sums to 1. `field` has a
    value per row of the second.
    """

    geom: float
    topo: float
    hyper: float
    total: float
    tpot: float
    objective: float
    scale: float
    converged: bool
    stop: str
    iterations: int
    marginal_error: float
    covering_radius: float
    cycle_matching: Indices = field(repr=False)
    point_coupling: Array | None = field(repr=False)
    cycle_coupling: Array | None = field(repr=False)
    field: Array = field(repr=False)


def bars_from(answers: list[Answer]) -> list[Bar]:
    """python/binding/answers.h has the layout."""
    rows = answers[1].view(float).reshape(-1, 7).tolist()
    members = answers[2].view(np.intp)
    weights = answers[3].view(float).reshape(len(rows), -1) if answers[3].size else None
    bars, start = [], 0
    for number, (dim, birth, death, prominence, box, points, simplices) in enumerate(rows):
        middle = start + int(points)
        end = middle + int(simplices * (dim + 1))
        bars.append(
            Bar(
                int(dim),
                birth,
                death,
                prominence,
                members[start:middle],
                members[middle:end].reshape(-1, int(dim) + 1),
                None if weights is None else weights[number],
                bool(box),
            )
        )
        start = end
    return bars


def is_quick(source: Source, options: Options) -> bool:
    is_costly = "2" in option_text(options.get("dim")) or "incidence" in options
    if not source.tables or is_costly or options.get("threads", 1) != 1:
        return False
    (table,) = source.tables
    width = len(table.columns) + (0 if table.matrix is None else table.matrix.shape[1])
    return table.row_count <= FEW_POINTS and table.row_count * width <= FEW_VALUES


def homology(points: Cloud, options: Options) -> Homology:
    source, options = cloud_input(points, "points", options)
    if is_quick(source, options):
        answers = Request("homology", [source], options | {"threads": 1}).run_here()
    else:
        answers = Request("homology", [source], options).run()
    covering_radius, *values = answers[0].view(float).tolist()
    return Homology(bars_from(answers), dict(zip(ENTROPIES, values, strict=True)), covering_radius)


def in_order_of(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Where both have the same columns, since a box and standardising go by their order."""
    if second.columns.is_unique and first.shape[1] == second.shape[1] and set(first) == set(second):
        return second[first.columns]
    return second


def put_matrix_in_order_of(first: Table, second: Table) -> None:
    """The same, for the named coordinates of objects."""
    if second.matrix is None or set(first.matrix_names) != set(second.matrix_names):
        return
    if first.matrix_names != second.matrix_names:
        order = pd.Index(second.matrix_names).get_indexer(pd.Index(first.matrix_names))
        second.matrix = np.ascontiguousarray(second.matrix[:, order])
        second.matrix_names = first.matrix_names


def pair_input(a: Cloud, b: Cloud, options: Options) -> tuple[list[Source], Options]:
    table_a = None if reader_of(a) else as_data_frame(a, "a")
    table_b = None if reader_of(b) else as_data_frame(b, "b")
    if table_a is not None and table_b is not None and not options.get("distances"):
        a, b = table_a, in_order_of(table_a, table_b)
    sides = [options, options]
    if (weights := weight_arrays(options)) is not None:
        if not isinstance(weights, Collection) or len(weights) != 2:
            raise InputError("weights must be a column, or a pair of arrays")
        sides = [options | {"weights": np.asanyarray(masses)} for masses in weights]
    first, first_options = cloud_input(a, "a", sides[0])
    second, second_options = cloud_input(b, "b", sides[1])
    for name in ("time", "id", "weights", "columns"):
        if first_options.get(name) != second_options.get(name):
            raise SettingError(
                f"{name} picks other columns in a than in b; give their columns the same names"
            )
    if first.tables and second.tables and not options.get("distances"):
        put_matrix_in_order_of(first.tables[0], second.tables[0])
    # An object has taken `array` for itself, and the other cloud may be a plain one.
    return [first, second], second_options if reader_of(b) else first_options


def matching_from(partners: Indices) -> Indices:
    """Pairs of cycles, in the order of the first cloud's."""
    matched = np.flatnonzero(partners >= 0)
    return np.column_stack([partners[matched], matched])[
        np.argsort(partners[matched], kind="stable")
    ]


def compare(a: Cloud, b: Cloud, couplings: bool, options: Options) -> Comparison:
    answers = Request("compare", *pair_input(a, b, options), keeps_couplings=couplings).run()
    numbers = answers[0].view(float).tolist()
    geom, topo, hyper, total, objective, scale, marginal_error, covering_radius = numbers[:8]
    stop, iterations, *shapes = map(int, numbers[8:])
    return Comparison(
        geom=geom,
        topo=topo,
        hyper=hyper,
        total=total,
        tpot=math.sqrt(total),
        objective=objective,
        scale=scale,
        converged=stop == 0,
        stop=library.topotip_stop_name(stop).decode(),
        iterations=iterations,
        marginal_error=marginal_error,
        covering_radius=covering_radius,
        cycle_matching=matching_from(answers[1].view(np.intp)),
        point_coupling=answers[3].view(float).reshape(shapes[:2]) if couplings else None,
        cycle_coupling=answers[4].view(float).reshape(shapes[2:]) if couplings else None,
        field=answers[2].view(float),
    )


def umap(points: Cloud, options: Options) -> Array:
    source, options = cloud_input(points, "points", options | {"embed": "umap"})
    source.has_lost_points = False  # so that each row has its place
    return Request("prepare_cloud", [source], options).run()[0].view(float).reshape(-1, 2)


def entropies(incidence: ArrayLike, bar_lengths: ArrayLike, gamma: float = 0.5) -> dict[str, float]:
    """The paper's entropies of any hypergraph. `incidence` is points x cycles."""
    matrix, lengths = as_numbers(incidence, "incidence"), as_numbers(bar_lengths, "bar_lengths")
    if matrix.ndim != 2 or lengths.shape != matrix.shape[1:]:
        raise InputError(
            f"incidence has the shape {matrix.shape} and bar_lengths {lengths.shape}, but they "
            "must be (points, cycles) and (cycles,)"
        )
    names = [*ENTROPIES, "he_v_nats", "he_e_nats"]
    values, error = (ctypes.c_double * len(names))(), Error()
    hypergraph = Hypergraph(*matrix.shape, matrix.ctypes.data, lengths.ctypes.data)
    status = library.topotip_hypergraph_entropies(
        hypergraph, ctypes.c_double(gamma), values, ctypes.byref(error)
    )
    if status != 0:
        raise failure(status, error.message.decode())
    return dict(zip(names, values, strict=True))
