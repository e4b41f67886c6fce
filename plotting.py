"""Show what training did: plots, and a table to check on paper.  [A 2.1, 4.3, 5.4; B 2, 4.2]

Every plot draws on `ax` (a new Axes by default) and returns it. To see the result, call
`plt.show()`. To save it, call `ax.figure.savefig("name.png")`.

To plot your own result, pass the pair (w, b) as `model`. To plot your own run, add
`history.append((w.copy(), b))` to your loop, and pass that list as `history`.
"""

__lazy_modules__ = [  # from Python 3.15, `table` works without loading matplotlib
    "matplotlib",
    "matplotlib.animation",
    "matplotlib.axes",
    "matplotlib.colors",
    "matplotlib.lines",
    "matplotlib.patches",
    "matplotlib.pyplot",
    "matplotlib.ticker",
]

import math
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import chain
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import font_manager, rcParams
from matplotlib.animation import FuncAnimation
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

AnyModel = Any  # ours, scikit-learn's, your own, or a pair (w, b)
Names = Sequence[str] | None

# The first six are Okabe and Ito's, which people with colour blindness can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
COLOURS += ["#999933", "#AA3355", "#888888", "#8855DD"]
MARKERS = "^osDvP<X>p"
GRID_SIZE = 300  # points along each side of a region plot, whatever the range of the data
EPSILON = 1e-15  # the relative rounding error of a few floating-point operations
CHINESE_FONTS = ["PingFang SC", "Hiragino Sans GB", "Microsoft YaHei", "SimHei", "Arial Unicode MS"]
CHINESE_FONTS += ["Noto Sans CJK SC", "Noto Sans CJK JP"]
CHINESE_FONTS += ["WenQuanYi Micro Hei", "WenQuanYi Zen Hei"]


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
        The class of perceptron.py, or one of its variants. It is trained to the end.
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
    >>> from perceptron import Perceptron
    >>> print(table(Perceptron(learning_rate=1, init_scale=0), [[2], [-1]], [1, -1]))
     pass  row     x   y  score  result  new w  new b
    start                                  (0)      0
        1    0   (2)  +1      0   right
        1    1  (-1)  -1      0   wrong    (1)     -1
        2    0   (2)  +1      1   right
        2    1  (-1)  -1     -2   right
    Passes: 2. Visits: 4. Updates: 1.
    """
    _check_trainable(model, "is_mistake", "For its table, pass a Perceptron with the same options.")
    samples, labels = model.initialise_training(X, y, **fit_options)
    paper = _PaperArithmetic(model, samples, labels, exact)
    lines: list[list[object]] = []
    visit_count = update_count = 0
    with paper:
        for segment in _iter_segments(model, samples, labels):
            paper.find_difference(segment)
            if max_visits is None:
                lines += _list_visits(paper, segment, limit=None)
            elif len(lines) < max_visits:
                lines += _list_visits(paper, segment, limit=max_visits - len(lines))
            visit_count += len(segment.rows)
            update_count += segment.after is not None
    summary = f"Passes: {model.n_iter_:,}. Visits: {visit_count:,}. Updates: {update_count:,}."
    if len(lines) < visit_count:
        summary = f"The table is cut here, after {max_visits:,} visits."
    header = ["pass", "row", "x", "y", "score", "result", "new w", "new b"]
    first_line = ["start", "", "", "", "", "", format_values(model.w0_), format_values(model.b0_)]
    return f"{format_columns([header, first_line, *lines])}\n{summary}\n{paper.difference}".rstrip()


def plot_samples(
    X: ArrayLike,
    y: ArrayLike,
    title: str = "",
    *,
    feature_names: Names = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the first two features of each sample, with one colour per class.  [A 4.1]

    Parameters
    ----------
    X, y : array-like
        The samples, one per row, and their labels.
    title : str
        It replaces the default title.
    feature_names : list of str, optional
        By default a data frame's columns, or x1, x2 and so on.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> [line.get_xydata().tolist() for line in plot_samples([[1, 2], [3, 4]], [-1, 1]).lines]
    [[[1.0, 2.0]], [[3.0, 4.0]]]
    """
    data = _PlotData(X, y, None, feature_names)
    title = title or "Samples"
    if data.X.shape[1] > 2:
        title += f"\nThe first 2 of {data.X.shape[1]:,} features"
    return _add_legend(_draw_slice(data, title, ax))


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
    X, y : array-like
        The samples, one per row, and their labels.
    model : model or pair (w, b)
        A fitted linear model, or your own weights and bias.
    title : str
        It replaces the default title.
    label : str
        The boundary's name in the legend. To compare two models, draw both on one `ax`.
    feature_names : list of str, optional
        By default a data frame's columns, or x1, x2 and so on.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1]
    >>> ax = plot_decision_boundary(X, y, ([2, 1], -3))
    >>> ax.get_legend_handles_labels()[1]
    ['y = -1', 'y = 1', '2 x1 + 1 x2 - 3 = 0']
    """
    data = _PlotData(X, y, model, feature_names)
    W, biases = data.get_weights()
    if len(W) != 1:
        return plot_decision_regions(X, y, model, title, feature_names=feature_names, ax=ax)
    w, b = data.slice_hyperplane(W[0], float(biases[0]))
    ax = _draw_slice(data, (title or "Decision boundary") + data.describe_slice(), ax)
    equation = _format_equation(w, b, data)
    _draw_boundary(ax, data, w, b, f"{label}: {equation}" if label else equation)
    return _add_legend(ax)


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
    X, y : array-like
        The samples, one per row, and their labels.
    model : model or pair (w, b)
        Any object with `predict`, or your own weights and bias.
    title : str
        It replaces the default title.
    feature_names : list of str, optional
        By default a data frame's columns, or x1, x2 and so on.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> from perceptron import Perceptron
    >>> X, y = [[0, 0, 1], [9, 9, 3]], ["near", "far"]
    >>> print(plot_decision_regions(X, y, Perceptron().fit(X, y)).get_title())
    Decision regions
    2-D slice: x3 is fixed at its mean, 2
    """
    data = _PlotData(X, y, model, feature_names)
    ax = _draw_slice(data, (title or "Decision regions") + data.describe_slice(), ax)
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
    for label, colour in zip(data.labels, COLOURS):
        is_inside = regions == label
        if is_inside.any():
            ax.contourf(x_values, y_values, is_inside, [0.5, 2], colors=colour, alpha=0.2, zorder=0)
    return _add_legend(ax)


