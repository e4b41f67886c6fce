"""The pictures show what the model does."""

import io
import re
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import AND, copy_definition, create_model, get_weights
from matplotlib.animation import AbstractMovieWriter
from matplotlib.colors import to_hex
from matplotlib.transforms import Bbox
from PIL import Image
from sklearn import linear_model

from perceptron_lab import article_a, datasets, geometry, plotting, textbook
from perceptron_lab.beyond import MLP, LinearSVM
from perceptron_lab.diagnostics import diagnose
from perceptron_lab.edits import is_edited
from perceptron_lab.perceptron import Perceptron, Step, train
from perceptron_lab.variants import (
    AveragedPerceptron,
    BatchPerceptron,
    KernelPerceptron,
    MulticlassPerceptron,
    PocketPerceptron,
)

pytestmark = pytest.mark.filterwarnings("ignore::perceptron_lab.perceptron.ConvergenceWarning")
X, Y = datasets.article_blobs()
X_WITH_BIAS = np.column_stack([X, np.ones(len(X))])
IRIS = datasets.iris(("versicolor", "virginica"), range(4))


def find_line(ax, label):
    [line] = [line for line in ax.lines if line.get_label().startswith(label)]
    return line


def get_legend_texts(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def get_fill_colour(ax, point):
    """Return the colour of the region or shade that covers a point, if there is one."""
    colours = [
        to_hex(np.ravel(artist.get_facecolor())[:3])
        for artist in [*ax.collections, *ax.patches]
        for path in (artist.get_paths() if artist in ax.collections else [artist.get_path()])
        if path.contains_point(point)
    ]
    return colours[0].upper() if len(colours) == 1 else colours or None


@pytest.mark.parametrize("table", [X, X_WITH_BIAS])
def test_article_a_call_draws_the_models_line(table):
    model = Perceptron(fit_bias=False).fit(X_WITH_BIAS, Y, w0=[1.2, -0.8, 0.5])
    ax = plt.subplot()
    assert plotting.plot_decision_boundary(table, Y, model, ax=ax) is ax
    ends = ax.lines[-1].get_xydata()
    assert len(ends) == 2
    assert np.allclose(ends @ model.w[:2] + model.w[2], 0)
    assert (
        "slice" not in ax.get_title() + plotting.plot_decision_regions(table, Y, model).get_title()
    )


def test_a_vertical_line_and_no_line():
    line = plotting.plot_decision_boundary(X, Y, create_model([2, 0], -1)).lines[-1]
    assert np.allclose(line.get_xdata(), [0.5, 0.5])
    line = plotting.plot_decision_boundary(X, Y, create_model([0, 0], 0)).lines[-1]
    assert len(line.get_xdata()) == 0
    assert "no boundary" in line.get_label()


def test_a_slice_and_a_plane_lie_where_the_score_is_zero():
    X, y = datasets.iris(columns=(0, 2, 1))
    model = Perceptron(init_scale=0).fit(X, y)
    ax = plotting.plot_decision_boundary(X, y, model)
    ends = np.column_stack([ax.lines[-1].get_xydata(), [X[:, 2].mean()] * 2])
    edge = np.transpose(plotting.plot_plane(X, y, model).lines[-1].get_data_3d())
    assert "slice" in ax.get_title()
    assert np.allclose(model.decision_function([*ends, *edge]), 0)
    with pytest.raises(ValueError, match="all the columns"):  # w3 is not the bias
        plotting.plot_decision_boundary(X[:, :2], y, model)


def test_regions_need_only_predict_and_a_fixed_grid():
    class Counter:
        rows = 0

        def predict(self, X):
            self.rows += len(X)
            return np.sign(X[:, 0])

    plotting.plot_decision_regions(X * 1e9, Y, model := Counter())
    assert model.rows == plotting.GRID_SIZE**2
    xor = datasets.logic_gate("xor")
    assert plotting.plot_decision_boundary(*xor, KernelPerceptron().fit(*xor)).collections


def test_the_animation_circles_a_wrong_sample_and_then_moves(tmp_path):
    model, ax, seen = Perceptron(0.1), plt.subplot(), []
    history = plotting.record(model, X, Y, w0=[1.2, -0.8], b0=0.5)

    def record_frame(*_):
        seen.append([line.get_xydata().copy() for line in ax.lines[-2:]])

    animation = plotting.animate(X, Y, model, history, ax=ax)
    animation.save(tmp_path / "a.gif", writer="pillow", dpi=40, progress_callback=record_frame)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 2 * len(history) + 1
    for k, (_, before, after) in enumerate(history):
        assert Y[after.row] * (X[after.row] @ before.w + before.b) < 0
        for (line, circle), step in zip(seen[2 * k :], (before, after)):
            assert np.allclose(line @ step.w + step.b, 0)
            assert (circle == X[after.row]).all()


@pytest.mark.parametrize("classes", [(-1, 1), (1, -1)])
@pytest.mark.parametrize("plot", [plotting.plot_decision_boundary, plotting.plot_decision_regions])
def test_each_class_has_its_own_samples_and_its_own_side(plot, classes):
    ax = plot(X, Y, Perceptron(init_scale=0).fit(X, Y, classes=classes), feature_names=["a", "b"])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("a", "b")
    for label in classes:
        rows = find_line(ax, f"y = {label}")
        assert (rows.get_xydata() == X[label == Y]).all()
        is_filled = label == classes[1] or plot is plotting.plot_decision_regions
        assert {get_fill_colour(ax, x) for x in X[label == Y]} == {
            rows.get_color() if is_filled else None
        }
    low, high = np.transpose([ax.get_xlim(), ax.get_ylim()])
    assert np.allclose([X.min(0) - low, high - X.max(0)], 0.1 * np.ptp(X, axis=0))


def test_ten_regions_and_a_class_that_is_not_in_y():
    y = np.arange(10)
    points = np.column_stack([np.cos(y * np.pi / 5), np.sin(y * np.pi / 5)])
    model = MulticlassPerceptron(init_scale=0).fit(points, y, w0=points)
    for ax in (plotting.plot_decision_boundary(points[k:], y[k:], model) for k in (0, 1)):
        assert [get_fill_colour(ax, 0.8 * x) for x in points] == plotting.COLOURS
        assert len({(line.get_color(), line.get_marker()) for line in ax.lines}) == 10
    with pytest.raises(ValueError, match="11 classes"):
        plotting.plot_decision_regions(np.eye(11, 2), range(11), model)


def test_regions_of_a_slice_and_of_one_feature():
    ax = plotting.plot_decision_regions(
        [[0, 0, 1], [4, 4, 3]], [-1, 1], create_model([1, 0, 1], -3)
    )
    assert [get_fill_colour(ax, (x, 2)) for x in (0.9, 1.1)] == plotting.COLOURS[:2]
    for plot in (plotting.plot_decision_regions, plotting.plot_decision_boundary):
        ax = plot([[0], [4]], [-1, 1], create_model([1], -1))
        assert get_fill_colour(ax, (1.1, 0)) == plotting.COLOURS[1] != get_fill_colour(ax, (0.9, 0))
        assert find_line(ax, "y = 1").get_xydata().tolist() == [[4, 0]]


@pytest.mark.parametrize("model_class", [LinearSVM, linear_model.Perceptron])
def test_the_projection_puts_every_sample_on_its_predicted_side(model_class):
    table, y = IRIS
    model = model_class().fit(table, y)
    ax = plotting.plot_projection(table, y, model)
    points = np.vstack([find_line(ax, f"y = {label}").get_xydata() for label in (1, -1)])
    w = model.coef_[0] / np.linalg.norm(model.coef_)
    assert np.allclose(points[:, 0], model.decision_function(table) / np.linalg.norm(model.coef_))
    rest = table - np.outer(table @ w, w)
    assert np.isclose(points[:, 1].var(ddof=1), np.linalg.eigvalsh(np.cov(rest.T)).max())
    wrong = model.predict(table) != y
    assert wrong.any()
    assert (find_line(ax, f"misclassified: {wrong.sum()} of").get_xydata() == points[wrong]).all()
    assert list(find_line(ax, "boundary").get_xdata()) == [0, 0]


def test_the_projection_of_three_classes():
    model = MulticlassPerceptron()
    model.w, model.b = np.array([[-2, 0], [0, 0], [2, 0]]), np.array([0, 2, 0])  # cuts at x1 = ±1
    model.classes_ = np.arange(3)
    ax = plotting.plot_projection([[-4, 0], [0.5, 0], [0.25, 0]], [0, 1, 2], model)
    assert [find_line(ax, f"y = {k}").get_xdata().item() for k in range(3)] == [3, 0.5, -0.75]
    assert find_line(ax, "misclassified").get_xdata().tolist() == [-0.75]


def test_one_weight_image_per_class():
    table = np.eye(5, 6) * 3
    model = MulticlassPerceptron(1, init_scale=0).fit(table, list("abcde"))
    ax = plotting.plot_weight_images(model, shape=(2, 3))
    assert [image.get_array().tolist() for image in ax.images] == model.w.reshape(5, 2, 3).tolist()
    assert [text.get_text() for text in ax.texts] == [f"y = {label}" for label in "abcde"]
    assert {image.get_clim() for image in ax.images} == {(-abs(model.w).max(), abs(model.w).max())}
    boxes = [Bbox(np.reshape(image.get_extent(), (2, 2)).T) for image in ax.images]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 5
    assert all(ax.viewLim.contains(*corner) for box in boxes for corner in box.corners())
    with pytest.raises(ValueError, match="shape="):
        plotting.plot_weight_images(model)


def test_two_boundaries_beside_the_users_own_drawing_on_a_dark_style():
    with plt.style.context("dark_background"):
        ax = plt.subplot()
    ax.scatter([20], [0], label="mine")
    ax.add_patch(plt.Circle((0, 0), 1, label="circle"))
    for label, b in [("target", 0), ("learned", -1)]:
        plotting.plot_decision_boundary(X, Y, create_model([1, -2], b), label=label, ax=ax)
    lines = ["target: 1 x1 - 2 x2 + 0 = 0", "learned: 1 x1 - 2 x2 - 1 = 0"]
    assert sorted(get_legend_texts(ax)) == sorted(["mine", "circle", "y = -1", "y = 1", *lines])
    target, learned = find_line(ax, "target"), find_line(ax, "learned")
    assert target.get_color() == "white" != learned.get_color()
    assert ax.get_xlim()[1] >= 20
    assert target.get_linestyle() != learned.get_linestyle()
    assert len(ax.patches) == 1


@pytest.mark.filterwarnings("error")
def test_a_frame_keeps_its_names():
    frame = pd.DataFrame(X, columns=["column 0", "column 1"])
    model = linear_model.Perceptron().fit(frame, Y)
    assert plotting.plot_decision_regions(frame, Y, model).get_xlabel() == "column 0"
    assert re.search(
        "× column 0 .* × column 1",
        get_legend_texts(plotting.plot_decision_boundary(frame, Y, model))[2],
    )
    for fitted in (model, Perceptron().fit(frame, Y)):
        with pytest.raises(ValueError, match="in order"):
            plotting.plot_decision_boundary(frame[["column 1", "column 0"]], Y, fitted)


def test_no_plot_guesses_where_the_bias_is():
    with pytest.raises(ValueError, match="add its column of ones"):
        plotting.plot_decision_boundary(X, Y, create_model([-3, 2, 1.5], 0))
    peer_model = SimpleNamespace(w=[-3, 2, 1.5])
    ax = plotting.plot_decision_boundary(
        X_WITH_BIAS[:, [2, 0, 1]], Y, peer_model, feature_names="1ab"
    )
    assert get_legend_texts(ax)[2] == "2 × a + 1.5 × b - 3 = 0"
    peer_model = SimpleNamespace(w=[1, 1], bias=5, predict=lambda X: np.sign(X.sum(axis=1) + 5))
    assert plotting.plot_decision_boundary(X, Y, peer_model).get_title() == "Decision regions"
    model = Perceptron(fit_bias=False).fit(X_WITH_BIAS, Y)
    varying = np.column_stack([X, Y > 0])
    assert (
        "x3 is fixed at its mean, 0.5"
        in plotting.plot_decision_boundary(varying, Y, model).get_title()
    )


def test_the_curves_show_the_history():
    model = Perceptron(1, 400, init_scale=0)
    steps = list(model.steps(*IRIS))
    history = plotting.record(model, *IRIS)
    numbers = [update.number for update in history]
    assert numbers[:10] == list(range(1, 11))
    assert numbers[-1] == len(steps) > 800 > 2 * len(history)
    assert set(np.diff(numbers[10:-1])) == {4}
    assert numbers[10] == 12
    for number, before, after in history[1:]:
        assert (before.b, after.b) == (steps[number - 2].b, steps[number - 1].b)
    ax = plotting.plot_weights(history, feature_names="abcd")
    assert find_line(ax, "weight of c").get_xydata()[-1].tolist() == [len(steps), model.w[2]]
    assert find_line(ax, "b").get_ydata()[-1] == model.b
    curve = plotting.plot_errors(model).lines[0].get_xydata()
    assert curve.tolist() == [[epoch, n] for epoch, n in enumerate(model.errors_, 1)]
    history = plotting.record(Perceptron(1, init_scale=0), [range(8), [0] * 8], [-1, 1])
    assert get_legend_texts(plotting.plot_weights(history)) == [
        "w3",
        "w4",
        "w5",
        "w6",
        "w7",
        "w8",
        "b",
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plotting.plot_errors(Perceptron()), "no errors_"),
        (lambda: plotting.plot_weights([]), "no update"),
        (lambda: plotting.plot_weight_images(Perceptron()), "fitted linear"),
        (lambda: plotting.plot_plane(X, Y, create_model([1, 1], 0)), "expected 3"),
        (lambda: plotting.plot_projection(X, Y, KernelPerceptron().fit(X, Y)), "one hyperplane"),
        (lambda: plotting.animate(X, Y, KernelPerceptron(kernel="linear").fit(X, Y), []), "dual"),
        (lambda: plotting.plot_decision_regions(X, Y[1:], None), "64 samples, but y has 63"),
        (lambda: plotting.plot_decision_regions(X * np.nan, Y, None), "finite"),
        (
            lambda: plotting.plot_decision_regions(X, Y, None, feature_names=["a"]),
            "feature_names has 1",
        ),
    ],
)
def test_invalid_input_is_rejected(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_titles():
    model, cube = create_model([1, 1], 0), (np.eye(3), [1, 1, -1], create_model([1, 1, -1], 0))
    history = plotting.record(trained := Perceptron(init_scale=0), np.eye(2, 9), [1, -1])
    for plot, arguments, usual in [
        (plotting.plot_decision_boundary, (X, Y, model), "Decision boundary"),
        (plotting.plot_projection, (X, Y, model), "All 2 features, seen along the boundary"),
        (plotting.plot_plane, cube, "Decision plane"),
        (plotting.plot_errors, (trained,), "Mistakes during training"),
        (plotting.plot_weight_images, (trained,), "The weight of each pixel"),
        (plotting.plot_weights, (history,), "Weights during training: the 6 largest of 9"),
    ]:
        assert [plot(*arguments, title).get_title() for title in ("", "mine")] == [usual, "mine"]
    ax = plotting.plot_decision_boundary(*IRIS, create_model([1, 1, 1, 1], 0))
    assert ax.get_title().endswith("the other 2 features are fixed at their means")


def test_the_axes_show_all_that_is_drawn():
    table = np.array([[0, 10, 100], [1, 12, 104], [2, 14, 108]])
    ax = plotting.plot_plane(table, [-1, -1, 1], create_model([1, 0, 0], -1.5), feature_names="abc")
    limits = ax.get_xlim(), ax.get_ylim(), ax.get_zlim()
    assert np.allclose(limits, [(-0.2, 2.2), (9.6, 14.4), (99.2, 108.8)])
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_zlabel()) == ("a", "b", "c")
    edges = np.diff(ax.lines[-1].get_data_3d())  # a closed rectangle, with no diagonal
    assert np.allclose(edges.sum(axis=1), 0)
    assert np.sum(np.abs(edges) > 1e-9) == 4
    ax.figure.draw_without_rendering()
    assert len(ax.collections[0].get_paths()) == 2
    ax = plotting.plot_errors(SimpleNamespace(errors_=[2, 1, 0]))
    assert ax.get_ylim() == (0, 2.2)
    assert not (ax.get_xticks() % 1).any()


