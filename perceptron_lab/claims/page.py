"""Write docs/claims.md and its figures from the measurements."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..perceptron import Classifier
from ..plots.style import COLOURS
from .measurement import ClaimResult

PREFACE = """\
# The articles' claims, measured

Both articles teach the correct rule, but several of their figures came out differently when we ran
it. Their data or code may have differed from what they print. So "does not reproduce" means only
"not with the method given here". Epoch counts include the last epoch, which has no mistake.

To measure one claim again, name its heading: `python experiments.py start_scale`.
`python experiments.py {command}` writes this page.

Article B 6.3 also says that a perceptron trains 200 times faster than BERT. We did not measure
that, because it needs a deep-learning library.
"""


def write_page(results: dict[str, ClaimResult], directory: Path, command: str) -> None:
    (directory / "figures").mkdir(parents=True, exist_ok=True)
    lines = [PREFACE.format(command=command)]
    for name, result in results.items():
        lines.append(f"## {name}\n")
        lines.append(f"{result.claim}. **{result.verdict.capitalize()}.**\n")
        lines += [f"- Measured: {result.finding.text}", f"- Method: {result.method}"]
        if name in FIGURES:
            figure = Figure(figsize=(6, 4.5), layout="constrained")
            ax = figure.add_subplot()
            FIGURES[name](ax, result.finding.figure_data)
            ax.legend(ncols=2 if len(ax.lines) > 3 else 1)
            figure.savefig(directory / "figures" / f"{name}.png", dpi=110)
            lines.append(f"\n![{ax.get_title()}](figures/{name}.png)")
        lines.append("")
    (directory / "claims.md").write_text("\n".join(lines))


def draw_initial_scale(ax: Axes, curves: dict[float, dict[float, float]]) -> None:
    for (rate, epochs), colour, marker, size in zip(curves.items(), COLOURS, "os^", (14, 8, 5)):
        style: dict[str, Any] = {"marker": marker, "color": colour, "ms": size}
        ax.loglog(list(epochs), list(epochs.values()), label=f"rate {rate}", **style)
    ax.set(title="Only init_scale / learning_rate matters", xlabel="init_scale / learning_rate")
    ax.set(ylabel="mean number of epochs", yticks=[2, 5, 10, 20], yticklabels=[2, 5, 10, 20])
    ax.minorticks_off()


def draw_convergence(ax: Axes, data: tuple[list[int], list[float]]) -> None:
    update_counts, bounds = data
    ax.loglog(bounds, update_counts, "o", color=COLOURS[0], ms=4, label="a separable data set")
    ax.loglog([1, max(bounds)], [1, max(bounds)], "k", label="updates = bound")
    ax.set(title="Updates never exceed Novikoff's bound", xlabel="(R / γ)²", ylabel="updates")


def draw_shuffling(ax: Axes, margins: dict[str, np.ndarray]) -> None:
    for (name, values), colour, style in zip(margins.items(), COLOURS, ("-", "--", ":")):
        ax.ecdf(values, color=colour, linestyle=style, linewidth=2.5, label=name)
    ax.set(title="Shuffling helps a little, and the margin option much more")
    ax.set(xlabel="final margin", ylabel="fraction of data sets at or below that margin")


def draw_margins(
    ax: Axes, data: tuple[np.ndarray, np.ndarray, dict[str, Classifier], dict[str, float]]
) -> None:
    X, y, models, margins = data
    for label, name, marker in ((1, "setosa", "o"), (-1, "versicolor", "^")):
        ax.plot(*X[y == label].T, marker, color="0.3", ms=5, label=name)
    x1 = np.array([X[:, 0].min() - 0.3, X[:, 0].max() + 0.2])
    for (name, model), colour, style in zip(models.items(), COLOURS, ("-", ":", "--")):
        w1, w2 = model.w
        x2 = -(model.b + w1 * x1) / w2
        ax.plot(x1, x2, style, color=colour, lw=2.5, label=f"{name}: margin {margins[name]:.2f}")
        half_height = margins[name] * math.hypot(w1, w2) / w2
        ax.fill_between(x1, x2 - half_height, x2 + half_height, color=colour, alpha=0.13, lw=0)
    ax.set(title="Three boundaries on the same data, and their margins", xlim=x1, ylim=(-0.6, 5.4))
    ax.set(xlabel="sepal length (cm)", ylabel="petal length (cm)")


FIGURES: dict[str, Callable[[Axes, Any], None]] = {
    "start_scale": draw_initial_scale,
    "convergence": draw_convergence,
    "shuffling": draw_shuffling,
    "widest_margin": draw_margins,
}
