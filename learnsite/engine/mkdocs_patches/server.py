"""Patches MkDocs' server to make files on request, so that an edit needs no full build."""

from __future__ import annotations

import posixpath
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click
from mkdocs import livereload

_ATTEMPTS = 3  # a build that starts meanwhile deletes the file that was just made


def will_call_on_serve() -> bool:
    """Return whether MkDocs is sure to pass its server to `on_serve` after the first build.

    With `--no-livereload` it does not, and beforehand only the command line shows that.
    """
    command = click.get_current_context(silent=True)
    if command is None:
        return False
    return command.find_root().info_name == "learnsite" or bool(command.params.get("livereload"))


def rebuild(server: livereload.LiveReloadServer) -> None:
    """Start a build as MkDocs' own watcher does. Requests wait until that build ends."""
    with server._rebuild_cond:
        server._wanted_epoch = _next_epoch(server)
        server._want_rebuild = True
        server._rebuild_cond.notify_all()


def _next_epoch(server: livereload.LiveReloadServer) -> int:
    return max(livereload._timestamp(), server._wanted_epoch + 1)


def wait_for_reload(server: livereload.LiveReloadServer, epoch: int) -> int:
    """Wait until the server's site is newer than this epoch, as a browser does. Return the new."""
    with server._epoch_cond:
        server._epoch_cond.wait_for(lambda: server._visible_epoch > epoch)
        return server._visible_epoch


def keep_building(server: livereload.LiveReloadServer) -> None:
    """Do all that `serve` does but listen: watch, and build again, until the server shuts down."""
    server.observer.start()
    server._build_loop()


def polling_below(mount: str, html: str) -> str:
    """Return a served page with its live-reload script asking below this path, not at the top."""
    return html.replace('req.open("GET", "/livereload/', f'req.open("GET", "{mount}livereload/')


class Server:
    """A wrapper that takes over the requests and the builds of MkDocs' live-reload server."""

    def __init__(
        self,
        server: livereload.LiveReloadServer,
        lock: threading.Lock,
        before_request: Callable[[str], None],
        make: Callable[[str], bool],
    ) -> None:
        """Patch the server, so that MkDocs holds the lock while it builds.

        Both callbacks get the path of a requested file. `before_request` runs before each lookup.
        `make` runs if the file is missing: it writes the file, or returns False if there is none.
        """
        self.is_stuck = False  # after a failed build, requests wait until a build succeeds
        self._server = server
        self._lock = lock
        self._before_request = before_request
        self._make = make
        self._build = server.builder
        self._answer_from_disk = server._serve_request
        server.builder = self._build_under_lock
        server._serve_request = self._answer  # type: ignore[method-assign]

    def reload_browsers(self) -> None:
        server = self._server
        with server._rebuild_cond, server._epoch_cond:
            if server._visible_epoch == server._wanted_epoch:  # else a pending build reloads them
                server._visible_epoch = server._wanted_epoch = _next_epoch(server)
                server._epoch_cond.notify_all()

    def _build_under_lock(self) -> None:
        with self._lock:
            self.is_stuck = True
            # The builder of a hub's member returns False in place of raising an error.
            self.is_stuck = self._build() is False

    def _answer(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes] | None:
        path = self._requested_file(environ)
        if path is None:
            return self._answer_from_disk(environ, start_response)
        if Path(path).anchor or ".." in Path(path).parts:  # on Windows, by a drive or a backslash
            return None
        epoch = self._server._visible_epoch
        self._before_request(path)
        for _ in range(_ATTEMPTS):
            answer = self._answer_from_disk(environ, start_response)
            if answer is not None:
                return answer
            if not self._make(path):
                break
        return self._not_found(epoch, start_response)

    def _requested_file(self, environ: dict[str, Any]) -> str | None:
        """Return the requested file's path in the site, or None if the URL is not the site's."""
        url = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "ignore")
        mount = self._server.mount_path
        if url.startswith("/livereload/") or not f"{url}/".startswith(mount):
            return None
        name = url[len(mount) :] + ("index.html" if url.endswith("/") else "")
        return posixpath.normpath(f"/{name}").lstrip("/")

    def _not_found(self, epoch: int, start_response: Any) -> Iterable[bytes] | None:
        """Answer with the site's 404 page, plus the live-reload script.

        MkDocs sends that page without the script, so it would stay when a renamed note comes back.
        """
        page = self._server.error_handler(404)
        if page is None:
            return None
        start_response("404 Not Found", [("Content-Type", "text/html")])
        return [self._server._inject_js_into_html(page, epoch)]
