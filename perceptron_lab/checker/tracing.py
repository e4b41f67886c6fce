"""Record the variables of a student's code, and group the changes of w and b into updates."""

from collections import Counter
from types import FrameType, ModuleType
from typing import NamedTuple

import numpy as np

from .result_parsing import Values, convert_to_numbers, has_parameter_name
from .source import Location

TRACE_LENGTH = 600  # after this many lines, only the final values are recorded

type Variable = tuple[str, str, int]  # a scope, a name, and an index in a vector


class Change(NamedTuple):
    time: int  # the index in `Tracer.lines` of the line that made it
    component: int  # in an update: 0 for w1, 1 for w2 and 2 for b
    value: float


class Update(NamedTuple):
    """(w1, w2, b) before and after an update, and the student's lines."""

    time: int
    before: np.ndarray
    after: np.ndarray
    w_lines: list[Location]
    b_line: Location | None
    b_change_count: int


class Tracer:
    """Records the history of each number in a variable, an attribute or a short vector."""

    def __init__(self) -> None:
        self.lines: list[Location] = []  # in the order in which they ran
        self.histories: dict[Variable, list[Change]] = {}
        self.frames: dict[str, FrameType] = {}  # the latest one of each function

    def record_line(self, frame: FrameType, next_line: Location) -> None:
        self.frames[frame.f_code.co_qualname] = frame
        if len(self.lines) < TRACE_LENGTH:
            self._record_variables(frame)
            self.lines.append(next_line)

    def record_final_values(self) -> None:
        self.lines.append(("", 0))
        for frame in self.frames.values():
            self._record_variables(frame)

    def _record_variables(self, frame: FrameType) -> None:
        variables = dict(frame.f_locals)
        scopes = {"": {name: frame.f_globals.get(name) for name in frame.f_code.co_names}}
        scopes[frame.f_code.co_qualname] = variables
        for name, value in variables.items():
            if type(value) is dict:
                scopes[f"{name}[]"] = value
            elif hasattr(value, "__dict__") and not isinstance(value, type | ModuleType):
                scopes[f"{type(value).__name__}."] = vars(value)
        for scope, values in scopes.items():
            for name, value in values.items():
                for index, number in enumerate(convert_to_numbers(value)):
                    history = self.histories.setdefault((scope, name, index), [])
                    if not history or history[-1].value != number:
                        history.append(Change(len(self.lines) - 1, 0, number))

    def get_named_values(self) -> Values:
        """Return the final values of variables such as w and b, the most often changed first."""
        variables = [variable for variable in self.histories if has_parameter_name(variable[1])]
        variables.sort(key=lambda v: (-len(self.histories[v[0], v[1], 0]), v[0] == ""))
        values: Values = {}
        for scope, name, index in variables:
            values.setdefault((scope, name), []).append(
                self.histories[scope, name, index][-1].value
            )
        return values

    def list_updates(self, variables: list[Variable], bias_sign: int) -> list[Update]:
        """Return the traced updates of `variables`, which are w1, w2 and any b."""
        if not variables or not set(variables) <= self.histories.keys():
            return []
        # A change before the most frequent line first runs is initialisation.
        start_time = self.lines.index(Counter(self.lines).most_common(1)[0][0])
        weights, changes = np.zeros(3), []
        for component, variable in enumerate(variables):
            history = self.histories[variable]
            for time, _, value in history:
                value *= bias_sign if component == 2 else 1
                if time < start_time or time == history[0].time:
                    weights[component] = value
                elif time < len(self.lines) - 1:
                    changes.append(Change(time, component, value))

        groups: list[list[Change]] = []  # one update changes each weight at most once
        for change in sorted(change for change in changes if change.component < 2):
            if not groups or change.component in [other.component for other in groups[-1]]:
                groups.append([])
            groups[-1].append(change)
        group_times = np.array([group[0].time + group[-1].time for group in groups]) / 2
        b_changes = [change for change in changes if change.component == 2 and groups]
        for change in b_changes:  # a change of b belongs to the nearest update
            groups[np.abs(group_times - change.time).argmin()].append(change)

        updates = []
        for group in groups:
            before, time = weights.copy(), group[0].time
            for change in group:
                weights[change.component] = change.value
            w_lines = [self.lines[change.time] for change in group if change.component < 2]
            b_lines = [self.lines[c.time] for c in b_changes[:1] + group if c.component == 2]
            b_line = b_lines[-1] if b_lines else None
            if time < TRACE_LENGTH - 100:  # a later update may be incomplete
                b_count = len(group) - len(w_lines)
                updates.append(Update(time, before, weights.copy(), w_lines, b_line, b_count))
        return updates
