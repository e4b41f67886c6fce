"""Classify the first lines of a file as comments, titles, the header and data."""

import os
import re
from itertools import islice, takewhile
from statistics import mode

from .arff import parse_arff
from .cells import LABEL_NAMES, classify_cell, count_cells, measure_width
from .errors import FileError, ReadLog
from .grid import Grid, Row, detect_separator, read_lines
from .options import Options


def read_grid(path: str | os.PathLike[str], options: Options, log: ReadLog) -> Grid:
    """Read a file, and find its table."""
    lines = read_lines(path, options.encoding)
    grid = parse_arff(lines)
    if grid is None:
        comments = _remove_comments(lines)
        grid = detect_separator(lines, options.sentences)
        _restore_samples(grid, comments, log)
        _find_header(grid, options.header, log)
    if not grid.first_rows:
        raise FileError(["Found no row of data. Is this a table of features and a label?"])
    return grid


def ask_about_header(fact: str, is_likely: bool, log: ReadLog) -> None:
    guess = "a header" if is_likely else "a row of data"
    log.add_problem(f"{fact} It looks like {guess}: set the header option.", header=is_likely)


def _remove_comments(lines: list[str]) -> dict[int, str]:
    """Blank the leading lines that start like comments, and return them by index."""
    preamble = takewhile(lambda line: line.lstrip()[:1] in "%#@", lines)
    indices = [index for index, line in enumerate(preamble) if line.strip()]
    comments = {}
    for index in indices[:-2]:  # the last ones may be a header and units, as np.savetxt writes them
        if re.match(r"[%#](\W|$)", lines[index]):
            comments[index], lines[index] = lines[index], ""
    return comments


def _restore_samples(grid: Grid, comments: dict[int, str], log: ReadLog) -> None:
    """Restore each comment that has the form of the rows, as "# awful<tab>0" may."""
    rows = list(islice(grid.split_lines(), 100)) if comments else []
    for index, line in comments.items():
        [(_, cells)] = Grid([line], grid.separator, grid.one_row_per_line).split_lines()
        last_cells = rows[-1].cells
        types = [classify_cell(cell) for cell in cells]
        is_same_form = types == [classify_cell(cell) for cell in last_cells]
        if is_same_form and ("number" in types or _shares_a_word(cells, rows)):
            grid.lines[index] = line
        else:
            log.notes.append(f"Skipped line {index + 1}, a comment: {line!r}.")


def _shares_a_word(cells: list[str], rows: list[Row]) -> bool:
    """Return whether a text cell is also a value of its column in `rows`, as a label would be."""
    words = {(k, cell.casefold()) for k, cell in enumerate(cells) if classify_cell(cell) == "text"}
    return any((k, cell.casefold()) in words for row in rows for k, cell in enumerate(row.cells))


