"""The linear SVM and logistic regression: one model, with two losses.  [B 5.2]"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..optimisation import LossTerms, iter_newton_steps, project_onto_row_space
from ..perceptron import check_range
from .losses import LossMinimiser, compute_hinge_loss, compute_logistic_loss, sigmoid

MAX_SIZE = 5000  # of the samples or the features, whichever are fewer: the Hessian is its square


@dataclass(eq=False, repr=False)
class RegularisedLinearModel(LossMinimiser):
    """Minimise |w|² / 2 + C * sum(loss(y * z)). A smaller C is more L2 regularisation.  [B 4.3]"""

    C: float = 1.0
    max_iter: int = 1000

    def compute_loss(self, m: np.ndarray) -> LossTerms:
        raise NotImplementedError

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
        for v, m in iter_newton_steps(A, self.compute_loss, penalty, np.zeros(A.shape[1])):
            self.w = v[:-1] if basis is None else basis @ v[:-1]
            self.b = float(v[-1] - self.w @ centre)
            yield m


class LinearSVM(RegularisedLinearModel):
    """The maximum-margin classifier. C is the cost of a sample inside the margin.  [B 5.2]

    >>> model = LinearSVM(C=100).fit([[0], [1], [5]], [-1, -1, 1])
    >>> round(-model.b / model.w.item(), 2)  # halfway between the nearest samples
    3.0
    """

    compute_loss = staticmethod(compute_hinge_loss)


class LogisticRegression(RegularisedLinearModel):
    """A linear classifier whose score is the log-odds, so it also gives probabilities.  [B 5.2]

    >>> model = LogisticRegression().fit([[-1], [1]], ["no", "yes"])
    >>> model.predict([[-3], [3]]).tolist()
    ['no', 'yes']
    """

    compute_loss = staticmethod(compute_logistic_loss)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return each sample's probability of being (negative, positive).

        >>> model = LogisticRegression()
        >>> model.w = np.log([3])  # at x = 1, the odds are 3 to 1
        >>> model.predict_proba([[0], [1]]).round(9).tolist()
        [[0.5, 0.5], [0.25, 0.75]]
        """
        z = self.decision_function(X)
        return np.stack([sigmoid(-z), sigmoid(z)], axis=-1)
