"""`diagnose`, and its first three checks: the input, the training set and divergence."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..checker.contract import preserve_state
from ..features import Standardiser
from ..messages import describe_copied_class, format_truncated_list
from ..pairs import LinearModel, convert_to_model, describe_ties
from ..perceptron import check_labels, check_X
from ..provenance import compute_checksums
from ..rounding import get_precision, measure_features
from .context import (
    CONSTANT_PREDICTION,
    SHAPES,
    SMALL_MARGIN,
    Diagnosis,
    DiagnosisContext,
    find_largest_weight,
    predict_labels,
)
from .fixes import try_learning_rate
from .training import diagnose_errors, diagnose_perfect_fit

OVERFLOW_WEIGHT = 1e100  # with larger weights, predict may fail on any sample
LEARNING_RATE_NAME = re.compile(r"(?i)eta0?|lr|alpha|\w*rate")


def diagnose(model: Any, X: ArrayLike, y: ArrayLike) -> Diagnosis:
    """Say what is wrong with `model` on X and y, if anything. The model is not changed.

    Parameters
    ----------
    model : model or pair (w, b)
        Any fitted object with `predict`, or your own weights and bias.
    X, y : array-like
        The samples, one per row, and their labels. To judge training, pass the training set.

    Examples
    --------
    >>> from perceptron_lab.perceptron import Perceptron
    >>> X, y, model = [[101], [102]], [-1, 1], Perceptron(init_scale=0)
    >>> updates = list(model.steps(X, y))
    >>> diagnosis = diagnose(model, X, y)
    >>> diagnosis.cause
    'separable but slow: far from the origin'
    >>> print(diagnosis.code)
    from perceptron_lab.features import Standardiser
    scaler = Standardiser().fit(X)
    model.fit(scaler.transform(X), y)
    # For new samples: model.predict(scaler.transform(X_new))
    """
    if diagnosis := _diagnose_input(X, y):
        return diagnosis
    y = check_labels(y)
    converted_model, facts = convert_to_model(model, y), []
    if converted_model is not model and converted_model.w.ndim == 1:
        facts.append("For a pair (w, b), a score of 0 or more predicts 1.")
    if description := describe_copied_class(model):
        facts.append(f"{description} So its training was not examined.")
    with preserve_state(converted_model) as model:  # even an edited predict may change it
        return _diagnose_model(model, X, y, facts)


def _diagnose_model(model: Any, X: ArrayLike, y: np.ndarray, facts: list[str]) -> Diagnosis:
    try:
        predictions = predict_labels(model, X)
    except (ValueError, TypeError, IndexError) as error:
        if find_largest_weight(model) < OVERFLOW_WEIGHT:
            fix = "Pass a fitted model, and X in the form that it was trained on."
            return Diagnosis("predict fails", f"{type(error).__name__}: {error}", fix)
        predictions = np.full(len(y), np.nan)
    context = DiagnosisContext(model, X, check_X(X), y, predictions)
    context.facts.append(f"Misclassified samples: {context.is_error.sum()} of {len(y)}.")
    context.facts += facts
    if len(set(predictions.tolist())) == 1:
        context.facts.append("Every prediction is the same.")
    for run_check in (
        _diagnose_labels,
        _diagnose_ties,
        _diagnose_new_samples,
        _diagnose_divergence,
    ):
        if diagnosis := run_check(context):
            return diagnosis
    return diagnose_errors(context) if context.is_error.any() else diagnose_perfect_fit(context)


def _diagnose_input(X: ArrayLike, y: ArrayLike) -> Diagnosis | None:
    fix, entry = "Fix the input.", CONSTANT_PREDICTION
    with suppress(TypeError, ValueError):  # any other fault is reported below
        samples, label_count = np.asarray(X, dtype=float), np.size(y)
        if samples.size and (samples.ndim != 2 or len(samples) != label_count):
            entry = SHAPES
            if samples.ndim == 2 and samples.shape[1] == label_count:
                fix = "X has one column per label, but needs one row per label. Pass X.T."
        if samples.ndim == 2 and not np.isfinite(samples).all():
            i, j = np.argwhere(~np.isfinite(samples))[0]
            code = "is_finite = np.isfinite(X).all(axis=1)\n"
            code += "X, y = np.array(X)[is_finite], np.array(y)[is_finite]"
            evidence = f"X[{i}, {j}] is {samples[i, j]}."
            fix = "Drop such samples, or fill them in."
            return Diagnosis("NaN or infinity", evidence, fix, CONSTANT_PREDICTION, code)
    try:
        labels = np.unique(check_labels(y, len(check_X(X)))).tolist()
    except ValueError as error:
        return Diagnosis("bad input", str(error), fix, entry)
    if len(labels) == 1:
        evidence = f"Every label is {labels[0]!r}."
        fix = "Use samples of both classes. If you took the top of a sorted file, shuffle it first."
        return Diagnosis("one class in the labels", evidence, fix, CONSTANT_PREDICTION)
    return None


def _diagnose_labels(context: DiagnosisContext) -> Diagnosis | None:
    labels, predicted_labels = set(context.y.tolist()), set(context.predictions.tolist())
    classes = set(np.ravel(getattr(context.model, "classes_", [])).tolist())
    if labels <= classes or (predicted_labels <= labels and not classes):
        return None
    actual = format_truncated_list([repr(label) for label in sorted(labels)])
    expected = format_truncated_list([repr(label) for label in sorted(classes or predicted_labels)])
    context.facts.append(f"The model uses the labels {expected}, but y has {actual}.")
    fix = "Use the same labels in training, in predict and in y."
    return context.create_diagnosis("the labels do not match", fix, "Labels of 0 and 1")


def _diagnose_ties(context: DiagnosisContext) -> Diagnosis | None:
    """A pair does not record its rule for a score of 0, so try the other rule."""
    model, X, y = context.model, context.X, context.y
    if not (description := describe_ties(model, X, y)):
        return None
    context.facts.append(description)
    negated_model = LinearModel(-model.w, -model.b, model.classes_[::-1])  # a tie is now negative
    if (negated_model.predict(X) != y).any():
        return None
    fix = 'If your step function is z > 0, as with tie="negative", w and b are correct. To move '
    fix += "the boundary off the samples, update whenever y * z <= 0."
    return context.create_diagnosis("samples on the boundary", fix, SMALL_MARGIN)


def _diagnose_new_samples(context: DiagnosisContext) -> Diagnosis | None:
    """Samples outside the training set say nothing about training, and must not be fitted."""
    model, error_count = context.model, context.is_error.sum()
    sample_count, training_checksums = getattr(model, "fingerprint_", None) or (None, np.zeros(0))
    checksums = compute_checksums(context.X)
    is_training_set = sample_count == len(context.X) and all(
        np.isclose(checksums, checksum, 1e-9, 1e-12).any() for checksum in training_checksums
    )
    if getattr(model, "converged_", False) and error_count:
        context.facts.append("It had converged. So these samples, or its weights, are new.")
    elif sample_count is None:
        context.facts.append("These samples are assumed to be its training set, in this scale.")
        return None
    elif is_training_set:
        return None
    else:
        context.facts.append("These samples are not its training set.")
    if sample_count and find_largest_weight(model) < OVERFLOW_WEIGHT:
        if not training_checksums.min() <= np.median(checksums) <= training_checksums.max():
            scaled_error_count, scaling = _find_best_scaling(context)
            if scaled_error_count < error_count / 2:
                context.facts.append("Their scale differs from that of the training set.")
                context.facts.append(
                    f"When they are {scaling}, the errors fall to {scaled_error_count}."
                )
                fix = "Scale them as the training set was."
                return context.create_diagnosis("missing scaling", fix, CONSTANT_PREDICTION)
    if not error_count:
        return context.create_diagnosis("healthy")
    fix = "Prepare them exactly as the training set. To judge training, diagnose that set."
    return context.create_diagnosis("new rows", fix, SMALL_MARGIN)


def _find_best_scaling(context: DiagnosisContext) -> tuple[int, str]:
    """Return the fewest errors that a usual scaling gives, and its description."""
    X = context.X
    statistics = measure_features(X, get_precision(context.original_X))
    ranges = np.where(statistics.is_constant, 1, np.ptp(X, axis=0))
    scalings = {
        "standardised": Standardiser().fit_transform(context.original_X),
        "centred": X - statistics.mean,
        "scaled from 0 to 1": (X - X.min(axis=0)) / ranges,
    }
    results = []
    for description, scaled_X in scalings.items():
        scaled_X[:, context.model.ones_columns_] = 1
        error_count = np.sum(predict_labels(context.model, scaled_X) != context.y)
        results.append((int(error_count), description))
    return min(results)


def _diagnose_divergence(context: DiagnosisContext) -> Diagnosis | None:
    """The perceptron's rule cannot diverge, but Adaline's can."""
    model, X, weight = context.model, context.X, find_largest_weight(context.model)
    if weight < 1000 or (context.has_shipped_rule and model.errors_):
        return None
    fact, entry = f"Its largest weight is {weight:.3g}.", "Adaline diverges"
    rates = {
        name: value
        for name, value in vars(model).items()
        if LEARNING_RATE_NAME.fullmatch(name) and isinstance(value, (int, float))
    }
    safe_rate = float(f"{0.5 / (np.sum(X**2) + len(X)):.1g}")  # even for a sum over all samples
    for name, rate in rates.items():
        if rate > safe_rate and not context.has_shipped_rule:
            new_weight = find_largest_weight(
                try_learning_rate(model, X, context.y, name, safe_rate)
            )
            # A smaller rate shrinks any weights in proportion. These must shrink much more.
            if 0 < new_weight < np.inf and not weight < 100 * new_weight * rate / safe_rate:
                context.facts.append(fact)
                fix = f"Use a smaller rate. On a copy, the largest weight was {new_weight:.3g}:"
                return context.create_diagnosis("diverged", fix, entry, **{name: safe_rate})
    largest_update = max([1, *rates.values()]) * (np.abs(X).max() + 1)
    if weight < 1e7 * largest_update:
        return None
    context.facts.append(fact)
    fix = "Standardise X, or use a smaller rate. That could not be tried on this model."
    cause = "diverged" if np.isfinite(weight) else "NaN or infinity"
    return context.create_diagnosis(cause, fix, entry)
