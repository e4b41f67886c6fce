"""Format text for the terminal."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

lazy import numpy as np

from . import ROOT_DIRECTORY, is_our_perceptron_file
lazy from .perceptron import Classifier

UNWRAPPED_FIELDS = ("Guide", "Line", "Fails on", "Your run")


def format_fields(fields: dict[str, str]) -> str:
    """Return each non-empty value beside its heading. Indented lines are code, and do not wrap.

    >>> print(format_fields({"Cause": "healthy", "Fix": ""}))
    Cause:    healthy
    """
    output_lines = []
    for heading, text in fields.items():
        lines = []
        for line in text.splitlines():
            if line.startswith(" ") or heading in UNWRAPPED_FIELDS:
                lines.append(line)
            else:
                lines += textwrap.wrap(line, 80, break_on_hyphens=False)
        for index, line in enumerate(lines):
            prefix = f"{heading}:" if index == 0 else ""
            output_lines.append(f"{prefix:10}{line}")
    return "\n".join(output_lines)


def format_guide_reference(entry: str, page: str = "troubleshooting.md") -> str:
    """Return a reference to the heading `entry` in `page`, valid in the working directory."""
    path = page if Path.cwd().resolve() == ROOT_DIRECTORY else ROOT_DIRECTORY / page
    return f'{path}, "{entry}"'


def format_count(count: int, noun: str) -> str:
    """Return `count`, followed by `noun` in the singular or the plural.

    >>> format_count(1, "update"), format_count(2000, "update")
    ('1 update', '2,000 updates')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def format_truncated_list(
    items: Sequence[object], max_count: int = 8, separator: str = ", "
) -> str:
    """Return the first `max_count` items, and the number of the others.

    >>> format_truncated_list(range(5), max_count=2)
    '0, 1 and 3 more'
    """
    text = separator.join(map(str, items[:max_count]))
    return text if len(items) <= max_count else f"{text} and {len(items) - max_count:,} more"


def describe_copied_class(model: object) -> str:
    """Return why a model from another copy of perceptron.py is not recognised, or else ""."""
    owners = [parent for parent in type(model).__mro__ if "initialise_training" in vars(parent)]
    if not owners or isinstance(model, Classifier):
        return ""
    path = Path(vars(owners[-1])["initialise_training"].__code__.co_filename)
    if path.name == "perceptron.py" and path.is_file() and not is_our_perceptron_file(path):
        return f"Its class is from {path}, whose text differs from the package's perceptron.py."
    return "Its class is a second copy of Perceptron, as after pasting or reloading perceptron.py."


def format_values(values: Any, max_count: int = 6) -> str:
    """Return a number, a vector or a matrix as text.

    Parameters
    ----------
    values : float or array-like
        What to format, with six significant digits.
    max_count : int
        The maximum number of entries along each axis.

    Examples
    --------
    >>> format_values(-0.0), format_values([1.0, 0.25, 3.0], max_count=2), format_values([[1, 2]])
    ('0', '(1, 0.25, ...)', '((1, 2))')
    """
    if isinstance(values, float) or np.ndim(values) == 0:
        return f"{values + 0:.6g}"
    entries = [format_values(value, max_count) for value in values[:max_count]]
    if len(values) > max_count:
        entries.append("...")
    return f"({', '.join(entries)})"


def format_columns(rows: Sequence[Sequence[object]]) -> str:
    """Return `rows` as text, with each column aligned to the right.

    Parameters
    ----------
    rows : list of lists
        The cells of each line.

    Examples
    --------
    >>> print(format_columns([["a", 1], ["bcd", 20]]))
      a   1
    bcd  20
    """
    texts = [[escape_control_characters(str(cell)) for cell in row] for row in rows]
    column_widths = [max(map(_measure_width, column)) for column in zip(*texts)]
    lines = []
    for row in texts:
        cells = []
        for text, width in zip(row, column_widths):
            cells.append(" " * (width - _measure_width(text)) + text)
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def escape_control_characters(text: str) -> str:
    r"""Return `text` with each character that a terminal would obey written as an escape.

    >>> print(escape_control_characters("\x1b[2J猫"))
    \x1b[2J猫
    """
    pattern = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"  # controls, and text direction
    return re.sub(pattern, lambda match: ascii(match[0])[1:-1], text)


def _measure_width(text: str) -> int:
    """Return the terminal columns that `text` takes. A Chinese character takes two."""
    if text.isascii():
        return len(text)
    spacing_characters = [c for c in text if unicodedata.category(c) != "Mn"]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing_characters)
