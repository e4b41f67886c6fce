"""Format text for the terminal."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from . import ROOT_DIRECTORY

UNWRAPPED_FIELDS = ("Guide", "Line", "Fails on")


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


def format_truncated_list(
    items: Sequence[object], max_count: int = 8, separator: str = ", "
) -> str:
    """Return the first `max_count` items, and the number of the others.

    >>> format_truncated_list(range(5), max_count=2)
    '0, 1 and 3 more'
    """
    text = separator.join(map(str, items[:max_count]))
    return text if len(items) <= max_count else f"{text} and {len(items) - max_count:,} more"
