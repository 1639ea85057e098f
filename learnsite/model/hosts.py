"""The table of agent hosts: the tools that load a repository's instructions, rules and skills.

To add a host, add one row. Omit each field for a feature that the host lacks or does not document.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

When = Literal["always", "by-path", "on-demand"]
Anywhere = Literal["none", "without-slash", "relative"]

CLAUDE_MD = "CLAUDE.md"
AGENTS_MD = "AGENTS.md"
COPILOT_MD = ".github/copilot-instructions.md"
OVERRIDE_MD = "AGENTS.override.md"
_CLAUDE_FILES = (CLAUDE_MD, ".claude/CLAUDE.md", "CLAUDE.local.md")


class Rules(NamedTuple):
    """Where a host keeps its rule files, and how their front matter says when one is loaded."""

    folders: tuple[str, ...]
    suffix: str  # of the rule files in those folders
    globs_key: str  # write front matter keys and values in lower case here
    mode_key: str = ""
    always_if: tuple[str, ...] = ()  # values of `mode_key`; "" matches a missing key
    # The values of `mode_key` that load a rule by path, or None for every value outside
    # `always_if`. A rule with a value in neither loads on demand.
    by_path_if: tuple[str, ...] | None = None
    without_globs: When = "on-demand"  # for a rule that is loaded by path, but has no glob
    needs_yaml: bool = False  # other hosts accept `globs: *.rs`, which is not valid YAML
    anywhere: Anywhere = "none"  # the globs that match at any depth, and not only from the root
    covers_folders: bool = False  # a glob that matches a folder covers its files, as in .gitignore
    other_suffixes: tuple[str, ...] = ()
    not_rules: tuple[str, ...] = ()  # subfolders that hold something else
    single_file: str = ""  # an older form at the root, which is always loaded


class Files(NamedTuple):
    """Instruction files that a host loads together."""

    at_start: tuple[str, ...]  # relative to the root
    nested: tuple[str, ...] = ()  # relative to any other folder; loaded when the host works there


class Session(NamedTuple):
    """The files that a host loads in a session.

    `check`, `diff` and the site measure only the hosts that have a `Session`.
    """

    signs: tuple[str, ...]  # any of these paths shows that a repository uses the host
    # The host uses the first set that has a file at the root, or else the last set.
    choices: tuple[Files, ...]
    borrows_rules_of: tuple[str, ...] = ()  # the names of other hosts, whose rules it loads too
    follows_imports: bool = False  # `@path` lines


class Mcp(NamedTuple):
    """How `init --agent` registers the MCP server. The host needs a folder in `skills` too."""

    settings: str  # a .json file with `mcpServers`, or a .toml file with `mcp_servers`
    advice: str  # printed afterwards
    arguments: tuple[str, ...] = ("mcp",)


class Hooks(NamedTuple):
    """How `hook install` registers the hook."""

    settings: str  # a .json file with `hooks`
    events: tuple[tuple[str, str], ...]  # each with the tools that it is for, or ""
    advice: str = ""  # printed afterwards
    is_grouped: bool = True  # an event's hooks stand in groups that share the tools
    new_file: str = "{}\n"


class Host(NamedTuple):
    name: str  # in JSON reports, and for `init --agent`
    label: str
    instructions: tuple[str, ...] = ()  # its files, relative to the folder that they apply to
    rules: Rules | None = None
    skills: tuple[str, ...] = ()  # the folders that it reads; `init` writes into the first
    plans: str = ""  # the parent of its `plans/` folder
    session: Session | None = None
    mcp: Mcp | None = None
    hooks: Hooks | None = None


CLAUDE = Host(
    "claude",
    "Claude Code",
    instructions=_CLAUDE_FILES,
    rules=Rules(
        (".claude/rules",),
        ".md",
        "paths",
        without_globs="always",
        needs_yaml=True,
        anywhere="without-slash",
        covers_folders=True,
    ),
    skills=(".claude/skills",),
    plans=".claude",
    session=Session(
        signs=(CLAUDE_MD, ".claude"),
        choices=(
            Files(_CLAUDE_FILES, nested=_CLAUDE_FILES),
            Files((AGENTS_MD, ".claude/AGENTS.md"), nested=(*_CLAUDE_FILES, AGENTS_MD)),
        ),
        follows_imports=True,
    ),
    mcp=Mcp(
        ".mcp.json",
        "Claude Code asks you to approve the server when it next starts.",
    ),
    hooks=Hooks(
        ".claude/settings.json",
        (
            ("PreToolUse", "Read|Edit|Write|Bash"),
            ("PostToolUseFailure", "Bash"),
            ("SessionStart", ""),
        ),
    ),
)
CODEX = Host(
    "codex",
    "Codex",
    instructions=(AGENTS_MD, OVERRIDE_MD, ".codex/AGENTS.md"),
    skills=(".agents/skills", ".codex/skills"),
    plans=".agents",
    session=Session(
        signs=(".codex", OVERRIDE_MD),
        choices=(Files((OVERRIDE_MD,)), Files((AGENTS_MD,))),
    ),
    mcp=Mcp(
        ".codex/config.toml",
        "Codex reads .codex/config.toml only in a project that you have marked as trusted.",
    ),
    hooks=Hooks(
        ".codex/hooks.json",
        (("PostToolUse", "Bash|apply_patch"), ("SessionStart", "")),
        "Codex runs the hooks once you have trusted the project, and approved them under /hooks.",
    ),
)
HOSTS = (
    CLAUDE,
    CODEX,
    Host(
        "cursor",
        "Cursor",
        rules=Rules(
            (".cursor/rules",),
            ".mdc",
            "globs",
            mode_key="alwaysapply",
            always_if=("true",),
            anywhere="without-slash",
            single_file=".cursorrules",
        ),
        skills=(".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"),
        plans=".cursor",
        session=Session(
            signs=(".cursor", ".cursorrules"),
            choices=(Files((AGENTS_MD, CLAUDE_MD), nested=(AGENTS_MD,)),),
        ),
        mcp=Mcp(
            ".cursor/mcp.json",
            "Cursor lists the server in its MCP settings, where you may have to switch it on.",
            arguments=("-C", "${workspaceFolder}", "mcp"),  # it may start a server in any folder
        ),
        hooks=Hooks(
            ".cursor/hooks.json",
            (
                ("postToolUse", "Read|Write|Shell"),
                ("postToolUseFailure", "Shell"),
                ("sessionStart", ""),
                ("preCompact", ""),
            ),
            is_grouped=False,
            new_file='{\n  "version": 1\n}\n',
        ),
    ),
    Host(
        "copilot",
        "Copilot",
        instructions=(COPILOT_MD,),
        rules=Rules((".github/instructions",), ".instructions.md", "applyto", anywhere="relative"),
        skills=(".github/skills", ".claude/skills", ".agents/skills"),
        session=Session(
            signs=(COPILOT_MD, ".github/instructions"),
            choices=(Files((COPILOT_MD, AGENTS_MD, *_CLAUDE_FILES)),),
            borrows_rules_of=(CLAUDE.name,),
        ),
    ),
    Host(
        "kiro",
        "Kiro",
        rules=Rules(
            (".kiro/steering",),
            ".md",
            "filematchpattern",
            mode_key="inclusion",
            always_if=("", "always"),
            by_path_if=("filematch",),
            anywhere="without-slash",
        ),
    ),
    Host(
        "cline",
        "Cline",
        rules=Rules(
            (".clinerules", ".cline/rules"),
            ".md",
            "paths",
            without_globs="always",
            other_suffixes=(".txt",),
            not_rules=("workflows", "hooks", "skills"),
            single_file=".clinerules",
        ),
    ),
    Host(
        "windsurf",
        "Windsurf",
        rules=Rules(
            (".windsurf/rules", ".devin/rules"),
            ".md",
            "globs",
            mode_key="trigger",
            always_if=("always_on",),
            by_path_if=("glob",),
            anywhere="without-slash",
            single_file=".windsurfrules",
        ),
    ),
    Host("gemini", "Gemini CLI", instructions=("GEMINI.md", ".gemini/GEMINI.md")),
    Host("opencode", "opencode", plans=".opencode"),
)

# The label of each host whose session is measured, by its name.
AGENTS = {host.name: host.label for host in HOSTS if host.session}
