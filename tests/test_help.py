"""`help()` explains every parameter of every public class, function and method."""

import inspect
import re

import pytest

from perceptron_lab import (
    beyond,
    checker,
    datasets,
    deploy,
    diagnostics,
    features,
    geometry,
    perceptron,
    plotting,
    variants,
)


def has_example(value):
    return ">>>" in (getattr(value, "__doc__", None) or "")


def list_public_objects():
    """A name is public if a package exports it, or if it has an example."""
    objects = [perceptron.Step, datasets.Table]
    for package in (beyond, checker, diagnostics, features, plotting, variants):
        objects += [getattr(package, name) for name in package.__all__]
    for module in (datasets, deploy, geometry, perceptron):
        for name, value in vars(module).items():
            is_own = inspect.getmodule(value) is module and not name.startswith("_")
            if is_own and has_example(value):
                objects.append(value)
    return [value for value in objects if callable(value) and value is not plotting.plot_boundary]


def list_parameter_names(value):
    return [name for name in inspect.signature(value).parameters if name != "self"]


def list_documented_names(value, sections="Parameters|Attributes"):
    names = []
    pattern = rf"(?ms)^(?:{sections})\n-+\n(.*?)(?:\n\n|\Z)"
    for section in re.findall(pattern, inspect.getdoc(value)):
        for entry in re.findall(r"(?m)^(\S[^:\n]*).*\n    \S", section):
            names += re.findall(r"\w+", entry)
    return names


OBJECTS = list_public_objects()
CLASSES = list(filter(inspect.isclass, OBJECTS))
METHODS = {
    method.__qualname__: method
    for public_class in CLASSES
    for _, method in inspect.getmembers(public_class, inspect.isfunction)
    if has_example(method)
}


@pytest.mark.parametrize("value", OBJECTS, ids=lambda value: value.__name__)
def test_every_parameter_has_an_entry(value):
    parameter_names = set(list_parameter_names(value))
    documented_names = list_documented_names(value)
    if "see help(plotting)" in value.__doc__:
        documented_names += list_documented_names(plotting)
    assert parameter_names <= set(documented_names)
    assert set(list_documented_names(value, "Parameters")) <= parameter_names


@pytest.mark.parametrize("name", METHODS)
def test_a_method_names_each_of_its_parameters(name):
    prose = inspect.getdoc(METHODS[name]).partition(">>>")[0]
    assert set(list_parameter_names(METHODS[name])) <= set(re.findall(r"\w+", prose))


@pytest.mark.parametrize(
    "model_class", [c for c in CLASSES if issubclass(c, perceptron.Classifier)]
)
def test_a_model_lists_attributes_that_it_has_after_fit(model_class):
    names = list_documented_names(model_class, "Attributes")
    model = model_class().fit([[-1], [1]], [-1, 1])
    assert "w" in names
    assert [name for name in names if not hasattr(model, name)] == []
