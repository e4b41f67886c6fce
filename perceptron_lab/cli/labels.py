"""Match the labels that a user types to those of a file, and map labels to classes."""

from dataclasses import replace

import numpy as np

from ..messages import escape_control_characters, format_count, format_truncated_list
from ..reader import Dataset
from ..reader.cells import normalise_word
from .arguments import UsageError
from .console import print_text

type Label = str | float


def map_labels_to_classes(
    y: np.ndarray, class_pair: list[str] | None, positive: str | None
) -> dict[Label, Label]:
    """Return the class of each label that is kept. With two classes, the negative one is first."""
    labels = np.unique(y).tolist()
    if len(y) == 1:
        raise UsageError("The file has only one row; expected samples of at least two classes.")
    if len(labels) == 1:
        raise UsageError(f"Every row has the label {labels[0]!r}. Is --label the right column?")
    if class_pair:
        labels = [_find_label(text, labels) for text in class_pair]
        if labels[0] == labels[1]:
            raise UsageError(f"--classes names {labels[0]!r} twice; expected two labels.")
    if positive is None:
        return {label: label for label in labels}
    positive_label = _find_label(positive, labels)
    other_labels = [label for label in labels if label != positive_label]
    if len(other_labels) == 1:
        return {label: label for label in [*other_labels, positive_label]}
    negative_classes: dict[Label, Label] = dict.fromkeys(other_labels, f"not {positive_label}")
    return negative_classes | {positive_label: str(positive_label)}


def relabel_dataset(
    dataset: Dataset, class_by_label: dict[Label, Label], training_y: np.ndarray
) -> Dataset:
    """Replace each label with its class, and drop the samples that have none."""
    training_labels = np.unique(training_y).tolist()
    labels, label_indices = np.unique(dataset.y, return_inverse=True)
    classes = list(dict.fromkeys(class_by_label.values()))
    class_indices = []
    for label in labels.tolist():
        if label not in training_labels:
            raise UsageError(f"The test file has the label {label!r}; the training file does not.")
        class_indices.append(
            classes.index(class_by_label[label]) if label in class_by_label else -1
        )
    sample_classes = np.array(class_indices)[label_indices]
    is_kept = sample_classes >= 0
    if not is_kept.all():
        print_text(f"Left out {format_count(int(np.sum(~is_kept)), 'sample')} of other classes.")
        dataset = replace(dataset, X=dataset.X[is_kept])
    return replace(dataset, y=np.array(classes)[sample_classes[is_kept]])


def _find_label(text: str, labels: list[Label]) -> Label:
    """Return the label that `text` spells: exactly, or else as "Cat" spells cat and "1.0" 1."""
    if text in labels:
        return text
    matches = [label for label in labels if _normalise_label(label) == _normalise_label(text)]
    if len(matches) != 1:
        expected = format_truncated_list([repr(label) for label in labels])
        raise UsageError(f"No row has the label {text!r}; expected one of {expected}.")
    return matches[0]


def _normalise_label(label: Label) -> Label:
    try:
        return float(label)
    except ValueError:  # a printed command has its control characters escaped
        return normalise_word(escape_control_characters(str(label))).casefold()
