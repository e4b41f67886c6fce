"""Run a student's perceptron on the probes, in each calling convention, and cache the results."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from . import result_parsing
from .contract import call_trainer, preserve_trainer
from .execution import FULL_LIMIT, QUICK_LIMIT, Execution, Limit, execute_call
from .probes import INSEPARABLE, INTEGER_PROBES, MAIN_PROBES, NEEDS_BIAS, Probe, find_errors
from .result_parsing import BIAS_NAME, Key, Layout, Values, has_parameter_name
from .rule import CheckedUpdate, check_updates
from .source import Source
from .tracing import TRACE_LENGTH, Tracer, Variable

TRACED_PROBES = MAIN_PROBES[:2]  # traced to the end, to find the variables behind the result
RULE_PROBES = [*MAIN_PROBES, INSEPARABLE]  # a cause must fit the updates on all of these
MAX_CHECKED_UPDATES = 40  # of each trace


class CallingConvention(NamedTuple):
    uses_lists: bool  # instead of arrays
    ones_index: int | None  # where the caller adds a column of ones: -1, 0 or nowhere
    negative_label: int  # -1 or 0

    def build_arguments(self, probe: Probe) -> tuple[Any, Any]:
        X = np.array(probe, dtype=float)[:, :-1]
        if self.ones_index is not None:
            X = np.insert(X, self.ones_index % (X.shape[1] + 1), 1, axis=1)
        y = np.array([1 if sample[-1] > 0 else self.negative_label for sample in probe])
        return (X.tolist(), y.tolist()) if self.uses_lists else (X, y)

    def switch_labels(self) -> CallingConvention:
        return self._replace(negative_label=-1 - self.negative_label)

    def list_arguments(self, probe: Probe) -> tuple[Any, Any]:
        """Return X and y as lists, to print."""
        return self._replace(uses_lists=True).build_arguments(probe)


class Interpretation(NamedTuple):
    """How the code takes its data, and where it keeps w and b."""

    convention: CallingConvention
    layout: Layout


class Run(NamedTuple):
    execution: Execution
    values: Values  # from the result or, if there is none, from the trace
    is_positive: np.ndarray | None  # the code's own prediction for each sample
    tracer: Tracer
    has_changed_input: bool

    def has_returned_weights(self) -> bool:
        return bool(self.execution.result and result_parsing.list_layouts(self.values))


@dataclass
class Trials:
    trainer: Any
    limit: Limit = QUICK_LIMIT
    can_extend_limit: bool = True
    total_line_count: int = 0
    source: Source = field(default_factory=Source)
    runs: dict[tuple[Probe, CallingConvention, bool], Run] = field(default_factory=dict)
    updates: dict[tuple[Probe, Interpretation], list[CheckedUpdate]] = field(default_factory=dict)

    def run_probe(self, probe: Probe, convention: CallingConvention, trace: bool = False) -> Run:
        """Train on `probe`. With `trace`, stop as soon as the trace is full."""
        trace = trace and probe not in TRACED_PROBES
        if (probe, convention, trace) not in self.runs:
            X, y = convention.build_arguments(probe)
            tracer = Tracer()
            with preserve_trainer(self.trainer) as trainer:
                execution = execute_call(
                    lambda: call_trainer(trainer, X, y),
                    self.limit._replace(line_count=TRACE_LENGTH) if trace else self.limit,
                    self.source,
                    tracer if trace or probe in TRACED_PROBES else None,
                )
                tracer.record_final_values()  # while an instance still has its trained weights
            self.total_line_count += execution.line_counts.total()
            values, is_positive = tracer.get_named_values(), None
            if execution.result and not trace:
                values = result_parsing.parse_results(execution.result)
                is_positive = self._predict_signs(execution.result[-1], probe, convention)
            has_changed_input = repr((X, y)) != repr(convention.build_arguments(probe))
            run = Run(execution, values, is_positive, tracer, has_changed_input)
            self.runs[probe, convention, trace] = run
        return self.runs[probe, convention, trace]

    def _predict_signs(self, model: Any, probe: Probe, convention: CallingConvention) -> Any:
        """Return None if the model cannot predict from samples. Then its weights are judged."""
        predict, X = getattr(model, "predict", model), convention.build_arguments(probe)[0]
        if not callable(predict):
            return None

        def predict_signs() -> np.ndarray:
            outputs = result_parsing.collect_predictions(predict, X).astype(float)
            return outputs > (0.5 if 0 <= min(outputs) <= max(outputs) <= 1 else 0)

        return execute_call(predict_signs, self.limit, self.source).result

    def find_errors(self, probe: Probe, interpretation: Interpretation) -> list[int] | None:
        """Return the misclassified rows after training, or None if there is no result to judge."""
        run = self.run_probe(probe, interpretation.convention)
        if run.is_positive is not None:
            return np.flatnonzero(run.is_positive != (np.array(probe)[:, -1] > 0)).tolist()
        weights = self.get_weights(probe, interpretation)
        return None if weights is None else find_errors(weights, probe)

    def get_weights(self, probe: Probe, interpretation: Interpretation) -> np.ndarray | None:
        run = self.run_probe(probe, interpretation.convention)
        values = run.values if run.execution.result else {}
        return interpretation.layout.extract_weights(values, len(probe[0]) - 1)

    def can_learn(self, probe: Probe, interpretation: Interpretation) -> bool:
        """Return whether it makes no error, if need be with repeated samples for more passes."""
        errors = self.find_errors(probe, interpretation)
        line_count = self.run_probe(probe, interpretation.convention).execution.line_counts.total()
        repeat_count = min(QUICK_LIMIT.line_count // (2 * line_count + 200), 100)
        if errors and repeat_count > 1:
            errors = self.find_errors(probe * repeat_count, interpretation)
        return errors == []

    def list_updates(self, probe: Probe, interpretation: Interpretation) -> list[CheckedUpdate]:
        """Return the first updates on `probe`, or none if w and b cannot be traced."""
        if (probe, interpretation) not in self.updates:
            convention, layout = interpretation
            tracer = self.run_probe(probe, convention, trace=True).tracer
            max_duration = TRACE_LENGTH
            if probe[:3] in INTEGER_PROBES:  # where a feature is 0, an update changes one weight
                usual_updates = self.list_all_updates(interpretation, TRACED_PROBES)
                max_duration = max((each.update.duration for each in usual_updates), default=0)
            variables = self._find_variables(interpretation)
            updates = tracer.list_updates(variables, layout, max_duration)[:MAX_CHECKED_UPDATES]
            self.updates[probe, interpretation] = check_updates(updates, probe, layout)
        return self.updates[probe, interpretation]

    def list_all_updates(
        self, interpretation: Interpretation, probes: list[Probe]
    ) -> list[CheckedUpdate]:
        return [*self.list_updates(probe, interpretation) for probe in probes]

    def find_weight_names(self, interpretation: Interpretation) -> set[str]:
        """Return the names of w in the trace, including those that it has in helper functions."""
        histories = self.run_probe(NEEDS_BIAS, interpretation.convention).tracer.histories
        variables = self._find_variables(interpretation)[:2]
        names = {name for _, name, _ in variables}
        for variable in variables:
            if variable[2] > 0 and variable in histories:  # so it is in a vector
                key = variable[2], histories[variable][-1].value
                names |= {v[1] for v in histories if (v[2], histories[v][-1].value) == key}
        return names

    def _find_variables(self, interpretation: Interpretation) -> list[Variable]:
        """Return the variables that end with the values of w and b. A copy changes later."""
        runs = [self.run_probe(probe, interpretation.convention) for probe in TRACED_PROBES]
        variables = []
        for key, index in interpretation.layout.list_slots(runs[0].values):
            candidates = dict(runs[0].tracer.histories)
            for run in runs:
                for variable in list(candidates) if key in run.values else []:
                    history = run.tracer.histories.get(variable)
                    if not history or [history[-1].value] != run.values[key][index : index + 1]:
                        del candidates[variable]
            if isinstance(key, tuple):
                variables.append((*key, index))
            elif candidates:
                named = [v for v in candidates if v[1] == key or has_parameter_name(v[1])]
                last_index = len(runs[0].values[key]) - 1
                ranks = {
                    v: (
                        (*v[:2], last_index) not in runs[0].tracer.histories,  # a shorter vector
                        v[2] != index,
                        candidates[v][-1].time,
                    )
                    for v in named or candidates
                }
                variables.append(min(ranks, key=ranks.__getitem__))
            else:
                return []
        return variables

    def iter_interpretations(self) -> Iterator[Interpretation]:
        """Yield each convention, with each layout that fits its result or its variables."""
        for options in product([False, True], [None, -1, 0], [-1, 0]):
            convention = CallingConvention(*options)
            run = self.run_probe(NEEDS_BIAS, convention)
            array_run = self.run_probe(NEEDS_BIAS, convention._replace(uses_lists=False))
            if convention.uses_lists and not array_run.execution.exception:
                if run.execution.exception or run.values == array_run.values:
                    continue
            for layout in self._list_layouts(convention):
                yield Interpretation(convention, layout)
                for step in self._list_steps(Interpretation(convention, layout)):
                    yield Interpretation(convention, layout._replace(step=step))

    def _list_layouts(self, convention: CallingConvention) -> list[Layout]:
        """Return where w and b may be under `convention`, the likelier layouts first."""
        run, ones_index = self.run_probe(NEEDS_BIAS, convention), convention.ones_index
        layouts = result_parsing.list_layouts(run.values)
        if ones_index is not None:
            layouts = [layout for layout in layouts if len(layout.keys) != 2]
            layouts = [layout for layout in layouts if layout == Layout(layout.keys, ones_index)]
        # A list of mistakes may have the length of w. If predict follows another, it is not w.
        w_keys = {x.keys[0] for x in layouts if self.matches_predict(Interpretation(convention, x))}
        if ones_index is not None and _has_own_bias(run, ones_index, w_keys):
            return []  # a column of ones would hide a faulty bias
        layouts = [layout for layout in layouts if layout.keys[0] in w_keys] or layouts
        layouts.sort(key=lambda x: bool(find_errors(x.extract_weights(run.values), NEEDS_BIAS)))  # type: ignore[arg-type]
        if not layouts and (run.is_positive is not None or not run.execution.result):
            return [Layout()]
        return layouts

    def matches_predict(self, interpretation: Interpretation) -> bool:
        """Return whether w and b give the code's own predictions, if it makes any."""
        for probe in TRACED_PROBES:
            is_positive = self.run_probe(probe, interpretation.convention).is_positive
            if is_positive is not None:
                weights = self.get_weights(probe, interpretation)
                predicted = tuple((*x[:2], 1 if p else -1) for x, p in zip(probe, is_positive))
                if weights is None or find_errors(weights, predicted):
                    return False
        return True

    def _list_steps(self, interpretation: Interpretation) -> list[float]:
        """Return the constants, other than 0, at which a step function explains every update."""
        updates = self.list_all_updates(interpretation, TRACED_PROBES)
        if not any(update.rate > 0 and update.row >= 0 for update in updates):
            return []
        low, high = -np.inf, np.inf
        for probe in RULE_PROBES:
            for each in self.list_updates(probe, interpretation):
                if each.rate <= 0:
                    return []
                if each.row >= 0:
                    z = each.update.before @ [*probe[each.row][:2], 1]
                    low, high = (max(low, z), high) if each.label > 0 else (low, min(high, z))
        low, high = low - 1e-9, high + 1e-9
        if low <= 0 <= high:
            return []
        constants = self.run_probe(NEEDS_BIAS, interpretation.convention).tracer.list_constants()
        steps = [constant for constant in constants if low <= constant <= high]
        if np.isfinite([low, high]).all():
            return sorted(steps, key=lambda step: abs(step - (low + high) / 2))[:3]
        # A distant step is not reached within the trace. Then the results must confirm it.
        convention, layout = interpretation
        confirmed_steps = []
        for step in steps:
            candidate = Interpretation(convention, layout._replace(step=step))
            if all(self.can_learn(probe, candidate) for probe in TRACED_PROBES):
                confirmed_steps.append(step)
        return confirmed_steps[:3]

    def extend_limit(self, probe: Probe, convention: CallingConvention) -> bool:
        """Repeat a stopped run under the full limit. If it ends, raise `limit` and return True."""
        if not (self.can_extend_limit and self.run_probe(probe, convention).execution.is_stopped):
            return False
        run = Trials(self.trainer, FULL_LIMIT, source=self.source).run_probe(probe, convention)
        self.can_extend_limit = not run.execution.is_stopped
        if self.can_extend_limit:
            line_count = max(3 * run.execution.line_counts.total(), self.limit.line_count)
            self.limit = FULL_LIMIT._replace(line_count=line_count)
            self.runs = {k: old for k, old in self.runs.items() if not old.execution.is_stopped}
            self.updates.clear()
        self.runs[probe, convention, False] = run
        return self.can_extend_limit


def _has_own_bias(run: Run, ones_index: int, w_keys: set[Key]) -> bool:
    """Here X has 3 columns, so 4 weights include a bias, unless one of `w_keys` holds 3.

    So does a number with a bias's name, or one that learned the weight of the column of ones.
    """
    sizes = [len(numbers) for numbers in run.values.values()]
    for numbers in run.values.values():
        if len(numbers) == 3 and numbers[ones_index] < 0:
            if [numbers[ones_index]] in run.values.values():
                return True
    for key, numbers in (run.values | run.tracer.get_named_values()).items():
        name = str(key[1] if isinstance(key, tuple) else key)
        if len(numbers) == 1 and BIAS_NAME.fullmatch(name) and numbers in run.values.values():
            return True
    return 4 in sizes and not w_keys