def plot_update(
    w: ArrayLike, x: ArrayLike, y: int, eta: float = 1.0, title: str = "", *, ax: Axes | None = None
) -> Axes:
    """Plot one update, from w to w + eta * y * x, for two features and no bias.  [B 2]

    The axes have equal scales, so each weight vector is at a right angle to its boundary.

    Parameters
    ----------
    w, x : array-like
        The two weights before the update, and the sample.
    y : int
        The sample's label, +1 or -1.
    eta : float
        The learning rate.
    title : str
        It replaces the default title.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> ax = plot_update(w=[1, 2], x=[2, -2], y=1, eta=0.5)
    >>> print(*ax.get_legend_handles_labels()[1], sep="\\n")
    before: w = (1, 2), y z = -2
    after: w = (2, 1), y z = 2
    sample x = (2, -2), y = +1
    """
    w, x = np.asarray(w, dtype=float), np.asarray(x, dtype=float)
    if w.shape != (2,) or x.shape != (2,):
        raise ValueError(f"w has shape {w.shape} and x {x.shape}; expected (2,) for both.")
    if y not in (-1, 1):
        raise ValueError(f"y must be -1 or +1, not {y!r}.")
    new_w, _ = _remove_error(w + eta * y * x, EPSILON * np.abs(w))
    origin = np.zeros(2)
    ax = ax or _create_axes()
    low, high = _compute_bounds(np.array([w, new_w, x, origin]))
    padding = 0.2 * max(high - low)
    ax.set(xlim=(low[0] - 2 * padding, high[0] + 2 * padding), aspect="equal")
    ax.set(ylim=(low[1] - padding, high[1] + padding))
    turn = 1 if w[0] * new_w[1] < w[1] * new_w[0] else -1  # 1 is clockwise. Labels go outside
    for name, weights, colour, style in [("before", w, "grey", "--"), ("after", new_w, "C0", "-")]:
        margin, _ = _remove_error(y * weights @ x, EPSILON * np.abs(weights) @ np.abs(x))
        label = f"{name}: w = {format_values(weights)}, y z = {format_values(margin)}"
        [line] = ax.plot([], [], style, color=colour, label=label)
        _set_line_data(line, weights, 0)
        _draw_arrow(ax, origin, weights, colour, f"w {name}", turn if name == "after" else -turn)
    _draw_arrow(ax, w, new_w, COLOURS[1], "η y x", -turn)
    ax.plot([0, x[0]], [0, x[1]], ":", color=COLOURS[1])  # the update is parallel to this
    ax.plot(*x, "o", color=COLOURS[1], label=f"sample x = {format_values(x)}, y = {y:+}")
    _set_labels(ax, title or "One update rotates w, and with it the boundary", "x1", "x2")
    return _add_legend(ax)


def plot_losses(title: str = "", *, ax: Axes | None = None) -> Axes:
    """Plot the perceptron, hinge and logistic losses of one sample against y * z.  [B 5.2]

    Parameters
    ----------
    title : str
        It replaces the default title.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> [float(line.get_ydata()[0].round(2)) for line in plot_losses().lines]  # at y * z = -3
    [3.0, 4.0, 3.05]
    """
    m = np.linspace(-3, 3, 121)
    losses = {
        "perceptron: max(0, -yz)": np.maximum(0, -m),
        "hinge: max(0, 1 - yz)": np.maximum(0, 1 - m),
        "logistic: log(1 + exp(-yz))": np.log1p(np.exp(-m)),
    }
    ax = ax or _create_axes()
    for (label, loss), colour, style in zip(losses.items(), COLOURS, ["-", "--", ":"]):
        ax.plot(m, loss, style, color=colour, linewidth=2.5, label=label)
    _set_labels(ax, title or "The loss of one sample", "y z (negative if misclassified)", "loss")
    return _add_legend(ax)


def plot_projection(
    X: ArrayLike, y: ArrayLike, model: AnyModel, title: str = "", *, ax: Axes | None = None
) -> Axes:
    """Plot a view of a linear model that is true for any number of features.  [A 5.4]

    The horizontal axis is the signed distance from the boundary, so each sample is on the side that
    the model predicts. The vertical axis is the direction of greatest remaining variance. With over
    two classes, the distance is to the nearest boundary of the sample's own class.

    Parameters
    ----------
    X, y : array-like
        The samples, one per row, and their labels.
    model : model or pair (w, b)
        A fitted linear model, or your own weights and bias.
    title : str
        It replaces the default title.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> ax = plot_projection([[-5, 1, 0, 0], [0, 2, 0, 5]], [-1, 1], ([3, 0, 0, 4], 0))
    >>> [line.get_xdata().tolist() for line in ax.lines[:2]]
    [[-3.0], [4.0]]
    """
    data = _PlotData(X, y, model, None)
    residuals = data.X - data.X.mean(axis=0)
    W, biases = data.get_weights()
    if len(W) > 1:
        distances = _compute_class_distances(data, W, biases)
        x_label = "signed distance from the boundary of the sample's own class"
        y_label = "direction of greatest variance"
        title = title or "Misclassified samples are on the left"
    else:
        w, b = _get_single_hyperplane(W, biases)
        norm = math.hypot(*w) or 1
        distances = (data.X @ w + b) / norm
        residuals -= np.outer(residuals @ w / norm, w / norm)
        x_label = "signed distance from the boundary"
        y_label = "direction of greatest remaining variance"
        title = title or f"All {data.X.shape[1]:,} features, seen along the boundary"
    points = np.column_stack([distances, residuals @ _find_principal_axis(residuals)])
    is_error = data.predict(data.X) != data.y

    ax = ax or _create_axes()
    colour = _get_foreground_colour(ax)
    _draw_samples(ax, points, data)
    label = f"misclassified: {is_error.sum():,} of {len(points):,}"
    size = 2 * _get_marker_size(len(points))
    ax.plot(*points[is_error].T, "o", color=colour, fillstyle="none", mew=0.8, ms=size, label=label)
    ax.axvline(0, color=colour, linewidth=2, label="boundary")
    _set_labels(ax, title, x_label, y_label)
    return _add_legend(ax)


def plot_plane(
    X: ArrayLike,
    y: ArrayLike,
    model: AnyModel,
    title: str = "",
    *,
    feature_names: Names = None,
    ax: Any = None,
) -> Axes:
    """Plot three features and the decision plane.  [A 5.4]

    Parameters
    ----------
    X, y : array-like
        The samples, one per row, and their labels.
    model : model or pair (w, b)
        A fitted linear model, or your own weights and bias.
    title : str
        It replaces the default title.
    feature_names : list of str, optional
        By default a data frame's columns, or x1, x2 and so on.
    ax : Axes3D, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> plot_plane(np.eye(3), [1, 1, -1], ([1, 1, -1], 0)).get_zlabel()
    'x3'
    """
    data = _PlotData(X, y, model, feature_names)
    w, b = _get_single_hyperplane(*data.get_weights())
    if len(w) != 3:
        raise ValueError(f"X has {len(w)} features; expected 3. Try plot_projection.")
    ax = ax or plt.figure(figsize=(8, 6), layout="constrained").add_subplot(projection="3d")
    _draw_samples(ax, data.X, data)
    low, high = _compute_bounds(data.X)
    vertices = _find_box_intersections(low, high, w, b)
    if len(vertices) > 2:
        normal = w * (high - low)  # in screen proportions
        flattened_vertices = np.delete(vertices, np.abs(normal).argmax(), axis=1)
        vertices = vertices[_sort_clockwise(flattened_vertices)]
        triangles = [(0, k, k + 1) for k in range(1, len(vertices) - 1)]
        ax.plot_trisurf(*vertices.T, triangles=triangles, color="grey", alpha=0.3, shade=False)
        outline = np.vstack([vertices, vertices[0]])
        equation = _escape_text(_format_equation(w, b, data))
        ax.plot(*outline.T, color=_get_foreground_colour(ax), label=equation)
        # Look along the plane, so that both of its sides are visible.
        azimuths = np.radians([-60, -30, 30, 60, 120, 150, -150, -120])
        directions = np.column_stack([np.cos(azimuths), np.sin(azimuths), np.full(8, 0.2)])
        ax.view_init(elev=12, azim=np.degrees(azimuths[np.abs(directions @ normal).argmin()]))
    ax.locator_params(nbins=4)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), zlim=(low[2], high[2]))
    ax.set_box_aspect((1, 1, 1), zoom=0.95)
    ax.set_zlabel(_escape_text(data.feature_names[2]), **_get_font_options())
    _set_labels(ax, title or "Decision plane", *data.feature_names[:2])
    return _add_legend(ax)


