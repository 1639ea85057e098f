"""What a reader's browser fetches for the first search result."""

from __future__ import annotations

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
_KEY_MILLISECONDS = 120


def search_kilobytes(site: Path, word: str, *, key_by_key: bool) -> float:
    """Return what is fetched from pressing `/` until the word's results show, uncompressed."""
    sizes: list[int] = []

    class Counting(SimpleHTTPRequestHandler):
        def send_header(self, keyword: str, value: str) -> None:
            if keyword == "Content-Length":
                sizes.append(int(value))
            super().send_header(keyword, value)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Counting, directory=site)) as server,
        sync_playwright() as tools,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = tools.chromium.launch(
            executable_path=shutil.which("chromium"), args=_QUIET
        ).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/", wait_until="networkidle")
        sizes.clear()
        page.keyboard.press("/")
        if key_by_key:
            page.keyboard.type(word, delay=_KEY_MILLISECONDS)
        else:
            page.keyboard.insert_text(word)
        page.locator(".ls-search__results mark", has_text=word).first.wait_for()
        page.wait_for_timeout(1000)  # for whatever it has already asked for
        server.shutdown()
    return sum(sizes) / 1000
