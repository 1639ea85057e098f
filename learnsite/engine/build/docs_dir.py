"""Screening the user's docs folder: which of its files are notes, and which must stay private."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.utils.meta import get_data

from learnsite.engine import console
from learnsite.engine.build import attachments, other_plugins
from learnsite.engine.build.own_pages import OwnPages
from learnsite.site.page import Site
from learnsite.source.config.options import Options
from learnsite.source.config.repository_root import path_inside
from learnsite.source.files import normalise
from learnsite.source.privacy.policy import (
    LOOKS_PRIVATE,
    Policy,
    SiteFacts,
    View,
    is_in_a_private_folder,
    unclear_privacy,
)
from learnsite.source.reporter import Reporter
from learnsite.source.worktree import WorkTree
from learnsite.text.paths import folders_above, is_local, is_markdown
from learnsite.text.privacy import publish_flags

_META_FILE = ".meta.yml"
_OUTSIDE = "//"  # the prefix for a file that has no path in the repository
_HIDDEN_BY_MKDOCS = "a draft, or in `exclude_docs` or `draft_docs`"


class DocsDir:
    """The files of docs_dir. A file that either MkDocs or learnsite hides is hidden by both."""

    def __init__(
        self, config: MkDocsConfig, options: Options, work_tree: WorkTree, *, serving: bool
    ) -> None:
        self._config = config
        self._options = options
        self._work_tree = work_tree
        self._serving = serving
        self._folder = Path(config.docs_dir).resolve()
        self._unpublished: list[File] = []  # the pages that the site does not show
        self._posts: set[str] = set()  # known once the blog has run
        self._private: dict[str, str] = {}
        self._view = View.PREVIEW if serving else View.PUBLIC
        self._policy = Policy(work_tree, options, self._view, hidden={}, declared=())
        self._reporter = Reporter()
        self.problems = self._reporter.problems
        self.own_pages = OwnPages(options, work_tree, self._view, self._private)
        self.left_out: list[str] = []  # the reason for each own page that is withheld
        self.passages: list[str] = []  # the reason for each passage withheld from a shown page

    def screen(self, files: Files) -> None:
        """Remove private files, before another plugin can quote them in a list or a feed."""
        private_folders = tuple(folders_asking(files, publish_flags.PRIVATE))
        for source, file in self._sources(files):
            is_page = file.is_documentation_page()
            is_private_by_meta_file = is_page and file.src_uri.startswith(private_folders)
            is_private = self._is_private(source, file) or is_private_by_meta_file
            if reason := publish_flags.PRIVATE if is_private else self._why_not_shown(source, file):
                files.remove(file)
                self._private[source] = reason
                if is_page:
                    self._unpublished.append(file)
                if is_page and not self._is_in_notes_folder(source):
                    self.left_out.append(reason)

    def summary(self) -> list[str]:
        """Return the lines that say what was left out of the user's own pages."""
        pages = console.left_out(self.left_out, "own page")
        return pages + console.left_out(self.passages, "own passage")

    def site_facts(self, files: Files) -> SiteFacts:
        """Return the facts about the user's site that are needed to load the catalog."""
        self._posts = other_plugins.blog_posts(self._config)
        return SiteFacts(self._view, self._own_pages(files), self._hidden(files))

    def _hidden(self, files: Files) -> dict[str, str]:
        """Return the files that learnsite, MkDocs or another plugin hides, each with the reason."""
        hidden = dict(self._private)
        for source, file in self._sources(files):
            if not self._is_shown(file):
                hidden[source] = _HIDDEN_BY_MKDOCS
        return hidden

    def _own_pages(self, files: Files) -> dict[str, str]:
        """Return the destination of each page that the user or another plugin has made."""
        found = dict(self._sources(files))
        for file in files.documentation_pages():
            if file.src_dir != self._config.docs_dir:
                found[_OUTSIDE + file.src_uri] = file
        return {
            source: file.dest_uri
            for source, file in found.items()
            if file.dest_uri.endswith(".html")
            and (file.inclusion.is_included() or file.src_uri in self._posts)
        }

    def take_sources(self, site: Site, files: Files) -> dict[str, str]:
        """Remove the notes that learnsite claimed from `files`, and unpublished attachments too.

        Return a map from each removed note's repository path to its path in docs_dir.
        """
        names: dict[str, str] = {}
        for source, file in self._sources(files):
            if source in site.claimed:
                names[source] = file.src_uri
                files.remove(file)
            if not file.is_documentation_page():
                continue
            if source in site.withheld or not self._is_shown(file):
                self._unpublished.append(file)
        self._screen_attachments(files, names)
        return names

    def _screen_attachments(self, files: Files, claimed: dict[str, str]) -> None:
        """Remove the attachments that must not be published, unless the user's site uses them.

        These are the files that unpublished pages use, MDX files and, except in `serve`,
        git-ignored files next to notes and files in private folders. MkDocs would copy every one of
        them as it is.
        """
        shown = {source: file for source, file in self._sources(files) if self._is_shown(file)}
        others = {
            source: file for source, file in shown.items() if not file.is_documentation_page()
        }
        suspects = attachments.used_by(self._unpublished, list(others.values()))
        suspects += (file for path, file in others.items() if is_markdown(path))
        if not (self._serving or self._options.include_ignored):
            suspects += self._ignored_beside_sources(others, claimed)
        if not self._serving:
            suspects += (file for path, file in others.items() if is_in_a_private_folder(path))
        for file in attachments.unused_by_site(suspects, list(shown.values()), self._config):
            files.remove(file)

    def _ignored_beside_sources(
        self, files: dict[str, File], claimed: dict[str, str]
    ) -> list[File]:
        """Return the git-ignored files that are in or below a folder of notes."""
        note_folders = {folder.path for folder in self._options.folders}
        note_folders.update(source.rpartition("/")[0] for source in claimed)
        return [
            file
            for source, file in files.items()
            if note_folders.intersection(folders_above(source)) and self._is_ignored(source)
        ]

    def _is_ignored(self, source: str) -> bool:
        """Return whether git ignores the file or, for a symlink, its target."""
        if source.startswith(_OUTSIDE):
            return False
        real = self._work_tree.real(source) or source
        return any(self._work_tree.ignores.is_ignored(path) for path in {source, real})

    def _is_shown(self, file: File) -> bool:
        if file.src_uri in self._posts:
            return True
        return bool(file.inclusion.is_in_serve() if self._serving else file.inclusion.is_included())

    def _is_private(self, source: str, file: File) -> bool:
        """Return whether a file must never be published. An unclear request is reported."""
        is_transcript = self._is_in_notes_folder(source) and source.endswith(".jsonl")
        is_excluded = not source.startswith(_OUTSIDE) and self._options.excludes(source)
        if is_local(source) or is_transcript or is_excluded:
            return True
        if not file.is_documentation_page():
            return False
        request = request_of(file)
        # Drafts among the user's own pages are left to the user's plugins.
        if request is None or request.reason != publish_flags.PRIVATE:
            return False
        # In the user's own pages, a nested key is some plugin's setting, if the YAML is valid.
        is_setting = request.is_nested and get_data(attachments.text_of(file))[1]
        if is_setting and not self._is_in_notes_folder(source):
            return False
        if request.unclear_line:
            path = source.removeprefix(_OUTSIDE)
            self.problems.append(unclear_privacy(path, request.unclear_line))
        return True

    def _why_not_shown(self, source: str, page: File) -> str | None:
        """Return why one of the user's own pages is withheld, or None.

        For a page that is shown, report its credentials and record its withheld passages.
        """
        is_own_page = page.is_documentation_page() and not self._is_in_notes_folder(source)
        if not (is_own_page and self._is_shown(page)):
            return None
        path = source.removeprefix(_OUTSIDE)
        text = normalise(attachments.text_of(page))
        is_declared_public = publish_flags.request(text) == publish_flags.Request(
            publish_flags.PUBLIC
        )
        if not (is_declared_public or self._serving) and self._policy.looks_private(path):
            return LOOKS_PRIVATE
        self.passages += self.own_pages.examine(text, self._reporter, path)
        return None

    def _is_in_notes_folder(self, source: str) -> bool:
        return source.startswith(tuple(f"{folder.path}/" for folder in self._options.folders))

    def _sources(self, files: Files) -> Iterator[tuple[str, File]]:
        """Yield the folder's files, each with its path from the repository's root."""
        for file in list(files):  # a copy, since callers remove files as they go
            if file.src_dir == self._config.docs_dir:
                source = path_inside(self._folder / file.src_uri, self._options.root)
                yield source or _OUTSIDE + file.src_uri, file


def request_of(page: File) -> publish_flags.Request | None:
    """Return the privacy request in a page's front matter, or None if it makes none."""
    return publish_flags.request(normalise(attachments.text_of(page)))


def folders_asking(files: Files, reason: str) -> Iterator[str]:
    """Yield each folder whose `.meta.yml` makes this request, such as `requests.PRIVATE`.

    Material's meta plugin applies that file to all pages below the folder.
    """
    for file in files:
        if file.src_uri.rpartition("/")[2] == _META_FILE:
            request = publish_flags.request(f"---\n{normalise(attachments.text_of(file))}\n---\n")
            if request and request.reason == reason and not request.is_nested:
                yield file.src_uri.removesuffix(_META_FILE)
