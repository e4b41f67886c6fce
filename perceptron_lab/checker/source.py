"""Look up the text and the syntax of a student's lines."""

import ast
import inspect
from collections import Counter
from contextlib import suppress
from types import CellType, CodeType, FunctionType

from .result_parsing import WEIGHT_NAME

type Location = tuple[str, int]  # a file name and a line number


CELL_PREFIX = "<cell "  # of the file name that the command gives to a notebook's cell


def format_line_number(location: Location) -> str:
    """Return the number of a line, with that of its cell if it is in a notebook.

    >>> format_line_number(("homework.py", 9)), format_line_number(("<cell 3>", 9))
    ('9', '9 of cell 3')
    """
    filename, line_number = location
    if filename.startswith(CELL_PREFIX):
        return f"{line_number} of {filename.strip('<>')}"
    return str(line_number)


class Source:
    """The student's files. A file whose text Python did not keep has no lines."""

    def __init__(self) -> None:
        self.code_by_filename: dict[str, CodeType] = {}
        self._parsed_files: dict[str, tuple[list[str], list[ast.stmt]]] = {}

    def _parse_file(self, filename: str) -> tuple[list[str], list[ast.stmt]]:
        if filename not in self._parsed_files:
            self._parsed_files[filename] = [], []
            with suppress(OSError, SyntaxError, KeyError):
                code = self.code_by_filename[filename]
                closure = (CellType(),) * len(code.co_freevars)
                # At the >>> prompt, inspect finds the text only for a function of some module.
                function = FunctionType(code, {"__name__": "builtins"}, closure=closure)
                lines, _ = inspect.findsource(function)
                nodes = ast.walk(ast.parse("".join(lines)))
                self._parsed_files[filename] = lines, [n for n in nodes if isinstance(n, ast.stmt)]
        return self._parsed_files[filename]

    def get_text(self, location: Location) -> str:
        filename, line_number = location
        return "".join(self._parse_file(filename)[0][line_number - 1 : line_number]).strip()

    def list_statements(self, location: Location) -> list[ast.stmt]:
        """Return the statements that span `location`, the outermost first."""
        filename, line_number = location
        statements = self._parse_file(filename)[1]
        return [s for s in statements if s.lineno <= line_number <= (s.end_lineno or 0)]

    def get_statement(self, location: Location) -> ast.stmt:
        """Return the outermost statement that starts at `location`, or else `pass`."""
        statements = self.list_statements(location)
        return next((s for s in statements if s.lineno == location[1]), ast.Pass())

    def is_plain_copy(self, location: Location) -> bool:
        """Return whether the line assigns or returns a value that was computed elsewhere."""
        statement = (self.list_statements(location) or [ast.Pass()])[-1]
        is_plain = isinstance(statement, ast.Assign | ast.Return)
        return is_plain and not contains_node(statement, ast.BinOp)

    def find_decision(
        self, counts: Counter[Location], w_lines: list[Location], w_names: set[str]
    ) -> Location | None:
        """Return the line that both scores a sample and compares, if no other line does either."""
        lines, enclosing_statements = [], self.list_statements(w_lines[0])
        for location in counts.keys() - w_lines:
            statement = self.get_statement(location)
            header = getattr(statement, "test", getattr(statement, "value", ast.Pass()))
            is_guard = isinstance(statement, ast.If) and statement in enclosing_statements
            if counts[location] > 1 and (is_guard or uses_weights(header, w_names)):
                lines.append((location, contains_node(header, ast.Compare)))
        return lines[0][0] if len(lines) == 1 and lines[0][1] else None

    def find_dead_test(self, counts: Counter[Location], w_names: set[str]) -> Location | None:
        """Return the only strict comparison that guards a use of w and was never true."""
        lines = []
        for filename, line_number in counts:
            statement = self.get_statement((filename, line_number))
            if isinstance(statement, ast.If) and not counts[filename, statement.body[0].lineno]:
                is_strict = contains_node(statement.test, ast.Lt, ast.Gt)
                if is_strict and uses_weights(statement, w_names):
                    lines.append((filename, line_number))
        return lines[0] if len(lines) == 1 else None

    def find_early_return(self, counts: Counter[Location], w_line: Location) -> Location | None:
        """Return a `return` that ran inside a loop, under no condition but that of the update."""
        for location in counts:
            *parents, statement = self.list_statements(location) or [ast.Pass()]
            is_in_loop = any(isinstance(parent, ast.For | ast.While) for parent in parents)
            if isinstance(statement, ast.Return) and is_in_loop:
                return location if set(parents) <= set(self.list_statements(w_line)) else None
        return None


def contains_node(node: ast.AST, *node_types: type[ast.AST]) -> bool:
    return any(isinstance(child, node_types) for child in ast.walk(node))


def list_names(node: ast.AST) -> list[str]:
    return [getattr(child, "id", getattr(child, "attr", "")) for child in ast.walk(node)]


def uses_weights(node: ast.AST, w_names: set[str]) -> bool:
    """`w_names` are the variables that held w in the trace."""
    return any(name in w_names or WEIGHT_NAME.fullmatch(name) for name in list_names(node))


def has_exit(loop: ast.For | ast.While) -> bool:
    has_condition = isinstance(loop, ast.While) and not isinstance(loop.test, ast.Constant)
    return has_condition or contains_node(loop, ast.Break, ast.Return, ast.Raise)


def has_counter(loop: ast.For | ast.While) -> bool:
    """Match `for ... in range(...)`, and `while epoch < limit` if the loop increments epoch."""
    if isinstance(loop, ast.For):
        return "range" in list_names(loop.iter)
    counters = {list_names(n.target)[0] for n in ast.walk(loop) if isinstance(n, ast.AugAssign)}
    return contains_node(loop.test, ast.Lt, ast.LtE) and bool(counters & set(list_names(loop.test)))
