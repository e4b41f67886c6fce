"""The docs refer to things that exist, and their commands and edits work. Doctest runs the rest."""

import doctest
import inspect
import io
import pkgutil
import re
import textwrap
import warnings
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import AND, GUIDE, ROOT, XOR, append_ones, apply_hunks, parse_diff

from perceptron_lab import article_a, checker, datasets, demo, geometry
from perceptron_lab.claims import CLAIMS
from perceptron_lab.perceptron import Perceptron, train

PAGES = {page: page.read_text() for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
ALL_TEXT = "\n".join(text for page, text in PAGES.items() if page.name != "CHANGELOG.md")
X, Y = datasets.article_blobs()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_has_a_target(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists()
        headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.MULTILINE)
        anchors = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
        assert anchor in ["", *anchors]


def test_every_qualified_name_exists():
    modules = "|".join(path.stem for path in (ROOT / "perceptron_lab").iterdir())
    names = re.findall(rf"`((?:{modules})\.(?!py)[\w.]+)`", ALL_TEXT)
    assert len(names) > 10
    for name in names:
        assert pkgutil.resolve_name(f"perceptron_lab.{name}")


def test_the_claims_page_has_every_claim():
    assert re.findall(r"^## (.*)", PAGES[ROOT / "docs/claims.md"], re.MULTILINE) == list(CLAIMS)


@pytest.mark.parametrize("flags", re.findall(r"^python demo\.py (.*)", ALL_TEXT, re.MULTILINE))
def test_demo_commands_run(flags, write_file, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_file("cm,species\n" + "".join(f"-{k},setosa\n{k},versicolor\n" for k in range(1, 9)))
    write_file("".join(f"bad {k}\t0\ngood {k}\t1\n" for k in range(9)), "reviews.txt")
    demo.main([*flags.split(), "--no-figures"])
    assert "Training accuracy: 100.0%" in capsys.readouterr().out


@pytest.mark.parametrize("letter", "ab")
def test_the_code_on_a_page_is_the_code_in_the_file(letter):
    source = re.sub(r'(?s) *""".*?"""\n+', "", (ROOT / f"article_{letter}.py").read_text())
    page = PAGES[ROOT / f"docs/article-{letter}.md"]
    excerpts = re.findall(r"(?s)```python\n(?!>>>)(.*?)```", page)
    assert re.search(r"(?s)class Perceptron.*?\n(?=\n\ndef )", source)[0] in excerpts
    for excerpt in excerpts:
        assert any(textwrap.indent(excerpt, " " * n) in source for n in range(0, 24, 4)), excerpt


FAULTY_LINES = re.findall(r"(?m)^- (.*)  # check says: (.*)\n(?=(?:-.*\n)*\+ (.*))", GUIDE)


@pytest.mark.parametrize(("faulty_line", "cause", "correct_line"), FAULTY_LINES)
def test_check_says_what_the_guide_says(faulty_line, cause, correct_line, tmp_path):
    examples = doctest.DocTestParser().get_examples(GUIDE)
    [source] = [example.source for example in examples if "def train_homework" in example.source]
    assert source.count(correct_line) == 1
    assert len(FAULTY_LINES) == GUIDE.count("# check says:")
    path, namespace = tmp_path / "homework.py", {"np": np}
    path.write_text(source.replace(correct_line, faulty_line))
    exec(compile(path.read_text(), str(path), "exec"), namespace)
    assert checker.check(namespace["train_homework"]).cause == cause


def list_hunks(section, diff_index=0):
    """Return the old and the new text of each hunk in one of the guide's diffs for `section`."""
    diffs = re.findall(r"(?s)```diff.*?```", GUIDE.partition(f"## {section}:")[2])
    return parse_diff(diffs[diff_index])


def edit_article_class(section, diff_index=0):
    namespace, hunks = {"np": np}, list_hunks(section, diff_index)
    exec(apply_hunks(inspect.getsource(article_a.Perceptron), hunks), namespace)
    return namespace["Perceptron"]


def test_the_edit_for_a_5_1_keeps_the_best_weights():
    y, w0 = np.append(Y[:-1], 1), [1.2, -0.8, 0.5]
    error_counts = []
    for model_class in (article_a.Perceptron, edit_article_class("A 5.1")):
        model = model_class(1, max_iter=30).fit(append_ones(X), y, w0)
        error_counts.append(np.sum(model.predict(append_ones(X)) != y))
    assert error_counts[0] > error_counts[1] == 1


def test_the_second_edit_for_a_5_1_shuffles_as_our_option_does():
    samples, y = append_ones(X), np.append(Y[:-1], 1)
    np.random.seed(0)
    model = edit_article_class("A 5.1", diff_index=1)(max_iter=5).fit(samples, y)
    expected = Perceptron(max_iter=5, fit_bias=False, order="shuffle", random_state=0)
    assert model.w.tolist() == list(expected.steps(samples, y))[-1].w.tolist()


def test_each_entry_for_section_5_has_its_steps_in_chinese():
    entries = [entry for entry in GUIDE.split("\n## ") if entry.startswith("A 5.")]
    assert ["> **步骤**" in entry for entry in entries] == [True] * 4


def test_the_edit_for_a_5_2_increases_the_margin():
    model = edit_article_class("A 5.2")().fit(append_ones(X), Y, [1.2, -0.8, 0.5])
    assert round(geometry.margin(model, X, Y), 2) == 1.52


def test_the_guards_for_a_5_3_are_those_of_article_a():
    [(_, guards)] = list_hunks("A 5.3")
    assert textwrap.indent(guards, " " * 8) in inspect.getsource(article_a.Perceptron)


def test_the_edit_for_a_5_4_gives_the_bias_of_the_slice():
    [(_, code)] = list_hunks("A 5.4")
    namespace = {"perceptron": SimpleNamespace(w=np.array([1, 2, 3, 4])), "X": np.eye(4)[1:3, :3]}
    exec(code, namespace)
    assert [namespace[name] for name in ("w1", "w2", "w0")] == [1, 2, 4 + 3 * 0.5]


def draw_chinese_title():
    with plt.rc_context({"font.family": "DejaVu Sans"}):
        plt.title("感知器").figure.savefig(io.BytesIO())


MESSAGE_SOURCES = {
    "Not converged after": lambda: Perceptron(max_iter=1).fit(*XOR),
    "X contains NaN or infinity": lambda: train([[np.nan], [1]], [-1, 1]),
    "y has one class": lambda: train([[0], [1]], [1, 1]),
    "This model is not fitted": lambda: article_a.Perceptron().predict(X),
    "x and y must have same first dimension": lambda: plt.plot(np.linspace(0, 1, 100), X[:, 1]),
    "not aligned": lambda: np.dot(X, np.ones(3)),
    "mismatch in its core dimension": lambda: X @ np.ones(3),
    "could not be broadcast": lambda: X * np.ones(3),
    "X must end in a column of ones": lambda: article_a.Perceptron().fit(X, Y),
    "y has the labels [0, 1]": lambda: train(AND[0], [0, 0, 0, 1]),
    "check cannot test": lambda: checker.check(lambda table: None),
    "unexpected keyword argument": lambda: Perceptron(n_iter=5),
    "Glyph": draw_chinese_title,
    "missing from font": draw_chinese_title,
    "KeyError": lambda: pd.DataFrame(X, columns=["a", "b"])[0],
    "can't multiply sequence": lambda: [0.1 * x for x in pd.DataFrame(X, columns=["a", "b"])],
    "cannot import name": lambda: exec("from perceptron_lab.datasets import load_dataset"),
}
MESSAGE_TABLE = re.search(r"(?s)\| Message \|.*?\n\n", GUIDE)[0]


@pytest.mark.parametrize("message", re.findall("`(.*?)`", MESSAGE_TABLE))
def test_each_message_in_the_index_is_raised(message):
    expected_types = ValueError, TypeError, ImportError, KeyError, UserWarning
    with warnings.catch_warnings(action="error"), pytest.raises(expected_types) as error:
        MESSAGE_SOURCES[message]()
    assert message in error.exconly()


def test_both_readmes_have_the_same_commands_and_the_same_map():
    readmes = [PAGES[ROOT / name] for name in ("README.md", "README.zh-CN.md")]
    for pattern in (r"(?s)```sh\n(.*?)```", r"(?m)^\| ([AB] \d\S*) \|.*\]\((.*)\) \|$"):
        english, chinese = (re.findall(pattern, text) for text in readmes)
        assert len(english) > 2
        assert english == chinese


def test_each_function_in_the_map_is_in_its_file():
    entries = re.findall(r"\| \[`([\w.]+)`\]\((.*)\) \|", PAGES[ROOT / "README.md"])
    assert len(entries) > 15
    for name, path in entries:
        assert re.search(rf"(def|class) {name.split('.')[-1]}\b", (ROOT / path).read_text())


@pytest.mark.parametrize("letter", "ab")
def test_each_section_and_exercise_of_a_companion_has_chinese(letter):
    page = PAGES[ROOT / f"docs/article-{letter}.md"]
    for first_line in re.findall(r"(?m)^##+ .*\n\n(?=(.*))", page):
        assert first_line.startswith(("> **要点**", "###"))
    assert re.findall(r"\*\*Exercise (\d+)", page) == re.findall(r"\*\*练习 (\d+)", page)
