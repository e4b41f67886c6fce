"""The linear SVM and logistic regression: one model, with two losses.  [B 5.2]"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..optimisation import LossTerms, iter_newton_steps, project_onto_row_space
from ..perceptron import check_range
from .losses import LossMinimiser, compute_hinge_loss, compute_logistic_loss, sigmoid

MAX_SIZE = 5000  # of the samples or the features, whichever are fewer: the Hessian is its square
WIDTH_RATIO = 0.1**0.5
HINGE_WIDTHS = WIDTH_RATIO ** np.arange(11)  # of the hinge's rounded corner: from 1 down to 1e-5


@dataclass(eq=False, repr=False)
class RegularisedLinearModel(LossMinimiser):
    """Minimise |w|² / 2 + C * sum(loss(y * z)). A smaller C is more L2 regularisation.  [B 4.3]"""

    C: float = 1.0
    max_iter: int = 1000

    def compute_loss(self, m: np.ndarray) -> LossTerms:
        raise NotImplementedError

    def iter_solver_steps(
        self, A: np.ndarray, penalty: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield v = (w, b) and m = A @ v after each step."""
        return iter_newton_steps(A, self.compute_loss, penalty, np.zeros(A.shape[1]))

    def check_options(self, X: np.ndarray) -> None:
        check_range("C", self.C)
        if min(X.shape) > MAX_SIZE:
            limit = f"MAX_SIZE is {MAX_SIZE:,} for the smaller dimension"
            raise ValueError(f"X has shape {X.shape}; {limit}.")

    def minimise_loss(
        self, X: np.ndarray, y: np.ndarray, precision: np.ndarray
    ) -> Iterator[np.ndarray]:
        self.w0_, self.b0_ = np.zeros(X.shape[1]), 0.0
        centre = np.median(X[:: 1 + len(X) // 100], axis=0)  # centred samples have less rounding
        samples, basis = X - centre, None
        if X.shape[1] > len(X):  # w is a combination of the samples, so use fewer coordinates
            samples, basis = project_onto_row_space(samples)
        A = np.column_stack([samples, np.ones(len(X))])  # v is (w, b), and A @ v is y * z
        A *= y[:, None]
        penalty = np.append(np.ones(samples.shape[1]) / self.C, 0)  # b has no penalty
        for v, m in self.iter_solver_steps(A, penalty):
            self.w = v[:-1] if basis is None else basis @ v[:-1]
            self.b = float(v[-1] - self.w @ centre)
            yield m


class LinearSVM(RegularisedLinearModel):
    """The support vector machine: minimise |w|² / 2 + C * sum(max(0, 1 - y * z)).  [B 5.2]

    Parameters
    ----------
    C : float
        The cost of a sample inside the margin. A smaller C is more regularisation. On separable
        data, a large C gives the maximum margin.
    max_iter : int
        The maximum number of steps of Newton's method.

    Attributes
    ----------
    w, b : ndarray, float
        The weights and the bias.
    classes_, errors_, converged_
        The labels, the misclassified samples after each epoch, and whether none is left.

    Examples
    --------
    >>> model = LinearSVM().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])  # Li Hang's example 7.1
    >>> model.w.round(4).tolist(), round(model.b, 4)
    ([0.5, 0.5], -2.0)
    """

    compute_loss = staticmethod(compute_hinge_loss)

    def iter_solver_steps(
        self, A: np.ndarray, penalty: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Newton's method needs a smooth loss, so round the hinge's corner, less each time.

        A huge C would lose the penalty in rounding error. So C starts at a value that suits the
        scale of X, and rises only while a sample is inside the margin. After that, a larger C
        would give the same solution.
        """
        mean_squared_norm = np.einsum("ij,ij->", A[:, :-1], A[:, :-1]) / len(A)
        C = self.C / max(1, self.C * mean_squared_norm / 100)
        solution = start = np.zeros(A.shape[1])
        for width in HINGE_WIDTHS:
            loss = partial(self.compute_loss, width=width)
            while True:
                for v, m in iter_newton_steps(A, loss, penalty * (self.C / C), start):
                    yield v, m
                if self.C <= C or m.min() > 1 - width:
                    break
                C, start, solution = min(100 * C, self.C), v, np.zeros(len(v))
            # The solution is nearly linear in the width, so extrapolate to the next one.
            start = v + WIDTH_RATIO * (v - solution) if solution.any() else v
            solution = v


class LogisticRegression(RegularisedLinearModel):
    """A linear classifier whose score is the log-odds, so it also gives probabilities.  [B 5.2]

    Parameters
    ----------
    C : float
        It minimises |w|² / 2 + C * sum(log(1 + exp(-y * z))). A smaller C is more regularisation.
    max_iter : int
        The maximum number of steps of Newton's method.

    Attributes
    ----------
    w, b : ndarray, float
        The weights and the bias.
    classes_, errors_, converged_
        The labels, the misclassified samples after each epoch, and whether none is left.

    Examples
    --------
    >>> model = LogisticRegression().fit([[-1], [1]], ["no", "yes"])
    >>> model.predict([[-3], [3]]).tolist()
    ['no', 'yes']
    """

    compute_loss = staticmethod(compute_logistic_loss)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the probability of being (negative, positive), for each sample in X.

        >>> model = LogisticRegression()
        >>> model.w = np.log([3])  # at x = 1, the odds are 3 to 1
        >>> model.predict_proba([[0], [1]]).round(9).tolist()
        [[0.5, 0.5], [0.25, 0.75]]
        """
        z = self.decision_function(X)
        return np.stack([sigmoid(-z), sigmoid(z)], axis=-1)
