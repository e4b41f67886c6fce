"""The pictures show what the model does."""

import io
import re
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import AND, copy_definition, create_model
from matplotlib.animation import AbstractMovieWriter
from matplotlib.colors import to_hex
from matplotlib.transforms import Bbox
from PIL import Image
from scipy import sparse
from sklearn import linear_model

from perceptron_lab import article_a, datasets, geometry, plotting, textbook
from perceptron_lab.beyond import MLP, LinearSVM
from perceptron_lab.diagnostics import diagnose
from perceptron_lab.perceptron import Perceptron, Step, train
from perceptron_lab.variants import (
    AveragedPerceptron,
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
        (lambda: plotting.animate(X, Y, plotting.record(KernelPerceptron(), X, Y)), "dual"),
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
    with pytest.raises(ValueError, match="those of the model"):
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


def list_frames(*arguments):
    """Return the title, the note and the line of each frame, without rendering any."""
    ax, frames = plt.figure().add_subplot(), []
    animation = plotting.animate(*arguments, ax=ax)

    class FrameWriter(AbstractMovieWriter):
        def setup(self, *_, **__): ...
        def finish(self): ...
        def grab_frame(self, **_):
            line, note = find_line(ax, "boundary").get_xydata(), ax.texts[0].get_text()
            frames.append(SimpleNamespace(title=ax.get_title(), note=note, line=line))

    ax.figure.canvas.draw_idle = lambda: None
    animation.save("unused", FrameWriter())
    return frames


def test_a_long_animation_has_41_frames_and_ends_with_the_last_update():
    model = Perceptron(1, 20, init_scale=0)
    history = plotting.record(model, *IRIS)
    titles = [frame.title for frame in list_frames(*IRIS, model, history)]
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


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), (False, True)])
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
    assert geometry.margin(pair, samples[:3], y[:3]) == 5**-0.5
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
    assert [title for title, _ in frames] == [
        "Entry 1 of 3\nw = (0, 0), b = -1",
        "Entry 2 of 3\nw = (1, 1), b = 0",
        "Entry 3 of 3\nw = (2, 1), b = -3",
    ]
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
        ([(np.zeros(3), 0), (array, 0), (array, 0)], "w"),
        ([([0, 0], 0), ([0, 1], 0), (values, 1), (values, 2), ([5, 5], 0)], "w"),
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


@pytest.mark.parametrize("labels", [("setosa", "versicolor"), (1, 2)])
@pytest.mark.parametrize(
    "call",
    [
        plotting.plot_projection,
        plotting.plot_decision_boundary,
        lambda X, y, pair: plotting.plot_error_rate(X, y, [pair]),
        lambda X, y, pair: plotting.animate(X, y, [pair]).to_jshtml(),
        lambda X, y, pair: geometry.margin(pair, X, y),
        lambda X, y, pair: geometry.margin(SimpleNamespace(w=pair[0], b=pair[1]), X, y),
        lambda X, y, pair: diagnose(pair, X, y),
    ],
)
def test_a_pair_rejects_other_labels_with_advice_that_works(call, labels):
    samples, signs = datasets.iris()
    y = np.where(signs > 0, *labels).tolist()
    with pytest.raises(ValueError, match="which class is positive") as error:
        call(samples, y, train(samples, signs))
    assert eval(re.search(r"np\.where.*\)", str(error.value))[0]).tolist() == signs.tolist()


def test_no_plot_guesses_which_name_is_which_class():
    names, model = np.where(Y > 0, "a", "b"), Perceptron().fit(X, Y)
    with pytest.raises(ValueError, match="those of the model"):
        plotting.plot_projection(X, names, model)
    ax = plotting.plot_decision_boundary(X, np.where(Y > 0, 2, 1), model)
    assert get_fill_colour(ax, X[0]) == "#808080"
    with pytest.raises(ValueError, match="index of its row"):
        plotting.plot_projection(np.eye(3), ["c", "a", "b"], (np.eye(3), np.zeros(3)))


def test_a_pair_names_its_samples_on_the_boundary():
    pair, expected = ([1, 1], -1), "2 samples on the boundary would be correct if a score of 0"
    diagnosis = diagnose(pair, *AND)
    assert diagnosis.cause == "samples on the boundary"
    assert expected in diagnosis.evidence
    assert find_line(plotting.plot_projection(*AND, pair), f"misclassified: 2 of 4. {expected}")
    assert expected in plotting.plot_error_rate(*AND, [pair]).get_title()
    assert diagnose(([1, 0], -1), *AND).cause == "separable, but not by this model"


