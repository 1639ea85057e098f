"""Driving a site's search box in a browser, to get its results and its download size."""

from __future__ import annotations

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

_NO_BACKGROUND_TRAFFIC = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
_KEY_MILLISECONDS = 120


@contextmanager
def page_of(site: Path) -> Iterator[tuple[Page, list[int]]]:
    """Serve a site, and yield its home page and a list that collects later response sizes."""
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
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        page = tools.chromium.launch(
            executable_path=program, args=_NO_BACKGROUND_TRAFFIC
        ).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/", wait_until="networkidle")
        sizes.clear()
        yield page, sizes
        server.shutdown()


def results(page: Page, query: str) -> list[str]:
    """Return the path of each result that the box shows for a query."""
    page.get_by_role("searchbox", name="Search").fill(query)
    page.locator(".ls-search__results:not([aria-busy])").wait_for(state="attached")
    paths: list[str] = page.locator(".ls-search__results a").evaluate_all(
        "links => links.map(link => link.pathname)"
    )
    return paths


def search_kilobytes(site: Path, word: str, *, key_by_key: bool) -> float:
    """Return the uncompressed KB fetched from pressing `/` until the word's results show."""
    with page_of(site) as (page, sizes):
        page.keyboard.press("/")
        if key_by_key:
            page.keyboard.type(word, delay=_KEY_MILLISECONDS)
        else:
            page.keyboard.insert_text(word)
        page.locator(".ls-search__results mark", has_text=word).first.wait_for()
        page.wait_for_timeout(1000)  # let pending requests finish
    return sum(sizes) / 1000
