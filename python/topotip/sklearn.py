"""Clouds as features, for scikit-learn."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from topotip import _xarray
from topotip._arrays import as_numbers, as_points, weight_arrays
from topotip._inputs import cloud_input, is_array_of_numbers, list_frames
from topotip._library import Request
from topotip._objects import XARRAY, check_atoms_differ, join_clouds, reader_of, without_ids
from topotip._options import INDICATORS
from topotip._sources import Source
from topotip._tables import as_data_frame
from topotip._types import Array, Dimensions, Options
from topotip.errors import InputError, SettingError

COUNTS = [name for name, indicator in INDICATORS.items() if indicator["is_count"]]  # by dimension
MEASURES = [name for name in INDICATORS if name not in COUNTS]
# A fitted pipeline relies on the number of features, so later indicators must be asked for. The two
# sums would only repeat their terms.
USUAL_MEASURES = [
    name
    for name in MEASURES
    if INDICATORS[name]["format"] == 1 and name not in ("total", "objective")
]


class Snapshot(NamedTuple):
    """An object's cloud as it was when it was read, with the options that go with it."""

    source: Source
    options: Options


HeldCloud: TypeAlias = Array | pd.DataFrame | Snapshot


def list_clouds(X: Any, options: Options) -> list[Any]:
    if reader_of(X) is XARRAY:
        return _xarray.list_clouds(X, "X", options)
    if reader_of(X) or as_data_frame(X, "X") is not None:
        raise InputError(f"X is one {type(X).__name__}, but must be a list of clouds")
    if is_array_of_numbers(X):
        X = as_numbers(X, "X")
        if X.ndim != 3:
            raise InputError(
                f"X has the shape {X.shape}, but must be a list of clouds, or "
                "clouds x points x coordinates"
            )
    clouds = list_frames(X, "X")
    if not clouds:
        raise InputError("X has no clouds. If it is a generator, it was used up; make it a list")
    check_atoms_differ(clouds)
    return clouds


def as_cloud(cloud: Any, what: str, options: Options) -> HeldCloud:
    if reader_of(cloud):
        source, named = cloud_input(cloud, what, options)
        return Snapshot(without_ids(source), named)
    table = as_data_frame(cloud, what)
    return as_points(cloud, what) if table is None else table


def has_spread(cloud: HeldCloud) -> bool:
    values = cloud.source.tables[0].matrix if isinstance(cloud, Snapshot) else cloud
    return bool((pd.DataFrame(values).select_dtypes("number").nunique() > 1).any())


def features_input(clouds: list[HeldCloud], options: Options) -> tuple[Source, Options]:
    """The reference comes first. Each has its number as its time, whatever columns it has."""
    are_all_tables = all(isinstance(cloud, pd.DataFrame) for cloud in clouds)
    sources = []
    for number, cloud in enumerate(clouds):
        if isinstance(cloud, pd.DataFrame) and not are_all_tables:
            cloud = as_points(cloud, "a table among arrays")
        what = f"cloud {number - 1}" if number else "the reference"
        source, named = cloud if isinstance(cloud, Snapshot) else cloud_input(cloud, what, options)
        sources.append(source)
    joined = join_clouds(sources, "X")
    joined.time_name = "cloud"
    for number, table in enumerate(joined.tables):
        table.times = np.array([float(number)])
    return joined, named


class CloudFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each cloud into its indicators, on all cores.

    A cloud's features never depend on the others'.

    Args:
        reference: The cloud that `geom`, `topo` and `hyper` are measured from. By default, the
            first that `fit` sees.
        indicators: Which columns of `curves` to give. By default the counts of `dim`, `size`,
            `compactness`, `clumping`, `longest_bar`, the three distortions and the entropies.
        dim, cycles, max_points: As for `run`.
        options: Any others of `run` that leave a cloud one row, such as `threads` or `box`.
    """

    def __init__(
        self,
        reference: ArrayLike | None = None,
        indicators: Sequence[str] | None = None,
        dim: Dimensions = 1,
        cycles: int | Literal["all"] | None = None,
        max_points: int | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.reference = reference
        self.indicators = indicators
        self.dim = dim
        self.cycles = cycles
        self.max_points = max_points
        self.options = options

    def _run_options(self) -> Options:
        own = {"dim": self.dim, "cycles": self.cycles, "max_points": self.max_points}
        options = {
            name: value
            for name, value in {**own, **(self.options or {})}.items()
            if value is not None
        }
        if weight_arrays(options) is not None:
            raise SettingError("weights must be a column, since each cloud has its own")
        return options

    def fit(self, X: Iterable[ArrayLike], y: object = None) -> "CloudFeatures":
        """Keeps the reference, and chooses the indicators."""
        options = self._run_options()
        reference = list_clouds(X, options)[0] if self.reference is None else self.reference
        self.reference_ = deepcopy(as_cloud(reference, "the reference", options))
        if not has_spread(self.reference_):
            raise InputError("the reference has no spread, so it cannot set the scale")
        dimensions = np.atleast_1d(self.dim).tolist()
        if not set(dimensions) <= {0, 1, 2}:
            raise SettingError(f"dim is {self.dim!r}, but must be 0, 1 or 2, or a list of them")
        counts = [COUNTS[dimension] for dimension in dimensions]
        known = list(dict.fromkeys([COUNTS[0], *counts, *MEASURES]))
        chosen = [] if self.indicators is None else np.atleast_1d(self.indicators).tolist()
        self.names_: list[str] = chosen or counts + USUAL_MEASURES
        if unknown := set(self.names_) - set(known):
            raise SettingError(f"{sorted(unknown)} are not among the indicators {known}")
        return self

    def fit_transform(self, X: Iterable[ArrayLike], y: object = None) -> Array:
        """`fit`, and then `transform` on the same clouds."""
        clouds = list_clouds(X, self._run_options())  # once, since a generator is used up
        return self.fit(clouds).transform(clouds)

    def transform(self, X: Iterable[ArrayLike]) -> Array:
        """A row per cloud, with a column for each indicator."""
        check_is_fitted(self)
        options = self._run_options()
        clouds = [self.reference_]
        clouds += [
            as_cloud(cloud, f"cloud {number}", options)
            for number, cloud in enumerate(list_clouds(X, options))
        ]
        source, options = features_input(clouds, options)
        answer = Request("features", [source], options).run()[0]
        rows = answer.view(float).reshape(len(clouds), len(INDICATORS))
        return rows[1:, [list(INDICATORS).index(name) for name in self.names_]]

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The indicators' names, in the order of the columns."""
        check_is_fitted(self)
        return np.array(self.names_, object)
