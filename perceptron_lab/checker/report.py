"""`check`, and the report that it returns."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np

from ..cli.console import escape_lines
from ..messages import format_fields, format_guide_reference
from ..perceptron import Perceptron
from .contract import create_contract_error, list_parameters, validate_trainer
from .faults import FaultFinder
from .interpretation import choose_interpretation
from .probes import MAIN_PROBES, NEEDS_BIAS, THREE_FEATURES, Probe, train_reference
from .rule import Fault
from .source import format_line_number
from .trials import TRACED_PROBES, Interpretation, Run, Trials
from .updates import describe_rule, format_updates

GUIDE_ENTRIES = {  # each cause, and its heading in troubleshooting.md
    "the wrong sign": "The update has the wrong sign",
    "the weights never move": "It converges at once",
    "no working bias": "No bias",
    "updates on correct rows": "It updates on correct rows",
    "the weights are overwritten": "The weights are overwritten",
    "only one label moves the line": "Labels of 0 and 1",
    "an endless loop": "It never stops",
    "one pass only": "It stops too early",
    "it quits early": "It stops too early",
    "too few epochs": "It stops too early",
    "it skips a row": "It skips a row",
    "it ignores a third feature": "It ignores a third feature",
    "predict disagrees": "predict disagrees with training",
    "some rows stay wrong": "Some rows stay wrong",
    "a crash": "It raises an exception",
}
SHAPE_ERROR = "could not be broadcast"  # NumPy has no exception class for it
VERDICTS = {True: "correct", False: "a bug", None: "no bug found, but it has a limit"}
LABEL_PARAMETER = re.compile(r"(?i)[ytd]s?|\w*_y|y\w+|\w*(class|label|target|output|answer)\w*")


@dataclass(repr=False)
class Report:
    """The result of `check`. Print it.

    Attributes
    ----------
    ok : bool or None
        False for a bug or an exception. None if no update was faulty, but the code has a limit.
    cause : str
        A short name for the fault.
    X, y : ndarray or None
        A counterexample.
    options : dict or None
        With these options, Perceptron finds the same weights as your correct code.
    line : str or None
        The text of the line that broke the rule or raised, if the trace singles one out.
    details : dict
        The other printed fields, by heading.
    """

    ok: bool | None
    cause: str = ""
    X: np.ndarray | None = None
    y: np.ndarray | None = None
    options: dict[str, Any] | None = None
    line: str | None = None
    details: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        fields = {"Verdict": self.format_verdict(), "Cause": self.cause} | self.details
        return escape_lines(format_fields(fields))

    def format_verdict(self) -> str:
        """Return `ok` in words."""
        if self.cause == "a crash":
            return "an exception, so the rule was not tested"
        return VERDICTS[self.ok]


def check(train: Any) -> Report:
    """Run your function `train(X, y)`, or your model with `fit(X, y)`, on small separable data.

    It may return (w, b), one vector with the bias first or last, or an object with `predict`.
    Your code runs in this process, with no sandbox. Do not call `check` from several threads.

    Parameters
    ----------
    train : function, class or model
        Any other signature raises a TypeError with a template: see docs/checker.md.

    Examples
    --------
    >>> from perceptron_lab.perceptron import train
    >>> print(check(train))
    Verdict:  correct
    Scope:    Separable data only. Nothing was tested on data that no line separates.
    Rule:     Its traced updates follow the rule.
    Labels:   -1 and +1
    Same as:  Perceptron(learning_rate=1, init_scale=0)
    >>> check(lambda X, y: train(X, y, max_iter=2)).cause
    'too few epochs'
    """
    return _run_trials(Trials(validate_trainer(train)))


def _run_trials(trials: Trials) -> Report:
    interpretations = []
    for interpretation in trials.iter_interpretations():
        interpretations.append(interpretation)
        if all(trials.find_errors(probe, interpretation) == [] for probe in MAIN_PROBES):
            if not FaultFinder(trials, interpretation).find_failure():
                return _report_success(trials, interpretation)

    results = [run.execution.result[0] for run in trials.runs.values() if run.execution.result]
    if results and all(trials.find_errors(NEEDS_BIAS, each) is None for each in interpretations):
        # A slow program returns its w and b only on the probes that it has time to finish.
        runs = [trials.run_probe(NEEDS_BIAS, each.convention) for each in interpretations]
        is_slow = any(run.execution.is_stopped for run in runs)
        if not (is_slow and any(map(Run.has_returned_weights, trials.runs.values()))):
            raise create_contract_error(trials.trainer, f"No w and b are in {results[0]!r:.60}.")
    interpretation = choose_interpretation(trials, interpretations)
    finder = FaultFinder(trials, interpretation)
    if finder.needs_more_lines(NEEDS_BIAS):
        if trials.extend_limit(NEEDS_BIAS, interpretation.convention):
            return _run_trials(trials)
    traces = [  # with times, since a rule that omits x can alternate between the same two values
        [(each.update.time, *each.update.after) for each in finder.list_updates(probe)]
        for probe in TRACED_PROBES
    ]
    if traces[0] and traces[0] == traces[1]:
        problem = "Its updates are the same for the opposite labels, which are ±1 or 0 and 1."
        raise create_contract_error(trials.trainer, problem)
    failure = finder.find_failure()
    if failure and failure[1].ok is False:
        interpretation, failure = _try_other_labels(finder, interpretations, failure)
    if not failure:
        return _report_success(trials, interpretation)
    if not results and _may_need_adapter(trials, interpretation, failure[0]):
        name = list_parameters(trials.trainer)[:2][-1].name
        if not LABEL_PARAMETER.fullmatch(name):
            problem = f"With the labels as {name}, it raises {failure[1].observation}"
            raise create_contract_error(trials.trainer, problem)
    return _report_failure(trials, interpretation, *failure)


def _try_other_labels(
    finder: FaultFinder, interpretations: list[Interpretation], failure: tuple[Probe, Fault]
) -> tuple[Interpretation, tuple[Probe, Fault] | None]:
    """Code has no bug if, with the other labels, it learns the counterexample and shows none."""
    trials, other_convention = finder.trials, finder.interpretation.convention.switch_labels()
    for other in interpretations:
        if other.convention == other_convention and trials.can_learn(failure[0], other):
            with suppress(TypeError):  # it cannot be tested with these labels
                other_failure = FaultFinder(trials, other).find_failure()
                if not other_failure or other_failure[1].ok is None:
                    return other, other_failure
    return finder.interpretation, failure


def _may_need_adapter(trials: Trials, interpretation: Interpretation, probe: Probe) -> bool:
    """Return whether it raised an exception that could come from the form of its input."""
    execution = trials.run_probe(probe, interpretation.convention).execution
    exceptions = {run.execution.exception for run in trials.runs.values()}
    has_shape_error = SHAPE_ERROR in execution.exception
    return execution.may_need_other_input and len(exceptions) > 1 and not has_shape_error


def _report_success(trials: Trials, interpretation: Interpretation) -> Report:
    convention = interpretation.convention
    details = {"Scope": "Separable data only. Nothing was tested on data that no line separates."}
    updates = trials.list_all_updates(interpretation, TRACED_PROBES)
    details["Rule"] = describe_rule(updates, interpretation.layout)
    details["Labels"] = "-1 and +1" if convention.negative_label else "0 and 1"
    relabelled = interpretation._replace(convention=convention.switch_labels())
    if all(trials.find_errors(probe, relabelled) == [] for probe in MAIN_PROBES):
        details["Labels"] = "-1 and +1, or 0 and 1"
    if convention.ones_index is not None:
        details["Input"] = "It has no bias of its own, so X needs a column of ones."
    if trials.run_probe(NEEDS_BIAS, convention).has_changed_input:
        details["Note"] = "It changes the caller's X or y. If you do not mean that, use a copy."
    if exception := trials.run_probe(THREE_FEATURES, convention).execution.exception:
        details["Limit"] = f"With three features it raises {exception}"
    details["Same as"] = "No options of Perceptron that were tried give the same weights."
    if options := _find_equivalent_options(trials, interpretation):
        details["Same as"] = repr(Perceptron(**options))
    return Report(True, options=options, details=details)


def _find_equivalent_options(
    trials: Trials, interpretation: Interpretation
) -> dict[str, Any] | None:
    """Return the options with which Perceptron gets the same weights, if there are any."""
    actual = [trials.get_weights(probe, interpretation) for probe in TRACED_PROBES]
    if actual[0] is None or actual[1] is None:
        return None
    has_ones = interpretation.convention.ones_index is not None
    rules: list[dict[str, Any]] = [{}, {"margin": 0}, {"tie": "negative"}]
    for scale, rule, step_count in product((0, 0.01), rules, range(1, 7)):
        initial = scale * np.random.RandomState(0).randn(3) * [1, 1, has_ones]
        rate = float(f"{abs(actual[0][2] - initial[2]) / step_count:.6g}") or 1  # from b's change
        options = {
            "learning_rate": int(rate) if rate % 1 == 0 else rate,
            "init_scale": scale,
        } | rule
        models = (train_reference(probe, initial, **options) for probe in TRACED_PROBES)
        if all(np.allclose(v, [*m.w, m.b], 0, 1e-4 * rate) for v, m in zip(actual, models)):  # type: ignore[arg-type]
            return options | {"fit_bias": False} if has_ones else options
    return None


def _report_failure(
    trials: Trials, interpretation: Interpretation, probe: Probe, fault: Fault
) -> Report:
    X, y = interpretation.convention.list_arguments(probe)
    line = trials.source.get_text(fault.location) if fault.location else None
    details = {"Line": f"{format_line_number(fault.location)}: {line}" if fault.location else ""}
    details |= {"Seen": fault.observation, "Fails on": f"X = {X}, y = {y}"}
    guide = format_guide_reference(GUIDE_ENTRIES[fault.cause])
    if fault.cause == "a crash":
        type_name = "list" if interpretation.convention.uses_lists else "numpy.ndarray"
        details["Types"] = f"X and y were each a {type_name}."
        if SHAPE_ERROR in fault.observation:
            guide = format_guide_reference("Shapes that do not match")
        elif _may_need_adapter(trials, interpretation, probe):
            details["Types"] += " If your code expects other input, it needs an adapter."
            guide = format_guide_reference("Templates", "docs/checker.md")
    else:
        if errors := trials.find_errors(probe, interpretation):
            details["Result"] = f"Row {errors[0]} is misclassified."
        if probe != THREE_FEATURES:
            updates = trials.list_updates(probe, interpretation)
            details["Your run"] = format_updates(updates, probe, interpretation)
    details["Guide"] = guide
    return Report(fault.ok, fault.cause, np.array(X), np.array(y), None, line or None, details)
