"""Animate a history of training.  [A 4.3]"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy import matplotlib.pyplot as plt
lazy from matplotlib.animation import FuncAnimation
lazy from matplotlib.axes import Axes
lazy from matplotlib.lines import Line2D

from ..history import Update, get_recorded_model, read_history
from ..messages import format_values
from ..pairs import AnyModel, Weights
from ..rounding import drop_negligible_weights
from .data import Names, PlotData, get_single_hyperplane
from .drawing import compute_bounds, draw_boundary, draw_slice, set_line_data, set_shading_data
from .style import add_legend, escape_text, get_font_options, get_foreground_colour, set_limits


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

    Each frame shows w and b. The view widens to include the boundaries, unless they are far away.
    Save the result with `.save("learning.gif")`. As the last line of a notebook cell, it plays.

    Parameters
    ----------
    model : model, optional
        The model that `record` trained. You may omit it: `animate(X, y, history)`.
    history : list
        The result of `record`, or your own pairs (w, b). Pairs show only the boundary.

    For the other parameters, see help(plotting).

    Examples
    --------
    >>> from perceptron_lab.perceptron import Perceptron
    >>> from perceptron_lab.history import record
    >>> X, y, model = [[2, 1], [-1, -2]], [1, -1], Perceptron(1, init_scale=0)
    >>> animation = animate(X, y, model, record(model, X, y))
    >>> animation.to_jshtml().count("data:image/png")  # the mistake, the update, and the end
    3
    """
    if history is None:
        model, history = None, model
    _, _, entries = read_history(history)
    model = get_recorded_model(history[-1]) or (entries[-1] if model is None else model)
    if hasattr(model, "alpha"):
        raise ValueError("model is in the dual form, whose steps hold no w. Use a Perceptron.")
    data = PlotData(X, y, model, feature_names)
    frames = _list_frames(data, history, entries)
    is_new_figure = ax is None
    ax = draw_slice(data, frames[0].title, ax)
    _widen_view(ax, data, frames)
    line, shading = draw_boundary(ax, data, frames[0].w, frames[0].b, "boundary")
    colour = get_foreground_colour(ax)
    label = "sample of this update" if any(frame.circled_rows for frame in frames) else ""
    [circle] = ax.plot([], [], "o", color=colour, ms=18, fillstyle="none", mew=2, label=label)
    box = {"facecolor": ax.get_facecolor(), "edgecolor": colour, "alpha": 0.7}
    note = ax.text(0.5, 0.95, "", transform=ax.transAxes, ha="center", va="top", bbox=box)
    note.set(color=colour, **get_font_options())
    figure: Any = add_legend(ax).get_figure(root=True)
    if is_new_figure:
        freeze_layout(figure)

    def draw_frame(index: int) -> list[Line2D]:
        frame = frames[index]
        ax.title.set_text(escape_text(frame.title))
        circle.set_data(*data.get_plane_coordinates()[frame.circled_rows].T)
        set_line_data(line, frame.w, frame.b)
        note.set_text("")
        if not frame.w.any():
            note.set_text("No line: w is 0" + (" in this slice" if data.describe_slice() else ""))
        elif np.size(line.get_xydata()) == 0:
            note.set_text("The line is outside the view")
        if shading:
            set_shading_data(shading, line, frame.w, frame.b)
        return [line, circle]

    animation: Any = FuncAnimation(figure, draw_frame, len(frames), interval=700)
    animation._repr_html_ = animation.to_jshtml  # a notebook calls this to display an object
    if is_new_figure and "inline" in plt.get_backend():
        plt.close(figure)  # or the notebook would show a static figure as well
    return animation


def freeze_layout(figure: Any) -> None:
    """Lay `figure` out once, so that its axes do not move between the frames of an animation.

    Parameters
    ----------
    figure : Figure
        Your own figure, on whose Axes you called `animate`.

    Examples
    --------
    >>> figure = plt.figure(layout="constrained")
    >>> freeze_layout(figure)
    >>> type(figure.get_layout_engine()).__name__
    'PlaceHolderLayoutEngine'
    """
    figure.draw_without_rendering()
    figure.set_layout_engine("none")


class _Frame(NamedTuple):
    title: str
    w: np.ndarray
    b: float
    circled_rows: list[int]


def _list_frames(data: PlotData, history: Sequence[Any], entries: list[Weights]) -> list[_Frame]:
    def create_frame(title: str, step: Any, circled_rows: list[int]) -> _Frame:
        w, b = get_single_hyperplane(*data.get_weights(step))
        w, b = drop_negligible_weights(w, b, data.X, getattr(data.model, "learning_rate", 0))
        title += f"\nw = {format_values(w, 3)}, b = {format_values(b)}{data.describe_slice()}"
        w, b = data.slice_hyperplane(w, b)
        return _Frame(title, w, b, circled_rows)

    indices = list(range(len(history)))
    if len(history) > 20:
        indices[8:] = np.linspace(8, len(history) - 1, 12, dtype=int).tolist()
    if not isinstance(history[0], Update):
        return [create_frame(f"Entry {k + 1} of {len(history)}", entries[k], []) for k in indices]
    last = history[-1]
    update_count = last.run.update_count if last.run else last.number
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
    if last.number < update_count:  # only a part of the history
        return frames
    outcome = "Stopped"
    if hasattr(data.model, "converged_"):
        outcome = "Converged" if data.model.converged_ else "Stopped, not converged,"
    return [*frames, create_frame(f"{outcome} after update {update_count}", None, [])]


def _widen_view(ax: Axes, data: PlotData, frames: list[_Frame]) -> None:
    """Include a part of each boundary, as long as the samples fill about a third of each axis."""
    low, high = compute_bounds(data.get_plane_coordinates())
    centre, size = (low + high) / 2, high - low
    corners = [*np.transpose([ax.get_xlim(), ax.get_ylim()])]
    for frame in frames:
        w = np.append(frame.w, 0)[:2]
        if w.any():
            distance = (w @ centre + frame.b) / (np.abs(w) @ size)  # in multiples of `size`
            if abs(distance) <= 1.25:
                nearest_point = centre - distance * np.sign(w) * size
                corners += [nearest_point - size / 4, nearest_point + size / 4]
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    set_limits(ax, x=(low[0], high[0]), y=(low[1], high[1]))
