"""Select the label and the features of a table. Where that would be a guess, ask."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .columns import MAX_NUMBERED_CLASSES, Column
from .errors import FileError, ReadLog
from .grid import Grid
from .options import ColumnKey, Options, list_keys

FEATURE_TYPES = ("numbers", "categories")
NEEDS_LABELS = "An accuracy needs labels. Without them, save the model, and call its predict."


@dataclass
class Selection:
    """The columns of one file that will be used."""

    grid: Grid
    label: Column
    features: list[Column]

    @cached_property
    def sentences(self) -> np.ndarray:
        """The cells of the text column, as they are written. "10" and "?" are sentences too."""
        index = self.features[0].index
        return np.array([row.cells[index] for row in self.grid.iter_rows()], dtype=object)


def match_columns(key: ColumnKey, columns: list[Column]) -> list[Column]:
    if isinstance(key, str):
        return [column for column in columns if column.name.casefold() == key.strip().casefold()]
    return [column for column in columns if key in (column.index, column.index - len(columns))]


def find_column(key: ColumnKey, columns: list[Column]) -> Column:
    matches = match_columns(key, columns)
    if len(matches) != 1:
        names = [column.name for column in columns[:40]]
        expected = f"an index from 0 to {len(columns) - 1}, or one of {names}"
        raise FileError([f"{len(matches) or 'No'} columns match {key!r}; expected {expected}."])
    return matches[0]


def select_test_columns(grid: Grid, columns: list[Column], training: Selection) -> Selection:
    """Find the training columns in a test file: by name if both have a header, else by index."""
    training_names = training.grid.names
    is_by_name = grid.has_header and training.grid.has_header and grid.names != training_names
    if not is_by_name and len(columns) != len(training_names):
        problem = f"It has {len(columns)} columns; expected {len(training_names)}."
        if len(columns) == len(training_names) - 1:
            problem += f" Does it have no label column? {NEEDS_LABELS}"
        raise FileError([problem])
    if is_by_name and not match_columns(training.label.name, columns):
        raise FileError([f"It has no label column, {training.label.name!r}. {NEEDS_LABELS}"])
    label, *features = [
        find_column(column.name if is_by_name else column.index, columns)
        for column in [training.label, *training.features]
    ]
    return Selection(grid, label, features)


def _find_one_hot_group(columns: list[Column], label: Column) -> list[Column]:
    """Return adjacent columns, among them `label`, of which exactly one is 1 in each row."""
    if not label.is_indicator():
        return []
    index, group, is_covered = columns.index(label), [label], label.values == 1
    for neighbours in (columns[:index][::-1], columns[index + 1 :]):
        for column in neighbours:
            if not column.is_indicator() or (is_covered & (column.values == 1)).any():
                break
            group.append(column)
            is_covered |= column.values == 1
    return sorted(group, key=lambda column: column.index) if is_covered.all() else []


@dataclass
class ColumnSelector:
    """Applies the user's options to the columns of a training file."""

    grid: Grid
    columns: list[Column]
    options: Options
    log: ReadLog

    def select_columns(self) -> Selection:
        options = self.options
        skipped = [find_column(key, self.columns) for key in list_keys(options.skip)]
        requested = [find_column(key, self.columns) for key in list_keys(options.features)]
        label = None if options.label is None else find_column(options.label, self.columns)
        candidates = [column for column in self.columns if column not in skipped]
        if options.features is None:
            candidates = self._remove_identifiers(candidates, label)
        if not candidates:
            raise FileError(["No column is left to train on."])
        if options.sentences or (not requested and self._detect_sentences(candidates, label)):
            return self._select_sentences(candidates, label)

        if label is None:
            others = [column for column in candidates[:-1] if column not in requested]
            label = self._choose_label(others, candidates[-1])
            if all(row.cells[len(self.columns) :] for row in self.grid.first_rows):
                fact = f"Left out column {len(self.columns)}, the last: it is empty."
                self.log.notes.append(f"{fact} So the label is {label}.")
        if options.features is None:
            features = [column for column in candidates if column is not label]
            self._ask_about_identifiers(features)
            features = self._remove_class_columns(features, label)
        else:
            features = [column for column in requested if column not in skipped]
        features = self._remove_unusable_features(features)
        if not features or label in features:
            names = self.grid.names[:40]
            self.log.add_problem(
                f"Select at least one feature, other than the label, from {names}."
            )
        return Selection(self.grid, label, features)

    def _get_key(self, column: Column) -> ColumnKey:
        """Return the name of `column` if that is unique and easy to type, or else its index."""
        is_unique = len(match_columns(column.name, self.columns)) == 1
        is_easy_to_type = column.name.isidentifier() and column.name.isascii()
        return column.name if is_unique and is_easy_to_type else column.index

    def _ask_to_skip(self, columns: list[Column], problem: str) -> None:
        skipped_keys = self.log.options.get("skip", list_keys(self.options.skip))
        self.log.add_problem(problem, skip=[*skipped_keys, *map(self._get_key, columns)])

    def _remove_identifiers(self, columns: list[Column], label: Column | None) -> list[Column]:
        """A row number separates sorted data perfectly, and says nothing about a new sample."""
        remaining = []
        for column in columns:
            is_unnamed = re.fullmatch(r"(column |unnamed: )\d+|", column.name.casefold())
            may_be_label = label is None and column is columns[-1] and column.has_class_values()
            if column is label:
                remaining.append(column)
            elif is_unnamed and column.is_missing.all():
                self.log.notes.append(f"Left out {column}: it is empty.")
            elif column.is_identifier() and not may_be_label:
                values = f"{column.distinct_count:,} distinct values in {column.row_count:,} rows"
                reason = f"it has the name of an identifier, and {values}"
                self.log.notes.append(f"Left out {column}: {reason}.")
            else:
                remaining.append(column)
        return remaining

    def _ask_about_identifiers(self, features: list[Column]) -> None:
        """Ask where only the name or only the values suggest one. Any `skip` is an answer.

        The proposed answer skips the column: to keep an identifier would give a false accuracy.
        """
        question = "Is it a feature? If not, skip it. If so, pass the skip option with no column."
        for column in features if len(features) > 1 else []:
            is_named = column.content_type == "numbers" and column.has_identifier_name()
            if is_named and (column.distinct_count > MAX_NUMBERED_CLASSES or not column.name):
                fact = f"The name of {column} suggests an identifier, but its values do not."
            elif column.is_counter():
                fact = f"The numbers in {column} count upwards, as row numbers do."
            elif column.index == 0 and not self.grid.has_header and column.has_long_integers():
                fact = "Column 0 holds long integers, nearly all distinct, as identifiers are."
            else:
                continue
            if self.options.skip is not None:
                self.log.notes.append(f"{fact} It is used as a feature.")
            elif len(self.log.options.get("skip", [])) < len(features) - 1:  # one must remain
                self._ask_to_skip([column], f"{fact} {question}")

    def _remove_class_columns(self, features: list[Column], label: Column) -> list[Column]:
        """Ask about a label that is one of a one-hot group. The others would give it away."""
        group = _find_one_hot_group(sorted([*features, label], key=lambda c: c.index), label)
        if not 1 < len(group) <= len(features):
            return features
        names = f"Columns {group[0].index} to {group[-1].index}"
        if group[-1] is self.columns[-1]:
            names = f"The last {len(group)} columns"
        fact = f"{names} look like one column per class: each row has a 1 in exactly one."
        if self.options.skip is not None or self.options.label is not None:
            self.log.notes.append(f"{fact} One is the label, and the others are used as features.")
            return features
        self._ask_to_skip(
            [column for column in group if column is not label],
            f"{fact} Join them into one column of labels, or skip all but one, to learn that class "
            "against the rest. If they are features, pass the skip option with no column.",
        )
        return [column for column in features if column not in group]

    def _choose_label(self, others: list[Column], last: Column) -> Column:
        """Return the last column, unless another one may be the label. Then ask."""
        has_x = any(name.casefold() == "x" for name in self.grid.names)  # then y is a coordinate
        named = [c for c in others if c.has_label_name() and not (has_x and c.name in ("y", "Y"))]
        is_unlike_classes = last.is_measurement() or last.content_type not in FEATURE_TYPES
        if named:
            prefers_last = last.has_label_name() or not named[0].has_class_values()
            label = last if prefers_last and last.has_class_values() else named[0]
            fact = f"The label is usually the last column, but {named[0]} is named like one."
        elif last.distinct_count < 2 or is_unlike_classes:
            candidates = [column for column in others if column.has_class_values()]
            if not candidates or (last.has_label_name() and last.content_type == "numbers"):
                return last
            label = candidates[0]
            if label not in others[:2]:  # in the middle, the one with fewest classes is likelier
                label = min(candidates, key=lambda column: column.distinct_count)
            fact = f"The last column has {last.distinct_count:,} different values."
            if last.distinct_count < 2:
                fact = "The last column is the same in every row."
        elif last.is_identifier():
            label, fact = last, "The last column has the name and the values of an identifier."
        elif last.has_label_name() or len(others) < 2 or not others[0].has_class_values():
            return last
        else:
            label = others[0]
            if last.is_missing.any() and not label.is_missing.any():
                fact = "The last column has missing values, which is rare for a label."
            elif label.distinct_count == 2 < last.distinct_count:
                fact = f"The first column has 2 values, and the last has {last.distinct_count}."
            elif not self.grid.has_header and label.has_two_runs() and not last.has_two_runs():
                fact = "The rows are sorted by the first column, which has 2 values."
            else:
                return last
        self.log.add_problem(f"{fact} Is the label {label}?", label=self._get_key(label))
        return label

    def _remove_unusable_features(self, features: list[Column]) -> list[Column]:
        """Ask to skip each column that cannot be encoded, or is mostly missing."""
        remaining = []
        for column in features:
            is_mostly_missing = column.is_missing.mean() > 0.5 and len(features) > 1
            if column.content_type not in FEATURE_TYPES:
                location = self.grid.describe_cell(column.word_rows[0], column.index)
                fact = f"{location} is not a number: {column} holds {column.content_type}."
                is_list = column.content_type == "lists of numbers"
                advice = "Split it into columns, one per number" if is_list else "Convert it"
                self._ask_to_skip([column], f"{fact} {advice}, or skip it.")
            elif is_mostly_missing and not self.options.drop_missing:
                self._ask_to_skip([column], f"Most of {column} is missing.")
            else:
                remaining.append(column)
        categorical = [column for column in remaining if column.content_type == "categories"]
        if categorical and not self.options.one_hot:
            location = self.grid.describe_cell(categorical[0].word_rows[0], categorical[0].index)
            fact = f"{location} is not a number. These hold categories, which need one-hot encoding"
            self.log.add_problem(f"{fact}: {', '.join(map(str, categorical))}.", one_hot=True)
        return remaining

    def _detect_sentences(self, columns: list[Column], label: Column | None) -> bool:
        """Ask, and return True, if free text is the only feature or is as long as a review."""
        text = max(columns, key=lambda column: column.mean_word_length)
        if text is label or text.content_type != "free text":
            return False
        if len(columns) > 2 and text.mean_word_length < 60:
            return False
        if len(columns) == 2 and not any(column.has_class_values() for column in columns):
            return False
        problem = f"The file seems to hold labelled sentences, in {text}."
        self.log.add_problem(problem, sentences=True)
        return True

    def _select_sentences(self, columns: list[Column], label: Column | None) -> Selection:
        if self.options.text is None:
            candidates = [c for c in columns if c is not label and not c.has_label_name()]
            candidates = candidates or columns
            text = max(candidates, key=lambda c: (len(set(c.words)), c.mean_word_length))
            if sum(column.content_type == "free text" for column in candidates) > 1:
                text = max(candidates, key=lambda column: column.mean_word_length)
                self.log.add_problem(f"Are the sentences in {text}?", text=self._get_key(text))
        else:
            text = find_column(self.options.text, self.columns)
        others = [column for column in columns if column is not text]
        if label is None and others:
            label = max(
                others, key=lambda c: (c.has_label_name(), c.has_class_values(), -c.distinct_count)
            )
            if len(others) > 1:
                problem = f"There are {len(self.columns)} columns. Is the label {label}?"
                self.log.add_problem(problem, label=self._get_key(label))
        if label is None or label is text or not text.words:
            raise FileError(["Sentences need one column of text, and another one of labels."])
        return Selection(self.grid, label, [text])
