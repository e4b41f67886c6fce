"""The notebooks are current, and run from top to bottom."""

import re
import runpy

import nbformat
import pytest
from helpers import ROOT, apply_hunks, parse_diff
from nbclient import NotebookClient


def read_notebook(letter):
    return nbformat.read(ROOT / f"notebooks/article_{letter}.ipynb", as_version=4)


@pytest.mark.parametrize("letter", "ab")
def test_a_notebook_is_generated_from_its_companion(letter):
    """If this fails, run scripts/build_notebooks.py."""
    build_notebook = runpy.run_path(str(ROOT / "scripts/build_notebooks.py"))["build_notebook"]
    assert read_notebook(letter) == build_notebook(letter)


@pytest.mark.parametrize("letter", "ab")
def test_each_hidden_answer_follows_an_empty_cell(letter):
    cells = read_notebook(letter).cells
    indices = [index for index, cell in enumerate(cells) if cell.source.startswith("<details>")]
    assert [(cells[k - 1].cell_type, cells[k - 1].source) for k in indices] == [("code", "")] * 5


ARTICLE_VARIABLES = "perceptron = datasets = iris = sc = mlp = nn = app = indices = None"


@pytest.mark.parametrize("letter", "ab")
def test_a_notebook_runs_with_an_edited_class_and_the_articles_variables(letter, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = read_notebook(letter)
    *_, exercise, answer = cells = notebook.cells
    [class_cell] = [cell for cell in cells if cell.source.startswith("class Perceptron")]
    class_cell.source = apply_hunks(class_cell.source, parse_diff(answer.source))
    class_cell.source += f"\n{ARTICLE_VARIABLES}"
    exercise.source = "import matplotlib; matplotlib.rcParams['figure.dpi'] = 20\n"  # for speed
    exercise.source += re.search(r"(?s)```py\n(.*?)```", answer.source)[1]
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "notebooks"}}).execute()
    outputs = [*cell.get("outputs", []) for cell in cells]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 5
    assert outputs[-1].data["text/html"].count("data:image/png") > 5
