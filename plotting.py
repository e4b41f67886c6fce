"""Show what training did: plots, and a table to check on paper.  [A 2.1, 4.3, 5.4; B 2, 4.2]

Every plot draws on `ax` (a new Axes by default) and returns it. To see the result, call
`plt.show()`. To save it, call `ax.figure.savefig("name.png")`.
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

AnyModel = Any  # ours, scikit-learn's or your own: each function names the attributes it needs
Names = Sequence[str] | None

# The first six are Okabe and Ito's, which people with colour blindness can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
COLOURS += ["#999933", "#AA3355", "#888888", "#8855DD"]
MARKERS = "^osDvP<X>p"
GRID_SIZE = 300  # points along each side of a region plot, whatever the range of the data
CHINESE_FONTS = ["PingFang SC", "Hiragino Sans GB", "Microsoft YaHei", "SimHei", "Arial Unicode MS"]
CHINESE_FONTS += ["Noto Sans CJK SC", "Noto Sans CJK JP"]
CHINESE_FONTS += ["WenQuanYi Micro Hei", "WenQuanYi Zen Hei"]


def table(
    model: AnyModel, X: ArrayLike, y: ArrayLike, *, max_visits: int | None = 100, **fit_options: Any
) -> str:
    """Train as `fit` does, and list each visit to a sample, up to `max_visits` or None.  [A 2.1]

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
    if not hasattr(model, "is_mistake"):
        expected = "perceptron.Perceptron, or one of its variants"
        raise ValueError(f"model is a {type(model).__name__}; expected {expected}.")
    steps = model.steps(X, y, **fit_options)
    lines: list[list[object]] = []
    update_count, is_truncated = 0, False
    for visit in _iter_visits(model, steps, X, y):
        is_truncated = len(lines) == max_visits
        if is_truncated:
            break
        label = model.classes_[visit.y] if np.ndim(visit.z) else f"{visit.y:+g}"
        result = "wrong" if visit.is_mistake else "right"
        new_w = new_b = ""
        if visit.step:
            new_w, new_b = format_values(visit.step.w), format_values(visit.step.b)
            update_count += 1
        x, z = format_values(visit.x), format_values(visit.z)
        lines.append([visit.epoch + 1, visit.row, x, label, z, result, new_w, new_b])
    for _ in steps:  # finish the training
        pass
    summary = f"Passes: {model.n_iter_:,}. Visits: {len(lines):,}. Updates: {update_count:,}."
    if is_truncated:
        summary = f"The table is cut here, after {max_visits:,} visits."
    header = ["pass", "row", "x", "y", "score", "result", "new w", "new b"]
    first_line = ["start", "", "", "", "", "", format_values(model.w0_), format_values(model.b0_)]
    return format_columns([header, first_line, *lines]) + "\n" + summary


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

    To compare two models, draw both on one `ax`, each with a `label`. With three features or more
    this is only a slice, in which correct samples may look misclassified: see `plot_projection`.
    If `model.predict` does not follow one hyperplane, this plots its decision regions instead.

    >>> from perceptron import Perceptron
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1]
    >>> ax = plot_decision_boundary(X, y, Perceptron(1, init_scale=0).fit(X, y))
    >>> ax.get_legend_handles_labels()[1]
    ['y = -1', 'y = 1', '2 x1 + 1 x2 - 3 = 0']
    """
    data = _PlotData(X, y, model, feature_names)
    W, biases = data.get_weights()
    if len(W) != 1:
        return plot_decision_regions(X, y, model, title, feature_names=feature_names, ax=ax)
    w, b = data.slice_hyperplane(W[0], float(biases[0]))
    ax = _draw_slice(data, title or "Decision boundary", ax)
    equation = _format_equation(w, b, data.feature_names)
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

    >>> from perceptron import Perceptron
    >>> X, y = [[0, 0, 1], [9, 9, 3]], ["near", "far"]
    >>> print(plot_decision_regions(X, y, Perceptron().fit(X, y)).get_title())
    Decision regions
    2-D slice: x3 is fixed at its mean, 2
    """
    data = _PlotData(X, y, model, feature_names)
    ax = _draw_slice(data, title or "Decision regions", ax)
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
    new_w, origin = w + eta * y * x, np.zeros(2)
    ax = ax or _create_axes()
    low, high = _compute_bounds(np.array([w, new_w, x, origin]))
    padding = 0.2 * max(high - low)
    ax.set(xlim=(low[0] - 2 * padding, high[0] + 2 * padding), aspect="equal")
    ax.set(ylim=(low[1] - padding, high[1] + padding))
    turn = 1 if w[0] * new_w[1] < w[1] * new_w[0] else -1  # 1 is clockwise. Labels go outside
    for name, weights, colour, style in [("before", w, "grey", "--"), ("after", new_w, "C0", "-")]:
        label = f"{name}: w = {format_values(weights)}, y z = {format_values(y * weights @ x)}"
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

    >>> from perceptron import Perceptron
    >>> model = Perceptron()
    >>> model.w, model.b = np.array([3, 0, 0, 4]), 0
    >>> ax = plot_projection([[-5, 1, 0, 0], [0, 2, 0, 5]], [-1, 1], model)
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
    """Plot three features and the decision plane. `ax` must be a 3-D Axes.  [A 5.4]

    >>> from perceptron import Perceptron
    >>> X, y = np.eye(3), [1, 1, -1]
    >>> plot_plane(X, y, Perceptron().fit(X, y)).get_zlabel()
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
        equation = _escape_text(_format_equation(w, b, data.feature_names))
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
    """Plot `model.coef_` as one image per class, for features that are pixels.

    `shape` is (height, width). By default the images are square.

    >>> from perceptron import Perceptron
    >>> model = Perceptron(1, init_scale=0).fit([[2, 0, 0, 0], [0, 0, 0, 3]], [1, -1])
    >>> plot_weight_images(model).images[0].get_array().tolist()
    [[2.0, 0.0], [0.0, -3.0]]
    """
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

    >>> from perceptron import Perceptron
    >>> model = Perceptron(1, init_scale=0).fit([[1], [3]], [1, -1])
    >>> plot_errors(model).lines[0].get_ydata().tolist()
    [1, 1, 1, 0]
    """
    errors = getattr(model, "errors_", [])
    if len(errors) == 0:
        raise ValueError("model has no errors_ to plot. Call fit(X, y) first.")
    ax = ax or _create_axes()
    marker = "o" if len(errors) <= 60 else ""
    ax.plot(range(1, len(errors) + 1), errors, color=COLOURS[0], marker=marker, clip_on=False)
    ax.set_ylim(0, 1.1 * max(*errors, 1))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _set_labels(ax, title or "Mistakes during training", "epoch", "mistakes in the epoch")
    return ax


