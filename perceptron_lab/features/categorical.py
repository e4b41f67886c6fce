"""One-hot encoding of categorical features.  [B 6.2]"""

import numpy as np
from numpy.typing import ArrayLike

from ..perceptron import convert_to_array
from .base import Transform, allocate_result, find_indices

type Category = str | float


class OneHot(Transform):
    """Encode each category of each feature as a 0/1 column. A new category is all zeros.  [B 6.2]

    Attributes
    ----------
    categories_ : list of lists
        The categories of each feature, in the order of their columns.

    Examples
    --------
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
    category_by_number = {_convert_to_number(category): category for category in categories}
    category_by_float32 = {_round_to_float32(key): c for key, c in category_by_number.items()}
    for value in values:
        number = _convert_to_number(value)
        # 2 and "2" are similar. So are a float64 and the float32 that it converts to.
        similar = category_by_number.get(number, category_by_float32.get(number))
        similar = category_by_number.get(_round_to_float32(number), similar)
        are_both_text = isinstance(value, str) and isinstance(similar, str)
        if isinstance(value, str) not in known_types or (similar is not None and not are_both_text):
            example = categories[0] if similar is None else similar
            raise ValueError(
                f"X has {value!r} in column {feature}, where fit had values such as {example!r}. "
                "Use the same type as in fit. np.array converts the numbers in a mixed list to "
                "text, unless you pass dtype=object."
            )


def _convert_to_number(value: Category) -> Category:
    try:
        return float(value)
    except ValueError, OverflowError:
        return value


def _round_to_float32(value: Category) -> Category:
    if isinstance(value, float) and not value.is_integer() and abs(value) < 1e38:
        return float(np.float32(value))
    return value
