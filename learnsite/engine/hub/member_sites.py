"""The sites of all of a hub's members: making them, and putting each below its name."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from mkdocs.config.defaults import MkDocsConfig

from learnsite import progress
from learnsite.engine import console, theme
from learnsite.engine.hub.live_member import Environ, LiveMember, Response
from learnsite.engine.hub.member_site import MemberSite
from learnsite.engine.mkdocs_patches import server as patches
from learnsite.engine.serve.preview import Preview
from learnsite.site.hub.dressing import Dressing
from learnsite.site.hub.members import Members
from learnsite.source.config.hub import Hub
from learnsite.source.config.members import Member
from learnsite.source.config.options import Options
from learnsite.source.config.project import Project
from learnsite.text.paths import join

_NOT_FOUND_PAGE = "404.html"  # it is shown at any depth, and only a site's top one is used


class MemberSites:
    """The plugin calls the public methods in the order in which they are defined."""

    def __init__(self, *, is_live: bool) -> None:
        """With `is_live`, each member's files are made on request, and none is copied."""
        self._is_live = is_live
        self._sites: dict[Member, MemberSite] = {}
        self._made_with: object = None  # the hub's settings that the sites follow
        self._preview: Preview | None = None

    def build(self, options: Options, config: MkDocsConfig) -> tuple[Options, Members | None]:
        """Make each member's site. Return the options for the hub's own notes, and the members."""
        is_listed = not all(listed.is_found for listed in options.repositories)
        file = Path(config.config_file_path) if is_listed and config.config_file_path else None
        hub = Hub.of(Project(options.root, options, file))
        hub.refuse_as_output(Path(config.site_dir).resolve())
        self._config = config
        made_with = (options.cache_key, theme.user_settings(config))
        if not self._is_live or made_with != self._made_with:
            self.close()
        self._made_with = made_with
        new = [member for member in hub.members if member not in self._sites]
        for member in new:
            self._add(hub, member)
        # Only now, since a build forks no workers once there are threads.
        for site in (self._sites.get(member) for member in new):
            if isinstance(site, LiveMember):
                site.start()
        console.problems(hub.problems)

        readers = {member.name: site.read for member, site in self._sites.items()}
        missing = (one.target for one in hub.problems if one.code == "missing-repository")
        names = dict.fromkeys([*(member.name for member in hub.members), *missing])
        self._members = Members(tuple(names), readers)
        self._dressing = None if self._is_live else self._dressing_now()
        if options.lists_itself:  # then all that it has is a member's
            options = replace(options, member_folders=("",))
        return options, self._members if options.repositories else None

    def _add(self, hub: Hub, member: Member) -> None:
        if self._is_live:
            mount = unquote(urlsplit(self._config.site_url or "/").path)
            site: MemberSite = LiveMember(hub, member, self._config, mount, self._on_change)
        else:
            site = MemberSite(hub, member, self._config)
        self._sites[member] = site
        try:
            with console.speaking_of(member.name):
                site.make()
        except Exception as error:  # whatever breaks one member must not break the others
            console.log.debug("The member failed here:", exc_info=True)
            hub.report_broken(member, error)
            if member.is_built or not self._is_live:  # a live one may yet be mended
                self._sites.pop(member).close()

    def _dressing_now(self) -> Dressing:
        title, directory_urls = self._config.site_name, self._config.use_directory_urls
        return Dressing(title, self._members.cards(), directory_urls=directory_urls)

    def dress_own(self, html: str, file: str) -> str:
        """Return one of the hub's own pages, with its links to members' notes."""
        return (self._dressing or self._dressing_now()).page(html, file)

    def copy_into(self, site_dir: Path) -> None:
        """Copy each member's site below its name. After this, the sites cannot be read."""
        if self._dressing is None:
            return
        copy = partial(_copy, site_dir=site_dir, dressing=self._dressing)
        with ThreadPoolExecutor(os.cpu_count()) as pool:  # most of the work is the system's
            for _ in pool.map(copy, self._sites.values()):
                progress.step("Joining", len(self._sites))
        progress.end()
        self.close()

    def serve_through(self, preview: Preview) -> None:
        """Make the hub's server hand each member the requests for it."""
        self._preview = preview
        if self._is_live:
            preview.http_server.set_app(self._answer)

    def close(self) -> None:
        while self._sites:
            self._sites.popitem()[1].close()

    def _on_change(self) -> None:
        if self._preview:
            self._preview.show_anew()

    def _answer(self, environ: Environ, start_response: Callable[..., object]) -> Iterable[bytes]:
        assert self._preview
        hub_server = self._preview.http_server
        address = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "ignore")
        file = address.removeprefix(hub_server.mount_path)
        name, _, rest = file.partition("/")
        site = next((site for one, site in list(self._sites.items()) if one.name == name), None)
        if not isinstance(site, LiveMember) or "/." in file:
            return hub_server.serve_request(environ, start_response)
        if file == name:
            start_response("302 Found", [("Location", quote(site.server.mount_path))])
            return []
        if rest.startswith("livereload/"):
            return site.server.serve_request(environ | {"PATH_INFO": f"/{rest}"}, start_response)
        status, headers, body = Response.of(site.server.serve_request, environ)
        if headers.get("Content-Type") == "text/html":
            html = self._dressing_now().page(body.decode(errors="replace"), file, name)
            body = patches.polling_below(quote(site.server.mount_path), html).encode()
        start_response(status, [*(headers | {"Content-Length": str(len(body))}).items()])
        return [body]


def _copy(site: MemberSite, site_dir: Path, dressing: Dressing) -> None:
    """Copy a member's site, and dress its pages. Links, and names such as `.git`, stay behind."""
    name = site.member.name
    if (site_dir / name).exists():
        console.log.warning(
            f"The repository '{name}' replaces the pages of that name in docs_dir. "
            "Rename one of them."
        )
        shutil.rmtree(site_dir / name)
    pending = [""]
    for folder in pending:
        target = site_dir / name / folder
        target.mkdir()
        with os.scandir(site.folder / folder) as items:
            for item in items:
                path = join(folder, item.name)
                if item.name.startswith(".") or item.is_symlink() or path == _NOT_FOUND_PAGE:
                    continue
                if item.is_dir():
                    pending.append(path)
                elif item.name.endswith(".html") and item.is_file():
                    html = Path(item).read_bytes().decode(errors="surrogateescape")
                    dressed = dressing.page(html, join(name, path), name)
                    (target / item.name).write_bytes(dressed.encode(errors="surrogateescape"))
                elif item.is_file():
                    shutil.copyfile(item, target / item.name)