class Update(NamedTuple):
    """One entry of a history: its number (from 1), and the model's Step before and after it.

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

    >>> from perceptron import Perceptron
    >>> history = record(Perceptron(init_scale=0), [[1], [2], [3]], [1, -1, 1])
    >>> history[-1].number, len(history) < 500
    (1999, True)
    """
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
    return history


def plot_weights(
    history: list[Update], title: str = "", *, feature_names: Names = None, ax: Axes | None = None
) -> Axes:
    """Plot each weight over a `history` from `record`. Of many weights, the six largest.  [A 5.1]

    >>> from perceptron import Perceptron
    >>> history = record(Perceptron(1, init_scale=0), [[1], [3]], [1, -1])
    >>> [(line.get_label(), line.get_ydata().tolist()) for line in plot_weights(history).lines]
    [('w1', [0.0, -3.0, -2.0, -1.0]), ('b', [0.0, -1.0, 0.0, 1.0])]
    """
    _check_history(history)
    steps = [history[0].before] + [update.after for update in history]
    update_numbers = [0] + [update.number for update in history]
    W = np.array([step.w for step in steps])
    if W.ndim != 2:
        raise ValueError("history has one weight vector per class. Try plot_weight_images.")
    ax = ax or _create_axes()
    largest_indices = sorted(np.argsort(-np.abs(W[-1]))[:6])
    for k, colour, marker in zip(largest_indices, COLOURS, MARKERS):
        label = f"w{k + 1}"
        if feature_names is not None and k < len(feature_names) and feature_names[k] != f"x{k + 1}":
            label = _escape_text(f"weight of {feature_names[k]}")
        ax.plot(update_numbers, W[:, k], color=colour, marker=marker, markevery=0.1, label=label)
    biases = [step.b for step in steps]
    if any(biases):
        ax.plot(update_numbers, biases, "--", color=_get_foreground_colour(ax), label="b")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if not title:
        title = "Weights during training"
        if len(largest_indices) < W.shape[1]:
            title += f": the {len(largest_indices)} largest of {W.shape[1]}"
    _set_labels(ax, title, "update", "value")
    return _add_legend(ax)


def animate(
    X: ArrayLike,
    y: ArrayLike,
    model: AnyModel,
    history: list[Update],
    *,
    feature_names: Names = None,
    ax: Axes | None = None,
) -> FuncAnimation:
    """Animate at most 20 updates of `history`: circle the mistake, then move the boundary.

    Save the result with `.save("learning.gif")`. As the last line of a notebook cell, it plays.

    >>> from perceptron import Perceptron
    >>> X, y, model = [[2, 1], [-1, -2]], [1, -1], Perceptron(1, init_scale=0)
    >>> animation = animate(X, y, model, record(model, X, y))
    >>> animation.to_jshtml().count("data:image/png")  # the mistake, the update, and the end
    3
    """
    data = _PlotData(X, y, model, feature_names)
    if hasattr(model, "alpha"):
        raise ValueError("model is in the dual form, whose steps hold no w. Use a Perceptron.")
    frames = _list_frames(data, history)
    is_new_figure = ax is None
    ax = _draw_slice(data, "Update", ax)
    line, shading = _draw_boundary(ax, data, frames[0].w, frames[0].b, "boundary")
    colour, label = _get_foreground_colour(ax), "sample of this update"
    [circle] = ax.plot([], [], "o", color=colour, ms=18, fillstyle="none", mew=2, label=label)
    figure: Any = _add_legend(ax).figure
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # or the axes would move between frames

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


