"""What the models and transforms that are not perceptrons share."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from .perceptron import Classifier, Perceptron


class Estimator(Classifier):
    """A classifier with scikit-learn's conventions, which are written once, in `Perceptron`."""

    get_params = Perceptron.get_params
    set_params = Perceptron.set_params
    coef_: np.ndarray = vars(Perceptron)["coef_"]
    intercept_: np.ndarray = vars(Perceptron)["intercept_"]
    n_iter_: int = vars(Perceptron)["n_iter_"]
    n_features_in_: int = vars(Perceptron)["n_features_in_"]
    __sklearn_is_fitted__ = Perceptron.__sklearn_is_fitted__
    __sklearn_tags__ = Perceptron.__sklearn_tags__
    __repr__ = Perceptron.__repr__


@contextmanager
def restore_on_error(model: object) -> Iterator[None]:
    """Restore the attributes of `model` if the block raises an error, or is interrupted."""
    previous_state = dict(vars(model))
    try:
        yield
    except Exception, KeyboardInterrupt:
        model.__dict__ = previous_state
        raise
