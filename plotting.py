"""Show what training did: plots, and a table to check on paper.  [A 2.1, 4.3, 5.4; B 2, 4.2]

`plot_boundary` is the one to paste. The others need the package `perceptron_lab`, from which this
file also exports `table`, `record`, `animate` and more plots. Each returns its Axes. To see the
result, call `plt.show()`. To save it, call `ax.figure.savefig("name.png")`.

To plot your own result, pass the pair (w, b) as `model`, with labels of -1 and +1, or 0 and 1. Its
score of 0 predicts 1. To plot your own run, add `history.append((w.copy(), b))` to your
loop, and pass that list as `history`.

The plots share these parameters.

Parameters
----------
X, y : array-like
    The samples, one per row, and their labels.
title : str
    It replaces the default title.
feature_names : list of str, optional
    By default a data frame's columns, or x1, x2 and so on.
ax : Axes, optional
    Where to draw. By default, in a new figure. Limits that you have set on it are kept.
"""

__lazy_modules__ = ["matplotlib.axes", "matplotlib.pyplot", "matplotlib.ticker"]  # slow to load

import math

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from perceptron_lab.history import Update, record
from perceptron_lab.messages import format_columns, format_values
from perceptron_lab.pairs import AnyModel, describe_ties
from perceptron_lab.plots.animation import animate, freeze_layout
from perceptron_lab.plots.curves import plot_error_rate, plot_weights
from perceptron_lab.plots.data import Names, PlotData, get_single_hyperplane
from perceptron_lab.plots.diagrams import plot_losses, plot_update
from perceptron_lab.plots.drawing import draw_boundary, draw_samples, draw_slice, format_equation
from perceptron_lab.plots.high_dimensional import (
    compute_class_distances,
    find_principal_axis,
    plot_plane,
    plot_weight_images,
)
from perceptron_lab.plots.style import (
    COLOURS,
    add_legend,
    create_axes,
    get_foreground_colour,
    get_marker_size,
    set_labels,
    set_limits,
    should_clip,
)
from perceptron_lab.step_table import table

__all__ = [
    "COLOURS",
    "Update",
    "animate",
    "format_columns",
    "format_values",
    "freeze_layout",
    "plot_boundary",
    "plot_decision_boundary",
    "plot_decision_regions",
    "plot_error_rate",
    "plot_errors",
    "plot_losses",
    "plot_plane",
    "plot_projection",
    "plot_samples",
    "plot_update",
    "plot_weight_images",
    "plot_weights",
    "record",
    "table",
]

GRID_SIZE = 300  # points along each side of a region plot, whatever the range of the data


def plot_boundary(
    X: np.typing.ArrayLike, y: np.typing.ArrayLike, w: np.typing.ArrayLike, b: float
) -> None:
    """Plot samples X of two features, their labels y, and the line w . x + b = 0.  [A 4.3]

    To paste it, you need only `import numpy as np` and `import matplotlib.pyplot as plt`. It draws
    on the current axes: call `plt.show()` afterwards.

    >>> figure = plt.figure()
    >>> plot_boundary([[0, 0], [1, 1]], [-1, 1], w=[2, 0], b=-1)  # the vertical line x1 = 0.5
    >>> plt.gca().lines[0].get_xy1(), plt.gca().lines[0].get_slope()
    ([0.5, 0.5], inf)
    """
    X, y, w = np.asarray(X, dtype=float), np.ravel(y), np.ravel(w)
    if X.shape != (len(y), 2) or len(w) != 2:
        raise ValueError(f"X has shape {X.shape} and w {w.shape}; expected ({len(y)}, 2) and (2,).")
    for index, label in enumerate(np.unique(y)):
        samples = X[y == label]
        plt.scatter(samples[:, 0], samples[:, 1], marker="^o"[index % 2], label=f"y = {label}")
    if w.any():  # if w is 0, there is no line
        centre = X.mean(axis=0)
        point = centre - w * (w @ centre + b) / (w @ w)  # the line's nearest point to the centre
        slope = -w[0] / w[1] if w[1] != 0 else np.inf
        plt.axline(point.tolist(), slope=slope, color="black", label="w . x + b = 0")
    plt.xlabel("x1")
    plt.ylabel("x2")
    plt.legend()


