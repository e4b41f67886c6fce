"""The models, data and functions that several test modules share."""

import inspect
import os
import re
import subprocess
import sys
import textwrap
import tracemalloc
from fractions import Fraction
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from perceptron_lab import beyond, datasets, variants
from perceptron_lab.perceptron import Perceptron

# The strategies are defined where students read them. Only this module imports that one.
from test_properties import (  # noqa: F401
    any_data,
    append_ones,
    fit_model,
    get_weights,
    orders,
    seeds,
    separable_data,
    small_data,
)

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "troubleshooting.md").read_text()
AND, XOR = datasets.logic_gate("and"), datasets.logic_gate("xor")
OVERLAPPING = datasets.iris(("versicolor", "virginica"), range(4))
BINARY_MODEL_CLASSES = [
    Perceptron,
    variants.BatchPerceptron,
    variants.PocketPerceptron,
    variants.AveragedPerceptron,
    variants.KernelPerceptron,
    beyond.MLP,
    beyond.LinearSVM,
    beyond.LogisticRegression,
]


class Adaline(Perceptron):
    def is_mistake(self, y, z):
        return True

    def update(self, x, y, eta):
        error = y - (self.w @ x + self.b)
        self.w += eta * error * x
        self.b += eta * error


class Momentum(Perceptron):
    def __init__(self, beta=0.9, **options):
        super().__init__(**options)
        self.beta, self.velocity = beta, 0

    def update(self, x, y, eta):
        self.velocity = self.beta * self.velocity + eta * y * x
        self.w += self.velocity
        self.b += eta * y


def create_model(w, b):
    """Return a Perceptron whose weights are set by hand."""
    model = Perceptron()
    model.w, model.b = np.array(w, float), b
    return model


def copy_definition(definition, *dependencies):
    """Return `definition`, executed as if it were pasted below its imports and `dependencies`."""
    namespace = {"np": np, "plt": plt, "Fraction": Fraction}
    for source in map(inspect.getsource, [*dependencies, definition]):
        exec(source, namespace)
    return namespace[definition.__name__]


def parse_diff(text):
    """Return the old and the new text of each hunk in the first diff in `text`."""
    hunks = []
    for hunk in re.search(r"(?s)```diff\n(.*?)```", text)[1].split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old = "".join(line[2:] for line in lines if line[0] != "+")
        hunks.append((old, "".join(line[2:] for line in lines if line[0] != "-")))
    return hunks


def apply_hunks(class_source, hunks):
    """Return `class_source` with each hunk applied to the body of a method."""
    for hunk in hunks:
        old, new = (textwrap.indent(text, " " * 8) for text in hunk)
        assert class_source.count(old) == 1
        class_source = class_source.replace(old, new)
    return class_source


def measure_peak_memory(call):
    """Return the most bytes that `call` has allocated at any time."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def count_calls(call, function_name):
    """Return how often `call` enters a Python function of that name."""
    names = []
    sys.setprofile(lambda frame, event, _: event == "call" and names.append(frame.f_code.co_name))
    try:
        call()
    finally:
        sys.setprofile(None)
    return names.count(function_name)


def run_python(directory, *arguments, search_path=""):
    environment = os.environ | {"PYTHONPATH": str(search_path), "MPLBACKEND": "Agg"}
    command = [sys.executable, *arguments]
    result = subprocess.run(command, cwd=directory, env=environment, text=True, capture_output=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
