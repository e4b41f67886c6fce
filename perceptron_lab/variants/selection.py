"""The base class of the pocket and averaged perceptrons."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..perceptron import Perceptron, Step


class SelectedWeightsPerceptron(Perceptron):
    """A perceptron for inseparable data, whose result is not its latest weights."""

    expects_to_converge = False

    def get_selected_weights(self) -> tuple[np.ndarray, float]:
        """Return the w and b that would be the result if training stopped now."""
        raise NotImplementedError

    def steps(self, X: ArrayLike, y: ArrayLike, **fit_options: Any) -> Iterator[Step]:
        """Yield Steps with the latest weights, while the model has the selected ones.

        Parameters
        ----------
        X, y : array-like
            The samples, one per row, and their labels.
        **fit_options
            `classes`, `w0` and `b0`, as in `fit`.

        Examples
        --------
        >>> from perceptron_lab.variants import AveragedPerceptron
        >>> model = AveragedPerceptron(1, init_scale=0, order="fixed")
        >>> next(model.steps([[1], [-1]], [1, -1])).w.tolist(), model.w.tolist()
        ([1.0], [0.5])
        """
        with self._select_weights_on_error():
            for step in super().steps(X, y, **fit_options):
                latest_weights = self.w, self.b
                self.w, self.b = self.get_selected_weights()  # in case the caller stops here
                yield step
                self.w, self.b = latest_weights

    def run_epochs(self, X: np.ndarray, y: np.ndarray, epochs: int) -> None:
        with self._select_weights_on_error():
            super().run_epochs(X, y, epochs)

    @contextmanager
    def _select_weights_on_error(self) -> Iterator[None]:
        previous_errors, previous_epoch_count = self.errors_, len(self.errors_)
        try:
            yield
        except Exception, KeyboardInterrupt:
            if self.errors_ is not previous_errors:  # `steps` began a new history
                previous_epoch_count = 0
            if len(self.errors_) > previous_epoch_count:  # invalid input changes nothing
                self.w, self.b = self.get_selected_weights()
                self.converged_ = False
            raise
