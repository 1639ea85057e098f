"""Screening the user's own pages, and the snippets that they include.

Credentials, marked passages and comments are removed, as from a note. Hidden HTML and footnotes
are kept, since the site's own scripts and extensions use them.
"""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import markdown
import yaml
from markdown.preprocessors import Preprocessor
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data

from learnsite.engine import console
from learnsite.source.config.options import Options
from learnsite.source.config.repository_root import path_inside
from learnsite.source.privacy.masking import Masking
from learnsite.source.privacy.policy import (
    GIT_IGNORED,
    LOOKS_PRIVATE,
    MARKED,
    View,
    is_in_a_private_folder,
)
from learnsite.source.reporter import Reporter
from learnsite.source.worktree import WorkTree
from learnsite.text.paths import folders_above, is_note
from learnsite.text.privacy import marks
from learnsite.text.strings import key_form

if TYPE_CHECKING:
    from learnsite.source.tree import Tree

_AFTER_SNIPPETS = 31  # a preprocessor's priority
# The start of an admonition, a tab or a definition. Its content is indented, but is not code.
_OPENS_A_BODY = re.compile(r"(?P<indent> *)(?P<opening>!!! |\?\?\?[ +]|===[ +!]|:   )")
_AS_A_LIST = "-   "
# The hidden parts that each stage keeps. Other plugins read comments, and the blog plugin
# reads `<!-- more -->` even in the finished HTML.
_ALL_BUT_MARKS = re.compile(rf"(?! ?{marks.START.pattern}).*", re.IGNORECASE | re.DOTALL)
_ALL_BUT_COMMENTS = re.compile(r"(?! ?<!--|\s*\[//\]:).*| ?<!--\s*more\s*-->", re.DOTALL)
# A snippet keeps its `--8<--` comments, and its definitions, which the including page may use.
_FOR_A_SNIPPET = re.compile(r" ?<!--\s*-+8<-+.*|\s*\[.*", re.DOTALL)
_RAW_TEXT = re.compile(r"(?ms)^<(script|style|textarea)\b.*?</\1>")  # `<!--` is no comment here
_YAML_COMMENT = re.compile(r"\s#")
_ESCAPED_COMMENT_START = "<\ue000--"