def test_two_classes_of_the_multiclass_model_and_unequal_weights():
    model = MulticlassPerceptron()
    model.w, model.classes_ = np.array([[0.1, 0], [0.4, 0.4]]), np.array([0, 1])
    ax = plotting.plot_projection([[-3, -4], [6, 8]], [0, 1], model)
    assert np.allclose([find_line(ax, f"y = {k}").get_xdata().item() for k in (0, 1)], [5, 10])
    with pytest.raises(ValueError, match="for each class"):
        plotting.plot_projection([[-3, -4], [6, 8]], [0, 5], model)


def test_the_largest_weights_are_those_at_the_end():
    steps = [Step(0, 0, np.array(w, float), 0) for w in (range(7), range(7), range(7, 0, -1))]
    history = [plotting.Update(k + 1, steps[k], steps[k + 1]) for k in (0, 1)]
    ax = plotting.plot_weights(history, feature_names=["x1", "b"])
    assert get_legend_texts(ax) == ["w1", "weight of b", "w3", "w4", "w5", "w6"]


@pytest.mark.parametrize(
    "predict",
    [
        lambda X: np.where(X @ [1, 1] + 2 >= 0.5, 1, 0),  # Adaline's threshold for 0/1 targets
        lambda X: np.where(X @ [1, 1] - 2 >= 0, 1, 0),  # b is a threshold
        lambda X: np.where(X @ [1, 1] + 2 >= 0, 0, 1),
        lambda x: 1 if x[0] + x[1] - 2 >= 0 else 0,  # one row at a time
    ],
)
def test_a_plot_follows_predict_and_not_the_weights(predict):
    model = SimpleNamespace(w=np.array([1, 1]), b=2, predict=predict)
    ax = plotting.plot_decision_boundary(X, (Y + 1) // 2, model)
    for x in [*X, np.array([-0.9, -0.9]), np.array([0.8, 0.8])]:
        assert get_fill_colour(ax, x) == plotting.COLOURS[int(predict(x))]
    with pytest.raises(ValueError, match="predict follows one hyperplane"):
        plotting.plot_projection(X, (Y + 1) // 2, model)


def test_a_predict_for_one_sample_still_gets_its_line():
    model = SimpleNamespace(w=[1, 1], b=2, predict=lambda x: 1 if x[0] + x[1] + 2 > 0 else -1)
    assert (
        get_legend_texts(plotting.plot_decision_boundary(X, Y, model))[2] == "1 x1 + 1 x2 + 2 = 0"
    )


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


def test_the_plane_is_a_surface_with_the_area_of_its_outline():
    ax = plt.figure().add_subplot(projection="3d")
    plotting.plot_plane(np.eye(3), [1, 1, -1], create_model([1, 0, 0], -0.5), ax=ax)
    ax.view_init(elev=0, azim=0)
    ax.figure.draw_without_rendering()

    def compute_area(vertices):
        x, y = np.transpose(vertices)
        return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2

    area = sum(compute_area(path.vertices[:3]) for path in ax.collections[0].get_paths())
    assert area == pytest.approx(compute_area(ax.lines[-1].get_xydata()))


def test_a_long_animation_has_41_frames_and_ends_with_the_last_update():
    model = Perceptron(1, 20, init_scale=0)
    history = plotting.record(model, *IRIS)
    ax, titles = plt.subplot(), []
    animation = plotting.animate(*IRIS, model, history, ax=ax)

    class TitleWriter(AbstractMovieWriter):
        def setup(self, *_, **__): ...
        def finish(self): ...
        def grab_frame(self, **_):
            titles.append(ax.get_title())

    ax.figure.canvas.draw_idle = lambda: None  # only the titles matter
    animation.save("unused", TitleWriter())
    assert len(titles) == 41
    assert titles[-2].startswith(f"Update {len(history)} of")
    assert plotting.plot_weights(history).lines[0].get_xdata()[:2].tolist() == [0, 1]


def render_svg_text(ax):
    file = io.StringIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(file, format="svg")
    return file.getvalue()


def test_names_stay_text_and_the_users_own_formula_does_not():
    name, model = r"$\nonsense{$", Perceptron(init_scale=0)
    y, names = np.where(Y > 0, name, "_b"), [name, name]
    history = plotting.record(model, X, y)
    weights_ax = plotting.plot_weights(history, name, feature_names=names)
    assert f">weight of {name}<" in render_svg_text(weights_ax)
    ax = plotting.plot_decision_boundary(X, y, model, name, feature_names=names)
    ax.set_xlabel("$x_1$")
    svg_text = render_svg_text(ax)
    assert f">y = {name}<" in svg_text
    assert ">$x_1$<" not in svg_text


def test_an_update_is_drawn_with_each_w_normal_to_its_boundary():
    ax = plotting.plot_update([1, 2], [2, -2], y=1, eta=0.5)
    assert ax.get_aspect() == 1
    assert np.allclose(find_line(ax, "before").get_xydata() @ [1, 2], 0)
    assert np.allclose(find_line(ax, "after").get_xydata() @ [2, 1], 0)
    arrows = [(text.xyann, text.xy) for text in ax.texts if not text.get_text()]
    assert arrows == [((0, 0), (1, 2)), ((0, 0), (2, 1)), ((1, 2), (2, 1))]
    [dotted_line] = [line for line in ax.lines if line.get_linestyle() == ":"]
    assert dotted_line.get_xydata().tolist() == [[0, 0], [2, -2]]


def test_no_label_prints_rounding_error():
    ax = plotting.plot_update([0.3, 1], [3, 0], y=-1, eta=0.1)
    assert find_line(ax, "after").get_label() == "after: w = (0, 1), y z = 0"
    ax = plotting.plot_decision_boundary(*AND, ([0.2, 0.1 + 0.2 - 0.3], -1.4e-17))
    assert get_legend_texts(ax)[2] == "0.2 x1 + 0 x2 + 0 = 0"
    ax = plotting.plot_decision_boundary(AND[0] * [1, 1e18], AND[1], ([1, 1e-18], -1.5))
    assert get_legend_texts(ax)[2] == "1 x1 + 1e-18 x2 - 1.5 = 0"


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


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), ("a", "b")])
@pytest.mark.parametrize(
    "pair", [([2, 1], -3), [np.array([[2], [1]]), np.array([-3])], (pd.Series([2, 1]), -3)]
)
def test_a_pair_is_a_model(pair, labels):
    samples, y = AND[0], np.take(labels, AND[1] > 0)
    ax = plotting.plot_decision_boundary(samples, y, pair)
    assert np.allclose(ax.lines[-1].get_xydata() @ [2, 1], 3)
    ax = plotting.plot_decision_regions(samples, y, pair)
    assert [get_fill_colour(ax, (1.05, x2)) for x2 in (0.8, 1)] == plotting.COLOURS[:2]
    assert "misclassified: 0 of 4" in get_legend_texts(plotting.plot_projection(samples, y, pair))
    assert geometry.margin(pair, samples[:3], y[:3] if labels[0] != "a" else [-1] * 3) == 5**-0.5
    assert diagnose(pair, samples, y).cause == "healthy"


