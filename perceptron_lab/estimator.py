"""Keep a model or a transform as it was, if its `fit` fails."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def restore_on_error(model: object) -> Iterator[None]:
    """Restore the attributes of `model` if the block raises an error, or is interrupted."""
    previous_state = dict(vars(model))
    try:
        yield
    except Exception, KeyboardInterrupt:
        model.__dict__ = previous_state
        raise
