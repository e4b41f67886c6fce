"""The last two checks of `diagnose`: is the training set separable, and which fix works?"""

from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np

from .. import geometry
from ..features import Standardiser
from ..messages import format_truncated_list
from ..perceptron import Classifier, Perceptron
from .context import (
    NOT_CONVERGING,
    SLOW_CONVERGENCE,
    SMALL_MARGIN,
    Diagnosis,
    DiagnosisContext,
)
from .fixes import Trial, try_fix

BIAS_OPTIONS = ("fit_bias", "fit_intercept")  # ours, and scikit-learn's
ENTRIES = {"needs a bias": "No bias", "stopped by tol": "scikit-learn stops short"}  # in the guide


def diagnose_errors(context: DiagnosisContext) -> Diagnosis:
    """Diagnose a model that misclassifies some of its training set."""
    model, accuracy = context.model, np.mean(~context.is_error)
    if min(context.X.shape) > geometry.MAX_SIZE:
        limit = f"{geometry.MAX_SIZE:,} samples or features"
        context.facts.append(f"Separability is tested only up to {limit}.")
        return context.create_diagnosis("undecided", "Try a subset.", NOT_CONVERGING)
    is_separable = _check_separability(context)
    if is_separable is False:
        shuffled = _try_shuffling(context)
        candidates = filter(None, [shuffled, *_try_robust_models(context)])
        best = max(candidates, key=lambda trial: trial.accuracy, default=None)
        is_sorted = _count_label_changes(context.y) < len(set(context.y))
        if best and shuffled and is_sorted and shuffled.accuracy >= (accuracy + best.accuracy) / 2:
            best = shuffled  # it keeps the model, and gives most of the gain
        if best and best.accuracy > accuracy:
            return context.suggest_fix("not separable", best, NOT_CONVERGING)
        fix = "No linear model that was tried did better. A kernel, or more features, might."
        return context.create_diagnosis("not separable", fix, NOT_CONVERGING)

    trials = []
    for cause, change in _list_candidate_fixes(model):
        trial = context.try_change(**change)
        trials.append(trial)
        if trial.accuracy == 1:
            if "standardise" in change:  # is it enough to centre X?
                centred_X = context.X - Standardiser().fit(context.X).mean_
                if try_fix(model, centred_X, context.y, {}).accuracy == 1:
                    cause = "separable but slow: far from the origin"
            return context.suggest_fix(cause, trial, ENTRIES.get(cause, SLOW_CONVERGENCE))
    if is_separable and not (context.has_shipped_rule and model.errors_):
        cause = "separable, but not by this model"
        fix = "No cause was found. If you wrote it, test it with perceptron_lab.checker.check."
        return context.create_diagnosis(cause, fix, "Check your own perceptron")
    if is_separable:
        trials.append(context.try_change(model="svm", standardise=True, C=1e16))
    cause = "separable but slow" if is_separable else "undecided"
    best = max(trials, key=lambda trial: trial.accuracy, default=None)
    if best and best.accuracy > accuracy:
        return context.suggest_fix(cause, best, SLOW_CONVERGENCE)
    return context.create_diagnosis(cause, entry=SLOW_CONVERGENCE)


def _check_separability(context: DiagnosisContext) -> bool | None:
    """Return True or False only with a proof. Of many classes, test the most confused pairs."""
    X, y, is_error = context.X, context.y, context.is_error
    if hasattr(context.model, "get_params") and not hasattr(context.model, "coef_"):
        context.facts.append("Its boundary may be curved, so linear separability is not relevant.")
        return None
    is_binary = len(set(y)) == 2
    confusion_counts = Counter(zip(y[is_error], context.predictions[is_error]))
    pairs = [tuple(np.unique(y))] if is_binary else [p for p, _ in confusion_counts.most_common(3)]
    for pair in pairs:
        rows = np.flatnonzero(np.isin(y, pair))
        proof = geometry.separability(X[rows], y[rows])
        if proof.separable is False:
            rows = rows[proof.rows]
            first, second = (format_truncated_list(rows[y[rows] == k].tolist()) for k in pair)
            context.facts.append(
                f"A convex combination (a weighted average) of rows {first} equals one of rows "
                f"{second}, of another class. No hyperplane can put that point on both sides."
            )
            return False
    if proof.separable and is_binary:
        context.facts.append("But the classes are linearly separable.")
        return True
    context.facts.append("Neither separability nor inseparability could be proved.")
    return None


