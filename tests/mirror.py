"""A server on loopback that `fetch --base-url` can ask in place of Oyez and GitHub."""

import json
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


class Mirror(ThreadingHTTPServer):
    """`files` maps each path to its content, and `faults` to the statuses that it gives first."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.faults, self.asked = {}, {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def publish(self, published, originals):
        """Serve the files, by their paths in a published set, beside one that is outside it. Returns their contents."""
        hashed = subprocess.check_output(["git", "hash-object", "--no-filters", *originals.values()], text=True)
        tree = [
            {"path": f"{published.folder}/{path}", "type": "blob", "sha": sha}
            for path, sha in zip(originals, hashed.split(), strict=True)
        ]
        listing = json.dumps({"tree": [*tree, {"path": "setup.py", "type": "blob", "sha": "0"}]}).encode()
        served = {
            f"/{published.repository}/{published.commit}/{published.folder}/{path}": file.read_bytes()
            for path, file in originals.items()
        }
        self.files |= served | {f"/repos/{published.repository}/git/trees/{published.commit}?recursive=1": listing}
        return served


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path)
        self.server.asked.append((path, time.monotonic()))
        faults = self.server.faults.get(path)
        status = faults.pop(0) if faults else 200 if path in self.server.files else 404
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(self.server.files.get(path, b""))

    def log_message(self, *_):
        pass
