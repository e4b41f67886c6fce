"""The colours, fonts, labels and legend that all the plots share."""

import math
from typing import Any

import numpy as np
lazy import matplotlib.pyplot as plt
lazy from matplotlib import font_manager, rcParams
lazy from matplotlib.axes import Axes
lazy from matplotlib.colors import to_rgba
lazy from matplotlib.lines import Line2D

# The first six are Okabe and Ito's, which people with colour blindness can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
COLOURS += ["#999933", "#AA3355", "#888888", "#8855DD"]
MARKERS = "^osDvP<X>p"
CHINESE_FONTS = ["PingFang SC", "Hiragino Sans GB", "Microsoft YaHei", "SimHei", "Arial Unicode MS"]
CHINESE_FONTS += ["Noto Sans CJK SC", "Noto Sans CJK JP"]
CHINESE_FONTS += ["WenQuanYi Micro Hei", "WenQuanYi Zen Hei"]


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


def get_font_options(size: int = 13) -> dict[str, Any]:
    """Return the options of a Text, with any installed Chinese font as a fallback."""
    installed_fonts = font_manager.get_font_names()
    fallbacks = [font for font in CHINESE_FONTS if font in installed_fonts]
    return {"usetex": False, "fontfamily": rcParams["font.family"] + fallbacks, "fontsize": size}


def create_axes() -> Axes:
    return plt.subplots(figsize=(7, 5.25), layout="constrained")[1]


def set_labels(ax: Axes, title: str, x_label: str, y_label: str) -> None:
    font = get_font_options()
    ax.set_title(escape_text(title), **font)
    ax.set_xlabel(escape_text(x_label), **font)
    ax.set_ylabel(escape_text(y_label), **font)
    ax.grid(alpha=0.25)


def add_legend(ax: Axes) -> Axes:
    """Put the legend below the plot, where it hides no sample."""
    labels = ax.get_legend_handles_labels()[1]
    max_columns = np.clip(75 // (max(map(len, labels)) + 5), 1, 4)
    row_count = math.ceil(len(labels) / max_columns)
    column_count = math.ceil(len(labels) / row_count)
    legend = ax.legend(
        ncols=column_count, loc="upper center", bbox_to_anchor=(0.5, -0.12), frameon=False
    )
    font = get_font_options(size=11)
    for text, handle in zip(legend.get_texts(), legend.legend_handles):
        text.set(**font)
        if isinstance(handle, Line2D):
            handle.set_markersize(8)
    return ax