def _list_candidate_fixes(model: Any) -> list[tuple[str, dict[str, Any]]]:
    """Return each possible cause, with the change that would remove it."""
    is_trained = model.errors_ if isinstance(model, Classifier) else hasattr(model, "coef_")
    if not (is_trained and hasattr(model, "get_params") and getattr(model, "max_iter", 0) > 0):
        return []  # only our models, and scikit-learn's linear ones, can be trained again
    options = [
        ("the margin option", "margin", 0),
        ("stopped by tol", "tol", None if hasattr(model, "t_") else 1e-12),
        ("separable but slow: too few epochs", "max_iter", max(10 * model.max_iter, 1000)),
        ("regularised", "C", 1e9),
    ]
    fixes = [(cause, {name: value}) for cause, name, value in options if getattr(model, name, 0)]
    for name in BIAS_OPTIONS:
        if not getattr(model, name, True):
            fixes.append(("needs a bias", {name: True}))
    fixes.append(("separable but slow: badly scaled", {"standardise": True}))
    if getattr(model, "init_scale", 0):
        fixes.append(("separable but slow: a large start", {"init_scale": 0}))
    return fixes


def _try_shuffling(context: DiagnosisContext) -> Trial | None:
    """If the samples are grouped by class, each epoch favours the last one. Try a random order."""
    model, y = context.model, context.y
    options = model.get_params() if hasattr(model, "get_params") else {}
    change: dict[str, object]
    if options.get("order") == "fixed":
        change = {"order": "shuffle"}
    elif options.get("shuffle") is False:  # scikit-learn's option
        change = {"shuffle": True}
    else:
        return None
    change_count = _count_label_changes(y)
    fractions = np.unique(y, return_counts=True)[1] / len(y)
    if change_count > len(y) * (1 - fractions @ fractions) / 4:  # a quarter of a random order's
        return None
    trial = context.try_change(**change, random_state=options.get("random_state") or 0)
    context.facts.append(
        f"The samples are sorted by class, or nearly so. Label changes in {len(y):,} rows: "
        f"{change_count:,}. In a shuffled order, a copy scored {trial.accuracy:.1%}."
    )
    return trial


def _count_label_changes(y: np.ndarray) -> int:
    return int(np.count_nonzero(y[1:] != y[:-1]))


def _try_robust_models(context: DiagnosisContext) -> list[Trial]:
    """Try the usual ways to find a good hyperplane for inseparable data."""
    is_perceptron = isinstance(context.model, Perceptron)
    if len(set(context.y)) > 2:
        return [context.try_change(standardise=True, order="shuffle")] if is_perceptron else []
    seed = context.model.random_state if is_perceptron else 0
    options = {"init_scale": 0, "random_state": seed or 0}
    return [
        context.try_change(model="pocket", **options),
        context.try_change(model="pocket", standardise=True, **options),
        context.try_change(model="averaged", standardise=True, max_iter=20, **options),
    ]


def diagnose_perfect_fit(context: DiagnosisContext) -> Diagnosis:
    """Diagnose a model that classifies all of its training set correctly."""
    model, X, y = context.model, context.X, context.y
    if not (isinstance(model, Perceptron) and model.errors_):
        return context.create_diagnosis("healthy")
    if model.margin and model.errors_[-1]:
        trial = context.try_change(margin=0)
        if trial.model.converged_:
            context.facts.append(f"It still updates, because of margin={model.margin:g}.")
            return context.suggest_fix("the margin option", trial, SLOW_CONVERGENCE)
    if not any(model.errors_) and model.init_scale:
        context.facts.append("The initial weights already separate the classes.")
        trial = context.try_change(init_scale=0)
        return context.suggest_fix("no update ever made", trial, "It converges at once")
    with suppress(ValueError):  # the model is not one hyperplane, or X is too large
        margin = geometry.margin(model, X, y)
        w, b = geometry.widest_line(X, y)
        max_margin = np.abs(X @ w + b).min()
        context.facts.append(f"The margin is {margin:.3g}, and the maximum is {max_margin:.3g}.")
        update_size = float(f"{model.learning_rate * (np.sum(X**2, axis=1).max() + 1):.2g}")
        changes: list[dict[str, Any]] = [{"margin": update_size}, {"model": "svm", "C": 1e9}]
        for change in changes if margin < max_margin / 10 else []:
            trial = context.try_change(**change)
            new_margin = geometry.margin(trial.model, X, y)
            if new_margin >= max_margin / 10:
                cause = "converged with a thin margin"
                fix = (
                    f"New samples may be misclassified. On a copy, the margin was {new_margin:.3g}:"
                )
                return context.create_diagnosis(cause, fix, SMALL_MARGIN, **trial.change)
    return context.create_diagnosis("healthy")
