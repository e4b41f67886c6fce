"""Save a linear model, load it again, and serve its predictions.  [B 6.3]

    python deploy.py model.npz

Then POST {"features": [5.1, 1.4]} to http://127.0.0.1:8000/predict. The page docs/deploy.md has
the commands, the file format and the responses.
"""

import argparse
import io
import json
import os
import sys
import uuid
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO
from wsgiref.types import WSGIApplication

import numpy as np

from perceptron_lab.edits import PREDICTION_METHODS, TRAINING_METHODS, is_edited
from perceptron_lab.messages import describe_copied_class
from perceptron_lab.perceptron import Classifier, Perceptron, check_numbers
from perceptron_lab.provenance import get_training_class
from perceptron_lab.variants import KernelPerceptron, MulticlassPerceptron
lazy from perceptron_lab.cli import server

FORMAT_VERSION = 2
SAVED_ATTRIBUTES = ("columns_", "ones_columns_", "errors_", "error_counts_", "converged_", "b0_")
MAX_MODEL_BYTES = 10**9

type FilePath = str | os.PathLike[str]


def save(model: Classifier, path: FilePath) -> None:
    """Write a linear model's weights and labels to `path`. If that fails, the old file stays.

    Parameters
    ----------
    model : Classifier
        A fitted linear model of this package.
    path : str or Path
        The .npz file. An existing file is replaced only if it holds a saved model.

    Examples
    --------
    >>> import tempfile
    >>> model = Perceptron(init_scale=0).fit([[-1], [1]], ["cold", "hot"])
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     save(model, Path(directory, "model.npz"))
    ...     load(Path(directory, "model.npz")).predict([[-3], [3]]).tolist()
    ['cold', 'hot']
    """
    class_name = f"{type(model).__module__}.{type(model).__qualname__}"
    if description := describe_copied_class(model):
        raise ValueError(
            f"model cannot be saved. {description} Import it from perceptron_lab.perceptron, and "
            "make any edit in a subclass. Or use np.savez(path, w=model.w, b=model.b)."
        )
    if not isinstance(model, Classifier):
        raise ValueError(
            f"model is a {class_name}; expected a linear model from perceptron_lab. For another "
            "class, use np.savez(path, w=w, b=b). For a pipeline, fold its scaler into w and b "
            "with Standardiser.unscale."
        )
    if not hasattr(model, "w"):
        raise ValueError("model is not fitted, so it has no weights to save. Call fit(X, y) first.")
    model.check_weights()
    loaded_class = MulticlassPerceptron if np.ndim(model.w) == 2 else Perceptron
    if isinstance(model, KernelPerceptron) or is_edited(model, *PREDICTION_METHODS):
        raise ValueError(
            f"model is a {class_name} with its own prediction, so it cannot be saved. The file "
            f"holds only weights, for the unedited methods {', '.join(PREDICTION_METHODS)}."
        )
    check_replaceable(path)

    about = {name: getattr(model, name) for name in SAVED_ATTRIBUTES if hasattr(model, name)}
    option_names = [name for name in loaded_class().get_params() if hasattr(model, name)]
    about["options"] = {name: getattr(model, name) for name in option_names}
    has_plain_loop = getattr(type(model), "learn", None) is Perceptron.learn
    if has_plain_loop and not is_edited(model, *TRAINING_METHODS):
        class_name = loaded_class.__name__
    about["training_class"] = get_training_class(model) or class_name
    arrays: dict[str, Any] = {"w": model.w, "b": model.b, "classes": model.check_classes()}
    file = io.BytesIO()
    try:
        about_json = json.dumps(about, default=lambda numpy_value: numpy_value.tolist())
        np.savez(file, **arrays, about=about_json, version=FORMAT_VERSION)
        if _read_model(file).columns_ != model.columns_:
            raise ValueError("its column names are not plain text or numbers")
    except (ValueError, AttributeError) as error:
        raise ValueError(f"model could not be loaded again, so it was not saved: {error}") from None
    _replace_file(path, file.getvalue())


def check_replaceable(path: FilePath) -> None:
    """Raise ValueError if `path` holds anything other than a saved model."""
    if os.path.isfile(path) and os.path.getsize(path) > 0:
        try:
            load(path)
        except ValueError:
            message = f"{path} exists and is not a saved model, so it was not replaced."
            raise ValueError(message + " Choose another name.") from None


def _replace_file(path: FilePath, content: bytes) -> None:
    target_path = Path(path).resolve()
    temporary_path = target_path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with open(temporary_path, "xb") as file:
            if target_path.exists():
                temporary_path.chmod(target_path.stat().st_mode)  # a private file stays private
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary_path, target_path)  # atomic, so that no reader sees half a file
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        temporary_path.unlink(missing_ok=True)


