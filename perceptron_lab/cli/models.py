"""Create the demo's model from its flags, and prepare it for saving."""

from argparse import Namespace
from copy import copy
from typing import Any

from .. import beyond, variants
from ..diagnostics.fixes import estimate_epoch_budget
from ..features import Standardiser
from ..perceptron import Perceptron
from ..reader import Dataset
from ..reader.errors import TWO_FILES_ADVICE
from .arguments import MODEL_OPTIONS, UsageError, format_flag
from .console import print_text
from .labels import Label

type Model = Perceptron | beyond.MLP | beyond.LinearSVM | beyond.LogisticRegression

MODEL_CLASSES: dict[str, type[Model]] = {
    "perceptron": Perceptron,
    "multiclass": variants.MulticlassPerceptron,
    "batch": variants.BatchPerceptron,
    "pocket": variants.PocketPerceptron,
    "averaged": variants.AveragedPerceptron,
    "kernel": variants.KernelPerceptron,
    "mlp": beyond.MLP,
    "svm": beyond.LinearSVM,
    "logistic": beyond.LogisticRegression,
}
TRAINING_WORK = 2_000_000  # without --max-iter, training gets about this many microseconds


def create_model(args: Namespace, dataset: Dataset, classes: list[Label]) -> Model:
    if len(classes) > 2 and args.model != "multiclass":
        if dataset.is_label_continuous:
            raise UsageError(
                f"The label, {dataset.label_name}, has {len(classes):,} different numbers. These "
                "look like measurements, not classes. Select another column with --label. If they "
                f"really are classes, add --model multiclass.\n{TWO_FILES_ADVICE}"
            )
        if args.model:
            message = f"--model {args.model} needs two classes, but there are {len(classes)}. Use "
            message += "--classes A B for two of them, or --positive A for one against the rest."
            raise UsageError(message, positive=str(classes[0]))
    args.model = args.model or ("multiclass" if len(classes) > 2 else "perceptron")
    model = MODEL_CLASSES[args.model]()
    if args.table and not isinstance(model, Perceptron):
        raise UsageError(f"--model {args.model} does not visit samples one by one.", table=None)
    if args.save and args.model in ("kernel", "mlp"):
        raise UsageError(f"--save needs a linear model, not --model {args.model}.", save=None)
    given = {name: vars(args)[name] for name in MODEL_OPTIONS if vars(args)[name] is not None}
    supported_names = model.get_params().keys()
    if unsupported_names := [name for name in given if name not in supported_names]:
        flags = ", ".join(map(format_flag, unsupported_names))
        message = f"--model {args.model} has no option {flags}."
        raise UsageError(message, **dict.fromkeys(unsupported_names))

    options = {"random_state": args.seed}
    if args.iris and isinstance(model, Perceptron):
        options |= {"learning_rate": 0.2, "max_iter": 50}
    if args.sentences:
        options["init_scale"] = 0  # or the weight of a rare word would be mostly random
    options |= given
    return model.set_params(**{name: options[name] for name in options.keys() & supported_names})


def choose_initial_weights(args: Namespace, model: Model) -> dict[str, Any]:
    """Return w0 and b0 for article A's data, whose own initial weights need no update."""
    is_article_a = not (args.file or args.iris) and args.init_scale is None
    has_one_weight_vector = args.model in ("perceptron", "batch", "pocket", "averaged")
    if is_article_a and has_one_weight_vector and model.get_params()["fit_bias"]:
        print_text(
            "To show learning, this run starts from its section 5.1: w = (1.2, -0.8), b = 0.5."
        )
        return {"w0": [1.2, -0.8], "b0": 0.5}
    return {}


def limit_epochs(args: Namespace, model: Model, dataset: Dataset) -> None:
    if isinstance(model, Perceptron) and args.max_iter is None:
        epoch_budget = estimate_epoch_budget(model, dataset.X, dataset.y, TRAINING_WORK)
        model.max_iter = min(model.max_iter, epoch_budget)


def export_model(model: Any, dataset: Dataset, scaler: Standardiser | None) -> Model:
    """Return a copy of `model` that takes the samples of `dataset`, unscaled and by their names."""
    exported_model = copy(model)
    exported_model.columns_ = dataset.feature_names if dataset.has_header else None
    if scaler:
        exported_model.w, exported_model.b = scaler.unscale(model.w, model.b)
    return exported_model
