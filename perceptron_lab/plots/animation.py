"""Animate a history of training.  [A 4.3]"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy import matplotlib.pyplot as plt
lazy from matplotlib.animation import FuncAnimation
lazy from matplotlib.axes import Axes
lazy from matplotlib.lines import Line2D

from ..history import Update, read_history
from ..pairs import AnyModel, Weights
from .data import Names, PlotData, get_single_hyperplane
from .drawing import draw_boundary, draw_slice, set_line_data, set_shading_data
from .style import add_legend, escape_text, get_foreground_colour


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
    if hasattr(getattr(history, "model", model), "alpha"):
        raise ValueError("model is in the dual form, whose steps hold no w. Use a Perceptron.")
    _, _, entries = read_history(history)
    if model is None:
        model = getattr(history, "model", tuple(entries[-1]))
    data = PlotData(X, y, model, feature_names)
    frames = _list_frames(data, history, entries)
    is_new_figure = ax is None
    ax = draw_slice(data, "Update" + data.describe_slice(), ax)
    line, shading = draw_boundary(ax, data, frames[0].w, frames[0].b, "boundary")
    colour = get_foreground_colour(ax)
    label = "sample of this update" if any(frame.circled_rows for frame in frames) else ""
    [circle] = ax.plot([], [], "o", color=colour, ms=18, fillstyle="none", mew=2, label=label)
    figure: Any = add_legend(ax).get_figure(root=True)
    if is_new_figure:
        freeze_layout(figure)

    def draw_frame(index: int) -> list[Line2D]:
        frame = frames[index]
        ax.title.set_text(escape_text(frame.title + data.describe_slice()))
        circle.set_data(*data.get_plane_coordinates()[frame.circled_rows].T)
        set_line_data(line, frame.w, frame.b)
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
        w, b = data.slice_hyperplane(*get_single_hyperplane(*data.get_weights(step)))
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
