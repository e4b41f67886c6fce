"""Read the lines of a text file, and split them into rows of cells."""

import csv
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from statistics import median_low, mode
from typing import NamedTuple

from .cells import MISSING_MARKERS, classify_cell, count_cells
from .errors import TWO_FILES_ADVICE, FileError

MAX_FILE_BYTES = 10**9
ARRAY_FORMATS = {
    ".mat": "MATLAB's .mat format. Read it with scipy.io.loadmat.",
    ".npy": "NumPy's .npy format. Read it with np.load.",
    ".npz": "NumPy's .npz format. Read it with np.load.",
}
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
FULL_WIDTH_SEPARATORS = {",": "，", ";": "；"}  # as a Chinese keyboard types them
SENTENCE_ADVICE = "A space cannot separate a label from its sentence: put a tab between them."


class Row(NamedTuple):
    line_number: int  # from 1
    cells: list[str]


@dataclass
class Grid:
    """The lines of a file, and how to split them into rows of cells."""

    lines: list[str]
    separator: str
    one_row_per_line: bool = False  # if True, a quote never joins two lines
    has_sentences: bool = False
    names: list[str] = field(default_factory=list)
    has_header: bool = False
    first_rows: list[Row] = field(default_factory=list)  # of data
    missing_markers: frozenset[str] = MISSING_MARKERS
    nominal_columns: list[int] | None = None  # a list only in ARFF, which declares its types

    def split_lines(self, first_line_number: int = 1) -> Iterator[Row]:
        """Yield every row that is not empty."""
        lines: Iterator[str] = islice(self.lines, first_line_number - 1, None)
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        if self.one_row_per_line:
            lines = map(_escape_stray_quotes, lines)
        terminated_lines = (line + "\n" for line in lines)
        reader = csv.reader(terminated_lines, delimiter=self.separator, skipinitialspace=True)
        line_number = first_line_number
        for cells in reader:
            next_line_number = first_line_number + reader.line_num
            if next_line_number > line_number + 1:
                self._check_quotes(line_number, next_line_number)
            cells = list(map(str.strip, cells))
            if any(cells):
                yield Row(line_number, cells)
            line_number = next_line_number

    def _check_quotes(self, line_number: int, next_line_number: int) -> None:
        """A cell may hold a line break, but only inside a matching pair of quotes."""
        text = "\n".join(self.lines[line_number - 1 : next_line_number - 1])
        try:
            next(csv.reader([text], strict=True, delimiter=self.separator, skipinitialspace=True))
        except csv.Error:
            problem = f"Line {line_number} opens a quote that no cell's end closes."
            raise FileError([problem]) from None

    def iter_rows(self) -> Iterator[Row]:
        """Yield the rows of data, each with at least one cell per name."""
        width = len(self.names)
        for row in self.split_lines(self.first_rows[0].line_number):
            if len(row.cells) != width and (len(row.cells) < width or any(row.cells[width:])):
                problem = (
                    f"Line {row.line_number}, which starts {row.cells[0][:40]!r}, has the wrong "
                    f"number of cells when split at {SEPARATOR_NAMES[self.separator]}: "
                    f"{len(row.cells)}; expected {width}. Fix or remove that line."
                )
                raise FileError([problem, SENTENCE_ADVICE] if self.has_sentences else [problem])
            yield row

    def describe_cell(self, row_index: int, column_index: int) -> str:
        """Return the location and the text of a cell."""
        line_number, cells = next(islice(self.iter_rows(), row_index, None))
        return f"Line {line_number}, column {column_index} (from 0): {cells[column_index][:60]!r}"


def read_lines(path: str | os.PathLike[str], encoding: str) -> list[str]:
    if description := ARRAY_FORMATS.get(os.path.splitext(path)[1].lower()):
        raise FileError([f"This is {description} Then pass X and y to Perceptron().fit."])
    if (size := os.path.getsize(path)) > MAX_FILE_BYTES:
        limit = f"MAX_FILE_BYTES is {MAX_FILE_BYTES:,}"
        raise FileError([f"The file has {size:,} bytes; {limit}. Use a subset."])
    with open(path, "rb") as binary_file:
        if binary_file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            raise FileError(["This is a workbook or a zip file. Open it, and save it as CSV."])
    try:
        with open(path, encoding=encoding) as file:
            return file.read().removeprefix("\ufeff").split("\n")
    except UnicodeError, LookupError:
        problem = f"The file is not {encoding} text. Set the encoding option: Excel saves gbk in "
        problem += "China, cp1252 in Western countries, and utf-16 as 'Unicode text'."
        raise FileError([problem]) from None


class SeparatorScore(NamedTuple):
    """The faults of a separator, the most serious first. The smallest score wins."""

    joins_numbers: bool
    is_ragged: bool
    is_space: bool
    text_count: int


