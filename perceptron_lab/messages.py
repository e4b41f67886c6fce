"""Format text for the terminal."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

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