def test_the_results_of_the_plain_functions():
    xor = datasets.logic_gate("xor")
    assert diagnose(train(*xor), *xor).cause == "not separable"
    samples, y = [[1, 0], [0, 1], [-1, -1]], [0, 1, 2]
    ax = plotting.plot_decision_boundary(samples, y, textbook.multiclass(samples, y))
    assert [get_fill_colour(ax, x) for x in samples] == plotting.COLOURS[:3]


@pytest.mark.parametrize("vector", [np.array([2.0, 1, -3]), [2, 1, -3], (2, -3)])
@pytest.mark.parametrize(
    "call",
    [
        lambda vector: plotting.plot_decision_boundary(*AND, vector),
        lambda vector: plotting.plot_weights([vector]),
        lambda vector: geometry.margin(vector, *AND),
        lambda vector: diagnose(vector, *AND),
    ],
)
def test_a_bare_vector_is_rejected_with_both_pairs(call, vector):
    with pytest.raises(ValueError, match=r"\(v\[1:\], v\[0\]\).*\(v\[:-1\], v\[-1\]\)"):
        call(vector)


HISTORY = [([0, 0], -1), ([1, 1], 0), ([2, 1], -3)]


@pytest.mark.parametrize("arguments", [(HISTORY,), (HISTORY[-1], HISTORY)])
def test_a_list_of_pairs_is_animated(arguments, tmp_path):
    ax, frames = plt.subplot(), []

    def record_frame(*_):
        frames.append((ax.get_title(), find_line(ax, "boundary").get_xydata()))

    animation = plotting.animate(*AND, *arguments, ax=ax)
    animation.save(tmp_path / "a.gif", writer="pillow", dpi=20, progress_callback=record_frame)
    assert [title for title, _ in frames] == [f"Entry {k} of 3" for k in (1, 2, 3)]
    assert np.allclose(frames[2][1] @ [2, 1], 3)


