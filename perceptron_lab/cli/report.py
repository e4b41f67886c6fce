"""Print the demo's report."""

import re
from argparse import Namespace
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from ..diagnostics import diagnose
from ..history import Update
from ..messages import (
    format_columns,
    format_count,
    format_fields,
    format_truncated_list,
    format_values,
)
from ..perceptron import Perceptron
from ..reader import Dataset
from ..rounding import drop_negligible_weights
from ..step_table import create_table, describe_edited_loop
from .arguments import MODEL_OPTIONS, format_command
from .console import print_text
from .labels import Label
from .models import Model

PREVIEW_VISITS = 20


def print_data_summary(datasets: list[Dataset], classes: list[Label]) -> None:
    n, d = datasets[0].X.shape
    test_summary = f", and {len(datasets[1].y):,} for testing" if len(datasets) > 1 else ""
    size = f"{format_count(n, 'sample')} of {format_count(d, 'feature')}"
    print_text(f"Data: {size} for training{test_summary}.")
    if len(classes) > 2:
        print_text(f"Classes: {format_truncated_list(classes, 20)}")
    elif classes != [-1, 1]:
        print_text(f"Classes: {classes[0]!r} counts as -1, and {classes[1]!r} as +1.")


def print_first_steps(
    args: Namespace, model: Model, dataset: Dataset, fit_options: dict[str, Any]
) -> None:
    """Print the model, and the first visits of a copy, which trains no longer than those need."""
    print_text(f"Model: {model}")
    if not isinstance(model, Perceptron) or (args.sentences and not args.table):
        return
    if description := describe_edited_loop(model):
        print_text(description)
        return
    model_copy = copy(model)
    if not args.table and model.order != "random_mistake":
        model_copy.max_iter = min(model.max_iter, 1 + PREVIEW_VISITS // len(dataset.y))
    max_visits = None if args.table else PREVIEW_VISITS
    text, is_cut = create_table(  # in floating point, as the model itself is trained
        model_copy, dataset.X, dataset.y, max_visits, exact=False, **fit_options
    )
    if is_cut:
        text += " To see all of it, add --table."
    print_text(f"\n{text}")


def print_outcome(
    args: Namespace, model: Model, history: list[Update], requested_epochs: int
) -> None:
    is_unfinished = not isinstance(model, Perceptron) and model.n_iter_ == model.max_iter
    outcome = "Converged" if model.converged_ and not is_unfinished else "Stopped"
    outcome += f" after {format_count(model.n_iter_, 'epoch')}"
    if isinstance(model, Perceptron):
        outcome += f" and {format_count(history[-1].number if history else 0, 'update')}"
    print_text(f"\n{outcome}.")
    if is_unfinished:
        print_text("The loss may be above its minimum. To continue, raise --max-iter.")
    if model.errors_[-1] and model.max_iter < requested_epochs:
        advice = f"To continue, add --max-iter {requested_epochs}."
        print_text(f"The demo stopped early, to save time. {advice}")
        args.max_iter = model.max_iter  # so that a `Try:` command trains for as long


def print_results(args: Namespace, model: Model, datasets: list[Dataset]) -> None:
    if hasattr(model, "coef_") and args.sentences:
        W = model.coef_ if len(model.coef_) > 1 else [-model.coef_[0], model.coef_[0]]
        for label, w in zip(model.classes_.tolist(), W):
            words = ", ".join(datasets[0].feature_names[k] for k in np.argsort(-w)[:10])
            print_text(f"Words with the most weight for {label!r}: {words}")
    elif hasattr(model, "coef_") and len(model.coef_) == 1:
        step_size = getattr(model, "learning_rate", 0)
        w, b = drop_negligible_weights(
            model.coef_[0], model.intercept_[0], datasets[0].X, step_size
        )
        print_text(f"w = {format_values(w, 20)}, b = {format_values(b)}")
    if model.ones_columns_ and model.get_params().get("fit_bias"):
        print_text("A column of ones and b are two biases. To have one, add --no-fit-bias.")
    labels, counts = np.unique(datasets[0].y, return_counts=True)
    majority_label = labels.tolist()[counts.argmax()]
    for name, dataset in zip(["Training", "Held-out"], datasets):
        baseline = np.mean(dataset.y == majority_label)
        print_text(f"{name} baseline: {baseline:.1%}, by always predicting {majority_label!r}.")
        accuracy, n = model.score(dataset.X, dataset.y), len(dataset.y)
        print_text(f"{name} accuracy: {accuracy:.1%} ({round(accuracy * n):,} of {n:,}).")
    if 2 < len(model.classes_) <= 30:
        _print_confusion_matrix(model, datasets[-1], name.lower())


def _print_confusion_matrix(model: Model, dataset: Dataset, name: str) -> None:
    print_text(f"\nConfusion matrix of the {name} set. Rows: true class. Columns: prediction.")
    predictions = model.predict(dataset.X)
    rows = [["", *model.classes_]]
    for label in model.classes_:
        counts = [np.sum(predictions[dataset.y == label] == other) for other in model.classes_]
        rows.append([label, *counts])
    print_text(format_columns(rows))


def print_diagnosis(args: Namespace, model: Model, dataset: Dataset) -> None:
    has_learned = model.converged_ and any(model.errors_)
    has_minimised_loss = not isinstance(model, Perceptron) and model.n_iter_ < model.max_iter
    if has_learned or has_minimised_loss:  # a loss allows some misclassified samples
        return
    diagnosis = diagnose(model, dataset.X, dataset.y)
    print_text(f"\n{replace(diagnosis, fix='', code='')}")
    if diagnosis.fix:  # last, so that its command follows it
        print_text(format_fields({"Fix": re.sub(":$", ".", diagnosis.fix)}))
    if diagnosis.change:
        changes = dict.fromkeys(MODEL_OPTIONS) if "model" in diagnosis.change else {}
        changes |= diagnosis.change
        changes.pop("random_state", None)  # it is --seed, which stays
        print_text(f"Try: {format_command(args, changes)}")
