"""The notebooks are current, and run from top to bottom."""

import runpy

import nbformat
import pytest
from helpers import ROOT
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
    assert [(cells[k - 1].cell_type, cells[k - 1].source) for k in indices] == [("code", "")] * 4


@pytest.mark.parametrize(("letter", "figure_count"), [("a", 5), ("b", 5)])
def test_a_notebook_runs_with_its_own_class_and_shows_figures(letter, figure_count, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = read_notebook(letter)
    notebook.cells.append(nbformat.v4.new_code_cell("print(Perceptron.__module__)"))
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "notebooks"}}).execute()
    outputs = [*cell.get("outputs", []) for cell in notebook.cells]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == figure_count
    assert outputs[-1].text == "__main__\n"
