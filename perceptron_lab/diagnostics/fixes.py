"""Try a fix on a copy of a model, and format it as code.

A fix is a dict of new options. Two keys are special: "standardise", and "model" for another class.
"""

import warnings
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from ..beyond import LinearSVM
from ..checker.contract import call_trainer, preserve_state
from ..checker.execution import FULL_LIMIT, execute_call
from ..checker.source import Source
from ..features import Standardiser
from ..perceptron import Classifier, Perceptron
from ..variants import AveragedPerceptron, PocketPerceptron

MODEL_CLASSES: dict[str, type] = {
    "pocket": PocketPerceptron,
    "averaged": AveragedPerceptron,
    "svm": LinearSVM,
}
TRIAL_WORK = 400_000


class Trial(NamedTuple):
    accuracy: float
    change: dict[str, Any]
    model: Any


def estimate_epoch_budget(model: Perceptron, X: np.ndarray, y: np.ndarray, work: int) -> int:
    """Train a copy for one epoch, and return how many such epochs fit into `work`.

    Work is counted, not timed, so that every machine agrees. One unit takes about a microsecond.
    """
    with preserve_state(model):
        X, y = model.initialise_training(X, y)
        model.run_epochs(X, y, epochs=1)
        w, update_count = model.w, model.errors_[0]
    scoring_work = 20 + len(X) * (w.size + 10) / 1500
    update_work = update_count * (9 * w.ndim + w.size / 400)
    return max(1, int(work / (scoring_work + update_work)))


def try_fix(model: Any, X: np.ndarray, y: np.ndarray, change: dict[str, Any]) -> Trial:
    """Train a changed copy. If its work had to be limited, the change says so with max_iter."""
    fit_options: dict[str, Any] = {}
    if isinstance(model, Classifier) and model.errors_ and len(model.classes_) == len(set(y)):
        fit_options["classes"] = model.classes_
    if change.get("standardise"):
        X = Standardiser().fit_transform(X)
    if "model" in change:
        model = MODEL_CLASSES[change["model"]]()
    with preserve_state(model) as trial_model, warnings.catch_warnings(action="ignore"):
        for name in change.keys() - {"model", "standardise"}:
            setattr(trial_model, name, change[name])
        if getattr(trial_model, "random_state", 0) is None:
            trial_model.random_state = 0  # so that np.random is left as it is
        is_limited = False
        if isinstance(trial_model, Perceptron):
            epoch_budget = estimate_epoch_budget(trial_model, X, y, TRIAL_WORK)
            is_limited = epoch_budget < trial_model.max_iter
            trial_model.max_iter = min(epoch_budget, trial_model.max_iter)
        trial_model.fit(X, y, **fit_options)
        if is_limited and not trial_model.converged_:
            change = change | {"max_iter": trial_model.max_iter}
        return Trial(trial_model.score(X, y), change, copy(trial_model))


def try_learning_rate(model: object, X: np.ndarray, y: np.ndarray, name: str, rate: float) -> Any:
    """Return a copy of any model, trained with the attribute `name` at `rate`, or None."""
    with preserve_state(model) as trial_model:
        setattr(trial_model, name, rate)
        results = execute_call(lambda: call_trainer(trial_model, X, y), FULL_LIMIT, Source()).result
    return results[-1] if results else None


def format_fix(change: dict[str, Any]) -> str:
    """Return the lines of Python that make `change`, and train again."""
    if not change:
        return ""
    options, lines = dict(change), []
    needs_scaler = options.pop("standardise", False)
    if model_class := MODEL_CLASSES.get(options.pop("model", "")):
        subpackage = model_class.__module__.rpartition(".")[0]
        lines += [f"from {subpackage} import {model_class.__name__}"]
        lines += [f"model = {model_class.__name__}()"]
    lines += [f"model.{name} = {value!r}" for name, value in options.items()]
    if needs_scaler:
        lines.insert(0, "from perceptron_lab.features import Standardiser")
        lines += ["scaler = Standardiser().fit(X)", "model.fit(scaler.transform(X), y)"]
        lines += ["# For new samples: model.predict(scaler.transform(X_new))"]
    else:
        lines += ["model.fit(X, y)"]
    return "\n".join(lines)
