"""The claims of article B. Each function takes n, the number of random seeds.

The article's eta=0.1 is learning_rate=0.2 here.
"""

from pathlib import Path
from typing import Any

import numpy as np

from .. import beyond, datasets, features, geometry, variants
from ..perceptron import Mask, Numbers, Perceptron
from .measurement import (
    Data,
    Finding,
    compute_mean_epochs,
    fit_models,
    format_mapping,
    judge_gain,
    register_claim,
)


def compute_test_accuracies(
    n: int, data: Data, models: dict[str, Any], flip_count: int = 0
) -> dict[str, float]:
    """Return each model's mean over n splits, with `flip_count` training labels flipped."""
    accuracies = dict.fromkeys(models, 0.0)
    for seed in range(n):
        X, X_test, y, y_test = datasets.train_test_split(*data, seed=seed)
        y[:flip_count] *= -1  # the samples are shuffled already
        order = np.random.RandomState(seed).permutation(len(y))
        for name, model in models.items():
            if isinstance(model, Perceptron):
                model.random_state = n + seed
            accuracies[name] += model.fit(X[order], y[order]).score(X_test, y_test) / n
    return accuracies


@register_claim("iris_epochs", "B 1: Iris takes 20 to 30 epochs", 1000)
def measure_iris_epochs(n: int) -> Finding:
    """B 4.1's columns 0 and 2, and B's rate, with {n} initialisations."""
    epochs = compute_mean_epochs(fit_models(n, datasets.iris(), learning_rate=0.2))
    return Finding(f"The mean is {epochs:.2f} epochs.", 20 <= epochs <= 30, {"epochs": epochs})


class ZeroOneOutputPerceptron(Perceptron):
    """B 2.2's update, with a step function that returns 0 or 1."""

    def is_mistake(self, y: Numbers, z: Numbers) -> Mask:
        return (z >= 0) != y

    def update(self, x: np.ndarray, y: float, eta: float) -> None:
        error = y - int(self.scores(x) >= 0)
        super().update(x, error, eta)


@register_claim(
    "zero_one_output", "B 1, 4.1: a step function that returns 0 or 1 learns labels of -1 and +1"
)
def measure_zero_one_output(n: int) -> Finding:
    """B 2.2's update on B's Iris, for 200 epochs."""
    model = ZeroOneOutputPerceptron(0.1, 200, init_scale=0).fit(*datasets.iris())
    text = f"The last epoch still has {model.errors_[-1]} updates."
    return Finding(text, model.converged_, {"updates": model.errors_[-1]})


@register_claim("convergence", "A 2.2; B 2.2: on separable data it always converges", 300)
def measure_convergence(n: int) -> Finding:
    """{n} separable sets of 100 samples, with 2 to 10 features and margins 0.01 to 1, from zero."""
    update_counts, bounds = [], []
    for seed, margin in enumerate(np.logspace(0, -2, n)):
        X, y, _, _ = datasets.separable(100, 2 + seed % 9, margin, seed)
        update_counts.append(sum(Perceptron(1, 10**6, init_scale=0).fit(X, y).errors_))
        bounds.append(geometry.mistake_bound(X, y))
    ratios = np.divide(update_counts, bounds)
    values = {"median": np.median(ratios), "max": ratios.max()}
    text = f"The updates were {values['median']:.0%} of Novikoff's bound in the median run, "
    text += f"and at most {values['max']:.0%}."
    return Finding(text, ratios.max() <= 1, values, (update_counts, bounds))


@register_claim("standardising", "B 3.2, 6.2: standardising helps", 200)
def measure_standardising(n: int) -> Finding:
    """Mean epochs on Iris at B's rate, with {n} initialisations. B 4.1's code uses columns 0 and 2,
    and its comment says 0 and 1. It helps if it halves the epochs."""
    epochs, holds = {}, True
    for columns in ((0, 2), (0, 1)):
        X, y = datasets.iris(columns=columns)
        raw_epochs = compute_mean_epochs(fit_models(n, (X, y), learning_rate=0.2))
        X = features.Standardiser().fit_transform(X)
        standardised_epochs = compute_mean_epochs(fit_models(n, (X, y), learning_rate=0.2))
        epochs[f"columns {columns} raw"] = raw_epochs
        epochs[f"columns {columns} standardised"] = standardised_epochs
        holds = holds and standardised_epochs < raw_epochs / 2
    return Finding(f"Mean epochs for {format_mapping(epochs)}.", holds, epochs)


