"""Run the docs' examples, and save the figures that they show: python scripts/draw_figures.py"""

import doctest
import re
from typing import Any

import matplotlib.pyplot as plt

from perceptron_lab import ROOT_DIRECTORY, plotting

DOCS_DIRECTORY = ROOT_DIRECTORY / "docs"
FIGURE_PATH = re.compile(r"figures/\w+-\w+\.png")  # those of claims.md have no hyphen


def main() -> None:
    plt.switch_backend("Agg")
    for page in [ROOT_DIRECTORY / "README.md", *DOCS_DIRECTORY.glob("*.md")]:
        text = page.read_text()
        if not FIGURE_PATH.search(text):
            continue
        namespace: dict[str, Any] = {}
        for part in doctest.DocTestParser().parse(text):
            if isinstance(part, doctest.Example):
                if doctest.SKIP not in part.options:
                    exec(part.source, namespace)
            elif match := FIGURE_PATH.search(part):
                plt.gcf().savefig(DOCS_DIRECTORY / match[0], dpi=72)
        if page.name == "article-a.md":
            arguments = [namespace[name] for name in ("X", "y", "plain_model", "history")]
            animation = plotting.animate(*arguments)
            animation.save(DOCS_DIRECTORY / "figures/learning.gif", writer="pillow", dpi=60)


if __name__ == "__main__":
    main()
