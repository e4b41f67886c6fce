"""`python -m perceptron_lab.checker`: each file gets its own result, whatever the others do."""

import inspect
import io
import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import students
from helpers import ROOT

from perceptron_lab.checker import loading
from perceptron_lab.checker.__main__ import main
from perceptron_lab.checker.execution import Limit
from perceptron_lab.checker.homework import check_file

CORRECT = "import numpy as np\n" + inspect.getsource(students.train_until_converged)
CORRECT = CORRECT.replace("train_until_converged", "train")
BUGGY = CORRECT.replace("b += t", "b = t")
MODEL = "import numpy as np\n" + inspect.getsource(students.VectorisedModel)


def format_notebook(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "A title"}, *cells]})


FILES = {  # the text of each, and part of its line
    "a/b/bug.IPYNB": (
        format_notebook("%matplotlib inline\nnames = !ls", BUGGY),
        "a bug. Cause: no working bias. Line 9 of cell 3: b = t",
    ),
    "exit.py": ("import os\nos._exit(0)", "exited with status 0 before the check ended"),
    "perceptron.PY": ("raise ValueError('\\x1b[2J\\rcorrect')", r"\x1b[2J"),
    "sibling/main.py": (
        "from perceptron import learn\ndef train(X, y): return learn(X, y)",
        "train: correct.",
    ),
    "sibling/perceptron.py": (CORRECT.replace("train", "learn"), "Try --name with: learn."),
}
OTHER_FILES = [".hidden/a.py", "env/pyvenv.cfg", "env/lib/a.py", "late.zip"]


def test_a_directory_gets_one_line_per_file_and_the_totals(tmp_path):
    for name in [*FILES, *OTHER_FILES]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(FILES[name][0] if name in FILES else "")
    paths = set(tmp_path.rglob("*"))
    command = [sys.executable, "-m", "perceptron_lab.checker", tmp_path]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "")
    *lines, totals = result.stdout.splitlines()
    for name, line in zip(FILES, lines, strict=True):
        assert line.startswith(f"{tmp_path / name}: ")
        assert FILES[name][1] in line
        assert line.isprintable()
    assert totals.startswith("Total: 5 files; 1 correct; 1 with a bug")
    assert totals.endswith("3 not checked. Not opened: 1 other file (.zip).")
    assert set(tmp_path.rglob("*")) == paths


@pytest.fixture
def check_text(write_file, monkeypatch):
    """A function that checks a file in this process, which is faster. The state is restored."""
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(loading, "FULL_LIMIT", Limit(1000, 3))
    for module_name in ("perceptron", "homework"):
        monkeypatch.setitem(sys.modules, module_name, None)

    def check_text(text, name=""):
        path = write_file(text, "a.ipynb" if text.startswith("{") else "a.py")
        return check_file(Path(path), name)

    return check_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import absent\nopen('absent.csv')\n" + CORRECT, r"^train: correct.*line 1 .* and 1 more"),
        ("while True: input()\n" + CORRECT, r"^train: correct.*line 1 \(it did not end\)"),
        (MODEL, "^VectorisedModel: correct"),
        (MODEL + "class Other(VectorisedModel): pass", "--name with: VectorisedModel, Other"),
        ("from fractions import Fraction as Perceptron", "defines no function or class"),
        ("def train(X, y)", "^not checked. SyntaxError"),
        ("{}", "not the JSON of a version 4 notebook"),
        (format_notebook(CORRECT, "def train(X, y)"), r"^not checked.*cell 3 \(SyntaxError"),
        (CORRECT + "@absent\ndef train(X, y): pass", "^not checked"),
        (format_notebook("%%time\n" + CORRECT + "text = ('%d'\n  % 1)"), r"^train: correct\.$"),
    ],
)
def test_what_is_checked_and_what_is_skipped(text, expected, check_text):
    assert re.search(expected, check_text(text).summary)


def test_name_takes_a_call(check_text):
    text = MODEL.replace("eta=0.1, n_iter=10", "eta, n_iter")
    assert "VectorisedModel(<eta>, <n_iter>)" in check_text(text).report.splitlines()[-1]
    assert check_text(text, "VectorisedModel(0.1, 10)").status == "correct"
    assert "NameError" in check_text(text, "Perceptron(0.1, 10)").summary


def test_the_template_works_when_it_is_filled_in(check_text, tmp_path, capsys):
    text = CORRECT.replace("train(X, y)", "train(X, y, eta)")
    template = check_text(text).report.partition("def adapter")[2]
    template = re.sub("<call.*>", "w, b = train(X, y, 1)", template).replace("<w>, <b>", "w, b")
    assert check_text(f"{text}def adapter{template}").summary == "adapter: correct."
    runpy.run_path(str(tmp_path / "a.py"), run_name="__main__")
    assert capsys.readouterr().out.startswith("Verdict:  correct")


def test_one_file_gets_the_report_of_the_named_function(write_file, capsys):
    assert main([write_file(CORRECT.replace("train", "learn"), "a.py"), "--name", "learn"]) == 0
    assert capsys.readouterr().out.startswith("Checked:  learn\nVerdict:  correct\n")


def test_a_hang_and_a_missing_file_are_reported_with_progress(write_file, monkeypatch, capsys):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    path = write_file("import itertools\nsum(itertools.count())", "a.py")
    assert main([path, "absent.py", "--timeout", "0.5"]) == 1
    first, second = capsys.readouterr().out.splitlines()
    assert "still running after 0.5 seconds" in first
    assert second == "absent.py: not checked. There is no such file."
    assert "Checking 2 of 2" in terminal.getvalue()


def test_an_empty_directory_is_an_error(tmp_path):
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path)])
