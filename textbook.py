"""The perceptron's relatives, each as a book prints it.  [B 3.2, 4.3, 5.2]

Read them beside `perceptron.train`: most are the same loop with another update. To use one
elsewhere, copy it with the imports and `validate_data`.

The initial weights are zero. Labels are +1 and -1, and a sample is a mistake if y * z <= 0.
`eta` is the learning rate, and `max_iter` the maximum number of epochs. Standardise X first.

The last function, `print_steps`, prints the table of an exercise. It needs only the imports.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np


def validate_data(
    X: np.typing.ArrayLike, y: np.typing.ArrayLike, expected_labels: "Sequence[int]" = (-1, 1)
) -> tuple[np.ndarray, np.ndarray]:
    """Return X and y as arrays. Reject input that would silently give a wrong result.  [A 5.3]

    >>> validate_data([[1], [2]], [-1, 1])[0].tolist()
    [[1.0], [2.0]]
    >>> validate_data([[1], [2]], [1, 1])
    Traceback (most recent call last):
    ValueError: y has one class, 1; expected samples of at least two classes.
    """
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if X.ndim != 2 or y.shape != (len(X),):
        raise ValueError(f"X has shape {X.shape} and y {y.shape}; expected (n, d) and (n,).")
    if not np.isfinite(X).all():
        raise ValueError("X contains NaN or infinity. Drop those samples, or fill them in.")
    labels = np.unique(y).tolist()
    if len(labels) == 1:
        raise ValueError(f"y has one class, {labels[0]}; expected samples of at least two classes.")
    if labels == [0, 1] and list(expected_labels) == [-1, 1]:
        raise ValueError("y has the labels [0, 1]; expected -1 and +1. Pass np.where(y, 1, -1).")
    if labels != list(expected_labels):
        raise ValueError(f"y has the labels {labels[:10]}; expected {list(expected_labels)[:10]}.")
    return X, y


def batch(
    X: np.typing.ArrayLike, y: np.typing.ArrayLike, eta: float = 1.0, max_iter: int = 1000
) -> tuple[np.ndarray, float]:
    """Return w, b. Unlike `train`, it scores all samples first, then updates once.  [B 3.2]

    >>> batch([[2], [-1]], [1, -1])  # both samples are mistakes: w = 2 + 1, and b = 1 - 1
    (array([3.]), 0.0)
    """
    X, y = validate_data(X, y)
    w, b = np.zeros(X.shape[1]), 0.0
    for _epoch in range(max_iter):
        is_mistake = y * (X @ w + b) <= 0
        if not is_mistake.any():
            break
        w += eta * (y[is_mistake] @ X[is_mistake])
        b += eta * y[is_mistake].sum()
    return w, float(b)


def pocket(
    X: np.typing.ArrayLike,
    y: np.typing.ArrayLike,
    eta: float = 1.0,
    max_iter: int = 1000,
    seed: int = 0,
) -> tuple[np.ndarray, float]:
    """Return w, b. Unlike `train`, it picks random mistakes and keeps the best weights.  [B 4.3]

    Here `max_iter` is the maximum number of updates.

    >>> pocket([[-1], [-1], [-1], [1]], [-1, -1, 1, 1])  # it misclassifies only the outlier
    (array([2.]), 0.0)
    """
    X, y = validate_data(X, y)
    generator = np.random.RandomState(seed)
    w, b = np.zeros(X.shape[1]), 0.0
    best_w, best_b = w.copy(), b
    best_error_count = np.sum(y != 1)  # zero weights predict +1
    for _update in range(max_iter):
        mistake_indices = np.flatnonzero(y * (X @ w + b) <= 0)
        if len(mistake_indices) == 0:
            return w, float(b)
        i = generator.permutation(mistake_indices)[0]
        w += eta * y[i] * X[i]
        b += eta * y[i]
        predictions = np.where(X @ w + b >= 0, 1, -1)
        error_count = np.sum(predictions != y)
        if error_count < best_error_count:
            best_w, best_b = w.copy(), b
            best_error_count = error_count
    return best_w, float(best_b)


def averaged(
    X: np.typing.ArrayLike, y: np.typing.ArrayLike, eta: float = 1.0, max_iter: int = 100
) -> tuple[np.ndarray, float]:
    """Return w, b. Unlike `train`, it returns the mean of the weights after each sample.  [B 4.3]

    >>> averaged([[1], [-1]], [1, -1], max_iter=2)  # w is 1, 2, 2, 2 and b is 1, 0, 0, 0
    (array([1.75]), 0.25)
    """
    X, y = validate_data(X, y)
    w, b = np.zeros(X.shape[1]), 0.0
    w_sum, b_sum = np.zeros(X.shape[1]), 0.0
    for _epoch in range(max_iter):
        for x, label in zip(X, y):
            if label * (w @ x + b) <= 0:
                w += eta * label * x
                b += eta * label
            w_sum += w
            b_sum += b
    visit_count = max_iter * len(X)
    return w_sum / visit_count, float(b_sum / visit_count)


def voted(
    X: np.typing.ArrayLike, y: np.typing.ArrayLike, eta: float = 1.0, max_iter: int = 100
) -> list[tuple[np.ndarray, float, int]]:
    """Return every (w, b, count). Unlike `train`, it keeps all its weights, to vote.  [B 4.3]

    `count` is 1 for the sample that made those weights, plus 1 for each sample that they then
    classified correctly. To predict, take the sign of
    sum(count * np.sign(w @ x + b) for w, b, count in voters).

    >>> voted([[1], [-1]], [1, -1], max_iter=2)
    [(array([1.]), 1.0, 1), (array([2.]), 0.0, 3)]
    """
    X, y = validate_data(X, y)
    w, b, count = np.zeros(X.shape[1]), 0.0, 0
    voters = []
    for _epoch in range(max_iter):
        for x, label in zip(X, y):
            if label * (w @ x + b) <= 0:
                if count > 0:
                    voters.append((w.copy(), float(b), count))
                w += eta * label * x
                b += eta * label
                count = 0
            count += 1
    voters.append((w, float(b), count))
    return voters


def dual(
    X: np.typing.ArrayLike,
    y: np.typing.ArrayLike,
    eta: float = 1.0,
    max_iter: int = 1000,
    kernel: "Callable[[np.ndarray, np.ndarray], float]" = np.dot,
) -> tuple[np.ndarray, float]:
    """Return alpha, b. Unlike `train`, it has no w, but one weight per sample.  [B 4.3]

    alpha is eta times the number of mistakes on each sample. `kernel` is any function of two
    samples. With np.dot, w is the sum of alpha * y * x.

    >>> dual([[3, 3], [4, 3], [1, 1]], [1, 1, -1])  # Li Hang's example 2.2
    (array([2., 0., 5.]), -3.0)
    """
    X, y = validate_data(X, y)
    if kernel is np.dot:
        gram = X @ X.T
    else:
        gram = np.empty((len(X), len(X)))
        for i in range(len(X)):
            gram[i] = [kernel(X[i], x) for x in X]

    alpha, b = np.zeros(len(X)), 0.0
    for _epoch in range(max_iter):
        mistake_count = 0
        for i in range(len(X)):
            if y[i] * ((alpha * y) @ gram[i] + b) <= 0:
                alpha[i] += eta
                b += eta * y[i]
                mistake_count += 1
        if mistake_count == 0:
            break
    return alpha, float(b)


def multiclass(
    X: np.typing.ArrayLike, y: np.typing.ArrayLike, eta: float = 1.0, max_iter: int = 1000
) -> tuple[np.ndarray, np.ndarray]:
    """Return W, b. Unlike `train`, it has a row of W for each label from 0 to K - 1.

    The first highest score wins.

    >>> W, b = multiclass([[1, 0], [0, 1], [-1, -1]], [0, 1, 2], max_iter=1)
    >>> W.tolist(), b.tolist()
    ([[1.0, 0.0], [0.0, 1.0], [-1.0, -1.0]], [-2.0, 1.0, 1.0])
    """
    class_count = len(np.unique(y))
    X, y = validate_data(X, y, expected_labels=range(class_count))
    W, b = np.zeros((class_count, X.shape[1])), np.zeros(class_count)
    for _epoch in range(max_iter):
        mistake_count = 0
        for x, label in zip(X, y.astype(int)):
            prediction = np.argmax(W @ x + b)
            if prediction != label:
                W[label] += eta * x
                b[label] += eta
                W[prediction] -= eta * x
                b[prediction] -= eta
                mistake_count += 1
        if mistake_count == 0:
            break
    return W, b


def adaline(
    X: np.typing.ArrayLike, y: np.typing.ArrayLike, eta: float | None = None, max_iter: int = 100
) -> tuple[np.ndarray, float]:
    """Return w, b. Unlike `train`, it updates on every sample, by the error y - z.  [B 5.2]

    Here a large eta does diverge. The default is small enough for the sample of largest norm.

    >>> adaline([[1], [-1]], [1, -1], eta=0.25, max_iter=1)  # both errors have size 1
    (array([0.5]), 0.0)
    """
    X, y = validate_data(X, y)
    if eta is None:
        eta = 0.1 / (np.max(np.sum(X**2, axis=1)) + 1)
    w, b = np.zeros(X.shape[1]), 0.0
    for _epoch in range(max_iter):
        for x, label in zip(X, y):
            error = label - (w @ x + b)
            w += eta * error * x
            b += eta * error
    return w, float(b)


def logistic(
    X: np.typing.ArrayLike, y: np.typing.ArrayLike, eta: float = 0.01, max_iter: int = 100
) -> tuple[np.ndarray, float]:
    """Return w, b. Unlike `train`, it updates on every sample, by the loss's gradient.  [B 5.2]

    >>> logistic([[1], [-1]], [1, -1], eta=1, max_iter=1)  # both scores are 0, so p_error is 0.5
    (array([1.]), 0.0)
    """
    X, y = validate_data(X, y)
    w, b = np.zeros(X.shape[1]), 0.0
    for _epoch in range(max_iter):
        for x, label in zip(X, y):
            z = w @ x + b
            p_error = 0.5 - 0.5 * np.tanh(label * z / 2)  # 1 / (1 + exp(y * z)), without overflow
            w += eta * p_error * label * x
            b += eta * p_error * label
    return w, float(b)


def pegasos(
    X: np.typing.ArrayLike,
    y: np.typing.ArrayLike,
    penalty: float = 0.01,
    max_iter: int = 100,
    seed: int = 0,
) -> tuple[np.ndarray, float]:
    """Return w, b of an SVM. Unlike `train`, it updates if y * z < 1, and shrinks w.  [B 5.2]

    Each step picks a sample at random. `penalty` is the L2 coefficient, lambda. b shrinks too,
    like the weight of a column of ones.

    >>> pegasos([[1], [-1]], [1, -1], penalty=1, max_iter=1)  # X[0] at eta 1, then X[1] at 1 / 2
    (array([1.]), 0.0)
    """
    X, y = validate_data(X, y)
    generator = np.random.RandomState(seed)
    w, b = np.zeros(X.shape[1]), 0.0
    for t in range(1, max_iter * len(X) + 1):
        i = generator.randint(len(X))
        eta = 1 / (penalty * t)
        z = w @ X[i] + b
        w *= 1 - eta * penalty
        b *= 1 - eta * penalty
        if y[i] * z < 1:
            w += eta * y[i] * X[i]
            b += eta * y[i]
    return w, float(b)


def print_steps(
    X: np.typing.ArrayLike,
    y: np.typing.ArrayLike,
    w: np.typing.ArrayLike,
    b: float,
    eta: float,
    max_iter: int = 20,
) -> None:
    """Print each step of `train` from w and b, in exact fractions, as on paper.  [A 2.1]

    The labels are 0 and 1, or -1 and +1. A score of 0 predicts 1. For the rule
    eta * (y - prediction) * x with labels -1 and +1, pass twice your eta.

    >>> print_steps([[1], [3]], [1, 0], w=[-0.1], b=0.3, eta=0.1, max_iter=1)
    epoch           x   y   score  prediction            Δw     Δb         new w  new b
        1         (1)   1     0.2           1           (0)      0        (-0.1)    0.3
        1         (3)   0       0           1        (-0.3)   -0.1        (-0.4)    0.2
    Not converged at max_iter=1.
    """
    X, y, w = np.asarray(X), np.asarray(y), np.asarray(w)
    if X.shape != (y.size, w.size) or y.ndim != 1 or w.ndim != 1:
        raise ValueError(f"X, y, w have shapes {X.shape, y.shape, w.shape}; expected (n, d), n, d.")
    labels = np.unique(y).tolist()
    if labels not in ([0, 1], [-1, 1]):
        raise ValueError(f"y has the labels {labels[:10]}; expected 0 and 1, or -1 and +1.")

    def format_vector(values: np.ndarray) -> str:
        return "(" + ", ".join(f"{float(value):g}" for value in values) + ")"

    convert = np.vectorize(lambda value: Fraction(str(value)))  # so 0.1 is exactly 1/10
    X, w = convert(X), convert(w)
    bias, rate = Fraction(str(b)), Fraction(str(eta))
    line = "{:>5}  {:>10}  {:>2}  {:>6}  {:>10}  {:>12}  {:>5}  {:>12}  {:>5}"
    print(line.format("epoch", "x", "y", "score", "prediction", "Δw", "Δb", "new w", "new b"))
    for epoch in range(1, max_iter + 1):
        mistake_count = 0
        for x, label in zip(X, y.tolist()):
            z = w @ x + bias  # 1. score
            prediction = 1 if z >= 0 else labels[0]
            step = Fraction(0)
            if prediction != label:  # 2. compare
                step = rate if label == 1 else -rate
                mistake_count += 1
            w, bias = w + step * x, bias + step  # 3. update
            visit = epoch, format_vector(x), int(label), f"{float(z):g}", int(prediction)
            change = format_vector(step * x), f"{float(step):g}"
            print(line.format(*visit, *change, format_vector(w), f"{float(bias):g}"))
        if mistake_count == 0:
            return
    print(f"Not converged at max_iter={max_iter}.")
