"""A stateful Viking on loopback, with delayed indexing and injected faults.

with VikingServer(index_delay=15) as viking, viking.configured():
    viking.fail("lost answer", path="event/add")
    ...  # see viking.collection.texts(user_id) and viking.requests
"""

import json
import os
import select
import threading
import time
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

from tests.support.viking_server.collection import BAD_REQUEST, Collection, Refusal, require

KEY, COLLECTION = "vk-loopback-secret", "elders"
QPS = dict.fromkeys(("session/add", "event/add", "event/update", "event/delete"), 10)
QPS |= dict.fromkeys(("profile/add", "profile/update", "profile/delete"), 10)
QPS |= dict.fromkeys(("event/batch_delete", "profile/batch_delete"), 1)
QPS |= dict.fromkeys(("session/info", "event/search", "profile/search", "search"), 50)

# Whether the request takes effect, then the status and body of the answer. With no status, the connection is closed.
FAULTS = {
    "error in 200": (False, 200, {"code": 1000014, "message": "write failed"}),
    "error after writing": (True, 500, {"code": 1000028, "message": "internal error"}),
    "rate limit": (False, 429, {"code": 1000029, "message": "quota"}),
    "bad key": (False, 400, {"ResponseMetadata": {"Error": {"Code": 1000001, "Message": "unauthorized"}}}),
    "bad request": (False, 400, {"code": BAD_REQUEST, "message": "invalid"}),
    "gateway": (False, 502, "<html>Bad Gateway</html>"),
    "garbage": (True, 200, "[]"),
    "lost request": (False, None, None),
    "lost answer": (True, None, None),
    "twice": (True, 200, None),
    "hang": (False, None, None),
}


class VikingServer:
    def __init__(self, index_delay=0, now=time.time, quota=None):
        """`quota` is the writes a second beyond which it refuses; the other limits scale with it."""
        self.collection, self.quota = Collection(now, index_delay), quota
        self.requests, self.faults, self.always, self.throttled = [], [], None, 0
        self._lock, self._recent = threading.Lock(), defaultdict(deque)
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.viking = self
        self.host = f"127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._http.shutdown()
        self._http.server_close()

    def environment(self, **more):
        settings = {"URL": f"http://{self.host}", "API_KEY": KEY, "COLLECTION": COLLECTION, "RATE": 100_000, **more}
        return {f"WEILU_VIKING_{name}": str(value) for name, value in settings.items()}

    def configured(self, **more):
        return mock.patch.dict(os.environ, self.environment(**more))

    def fail(self, *faults, path=""):
        """Each strikes one request whose path ends so. `always` names a fault that strikes them all."""
        self.faults += [(path, fault) for fault in faults]

    def bodies(self, path):
        return [body for asked, body in self.requests if asked == path]

    def heard(self):
        return json.dumps(self.requests, ensure_ascii=False)

    def answer(self, path, key, body):
        with self._lock:
            self.requests.append((path, body))
            planned = next((entry for entry in self.faults if path.endswith(entry[0])), None)
            if planned:
                self.faults.remove(planned)
            fault = planned[1] if planned else self.always
            takes_effect, status, reply = FAULTS.get(fault, (True, 200, None))
            for _ in range(takes_effect + (fault == "twice")):
                served = self._serve(path, key, dict(body))
            return (fault, *served) if status and reply is None else (fault, status, reply)

    def _serve(self, path, key, body):
        try:
            require(key == f"Bearer {KEY}", 1000001)
            require(path in QPS)
            require((body.pop("collection_name", ""), body.pop("project_name", "")) == (COLLECTION, "default"), 1000005)
            self._count(path)
            self.collection.catch_up()
            data = getattr(self.collection, path.replace("/", "_"))(**body)
        except (Refusal, TypeError, KeyError) as error:
            code = error.args[0] if isinstance(error, Refusal) else BAD_REQUEST
            return 429 if code == 1000029 else 400, {"code": code, "message": "refused", "request_id": "1"}
        return 200, {"code": 0, "message": "success", "request_id": "1", **({"data": data} if data else {})}

    def _count(self, path):
        if self.quota:
            recent, now = self._recent[path], time.monotonic()
            while recent and recent[0] <= now - 1:
                recent.popleft()
            if len(recent) >= QPS[path] * self.quota / 10:
                self.throttled += 1
                raise Refusal(1000029)
            recent.append(now)


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0].removeprefix("/api/memory/")
        fault, status, reply = self.server.viking.answer(path, self.headers["Authorization"], body)
        if fault == "hang":
            select.select([self.connection], [], [], 60)
        if status is None:
            self.close_connection = True
            return
        payload = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *arguments):
        pass
