"""The whole program of article A, 《手写感知器：从零实现最简人工神经网络》.  [A 4]

Run this file, or paste it into a notebook cell. You can also copy one class or function, together
with the two imports.
"""

import matplotlib.pyplot as plt
import numpy as np


def make_data() -> tuple[np.ndarray, np.ndarray]:
    """Return X and y: two Gaussian clusters that are linearly separable.  [A 4.1]

    >>> np.random.seed(42)
    >>> X, y = make_data()
    >>> X.shape, X[0].round(2).tolist(), y[0].item()
    ((64, 2), [2.75, 2.49], 1)
    """
    positive = 2 + 1.5 * np.random.randn(2, 50).T  # 50 samples around (2, 2)
    negative = -2 + 1.5 * np.random.randn(2, 50).T
    positive = positive[positive.sum(axis=1) > 3]  # keep those with x1 + x2 > 3
    negative = negative[negative.sum(axis=1) < -3]
    X = np.vstack([positive, negative])
    y = np.array([1] * len(positive) + [-1] * len(negative))
    return X, y


class Perceptron:
    """A linear classifier. The last column of X is all ones, so w[-1] is the bias.  [A 4.2]"""

    def __init__(self, learning_rate: float = 0.01, max_iter: int = 1000) -> None:
        self.eta = learning_rate
        self.max_iter = max_iter
        self.w = np.array([])  # fit sets the weights

    def _activation(self, z: float) -> int:
        """Return the label for the score z.  [A 3.1]

        >>> Perceptron()._activation(-0.5), Perceptron()._activation(0)
        (-1, 1)
        """
        return 1 if z >= 0 else -1

    def predict(self, X: np.typing.ArrayLike) -> np.ndarray:
        """Return the label of each sample in X, or of a single sample.  [A 4.2]

        >>> perceptron = Perceptron()
        >>> perceptron.w = np.array([1, 1, -3])
        >>> perceptron.predict([[2, 2, 1], [0, 1, 1]]).tolist()  # the scores are 1 and -2
        [1, -1]
        >>> perceptron.predict([3, 3, 1]).tolist()
        1
        """
        self._validate_input(X)
        scores = np.dot(X, self.w)
        if scores.ndim == 0:  # X is a single sample
            return np.array(self._activation(scores))
        return np.array([self._activation(z) for z in scores])

    def fit(
        self, X: np.typing.ArrayLike, y: np.typing.ArrayLike, w0: list[float] | None = None
    ) -> "Perceptron":
        """Update w on each misclassified sample, until an epoch has none.  [A 4.2]

        The initial weights are small random numbers, or w0 if it is given.

        >>> Perceptron(learning_rate=1).fit([[-2, 1], [3, 1]], [1, -1], w0=[1, 0]).w.tolist()
        Converged in epoch 2.
        [-1.0, 1.0]
        """
        X, y = np.asarray(X, dtype=float), np.asarray(y)
        self._validate_input(X, y, w0)
        if w0 is None:
            self.w = 0.01 * np.random.randn(X.shape[1])
        else:
            self.w = np.array(w0, dtype=float)
        self.errors_ = []
        for epoch in range(self.max_iter):
            errors = 0
            for x, label in zip(X, y):
                z = np.dot(x, self.w)  # 1. score
                if self._activation(z) != label:  # 2. compare
                    self.w += self.eta * label * x  # 3. update
                    errors += 1
            self.errors_.append(errors)
            if errors == 0:
                print(f"Converged in epoch {epoch + 1}.")
                break
        return self

    def _validate_input(
        self, X: np.typing.ArrayLike, y: np.ndarray | None = None, w0: list[float] | None = None
    ) -> None:
        """Reject input that would silently give a wrong result. `predict` has no y.  [A 5.3]"""
        if y is None:
            if len(self.w) == 0:
                raise ValueError("This model is not fitted. Call fit(X, y) first.")
            if np.shape(X)[-1:] != (len(self.w),):
                expected = f"{len(self.w)} columns, of which the last is all ones"
                raise ValueError(f"X has shape {np.shape(X)}; expected {expected}.")
            if not np.isfinite(np.dot(X, self.w)).all():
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
        if not (X[:, -1] == 1).all():
            raise ValueError("X must end in a column of ones: np.c_[X, np.ones(len(X))].")
        if w0 is not None and (np.shape(w0) != (X.shape[1],) or not np.isfinite(w0).all()):
            raise ValueError(f"w0 is {w0}; expected {X.shape[1]} finite numbers.")


