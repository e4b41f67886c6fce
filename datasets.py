"""Data sets: generated, built in, or read from your own file.  [A 4.1; B 4.1]

X has one row per sample and one column per feature. y has one label per sample.
A `seed` makes a result reproducible. `seed=None` uses np.random, as the articles do.
This file runs alone, except that `load_csv` and `load_sentences` need the package perceptron_lab.
"""

import math
import os
import re
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike


def article_blobs(n: int = 50, seed: int | None = 42) -> tuple[np.ndarray, np.ndarray]:
    """Draw n samples near (2, 2) and n near (-2, -2). Keep those beyond x1 + x2 = ±3.  [A 4.1]

    Parameters
    ----------
    n : int
        The number of samples to draw for each class, before some are removed.
    seed : int or None
        The random seed. None uses np.random. The article uses 42.

    Examples
    --------
    >>> X, y = article_blobs()
    >>> X.shape, int((y == 1).sum()), X[0].round(4).tolist()
    ((64, 2), 32, [2.7451, 2.4861])
    """
    if n < 1:
        raise ValueError(f"n must be at least 1, not {n}.")
    generator = _create_generator(seed)
    clusters = []
    for label in (1, -1):
        cluster = np.empty((0, 2))
        while len(cluster) == 0:  # with a small n, the filter may remove every sample
            samples = 2 * label + 1.5 * generator.randn(2, n).T
            cluster = samples[label * samples.sum(axis=1) > 3]
        clusters.append(cluster)
    y = np.repeat([1, -1], [len(cluster) for cluster in clusters])
    return np.vstack(clusters), y


