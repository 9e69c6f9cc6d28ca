"""A server of canned replies on loopback."""

import json
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mnemo.llm import Endpoint

KEY = "canned" + "-key-0123"


class Canned(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append((self.path, self.headers, body))
        status, chunks, headers, pause = self.server.canned
        with suppress(OSError):  # the client may have given up
            self.send_response(status)
            for name, value in {"content-length": sum(map(len, chunks)), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in chunks:
                time.sleep(pause)
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Canned)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []

    def endpoint(self, **fields):
        return Endpoint("small", self.url, key_variable="MODEL_KEY", **fields)

    def replies(self, body, status=200, headers=None):
        self.canned = status, [body if isinstance(body, bytes) else json.dumps(body).encode()], headers or {}, 0


def openai(answer, ending="stop", **message):
    choice = {"message": {"content": json.dumps(answer), **message}, "finish_reason": ending}
    return {"choices": [choice], "usage": {"prompt_tokens": 70, "completion_tokens": 9}}


def anthropic(answer, ending="end_turn"):
    content = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": json.dumps(answer)}]
    return {"content": content, "stop_reason": ending, "usage": {"input_tokens": 70, "output_tokens": 9}}


def claim(**changes):
    fact = {"message": 1, "evidence": "I live in Porto", "text": "Lives in Porto.", "topic": "about me"}
    return fact | {"importance": "high", "confidence": "medium"} | changes
