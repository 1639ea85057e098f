"""Telling whether code defines a name, or only uses one of another tool's.

The guess goes by the shape of a line, and is the same for every language.
"""

from __future__ import annotations

import re

from learnsite.catalog.claims.code.past import word_pattern
from learnsite.catalog.claims.code.paths import is_data

_REACH = 200  # characters before and after a name
_NAME = "\0"  # stands for the name in the patterns below
_TESTS = re.compile(
    r"(^|/)(tests?|__tests__|e2e|spec|examples?|samples?|docs?)/|(^|/)test_|[._-](test|spec)\.",
    re.IGNORECASE,
)
_SETTINGS = re.compile(
    r"\.(toml|ya?ml|ini|cfg)$|(config|settings|schema|defaults)[^/]*\.json$", re.I
)
_COMMENT_OR_IMPORT = re.compile(
    r"\s*(//|#(?!\s*define|\[)|/?\*|<!--|-- |(import|from|use|using)\s)"
)
_KEYWORDS = (
    "def|defp|fn|fun|func|function|sub|class|struct|enum|interface|type|trait|protocol|record"
    "|module|const|let|var|val|define|TABLE|COLUMN|EXISTS"
)
_MODIFIERS = r"(?:(?!return|await|new|throw|else|if)[\w<>\[\],.?*&]+ +)"  # or a type
_DEFINITION = re.compile(
    "|".join(
        (
            rf"\b({_KEYWORDS})\*? +(\([^()]*\) *|self\.|mut )?[\"`]?{_NAME}",
            rf"^\s*(public|private|protected|internal|static) +{_MODIFIERS}*{_NAME}",
            rf"^\s*{_MODIFIERS}+[*&]?{_NAME}(<.*>)?\(.*[{{}}(,]\s*$",  # a function with its type
            rf"^\s*{_NAME}\((?!.*=>).*\{{\s*$",  # a method
            rf"^(export |\s*self\.|\s*this\.)?{_NAME}\s*=(?!=)",  # but not a local variable
            rf"^\t{_NAME} +(= |[\w.*\[\]]+( +[`=].*)?\s*$)",  # a field or a constant of Go
        )
    )
)
_KEY_OR_FIELD = re.compile(rf"^\s*(- |readonly )?[\"']?{_NAME}[\"']?[?!]?\s*:(?!:)")
_QUOTED = re.compile(rf"([\"']){_NAME}\1")
_VARIABLE = re.compile(rf"([\"'$]|\$\{{|\benv[.:]){_NAME}(?!\()|{_NAME} *[:?]?=(?!=)")
_OPTION = re.compile(
    rf"(argument|option|flags?(\(\))?\.\w+|Arg::new|long)\s*[(=][^()]*[\"'` ](--)?{_NAME}"
    rf"|(\bcase|==|includes\()\s*[\"']--{_NAME}"
    rf"|^\s*(-\w *\| *)?--{_NAME}[=*]*\)",  # a case of a shell script
    re.IGNORECASE | re.MULTILINE,
)
_CONSTANT = re.compile(r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+")
_KEY = re.compile(r"[a-z][a-z0-9]*[_A-Z]\w+")  # in snake case or camel case
# A vendor's library reads such a variable by itself, so the code need not name it.
_OF_A_VENDOR = re.compile(
    r"(ANTHROPIC|AWS|AZURE|CARGO|CLAUDE|DOCKER|GEMINI|GH|GIT|GITHUB|GOOGLE|GROQ|HF|MISTRAL|NODE|NPM"
    r"|OPENAI|OPENROUTER|OTEL|PIP|RUST|UV|XAI|XDG)_"
)


def is_test(path: str) -> bool:
    """Return whether a file is a test or an example. Those invent many names."""
    return bool(_TESTS.search(path))


def may_define(path: str, name: str) -> bool:
    """Return whether a file is of a kind that can make a name the repository's own.

    A template such as `.env.example` also sets the variables of other tools, and so does CI.
    """
    if path.startswith(".github/") and is_data(path):
        return False
    if is_test(path) and not is_of_a_test(name):
        return False
    return not is_data(path) or bool(_SETTINGS.search(path) and not _CONSTANT.fullmatch(name))


def is_of_a_test(name: str) -> bool:
    return "test" in name.lower()


def defines(name: str, as_key: bool, text: str) -> bool:
    """Return whether a file's text defines a name. With `as_key`, a key of some data counts too."""
    for match in word_pattern(name.removeprefix("--")).finditer(text):
        before = text[max(0, match.start() - _REACH) : match.start()]
        after = text[match.end() : match.end() + _REACH].partition("\n")[0]
        if not after.startswith("-") and _is_definition(name, before + _NAME + after, as_key):
            return True
    return False


def _is_definition(name: str, context: str, as_key: bool) -> bool:
    """Return whether the last line of a context defines the name that `_NAME` stands for."""
    line = context.rpartition("\n")[2]
    if _COMMENT_OR_IMPORT.match(line):
        return False
    if name.startswith("--"):
        return bool(_OPTION.search(context))
    if _CONSTANT.fullmatch(name):  # to read a variable of the environment is to define it
        is_own = _DEFINITION.search(line) or _KEY_OR_FIELD.search(line) or _VARIABLE.search(line)
        return bool(is_own) and not _OF_A_VENDOR.match(name)
    # A key or a tool's name may stand anywhere as a string, but so may any ordinary word.
    is_key = _KEY_OR_FIELD.search(line) or (_KEY.fullmatch(name) and _QUOTED.search(line))
    return bool(_DEFINITION.search(line) or (as_key and is_key))
