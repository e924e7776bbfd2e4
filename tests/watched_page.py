"""A browser page that records its errors, and stops and records every request that would leave the machine."""

from urllib.parse import urlsplit

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def _is_outside(url):
    parts = urlsplit(url)
    return parts.scheme in ("http", "https") and parts.hostname != "127.0.0.1"


class WatchedPage:
    def __init__(self, page):
        self.page = page
        self.errors, self.requests = [], []
        page.set_default_timeout(180_000)
        page.on("console", lambda message: self.errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("dialog", lambda dialog: (self.errors.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        page.on("request", lambda request: self.requests.append(request.url))
        page.route(_is_outside, lambda route: route.abort())

    @property
    def outside_requests(self):
        return [url for url in self.requests if _is_outside(url)]
