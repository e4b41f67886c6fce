"""The perceptron: a linear classifier that updates w and b on each misclassified sample.

`train` is the whole algorithm. `Perceptron` is the same algorithm with options, in four parts:
`Neuron` scores a sample, `Learner` trains, `Classifier` predicts, and `Perceptron` joins them and
validates the input. To change the rule, edit `is_mistake` or `update`.  [A 3, 4.2; B 2, 3, 6.1]
"""

import inspect
import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike


def train(
    X: np.typing.ArrayLike, y: np.typing.ArrayLike, eta: float = 1.0, max_iter: int = 1000
) -> tuple[np.ndarray, float]:
    """Return the weights w and the bias b. Each label in y is +1 or -1.  [A 4.2; B 3.1]

    Parameters
    ----------
    X, y : array-like
        The samples, one per row, and their labels.
    eta : float
        The learning rate.
    max_iter : int
        The maximum number of epochs (passes over the samples).

    Examples
    --------
    >>> train([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1])  # the AND gate
    (array([2., 1.]), -3.0)
    >>> train([[0], [1]], [0, 1])
    Traceback (most recent call last):
    ValueError: y has the labels [0, 1]; expected -1 and +1. For 0 and 1, pass np.where(y, 1, -1).
    """
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if X.ndim != 2 or y.shape != (len(X),):
        raise ValueError(f"X has shape {X.shape} and y {y.shape}; expected (n, d) and (n,).")
    if not np.isfinite(X).all():
        raise ValueError("X contains NaN or infinity. Drop those samples, or fill them in.")
    labels = np.unique(y).tolist()
    if len(labels) == 1:
        raise ValueError(f"y has one class, {labels[0]}; expected samples of both classes.")
    if labels != [-1, 1]:
        advice = "For 0 and 1, pass np.where(y, 1, -1)."
        raise ValueError(f"y has the labels {labels[:10]}; expected -1 and +1. {advice}")

    w, b = np.zeros(X.shape[1]), 0.0
    for _epoch in range(max_iter):
        mistake_count = 0
        for x, label in zip(X, y):
            z = w @ x + b  # 1. score
            prediction = 1 if z >= 0 else -1
            if prediction != label:  # 2. compare
                w += eta * label * x  # 3. update
                b += eta * label
                mistake_count += 1
        if mistake_count == 0:
            break
    return w, float(b)


Numbers = float | np.ndarray  # a label or a score: of one sample, or of many
Mask = bool | np.ndarray


class Neuron:
    """The weights w and the bias b, which give a sample its score."""

    w: np.ndarray  # `fit` sets w and b. You may also set them by hand
    b: float = 0.0
    tie = "positive"  # for the other models. A perceptron has it as an option, below
    errors_: list[int] = []  # training sets these. `Perceptron` explains the first three
    error_counts_: list[int] = []
    converged_ = False
    ones_columns_: list[int] = []  # the indices of the features that were all ones

    def scores(self, X: np.ndarray) -> np.ndarray:
        """Step 1: return the score z of each sample. X is not validated.  [B 2.1]

        >>> model = Perceptron()
        >>> model.w, model.b = np.array([1, 1]), -3
        >>> model.scores(np.array([[2, 2], [0, 1]])).tolist()  # 2 + 2 - 3, and 0 + 1 - 3
        [1, -2]
        """
        return X.dot(self.w) + self.b

    def is_positive(self, z: Numbers) -> Mask:
        """The step function: return True where the score z predicts the positive class.  [A 3.1]

        >>> Perceptron().is_positive(0), Perceptron(tie="negative").is_positive(0)
        (True, False)
        """
        return z >= 0 if self.tie == "positive" else z > 0

    def count_errors(self, X: np.ndarray, y: np.ndarray) -> int:
        """Return the number of misclassified samples. Here each label in y is +1 or -1."""
        return self.count_wrong_scores(self.scores(X), y)

    def count_wrong_scores(self, z: np.ndarray, y: np.ndarray) -> int:
        return int(np.count_nonzero((y > 0) != self.is_positive(z)))


