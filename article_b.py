"""The whole program of article B, 《感知机原理与Python实现：神经网络入门实践》.  [B 3, 4]

Run this file, or paste it into a notebook cell. You can also copy one class or function, together
with the two imports. `standardise` also needs the two helpers near the end.
"""

import matplotlib.pyplot as plt
import numpy as np


class Perceptron:
    """A linear classifier with the boundary w . x + b = 0. The labels are -1 and +1.  [B 3.1]"""

    def __init__(self, eta: float = 0.1, n_iter: int = 50) -> None:
        self.eta = eta
        self.n_iter = n_iter
        self.w = np.array([])  # fit sets the weights
        self.b = 0.0

    def fit(self, X: np.typing.ArrayLike, y: np.typing.ArrayLike) -> "Perceptron":
        """Update w and b on each misclassified sample, until an epoch has none.  [B 2.2, 3.1]

        >>> np.random.seed(0)  # w starts near 0, and the first sample scores just below 0
        >>> ppn = Perceptron(eta=0.5).fit([[-2], [3]], [1, -1])
        >>> ppn.w.round().tolist(), ppn.b
        ([-2.0], 1.0)
        """
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        self._validate_input(X, y)
        self.w = 0.01 * np.random.randn(X.shape[1])
        self.b = 0.0
        self.errors_ = []
        for _epoch in range(self.n_iter):
            errors = 0
            for x, label in zip(X, y):
                prediction = self.predict(x)  # 1. score
                difference = float(label - prediction)  # 2. compare: 0 if correct, else 2 or -2
                self.w += self.eta * difference * x  # 3. update
                self.b += self.eta * difference
                if difference != 0:
                    errors += 1
            self.errors_.append(errors)
            if errors == 0:
                break
        return self

    def predict(self, X: np.typing.ArrayLike) -> np.ndarray:
        """Return the label of each sample in X, or of a single sample.  [B 2.1]

        >>> ppn = Perceptron()
        >>> ppn.w, ppn.b = np.array([1, 1]), -3
        >>> ppn.predict([2, 2]).tolist(), ppn.predict([[2, 2], [0, 1]]).tolist()
        (1, [1, -1])
        """
        # The article calls this method, but does not print it. It must return -1, as y does, not 0.
        self._validate_input(X)
        z = np.dot(X, self.w) + self.b
        return np.where(z >= 0, 1, -1)

    def _validate_input(self, X: np.typing.ArrayLike, y: np.ndarray | None = None) -> None:
        """Reject input that would silently give a wrong result. `predict` has no y."""
        if y is None:
            if len(self.w) == 0:
                raise ValueError("This model is not fitted. Call fit(X, y) first.")
            if np.shape(X)[-1:] != (len(self.w),):
                raise ValueError(f"X has shape {np.shape(X)}; expected {len(self.w)} features.")
            if not np.isfinite(np.dot(X, self.w) + self.b).all():
                raise ValueError("A score is NaN or infinite. Look for such values in X and w.")
            return
        X = np.asarray(X)
        if X.ndim != 2 or y.shape != (len(X),):
            raise ValueError(f"X has shape {X.shape} and y {y.shape}; expected (n, d) and (n,).")
        if not np.isfinite(X).all():
            raise ValueError("X contains NaN or infinity. Drop those samples, or fill them in.")
        labels = np.unique(y).tolist()
        if len(labels) == 1:
            raise ValueError(f"y has one class, {labels[0]}; expected samples of both classes.")
        if labels != [-1, 1]:
            advice = "For 0 and 1, pass np.where(y, 1, -1)."
            raise ValueError(f"y has the labels {labels[:10]}; expected -1 and +1. {advice}")


def standardise(X: np.typing.ArrayLike, X_train: np.typing.ArrayLike) -> np.ndarray:
    """Return X, centred and scaled with each feature's mean and deviation in X_train.  [B 3.2]

    >>> standardise([[10], [40]], X_train=[[10], [30]]).tolist()  # the mean is 20, the deviation 10
    [[-1.0], [2.0]]
    """
    _check_same_features(X, X_train)
    is_constant = _find_constant_features(X_train)
    X_train = np.asarray(X_train, dtype=float)
    mean = X_train.mean(axis=0)
    deviation = np.where(is_constant, 1, X_train.std(axis=0))  # never divide by 0
    return (X - mean) / deviation


