"""The user's own docs folder: which of its files are ours, and which must not be published."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from learnsite.engine import attachments
from learnsite.model.problem import Problem
from learnsite.site.page import Site
from learnsite.source.files import normalise
from learnsite.source.options import Options
from learnsite.source.paths import folders_above, is_local
from learnsite.source.places import path_inside
from learnsite.source.publishing import Surroundings, View, unclear_privacy
from learnsite.source.worktree import WorkTree
from learnsite.text import privacy

_META_FILE = ".meta.yml"
_OUTSIDE = "//"  # starts the name of a file that has no path in the repository


class DocsDir:
    """Inside docs_dir, each side honours what the other hides."""

    def __init__(
        self, config: MkDocsConfig, options: Options, work_tree: WorkTree, *, serving: bool
    ) -> None:
        self._config, self._options, self._work_tree, self._serving = (
            config,
            options,
            work_tree,
            serving,
        )
        self._folder = Path(config.docs_dir).resolve()
        self._unpublished: list[File] = []  # the pages that were taken out
        self._private: dict[str, str] = {}
        self.problems: list[Problem] = []

    def screen(self, files: Files) -> None:
        """Take out what is private, before another plugin can quote it in a list or a feed."""
        closed = tuple(folders_asking(files, privacy.PRIVATE))
        for source, file in self._sources(files):
            if self._is_private(source, file) or (
                file.is_documentation_page() and file.src_uri.startswith(closed)
            ):
                files.remove(file)
                self._private[source] = privacy.PRIVATE
                if file.is_documentation_page():
                    self._unpublished.append(file)

    def surroundings(self, files: Files) -> Surroundings:
        view = View.PREVIEW if self._serving else View.PUBLIC
        return Surroundings(view, self._own_pages(files), self._hidden(files))

    def _hidden(self, files: Files) -> dict[str, str]:
        """Return the sources that were taken out, or that MkDocs or another plugin hides, each with why."""
        sources = self._sources(files)
        return self._private | {
            source: "a draft, or in `exclude_docs` or `draft_docs`"
            for source, file in sources
            if not self._is_shown(file)
        }

    def _own_pages(self, files: Files) -> dict[str, str]:
        """Return the destination of each of the user's pages, and of those that other plugins have made."""
        made = (
            file for file in files.documentation_pages() if file.src_dir != self._config.docs_dir
        )
        found = dict(self._sources(files)) | {_OUTSIDE + file.src_uri: file for file in made}
        pages = (
            (source, file) for source, file in found.items() if file.dest_uri.endswith(".html")
        )
        return {source: file.dest_uri for source, file in pages if file.inclusion.is_included()}

    def take_sources(self, site: Site, files: Files) -> dict[str, str]:
        """Take out our sources and the files that belong to them. Return the name that each source had."""
        names: dict[str, str] = {}
        for source, file in self._sources(files):
            if source in site.claimed:
                names[source] = file.src_uri
                files.remove(file)
            if file.is_documentation_page() and (
                source in site.withheld or not self._is_shown(file)
            ):
                self._unpublished.append(file)
        self._screen_attachments(files, names)
        return names

    def _screen_attachments(self, files: Files, claimed: dict[str, str]) -> None:
        """MkDocs copies every other file of the folder, whatever it belongs to."""
        shown = {source: file for source, file in self._sources(files) if self._is_shown(file)}
        others = {
            source: file for source, file in shown.items() if not file.is_documentation_page()
        }
        suspects = attachments.used_by(self._unpublished, list(others.values()))
        if not (self._serving or self._options.include_ignored):
            ours = {folder.path for folder in self._options.folders}
            ours.update(source.rpartition("/")[0] for source in claimed)
            beside = (source for source in others if not ours.isdisjoint(folders_above(source)))
            suspects += [others[source] for source in beside if self._is_ignored(source)]
        for file in attachments.unused_by_site(suspects, list(shown.values()), self._config):
            files.remove(file)

    def _is_ignored(self, source: str) -> bool:
        if source.startswith(_OUTSIDE):
            return False
        return any(
            map(self._work_tree.ignores.covers, {source, self._work_tree.real(source) or source})
        )

    def _is_shown(self, file: File) -> bool:
        return bool(file.inclusion.is_in_serve() if self._serving else file.inclusion.is_included())

    def _is_private(self, source: str, file: File) -> bool:
        folders = tuple(f"{folder.path}/" for folder in self._options.folders)
        is_transcript = source.endswith(".jsonl") and source.startswith(folders)
        is_excluded = not source.startswith(_OUTSIDE) and self._options.excludes(source)
        if is_local(source) or is_transcript or is_excluded:
            return True
        request = request_of(file) if file.is_documentation_page() else None
        if (
            request is None or request.reason != privacy.PRIVATE
        ):  # the user's own drafts are for their own plugins
            return False
        if request.is_nested and not source.startswith(
            folders
        ):  # in their own pages, it is some plugin's setting
            return False
        if request.unclear_line:
            self.problems.append(
                unclear_privacy(source.removeprefix(_OUTSIDE), request.unclear_line)
            )
        return True

    def _sources(self, files: Files) -> Iterator[tuple[str, File]]:
        """Yield the folder's files, each with its path from the repository's root."""
        for file in list(files):
            if file.src_dir == self._config.docs_dir:
                yield (
                    path_inside(self._folder / file.src_uri, self._options.root)
                    or _OUTSIDE + file.src_uri,
                    file,
                )


def request_of(page: File) -> privacy.Request | None:
    return privacy.request(normalise(attachments.text_of(page)))


def folders_asking(files: Files, reason: str) -> Iterator[str]:
    """Yield each folder whose file for Material's meta plugin asks this for all the pages below it."""
    for file in files:
        if file.src_uri.rpartition("/")[2] == _META_FILE:
            request = privacy.request(f"---\n{normalise(attachments.text_of(file))}\n---\n")
            if request and request.reason == reason and not request.is_nested:
                yield file.src_uri.removesuffix(_META_FILE)
