"""Record the variables of a student's code, and group the changes of w and b into updates."""

import dis
from collections import Counter
from types import FrameType, ModuleType
from typing import NamedTuple

import numpy as np

from .result_parsing import Layout, Values, convert_to_numbers, has_parameter_name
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
    duration: int  # the number of lines from the change of w1 to that of w2
    is_b_reset: bool  # `b_line` set b to 0, besides the line that updated it


class Tracer:
    """Records the history of each number in a variable, an attribute or a short vector."""

    def __init__(self) -> None:
        self.lines: list[Location] = []  # in the order in which they ran
        self.histories: dict[Variable, list[Change]] = {}
        self.frames: dict[str, FrameType] = {}  # the latest one of each function
        self.returned_numbers: dict[int, list[float]] = {}  # by the time of the caller's line
        self.is_full = False
        self._latest_numbers: dict[tuple[str, str], list[float]] = {}  # most lines change few

    def record_line(self, frames: list[FrameType], next_line: Location) -> None:
        for frame in frames:
            self.frames[frame.f_code.co_qualname] = frame
            self._record_variables(frame)
        self.lines.append(next_line)
        self.is_full = len(self.lines) >= TRACE_LENGTH

    def record_return(self, value: object) -> None:
        if not self.is_full:
            parts = value if isinstance(value, tuple) else [value]
            self.returned_numbers[len(self.lines)] = [*convert_to_numbers(part) for part in parts]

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
            elif hasattr(value, "__dict__") and not isinstance(value, (type, ModuleType)):
                scopes[f"{type(value).__name__}."] = vars(value)
        for scope, values in scopes.items():
            for name, value in values.items():
                numbers = convert_to_numbers(value)
                if not numbers or numbers == self._latest_numbers.get((scope, name)):
                    continue
                self._latest_numbers[scope, name] = numbers
                for index, number in enumerate(numbers):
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

    def list_constants(self) -> set[float]:
        """Return the numbers in the code that ran, and those in variables that never changed."""
        instructions = [*dis.get_instructions(frame.f_code) for frame in self.frames.values()]
        literals = [i.argval for i in instructions if i.opname in ("LOAD_CONST", "LOAD_SMALL_INT")]
        constants = {history[0].value for history in self.histories.values() if len(history) == 1}
        return constants | {value for value in literals if isinstance(value, int | float)}

    def find_line(self, change: Change, sign: int = 1) -> Location:
        """Return the line that made `change`. If a call returned the value, that is its return."""
        time = change.time
        while sign * change.value in self.returned_numbers.get(time, []):
            time -= 1
        return self.lines[time]

    def _find_reset(self, b_changes: list[Change]) -> list[Change]:
        """Return the change that set b to 0 beside another line's update, if exactly one did."""
        line_count = len({self.lines[change.time] for change in b_changes})
        resets = [change for change in b_changes if change.value == 0]
        return resets if line_count > 1 and len(resets) == 1 else []

    def list_updates(
        self, variables: list[Variable], layout: Layout, max_duration: int = TRACE_LENGTH
    ) -> list[Update]:
        """Return the traced updates of `variables`, which are w1, w2 and any b.

        Changes of w1 and w2 that are over `max_duration` lines apart are different updates.
        """
        if not variables or not set(variables) <= self.histories.keys():
            return []
        # A change before the most frequent line first runs is initialisation.
        start_time = self.lines.index(Counter(self.lines).most_common(1)[0][0])
        weights, changes = np.zeros(3), []
        for component, variable in enumerate(variables):
            history = self.histories[variable]
            for time, _, value in history:
                value *= layout.bias_sign if component == 2 else 1
                if time < start_time or time == history[0].time:
                    weights[component] = value
                elif time < len(self.lines) - 1:
                    changes.append(Change(time, component, value))

        groups: list[list[Change]] = []  # one update changes each weight at most once
        for change in sorted(change for change in changes if change.component < 2):
            is_late = bool(groups) and change.time - groups[-1][0].time > max_duration
            if not groups or is_late or change.component in [c.component for c in groups[-1]]:
                groups.append([])
            groups[-1].append(change)
        group_times = np.array([group[0].time + group[-1].time for group in groups]) / 2
        b_changes = [change for change in changes if change.component == 2 and groups]
        for change in b_changes:  # a change of b belongs to the nearest update
            groups[np.abs(group_times - change.time).argmin()].append(change)

        updates, shift = [], [0, 0, layout.step]  # a step at 0.5 is a smaller b
        for group in groups:
            before, time = weights - shift, group[0].time
            for change in group:
                weights[change.component] = change.value
            w_changes = [change for change in group if change.component < 2]
            w_lines = list(map(self.find_line, w_changes))
            own_b_changes = [change for change in group if change.component == 2]
            resets = self._find_reset(own_b_changes)
            candidates = resets or own_b_changes or b_changes[:1]
            b_line = self.find_line(candidates[-1], layout.bias_sign) if candidates else None
            if time < TRACE_LENGTH - 100:  # a later update may be incomplete
                b_count, duration = len(group) - len(w_lines), w_changes[-1].time - time
                after = weights - shift
                updates.append(
                    Update(time, before, after, w_lines, b_line, b_count, duration, bool(resets))
                )
        return updates
