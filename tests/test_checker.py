"""`check` never accuses correct code, and each statement in its report is an observation."""

import inspect
import random
import re
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
import students
from helpers import GUIDE, ROOT
from sklearn import linear_model, svm

from perceptron_lab import article_a, article_b, geometry, textbook, variants
from perceptron_lab.checker import check, execution, probes, report, trials
from perceptron_lab.perceptron import Perceptron, train

RATE_1 = {"learning_rate": 1, "init_scale": 0}
ARTICLE_A = {"learning_rate": 0.01, "init_scale": 0.01, "fit_bias": False}
TUPLE, UNTIL_CONVERGED = students.train_with_tuple, students.train_until_converged


@pytest.fixture(autouse=True)
def lower_the_full_limit(monkeypatch):
    """An endless loop is then found sooner."""
    monkeypatch.setattr(trials, "FULL_LIMIT", execution.Limit(60_000, 3))


@pytest.fixture
def edit_program(tmp_path):
    """A function that returns a student's program, from a real file, after replacements."""

    def edit_program(program, *replacements):
        source = inspect.getsource(program)
        for old, new in zip(replacements[::2], replacements[1::2]):
            assert old in source
            source = source.replace(old, new)
        path = tmp_path / f"homework{len(list(tmp_path.iterdir()))}.py"
        imports = "import itertools, random, time, matplotlib.pyplot as plt\nimport numpy as np\n"
        path.write_text(imports + source)
        namespace = {}
        exec(compile(path.read_text(), str(path), "exec"), namespace)
        return namespace[program.__name__]

    return edit_program


@pytest.mark.parametrize(
    ("trainer", "labels", "options"),
    [
        (train, "-1 and +1", RATE_1),
        (students.train_with_tuple, "-1 and +1", RATE_1 | {"margin": 0}),
        (students.train_until_converged, "-1 and +1", RATE_1 | {"margin": 0}),
        (students.train_on_lists, "0 and 1", RATE_1 | {"learning_rate": 0.1}),
        (students.train_with_bias_last, "-1 and +1", None),
        (students.train_with_threshold, "0 and 1", RATE_1 | {"tie": "negative"}),
        (students.train_on_first_mistake, "-1 and +1", None),
        (students.VectorisedModel(n_iter=20), "-1 and +1", RATE_1 | {"learning_rate": 0.2}),
        (students.SingleSampleModel, "0 and 1", None),
        (students.ModelWithoutPredict, "-1 and +1, or 0 and 1", RATE_1 | {"margin": 0}),
        (students.AugmentedInputModel, "-1 and +1", ARTICLE_A),
        (article_a.Perceptron, "-1 and +1", ARTICLE_A),
        (article_b.Perceptron, "-1 and +1", {"learning_rate": 0.2, "init_scale": 0.01}),
        (Perceptron(2, init_scale=0), "-1 and +1, or 0 and 1", RATE_1 | {"learning_rate": 2}),
    ],
)
def test_correct_code_is_called_correct(trainer, labels, options, capsys):
    result = check(trainer)
    assert (result.ok, result.details["Labels"], result.options) == (True, labels, options)
    assert capsys.readouterr().out == ""
    assert str(result).startswith("Verdict:  correct\nScope:    Separable data only.")
    assert ("column of ones" in str(result)) == (options == ARTICLE_A)


@pytest.mark.parametrize(
    ("trainer", "expected"),
    [
        (students.train_without_bias, (True, "")),
        (students.train_until_unchanged, (True, "")),
        (students.train_with_helpers, (True, "")),
        (students.train_in_batches, (None, "too few epochs")),
        (students.train_for_all_epochs, (True, "")),
        (students.train_with_tiny_rate, (None, "too few epochs")),
        (students.ActivationOnlyModel, (True, "")),
        (students.ModelWithoutPredict().fit, (True, "")),
        (students.VectorisedModel(n_iter=3), (None, "too few epochs")),
        (students.VectorisedModel(n_iter=5), (None, "too few epochs")),
        (students.VectorisedModel(n_iter=10), (True, "")),
        (textbook.batch, (True, "")),
        (textbook.pocket, (True, "")),
        (textbook.averaged, (True, "")),
        (variants.KernelPerceptron, (True, "")),
        (linear_model.Perceptron(tol=None), (True, "")),
    ],
)
def test_unusual_but_correct_code_is_not_accused(trainer, expected):
    result = check(trainer)
    assert (result.ok, result.cause) == expected


