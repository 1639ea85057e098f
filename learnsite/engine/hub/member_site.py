"""One member's own site, which the plugin makes in a MkDocs build of its own."""

from __future__ import annotations

import gc
import tempfile
from dataclasses import replace
from pathlib import Path

import yaml
from mkdocs.commands import build as build_command
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import File, Files

from learnsite.engine import console
from learnsite.engine.hub.member_settings import MemberSettings
from learnsite.engine.plugin import LearnsitePlugin
from learnsite.errors import LearnsiteError, UsageError
from learnsite.site.hub import card
from learnsite.source.config.hub import Hub
from learnsite.source.config.members import Member


class MemberSite:
    """A folder with a member's site, as it would be on its own."""

    def __init__(
        self, hub: Hub, member: Member, hub_config: MkDocsConfig, site_dir: Path | None = None
    ) -> None:
        """Without `site_dir`, the site is built in a temporary folder."""
        self.member = member
        self.config_file: Path | None = None  # the member's own, as of the last build
        self._hub = hub
        self._hub_config = hub_config
        self._plugin = LearnsitePlugin()
        self._temporary = tempfile.TemporaryDirectory(
            prefix="learnsite-", ignore_cleanup_errors=True
        )
        self._scratch = Path(self._temporary.name)
        self._no_docs = self._scratch / "docs"
        self._no_docs.mkdir()
        self.folder = member.folder if member.is_built else site_dir or self._scratch / "site"

    def close(self) -> None:
        self._temporary.cleanup()

    def make(self) -> None:
        """Build the site, or check one that is built. Raise an error if it cannot be joined."""
        if self.member.is_built:
            card.read(self.read(card.FILE))
            if (self.folder / card.HUB_FILE).exists():
                raise LearnsiteError("It is the site of a hub. List that one's members instead.")
            return
        config = self.configure()
        config.plugins.on_startup(command="build", dirty=False)
        try:
            self._build(config)
        finally:
            config.plugins.on_shutdown()
            del config
            gc.collect()  # or the catalogs of all members would pile up

    def read(self, path: str) -> bytes | None:
        """Return a file of the site, or None if it has none."""
        file = self.folder / path
        is_inside = file.resolve().is_relative_to(self.folder.resolve())
        return file.read_bytes() if is_inside and file.is_file() else None

    def configure(self) -> MkDocsConfig:
        """Return MkDocs' configuration for the site, from the member's files as they are now."""
        project = self._hub.open(self.member)
        project.refuse_unknown_limits()
        self.config_file = project.config_file
        settings = MemberSettings(self.member, project)
        if settings.needs:
            console.say(
                [
                    f"Left out its own pages, which may rest on {', '.join(settings.needs)}. "
                    "To have them, build its site yourself, and list that as `site`."
                ]
            )
        file = self._scratch / "mkdocs.yml"
        file.write_text(yaml.safe_dump(settings.for_hub(self._hub_config, self._no_docs)), "utf-8")
        try:
            config = load_config(str(file), site_dir=str(self.folder))
        except MkDocsException as error:
            raise UsageError(f"Its mkdocs.yml is not valid. {error.message}") from None
        self._plugin.act_for(self.member.name, replace(project.options, sync="never"))
        # Not through mkdocs.yml, since MkDocs would give every site the same instance.
        config.plugins["learnsite"] = self._plugin
        config.plugins["learnsite-member"] = _OwnFiles(self.member, keeps_any=not settings.needs)
        return config

    def _build(self, config: MkDocsConfig, serve_url: str | None = None) -> None:
        try:
            build_command.build(config, serve_url=serve_url)
        except Abort as error:
            raise LearnsiteError("Its site was not built, as the log says above.") from error


class _OwnFiles(BasePlugin):  # type: ignore[type-arg]
    """Takes out of a member's docs_dir what a hub must not publish. Its notes are read anyway."""

    def __init__(self, member: Member, *, keeps_any: bool) -> None:
        self._member = member
        self._keeps_any = keeps_any

    @event_priority(101)  # before learnsite reads them
    def _drop_links_to_elsewhere(self, files: Files, *, config: MkDocsConfig) -> None:
        for file in _in_docs_dir(files, config):
            if not Path(file.abs_src_path or "").resolve().is_relative_to(self._member.folder):
                files.remove(file)

    # After learnsite has seen which are private. It also needs those that MkDocs hides.
    def _drop_the_rest(self, files: Files, *, config: MkDocsConfig) -> None:
        for file in () if self._keeps_any else _in_docs_dir(files, config):
            if file.inclusion.is_included():
                files.remove(file)

    on_files = CombinedEvent(_drop_links_to_elsewhere, _drop_the_rest)


def _in_docs_dir(files: Files, config: MkDocsConfig) -> list[File]:
    return [file for file in files if file.src_dir == config.docs_dir]
