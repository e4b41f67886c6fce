"""The options of `load_csv` and `load_sentences`, whose docstrings describe them."""

from collections.abc import Sequence
from dataclasses import dataclass

type ColumnKey = int | str  # an index or a name


@dataclass
class Options:
    label: ColumnKey | None = None
    features: Sequence[ColumnKey] | None = None
    skip: Sequence[ColumnKey] | None = None
    header: bool | None = None
    drop_missing: bool = False
    one_hot: bool = False
    decimal: str | None = None
    case_sensitive: bool | None = None
    encoding: str = "utf-8"
    sentences: bool = False
    text: ColumnKey | None = None


def list_keys(keys: Sequence[ColumnKey] | int | None) -> list[ColumnKey]:
    """Return `keys` as a list. A single key need not be in one."""
    if keys is None:
        return []
    return [keys] if isinstance(keys, (str, int)) else list(keys)
