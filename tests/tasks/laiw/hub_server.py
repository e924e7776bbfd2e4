"""A server on loopback that answers the calls with which `huggingface_hub` downloads a dataset."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

_ROUTE = re.compile(r"(?:/api)?/datasets/([^/]+/[^/]+)(?:/(revision|tree|resolve)/[^/]+/?(.*))?")


def commit_of(files):
    return hashlib.sha1(repr(sorted(files.items())).encode()).hexdigest()


class HubServer(ThreadingHTTPServer):
    """`datasets` maps each repository to its files' contents by name. It may be changed while the server runs."""

    def __init__(self, datasets):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.datasets = datasets
        self.url = f"http://127.0.0.1:{self.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        route = _ROUTE.fullmatch(unquote(urlsplit(self.path).path))
        if not route or route[1] not in self.server.datasets:
            return self._send(404, b'{"error": "Repository not found"}', {"X-Error-Code": "RepoNotFound"})
        repository, action, name = route.groups()
        files = self.server.datasets[repository]
        hashes = {name: hashlib.sha1(content).hexdigest() for name, content in files.items()}
        if action == "resolve":
            return self._send(200, files[name], {"ETag": f'"{hashes[name]}"', "X-Repo-Commit": commit_of(files)})
        if action == "tree":
            body = [{"type": "file", "path": name, "size": len(files[name]), "oid": hashes[name]} for name in files]
        else:
            body = {"id": repository, "sha": commit_of(files), "siblings": [{"rfilename": name} for name in files]}
        return self._send(200, json.dumps(body).encode(), {"Content-Type": "application/json"})

    do_HEAD = do_GET

    def _send(self, status, body, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
