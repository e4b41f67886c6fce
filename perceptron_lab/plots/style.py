"""The colours, fonts, labels and legend that all the plots share."""

import math
import textwrap
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
lazy import matplotlib.pyplot as plt
lazy from matplotlib import font_manager, rcParams
lazy from matplotlib.axes import Axes
lazy from matplotlib.colors import to_rgba
lazy from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
lazy from matplotlib.lines import Line2D
lazy from matplotlib.transforms import ScaledTranslation

# The first six are Okabe and Ito's, which people with colour blindness can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
COLOURS += ["#999933", "#AA3355", "#888888", "#8855DD"]
MARKERS = "^osDvP<X>p"
CHINESE_FONTS = ["PingFang SC", "Hiragino Sans GB", "Microsoft YaHei", "SimHei", "Arial Unicode MS"]
CHINESE_FONTS += ["Noto Sans CJK SC", "Noto Sans CJK JP"]
CHINESE_FONTS += ["WenQuanYi Micro Hei", "WenQuanYi Zen Hei"]

_own_limits: WeakKeyDictionary[object, set[tuple[float, float]]] = WeakKeyDictionary()  # by figure


def format_label(label: object) -> str:
    return escape_text(f"y = {label:g}" if isinstance(label, float) else f"y = {label}")


def escape_text(text: str) -> str:
    """Return `text` such that matplotlib does not parse it as a formula."""
    return text.replace("$", r"\$") if rcParams["text.parse_math"] else text


def get_marker_size(sample_count: int) -> float:
    return float(np.clip(100 / math.sqrt(sample_count), 1.5, 7))


def get_foreground_colour(ax: Axes) -> str:
    """Return black, or white on a dark background."""
    red, green, blue, opacity = to_rgba(ax.get_facecolor())
    return "white" if opacity > 0.5 and red + green + blue < 1.2 else "black"


def get_font_options(scale: float = 1.3) -> dict[str, Any]:
    """Return the options of a Text: `scale` times font.size, with any installed Chinese font."""
    size = scale * rcParams["font.size"]
    installed_fonts = font_manager.get_font_names()
    fallbacks = [font for font in CHINESE_FONTS if font in installed_fonts]
    return {"usetex": False, "fontfamily": rcParams["font.family"] + fallbacks, "fontsize": size}


def create_axes(projection: str | None = None) -> Axes:
    """Return the Axes of a new figure. With a larger font that grows too, but by less."""
    size = np.multiply(
        (8, 6) if projection else (7, 5.25), max(rcParams["font.size"] / 10, 1) ** 0.5
    )
    return plt.figure(figsize=size, layout="constrained").add_subplot(projection=projection)


def set_labels(ax: Axes, title: str, x_label: str, y_label: str) -> None:
    font: dict[str, Any] = {"wrap": True, **get_font_options()}
    ax.set_title(escape_text(title), **font)
    ax.set_xlabel(escape_text(x_label), **font)
    ax.set_ylabel(escape_text(y_label), **font)
    ax.grid(alpha=0.25)


def has_caller_limits(ax: Axes, name: str) -> bool:
    """Return whether the caller, and not one of our plots, fixed the axis "x", "y" or "z"."""
    is_fixed = not getattr(ax, f"get_autoscale{name}_on")()
    return is_fixed and getattr(ax, f"get_{name}lim")() not in _own_limits.get(ax.figure, ())


def set_limits(ax: Axes, **limits: tuple[float, float]) -> None:
    """Set the limits of the axes x, y and z, except those that the caller has set."""
    for name, interval in limits.items():
        if not has_caller_limits(ax, name):
            _own_limits.setdefault(ax.figure, set()).add(getattr(ax, f"set_{name}lim")(interval))


def should_clip(ax: Axes) -> bool:
    """A marker on the edge is drawn whole, unless the caller's limits may cut the curve."""
    return has_caller_limits(ax, "x") or has_caller_limits(ax, "y")


def add_legend(ax: Axes) -> Axes:
    """Put the legend below the plot, where it hides no sample. That needs a layout engine.

    Without one, nothing would make room for it, so it goes inside the axes.
    """
    figure: Any = ax.get_figure(root=True)
    width = 72 * ax.get_position(original=True).width * ax.figure.bbox.width / figure.dpi  # points
    font = get_font_options(scale=1.1 if width > 15 * rcParams["font.size"] else 0.8)
    line_length = min(int(width / (0.47 * font["fontsize"])), 75)  # in characters
    handles, labels = ax.get_legend_handles_labels()
    labels = [_wrap_label(label, max(line_length - 5, 12)) for label in labels]
    options: dict[str, Any] = {"loc": "best", "handlelength": 1.2}
    if isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine | TightLayoutEngine):
        max_columns = np.clip(line_length // (max(map(len, labels)) + 5), 1, 4)
        row_count = math.ceil(len(labels) / max_columns)
        label_height = 3.4 * font["fontsize"] / 72  # in inches, of the ticks and the x label
        below_label = ax.transAxes + ScaledTranslation(0, -label_height, figure.dpi_scale_trans)
        options = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below_label}
        options |= {"ncols": math.ceil(len(labels) / row_count), "frameon": False}
    spacing = min(font["fontsize"], rcParams["font.size"])
    legend = ax.legend(handles, labels, fontsize=spacing, **options)
    for text, handle in zip(legend.get_texts(), legend.legend_handles):
        text.set(**font)
        if isinstance(handle, Line2D):
            handle.set_markersize(8)
    return ax


def _wrap_label(label: str, line_length: int) -> str:
    if "$" in label or len(label) <= line_length:  # a line break would spoil a formula
        return label
    return textwrap.fill(label, line_length, break_long_words=False)
