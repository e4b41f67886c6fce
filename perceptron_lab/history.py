"""A history of training: the updates that `record` returns, or a list of pairs (w, b)."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .edits import FIT_METHODS, find_edited_method, is_edited
from .pairs import AnyModel, Weights, read_pair
from .perceptron import Step


class Run(NamedTuple):
    model: AnyModel  # its classes and its rule for ties give the weights their meaning
    update_count: int


class _UpdateFields(NamedTuple):
    number: int
    before: Step
    after: Step


class Update(_UpdateFields):
    """One entry of the history that `record` returns.

    Attributes
    ----------
    number : int
        The number of the update, from 1.
    before, after : Step
        The weights before and after it. `after.row` is the index of its sample.

    Examples
    --------
    >>> from perceptron_lab.perceptron import Perceptron
    >>> [update] = record(Perceptron(1, init_scale=0), [[2], [-3]], [1, -1])
    >>> update.number, update.after.row, update.before.w.tolist(), update.after.w.tolist()
    (1, 1, [0.0], [3.0])
    """

    run: Run | None = None  # each update has it, so that a part of a history keeps its meaning


def record(model: AnyModel, X: ArrayLike, y: ArrayLike, **fit_options: Any) -> list[Update]:
    """Train as `fit` does, and return the updates. A long run is sampled at regular intervals.

    Parameters
    ----------
    model : model
        One that has `steps`, as those of this project do.
    X, y : array-like
        The samples, one per row, and their labels.
    **fit_options
        `w0`, `b0` and `classes`, as in `fit`.

    Examples
    --------
    >>> from perceptron_lab.perceptron import Perceptron
    >>> history = record(Perceptron(init_scale=0), [[1], [2], [3]], [1, -1, 1])
    >>> history[-1].number, len(history) < 500
    (1999, True)
    """
    advice = "In its loop, add history.append((w.copy(), b)). The plots accept that list."
    check_trainable(model, "steps", advice)
    if not is_edited(model, "steps") and (name := find_edited_method(model, FIT_METHODS)):
        raise ValueError(f"model.{name} is edited or overridden, but record calls steps. {advice}")
    history: list[Update] = []
    interval, update = 1, None
    for number, step in enumerate(model.steps(X, y, **fit_options), start=1):
        before = update.after if update else step._replace(w=model.w0_, b=model.b0_)
        update = Update(number, before, step)
        if number <= 10 or number % interval == 0:
            history.append(update)
        if len(history) == 400:  # keep the first ten updates, and every second one of the rest
            interval *= 2
            history[10:] = [entry for entry in history[10:] if entry.number % interval == 0]
    if update and history[-1] is not update:
        history.append(update)
    run = Run(copy(model), update.number if update else 0)
    for entry in history:
        entry.run = run
    return history


def check_trainable(model: AnyModel, method_name: str, advice: str) -> None:
    if not hasattr(model, method_name):
        raise ValueError(
            f"model has no method {method_name}, which the Perceptron of perceptron.py and its "
            f"variants have. {advice}"
        )


def read_history(history: Sequence[Any]) -> tuple[str, list[int], list[Weights]]:
    """Return what the entries of `history` count, their numbers, and their weights."""
    if not isinstance(history, Sequence):
        raise ValueError(f"history is a {type(history).__name__}; expected a list of pairs (w, b).")
    if not history:
        raise ValueError("history is empty: training made no update. Try zero initial weights.")
    if isinstance(history[0], Update):
        entries = [Weights(update.after.w, update.after.b) for update in history]
        return "update", [update.number for update in history], entries
    pairs = [(entry.w, entry.b) if hasattr(entry, "w") else entry for entry in history]
    entries = [read_pair(pair, f"history[{index}]") for index, pair in enumerate(pairs)]
    if len({entry.w.shape for entry in entries}) > 1:
        raise ValueError("The entries of history have w of different shapes; expected one shape.")
    w_values, b_values = zip(*pairs)
    _check_copies("w", w_values, b_values)
    _check_copies("b", b_values, w_values)
    return "entry of history", list(range(1, len(entries) + 1)), entries


def _check_copies(name: str, values: Sequence[Any], other_values: Sequence[Any]) -> None:
    """Reject entries that share an array which training has changed in place.

    After `w = w + ...`, entries may rightly share a w. But then they have the same b too, and other
    entries have other arrays, besides that of the initial weights.
    """
    indices_by_address: dict[int, list[int]] = {}
    arrays = [np.asarray(value) for value in values]  # kept, so that no address is used twice
    for index, (value, array) in enumerate(zip(values, arrays)):
        if not (isinstance(value, tuple) or np.isscalar(value)):
            address = id(value) if isinstance(value, list) else array.ctypes.data
            indices_by_address.setdefault(address, []).append(index)
    for first, *others in indices_by_address.values():
        is_inconsistent = any(
            not np.array_equal(other_values[first], other_values[k]) for k in others
        )
        if others and (is_inconsistent or 1 + len(others) >= len(values) - 1):
            raise ValueError(
                f"history[{first}] and history[{others[0]}] share one array {name}, so they hold "
                f"only its last value. Append {name}.copy(), as in history.append((w.copy(), b))."
            )


def get_recorded_model(entry: object) -> AnyModel:
    """Return the model that made an entry of a history, or None if that was not recorded."""
    return entry.run.model if isinstance(entry, Update) and entry.run else None