def load_iris() -> tuple[np.ndarray, np.ndarray]:
    """Return the sepal and petal lengths of 100 flowers. Setosa is +1, versicolor -1.  [B 4.1]

    The lengths are in cm. Edgar Anderson measured them, and R. A. Fisher published them in 1936.

    >>> X, y = load_iris()
    >>> X.shape, X[0].tolist(), y[0].item()
    ((100, 2), [5.1, 1.4], 1)
    """
    sepal_lengths = [
        5.1, 4.9, 4.7, 4.6, 5.0, 5.4, 4.6, 5.0, 4.4, 4.9, 5.4, 4.8, 4.8, 4.3, 5.8, 5.7, 5.4,
        5.1, 5.7, 5.1, 5.4, 5.1, 4.6, 5.1, 4.8, 5.0, 5.0, 5.2, 5.2, 4.7, 4.8, 5.4, 5.2, 5.5,
        4.9, 5.0, 5.5, 4.9, 4.4, 5.1, 5.0, 4.5, 4.4, 5.0, 5.1, 4.8, 5.1, 4.6, 5.3, 5.0, 7.0,
        6.4, 6.9, 5.5, 6.5, 5.7, 6.3, 4.9, 6.6, 5.2, 5.0, 5.9, 6.0, 6.1, 5.6, 6.7, 5.6, 5.8,
        6.2, 5.6, 5.9, 6.1, 6.3, 6.1, 6.4, 6.6, 6.8, 6.7, 6.0, 5.7, 5.5, 5.5, 5.8, 6.0, 5.4,
        6.0, 6.7, 6.3, 5.6, 5.5, 5.5, 6.1, 5.8, 5.0, 5.6, 5.7, 5.7, 6.2, 5.1, 5.7,
    ]  # fmt: skip
    petal_lengths = [
        1.4, 1.4, 1.3, 1.5, 1.4, 1.7, 1.4, 1.5, 1.4, 1.5, 1.5, 1.6, 1.4, 1.1, 1.2, 1.5, 1.3,
        1.4, 1.7, 1.5, 1.7, 1.5, 1.0, 1.7, 1.9, 1.6, 1.6, 1.5, 1.4, 1.6, 1.6, 1.5, 1.5, 1.4,
        1.5, 1.2, 1.3, 1.4, 1.3, 1.5, 1.3, 1.3, 1.3, 1.6, 1.9, 1.4, 1.6, 1.4, 1.5, 1.4, 4.7,
        4.5, 4.9, 4.0, 4.6, 4.5, 4.7, 3.3, 4.6, 3.9, 3.5, 4.2, 4.0, 4.7, 3.6, 4.4, 4.5, 4.1,
        4.5, 3.9, 4.8, 4.0, 4.9, 4.7, 4.3, 4.4, 4.8, 5.0, 4.5, 3.5, 3.8, 3.7, 3.9, 5.1, 4.5,
        4.5, 4.7, 4.4, 4.1, 4.0, 4.4, 4.6, 4.0, 3.3, 4.2, 4.2, 4.2, 4.3, 3.0, 4.1,
    ]  # fmt: skip
    X = np.column_stack([sepal_lengths, petal_lengths])
    y = np.array([1] * 50 + [-1] * 50)
    return X, y


def plot_decision_regions(
    X: np.typing.ArrayLike, y: np.typing.ArrayLike, ppn: "Perceptron"
) -> None:
    """Plot the samples, and colour each point of the plane by its prediction.  [B 4.2]

    >>> ppn = Perceptron()
    >>> ppn.w, ppn.b = np.array([1, 0]), -1  # the vertical line x1 = 1
    >>> plot_decision_regions([[0, 0], [2, 1]], [-1, 1], ppn)
    """
    X, y = np.asarray(X), np.asarray(y)
    if X.shape[1] != 2:
        raise ValueError(f"X has {X.shape[1]} features; this plot expects 2. Train on two columns.")
    plt.figure()
    plt.scatter(X[y == 1, 0], X[y == 1, 1], c="red", marker="o", label="y = +1")
    plt.scatter(X[y != 1, 0], X[y != 1, 1], c="blue", marker="x", label="y = -1")
    # A step of 0.02 would fill the memory if a feature is large. So fix the number of points.
    xx, yy = np.meshgrid(np.linspace(*plt.xlim(), 300), np.linspace(*plt.ylim(), 300))
    grid = np.column_stack([xx.ravel(), yy.ravel()])
    Z = ppn.predict(grid).reshape(xx.shape)
    plt.contourf(xx, yy, Z, levels=[-2, 0, 2], colors=["blue", "red"], alpha=0.15)
    plt.gca().set(title="Decision regions", xlabel="x1", ylabel="x2")
    plt.legend()
    plt.show()


# The rest guards `standardise` against unusual input. You can skip it.


def _check_same_features(X: np.typing.ArrayLike, X_train: np.typing.ArrayLike) -> None:
    if np.ndim(X_train) > 1 and np.shape(X)[-1:] != np.shape(X_train)[-1:]:
        expected = f"{np.shape(X_train)[-1]} features, as in X_train"
        raise ValueError(f"X has shape {np.shape(X)}; expected {expected}.")
    if hasattr(X, "keys") and hasattr(X_train, "columns"):  # pandas: the order must match
        names, expected_names = list(X.keys()), list(X_train.columns)
        if names != expected_names:
            raise ValueError(f"X has the columns {names}; expected, in order, {expected_names}.")


def _find_constant_features(X: np.typing.ArrayLike) -> np.ndarray:
    """Return True for each feature whose values differ only by rounding, as 0.1 + 0.2 and 0.3."""
    precision = 1e-6 if np.asarray(X).dtype == np.float32 else 1e-14
    X = np.asarray(X, dtype=float)
    return np.ptp(X, axis=0) <= precision * np.abs(X.mean(axis=0))


if __name__ == "__main__":
    np.random.seed(0)
    X, y = load_iris()

    ppn = Perceptron(eta=0.1, n_iter=50)
    ppn.fit(X, y)
    print("Mistakes in each epoch:", ppn.errors_, "w:", ppn.w, "b:", round(ppn.b, 6))

    # Train on 70 standardised samples, and test on the other 30.  [B 3.2, 4.3]
    indices = np.random.permutation(len(X))
    train_indices, test_indices = indices[:70], indices[70:]
    X_std = standardise(X, X_train=X[train_indices])
    model = Perceptron(eta=0.1, n_iter=50).fit(X_std[train_indices], y[train_indices])
    accuracy = np.mean(model.predict(X_std[test_indices]) == y[test_indices])
    print(f"Accuracy on 30 test samples: {accuracy:.0%}")

    plot_decision_regions(X, y, ppn)
