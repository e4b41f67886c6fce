"""Write to the terminal, and quote commands for its shell."""

import io
import os
import re
import shlex
import sys

lazy from ..messages import escape_control_characters


def configure_stdout() -> None:
    """Redirected output on Windows may have no Chinese. Print escapes then, instead of failing."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def escape_lines(text: str) -> str:
    """Return `text` with no control character but the line feed. A file's text may have any."""
    return "\n".join(map(escape_control_characters, text.split("\n")))


def print_text(text: str = "") -> None:
    print(escape_lines(text))


def quote_command(words: list[str]) -> str:
    return quote_for_powershell(words) if os.name == "nt" else shlex.join(words)


def quote_for_powershell(words: list[str]) -> str:
    """Only single quotes keep a $ as text. Inside them, each type of single quote is doubled.

    >>> print(quote_for_powershell(["my python", "--positive", "$50K+", "it's.csv"]))
    & 'my python' --positive '$50K+' 'it''s.csv'
    """
    quoted_words = []
    for word in words:
        if not re.fullmatch(r"--[\w-]+|-m|[\w\\/.][\w\\/:.=-]*", word):
            word = "'" + re.sub("(['‘’‚‛])", r"\1\1", word) + "'"
        quoted_words.append(word)
    call_operator = "& " if quoted_words[0] != words[0] else ""  # it starts a quoted program
    return call_operator + " ".join(quoted_words)
