"""The table lists the run that one gets on paper."""

import re

import numpy as np
import pytest
from helpers import AND, ROOT, get_weights

from perceptron_lab import datasets, plotting
from perceptron_lab.beyond import LinearSVM
from perceptron_lab.edits import is_edited
from perceptron_lab.perceptron import Perceptron
from perceptron_lab.variants import (
    AveragedPerceptron,
    BatchPerceptron,
    KernelPerceptron,
    MulticlassPerceptron,
    PocketPerceptron,
)

pytestmark = pytest.mark.filterwarnings("ignore::perceptron_lab.perceptron.ConvergenceWarning")
X, Y = datasets.article_blobs()


def parse_visits(text):
    return [re.split(r" {2,}", line.strip()) for line in text.splitlines()[2:-1]]


def test_the_table_of_the_pattern_recognition_exercise():
    rows = [[0, 0, 0], [1, 0, 0], [1, 0, 1], [1, 1, 0], [0, 0, 1], [0, 1, 1], [0, 1, 0], [1, 1, 1]]
    text = plotting.table(Perceptron(1, init_scale=0, margin=0), rows, [1] * 4 + [-1] * 4)
    assert text.endswith("Passes: 5. Visits: 40. Updates: 11.")
    assert (len(parse_visits(text)), text.count("wrong")) == (40, 11)
    assert parse_visits(text)[4] == ["1", "4", "(0, 0, 1)", "-1", "1", "wrong", "(0, 0, -1)", "0"]
    assert [line for line in parse_visits(text) if "wrong" in line][-1][-2:] == ["(2, -2, -2)", "1"]


@pytest.mark.parametrize("order", ["fixed", "shuffle", "random_mistake"])
@pytest.mark.parametrize(
    "model_class",
    [Perceptron, PocketPerceptron, AveragedPerceptron, KernelPerceptron, MulticlassPerceptron],
)
def test_the_table_can_be_checked_line_by_line(model_class, order):
    rows, y = datasets.logic_gate("and")
    y = np.array([0, 1, 2, 2]) if model_class is MulticlassPerceptron else y
    model, model_copy = (model_class(1, 20, order=order, random_state=1) for _ in range(2))
    lines = parse_visits(plotting.table(model, rows, y, max_visits=None))
    steps = [(s.epoch + 1, s.row, plotting.format_values(s.w)) for s in model_copy.steps(rows, y)]
    assert [(int(v[0]), int(v[1]), v[6]) for v in lines if v[5] == "wrong"] == steps
    assert np.array_equal(model.w, model_copy.w)
    for _, row, _, _, z, result, *_ in lines:
        assert model.is_mistake(y[int(row)], np.array(eval(z))) == (result == "wrong")
    if order != "random_mistake":
        visited = np.reshape([int(line[1]) for line in lines], (model.n_iter_, 4))
        assert (np.sort(visited) == range(4)).all()
        assert (visited == range(4)).all() == (order == "fixed")


def test_the_table_of_a_batch_and_of_a_long_run():
    text = plotting.table(BatchPerceptron(1, init_scale=0), [[-2], [-1], [3]], [-1, -1, 1])
    assert [line[4:] for line in parse_visits(text)[:3]] == [
        ["0", "wrong"],
        ["0", "wrong"],
        ["0", "right", "(3)", "-2"],
    ]
    assert text.endswith("Passes: 2. Visits: 6. Updates: 1.")
    text = plotting.table(model := Perceptron(), X, Y, w0=[1.2, -0.8], b0=0.5)
    assert len(parse_visits(text)) == 100
    assert "cut here" in text
    assert model.converged_
    with pytest.raises(ValueError, match="pass a Perceptron with the same options"):
        plotting.table(LinearSVM(), X, Y)


DECIMAL_START = {"w0": [0.3, -0.2], "b0": -0.4}


def test_the_table_gives_the_answer_on_paper_and_fit_that_of_floating_point():
    model = Perceptron(0.2)
    text = plotting.table(model, *AND, **DECIMAL_START)
    assert ["5", "1", "(0, 1)", "-1", "0", "wrong", "(0.5, 0.2)", "-0.6"] in parse_visits(text)
    assert "decides pass 5, row 1 differently" in text.splitlines()[-1]
    assert get_weights(model) == [0.5, 0.2, -0.6]
    assert not is_edited(model, "scores")
    text = plotting.table(model, *AND, exact=False, **DECIMAL_START)
    assert ["5", "1", "(0, 1)", "-1", "-5.55112e-17", "right"] in parse_visits(text)
    assert get_weights(model) == get_weights(Perceptron(0.2).fit(*AND, **DECIMAL_START))


def test_a_difference_is_named_even_after_the_table_is_cut():
    data, model = datasets.iris(("versicolor", "setosa"), (0, 1)), Perceptron(0.1, margin=0)
    assert "decides pass 340, row 25" in plotting.table(model, *data, w0=[1, 1])
    assert model.n_iter_ == 712
    assert model.fit(*data, w0=[1, 1]).n_iter_ == 679


