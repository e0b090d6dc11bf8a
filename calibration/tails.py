"""How often noise alone reaches given odds: src/events/fitted.h."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
import probe
from probe import Array
from scipy.signal import lfilter

CURVES = 40_000  # of each kind of noise and length
LEVELS = np.array([3e-2, 1e-2, 3e-3, 1e-3, 5e-4])  # the last rests on 20 curves
SETTLING = 600  # frames that an autoregression runs before it is used


@dataclass(frozen=True)
class Noise:
    frames: int
    decay: float
    white: float  # its standard deviation, against the autoregression's
    passes: int = 1  # two make it smooth

    def draw(self, random: np.random.Generator) -> Array:
        values = random.normal(size=(CURVES, SETTLING + self.frames))
        for _ in range(self.passes):
            values = lfilter([1], [1, -self.decay], values)
        values = values[:, SETTLING:] / values[:, SETTLING:].std()
        noise: Array = values + random.normal(0, self.white, values.shape)
        return noise


def rough_noises(frames: int, memory: float) -> list[Noise]:
    """Those that forget their past within `memory` frames."""
    slowest = memory / (1 + memory)
    decays = sorted({min(decay, slowest) for decay in (0.5, 0.8, 0.9, 0.99)})
    return [Noise(frames, decay, white) for decay, white in product(decays, (0, 0.4, 1))]


def noises(frames: int, memory: float) -> list[Noise]:
    smooth = [Noise(frames, min(memory / (6 + memory), 0.9), white, 2) for white in (0, 0.4)]
    return [Noise(frames, 0, 0), *rough_noises(frames, memory), *smooth]


# In the order of src/events/tails.h. A step is tested against noise of any memory, and a drift
# against sways that forget within a quarter of the series, or of the 40 frames that are watched.
# Smooth noise that rests, moves and rests again is what separation is meant to call a change.
TESTS = {
    "any step": [noise for frames in (12, 24, 40, 64) for noise in noises(frames, 100)],
    "a recent step": [noise for frames in (8, 16, 40) for noise in noises(frames, 100)],
    "a drift": [noise for frames in (12, 24, 40, 64) for noise in noises(frames, frames / 4)],
    "a recent drift": [noise for frames in (8, 16, 40) for noise in noises(frames, 10)],
    "separation": [noise for frames in (24, 48) for noise in rough_noises(frames, 100)],
}


def critical_odds(test: int, noise: Noise, seed: int) -> Array:
    odds = probe.log_odds(test, noise.draw(np.random.default_rng([test, seed])))
    critical: Array = np.quantile(np.maximum(odds, -100), 1 - LEVELS)
    return critical


def fit(test: int) -> Array:
    """The a and b of log p = a - b strength, for the noise that reaches furthest at each level."""
    name, cases = list(TESTS.items())[test]
    with ProcessPoolExecutor() as pool:
        odds = np.array(list(pool.map(partial(critical_odds, test), cases, range(len(cases)))))
    slope, intercept = np.polyfit(odds.max(axis=0), np.log(LEVELS), 1)
    worst = cases[int(odds[:, -2].argmax())]
    print(f"{name}: a strength of {odds[:, -2].max():.1f} comes once in 1,000, with {worst}")
    return np.array([intercept, -slope])