def plot_weight_images(
    model: AnyModel,
    title: str = "",
    *,
    shape: tuple[int, int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the weights as one image per class, for features that are pixels.

    Parameters
    ----------
    model : model or pair (w, b)
        A fitted linear model, or your own weights and bias.
    title : str
        It replaces the default title.
    shape : (height, width), optional
        The size of an image. By default the images are square.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> plot_weight_images(([2, 0, 0, -3], 0)).images[0].get_array().tolist()
    [[2.0, 0.0], [0.0, -3.0]]
    """
    model = convert_to_model(model)
    if not hasattr(model, "coef_"):
        raise ValueError("model has no coef_; expected a fitted linear model.")
    W = np.delete(model.coef_, getattr(model, "ones_columns_", []), axis=1)
    side = math.isqrt(W.shape[1])
    height, width = shape or (side, side)
    if height * width != W.shape[1]:
        advice = "Pass a shape=(height, width) that matches."
        raise ValueError(f"model has {W.shape[1]} weights, not {height} x {width}. {advice}")
    ax = ax or _create_axes()
    limit, font = np.abs(W).max() or 1, _get_font_options()
    column_count = len(W) if len(W) <= 3 else math.ceil(math.sqrt(1.5 * len(W)))
    for index, (w, label) in enumerate(zip(W, model.classes_[-len(W) :])):
        left = 1.1 * width * (index % column_count)
        top = 1.3 * height * (index // column_count)
        extent = left, left + width, top + height, top
        pixels = w.reshape(height, width)
        image = ax.imshow(pixels, "RdBu_r", vmin=-limit, vmax=limit, extent=extent)
        ax.text(left + width / 2, top, _format_label(label), ha="center", va="bottom", **font)
    ax.set(xlim=(0, 1.1 * width * column_count), ylim=(top + height, -0.25 * height))
    ax.set_axis_off()
    ax.figure.colorbar(image, ax=ax, shrink=0.8, label="weight: red is evidence for the class")
    ax.set_title(_escape_text(title or "The weight of each pixel"), **font)
    return ax


def plot_errors(model: AnyModel, title: str = "", *, ax: Axes | None = None) -> Axes:
    """Plot `model.errors_`, the mistakes in each epoch. At convergence it ends at 0.  [A 4.3]

    For a pocket, or for order="random_mistake", it plots `model.error_counts_` instead: the
    misclassified samples after each update. A pocket also gets its best count so far.

    Parameters
    ----------
    model : model
        A fitted model that has `errors_`.
    title : str
        It replaces the default title.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> from perceptron import Perceptron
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
    ax = ax or _create_axes()
    marker = "o" if len(counts) <= 60 else ""
    [line] = ax.plot(x_values, counts, color=COLOURS[0], marker=marker, clip_on=False)
    ax.set_ylim(0, 1.1 * max(*counts, 1))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _set_labels(ax, title or "Mistakes during training", *axis_labels)
    if hasattr(model, "pocket_"):
        line.set(label="latest weights", linewidth=0.8)
        best_counts = np.minimum.accumulate(counts)
        ax.step(x_values, best_counts, COLOURS[1], where="post", lw=2.5, label="best so far")
        _add_legend(ax)
    return ax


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
    X, y : array-like
        The samples, one per row, and their labels.
    history : list
        The result of `record`, or your own pairs (w, b).
    title : str
        It replaces the default title.
    label : str
        The curve's name in the legend. To compare training and test sets, draw both on one `ax`.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> history = [([0], 0), ([1], 0), ([1], -2)]
    >>> plot_error_rate([[-1], [1], [3], [5]], [-1, -1, 1, 1], history).lines[0].get_ydata()
    array([0.5 , 0.25, 0.  ])
    """
    x_label, numbers, entries = _read_history(history)
    data = _PlotData(X, y, copy(getattr(history, "model", tuple(entries[-1]))), None)
    if not (getattr(data.model, "linear", True) or hasattr(data.model, "alpha")):
        raise ValueError("history holds only the last layer of a network. Try plot_errors.")
    if not set(data.labels) <= set(data.classes):
        raise ValueError(f"y has the labels {data.labels}; expected those of {data.classes}.")
    samples, rates = data.restore_columns(data.X), []
    for entry in entries:
        data.model.w, data.model.b = entry
        rates.append(np.count_nonzero(data.model.predict(samples) != data.y) / len(data.y))
    ax = ax or _create_axes()
    index = len(ax.lines) % len(COLOURS)
    marker = MARKERS[index] if len(rates) <= 60 else ""
    label = _escape_text(label)
    ax.plot(numbers, rates, color=COLOURS[index], marker=marker, label=label, clip_on=False)
    ax.set_ylim(0, 1.1 * ax.dataLim.ymax or 1)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _set_labels(ax, title or "Error rate during training", x_label, "fraction misclassified")
    return _add_legend(ax) if ax.get_legend_handles_labels()[1] else ax


class Update(NamedTuple):
    """One entry of the history that `record` returns.

    Attributes
    ----------
    number : int
        The number of the update, from 1.
    before, after : Step
        The weights before and after it. `after.row` is the index of its sample.

    Examples
    --------
    >>> from perceptron import Perceptron
    >>> [update] = record(Perceptron(1, init_scale=0), [[2], [-3]], [1, -1])
    >>> update.number, update.after.row, update.before.w.tolist(), update.after.w.tolist()
    (1, 1, [0.0], [3.0])
    """

    number: int
    before: Any  # a perceptron.Step, which this file does not import
    after: Any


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
    >>> from perceptron import Perceptron
    >>> history = record(Perceptron(init_scale=0), [[1], [2], [3]], [1, -1, 1])
    >>> history[-1].number, len(history) < 500
    (1999, True)
    """
    advice = "In its loop, add history.append((w.copy(), b)). The plots accept that list."
    _check_trainable(model, "steps", advice)
    history = _RecordedHistory()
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
    history.model = copy(model)
    return history


def plot_weights(
    history: Sequence[Any], title: str = "", *, feature_names: Names = None, ax: Axes | None = None
) -> Axes:
    """Plot each weight over `history`. Of more than six weights, plot the largest six.  [A 5.1]

    Parameters
    ----------
    history : list
        The result of `record`, or your own pairs (w, b).
    title : str
        It replaces the default title.
    feature_names : list of str, optional
        By default the weights are named w1, w2 and so on.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> history = [([0], 0), ([-3], -1), ([-2], 0)]
    >>> [(line.get_label(), line.get_ydata().tolist()) for line in plot_weights(history).lines]
    [('w1', [0.0, -3.0, -2.0]), ('b', [0.0, -1.0, 0.0])]
    """
    x_label, numbers, entries = _read_history(history)
    if isinstance(history[0], Update):
        numbers = [numbers[0] - 1, *numbers]
        entries = [_Weights(history[0].before.w, history[0].before.b), *entries]
    W = np.array([entry.w for entry in entries])
    if W.ndim != 2:
        raise ValueError("history has one weight vector per class. Try plot_weight_images.")
    ax = ax or _create_axes()
    largest_indices = sorted(np.argsort(-np.abs(W[-1]))[:6])
    for k, colour, marker in zip(largest_indices, COLOURS, MARKERS):
        label = f"w{k + 1}"
        if feature_names is not None and k < len(feature_names) and feature_names[k] != f"x{k + 1}":
            label = _escape_text(f"weight of {feature_names[k]}")
        ax.plot(numbers, W[:, k], color=colour, marker=marker, markevery=0.1, label=label)
    biases = [entry.b for entry in entries]
    if any(biases):
        ax.plot(numbers, biases, "--", color=_get_foreground_colour(ax), label="b")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if not title:
        title = "Weights during training"
        if len(largest_indices) < W.shape[1]:
            title += f": the {len(largest_indices)} largest of {W.shape[1]}"
    _set_labels(ax, title, x_label, "value")
    return _add_legend(ax)


def animate(
    X: ArrayLike,
    y: ArrayLike,
    model: AnyModel = None,
    history: Sequence[Any] | None = None,
    *,
    feature_names: Names = None,
    ax: Axes | None = None,
) -> FuncAnimation:
    """Animate at most 20 updates of `history`: circle the mistake, then move the boundary.

    Save the result with `.save("learning.gif")`. As the last line of a notebook cell, it plays.

    Parameters
    ----------
    X, y : array-like
        The samples, one per row, and their labels.
    model : model, optional
        The model that `record` trained. You may omit it: `animate(X, y, history)`.
    history : list
        The result of `record`, or your own pairs (w, b). Pairs show only the boundary.
    feature_names : list of str, optional
        By default a data frame's columns, or x1, x2 and so on.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Examples
    --------
    >>> from perceptron import Perceptron
    >>> X, y, model = [[2, 1], [-1, -2]], [1, -1], Perceptron(1, init_scale=0)
    >>> animation = animate(X, y, model, record(model, X, y))
    >>> animation.to_jshtml().count("data:image/png")  # the mistake, the update, and the end
    3
    """
    if history is None:
        model, history = None, model
    if hasattr(getattr(history, "model", model), "alpha"):
        raise ValueError("model is in the dual form, whose steps hold no w. Use a Perceptron.")
    _, _, entries = _read_history(history)
    if model is None:
        model = getattr(history, "model", tuple(entries[-1]))
    data = _PlotData(X, y, model, feature_names)
    frames = _list_frames(data, history, entries)
    is_new_figure = ax is None
    ax = _draw_slice(data, "Update" + data.describe_slice(), ax)
    line, shading = _draw_boundary(ax, data, frames[0].w, frames[0].b, "boundary")
    colour = _get_foreground_colour(ax)
    label = "sample of this update" if any(frame.circled_rows for frame in frames) else ""
    [circle] = ax.plot([], [], "o", color=colour, ms=18, fillstyle="none", mew=2, label=label)
    figure: Any = _add_legend(ax).get_figure(root=True)
    if is_new_figure:
        freeze_layout(figure)

    def draw_frame(index: int) -> list[Line2D]:
        frame = frames[index]
        ax.title.set_text(_escape_text(frame.title + data.describe_slice()))
        circle.set_data(*data.get_plane_coordinates()[frame.circled_rows].T)
        _set_line_data(line, frame.w, frame.b)
        if shading:
            _set_shading_data(shading, line, frame.w, frame.b)
        return [line, circle]

    animation: Any = FuncAnimation(figure, draw_frame, len(frames), interval=700)
    animation._repr_html_ = animation.to_jshtml  # a notebook calls this to display an object
    if is_new_figure and "inline" in plt.get_backend():
        plt.close(figure)  # or the notebook would show a static figure as well
    return animation


# The rest is shared by the table and the plots above.


def freeze_layout(figure: Any) -> None:
    """Lay `figure` out once, so that its axes do not move between the frames of an animation."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")


def convert_to_model(model: AnyModel, y: ArrayLike = ()) -> AnyModel:
    """Return a pair (w, b) as a model that predicts the labels of y. Any model is returned as is.

    As in `train`, the larger label is positive, and so is a score of 0.

    >>> convert_to_model(([1], -2), y=[0, 1]).predict(np.array([[1], [2], [3]])).tolist()
    [0, 1, 1]
    """
    if hasattr(model, "w") or not isinstance(model, tuple | list | np.ndarray):
        return model
    w, b = _read_pair(model, "model")
    labels, class_count = np.unique(y).tolist(), len(w) if w.ndim == 2 else 2
    usual_classes = [[-1, 1], [0, 1]] if w.ndim == 1 else [list(range(class_count))]
    for classes in [labels, *usual_classes]:
        if len(classes) == class_count and set(labels) <= set(classes):
            return _LinearModel(w, b, np.array(classes))
    raise ValueError(f"y has the labels {labels[:10]}; expected {class_count} for this w and b.")


def drop_negligible_weights(
    w: np.ndarray, b: float, X: np.ndarray, eta: float = 0
) -> tuple[np.ndarray, float]:
    """Return w and b to print: 0 replaces what is rounding error beside the others, or beside eta.

    >>> drop_negligible_weights(np.array([0.5, 1e-17]), 1e-17, X=np.ones((1, 2)))
    (array([0.5, 0. ]), 0.0)
    """
    weights, sizes = np.append(w, b), np.append(np.abs(X).max(axis=0), 1)
    is_negligible = sizes > 0
    for scaled in (weights * sizes, weights / np.where(sizes, sizes, 1)):  # in scores and updates
        is_negligible &= np.abs(scaled) < 1e-12 * np.abs(scaled).max()
    weights = np.where(is_negligible | (np.abs(weights) < 1e-12 * eta * sizes), 0, weights)
    return weights[:-1], float(weights[-1])


def format_values(values: Any, max_count: int = 6) -> str:
    """Return a number, a vector or a matrix as text.

    Parameters
    ----------
    values : float or array-like
        What to format, with six significant digits.
    max_count : int
        The maximum number of entries along each axis.

    Examples
    --------
    >>> format_values(-0.0), format_values([1.0, 0.25, 3.0], max_count=2), format_values([[1, 2]])
    ('0', '(1, 0.25, ...)', '((1, 2))')
    """
    if isinstance(values, float) or np.ndim(values) == 0:
        return f"{values + 0:.6g}"
    entries = [format_values(value, max_count) for value in values[:max_count]]
    if len(values) > max_count:
        entries.append("...")
    return f"({', '.join(entries)})"


def format_columns(rows: Sequence[Sequence[object]]) -> str:
    """Return `rows` as text, with each column aligned to the right.

    Parameters
    ----------
    rows : list of lists
        The cells of each line.

    Examples
    --------
    >>> print(format_columns([["a", 1], ["bcd", 20]]))
      a   1
    bcd  20
    """
    texts = [[escape_control_characters(str(cell)) for cell in row] for row in rows]
    column_widths = [max(map(_measure_width, column)) for column in zip(*texts)]
    lines = []
    for row in texts:
        cells = []
        for text, width in zip(row, column_widths):
            cells.append(" " * (width - _measure_width(text)) + text)
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def escape_control_characters(text: str) -> str:
    r"""Return `text` with each character that a terminal would obey written as an escape.

    >>> print(escape_control_characters("\x1b[2J猫"))
    \x1b[2J猫
    """
    pattern = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"  # controls, and text direction
    return re.sub(pattern, lambda match: ascii(match[0])[1:-1], text)


def _measure_width(text: str) -> int:
    """Return the terminal columns that `text` takes. A Chinese character takes two."""
    if text.isascii():
        return len(text)
    spacing_characters = [c for c in text if unicodedata.category(c) != "Mn"]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing_characters)


def _check_trainable(model: AnyModel, method_name: str, advice: str) -> None:
    if not hasattr(model, method_name):
        raise ValueError(
            f"model has no method {method_name}, which the Perceptron of perceptron.py and its "
            f"variants have. {advice}"
        )


class _Weights(NamedTuple):
    w: np.ndarray
    b: Any  # one number, or one per class


class _Segment(NamedTuple):
    """Consecutive visits of one epoch. If the last made an update, `after` holds the result."""

    epoch: int
    rows: Sequence[int]
    before: _Weights
    after: _Weights | None = None
    is_batch: bool = False


def _iter_segments(model: AnyModel, X: np.ndarray, y: np.ndarray) -> Iterator[_Segment]:
    """Train, and reconstruct the visits from `learn`, which yields only the rows of the updates."""
    weights = _Weights(model.w.copy(), copy(model.b))
    rows: Sequence[int] = []  # in the order of the current epoch
    positions = np.arange(len(X))  # of each row in that order
    epoch, start = -1, 0
    for row in chain(model.learn(X, y, model.max_iter), [None]):
        if model.n_iter_ - 1 > epoch:
            yield _Segment(epoch, rows[start:], weights)
            epoch, start, rows = epoch + 1, 0, range(len(X))
            if model.order == "shuffle":
                rows = model.permutation_.data
                positions[model.permutation_] = np.arange(len(X))
            elif model.order == "random_mistake" and row is not None:
                rows, positions[row] = [row], 0
        if row is not None:
            stop = positions.item(row) + 1  # a batch has the row -1, the last
            new_weights = _Weights(model.w.copy(), copy(model.b))
            yield _Segment(epoch, rows[start:stop], weights, new_weights, row == -1)
            weights, start = new_weights, stop
    yield _Segment(epoch, rows[start:], weights)


def _list_visits(paper: "_PaperArithmetic", segment: _Segment, limit: int | None) -> list[Any]:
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
        label = model.classes_[y] if model.is_multiclass else f"{y:+g}"
        result = "wrong" if is_mistake else "right"
        x_text, z_text = format_values(paper.X[row]), format_values(z)
        lines.append([segment.epoch + 1, row, x_text, label, z_text, result, *new_weights])
    return lines


def _remove_error(values: Any, errors: Any) -> tuple[Any, Any]:
    """Replace each value that is within its rounding error of a short decimal with that decimal.

    Return the values, and their remaining errors.

    >>> _remove_error(np.array([0.1 + 0.2 - 0.3, 1e-9, 1 / 3]), 1e-15)[0].tolist()
    [0.0, 1e-09, 0.3333333333333333]
    """
    results = []
    for value, error in np.broadcast(values, errors):
        if 0 < error < math.inf:  # a short decimal ends four digits above the error
            rounded = round(float(value), -4 - math.ceil(math.log10(error)))
            if abs(rounded - value) <= error:
                value, error = rounded, EPSILON * abs(rounded)
        results.append((value, error))
    return tuple(np.array(results).T.reshape(2, *np.shape(values)))


class _PaperArithmetic:
    """In a `with` block, this makes a model decide each near tie as decimal arithmetic does.

    The weights stay those of floating point, so one run also shows where the two first differ.
    """

    def __init__(self, model: AnyModel, X: np.ndarray, y: np.ndarray, is_exact: bool) -> None:
        self.model, self.X, self.y = model, X, y
        self.is_exact = is_exact and getattr(model, "kernel", "") != "rbf"  # exp gives no decimals
        self.is_dual, self.float_scores = hasattr(model, "alpha"), model.scores
        sizes = 1 if self.is_dual else np.maximum(X.max(axis=0), -X.min(axis=0))
        self.w_scale = np.abs(model.w) + model.learning_rate * sizes
        self.b_scale = np.abs(model.b) + model.learning_rate * model.fit_bias
        # Only a score this close to a tie needs the slow path.
        score_sizes = self.w_scale * sizes
        if self.is_dual:
            largest = np.abs(X).max(axis=0, keepdims=True)
            score_sizes = score_sizes * model.kernel_(largest, largest).item()
        self.tolerance = 1e-8 * float(np.sum(score_sizes) + np.sum(self.b_scale))
        self.margin = model.margin or 0
        self.has_edited_rule = model.is_edited("is_positive", "is_mistake")
        self.corrections: dict[tuple[bytes, bytes], Any] = {}  # a score, and its exact value
        self.difference = ""

    def __enter__(self) -> None:
        self.instance_scores = vars(self.model).get("scores")
        if self.is_exact:
            self.model.scores = self.compute_scores

    def __exit__(self, *_: object) -> None:
        model = self.model
        if not self.is_exact:
            return
        del model.scores
        if self.instance_scores:
            model.scores = self.instance_scores
        (model.w, model.b), errors = self.round_weights(_Weights(model.w, model.b))
        if model.converged_ and model.count_errors(self.X, self.y):
            # `predict` uses floating point. Move b by a rounding error, so that it agrees on a tie.
            sign = 1 if model.tie == "positive" else -1
            direction = -np.arange(len(model.w)) if model.is_multiclass else sign
            max_error = float(self.compute_error_bound(self.X, errors).max())
            model.b += model.fit_bias * direction * max_error
            model.converged_ = model.count_errors(self.X, self.y) == 0

    def compute_scores(self, X: np.ndarray, weights: _Weights | None = None) -> Any:
        """Replaces `model.scores`. X is one sample or many. `weights` replace the latest ones."""
        z = self.compute_float_scores(X, weights) if weights else self.float_scores(X)
        rows = self.find_near_ties(z) if self.is_exact else []
        if weights and self.is_exact and self.model.is_multiclass:  # all its scores are listed
            rows = np.union1d(rows, ((z != 0) & (np.abs(z) < self.tolerance)).nonzero()[0])
        if len(rows) == 0:
            return z
        weights = weights or _Weights(self.model.w, self.model.b)
        samples, scores = (X[None], np.array([z])) if X.ndim == 1 else (X, z)
        exact_weights, errors = self.round_weights(weights)
        exact_scores, _ = _remove_error(
            self.compute_float_scores(samples[rows], exact_weights),
            self.compute_error_bound(samples[rows], errors),
        )
        if not self.difference:
            for x, *pair in zip(samples[rows], scores[rows], exact_scores):
                self.corrections[x.tobytes(), np.append(*weights).tobytes()] = pair
        scores[rows] = exact_scores
        return scores[0] if X.ndim == 1 else scores

    def find_near_ties(self, z: Any) -> Any:
        """Return the indices of the samples whose decision a rounding error could change."""
        if isinstance(z, float):  # NumPy is slow for one number
            size = abs(float(z))
            # An edited rule may compare z with any round number.
            threshold = float(f"{size:.3g}") if self.has_edited_rule else 0
            for gap in (size, size - self.margin, size - threshold):
                if 0 < abs(gap) < self.tolerance:
                    return [0]
            return []
        if self.has_edited_rule:
            return np.arange(len(np.atleast_2d(z)) if self.model.is_multiclass else len(z))
        gaps = np.abs(z)
        if self.model.is_multiclass:
            z = np.sort(np.atleast_2d(z))
            gaps = z[:, -1] - z[:, -2]
        elif self.margin:
            gaps = np.minimum(gaps, np.abs(gaps - self.margin))
        rows = (gaps < self.tolerance).nonzero()[0]
        return rows[gaps[rows] > 0] if len(rows) else rows

    def compute_float_scores(self, X: np.ndarray, weights: _Weights) -> Any:
        latest_weights = self.model.w, self.model.b
        self.model.w, self.model.b = weights
        try:
            return self.float_scores(X)
        finally:
            self.model.w, self.model.b = latest_weights

    def round_weights(self, weights: _Weights) -> tuple[_Weights, _Weights]:
        """Return the weights as decimals, where they are such, and the error that remains."""
        relative_error = EPSILON * (1 + sum(self.model.errors_))  # each update adds to it
        w, w_error = _remove_error(weights.w, relative_error * (abs(weights.w) + self.w_scale))
        b, b_error = _remove_error(weights.b, relative_error * (abs(weights.b) + self.b_scale))
        return _Weights(w, b if b.ndim else float(b)), _Weights(w_error, b_error)

    def compute_error_bound(self, X: np.ndarray, errors: _Weights) -> Any:
        """Return the most rounding error that each score can have."""
        sizes = np.abs(X)
        if self.is_dual:
            sizes = self.model.kernel_(sizes, np.abs(self.model.samples_))
        return sizes @ errors.w.T + errors.b

    def find_difference(self, segment: _Segment) -> None:
        """Describe the first visit that floating point decides differently."""
        if not self.corrections:
            return
        model = copy(self.model)  # an edited is_mistake may count its calls
        weights_key = np.append(*segment.before).tobytes()
        for row in range(len(self.X)) if model.order == "random_mistake" else segment.rows:
            key = self.X[row].tobytes(), weights_key
            if key in self.corrections and segment.rows and not self.difference:
                y, scores = self.y.item(row), self.corrections[key]
                decisions = {(bool(model.is_mistake(y, copy(z))), np.argmax(z)) for z in scores}
                if len(decisions) > 1:
                    self.difference = (
                        f"Floating point decides pass {segment.epoch + 1}, row {row} differently, "
                        "as your program may. To list that run, pass exact=False."
                    )
        if segment.after:
            self.corrections.clear()


class _RecordedHistory(list[Update]):
    model: AnyModel  # its classes and its rule for ties give the weights their meaning


class _LinearModel:
    """A pair (w, b) as a model. With one row of w per class, the first highest score wins."""

    def __init__(self, w: np.ndarray, b: Any, classes: np.ndarray) -> None:
        self.w, self.b, self.classes_ = w, b, classes
        self.coef_, self.intercept_ = np.atleast_2d(w), np.atleast_1d(b)

    def predict(self, X: ArrayLike) -> np.ndarray:
        if np.shape(X)[-1] != self.w.shape[-1]:
            raise ValueError(f"X has {np.shape(X)[-1]} features, but w has shape {self.w.shape}.")
        z = np.asarray(X) @ self.w.T + self.b
        return self.classes_.take(z >= 0 if self.w.ndim == 1 else z.argmax(axis=-1))


def _read_pair(pair: Any, name: str) -> _Weights:
    """Return (w, b) as floats. Errors call the parameter `name`."""
    if isinstance(pair, np.ndarray) or (isinstance(pair, Sequence) and all(map(np.isscalar, pair))):
        raise ValueError(
            f"{name} is one vector v; expected a pair (w, b). If the bias is first, pass "
            "(v[1:], v[0]). If it is last, pass (v[:-1], v[-1]). If there is none, pass (v, 0)."
        )
    if not isinstance(pair, Sequence) or len(pair) != 2:
        raise ValueError(f"{name} is {pair!r:.60}; expected a pair (w, b).")
    w, b = np.asarray(pair[0], dtype=float), np.asarray(pair[1], dtype=float)
    if not (np.isfinite(w).all() and np.isfinite(b).all()):
        raise ValueError(f"{name} contains NaN or infinity; expected a finite w and b.")
    if b.size == 1 and w.size in (*w.shape, 1):  # w may be a row or a column
        return _Weights(w.ravel(), b.item())
    if w.ndim != 2 or b.shape != (len(w),):
        expected = "a vector and a number, or one of each per class"
        raise ValueError(f"In {name}, w has shape {w.shape} and b {b.shape}; expected {expected}.")
    return _Weights(w, b)


def _read_history(history: Sequence[Any]) -> tuple[str, list[int], list[_Weights]]:
    """Return what the entries of `history` count, their numbers, and their weights."""
    if not isinstance(history, Sequence):
        raise ValueError(f"history is a {type(history).__name__}; expected a list of pairs (w, b).")
    if not history:
        raise ValueError("history is empty: training made no update. Try zero initial weights.")
    if isinstance(history[0], Update):
        entries = [_Weights(update.after.w, update.after.b) for update in history]
        return "update", [update.number for update in history], entries
    pairs = [(entry.w, entry.b) if hasattr(entry, "w") else entry for entry in history]
    entries = [_read_pair(pair, f"history[{index}]") for index, pair in enumerate(pairs)]
    if len({entry.w.shape for entry in entries}) > 1:
        raise ValueError("The entries of history have w of different shapes; expected one shape.")
    for name, first, last in zip("wb", pairs[0], pairs[-1]):
        is_shared = first is last or np.shares_memory(first, last)
        if len(pairs) > 1 and is_shared and not isinstance(first, tuple) and not np.isscalar(first):
            raise ValueError(
                f"The entries of history share one array {name}, so they hold only its last value. "
                f"Append {name}.copy(), as in history.append((w.copy(), b))."
            )
    return "entry of history", list(range(1, len(entries) + 1)), entries


def _convert_to_dense(X: Any) -> np.ndarray:
    return np.asarray(X.toarray() if hasattr(X, "toarray") else X, dtype=float)


class _PlotData:
    """The samples to plot, and the model's view of them. A column of ones is not plotted."""

    def __init__(self, X: Any, y: ArrayLike, model: AnyModel, feature_names: Names) -> None:
        self.frame_type = type(X)
        self.columns = list(getattr(X, "columns", []))
        samples, self.y = _convert_to_dense(X), np.ravel(y)
        if samples.ndim != 2 or samples.size == 0:
            raise ValueError(f"X has shape {samples.shape}; expected samples by features.")
        if len(samples) != len(self.y):
            raise ValueError(f"X has {len(samples)} samples, but y has {len(self.y)} labels.")
        if not np.isfinite(samples).all():
            raise ValueError("X contains NaN or infinity; expected finite numbers.")
        self.model = model = convert_to_model(model, self.y)
        names = self.columns if feature_names is None else list(feature_names)
        fitted_columns = getattr(model, "columns_", None) or getattr(model, "feature_names_in_", [])
        fitted_columns = list(fitted_columns)

        ones_columns = getattr(model, "ones_columns_", [])
        if ones_columns and samples.shape[1] + len(ones_columns) == model.n_features_in_:
            # As in article A, X is given without the column of ones that training had.
            fitted_columns = [c for j, c in enumerate(fitted_columns) if j not in ones_columns]
        else:
            ones_columns = np.flatnonzero((samples == 1).all(axis=0)).tolist()
            if samples.shape[1] - len(ones_columns) < 2:
                ones_columns = []
            if len(names) == samples.shape[1]:
                names = [name for j, name in enumerate(names) if j not in ones_columns]
            if ones_columns:
                samples = np.delete(samples, ones_columns, axis=1)
        if self.columns and fitted_columns and self.columns != fitted_columns:
            expected = f"in order, {fitted_columns}"
            raise ValueError(f"X has the columns {self.columns}; expected, {expected}.")
        self.X, feature_count = samples, samples.shape[1]
        self.is_plotted = np.ones(feature_count + len(ones_columns), bool)
        self.is_plotted[ones_columns] = False

        self.feature_names = list(map(str, names)) or [f"x{k + 1}" for k in range(feature_count)]
        if len(self.feature_names) < feature_count:
            raise ValueError(f"X has {feature_count} features, but feature_names has {len(names)}.")
        self.labels = np.unique(self.y).tolist()
        self.classes = np.asarray(getattr(model, "classes_", self.labels)).tolist()
        if set(self.labels) < set(self.classes):  # so that a class always has the same colour
            self.labels = sorted(self.classes)

    def restore_columns(self, points: np.ndarray) -> np.ndarray:
        """Return `points` with the columns of ones that the model expects."""
        samples = np.ones((len(points), len(self.is_plotted)))
        samples[:, self.is_plotted] = points
        return samples

    def predict(self, points: np.ndarray) -> np.ndarray:
        samples: Any = self.restore_columns(points)
        if self.columns and hasattr(self.model, "feature_names_in_"):  # scikit-learn expects names
            samples = self.frame_type(dict(zip(self.columns, samples.T)))
        with suppress(ValueError, TypeError):
            predictions = np.ravel(self.model.predict(samples))
            if len(predictions) == len(samples):
                return predictions
        return np.ravel([self.model.predict(x) for x in np.asarray(samples)])  # one at a time

    def get_weights(self, step: Any = None) -> tuple[np.ndarray, np.ndarray]:
        """Return a row of weights and a bias per hyperplane of the model or `step`, if any."""
        no_weights = np.zeros((0, 0)), np.zeros(0)
        source = self.model if step is None else step
        if hasattr(source, "coef_"):
            W, b = np.atleast_2d(source.coef_), source.intercept_
        elif getattr(source, "w", None) is not None and getattr(source, "linear", True):
            W, b = np.atleast_2d(np.squeeze(source.w)), getattr(source, "b", None)
        else:
            return no_weights
        if W.shape[1] != len(self.is_plotted):
            raise ValueError(
                f"X has {len(self.is_plotted)} features, but the model has {W.shape[1]} weights. "
                "Pass all the columns of X. If one weight is the bias, add its column of ones."
            )
        if b is None and self.is_plotted.all():  # its bias may have another name, so do not guess
            return no_weights
        b = np.ravel(0 if b is None else b) + W[:, ~self.is_plotted].sum(axis=1)
        W = W[:, self.is_plotted].astype(float)
        if hasattr(source, "predict") and not self.matches_predictions(W, b):
            return no_weights
        return W, b

    def matches_predictions(self, W: np.ndarray, b: np.ndarray) -> bool:
        """Compare W and b with `predict`: on the samples, and close to a single hyperplane."""
        points = self.X
        if len(W) == 1:
            if W.any():
                z = points @ W[0] + b
                stride = 1 + len(points) // 20
                for side in (-1e-4, 1e-4):
                    offsets = (z[::stride] + side * np.abs(z).max()) / np.sum(W**2)
                    points = np.vstack([points, self.X[::stride] - np.outer(offsets, W[0])])
            W, b = np.vstack([0 * W, W]), np.append(0, b)  # the negative class scores 0
        scores = points @ W.T + b
        second_best, best = np.sort(scores, axis=1)[:, -2:].T
        is_tie = best - second_best <= 1e-9 * np.abs(scores).max()
        expected = np.take(self.classes, scores.argmax(axis=1), mode="clip")
        return bool((self.predict(points) == expected)[~is_tie].all())

    def slice_hyperplane(self, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
        """Return the line in the first two features, with the others at their means."""
        return w[:2], b + self.X[:, 2:].mean(axis=0) @ w[2:]

    def describe_slice(self) -> str:
        feature_count = self.X.shape[1]
        if feature_count == 3:
            name, mean = self.feature_names[2], self.X[:, 2].mean()
            return f"\n2-D slice: {name} is fixed at its mean, {mean:.3g}"
        if feature_count > 3:
            return f"\n2-D slice: the other {feature_count - 2} features are fixed at their means"
        return ""

    def get_plane_coordinates(self) -> np.ndarray:
        """Return the first two features. A single feature is plotted at height 0."""
        return self.X[:, :2] if self.X.shape[1] > 1 else np.pad(self.X, [(0, 0), (0, 1)])


def _get_single_hyperplane(W: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, float]:
    if len(W) != 1:
        expected = "a fitted model whose predict follows one hyperplane, w . x + b = 0"
        raise ValueError(f"model must be {expected}. Try plot_decision_regions.")
    return W[0], float(b[0])


class _Frame(NamedTuple):
    title: str
    w: np.ndarray
    b: float
    circled_rows: list[int]


def _list_frames(data: _PlotData, history: Sequence[Any], entries: list[_Weights]) -> list[_Frame]:
    def create_frame(title: str, step: Any, circled_rows: list[int]) -> _Frame:
        w, b = data.slice_hyperplane(*_get_single_hyperplane(*data.get_weights(step)))
        return _Frame(title, w, b, circled_rows)

    indices = list(range(len(history)))
    if len(history) > 20:
        indices[8:] = np.linspace(8, len(history) - 1, 12, dtype=int).tolist()
    if not isinstance(history[0], Update):
        return [create_frame(f"Entry {k + 1} of {len(history)}", entries[k], []) for k in indices]
    update_count = history[-1].number
    mistake = "is misclassified"
    if getattr(data.model, "margin", None) is not None:
        mistake = "has y z ≤ margin"
    frames = []
    for number, before, after in (history[index] for index in indices):
        prefix = f"Update {number} of {update_count}"
        rows = [after.row] if after.row >= 0 else []  # -1 means all rows at once
        if rows:
            frames.append(create_frame(f"{prefix}: row {after.row} {mistake}", before, rows))
        frames.append(create_frame(f"{prefix}: the boundary moves", after, rows))
    outcome = "Stopped"
    if hasattr(data.model, "converged_"):
        outcome = "Converged" if data.model.converged_ else "Stopped, not converged,"
    return [*frames, create_frame(f"{outcome} after update {update_count}", None, [])]


def _compute_class_distances(data: _PlotData, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return each sample's signed distance from the nearest boundary of its own class."""
    if len(W) != len(data.classes) or not set(data.labels) <= set(data.classes):
        raise ValueError(f"y has the labels {data.labels}; expected weights for each class.")
    distances, scores = np.zeros(len(data.y)), data.X @ W.T + b
    for k, label in enumerate(data.classes):
        is_member = data.y == label
        differences = np.delete(scores[is_member, k, None] - scores[is_member], k, axis=1)
        norms = np.linalg.norm(np.delete(W[k] - W, k, axis=0), axis=1)
        distances[is_member] = (differences / np.where(norms > 0, norms, 1)).min(axis=1)
    return distances


def _find_principal_axis(X: np.ndarray) -> np.ndarray:
    """Return the direction of greatest variance of the centred X. A huge X is subsampled."""
    if min(X.shape) > 1000:
        X = X[:: math.ceil(len(X) / 1000)]
    if len(X) > X.shape[1]:
        X = X.T @ X  # this has the same axes, and is smaller
    axis = np.linalg.svd(X, full_matrices=False).Vh[0]
    return axis * np.sign(axis[np.abs(axis).argmax()])


def _compute_bounds(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the low and high corners of a padded box around X."""
    low, high = X.min(axis=0), X.max(axis=0)
    is_constant = high - low <= 1e-14 * np.abs(low)  # up to rounding
    padding = np.where(is_constant, 1 + 0.1 * np.abs(low), 0.1 * (high - low))
    return low - padding, high + padding


def _find_box_intersections(
    low: np.ndarray, high: np.ndarray, w: np.ndarray, b: float
) -> np.ndarray:
    """Return where w . x + b = 0 meets the edges of a box. A slope fails on a vertical line."""
    points = []
    for corner in np.ndindex(*[2] * len(low)):
        for k in np.flatnonzero(np.logical_not(corner)):  # the edges that go up from this corner
            x = np.where(corner, high, low)
            z, z_change = w @ x + b, w[k] * (high[k] - low[k])
            if (z >= 0) != (z + z_change >= 0):
                x[k] -= z / w[k]
                points.append(x)
    return np.reshape(points, (-1, len(low)))


def _sort_clockwise(points: np.ndarray) -> np.ndarray:
    """Return the indices of 2-D `points` in clockwise order."""
    return np.argsort(np.arctan2(*(points - points.mean(axis=0)).T))


def _draw_boundary(
    ax: Axes, data: _PlotData, w: np.ndarray, b: float, label: str
) -> tuple[Line2D, Polygon | None]:
    """Draw a boundary, and shade its positive side. Several get different styles, unshaded."""
    index = sum(line.get_gid() == "boundary" for line in ax.lines)
    for patch in list(ax.patches):
        if patch.get_gid() == "shading":
            patch.remove()
    colour = [_get_foreground_colour(ax), *COLOURS[2:]][index % 9]
    style = ["-", "--", ":", "-."][index % 4]
    [line] = ax.plot([], [], style, color=colour, lw=2, label=_escape_text(label), gid="boundary")
    _set_line_data(line, w, b)
    if index > 0:
        return line, None
    colour = dict(zip(data.labels, COLOURS)).get(data.classes[-1], "grey")
    [shading] = ax.fill([0], [0], color=colour, alpha=0.12, linewidth=0, zorder=0, gid="shading")
    _set_shading_data(shading, line, w, b)
    return line, shading


def _set_line_data(line: Any, w: np.ndarray, b: float) -> None:
    low, high = np.transpose([line.axes.get_xlim(), line.axes.get_ylim()])
    line.set_data(*_find_box_intersections(low, high, np.append(w, 0)[:2], b).T)


def _set_shading_data(shading: Polygon, line: Any, w: np.ndarray, b: float) -> None:
    corners = np.array([(x, y) for x in line.axes.get_xlim() for y in line.axes.get_ylim()])
    is_positive = corners[:, : len(w)] @ w + b >= 0
    vertices = np.vstack([line.get_xydata(), corners[is_positive]])
    shading.set_visible(len(vertices) > 0)
    if len(vertices):
        shading.set_xy(vertices[_sort_clockwise(vertices)])


def _draw_arrow(
    ax: Axes, start: np.ndarray, end: np.ndarray, colour: str, text: str, side: int
) -> None:
    """Draw an arrow, with `text` on its right (side=1) or left (side=-1)."""
    style = {"arrowstyle": "-|>", "color": colour, "linewidth": 2.5, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", (end[0], end[1]), (start[0], start[1]), arrowprops=style)
    angle = math.atan2(*(end - start)[::-1])
    offset = 9 * side * math.sin(angle), -9 * side * math.cos(angle)  # at a right angle
    x, y = 0.3 * start + 0.7 * end
    alignment = "left" if offset[0] > 0 else "right"
    ax.annotate(text, (x, y), offset, textcoords="offset points", color=colour, ha=alignment)


def _draw_samples(ax: Axes, points: np.ndarray, data: _PlotData) -> None:
    if len(data.labels) > len(COLOURS):
        raise ValueError(f"y has {len(data.labels)} classes; a plot has {len(COLOURS)} at most.")
    existing_labels = ax.get_legend_handles_labels()[1]
    size = _get_marker_size(len(points))
    for label, colour, marker in zip(data.labels, COLOURS, MARKERS):
        name = "" if _format_label(label) in existing_labels else _format_label(label)
        coordinates = points[data.y == label].T
        ax.plot(*coordinates, marker, color=colour, label=name, ms=size, mew=0, alpha=0.85)


def _draw_slice(data: _PlotData, title: str, ax: Axes | None) -> Axes:
    """Draw the first two features. What is already on `ax` stays visible."""
    ax = ax or _create_axes()
    points = data.get_plane_coordinates()
    low, high = _compute_bounds(points)
    if np.isfinite(ax.dataLim.get_points()).all():
        previous_low, previous_high = np.transpose([ax.get_xlim(), ax.get_ylim()])
        low, high = np.minimum(low, previous_low), np.maximum(high, previous_high)
    _draw_samples(ax, points, data)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    y_label = ""
    if data.X.shape[1] == 1:
        ax.set_yticks([])
    else:
        y_label = data.feature_names[1]
    _set_labels(ax, title, data.feature_names[0], y_label)
    return ax


def _format_equation(w: np.ndarray, b: float, data: _PlotData) -> str:
    w, b = drop_negligible_weights(w, b, data.X[:, : len(w)])
    if not w.any():
        return "no boundary: w is 0"
    text = ""
    for weight, name in zip([*w, b], [*data.feature_names[: len(w)], "= 0"]):
        operator = " " if re.fullmatch(r"x\d*|= 0", name) else " × "
        if text:
            text += " - " if weight < 0 else " + "
            weight = abs(weight)
        text += f"{weight:.3g}{operator}{name}"
    return textwrap.fill(text, 70)


def _format_label(label: object) -> str:
    return _escape_text(f"y = {label:g}" if isinstance(label, float) else f"y = {label}")


def _escape_text(text: str) -> str:
    """Return `text` such that matplotlib does not parse it as a formula."""
    return text.replace("$", r"\$") if rcParams["text.parse_math"] else text


def _get_marker_size(sample_count: int) -> float:
    return float(np.clip(100 / math.sqrt(sample_count), 1.5, 7))


def _get_foreground_colour(ax: Axes) -> str:
    """Return black, or white on a dark background."""
    red, green, blue, opacity = to_rgba(ax.get_facecolor())
    return "white" if opacity > 0.5 and red + green + blue < 1.2 else "black"


def _get_font_options(size: int = 13) -> dict[str, Any]:
    """Return the options of a Text, with any installed Chinese font as a fallback."""
    installed_fonts = font_manager.get_font_names()
    fallbacks = [font for font in CHINESE_FONTS if font in installed_fonts]
    return {"usetex": False, "fontfamily": rcParams["font.family"] + fallbacks, "fontsize": size}


def _create_axes() -> Axes:
    return plt.subplots(figsize=(7, 5.25), layout="constrained")[1]


def _set_labels(ax: Axes, title: str, x_label: str, y_label: str) -> None:
    font = _get_font_options()
    ax.set_title(_escape_text(title), **font)
    ax.set_xlabel(_escape_text(x_label), **font)
    ax.set_ylabel(_escape_text(y_label), **font)
    ax.grid(alpha=0.25)


def _add_legend(ax: Axes) -> Axes:
    """Put the legend below the plot, where it hides no sample."""
    labels = ax.get_legend_handles_labels()[1]
    max_columns = np.clip(75 // (max(map(len, labels)) + 5), 1, 4)
    row_count = math.ceil(len(labels) / max_columns)
    column_count = math.ceil(len(labels) / row_count)
    legend = ax.legend(
        ncols=column_count, loc="upper center", bbox_to_anchor=(0.5, -0.12), frameon=False
    )
    font = _get_font_options(size=11)
    for text, handle in zip(legend.get_texts(), legend.legend_handles):
        text.set(**font)
        if isinstance(handle, Line2D):
            handle.set_markersize(8)
    return ax
