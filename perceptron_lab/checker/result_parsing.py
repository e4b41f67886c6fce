"""Find the weights and the predictions in what a student's code returned."""

import re
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

WEIGHT_NAME = re.compile(r"(?i)_?(w|weights?|weight_vec\w*|w_vec\w*|coefs?|theta|beta)_?\d?")
BIAS_NAME = re.compile(r"(?i)_?(b|bias|intercept|offset|threshold|theta_?0)_?")
NUMBER_TYPES = (int, float, np.number)

type Key = int | str | tuple[str, str]  # a position, an attribute, or a traced scope and name
type Values = dict[Key, list[float]]


class Layout(NamedTuple):
    """Where w and b are among the values of a result."""

    keys: tuple[Key, ...] = ()
    bias_index: int | None = None  # 0 or -1. It may be the weight of a column of ones
    bias_sign: int = 1  # -1 for a threshold
    step: float = 0  # the score at which the step function changes, if it is not 0

    def list_slots(self, values: Values) -> list[tuple[Key, int]]:
        """Return the key and the index of each weight, and then of any bias."""
        slots = [(key, index) for key in self.keys for index in range(len(values.get(key, [])))]
        return slots[1:] + slots[:1] if self.bias_index == 0 else slots

    def extract_weights(self, values: Values, feature_count: int = 2) -> np.ndarray | None:
        """Return w followed by b, or None if `values` do not have this layout."""
        weights = [values[key][index] for key, index in self.list_slots(values)]
        if self.bias_index is None:
            weights.append(0)
        if len(weights) != feature_count + 1:
            return None
        return np.array([*weights[:-1], self.bias_sign * weights[-1] - self.step])


def has_parameter_name(key: object) -> bool:
    name = str(key[1] if isinstance(key, tuple) else key)
    return bool(WEIGHT_NAME.fullmatch(name) or BIAS_NAME.fullmatch(name))


def convert_to_numbers(value: object) -> list[float]:
    """Return the numbers in `value`, or none if it is not a number or a short vector."""
    try:  # this runs for every variable at every traced line, where `suppress` would be slow
        if isinstance(value, NUMBER_TYPES):
            return [float(value)]
        if isinstance(value, list) and len(value) < 5:
            value = np.array(value, dtype=float)
        if isinstance(value, np.ndarray) and value.ndim and value.size < 5:
            return np.asarray(value, dtype=float).ravel().tolist()
    except TypeError, ValueError, OverflowError:
        pass
    return []


def parse_results(results: list[Any]) -> Values:
    """Return the numbers in tuples, dicts and objects. Those with usual names come first."""
    fields: dict[Key, object] = {}
    for result in results:
        if convert_to_numbers(result):
            fields[0] = result
        elif isinstance(result, (tuple, list)):
            fields.update(enumerate(result[:9]))
        else:
            fields.update(result if isinstance(result, dict) else getattr(result, "__dict__", {}))
    keys = sorted(fields, key=lambda key: not has_parameter_name(key))
    return {key: numbers for key in keys if (numbers := convert_to_numbers(fields[key]))}


def list_layouts(values: Values) -> list[Layout]:
    """Return each layout that gives w and b for two features, the likelier ones first."""
    vectors = [key for key in values if len(values[key]) > 1]
    scalars = [key for key in values if len(values[key]) == 1]
    parameters = [key for key in scalars if isinstance(key, int) or has_parameter_name(key)]
    layouts = []
    for sign in (1, -1):
        layouts += [Layout((w, b), -1, sign) for w in vectors for b in parameters or scalars]
        for keys in [*zip(vectors), tuple(parameters[:3])]:  # one vector, or w1, w2 and b
            layouts += [Layout(keys, -1, sign), Layout(keys, 0, sign)]
    if len(vectors) == 1:
        layouts.append(Layout((vectors[0],)))
    return [layout for layout in layouts if layout.extract_weights(values) is not None]


def collect_predictions(predict: Callable[[Any], Any], X: Any) -> np.ndarray:
    """Return one prediction per sample, whether `predict` takes many samples or only one."""
    is_frame = hasattr(X, "columns")
    with suppress(Exception):
        batch = X
        if np.shape(X) == (len(X), len(X)) and not is_frame:  # there, w @ X would not fail
            batch = np.vstack([X, X[:1]]) if isinstance(X, np.ndarray) else [*X, X[0]]
        predictions = np.ravel(predict(deepcopy(batch)))
        if len(predictions) == len(batch):
            return predictions[: len(X)]
    samples = np.asarray(X) if is_frame else deepcopy(X)
    return np.array([np.asarray(predict(x)).item() for x in samples])
