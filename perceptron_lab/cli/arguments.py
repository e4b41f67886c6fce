"""The demo's flags: parse them, validate them, and format a command to try."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from .. import IS_INSTALLED, ROOT_DIRECTORY
from .console import quote_command
lazy from ..reader import Options
lazy from ..reader.errors import TWO_FILES_ADVICE

MODEL_NAMES = ["perceptron", "multiclass", "batch", "pocket", "averaged", "kernel"]
MODEL_NAMES += ["mlp", "svm", "logistic"]
MODEL_OPTIONS: dict[str, tuple[type, str]] = {
    "learning_rate": (float, "eta, the size of an update (default 0.01)"),
    "max_iter": (int, "the maximum number of epochs (default 1000, or fewer on large data)"),
    "init_scale": (float, "the deviation of the random initial weights (default 0.01)"),
    "fit_bias": (bool, "learn b (default: yes)"),
    "order": (str, "the order of the samples (default: the model's own)"),
    "margin": (float, "update when y * z <= this; most textbooks use 0"),
    "tie": (str, "the class for a score of 0 (default positive)"),
    "decay": (bool, "divide eta by sqrt(epoch + 1)"),
    "kernel": (str, "kernel: the function (default rbf)"),
    "degree": (int, "kernel: the degree of the polynomial"),
    "gamma": (float, "kernel: a larger gamma makes the rbf narrower"),
    "hidden": (int, "mlp: the number of hidden units"),
    "activation": (str, "mlp: the hidden layer's function (default relu)"),
    "C": (float, "svm, logistic: a smaller C is more regularisation (default 1)"),
}
CHOICES = {
    "order": ["fixed", "shuffle", "random_mistake"],
    "tie": ["positive", "negative"],
    "kernel": ["rbf", "polynomial", "linear"],
    "activation": ["relu", "sigmoid"],
}
DEFAULTS = {"seed": 0, "out": Path("figures")}
NEGATABLE_FLAGS = {"header", "case_sensitive", "fit_bias", "decay"}  # these have a --no- form
DECIMAL_MARKS = {"point": ".", "comma": ","}  # words, because PowerShell reads "," as a list
TABLE_ONLY_FLAGS = ["features", "one_hot", "decimal", "save"]


class UsageError(ValueError):
    """The command cannot continue. With `changes` to its flags, it can. None removes a flag."""

    def __init__(self, message: str, /, **changes: object) -> None:
        super().__init__(message)
        self.changes = changes


def parse_column_key(text: str) -> int | str:
    return int(text) if text.removeprefix("-").isdecimal() else text


def parse_arguments(argv: list[str] | None, description: str) -> argparse.Namespace:
    switch = argparse.BooleanOptionalAction
    parser = argparse.ArgumentParser(
        usage="%(prog)s [FILE] [options]",
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument_group("data (a COLUMN is a name, or an index from 0)").add_argument
    add("file", nargs="?", metavar="FILE", help="a table with a column of labels")
    add("--iris", action="store_true", help="use article B's data and settings, split 70/30")
    add("--sentences", action="store_true", help="FILE holds labelled sentences; test on 30%%")
    add(
        "--label",
        type=parse_column_key,
        metavar="COLUMN",
        help="the labels (default: the last column)",
    )
    add("--text", type=parse_column_key, metavar="COLUMN", help="the sentences")
    add(
        "--features",
        type=parse_column_key,
        nargs="+",
        metavar="COLUMN",
        help="default: all the others",
    )
    add("--skip", type=parse_column_key, nargs="*", metavar="COLUMN", help="omit these columns")
    add("--one-hot", action="store_true", help="give each category a 0/1 column")
    add("--classes", nargs=2, metavar=("NEGATIVE", "POSITIVE"), help="use only these two labels")
    add("--positive", metavar="LABEL", help="this label against all the rest")
    add("--header", action=switch, help="whether the first row holds names (default: detect it)")
    add("--drop-missing", action="store_true", help="drop rows that have a missing value")
    add(
        "--decimal",
        choices=DECIMAL_MARKS,
        help="the decimal mark; the other one separates thousands",
    )
    add("--case-sensitive", action=switch, help="whether Aa and aa are different values")
    add("--encoding", help="such as gbk (default utf-8)")
    add("--test", metavar="FILE", help="measure the accuracy on this file")
    add("--split", type=float, metavar="FRACTION", help="keep this fraction for testing, as in 0.3")
    add("--standardise", "--standardize", action="store_true", help="z-score each column")
    add = parser.add_argument_group("model").add_argument
    add(
        "--model",
        choices=MODEL_NAMES,
        help="default: perceptron, or multiclass for 3 or more classes",
    )
    for name, (value_type, help_text) in MODEL_OPTIONS.items():
        if value_type is bool:
            add(format_flag(name), action=switch, help=help_text)
        else:
            add(format_flag(name), type=value_type, choices=CHOICES.get(name), help=help_text)
    add("--seed", "--random-state", type=int, help="for the weights, order and split (default 0)")
    add = parser.add_argument_group("output").add_argument
    add("--out", type=Path, metavar="DIRECTORY", help="where the figures go (default figures)")
    add("--table", action="store_true", help="print every visit to a sample, not only the first 20")
    add("--no-figures", action="store_true", help="draw nothing")
    add("--save", metavar="MODEL.npz", help="save the model. It takes unscaled samples")
    parser.set_defaults(**DEFAULTS)
    args, unknown_arguments = parser.parse_known_args(argv)
    if unknown_arguments:
        advice = f"\n{TWO_FILES_ADVICE}" if os.path.isfile(unknown_arguments[0]) else ""
        parser.error(f"unrecognized arguments: {' '.join(unknown_arguments)}{advice}")
    return args


def format_flag(name: str) -> str:
    return "FILE" if name == "file" else "--" + name.replace("_", "-")


def check_arguments(args: argparse.Namespace) -> None:
    """Reject flags that would be ignored, or that would fail after a long run."""
    given = _select_given_flags(vars(args))
    conflicts = [("classes", "positive"), ("test", "split"), ("file", "iris")]
    conflicts += [("sentences", name) for name in TABLE_ONLY_FLAGS]
    for kept, removed in conflicts:
        if kept in given and removed in given:
            message = f"{format_flag(kept)} and {format_flag(removed)} cannot be combined."
            raise UsageError(message, **{removed: None})
    for name in [*vars(Options()), "test"]:
        if name in given and not args.file:
            raise UsageError(f"{format_flag(name)} needs a FILE to train on.")
    if "text" in given and not args.sentences:
        raise UsageError("--text is for a file of sentences.", sentences=True)
    if not 0 <= args.seed < 2**32:
        raise UsageError(f"--seed must be from 0 to 2**32 - 1, not {args.seed}.")
    if args.save and not args.save.endswith(".npz"):
        raise UsageError(f"--save is {args.save!r}; expected a name that ends in .npz.")
    if args.save and not Path(args.save).parent.is_dir():
        raise UsageError(f"--save is {args.save!r}, in a directory that does not exist.")
    if args.out.is_file():
        raise UsageError(f"--out must be a directory, but {args.out} is a file.")


def create_reader_options(args: argparse.Namespace) -> Options:
    given = _select_given_flags(vars(args))
    options = Options(**{name: given[name] for name in vars(Options()) if name in given})
    options.decimal = DECIMAL_MARKS.get(args.decimal)
    return options


def _select_given_flags(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in values.items()
        if value is not None and (value is not False or name in NEGATABLE_FLAGS)
    }


def format_command(args: argparse.Namespace, changes: dict[str, Any]) -> str:
    """Return the whole command with `changes` to its flags, quoted for the shell."""
    values = vars(args) | changes
    if values["sentences"]:
        values |= dict.fromkeys(TABLE_ONLY_FLAGS)
    if values["model"] == "perceptron":
        values["model"] = None
    values["decimal"] = {".": "point", ",": "comma"}.get(values["decimal"], values["decimal"])
    # After `uv run`, the shell's own `python` is another interpreter, so name this one.
    interpreter = _shorten_path(Path(sys.executable))
    words = [interpreter if os.sep in interpreter else sys.executable]
    if IS_INSTALLED:
        words += ["-m", "perceptron_lab.demo"]
    else:
        words.append(_shorten_path(ROOT_DIRECTORY / "demo.py"))
    for name, value in _select_given_flags(values).items():
        flag = format_flag(name)
        if name == "file":
            words.append(os.path.join(".", value) if value.startswith("-") else value)
        elif isinstance(value, bool):
            words.append(flag if value else format_flag("no_" + name))
        elif isinstance(value, list):
            words += [flag, *map(str, value)]
        elif isinstance(value, str) and value.startswith("-"):
            words.append(f"{flag}={value}")
        elif isinstance(value, float):
            words += [flag, str(value).removesuffix(".0")]
        elif value != DEFAULTS.get(name):
            words += [flag, str(value)]
    return quote_command(words)


def _shorten_path(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
