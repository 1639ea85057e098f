"""Preparing the user's own pages for an export, which lacks their plugins and snippet files."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date

import markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from pymdownx.snippets import SnippetMissingError

from learnsite.engine.build import attachments, docs_dir
from learnsite.engine.build.own_pages import OwnPages
from learnsite.engine.export.export_settings import SNIPPETS
from learnsite.errors import LearnsiteError
from learnsite.source.files import normalise
from learnsite.text import dates, frontmatter
from learnsite.text.privacy import publish_flags


def drafts(files: Files, config: MkDocsConfig) -> Iterator[File]:
    """Yield the drafts and future posts that a blog plugin hides, and an export must leave out."""
    blogs = [plugin.config for name, plugin in config.plugins.items() if "blog" in name]
    holds_future_posts = any(blog.get("draft_if_future_date") for blog in blogs)
    folders = tuple(docs_dir.folders_asking(files, publish_flags.DRAFT))
    for page in files.documentation_pages():
        if page.src_dir != config.docs_dir:
            continue
        request = docs_dir.request_of(page)
        says_draft = request and request.reason == publish_flags.DRAFT and not request.is_nested
        is_draft = says_draft or page.src_uri.startswith(folders)
        if is_draft or (holds_future_posts and _is_dated_in_future(page)):
            yield page


def _is_dated_in_future(page: File) -> bool:
    fields, _, _ = frontmatter.split(normalise(attachments.text_of(page)))
    for word in fields.text("date").split():  # it may be a mapping, with `created` and more
        if day := dates.leading_day(word):
            return day > date.today().isoformat()
    return False


def with_snippets(page: File, config: MkDocsConfig, gate: OwnPages) -> str:
    """Return the page's text with its snippets inlined, as the user's own build would read it."""
    if SNIPPETS not in config.markdown_extensions:
        return page.content_string
    parser = markdown.Markdown(
        extensions=[SNIPPETS, gate],
        extension_configs={SNIPPETS: config.mdx_configs.get(SNIPPETS, {})},
    )
    lines = page.content_string.split("\n")
    try:
        return "\n".join(parser.preprocessors["snippet"].run(lines))
    except SnippetMissingError as error:
        raise LearnsiteError(f"{page.src_uri}: {error}") from None
