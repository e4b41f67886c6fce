"""Run a student's code: silently, with fixed seeds, and for a limited number of lines."""

import ast
import dis
import gc
import io
import os
import random
import sys
import sysconfig
import threading
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple, Self

import numpy as np

from .source import Location, Source
from .tracing import Tracer

LIBRARY_PREFIXES = sysconfig.get_path("stdlib") + os.sep, os.path.dirname(__file__) + os.sep
BLOCKING_FUNCTIONS = {
    "sys": "breakpointhook",
    "time": "sleep",
    "builtins": "input",
    "pdb": "set_trace",
}


class Limit(NamedTuple):
    line_count: int
    cpu_seconds: float  # for code whose lines are slow


QUICK_LIMIT = Limit(20_000, 0.25)  # with the wrong labels, a correct program may never stop
FULL_LIMIT = Limit(1_000_000, 3.0)


class LimitExceeded(BaseException):
    """Raised at every line after the limit, so that even a bare `except:` cannot continue."""


class NullObject(float):
    """Replaces the functions that draw or wait, and all that they return."""

    is_used = False  # since the student's latest line began

    def __call__(self, *_: object, **__: object) -> Self:
        NullObject.is_used = True
        return self

    __getattr__ = __getitem__ = __setitem__ = __enter__ = __call__

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator[Self]:
        """Yield as many items as the caller unpacks, as in `fig, (a, b, c) = plt.subplots(3)`."""
        frame = sys._getframe(1)
        opcode, count = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
        self()
        return iter([self] * (count if dis.opname[opcode] == "UNPACK_SEQUENCE" else 2))


@dataclass
class Execution:
    """What one call of the student's code did."""

    result: Any = None
    line_counts: Counter[Location] = field(default_factory=Counter)
    exception: str = ""
    exception_location: Location | None = None
    may_need_other_input: bool = False  # another type or shape of input might avoid the exception
    has_failed_to_draw: bool = False  # the line that raised had used a NullObject
    is_stopped: bool = False
    running_lines: list[Location] = field(default_factory=list)  # the stack, when it was stopped

    def find_running_loop(self, source: Source) -> tuple[Location, ast.For | ast.While] | None:
        """Return the outermost loop that had repeated when the execution was stopped."""
        for filename, line_number in self.running_lines:
            for statement in source.list_statements((filename, line_number)):
                if isinstance(statement, ast.For | ast.While):
                    if self.line_counts[filename, statement.body[0].lineno] > 10:
                        return (filename, statement.lineno), statement
        return None


def execute_call(
    call: Callable[[], object], limit: Limit, source: Source, tracer: Tracer | None = None
) -> Execution:
    """Run `call` under sys.monitoring, which a debugger or a coverage tool can use too."""
    execution, monitoring = Execution(), sys.monitoring
    thread_id, entry_frame = threading.get_ident(), sys._getframe()
    seen_filenames: set[str] = set()
    line_counts: dict[Location, int] = {}  # faster than a Counter
    line_count, max_line_count = 0, limit.line_count
    deadline = time.thread_time() + limit.cpu_seconds

    def record_line(tracer: Tracer, frame: FrameType, next_line: Location) -> None:
        """A helper may change its caller's w in place, so read the callers' variables too."""
        if tracer.is_full:
            tracer.frames[frame.f_code.co_qualname] = frame  # for the final values
        else:
            tracer.record_line(list_frames(frame, entry_frame), next_line)

    def handle_line(code: CodeType, line_number: int, frame: FrameType | None = None) -> object:
        """This runs for each of the student's lines, so its usual path is kept short."""
        nonlocal line_count
        filename = code.co_filename
        if filename not in seen_filenames and is_library(filename):
            return monitoring.DISABLE
        if threading.get_ident() != thread_id:
            return None
        if filename not in seen_filenames:  # it may have `from time import sleep`
            seen_filenames.add(filename)
            source.code_by_filename[filename] = code
            replace_references((frame or sys._getframe(1)).f_globals, replaced_functions, stack)
        if NullObject.is_used:
            NullObject.is_used = False
        location = filename, line_number
        line_counts[location] = line_counts.get(location, 0) + 1
        line_count += 1
        is_late = line_count % 64 == 0 and time.thread_time() > deadline
        is_late = is_late and not is_importing(entry_frame)
        if (is_late or line_count > max_line_count) and not execution.is_stopped:
            execution.running_lines = list_stack(frame or sys._getframe(1), entry_frame)
            execution.is_stopped = True
        if execution.is_stopped:
            raise LimitExceeded
        if tracer:
            record_line(tracer, frame or sys._getframe(1), location)
        return None

    def handle_jump(code: CodeType, origin: int, target: int) -> object:
        """A loop on a single line, such as `while True: pass`, raises no LINE event."""
        frame = sys._getframe(1)
        target_lines = (line for start, end, line in code.co_lines() if start <= target < end)
        if target > origin or next(target_lines, None) != frame.f_lineno:
            return monitoring.DISABLE
        return handle_line(code, frame.f_lineno, frame)

    def handle_return(code: CodeType, offset: int, value: object) -> object:
        if code.co_name == "<module>" and Path(code.co_filename).stem in ("pyplot", "pdb"):
            replaced_functions.extend(replace_blocking_functions(stack))  # it was just imported
        if is_library(code.co_filename):
            return monitoring.DISABLE  # this outlasts the call, so it must hold for later ones too
        if tracer and threading.get_ident() == thread_id:  # the caller's line continues
            frame = sys._getframe(1)
            tracer.record_return(value)
            callers = [] if tracer.is_full else list_stack(frame.f_back, entry_frame)
            record_line(tracer, frame, callers[-1] if callers else ("", 0))
        return None

    events = monitoring.events
    handlers = {events.LINE: handle_line, events.JUMP: handle_jump, events.PY_RETURN: handle_return}
    tool_id = next(index for index in (4, 3, 5, 2) if monitoring.get_tool(index) is None)
    try:
        with isolate_side_effects() as stack:
            replaced_functions = replace_blocking_functions(stack)
            monitoring.use_tool_id(tool_id, "perceptron_lab.checker")
            stack.callback(monitoring.free_tool_id, tool_id)
            for event, handler in handlers.items():
                monitoring.register_callback(tool_id, event, handler)  # type: ignore[arg-type]
            monitoring.set_events(tool_id, sum(handlers))
            execution.result = call()
    except LimitExceeded:
        pass
    except (Exception, SystemExit) as error:
        execution.exception = f"{type(error).__name__}: {error}"
        execution.may_need_other_input = may_depend_on_input(error)
        execution.has_failed_to_draw = NullObject.is_used and not isinstance(error, NameError)
        for frame, line_number in traceback.walk_tb(error.__traceback__):
            if not is_library(frame.f_code.co_filename):
                execution.exception_location = frame.f_code.co_filename, line_number
    execution.line_counts.update(line_counts)
    return execution


