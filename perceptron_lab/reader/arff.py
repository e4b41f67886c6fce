"""Parse Weka's ARFF format, which declares the name and the type of each column."""

import re
from collections.abc import Iterator
from itertools import islice

from .errors import FileError
from .grid import Grid, Row

QUOTED = r"""'(?:\\.|[^\\'])*+'|"(?:\\.|[^\\"])*+\""""
ATTRIBUTE = re.compile(rf"\s*@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{?)", re.IGNORECASE)
TOKEN = re.compile(rf"{QUOTED}|%.*|[^\s,%]+")  # commas and whitespace both separate values
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class ArffGrid(Grid):
    def split_lines(self, first_line_number: int = 1) -> Iterator[Row]:
        lines = islice(self.lines, first_line_number - 1, None)
        for line_number, line in enumerate(lines, start=first_line_number):
            tokens = [token for token in TOKEN.findall(line) if not token.startswith("%")]
            if not tokens:
                continue
            if any(token.startswith("{") for token in tokens):
                row_type = "a sparse" if tokens[0].startswith("{") else "a weighted"
                problem = f"Line {line_number} is {row_type} ARFF row; expected plain values."
                raise FileError([problem])
            yield Row(line_number, [_parse_token(token) for token in tokens])


def parse_arff(lines: list[str]) -> Grid | None:
    """Return the grid of an ARFF file, or None if `lines` declare no attribute."""
    names: list[str] = []
    nominal_columns = []
    line_number = 1
    for line in lines:
        if line.strip() and line.lstrip()[0] not in "%#@":
            break
        if match := ATTRIBUTE.match(line):
            if match[2]:
                nominal_columns.append(len(names))
            names.append(_parse_token(match[1]))
        line_number += 1
    if not names:
        return None
    grid = ArffGrid(lines, ",", names=names, has_header=True, nominal_columns=nominal_columns)
    grid.missing_markers = frozenset("?")
    grid.first_rows = list(islice(grid.split_lines(line_number), 100))
    return grid


def _parse_token(token: str) -> str:
    r"""Remove the quotes and the escapes. A quoted '?' keeps its quotes: it is not missing.

    >>> _parse_token(r"'good\nphone'")
    'good\nphone'
    """
    if not re.fullmatch(QUOTED, token) or token[1:-1] == "?":
        return token
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), token[1:-1])
