"""`python -m perceptron_lab.checker`: each file gets its own result, whatever the others do."""

import inspect
import io
import subprocess
import sys

import pytest
import students
from helpers import ROOT

from perceptron_lab.checker.__main__ import main

CORRECT = "import numpy as np\n" + inspect.getsource(students.train_until_converged)
CORRECT = CORRECT.replace("train_until_converged", "train")
FILES = {  # the text of each, and part of its line
    "bug": (CORRECT.replace("b += t", "b = t"), "a bug. Cause: no working bias. Line 9: b = t"),
    "data": (CORRECT + "open('absent.csv')", "correct. Its top-level code failed at line 14"),
    "early": ("open('absent.csv')\n" + CORRECT, "'absent.csv'. It defined no train or Perceptron"),
    "exit": ("import os\nos._exit(0)", "exited with status 0 before the check ended"),
    "escape": ("raise ValueError('\\x1b[2J\\rcorrect')", r"\x1b[2J"),
    "imported": ("from fractions import Fraction as Perceptron", "It defined no train"),
    "loop": (CORRECT + "while True:\n    input()", "correct. Its top-level code did not end"),
    "perceptron": (CORRECT.replace("train", "learn"), "To check another name, pass --name"),
    "sibling": ("from perceptron import learn\ndef train(X, y): return learn(X, y)", "correct."),
    "syntax": ("def train(X, y)", "not checked. SyntaxError"),
}


def test_a_directory_gets_one_line_per_file(write_file, tmp_path):
    for name, (text, _) in FILES.items():
        write_file(text, f"{name}.py")
    command = [sys.executable, "-m", "perceptron_lab.checker", tmp_path]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "")
    for name, line in zip(sorted(FILES), result.stdout.splitlines(), strict=True):
        assert line.startswith(f"{tmp_path / name}.py: ")
        assert FILES[name][1] in line
        assert line.isprintable()
    assert len(list(tmp_path.iterdir())) == len(FILES)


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
