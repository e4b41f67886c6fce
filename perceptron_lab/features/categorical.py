"""One-hot encoding of categorical features.  [B 6.2]"""

import numpy as np
from numpy.typing import ArrayLike

from ..perceptron import convert_to_array
from .base import Transform, allocate_result, find_indices

type Category = str | float


class OneHot(Transform):
    """Encode each category of each feature as a 0/1 column. A new category is all zeros.  [B 6.2]

    >>> encoder = OneHot().fit([["red"], ["blue"], ["red"]])
    >>> encoder.categories_, encoder.transform([["red"], ["green"]]).tolist()
    ([['blue', 'red']], [[0.0, 1.0], [0.0, 0.0]])
    """

    def validate_input(self, X: ArrayLike) -> np.ndarray:
        array = convert_to_array(X, "X")
        if array.ndim != 2:
            advice = "For one feature, use np.reshape(X, (-1, 1))."
            raise ValueError(f"X has shape {array.shape}; expected 2 dimensions. {advice}")
        # In a list that mixes types, np.asarray has converted the numbers to text.
        samples = np.asarray(X if array.dtype.kind == "U" else array, dtype=object)
        for value in set(samples.flat):
            if not isinstance(value, (str, int, float, np.generic)) or value != value:
                advice = "Replace missing values with a category, such as 'unknown'."
                raise ValueError(f"X holds {value!r}; expected text or a number. {advice}")
        return samples

    def learn(self, X: np.ndarray) -> None:
        self.categories_: list[list[Category]] = []
        for column in X.T.tolist():
            numbers_first = sorted(set(column), key=lambda value: (isinstance(value, str), value))
            self.categories_.append(numbers_first)

    def transform_samples(self, X: np.ndarray) -> np.ndarray:
        result = allocate_result((len(X), sum(map(len, self.categories_))))
        first_column = 0
        for feature, categories in enumerate(self.categories_):
            indices = find_indices(X[:, feature].tolist(), categories)
            is_known = indices >= 0
            _check_new_values(set(X[~is_known, feature]), categories, feature)
            result[is_known, first_column + indices[is_known]] = 1
            first_column += len(categories)
        return result


def _check_new_values(values: set[Category], categories: list[Category], feature: int) -> None:
    """Reject a value that is new only because its type is not the one that `fit` saw."""
    if not values:
        return
    known_types = {isinstance(category, str) for category in categories}
    category_by_key = {_get_type_free_key(category): category for category in categories}
    for value in values:
        similar = category_by_key.get(_get_type_free_key(value))
        are_both_text = isinstance(value, str) and isinstance(similar, str)
        if isinstance(value, str) not in known_types or (similar is not None and not are_both_text):
            example = categories[0] if similar is None else similar
            raise ValueError(
                f"X has {value!r} in column {feature}, where fit had values such as {example!r}. "
                "Use the same type as in fit. np.array converts the numbers in a mixed list to "
                "text, unless you pass dtype=object."
            )


def _get_type_free_key(value: Category) -> object:
    """Return one key for 2 and "2", and for 0.1 as float32 and as float64."""
    try:
        number = float(value)
    except ValueError, OverflowError:
        return value
    return number if number.is_integer() or not abs(number) < 1e38 else float(np.float32(number))