@pytest.mark.parametrize("seed", range(3))
def test_large_random_initial_weights_are_not_a_bug(seed, edit_program):
    initial_weights = f"np.random.RandomState({seed}).randn(X.shape[1]) * 5"
    assert check(edit_program(TUPLE, "np.zeros(X.shape[1])", initial_weights)).ok is True


VECTORISED, SINGLE_SAMPLE = students.VectorisedModel, students.SingleSampleModel
AUGMENTED, BIAS_LAST = students.AugmentedInputModel, students.train_with_bias_last
HELPERS = students.train_with_helpers
TEST, ERROR = "t * (w @ x + b) <= 0", "t - self.predict(x)"
BUGS = {  # by cause: the program, the edit that breaks it, and part of Report.line
    "the wrong sign": [
        (TUPLE, "+= t", "-= t", "w -= t * x"),
        (UNTIL_CONVERGED, "+= t", "-= t", "w -= t * x"),
        (VECTORISED, ERROR, "self.predict(x) - t", "w_[1:] +="),
        (SINGLE_SAMPLE, ERROR, "self.predict(x) - t", "self.weights ="),
        (BIAS_LAST, "w += 0.1", "w -= 0.1", "w -="),
        (VECTORISED, "+= change * x", "-= (t - self.predict(x)) * x", "w_[1:] -="),
        (HELPERS, "w[j] += t", "w[j] -= t", "w[j] -="),
        (HELPERS, "add_in_place(w, x, t)\n ", "w = subtract(w, x, t)\n ", "return w - t * x"),
    ],
    "the weights never move": [
        (TUPLE, "<= 0", "< 0", "< 0"),
        (students.train_with_other_names, "<= 0", "< 0", "< 0"),
        (students.ModelWithoutPredict, "<= 0", "< 0", "< 0"),
        (
            TUPLE,
            f"if {TEST}",
            "weighted_sum = w @ x + b\n            if t * weighted_sum < 0",
            "< 0",
        ),
    ],
    "no working bias": [
        (TUPLE, "b += t", "pass", None),
        (TUPLE, "b += t", "b = t", "b = t"),
        (TUPLE, "range(100):", "range(100):\n        b = 0", "b = 0"),
        (TUPLE, "b += t", "b -= t", "b -= t"),
        (TUPLE, "    b += t", "b += t", "b += t"),
        (VECTORISED, "self.w_[0] += change", "pass", None),
        (students.train_with_threshold, "theta - e", "theta + e", "theta + e"),
    ],
    "updates on correct rows": [
        (SINGLE_SAMPLE, " + self.bias > 0", " > 0", "return 1 if sum("),
        (TUPLE, TEST, "True", None),
        (students.train_with_other_names, " + pianzhi)", ")", "<= 0"),
        (TUPLE, "w @ x + b", "x @ (w + b)", "x @ (w + b)"),
        (BIAS_LAST, "!= y[i]", "== y[i]", "== y[i]"),
        (AUGMENTED, "1 if x @ self.w >= 0", "1 if x @ self.w < 0", None),
    ],
    "the weights are overwritten": [
        (TUPLE, "w += t * x", "w = t * x", "w = t * x"),
        (VECTORISED, "self.w_[1:] +=", "self.w_[1:] =", "w_[1:] ="),
        (TUPLE, "range(100):", "range(9):\n        w = 0 * w", "0 * w"),
    ],
    "some rows stay wrong": [
        (TUPLE, "w += t * x", "w += t", "w += t"),
        (TUPLE, "w += t * x", "w += x", None),  # the sign is wrong for only one class
        (TUPLE, "zip(X, y)", "zip(np.random.permutation(X), y)", None),
        (UNTIL_CONVERGED, "<= 0", "== 0", None),
        (UNTIL_CONVERGED, TEST, f"-1 < {TEST}", None),
        (VECTORISED, "+= change * x", "+= change", "w_[1:] += change"),
        (students.train_with_bias_first, "+= error * x", "+= error", "w[1:] += error"),
    ],
    "only one label moves the line": [(TUPLE, TEST, "(w @ x + b > 0) != t", "w +=")],
    "one pass only": [
        (TUPLE, "range(100)", "range(1)", None),
        (students.train_on_lists, "    return w", "        return w", "return w"),
        (UNTIL_CONVERGED, "if mistakes == 0", "if True", None),
    ],
    "it quits early": [
        (UNTIL_CONVERGED, "mistakes == 0", "mistakes <= 1", None),
        (students.train_until_unchanged, " and b == previous_b", "", None),
    ],
    "it skips a row": [(TUPLE, "zip(X, y)", "zip(X[1:], y[1:])", None)],
    "an endless loop": [
        (UNTIL_CONVERGED, "mistakes = 0", "mistakes = 1", None),
        (TUPLE, "return w, b", "while True: pass", "while True: pass"),
        (TUPLE, "range(100)", "itertools.count()", "itertools.count()"),
    ],
    "predict disagrees": [(AUGMENTED, "1 if z >= 0", "1 if z < 0", None)],
}


