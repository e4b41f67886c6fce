"""Measure the articles' claims again.  [A 2.2, 3, 4.1, 5; B 1, 2.2, 3.2, 4.3, 5, 6]

    python experiments.py                  every claim
    python experiments.py start_scale      one claim
    python experiments.py --write docs     also write docs/claims.md and its figures

Each claim is one function in perceptron_lab/claims, whose docstring is the method.
"""

import argparse
import sys
from pathlib import Path

from perceptron_lab.claims import CLAIMS, measure_claim
from perceptron_lab.messages import format_fields
lazy from perceptron_lab.claims import page


def main(argv: list[str] | None = None) -> None:
    """Run the command.

    >>> main(["bad_start"])
    bad_start
    Claim:    A 5.1: from (1.2, -0.8, 0.5), rate 0.1 oscillates and rate 0.01 takes 86 epochs
    Measured: Epochs at rate 0.1: 2; 0.01: 7.
    Method:   A 4.1's data, from those initial weights.
    Verdict:  does not reproduce
    """
    parser = argparse.ArgumentParser(description="Measure the articles' claims again.")
    add = parser.add_argument
    add("names", nargs="*", choices=list(CLAIMS), metavar="CLAIM", help="any of %(choices)s")
    add("--seeds", type=int, help="use this many, not each claim's usual number")
    add("--reviews", metavar="FILE", help="a file of labelled sentences")
    add("--write", type=Path, metavar="DIRECTORY", help="write claims.md and its figures")
    args = parser.parse_args(argv)
    if args.seeds is not None and args.seeds < 2:
        parser.error(f"--seeds must be at least 2, not {args.seeds}")
    if args.write and (args.names or args.seeds):
        parser.error("--write makes the whole page, so it takes no CLAIM and no --seeds")
    results = {}
    try:
        for index, name in enumerate(args.names or CLAIMS):
            print(f"\n{name}" if index else name)
            results[name] = measure_claim(name, args.seeds, args.reviews)
            print(format_fields(results[name].get_fields()))
        if args.write:
            reviews_flag = f"--reviews {Path(args.reviews).name} " if args.reviews else ""
            page.write_page(results, args.write, f"{reviews_flag}--write {args.write.name}")
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