class ThresholdAtThreeUpdates(Perceptron):
    def is_mistake(self, y, z):
        return y * z <= float(f"{3 * self.learning_rate:.3g}")


@pytest.mark.parametrize(
    ("model_class", "options"),
    [
        (Perceptron, {"order": "shuffle"}),
        (Perceptron, {"order": "random_mistake", "margin": 0}),
        (BatchPerceptron, {}),
        (PocketPerceptron, {}),
        (AveragedPerceptron, {}),
        (MulticlassPerceptron, {}),
        (KernelPerceptron, {"kernel": "polynomial"}),
        (ThresholdAtThreeUpdates, {}),
    ],
)
@pytest.mark.parametrize("eta", [0.2, 0.7, 2e-14, 1 / 3])
def test_on_paper_the_rate_only_rescales(model_class, options, eta):
    if model_class is ThresholdAtThreeUpdates:
        eta = 0.5 if eta == 1 / 3 else eta
    for seed in range(10):
        generator = np.random.RandomState(seed)
        samples, y = generator.randint(-2, 3, (8, 2)), [-1, 1] * 4
        results = []
        for rate in (1, eta):
            model = model_class(rate, 12, random_state=seed, **options)
            model.init_scale = 0
            plotting.table(model, samples, y, max_visits=0)
            results.append((model.errors_, np.append(model.w, model.b) / rate))
        assert results[0][0] == results[1][0]
        assert np.allclose(results[0][1], results[1][1])


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("scale", [1, 1e-15])
def test_the_table_prints_no_rounding_error_as_a_weight(scale, exact):
    samples, y = np.array([[0.1], [0.2], [0.3]]) * scale, [1, 1, -1]
    model = Perceptron(1, 1, init_scale=0, margin=9)
    weights = [line[6] for line in parse_visits(plotting.table(model, samples, y, exact=exact))]
    assert weights == [f"({0.1 * scale:g})", f"({0.3 * scale:g})", "(0)"]


def test_a_model_that_converges_on_a_tie_predicts_as_its_table():
    samples, y, model = [[0.7, 0.1], [0, 0]], [1, -1], Perceptron(1)
    assert "Updates: 0." in plotting.table(model, samples, y, w0=[1, 1], b0=-0.8)
    assert model.converged_
    assert model.predict(samples).tolist() == y


def test_a_multiclass_table_lists_exact_scores():
    model, w0 = MulticlassPerceptron(max_iter=1), [[9, 9], [0.1, 0.2]]
    text = plotting.table(model, [[1, 1]], [0], classes=[0, 1], w0=w0, b0=-0.3)
    assert parse_visits(text)[0][4] == "(17.7, 0)"


def test_a_tie_between_three_classes_is_exact():
    model = MulticlassPerceptron(0.1, init_scale=0)
    plotting.table(model, [[-1, -1], [0, -1], [3, 1], [-1, 1]], [0, 2, 1, 1])
    assert model.b.tolist() == [-0.3, 0.2, 0.1]


@pytest.mark.parametrize(
    ("model_class", "options"),
    [
        (Perceptron, {"order": "shuffle"}),
        (Perceptron, {"order": "random_mistake"}),
        (BatchPerceptron, {}),
        (PocketPerceptron, {"margin": 0}),
        (MulticlassPerceptron, {}),
        (KernelPerceptron, {"kernel": "linear"}),
    ],
)
def test_the_last_line_appears_exactly_when_floating_point_differs(model_class, options):
    outcomes = set()
    for seed in range(40):
        samples, y = np.random.RandomState(seed).randint(-3, 4, (6, 2)), [-1, 1] * 3
        runs = []
        for exact in (False, True):
            np.random.seed(seed)
            model = model_class(0.1, 12, **options)
            model.init_scale = 0
            text = plotting.table(model, samples, y, exact=exact)
            updates = [(v[0], v[1], *v[6:]) for v in parse_visits(text) if len(v) > 6]
            runs.append((updates, np.append(model.w, model.b).round(9).tolist()))
        assert ("Floating point" in text) == (runs[0] != runs[1])
        outcomes.add(runs[0] != runs[1])
    assert outcomes == {True, False}


def test_the_dual_form_names_its_weights():
    assert "new alpha*y" in plotting.table(KernelPerceptron(), *AND).splitlines()[0]


@pytest.mark.parametrize("name", ["fit", "steps", "learn", "iter_scored_rows"])
def test_an_overridden_loop_is_rejected_by_name(name):
    def call_parent(self, *arguments):
        return getattr(Perceptron, name)(self, *arguments)

    model = type("Overridden", (Perceptron,), {name: call_parent})()
    with pytest.raises(ValueError, match=f"model.{name} is edited or overridden"):
        plotting.table(model, *AND)
    if name == "fit":
        with pytest.raises(ValueError, match="record calls steps"):
            plotting.record(model, *AND)
    assert not hasattr(model, "w")


def test_a_copy_whose_text_python_did_not_keep_has_a_table():
    exec((ROOT / "perceptron.py").read_text(), scope := {"__name__": "__main__"})
    assert plotting.table(scope["Perceptron"](1, init_scale=0), *AND).endswith("Updates: 11.")
