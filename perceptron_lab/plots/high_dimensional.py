"""Views of a model with three or more features.  [A 5.4]"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy from matplotlib.axes import Axes

from ..pairs import AnyModel, convert_to_model
from .data import Names, PlotData, get_single_hyperplane
from .drawing import (
    compute_bounds,
    draw_samples,
    find_box_intersections,
    format_equation,
    sort_clockwise,
)
from .style import (
    add_legend,
    create_axes,
    escape_text,
    format_label,
    get_font_options,
    get_foreground_colour,
    set_labels,
    set_limits,
)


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
    model : model or pair (w, b)
        A fitted linear model, or your own weights and bias.
    ax : Axes3D, optional
        Where to draw. By default, in a new figure.

    For the other parameters, see help(plotting).

    Examples
    --------
    >>> plot_plane(np.eye(3), [1, 1, -1], ([1, 1, -1], 0)).get_zlabel()
    'x3'
    """
    data = PlotData(X, y, model, feature_names)
    w, b = get_single_hyperplane(*data.get_weights())
    if len(w) != 3:
        raise ValueError(f"X has {len(w)} features; expected 3. Try plot_projection.")
    ax = ax or create_axes(projection="3d")
    draw_samples(ax, data.X, data)
    low, high = compute_bounds(data.X)
    set_limits(ax, x=(low[0], high[0]), y=(low[1], high[1]), z=(low[2], high[2]))
    low, high = np.transpose([ax.get_xlim(), ax.get_ylim(), ax.get_zlim()])
    vertices = find_box_intersections(low, high, w, b)
    if len(vertices) > 2:
        normal = w * (high - low)  # in screen proportions
        flattened_vertices = np.delete(vertices, np.abs(normal).argmax(), axis=1)
        vertices = vertices[sort_clockwise(flattened_vertices)]
        triangles = [(0, k, k + 1) for k in range(1, len(vertices) - 1)]
        ax.plot_trisurf(*vertices.T, triangles=triangles, color="grey", alpha=0.3, shade=False)
        outline = np.vstack([vertices, vertices[0]])
        equation = escape_text(format_equation(w, b, data))
        ax.plot(*outline.T, color=get_foreground_colour(ax), label=equation)
        # Look along the plane, so that both of its sides are visible.
        azimuths = np.radians([-60, -30, 30, 60, 120, 150, -150, -120])
        directions = np.column_stack([np.cos(azimuths), np.sin(azimuths), np.full(8, 0.2)])
        ax.view_init(elev=12, azim=np.degrees(azimuths[np.abs(directions @ normal).argmin()]))
    ax.locator_params(nbins=4)
    ax.set_box_aspect((1, 1, 1), zoom=0.95)
    ax.set_zlabel(escape_text(data.feature_names[2]), **get_font_options())
    set_labels(ax, title or "Decision plane", *data.feature_names[:2])
    return add_legend(ax)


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
    shape : (height, width), optional
        The size of an image. By default the images are square.

    For the other parameters, see help(plotting).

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
    ax = ax or create_axes()
    limit, font = np.abs(W).max() or 1, get_font_options()
    column_count = len(W) if len(W) <= 3 else math.ceil(math.sqrt(1.5 * len(W)))
    bottom = height * (1 + 1.3 * ((len(W) - 1) // column_count))
    set_limits(ax, x=(0, 1.1 * width * column_count), y=(bottom, -0.25 * height))
    for index, (w, label) in enumerate(zip(W, model.classes_[-len(W) :])):
        left = 1.1 * width * (index % column_count)
        top = 1.3 * height * (index // column_count)
        extent = left, left + width, top + height, top
        pixels = w.reshape(height, width)
        image = ax.imshow(pixels, "RdBu_r", vmin=-limit, vmax=limit, extent=extent)
        ax.text(left + width / 2, top, format_label(label), ha="center", va="bottom", **font)
    ax.set_axis_off()
    ax.figure.colorbar(image, ax=ax, shrink=0.8, label="weight: red is evidence for the class")
    ax.set_title(escape_text(title or "The weight of each pixel"), **font)
    return ax


def compute_class_distances(data: PlotData, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return each sample's signed distance from the nearest boundary of its own class."""
    if len(W) != len(data.classes):
        raise ValueError(f"y has the labels {data.labels}; expected weights for each class.")
    distances, scores = np.zeros(len(data.y)), data.X @ W.T + b
    for k, label in enumerate(data.classes):
        is_member = data.y == label
        differences = np.delete(scores[is_member, k, None] - scores[is_member], k, axis=1)
        norms = np.linalg.norm(np.delete(W[k] - W, k, axis=0), axis=1)
        distances[is_member] = (differences / np.where(norms > 0, norms, 1)).min(axis=1)
    return distances


def find_principal_axis(X: np.ndarray) -> np.ndarray:
    """Return the direction of greatest variance of the centred X. A huge X is subsampled."""
    if min(X.shape) > 1000:
        X = X[:: math.ceil(len(X) / 1000)]
    if len(X) > X.shape[1]:
        X = X.T @ X  # this has the same axes, and is smaller
    axis = np.linalg.svd(X, full_matrices=False).Vh[0]
    return axis * np.sign(axis[np.abs(axis).argmax()])
