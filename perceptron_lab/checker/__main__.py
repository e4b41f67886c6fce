"""Check the perceptron in each homework file: its function `train`, or its class `Perceptron`.

One file prints a report, and several print one line each. The exit status is 0 only if all are
correct. There is no sandbox: each file runs in its own directory, with your permissions.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..cli.console import configure_stdout, print_text
from .homework import Outcome, reject_file
lazy from ..messages import escape_control_characters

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


def print_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:30}\r", end="", file=sys.stderr, flush=True)


def main(argv: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    parser = argparse.ArgumentParser(prog="python -m perceptron_lab.checker", description=__doc__)
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="a .py file, or a directory of them")
    add("--name", default="", help="check this function, class or model instead")
    add("--timeout", type=float, default=30, metavar="SECONDS", help="per file (default 30)")
    args = parser.parse_args(argv)
    if not 0 < args.timeout <= 86_400:
        parser.error(f"--timeout must be above 0 and at most 86400, not {args.timeout:g}")
    paths = []
    for path in args.files:
        paths += sorted(path.glob("*.py")) if path.is_dir() else [path]
    if not paths:
        parser.error("found no .py file")
    configure_stdout()
    correct_count = 0
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        outcomes = pool.map(lambda path: check_in_subprocess(path, args.name, args.timeout), paths)
        for number, path in enumerate(paths, start=1):
            print_progress(f"Checking {number} of {len(paths)}")
            outcome = next(outcomes)
            print_progress("")
            if len(paths) == 1:
                print_text(outcome.report)
            else:
                print(escape_control_characters(f"{path}: {outcome.summary}"), flush=True)
            correct_count += outcome.is_correct
    return 0 if correct_count == len(paths) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("\nStopped.")
