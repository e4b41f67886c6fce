"""The WSGI app for POST /predict, and a small HTTP server for this machine. Every reply is JSON."""

import json
import socket
import time
from contextlib import suppress
from http import HTTPStatus
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import numpy as np

from ..perceptron import Classifier, check_numbers

MAX_BODY_BYTES = 10**6
TIMEOUT_SECONDS = 10


def encode_response(name: str, value: object) -> tuple[list[tuple[str, str]], bytes]:
    """Return the headers and the body of the JSON object {name: value}."""
    body = json.dumps({name: value}).encode() + b"\n"
    headers = [("Content-Type", "application/json"), ("X-Content-Type-Options", "nosniff")]
    return [*headers, ("Content-Length", str(len(body))), ("Allow", "POST")], body


def create_app(model: Classifier) -> WSGIApplication:
    def handle_request(request: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        status, result = _predict_from_request(model, request)
        headers, body = encode_response("prediction" if status == 200 else "error", result)
        start_response(f"{status} {HTTPStatus(status).phrase}", headers)
        return [] if request["REQUEST_METHOD"] == "HEAD" else [body]

    return handle_request


def _predict_from_request(model: Classifier, request: WSGIEnvironment) -> tuple[int, object]:
    """Return the status code, and the label or an error message."""
    if request.get("PATH_INFO") != "/predict":
        return 404, "The only path here is /predict."
    if request["REQUEST_METHOD"] != "POST":
        return 405, "The method must be POST."
    length = request.get("CONTENT_LENGTH") or ""
    if not length.isdecimal():
        return 411, "The request has no valid Content-Length."
    if float(length) > MAX_BODY_BYTES:
        return 413, f"The body is too long; MAX_BODY_BYTES is {MAX_BODY_BYTES:,}."
    try:
        message = json.loads(request["wsgi.input"].read(int(float(length))), parse_int=float)
    except OSError:
        return 408, "The body did not arrive."
    except RecursionError:
        return 400, "The body is nested too deeply."
    except ValueError as error:
        return 400, f"The body is not JSON: {error}"
    features = message.get("features") if isinstance(message, dict) else None
    if not isinstance(features, list) or not all(isinstance(value, float) for value in features):
        return 400, 'The body must be {"features": [...]}, with the numbers of one sample.'
    try:
        label = np.asarray(model.predict(check_numbers(features, "features"))).item()
    except ValueError as error:
        return 400, str(error)
    return 200, label.decode(errors="backslashreplace") if isinstance(label, bytes) else label


class Server(ThreadingMixIn, WSGIServer):
    """One thread per client, so that an idle client delays no other."""

    daemon_threads = True
    request_queue_size = 128


class RequestHandler(WSGIRequestHandler):
    timeout = TIMEOUT_SECONDS
    default_request_version = "HTTP/1.0"  # so that even a malformed request gets a status line

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        if len(self.requestline.split()) == 2:  # HTTP/0.9, which has no headers for WSGI
            self.send_error(400, "The request line has no HTTP version.")
            return False
        return True

    def handle(self) -> None:
        with suppress(OSError):  # the client timed out, or disconnected
            super().handle()
            # Closing while a body is still arriving would lose the reply. So read the rest first.
            self.connection.shutdown(socket.SHUT_WR)
            deadline = time.monotonic() + 2
            while self.connection.recv(65536) and time.monotonic() < deadline:
                pass

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        headers, body = encode_response("error", message or HTTPStatus(code).phrase)
        self.send_response(code)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


def create_server(app: WSGIApplication, port: int) -> Server:
    server = Server(("127.0.0.1", port), RequestHandler)
    server.set_app(app)
    return server
