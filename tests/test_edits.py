"""An edit to the class gives the numbers of the same edit to the plain function."""

import ast
import inspect
import linecache
import runpy
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    AND,
    ROOT,
    Adaline,
    Momentum,
    any_data,
    count_calls,
    fit_model,
    get_weights,
    run_python,
)
from hypothesis import given

from perceptron_lab import datasets, deploy, edits, perceptron, textbook, variants
from perceptron_lab.diagnostics import diagnose
from perceptron_lab.perceptron import Perceptron
from perceptron_lab.variants import (
    AveragedPerceptron,
    BatchPerceptron,
    KernelPerceptron,
    MulticlassPerceptron,
    PocketPerceptron,
)

TEST, UPDATE = "prediction != label", "w += eta * label * x"


def edit_train(*changes):
    source = inspect.getsource(perceptron.train)
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    scope = {"np": np}
    exec(source, scope)
    return scope["train"]


class MarginOne(Perceptron):
    def is_mistake(self, y, z):
        return y * z <= 1


class OneRowAtATime(Perceptron):
    def is_mistake(self, y, z):
        prediction = 1 if z > 0 else -1
        return prediction != y


class DotProduct(Perceptron):  # right for one row, but one number for many
    def is_mistake(self, y, z):
        return np.dot(y, z) <= 0


class HingeLoss(Perceptron):  # a number, not True or False
    def is_mistake(self, y, z):
        return np.maximum(0, 3 - y * z)


class FarRowsToo(Perceptron):  # block scoring must not assume that a large y * z is safe
    def is_mistake(self, y, z):
        return (y * z <= 0) | (y * z % 50 == 0)


class NewArray(Perceptron):
    def update(self, x, y, eta):
        self.w = self.w / 2 + eta * y * x
        self.b = self.b + eta * y


EDITS = {
    MarginOne: [(TEST, "label * z <= 1")],
    OneRowAtATime: [("z >= 0", "z > 0")],
    DotProduct: [(TEST, "label * z <= 0")],
    HingeLoss: [(TEST, "label * z < 3")],
    FarRowsToo: [(TEST, "label * z <= 0 or label * z % 50 == 0")],
    NewArray: [(UPDATE, "w = w / 2 + eta * label * x")],
    Adaline: [(TEST, "True"), ("eta * label", "eta * (label - z)")],
}


@pytest.mark.parametrize("model_class", EDITS)
@given(data=any_data)
def test_a_subclass_agrees_with_the_edited_function(model_class, data):
    eta = 2.0**-14 if model_class is Adaline else 1
    w, b = edit_train(*EDITS[model_class])(*data, eta=eta, max_iter=4)
    model = fit_model(*data, model_class, learning_rate=eta, max_iter=4)
    assert np.allclose([*model.w, model.b], [*w, b], rtol=1e-9, atol=1e-12)


def edit_module(module, old, new):
    source, scope = (
        Path(module.__file__).read_text(),
        {"__name__": module.__name__, "__package__": module.__package__},
    )
    assert source.count(old) == 1
    exec(source.replace(old, new), scope)
    return scope


@pytest.mark.parametrize("rule", ["y * z <= 1", "np.dot(y, z) <= 1", "True if y * z <= 1 else 0"])
def test_editing_the_file_itself(rule):
    scope = edit_module(perceptron, "self.is_positive(z) != (y > 0)", rule)
    model = scope["Perceptron"](0.01, init_scale=0).fit(*datasets.iris())
    w, b = edit_train((TEST, "label * z <= 1"))(*datasets.iris(), eta=0.01)
    assert sum(model.errors_) == 354
    assert np.allclose([*model.w, model.b], [*w, b])


def test_a_rule_that_never_updates_has_not_converged():
    class Strict(Perceptron):
        def is_mistake(self, y, z):
            return y * z < 0

    with pytest.warns(perceptron.ConvergenceWarning, match=r"1 of 2\. .* true for 0\.$"):
        assert not Strict(init_scale=0).fit([[-1], [1]], [-1, 1]).converged_


def test_an_update_cannot_change_the_callers_samples():
    class Careless(Perceptron):
        def update(self, x, y, eta):
            x *= eta * y

    X = np.array([[1.0], [2.0]])
    with pytest.raises(ValueError, match="read-only"):
        Careless(init_scale=0).fit(X, [1, -1])
    assert X.tolist() == [[1], [2]]
    assert X.flags.writeable
    with pytest.raises(ValueError, match="read-only"):  # stored by column, as a data frame is
        Careless(init_scale=0).fit(np.asfortranarray([[1.0, 3.0], [2.0, 4.0]]), [1, -1])


