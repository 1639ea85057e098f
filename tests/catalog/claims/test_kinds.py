"""What each kind of claim finds, and what it lets be. One repository holds every case."""

import pytest

from tests.catalog.claims.cases import outdated

TREE = "```\nkiln/\n├── src/\n│   ├── glaze.py   # mixes\n│   ├── steps.py\n│   └── {}\n└── scripts/\n```"
# Each case is a note's text, and the code and the target of each claim in it that fails.
IN_A_LESSON = {
    "Mixing is in `src/pugmill.py`.": "code-gone src/pugmill.py",
    "Mixing is in src/pugmill.py, as ever.": "code-gone src/pugmill.py",
    "Mixing is in `pugmill.py`.": "code-gone pugmill.py",
    "Mixing is in `src\\pugmill.py`.": "code-gone src\\pugmill.py",
    "Mixing is in `src/pugmill.py:3`.": "code-gone src/pugmill.py:3",
    "Mixing is in `salt/throw.py`.": "code-gone salt/throw.py",
    "混合在src/pugmill.py。": "code-gone src/pugmill.py",
    "Mind [it](mdc:src/pugmill.py).": "code-gone mdc:src/pugmill.py",
    "Mind `src/salt/` and `src/wood/**/*.py`.": "code-gone src/salt/, code-gone src/wood/",
    "| File | Job |\n|---|---|\n| `src/wheel.py` | spins |": "code-gone src/wheel.py",
    "```sh\npytest src/pugmill.py\n```": "code-gone src/pugmill.py",
    "```python\n# src/pugmill.py\nopen('src/wheel.py')\n```": "code-gone src/pugmill.py",
    TREE.format("wheel.py"): "code-gone wheel.py",
    TREE.format("salt/\n│       └── throw.py"): "code-gone salt/",
    "```\nsrc/\n  glaze.py\n  wheel.py\n```": "code-gone wheel.py",
    "Mixing is in `src/glaze.py`, `glaze.py` and `src/`.": "",
    "Mixing is in `src/never.py`.": "",
    "Mixing was in `src/pugmill.py`.": "",
    "Name it well, such as `src/pugmill.py`.": "",
    "Do not bring back `src/pugmill.py`.": "",
    "`src/wheel.py` → `src/lathe.py`": "",
    "## Removed\n\n- `src/pugmill.py`": "",
    "These files are gone:\n\n- `src/pugmill.py`": "",
    "The store keeps `state.json`.": "",
    "See https://example.org/src/pugmill.py and `~/src/pugmill.py`.": "",
    "```diff\n- src/pugmill.py\n```": "",
    "| Before | After |\n|---|---|\n| `src/wheel.py` | `src/lathe.py` |": "",
    "## Background jobs\n\n`src/pugmill.py` tidies the deleted pots.": "code-gone src/pugmill.py",
    # Names
    "Call `mix_glaze()`.": "name-gone mix_glaze()",
    "Call `glaze.mix_glaze(recipe, 3)`.": "name-gone glaze.mix_glaze",
    "The **KilnTimer** counts.": "name-gone KilnTimer",
    "Call `anneal`.": "name-gone anneal",
    "Keep to `MAX_CONE`, and to `soak_minutes: 5`.": "name-gone MAX_CONE, name-gone soak_minutes",
    "```sh\nexport KILN_TOKEN=1\nkiln fire --slow-cool\n```": "name-gone KILN_TOKEN, name-gone --slow-cool",
    "Run `pytest tests/test_glaze.py::test_runs_thin`.": "name-gone test_runs_thin",
    "We pad with left-pad, and lint with Biome.": "name-gone left-pad, name-gone Biome",
    "Call `still_here()` or `never_defined()`.": "",
    "We use `useReducer`, SvelteKit, `OPENAI_API_KEY` and `git commit --no-verify`.": "",
    "Mind `local_total` and `fake_bucket()`.": "",
    "Pots anneal slowly.": "",
    "`mix_glaze` is deprecated.": "",
    "Never call `mix_glaze`.": "",
    "```python\nmix_glaze()\n```": "",
    "Never call `mix_glaze` without water.": "name-gone mix_glaze",
    "Do not bypass `mix_glaze`.": "name-gone mix_glaze",
    "Create glazes with `mix_glaze`.": "name-gone mix_glaze",
    "Call `mix_glaze`. The old way was slow.": "name-gone mix_glaze",
    "## Do's and Don'ts\n\n- `mix_glaze`: handles deleted pots": "name-gone mix_glaze",
    "~~Use `mix_glaze`~~ Prefer `still_here` over `mix_glaze`.": "",
    "Run `git push --slow-cool`.": "",
    "Biome after biome has its clay.": "",
    # Commands
    "Don't forget to run `make wedge`.": "dead-command make wedge",
    "Run `npm run polish` in your own app.": "",
    "Run `npm run fire`.": "dead-command npm run fire",
    "Run `pnpm lint` and `npm test`.": "dead-command pnpm lint, dead-command npm test",
    "Run `npm run polish`.": "dead-command npm run polish",
    "```sh\n$ make bisque && make wedge\n```": "dead-command make wedge",
    "Run `bun run typecheck` and `bun run tsc`.": "dead-command bun run typecheck",
    "Run `just soak` and `task wax`.": "dead-command just soak, dead-command task wax",
    "Run `./scripts/fire.sh`.": "dead-command ./scripts/fire.sh",
    "Run `bash scripts/fire.sh 6`.": "dead-command scripts/fire.sh",
    "Run `npm run build`, `npm run dev`, `cd web && npm run dev` and `./scripts/cool.sh`.": "",
    "Run `make glost`, `make tile-red`, `just t`, `just trim no` and `task d`.": "",
    "Run `npm ci`, `pnpm install`, `bun test`, `yarn tsc` and `pnpm vite`.": "",
    "```sh\ncd my-shop\nnpm run open\n```": "",
    "```\nmake sure that it is dry\n```": "",
    "Add a script, and run `npm run polish`.": "",
    # Versions
    "(2) Test it in React. (3) Ship it.": "",
    "We use React 18 and Vite 5.1.0.": "wrong-version React 18, wrong-version Vite 5.1.0",
    "- **React**: ^18.2.0": "wrong-version ^18.2.0",
    "| Tool | Version |\n|---|---|\n| tokio | 0.2 |": "wrong-version 0.2",
    "It needs Node.js >= 18, Python 3.9+ and Go 1.21.": "wrong-version Node.js >= 18, wrong-version Python 3.9+, wrong-version Go 1.21",
    "Get Go version 1.21 or higher.": "wrong-version Go version 1.21",
    "We use Zod 4.": "wrong-version Zod 4",
    "We use React 19, React 18+, zod@3.4, serde 1.0, Click 8.2, Python 3.12 and Node 22+.": "",
    "Hooks came in React 16.8.": "",
    "React 18 introduced batching. Both React 18 and React 19 work.": "",
    "Read the [React 18 docs](https://example.org).": "",
    "We use React\xa018.": "wrong-version 18",
    "Go 2 steps back.": "",
    "Start Vite (~2 min).": "",
    # Lines
    "The step is at `src/steps.py:7`.": "line-moved src/steps.py:7",
    "The steps are at steps.py:6-8.": "line-moved steps.py:6-8",
    "The [step](../../src/steps.py#L20) counts.": "line-moved ../../src/steps.py#L20",
    "The step is at `src/steps.py:900`.": "line-moved src/steps.py:900",
    "The step is at `src/steps.py:2`.": "",
}
IN_AN_INSTRUCTION = {
    "Mixing is in `src/never.py`.": "dead-path src/never.py",
    "Run `./scripts/never.sh`.": "dead-command ./scripts/never.sh",
    "Mind [it](mdc:src/never.py).": "dead-path mdc:src/never.py",
    TREE.format("never/"): "dead-path never/",
    "```\nshop/\n├── till.py\n├── shelf.py\n└── src/\n```": "",
    "- `never.py` mixes.": "dead-path never.py",
    "Do not edit `src/glaze.py`, but edit `src/never.py`.": "dead-path src/never.py",
    "Run `python -m http.server`, or `bin/rails test src/glaze.py:900`.": "",
    "```sh\npython scripts/debug-[purpose].py\n```": "",
    "Put it in `src/FooService.py` or `src/my_glaze.py`.": "",
    "Create `src/never.py`.": "",
    "There is no `src/never.py`.": "",
    "Logs go to `logs/kiln.log`, and builds to `dist/kiln.js`.": "",
    "We use `next/image`, `acme/kiln` and `ci.yml`.": "",
}
IN_A_DOCUMENT = {
    "Run `npm run fire`, and mind `src/pugmill.py`.": "dead-command npm run fire, code-gone src/pugmill.py",
    "Run `npm run polish`.": "dead-command npm run polish",
    "It needs Zod 4, and `src/never.py`.": "",  # it may be about the reader's project
}
CASES = {
    f"{folder}/case-{number}.{ending}": case
    for folder, ending, cases in (
        (".atl/wiki", "md", IN_A_LESSON),
        (".cursor/rules", "mdc", IN_AN_INSTRUCTION),
        ("guide", "md", IN_A_DOCUMENT),
    )
    for number, case in enumerate(cases.items())
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_case(repo, line_end):
    notes = {
        path: f"# Case\n\n{text}\n".replace("\n", line_end).encode()
        for path, (text, _) in CASES.items()
    }
    stale = {entry.source: entry.stale for entry in outdated(repo, notes).entries().values()}
    wrong = [
        f"{text!r} gave {found!r}"
        for path, (text, expected) in CASES.items()
        if (found := ", ".join(f"{one['code']} {one['target']}" for one in stale[path])) != expected
    ]
    assert not wrong, "\n".join(wrong)
