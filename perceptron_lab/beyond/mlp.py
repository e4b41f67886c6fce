"""The multilayer perceptron, trained by backpropagation.  [B 5.1]"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..perceptron import check_choice, check_range, check_X, check_y
from ..rounding import measure_features
from .losses import LossMinimiser, compute_logistic_loss, sigmoid

BATCH_SIZE = 200
MOMENTUM = 0.9


@dataclass(eq=False, repr=False)
class MLP(LossMinimiser):
    """A multilayer perceptron: one hidden layer, and one output unit.  [B 5.1]

    h = activation(x @ W + c) and z = h @ w + b, where x is the standardised sample.

    Parameters
    ----------
    hidden : int
        The number of hidden units. Article B's 2-4-1 network has 4.
    activation : {"relu", "sigmoid"}
        The nonlinear function of the hidden layer.
    learning_rate : float
        The step size of gradient descent with momentum.
    max_iter : int
        The maximum number of epochs. Training stops sooner when the loss stops falling.
    random_state : int or None
        The seed of the initial weights and of the batches. None uses np.random.

    Attributes
    ----------
    W, c : ndarray
        The weights and the biases of the hidden layer.
    w, b : ndarray, float
        Those of the output unit.
    classes_, errors_, converged_
        The labels, the misclassified samples after each epoch, and whether none is left.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]
    >>> MLP(random_state=0).fit(X, y).predict(X).tolist()
    [-1, 1, 1, -1]
    """

    hidden: int = 16
    activation: str = "relu"
    learning_rate: float = 0.1
    max_iter: int = 1000
    random_state: int | None = None

    linear = False
    activation_ = "relu"  # the one that was used in training

    def forward(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the hidden layer h and the score z of the standardised samples x.

        >>> network = MLP()
        >>> network.W, network.c, network.w = np.array([[1, -1]]), 0, np.array([1, 1])  # z is |x|
        >>> [array.tolist() for array in network.forward(np.array([[-3]]))]
        [[[0, 3]], [3.0]]
        """
        a = x @ self.W + self.c
        h = np.maximum(a, 0) if self.activation_ == "relu" else sigmoid(a)
        return h, h @ self.w + self.b

    def backward(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """Backpropagation: return z, and the gradients of the mean logistic loss for W, c, w and b.

        x holds standardised samples, and each label in y is +1 or -1.

        >>> network = MLP()
        >>> network.W, network.c, network.w, network.b = np.array([[1]]), 0, np.array([2]), -6
        >>> z, gradients = network.backward(np.array([[3]]), np.array([1]))
        >>> [gradient.item() for gradient in gradients]  # h is 3, z is 0, and dz is -0.5
        [-3.0, -1.0, -1.5, -0.5]
        """
        h, z = self.forward(x)
        dz = -y * sigmoid(-y * z) / len(y)  # the chain rule, from the loss back to the input
        dh = dz[:, None] * self.w
        da = dh * (h > 0 if self.activation_ == "relu" else h * (1 - h))
        return z, [x.T @ da, da.sum(axis=0), dz @ h, dz.sum()]

    def minimise_loss(
        self, X: np.ndarray, y: np.ndarray, precision: np.ndarray
    ) -> Iterator[np.ndarray]:
        """Run mini-batch gradient descent with momentum, until the loss stops falling."""
        n, d = X.shape
        seed = self.random_state
        generator: Any = np.random if seed is None else np.random.RandomState(seed)
        statistics = measure_features(X, precision)
        self.mean_ = statistics.mean
        self.scale_ = np.where(statistics.is_constant, 1, statistics.deviation)
        self.activation_ = self.activation
        self.W: np.ndarray = generator.randn(d, self.hidden) * math.sqrt(2 / d)
        self.c: np.ndarray = np.zeros(self.hidden)
        self.w, self.b = generator.randn(self.hidden) / math.sqrt(self.hidden), 0.0
        self.w0_, self.b0_ = self.w, self.b

        x, z = self.standardise(X), np.zeros(n)
        velocities: list[Any] = [0.0] * 4  # of W, c, w and b
        max_stalled_epochs = 10 + 200 // (1 + n // BATCH_SIZE)  # a short epoch has few updates
        best_loss, stalled_epochs = math.inf, 0
        while best_loss > 0.01 and stalled_epochs < max_stalled_epochs:
            with np.errstate(all="ignore"):  # `steps` reports an overflow
                for rows in np.array_split(generator.permutation(n), math.ceil(n / BATCH_SIZE)):
                    z[rows], gradients = self.backward(x[rows], y[rows])
                    for k, gradient in enumerate(gradients):
                        velocities[k] = MOMENTUM * velocities[k] - self.learning_rate * gradient
                    self.W, self.c = self.W + velocities[0], self.c + velocities[1]
                    self.w, self.b = self.w + velocities[2], float(self.b + velocities[3])
                loss = compute_logistic_loss(y * z)[0].mean()
            stalled_epochs += 1
            if loss < best_loss - 1e-4:
                best_loss, stalled_epochs = loss, 0
            yield y * z

    def compute_gradients(self, X: ArrayLike, y: ArrayLike) -> list[np.ndarray]:
        """Return the gradients of the mean logistic loss on X and y, for W, c, w and b.

        >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]
        >>> network = MLP(hidden=4, random_state=0).fit(X, y)
        >>> [np.shape(gradient) for gradient in network.compute_gradients(X, y)]
        [(2, 4), (4,), (4,), ()]
        """
        y, _ = check_y(y, len(self.decision_function(X)), self.classes_)
        return self.backward(self.standardise(check_X(X)), y)[1]

    def scores(self, X: np.ndarray) -> np.ndarray:
        return self.forward(self.standardise(X))[1]

    def standardise(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) / self.scale_

    @property
    def coef_(self) -> np.ndarray:
        raise AttributeError("Only a linear model has coef_.")

    @property
    def n_features_in_(self) -> int:
        return len(self.W)

    def check_options(self, X: np.ndarray) -> None:
        check_range("hidden", self.hidden, 1, 10_000, integer=True)
        check_choice("activation", self.activation, ["relu", "sigmoid"])
        check_range("learning_rate", self.learning_rate)
        check_range("random_state", self.random_state or 0, 0, 2**32 - 1, integer=True)