@dataclass(eq=False, repr=False)  # generates __init__ from the options below
class Learner(Neuron):
    """The learning rule, and the loop that applies it. `Perceptron` explains the options."""

    learning_rate: float = 0.01
    max_iter: int = 1000
    _: KW_ONLY
    init_scale: float = 0.01
    fit_bias: bool = True
    order: str = "fixed"
    margin: float | None = None
    tie: str = "positive"
    decay: bool = False
    random_state: int | None = None

    def is_mistake(self, y: Numbers, z: Numbers) -> Mask:
        """Step 2: compare the label y (+1 or -1) with the score z.

        >>> Perceptron().is_mistake(y=1, z=-2), Perceptron().is_mistake(y=1, z=2)
        (True, False)
        >>> Perceptron(margin=3).is_mistake(y=1, z=2)  # classified correctly, but inside the margin
        True
        """
        if self.margin is not None:
            return y * z <= self.margin
        return self.is_positive(z) != (y > 0)

    def update(self, x: np.ndarray, y: float, eta: float) -> None:
        """Step 3: change w and b, so that the score of the sample x moves towards its label y.

        eta is the learning rate.

        >>> model = Perceptron()
        >>> model.w, model.b = np.array([1.0, 1.0]), 0.0
        >>> model.update(np.array([4, 2]), y=-1, eta=0.5)
        >>> model.w.tolist(), model.b
        ([-1.0, 0.0], -0.5)
        """
        self.w += eta * y * x
        if self.fit_bias:
            self.b += eta * y

    def learn(self, X: np.ndarray, y: np.ndarray, epochs: int) -> Iterator[int]:
        """The training loop. Yield the row of each update; stop after an epoch with no mistake.

        X and y come from `initialise_training`. It runs at most `epochs` epochs.

        >>> model = Perceptron(learning_rate=1, init_scale=0)
        >>> X, y = model.initialise_training([[1], [3]], [1, -1])
        >>> list(model.learn(X, y, epochs=9)), model.errors_
        ([1, 0, 0], [1, 1, 1, 0])
        """
        samples = np.ascontiguousarray(X)  # a data frame is stored by column, which is slow
        samples.setflags(write=False)  # so that an edited `update` cannot change a sample
        for _ in range(epochs):
            eta = self.rate(epoch=len(self.errors_))
            self.errors_.append(0)
            for row, z in self.iter_scored_rows(samples, y, X):  # 1. score
                label = y.item(row)
                if self.is_mistake(label, z):  # 2. compare
                    self.update(samples[row], label, eta)  # 3. update
                    self.errors_[-1] += 1
                    yield row
            if self.errors_[-1] == 0:
                break

    def iter_scored_rows(
        self, X: np.ndarray, y: np.ndarray, original_X: np.ndarray
    ) -> Iterator[tuple[int, Numbers]]:
        """Yield each row of one epoch with its current score. Correct rows may be omitted."""
        if self.order == "random_mistake":
            yield from self._iter_random_mistake(X, y)
        else:
            rows: Iterable[int] = range(len(y))
            if self.order == "shuffle":
                self.permutation_ = self.get_random_state().permutation(len(y))
                rows = self.permutation_.data
            if self._uses_blocks:
                rows = blocks.omit_correct_rows(self, X, y, rows)
            for row in rows:
                yield row, self.convert_score(self.scores(X[row]))
        if self.errors_[-1] == 0:  # `predict` scores all rows at once, which may round differently
            self.converged_ = self.count_errors(original_X, y) == 0
            if not self.converged_:
                z = self.scores(original_X)
                for row in self.find_mistakes(y, z)[:1].tolist():
                    yield row, z[row]

    def rate(self, epoch: int) -> float:
        """Return the learning rate eta for `epoch`, which is counted from 0.  [B 6.1]

        >>> Perceptron(learning_rate=1).rate(3), Perceptron(learning_rate=1, decay=True).rate(3)
        (1.0, 0.5)
        """
        if self.decay:
            return float(self.learning_rate) / math.sqrt(epoch + 1)
        return float(self.learning_rate)

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        classes: ArrayLike | None = None,
        w0: ArrayLike | None = None,
        b0: ArrayLike = 0.0,
    ) -> Self:
        """Train from new initial weights, and return the model.

        Parameters
        ----------
        X, y : array-like
            The samples, one per row, and their labels. There may be any two labels.
        classes : pair of labels, optional
            (negative, positive). By default the larger label is positive. scikit-learn's AUC always
            takes the larger label as positive.
        w0, b0 : array-like, float
            The initial weights and bias. Afterwards they are in `w0_` and `b0_`.

        Examples
        --------
        >>> model = Perceptron(learning_rate=1).fit([[2], [-1]], [1, 0], w0=[-1], b0=-1)
        >>> model.w.tolist(), model.b, model.errors_, model.converged_  # X[0] scored -3
        ([1.0], 0.0, [1, 0], True)
        >>> model.fit([[2], [np.nan]], [1, 0])
        Traceback (most recent call last):
        ValueError: X[1, 0] is nan; expected a finite number. Drop that sample, or fill it in.
        >>> model.fit([[2], [-1]], [1, 1])
        Traceback (most recent call last):
        ValueError: y has one class, 1. Add samples of the other, or pass both as classes=[a, b].
        >>> model.fit([[2], [-1]], [1, 0, 1])
        Traceback (most recent call last):
        ValueError: X has 2 samples, but y has 3 labels.
        """
        X, y = self.initialise_training(X, y, classes, w0, b0)
        self.run_epochs(X, y, self.max_iter)
        self._emit_warnings(X, y)
        return self

    def steps(self, X: ArrayLike, y: ArrayLike, **fit_options: Any) -> Iterator["Step"]:
        """Train as `fit` does, but yield a Step after each update, and emit no warnings.  [A 2.1]

        X and y are as in `fit`, and `fit_options` are its `classes`, `w0` and `b0`.

        >>> for step in Perceptron(learning_rate=1).steps([[2], [-1]], [1, -1], w0=[-3]):
        ...     print(step)
        Step(epoch=0, row=0, w=array([-1.]), b=1.0)
        Step(epoch=0, row=1, w=array([0.]), b=0.0)
        Step(epoch=1, row=1, w=array([1.]), b=-1.0)
        """
        X, y = self.initialise_training(X, y, **fit_options)
        for row in self.learn(X, y, self.max_iter):
            yield Step(len(self.errors_) - 1, row, self.w.copy(), copy(self.b))

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Online learning: train for one more epoch on X, from the current weights.  [B 3.2]

        If y lacks a label, list all of them in `classes`. The larger label is positive.

        >>> model = Perceptron(learning_rate=1, init_scale=0)
        >>> model.partial_fit([[2]], ["no"], classes=("yes", "no")).w.tolist()
        [-2.0]
        """
        X, y = self.resume_training(X, y, classes)
        self.run_epochs(X, y, epochs=1)
        self.converged_ = False  # one batch says nothing about the earlier samples
        return self

    def run_epochs(self, X: np.ndarray, y: np.ndarray, epochs: int) -> None:
        for _ in self.learn(X, y, epochs):
            pass

    # That is the whole of training. These are its details.

    initialise_training: ClassVar[Callable[..., tuple[np.ndarray, np.ndarray]]]  # in `Perceptron`
    resume_training: ClassVar[Callable[..., tuple[np.ndarray, np.ndarray]]]
    convert_score: ClassVar[Any] = float  # Python's floats are faster than NumPy's
    expects_to_converge = True  # so `fit` warns if it does not
    _generator = None
    _uses_blocks = False

    def _iter_random_mistake(self, X: np.ndarray, y: np.ndarray) -> Iterator[tuple[int, Numbers]]:
        """Yield one mistake, picked at random, if there is any. Record `error_counts_`."""
        z = self.scores(X)
        mistakes = self.find_mistakes(y, z)
        if len(self.error_counts_) < len(self.errors_):  # a pocket has counted already
            are_errors = self._uses_blocks and not self.margin and np.count_nonzero(z) == z.size
            error_count = len(mistakes) if are_errors else self.count_wrong_scores(z, y)
            self.error_counts_.append(error_count)
        for row in self.get_random_state().permutation(mistakes)[:1].tolist():
            yield row, z[row]
            if len(self.error_counts_) == len(self.errors_) == self.max_iter:  # the last one
                self.error_counts_.append(self.count_errors(X, y))

    def find_mistakes(self, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Return the indices of the mistakes among the labels y and the scores z."""
        if self._uses_blocks:
            is_mistake: Any = self.is_mistake(y, z)
            return is_mistake.nonzero()[0]
        pairs = zip(y.tolist(), z.copy())  # an edited rule gets one sample, and may change its z
        return np.flatnonzero([bool(self.is_mistake(label, score)) for label, score in pairs])

    def get_random_state(self) -> np.random.RandomState:
        """Return the random generator. It is created lazily: seeding a RandomState is slow."""
        if self._generator is None and self.random_state is not None:
            self._generator = np.random.RandomState(self.random_state)
        return self._generator or cast(np.random.RandomState, np.random)

    def _emit_warnings(self, X: np.ndarray, y: np.ndarray) -> None:
        if self.fit_bias and self.ones_columns_:
            message = "A column of ones and b are two biases. To have one, set fit_bias=False."
            warnings.warn(message, stacklevel=3)
        if self.expects_to_converge and not self.converged_:
            error_count, mistake_count = self.count_errors(X, y), self.errors_[-1]
            message = (
                f"Not converged after {len(self.errors_)} epochs. Misclassified training samples: "
                f"{error_count} of {len(y)}. In the last epoch, is_mistake was true for "
                f"{mistake_count}."
            )
            if error_count and mistake_count:
                message += " This is harmless if you meant to stop there. If not, standardise X or "
                message += "raise max_iter. Or the classes may not be separable by this model."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)


