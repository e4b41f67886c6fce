"""A saved model comes back whole, and the server answers whatever it is sent."""

import http.client
import io
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import BINARY_MODEL_CLASSES, ROOT, Momentum, create_model
from sklearn.pipeline import make_pipeline

from perceptron_lab import datasets, deploy
from perceptron_lab.beyond import LinearSVM
from perceptron_lab.features import Standardiser
from perceptron_lab.perceptron import Perceptron
from perceptron_lab.variants import (
    AveragedPerceptron,
    BatchPerceptron,
    MulticlassPerceptron,
    PocketPerceptron,
)

X, Y = datasets.iris()
NAMES = np.where(Y > 0, "山鸢尾", "<b>other</b>")


@pytest.mark.parametrize("model_class", [*BINARY_MODEL_CLASSES, MulticlassPerceptron])
def test_a_model_is_restored_exactly_or_rejected(model_class, tmp_path):
    frame, path = pd.DataFrame(X, columns=["a", "b"]), tmp_path / "model"
    model = model_class().fit(frame, NAMES, classes=["山鸢尾", "<b>other</b>"])
    if not hasattr(model, "coef_"):
        with pytest.raises(ValueError, match="cannot be saved"):
            deploy.save(model, path)
        return
    deploy.save(model, path)
    loaded = deploy.load(path)
    assert (loaded.decision_function(X) == model.decision_function(X)).all()
    assert (loaded.predict(frame) == model.predict(frame)).all()
    with pytest.raises(ValueError, match="in order"):
        loaded.predict(frame[["b", "a"]])


def test_a_loaded_model_continues_training(tmp_path):
    model = Perceptron(0.5, decay=True, margin=np.float32(1), init_scale=0).partial_fit(X, Y)
    deploy.save(model, tmp_path / "m.npz")
    assert (deploy.load(tmp_path / "m.npz").partial_fit(X, Y).w == model.partial_fit(X, Y).w).all()