@register_claim(
    "gaussian_start", "B 3.2: Gaussian initial weights converge faster than uniform ones", 4000
)
def measure_gaussian_initial_weights(n: int) -> Finding:
    """B's Iris, with {n} initialisations of each type, of standard deviation 0.01. A gain below
    10% is small, and one below 1% does not count."""
    generator, data = np.random.RandomState(0), datasets.iris()

    def count_epochs(initial_weights: np.ndarray) -> np.ndarray:
        return np.array([Perceptron(0.2).fit(*data, w0=0.01 * w).n_iter_ for w in initial_weights])

    gaussian_epochs = count_epochs(generator.randn(n, 2))
    uniform_epochs = count_epochs(generator.uniform(-np.sqrt(3), np.sqrt(3), (n, 2)))
    gains = uniform_epochs - gaussian_epochs
    error = gains.std() / np.sqrt(n)
    means = {"Gaussian": gaussian_epochs.mean(), "uniform": uniform_epochs.mean()}
    text = f"Mean epochs for {format_mapping(means)}. Standard error {error:.2f}."
    return Finding(
        text, judge_gain(gains.mean() / means["uniform"]), means | {"standard error": error}
    )


@register_claim("batch", "B 3.2: batch updates work too", 200)
def measure_batch_updates(n: int) -> Finding:
    """B's Iris and rate, with {n} initialisations."""
    models = fit_models(n, datasets.iris(), variants.BatchPerceptron, learning_rate=0.2)
    failure_count = sum(not model.converged_ for model in models)
    epochs = compute_mean_epochs(models)
    text = f"{failure_count} runs failed. The mean was {epochs:.2f} epochs."
    return Finding(text, failure_count == 0, {"failures": failure_count, "epochs": epochs})


@register_claim("iris_accuracy", "B 4.3: the test accuracy on Iris is 98%", 1000)
def measure_iris_accuracy(n: int) -> Finding:
    """B's Iris and settings, on {n} splits into 70 and 30 samples."""
    values = compute_test_accuracies(n, datasets.iris(), {"plain": Perceptron(0.2, 50)})
    return Finding(f"The mean is {values['plain']:.2%}.", values["plain"] >= 0.98, values)


class WeightDecayPerceptron(Perceptron):
    """L2 regularisation and nothing else: after each update, w shrinks by 1%."""

    def update(self, x: np.ndarray, y: float, eta: float) -> None:
        super().update(x, y, eta)
        self.w *= 0.99


@register_claim("outliers", "B 4.3: regularisation removes the harm that outliers do", 200)
def measure_outliers(n: int) -> Finding:
    """Test accuracy on {n} splits of B's Iris, with 3 of the 70 training labels flipped. L2 shrinks
    w by 1% at each update. The claim holds if L2 halves the plain perceptron's errors."""
    models = {
        "plain": Perceptron(0.2, 50),
        "L2": WeightDecayPerceptron(0.2, 50),
        "pocket": variants.PocketPerceptron(0.2),
        "averaged": variants.AveragedPerceptron(0.2, 50),
        "SVM (hinge loss and L2)": beyond.LinearSVM(),
    }
    values = compute_test_accuracies(n, datasets.iris(), models, flip_count=3)
    holds = 1 - values["L2"] < (1 - values["plain"]) / 2
    return Finding(format_mapping(values, ".1%") + ".", holds, values)


@register_claim("xor_kernels", "B 4.3: kernels handle data that is not linearly separable")
def measure_xor_kernels(n: int) -> Finding:
    """KernelPerceptron with its defaults, on XOR."""
    models = {}
    for kernel in ("linear", "polynomial", "rbf"):
        models[kernel] = variants.KernelPerceptron(kernel=kernel).fit(*datasets.logic_gate("xor"))
    linear_model = models.pop("linear")
    epochs = {kernel: model.n_iter_ for kernel, model in models.items()}
    text = f"Epochs for {format_mapping(epochs, 'd')}. "
    text += f"The linear kernel converged: {linear_model.converged_}."
    return Finding(text, all(model.converged_ for model in models.values()), epochs)


@register_claim("correlation", "B 4.3: correlated features need PCA", 100)
def measure_correlation(n: int) -> Finding:
    """Mean epochs from zero, on {n} sets of 100 samples. The two features have correlation 0.99,
    and the classes differ along the minor axis. Our PCA rotates and then whitens. The claim holds
    if that halves the epochs."""
    epochs = dict.fromkeys(["raw", "rotated", "whitened"], 0.0)
    for seed in range(n):
        major, minor = np.random.RandomState(seed).randn(2, 100)
        minor = (minor + 0.2 * np.sign(minor)) * 0.061
        X = np.column_stack([major + minor, major - minor])
        versions = [X - X.mean(axis=0)]  # centred, as PCA's results are
        versions += [features.PCA(whiten=whiten).fit_transform(X) for whiten in (False, True)]
        for name, samples in zip(epochs, versions):
            epochs[name] += Perceptron(init_scale=0).fit(samples, minor > 0).n_iter_ / n
    holds = epochs["whitened"] < epochs["raw"] / 2
    return Finding(format_mapping(epochs, ".1f") + ".", holds, epochs)


