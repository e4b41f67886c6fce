"""Choose and save the demo's figures."""

import math
import re
import warnings
from argparse import Namespace
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import plotting
from ..messages import format_guide_reference
from ..reader import Dataset
from .console import print_text
from .models import Model


def create_output_directory(directory: Path) -> Path:
    """Return `directory`, or a new one inside it if it holds figures already. Delete nothing."""
    output_directory, run_number = directory, 1
    if any(directory.glob("*.png")) or any(directory.glob("*.gif")):
        while output_directory.exists():
            run_number += 1
            output_directory = directory / f"run-{run_number}"
    output_directory.mkdir(parents=True, exist_ok=True)
    return output_directory


def create_axes(projection: str | None = None) -> Axes:
    """Avoid pyplot, so that a notebook's backend and figures are not touched."""
    return Figure(figsize=(7, 5.25), layout="constrained").add_subplot(projection=projection)


def save_figures(
    args: Namespace, model: Model, dataset: Dataset, history: list[plotting.Update]
) -> None:
    output_directory = create_output_directory(args.out)
    data, names = (dataset.X, dataset.y, model), dataset.feature_names

    def save_figure(filename: str, ax: Axes) -> None:
        ax.figure.savefig(output_directory / filename, dpi=150)  # type: ignore[union-attr]
        print_text(f"Saved {output_directory / filename}")

    feature_count = len(names)
    can_plot_samples = not args.sentences and len(model.classes_) <= len(plotting.COLOURS)
    is_one_hyperplane = args.model not in ("multiclass", "kernel", "mlp")
    has_numbered_names = len({re.sub(r"\d+", "", name) for name in names}) == 1
    is_square = math.isqrt(feature_count) ** 2 == feature_count
    print_text()
    with warnings.catch_warnings(record=True) as caught_warnings:
        save_figure("errors.png", plotting.plot_errors(model, ax=create_axes()))
        if can_plot_samples and hasattr(model, "coef_") and feature_count > 3:
            save_figure("projection.png", plotting.plot_projection(*data, ax=create_axes()))
        elif can_plot_samples:
            ax = plotting.plot_decision_boundary(*data, feature_names=names, ax=create_axes())
            save_figure("boundary.png", ax)
        if args.iris:
            ax = plotting.plot_decision_regions(*data, feature_names=names, ax=create_axes())
            save_figure("regions.png", ax)
        if (
            can_plot_samples
            and is_one_hyperplane
            and feature_count == 3
            and not model.ones_columns_
        ):
            ax = plotting.plot_plane(*data, feature_names=names, ax=create_axes("3d"))
            save_figure("plane.png", ax)
        if hasattr(model, "coef_") and has_numbered_names and is_square and feature_count >= 64:
            save_figure("weight_images.png", plotting.plot_weight_images(model, ax=create_axes()))
        if is_one_hyperplane and history:
            ax = plotting.plot_weights(history, feature_names=names, ax=create_axes())
            save_figure("weights.png", ax)
        if can_plot_samples and is_one_hyperplane and history and feature_count <= 2:
            ax = create_axes()
            animation = plotting.animate(*data, history, feature_names=names, ax=ax)
            plotting.freeze_layout(ax.figure)
            animation.save(output_directory / "learning.gif", writer="pillow")
            print_text(f"Saved {output_directory / 'learning.gif'}")
    if any("Glyph" in str(warning.message) for warning in caught_warnings):
        guide = format_guide_reference("Boxes for Chinese")
        print_text(f"Some characters have no font here. See {guide}.")