def may_depend_on_input(error: BaseException) -> bool:
    if isinstance(error, AttributeError):  # X.values does, but a misspelt self.rate does not
        return isinstance(error.obj, list | np.ndarray | np.generic | int | float)
    return isinstance(error, TypeError | ValueError | LookupError | AssertionError)


def list_frames(frame: FrameType | None, entry_frame: FrameType) -> list[FrameType]:
    """Return the student's frames that are running, the outermost first."""
    frames: list[FrameType] = []
    while frame and frame is not entry_frame:
        if not is_library(frame.f_code.co_filename):
            frames.insert(0, frame)
        frame = frame.f_back
    return frames


def list_stack(frame: FrameType | None, entry_frame: FrameType) -> list[Location]:
    return [(each.f_code.co_filename, each.f_lineno) for each in list_frames(frame, entry_frame)]


def is_importing(entry_frame: FrameType) -> bool:
    """An import is not stopped for its time: that would leave a library half initialised."""
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
    return any(frame.f_code.co_name == "<module>" for frame in frames[: frames.index(entry_frame)])


@cache
def is_library(filename: str) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(filename).parts)
    return is_installed or filename.startswith((*LIBRARY_PREFIXES, "<frozen"))


def isolate_side_effects() -> ExitStack:
    """Disable printing, and seed the random generators, until the exit."""
    stack = ExitStack()
    for redirect in (redirect_stdout, redirect_stderr):  # a StringIO has no buffer or reconfigure
        stack.enter_context(redirect(io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace")))
    stack.enter_context(warnings.catch_warnings(action="ignore"))
    if gc.isenabled():  # a collection of the caller's objects could use up the time limit
        gc.disable()
        stack.callback(gc.enable)
    stack.callback(random.setstate, random.getstate())
    stack.callback(np.random.set_state, np.random.get_state())
    random.seed(0)
    np.random.seed(0)
    return stack


def replace_blocking_functions(stack: ExitStack) -> list[object]:
    """Replace the functions that draw or wait, in the modules that are imported. Return them."""
    functions = []
    for module_name in [*BLOCKING_FUNCTIONS, "matplotlib.pyplot", "pylab"]:
        namespace = getattr(sys.modules.get(module_name), "__dict__", {})
        if module_name in BLOCKING_FUNCTIONS and namespace:
            functions.append(namespace[BLOCKING_FUNCTIONS[module_name]])
        elif module_name == "matplotlib.pyplot":
            python_functions = [v for v in namespace.values() if isinstance(v, FunctionType)]
            functions += [f for f in python_functions if f.__module__ == module_name]
        replace_references(namespace, functions, stack)
    return functions


def replace_references(
    namespace: dict[str, Any], functions: list[object], stack: ExitStack
) -> None:
    """Replace each of `functions` in `namespace` with a NullObject, until `stack` exits."""
    function_ids = set(map(id, functions))
    originals = {name: value for name, value in namespace.items() if id(value) in function_ids}
    stack.callback(namespace.update, originals)
    namespace.update(dict.fromkeys(originals, NullObject(1)))
