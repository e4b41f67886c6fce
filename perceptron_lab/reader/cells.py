"""Classify the text of one cell: a number, a missing value or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

MISSING_MARKERS = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null"})
LABEL_NAMES = {"label", "labels", "class", "target", "y", "标签", "类别"}
OTHER_MARK = {".": ",", ",": "."}

# In 1.250 the mark may separate thousands. In 4.5 or 0.125 it can only be a decimal mark.
THOUSANDS_PATTERNS = {mark: rf"(?m:^[-+−]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$)" for mark in ".,"}
DECIMAL_PATTERNS = {
    mark: rf"(?m:^(?!{THOUSANDS_PATTERNS[mark]})[-+−]?\d*[{mark}]\d+([eE][-+]?\d+)?$)"
    for mark in ".,"
}


def normalise_numbers(text: str, decimal: str | None) -> str:
    """Rewrite cells, one per line, in Python's syntax. With no `decimal`, either mark is one.

    >>> normalise_numbers("1.250,5", decimal=","), normalise_numbers("1,250", decimal=None)
    ('1250.5', '1.250')
    """
    text = text.replace("\N{MINUS SIGN}", "-").replace("_", "?")  # Python would accept 1_000
    if decimal is None:
        return text.replace(",", ".")
    thousands_mark = OTHER_MARK[decimal]
    grouped_digits = rf"(?m)^[-+]?[1-9]\d{{0,2}}([{thousands_mark}]\d{{3}})+(?!\d)"
    text = re.sub(grouped_digits, lambda match: match[0].replace(thousands_mark, ""), text)
    return text.replace(thousands_mark, "?").replace(decimal, ".")


def parse_number(cell: str, decimal: str | None = None) -> float:
    """Return the finite number in `cell`, or else NaN."""
    try:
        value = float(normalise_numbers(cell, decimal))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def classify_cell(cell: str) -> str:
    """Return "missing", "number" or "text"."""
    if cell.casefold() in MISSING_MARKERS:
        return "missing"
    return "text" if math.isnan(parse_number(cell)) else "number"


def is_number_list(cell: str) -> bool:
    """Match two or more numbers in brackets, or five or more without: 1 250 000 is one number.

    >>> [is_number_list(cell) for cell in ["[0.5, 2]", "70 80 82 72 58", "1 250 000", "(a, b)"]]
    [True, True, False, False]
    """
    parts = re.findall(r"[^\s,;()\[\]{}]+", cell[:1000])[:20]
    min_count = 2 if cell.startswith(("[", "(", "{")) else 5
    return len(parts) >= min_count and count_cells("number", parts) == len(parts)


def count_cells(cell_type: str, cells: Iterable[str]) -> int:
    return sum(classify_cell(cell) == cell_type for cell in cells)


def measure_width(cells: Sequence[str]) -> int:
    """Return the number of cells up to the last one that is not empty."""
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return width


def normalise_word(word: str) -> str:
    """Return `word` without differences in character width or a final full stop.

    >>> normalise_word("Ｃat.")
    'Cat'
    """
    return unicodedata.normalize("NFKC", word).strip().removesuffix(".")


def is_same_word(word: str, other: str, case_sensitive: bool | None) -> bool | None:
    """Return whether two spellings name one category, or None if that is ambiguous.

    Letter case means nothing in a word, but may in a code: a short one, or one with mixed case.

    >>> [is_same_word(*pair, None) for pair in [("Spam", "spam"), ("Aa", "aa"), ("a", "b")]]
    [True, None, False]
    """
    word, other = normalise_word(word), normalise_word(other)
    folded = word.casefold()
    if word == other or folded != other.casefold():
        return word == other
    if case_sensitive is not None:
        return not case_sensitive
    is_short = (len(folded) <= 2 and folded != "no") or len(set(folded)) == 1
    usual_spellings = {word.lower(), word.upper(), word.title(), word.capitalize()}
    return None if is_short or not {word, other} <= usual_spellings else True