def test_an_animation_leaves_the_layout_of_the_callers_figure():
    figure = plt.figure(layout="constrained")
    engine = figure.get_layout_engine()
    plotting.animate(*AND, HISTORY, ax=figure.subfigures(2, 1)[0].add_subplot()).to_jshtml()
    assert figure.get_layout_engine() is engine


def test_a_history_without_copies_is_rejected():
    array, values = np.ones(3), [1, 1]
    for history, name in [
        ([(array[:2], 0), (array[:2], 1)], "w"),
        ([(values, 0), (values, 1)], "w"),
        ([([1, 1], array[2:]), ([1, 2], array[2:])], "b"),
    ]:
        with pytest.raises(ValueError, match=rf"Append {name}\.copy\(\)"):
            plotting.animate(*AND, history)


def test_a_model_without_steps_is_told_what_to_do():
    with pytest.raises(ValueError, match=r"no method steps.*history\.append"):
        plotting.record(article_a.Perceptron(), X_WITH_BIAS, Y)


def test_two_error_rates_share_the_axes():
    ax = plotting.plot_error_rate(*AND, HISTORY, label="training")
    plotting.plot_error_rate([[0, 0]], [-1], HISTORY, label="test", ax=ax)
    assert [line.get_ydata().tolist() for line in ax.lines] == [[0.25, 0.75, 0], [0, 1, 0]]
    assert get_legend_texts(ax) == ["training", "test"]
    assert ax.lines[0].get_color() != ax.lines[1].get_color()
    assert ax.get_ylim() == (0, 1.1)


