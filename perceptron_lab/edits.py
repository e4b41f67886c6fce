"""Decide whether a method is as we ship it, so that no fast path or tool ignores an edit.

A method is unedited if its text has the shipped checksum, and the running code was compiled from
that text. Docstrings, comments and type annotations do not count. In doubt, the answer is "edited".
"""

import ast
import inspect
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import Any

from . import ROOT_DIRECTORY

PREDICTION_METHODS = ("predict", "decision_function", "is_positive", "scores")
TRAINING_METHODS = ("learn", "iter_scored_rows", "is_mistake", "update", "rate")
FIT_METHODS = ("fit", "steps", "run_epochs")  # these start the training loop
SHIPPED_CHECKSUMS = {
    "AveragedPerceptron.learn": 181067960,
    "BatchPerceptron.learn": 2226988964,
    "Classifier.decision_function": 1705294633,
    "Classifier.predict": 758234718,
    "KernelPerceptron.learn": 4101908998,
    "KernelPerceptron.scores": 1786678583,
    "Learner.fit": 638229215,
    "Learner.is_mistake": 1501836847,
    "Learner.iter_scored_rows": 1251325835,
    "Learner.learn": 3252190725,
    "Learner.rate": 1220549781,
    "Learner.run_epochs": 221242001,
    "Learner.steps": 1758028283,
    "Learner.update": 859285333,
    "LossMinimiser.fit": 1503794643,
    "LossMinimiser.steps": 3910622265,
    "MulticlassPerceptron.decision_function": 1611107620,
    "MulticlassPerceptron.is_mistake": 692932177,
    "MulticlassPerceptron.predict": 3419642500,
    "MulticlassPerceptron.scores": 2831367774,
    "MulticlassPerceptron.update": 1884278816,
    "Neuron.is_positive": 350226251,
    "Neuron.scores": 3880387415,
    "PocketPerceptron.learn": 33034365,
    "SelectedWeightsPerceptron.run_epochs": 229562673,
    "SelectedWeightsPerceptron.steps": 3568438318,
}
_checked_code: dict[int, tuple[CodeType, bool]] = {}  # by id, because hashing code is slow


def is_edited(model: object, *method_names: str) -> bool:
    """Return whether any of these methods is edited in its file, overridden, patched or replaced.

    >>> from perceptron_lab.perceptron import Perceptron
    >>> model = Perceptron()
    >>> model.update = print
    >>> is_edited(model, "update"), is_edited(model, "is_mistake")
    (True, False)
    """
    model_class = type(model)
    for name in method_names:
        method = getattr(model, name, None)  # vars(model) would slow down all attribute access
        if getattr(method, "__self__", None) is not model:
            return True
        function = getattr(method, "__func__", None)
        if function is not getattr(model_class, name, None) or not _is_shipped(function, name):
            return True
        for parent_class in model_class.__mro__[1:-1]:  # a variant may call super()
            parent_function = parent_class.__dict__.get(name, function)
            if parent_function is not function and not _is_shipped(parent_function, name):
                return True
    return False


def find_edited_method(model: object, method_names: Iterable[str]) -> str:
    """Return the first of these methods that `model` has and that is edited, or else ""."""
    edited = (name for name in method_names if hasattr(model, name) and is_edited(model, name))
    return next(edited, "")


def _is_shipped(function: object, name: str) -> bool:
    code = getattr(function, "__code__", None)
    if code is None or code.co_name != name:
        return False
    if id(code) not in _checked_code:
        _checked_code[id(code)] = code, _has_shipped_text(code)  # keeping it reserves its id
    return _checked_code[id(code)][1]


def _has_shipped_text(code: CodeType) -> bool:
    if code.co_qualname not in SHIPPED_CHECKSUMS:
        return False
    for read_lines in (_read_own_file, _read_shipped_file):
        with suppress(OSError, SyntaxError, KeyError):
            source = _find_method_source(read_lines(code), code.co_qualname)
            is_shipped_text = compute_checksum(source) == SHIPPED_CHECKSUMS[code.co_qualname]
            if is_shipped_text and _is_compiled_from(code, source):
                return True
    return False


def _read_own_file(code: CodeType) -> list[str]:
    return inspect.findsource(code)[0]


def _read_shipped_file(code: CodeType) -> list[str]:
    """Python keeps no text of code that `exec` ran, but that may be a copy of our perceptron.py."""
    return (ROOT_DIRECTORY / "perceptron.py").read_text("utf-8-sig").splitlines(keepends=True)


def _find_method_source(lines: list[str], qualified_name: str) -> str:
    """Return a class of one method. It is found by name, since its lines may have moved."""
    return "class Model:\n" + "".join(lines[_index_methods("".join(lines))[qualified_name]])


@lru_cache(maxsize=8)
def _index_methods(file_text: str) -> dict[str, slice]:
    """Return the lines of each method, by its qualified name."""
    lines_by_name = {}
    for node in ast.parse(file_text).body:
        if isinstance(node, ast.ClassDef):
            for method in node.body:
                if isinstance(method, ast.FunctionDef):
                    name = f"{node.name}.{method.name}"
                    lines_by_name[name] = slice(method.lineno - 1, method.end_lineno)
    return lines_by_name


def _is_compiled_from(code: CodeType, class_source: str) -> bool:
    """`math.sqrt(x)` compiles differently if the import is compiled separately, as in IPython."""
    for imports in ("import blocks, math, warnings, numpy as np\n", ""):
        compiled = compile(imports + class_source, "<method>", "exec")
        for _level in ("class", "method"):
            compiled = [value for value in compiled.co_consts if isinstance(value, CodeType)][-1]
        parts = "co_code", "co_consts", "co_names"
        if all(getattr(code, part) == getattr(compiled, part) for part in parts):
            return True
    return False


class _AnnotationRemover(ast.NodeTransformer):
    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.Assign | None:
        return ast.Assign([node.target], node.value, lineno=node.lineno) if node.value else None


def compute_checksum(class_source: str) -> int:
    """Return a checksum of a class's one method, without its docstring, comments or annotations."""
    method: Any = _AnnotationRemover().visit(ast.parse(class_source)).body[0].body[0]
    method.returns = None
    if ast.get_docstring(method):
        del method.body[0]
    return zlib.crc32(ast.unparse(method).encode())