def format_values(values: Any, max_count: int = 6) -> str:
    """Return a number, a vector or a matrix as text, with at most `max_count` entries per axis.

    >>> format_values(-0.0), format_values([1.0, 0.25, 3.0], max_count=2), format_values([[1, 2]])
    ('0', '(1, 0.25, ...)', '((1, 2))')
    """
    if np.ndim(values) == 0:
        return f"{values + 0:.6g}"
    entries = [format_values(value, max_count) for value in values[:max_count]]
    if len(values) > max_count:
        entries.append("...")
    return f"({', '.join(entries)})"


def format_columns(rows: Sequence[Sequence[object]]) -> str:
    """Return `rows` as text, with each column aligned to the right.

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


class _Visit(NamedTuple):
    epoch: int
    row: int
    x: np.ndarray
    y: float
    z: float | np.ndarray
    is_mistake: bool
    step: Any  # the update that followed, or None


def _iter_visits(
    model: AnyModel, steps: Iterator[Any], X: ArrayLike, y: ArrayLike
) -> Iterator[_Visit]:
    """Reconstruct every visit to a sample from `steps`, which holds only the updates."""
    step = next(steps, None)  # the next update. Requesting it also validates the input
    samples = _convert_to_dense(X)
    labels = model.encode_labels(y, len(samples), model.classes_)[0].tolist()
    previous_model = copy(model)  # it scores with the weights from before that update
    previous_model.w, previous_model.b = model.w0_, model.b0_
    epoch = 0
    while epoch < model.n_iter_:
        rows = model.permutation_.tolist() if model.order == "shuffle" else range(len(samples))
        if step and model.order == "random_mistake":
            rows = [step.row]
        for row in rows:
            z = previous_model.scores(samples[[row]])[0]
            is_batch = step is not None and step.row == -1  # it updates after its last sample
            is_update = False
            if step and step.epoch == epoch:
                is_update = row == (rows[-1] if is_batch else step.row)
            is_mistake = model.is_mistake(labels[row], z) if is_batch else is_update
            update = step if is_update else None
            yield _Visit(epoch, row, samples[row], labels[row], z, is_mistake, update)
            if update:
                previous_model.w, previous_model.b = update.w, update.b
                step = next(steps, None)
        epoch += 1


def _convert_to_dense(X: Any) -> np.ndarray:
    return np.asarray(X.toarray() if hasattr(X, "toarray") else X, dtype=float)


class _PlotData:
    """The samples to plot, and the model's view of them. A column of ones is not plotted."""

    def __init__(self, X: Any, y: ArrayLike, model: AnyModel, feature_names: Names) -> None:
        self.model, self.frame_type = model, type(X)
        self.columns = list(getattr(X, "columns", []))
        samples, self.y = _convert_to_dense(X), np.ravel(y)
        if samples.ndim != 2 or samples.size == 0:
            raise ValueError(f"X has shape {samples.shape}; expected samples by features.")
        if len(samples) != len(self.y):
            raise ValueError(f"X has {len(samples)} samples, but y has {len(self.y)} labels.")
        if not np.isfinite(samples).all():
            raise ValueError("X contains NaN or infinity; expected finite numbers.")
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

    def predict(self, points: np.ndarray) -> np.ndarray:
        samples: Any = np.ones((len(points), len(self.is_plotted)))
        samples[:, self.is_plotted] = points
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


def _check_history(history: list[Update]) -> None:
    if not history:
        raise ValueError("history is empty: training made no update. Try init_scale=0.")


class _Frame(NamedTuple):
    title: str
    w: np.ndarray
    b: float
    circled_rows: list[int]


def _list_frames(data: _PlotData, history: list[Update]) -> list[_Frame]:
    def create_frame(title: str, step: Any, circled_rows: list[int]) -> _Frame:
        w, b = data.slice_hyperplane(*_get_single_hyperplane(*data.get_weights(step)))
        return _Frame(title, w, b, circled_rows)

    _check_history(history)
    update_count = history[-1].number
    if len(history) > 20:
        later_indices = np.linspace(8, len(history) - 1, 12, dtype=int)
        history = history[:8] + [history[index] for index in later_indices]
    mistake = "is misclassified"
    if getattr(data.model, "margin", None) is not None:
        mistake = "has y z ≤ margin"
    frames = []
    for number, before, after in history:
        prefix = f"Update {number} of {update_count}"
        rows = [after.row] if after.row >= 0 else []  # -1 means all rows at once
        if rows:
            frames.append(create_frame(f"{prefix}: row {after.row} {mistake}", before, rows))
        frames.append(create_frame(f"{prefix}: the boundary moves", after, rows))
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
    _set_labels(ax, title + data.describe_slice(), data.feature_names[0], y_label)
    return ax


def _format_equation(w: np.ndarray, b: float, feature_names: list[str]) -> str:
    if not w.any():
        return "no boundary: w is 0"
    text = ""
    for weight, name in zip([*w, b], [*feature_names[: len(w)], "= 0"]):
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
