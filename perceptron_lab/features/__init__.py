"""Transform your data into features that a linear model can use.  [B 3.2, 4.3, 6.2, 6.3]

Each transform learns from the training set in `fit`, and then `transform` applies that to any
samples. Do not fit on the test set: that is data leakage.
"""

from .base import Transform
from .categorical import OneHot
from .numeric import PCA, Crosses, Standardiser
from .text import BagOfWords, group_duplicates

__all__ = [
    "PCA",
    "BagOfWords",
    "Crosses",
    "OneHot",
    "Standardiser",
    "Transform",
    "group_duplicates",
]
