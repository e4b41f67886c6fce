"""Collect the notes and problems of a file, so that they are reported together."""

from dataclasses import dataclass, field
from typing import Any

TWO_FILES_ADVICE = """If X and y are in two files, read them in Python:
    X = np.loadtxt("X.csv", delimiter=",")
    y = np.loadtxt("y.csv")
Then pass both to Perceptron().fit."""


class FileError(ValueError):
    """A file was rejected. `options` are those with which it loads, if there are any."""

    def __init__(self, problems: list[str], options: dict[str, Any] | None = None) -> None:
        super().__init__(problems, options)
        self.problems, self.options = problems, dict(options or {})

    def __str__(self) -> str:
        lines, options = list(self.problems), dict(self.options)
        if options:
            reader = "load_sentences(path, ...)" if options.pop("sentences", False) else "it again"
            arguments = ", ".join(f"{name}={value!r}" for name, value in options.items())
            lines.append(f"Call {reader} with {arguments}." if options else f"Call {reader}.")
        return "\n".join(lines)


@dataclass
class ReadLog:
    """Notes say what was omitted. Problems reject the file, and `options` would solve them."""

    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    is_solvable: bool = True

    def add_problem(self, text: str, /, **options: object) -> None:
        """Record a problem and the options that solve it. With none, the file must be edited."""
        self.problems.append(text)
        self.options.update(options)
        self.is_solvable = self.is_solvable and bool(options)

    def raise_problems(self) -> None:
        if self.problems:
            raise FileError(self.problems, self.options if self.is_solvable else None)
