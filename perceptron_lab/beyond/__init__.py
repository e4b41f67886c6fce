"""Three models that grew out of the perceptron.  [B 5]

Each minimises a loss of m = y * z. `errors_` counts the misclassified samples in each epoch.
`converged_` still means that every training sample is classified correctly, which noisy data may
not allow. For the simplest forms, see `textbook.logistic` and `textbook.pegasos`.
"""

from .linear import LinearSVM, LogisticRegression
from .losses import sigmoid
from .mlp import MLP

__all__ = ["MLP", "LinearSVM", "LogisticRegression", "sigmoid"]
