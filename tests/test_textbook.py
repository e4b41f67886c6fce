"""Each plain function works when copied alone, and rejects what it would get wrong."""

import inspect
import re

import numpy as np
import pytest
from helpers import AND, OVERLAPPING, append_ones, copy_definition, measure_peak_memory

from perceptron_lab import article_a, article_b, datasets, textbook
from perceptron_lab.features import Standardiser
from perceptron_lab.perceptron import train

PLAIN_FUNCTIONS = [train, *(f for f in vars(textbook).values() if inspect.isfunction(f))]
PLAIN_FUNCTIONS.remove(textbook.validate_data)
PLAIN_FUNCTIONS.remove(textbook.print_steps)


@pytest.mark.parametrize("function", PLAIN_FUNCTIONS, ids=lambda function: function.__name__)
def test_a_plain_function_works_alone_on_its_defaults(function):
    copied_function = copy_definition(function, textbook.validate_data)
    (X, y), name = OVERLAPPING, function.__name__
    X = Standardiser().fit_transform(X)
    result = copied_function(X.tolist(), ((y + 1) // 2 if name == "multiclass" else y).tolist())
    if name == "voted":
        z = sum(count * np.sign(X @ w + b) for w, b, count in result)
    elif name == "dual":
        z = X @ (result[0] * y @ X) + result[1]
    elif name == "multiclass":
        z = (X @ result[0].T + result[1]) @ [-1, 1]
    else:
        z = X @ result[0] + result[1]
    assert np.mean(np.sign(z) == y) >= 0.93


def test_pegasos_does_not_depend_on_sorted_samples():
    X, y = datasets.iris()
    for seed in range(5):
        w, b = textbook.pegasos(X, y, max_iter=5, seed=seed)
        assert np.mean(np.sign(X @ w + b) == y) >= 0.95


def test_the_smooth_rules_match_hand_calculations():
    X, y = np.array([[2.0], [1.0]]), [1, -1]
    w, b = textbook.adaline(X, y, max_iter=1)  # eta is 0.1 / 5, and the errors are 1 and -1.06
    assert np.allclose([*w, b], [0.04 - 0.0212, 0.02 - 0.0212])
    assert np.isclose(textbook.adaline([[3], [0]], y, max_iter=1)[1], 0.01 - 0.01 * 1.01)
    w, b = textbook.logistic(X, y, eta=2, max_iter=1)  # (2, 1), and then z is 3
    assert np.allclose([*w, b], np.array([2, 1]) - 2 / (1 + np.exp(-3)))
    w, b = textbook.pegasos(X, y, penalty=0.5, max_iter=1)  # (4, 2), then halved, minus (1, 1)
    assert [*w, b] == [1, 0]
    w, b = textbook.pegasos([[1], [-3]], y, penalty=1, max_iter=1)  # y * z is 2: only shrink
    assert [*w, b] == [0.5, 0.5]
    w, b = textbook.pegasos([[1], [-2]], y, penalty=1, max_iter=1)  # y * z is exactly 1
    assert [*w, b] == [0.5, 0.5]
    assert textbook.pegasos([[1], [-1.5]], y, penalty=1, max_iter=1)[1] == 0


@pytest.mark.parametrize("name", ["train", "batch", "dual", "multiclass"])
def test_a_plain_function_stops_after_a_clean_epoch(name):
    function = train if name == "train" else getattr(textbook, name)
    y = [0, 1] if name == "multiclass" else [-1, 1]
    finished = function([[-1], [1]], y, max_iter=10**12)  # without the stop, this would never end
    assert np.array_equal(finished[0], function([[-1], [1]], y, max_iter=5)[0])


X_WITH_BIAS = append_ones(AND[0])
TRAINERS = [*PLAIN_FUNCTIONS, article_a.Perceptron().fit, article_b.Perceptron().fit]


@pytest.mark.parametrize("trainer", TRAINERS, ids=lambda trainer: trainer.__name__)
def test_each_invalid_input_has_its_own_message(trainer):
    y, other_y = AND[1], (AND[1] + 1) // 2
    if trainer is textbook.multiclass:
        y, other_y = other_y, y
    for X, labels, message in [
        (X_WITH_BIAS, y[1:], r"^X has shape \(4, 3\) and y \(3,\)"),
        (X_WITH_BIAS, y[:, None], r"^X has shape \(4, 3\) and y \(4, 1\)"),
        (X_WITH_BIAS[:, 0], y, r"^X has shape \(4,\)"),
        ([], [], r"^X has shape \(0,\)"),
        (X_WITH_BIAS * [1, np.nan, 1], y, "^X contains NaN"),
        (X_WITH_BIAS, [1, 1, 1, 1], "^y has one class, 1"),
        (X_WITH_BIAS, other_y, "^y has the labels"),
        (X_WITH_BIAS, y + 5, "^y has the labels"),
        (X_WITH_BIAS, [*y[1:], np.nan], "^y has the labels .*nan"),
    ]:
        with pytest.raises(ValueError, match=message):
            trainer(X, labels)


@pytest.mark.parametrize("trainer", [train, textbook.batch])
@pytest.mark.parametrize("y", [[0, 0, 0, 1], np.array([0, 0, 0, 1], np.uint8), AND[1] > 0])
def test_the_advice_for_labels_of_0_and_1_works(trainer, y):
    with pytest.raises(ValueError, match="labels") as error:
        trainer(AND[0], y)
    advice = re.search(r"np\.where\(.*\)", str(error.value))[0]
    assert eval(advice, {"np": np, "y": y}).tolist() == AND[1].tolist()


@pytest.mark.parametrize("kernel", [np.dot, lambda u, v: u @ v])
def test_the_dual_form_allocates_little_more_than_its_gram_matrix(kernel):
    X, y, _, _ = datasets.separable(200)
    assert measure_peak_memory(lambda: textbook.dual(X, y, kernel=kernel)) < 1.5 * 8 * 200**2


def test_print_steps_works_alone_and_gives_the_answer_on_paper(capsys):
    copy_definition(textbook.print_steps)(AND[0], [0, 0, 0, 1], [0.3, -0.2], -0.4, 0.2)
    rows = [re.split(" {2,}", line.strip()) for line in capsys.readouterr().out.splitlines()]
    assert ["5", "(0, 1)", "0", "0", "1", "(0, -0.2)", "-0.2", "(0.5, 0.2)", "-0.6"] in rows
    assert rows[-1][-2:] == ["(0.5, 0.2)", "-0.6"]


@pytest.mark.parametrize(
    ("X", "y", "w", "message"),
    [
        (AND[0], [1, 1, 1, 2], [0, 0], "labels"),
        (AND[0], AND[1], [0, 0, 0], "shapes"),
        (AND[0], AND[1][1:], [0, 0], "shapes"),
        (AND[0] * np.nan, AND[1], [0, 0], "nan"),
    ],
)
def test_print_steps_rejects_invalid_input(X, y, w, message):
    with pytest.raises(ValueError, match=message):
        textbook.print_steps(X, y, w, 0, 1)