class OwnPages(markdown.Extension):  # type: ignore[misc]
    """Screens the user's own pages.

    It is a Python-Markdown extension, so that it sees each page after snippets are inlined.
    """

    def __init__(
        self, options: Options, work_tree: WorkTree, view: View, private: Mapping[str, str]
    ) -> None:
        """`private` maps each file that was removed from `docs_dir` to the reason."""
        super().__init__()
        self._private = private
        self._options = options
        self._work_tree = work_tree
        self._view = view
        self._masking = Masking.of(options)
        self._snippets: dict[str, str] = {}  # maps each snippet file to its screened copy

    def examine(self, text: str, reporter: Reporter, path: str) -> list[str]:
        """Report a page's credentials, and return a reason for each passage that is withheld."""
        masked = self._masking.apply(reporter, text, path)
        withholds_any = _screened(masked, _ALL_BUT_MARKS) != masked
        return [MARKED] * len(marks.sources_in(text)) if withholds_any else []

    def for_plugins(self, text: str) -> str:
        """Return a page as other plugins may see it: masked, and without its marked passages."""
        return _screened(self._masking.apply(Reporter(), text, "."), _ALL_BUT_MARKS)

    def for_readers(self, text: str) -> str:
        """Return a page as readers may see it: like `for_plugins`, but without comments too."""
        return _screened(self._masking.apply(Reporter(), text, "."), _ALL_BUT_COMMENTS)

    def for_export(self, text: str) -> str:
        """Like `for_readers`, but also remove comments and hidden keys from the front matter."""
        text = self.for_readers(text)
        body, meta = get_data(text)
        hidden = self._options.hide_properties
        shown = {key: value for key, value in meta.items() if key_form(str(key)) not in hidden}
        if shown == meta and not _YAML_COMMENT.search(text.removesuffix(body)):
            return text
        return f"---\n{yaml.safe_dump(shown, sort_keys=False, allow_unicode=True)}---\n\n{body}"

    def screen(self, page: Page, body: str) -> str:
        """Screen a page's front matter in place, and return its body for other plugins."""
        text = page.file.content_string
        if (shown := self.for_readers(text)) == text:
            return body
        typed, meta = get_data(text)[1], get_data(shown)[1]
        for key in typed.keys() - meta.keys():
            page.meta.pop(key, None)
        page.meta.update({key: value for key, value in meta.items() if value != typed.get(key)})
        for_plugins = self.for_plugins(text)
        return body if for_plugins == text else get_data(for_plugins)[0]

    def extendMarkdown(self, md: markdown.Markdown) -> None:
        md.preprocessors.register(_ScreeningPreprocessor(self), "learnsite", _AFTER_SNIPPETS)
        if "snippet" in md.preprocessors:
            snippets = md.preprocessors["snippet"]
            locate = snippets.get_snippet_path
            snippets.get_snippet_path = lambda name: self._screened_snippet_path(locate(name))

    def _screened_snippet_path(self, file: str | None) -> str | None:
        """Return the path of a screened temporary copy of a snippet file, to include instead."""
        if file is not None and file not in self._snippets:
            copy = Path(self._scratch.name, str(len(self._snippets)))
            copy.write_text(self._screened_snippet_text(Path(os.path.abspath(file))), "utf-8")  # noqa: PTH100
            self._snippets[file] = str(copy)
        return file and self._snippets[file]

    def _screened_snippet_text(self, file: Path) -> str:
        """Return a snippet file's screened text. If it is unpublished, warn and return ""."""
        from learnsite.systems.notes import managed_blocks

        file = file.parent.resolve() / file.name
        path = path_inside(file, self._options.root)
        if path is None or self._work_tree.real(path) is None:
            file = file.resolve()
            tree, path = self._tree_of(WorkTree(file.parent), Options(file.parent)), file.name
        else:
            tree = self._tree_of(self._work_tree, self._options)
        if tree.policy.why_withheld(path) == GIT_IGNORED and self._may_be_generated(path):
            tree = tree.fork(view=View.ALL, shares_problems=True)
        if is_note(path):
            note = tree.note(path, keeps=_FOR_A_SNIPPET)
            # A managed block lists unpublished notes too.
            text = note and managed_blocks.written_part(path, note.text)
        elif is_in_a_private_folder(path) and self._view is View.PUBLIC:
            text = None
            tree.withhold(path, LOOKS_PRIVATE)
        else:
            text = tree.text(path)
        if reason := tree.withheld.get(path):
            message = (
                f"A page includes this file, which is unpublished ({reason}), so it is left out."
            )
            tree.report("warning", "unpublished-snippet", path, 1, message, "Remove the snippet.")
        console.problems(self._options.without_ignored(tree.problems))
        return text or ""

    def _may_be_generated(self, path: str) -> bool:
        return not is_note(path) or self._options.docs_dir in set(folders_above(path))

    def _tree_of(self, source: WorkTree, options: Options) -> Tree:
        from learnsite.source.tree import Tree
        from learnsite.systems.table import PRIVACY

        return Tree(
            source, options, self._view, masked=True, hidden=self._private, declared=PRIVACY
        )

    @cached_property
    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        """The folder of the screened copies. It is removed with this object."""
        return tempfile.TemporaryDirectory(prefix="learnsite-")


class _ScreeningPreprocessor(Preprocessor):  # type: ignore[misc]
    def __init__(self, pages: OwnPages) -> None:
        super().__init__()
        self._pages = pages

    def run(self, lines: list[str]) -> list[str]:
        return self._pages.for_readers("\n".join(lines)).split("\n")


def _screened(text: str, keeps: re.Pattern[str]) -> str:
    """Return a page without its hidden parts, except those that match `keeps`.

    Admonitions, tabs and definitions are temporarily rewritten as list items, so that the parser
    does not take their indented content for code.
    """
    if "<!--" not in text and "[//]:" not in text:
        return text
    from learnsite.text.privacy import hidden  # most pages need no parser

    if marks.START.search(text):  # then also remove unused footnotes and link definitions
        keeps = re.compile(rf"(?!\s*\[)(?:{keeps.pattern})", keeps.flags)
    lines = _RAW_TEXT.sub(lambda raw: raw[0].replace("<!--", _ESCAPED_COMMENT_START), text).split(
        "\n"
    )
    openings = {n: found for n, line in enumerate(lines) if (found := _OPENS_A_BODY.match(line))}
    for number, found in openings.items():
        lines[number] = found["indent"] + _AS_A_LIST + lines[number][found.end() :]
    lines = hidden.without_all_marked("\n".join(lines), keeps).split("\n")
    for number, found in openings.items():
        lines[number] = lines[number].replace(_AS_A_LIST, found["opening"], 1)
    return "\n".join(lines).replace(_ESCAPED_COMMENT_START, "<!--")