class Classifier(Neuron):
    """Prediction from the weights w and the bias b, which all the models share."""

    classes_ = np.array([-1, 1])  # the labels: (negative, positive)
    columns_: list[object] | None = None  # the feature names, if X had any

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Validate X, and return its scores.  [A 2.3; B 2.1]

        >>> model = Perceptron()
        >>> model.w, model.b = np.array([1, 1]), -3
        >>> model.decision_function([[2, 2], [0, 1]]).tolist()
        [1.0, -2.0]
        >>> model.decision_function([[2, 2, 2]])
        Traceback (most recent call last):
        ValueError: X has shape (1, 3); expected samples of 2 features, as in fit.
        """
        return self.compute_finite_scores(self.check_prediction_input(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the label of each sample in X, or of a single sample.  [A 4.2]

        >>> model = Perceptron()
        >>> model.w, model.b = np.array([1, 1]), -3
        >>> model.predict([[2, 2], [0, 1]]).tolist(), model.predict([2, 2]).tolist()
        ([1, -1], 1)
        """
        z = self.decision_function(X)
        return self.check_classes().take(self.is_positive(z))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the accuracy: the fraction of the samples X that get their label y.  [B 4.3]

        >>> model = Perceptron()
        >>> model.w, model.b = np.array([1]), 0
        >>> model.score([[-2], [-1], [1], [2]], [-1, 1, 1, 1])  # only X[1] is misclassified
        0.75
        """
        predictions = np.atleast_1d(self.predict(X))
        labels = check_labels(y, len(predictions))
        check_known_labels(np.unique(labels[predictions != labels]), self.check_classes())
        return float(np.mean(predictions == labels))

    # This part follows scikit-learn's conventions.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the options by name. `deep` is scikit-learn's, and has no effect.

        >>> Perceptron(max_iter=5).get_params()["max_iter"]
        5
        """
        return {name: getattr(self, name) for name in get_default_options(type(self))}

    def set_params(self, **options: object) -> Self:
        """Change `options` by name, and return the model.

        >>> Perceptron().set_params(order="shuffle")
        Perceptron(order='shuffle')
        """
        for name in options:
            check_choice("An option's name", name, list(get_default_options(type(self))))
        for name, value in options.items():
            setattr(self, name, value)
        return self

    @property
    def coef_(self) -> np.ndarray:
        """w as a read-only matrix. `intercept_` is b, and `n_iter_` the number of epochs.

        >>> model = Perceptron(learning_rate=1, init_scale=0).fit([[-1], [1]], [-1, 1])
        >>> model.coef_.tolist(), model.intercept_.tolist(), model.n_iter_
        ([[1.0]], [-1.0], 2)
        """
        return check_numbers(np.atleast_2d(self.w), "w")

    @property
    def intercept_(self) -> np.ndarray:
        return check_numbers(np.atleast_1d(self.b), "b")

    @property
    def n_iter_(self) -> int:
        return len(self.errors_)

    @property
    def n_features_in_(self) -> int:
        return np.shape(self.w)[-1]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "w")

    def __sklearn_tags__(self) -> object:
        from sklearn import utils  # only scikit-learn calls this method

        return utils.Tags(
            "classifier",
            utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(multi_class=False),
            input_tags=utils.InputTags(sparse=True),
        )

    def __repr__(self) -> str:
        changed_options = []
        for name, default in get_default_options(type(self)).items():
            if repr(getattr(self, name, default)) != repr(default):
                changed_options.append(f"{name}={getattr(self, name)!r}")
        return f"{type(self).__name__}({', '.join(changed_options)})"

    # This part validates X, and the attributes, which may have been set by hand.

    def check_prediction_input(self, X: ArrayLike) -> np.ndarray:
        """Return X as floats, if it holds one or more samples that the model can score."""
        if not hasattr(self, "w"):
            raise ValueError("This model is not fitted. Call fit(X, y) first.")
        self.check_weights()
        check_choice("tie", self.tie, ["positive", "negative"])
        samples = check_numbers(X)
        check_columns(samples, get_column_names(X), self.n_features_in_, self.columns_)
        return samples

    def compute_finite_scores(self, X: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            z = self.scores(X[None] if X.ndim == 1 else X)
        if np.count_nonzero(np.isfinite(z)) < z.size:  # faster than .all()
            raise ValueError("The scores overflow. Scale X down, and check that w is finite.")
        return z[0] if X.ndim == 1 else z

    def check_weights(self) -> None:
        w_shape = np.shape(self.w)
        if len(w_shape) != 1:
            raise ValueError(f"w has shape {w_shape}; expected 1 dimension: use np.ravel(w).")
        if not isinstance(self.b, float) and np.shape(self.b) not in [(), (1,)]:
            raise ValueError(f"b has shape {np.shape(self.b)}; expected one number.")

    def check_classes(self) -> np.ndarray:
        classes = np.asarray(self.classes_)
        class_count = 2 if np.ndim(self.w) == 1 else len(self.w)
        if classes.shape != (class_count,):
            raise ValueError(f"classes_ is {classes.tolist()}; expected {class_count} labels.")
        return classes


@dataclass(eq=False, repr=False)
class Perceptron(Learner, Classifier):
    """A linear classifier for two classes, which learns from its mistakes.  [A 4.2; B 3.1]

    Parameters
    ----------
    learning_rate : float
        eta, the size of an update.  [A 3.3]
    max_iter : int
        The maximum number of epochs (passes over the samples).
    init_scale : float
        The standard deviation of the random initial weights. 0 starts from zero.  [A 3.2]
    fit_bias : bool
        Whether to learn b. Use False if X has a column of ones, as in article A.
    order : {"fixed", "shuffle", "random_mistake"}
        Visit the samples as given, or in a new random order in each epoch. With "random_mistake",
        each epoch is one update, on a mistake that is picked at random.
    margin : float or None
        If it is a number, a sample is a mistake when y * z <= margin. Most books use 0.
    tie : {"positive", "negative"}
        The class that a score of exactly 0 predicts.
    decay : bool
        Whether to divide eta by sqrt(epoch + 1).  [B 6.1]
    random_state : int or None
        The seed of the initial weights and of the order. None uses np.random.

    Attributes
    ----------
    w, b : ndarray, float
        The weights and the bias. `coef_` and `intercept_` are scikit-learn's forms of them.
    classes_ : ndarray
        The labels: (negative, positive).
    errors_ : list of int
        The number of mistakes in each epoch. `n_iter_` is the number of epochs.
    error_counts_ : list of int
        With "random_mistake", the misclassified samples at the start and after each update.
    converged_ : bool
        If True, every training sample is classified correctly.

    Examples
    --------
    >>> model = Perceptron(learning_rate=1, init_scale=0).fit([[-1], [1]], ["cold", "hot"])
    >>> model.decision_function([[-5], [5]]).tolist(), model.predict([[-5], [5]]).tolist()
    ([-6.0, 4.0], ['cold', 'hot'])
    """

    def initialise_training(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        w0: ArrayLike | None = None,
        b0: ArrayLike = 0.0,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Validate the input, set the initial weights, and return X and y ready for `learn`."""
        self.check_options()  # validation comes first, so that invalid input changes nothing
        samples = check_X(X)
        y, classes = self.encode_labels(y, len(samples), classes)
        w, b = self.check_initial_weights(w0, b0, samples.shape[1], len(classes))
        self._generator = None
        if w0 is None and self.init_scale:
            w = self.get_random_state().randn(*w.shape) * self.init_scale
        record_training_data(self, samples, get_column_names(X), classes)
        self.w, self.b = w.copy(), copy(b)
        self.w0_, self.b0_ = w, b
        self._uses_blocks = blocks is not None and blocks.enable_blocks(self, samples)
        return samples, y

    def resume_training(
        self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Like `initialise_training`, but keep the current weights, if there are any."""
        if provenance:
            provenance.check_resumable(self)
        if classes is not None:
            classes = np.array(sorted(set(check_labels(classes, name="classes").tolist())))
        if not hasattr(self, "w"):
            return self.initialise_training(X, y, classes)
        if "classes_" in vars(self):  # keep their order, which gives the weights their meaning
            known_classes = self.check_classes().tolist()
            if classes is not None and classes.tolist() != sorted(known_classes):
                raise ValueError(f"classes was {known_classes}. To change it, call fit.")
            classes = self.classes_
        if not self.errors_:  # the weights were set by hand
            return self.initialise_training(X, y, classes, self.w, self.b)
        self.check_options()
        samples = check_X(X)
        check_columns(samples, get_column_names(X), self.n_features_in_, self.columns_)
        y, _ = self.encode_labels(y, len(samples), classes)
        self.w, self.b = np.array(self.w, dtype=float), copy(self.b)  # the caller may keep the old
        self.error_counts_, self.converged_ = list(self.error_counts_), False
        if provenance:
            provenance.record_next_batch(self, samples)
        self._uses_blocks = blocks is not None and blocks.enable_blocks(self, samples)
        return samples, y

    def encode_labels(
        self, y: ArrayLike, sample_count: int, classes: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray]:
        return check_y(y, sample_count, classes)

    def check_initial_weights(
        self, w0: ArrayLike | None, b0: ArrayLike, feature_count: int, class_count: int
    ) -> tuple[np.ndarray, Any]:
        w = np.zeros(feature_count) if w0 is None else check_numbers(w0, "w0").copy()
        b = check_numbers(b0, "b0")
        if w.shape != (feature_count,):
            expected = f"{(feature_count,)}, one weight per feature"
            raise ValueError(f"w0 has shape {w.shape}; expected {expected}.")
        if b.shape != ():
            raise ValueError(f"b0 has shape {b.shape}; expected one number.")
        return w, float(b)

    def check_options(self) -> None:
        check_range("learning_rate", self.learning_rate)
        check_range("max_iter", self.max_iter, 1, integer=True)
        check_range("init_scale", self.init_scale, 0)
        check_choice("fit_bias", self.fit_bias, [True, False])
        check_choice("order", self.order, ["fixed", "shuffle", "random_mistake"])
        check_range("margin", 0 if self.margin is None else self.margin, 0)
        check_choice("tie", self.tie, ["positive", "negative"])
        check_choice("decay", self.decay, [True, False])
        check_range("random_state", self.random_state or 0, 0, 2**32 - 1, integer=True)


class Step(NamedTuple):
    """One update.

    Attributes
    ----------
    epoch, row : int
        The epoch and the sample's index, both from 0. The row -1 means all samples at once.
    w, b : ndarray, float
        The weights and the bias after the update.
    """

    epoch: int
    row: int
    w: np.ndarray
    b: float


class ConvergenceWarning(UserWarning):
    """Training stopped before it had converged.  [A 5.1]"""


# Input validation.  [A 5.3]

MAX_CELLS = 250_000_000  # in a dense array that is built for you: 2 GB


def check_X(X: ArrayLike) -> np.ndarray:
    """Return X as a matrix of floats, with one row per sample."""
    samples = check_numbers(X)
    if samples.ndim != 2:
        advice = "Try np.reshape(X, (len(X), -1))."
        raise ValueError(f"X has shape {samples.shape}; expected 2 dimensions. {advice}")
    return samples


def check_y(
    y: ArrayLike, sample_count: int, classes: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return y as +1 and -1, and the labels (negative, positive) that those stand for."""
    y = check_labels(y, sample_count)
    equals_first = y == y[0]
    unique_labels = y.take([0, equals_first.argmin()])  # faster than np.unique
    if np.count_nonzero(equals_first | (y == unique_labels[1])) < sample_count:
        raise ValueError(
            f"y has {len(np.unique(y))} different labels; expected 2. For more classes, use "
            "perceptron_lab.variants.MulticlassPerceptron. If y is continuous, apply a "
            "threshold, as in y > 5."
        )
    if classes is None:
        if unique_labels[0] == unique_labels[1]:
            advice = "Add samples of the other, or pass both as classes=[a, b]."
            raise ValueError(f"y has one class, {y.item(0)!r}. {advice}")
        classes = np.sort(unique_labels)
    else:
        classes = check_labels(classes, name="classes").copy()
    if len(classes) != 2 or classes[0] == classes[1]:
        raise ValueError(f"classes must be two labels, (negative, positive), not {classes}.")
    check_known_labels(unique_labels, classes)
    is_positive = equals_first if y.item(0) == classes.item(1) else ~equals_first
    return is_positive * 2.0 - 1, classes


def check_numbers(values: Any, name: str = "X") -> np.ndarray:
    """Return `values` as a read-only array of finite floats. Errors call the parameter `name`."""
    if hasattr(values, "select_dtypes") and all(dtype.kind in "biuf" for dtype in values.dtypes):
        values = values.to_numpy(float)  # pandas would convert bool and float columns to objects
    array = convert_to_array(values, name)
    if array.dtype.kind not in "biuf":
        for index, value in np.ndenumerate(np.asarray(values, dtype=object)):
            if not isinstance(value, (Real, np.bool_)) or array.dtype.kind in "mM":
                raise ValueError(f"{name}{list(index)} is {value!r}; expected a real number.")
            if isinstance(value, int) and abs(value) > 1e300:
                raise ValueError(f"{name}{list(index)} would overflow a float. Scale it down.")
    array = array.astype(float, copy=not array.flags.forc).view()  # a strided array is slow
    flat_array = array.ravel("K")
    if not np.vdot(flat_array, flat_array) < 1e200:  # one fast pass finds NaN and huge values
        index = tuple(map(int, np.unravel_index(np.abs(array).argmax(), array.shape)))
        description = f"{name}{list(index)} is {array[index]}"
        if np.isfinite(array[index]):
            raise ValueError(f"{description}, which may overflow in a score. Scale it down.")
        advice = "Drop that sample, or fill it in."
        raise ValueError(f"{description}; expected a finite number. {advice}")
    array.setflags(write=False)  # so that an edited `update` cannot change the caller's X
    return array


def check_labels(values: ArrayLike, sample_count: int | None = None, name: str = "y") -> np.ndarray:
    """Return `values` as a 1-D array of labels that are all finite numbers, or all text."""
    labels = convert_to_array(values, name)
    if labels.ndim == 0 or labels.size != len(labels):
        raise ValueError(f"{name} has shape {labels.shape}; expected a 1-D list of labels.")
    if sample_count not in (None, len(labels)):
        raise ValueError(f"X has {sample_count} samples, but y has {len(labels)} labels.")
    if labels.dtype.kind not in ("biufUS" if isinstance(values, np.ndarray) else "biuf"):
        items = np.asarray(values, dtype=object).ravel().tolist()  # or NaN would become "nan"
        expected_type = str if isinstance(items[0], str) else (Real, np.bool_)
        for index, item in enumerate(items):
            if not isinstance(item, expected_type):
                raise ValueError(f"{name}[{index}] is {item!r}; expected all numbers, or all text.")
        labels = np.array(items)
    if labels.dtype.kind == "f":
        check_numbers(labels.ravel(), name)
    return labels.ravel()


def check_known_labels(labels: np.ndarray, classes: np.ndarray) -> None:
    known_labels = classes.tolist()
    for label in labels.tolist():
        if label not in known_labels:
            raise ValueError(f"y has the label {label!r}; expected one of {known_labels}.")


def check_columns(
    X: np.ndarray,
    names: list[object] | None,
    expected_count: int,
    expected_names: list[object] | None,
) -> None:
    if names and expected_names and names != expected_names:
        raise ValueError(f"X has the columns {names}; expected, in order, {expected_names}.")
    if X.ndim not in (1, 2) or X.shape[-1] != expected_count:
        expected = f"samples of {expected_count} features, as in fit"
        raise ValueError(f"X has shape {X.shape}; expected {expected}.")


def check_range(
    name: str, value: object, low: float = 1e-50, high: float = 1e50, integer: bool = False
) -> None:
    number_types = (int, np.integer) if integer else (int, float, np.integer, np.floating)
    if not (isinstance(value, number_types) and low <= float(value) <= high):
        expected = "an integer" if integer else "a number"
        raise ValueError(f"{name} must be {expected} from {low} to {high}, not {value!r}.")


def check_choice(name: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {choices}, not {value!r}.")


def check_cell_count(name: str, shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MAX_CELLS:
        raise ValueError(
            f"{name} would have shape {shape} as a dense array; MAX_CELLS is {MAX_CELLS:,}. "
            "Use fewer samples, features, categories or words."
        )


def convert_to_array(values: Any, name: str) -> np.ndarray:
    if hasattr(values, "toarray"):  # a sparse matrix
        check_cell_count(name, values.shape)
        values = values.toarray()
    if hasattr(type(values), "recordmask"):
        raise ValueError(f"{name} is a masked array. Convert it with {name}.filled(value).")
    try:
        array = np.asarray(values)
    except ValueError:
        row = np.argmax([np.size(row) != np.size(values[0]) for row in values])
        raise ValueError(f"{name} is ragged at row {row}; expected rows of one length.") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty, with shape {array.shape}. Did a filter drop every row?")
    return array


def get_column_names(X: object) -> list[object] | None:
    """Return the column names of a data frame, or of one row of a pandas frame."""
    names = X.axes[-1] if hasattr(X, "axes") else getattr(X, "columns", [])
    return list(names) or None


def record_training_data(
    model: Classifier, X: np.ndarray, column_names: list[object] | None, classes: np.ndarray
) -> None:
    """Clear the model's training history, and record the form of the new data."""
    candidates = (X[:50] == 1).all(axis=0).nonzero()[0].tolist()
    model.ones_columns_ = [j for j in candidates if (X[:, j] == 1).all()]
    model.classes_, model.columns_ = classes, column_names
    model.errors_, model.error_counts_, model.converged_ = [], [], False
    if provenance:
        provenance.record_training_set(model, X)


def get_default_options(model_class: type) -> dict[str, object]:
    """Return the default of each option. With **kwargs, a class has its parent's options too."""
    defaults: dict[str, object] = {}
    for parent_class in model_class.__mro__:
        parameters = inspect.signature(parent_class).parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        for parameter in named:
            defaults.setdefault(parameter.name, parameter.default)
        if len(named) == len(parameters):
            break
    return defaults


try:  # the package is optional: without it, training is slower, and gives the same weights
    from perceptron_lab import blocks, provenance
except ImportError:
    blocks = provenance = None  # type: ignore[assignment]
