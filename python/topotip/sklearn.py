"""Clouds as features, for scikit-learn."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from topotip._inputs import Array, as_points
from topotip._series import run
from topotip.errors import InputError, SettingError

COUNTS = ["clusters", "loops", "cavities"]
MEASURES = ["size", "compactness", "clumping", "longest_bar", "geom", "topo", "hyper"]
ENTROPIES = ["pe", "he_v", "he_e", "he_sym", "he_spectral"]


class CloudFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each cloud into its indicators. A cloud's features never depend on the others'.

    Args:
        reference: The cloud that `geom`, `topo` and `hyper` are measured from. By default, the
            first that `fit` sees.
        indicators: Which columns of `curves` to give. By default, all that describe one cloud.
        dim, cycles, max_points: As for `run`.
        options: Any others.
    """

    def __init__(
        self,
        reference: ArrayLike | None = None,
        indicators: Sequence[str] | None = None,
        dim: int | Sequence[int] = 1,
        cycles: int | str | None = None,
        max_points: int | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.reference = reference
        self.indicators = indicators
        self.dim = dim
        self.cycles = cycles
        self.max_points = max_points
        self.options = options

    def fit(self, X: Iterable[ArrayLike], y: object = None) -> "CloudFeatures":
        reference: ArrayLike = next(iter(X), []) if self.reference is None else self.reference
        self.reference_ = as_points(reference, None, "the reference")
        if not np.ptp(self.reference_, axis=0).any():
            raise InputError("the reference has no spread, so it cannot set the scale")
        known = [COUNTS[k] for k in np.atleast_1d(self.dim)] + MEASURES + ENTROPIES
        self.names_ = list(self.indicators or known)
        if unknown := set(self.names_) - {*known, "total", "objective"}:
            raise SettingError(f"{sorted(unknown)} are not among the indicators {known}")
        return self

    def transform(self, X: Iterable[ArrayLike]) -> Array:
        check_is_fitted(self)
        options: dict[str, Any] = {
            "dim": self.dim,
            "cycles": self.cycles,
            "max_points": self.max_points,
        }
        clouds = [self.reference_, *(as_points(cloud, None, "a cloud") for cloud in X)]
        curves = run(clouds, progress=False, **options | (self.options or {})).curves
        return curves[self.names_].to_numpy(float)[1:]

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.names_, object)
