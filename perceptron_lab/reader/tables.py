"""Read a training file, and perhaps a test file, into X and y."""

import csv
import os
from dataclasses import dataclass, field, replace

import numpy as np

from ..features.base import find_indices
from ..messages import format_truncated_list
from ..perceptron import check_cell_count
from .cells import normalise_word
from .columns import Column, match_spellings
from .errors import FileError, ReadLog
from .grid import MAX_FILE_BYTES, Grid
from .header import ask_about_header, read_grid
from .options import Options, list_keys
from .parsing import check_decimal_mark, read_columns
from .selection import ColumnSelector, Selection, match_columns, select_test_columns

MAX_LABEL_LENGTH = 200

type FilePath = str | os.PathLike[str]
type Categories = list[list[str] | None]  # of each feature; None for a numeric one


@dataclass
class Dataset:
    """The samples of one file."""

    X: np.ndarray
    y: np.ndarray
    feature_names: list[str]
    label_name: str = "y"
    has_header: bool = False
    is_label_continuous: bool = False
    dropped_count: int = 0
    notes: list[str] = field(default_factory=list)


def read_datasets(
    path: FilePath, options: Options, test_path: FilePath | None = None
) -> list[Dataset]:
    """Return the dataset in `path` and, if it is given, the same columns of `test_path`."""
    if options.decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {options.decimal!r}.')
    previous_limit = csv.field_size_limit(MAX_FILE_BYTES)  # a long sentence is a valid cell
    try:
        return _read_files(path, options, test_path)
    finally:
        csv.field_size_limit(previous_limit)


def _read_files(path: FilePath, options: Options, test_path: FilePath | None) -> list[Dataset]:
    training, log = _read_training_file(path, options)
    is_complete = _check_cells(training, training, options, log)
    if test_path is not None:
        test_log = ReadLog()
        try:
            test = select_test_columns(*_parse_file(test_path, options, test_log), training)
        except FileError as error:
            raise FileError([f"In the test file: {text}" for text in error.problems]) from None
        _match_test_spellings(test, training)
        is_test_complete = _check_cells(test, training, options, test_log)
        log.problems += [f"In the test file: {text}" for text in test_log.problems]
        log.options |= test_log.options
        log.is_solvable = log.is_solvable and test_log.is_solvable
    if log.problems and options.label is None and "label" not in log.options:
        log.problems.append(f"Unless you select another, the label is {training.label}.")
    log.raise_problems()

    categories = [_list_categories(column, is_complete, options) for column in training.features]
    datasets = [_build_dataset(training, is_complete, categories, options, log)]
    if training.label.distinct_count > 2 and not training.label.is_measurement():
        _, first_indices, counts = np.unique(datasets[0].y, return_index=True, return_counts=True)
        for row in np.flatnonzero(is_complete)[first_indices[counts == 1][:3]].tolist():
            location = training.grid.describe_cell(row, training.label.index)
            log.notes.append(f"{location} is a class of one row.")
    if test_path is not None:
        datasets.append(_build_dataset(test, is_test_complete, categories, options, test_log))
    return datasets


def _parse_file(path: FilePath, options: Options, log: ReadLog) -> tuple[Grid, list[Column]]:
    grid = read_grid(path, options, log)
    decimal = options.decimal if grid.nominal_columns is None else "."  # as ARFF specifies
    columns = read_columns(grid, decimal, options.case_sensitive)
    if decimal is None and not options.sentences:
        skipped = [*match_columns(key, columns) for key in list_keys(options.skip)]
        remaining = [column for column in columns if column not in skipped]
        if decimal := check_decimal_mark(grid, remaining, log):
            columns = read_columns(grid, decimal, options.case_sensitive)
    return grid, columns


def _read_training_file(path: FilePath, options: Options) -> tuple[Selection, ReadLog]:
    """Select the columns. Ask about a first row that would be a class of its own."""
    log = ReadLog()
    selection = ColumnSelector(*_parse_file(path, options, log), options, log).select_columns()
    grid, label = selection.grid, selection.label
    if options.header is not None or "header" in log.options or grid.has_header:
        return selection, log
    has_few_classes = 2 < label.distinct_count <= max(5, label.row_count / 2)
    if has_few_classes and label.has_unique_first_value():
        location = grid.describe_cell(0, label.index)
        is_likely = label.distinct_count < label.row_count  # the other labels repeat
        selection, log = _read_training_file(path, replace(options, header=is_likely))
        ask_about_header(f"{location} is a label that no other row has.", is_likely, log)
    return selection, log


def _match_test_spellings(test: Selection, training: Selection) -> None:
    for column, known in zip([test.label, *test.features], [training.label, *training.features]):
        known_words = list(dict.fromkeys(known.spellings.values()))
        column.spellings = match_spellings(column.words, known_words, known.case_sensitive)


