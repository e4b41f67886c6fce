"""Time this project and its peers in turn, in one run, and print the median ratios as Markdown.

    python scripts/benchmark.py [GROUP ...] [--seed N] [--files FILE ...]

A ratio is the peer's time divided by ours. Input validation is inside every timing.
"""

import argparse
import io
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linprog
from sklearn import decomposition, linear_model, neural_network, preprocessing, svm
from sklearn.datasets import make_moons
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.inspection import DecisionBoundaryDisplay
lazy from mlxtend import classifier as mlxtend_classifier

from perceptron_lab import (
    ROOT_DIRECTORY,
    beyond,
    checker,
    datasets,
    diagnostics,
    features,
    geometry,
    plotting,
    reader,
    textbook,
    variants,
)
from perceptron_lab.perceptron import Perceptron, train

type Call = Callable[[], Any]
type Data = tuple[np.ndarray, np.ndarray]

SKLEARN_RULE: dict[str, Any] = {"learning_rate": 1, "init_scale": 0, "margin": 0}
SHAPES = [(64, 2), (10_000, 20), (100_000, 2), (100_000, 20), (1_000_000, 20), (20_000, 784)]
args = argparse.Namespace(seed=0, files=[])


def time_call(call: Call) -> float:
    """Return the seconds of one call, or the mean of as many as fit into 20 ms."""
    start_time, call_count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start_time) < 0.02 or not call_count:
        call()
        call_count += 1
    return elapsed / call_count


def format_duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def compare_timings(
    name: str,
    call: Call,
    peer_name: str = "",
    peer_call: Call | None = None,
    are_equivalent: Callable[[Any, Any], object] | None = None,
) -> None:
    """Print one row. `are_equivalent` gets both results, and confirms that the work was equal."""
    result, peer_result = call(), peer_call() if peer_call else None
    if are_equivalent and not are_equivalent(result, peer_result):
        raise RuntimeError(f"{name}: the two sides did different work")
    times: list[float] = []
    ratios, start_time = [], time.perf_counter()
    while len(times) < 3 or (len(times) < 9 and time.perf_counter() - start_time < 1.5):
        times.append(time_call(call))
        ratios.append(time_call(peer_call) / times[-1] if peer_call else 0)
    ratio = f"{float(f'{statistics.median(ratios):.2g}'):g}" if peer_call else ""
    duration = format_duration(statistics.median(times))
    print(f"| {name} | {duration} | {peer_name} | {ratio} |", flush=True)


def compare_fits(name: str, model: Any, peer: Any, data: Data, are_equivalent: Any = None) -> None:
    calls = partial(model.fit, *data), partial(peer.fit, *data)
    compare_timings(name, calls[0], f"`{type(peer).__name__}`", calls[1], are_equivalent)


def generate_data(n: int, d: int, flipped_fraction: float = 0.0) -> Data:
    X, y, _, _ = datasets.separable(n, d, 0.3 if d == 784 else 0.1, args.seed)
    is_flipped = np.random.RandomState(args.seed + 1).rand(n) < flipped_fraction
    return X, np.where(is_flipped, -y, y)


