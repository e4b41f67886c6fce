"""Find the perceptron in one homework file, and check it. This runs in a process of its own."""

import inspect
import json
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ..cli.console import quote_command
from ..messages import format_fields, format_truncated_list
from .contract import format_adapter_advice, get_method_name, validate_trainer
from .execution import FULL_LIMIT, execute_call
from .loading import load_module
from .report import check
from .source import Source
from .updates import FOLLOWS_RULE

DEFAULT_NAMES = ("train", "Perceptron")
CORRECT, NOT_CORRECT, NOT_CHECKED = "correct", "with a bug, a limit or an exception", "not checked"


class Outcome(NamedTuple):
    status: str  # one of the three above
    summary: str  # one line
    report: str


def reject_file(reason: str) -> Outcome:
    report = format_fields({"Verdict": NOT_CHECKED}) + f"\n{reason}"
    return Outcome(NOT_CHECKED, f"{NOT_CHECKED}. {reason.splitlines()[0]}", report)


def write_outcome(path: str, name: str, outcome_path: str) -> None:
    Path(outcome_path).write_text(json.dumps(check_file(Path(path), name)))
    os._exit(0)  # the homework's own threads and exit handlers could wait for ever


def check_file(path: Path, name: str) -> Outcome:
    module = ModuleType("homework")  # not "__main__", so its guarded code does not run
    try:
        skipped_parts = load_module(module, path)
    except (SyntaxError, OSError, ValueError) as error:
        return reject_file(f"{type(error).__name__}: {error}")
    outcome = _check_expression(module, name) if name else _check_definitions(module, path)
    if not skipped_parts:
        return outcome
    summary = f"{outcome.summary} [Skipped {format_truncated_list(skipped_parts, 1)}]"
    listing = format_fields({"Skipped": format_truncated_list(skipped_parts, 10, "\n")})
    separator = "\n\n" if outcome.status == NOT_CHECKED else "\n"
    return Outcome(outcome.status, summary, outcome.report + separator + listing)


def _check_expression(module: ModuleType, expression: str) -> Outcome:
    """Check what --name gives: a name, or a call such as Perceptron(0.1, 50)."""
    execution = execute_call(lambda: eval(expression, vars(module)), FULL_LIMIT, Source())
    if execution.exception or execution.is_stopped:
        return reject_file(
            f"--name {expression} failed: {execution.exception or 'it did not end'}."
        )
    return _check_trainers({expression: execution.result})


def _check_definitions(module: ModuleType, path: Path) -> Outcome:
    """Check `adapter`; or else `train` and `Perceptron`; or else the only class that can train."""
    definitions = {  # not imported, as scikit-learn's Perceptron may be
        name: value
        for name, value in vars(module).items()
        if getattr(value, "__module__", "") == module.__name__
    }
    if "adapter" in definitions:
        return _check_trainers({"adapter": definitions["adapter"]})
    trainers = {name: definitions[name] for name in DEFAULT_NAMES if name in definitions}
    classes = {name: value for name, value in definitions.items() if _is_model_class(value)}
    if len(classes) == 1 and not any(map(_is_testable, trainers.values())):
        trainers |= classes
    outcome = _check_trainers(trainers) if trainers else _reject_definitions(definitions)
    if outcome.status != NOT_CHECKED:
        return outcome

    other_names = [name for name in definitions if name not in trainers]
    candidates = [name for name in other_names if _is_testable(definitions[name])]
    for name, model_class in classes.items():
        parameters = inspect.signature(model_class).parameters.values()
        if blanks := [f"<{p.name}>" for p in parameters if p.default is p.empty]:
            candidates.append(f"{name}({', '.join(blanks)})")
    if not candidates:
        return outcome
    command = [sys.executable, "-m", "perceptron_lab.checker", str(path), "--name"]
    commands = [f"Try: {quote_command([*command, candidate])}" for candidate in candidates]
    summary = f"{outcome.summary} Try --name with: {format_truncated_list(candidates)}."
    return Outcome(NOT_CHECKED, summary, "\n".join([outcome.report, "", *commands]))


def _is_model_class(value: object) -> bool:
    return inspect.isclass(value) and bool(get_method_name(value))


def _is_testable(trainer: object) -> bool:
    try:
        validate_trainer(trainer)
    except TypeError:
        return False
    return True


def _reject_definitions(definitions: dict[str, Any]) -> Outcome:
    if names := [name for name, value in definitions.items() if callable(value)]:
        problem = f"It defined no train or Perceptron, only {format_truncated_list(names)}."
        return reject_file(f"{problem}\n{format_adapter_advice()}")
    return reject_file(
        "It is a script: it defines no function or class, so there is nothing to call.\n"
        "Put its training loop in a function train(X, y) that returns w, b."
    )


def _check_trainers(trainers: dict[str, Any]) -> Outcome:
    outcomes, errors = {}, []
    for name, trainer in trainers.items():
        try:
            outcomes[name] = check_trainer(trainer)
        except TypeError as error:  # beside a class, `train` may be only the main program
            errors.append(str(error))
    if not outcomes:
        return reject_file(errors[-1])
    notes = [error.splitlines()[0] for error in errors]
    summaries = [f"{name}: {outcome.summary}" for name, outcome in outcomes.items()]
    reports = [f"Checked:  {name}\n{outcome.report}" for name, outcome in outcomes.items()]
    report = "\n\n".join(reports) + "\n" + format_fields({"File": " ".join(notes)})
    is_correct = all(outcome.status == CORRECT for outcome in outcomes.values())
    return Outcome(
        CORRECT if is_correct else NOT_CORRECT, " ".join(summaries + notes), report.rstrip()
    )


def check_trainer(trainer: object) -> Outcome:
    report = check(trainer)
    summary = f"{report.format_verdict()}."
    if report.cause == "a crash":
        summary += f" {report.details['Seen']}"
    elif report.cause:
        summary += f" Cause: {report.cause}."
    elif report.details["Rule"] != FOLLOWS_RULE:
        summary += f" {report.details['Rule']}"
    if "Input" in report.details:
        summary += f" {report.details['Input']}"
    if report.line:
        summary += f" Line {report.details['Line']}"
    return Outcome(CORRECT if report.ok else NOT_CORRECT, summary, str(report))