@pytest.mark.parametrize(
    ("cause", "program", "old", "new", "line"),
    [(cause, *bug) for cause, bugs in BUGS.items() for bug in bugs],
)
def test_a_bug_is_named_with_its_line_or_none(cause, program, old, new, line, edit_program):
    result = check(edit_program(program, old, new))
    assert (result.ok, result.cause) == (False, cause)
    if line is None:
        assert result.line is None
    else:
        assert line in result.line
    assert 2 <= len(result.X) == len(result.y) <= 15
    assert str(result.y.tolist()) in str(result)


def test_the_report_shows_the_students_own_updates(edit_program):
    trainer = edit_program(TUPLE, "+= t", "-= t")
    result = check(trainer)
    w, b = trainer(result.X, result.y)
    assert len(result.X) == 2
    assert (result.y * (result.X @ w + b) < 0).any()
    assert result.details["Line"] == "8: w -= t * x"
    assert "from w = (0, 0), b = 0 to w = (-2, -1), b = -1. It used row 0" in result.details["Seen"]
    lines = [" ".join(line.split()) for line in result.details["Your run"].splitlines()]
    assert lines[2] == "1 0 (2, 1) 1 0 (-2, -1) -1 <- breaks the rule"
    assert lines[3] == "2 1 (-1, -3) -1 4 (-3, -4) 0"


@pytest.mark.parametrize("epochs", [1, 200, 1000])
def test_the_cause_does_not_depend_on_the_epoch_count(epochs, edit_program):
    replacements = "range(100)", f"range({epochs})", "self.w @ x + self.b", "x @ (self.w + self.b)"
    result = check(edit_program(students.ModelWithoutPredict, *replacements))
    assert result.cause == "updates on correct rows"
    assert "threshold" not in str(result)


def test_a_threshold_is_reported_with_its_own_sign(edit_program):
    result = check(edit_program(students.train_with_threshold, "theta - e", "theta + e"))
    before, after = map(float, re.findall(r"threshold = (-?\d+)", result.details["Seen"]))
    assert result.details["Seen"].endswith(f"not by {after - before:g}.")


def test_an_exception_is_reported_as_one(edit_program):
    result = check(edit_program(TUPLE, "b += t", "b += rate * t"))
    assert (result.ok, result.cause, result.line) == (False, "a crash", "b += rate * t")
    assert str(result).startswith("Verdict:  an exception")
    assert "NameError" in result.details["Seen"]
    assert "numpy.ndarray" in result.details["Types"]
    assert "a bug" not in str(result)
    assert "adapter" not in str(result)


def test_a_bare_except_cannot_keep_a_loop_running(edit_program):
    loop = "while True:\n        try:\n            while True: w = w\n        except: pass"
    assert check(edit_program(TUPLE, "return w, b", loop)).cause == "an endless loop"


def test_an_intended_early_stop_is_a_limit(edit_program):
    loop = "while np.sum(y * (X @ w + b) <= 0) > 3:"
    result = check(edit_program(TUPLE, "for _ in range(100):", loop))
    assert (result.ok, result.cause) == (None, "it quits early")


