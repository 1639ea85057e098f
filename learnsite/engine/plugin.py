"""The MkDocs plugin. Each hook only delegates to the code that does the work."""

from __future__ import annotations

import atexit
import gc
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from jinja2 import Environment
from mkdocs.config.base import ConfigErrors, ConfigWarnings, LegacyConfig, ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import clean_directory
from mkdocs.utils.templates import TemplateContext

from learnsite.cache import GC_THRESHOLDS
from learnsite.engine import at_commit, choices, console, theme
from learnsite.engine.build import pages
from learnsite.engine.build.run import Run, Session
from learnsite.errors import LearnsiteError, describe
from learnsite.source.config.option_schema import OptionError
from learnsite.source.config.options import Options, parse_options

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from learnsite.engine.hub.member_sites import MemberSites
    from learnsite.engine.serve.preview import Preview
    from learnsite.site.hub.members import Members


class LearnsitePlugin(BasePlugin[LegacyConfig]):
    """The plugin's hooks. In `serve`, MkDocs reuses one instance for all builds."""

    def __init__(self) -> None:
        self._is_dirty = False
        self._session: Session | None = None  # set only in `serve`, where builds share it
        self._preview: Preview | None = None  # set after the first build of `serve`
        self._member = ""  # its name, if the site is that of a hub's member
        self._hub: MemberSites | None = None  # if the site is a hub's
        self._until_shutdown = ExitStack()

    def act_for(self, member: str, options: Options) -> None:
        """Take the options of a hub's member, in place of `load_config`."""
        self._member = member
        self._options = options

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        super().load_config({}, config_file_path)
        try:
            self._options = parse_options(options, Path(config_file_path or "mkdocs.yml").parent)
        except OptionError as error:
            return [(error.option, ValidationError(error.reason))], []
        return [], []

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        console.start_progress()
        self._is_dirty = dirty
        self._session = None
        if command == "serve":
            from learnsite.engine.mkdocs_patches import server

            self._session = Session(
                serving=True,
                makes_files_on_request=server.will_call_on_serve(),
                member=self._member,
            )
        self._until_shutdown.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(*GC_THRESHOLDS)
        atexit.register(gc.freeze)  # otherwise Python spends seconds collecting garbage at exit

    @event_priority(50)
    def on_config(self, config: MkDocsConfig) -> None:
        options = self._options if self._member else choices.applied_to(self._options)
        self._options = options.with_docs_dir(Path(config.docs_dir))
        theme.adapt(config)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        members = self._build_members(config)
        if self._is_dirty:  # otherwise the page of a note that has become private would stay
            clean_directory(config.site_dir)
        # Create it before reading, or the next build would see the new folder as a change.
        Path(config.site_dir).mkdir(parents=True, exist_ok=True)
        session = self._session or Session(serving=False, member=self._member)
        self._run = Run(session, self._options, config, members)
        if self._preview:
            self._preview.on_build_start(self._run)
        self._run.start()  # syncs before MkDocs lists docs_dir, which may contain synced files

    def _build_members(self, config: MkDocsConfig) -> Members | None:
        if self._hub is None and self._options.repositories:
            from learnsite.engine.hub.member_sites import MemberSites

            is_live = bool(self._session and self._session.makes_files_on_request)
            self._hub = MemberSites(is_live=is_live)
            self._until_shutdown.callback(self._hub.close)
        if self._hub is None:
            return None
        self._options, members = self._hub.build(self._options, config)
        return members

    @event_priority(100)  # before plugins that quote pages, as a blog does
    def _screen_files(self, files: Files, *, config: MkDocsConfig) -> None:
        self._run.screen(files)

    # After plugins that make or move pages, since theirs win a clash. Material's blog has -50.
    @event_priority(-75)
    def _add_files(self, files: Files, *, config: MkDocsConfig) -> None:
        self._run.add_files(files)

    on_files = CombinedEvent(_screen_files, _add_files)

    @event_priority(-50)
    def on_nav(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        self._run.extend(nav)

    def on_pre_page(self, page: Page, *, config: MkDocsConfig, files: Files) -> None:
        self._run.count_page("Rendering pages")

    @event_priority(100)  # before plugins that quote pages
    def on_page_markdown(
        self, markdown: str, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        is_ours = isinstance(page, pages.RenderedPage)
        return markdown if is_ours else self._run.screen_page(page, markdown)

    @event_priority(-50)
    def on_env(self, env: Environment, *, config: MkDocsConfig, files: Files) -> None:
        self._run.start_writing(env, files)

    def on_page_context(
        self, context: TemplateContext, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if isinstance(page, pages.RenderedPage):
            page.enter_theme()

    def on_post_page(self, output: str, *, page: Page, config: MkDocsConfig) -> str:
        if isinstance(page, pages.RenderedPage):
            page.leave_theme()
        self._run.count_page("Writing pages")
        if commit := self._options.at:
            is_own_page = not isinstance(page, pages.RenderedPage)
            output = at_commit.with_banner(output, commit, is_own_page=is_own_page)
        if self._hub:
            output = self._hub.dress_own(output, page.file.dest_uri)
        return pages.with_feed_link(output, page) if self._run.has_feed else output

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._run.finish()
        if self._hub:
            self._hub.copy_into(Path(config.site_dir))
        if self._preview:
            self._preview.on_build_end(self._run)
            self._serve_members(self._preview)

    def _serve_members(self, preview: Preview) -> None:
        if self._hub:
            self._hub.serve_through(preview)

    def on_build_error(self, *, error: Exception) -> None:
        if run := vars(self).get("_run"):  # another plugin may have failed before our first hook
            run.abandon()
        if isinstance(error, LearnsiteError | OSError):  # MkDocs would print a traceback for these
            console.log.error(describe(error))
            raise Abort("Aborted with an error in learnsite.") from error

    def on_serve(self, server: LiveReloadServer, *, config: MkDocsConfig, builder: Any) -> None:
        from learnsite.engine.serve.preview import Preview

        self._preview = Preview(server, self._run)
        self._serve_members(self._preview)
        if config.theme.custom_dir:
            server.watch(config.theme.custom_dir)

    def on_shutdown(self) -> None:
        if self._preview:
            self._preview.stop()
        self._until_shutdown.close()
        # MkDocs may use this object for another build in the same process.
        self._is_dirty = False
        self._session = None
        self._preview = None
        self._hub = None
        vars(self).pop("_run", None)