def detect_separator(lines: list[str], has_sentences: bool) -> Grid:
    """Return the grid with the best separator. In a file of sentences, a space is not one."""
    sample = list(islice(filter(str.strip, lines), 60))
    if sample and all(_is_libsvm_line(line) for line in sample[:5]):
        problem = "This is the LIBSVM format, with index:value in each cell. "
        raise FileError([problem + "Read it with sklearn.datasets.load_svmlight_file."])
    # Files of sentences often use tabs and no quoting. Then a quote must not join two lines.
    is_tabbed = all("\t" in line for line in sample[len(sample) // 2 :])
    tabbed_lines = _list_lines_from_first_tab(lines) if is_tabbed else []
    is_tabbed = is_tabbed and all("\t" in line for line in tabbed_lines)

    scores = _score_separators(sample, has_sentences, is_tabbed)
    for separator in FULL_WIDTH_SEPARATORS:
        converted_sample = _convert_full_width(sample, separator)
        if converted_sample != sample:
            converted_scores = _score_separators(converted_sample, has_sentences, is_tabbed)
            score = converted_scores.get(separator)
            if score and all(score <= other for other in scores.values()):
                scores = {separator: score}
    if not scores:
        unquoted_sample = [re.sub(r'^\s*"(.*)"\s*$', r"\1", line) for line in sample]
        if _score_separators(unquoted_sample, has_sentences, is_tabbed):
            problem = "Each row is inside one pair of quotes, so it is a single cell. Remove those "
            raise FileError([problem + "quotes. In a spreadsheet, use Text to Columns, and save."])
        problem = "Found no table: no separator splits most lines into a feature and a label."
        advice = SENTENCE_ADVICE if has_sentences else TWO_FILES_ADVICE
        raise FileError([problem, advice] if sample else [problem])
    separator = min(scores, key=lambda separator: scores[separator])
    if separator == "\t" and not has_sentences:
        if _mixes_tabs_and_spaces(tabbed_lines or _list_lines_from_first_tab(lines)):
            separator = " "
    if separator in FULL_WIDTH_SEPARATORS:
        lines = _convert_full_width(lines, separator)
    return Grid(lines, separator, is_tabbed and separator == "\t", has_sentences)


def _score_separators(
    sample: list[str], has_sentences: bool, is_tabbed: bool
) -> dict[str, SeparatorScore]:
    scores = {}
    for separator in "\t;,|" if has_sentences else "\t;,| ":
        if score := _score_separator(Grid(sample, separator, is_tabbed and separator == "\t")):
            scores[separator] = score
    return scores


def _convert_full_width(lines: list[str], separator: str) -> list[str]:
    """Replace the full-width `separator` in each line that has too few cells without it.

    Inside quotes, or in a line that has both words and the plain `separator`, it is punctuation.
    """
    full_width = FULL_WIDTH_SEPARATORS[separator]
    if not any(full_width in line for line in lines):
        return lines
    sample = list(islice(filter(str.strip, lines), 60))
    counts = []
    for line in sample[len(sample) // 2 :]:  # below any title
        is_text = separator in line and any(map(str.isalpha, line))
        counts.append(line.count(separator) + (0 if is_text else line.count(full_width)))
    usual_count = mode(counts)
    # As in CSV, a quote opens only at the start of a cell. That cell may span lines.
    quoted_cell = rf'((?<![^\n{separator}{full_width}]) *"(?:""|[^"])*+")'
    parts = re.split(quoted_cell, "\n".join(lines))
    parts[::2] = [part.replace(full_width, separator) for part in parts[::2]]
    converted_lines = "".join(parts).split("\n")
    return [
        converted_line if line.count(separator) < usual_count else line
        for line, converted_line in zip(lines, converted_lines)
    ]


def _is_libsvm_line(line: str) -> bool:
    tokens = line.split(maxsplit=20)[1:20]
    tokens = tokens[:-1] or tokens  # the last one may be cut short
    return bool(tokens) and all(re.fullmatch(r"\d+:\S*", token) for token in tokens)


def _score_separator(grid: Grid) -> SeparatorScore | None:
    """Score the last rows of `grid`, which are well below any title. None means no table."""
    try:
        rows = [row.cells for row in grid.split_lines()]
    except FileError:  # a quote is open, perhaps only because the sample ends there
        single_lines = [Grid([line], grid.separator) for line in grid.lines]
        rows = [row.cells for single_line in single_lines for row in single_line.split_lines()]
    first_cells = rows[0][:50] if rows else []
    rows = [cells[:50] for cells in rows[-max(2, len(rows) // 2) :][:10]]
    widths = [len(cells) for cells in rows if len(cells) > 1]
    if not widths or len(widths) < len(rows) / 2:
        return None
    joined_count = median_low(sum(map(_has_joined_numbers, cells)) for cells in rows)
    # "3 200" is one cell if the header has that width too, or in a file with semicolons.
    has_header = len(first_cells) == mode(widths) == count_cells("text", first_cells)
    return SeparatorScore(
        joins_numbers=joined_count > 0 and not has_header and grid.separator != ";",
        is_ragged=widths.count(mode(widths)) < 0.7 * len(rows),
        is_space=grid.separator == " ",
        text_count=median_low(count_cells("text", cells) for cells in rows),
    )


def _has_joined_numbers(cell: str) -> bool:
    """Match a cell such as "1.5 2.5", which another separator would split."""
    parts = re.split(r"[\s;|]+|,(?!\d{3}\b)", cell[:1000])
    return len(parts) > 1 and classify_cell(cell) == "text" and count_cells("text", parts) == 0


def _list_lines_from_first_tab(lines: list[str]) -> list[str]:
    start = next((index for index, line in enumerate(lines) if "\t" in line), len(lines))
    return list(filter(str.strip, lines[start:]))


def _mixes_tabs_and_spaces(lines: list[str]) -> bool:
    """Return whether tabs alone leave cells joined, while any whitespace gives a regular table."""
    is_ragged = len({line.strip().count("\t") for line in lines}) > 1
    is_joined = all(re.search(r"(^|\t) *-?\d*\.?\d+ +[^\s\d]", line) for line in lines[-3:])
    return (is_ragged or is_joined) and len({len(line.split()) for line in lines}) == 1


def _escape_stray_quotes(line: str) -> str:
    """Keep a quote that does not enclose a whole cell as ordinary text."""
    if '"' not in line:
        return line
    cells = line.split("\t")
    for index, cell in enumerate(cells):
        if not re.fullmatch(r'\s*"(""|[^"])*+"\s*', cell):
            cells[index] = '"' + cell.replace('"', '""') + '"'
    return "\t".join(cells)