def plot_errors(perceptron: "Perceptron") -> None:
    """Plot the number of mistakes in each epoch.  [A 4.3]

    >>> perceptron = Perceptron()
    >>> perceptron.errors_ = [3, 1, 0]
    >>> plot_errors(perceptron)
    """
    epochs = range(1, len(perceptron.errors_) + 1)
    plt.figure()
    plt.plot(epochs, perceptron.errors_, "bo-", clip_on=False)
    plt.ylim(bottom=0)
    plt.locator_params(integer=True)
    plt.gca().set(title="Mistakes during training", xlabel="epoch", ylabel="mistakes")
    plt.show()


def plot_decision_boundary(
    X: np.typing.ArrayLike,
    y: np.typing.ArrayLike,
    perceptron: "Perceptron",
    title: str = "Decision boundary",
) -> None:
    """Plot the samples and the decision boundary. Here X has no column of ones.  [A 4.3]

    >>> perceptron = Perceptron()
    >>> perceptron.w = np.array([1, 0, -1])  # the vertical line x1 = 1
    >>> plot_decision_boundary([[0, 0], [2, 1]], [-1, 1], perceptron)
    """
    X, y, w = np.asarray(X), np.asarray(y), perceptron.w
    if len(w) == 0:
        raise ValueError("This model is not fitted. Call fit(X, y) first.")
    if len(w) != X.shape[1] + 1:
        expected = f"{len(w) - 1} features, and no column of ones"
        raise ValueError(f"X has {X.shape[1]} columns; expected {expected}.")
    # With a third feature, w[2] is not the bias. Fix all further features at their means.  [A 5.4]
    b = w[-1] + np.dot(X[:, 2:].mean(axis=0), w[2:-1])
    if X.shape[1] > 2:
        title += "\n2-D slice: the other features are fixed at their means"
    plt.figure()
    plt.scatter(X[y == 1, 0], X[y == 1, 1], c="red", marker="o", label="y = +1")
    plt.scatter(X[y != 1, 0], X[y != 1, 1], c="blue", marker="x", label="y = -1")
    # Solving for x2 fails on a vertical line. So score the corners, and let contour find the 0.
    x1, x2 = np.meshgrid(plt.xlim(), plt.ylim())
    plt.contour(x1, x2, w[0] * x1 + w[1] * x2 + b, levels=[0], colors="green")
    plt.plot([], [], "g-", label="score = 0")
    plt.gca().set(title=title, xlabel="x1", ylabel="x2")
    plt.legend()
    plt.show()


if __name__ == "__main__":
    np.random.seed(42)
    X, y = make_data()
    X_with_bias = np.column_stack([X, np.ones(len(X))])
    print(f"{len(X)} samples: {np.sum(y == 1)} positive and {np.sum(y == -1)} negative.")

    perceptron = Perceptron(learning_rate=0.01, max_iter=1000)
    perceptron.fit(X_with_bias, y)
    print("Mistakes in each epoch:", perceptron.errors_, "w:", perceptron.w)

    # With seed 42 the initial weights already separate the classes, so there was no update.
    print("\nAgain, from the initial weights of section 5.1:")
    perceptron.fit(X_with_bias, y, w0=[1.2, -0.8, 0.5])
    print("Mistakes in each epoch:", perceptron.errors_, "w:", perceptron.w)

    plot_errors(perceptron)
    plot_decision_boundary(X, y, perceptron)
