"""The registry of claims, and what their measurements share."""

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..perceptron import Classifier, ConvergenceWarning, Perceptron

type Data = tuple[np.ndarray, np.ndarray]  # X and y


class Finding(NamedTuple):
    text: str
    holds: bool | np.bool_ | str  # or the verdict in words, if it is neither True nor False
    values: Mapping[Any, float]  # the numbers in `text`
    figure_data: Any = None


class Claim(NamedTuple):
    text: str
    seed_count: int
    measure: Callable[..., Finding]


class ClaimResult(NamedTuple):
    claim: str
    method: str
    verdict: str
    finding: Finding

    def get_fields(self) -> dict[str, str]:
        fields = {"Claim": self.claim, "Measured": self.finding.text}
        return fields | {"Method": self.method, "Verdict": self.verdict}


CLAIMS: dict[str, Claim] = {}


def register_claim(
    name: str, text: str, seed_count: int = 1
) -> Callable[[Callable[..., Finding]], Callable[..., Finding]]:
    """Return a decorator that adds a function of n seeds to CLAIMS. Its docstring is the method."""

    def register_function(measure: Callable[..., Finding]) -> Callable[..., Finding]:
        CLAIMS[name] = Claim(text, seed_count, measure)
        return measure

    return register_function


def measure_claim(
    name: str, seed_count: int | None = None, reviews_path: str | None = None
) -> ClaimResult:
    """Measure the claim `name`, by default with its usual number of seeds.

    >>> result = measure_claim("xor_kernels")
    >>> result.finding.values, result.verdict
    ({'polynomial': 9, 'rbf': 2}, 'holds')
    """
    claim = CLAIMS[name]
    n = seed_count or claim.seed_count
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # here, a result
        finding = claim.measure(n, reviews_path) if name == "reviews" else claim.measure(n)
    verdict = finding.holds
    if not isinstance(verdict, str):
        verdict = "holds" if verdict else "does not reproduce"
    method = " ".join(str(inspect.getdoc(claim.measure)).split()).replace("{n}", f"{n:,}")
    return ClaimResult(claim.text, method, verdict, finding)


def fit_models(n: int, data: Data, model_class: Any = Perceptron, **options: Any) -> list[Any]:
    """Train n models on the same data, from different random initial weights."""
    return [model_class(random_state=n + k, **options).fit(*data) for k in range(n)]


def compute_mean_epochs(models: Sequence[Classifier]) -> float:
    return float(np.mean([len(model.errors_) for model in models]))


def format_mapping(values: Mapping[Any, float], specification: str = ".2f") -> str:
    return "; ".join(f"{name}: {value:{specification}}" for name, value in values.items())


def judge_gain(relative_gain: float) -> bool | str:
    """Judge an effect by its size. With enough seeds, any effect passes a test of significance.

    >>> judge_gain(0.2), judge_gain(0.03), judge_gain(0.002)
    (True, 'holds, but the effect is small', False)
    """
    if 0.01 <= relative_gain < 0.1:
        return "holds, but the effect is small"
    return bool(relative_gain >= 0.1)