def plot_samples(
    X: ArrayLike,
    y: ArrayLike,
    title: str = "",
    *,
    feature_names: Names = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the first two features of each sample, with one colour per class.  [A 4.1]

    For the parameters, see help(plotting).

    >>> [line.get_xydata().tolist() for line in plot_samples([[1, 2], [3, 4]], [-1, 1]).lines]
    [[[1.0, 2.0]], [[3.0, 4.0]]]
    """
    data = PlotData(X, y, None, feature_names)
    title = title or "Samples"
    if data.X.shape[1] > 2:
        title += f"\nThe first 2 of {data.X.shape[1]:,} features"
    return add_legend(draw_slice(data, title, ax))


def plot_decision_boundary(
    X: ArrayLike,
    y: ArrayLike,
    model: AnyModel,
    title: str = "",
    *,
    label: str = "",
    feature_names: Names = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the samples, and the decision boundary w . x + b = 0.  [A 4.3, 5.4]

    With three features or more this is only a slice, in which correct samples may look
    misclassified: see `plot_projection`. If `model.predict` does not follow one hyperplane, this
    plots its decision regions instead.

    Parameters
    ----------
    model : model or pair (w, b)
        A fitted linear model, or your own weights and bias.
    label : str
        The boundary's name in the legend. To compare two models, draw both on one `ax`.

    For the other parameters, see help(plotting).

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1]
    >>> ax = plot_decision_boundary(X, y, ([2, 1], -3))
    >>> ax.get_legend_handles_labels()[1]
    ['y = -1', 'y = 1', '2 x1 + 1 x2 - 3 = 0']
    """
    data = PlotData(X, y, model, feature_names)
    W, biases = data.get_weights()
    if len(W) != 1:
        return plot_decision_regions(X, y, model, title, feature_names=feature_names, ax=ax)
    w, b = data.slice_hyperplane(W[0], float(biases[0]))
    ax = draw_slice(data, (title or "Decision boundary") + data.describe_slice(), ax)
    equation = format_equation(w, b, data)
    draw_boundary(ax, data, w, b, f"{label}: {equation}" if label else equation)
    return add_legend(ax)


def plot_decision_regions(
    X: ArrayLike,
    y: ArrayLike,
    model: AnyModel,
    title: str = "",
    *,
    feature_names: Names = None,
    ax: Axes | None = None,
) -> Axes:
    """Colour each point of the plane by the result of `model.predict`. Any model works.  [B 4.2]

    Parameters
    ----------
    model : model or pair (w, b)
        Any object with `predict`, or your own weights and bias.

    For the other parameters, see help(plotting).

    Examples
    --------
    >>> from perceptron_lab.perceptron import Perceptron
    >>> X, y = [[0, 0, 1], [9, 9, 3]], ["near", "far"]
    >>> print(plot_decision_regions(X, y, Perceptron().fit(X, y)).get_title())
    Decision regions
    2-D slice: x3 is fixed at its mean, 2
    """
    data = PlotData(X, y, model, feature_names)
    ax = draw_slice(data, (title or "Decision regions") + data.describe_slice(), ax)
    x_values = np.linspace(*ax.get_xlim(), GRID_SIZE)
    y_values = np.linspace(*ax.get_ylim(), GRID_SIZE)
    grid = np.stack(np.meshgrid(x_values, y_values), axis=-1).reshape(-1, 2)
    means = data.X.mean(axis=0)
    predictions = []
    for block in np.array_split(grid, 1 + len(means) // 20):  # in blocks, to limit the memory
        points = np.tile(means, (len(block), 1))
        points[:, :2] = block[:, : len(means)]
        predictions.append(data.predict(points))
    regions = np.concatenate(predictions).reshape(GRID_SIZE, GRID_SIZE)
    is_unknown = ~np.any([regions == label for label in data.labels], axis=0)
    if is_unknown.mean() > 0.01:  # np.sign gives 0, but only on the boundary itself
        raise ValueError(
            f"model.predict returned {regions[is_unknown].item(0)!r}; it must return the labels of "
            f"y, {data.labels}. If it returns a score or a probability, apply a threshold."
        )
    for label, colour in zip(data.labels, COLOURS):
        is_inside = regions == label
        if is_inside.any():
            ax.contourf(x_values, y_values, is_inside, [0.5, 2], colors=colour, alpha=0.2, zorder=0)
    return add_legend(ax)


def plot_projection(
    X: ArrayLike, y: ArrayLike, model: AnyModel, title: str = "", *, ax: Axes | None = None
) -> Axes:
    """Plot a view of a linear model that is true for any number of features.  [A 5.4]

    The horizontal axis is the signed distance from the boundary, so each sample is on the side that
    the model predicts. The vertical axis is the direction of greatest remaining variance. With over
    two classes, the distance is to the nearest boundary of the sample's own class.

    Parameters
    ----------
    model : model or pair (w, b)
        A fitted linear model, or your own weights and bias.

    For the other parameters, see help(plotting).

    Examples
    --------
    >>> ax = plot_projection([[-5, 1, 0, 0], [0, 2, 0, 5]], [-1, 1], ([3, 0, 0, 4], 0))
    >>> [line.get_xdata().tolist() for line in ax.lines[:2]]
    [[-3.0], [4.0]]
    """
    data = PlotData(X, y, model, None)
    data.check_labels()
    residuals = data.X - data.X.mean(axis=0)
    W, biases = data.get_weights()
    if len(W) > 1:
        distances = compute_class_distances(data, W, biases)
        x_label = "signed distance from the boundary of the sample's own class"
        y_label = "direction of greatest variance"
        title = title or "Misclassified samples are on the left"
    else:
        w, b = get_single_hyperplane(W, biases)
        norm = math.hypot(*w) or 1
        distances = (data.X @ w + b) / norm
        residuals -= np.outer(residuals @ w / norm, w / norm)
        x_label = "signed distance from the boundary"
        y_label = "direction of greatest remaining variance"
        title = title or f"All {data.X.shape[1]:,} features, seen along the boundary"
    points = np.column_stack([distances, residuals @ find_principal_axis(residuals)])
    is_error = data.predict(data.X) != data.y

    ax = ax or create_axes()
    colour = get_foreground_colour(ax)
    draw_samples(ax, points, data)
    label = f"misclassified: {is_error.sum():,} of {len(points):,}"
    if ties := describe_ties(data.model, data.restore_columns(data.X), data.y):
        label += f". {ties}"
    size = 2 * get_marker_size(len(points))
    ax.plot(*points[is_error].T, "o", color=colour, fillstyle="none", mew=0.8, ms=size, label=label)
    ax.axvline(0, color=colour, linewidth=2, label="boundary")
    set_labels(ax, title, x_label, y_label)
    return add_legend(ax)


def plot_errors(model: AnyModel, title: str = "", *, ax: Axes | None = None) -> Axes:
    """Plot `model.errors_`, the mistakes in each epoch. At convergence it ends at 0.  [A 4.3]

    For a pocket, or for order="random_mistake", it plots `model.error_counts_` instead: the
    misclassified samples after each update. A pocket also gets its best count so far.

    Parameters
    ----------
    model : model
        A fitted model that has `errors_`.

    For the other parameters, see help(plotting).

    Examples
    --------
    >>> from perceptron_lab.perceptron import Perceptron
    >>> model = Perceptron(1, init_scale=0).fit([[1], [3]], [1, -1])
    >>> plot_errors(model).lines[0].get_ydata().tolist()
    [1, 1, 1, 0]
    """
    if len(getattr(model, "errors_", [])) == 0:
        raise ValueError("model has no errors_ to plot. Call fit(X, y) first.")
    if counts := getattr(model, "error_counts_", []):
        x_values = range(len(counts))  # the first count is from before any update
        axis_labels = "update", "misclassified samples"
    else:
        counts = model.errors_
        x_values = range(1, len(counts) + 1)
        axis_labels = "epoch", "mistakes in the epoch"
    ax = ax or create_axes()
    marker = "o" if len(counts) <= 60 else ""
    [line] = ax.plot(x_values, counts, color=COLOURS[0], marker=marker, clip_on=should_clip(ax))
    set_limits(ax, y=(0, 1.1 * max(*counts, 1)))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    set_labels(ax, title or "Mistakes during training", *axis_labels)
    if hasattr(model, "pocket_"):
        line.set(label="latest weights", linewidth=0.8)
        best_counts = np.minimum.accumulate(counts)
        ax.step(x_values, best_counts, COLOURS[1], where="post", lw=2.5, label="best so far")
        add_legend(ax)
    return ax
