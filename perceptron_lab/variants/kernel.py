"""The kernel perceptron: the dual form, whose decision boundary can be curved.  [B 4.3]"""

import math
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from ..edits import is_edited
from ..estimator import restore_on_error
from ..perceptron import Perceptron, check_choice, check_numbers, check_range, check_X
from ..rounding import get_precision, measure_features

MAX_KERNEL_ROWS = 10_000  # their Gram matrix takes 800 MB


@dataclass(eq=False, repr=False)
class KernelPerceptron(Perceptron):
    """The dual form: z is b plus the sum of alpha * y * K(sample, x) over the samples.  [B 4.3]

    Parameters
    ----------
    learning_rate : float
        eta, the size of an update.
    max_iter : int
        The maximum number of epochs (passes over the samples).
    kernel : {"rbf", "polynomial", "linear"}
        K(u, v) is exp(-gamma |u - v|²), (u . v + 1)**degree, or u . v.
    degree : int
        The degree of the polynomial kernel.
    gamma : float or None
        A larger gamma makes the rbf kernel narrower. None means 1 over the total variance of X.
    margin : float or None
        A sample is a mistake when y * z <= margin. The default, 0, is that of Li Hang's book.
    fit_bias, order, tie, decay, random_state
        As in `Perceptron`: see help(perceptron.Perceptron).

    Attributes
    ----------
    alpha : ndarray
        For each training sample, eta times the number of mistakes on it.
    w, b : ndarray, float
        alpha * y, and the bias. With the linear kernel, `coef_` has the weights of the features.
    classes_, errors_, converged_
        The labels, the mistakes in each epoch, and whether every training sample is correct.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]
    >>> KernelPerceptron().fit(X, y).predict(X).tolist()
    [-1, 1, 1, -1]
    """

    learning_rate: float = 1.0
    _: KW_ONLY
    init_scale: float = field(default=0.0, init=False)
    margin: float | None = 0.0
    kernel: str = "rbf"
    degree: int = 2
    gamma: float | None = None

    linear = False  # whether it was trained with the linear kernel

    def learn(self, X: np.ndarray, y: np.ndarray, epochs: int) -> Iterator[int]:
        """The same loop, but a score comes from the Gram matrix, and x is a `DualRow`.

        X, y and `epochs` are as in `Perceptron.learn`.

        >>> next(KernelPerceptron().steps([[5], [7]], [-1, 1]))  # only the weight of X[0] changes
        Step(epoch=0, row=0, w=array([-1.,  0.]), b=-1.0)
        """
        gram, sample_count = self.kernel_(X, X), len(y)
        self.permutation_ = np.arange(sample_count)
        uses_gram = not is_edited(self, "scores")
        error_counts = self._iter_error_counts(gram, y)
        if self.order == "random_mistake":
            self.error_counts_.append(next(error_counts))
        for epoch in range(epochs):
            self.errors_.append(0)
            if self.order != "fixed":
                self.permutation_ = self.get_random_state().permutation(sample_count)
            for row in self.permutation_.tolist():
                if uses_gram:  # 1. score
                    z = float(gram[row].dot(self.w) + self.b)
                else:
                    z = self.scores(X[[row]]).item()
                if self.is_mistake(y.item(row), z):  # 2. compare
                    x: Any = DualRow(row, sample_count)
                    self.update(x, y.item(row), self.rate(epoch))  # 3. update
                    self.errors_[-1] += 1
                    yield row
                    if self.order == "random_mistake":
                        self.error_counts_.append(next(error_counts))
                        break
            if self.errors_[-1] == 0:
                self.converged_ = self.count_errors(X, y) == 0
                break

    def _iter_error_counts(self, gram: np.ndarray, y: np.ndarray) -> Iterator[int]:
        """Yield the current number of errors. Only the weights that changed are multiplied."""
        z, previous_w = np.zeros(len(y)), np.zeros(len(y))
        while True:
            changed = np.flatnonzero(self.w != previous_w)
            z += (self.w - previous_w)[changed] @ gram[changed]
            previous_w = self.w.copy()
            yield self.count_wrong_scores(z + self.b, y)

    def scores(self, X: np.ndarray) -> np.ndarray:
        """Return the score of each sample in X, from the training samples whose alpha is not 0.

        >>> model = KernelPerceptron(kernel="polynomial").fit([[1], [-1]], [1, -1])
        >>> model.scores(np.array([[2]])).tolist()  # (2 + 1)² - (-2 + 1)² + 0
        [8.0]
        """
        support_vectors, w = self.samples_[self.w != 0], self.w[self.w != 0]
        z, block_size = np.empty(len(X)), 500  # in blocks, to limit the memory
        for start in range(0, len(X), block_size):
            rows = slice(start, start + block_size)
            z[rows] = self.kernel_(X[rows], support_vectors) @ w
        return z + self.b

    @property
    def alpha(self) -> np.ndarray:
        """The weight of each training sample: eta times the number of mistakes on it.

        >>> model = KernelPerceptron(kernel="linear").fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
        >>> model.alpha.tolist(), model.coef_.tolist(), model.b
        ([2.0, 0.0, 5.0], [[1.0, 1.0]], -3.0)
        """
        return np.abs(self.w)

    @property
    def coef_(self: Any) -> np.ndarray:
        if not self.linear:
            raise AttributeError("Only the linear kernel has coef_.")
        return check_numbers(super().coef_ @ self.samples_, "w")

    @property
    def n_features_in_(self) -> int:
        return self.samples_.shape[1]

    def initialise_training(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        w0: ArrayLike | None = None,
        b0: ArrayLike = 0.0,
    ) -> tuple[np.ndarray, np.ndarray]:
        if w0 is not None:
            raise ValueError("w0 must be None: the dual form starts with every alpha at 0.")
        kernel = self._create_kernel(X)
        with restore_on_error(self):
            samples, y = super().initialise_training(X, y, classes, None, b0)
            self.kernel_, self.linear = kernel, self.kernel == "linear"
            self.samples_ = samples.copy()
            self.w, self.w0_ = np.zeros(len(samples)), np.zeros(len(samples))
        return samples, y

    def _create_kernel(self, X: ArrayLike) -> Kernel:
        check_choice("kernel", self.kernel, ["linear", "polynomial", "rbf"])
        check_range("degree", self.degree, 1, 1000, integer=True)
        check_range("gamma", 1 if self.gamma is None else self.gamma)
        samples = check_X(X)
        if len(samples) > MAX_KERNEL_ROWS:
            limit = f"MAX_KERNEL_ROWS is {MAX_KERNEL_ROWS:,}"
            raise ValueError(f"X has {len(samples):,} samples; {limit}. Use a subset.")
        max_squared_norm = np.sum(samples**2, axis=1).max()
        if self.kernel == "polynomial" and self.degree * math.log10(max_squared_norm + 1) > 200:
            advice = "Scale X down, or lower the degree."
            raise ValueError(f"The kernel overflows at degree={self.degree}. {advice}")
        statistics = measure_features(samples, get_precision(X))
        variance = np.sum(statistics.deviation[~statistics.is_constant] ** 2)
        return Kernel(self.kernel, self.degree, self.gamma or 1 / max(variance or 1, 1e-100))

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        raise ValueError("The dual form has one weight per sample, so it cannot learn online.")


