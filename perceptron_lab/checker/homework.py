"""Load one homework file, and check what it defines. This runs in a process of its own."""

import json
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from ..messages import format_fields
from .execution import FULL_LIMIT, execute_call
from .report import check
from .source import Source
from .updates import FOLLOWS_RULE

DEFAULT_NAMES = ("train", "Perceptron")


class Outcome(NamedTuple):
    is_correct: bool
    summary: str  # one line
    report: str


def reject_file(reason: str) -> Outcome:
    report = format_fields({"Verdict": "not checked"}) + f"\n{reason}"
    return Outcome(False, f"not checked. {reason.splitlines()[0]}", report)


def write_outcome(path: str, name: str, outcome_path: str) -> None:
    Path(outcome_path).write_text(json.dumps(check_file(Path(path), name)))
    os._exit(0)  # the homework's own threads and exit handlers could wait for ever


def check_file(path: Path, name: str) -> Outcome:
    if path.suffix == ".ipynb":
        return reject_file("It is a notebook. Export it as a .py file, or call check in a cell.")
    module = ModuleType("homework")  # not "__main__", so its guarded code does not run
    try:
        failure = load_module(module, path)
    except (SyntaxError, OSError) as error:
        return reject_file(f"{type(error).__name__}: {error}")
    trainers = {}
    for candidate in [name] if name else DEFAULT_NAMES:
        trainer = vars(module).get(candidate)
        is_own = getattr(trainer, "__module__", "") == module.__name__  # not scikit-learn's
        if trainer is not None and (name or is_own):
            trainers[candidate] = trainer
    if not trainers:
        advice = "" if name else " To check another name, pass --name."
        names = name or " or ".join(DEFAULT_NAMES)
        return reject_file(f"{failure} It defined no {names}.{advice}".strip())

    outcomes, errors = {}, []
    for candidate, trainer in trainers.items():
        try:
            outcomes[candidate] = check_trainer(trainer)
        except TypeError as error:  # beside a class, `train` may be only the main program
            errors.append(str(error))
    if not outcomes:
        return reject_file(f"{failure} {errors[-1]}".strip())
    notes = [error.splitlines()[0] for error in errors]
    if failure:
        notes.append(f"{failure} What it had defined by then was checked.")
    summaries = [f"{candidate}: {outcome.summary}" for candidate, outcome in outcomes.items()]
    reports = [f"Checked:  {candidate}\n{each.report}" for candidate, each in outcomes.items()]
    report = "\n\n".join(reports) + "\n" + format_fields({"File": " ".join(notes)})
    is_correct = all(outcome.is_correct for outcome in outcomes.values())
    return Outcome(is_correct, " ".join(summaries + notes), report.rstrip())


def load_module(module: ModuleType, path: Path) -> str:
    """Run the file in `module`. If its top-level code does not finish, return a description."""
    code = compile(path.read_bytes(), path, "exec")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.modules.pop("perceptron", None)  # the homework may have a module of that name
    sys.path.insert(0, str(path.parent))
    sys.argv[:] = [str(path)]
    os.chdir(path.parent)
    execution = execute_call(lambda: exec(code, vars(module)), FULL_LIMIT, Source())
    if execution.is_stopped:
        _, line_number = execution.running_lines[0]
        return f"Its top-level code did not end, and was stopped at line {line_number}."
    if execution.exception:
        filename, line_number = execution.exception_location or (str(path), 0)
        location = f"line {line_number} of {Path(filename).name}"
        return f"Its top-level code failed at {location}, with {execution.exception.rstrip('.')}."
    return ""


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
    return Outcome(report.ok is True, summary, str(report))
