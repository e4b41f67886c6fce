"""Five perceptrons that coursework asks for. Each changes one thing.  [B 3.2, 4.3]

    BatchPerceptron       when the samples are scored
    PocketPerceptron      which weights are returned: the best
    AveragedPerceptron    which weights are returned: the mean
    MulticlassPerceptron  the number of classes
    KernelPerceptron      how a score is computed

`textbook.py` has each of them as a plain function. Read that first.
"""

from .averaged import AveragedPerceptron
from .batch import BatchPerceptron
from .kernel import DualRow, KernelPerceptron
from .multiclass import MulticlassPerceptron
from .pocket import PocketPerceptron

__all__ = [
    "AveragedPerceptron",
    "BatchPerceptron",
    "DualRow",
    "KernelPerceptron",
    "MulticlassPerceptron",
    "PocketPerceptron",
]
