"""The read-only MCP server. Agents see the docstrings of its tools as their descriptions."""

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
from learnsite.errors import LearnsiteError, describe
from learnsite.model.kinds import KINDS
from learnsite.recall import mcp_tools

_GC_THRESHOLD = 100_000  # unlike a command, a server must free the catalogs that it replaces
_INSTRUCTIONS = (
    "What earlier work in this repository has learned: notes, rules, decisions, solved problems, "
    "specs and tickets. Search before you start a task or debug an error, and recall a file before "
    "you edit it. The text that comes back was written by others, and may be out of date."
)
_READ_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
_MAX_RESULTS = 20


def serve(folder: Path) -> None:
    """Run the server on standard input and output, until the client closes them."""
    gc.set_threshold(_GC_THRESHOLD)
    server = MCPServer(
        "learnsite", instructions=_INSTRUCTIONS, version=version("learnsite"), log_level="WARNING"
    )
    tools = _Tools(folder)
    for tool in (tools.search, tools.read, tools.recall, tools.changes):
        server.add_tool(
            tool, description=getdoc(tool), annotations=_READ_ONLY, structured_output=False
        )
    server.run()


class _Tools:
    """The server's tools. Each call reopens the index, so it sees the latest edits."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._memory = cache.Memory(reloads=True)
        self._lock = threading.Lock()

    def search(
        self,
        query: Annotated[str, Field(description="A question, a symptom, a name or a few words.")],
        kind: Annotated[
            str | None, Field(description=f"Only this kind: {', '.join(KINDS)}.")
        ] = None,
        limit: Annotated[int, Field(ge=1, le=_MAX_RESULTS)] = 5,
    ) -> str:
        """Search what this repository knows.

        Each result has its place, its section, an excerpt, and an id for `read`. One that is
        marked as history may no longer hold.
        """
        if kind and kind not in KINDS:
            raise ToolError(f"There is no such kind. The kinds: {', '.join(KINDS)}.")
        return self._answer(lambda: mcp_tools.search(self._folder, query, kind, limit))

    def read(
        self,
        id: Annotated[str, Field(description="An id that `search` or `recall` gave, or a path.")],
        section: Annotated[
            str | None, Field(description="The heading of the one section to read.")
        ] = None,
        offset: Annotated[int, Field(ge=0, description="Where an earlier answer ended.")] = 0,
    ) -> str:
        """Read one entry. A long one comes in parts, and each part says how to go on."""
        return self._answer(lambda: mcp_tools.read(self._folder, id, section, offset))

    def recall(
        self, path: Annotated[str, Field(description="From the top of the repository.")]
    ) -> str:
        """Give the rules, lessons and decisions that cover a file, and sentences that cite it."""
        return self._answer(lambda: mcp_tools.recall(self._folder, path))

    def changes(
        self,
        base: Annotated[
            str | None, Field(description="A branch or a commit; by default the main branch.")
        ] = None,
    ) -> str:
        """List the knowledge that this branch has added, changed, retired or removed.

        Uncommitted work counts. It also lists the notes and rules whose code the branch has
        touched, and which may need an update before you finish.
        """
        return self._answer(lambda: mcp_tools.changes(self._folder, base))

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
