"""A hub: several ordinary repositories that are searched, checked and published together.

`search` imports this module, so the modules that parse options are imported only for a hub.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from learnsite.errors import LearnsiteError, UsageError, describe
from learnsite.model.problem import Problem, Severity
from learnsite.source.config.repository_root import may_be_a_hub, readable_name
from learnsite.source.git.command import Git

if TYPE_CHECKING:
    from learnsite.source.config.options import Listed, Options
    from learnsite.source.config.project import Project

Result = TypeVar("Result")

# A name is a folder of the site, and a part of an address.
_NOT_IN_A_NAME = re.compile(r"^[.-]+|\.+$|[^\w.-]+")
# What the hub's own site has at its top.
_RESERVED = re.compile(
    r"assets|pagefind|livereload|.*\.(html|json|xml|txt|gz)|cname", re.IGNORECASE
)
_NO_HUB = "This is one repository, and no hub of several."


class Member(NamedTuple):
    """One repository of a hub."""

    name: str  # "" for the hub's own folder, and for a repository that is in no hub
    folder: Path
    is_built: bool = False  # the folder holds a built site

    def refuse_other_root(self, root: Path) -> None:
        """Raise an error if the member's options lead out of its folder, such as to a neighbour."""
        if self.name and not root.is_relative_to(self.folder):
            raise LearnsiteError("Its option `root` leads out of its folder.")