@pytest.mark.parametrize("model_class", [Perceptron, KernelPerceptron, MulticlassPerceptron])
def test_the_error_rate_of_a_recorded_run_follows_its_model(model_class):
    history = plotting.record(model := model_class(random_state=0), *AND, classes=(1, -1))
    assert model.converged_
    curve = plotting.plot_error_rate(*AND, history).lines[0].get_xydata()
    assert curve[-1].tolist() == [sum(model.errors_), 0]
    with pytest.raises(ValueError, match="last layer"):
        plotting.plot_error_rate(*AND, plotting.record(MLP(max_iter=2), *AND))


@pytest.mark.parametrize(
    ("model_class", "options"),
    [
        (Perceptron, {}),
        (Perceptron, {"margin": 0}),
        (Perceptron, {"margin": 30}),
        (KernelPerceptron, {"kernel": "linear"}),
        (MulticlassPerceptron, {}),
        (AveragedPerceptron, {}),
        (PocketPerceptron, {}),
        (PocketPerceptron, {"order": "fixed"}),
    ],
)
def test_the_errors_of_random_mistakes_are_the_misclassified_samples(model_class, options):
    model = model_class(1, 30, random_state=0, **{"order": "random_mistake"} | options)
    history = plotting.record(model, *IRIS)
    expected = 100 * plotting.plot_error_rate(*IRIS, history).lines[0].get_ydata()
    ax = plotting.plot_errors(model)
    assert ax.get_ylabel() == "misclassified samples"
    assert np.allclose(ax.lines[0].get_ydata()[1:], expected)
    assert model.errors_ == [1] * 30 or model.order == "fixed"
    if model_class is PocketPerceptron:
        assert find_line(ax, "best").get_ydata()[-1] == np.sum(model.predict(IRIS[0]) != IRIS[1])


