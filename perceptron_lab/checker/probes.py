"""The small data sets on which a student's code runs. Each sample is (x1, x2, label).

No two samples are parallel, so a change of w shows which sample made it.
"""

from functools import cache
from typing import Any

import numpy as np

from ..perceptron import Perceptron

type Probe = tuple[tuple[float, ...], ...]


def flip_labels(probe: Probe) -> Probe:
    return tuple((*sample[:-1], -sample[-1]) for sample in probe)


TWO_SAMPLES = ((2, 1, 1), (-1, -3, -1))
NEEDS_BIAS = ((2.3, 1.1, 1), (0.4, 0.3, -1), (0.9, 2.8, 1), (-1.2, 0.5, -1), (0.6, -0.2, -1))
LARGE_BIAS = ((0.8, -1.0, 1), (2.2, 2.0, -1), (2.1, -0.5, -1), (0.1, 2.2, 1))
MAIN_PROBES: list[Probe] = [NEEDS_BIAS, flip_labels(NEEDS_BIAS), TWO_SAMPLES, LARGE_BIAS]
SIX_EPOCHS = ((-0.4, 1.8, -1), (-0.7, -1.3, 1), (-0.1, 1.2, 1), (-2.0, -2.5, -1))
INSEPARABLE = ((2.1, 1.3, -1), (1.9, 1.4, 1), (1.8, 1.6, -1), (2.07, 1.93, 1))
THREE_FEATURES = ((0.5, 0.3, 2.1, 1), (0.5, 0.3, -1.7, -1), (-0.4, 0.2, 1.9, 1))

# From initial weights of zeros or ones, these samples score exactly 0.
TIE_PROBES: list[Probe] = [((1, -1, 1), (-1, 1, -1)), ((1, -2, 1), (-2, 1, -1))]
TIE_PROBES += [((1, -2, -1), (2, 1, 1)), ((1, -2, 1), (2, 1, -1))]

# As in homework, features are 0 and updates cancel: here an epoch changes b, but not w.
INTEGER_PROBES: list[Probe] = [((0, 1, 1), (1, 1, -1), (1, 0, 1))]
INTEGER_PROBES += [flip_labels(INTEGER_PROBES[0]), ((-1, 0, -1), (0, 2, 1), (1, 2, -1))]


@cache
def generate_random_probes() -> list[Probe]:
    """Return 30 probes that take 4 epochs at most, smallest first, and then a harder one."""
    generator = np.random.RandomState(0)
    probes: list[Probe] = [TWO_SAMPLES]
    while len(probes) < 30:
        X = generator.randint(-30, 31, (3 + len(probes) // 10, 2)) / 10
        z = X @ generator.choice([-1, -0.5, 0.5, 1], 2) + generator.uniform(-2, 2)
        areas = np.abs(X @ [[0, 1], [-1, 0]] @ X.T) + np.eye(len(X))  # 0 for parallel samples
        is_generic = min(areas.min(), np.abs(X).min(), *np.ptp(X, axis=0)) > 0.1
        if is_generic and z.min() < 0 < z.max() and np.abs(z).min() > 0.7:
            probe = tuple((*x, 1 if score > 0 else -1) for x, score in zip(X.tolist(), z))
            if train_reference(
                probe, np.zeros(3), learning_rate=1, max_iter=5, margin=1e-6
            ).converged_:
                probes.append(probe)
    return [*probes, SIX_EPOCHS]


def train_reference(probe: Probe, initial_weights: np.ndarray, **options: Any) -> Perceptron:
    model, samples = Perceptron(**options), np.array(probe)
    list(model.steps(samples[:, :2], samples[:, 2], w0=initial_weights[:2], b0=initial_weights[2]))
    return model


def find_errors(weights: np.ndarray, probe: Probe) -> list[int]:
    """Return the rows that (w, b) misclassifies. A score of 0 gets the class that suits it best."""
    samples = np.array(probe)
    with np.errstate(all="ignore"):
        z = samples[:, :-1] @ weights[:-1] + weights[-1]
        z[np.abs(z) <= 1e-9 * np.abs(weights).max()] = 0
    masks = [~(samples[:, -1] * np.where(z == 0, tie, z) > 0) for tie in (1, -1)]
    return np.flatnonzero(min(masks, key=sum)).tolist()
