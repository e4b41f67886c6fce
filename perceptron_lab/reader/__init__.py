"""Parse a data file. A row or column is omitted only on decisive evidence; otherwise it asks."""

from .errors import FileError
from .options import Options
from .tables import Dataset, read_datasets

__all__ = ["Dataset", "FileError", "Options", "read_datasets"]