def separable(
    n: int = 100, d: int = 2, margin: float = 0.1, seed: int | None = 0
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Return X, y, w, b: n samples of d features, and a hyperplane that separates them.  [A 2.2]

    Parameters
    ----------
    n, d : int
        The number of samples, and of features.
    margin : float
        Every sample is at least this far from the hyperplane w . x + b = 0. It may be 0.
    seed : int or None
        The random seed. None uses np.random.

    Examples
    --------
    >>> X, y, w, b = separable(n=200, d=5, margin=0.5)
    >>> X.shape, bool((y * (X @ w + b)).min() >= 0.5)
    ((200, 5), True)
    """
    if n < 2:
        raise ValueError(f"n must be at least 2, not {n}.")
    if d < 1:
        raise ValueError(f"d must be at least 1, not {d}.")
    if not 0 <= margin < math.inf:
        raise ValueError(f"margin must be finite and at least 0, not {margin}.")
    generator = _create_generator(seed)
    X = generator.randn(n, d)
    w = generator.randn(d)
    w /= np.linalg.norm(w)
    b = -float(np.mean(X @ w))  # through the mean, so that both classes appear
    y = np.where(X @ w + b >= 0, 1, -1)
    return X + np.outer(margin * y, w), y, w, b


def make_exercise(
    seed: int | str | None, update_count: int = 4, *, margin: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return X, y: four samples of two small integers, for an exercise on paper.  [A 2.1]

    Parameters
    ----------
    seed : int, str or None
        Any integer from 0, or any text, such as a student number. None uses np.random.
    update_count : int
        From zero weights, training converges after exactly this many updates: from 1 to 30.
    margin : 0 or None
        As in `Perceptron`. With 0, a score of 0 is a mistake, as in most books. With None, it
        predicts +1, as in `perceptron.train`.

    Examples
    --------
    >>> X, y = make_exercise(20270001, update_count=2)
    >>> X.tolist(), y.tolist()  # the updates are on X[1] and X[2]
    ([[2, 4], [-3, 4], [4, 4], [-3, 3]], [1, -1, 1, -1])
    """
    if update_count not in range(1, 31):
        raise ValueError(f"update_count must be an integer from 1 to 30, not {update_count!r}.")
    if margin not in (None, 0):
        raise ValueError(f"margin must be 0 or None, not {margin!r}.")
    if isinstance(seed, str):  # "20270001" is the same student as 20270001
        text = seed.strip()
        if not text:
            raise ValueError(f"seed is {seed!r}; expected a student number, or other text.")
        seed = int(text) if text.isdecimal() else int.from_bytes(text.encode())
    generator = _create_generator(seed)
    while True:
        for samples in generator.randint([-4, -4, 0], [5, 5, 2], (100, 4, 3)).tolist():
            samples = [(x1, x2, 2 * bit - 1) for x1, x2, bit in samples]
            is_distinct = len({sample[:2] for sample in samples}) == len(samples)
            has_both_classes = len({sample[2] for sample in samples}) == 2
            if is_distinct and has_both_classes:
                if _count_updates(samples, margin, max_count=update_count + 1) == update_count:
                    return np.array(samples)[:, :2], np.array(samples)[:, 2]


def _count_updates(samples: list[tuple[int, int, int]], margin: int | None, max_count: int) -> int:
    """Count the updates of `Perceptron`, which this standalone file does not import."""
    w1 = w2 = b = update_count = 0
    previous_count = -1
    while previous_count < update_count < max_count:
        previous_count = update_count
        for x1, x2, label in samples:
            z = w1 * x1 + w2 * x2 + b
            if (1 if z >= 0 else -1) != label or (margin == 0 and z == 0):
                w1, w2, b = w1 + label * x1, w2 + label * x2, b + label
                update_count += 1
    return update_count


def make_double_moon(
    n: int, radius: float = 10, width: float = 6, separation: float = 1, seed: int | None = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Return X, y: samples spread evenly over two half rings. The upper one has the label +1.

    Parameters
    ----------
    n : int
        The total number of samples. The labels alternate, so each class has half.
    radius, width : float
        The radius of each ring at its middle, and the ring's thickness.
    separation : float
        The lower ring is moved down by this, and right by `radius`. If it is positive, the classes
        are linearly separable. If it is negative, the rings interlock.
    seed : int or None
        The random seed. None uses np.random.

    Examples
    --------
    >>> X, y = make_double_moon(100, separation=2)
    >>> X.shape, bool(X[y == 1, 1].min() >= 0), bool(X[y == -1, 1].max() <= -2)
    ((100, 2), True, True)
    """
    if n < 2:
        raise ValueError(f"n must be at least 2, not {n}.")
    if not 0 <= width <= 2 * radius < math.inf:
        raise ValueError(
            f"width is {width} and radius {radius}; expected 0 <= width <= 2 * radius."
        )
    if not math.isfinite(separation):
        raise ValueError(f"separation must be finite, not {separation}.")
    generator = _create_generator(seed)
    inner, outer = radius - width / 2, radius + width / 2
    distances = np.sqrt(generator.uniform(inner**2, outer**2, n))  # area grows as their square
    angles = generator.uniform(0, math.pi, n)
    y = np.resize([1, -1], n)
    X = np.column_stack([distances * np.cos(angles), y * distances * np.sin(angles)])
    X[y == -1] += radius, -separation
    return X, y


def logic_gate(name: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the truth table of AND, OR, NAND, NOR, XOR or XNOR, with -1 for false.  [B 4.3]

    Parameters
    ----------
    name : str
        The gate, in any letter case.

    Examples
    --------
    >>> [array.tolist() for array in logic_gate("xor")]
    [[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [-1, 1, 1, -1]]
    """
    outputs = dict(AND="0001", OR="0111", NAND="1110", NOR="1000", XOR="0110", XNOR="1001")
    if name.upper() not in outputs:
        raise ValueError(f"name must be one of {list(outputs)}, not {name!r}.")
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=float)
    y = np.array([1 if bit == "1" else -1 for bit in outputs[name.upper()]])
    return X, y


def iris(
    species: Sequence[str] = ("setosa", "versicolor"),
    columns: Sequence[int] = (0, 2),
    *,
    names: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Return Iris samples. y is +1 for the first of `species`, and -1 for the others.  [B 4.1]

    Parameters
    ----------
    species : sequence of str
        Two or three of "setosa", "versicolor" and "virginica".
    columns : sequence of int
        The features: 0 is sepal length, 1 sepal width, 2 petal length and 3 petal width, in cm.
    names : bool
        If True, y holds the names of the species.

    Examples
    --------
    >>> X, y = iris()
    >>> X.shape, X[0].tolist(), int(y[0]), [IRIS_FEATURES[index] for index in (0, 2)]
    ((100, 2), [5.1, 1.4], 1, ['sepal length (cm)', 'petal length (cm)'])
    >>> X, y = iris(IRIS_SPECIES, names=True)
    >>> y[::50].tolist()
    ['setosa', 'versicolor', 'virginica']
    """
    if len(set(species)) < 2 or not set(species) <= set(IRIS_SPECIES):
        raise ValueError(f"species must be two or three of {IRIS_SPECIES}, not {species!r}.")
    if not set(columns) <= {0, 1, 2, 3}:
        raise ValueError(f"columns must be indices from 0 to 3, not {columns!r}.")
    selected_species = [name for name in IRIS_SPECIES if name in species]
    digits = "".join(_IRIS_MEASUREMENTS[name] for name in selected_species)
    millimetres = [int(digit_pair) for digit_pair in re.findall(r"\d\d", digits)]
    X = np.reshape(millimetres, (-1, 4)).take(columns, axis=1) / 10
    y = np.repeat(selected_species, 50)
    if names:
        return X, y
    return X, np.where(y == species[0], 1, -1)


def train_test_split(
    X: ArrayLike,
    y: ArrayLike,
    test_size: float = 0.3,
    seed: int | None = 0,
    groups: ArrayLike | None = None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return X_train, X_test, y_train, y_test: a shuffled, stratified split.  [B 4.3]

    Parameters
    ----------
    X, y : array-like
        The samples, one per row, and their labels.
    test_size : float
        The fraction of each class that goes to the test set.
    seed : int or None
        The random seed. None uses np.random.
    groups : array-like, optional
        One entry per sample. Samples with equal entries, such as duplicates of a sentence, stay in
        the same set.

    Examples
    --------
    >>> X_train, X_test, y_train, y_test = train_test_split(*iris())
    >>> len(X_train), len(X_test), int((y_test == 1).sum())
    (70, 30, 15)
    """
    X, y = _convert_to_array(X, "X"), _convert_to_array(y, "y")
    groups = np.arange(len(y)) if groups is None else np.asarray(groups)
    if not len(X) == len(y) == y.size:
        raise ValueError(f"X has {len(X)} samples, but y has {y.size} labels.")
    if len(groups) != len(X):
        raise ValueError(f"X has {len(X)} samples, but groups has {len(groups)} entries.")
    if y.dtype == object:
        for index, label in enumerate(y.flat):
            if not isinstance(label, str):
                raise ValueError(f"y[{index}] is {label!r}; expected all numbers, or all text.")

    # Shuffle the groups, sort them by class, and select test groups at regular intervals.
    _, first_indices, group_indices = np.unique(groups, return_index=True, return_inverse=True)
    group_labels = y.ravel()[first_indices]
    group_count = len(group_labels)
    generator = _create_generator(seed)
    shuffled_groups = generator.permutation(group_count)
    sorted_groups = shuffled_groups[np.argsort(group_labels[shuffled_groups], kind="stable")]
    test_count = round(test_size * group_count) if 0 < test_size < 1 else 0
    if not 0 < test_count < group_count:
        raise ValueError(f"test_size={test_size} leaves one set empty. Try a fraction such as 0.3.")
    positions = (np.arange(test_count) + 0.5) * group_count / test_count
    is_test = np.isin(group_indices, sorted_groups[positions.astype(int)])

    indices = generator.permutation(len(y))
    train_indices = indices[~is_test[indices]]
    test_indices = indices[is_test[indices]]
    return X[train_indices], X[test_indices], y[train_indices], y[test_indices]


def _convert_to_array(values: ArrayLike, name: str) -> np.ndarray:
    """Return `values` as an array. Unlike np.asarray, never convert a number or NaN to text."""
    array = np.asanyarray(values)
    if array.ndim == 0:
        raise ValueError(f"{name} is a {type(values).__name__}; expected a list or a dense array.")
    if array.dtype.kind not in "UO":
        return array
    objects = np.asarray(values, dtype=object)
    value_types = set(map(type, objects.flat))
    if all(issubclass(value_type, str) for value_type in value_types):
        return array
    if all(issubclass(value_type, (Real, np.bool_)) for value_type in value_types):
        return np.array(objects.tolist())  # a data frame with bool and float columns has objects
    return objects


def _create_generator(seed: int | None) -> np.random.RandomState:
    if seed is None:
        return cast(np.random.RandomState, np.random)  # the module has the same functions
    if seed >= 2**32:  # such as a student number. RandomState takes it as a list of digits
        return np.random.RandomState([int(digit) for digit in str(seed)])
    return np.random.RandomState(seed)


class Table(NamedTuple):
    """The result of `load_csv`.

    Attributes
    ----------
    X, y : ndarray
        The samples, and their labels.
    feature_names : list of str
        The name of each column of X.
    notes : list of str
        All that was omitted or merged.
    dropped : int
        The number of samples that were dropped for a missing value.
    """

    X: np.ndarray
    y: np.ndarray
    feature_names: list[str]
    notes: list[str]
    dropped: int


def load_csv(
    path: str | os.PathLike[str],
    *,
    label: int | str | None = None,
    features: Sequence[int | str] | None = None,
    skip: Sequence[int | str] | None = None,
    header: bool | None = None,
    drop_missing: bool = False,
    one_hot: bool = False,
    decimal: str | None = None,
    case_sensitive: bool | None = None,
    encoding: str = "utf-8",
) -> Table:
    r"""Read a table with a column of labels. Select columns by name, or by index from 0.

    If the file is ambiguous, a ValueError lists all its problems, and the options that solve them.

    Parameters
    ----------
    path : str or Path
        The file.
    label : int or str, optional
        The column of labels. By default the last one, unless that is ambiguous.
    features, skip : list, optional
        The columns to use, and those to omit. By default all others are used, except identifiers.
    header : bool, optional
        Whether the first row holds names. By default this is detected.
    drop_missing : bool
        Drop samples that have a missing value, instead of rejecting the file.
    one_hot : bool
        Encode each category as a 0/1 column.  [B 6.2]
    decimal : {".", ","}, optional
        The decimal mark. The other mark then separates thousands.
    case_sensitive : bool, optional
        Whether "Aa" and "aa" differ. By default words are merged, and short codes are an error.
    encoding : str
        The text encoding, such as "gbk".

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = pathlib.Path(directory, "pets.csv")
    ...     _ = path.write_text("Id;kg;Pet\n1;4,5;cat\n2;?;dog\n3;30;dog\n4;3;Cat\n")
    ...     table = load_csv(path, drop_missing=True)
    >>> table.X.tolist(), table.y.tolist(), table.feature_names
    ([[4.5], [30.0], [3.0]], ['cat', 'dog', 'cat'], ['kg'])
    >>> print(*table.notes, sep="\n")
    Left out column 0 ('Id'): it has the name of an identifier, and 4 distinct values in 4 rows.
    Rows dropped for a missing value: 1.
    In column 2 ('Pet'), read 'Cat' as 'cat'.
    """
    from perceptron_lab.reader import Options, read_datasets

    options = Options(
        label=label,
        features=features,
        skip=skip,
        header=header,
        drop_missing=drop_missing,
        one_hot=one_hot,
        decimal=decimal,
        case_sensitive=case_sensitive,
        encoding=encoding,
    )
    [dataset] = read_datasets(path, options)
    return Table(dataset.X, dataset.y, dataset.feature_names, dataset.notes, dataset.dropped_count)


def load_sentences(
    path: str | os.PathLike[str],
    *,
    label: int | str | None = None,
    text: int | str | None = None,
    header: bool | None = None,
    drop_missing: bool = False,
    case_sensitive: bool | None = None,
    encoding: str = "utf-8",
) -> tuple[np.ndarray, np.ndarray]:
    r"""Return sentences and labels.  [B 6.3]

    Parameters
    ----------
    path : str or Path
        The file.
    label, text : int or str, optional
        The columns of labels and of sentences, by name or index. Two columns need neither.
    header : bool, optional
        Whether the first row holds names. By default this is detected.
    drop_missing : bool
        Drop samples that have a missing value, instead of rejecting the file.
    case_sensitive : bool, optional
        Whether "Aa" and "aa" differ. By default words are merged, and short codes are an error.
    encoding : str
        The text encoding, such as "gbk".

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = pathlib.Path(directory, "reviews.txt")
    ...     _ = path.write_text("Good, cheap.\t1\nBroke.\t0\n")
    ...     [array.tolist() for array in load_sentences(path)]
    [['Good, cheap.', 'Broke.'], [1, 0]]
    """
    from perceptron_lab.reader import Options, read_datasets

    options = Options(
        sentences=True,
        label=label,
        text=text,
        header=header,
        drop_missing=drop_missing,
        case_sensitive=case_sensitive,
        encoding=encoding,
    )
    [dataset] = read_datasets(path, options)
    return dataset.X, dataset.y


# Measured by Edgar Anderson, and published in R. A. Fisher, "The use of multiple measurements in
# taxonomic problems", Annals of Eugenics 7 (1936). These are the paper's values, as scikit-learn
# ships them; UCI's iris.data differs in two flowers. Each word is a flower: four lengths in mm.
IRIS_SPECIES = ["setosa", "versicolor", "virginica"]
IRIS_FEATURES = ["sepal length (cm)", "sepal width (cm)", "petal length (cm)", "petal width (cm)"]
_IRIS_MEASUREMENTS = {
    "setosa": """
        51351402 49301402 47321302 46311502 50361402 54391704 46341403 50341502 44291402 49311501
        54371502 48341602 48301401 43301101 58401202 57441504 54391304 51351403 57381703 51381503
        54341702 51371504 46361002 51331705 48341902 50301602 50341604 52351502 52341402 47321602
        48311602 54341504 52411501 55421402 49311502 50321202 55351302 49361401 44301302 51341502
        50351303 45231303 44321302 50351606 51381904 48301403 51381602 46321402 53371502 50331402
    """,
    "versicolor": """
        70324714 64324515 69314915 55234013 65284615 57284513 63334716 49243310 66294613 52273914
        50203510 59304215 60224010 61294714 56293613 67314414 56304515 58274110 62224515 56253911
        59324818 61284013 63254915 61284712 64294313 66304414 68284814 67305017 60294515 57263510
        55243811 55243710 58273912 60275116 54304515 60344516 67314715 63234413 56304113 55254013
        55264412 61304614 58264012 50233310 56274213 57304212 57294213 62294313 51253011 57284113
    """,
    "virginica": """
        63336025 58275119 71305921 63295618 65305822 76306621 49254517 73296318 67255818 72366125
        65325120 64275319 68305521 57255020 58285124 64325323 65305518 77386722 77266923 60225015
        69325723 56284920 77286720 63274918 67335721 72326018 62284818 61304918 64285621 72305816
        74286119 79386420 64285622 63285115 61265614 77306123 63345624 64315518 60304818 69315421
        67315624 69315123 58275119 68325923 67335725 67305223 63255019 65305220 62345423 59305118
    """,
}