def test_a_multiclass_table_lists_exact_scores():
    model, w0 = MulticlassPerceptron(max_iter=1), [[9, 9], [0.1, 0.2]]
    text = plotting.table(model, [[1, 1]], [0], classes=[0, 1], w0=w0, b0=-0.3)
    assert parse_visits(text)[0][4] == "(17.7, 0)"


@pytest.mark.parametrize(("w", "b"), [([2, 1], -3), ([2, 0], -1), ([0, -2], 1), ([1, 1], 0)])
@pytest.mark.parametrize("offset", [0, 1000])
def test_plot_boundary_works_alone_and_stays_near_the_samples(w, b, offset):
    b -= offset * sum(w)
    copy_definition(plotting.plot_boundary)(AND[0] + offset, [0, 0, 0, 1], w, b)
    ax = plt.gca()
    [line] = ax.lines
    pixels = line.get_transform().transform(line.get_xydata())
    ends = ax.transData.inverted().transform(pixels)
    assert np.allclose(ends @ w + b, 0)
    assert np.ptp(ends, axis=0).max() > 0.05
    assert np.abs(ax.viewLim.get_points() - offset).max() < 2
    assert [len(points.get_offsets()) for points in ax.collections] == [3, 1]


def test_plot_boundary_with_no_line_and_with_the_bias_inside_w():
    plotting.plot_boundary(*AND, [0, 0], 1)
    assert len(plt.gca().lines) == 0
    with pytest.raises(ValueError, match=r"w \(3,\); expected \(4, 2\) and \(2,\)"):
        plotting.plot_boundary(*AND, [1, 1, -1.5], 0)


def test_both_names_of_the_module_share_a_history():
    import plotting as root_plotting

    history = root_plotting.record(Perceptron(init_scale=0), *AND)
    assert plotting.plot_weights(history).get_xlabel() == "update"
