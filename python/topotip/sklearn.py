"""Clouds as features, for scikit-learn."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from topotip._arrays import as_numbers, as_points, weight_arrays
from topotip._inputs import cloud_input, is_array_of_numbers, list_frames
from topotip._library import Request
from topotip._options import INDICATORS
from topotip._sources import Source, Table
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


def list_clouds(X: Any) -> list[Any]:
    if as_data_frame(X, "X") is not None:
        raise InputError("X is one table, but must be a list of clouds")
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
    return clouds


def as_cloud(cloud: Any, what: str) -> Array | pd.DataFrame:
    table = as_data_frame(cloud, what)
    return as_points(cloud, what) if table is None else table


def features_input(clouds: list[Array | pd.DataFrame], options: Options) -> tuple[Source, Options]:
    """The reference comes first. Each has its number as its time, whatever columns it has."""
    if len({type(cloud) is np.ndarray for cloud in clouds}) > 1:
        clouds = [as_points(cloud, "a table among arrays") for cloud in clouds]
    tables: list[Table] = []
    for number, cloud in enumerate(clouds):
        source, named = cloud_input(
            cloud, f"cloud {number - 1}" if number else "the reference", options
        )
        source.tables[0].times = np.array([float(number)])
        tables += source.tables
    return Source("X", tables, time_name="cloud"), named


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

    def fit(self, X: Iterable[ArrayLike], y: object = None) -> "CloudFeatures":
        reference = list_clouds(X)[0] if self.reference is None else self.reference
        self.reference_ = as_cloud(reference, "the reference").copy()
        if (pd.DataFrame(self.reference_).select_dtypes("number").nunique() <= 1).all():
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
        clouds = list_clouds(X)  # once, since a generator has its clouds only once
        return self.fit(clouds).transform(clouds)

    def transform(self, X: Iterable[ArrayLike]) -> Array:
        check_is_fitted(self)
        own = {"dim": self.dim, "cycles": self.cycles, "max_points": self.max_points}
        options = {
            name: value
            for name, value in {**own, **(self.options or {})}.items()
            if value is not None
        }
        if weight_arrays(options) is not None:
            raise SettingError("weights must be a column, since each cloud has its own")
        clouds = [self.reference_]
        clouds += [
            as_cloud(cloud, f"cloud {number}") for number, cloud in enumerate(list_clouds(X))
        ]
        source, options = features_input(clouds, options)
        answer = Request("features", [source], options).run()[0]
        rows = answer.view(float).reshape(len(clouds), len(INDICATORS))
        return rows[1:, [list(INDICATORS).index(name) for name in self.names_]]

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.names_, object)
