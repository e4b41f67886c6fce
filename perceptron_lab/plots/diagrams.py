"""Diagrams that explain the rule, and need no model.  [B 2, 5.2]"""

import math

import numpy as np
from numpy.typing import ArrayLike
lazy from matplotlib.axes import Axes

from ..exact import EPSILON, remove_error
from ..messages import format_values
from .drawing import compute_bounds, set_line_data
from .style import COLOURS, add_legend, create_axes, set_labels, set_limits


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

    For the other parameters, see help(plotting).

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
    new_w, _ = remove_error(w + eta * y * x, EPSILON * np.abs(w))
    origin = np.zeros(2)
    ax = ax or create_axes()
    low, high = compute_bounds(np.array([w, new_w, x, origin]))
    padding = 0.2 * max(high - low)
    set_limits(ax, x=(low[0] - 2 * padding, high[0] + 2 * padding))
    set_limits(ax, y=(low[1] - padding, high[1] + padding))
    ax.set_aspect("equal")
    turn = 1 if w[0] * new_w[1] < w[1] * new_w[0] else -1  # 1 is clockwise. Labels go outside
    for name, weights, colour, style in [("before", w, "grey", "--"), ("after", new_w, "C0", "-")]:
        margin, _ = remove_error(y * weights @ x, EPSILON * np.abs(weights) @ np.abs(x))
        label = f"{name}: w = {format_values(weights)}, y z = {format_values(margin)}"
        [line] = ax.plot([], [], style, color=colour, label=label)
        set_line_data(line, weights, 0)
        _draw_arrow(ax, origin, weights, colour, f"w {name}", turn if name == "after" else -turn)
    _draw_arrow(ax, w, new_w, COLOURS[1], "η y x", -turn)
    ax.plot([0, x[0]], [0, x[1]], ":", color=COLOURS[1])  # the update is parallel to this
    ax.plot(*x, "o", color=COLOURS[1], label=f"sample x = {format_values(x)}, y = {y:+}")
    set_labels(ax, title or "One update rotates w, and with it the boundary", "x1", "x2")
    return add_legend(ax)


def plot_losses(title: str = "", *, ax: Axes | None = None) -> Axes:
    """Plot the perceptron, hinge and logistic losses of one sample against y * z.  [B 5.2]

    For the parameters, see help(plotting).

    >>> [float(line.get_ydata()[0].round(2)) for line in plot_losses().lines]  # at y * z = -3
    [3.0, 4.0, 3.05]
    """
    m = np.linspace(-3, 3, 121)
    losses = {
        "perceptron: max(0, -yz)": np.maximum(0, -m),
        "hinge: max(0, 1 - yz)": np.maximum(0, 1 - m),
        "logistic: log(1 + exp(-yz))": np.log1p(np.exp(-m)),
    }
    ax = ax or create_axes()
    for (label, loss), colour, style in zip(losses.items(), COLOURS, ["-", "--", ":"]):
        ax.plot(m, loss, style, color=colour, linewidth=2.5, label=label)
    set_labels(ax, title or "The loss of one sample", "y z (negative if misclassified)", "loss")
    return add_legend(ax)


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
