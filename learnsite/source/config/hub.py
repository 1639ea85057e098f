"""A hub: several ordinary repositories that are searched, checked and published together.

`search` imports this module, so the modules that parse options are imported only for a hub.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from learnsite.errors import LearnsiteError, UsageError, describe
from learnsite.model.problem import Problem, Severity
from learnsite.source.config.config_files import may_be_a_hub
from learnsite.source.config.members import Fault, Member, fault_of, is_second_name, name_for
from learnsite.source.git.command import Git

if TYPE_CHECKING:
    from learnsite.source.config.options import Options
    from learnsite.source.config.project import Project

Result = TypeVar("Result")

_NO_HUB = "This is one repository, and no hub of several."
_ONLY_A_SITE = Fault(
    "not-recognised", "is a built site, so it has no notes to read here.", "List it by `path`."
)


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
        if self.listed:
            self._admit(self.options.root)

    def _admit(self, root: Path) -> None:
        # A folder's second names come last, so that it keeps its own.
        for listed in sorted(self.listed, key=lambda one: is_second_name(one, root)):
            member = Member.of(listed, root)
            if fault := fault_of(member, listed, root, self.members):
                self._report("info" if listed.is_found else "error", member, fault)
            else:
                self.members.append(member)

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
            name = name_for(folder)
            while any(member.is_named(name) for member in self.members):
                name += "-here"
            self.members.append(Member(name, folder))

    def named(self, name: str) -> Member:
        """Return the member of this name, in any letter case."""
        for member in self.members:
            if member.is_named(name.strip().rstrip("/")):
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
        named = (one for one in self.sources() if one.is_named(first))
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
        chosen = map(self.source, names) if names else (*self.sources(), *self.members)
        for member in dict.fromkeys(chosen):
            if member.is_built:
                self._report("info", member, _ONLY_A_SITE)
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

        sites = []
        for listed in self.listed:
            name = Member.of(listed, self.options.root).name
            if listed.is_built:
                sites.append(listed)
            elif not is_second_name(listed, self.options.root):
                sites.append(Listed(str(folder / name), name, is_built=True))
        return Hub.of(replace(self.project, options=self.options.with_repositories(sites)))

    def refuse_as_output(self, folder: Path) -> None:
        """Raise an error if a build into this folder would delete or change a member's files."""
        for member in (Member.of(listed, self.options.root) for listed in self.listed):
            has_the_hub = self.options.root.is_relative_to(member.folder)
            is_inside = folder.is_relative_to(member.folder) and not has_the_hub
            if is_inside or member.folder.is_relative_to(folder):
                raise LearnsiteError(
                    f"A build into '{folder}' would write into the repository '{member.name}'. "
                    "Choose another folder."
                )

    def report_broken(self, member: Member, error: Exception) -> None:
        cause = f"is left out: {' '.join(describe(error).split()).removesuffix('.')}."
        remedy = "Mend it, or leave it out of `repositories`."
        self._report("error", member, Fault("broken-repository", cause, remedy))

    def _report(self, severity: Severity, member: Member, fault: Fault) -> None:
        file = self.project.config_file.name if self.project.config_file else "."
        message = f"The repository '{member.name}' {fault.cause}"
        problem = Problem(severity, fault.code, file, 1, message, fault.remedy, member.name)
        if problem not in self.problems and not self.options.ignores(problem):
            self.problems.append(problem)
