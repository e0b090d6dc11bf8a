"""Simulated signals: a cycle that is born, and steady ones."""

from collections.abc import Callable

import numpy as np
from command import Array
from numpy.random import Generator
from scipy.signal import lfilter

# The deviation of the noise in each measurement, and the strength of that in the dynamics.
HOPF_NOISES = {"measurement": (0.15, 0.0), "both": (0.1, 0.05), "dynamics": (0.02, 0.15)}
DAMPING = 0.3  # per radian, at either end of the ramp
SETTLING = 3000  # samples of an autoregression that are thrown away


def hopf_ramp(random: Generator, period: float, length: int, noise: str, channels: int) -> Array:
    """Stuart and Landau's oscillator, as its parameter goes from -1 to 1. The cycle's radius is the
    parameter's root."""
    measurement, dynamics = HOPF_NOISES[noise]
    parameters = np.linspace(-1, 1, length)
    turn, step = np.exp(2j * np.pi / period), DAMPING * 2 * np.pi / period
    states = np.sqrt(np.maximum(parameters, 0)) * turn ** np.arange(length)
    kicks = dynamics * np.sqrt(step) * (random.normal(size=(length, 2)) @ [1, 1j])
    for i in range(1, length if dynamics > 0 else 0):
        last = states[i - 1]
        states[i] = last * (1 + step * (parameters[i] - abs(last) ** 2)) * turn + kicks[i]
    views = np.column_stack([states.real, states.imag, 0.7 * (states.real - states.imag)])
    return random.normal(views[:, :channels], measurement)


def clearing_sample(length: int, noise: str) -> float:
    """Where the radius is twice the noise across the cycle. At a parameter m, that has a variance
    of measurement^2 + dynamics^2 / 4m."""
    measurement, dynamics = HOPF_NOISES[noise]
    parameter = 2 * measurement**2 + np.hypot(2 * measurement**2, dynamics)
    return float((1 + parameter) / 2 * (length - 1))


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def autoregression(random: Generator, coefficients: list[float], length: int) -> Array:
    values: Array = lfilter([1], coefficients, random.normal(size=length + SETTLING))[SETTLING:]
    return values / float(values.std())


def ringing(random: Generator, period: float, length: int) -> Array:
    """It dies away in 1 to 5 periods."""
    decay = 1 - 1 / (period * log_uniform(random, 1, 5))
    return autoregression(random, [1, -2 * decay * np.cos(2 * np.pi / period), decay**2], length)


def measured(random: Generator, signal: Array) -> Array:
    return signal + random.normal(0, log_uniform(random, 0.003, 0.5) * signal.std(), len(signal))


def wandering_cycle(random: Generator, period: float, length: int) -> Array:
    phase = np.cumsum(random.normal(2 * np.pi / period, 0.2 / np.sqrt(period), length))
    return measured(random, np.sin(phase) + 0.4 * np.sin(2 * phase))


def two_tones(random: Generator, period: float, length: int) -> Array:
    phase = 2 * np.pi * np.arange(length) / period
    return measured(random, np.sin(phase) + 0.6 * np.sin(phase * random.uniform(1.2, 3)))


# Each takes a generator, a period and a length.
STEADY: dict[str, Callable[[Generator, float, int], Array]] = {
    "white": lambda random, _, n: random.normal(size=n),
    "coloured": lambda random, _, n: autoregression(
        random, [1, -random.choice([-0.8, 0.8, 0.95, 0.99])], n
    ),
    "ringing": ringing,
    "ringing, measured with noise": lambda random, p, n: measured(random, ringing(random, p, n)),
    "a sine": lambda random, p, n: measured(random, np.sin(2 * np.pi * np.arange(n) / p)),
    "a sawtooth": lambda random, p, n: measured(random, np.arange(n) / p % 1),
    "a cycle whose phase wanders": wandering_cycle,
    "two tones": two_tones,
    "random spikes": lambda random, p, n: measured(
        random, (random.random(n) < 1 / p).astype(float)
    ),
}


def steady_signal(kind: str, seed: int) -> Array:
    """Of 400 to 8,000 samples, with at least 40 periods of 8 to 200."""
    random = np.random.default_rng(seed)
    length = int(log_uniform(random, 400, 8000))
    return STEADY[kind](random, log_uniform(random, 8, length / 40), length)
