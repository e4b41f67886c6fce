"""The claims of article A. Each function takes n, the number of random seeds."""

from functools import cache
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

from .. import datasets, geometry
from ..beyond import sigmoid
from ..perceptron import Perceptron, train
from .measurement import (
    Data,
    Finding,
    compute_mean_epochs,
    fit_models,
    format_mapping,
    judge_gain,
    register_claim,
)


@cache
def generate_data(seed: int = 42) -> Data:
    """Return article A's X_with_bias and y."""
    X, y = datasets.article_blobs(seed=seed)
    return np.column_stack([X, np.ones(len(X))]), y


def fit_on_new_data(n: int, **options: Any) -> list[Perceptron]:
    """Train n models: model k on generate_data(k)."""
    models = [Perceptron(fit_bias=False, random_state=n + k, **options) for k in range(n)]
    return [model.fit(*generate_data(k)) for k, model in enumerate(models)]


@register_claim("large_rate", "A 2.2, 3.3, 5.1: a large learning rate diverges", 300)
def measure_large_rate(n: int) -> Finding:
    """{n} draws of A 4.1's data, at rates from 0.01 to 1,000,000. Then one label is flipped."""
    rates = 0.01, 0.1, 1, 100, 1e6
    models = [*fit_on_new_data(n, learning_rate=rate) for rate in rates]
    failure_count = sum(not model.converged_ for model in models)
    max_epochs = max(model.n_iter_ for model in models)
    X, y = generate_data()
    noisy_data = X, np.append(-y[0], y[1:])
    noisy_models = [*fit_models(1, noisy_data, learning_rate=r, fit_bias=False) for r in rates]
    noisy_count = sum(not model.converged_ for model in noisy_models)
    text = f"{failure_count} runs failed, and the longest took {max_epochs} epochs. "
    text += f"With one label flipped, {noisy_count} of {len(rates)} rates fail."
    values = {"failures": failure_count, "max epochs": max_epochs, "noisy failures": noisy_count}
    return Finding(text, failure_count > 0, values)


@register_claim("sigmoid_slope", "A 3.1: the sigmoid changes slowly near z = 0")
def measure_sigmoid_slope(n: int) -> Finding:
    """Its numerical slope from z = -6 to 6."""
    z = np.arange(-600, 601) / 100
    slopes = np.gradient(sigmoid(z), z)
    values = {"z": z[slopes.argmax()], "slope": slopes.max()}
    text = f"The slope is largest at z = {values['z']:g}, where it is {values['slope']:.2f}."
    return Finding(text, slopes[z == 0].item() < slopes.mean(), values)


