"""The one contract of `check`: train(X, y), or a class or object with fit(X, y) or train(X, y)."""

import inspect
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from copy import copy, deepcopy
from typing import Any

from ..messages import format_guide_reference

TEMPLATE = """def adapter(X, y):
    <call your code, with the samples X and the labels y>
    return <w>, <b>

if __name__ == "__main__":
    from perceptron_lab.checker import check
    print(check(adapter))"""


def get_method_name(trainer: object) -> str:
    return next((name for name in ("fit", "train") if hasattr(trainer, name)), "")


def list_parameters(trainer: Any) -> list[inspect.Parameter]:
    """Return the parameters of the function or method that trains, without self."""
    name = get_method_name(trainer)
    parameters = list(inspect.signature(getattr(trainer, name, trainer)).parameters.values())
    is_unbound = inspect.isclass(trainer) and inspect.isfunction(
        inspect.getattr_static(trainer, name)
    )
    return parameters[1:] if is_unbound else parameters


def validate_trainer(trainer: Any) -> Any:
    """Return the function, class or object to test. Raise TypeError outside the contract."""
    if inspect.ismethod(trainer) and trainer.__name__ == get_method_name(trainer.__self__):
        trainer = trainer.__self__
    if not (callable(trainer) or get_method_name(trainer)):
        if hasattr(trainer, "__dict__") and not inspect.ismodule(trainer):
            raise create_contract_error(type(trainer), "It has no method fit or train.")
        raise TypeError(f"train is {trainer!r:.60}; expected a function, or a model with fit.")
    if inspect.isclass(trainer) and not get_method_name(trainer):
        raise create_contract_error(trainer, "It has no method fit or train.")
    try:
        if inspect.isclass(trainer):
            inspect.signature(trainer).bind()
        arguments = inspect.Signature(list_parameters(trainer)).bind("X", "y")
    except TypeError as error:
        problem = f"It cannot be called with only X and y: {error}."
        raise create_contract_error(trainer, problem) from None
    name, parameter = list(arguments.signature.parameters.items())[:2][-1]
    if parameter.default is not None and parameter.default is not parameter.empty:
        raise create_contract_error(trainer, f"Its second parameter, {name}, is an option.")
    return trainer


def create_contract_error(trainer: Any, problem: str) -> TypeError:
    signature = getattr(trainer, "__name__", type(trainer).__name__)
    if inspect.isclass(trainer) or not get_method_name(trainer):
        signature += str(inspect.signature(trainer))
    if name := get_method_name(trainer):
        signature += f".{name}{inspect.Signature(list_parameters(trainer))}"
    return TypeError(f"check cannot test {signature}. {problem}\n{format_adapter_advice()}")


def format_adapter_advice() -> str:
    guide = format_guide_reference("Templates", "docs/checker.md")
    return (
        "That does not mean that it is wrong. Add these lines to the end of your code, and fill in "
        f"the blanks.\nFor examples, see {guide}.\n\n{TEMPLATE}"
    )


def call_trainer(trainer: Any, X: object, y: object) -> list[Any]:
    """Train, and return the call's result and a copy of any model."""
    name = get_method_name(trainer)
    if not name:
        return [trainer(X, y)]
    model = trainer() if inspect.isclass(trainer) else trainer
    result = getattr(model, name)(X, y)
    trained_model = copy(model) if model is trainer else model
    return [trained_model if result is model else result, trained_model]


def preserve_trainer(trainer: Any) -> AbstractContextManager[Any]:
    """Preserve the state of an instance. A function or a class has none."""
    is_instance = get_method_name(trainer) and not inspect.isclass(trainer)
    return preserve_state(trainer) if is_instance else nullcontext(trainer)


@contextmanager
def preserve_state(model: Any) -> Iterator[Any]:
    """Yield `model` with copies of its attributes, and restore the originals afterwards.

    A copy of the model would not do: a function that refers to `model` would change the original.
    This function belongs in the checker's package, whose lines a limit never interrupts.
    """
    if not isinstance(getattr(model, "__dict__", None), dict):
        yield deepcopy(model)
        return
    state, copies = dict(vars(model)), {id(model): model}
    try:
        for name, value in state.items():
            with suppress(TypeError):  # a lock or an open file cannot be copied
                vars(model)[name] = deepcopy(value, copies)
        yield model
    finally:
        vars(model).clear()
        vars(model).update(state)
