"""Run the companions, and save the figures that they show: python scripts/draw_figures.py"""

import doctest
import re
from typing import Any

import matplotlib.pyplot as plt

from perceptron_lab import ROOT_DIRECTORY, plotting

DOCS_DIRECTORY = ROOT_DIRECTORY / "docs"


def main() -> None:
    plt.switch_backend("Agg")
    for page in DOCS_DIRECTORY.glob("article-*.md"):
        namespace: dict[str, Any] = {}
        for part in doctest.DocTestParser().parse(page.read_text()):
            if isinstance(part, doctest.Example):
                exec(part.source, namespace)
            elif match := re.search(r"figures/[ab]-\w+\.png", part):
                plt.gcf().savefig(DOCS_DIRECTORY / match[0], dpi=72)
        if "history" in namespace:
            arguments = [namespace[name] for name in ("X", "y", "plain_model", "history")]
            animation = plotting.animate(*arguments)
            animation.save(DOCS_DIRECTORY / "figures/learning.gif", writer="pillow", dpi=60)


if __name__ == "__main__":
    main()
