"""A member's site in `serve`. It has a server of its own, so an edit reloads no other member.

That server listens at no address. The hub's hands it the requests below the member's name.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.utils import clean_directory

from learnsite.engine import console
from learnsite.engine.hub.member_site import MemberSite
from learnsite.engine.mkdocs_patches import server as patches
from learnsite.errors import LearnsiteError, describe
from learnsite.source.config.hub import Hub
from learnsite.source.config.members import Member
from learnsite.source.config.repository_root import CONFIG_NAMES

Environ = dict[str, Any]


class Response(NamedTuple):
    status: str
    headers: dict[str, str]
    body: bytes

    @classmethod
    def of(cls, application: Callable[..., Iterable[bytes]], environ: Environ) -> Response:
        """Return a WSGI application's whole answer to a request."""
        started: list[Any] = []
        parts = application(environ, lambda *arguments: started.extend(arguments))
        try:
            return cls(started[0], dict(started[1]), b"".join(parts))
        finally:
            getattr(parts, "close", lambda: None)()


class LiveMember(MemberSite):
    """A member's site that follows its sources, and makes each file when it is asked for."""

    def __init__(
        self,
        hub: Hub,
        member: Member,
        hub_config: MkDocsConfig,
        mount: str,
        on_change: Callable[[], None],
    ) -> None:
        """`mount` is the path of the hub's site. `on_change` is called with no lock held."""
        super().__init__(hub, member, hub_config)
        self._on_change = on_change
        self._config: MkDocsConfig | None = None  # of the last build that succeeded
        self._is_served = False  # the plugin has the server
        self._is_closed = False
        self._config_files: set[Path] = set()
        self.server = LiveReloadServer(
            self._rebuild, "127.0.0.1", 0, str(self.folder), f"{mount}{member.name}"
        )
        self.server.error_handler = lambda code: MemberSite.read(self, f"{code}.html")

    def make(self) -> None:
        if self.member.is_built:
            super().make()
        else:
            self._build_for_server()

    def start(self) -> None:
        """Start to watch. If the first build has failed, a mended mkdocs.yml starts another."""
        if self.member.is_built:
            return
        self.server.watch(str(self._no_docs))  # a server that watches nothing reloads no browser
        self._watch_config_files()
        self._hand_over_server()
        for work in (self._keep_building, self._report_changes):
            threading.Thread(target=work, daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        self.server.shutdown()
        self._plugin.on_shutdown()
        super().close()

    def read(self, path: str) -> bytes | None:
        if self.member.is_built:
            return super().read(path)
        address = f"{self.server.mount_path}{path}".encode().decode("latin-1")  # as WSGI has it
        response = Response.of(self.server.serve_request, {"PATH_INFO": address})
        return response.body if response.status.startswith("200") else None

    def _build_for_server(self) -> None:
        config = self.configure()
        if not self._is_served:
            config.plugins.on_startup(command="serve", dirty=False)
        self._build(config, config.site_url)
        self.server.watch(config.docs_dir)
        self._config = config

    def _hand_over_server(self) -> None:
        """Give the plugin the server, once a build has succeeded."""
        if self._config and not self._is_served:
            self._config.plugins.on_serve(self.server, config=self._config, builder=self._rebuild)
            self._is_served = True

    def _rebuild(self) -> Any:
        """Build again, and return whether that worked. An error would make all requests wait."""
        try:
            self._build_for_server()
            self._hand_over_server()
        except Exception as error:
            clean_directory(str(self.folder))  # the old pages may show what is private now
            is_expected = isinstance(error, LearnsiteError | OSError)
            console.log.error(describe(error), exc_info=not is_expected)
            return False
        return True

    def _keep_building(self) -> None:
        with console.speaking_of(self.member.name):
            patches.keep_building(self.server)

    def _report_changes(self) -> None:
        epoch = patches.wait_for_reload(self.server, 0)
        while not self._is_closed:
            epoch = patches.wait_for_reload(self.server, epoch)
            if self._watch_config_files():
                patches.rebuild(self.server)
            self._on_change()

    def _watch_config_files(self) -> bool:
        """Watch the member's settings, and return whether a file of them has come or gone."""
        usual = (self.member.folder / name for name in CONFIG_NAMES)
        files = {file for file in (*usual, self.config_file) if file and file.is_file()}
        watched, self._config_files = self._config_files, files
        for file in watched - files:
            self.server.unwatch(str(file))
        for file in files - watched:
            self.server.watch(str(file))
        return files != watched
