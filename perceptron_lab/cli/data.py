"""Load, split and transform the demo's datasets: the training set, and then any test set."""

from argparse import Namespace
from dataclasses import replace

import numpy as np

from .. import datasets as builtin_datasets
from ..features import BagOfWords, Standardiser, Transform, group_duplicates
from ..messages import escape_control_characters, format_truncated_list
from ..perceptron import MAX_CELLS, Perceptron
from ..reader import Dataset, FileError, read_datasets
from .arguments import UsageError, create_reader_options
from .console import print_text
from .labels import Label, map_labels_to_classes, relabel_dataset


def load_datasets(args: Namespace) -> tuple[list[Dataset], list[Label]]:
    """Return the datasets, and the classes that the flags select."""
    datasets = _read_files(args) if args.file else [_load_builtin_dataset(args)]
    training_y = datasets[0].y
    class_by_label = map_labels_to_classes(training_y, args.classes, args.positive)
    datasets = [relabel_dataset(dataset, class_by_label, training_y) for dataset in datasets]
    return datasets, list(dict.fromkeys(class_by_label.values()))


def _read_files(args: Namespace) -> list[Dataset]:
    try:
        datasets = read_datasets(args.file, create_reader_options(args), args.test)
    except FileError as error:
        raise UsageError(f"{args.file}: " + "\n".join(error.problems), **error.options) from None
    for path, dataset in zip([args.file, args.test], datasets):
        if dataset.notes:
            print_text(f"{path}: {format_truncated_list(dataset.notes, 10, separator=' ')}")
    names = datasets[0].feature_names
    if len(names) > 40:
        names = [*names[:3], "...", names[-1]]
    print_text(f"Label: {datasets[0].label_name}")
    heading = "Sentences" if args.sentences else "Features"
    print_text(f"{heading}: {escape_control_characters(', '.join(names))}")
    return datasets


def _load_builtin_dataset(args: Namespace) -> Dataset:
    if args.iris:
        print_text("Article B's Iris: setosa is +1, and versicolor is -1.")
        return Dataset(*builtin_datasets.iris(), builtin_datasets.IRIS_FEATURES[0:3:2])
    X, y = builtin_datasets.article_blobs()
    w0 = 0.01 * np.random.RandomState(42).randn(203)[200:]  # its data uses the first 200 numbers
    update_count = sum(Perceptron().fit(X, y, w0=w0[:2], b0=w0[2]).errors_)
    print_text(
        f"Article A's script, as printed, makes {update_count} updates: "
        "its random initial weights already separate its data."
    )
    return Dataset(X, y, ["x1", "x2"])


def split_dataset(args: Namespace, datasets: list[Dataset]) -> list[Dataset]:
    """Hold out a test set, if the flags call for one and there is no test file."""
    if args.test or (args.split is None and not args.iris and not args.sentences):
        return datasets
    [dataset] = datasets
    groups = group_duplicates(dataset.X) if args.sentences else None
    test_size = 0.3 if args.split is None else args.split
    X, X_test, y, y_test = builtin_datasets.train_test_split(
        dataset.X, dataset.y, test_size, args.seed, groups
    )
    return [replace(dataset, X=X, y=y), replace(dataset, X=X_test, y=y_test)]


def transform_datasets(
    args: Namespace, datasets: list[Dataset]
) -> tuple[list[Dataset], Standardiser | None]:
    """Return the transformed datasets, and any scaler. Only the training set is fitted."""

    def apply_transform(transform: Transform, names: list[str]) -> list[Dataset]:
        return [replace(d, X=transform.transform(d.X), feature_names=names) for d in datasets]

    if args.sentences:
        max_words = min(10_000, MAX_CELLS // max(len(dataset.y) for dataset in datasets))
        bag = BagOfWords(max_words=max_words, tfidf=True).fit(datasets[0].X)
        datasets = apply_transform(bag, bag.words_)
    if not args.standardise:
        return datasets, None
    scaler = Standardiser().fit(datasets[0].X)
    names = [f"{name}, standardised" for name in datasets[0].feature_names]
    return apply_transform(scaler, names), scaler