@dataclass
class DualRow:
    """The x of an update in the dual form. Adding a multiple of it changes one sample's weight.

    Any other arithmetic raises an error, because the features of a kernel are never computed.

    Attributes
    ----------
    number : int
        The index of the sample.
    sample_count : int
        The number of training samples.

    Examples
    --------
    >>> x = DualRow(number=1, sample_count=3)
    >>> (np.ones(3) + 0.5 * x).tolist(), ["first", "second", "third"][x]
    ([1.0, 1.5, 1.0], 'second')
    """

    number: int
    sample_count: int

    def __mul__(self, step_size: float) -> np.ndarray:
        change = np.zeros(self.sample_count)
        change[self.number] = step_size
        return change

    __rmul__ = __mul__
    __array_ufunc__ = None  # so that NumPy leaves * to the method above

    def __index__(self) -> int:
        return self.number

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("In the dual form, x has no features. An update can only add step * x.")


@dataclass
class Kernel:
    """A callable that returns K(u, v) for every row u of U and every row v of V.

    >>> Kernel("polynomial", degree=2, gamma=1)(np.array([[1.0, 2.0]]), np.array([[3.0, 0.0]]))
    array([[16.]])
    """

    name: str
    degree: int
    gamma: float

    def __call__(self, U: np.ndarray, V: np.ndarray) -> np.ndarray:
        if self.name == "rbf" and len(V):
            U, V = U - V[0], V - V[0]  # the same distances, with less rounding
            # -|u - v|² = 2 u . v - u . u - v . v, which two more columns make one product.
            U = self.gamma * np.column_stack([2 * U, -np.sum(U**2, axis=1), -np.ones(len(U))])
            V = np.column_stack([V, np.ones(len(V)), np.sum(V**2, axis=1)])
        K: np.ndarray = U @ V.T  # K can be large, so the rest works in place
        if self.name == "polynomial":
            K += 1
            K **= self.degree
        if self.name == "rbf":
            np.exp(K, out=K)
        return K
