"""Parse the cells of each column, and classify the column by its values."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .cells import (
    DECIMAL_PATTERNS,
    LABEL_NAMES,
    MISSING_MARKERS,
    THOUSANDS_PATTERNS,
    is_number_list,
    is_same_word,
    normalise_numbers,
    normalise_word,
    parse_number,
)

MAX_CATEGORIES = 100
MAX_NUMBERED_CLASSES = 20  # a column with more distinct integers than this is a measurement
DATE = re.compile(r"\d{1,4}[-/.年](\d{1,2}|[A-Za-z]{3})[-/.月]\d{1,4}|\d{4}-\d\d$|\d{1,2}:\d\d")
SYMBOL = "[$¢-¥₠-₿元%‰°]"  # currencies, and the like
FORMATTED_NUMBER = re.compile(rf"[-+−(]?{SYMBOL}? ?[-+−]?\.?\d[\d\s.,'’]*{SYMBOL}?\)?")
NUMBER_WITH_UNIT = re.compile(r"(\D*?)[-+−]?\d[\d.,]*(\D*)")
IDENTIFIER_NAME = re.compile(
    r"(.* )?id|id .*|unnamed( \d+)+|.*(序号|编号|学号)"
    r"|(.* )?(code|sample|serial|row|record|case|patient|student|account) (number|num|no)"
)
COUNTER_NAMES = {"index", "idx", "no", "nr"}  # or a feature: NO is also nitric oxide


@dataclass(eq=False)
class Column:
    """The numbers of one column (NaN where there is none), and its words with their rows."""

    index: int
    name: str
    case_sensitive: bool | None = None
    missing_markers: frozenset[str] = MISSING_MARKERS
    is_nominal: bool = False  # declared so, in an ARFF file
    chunks: list[np.ndarray] = field(default_factory=list)
    word_rows: list[int] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    decimal_marks: set[str] = field(default_factory=set)  # as in 4.5
    ambiguous_marks: set[str] = field(default_factory=set)  # as in 1.250
    row_count: int = 0

    def __str__(self) -> str:
        is_unnamed = self.name in ("", f"column {self.index}")
        return f"column {self.index}" if is_unnamed else f"column {self.index} ({self.name!r})"

    def append_cells(self, cells: Sequence[str], decimal: str | None) -> None:
        text = "\n".join(cells)
        for mark in ".,":
            if mark in text and mark not in self.decimal_marks:
                if re.search(DECIMAL_PATTERNS[mark], text):
                    self.decimal_marks.add(mark)
                elif re.search(THOUSANDS_PATTERNS[mark], text):
                    self.ambiguous_marks.add(mark)
        try:
            values = np.array(normalise_numbers(text, decimal).split("\n"), dtype=float)
        except ValueError:
            values = np.zeros(0)
        if len(values) != len(cells) or not np.isfinite(values).all():
            numbers = {cell: parse_number(cell, decimal) for cell in set(cells)}
            values = np.array([numbers[cell] for cell in cells])
            words = {cell: cell for cell in numbers if cell.casefold() not in self.missing_markers}
            rows = [row for row in np.flatnonzero(np.isnan(values)).tolist() if cells[row] in words]
            self.word_rows += [self.row_count + row for row in rows]
            self.words += [words[cells[row]] for row in rows]  # equal words share their memory
        self.chunks.append(values)
        self.row_count += len(cells)

    @cached_property
    def values(self) -> np.ndarray:
        if len(self.chunks) > 1:
            self.chunks = [np.concatenate(self.chunks)]
        return self.chunks[0]

    @cached_property
    def numbers(self) -> np.ndarray:
        is_nan = np.isnan(self.values)
        return self.values[~is_nan] if is_nan.any() else self.values

    @cached_property
    def is_missing(self) -> np.ndarray:
        is_missing = np.isnan(self.values)
        is_missing[self.word_rows] = False
        return is_missing

    @cached_property
    def distinct_count(self) -> int:
        return len(np.unique(self.numbers)) + len(set(self.spellings.values()))

    @cached_property
    def is_integer(self) -> bool:
        first_numbers = self.numbers[:100]  # these usually decide
        return all((numbers == numbers.round()).all() for numbers in (first_numbers, self.numbers))

    @cached_property
    def mean_word_length(self) -> float:
        """In bytes, so that a Chinese character counts as three."""
        return float(np.mean([len(word.encode()) for word in self.words[:1000]] or [0]))

    @cached_property
    def content_type(self) -> str:
        """One of "numbers" (perhaps mistyped), "categories", and types that cannot be features."""
        word_count, cell_count = len(self.words), len(self.words) + len(self.numbers)
        if self.is_nominal and word_count:
            return "categories"
        if word_count <= len(self.numbers) and word_count < max(3, cell_count / 10):
            return "numbers"  # few enough words to be typing errors
        is_mostly_distinct = self.distinct_count > min(cell_count / 2, MAX_CATEGORIES)
        if all(DATE.match(word) for word in self.words[:20]) and word_count > len(self.numbers):
            return "dates"
        if word_count > len(self.numbers) and all(map(is_number_list, self.words[:20])):
            return "lists of numbers"
        if self._has_formatted_numbers():
            return "numbers with spaces or symbols"
        if word_count <= len(self.numbers):
            if self.distinct_count <= 10:  # such as 2, 3, 4 and "5more"
                return "categories"
            return "free text" if len(set(self.words)) > 5 else "numbers"  # such as ticket codes
        has_sentences = any(word.count(" ") > 1 or len(word.encode()) > 20 for word in self.words)
        if is_mostly_distinct and (self.distinct_count > 10 or has_sentences):
            return "free text"
        return "free text" if self.distinct_count == cell_count > 5 else "categories"

    def _has_formatted_numbers(self) -> bool:
        """Match numbers such as $40 or 3 750, and measurements with one unit, such as 4.5 kg."""
        words = [unicodedata.normalize("NFKC", word) for word in self.words[:200]]
        if sum(bool(FORMATTED_NUMBER.fullmatch(word)) for word in words) > len(words) / 2:
            return True
        units = Counter(m.groups() for m in map(NUMBER_WITH_UNIT.fullmatch, words) if m)
        if not units or max(units.values()) <= len(words) / 2:
            return False
        prefix, _ = max(units, key=units.__getitem__)
        has_decimals = any(re.search(r"\d[.,]\d", word) for word in words)
        return has_decimals or (not prefix and self.distinct_count > 10)  # but 4G and T2 are names

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The first spelling of each word. Nothing is merged if one value would be left."""
        spellings = match_spellings(self.words, [], self.case_sensitive)
        is_one_value = len(set(spellings.values())) == 1
        return {word: word for word in spellings} if is_one_value else spellings

    def find_ambiguous_codes(self) -> tuple[str, str] | None:
        """Return two codes that differ only in letter case, unless all of the values do."""
        first_spellings: dict[str, str] = {}
        pairs = []
        for word in dict.fromkeys(self.spellings.values()):
            first_spelling = first_spellings.setdefault(normalise_word(word).casefold(), word)
            if is_same_word(first_spelling, word, self.case_sensitive) is None:
                pairs.append((first_spelling, word))
        return pairs[0] if pairs and len(first_spellings) > 1 else None

    def format_cells(self) -> np.ndarray:
        """Return every cell as text."""
        cells = np.full(self.row_count, "", dtype=object)
        cells[~np.isnan(self.values)] = [str(n).removesuffix(".0") for n in self.numbers.tolist()]
        cells[self.word_rows] = [self.spellings[word] for word in self.words]
        return cells

    def has_unique_first_value(self) -> bool:
        if self.word_rows[:1] == [0]:
            first_word = self.spellings[self.words[0]]
            return all(self.spellings[word] != first_word for word in self.words[1:])
        return np.count_nonzero(self.values == self.values[0]) == 1

    def has_label_name(self) -> bool:
        return self.name.casefold() in LABEL_NAMES

    def is_measurement(self) -> bool:
        """Return whether there are too many distinct numbers for a column of classes."""
        if self.words or self.distinct_count <= 2:
            return False
        if self.is_integer:
            return self.distinct_count > min(MAX_NUMBERED_CLASSES, max(5, self.row_count / 2))
        return self.distinct_count > min(5, self.row_count / 2)

    def has_class_values(self) -> bool:
        if self.content_type == "numbers":
            return self.is_integer and self.distinct_count > 1 and not self.is_measurement()
        return self.content_type == "categories" and self.distinct_count > 1

    def is_indicator(self) -> bool:
        """Match a column of 1 and 0, or of 1 and -1."""
        is_binary = not self.words and self.is_integer and self.distinct_count == 2
        return is_binary and self.numbers.max() == 1 and self.numbers.min() >= -1

    def has_identifier_name(self) -> bool:
        """Match "User ID", "PassengerId" and "flower_id" above integers or text, but not "acid"."""
        name = self._split_name()
        is_unnamed_index = self.index == 0 and self.name in ("", "#")
        is_named = is_unnamed_index or name in COUNTER_NAMES or IDENTIFIER_NAME.fullmatch(name)
        return bool(is_named) and self.is_integer

    def is_identifier(self) -> bool:
        """Require both the name and mostly distinct values. A name such as "No" must count rows."""
        if not self.has_identifier_name() or self.distinct_count <= 0.8 * self.row_count:
            return False
        if self._split_name() in COUNTER_NAMES:
            return self.is_counter(min_row_count=2)
        is_flag = len(self.numbers) == 2 and set(self.numbers) == {0, 1}
        return not (is_flag and self.name)

    def _split_name(self) -> str:
        spaced_name = re.sub(r"(?<=[a-z\u3400-\u9fff])(?=[A-Z])", " ", self.name)
        return " ".join(re.findall(r"[^\W_]+", spaced_name.casefold()))

    def is_counter(self, min_row_count: int = 10) -> bool:
        """Match 7, 8, 9 and so on, even if some rows have been deleted."""
        if self.row_count < min_row_count or not self.values[1] > self.values[0]:
            return False
        if not self.is_integer:
            return False
        differences = np.diff(self.values)
        return bool(differences.min() >= 1 and np.mean(differences == 1) > 0.7)

    def has_two_runs(self) -> bool:
        """Match one value and then another, in more rows than a truth table usually has."""
        cells = self.format_cells() if self.words else self.values
        return self.row_count > 32 and np.count_nonzero(cells[1:] != cells[:-1]) == 1

    def has_long_integers(self) -> bool:
        """Match long integers that are nearly all distinct."""
        if self.words or len(self.numbers) < 4 or not self.is_integer:
            return False
        is_mostly_distinct = self.distinct_count > 0.8 * self.row_count
        return bool(is_mostly_distinct and np.median(self.numbers) >= 10_000)


def match_spellings(
    words: list[str], known_words: list[str], case_sensitive: bool | None
) -> dict[str, str]:
    """Map each of `words` to its first spelling, among `known_words` and then `words`.

    >>> match_spellings(["RED", "a", "A"], ["red"], None)
    {'RED': 'red', 'a': 'a', 'A': 'A'}
    """
    candidates: dict[str, list[str]] = {}
    for word in known_words:
        candidates.setdefault(normalise_word(word).casefold(), []).append(word)
    spellings = {}
    for word in dict.fromkeys(words):
        group = candidates.setdefault(normalise_word(word).casefold(), [])
        matches = [other for other in group if is_same_word(word, other, case_sensitive)]
        if word in group or not matches:
            group.append(word)
            matches = [word]
        spellings[word] = matches[0]
    return spellings
