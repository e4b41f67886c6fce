"""The perceptron teaching reference. `from perceptron_lab import plotting` imports a module.

The wheel holds every module. In a clone, the files that users copy or run are in the parent
directory, which is therefore on the package's search path too.
"""

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).resolve().parent
IS_INSTALLED = (_PACKAGE_DIRECTORY / "perceptron.py").exists()
ROOT_DIRECTORY = _PACKAGE_DIRECTORY if IS_INSTALLED else _PACKAGE_DIRECTORY.parent
if not IS_INSTALLED:
    __path__.append(str(ROOT_DIRECTORY))


def is_our_perceptron_file(path: Path) -> bool:
    """Compare text, since Git or an editor may change line endings and the byte-order mark."""
    paths = path, ROOT_DIRECTORY / "perceptron.py"
    return len({each.read_text("utf-8-sig", "replace").rstrip() for each in paths}) == 1


def _share_perceptron_module() -> None:
    """Make `perceptron` and `perceptron_lab.perceptron` one module, if they have the same text.

    Two modules would define two Perceptron classes, and `isinstance` would recognise only one.
    """
    imported_module = sys.modules.get("perceptron")
    spec = imported_module.__spec__ if imported_module else PathFinder.find_spec("perceptron")
    if spec is None or spec.origin is None or not Path(spec.origin).is_file():
        return
    if not is_our_perceptron_file(Path(spec.origin)):
        return
    qualified_name = f"{__name__}.perceptron"
    module = imported_module or import_module(qualified_name)
    sys.modules["perceptron"] = sys.modules[qualified_name] = globals()["perceptron"] = module
    # A pickle stores __module__. Where it is loaded, "perceptron" may be a student's own file.
    for value in vars(module).values():
        if isinstance(value, type) and value.__module__ == "perceptron":
            value.__module__ = qualified_name


_share_perceptron_module()
