"""Check the perceptron in each homework file or notebook: see docs/checker.md.

One file prints a report. Several, or a directory, print one line each. The exit status is 0 only if
all are correct. There is no sandbox: each file runs with your permissions, and its working
directory is the one that holds it.
"""

import argparse
import ast
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..cli.console import configure_stdout, print_text
from ..messages import escape_control_characters, format_count, format_truncated_list
from .homework import CORRECT, NOT_CHECKED, NOT_CORRECT, Outcome, reject_file

SUFFIXES = (".py", ".ipynb")
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")

# The package's directory leaves the search path again, so that homework imports its own modules.
CHILD_PROGRAM = """import sys
sys.path.insert(0, sys.argv[1])
from perceptron_lab.checker.homework import write_outcome
del sys.path[0]
write_outcome(*sys.argv[2:])"""


def check_in_subprocess(path: Path, name: str, timeout: float) -> Outcome:
    """Check one file in a new process, so that a hang or an exit affects no other."""
    if not path.is_file():
        return reject_file("There is no such file.")
    with tempfile.TemporaryDirectory() as directory:
        outcome_path = Path(directory, "outcome.json")
        command = [sys.executable, "-P", "-B", "-c", CHILD_PROGRAM, str(Path(__file__).parents[2])]
        try:
            status = subprocess.run(
                [*command, path.absolute(), name, outcome_path],
                env=os.environ | {"MPLBACKEND": "Agg"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=timeout,
            ).returncode
        except subprocess.TimeoutExpired:
            return reject_file(f"It was still running after {timeout:g} seconds (--timeout).")
        if not outcome_path.exists():
            return reject_file(f"Its process exited with status {status} before the check ended.")
        return Outcome(*json.loads(outcome_path.read_text()))


def iter_files(directory: Path, ancestors: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield the files below `directory`, except hidden ones and those of a Python environment."""
    ancestors = (*ancestors, directory.resolve())
    for path in sorted(directory.iterdir()):
        if path.name.startswith(".") or path.name == "__pycache__":
            continue
        if not path.is_dir():
            yield path
        elif not any((path / marker).exists() for marker in ENVIRONMENT_MARKERS):
            if path.resolve() not in ancestors:  # a symbolic link may form a cycle
                yield from iter_files(path, ancestors)


def format_totals(statuses: Counter[str], other_paths: list[Path]) -> str:
    counts = [f"{statuses[status]:,} {status}" for status in (CORRECT, NOT_CORRECT, NOT_CHECKED)]
    text = f"Total: {format_count(statuses.total(), 'file')}; {'; '.join(counts)}."
    if other_paths:  # such as a submission in a zip file
        suffixes = format_truncated_list(sorted({path.suffix or path.name for path in other_paths}))
        text += f" Not opened: {format_count(len(other_paths), 'other file')} ({suffixes})."
    return text


def print_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:30}\r", end="", file=sys.stderr, flush=True)


def main(argv: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = argparse.ArgumentParser(prog="python -m perceptron_lab.checker", description=__doc__)
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help=".py, .ipynb, or a directory")
    add("--name", default="", help='what to check: a name, or a call such as "Perceptron(0.1, 50)"')
    add("--timeout", type=float, default=30, metavar="SECONDS", help="per file (default 30)")
    args = parser.parse_args(argv)
    if not 0 < args.timeout <= 86_400:
        parser.error(f"--timeout must be above 0 and at most 86400, not {args.timeout:g}")
    try:
        ast.parse(args.name or "train", mode="eval")
    except SyntaxError:
        parser.error(f"--name must be a name or a call, not {args.name!r}")
    paths, other_paths = [], []
    for argument in args.files:
        if not argument.is_dir():
            paths.append(argument)
            continue
        files = list(iter_files(argument))
        if not any(path.suffix.lower() in SUFFIXES for path in files):
            parser.error(f"found no .py or .ipynb file in {str(argument)!r}")
        paths += [path for path in files if path.suffix.lower() in SUFFIXES]
        other_paths += [path for path in files if path.suffix.lower() not in SUFFIXES]
    has_directory = any(map(Path.is_dir, args.files))

    configure_stdout()
    statuses: Counter[str] = Counter()
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        outcomes = pool.map(lambda path: check_in_subprocess(path, args.name, args.timeout), paths)
        for number, path in enumerate(paths, start=1):
            print_progress(f"Checking {number} of {len(paths)}")
            outcome = next(outcomes)
            print_progress("")
            if len(paths) == 1 and not has_directory:
                print_text(outcome.report)
            else:
                print(escape_control_characters(f"{path}: {outcome.summary}"), flush=True)
            statuses[outcome.status] += 1
    if has_directory:
        print(escape_control_characters(format_totals(statuses, other_paths)))
    return 0 if statuses[CORRECT] == len(paths) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:  # such as a directory that cannot be read
        sys.exit(escape_control_characters(f"error: {error}"))
    except KeyboardInterrupt:
        sys.exit("\nStopped.")
