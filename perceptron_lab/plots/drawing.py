"""Draw samples, and a boundary that is clipped to the axes."""

import re
import textwrap
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.lines import Line2D
lazy from matplotlib.patches import Polygon

from ..rounding import drop_negligible_weights
from .data import PlotData
from .style import (
    COLOURS,
    MARKERS,
    create_axes,
    escape_text,
    format_label,
    get_foreground_colour,
    get_marker_size,
    set_labels,
    set_limits,
)


def compute_bounds(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the low and high corners of a padded box around X."""
    low, high = X.min(axis=0), X.max(axis=0)
    is_constant = high - low <= 1e-14 * np.abs(low)  # up to rounding
    padding = np.where(is_constant, 1 + 0.1 * np.abs(low), 0.1 * (high - low))
    return low - padding, high + padding


def find_box_intersections(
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


def sort_clockwise(points: np.ndarray) -> np.ndarray:
    """Return the indices of 2-D `points` in clockwise order."""
    return np.argsort(np.arctan2(*(points - points.mean(axis=0)).T))


def draw_boundary(
    ax: Axes, data: PlotData, w: np.ndarray, b: float, label: str
) -> tuple[Line2D, Polygon | None]:
    """Draw a boundary, and shade its positive side. Several get different styles, unshaded."""
    index = sum(line.get_gid() == "boundary" for line in ax.lines)
    for patch in list(ax.patches):
        if patch.get_gid() == "shading":
            patch.remove()
    colour = [get_foreground_colour(ax), *COLOURS[2:]][index % 9]
    style = ["-", "--", ":", "-."][index % 4]
    [line] = ax.plot([], [], style, color=colour, lw=2, label=escape_text(label), gid="boundary")
    set_line_data(line, w, b)
    if index > 0:
        return line, None
    colour = "grey"  # unless the model says which of these classes is positive
    if hasattr(data.model, "predict") and data.has_model_labels():
        colour = dict(zip(data.labels, COLOURS))[data.classes[-1]]
    [shading] = ax.fill([0], [0], color=colour, alpha=0.12, linewidth=0, zorder=0, gid="shading")
    set_shading_data(shading, line, w, b)
    return line, shading


def set_line_data(line: Any, w: np.ndarray, b: float) -> None:
    low, high = np.transpose([line.axes.get_xlim(), line.axes.get_ylim()])
    line.set_data(*find_box_intersections(low, high, np.append(w, 0)[:2], b).T)


def set_shading_data(shading: Polygon, line: Any, w: np.ndarray, b: float) -> None:
    corners = np.array([(x, y) for x in line.axes.get_xlim() for y in line.axes.get_ylim()])
    is_positive = corners[:, : len(w)] @ w + b >= 0
    vertices = np.vstack([line.get_xydata(), corners[is_positive]])
    shading.set_visible(len(vertices) > 0)
    if len(vertices):
        shading.set_xy(vertices[sort_clockwise(vertices)])


def draw_samples(ax: Axes, points: np.ndarray, data: PlotData) -> None:
    if len(data.labels) > len(COLOURS):
        raise ValueError(f"y has {len(data.labels)} classes; a plot has {len(COLOURS)} at most.")
    existing_labels = ax.get_legend_handles_labels()[1]
    size = get_marker_size(len(points))
    for label, colour, marker in zip(data.labels, COLOURS, MARKERS):
        name = "" if format_label(label) in existing_labels else format_label(label)
        coordinates = points[data.y == label].T
        ax.plot(*coordinates, marker, color=colour, label=name, ms=size, mew=0, alpha=0.85)


def draw_slice(data: PlotData, title: str, ax: Axes | None) -> Axes:
    """Draw the first two features. What is already on `ax` stays visible."""
    ax = ax or create_axes()
    points = data.get_plane_coordinates()
    low, high = compute_bounds(points)
    if np.isfinite(ax.dataLim.get_points()).all():
        previous_low, previous_high = np.transpose([ax.get_xlim(), ax.get_ylim()])
        low, high = np.minimum(low, previous_low), np.maximum(high, previous_high)
    draw_samples(ax, points, data)
    set_limits(ax, x=(low[0], high[0]), y=(low[1], high[1]))
    y_label = ""
    if data.X.shape[1] == 1:
        ax.set_yticks([])
    else:
        y_label = data.feature_names[1]
    set_labels(ax, title, data.feature_names[0], y_label)
    return ax


def format_equation(w: np.ndarray, b: float, data: PlotData) -> str:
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
