"""Record where a model's weights came from: which samples, and which learning rule.

`diagnose` reads `fingerprint_`, to recognise the training set. `deploy.load` sets `training_class_`
if the weights were trained by another rule than that of the loaded class.
"""

from typing import Any

import numpy as np


def compute_checksums(X: np.ndarray) -> np.ndarray:
    """Return one number per sample, which identifies it.

    >>> compute_checksums(np.array([[0, 0, 1], [0, 0, 3]])).tolist()
    [2.0, 6.0]
    """
    return X.dot(np.sqrt(np.arange(2.0, 2 + X.shape[1])))


def record_training_set(model: Any, X: np.ndarray) -> None:
    """Record the number of samples in X, and the checksums of at most 50."""
    model.fingerprint_ = len(X), compute_checksums(X[:: 1 + len(X) // 50])
    model.training_class_ = None


def record_next_batch(model: Any, X: np.ndarray) -> None:
    """In online learning no one X is the training set, and a column of ones must be so in each."""
    model.fingerprint_ = None
    model.ones_columns_ = [j for j in model.ones_columns_ if (X[:, j] == 1).all()]


def get_training_class(model: object) -> str | None:
    return getattr(model, "training_class_", None)


def check_resumable(model: object) -> None:
    """Raise ValueError if `partial_fit` would continue with another learning rule."""
    if training_class := get_training_class(model):
        raise ValueError(
            f"This model was trained as {training_class}, and its file does not hold "
            "that rule. To train on from its weights, call fit(X, y, w0=model.w, b0=model.b, "
            "classes=model.classes_) on the model that you choose."
        )
