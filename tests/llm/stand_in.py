"""A server on loopback that stands in for every provider."""

import json
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pytest_dcb.llm.endpoint import PROVIDERS
from tests.llm.streams import FORMATS, Answer

KEY = "sk-sentinel-4f9a1c77d2e0"


@dataclass
class Status:
    code: int
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Stream:
    events: object
    """JSON values, or bytes to send as they are."""
    drop: bool = False
    """The connection breaks after them."""


def busy(code=503):
    return Status(code, {"error": {"message": "busy"}}, {"retry-after-ms": "1"})


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def text(self):
        return json.dumps(self.body, ensure_ascii=False)

    def events(self, answer):
        return list(next(stream for end, stream in FORMATS.items() if self.path.endswith(end))(answer))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        reply = self.server.reply_to(request)
        reply = Stream(request.events(reply)) if isinstance(reply, Answer) else reply
        if isinstance(reply, Status):
            body = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
            data = body.encode() if isinstance(body, str) else body
            self._begin(reply.code, {"content-type": "application/json", "content-length": len(data), **reply.headers})
            self.wfile.write(data)
            return
        self._begin(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        for event in reply.events:
            data = event if isinstance(event, bytes) else self._framed(event)
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.close_connection = reply.drop
        self.wfile.write(b"" if reply.drop else b"0\r\n\r\n")

    def _begin(self, code, headers):
        self.send_response(code)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _framed(self, event):
        name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
        return f"{name}data: {event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)}\n\n".encode()


class StandIn(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        # A port can come round again, and the address is a part of every cache key.
        self.url = f"http://127.0.0.1:{self.server_port}/{uuid.uuid4().hex}"
        self.requests, self.peak, self._in_flight = [], 0, 0
        self._script, self._lock = [Status(500)], threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def environment(self):
        """Sends every provider here."""
        addresses = {provider.base_variable: self.url for provider in PROVIDERS.values()}
        keys = {name: KEY for provider in PROVIDERS.values() for name in provider.key_variables}
        return {**addresses, **keys, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}

    def says(self, *script):
        """These replies in turn, and the last for ever. Each may be a function of the request."""
        self._script = list(script)

    def reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            reply = self._script.pop(0) if len(self._script) > 1 else self._script[0]
            self._in_flight += 1
            self.peak = max(self.peak, self._in_flight)
        try:
            return reply(request) if callable(reply) else reply
        finally:
            with self._lock:
                self._in_flight -= 1