def _check_cells(
    selection: Selection, training: Selection, options: Options, log: ReadLog
) -> np.ndarray:
    """Log typing errors, ambiguous codes and missing values. Return which rows are complete."""
    grid, label = selection.grid, selection.label
    has_sentences = options.sentences or "sentences" in log.options
    missing_masks = {label: label.is_missing}
    for column, training_column in zip(selection.features, training.features):
        if has_sentences:
            missing_marker = "" if grid.nominal_columns is None else "?"
            missing_masks[column] = selection.sentences == missing_marker
            continue
        missing_masks[column] = column.is_missing
        if column.words and training_column.content_type == "numbers":
            location = grid.describe_cell(column.word_rows[0], column.index)
            log.add_problem(f"{location} is not a number. Fix it, or skip that column.")
    for column in [label] if has_sentences else [label, *selection.features]:
        if selection is training and (codes := column.find_ambiguous_codes()):
            fact = f"In {column}, {codes[0]!r} and {codes[1]!r} differ only in letter case."
            log.add_problem(f"{fact} Are they different values?", case_sensitive=True)
    _check_labels(grid, label, log)

    is_incomplete = np.any(list(missing_masks.values()), axis=0)
    if is_incomplete.all():
        column = max(missing_masks, key=lambda column: missing_masks[column].sum())
        problem = f"Every row has a missing value. In {column}, "
        log.add_problem(f"{problem}{missing_masks[column].sum():,} cells are missing.")
    elif is_incomplete.any() and not options.drop_missing:
        row = int(is_incomplete.argmax())
        column = next(column for column, is_missing in missing_masks.items() if is_missing[row])
        location = grid.describe_cell(row, column.index)
        problem = f"{location} is a missing value. Rows that have one: "
        problem += f"{is_incomplete.sum():,} of {len(is_incomplete):,}. Fill them in, or drop them."
        log.add_problem(problem, drop_missing=True)
    return np.logical_not(is_incomplete)


def _check_labels(grid: Grid, label: Column, log: ReadLog) -> None:
    if label.words and len(label.numbers) and not label.is_nominal:
        rows = label.word_rows[0], int(np.argmin(np.isnan(label.values)))
        locations = "; ".join(grid.describe_cell(row, label.index) for row in rows)
        log.add_problem(f"The labels mix numbers and text. {locations}. Use one type.")
    for word in dict.fromkeys(label.words):
        if len(word) > MAX_LABEL_LENGTH or "\n" in word:
            location = grid.describe_cell(label.word_rows[label.words.index(word)], label.index)
            expected = f"one line of at most {MAX_LABEL_LENGTH} characters"
            log.add_problem(f"{location} is too long for a label; expected {expected}.")
            break


def _list_categories(column: Column, is_complete: np.ndarray, options: Options) -> list[str] | None:
    is_declared = options.one_hot and column.is_nominal
    if options.sentences or (column.content_type == "numbers" and not is_declared):
        return None
    categories = set(column.format_cells()[is_complete])
    return sorted(categories, key=lambda word: (normalise_word(word).casefold(), word))


def _build_dataset(
    selection: Selection,
    is_complete: np.ndarray,
    categories: Categories,
    options: Options,
    log: ReadLog,
) -> Dataset:
    label, dropped_count = selection.label, int(np.sum(~is_complete))
    if dropped_count:
        log.notes.append(f"Rows dropped for a missing value: {dropped_count}.")
    if options.sentences:
        X, names = selection.sentences, [selection.features[0].name]
    else:
        X, names = _encode_features(selection.features, categories, is_complete, log)
    for column in [label] if options.sentences else [label, *selection.features]:
        if merged := [f"{a!r} as {b!r}" for a, b in column.spellings.items() if a != b]:
            log.notes.append(f"In {column}, read {format_truncated_list(merged)}.")
    y = label.format_cells()[is_complete].astype(str) if label.words else label.values[is_complete]
    if not label.words and label.is_integer and np.abs(y).max() < 2**53:
        y = y.astype(int)
    return Dataset(
        X[is_complete] if dropped_count else X,
        y,
        feature_names=names,
        label_name=str(label),
        has_header=selection.grid.has_header,
        is_label_continuous=label.is_measurement(),
        dropped_count=dropped_count,
        notes=log.notes,
    )


def _encode_features(
    columns: list[Column], categories: Categories, is_complete: np.ndarray, log: ReadLog
) -> tuple[np.ndarray, list[str]]:
    """Return X and its names. A categorical column becomes one 0/1 column per training category."""
    width = sum(len(known) if known else 1 for known in categories)
    check_cell_count("X", (columns[0].row_count, width))
    arrays, names = [], []
    for column, known in zip(columns, categories):
        if known is None:
            arrays.append(column.values)
            names.append(column.name)
            continue
        cells = column.format_cells()
        indices = find_indices(cells, known)
        if new_categories := sorted(set(cells[is_complete & (indices < 0)])):
            listing = format_truncated_list(list(map(repr, new_categories)))
            log.notes.append(f"Training did not have {listing} in {column}, so it is all 0.")
        arrays += [indices == index for index in range(len(known))]
        names += [f"{column.name}={category}" for category in known]
    return np.ascontiguousarray(np.array(arrays, dtype=float).T), names
