"""Everything that a claim can be checked against. Each part is read only when a claim needs it."""

from __future__ import annotations

from typing import Any

from learnsite.catalog.claims.authorship import Authorship
from learnsite.catalog.claims.claim import Claim
from learnsite.catalog.claims.code.manifests import Manifests
from learnsite.catalog.claims.code.past import Past
from learnsite.catalog.claims.code.paths import Paths
from learnsite.catalog.claims.code.words import CodeWords
from learnsite.catalog.links.resolver import Resolver
from learnsite.model.history import Commit
from learnsite.source.code_files import CodeFiles
from learnsite.source.privacy.policy import View


class Codebase:
    """The code of one source, today and in its history."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.tree = resolver.tree
        self.source = source = self.tree.source
        self.history = source.log.history
        self.files = CodeFiles(source)
        self.paths = Paths(self.files, self.history)
        self.words = CodeWords(self.files, source)
        self.past = Past(self.files, source)
        self.manifests = Manifests(self.files, self.past, source)
        self.authorship = Authorship(source)

    @property
    def may_quote(self) -> bool:
        """Whether a finding may give a name or a value from the code. A built site gives none."""
        return self.tree.view is not View.PUBLIC

    def may_name(self, path: str) -> bool:
        """Return whether a finding may give a path that the note does not."""
        return path not in self.tree.withheld and not self.tree.policy.why_withheld(path)

    def is_for_contributors(self, claim: Claim[Any]) -> bool:
        """Return whether a claim's note is for those who work here, and not for users."""
        if claim.speaker.entry.kind == "doc":
            return not self.resolver.doc_sites.of(claim.source)
        return claim.speaker.is_about_here or claim.speaker.is_instruction

    def source_line(self, claim: Claim[Any]) -> str:
        """Return a claim's line as its file has it, with markup."""
        return self.authorship.source_line(claim.source, claim.line)

    def written(self, claim: Claim[Any]) -> Commit | None:
        """Return the commit that last changed a claim's words, or None if none has yet."""
        # A link's target may stand elsewhere, as that of `[label][name]` does.
        is_elsewhere = claim.words.link and claim.target not in self.source_line(claim)
        words = claim.quote.words if is_elsewhere else claim.target
        return self.authorship.written(claim.source, claim.line, words)