def test_a_notebooks_own_w_and_b_are_not_taken_for_the_models(edit_program):
    update = "self.w + t * x, self.b + t"
    new_update = "self.w - t * x, self.b - t\nw, b = np.ones(2), 5"
    trainer = edit_program(students.ModelWithoutPredict, update, new_update, "(100)", "(300)")
    assert check(trainer).cause == "the wrong sign"


def test_a_strict_comparison_from_initial_weights_of_one(edit_program):
    result = check(edit_program(TUPLE, "zeros", "ones", "<=", "<"))
    assert (result.ok, result.line) == (False, "if t * (w @ x + b) < 0:")


def test_a_third_feature_that_is_ignored_or_rejected():
    result = check(lambda X, y: TUPLE(X[:, :2], y))
    assert (result.ok, result.cause, result.X.shape) == (None, "it ignores a third feature", (3, 3))
    assert "three features" in check(students.train_with_threshold).details["Limit"]


def test_changing_the_input_is_a_note_and_not_a_bug(edit_program):
    new = "    X.reverse(); y.reverse()\n    for _ in"
    result = check(edit_program(students.train_on_lists, "    for _ in", new))
    assert result.ok is True
    assert "changes the caller's X" in result.details["Note"]
    assert "Note" not in check(TUPLE).details


def test_the_counterexample_for_too_few_epochs_fails():
    result = check(VECTORISED(n_iter=2))
    assert (result.ok, result.cause) == (None, "too few epochs")
    assert (VECTORISED(n_iter=2).fit(result.X, result.y).predict(result.X) != result.y).any()


def test_global_state_is_restored():
    state = random.getstate(), np.random.get_state()[1].tolist(), sys.gettrace()
    tools = list(map(sys.monitoring.get_tool, range(6)))
    check(SINGLE_SAMPLE)
    assert state == (random.getstate(), np.random.get_state()[1].tolist(), sys.gettrace())
    assert tools == list(map(sys.monitoring.get_tool, range(6)))


class RequiresAnOption(students.ModelWithoutPredict):
    def __init__(self, activation):
        self.activation = activation


@pytest.mark.parametrize(
    ("trainer", "signature"),
    [
        (RequiresAnOption, "RequiresAnOption(activation).fit(X, y)"),
        (type("Empty", (), {}), "Empty()"),
        (lambda table, verbose=False: None, "(table, verbose=False)"),
        (lambda X, y, eta: None, "(X, y, eta)"),
        (lambda first, second: np.vstack([first, second]), "(first, second)"),
        (lambda X, y: TUPLE(X, np.where(y == 2, -1, 1)), "(X, y)"),
        (textbook.multiclass, "multiclass(X"),
        (textbook.dual, "dual(X"),
    ],
)
def test_code_outside_the_contract_gets_a_template_that_cannot_run(trainer, signature):
    with pytest.raises(TypeError, match="does not mean that it is wrong") as error:
        check(trainer)
    message, template = str(error.value).split("\n\n", maxsplit=1)
    assert signature in message
    with pytest.raises(SyntaxError):
        compile(template, "template", "exec")


def test_a_value_that_is_not_code_is_rejected():
    with pytest.raises(TypeError, match="train is 5; expected a function"):
        check(5)


def test_a_bug_behind_an_adapter_is_found(edit_program):
    trainer = edit_program(TUPLE, "b += t", "b = t")
    assert check(lambda first, second: trainer(first, second)).line == "b = t"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("return w, b", "return", "No w and b are in None"), ("(100)", "(10**9)", "fewer epochs")],
)
def test_code_with_no_result_is_not_judged(old, new, message, edit_program):
    with pytest.raises(TypeError, match=message):
        check(edit_program(TUPLE, old, new))


