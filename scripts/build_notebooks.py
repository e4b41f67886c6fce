"""Generate notebooks/ from the companions: python scripts/build_notebooks.py"""

import doctest
import re
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from perceptron_lab import ROOT_DIRECTORY

# A hidden answer, a block of examples, or the listing of the article's class.
BLOCK = re.compile(r"(?s)(<details>.*?</details>|```python\n(?:>>>|class ).*?```)")
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def iter_code_cells(block: str) -> Iterator[NotebookNode]:
    """Yield the examples as cells. Each example with an output ends one, so that it is shown."""
    source = ""
    for example in doctest.DocTestParser().get_examples(block):
        if not example.source.endswith("# the class above\n"):  # an edit to that cell must apply
            source += example.source
        if example.want:
            yield new_code_cell(source.strip())
            source = ""
    if source:
        yield new_code_cell(source.strip())


def iter_cells(page: str) -> Iterator[NotebookNode]:
    page = re.sub(r"!\[.*\]\(figures/.*\)\n", "", page)  # the code cells draw these figures
    page = re.sub(r"\]\((?!\.\./)", "](../docs/", page)
    for part in map(str.strip, BLOCK.split(page)):
        code = part.removeprefix("```python\n").removesuffix("```")
        if code.startswith(">>>"):
            yield from iter_code_cells(code)
        elif code.startswith("class "):
            yield new_code_cell(code.strip())
        elif part.startswith("<details>"):
            yield new_code_cell("")
            yield new_markdown_cell(part)
        elif part:
            yield new_markdown_cell(part)


def build_notebook(letter: str) -> NotebookNode:
    cells = list(iter_cells((ROOT_DIRECTORY / f"docs/article-{letter}.md").read_text()))
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"  # not random, so that the file is reproducible
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def main() -> None:
    for letter in "ab":
        nbformat.write(build_notebook(letter), ROOT_DIRECTORY / f"notebooks/article_{letter}.ipynb")


if __name__ == "__main__":
    main()