SAVED = Path(__file__).with_name("saved_models")  # written by the code of each format version
EXPECTED = json.loads((SAVED / "v1_expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_version_1_model_behaves_as_it_did(name, tmp_path):
    deploy.save(deploy.load(SAVED / f"v1_{name}.npz"), tmp_path / "again.npz")
    for path in (SAVED / f"v1_{name}.npz", tmp_path / "again.npz"):
        model, expected = deploy.load(path), EXPECTED[name]
        rows = np.column_stack([X, np.ones(100)])[:, : len(model.w)]
        y = np.where(Y > 0, "山鸢尾", "other") if name == "named" else Y
        assert np.allclose(model.decision_function(rows[::25]), expected["scores"])
        assert model.predict(rows[::25]).tolist() == expected["labels"]
        assert (model.errors_, model.converged_) == (expected["errors"], expected["converged"])
        assert model.columns_ == (["sepal", "petal"] if name == "named" else None)
        assert model.ones_columns_ == list(range(2, len(model.w)))
        model.partial_fit(rows[:60], y[::-1][:60])
        assert np.allclose([*model.w, model.b], expected["after_partial_fit"])


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_version_2_model_behaves_as_it_did(n_classes):
    """Each was saved after one epoch, by the release that introduced the format."""
    rows, y = datasets.iris(datasets.IRIS_SPECIES[:n_classes], names=True)
    model_class = Perceptron if n_classes == 2 else MulticlassPerceptron
    model, loaded = (
        model_class(0.5, decay=True, init_scale=0),
        deploy.load(SAVED / f"v2_{n_classes}.npz"),
    )
    assert repr(loaded) == repr(model)
    assert loaded.errors_ == model.partial_fit(rows, y).errors_
    assert np.array_equal(loaded.partial_fit(rows, y).w, model.partial_fit(rows, y).w)
    assert np.array_equal(loaded.predict(rows), model.predict(rows))


def test_three_classes_and_the_tie_rule_are_saved(tmp_path):
    rows, y = datasets.iris(datasets.IRIS_SPECIES, names=True)
    model = MulticlassPerceptron(random_state=0).partial_fit(rows, y)
    deploy.save(model, tmp_path / "m.npz")
    loaded = deploy.load(tmp_path / "m.npz").partial_fit(rows, y)
    assert (
        loaded.decision_function(rows) == model.partial_fit(rows, y).decision_function(rows)
    ).all()
    assert request_prediction(tmp_path / "m.npz", [7, 6]) == "virginica"
    deploy.save(Perceptron(tie="negative").fit([[0], [1]], [0, 1], w0=[1]), tmp_path / "m.npz")
    assert request_prediction(tmp_path / "m.npz", [0]) == 0


def request_prediction(model, features):
    body = json.dumps({"features": features}).encode()
    request = {"REQUEST_METHOD": "POST", "PATH_INFO": "/predict", "CONTENT_LENGTH": str(len(body))}
    [reply] = deploy.make_app(model)(request | {"wsgi.input": io.BytesIO(body)}, lambda *_: None)
    return json.loads(reply)["prediction"]


@pytest.mark.parametrize("name", ["m.npz", "article_b.npz"])
def test_the_format(name, tmp_path):
    deploy.save(Perceptron().fit([[0], [1]], [-1, 1]), tmp_path / "m.npz")
    np.savez(tmp_path / "article_b.npz", w=[1.0], b=-0.5)
    assert np.load(tmp_path / "m.npz")["version"] == 2
    assert deploy.load(tmp_path / name).fit_bias
    assert not deploy.load(tmp_path / name).ones_columns_


def test_a_body_that_stalls():
    class Stalls:
        def read(self, size):
            raise TimeoutError

    request = {"REQUEST_METHOD": "POST", "PATH_INFO": "/predict", "CONTENT_LENGTH": "1000000"}
    statuses, app = [], deploy.make_app(Perceptron().fit(X, Y))
    app(request | {"wsgi.input": Stalls()}, lambda status, headers: statuses.append(status))
    assert statuses == ["408 Request Timeout"]


def test_byte_string_labels_are_served_as_text():
    assert (
        request_prediction(
            Perceptron(init_scale=0).fit([[-1], [1]], np.array([b"no", b"yes"])), [2]
        )
        == "yes"
    )


def test_only_a_saved_model_is_replaced(tmp_path):
    np.savez(path := tmp_path / "data.npz", X=X, y=Y)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="not replaced"):
        deploy.save(Perceptron().fit(X, Y), path)
    assert path.read_bytes() == before
    path.write_bytes(b"")
    path.chmod(0o600)
    mode = path.stat().st_mode
    deploy.save(Perceptron().fit(X, Y), path)
    assert deploy.load(path).converged_
    assert path.stat().st_mode == mode


def test_loading_unpickles_nothing(tmp_path):
    np.savez(
        tmp_path / "m.npz", w=np.array([1.0], dtype=object), b=0
    )  # fine, except for the pickle
    with pytest.raises(ValueError, match="allow_pickle"):
        deploy.load(tmp_path / "m.npz")


def test_a_huge_model_is_rejected(monkeypatch):
    monkeypatch.setattr(deploy, "MAX_MODEL_BYTES", 100)
    with pytest.raises(ValueError, match="MAX_MODEL_BYTES"):
        deploy.load(SAVED / "v1_auto.npz")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def raise_disk_full(_):
        raise OSError(28, "No space left on device")

    model, path = Perceptron().fit(X, Y), tmp_path / "m.npz"
    deploy.save(model, path)
    before, broken = path.read_bytes(), Perceptron().fit(X, Y)
    broken.w[0] = np.nan
    odd_names = Perceptron().fit(pd.DataFrame(X, columns=[("a", 1), ("a", 2)]), Y)
    for invalid in (broken, odd_names, Perceptron()):
        with pytest.raises(ValueError):
            deploy.save(invalid, path)
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(OSError, match="No space"):
        deploy.save(Perceptron().fit(X, -Y), path)
    assert path.read_bytes() == before
    assert os.listdir(tmp_path) == ["m.npz"]


def test_a_damaged_or_foreign_file_is_named(tmp_path):
    deploy.save(Perceptron().fit(X, Y), tmp_path / "whole")
    for name, content in {
        "cut": (tmp_path / "whole").read_bytes()[:-40],
        "text": b"hi",
        "empty": b"",
    }.items():
        (tmp_path / f"{name}.npz").write_bytes(content)
    np.savez(tmp_path / "foreign", x=X)
    np.savez(tmp_path / "pickled", w=np.array([{}]), b=0)
    np.savez(tmp_path / "nan", w=[np.nan], b=0)
    np.savez(tmp_path / "matrix", w=X, b=0)
    np.savez(
        tmp_path / "uneven",
        w=np.eye(3),
        b=[0, 0, 0],
        classes=[0, 1],
        about='{"options": {}}',
        version=2,
    )
    np.savez(tmp_path / "newer", w=[1], b=0, classes=[0, 1], about='{"options": {}}', version=3)
    for path in tmp_path.glob("*.npz"):
        with pytest.raises(ValueError, match=path.name):
            deploy.load(path)


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "m.npz"
    deploy.save(Perceptron(init_scale=0).fit(X, NAMES), path)
    command = [sys.executable, deploy.__file__, path, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield int(server.stdout.readline().split(b"127.0.0.1:")[1].split(b"/")[0])
        server.terminate()


def send_request(port, body, method="POST", path="/predict"):
    client = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
    client.request(method, path, body)
    with client.getresponse() as reply:
        return reply.status, json.load(reply)


INVALID_REQUESTS = {
    "not JSON": (400, "{"),
    "decode": (400, b"\xff"),
    "samples of 2 features": (400, '{"features": [1, 2, 3]}'),
    "is nan": (400, '{"features": [1, NaN]}'),
    "is inf": (400, '{"features": [1, 1%s]}' % ("0" * 5000)),
    "numbers of one sample": (400, '{"features": [1, "2"]}'),
    "body must be": (400, "[1, 2]"),
    "nested": (400, "[" * 500_000),
    "MAX_BODY_BYTES": (413, " " * 5_000_000),
    "/predict": (404, "", "POST", "/"),
    "POST": (405, None, "GET"),
}


@pytest.mark.parametrize("message", INVALID_REQUESTS)
def test_an_invalid_request_gets_its_reason_and_the_server_continues(port, message):
    code, reply = send_request(port, *INVALID_REQUESTS[message][1:])
    assert code == INVALID_REQUESTS[message][0]
    assert message in reply["error"]
    assert send_request(port, '{"features": [5.1, 1.4]}') == (200, {"prediction": "山鸢尾"})


@pytest.mark.parametrize(
    ("request_text", "status"),
    [
        (b"HEAD /predict HTTP/1.1", b"405"),
        (b"nonsense", b"400"),
        (b"GET /", b"400"),
        (b"GET / HTTP/9.9", b"505"),
        (b"POST /predict HTTP/1.1", b"411"),
    ],
)
def test_every_reply_is_json_and_head_has_no_body(port, request_text, status):
    with socket.create_connection(("127.0.0.1", port), timeout=5) as client:
        client.sendall(request_text + b"\r\n\r\n")
        head, body = client.makefile("rb").read().split(b"\r\n\r\n")
    assert head.split()[1] == status
    assert b"Content-Type: application/json" in head
    assert body == b"" if b"HEAD" in request_text else "error" in json.loads(body)


def test_an_idle_client_blocks_no_other(port):
    with socket.create_connection(("127.0.0.1", port)) as idle:
        idle.sendall(b"POST /predict HTTP/1.1\r\nContent-Length: 50\r\n\r\n{")
        assert send_request(port, '{"features": [7, 5]}') == (200, {"prediction": "<b>other</b>"})


@pytest.mark.parametrize(
    "model_class", [AveragedPerceptron, BatchPerceptron, PocketPerceptron, LinearSVM, Momentum]
)
def test_a_loaded_model_does_not_continue_under_another_rule(model_class, tmp_path):
    path = tmp_path / "m.npz"
    deploy.save(model_class().fit(X, Y), path)
    deploy.save(deploy.load(path), path)
    model = deploy.load(path)
    with pytest.raises(ValueError, match=rf"{model_class.__name__}, .* fit\(X, y, w0=.*b0="):
        model.partial_fit(X, Y)
    model.fit(X, Y, w0=model.w, b0=model.b, classes=model.classes_)
    assert model.partial_fit(X, Y).score(X, Y) == 1


def test_save_names_a_pipeline_and_a_wrong_shape(tmp_path):
    pipeline = make_pipeline(Standardiser(), Perceptron()).fit(X, Y)
    with pytest.raises(ValueError, match=r"is a sklearn\.pipeline\.Pipeline; .*unscale"):
        deploy.save(pipeline, tmp_path / "m.npz")
    with pytest.raises(ValueError, match=r"w has shape \(1, 2\)"):
        deploy.save(create_model([[1, 1]], 0), tmp_path / "m.npz")


def test_attributes_set_by_hand_are_saved(tmp_path):
    model = MulticlassPerceptron()
    model.w, model.classes_ = np.eye(3), ["a", "b", "c"]
    deploy.save(model, tmp_path / "m.npz")
    assert deploy.load(tmp_path / "m.npz").predict([0, 1, 0]) == "b"


def test_the_documented_warm_start_keeps_reversed_classes(tmp_path):
    X, y = datasets.iris()
    deploy.save(BatchPerceptron().fit(X, y, classes=(1, -1)), tmp_path / "m.npz")
    call = re.search(r"`(fit\(X, y, w0=.*?)`", (ROOT / "docs/deploy.md").read_text())[1]
    namespace = {"model": deploy.load(tmp_path / "m.npz"), "X": X, "y": y}
    assert eval(f"model.{call}", namespace).errors_ == [0]
