"""The code works outside the clone: pasted, installed, or from the source archive."""

import ast
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from helpers import ROOT, run_python

ROOT_MODULES = [path.stem for path in ROOT.glob("*.py")]
STANDALONE_EXAMPLES = {  # an expression, and what it prints
    "article_a": ("make_data()[0].shape[1]", "2"),
    "article_b": ("load_iris()[0].shape", "(100, 2)"),
    "perceptron": ("Perceptron().fit([[0], [1]], [3, 4]).predict([1])", "4"),
    "textbook": ("batch([[2], [-1]], [1, -1])[1]", "0.0"),
    "datasets": ("iris()[0].shape", "(100, 2)"),
}
DEVELOPMENT_PACKAGES = ["sklearn", "pandas", "polars", "scipy", "pytest"]


def block_imports(names):
    """Return code after which importing any of `names` raises ImportError."""
    return f"import sys; sys.modules.update(dict.fromkeys({names}))\n"


def test_each_standalone_file_runs_when_pasted_alone(tmp_path):
    code = block_imports([*DEVELOPMENT_PACKAGES, *ROOT_MODULES, "perceptron_lab", "hypothesis"])
    for name, (expression, _) in STANDALONE_EXAMPLES.items():
        source = (ROOT / f"{name}.py").read_text() + f"\nprint('result:', {expression})"
        code += f"exec({source!r}, {{'__name__': '__main__'}})\n"
    (tmp_path / "homework.py").write_text(code)
    results = re.findall("result: (.*)", run_python(tmp_path, "homework.py"))
    assert results == [expected for _, expected in STANDALONE_EXAMPLES.values()]


@pytest.mark.parametrize("name", STANDALONE_EXAMPLES)
def test_a_standalone_file_has_no_syntax_newer_than_python_3_13(name):
    tree = ast.parse((ROOT / f"{name}.py").read_text(), feature_version=(3, 13))
    assert not any(getattr(node, "is_lazy", False) for node in ast.walk(tree))


def test_a_pasted_load_csv_names_the_package_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "perceptron_lab.reader", None)
    notebook = {"__name__": "__main__"}
    exec((ROOT / "datasets.py").read_text(), notebook)
    with pytest.raises(ImportError, match="perceptron_lab"):
        notebook["load_csv"]("a.csv")


def test_the_library_files_can_share_one_notebook():
    notebook = {"__name__": "__main__"}
    for name in ["perceptron", "textbook", "datasets"]:
        before = dict(notebook)
        exec((ROOT / f"{name}.py").read_text(), notebook)
        assert {key for key in before if notebook[key] is not before[key]} <= {"__doc__"}


def test_the_root_doctests_and_the_properties_need_only_the_runtime_packages():
    code = (
        block_imports(DEVELOPMENT_PACKAGES)
        + f"""if True:
        import doctest, runpy, hypothesis
        for name in {ROOT_MODULES}:
            assert not doctest.testmod(__import__(name)).failed
        # The suite runs the properties in full. Here two examples of each are enough.
        few_examples = hypothesis.settings(max_examples=2, deadline=None)
        hypothesis.settings = lambda **_: few_examples
        runpy.run_path("test_properties.py", run_name="__main__")
    """
    )
    property_count = (ROOT / "test_properties.py").read_text().count("\ndef test_")
    assert run_python(ROOT, "-c", code).endswith(f"\n{property_count} passed, 0 failed\n")


def test_the_checker_help_and_no_figures_do_not_load_matplotlib():
    code = """if True:
        import contextlib, sys
        from perceptron_lab import checker, demo, experiments, perceptron
        checker.check(lambda X, y: perceptron.train(X, y, max_iter=1))
        for command in (demo, experiments):
            with contextlib.suppress(SystemExit):
                command.main(["--help"])
        demo.main(["--no-figures"])
        print("matplotlib" in sys.modules)
    """
    assert run_python(ROOT, "-c", code).endswith("\nFalse\n")


@pytest.fixture(scope="module")
def source_directory(tmp_path_factory):
    """The unpacked source archive."""
    directory = tmp_path_factory.mktemp("source")
    [archive] = SdistBuilder(str(ROOT)).build(directory=str(directory))
    shutil.unpack_archive(archive, directory)
    return Path(archive.removesuffix(".tar.gz"))