def _find_header(grid: Grid, header: bool | None, log: ReadLog) -> None:
    """Set the names and the first rows of `grid`. `header` is the user's option."""
    rows = list(islice(grid.split_lines(), 100))
    typical_rows = [row.cells for row in rows[len(rows) // 2 :]]
    width = max(mode(map(measure_width, typical_rows)), 2)
    if _is_count_line(grid, rows[0], width):
        line_number = rows.pop(0).line_number
        line = grid.lines[line_number - 1]
        log.notes.append(f"Skipped line {line_number}, which counts the rows: {line!r}.")
    start = _find_first_data_row(rows, width, typical_rows)
    full_indices = [k for k in range(start) if measure_width(rows[k].cells) == width]
    # Below the header, a row of text is a row of units, unless it holds a value of the data.
    for index in full_indices[1:] if header is not False else full_indices:
        if _shares_a_word(rows[index].cells, rows[start:]):
            start = index
            break
    if grid.has_sentences and full_indices:  # sentences have no row of units
        start = min(start, full_indices[0] + 1)
    preamble, grid.first_rows = rows[:start], rows[start:]

    last_cells = preamble[-1].cells if preamble else []
    has_names = sum(map(bool, last_cells)) > 1
    if last_cells[:1] == [""] and measure_width(last_cells) == width:  # pandas' unnamed index
        has_names = True
    if has_names and _is_title(last_cells, grid.separator, width, typical_rows):
        has_names = False
    if has_names and count_cells("number", last_cells) and not header:  # data with an error
        grid.first_rows.insert(0, preamble.pop())
        has_names = False
    elif not has_names and grid.first_rows:
        has_names = _is_header(grid.first_rows, width, log) if header is None else header
        if has_names:
            preamble.append(grid.first_rows.pop(0))

    grid.names = [f"column {index}" for index in range(width)]
    if has_names and header is not False:
        candidates = [preamble[-1], *(row for row in preamble if measure_width(row.cells) == width)]
        row = max(candidates, key=lambda row: len(set(row.cells)))  # a row of units has repeats
        _set_names(grid, row, max(map(len, typical_rows)), log)
        if grid.has_header:
            preamble.remove(row)
            if header is None and _shares_a_word(row.cells, grid.first_rows):
                fact = f"A name in line {row.line_number} is also a value of its column."
                ask_about_header(fact, True, log)
    for line_number, _ in preamble:
        line = grid.lines[line_number - 1]
        log.notes.append(f"Skipped line {line_number}, above the table: {line!r}.")


def _is_count_line(grid: Grid, row: Row, width: int) -> bool:
    """Match integers that are too few for a row, of which one is the number of rows below."""
    words = " ".join(row.cells).split()
    if measure_width(row.cells) >= width or not all(map(str.isdecimal, words)):
        return False
    return str(sum(1 for _ in grid.split_lines()) - 1) in words


def _set_names(grid: Grid, header_row: Row, max_width: int, log: ReadLog) -> None:
    width, names = len(grid.names), header_row.cells
    is_comment = names[0].startswith(("#", "%"))
    if names[0] == "#" and grid.separator == " " and len(names) != width:
        names = names[1:]  # np.savetxt puts "# " before the first name
    names = [names[0].removeprefix("# "), *names[1:]]
    if len(names) == width - 1 and not is_comment and _has_row_names(grid.first_rows):
        names = ["", *names]  # as R writes it
    if len(names) >= width and measure_width(names) <= max_width:
        grid.names, grid.has_header = names[: max(width, measure_width(names))], True
    elif not is_comment:
        fact = f"Line {header_row.line_number} names {len(names)} columns; the rows have {width}."
        log.add_problem(f"{fact} Fix it, or read the file with no header.", header=False)


def _is_prose(cells: list[str], width: int, typical_rows: list[list[str]]) -> bool:
    """Match a line that is too long to be a row, is mostly text, and starts unlike the rows."""
    text_count, number_count = count_cells("text", cells), count_cells("number", cells)
    starts_unlike_rows = classify_cell(cells[0]) == "text" != classify_cell(typical_rows[-1][0])
    is_too_long = measure_width(cells) > width
    is_mostly_text = text_count > max(number_count, count_cells("text", typical_rows[-1]) + 1)
    return is_too_long and is_mostly_text and (starts_unlike_rows or number_count == 0)


def _is_title(cells: list[str], separator: str, width: int, typical_rows: list[list[str]]) -> bool:
    """Spaces split any title into cells. With another separator, it may be a faulty header."""
    is_split_by_words = separator == " " and cells[0] != "#"
    has_numbers = count_cells("number", cells) > 0
    return (is_split_by_words or has_numbers) and _is_prose(cells, width, typical_rows)


def _find_first_data_row(rows: list[Row], width: int, typical_rows: list[list[str]]) -> int:
    typical_text_count = mode(count_cells("text", cells) for cells in typical_rows[:10])

    def is_data(cells: list[str]) -> bool:
        number_count, text_count = count_cells("number", cells), count_cells("text", cells)
        is_full = measure_width(cells) >= width
        if _is_prose(cells, width, typical_rows):
            return False
        if number_count:
            return is_full or number_count > text_count or text_count <= typical_text_count
        return is_full and text_count <= typical_text_count

    start = next((index for index, row in enumerate(rows) if is_data(row.cells)), len(rows))
    if start + 1 < len(rows):  # a title such as "Pets, 2024" looks like data, but a header follows
        title, names = rows[start].cells, rows[start + 1].cells
        is_unlike_data = measure_width(title) < width
        is_unlike_data |= count_cells("text", title) > typical_text_count
        if classify_cell(title[0]) == "text" and is_unlike_data and not is_data(names):
            if not _shares_a_word(title, rows[start + 2 :]):
                return start + 2
    return start


def _has_row_names(rows: list[Row]) -> bool:
    names = [row.cells[0] for row in rows]
    are_names = all(name.isdecimal() or classify_cell(name) == "text" for name in names)
    return are_names and len(set(names)) == len(names)


def _is_header(rows: list[Row], width: int, log: ReadLog) -> bool:
    """Classify a first row that has as many numbers and words as a row of data might."""
    first_cells = rows[0].cells[:width]
    columns = list(zip(*(row.cells for row in rows[1:] if len(row.cells) >= width)))
    if not columns:
        return count_cells("text", first_cells) == width
    if _shares_a_word(first_cells, rows[1:]):
        return False
    numbers = [cell for cell in first_cells if classify_cell(cell) == "number"]
    if numbers:  # pandas names columns 0, 1, 2 and so on. In X joined to y, it starts at 0 twice
        restart = numbers.index("0", 1) if "0" in numbers[1:] else len(numbers)
        default_names = [*range(restart), *range(len(numbers) - restart)]
        if len(numbers) < 2 or numbers != list(map(str, default_names)):
            return False
        is_certain = first_cells[0] == "" or not LABEL_NAMES.isdisjoint(first_cells)
        has_decimals = any("." in cell for column in columns for cell in column)
        is_likely = first_cells[-1] not in columns[-1] or has_decimals
        if restart < len(numbers) and not is_certain:
            is_likely = _is_unlike_samples(first_cells, columns) or max(default_names) > 1
            if not is_likely and numbers != ["0", "1", "0"]:  # many exercises start at the origin
                return False
    else:  # a table of words: its values repeat, and its names do not
        is_certain = not LABEL_NAMES.isdisjoint(map(str.casefold, first_cells))
        repeating_count = sum(len(set(column)) < len(column) for column in columns)
        if not is_certain and not repeating_count:
            return False
        is_certain = is_certain or (repeating_count > 1 and len(rows) > 10)
        is_likely = True
    if not is_certain:
        ask_about_header(f"Line {rows[0].line_number} may be names or data.", is_likely, log)
    return is_certain or is_likely


def _is_unlike_samples(cells: list[str], columns: list[tuple[str, ...]]) -> bool:
    """Match integers above a column of decimals, or a row that a small table has again."""
    has_float_column = any(all(re.search("[.,]", cell) for cell in column) for column in columns)
    feature_rows = list(zip(*columns[:-1]))
    is_only_repeat = (
        len(set(feature_rows)) == len(feature_rows) and tuple(cells[:-1]) in feature_rows
    )
    return has_float_column or (is_only_repeat and len(cells) > 2)