@register_claim(
    "start_scale",
    "A 3.2: initial scales 0.001, 0.01, 0.1, 1 take over 5,000, 86, 42 epochs, and never",
    1000,
)
def measure_initial_scale(n: int) -> Finding:
    """A 4.1's data and rate 0.01, with {n} random initialisations of each scale."""
    epochs, failure_count = {}, 0
    for scale in (0.001, 0.01, 0.1, 1):
        models = fit_models(n, generate_data(), init_scale=scale, fit_bias=False)
        epochs[scale] = compute_mean_epochs(models)
        failure_count += sum(not model.converged_ for model in models)
    curves: dict[float, dict[float, float]] = {0.001: {}, 0.1: {}, 10: {}}
    for rate, curve in curves.items():
        for ratio in np.logspace(-2, 3, 11):
            options = {"learning_rate": rate, "init_scale": ratio * rate, "fit_bias": False}
            curve[ratio] = compute_mean_epochs(fit_models(1 + n // 20, generate_data(), **options))
    text = f"Mean epochs at {format_mapping(epochs)}. {failure_count} runs failed."
    holds = failure_count > 0 or epochs[0.01] > 43
    return Finding(text, holds, epochs | {"failures": failure_count}, curves)


@register_claim("pixel_scale", "A 3.3: pixel-scale data needs a smaller learning rate", 10)
def measure_pixel_scale(n: int) -> Finding:
    """A 4.1's data scaled to 0 to 255, with {n} initialisations, each trained to convergence."""
    X, y = datasets.article_blobs()
    X = 255 * (X - X.min(axis=0)) / np.ptp(X, axis=0)
    epochs = {}
    for rate in (1e-4, 0.01, 1):
        models = fit_models(n, (X, y), learning_rate=rate, max_iter=10**6)
        epochs[rate] = compute_mean_epochs(models)
    centred_epochs = compute_mean_epochs(fit_models(n, (X - X.mean(axis=0), y)))
    text = f"Mean epochs at rate {format_mapping(epochs, ',.0f')}. "
    text += f"After centring: {centred_epochs:.2f}."
    return Finding(text, epochs[1e-4] < epochs[0.01] / 2, epochs | {"centred": centred_epochs})


@register_claim("final_weights", "A 4.1, 6: the weights approach (1, 1, 0)", 1000)
def measure_final_weights(n: int) -> Finding:
    """A 4.1's data and settings, with {n} random initialisations. Only the direction of the
    weights affects a prediction. Within 30 degrees, it counts as roughly the same."""
    W = np.array([model.w for model in fit_models(n, generate_data(), fit_bias=False)])
    mean, largest = W.mean(axis=0), np.abs(W).max()
    angle = np.degrees(np.median(np.arccos(W @ [1, 1, 0] / np.linalg.norm(W, axis=1) / np.sqrt(2))))
    text = f"The mean is {mean.round(3).tolist()}. The largest weight is {largest:.3f}. "
    text += f"The median angle to (1, 1, 0) is {angle:.0f} degrees."
    values = {"w1": mean[0], "w2": mean[1], "b": mean[2], "largest": largest, "angle": angle}
    if np.abs(mean - [1, 1, 0]).max() < 0.5:
        return Finding(text, True, values)
    return Finding(
        text, "holds roughly for the direction, not the size" if angle < 30 else False, values
    )


@register_claim(
    "bad_start", "A 5.1: from (1.2, -0.8, 0.5), rate 0.1 oscillates and rate 0.01 takes 86 epochs"
)
def measure_given_initial_weights(n: int) -> Finding:
    """A 4.1's data, from those initial weights."""
    models = {}
    for rate in (0.1, 0.01):
        models[rate] = Perceptron(rate, fit_bias=False).fit(*generate_data(), w0=[1.2, -0.8, 0.5])
    epochs = {rate: model.n_iter_ for rate, model in models.items()}
    text = f"Epochs at rate {format_mapping(epochs, 'd')}."
    return Finding(text, not models[0.1].converged_, epochs)


@register_claim(
    "converged_but_wrong", "A 5.2: a converged model can still misclassify training samples", 1000
)
def measure_errors_after_convergence(n: int) -> Finding:
    """{n} draws of A 4.1's data. Also the article's own w = (0.45, 0.32, -0.1), on its data."""
    run_count = 0
    for seed, model in enumerate(fit_on_new_data(n)):
        run_count += model.errors_[-1] == 0 and model.score(*generate_data(seed)) < 1
    X, y = generate_data()
    error_count = int(np.sum(y * (X @ [0.45, 0.32, -0.1]) <= 0))
    text = f"That happened in {run_count} runs. The article's w makes {error_count} errors."
    return Finding(text, run_count + error_count > 0, {"runs": run_count, "errors": error_count})


@register_claim("shuffling", "A 5.2: shuffling finds a better boundary", 5000)
def measure_shuffling(n: int) -> Finding:
    """The mean margin over {n} draws of A 4.1's data. A gain below 10% is small, and one below
    1% does not count."""
    settings: dict[str, dict[str, Any]] = {
        "fixed": {},
        "shuffled": {"order": "shuffle"},
        "margin=0.1": {"margin": 0.1},
    }
    margins = {}
    for name, options in settings.items():
        models = enumerate(fit_on_new_data(n, **options))
        margins[name] = np.array([geometry.margin(model, *generate_data(k)) for k, model in models])
    gains = margins["shuffled"] - margins["fixed"]
    error = gains.std() / np.sqrt(n)
    means = {name: values.mean() for name, values in margins.items()}
    gain = gains.mean() / means["fixed"]
    text = f"{format_mapping(means, '.3f')}. Shuffling gains {gain:.1%}, "
    text += f"with a standard error of {error / means['fixed']:.1%}."
    return Finding(text, judge_gain(gain), means | {"standard error": error}, margins)


@register_claim("zero_start", "A 5.3: zero initial weights make every prediction the same", 1000)
def measure_zero_initial_weights(n: int) -> Finding:
    """{n} draws of A 4.1's data, from w = 0."""
    models = fit_on_new_data(n, init_scale=0)
    run_count = sum(len(set(m.predict(generate_data(k)[0]))) == 1 for k, m in enumerate(models))
    epochs = compute_mean_epochs(models)
    text = f"That happened in {run_count} runs. The mean was {epochs:.2f} epochs."
    return Finding(text, run_count > 0, {"runs": run_count, "epochs": epochs})


@register_claim("nan", "A 5.3: a NaN in the data makes every prediction the same")
def measure_nan_input(n: int) -> Finding:
    """20 epochs from zero, with no input validation, on A 4.1's data. One sample's x1 is NaN."""
    class_counts = {}
    for name, row in (("positive", 0), ("negative", -1)):
        model = Perceptron(1, init_scale=0)
        X, y = map(np.array, model.initialise_training(*datasets.article_blobs()))
        X[row, 0] = np.nan  # after the validation
        model.run_epochs(X, y, epochs=20)
        class_counts[f"NaN in a {name} sample"] = len(np.unique(model.is_positive(model.scores(X))))
    verdict = f"holds in {list(class_counts.values()).count(1)} of these 2 cases"
    text = f"Classes predicted with {format_mapping(class_counts, 'd')}."
    return Finding(text, verdict, class_counts)


@register_claim("three_features", "A 5.4: with three features, the boundary plot raises ValueError")
def measure_three_feature_plot(n: int) -> Finding:
    """A 4.3's formula for the line, on a model of three Iris features."""
    X, y = datasets.iris(columns=(0, 1, 2))
    w, b = train(X, y, eta=0.01)
    values = {"w3": w[2], "b": b}
    try:
        Figure().add_subplot().plot(X[:, 0], -(w[2] + w[0] * X[:, 0]) / w[1])
    except ValueError as error:
        return Finding(f"It raises: {error}", True, values)
    text = f"It draws a line, but takes w3 = {w[2]:.3g} as the bias, not {b:.3g}."
    return Finding(text, False, values)