def test_a_variant_follows_an_edit_too():
    class Doubled(AveragedPerceptron):
        def update(self, x, y, eta):
            super().update(x, y, 2 * eta)

    model = fit_model(*datasets.logic_gate("and"), Doubled, margin=0, order="fixed")
    w, b = textbook.averaged(*datasets.logic_gate("and"), eta=2, max_iter=6)
    assert np.allclose([*model.w, model.b], [*w, b])


@pytest.mark.filterwarnings("ignore::perceptron_lab.perceptron.ConvergenceWarning")
@pytest.mark.parametrize("order", ["fixed", "shuffle", "random_mistake"])
@pytest.mark.parametrize(
    "model_class",
    [Perceptron, AveragedPerceptron, BatchPerceptron, KernelPerceptron, MulticlassPerceptron],
)
def test_an_overridden_rule_gets_one_sample_at_a_time(model_class, order):
    shapes = set()

    class Watched(model_class):
        def is_mistake(self, y, z):
            shapes.add((np.shape(y), np.shape(z)))
            return super().is_mistake(y, z)

    X, y, _, _ = datasets.separable(300, 2, 0.5)
    models = [model_class(random_state=0), Watched(random_state=0)]
    for model in models:
        model.order = order
        model.fit(X, y)
    assert shapes == {((), (2,) if model_class is MulticlassPerceptron else ())}
    assert np.allclose(models[0].w, models[1].w)


