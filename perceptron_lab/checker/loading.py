"""Run a homework file or notebook, one top-level statement at a time."""

import ast
import json
import linecache
import os
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

from .execution import FULL_LIMIT, execute_call
from .source import CELL_PREFIX, Source, format_line_number

MAGIC_LINE = re.compile(r"(\s*)([%!?]|[\w, ]+=\s*[%!]|[\w.]+\?+\s*$)")  # IPython's own syntax


def load_module(module: ModuleType, path: Path) -> list[str]:
    """Run the file in `module`, and return a description of each part that was skipped."""
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.modules.pop("perceptron", None)  # the homework may have a module of that name
    sys.path.insert(0, str(path.parent))
    sys.argv[:] = [str(path)]
    os.chdir(path.parent)
    if path.suffix.lower() != ".ipynb":
        return _run_statements(module, ast.parse(path.read_bytes(), path), str(path))
    skipped_parts = []
    for number, text in _iter_code_cells(path):
        try:
            filename = f"{CELL_PREFIX}{number}>"
            skipped_parts += _run_statements(module, _parse_cell(text, filename), filename)
        except SyntaxError as error:
            skipped_parts.append(f"cell {number} (SyntaxError: {error.msg})")
            _delete_names(module, re.findall(r"(?m)^(?:def|class) +(\w+)", text))
    return skipped_parts


def _iter_code_cells(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each. All cells count, from 1, as in JupyterLab."""
    try:
        for number, cell in enumerate(json.loads(path.read_bytes())["cells"], start=1):
            if cell["cell_type"] == "code":
                yield number, "".join(cell["source"])
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"It is not the JSON of a version 4 notebook: {error!r}") from None


def _parse_cell(text: str, filename: str) -> ast.Module:
    """Replace each magic or shell line with `pass`, and keep the text for the report."""
    lines = [line + "\n" for line in re.split(r"\r\n?|\n", text)]
    while True:
        try:
            tree = ast.parse("".join(lines), filename)
        except SyntaxError as error:  # only now: `% x` may also continue the line before it
            index = min(error.lineno or 1, len(lines)) - 1
            if not (match := MAGIC_LINE.match(lines[index])):
                raise
            lines[index] = f"{match[1]}pass\n"
        else:
            linecache.cache[filename] = len(text), None, lines, filename
            return tree


def _run_statements(module: ModuleType, tree: ast.Module, filename: str) -> list[str]:
    skipped_parts = []
    for statement in tree.body:
        code = compile(ast.Module([statement]), filename, "exec")
        execution = execute_call(partial(exec, code, vars(module)), FULL_LIMIT, Source())
        if execution.is_stopped or execution.exception:
            reason = execution.exception.partition("\n")[0][:100] or "it did not end"
            skipped_parts.append(
                f"line {format_line_number((filename, statement.lineno))} ({reason})"
            )
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                _delete_names(module, [statement.name])
    return skipped_parts


def _delete_names(module: ModuleType, names: list[str]) -> None:
    """If a definition fails, an earlier one of that name must not be checked in its stead."""
    for name in names:
        vars(module).pop(name, None)
