"""One cloud, and two."""

import ctypes
import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topotip._inputs import Array, Cloud, as_numbers, has_weight_arrays, stage_cloud, staging
from topotip._library import Message, call, check, library
from topotip.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Indices = NDArray[np.intp]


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
    """The longest bars first, and `pe`, `he_v`, `he_e`, `he_sym` and `he_spectral`."""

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


def bar_from(found: dict[str, Any]) -> Bar:
    return Bar(
        found["dim"],
        found["birth"],
        np.inf if found["death"] is None else found["death"],
        found["prominence"],
        np.array(found["points"], np.intp),
        np.array(found["simplices"], np.intp),
        np.array(found["weights"], float) if "weights" in found else None,
        found.get("box", False),
    )


def homology(points: Cloud, **options: Any) -> Homology:
    """The bars, cycles and entropies of a cloud. The options are those of `topotip homology`."""
    with staging() as folder:
        path = stage_cloud(points, "points", folder, options)
        found = json.loads(call("homology", [path], options))
    return Homology(
        [bar_from(bar) for bar in found["bars"]],
        found["entropies"],
        found.get("covering_radius", 0.0),
    )


def compare(a: Cloud, b: Cloud, *, couplings: bool = True, **options: Any) -> Comparison:
    """The transport from `a`, which sets the scale, to `b`, with the options of `topotip compare`.

    `weights` may be a pair of arrays. Large clouds need `couplings=False`, since the point coupling
    has a number for every two points.
    """
    sides = [dict(options), dict(options)]
    if has_weight_arrays(options):
        sides[0]["weights"], sides[1]["weights"] = options["weights"]
    with staging() as folder:
        paths = [stage_cloud(a, "a", folder, sides[0]), stage_cloud(b, "b", folder, sides[1])]
        if sides[0].get("weights") != sides[1].get("weights"):
            raise InputError("clouds with weights must have the same number of coordinates")
        output = options.get("output") or (folder / "couplings" if couplings else None)
        found = json.loads(call("compare", paths, sides[0] | {"output": output}))
        for name in ("point", "cycle"):
            found[f"{name}_coupling"] = np.load(f"{output}/{name}s.npy") if couplings else None
    found["cycle_matching"] = np.array(found["cycle_matching"], np.intp).reshape(-1, 2)
    found.setdefault("covering_radius", 0.0)
    found["field"] = np.array(found["field"], float)
    return Comparison(**{name: found[name] for name in Comparison.__dataclass_fields__})


def umap(points: ArrayLike, *, seed: int = 0, threads: int | None = None) -> Array:
    """The places in the plane that `embed="umap"` gives a cloud's points."""
    with staging() as folder:
        path = stage_cloud(points, "points", folder, {})
        return (
            np.frombuffer(call("umap", [path], {"seed": seed, "threads": threads}))
            .reshape(-1, 2)
            .copy()
        )


class Hypergraph(ctypes.Structure):
    _fields_ = (
        ("point_count", ctypes.c_size_t),
        ("cycle_count", ctypes.c_size_t),
        ("incidence", ctypes.c_void_p),
        ("bar_lengths", ctypes.c_void_p),
    )


def entropies(incidence: ArrayLike, bar_lengths: ArrayLike, gamma: float = 0.5) -> dict[str, float]:
    """The paper's entropies of any hypergraph. `incidence` is points x cycles."""
    matrix = np.ascontiguousarray(as_numbers(incidence, "incidence"))
    lengths = np.ascontiguousarray(as_numbers(bar_lengths, "bar_lengths"))
    if matrix.ndim != 2 or lengths.shape != matrix.shape[1:]:
        raise InputError(
            f"incidence has the shape {matrix.shape} and bar_lengths {lengths.shape}, but they "
            "must be (points, cycles) and (cycles,)"
        )
    names = ["pe", "he_v", "he_e", "he_sym", "he_spectral", "he_v_nats", "he_e_nats"]
    values, message = (ctypes.c_double * len(names))(), Message()
    hypergraph = Hypergraph(*matrix.shape, matrix.ctypes.data, lengths.ctypes.data)
    status = library.topotip_hypergraph_entropies(
        hypergraph, ctypes.c_double(gamma), values, message
    )
    check(status, message.value)
    return dict(zip(names, values, strict=True))