def load(path: FilePath) -> Perceptron:
    """Read what `save` wrote, or article B's file of w and b. No code in the file is run.

    Parameters
    ----------
    path : str or Path
        The .npz file.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     np.savez(Path(directory, "b.npz"), w=[1, 1], b=-3)
    ...     load(Path(directory, "b.npz")).predict([[2, 2], [0, 1]]).tolist()
    [1, -1]
    """
    with open(path, "rb") as file:
        try:
            return _read_model(file)
        except Exception as error:  # a damaged zip file can raise almost anything
            raise ValueError(f"{path} is not a saved model, or is damaged: {error}") from None


def _read_model(file: BinaryIO) -> Perceptron:
    with zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
    if size > MAX_MODEL_BYTES:
        raise ValueError(f"it has {size:,} bytes; MAX_MODEL_BYTES is {MAX_MODEL_BYTES:,}")
    file.seek(0)
    arrays = dict(np.load(file, allow_pickle=False))
    version = arrays.get("version", np.array(1)).tolist()
    if version not in range(1, FORMAT_VERSION + 1):
        raise ValueError(f"its format version is {version}; expected 1 to {FORMAT_VERSION}")
    if set(arrays) not in ({"w", "b"}, {"w", "b", "classes", "about", "version"}):
        raise ValueError(f"it holds the arrays {sorted(arrays)}")
    w = check_numbers(arrays["w"], "w").copy()
    b = check_numbers(arrays["b"].ravel(), "b").copy()
    classes = arrays.get("classes", np.array([-1, 1]))
    about = json.loads(str(arrays.get("about", "{}")))
    if version == 1:
        _upgrade_from_version_1(about, len(w))

    model: Any
    if w.ndim == 1 and len(b) == 1:
        model = Perceptron(**about["options"])
        model.w, model.b = w, b.item()
    elif w.ndim == 2 and version > 1 and len(w) == len(classes) and len(b) in (1, len(w)):
        model = MulticlassPerceptron(**about["options"])
        model.w, model.b = w, b + np.zeros(len(w))
    else:
        raise ValueError(f"w has shape {w.shape}, with {len(b)} biases and {len(classes)} classes")
    _, model.classes_ = model.encode_labels(classes, len(classes), classes)
    for name in SAVED_ATTRIBUTES:
        if name in about:
            setattr(model, name, about[name])
    if about.get("training_class") != type(model).__name__:
        model.training_class_ = about.get("training_class")  # older files do not record it
    return model


def _upgrade_from_version_1(about: dict[str, Any], feature_count: int) -> None:
    """Version 1 had fit_bias="auto", which learned b unless the last column was all ones."""
    ends_in_ones = about.get("ones_column_", False)
    about["ones_columns_"] = [feature_count - 1] if ends_in_ones else []
    options = about.setdefault("options", {})
    if options.get("fit_bias", "auto") == "auto":
        options["fit_bias"] = not ends_in_ones


def make_app(model: Classifier | FilePath) -> WSGIApplication:
    """Return a WSGI app that answers POST /predict.

    Parameters
    ----------
    model : Classifier, str or Path
        A fitted model, or the path of a saved one.

    Examples
    --------
    >>> app = make_app(Perceptron(init_scale=0).fit([[-1], [1]], ["cold", "hot"]))
    >>> request = {"REQUEST_METHOD": "POST", "PATH_INFO": "/predict", "CONTENT_LENGTH": "17"}
    >>> request["wsgi.input"] = io.BytesIO(b'{"features": [3]}')
    >>> app(request, lambda status, headers: print(status))
    200 OK
    [b'{"prediction": "hot"}\\n']
    """
    return server.create_app(model if isinstance(model, Classifier) else load(model))


def main() -> None:
    """Serve a saved model to this machine only, until you press Ctrl-C."""
    parser = argparse.ArgumentParser(description="Serve a saved model at POST /predict.")
    parser.add_argument("model", help="a file from deploy.save, or from the demo's --save")
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one (default 8000)")
    args = parser.parse_args()
    try:
        http_server = server.create_server(make_app(args.model), args.port)
    except (ValueError, OSError, OverflowError) as error:
        sys.exit(f"error: {error}")
    print(f"Serving on http://127.0.0.1:{http_server.server_port}/predict", flush=True)
    with http_server, suppress(KeyboardInterrupt):
        http_server.serve_forever()


if __name__ == "__main__":
    main()
