"""The multiclass perceptron: one weight vector per class."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..blocks import MAX_BLOCK_SCORES
from ..perceptron import (
    Mask,
    Numbers,
    Perceptron,
    check_known_labels,
    check_labels,
    check_numbers,
)

MAX_CLASSES = 1000


@dataclass(eq=False, repr=False)
class MulticlassPerceptron(Perceptron):
    """One row of w, and one b, for each class. The first highest score wins.

    A mistake adds x to the weights of the true class, and subtracts it from the predicted class.

    Parameters
    ----------
    learning_rate : float
        eta, the size of an update.
    max_iter : int
        The maximum number of epochs (passes over the samples).
    init_scale, fit_bias, order, decay, random_state
        As in `Perceptron`: see help(perceptron.Perceptron).

    Attributes
    ----------
    w, b : ndarray
        One row of weights, and one bias, for each label in `classes_`.
    classes_, errors_, converged_
        The labels, the mistakes in each epoch, and whether every training sample is correct.

    Examples
    --------
    >>> X, y = [[1, 0], [0, 1], [-1, -1]], ["east", "north", "south-west"]
    >>> model = MulticlassPerceptron(learning_rate=1, init_scale=0).fit(X, y)
    >>> model.w.tolist(), model.predict([[0, 9]]).tolist()
    ([[2.0, 0.0], [-1.0, 1.0], [-1.0, -1.0]], ['north'])
    """

    margin: float | None = field(default=None, init=False)  # these two apply to two classes only
    tie: str = field(default="positive", init=False)

    def scores(self, X: np.ndarray) -> np.ndarray:
        """Step 1: return one score per class, for each sample in X.

        >>> model = MulticlassPerceptron()
        >>> model.w, model.b = np.array([[1, 0], [0, 1], [-1, -1]]), np.array([0, 0, 9])
        >>> model.scores(np.array([2, 3])).tolist()
        [2, 3, 4]
        """
        return X.dot(self.w.T) + self.b

    def is_mistake(self, y: Numbers, z: Any) -> Mask:
        """Step 2: here y is the index of the true class, and the array z has one score per class.

        >>> bool(MulticlassPerceptron().is_mistake(y=1, z=np.array([2, 3, 4])))
        True
        """
        return z.argmax(axis=-1) != y

    def update(self, x: np.ndarray, y: Any, eta: float) -> None:
        """Step 3: move the class of index y towards x, and the best other class away from x.

        eta is the learning rate.

        >>> model = MulticlassPerceptron()
        >>> model.w, model.b = np.array([[0.0], [1.0], [2.0]]), np.zeros(3)
        >>> model.update(np.array([3.0]), y=0, eta=1)
        >>> model.w.tolist(), model.b.tolist()
        ([[3.0], [1.0], [-1.0]], [1.0, 0.0, -1.0])
        """
        z = self.scores(x)
        z[y] = -math.inf
        best_other = z.argmax()  # after a mistake, this is the predicted class
        change = eta * x
        self.w[y] += change
        self.w[best_other] -= change
        if self.fit_bias:
            self.b[y] += eta  # type: ignore[index]
            self.b[best_other] -= eta  # type: ignore[index]

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the class with the highest score, for each sample in X.

        >>> model = MulticlassPerceptron()
        >>> model.w, model.classes_ = np.eye(3), np.array(["a", "b", "c"])
        >>> model.predict([[1, 5, 2], [4, 0, 4]]).tolist()
        ['b', 'a']
        """
        samples = self.check_prediction_input(X)
        class_indices = []
        for block in self._iter_blocks(np.atleast_2d(samples)):
            class_indices.append(self.compute_finite_scores(block).argmax(axis=1))
        labels = self.check_classes().take(np.concatenate(class_indices))
        return labels[0] if samples.ndim == 1 else labels

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Validate X, and return its scores. Two classes get one score, as scikit-learn expects.

        >>> model = MulticlassPerceptron()
        >>> model.w = np.eye(2)
        >>> model.decision_function([[1, 5]]).tolist()  # the second class leads by 5 - 1
        [4.0]
        """
        z = super().decision_function(X)
        return z[..., 1] - z[..., 0] if len(self.w) == 2 else z

    # The rest of this class is speed and input validation.

    convert_score = staticmethod(np.asarray)

    def _iter_blocks(self, X: np.ndarray) -> Iterator[np.ndarray]:
        """Yield X in blocks, because the scores of all samples may not fit in memory."""
        block_size = 1 + MAX_BLOCK_SCORES // len(self.w)
        for start in range(0, len(X), block_size):
            yield X[start : start + block_size]

    def count_errors(self, X: np.ndarray, y: np.ndarray) -> int:
        class_indices = [self.scores(block).argmax(axis=1) for block in self._iter_blocks(X)]
        return int(np.count_nonzero(np.concatenate(class_indices) != y))

    def count_wrong_scores(self, z: np.ndarray, y: np.ndarray) -> int:
        return int(np.count_nonzero(z.argmax(axis=1) != y))

    def encode_labels(
        self, y: ArrayLike, sample_count: int, classes: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the class index of each sample, and the classes."""
        unique_labels, label_indices = np.unique(check_labels(y, sample_count), return_inverse=True)
        if classes is None:
            has_fractions = unique_labels.dtype.kind == "f" and (unique_labels % 1).any()
            if has_fractions and len(unique_labels) > max(sample_count / 2, 3):
                raise ValueError(
                    f"y has {len(unique_labels):,} different values, with fractions, so it looks "
                    "continuous. Bin it into classes, or pass classes=[...]."
                )
            classes = unique_labels
        classes = check_labels(classes, name="classes").copy()
        if len(classes) > MAX_CLASSES:
            raise ValueError(f"There are {len(classes):,} classes; MAX_CLASSES is {MAX_CLASSES:,}.")
        if len(classes) == 1:
            advice = "Add samples of others, or pass all as classes=[...]."
            raise ValueError(f"y has one class, {classes.item()!r}. {advice}")
        index_by_label = {label: index for index, label in enumerate(classes.tolist())}
        if len(index_by_label) < len(classes):
            raise ValueError(f"classes must be different labels, not {classes.tolist()}.")
        check_known_labels(unique_labels, classes)
        class_indices = np.array([index_by_label[label] for label in unique_labels.tolist()])
        return class_indices[label_indices], classes

    def check_initial_weights(
        self, w0: ArrayLike | None, b0: ArrayLike, feature_count: int, class_count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        w_shape = class_count, feature_count
        w = np.zeros(w_shape) if w0 is None else check_numbers(w0, "w0").copy()
        b = check_numbers(b0, "b0")
        if w.shape != w_shape:
            raise ValueError(f"w0 has shape {w.shape}; expected {w_shape}, one row per class.")
        if b.shape not in [(), (class_count,)]:
            raise ValueError(f"b0 has shape {b.shape}; expected {(class_count,)}.")
        return w, b + np.zeros(class_count)

    def check_weights(self) -> None:
        w_shape, b_shape = np.shape(self.w), np.shape(self.b)
        if len(w_shape) != 2:
            raise ValueError(f"w has shape {w_shape}; expected one row per class.")
        if b_shape not in [(), (1,), w_shape[:1]]:
            raise ValueError(f"b has shape {b_shape}; expected {w_shape[:1]}.")

    def __sklearn_tags__(self) -> object:
        tags: Any = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = True
        return tags