def test_an_update_keeps_its_meaning_outside_its_list():
    history = plotting.record(Perceptron(1, init_scale=0, tie="negative"), *AND)
    for part in (history, history[2:], [history[-1]]):
        assert plotting.plot_error_rate(*AND, part).lines[0].get_ydata()[-1] == 0
    assert list_frames(*AND, history[1:])[-1].title.startswith("Converged")
    assert list_frames(*AND, history[:2])[-1].title.startswith(f"Update 2 of {len(history)}")


def test_a_history_may_repeat_an_array_that_was_never_changed():
    first, second = np.ones(2), np.array([2.0, 1])
    history = [(np.zeros(2), 0), (first, 1), (first, 1), (second, -3), (second, -3)]
    assert plotting.plot_weights(history).lines[0].get_ydata().tolist() == [0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    "predict",
    [
        lambda X: 1 / (1 + np.exp(-X[..., 0])),
        lambda X: np.stack([X[..., 0], -X[..., 0]], axis=-1),
        lambda X: 1 * (X[..., 0] > 0),
    ],
)
def test_regions_need_the_labels_of_y(predict):
    with pytest.raises(ValueError, match=r"must return .*the labels of y"):
        plotting.plot_decision_regions(X, Y, SimpleNamespace(predict=predict))


def test_each_frame_of_li_hangs_example_has_its_line_or_says_why_not():
    data = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    frames = list_frames(*data, plotting.record(Perceptron(1, init_scale=0, margin=0), *data))
    assert [k for k, frame in enumerate(frames) if len(frame.line) == 0] == [0, 7, 8]
    assert [frame.note for frame in frames if frame.note] == ["No line: w is 0"] * 3
    assert frames[7].title.endswith("w = (0, 0), b = -2")
    [frame] = list_frames(*data, [([1, 1], 1000)])
    assert frame.note == "The line is outside the view"
    assert plt.gca().get_xlim()[0] > -10


@pytest.mark.parametrize("plot", [plotting.plot_decision_boundary, plotting.plot_decision_regions])
def test_the_callers_limits_are_kept_and_filled(plot):
    ax = plt.subplot(xlim=(-50, 50), ylim=(2, -2))
    plot(X, Y, ([1, 0], 0), ax=ax)
    assert (ax.get_xlim(), ax.get_ylim()) == ((-50, 50), (2, -2))
    assert get_fill_colour(ax, (49, 1.9)) == plotting.COLOURS[1]
    left, right = plt.figure().subplots(1, 2, sharex=True)  # our own limits are not the caller's
    plot(X, Y, ([1, 0], 0), ax=left)
    assert plot(X + 100, Y, ([1, 0], -100), ax=right).get_xlim()[1] > 100


def test_every_other_plot_keeps_the_callers_limits():
    cube = np.eye(3), [1, 1, -1], ([1, 1, -1], 0)
    for plot, arguments in [
        (plotting.plot_errors, [SimpleNamespace(errors_=[2, 0])]),
        (plotting.plot_error_rate, [*AND, HISTORY]),
        (plotting.plot_update, [[1, 2], [2, -2], 1]),
        (plotting.plot_weight_images, [([1, 2, 3, 4], 0)]),
        (plotting.plot_plane, cube),
    ]:
        projection = "3d" if plot is plotting.plot_plane else None
        ax = plt.figure().add_subplot(ylim=(-7, 7), projection=projection)
        assert plot(*arguments, ax=ax).get_ylim() == (-7, 7)


def test_text_follows_the_font_size():
    with plt.rc_context({"font.size": 20}):
        ax = plotting.plot_decision_boundary(X, Y, ([1, 1], 0))
    texts = ax.title, ax.xaxis.label, ax.get_legend().get_texts()[0]
    assert [text.get_fontsize() for text in texts] == [26, 26, 22]


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_three_legends_are_inside_the_figure_and_apart(layout):
    figure, axes = plt.subplots(1, 3, layout=layout)
    for ax in axes:
        plotting.plot_decision_boundary(X, Y, ([1.234, -0.567], 0.891), ax=ax)
    figure.draw_without_rendering()
    boxes = [ax.get_legend().get_window_extent() for ax in axes]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert [box.count_overlaps(boxes) for box in boxes] == [1, 1, 1]


def test_a_huge_sparse_x_is_rejected():
    with pytest.raises(ValueError, match="MAX_CELLS"):
        plotting.plot_samples(sparse.eye_array(10**6), np.arange(10**6) % 2)