@pytest.fixture(scope="module")
def site_directory(source_directory, tmp_path_factory):
    """The unpacked wheel, built from the source archive."""
    directory = tmp_path_factory.mktemp("site")
    builder = WheelBuilder(str(source_directory))
    [wheel] = builder.build(directory=str(source_directory.parent), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(directory)
    return directory


def test_the_source_archive_has_all_that_the_tests_need(source_directory):
    patterns = ["*.py", "*.md", "perceptron_lab/**/*.py", "tests/*.py", "tests/saved*/*"]
    for pattern in [*patterns, "docs/**/*.*", "scripts/*.py", "notebooks/*.ipynb"]:
        for path in ROOT.glob(pattern):
            assert (source_directory / path.relative_to(ROOT)).exists()


def test_the_wheel_claims_one_name_and_has_types_and_docs(site_directory):
    package = site_directory / "perceptron_lab"
    assert [path for path in site_directory.iterdir() if "-" not in path.name] == [package]
    assert (package / "py.typed").is_file()
    assert list(package.glob("*.pyi")) == []
    assert (package / "docs/figures/learning.gif").is_file()


def test_the_wheel_works_beside_homework_with_the_same_file_names(site_directory, tmp_path):
    for name in [*ROOT_MODULES, "checker", "1) homework"]:
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the homework was imported')")
    shutil.copy(ROOT / "tests/students.py", tmp_path / "perceptron.py")
    (tmp_path / "t.csv").write_text("101,0\n102,1\n")
    code = f"""if True:
        import perceptron as homework
        from perceptron_lab import checker, diagnostics, {", ".join(ROOT_MODULES)}
        X, y = datasets.load_csv("t.csv")[:2]
        model = perceptron.Perceptron(init_scale=0).fit(X, y)
        deploy.save(model, "m.npz")
        print(checker.check(homework.VectorisedModel).ok, deploy.load("m.npz").score(X, y))
        demo.main(["t.csv", "--no-figures"])
    """
    output = run_python(tmp_path, "-c", code, search_path=site_directory)
    assert output.startswith("True 0.5\n")
    assert str(site_directory / "perceptron_lab/troubleshooting.md") in output
    assert not (tmp_path / ".hypothesis").exists()
    arguments = output.splitlines()[-1].partition(" -m ")[2].split()
    assert "100.0%" in run_python(tmp_path, "-m", *arguments, search_path=site_directory)


@pytest.mark.parametrize("first_import", ["perceptron", "perceptron_lab"])
def test_both_names_give_one_class_whose_pickle_names_the_package(first_import, source_directory):
    code = f"""if True:
        import {first_import}, pickle
        from perceptron_lab import variants
        from perceptron import Perceptron
        print(issubclass(variants.BatchPerceptron, Perceptron))
        print(b"perceptron_lab.perceptron" in pickle.dumps(Perceptron()))
    """
    assert run_python(source_directory, "-c", code) == "True\nTrue\n"


@pytest.mark.parametrize(
    ("suffix", "expected"),
    [("", "no update ever made"), ("# edited", "whose text differs from the package's")],
)
def test_a_copy_with_other_line_endings_or_other_text(suffix, expected, site_directory, tmp_path):
    text = (ROOT / "perceptron.py").read_text() + suffix
    (tmp_path / "perceptron.py").write_text(text, "utf-8-sig", newline="\r\n")
    code = """if True:
        from perceptron import Perceptron
        from perceptron_lab import deploy, diagnostics
        model = Perceptron().fit([[-1], [1]], [-1, 1], w0=[1])
        diagnosis = diagnostics.diagnose(model, [[-1], [1]], [-1, 1])
        print(diagnosis.cause, diagnosis.evidence)
        try:
            deploy.save(model, "m.npz")
        except ValueError as error:
            print(error)
    """
    lines = run_python(tmp_path, "-c", code, search_path=site_directory).splitlines()
    assert [expected in line for line in lines] == [True] * (2 if suffix else 1)