def iter_files() -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    """Yield the name, X and y of each file, and y as the upper classes against the lower."""
    for path in args.files:
        try:
            [dataset] = reader.read_datasets(path, reader.Options())
        except reader.FileError as error:
            [dataset] = reader.read_datasets(path, reader.Options(**error.options))
        labels = np.unique(dataset.y)
        binary_y = np.where(dataset.y >= labels[len(labels) // 2], 1, -1)
        yield path.name, dataset.X, dataset.y, binary_y


def has_equal_weights(model: Any, peer: Any) -> bool:
    return np.allclose(np.append(model.w, model.b), np.append(peer.coef_, peer.intercept_))


def compare_perceptrons(name: str, data: Data, order: str = "fixed", max_iter: int = 1000) -> None:
    model = Perceptron(order=order, max_iter=max_iter, random_state=0, **SKLEARN_RULE)
    epochs = model.fit(*data).n_iter_
    peer = linear_model.Perceptron(shuffle=order != "fixed", tol=None, max_iter=epochs)
    is_exact = order == "fixed" and model.converged_  # otherwise only the epochs match
    name = f"`fit`, {name}, {epochs} epochs"
    compare_fits(name, model, peer, data, has_equal_weights if is_exact else None)


def benchmark_files() -> None:
    for name, X, y, binary_y in iter_files():
        compare_perceptrons(name, (X, binary_y), max_iter=100)
        model = Perceptron(1, 100, init_scale=0)
        plain_call = partial(train, X, binary_y, max_iter=100)
        compare_timings(f"`fit`, {name}", partial(model.fit, X, binary_y), "`train`", plain_call)
        if len(set(y)) > 2:
            model = variants.MulticlassPerceptron(1, 10, init_scale=0).fit(X, y)
            peer = linear_model.Perceptron(shuffle=False, tol=None, max_iter=model.n_iter_)
            compare_fits(f"Multiclass, {name}, {model.n_iter_} epochs", model, peer, (X, y))


def benchmark_mlxtend() -> None:
    """Both sides shuffle in every epoch. It needs the package mlxtend."""
    for name, X, _, binary_y in iter_files():
        y = (binary_y + 1) // 2
        model = Perceptron(0.1, 100, order="shuffle", random_state=0).fit(X, y)
        peer = mlxtend_classifier.Perceptron(0.1, model.n_iter_, random_seed=0)
        calls = partial(model.fit, X, y), partial(peer.fit, X, y)
        compare_timings(f"`fit`, shuffled, {name}", calls[0], "mlxtend", calls[1])


def benchmark_separable() -> None:
    for n, d in SHAPES:
        X, y = generate_data(n, d)
        compare_perceptrons(f"{n:,} × {d}", (X, y))
        compare_perceptrons(f"{n:,} × {d}, shuffled", (X, y), "shuffle")
        model = Perceptron(max_iter=1, **SKLEARN_RULE).fit(X, y)
        peer = linear_model.Perceptron(shuffle=False, max_iter=1).fit(X, y)
        calls = partial(model.predict, X), partial(peer.predict, X)
        compare_timings(
            f"`predict`, {n:,} × {d}", calls[0], "`Perceptron`", calls[1], np.array_equal
        )


def benchmark_layers() -> None:
    """Time each class beside its plain function."""
    calls: tuple[Call, Call]
    for n in (100, 100_000):
        X, y = generate_data(n, 20, 0.1)
        model: Any = variants.BatchPerceptron(max_iter=100, **SKLEARN_RULE)
        calls = partial(model.fit, X, y), partial(textbook.batch, X, y, max_iter=100)
        compare_timings(f"Batch, noisy {n:,} × 20", calls[0], "`textbook.batch`", calls[1])
    for n in (100, 3000):
        X, y = generate_data(n, 20)
        calls = (
            partial(textbook.dual, X, y),
            partial(variants.KernelPerceptron(kernel="linear").fit, X, y),
        )
        compare_timings(f"`textbook.dual`, {n:,} × 20", calls[0], "`KernelPerceptron`", calls[1])
        X, y = generate_data(n, 20, 0.1)
        calls = partial(variants.PocketPerceptron().fit, X, y), partial(textbook.pocket, X, y)
        compare_timings(f"Pocket, noisy {n:,} × 20", calls[0], "`textbook.pocket`", calls[1])


def benchmark_models() -> None:
    sgd = {"penalty": None, "learning_rate": "constant", "eta0": 1, "shuffle": False, "tol": None}
    for n in (100, 100_000):
        X, y = generate_data(n, 20, 0.1)
        size = f"noisy {n:,} × 20"

        def is_as_accurate(model: Any, peer: Any, X: np.ndarray = X, y: np.ndarray = y) -> bool:
            return model.score(X, y) > peer.score(X, y) - 0.03

        model: Any = variants.AveragedPerceptron(max_iter=10, order="fixed", **SKLEARN_RULE)
        peer = linear_model.SGDClassifier("perceptron", max_iter=10, average=True, **sgd)
        compare_fits(f"Averaged, {size}", model, peer, (X, y), has_equal_weights)
        model, peer = beyond.LinearSVM(), svm.LinearSVC(loss="hinge")
        compare_fits(f"SVM, {size}", model, peer, (X, y), is_as_accurate)
        model, peer = beyond.LogisticRegression(), linear_model.LogisticRegression()
        compare_fits(f"Logistic regression, {size}", model, peer, (X, y), is_as_accurate)
        model = beyond.MLP(random_state=0).fit(X, y)
        peer = neural_network.MLPClassifier((16,), solver="sgd", learning_rate_init=0.1)
        peer.set_params(max_iter=model.n_iter_, random_state=0)
        compare_fits(f"MLP, {size}", model, peer, (X, y), is_as_accurate)
    for n in (100, 5000):
        model, peer = variants.KernelPerceptron(gamma=0.05), svm.SVC(gamma=0.05)
        compare_fits(f"Kernel, {n:,} × 20", model, peer, generate_data(n, 20))

    def train_online(create_model: Call) -> object:
        model, (X, y) = create_model(), generate_data(200, 20)
        for row in range(200):
            model.partial_fit(X[row : row + 1], y[row : row + 1], classes=[-1, 1])
        return model

    call = partial(train_online, partial(Perceptron, **SKLEARN_RULE))
    peer_call = partial(train_online, partial(linear_model.Perceptron, shuffle=False))
    name = "`partial_fit`, 200 single samples"
    compare_timings(name, call, "`Perceptron`", peer_call, has_equal_weights)


def benchmark_transforms() -> None:
    generator = np.random.RandomState(args.seed)
    for n in (100, 100_000):
        X = generate_data(n, 20)[0]
        categories = generator.choice(list("abcdefghij"), (n, 5))
        word_indices = generator.zipf(1.3, (n, 12)) % 1000
        sentences = [" ".join(f"w{index}" for index in row) for row in word_indices]
        crosses = preprocessing.PolynomialFeatures(interaction_only=True, include_bias=False)
        cases: list[tuple[features.Transform, Any, Any]] = [
            (features.Standardiser(), preprocessing.StandardScaler(), X),
            (features.OneHot(), preprocessing.OneHotEncoder(sparse_output=False), categories),
            (features.Crosses(), crosses, X),
            (
                features.Crosses(3),
                preprocessing.PolynomialFeatures(3, include_bias=False),
                X[:, :5],
            ),
            (features.PCA(), decomposition.PCA(whiten=True), X),
            (features.BagOfWords(), CountVectorizer(), sentences),
        ]
        for transform, peer, samples in cases:
            degree = "(degree=3)" if getattr(transform, "degree", None) else ""
            compare_timings(
                f"`{type(transform).__name__}{degree}`, {n:,} samples",
                partial(transform.fit_transform, samples),
                f"`{type(peer).__name__}`",
                partial(peer.fit_transform, samples),
                lambda result, peer_result: result.shape == peer_result.shape,
            )


def benchmark_tools() -> None:
    def solve_linear_program(X: np.ndarray, y: np.ndarray) -> bool:
        A = -y[:, None] * np.column_stack([X, np.ones(len(X))])
        return linprog(np.zeros(A.shape[1]), A, -np.ones(len(A)), bounds=(None, None)).success

    for n, d in [(100, 20), (1000, 300)]:
        data = generate_data(n, d)
        compare_timings(
            f"`separability`, {n:,} × {d}",
            partial(geometry.separability, *data),
            "`linprog`",
            partial(solve_linear_program, *data),
            lambda proof, is_feasible: proof.separable == is_feasible,
        )
    data = generate_data(2000, 784)
    model = Perceptron(random_state=0).fit(*data)
    compare_timings("`diagnose`, 2,000 × 784", partial(diagnostics.diagnose, model, *data))
    compare_timings("`check`, correct code", partial(checker.check, train))
    compare_timings("`check`, the wrong sign", partial(checker.check, lambda X, y: train(X, y, -1)))
    noisy_data = generate_data(10_000, 2, 0.1)
    for name, data in [("AND", datasets.logic_gate("and")), ("noisy 10,000 × 2", noisy_data)]:
        model = Perceptron(0.2, 5, init_scale=0)
        call = partial(plotting.table, model, *data, max_visits=None)
        compare_timings(f"`table`, {name}", call, "`exact=False`", partial(call, exact=False))
    for count in (4, 30):
        name = f"`make_exercise`, {count} updates"
        compare_timings(name, partial(datasets.make_exercise, args.seed, count))
    for n in (100, 1_000_000):
        calls = partial(datasets.make_double_moon, n), partial(make_moons, n, noise=0.1)
        compare_timings(f"`make_double_moon`, {n:,} samples", calls[0], "`make_moons`", calls[1])
    data = generate_data(1_000_000, 20)
    tracemalloc.start()
    Perceptron().fit(*data)
    peak_megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    print(f"| Peak memory of `fit`, X of 160 MB | {peak_megabytes:.0f} MB | | |")
    tracemalloc.stop()


def benchmark_plots() -> None:
    def render_plot(plot: Any, *arguments: object) -> None:
        plot(*arguments).figure.savefig(io.BytesIO())
        plt.close("all")

    def plot_with_peer(X: np.ndarray, y: np.ndarray, model: object) -> object:
        options = {"grid_resolution": 300, "response_method": "predict"}
        return DecisionBoundaryDisplay.from_estimator(model, X, **options).ax_.scatter(*X.T, c=y)

    def plot_error_rate_in_a_loop(X: np.ndarray, y: np.ndarray, history: list[Any]) -> object:
        return plt.plot([np.mean(np.where(X @ w + b >= 0, 1, -1) != y) for w, b in history])[0]

    def render_animation(X: np.ndarray, y: np.ndarray, history: list[Any]) -> None:
        plotting.animate(X, y, history).to_jshtml()
        plt.close("all")

    plt.switch_backend("Agg")
    for n in (100, 100_000):
        X, y = generate_data(n, 2, 0.1)
        peer_call = partial(render_plot, plot_with_peer, X, y, linear_model.Perceptron().fit(X, y))
        for plot in (plotting.plot_decision_boundary, plotting.plot_decision_regions):
            call = partial(render_plot, plot, X, y, Perceptron(max_iter=3).fit(X, y))
            name = f"`{plot.__name__}`, {n:,} samples"
            compare_timings(name, call, "`DecisionBoundaryDisplay`", peer_call)
        call = partial(render_plot, plotting.plot_samples, X, y)
        peer_call = partial(render_plot, partial(plt.scatter, X[:, 0], X[:, 1], c=y))
        compare_timings(f"`plot_samples`, {n:,} samples", call, "`plt.scatter`", peer_call)
        steps = islice(Perceptron(random_state=0).steps(X, y), 20 if n == 100 else 1000)
        history = [(step.w, step.b) for step in steps]
        size = f"{n:,} samples, {len(history):,} entries"
        call = partial(render_plot, plotting.plot_error_rate, X, y, history)
        peer_call = partial(render_plot, plot_error_rate_in_a_loop, X, y, history)
        compare_timings(f"`plot_error_rate`, {size}", call, "A NumPy loop", peer_call)
        compare_timings(f"`animate`, {size}", partial(render_animation, X, y, history))


def benchmark_commands() -> None:
    def run_python(*arguments: str | Path) -> None:
        subprocess.run(
            [sys.executable, *arguments], cwd=ROOT_DIRECTORY, check=True, capture_output=True
        )

    import_pyplot = partial(run_python, "-c", "import matplotlib.pyplot")
    for flag in ("--help", "--no-figures"):
        call = partial(run_python, "demo.py", flag)
        compare_timings(f"`demo.py {flag}`", call, "importing pyplot", import_pyplot)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "table.csv")
        compare_timings("`demo.py`", partial(run_python, "demo.py", "--out", directory))
        np.savetxt(path, np.column_stack(generate_data(50_000, 100, 0.3)), "%.6g", ",")
        call = partial(run_python, "demo.py", path, "--out", directory)
        compare_timings("`demo.py`, 50,000 × 100 with 30% flipped", call)
        for n in (100, 1_000_000):
            np.savetxt(path, np.column_stack(generate_data(n, 10)), "%.6g", ",")
            compare_timings(
                f"`load_csv`, {n:,} × 11",
                partial(datasets.load_csv, path),
                "`np.loadtxt`",
                partial(np.loadtxt, path, delimiter=","),
                lambda table, array: np.array_equal(table.X, array[:, :-1]),
            )


def main() -> None:
    prefix = "benchmark_"
    groups = {
        name.removeprefix(prefix): f for name, f in globals().items() if name.startswith(prefix)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("groups", nargs="*", choices=list(groups), help="default: all")
    parser.add_argument("--files", nargs="+", type=Path, help="real tables")
    parser.add_argument("--seed", type=int, help="for the generated data (default 0)")
    parser.parse_args(namespace=args)
    warnings.simplefilter("ignore")
    for name in args.groups or groups:
        print(f"\n## {name}\n\n| Work | Time | Peer | Ratio |\n|---|--:|---|--:|")
        groups[name]()


if __name__ == "__main__":
    main()
