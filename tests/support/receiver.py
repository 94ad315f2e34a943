"""An HTTP receiver on loopback, for webhooks and for standing in for a chat app's robot."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class Receiver:
    def __init__(self, port=0):
        self.requests, self.status, self.answer, self.headers = [], 200, b"{}", {}
        self.arrived, self.may_answer = threading.Event(), threading.Event()
        self.may_answer.set()
        self._http = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._http.owner, self.port = self, self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.may_answer.set()
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        owner, body = self.server.owner, self.rfile.read(int(self.headers["Content-Length"]))
        request = SimpleNamespace(path=self.path, headers=self.headers, body=body, json=json.loads(body), status=None)
        request.at = time.monotonic()
        owner.requests.append(request)
        owner.arrived.set()
        owner.may_answer.wait()
        request.status = owner.status
        try:
            self.send_response(request.status)
            for name, value in {"Content-Length": len(owner.answer), **owner.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(owner.answer)
        except OSError:
            pass

    def log_message(self, *_):
        pass
