"""The table of every visit to a sample, to check on paper.  [A 2.1]"""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .edits import FIT_METHODS, find_edited_method
from .exact import PaperArithmetic
from .float_comparison import FloatComparison
from .history import check_trainable
from .messages import format_columns, format_count, format_values
from .pairs import AnyModel, Weights


def table(
    model: AnyModel,
    X: ArrayLike,
    y: ArrayLike,
    *,
    max_visits: int | None = 100,
    exact: bool = True,
    **fit_options: Any,
) -> str:
    """Train `model` as you would on paper, and list each visit to a sample.  [A 2.1]

    Parameters
    ----------
    model : Perceptron
        The class of perceptron.py, or one of its variants. It is trained to the end. You may edit
        its rule, but not `fit`, `steps` or `learn`.
    X, y : array-like
        The samples, and their labels.
    max_visits : int or None
        The maximum number of visits to list. None lists all.
    exact : bool
        Follow decimal arithmetic, in which 0.1 + 0.2 - 0.3 is 0, for numbers of up to about 11
        significant digits. If floating point decides a visit differently, a last line says where.
        False lists the floating-point run of `fit`.
    **fit_options
        `w0`, `b0` and `classes`, as in `fit`.

    Examples
    --------
    >>> from perceptron_lab.perceptron import Perceptron
    >>> print(table(Perceptron(learning_rate=1, init_scale=0), [[2], [-1]], [1, -1]))
     pass  row     x   y  score  result  new w  new b
    start                                  (0)      0
        1    0   (2)  +1      0   right
        1    1  (-1)  -1      0   wrong    (1)     -1
        2    0   (2)  +1      1   right
        2    1  (-1)  -1     -2   right
    Passes: 2. Visits: 4. Updates: 1.
    """
    text, _ = create_table(model, X, y, max_visits, exact, **fit_options)
    return text


def create_table(
    model: AnyModel,
    X: ArrayLike,
    y: ArrayLike,
    max_visits: int | None,
    exact: bool,
    **fit_options: Any,
) -> tuple[str, bool]:
    """Return the text of `table`, and whether it was cut at `max_visits`."""
    check_trainable(model, "is_mistake", "For its table, pass a Perceptron with the same options.")
    if description := describe_edited_loop(model):
        raise ValueError(f"{description} To list its updates, use print in its loop.")
    samples, labels = model.initialise_training(X, y, **fit_options)
    paper = PaperArithmetic(model, samples, labels, exact)
    comparison = FloatComparison(paper) if paper.is_exact else None
    lines: list[list[object]] = []
    visit_count = update_count = 0
    with paper:
        for segment in _iter_segments(model, samples, labels):
            if max_visits is None:
                lines += _list_visits(paper, segment, limit=None)
            elif len(lines) < max_visits:
                lines += _list_visits(paper, segment, limit=max_visits - len(lines))
            visit_count += len(segment.rows)
            update_count += segment.after is not None
            if comparison and segment.after:
                row = -1 if segment.is_batch else segment.rows[-1]
                comparison.record_update(segment.epoch, row, segment.after)
    summary = f"Passes: {model.n_iter_:,}. Visits: {visit_count:,}. Updates: {update_count:,}."
    is_cut = len(lines) < visit_count
    if is_cut:
        summary = f"The table is cut here, after {format_count(len(lines), 'visit')}."
    header = ["pass", "row", "x", "y", "score", "result", "new w", "new b"]
    if paper.is_dual:
        header[-2] = "new alpha*y"
    first_line = ["start", "", "", "", "", "", format_values(model.w0_), format_values(model.b0_)]
    difference = comparison.describe_difference() if comparison else ""
    parts = format_columns([header, first_line, *lines]), summary, difference
    return "\n".join(parts).rstrip(), is_cut


def describe_edited_loop(model: AnyModel) -> str:
    """The visits are reconstructed from the updates, which is possible only for our own loop."""
    if name := find_edited_method(model, [*FIT_METHODS, "learn", "iter_scored_rows"]):
        return f"model.{name} is edited or overridden, so a table cannot tell which rows it visits."
    return ""


class Segment(NamedTuple):
    """Consecutive visits of one epoch. If the last made an update, `after` holds the result."""

    epoch: int
    rows: Sequence[int]
    before: Weights
    after: Weights | None = None
    is_batch: bool = False


def _iter_segments(model: AnyModel, X: np.ndarray, y: np.ndarray) -> Iterator[Segment]:
    """Train, and reconstruct the visits from `learn`, which yields only the rows of the updates."""
    weights = Weights(model.w.copy(), copy(model.b))
    rows: Sequence[int] = []  # in the order of the current epoch
    positions = np.arange(len(X))  # of each row in that order
    epoch, start = -1, 0
    for row in chain(model.learn(X, y, model.max_iter), [None]):
        if model.n_iter_ - 1 > epoch:
            yield Segment(epoch, rows[start:], weights)
            epoch, start, rows = epoch + 1, 0, range(len(X))
            if model.order == "shuffle":
                rows = model.permutation_.data
                positions[model.permutation_] = np.arange(len(X))
            elif model.order == "random_mistake" and row is not None:
                rows, positions[row] = [row], 0
        if row is not None:
            stop = positions.item(row) + 1  # a batch has the row -1, the last
            new_weights = Weights(model.w.copy(), copy(model.b))
            yield Segment(epoch, rows[start:stop], weights, new_weights, row == -1)
            weights, start = new_weights, stop
    yield Segment(epoch, rows[start:], weights)


def _list_visits(paper: PaperArithmetic, segment: Segment, limit: int | None) -> list[Any]:
    """Return the table's lines for the first `limit` visits of `segment`."""
    model, rows, lines = paper.model, list(segment.rows[:limit]), []
    scores = paper.compute_scores(paper.X[rows], segment.before) if rows else []
    for row, z in zip(rows, scores):
        y = paper.y.item(row)
        new_weights = ["", ""]
        is_mistake = segment.after is not None and row == segment.rows[-1]
        if segment.after and is_mistake:
            new_weights = list(map(format_values, paper.round_weights(segment.after)[0]))
        if segment.is_batch:
            is_mistake = copy(model).is_mistake(y, z)
        label = model.classes_[y] if paper.is_multiclass else f"{y:+g}"
        result = "wrong" if is_mistake else "right"
        x_text, z_text = format_values(paper.X[row]), format_values(z)
        lines.append([segment.epoch + 1, row, x_text, label, z_text, result, *new_weights])
    return lines
