"""The weights that score a would-be cluster, loop or cavity: src/profile/fitted.h."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import probe
from probe import Array
from shapes import SHAPES, Shape
from sklearn.linear_model import LogisticRegression

SAMPLES = 100  # of each shape
ROUNDS = 5  # of choosing each cloud's best candidate and fitting to those

Candidates = list[Array]  # per cloud that has any, a row of terms for each


def sample_shape(dimension: int, shape: Shape, seed: int) -> Candidates:
    random = np.random.default_rng([dimension, seed])
    found = (probe.candidates(shape(random), dimension) for _ in range(SAMPLES))
    return [terms for terms in found if len(terms)]


def best_terms(clouds: Candidates, weights: Array) -> Array:
    best = [terms[np.argmax(terms @ weights)] for terms in clouds]
    return np.array(best).reshape(-1, probe.TERMS)


def fit(dimension: int) -> Array:
    """A weight per term and then the constant, by logistic regression on each cloud's best."""
    without, with_one = SHAPES[dimension]
    shapes = without + with_one
    with ProcessPoolExecutor() as pool:
        samples = list(pool.map(partial(sample_shape, dimension), shapes, range(len(shapes))))
    labels = [number >= len(without) for number, clouds in enumerate(samples) for _ in clouds]
    weights = np.array([1.0, 0, 0])
    for _ in range(ROUNDS):
        best = [best_terms(clouds, weights) for clouds in samples]
        model = LogisticRegression(C=100, class_weight="balanced", max_iter=1000)
        weights = model.fit(np.vstack(best), labels).coef_[0]
    scores = [terms @ weights + model.intercept_[0] for terms in best]
    # The unit is how much a score varies between samples, half-way between the two kinds of shape.
    deviations = [values.std() if len(values) > SAMPLES / 2 else np.nan for values in scores]
    unit = (np.nanmedian(deviations[: len(without)]) + np.nanmedian(deviations[len(without) :])) / 2
    medians = [np.median(values) / unit if len(values) > SAMPLES / 2 else -4 for values in scores]
    print(
        f"dimension {dimension}: median scores are at most {max(medians[: len(without)]):+.1f} "
        f"without a feature, and at least {min(medians[len(without) :]):+.1f} with one"
    )
    fitted: Array = np.append(weights, model.intercept_) / unit
    return fitted