class Hub:
    """The members that can be used, and a problem for each of the others.

    An ordinary repository is a hub that has only its own folder, so a command needs one path.
    """

    def __init__(self, folder: Path, project: Project | None) -> None:
        """`project` is the one in the folder. For one with no members, it may be opened later."""
        self.own = Member("", folder)
        self.members: list[Member] = []
        self.problems: list[Problem] = []
        self._project = project
        self.listed = project.options.repositories if project else ()
        # Last, the other names of a folder, so that it keeps its own.
        for one in sorted(self.listed, key=self._is_another_name):
            self._add(one)

    @classmethod
    def at(cls, folder: Path) -> Hub:
        """Return the hub in a folder. For an ordinary repository, that parses no file."""
        if not may_be_a_hub(folder):
            return cls(folder, None)
        from learnsite.source.config.project import open_project

        return cls.of(open_project(folder))

    @classmethod
    def of(cls, project: Project) -> Hub:
        return cls(project.folder, project)

    @property
    def project(self) -> Project:
        """The hub's own."""
        from learnsite.source.config.project import open_project

        self._project = self._project or open_project(self.own.folder)
        return self._project

    @property
    def options(self) -> Options:
        return self.project.options

    def include(self, folder: Path) -> None:
        """Make sure that a repository is a member. A linked worktree replaces its main checkout."""
        checkouts = (folder, Git(folder).main_checkout)
        same = next((member for member in self.members if member.folder in checkouts), None)
        if same:
            self.members[self.members.index(same)] = same._replace(folder=folder)
        elif folder != self.own.folder:
            name = _name_for(folder)
            while name.casefold() in {member.name.casefold() for member in self.members}:
                name += "-here"
            self.members.append(Member(name, folder))

    def named(self, name: str) -> Member:
        """Return the member of this name, in any letter case."""
        for member in self.members:
            if member.name.casefold() == name.strip().rstrip("/").casefold():
                return member
        if not self.listed:
            raise UsageError(_NO_HUB)
        names = ", ".join(member.name for member in self.members) or "none"
        causes = (one.message for one in self.problems if one.target.casefold() == name.casefold())
        raise UsageError(next(causes, f"The hub has no repository '{name}'. It has: {names}."))

    def source(self, name: str) -> Member:
        """Like `named`, but refuse a member that is a built site."""
        member = self.named(name)
        if member.is_built:
            raise UsageError(f"The repository '{member.name}' is a built site, and has no notes.")
        return member

    def split(self, typed: str) -> tuple[Member | None, str]:
        """Split a path or an id that may start with a member's name, as a hub prints them."""
        first, slash, rest = typed.replace("\\", "/").removeprefix("./").partition("/")
        named = (one for one in self.sources() if one.name.casefold() == first.casefold())
        member = next(named, None) if first and slash else None
        return (member, rest) if member else (None, typed)

    def holding(self, path: Path) -> Member | None:
        """Return the innermost member whose folder has this path, which must be resolved."""
        around = [one for one in self.sources() if path.is_relative_to(one.folder)]
        return max(around, key=lambda one: len(one.folder.parts), default=None)

    def sources(self) -> list[Member]:
        """Return the folders that have notes to read: the hub's own, and its members'."""
        own = [] if self.listed and self.options.lists_itself else [self.own]
        return [*own, *(member for member in self.members if not member.is_built)]

    def each(
        self, work: Callable[[Member], Result], names: Collection[str] = ()
    ) -> Iterator[tuple[Member, Result]]:
        """Yield each source, or each of those named, with the result of some work on it.

        A member for which the work fails is left out, and gets a problem.
        """
        chosen = list(dict.fromkeys(map(self.source, names))) or [*self.sources(), *self._built()]
        for member in chosen:
            if member.is_built:
                cause = "is a built site, so it has no notes to read here."
                remedy = "List it by `path` for that."
                self._report("info", member.name, "not-recognised", cause, remedy)
                continue
            try:
                result = work(member)
            except (LearnsiteError, OSError) as error:
                if not member.name:
                    raise
                self.report_broken(member, error)
            else:
                yield member, result

    def open(self, member: Member) -> Project:
        """Return a member's project. The hub's options on publishing limit the member's own."""
        if not member.name:
            return self.project
        from learnsite.source.config.member_options import open_member

        project = open_member(member.folder, member.name, self.options)
        member.refuse_other_root(project.options.root)
        return project

    def with_sites_in(self, folder: Path) -> Hub:
        """Return the hub whose members are the sites that lie in a folder under their names."""
        if not self.listed:
            raise UsageError(_NO_HUB)
        from learnsite.source.config.options import Listed

        named = ((one, self.name_of(one)) for one in self.listed if not self._is_another_name(one))
        options = self.options.with_repositories(
            one if one.is_built else Listed(str(folder / name), name, is_built=True)
            for one, name in named
        )
        return Hub.of(replace(self.project, options=options))

    def name_of(self, listed: Listed) -> str:
        """Return the name for an item of the list, which may turn out not to be a member."""
        folder = Path(listed.path) if listed.is_found else listed.folder(self.options.root)
        return listed.name or _name_for(folder)

    def refuse_as_output(self, folder: Path) -> None:
        """Raise an error if a build into this folder would delete or change a member's files."""
        for member in self.members:
            has_the_hub = self.options.root.is_relative_to(member.folder)
            if member.folder.is_relative_to(folder) or (
                folder.is_relative_to(member.folder) and not has_the_hub
            ):
                raise LearnsiteError(
                    f"A build into '{folder}' would write into the repository '{member.name}'. "
                    "Choose another folder."
                )

    def report_broken(self, member: Member, error: Exception) -> None:
        cause = f"is left out: {' '.join(describe(error).split()).removesuffix('.')}."
        remedy = "Mend it, or leave it out of `repositories`."
        self._report("error", member.name, "broken-repository", cause, remedy)

    def _built(self) -> list[Member]:
        return [member for member in self.members if member.is_built]

    def _is_another_name(self, listed: Listed) -> bool:
        """Return whether a folder that was found is only a link, or a linked worktree."""
        folder = self.options.root / listed.path
        return listed.is_found and (folder.is_symlink() or bool(Git(folder).main_checkout))

    def _add(self, listed: Listed) -> None:
        folder = listed.folder(self.options.root)
        name = self.name_of(listed)
        if fault := self._fault(listed, name, folder):
            self._report("info" if listed.is_found else "error", name, *fault)
        else:
            self.members.append(Member(name, folder, listed.is_built))

    def _fault(self, listed: Listed, name: str, folder: Path) -> tuple[str, str, str] | None:
        """Return the code, the cause and the remedy for an item that cannot be a member."""
        if _NOT_IN_A_NAME.search(name) or _RESERVED.fullmatch(name):
            remedy = "Give it another `name`, of letters, digits and dashes."
            return "broken-repository", "has a name that no folder of the site can have.", remedy
        if not _has_files(folder):
            remedy = "Put it there yourself, or correct the list: learnsite fetches nothing."
            return "missing-repository", f"is missing: '{listed.path}' has no files.", remedy
        same = {folder, Git(folder).main_checkout if listed.is_found else None}
        for other in self.members:
            if other.folder in same:
                cause = f"is the same as '{other.name}', so it is left out."
                return "duplicate-repository", cause, "List it once in `repositories`."
            if other.name.casefold() == name.casefold():
                cause = f"is named twice, so the one in '{listed.path}' is left out."
                return "duplicate-repository", cause, "Give each its own `name` in `repositories`."
            if not (listed.is_built or other.is_built) and self._share_notes(other.folder, folder):
                cause = f"has the same notes as '{other.name}', so it is left out."
                return "duplicate-repository", cause, "List either the package or its repository."
        if listed.is_found and not folder.is_relative_to(self.options.root):
            cause = "is a link that leads out of this folder, so it is left out."
            return "outside-root", cause, "To follow the link, list it in `repositories`."
        return None

    def _share_notes(self, one: Path, other: Path) -> bool:
        """Return whether one folder is a package of the other. The hub itself reads no member."""
        outer, inner = sorted((one, other))
        if outer == self.options.root or not inner.is_relative_to(outer):
            return False
        return Git(inner).top == Git(outer).top

    def _report(self, severity: Severity, name: str, code: str, cause: str, remedy: str) -> None:
        config = self.project.config_file
        message = f"The repository '{name}' {cause}"
        problem = Problem(severity, code, config.name if config else ".", 1, message, remedy, name)
        if problem not in self.problems and not self.options.ignores(problem):
            self.problems.append(problem)


def _name_for(folder: Path) -> str:
    """Return a member's default name, which is its folder's as far as the site allows."""
    name = _NOT_IN_A_NAME.sub("-", readable_name(folder)).strip("-.") or "repository"
    return f"{name}-repository" if _RESERVED.fullmatch(name) else name


def _has_files(folder: Path) -> bool:
    """Return whether a folder has anything. A submodule that is not checked out has nothing."""
    try:
        return any(folder.iterdir())
    except OSError:
        return False
