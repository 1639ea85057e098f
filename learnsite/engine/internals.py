"""Everything that leans on MkDocs' private names. tests/engine/test_internals.py fails when they change."""

from __future__ import annotations

from mkdocs.livereload import LiveReloadServer


def request_rebuild(server: LiveReloadServer) -> None:
    """What MkDocs' own watcher does on a change. Its public `watch` cannot follow a folder that is not there yet."""
    with server._rebuild_cond:
        server._want_rebuild = True
        server._rebuild_cond.notify_all()
