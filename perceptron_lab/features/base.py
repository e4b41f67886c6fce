"""The interface that all transforms share."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import repeat
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from ..estimator import restore_on_error
from ..perceptron import Classifier, check_cell_count, check_columns, check_X, get_column_names
from ..rounding import get_precision


@dataclass(eq=False)
class Transform:
    """A subclass defines `learn` and `transform_samples`, and perhaps `validate_input`.

    >>> class FromZero(Transform):
    ...     def learn(self, X):
    ...         self.minimum_ = X.min(axis=0)
    ...     def transform_samples(self, X):
    ...         return X - self.minimum_
    >>> FromZero().fit([[3], [5]]).transform([[4]]).tolist()
    [[1.0]]
    """

    uses_precision = False  # if True, `learn` can read the input's rounding error in precision_
    takes_sentences = False  # if False, X is a table, which may be sparse

    def validate_input(self, X: ArrayLike) -> np.ndarray:
        """Return X as an array, if it is valid."""
        return check_X(X)

    def learn(self, X: np.ndarray) -> None:
        """Store what `transform_samples` needs to know about the training set X."""

    def transform_samples(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn from the training set, and return the transform.

        Parameters
        ----------
        X : array-like
            The training set.
        y : ignored
            scikit-learn's Pipeline passes it.

        Examples
        --------
        >>> from perceptron_lab.features import Standardiser
        >>> Standardiser().fit([[10], [30]]).mean_.tolist()
        [20.0]
        """
        self._fit_samples(X)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Apply what was learned to X: the training set, or new samples.

        >>> from perceptron_lab.features import Standardiser
        >>> Standardiser().fit([[10], [30]]).transform([[50]]).tolist()  # (50 - 20) / 10
        [[3.0]]
        """
        if not hasattr(self, "columns_"):
            raise ValueError("This transform is not fitted. Call fit(X_train) first.")
        samples = self.validate_input(X)
        if samples.ndim == 2:  # a table, not a list of sentences
            check_columns(samples, get_column_names(X), self.n_features_in_, self.columns_)
        return self.transform_samples(samples)

    def fit_transform(self, X: ArrayLike, y: object = None) -> np.ndarray:
        """Learn from the training set X, and return it transformed. y is ignored.

        >>> from perceptron_lab.features import Standardiser
        >>> Standardiser().fit_transform([[10], [30]]).tolist()
        [[-1.0], [1.0]]
        """
        return self.transform_samples(self._fit_samples(X))

    def _fit_samples(self, X: ArrayLike) -> np.ndarray:
        samples = self.validate_input(X)
        with restore_on_error(self):
            if self.uses_precision:
                self.precision_ = get_precision(X)
            self.learn(samples)
            self.n_features_in_ = samples.shape[1] if samples.ndim == 2 else 1
            self.columns_ = get_column_names(X) if samples.ndim == 2 else None
        return samples

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the options by name, for scikit-learn's `clone`. `deep` has no effect.

        >>> from perceptron_lab.features import PCA
        >>> PCA(2).set_params(whiten=False).get_params()
        {'n_components': 2, 'whiten': False}
        """
        return asdict(self)

    set_params = Classifier.set_params

    def __sklearn_tags__(self) -> object:
        from sklearn import utils  # only scikit-learn calls this method

        is_text = self.takes_sentences
        input_tags = utils.InputTags(two_d_array=not is_text, sparse=not is_text, string=is_text)
        target_tags = utils.TargetTags(required=False)
        return utils.Tags(None, target_tags, utils.TransformerTags(), input_tags=input_tags)


def allocate_result(shape: tuple[int, int], order: Literal["C", "F"] = "C") -> np.ndarray:
    """Return a matrix of zeros, if `shape` is within the cell limit."""
    check_cell_count("The result", shape)
    return np.zeros(shape, order=order)


def find_indices(values: Iterable[object], known_values: Sequence[object]) -> np.ndarray:
    """Return the index of each value in `known_values`, or -1 if it is absent."""
    index_by_value = {value: index for index, value in enumerate(known_values)}
    return np.fromiter(map(index_by_value.get, values, repeat(-1)), int)
