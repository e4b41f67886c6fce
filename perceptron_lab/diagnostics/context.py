"""The result of `diagnose`, and what its checks know about a model."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..checker.result_parsing import collect_predictions, has_parameter_name
from ..edits import PREDICTION_METHODS, TRAINING_METHODS, is_edited
from ..messages import format_fields, format_guide_reference
from ..perceptron import Perceptron
from .fixes import Trial, format_fix, try_fix

# Headings in troubleshooting.md.
NOT_CONVERGING = "A 5.1: It never converges"
SMALL_MARGIN = "A 5.2: It converged, but the line looks wrong"
CONSTANT_PREDICTION = "A 5.3: Every prediction is the same"
SLOW_CONVERGENCE = "Separable, but slow"
SHAPES = "Shapes that do not match"


@dataclass(repr=False)
class Diagnosis:
    """The result of `diagnose`. Print it.

    Attributes
    ----------
    cause, evidence : str
        A short name for the fault, and what was measured.
    fix, code : str
        What to do, and the lines of Python that do it.
    entry : str
        The heading to read in troubleshooting.md.
    change : dict
        The fix, as the options to change.
    """

    cause: str
    evidence: str
    fix: str = ""
    entry: str = ""
    code: str = ""
    change: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        code = "".join(f"\n    {line}" for line in self.code.splitlines())
        guide = format_guide_reference(self.entry) if self.entry else ""
        fields = {"Cause": self.cause, "Evidence": self.evidence, "Fix": self.fix + code}
        return format_fields(fields | {"Guide": guide})


@dataclass
class DiagnosisContext:
    """A model, the samples that it was asked about, and the facts so far."""

    model: Any
    original_X: Any  # as the user passed it, with its dtypes
    X: np.ndarray
    y: np.ndarray
    predictions: np.ndarray
    facts: list[str] = field(default_factory=list)

    @property
    def is_error(self) -> np.ndarray:
        return self.predictions != self.y

    @property
    def has_shipped_rule(self) -> bool:
        """Whether the perceptron's theorems apply to the model."""
        method_names = PREDICTION_METHODS + TRAINING_METHODS
        return isinstance(self.model, Perceptron) and not is_edited(self.model, *method_names)

    def create_diagnosis(
        self, cause: str, fix: str = "", entry: str = "", **change: object
    ) -> Diagnosis:
        return Diagnosis(cause, " ".join(self.facts), fix, entry, format_fix(change), change)

    def suggest_fix(self, cause: str, trial: Trial, entry: str) -> Diagnosis:
        fix = f"On a copy, this change gave a training accuracy of {trial.accuracy:.1%}:"
        return self.create_diagnosis(cause, fix, entry, **trial.change)

    def try_change(self, **change: object) -> Trial:
        X = self.original_X if change.get("standardise") else self.X
        return try_fix(self.model, X, self.y, change)


def predict_labels(model: Any, X: Any) -> np.ndarray:
    if hasattr(model, "get_params"):  # ours or scikit-learn's
        return np.ravel(model.predict(X))
    try:
        samples = X if hasattr(X, "columns") else np.array(X, float)
        return collect_predictions(model.predict, samples)
    except TypeError, ValueError:  # it may take only lists
        return collect_predictions(model.predict, np.asarray(X, float).tolist())


def find_largest_weight(model: object) -> float:
    magnitudes = [0.0]
    for name, value in getattr(model, "__dict__", {}).items():
        if has_parameter_name(name) and value is not None:
            with suppress(TypeError, ValueError):
                magnitudes.append(np.abs(np.asarray(value, dtype=float)).max())
    return float(np.max(magnitudes))