@register_claim("small_network", "B 5.1: a 2-4-1 ReLU network can do what one layer cannot", 300)
def measure_small_network(n: int) -> Finding:
    """The fraction of {n} initialisations that solve XOR. It holds if most do with 4 units."""
    fractions = {}
    for hidden in (4, 8, 16):
        models = fit_models(n, datasets.logic_gate("xor"), beyond.MLP, hidden=hidden)
        fractions[f"{hidden} units"] = sum(model.converged_ for model in models) / n
    text = f"Solved with {format_mapping(fractions, '.1%')}."
    return Finding(text, fractions["4 units"] > 0.5, fractions)


@register_claim("widest_margin", "B 5.2: the SVM maximises the margin, and the perceptron does not")
def measure_margins(n: int) -> Finding:
    """The margin in cm of each model on B's Iris, with C = 100 for the SVM."""
    X, y = datasets.iris()
    models = {
        "perceptron": Perceptron(0.2, init_scale=0).fit(X, y),
        "logistic": beyond.LogisticRegression().fit(X, y),
        "SVM": beyond.LinearSVM(C=100).fit(X, y),
    }
    margins = {name: geometry.margin(model, X, y) for name, model in models.items()}
    holds = margins["SVM"] == max(margins.values()) > margins["perceptron"]
    return Finding(format_mapping(margins, ".3f") + ".", holds, margins, (X, y, models, margins))


@register_claim("decay", "B 6.1: learning-rate decay reduces oscillation", 200)
def measure_decay(n: int) -> Finding:
    """Test accuracy on {n} splits of versicolor and virginica, with all four features and 50
    epochs. The claim holds if decay gains one percentage point."""
    models = {
        "constant": Perceptron(0.2, 50),
        "decay": Perceptron(0.2, 50, decay=True),
        "averaged": variants.AveragedPerceptron(0.2, 50),
    }
    data = datasets.iris(("versicolor", "virginica"), range(4))
    values = compute_test_accuracies(n, data, models)
    holds = values["decay"] > values["constant"] + 0.01
    return Finding(format_mapping(values, ".1%") + ".", holds, values)


@register_claim("reviews", "B 6.3: 85% accuracy on shop reviews", 30)
def measure_reviews(n: int, path: str | None = None) -> Finding:
    """An averaged perceptron on {n} splits of 80% and 20%. Duplicates of a sentence stay in one
    set. Each time, three splits of the training set choose between word counts, and tf-idf with
    pieces of words and margin 3. B does not publish its reviews, so these are different ones. One
    public file is amazon_cells_labelled.txt, in UCI's Sentiment Labelled Sentences (Kotzias et al.,
    KDD 2015)."""
    if path is None:
        return Finding("Name a file of labelled sentences with --reviews.", "not measured", {})

    def split_sentences(sentences: np.ndarray, y: np.ndarray, seed: int) -> tuple[np.ndarray, ...]:
        groups = features.group_duplicates(sentences)
        return datasets.train_test_split(sentences, y, 0.2, seed, groups)

    def compute_accuracy(split: tuple[np.ndarray, ...], tfidf: bool) -> float:
        sentences, test_sentences, y, y_test = split
        bag = features.BagOfWords(pieces=tfidf, tfidf=tfidf)
        model = variants.AveragedPerceptron(1, 10, init_scale=0, random_state=0)
        model.margin = 3 if tfidf else 0
        model.fit(bag.fit_transform(sentences), y)
        return model.score(bag.transform(test_sentences), y_test)

    data = datasets.load_sentences(path)
    tuned_accuracies, count_accuracies = [], []
    for seed in range(n):
        split = split_sentences(*data, seed)
        inner_splits = [split_sentences(split[0], split[2], k) for k in range(3)]
        gain = sum(compute_accuracy(s, True) - compute_accuracy(s, False) for s in inner_splits)
        tuned_accuracies.append(compute_accuracy(split, tfidf=gain > 0))
        count_accuracies.append(compute_accuracy(split, tfidf=False))
    values = {"tuned": sum(tuned_accuracies) / n, "word counts": sum(count_accuracies) / n}
    text = f"{values['tuned']:.1%} (standard deviation {np.std(tuned_accuracies):.1%}) "
    text += f"on {Path(path).name}. Word counts alone give {values['word counts']:.1%}."
    return Finding(text, "not comparable", values)
