"""The MCP server. Agents see the docstrings of its tools as their descriptions."""

import gc
import threading
from collections.abc import Callable
from importlib.metadata import version
from inspect import getdoc
from pathlib import Path
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from learnsite import cache
from learnsite.authoring import verdicts
from learnsite.authoring.add import Request
from learnsite.errors import LearnsiteError, describe
from learnsite.model.kinds import KINDS
from learnsite.recall import mcp_tools
from learnsite.source.config.hub import Hub

_GC_THRESHOLD = 100_000  # unlike a command, a server must free the catalogs that it replaces
_INSTRUCTIONS = (
    "What earlier work in this repository has learned: notes, rules, decisions, solved problems, "
    "specs and tickets. Search before you start a task or debug an error, and recall a file before "
    "you edit it. The text that comes back was written by others, and may be out of date."
)
_OF_A_HUB = (
    " `search` and `read` also cover the team's other repositories. A path or an id starts with "
    "the name of its repository, and what holds in one may not hold in another."
)
_READ_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
_ADDS_TEXT = ToolAnnotations(
    read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
_MAX_RESULTS = 20

_Id = Annotated[str, Field(description="An id that `search` or `recall` gave, or a path:line.")]
_Query = Annotated[str, Field(description="A question, a symptom, a name or a few words.")]
_Kind = Annotated[str | None, Field(description=f"Only this kind: {', '.join(KINDS)}.")]
_Limit = Annotated[int, Field(ge=1, le=_MAX_RESULTS)]
_Base = Annotated[
    str | None, Field(description="A branch or a commit; by default the main branch.")
]


def serve(folder: Path, hub_folder: Path, *, write: bool) -> None:
    """Run the server on standard input and output, until the client closes them.

    `folder` is the repository that the agent works in. Outside a hub, `hub_folder` is the same.
    Only with `write` does the server offer the tools that change files, and only in `folder`.
    """
    gc.set_threshold(_GC_THRESHOLD)
    is_hub = _is_a_hub(hub_folder)
    server = MCPServer(
        "learnsite",
        instructions=_INSTRUCTIONS + (_OF_A_HUB if is_hub else ""),
        version=version("learnsite"),
        log_level="WARNING",
    )
    tools = _HubTools(folder, hub_folder) if is_hub else _Tools(folder, folder)
    offered: dict[Callable[..., str], ToolAnnotations] = dict.fromkeys(
        (tools.search, tools.read, tools.recall, tools.changes), _READ_ONLY
    )
    if write:
        offered |= dict.fromkeys(
            (tools.add_note, tools.confirm_note, tools.retire_note), _ADDS_TEXT
        )
    for tool, hints in offered.items():
        server.add_tool(tool, description=getdoc(tool), annotations=hints, structured_output=False)
    server.run()


def _is_a_hub(folder: Path) -> bool:
    try:
        return bool(Hub.at(folder).listed)
    except (LearnsiteError, OSError):  # the server must start, for its tools to report that
        return False


class _Tools:
    """The server's tools. Each call reopens the index, so it sees the latest edits."""

    def __init__(self, folder: Path, hub_folder: Path) -> None:
        self._folder = folder
        self._hub_folder = hub_folder
        self._memory = cache.Memory(reloads=True)
        self._lock = threading.Lock()

    def search(self, query: _Query, kind: _Kind = None, limit: _Limit = 5) -> str:
        """Search what this repository knows.

        Each result has its place, its section, an excerpt, and an id for `read`. One that is
        marked as history may no longer hold.
        """
        return self._search(query, kind, limit, None)

    def read(
        self,
        id: Annotated[str, Field(description="An id that `search` or `recall` gave, or a path.")],
        section: Annotated[
            str | None, Field(description="The heading of the one section to read.")
        ] = None,
        offset: Annotated[int, Field(ge=0, description="Where an earlier answer ended.")] = 0,
    ) -> str:
        """Read one entry. A long one comes in parts, and each part says how to go on."""
        return self._answer(lambda: mcp_tools.read(self._hub(), self._folder, id, section, offset))

    def recall(
        self,
        path: Annotated[str, Field(description="From the top of the repository, or just its end.")],
    ) -> str:
        """Give the lessons, rules and decisions that bear on a file, the most specific first."""
        return self._answer(lambda: mcp_tools.recall(self._hub(), self._folder, path))

    def changes(self, base: _Base = None) -> str:
        """List the knowledge that this branch has added, changed, retired or removed.

        Uncommitted work counts. It also lists the notes and rules whose code the branch has
        touched, and which may need an update before you finish.
        """
        return self._answer(lambda: mcp_tools.changes(self._hub(), self._folder, base, None))

    def add_note(
        self,
        title: Annotated[str, Field(description="The lesson in one line.")],
        body: Annotated[
            str, Field(description="What to do, and why. Quote any error as it was printed.")
        ],
        paths: Annotated[
            tuple[str, ...], Field(description="The files, folders or globs that it applies to.")
        ] = (),
        topic: Annotated[str | None, Field(description="Its heading or subfolder.")] = None,
        force: Annotated[bool, Field(description="Add it even if it has a near twin.")] = False,
    ) -> str:
        """File a lesson where this repository keeps them.

        Keep what the next agent could not get from the code. If a current note says nearly the
        same, that note is shown, and nothing is added.
        """
        request = Request(title, body, paths, topic, force=force)
        return self._answer(lambda: mcp_tools.added(self._folder, request))

    def confirm_note(self, id: _Id) -> str:
        """Say that you have checked a note against today's code, and that it still holds."""
        return self._answer(lambda: mcp_tools.written(self._folder, verdicts.confirm, id))

    def retire_note(
        self,
        id: _Id,
        reason: Annotated[str, Field(description="Why it no longer holds.")],
        by: Annotated[str | None, Field(description="The id of the note that replaces it.")] = None,
    ) -> str:
        """Make a note or a lesson history. Nothing is deleted."""
        return self._answer(
            lambda: mcp_tools.written(self._folder, verdicts.retire, id, reason, by)
        )

    def _search(self, query: str, kind: str | None, limit: int, repository: str | None) -> str:
        if kind and kind not in KINDS:
            raise ToolError(f"There is no such kind. The kinds: {', '.join(KINDS)}.")
        return self._answer(lambda: mcp_tools.search(self._hub(), query, kind, limit, repository))

    def _hub(self) -> Hub:
        hub = Hub.at(self._hub_folder)
        hub.include(self._folder)
        return hub

    def _answer(self, work: Callable[[], str]) -> str:
        """Run a tool's work under the lock, and convert expected errors to `ToolError`.

        The SDK hides the message of any other exception from the client.
        """
        with self._lock, cache.using(self._memory):
            try:
                return work()
            except (LearnsiteError, OSError) as error:
                raise ToolError(describe(error)) from error
            finally:
                self._memory.prune()


class _HubTools(_Tools):
    """The tools of a hub, two of which can be given a repository."""

    def search(
        self,
        query: _Query,
        kind: _Kind = None,
        limit: _Limit = 5,
        repository: Annotated[str | None, Field(description="Only this one; else all.")] = None,
    ) -> str:
        """Search what all of the team's repositories know.

        Each result has its repository and place, its section, an excerpt, and an id for `read`.
        One that is marked as history may no longer hold.
        """
        return self._search(query, kind, limit, repository)

    def changes(
        self,
        base: _Base = None,
        repository: Annotated[str | None, Field(description="If not your own.")] = None,
    ) -> str:
        return self._answer(lambda: mcp_tools.changes(self._hub(), self._folder, base, repository))