def test_nothing_is_drawn_saved_or_waited_for(edit_program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ending = "fig, ax = plt.subplots(); ax.plot(w); plt.savefig('a.png'); plt.show(); "
    ending += "fig, (p, q, r) = plt.subplots(1, 3); [line] = p.plot(w); import sys; "
    ending += "sys.stdout.reconfigure(encoding='gbk'); sys.stdout.buffer.write(b'x'); "
    ending += "breakpoint(); input(); time.sleep(99); return w, b"
    show, figures = plt.show, plt.get_fignums()
    assert check(edit_program(TUPLE, "return w, b", ending)).ok is True
    assert (plt.show, plt.get_fignums(), list(tmp_path.glob("*.png"))) == (show, figures, [])


def test_pyplot_is_suppressed_when_the_function_imports_it_under_pdb(tmp_path):
    ending = "import matplotlib.pyplot as plt; plt.plot(w); return w, b"
    source = "import numpy as np\nfrom perceptron_lab.checker import check\n"
    source += inspect.getsource(TUPLE).replace("return w, b", ending)
    source += f"ok = check({TUPLE.__name__}).ok\n"
    source += "import matplotlib.pyplot as plt\nprint('result:', ok, plt.get_fignums())\n"
    (tmp_path / "homework.py").write_text(source)
    script = f"import sys; sys.path.insert(0, {str(ROOT)!r})"
    command = [sys.executable, "-m", "pdb", "-c", script, "-c", "continue", "homework.py"]
    result = subprocess.run(command, cwd=tmp_path, input="quit\n", text=True, capture_output=True)
    assert "result: True []" in result.stdout


def test_the_line_has_its_text_at_the_interactive_prompt():
    source = inspect.getsource(TUPLE).replace("b += t", "b = t")
    session = f"import numpy as np\nfrom perceptron_lab.checker import check\n{source}\n"
    session += f"check({TUPLE.__name__})\n"
    command = [sys.executable, "-i"]
    result = subprocess.run(command, cwd=ROOT, input=session, text=True, capture_output=True)
    assert "Line:     7: b = t\n" in result.stdout


def test_code_with_no_source_is_still_stopped():
    namespace = {}
    exec("def train(X, y):\n    while True:\n        X = X\n", namespace)
    assert check(namespace["train"]).cause == "an endless loop"


def test_every_cause_has_an_entry_in_the_guide():
    sources = "".join(path.read_text() for path in ROOT.glob("perceptron_lab/checker/*.py"))
    causes = re.findall(r'(?:Fault\(\s*|cause, \w+ = )"(.+?)"', sources)
    assert set(causes) == set(report.GUIDE_ENTRIES)
    for entry in report.GUIDE_ENTRIES.values():
        assert f"\n## {entry}\n" in GUIDE


def test_code_that_is_slow_only_on_some_data_is_not_called_endless(edit_program):
    trainer = edit_program(TUPLE, "range(100)", "range(8000 if X[0, 0] == 1 else 20)")
    assert check(trainer).ok is True


def test_hidden_weights_give_a_counterexample_alone(edit_program):
    trainer = edit_program(TUPLE, "<= 0", "< 0")

    def train_and_hide_weights(X, y):
        w, b = trainer(X, y)
        return lambda samples: samples @ w + b >= 0

    result = check(train_and_hide_weights)
    assert (result.ok, result.cause, result.line) == (False, "some rows stay wrong", None)
    assert result.details["Result"] == "Row 1 is misclassified."


def test_a_second_call_names_the_same_line(edit_program):
    trainer = edit_program(VECTORISED, "+= change * x", "-= (t - self.predict(x)) * x")
    assert str(check(trainer)) == str(check(trainer))


@pytest.mark.parametrize(
    ("program", "replacements", "expected"),
    [
        (TUPLE, (), "follow the rule."),
        (TUPLE, ("b += t", "b += 3 * t"), "b changes by 3 times the rule's amount."),
        (TUPLE, ("b += t", "for _ in x: b += t"), "once per feature."),
        (TUPLE, ("<= 0", "<= 1"), "But that row was correct"),
        (students.train_with_bias_first, ("> 0", "> 0.5"), "changes at a score of 0.5."),
        (students.train_on_lists, (">= 0", ">= 0.25", "=50", "=200"), "at a score of 0.25."),
    ],
)
def test_passing_code_is_compared_with_the_rule(program, replacements, expected, edit_program):
    result = check(edit_program(program, *replacements))
    assert result.ok is True
    assert expected in result.details["Rule"]


def test_a_wrapped_library_model_is_not_said_to_follow_the_rule():
    result = check(lambda X, y: svm.SVC(kernel="linear", C=1e6).fit(X, y))
    assert result.ok is True
    assert result.details["Rule"].startswith("No update of w was traced")


@pytest.mark.parametrize("first_sign", [1, -1])
def test_a_function_of_two_classes_gets_no_cause_and_no_line(first_sign):
    def train_on_two_lists(first, second):
        w, b = np.zeros(2), 0
        for _ in range(20):
            for sign, samples in [(first_sign, first), (-first_sign, second)]:
                for x in samples:
                    if sign * (np.sum(w * x) + b) <= 0:
                        w, b = w + sign * x, b + sign
        return w, b

    result = check(train_on_two_lists)
    assert (result.cause, result.line) == ("some rows stay wrong", None)


def test_a_misspelt_constructor_needs_no_adapter(edit_program):
    result = check(edit_program(VECTORISED, "__init__", "_init_", "X, y", "first, second"))
    assert result.cause == "a crash"
    assert "adapter" not in str(result)


def test_drawing_and_waiting_are_disabled_under_imported_names(edit_program):
    imports = "from matplotlib.pyplot import figure\nfrom time import sleep\ndef train"
    trainer = edit_program(TUPLE, "def train", imports, "return", "figure(); sleep(99); return")
    assert check(trainer).ok is True
    assert trainer.__globals__["figure"] is plt.figure


def test_an_exception_from_a_disabled_function_is_not_the_students(edit_program):
    with pytest.raises(TypeError, match="at a line that draws or waits"):
        check(edit_program(TUPLE, "return", "len(plt.subplots(3)[1]); return"))


def test_a_faulty_comparison_is_not_called_an_early_stop(edit_program):
    loop = "while True", "for _ in range(100)", "    return w, b", "    break\n    return w, b"
    result = check(edit_program(UNTIL_CONVERGED, TEST, "t * np.dot(x, w) + b <= 0", *loop))
    assert result.ok is False
    assert "But that row was correct" in result.details["Seen"]


def test_a_bias_with_an_unusual_name_is_not_hidden_by_a_column_of_ones(edit_program):
    assert check(edit_program(TUPLE, "x + b)", "x)", " b", " c")).ok is False


def test_a_list_of_mistakes_is_not_taken_for_the_weights(edit_program):
    ending = "self.errors = [3, 2, 0]\n        return self\n"
    result = check(
        edit_program(VECTORISED, "[0] += change", "[0] = change", "return self\n", ending)
    )
    assert (result.cause, result.line) == ("no working bias", "self.w_[0] = change")


def test_a_bug_that_uses_all_its_epochs_is_not_refused(edit_program):
    replacements = "while True", "for _ in range(1500)", " x + b)", " x)"
    trainer = edit_program(
        UNTIL_CONVERGED, *replacements, "    return w, b", "    break\n    return w, b"
    )
    assert check(trainer).line == "if t * (w @ x) <= 0:"


def test_a_distant_step_is_judged_with_its_own_labels(edit_program):
    trainer = edit_program(
        students.train_with_bias_first,
        "> 0",
        "> 10",
        "error * x",
        "error * x / 8",
        "+= error\n",
        "+= error / 8\n",
    )
    result = check(trainer)
    assert (result.ok, result.details["Labels"]) == (True, "0 and 1")


def test_an_instance_gets_the_report_of_its_class(edit_program):
    model_class = edit_program(VECTORISED, "+= change * x", "-= change * x", "=10", "=50")
    model = model_class()
    assert check(model).line == "self.w_[1:] -= change * x"
    assert not hasattr(model, "w_")


def test_only_one_probe_is_inseparable():
    separable_probes = [*probes.MAIN_PROBES, *probes.TIE_PROBES, *probes.INTEGER_PROBES]
    separable_probes += [*probes.generate_random_probes(), probes.THREE_FEATURES]
    for probe in [*separable_probes, probes.INSEPARABLE]:
        samples = np.array(probe)
        proof = geometry.separability(samples[:, :-1], samples[:, -1])
        assert proof.separable is (probe != probes.INSEPARABLE)


def test_a_broadcasting_error_points_to_the_entry_on_shapes(edit_program):
    replacements = "X.shape[1]", "X.shape[1] + 1", "w @ x", "np.sum(w * x)"
    result = check(edit_program(TUPLE, *replacements))
    assert result.details["Guide"].endswith('"Shapes that do not match"')
    assert "adapter" not in str(result)
