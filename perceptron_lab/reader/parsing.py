"""Convert the rows of a grid to columns, and determine the decimal mark."""

import re
from itertools import batched

import numpy as np

from .cells import DECIMAL_PATTERNS, OTHER_MARK, THOUSANDS_PATTERNS, classify_cell, parse_number
from .columns import Column
from .errors import ReadLog
from .grid import Grid


def read_columns(grid: Grid, decimal: str | None, case_sensitive: bool | None) -> list[Column]:
    """Parse every column of `grid`."""
    columns = []
    for index, name in enumerate(grid.names):
        column = Column(index, name, case_sensitive, grid.missing_markers)
        if index in (grid.nominal_columns or []):
            column.is_nominal = column.case_sensitive = True
        columns.append(column)
    if decimal == "," or grid.nominal_columns is not None or not _read_with_numpy(grid, columns):
        for rows in batched(grid.iter_rows(), 1 + 200_000 // len(columns), strict=False):
            for column, cells in zip(columns, zip(*(row.cells for row in rows))):
                column.append_cells(cells, decimal)
    return columns


def _read_with_numpy(grid: Grid, columns: list[Column]) -> bool:
    """Parse a plain table with NumPy, which is much faster. Return False for any other table."""
    first_line_number, first_cells = grid.first_rows[0]
    lines = grid.lines[first_line_number - 1 :]
    sample = "\n".join(cell for row in grid.first_rows[:10] for cell in row.cells)
    has_decimals = re.search(DECIMAL_PATTERNS["."], sample)
    if len(first_cells) != len(columns):
        return False
    if not has_decimals and any("." in line for line in lines):  # 1.250 may be ambiguous
        return False
    dtypes = [("", float if classify_cell(cell) == "number" else object) for cell in first_cells]
    is_numeric = all(dtype is float for _, dtype in dtypes)
    if not is_numeric and any('"' in line for line in lines):  # in a number, NumPy rejects it
        return False
    try:
        delimiter = grid.separator.strip(" ") or None
        table = np.loadtxt(lines, dtypes, comments=None, delimiter=delimiter, ndmin=1)
    except ValueError:
        return False
    arrays = [np.ascontiguousarray(table[name]) for name in table.dtype.names or []]
    numeric_arrays = [array for array in arrays if array.dtype == float]
    if not numeric_arrays or not all(np.isfinite(array).all() for array in numeric_arrays):
        return False
    for column, array in zip(columns, arrays):
        if array.dtype == float:
            column.chunks, column.row_count = [array], len(array)
            column.decimal_marks = {"."} if has_decimals else set()
        else:
            column.append_cells([cell.strip() for cell in array], None)
    return True


def check_decimal_mark(grid: Grid, columns: list[Column], log: ReadLog) -> str | None:
    """If a point or a comma in a number is ambiguous, log it and return the likely decimal mark."""
    for column in columns:
        for mark in ".,":  # 1,250.5 is a word so far
            if column.words and not any(np.isnan(parse_number(w, mark)) for w in column.words):
                location = grid.describe_cell(column.word_rows[0], column.index)
                log.add_problem(f"{location} has a thousands separator.", decimal=mark)
                return mark
    columns = [column for column in columns if column.content_type == "numbers"]
    certain_marks = {*column.decimal_marks for column in columns}
    if len(certain_marks) == 2:
        log.add_problem("Some numbers have a decimal point, and some a decimal comma. Use one.")
    columns = [column for column in columns if column.ambiguous_marks - certain_marks]
    rows = [row.cells for row in grid.iter_rows()] if columns else []
    for column in columns:
        cells = [row[column.index] for row in rows]
        has_plain_integers = any(cell.lstrip("-").isdecimal() for cell in cells)
        for mark in sorted(column.ambiguous_marks - certain_marks):
            indices = [
                k for k, cell in enumerate(cells) if re.match(THOUSANDS_PATTERNS[mark], cell)
            ]
            # A program that writes 950 without decimals would not write 1.25 as 1.250.
            is_inconsistent = has_plain_integers and any(cells[k].endswith("0") for k in indices)
            if mark == "." and grid.separator != ";" and not certain_marks and not is_inconsistent:
                continue
            is_thousands_mark = certain_marks or has_plain_integers or grid.separator == ","
            likely_mark = OTHER_MARK[mark] if is_thousands_mark else mark
            location = grid.describe_cell(indices[0], column.index)
            value = parse_number(cells[indices[0]], likely_mark)
            problem = f"{location} may have decimals or thousands. It looks like {value:g}: "
            log.add_problem(problem + "set the decimal option.", decimal=likely_mark)
            return likely_mark
    return None