@pytest.mark.parametrize("where", ["subclass", "file"])
@pytest.mark.parametrize(
    "rule", ["np.argmax(z) != y", "z[y] < z.max() or (z[:y] == z[y]).any()", "z.argmax() != y"]
)
def test_a_multiclass_rule_for_one_row(rule, where):
    model_class = type(
        "Edited", (MulticlassPerceptron,), {"is_mistake": eval(f"lambda _, y, z: {rule}")}
    )
    if where == "file":
        model_class = edit_module(variants.multiclass, "z.argmax(axis=-1) != y", rule)[
            "MulticlassPerceptron"
        ]
    assert model_class(1, init_scale=0).fit([[1, 0], [0, 1], [-1, -1]], [0, 1, 2]).errors_ == [
        2,
        1,
        0,
    ]
    X, y = datasets.iris(datasets.IRIS_SPECIES, range(4), names=True)
    W, _ = textbook.multiclass(X, np.arange(150) // 50, max_iter=6)
    assert np.allclose(fit_model(X, y, model_class).w, W)


def test_the_usual_update_works_in_the_dual_form():
    class Usual(KernelPerceptron):
        def update(self, x, y, eta):
            self.w += eta * y * x
            self.b += eta * y

    xor = datasets.logic_gate("xor")
    model = Usual(np.float64(1)).fit(*xor)
    assert model.score(*xor) == 1
    assert (model.w == KernelPerceptron().fit(*xor).w).all()


@pytest.mark.parametrize(
    "use", [lambda m, x: m.w @ x, lambda m, x: np.dot(x, x), lambda m, x: m.scores(x)]
)
def test_the_dual_form_rejects_an_update_that_needs_the_features(use):
    class NeedsFeatures(KernelPerceptron):
        def update(self, x, y, eta):
            self.w += (y - use(self, x)) * x

    with pytest.raises(TypeError):
        NeedsFeatures().fit([[0, 1], [1, 0]], [-1, 1])


def test_every_update_of_a_batch_sees_the_same_weights():
    class BatchAdaline(Adaline, BatchPerceptron):
        pass

    X, y, w, b = np.array([[4.0], [6.0]]), np.array([-1, 1]), np.zeros(1), 0
    for step in BatchAdaline(0.01, 5, init_scale=0).steps(X, y):
        errors = y - (X @ w + b)
        w, b = w + 0.01 * errors @ X, b + 0.01 * errors.sum()
        assert np.allclose([*step.w, step.b], [*w, b])
    assert step.epoch == 4


def test_a_subclass_with_options_of_its_own(tmp_path):
    class Fixed(Perceptron):
        def __init__(self, beta=0.9):
            super().__init__(learning_rate=beta, tie="negative")

    model = Momentum(0.5, max_iter=90, init_scale=0).fit(*datasets.iris())
    assert repr(model) == "Momentum(beta=0.5, max_iter=90, init_scale=0)"
    assert Momentum(**model.get_params()).get_params() == model.get_params()
    deploy.save(model, tmp_path / "m.npz")
    assert deploy.load(tmp_path / "m.npz").max_iter == 90
    deploy.save(Fixed().fit([[0], [1]], [-1, 1], w0=[1]), tmp_path / "m.npz")
    assert deploy.load(tmp_path / "m.npz").predict([0]) == -1
    assert repr(Fixed()) == "Fixed()"


def test_the_warning_is_true_of_a_model_that_is_correct():
    with pytest.warns(perceptron.ConvergenceWarning, match=r"samples: 0 of 2\. .* true for 2\.$"):
        Adaline(0.1, 9, init_scale=0).fit([[-1], [1]], [-1, 1])


def test_a_batch_follows_an_edit_to_perceptron_py():
    edited = edit_module(perceptron, "self.w += eta * y * x", "self.w += 2 * eta * y * x")
    model_class = type("Edited", (BatchPerceptron,), {"update": edited["Perceptron"].update})
    assert fit_model([[2], [-1]], [1, -1], model_class, margin=0).w.tolist() == [6]


PERCEPTRON_CLASSES = [
    Perceptron,
    AveragedPerceptron,
    BatchPerceptron,
    KernelPerceptron,
    MulticlassPerceptron,
    PocketPerceptron,
]
CHECKED_METHODS = edits.PREDICTION_METHODS + edits.TRAINING_METHODS + edits.FIT_METHODS
LOCATIONS = ["file", "file without saving", "subclass", "patch", "instance", "reload"]


@pytest.mark.parametrize("model_class", PERCEPTRON_CLASSES)
def test_the_shipped_checksums_are_current(model_class):
    """If a method was changed on purpose, copy its new checksum to SHIPPED_CHECKSUMS."""
    for name in CHECKED_METHODS:
        method = getattr(model_class, name)
        checksum = edits.compute_checksum("class Model:\n" + inspect.getsource(method))
        assert edits.SHIPPED_CHECKSUMS[method.__qualname__] == checksum
    assert not edits.is_edited(model_class(), *CHECKED_METHODS)


def fit_any_class(X, y, model_class, **options):
    """Unlike `fit_model`, this passes only options that every class has."""
    model = model_class(max_iter=6, random_state=0, **options)
    model.init_scale = 0
    list(model.steps(X, y))
    return model


@pytest.fixture
def edit_method(tmp_path, monkeypatch):
    """A function that returns a model class in which a method starts with one more statement."""

    def edit_method(model_class, name, statement, location):
        method = getattr(model_class, name)
        path, source = Path(inspect.getfile(method)), inspect.getsource(method)
        head, quotes, body = source.rpartition('"""\n')
        text = path.read_text().replace(source, f"{head}{quotes}        {statement}\n{body}")
        if location != "file without saving":
            path = tmp_path / path.name
            path.write_text(text)
        scope = {key: method.__globals__[key] for key in ("__name__", "__package__")}
        exec(compile(text, path, "exec"), scope)
        owner_name = method.__qualname__.partition(".")[0]
        edited = getattr(scope[owner_name], name)
        edits.is_edited(model_class(), name)  # so that any cache holds the old answer
        if location == "subclass":
            return type("Edited", (model_class,), {name: edited})
        if location == "instance":

            def create_model(**options):
                model = model_class(**options)
                setattr(model, name, edited.__get__(model))
                return model

            return create_model
        if location == "reload":  # as %autoreload does it
            monkeypatch.setattr(method, "__code__", edited.__code__)
        elif location == "patch":
            monkeypatch.setattr(model_class, name, lambda *args, **kwargs: edited(*args, **kwargs))
        else:
            monkeypatch.setattr(method.__globals__[owner_name], name, edited)
        return model_class

    return edit_method


@pytest.mark.parametrize("location", LOCATIONS)
@pytest.mark.parametrize("model_class", PERCEPTRON_CLASSES)
def test_an_edited_comparison_gets_every_visit(model_class, location, edit_method):
    statement = "self.shapes = [*getattr(self, 'shapes', []), np.shape(y)]"
    X, y, _, _ = datasets.separable(200, 2, 0.5)
    model = fit_any_class(X, y, edit_method(model_class, "is_mistake", statement, location))
    expected_count = 200 * model.n_iter_
    if model_class is PocketPerceptron:  # it compares all samples, and then the chosen one
        expected_count += sum(model.errors_)
    assert model.shapes == [()] * expected_count


@pytest.mark.parametrize("location", LOCATIONS)
@pytest.mark.parametrize("model_class", PERCEPTRON_CLASSES)
def test_an_edited_update_is_applied(model_class, location, edit_method):
    expected = fit_any_class(*AND, model_class, learning_rate=8)
    model = fit_any_class(
        *AND, edit_method(model_class, "update", "eta *= 8", location), learning_rate=1
    )
    assert np.array_equal(model.w, expected.w)
    assert np.array_equal(model.b, expected.b)


@pytest.mark.parametrize("location", LOCATIONS)
@pytest.mark.parametrize(("name", "statement"), [("update", "y = -y"), ("rate", "return -1")])
def test_diagnose_does_not_call_an_edited_rule_slow(name, statement, location, edit_method):
    model = fit_model(*AND, edit_method(Perceptron, name, statement, location))
    assert diagnose(model, *AND).cause == "separable, but not by this model"


@pytest.mark.parametrize("location", LOCATIONS)
def test_a_saved_model_does_not_lose_an_edit_in_silence(location, edit_method, tmp_path):
    model = fit_model(*AND, edit_method(Perceptron, "update", "eta *= 8", location))
    deploy.save(model, tmp_path / "m.npz")
    assert deploy.load(tmp_path / "m.npz").training_class_
    model = fit_model(*AND, edit_method(Perceptron, "is_positive", "z = z - 1", location))
    with pytest.raises(ValueError, match="its own prediction"):
        deploy.save(model, tmp_path / "m.npz")


def test_a_comparison_may_change_its_own_score():
    scope = edit_module(
        perceptron, "return self.is_positive(z) != (y > 0)", "z *= y; return z <= 0"
    )
    X, y, _, _ = datasets.separable(500, 3)
    expected = get_weights(fit_model(X, y, margin=0))
    assert get_weights(fit_model(X, y, scope["Perceptron"])) == expected


def test_an_edited_loop_gets_every_visit(capsys):
    line = "label = y.item(row)"
    scope = edit_module(perceptron, line, f"{line}; print(row)")
    model = fit_model(*datasets.separable(200, 2, 0.5)[:2], scope["Perceptron"])
    assert len(capsys.readouterr().out.split()) == 200 * model.n_iter_


def test_the_dual_form_trains_with_an_edited_score():
    class Shifted(KernelPerceptron):
        def scores(self, X):
            return super().scores(X) - 5

    assert Shifted(kernel="linear").fit(*AND).converged_


@pytest.mark.parametrize("location", ["file", "notebook cell"])
def test_a_copy_with_other_comments_and_line_endings_stays_fast(location, tmp_path):
    text = Path(perceptron.__file__).read_text().replace("Step 2:", "第二步").replace("# 1.", "#")
    path = tmp_path / "copy.py"
    if location == "file":
        path.write_text(text, newline="\r\n")
        scope = runpy.run_path(str(path))
    else:
        linecache.cache[str(path)] = len(text), None, text.splitlines(keepends=True), str(path)
        exec(compile(text, path, "exec"), scope := {"__name__": "__main__"})
    X, y, _, _ = datasets.separable(5000, 2, 0.5)
    assert count_calls(lambda: scope["Perceptron"]().fit(X, y), "is_mistake") < 500


def test_a_file_without_annotations_is_not_edited(tmp_path):
    tree = ast.parse(Path(perceptron.__file__).read_text())
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        function.returns = None
        for node in ast.walk(function.args):
            node.annotation = None
    text = ast.unparse(tree).replace("rows: Iterable[int] = ", "rows = ")
    (tmp_path / "copy.py").write_text(text)
    model = runpy.run_path(str(tmp_path / "copy.py"))["Perceptron"]()
    assert not edits.is_edited(model, *CHECKED_METHODS)


def test_a_file_pasted_into_ipython_prints_nothing_and_is_not_edited():
    code = f"""if True:
        from IPython.core.interactiveshell import InteractiveShell
        shell = InteractiveShell.instance()
        shell.run_cell(open({perceptron.__file__!r}).read())
        from perceptron_lab.edits import is_edited
        print(is_edited(shell.user_ns["Perceptron"](), *{CHECKED_METHODS}))
    """
    assert run_python(ROOT, "-c", code) == "False\n"


def test_a_method_whose_lines_moved_after_the_import_is_not_edited(tmp_path):
    path, text = tmp_path / "copy.py", Path(perceptron.__file__).read_text()
    path.write_text(text)
    model = runpy.run_path(str(path))["Perceptron"]()
    path.write_text("# A comment.\n" * 7 + text)
    assert not edits.is_edited(model, *CHECKED_METHODS)


def test_a_subclass_of_classifier_predicts_and_is_saved(tmp_path):
    class NearestMean(perceptron.Classifier):
        def fit(self, X, y):
            low, high = X[y < 0].mean(axis=0), X[y > 0].mean(axis=0)
            self.w, self.b = high - low, (low @ low - high @ high) / 2
            return self

    X, y = datasets.iris()
    deploy.save(NearestMean().fit(X, y), tmp_path / "m.npz")
    assert deploy.load(tmp_path / "m.npz").score(X, y) == 1
