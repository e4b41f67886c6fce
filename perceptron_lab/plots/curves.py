"""Plot a history of training as curves.  [A 5.1; B 4.3]"""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy from matplotlib.axes import Axes
lazy from matplotlib.ticker import MaxNLocator

from ..history import Update, get_recorded_model, read_history
from ..pairs import Weights, describe_ties
from .data import Names, PlotData
from .style import (
    COLOURS,
    MARKERS,
    add_legend,
    create_axes,
    escape_text,
    get_foreground_colour,
    set_labels,
    set_limits,
    should_clip,
)


def plot_error_rate(
    X: ArrayLike,
    y: ArrayLike,
    history: Sequence[Any],
    title: str = "",
    *,
    label: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Plot the fraction of X that is misclassified after each entry of `history`.  [B 4.3]

    Parameters
    ----------
    history : list
        The result of `record`, or your own pairs (w, b).
    label : str
        The curve's name in the legend. To compare training and test sets, draw both on one `ax`.

    For the other parameters, see help(plotting).

    Examples
    --------
    >>> history = [([0], 0), ([1], 0), ([1], -2)]
    >>> plot_error_rate([[-1], [1], [3], [5]], [-1, -1, 1, 1], history).lines[0].get_ydata()
    array([0.5 , 0.25, 0.  ])
    """
    x_label, numbers, entries = read_history(history)
    data = PlotData(X, y, get_recorded_model(history[-1]) or entries[-1], None)
    if not (getattr(data.model, "linear", True) or hasattr(data.model, "alpha")):
        raise ValueError("history holds only the last layer of a network. Try plot_errors.")
    data.check_labels()
    samples, rates = data.restore_columns(data.X), []
    for entry, weights in zip(history, entries):
        model = copy(get_recorded_model(entry) or data.model)
        model.w, model.b = weights
        rates.append(np.count_nonzero(model.predict(samples) != data.y) / len(data.y))
    title = title or "Error rate during training"
    if ties := describe_ties(data.model, samples, data.y):
        title += f"\nAt the end, {ties}"
    ax = ax or create_axes()
    index = len(ax.lines) % len(COLOURS)
    marker = MARKERS[index] if len(rates) <= 60 else ""
    label = escape_text(label)
    ax.plot(
        numbers, rates, color=COLOURS[index], marker=marker, label=label, clip_on=should_clip(ax)
    )
    set_limits(ax, y=(0, 1.1 * ax.dataLim.ymax or 1))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    set_labels(ax, title, x_label, "fraction misclassified")
    return add_legend(ax) if ax.get_legend_handles_labels()[1] else ax


def plot_weights(
    history: Sequence[Any], title: str = "", *, feature_names: Names = None, ax: Axes | None = None
) -> Axes:
    """Plot each weight over `history`. Of more than six weights, plot the largest six.  [A 5.1]

    Parameters
    ----------
    history : list
        The result of `record`, or your own pairs (w, b).
    feature_names : list of str, optional
        By default the weights are named w1, w2 and so on.

    For the other parameters, see help(plotting).

    Examples
    --------
    >>> history = [([0], 0), ([-3], -1), ([-2], 0)]
    >>> [(line.get_label(), line.get_ydata().tolist()) for line in plot_weights(history).lines]
    [('w1', [0.0, -3.0, -2.0]), ('b', [0.0, -1.0, 0.0])]
    """
    x_label, numbers, entries = read_history(history)
    if isinstance(history[0], Update):
        numbers = [numbers[0] - 1, *numbers]
        entries = [Weights(history[0].before.w, history[0].before.b), *entries]
    W = np.array([entry.w for entry in entries])
    if W.ndim != 2:
        raise ValueError("history has one weight vector per class. Try plot_weight_images.")
    ax = ax or create_axes()
    largest_indices = sorted(np.argsort(-np.abs(W[-1]))[:6])
    for k, colour, marker in zip(largest_indices, COLOURS, MARKERS):
        label = f"w{k + 1}"
        if feature_names is not None and k < len(feature_names) and feature_names[k] != f"x{k + 1}":
            label = escape_text(f"weight of {feature_names[k]}")
        ax.plot(numbers, W[:, k], color=colour, marker=marker, markevery=0.1, label=label)
    biases = [entry.b for entry in entries]
    if any(biases):
        ax.plot(numbers, biases, "--", color=get_foreground_colour(ax), label="b")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if not title:
        title = "Weights during training"
        if len(largest_indices) < W.shape[1]:
            title += f": the {len(largest_indices)} largest of {W.shape[1]}"
    set_labels(ax, title, x_label, "value")
    return add_legend(ax)
