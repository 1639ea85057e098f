"""Finding credentials that have no fixed format, by the words before them (`PASSWORD=...`)."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.text.secrets.randomness import is_random
from learnsite.text.strings import lines_with

# For speed, each group of patterns is tried only on the lines that contain one of its hints.
_SETTING_HINTS = ("passw", "passp", "_pass", "pwd", "secret", "_token", "_key")
_NAME_HINTS = ("pass", "pwd", "secret", "token", "key", "auth", "credential", "sig=", "signature=")
_REQUEST_HINTS = ("bearer ", "authorization", "cookie", " -p", " -a ", " -b ", " -u ", " --user ")

_VARIABLE = (
    r"(?<![\w${-])(?P<name>(?:[A-Z][A-Z0-9\\_]*?)?"
    r"(?:PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD|SECRET|SECRET\\?_KEY|_TOKEN|API\\?_KEY))"
)
_QUOTED = r"""(?P<quote>["'])(?P<value>[^\n]{1,200}?)(?P=quote)"""
# After these names, any value is a credential, even a plain word.
_SETTINGS = (
    # An environment variable, in a shell, a .env file or YAML.
    re.compile(rf"""{_VARIABLE}["']?(?:=| = |: +){_QUOTED}"""),
    re.compile(rf"""{_VARIABLE}(?:=|: +)(?P<value>[^\s"'`]{{1,200}}?)(?=[.,;)]?(?:[\s"'`]|$))"""),
    # A connection string, with another of its settings before or after the password.
    re.compile(rf"""; ?(?P<name>(?i:password|pwd)) ?= ?{_QUOTED}"""),
    re.compile(r"""; ?(?P<name>(?i:password|pwd)) ?= ?(?P<value>[^\s;"'`]{1,200})"""),
    re.compile(r"""\b(?P<name>(?i:password|pwd))=(?P<value>[^\s;"'`]{1,200})(?=; ?[\w ]{2,30}=)"""),
)

# A run of token characters that is not followed by an ellipsis or by a call's parenthesis.
_VALUE = r"(?P<value>(?![$@])(?:[\w!#$%+~/@^-]|\.(?=\w)){8,500}+={0,2})(?![(\w…]|\.\.)"
_MARKUP = r"""[*`"'\]]*+"""
# After these words, a value is a credential if it looks random.
_NAMED = re.compile(
    r"(?=[PSTKACpstkac])"  # a fast check of the first letter
    r"(?P<name>(?i:pass(?:word|wd|phrase)?|pwd|secret|token|key|auth|credentials?|sig(?:nature)?))"
    rf"(?:\\?_(?:BASE|base|VALUE|value))?{_MARKUP}"
    r"(?P<link> ?(?::?=>?|[:|>])| (?:for [\w .@-]{1,40}? )?(?:is|was)(?: now)?:?(?= )|(?= ))"
    rf"[*`\"' \t]{{0,30}}+(?={_VALUE})"
)
# For a long value with mixed case and digits, a keyword shortly before it is enough.
_NEAR_A_NAME = re.compile(
    r"(?i:passw(?:or)?d|secret|token|credential|(?:api|access|private)[-_ \\]*key"
    r"|_pat|_pw|identified by)"
    r"(?![a-rt-z])[\s\S]{0,40}?[\s\"'`=]"
    r"(?!eyJ)"  # the header of a JSON web token is no secret; a whole token has its own rule
    r"(?=\w*\d)(?=\w*[a-z])(?=\w*[A-Z])(?P<value>[A-Za-z0-9]{20,200})(?![\w(/+-]|\.[\w.])"
)
# A password with mixed case and digits, which may also contain punctuation.
_COMPLEX_PASSWORD = re.compile(
    r"""(?i:password)[*`"']* ?[:=] *[*`"']*(?=\S*\d)(?=\S*[a-z])(?=\S*[A-Z])"""
    r"""(?P<value>[^\s"'`]{10,100}+)"""
)
_IN_A_REQUEST = re.compile(
    r"(?:\bBearer|(?i:authorization)[\"'`*]*[:=,][ \"'`*]*\w{3,12}(?= )"  # with any scheme
    r"|(?:\bcurl|\bhttp) [^\n]{0,200}?(?:-u|--user|-a) [\"']?[\w.@-]+(?=:)"
    r"|(?:sql\w*|maria\w*|mongo\w*|redis-cli|sshpass|login)(?: [^\n]{0,200}?)? -[paP])"
    rf"[ :]?[\"'`]?{_VALUE}"
)
_COOKIES = re.compile(r"""(?:(?i:cookies?)| -b)[\s*`"':=]+(?:[\w.-]+=[^\s;]*;? ?)+""")
_COOKIE = re.compile(rf"={_VALUE}")

_WORD_BEFORE = re.compile(r"(?P<word>[A-Z]?[a-z0-9]*|[A-Z0-9]+)(?P<joint>\\?[-_ .?&]?)$")
_LONGEST_WORD = 20
# With one of these words before it, a key or a token is no secret.
_NON_SECRET_QUALIFIER = re.compile(
    r"public|pub|publishable|site|cache|idempotency|primary|foreign|partition|sort|row|object|file"
    r"|project|dedup\w*|host|page|next|continuation|key|by|com",
    re.IGNORECASE,
)
# In prose, a key is a credential only after one of these words.
_KINDS_OF_KEY = re.compile(
    r"api|access|secret|private|signing|encryption|master|licen[cs]e|auth|app|admin|service",
    re.IGNORECASE,
)
# A typical human-chosen password: letters and digits, with a capital or a symbol.
_CHOSEN_PASSWORD = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z!#$%@])(?![A-Za-z]+\d\d?[A-Z])[^./]+")
_ALGORITHM_NAME = re.compile(r"(argon|base|sha|utf|aes|pbkdf|rsa|md|oauth)-?\d.*", re.IGNORECASE)
_COMMIT = re.compile(r"[0-9a-f]{40}")
_CRYPTO_ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}")  # such coins are also called tokens
_MEDIA_QUERY = "alt=media"  # in an image URL, whose token gives access only to that image
_SHORT_HASH = re.compile(r"[0-9a-f]{7,12}")

# A call, an attribute or a path.
_CODE = re.compile(r"[\w.]+[(\[].*|[A-Za-z_]+(\.[A-Za-z_]\w*)+|[/~.]\S*/.*")
_FILE_OR_NAME = re.compile(
    r".*\.[a-z]{1,4}|[\w.~-]*(/[a-z._-]+){2,}.*|[a-z._-]{4,}/.*"  # a file
    r"|[a-z]+\.\w{1,12}|.*\$[A-Z_]{3}.*"  # an attribute, or a text with a variable
)
# A placeholder for the real value, such as `${VAR}` or `<key>`.
_TEMPLATE_PLACEHOLDER = re.compile(r"\$\{|\{\{|\$\(|<[\w-]+>|\.\.|…|\*\*\*|[-_]xxx+$")
_PLAIN_WORDS = re.compile(r"[A-Z]?[a-z]+([-_ ][a-z]+)*|[A-Z]+([-_ ][A-Z]+)*")
_PLACEHOLDER_WORD = re.compile(
    r"pass|pwd|secret|token|key|change|replace|dummy|fake|sample|test|here|random"
    r"|local|dev|admin|root|guest|default|postgres|mysql|mariadb|mongo|redis",
    re.IGNORECASE,
)
# One word with up to three digits, then any trailing text of the command or sentence.
_ONE_WORD = re.compile(r"(?P<word>[A-Za-z]\w{3,}?)\d{0,3}(?:[,;)*\\|].*|&&.*)?")
_SAMPLE = re.compile(
    r"(actual|real|my|your|some|secure|strong)[-_]?(password|secret)\d{0,3}", re.IGNORECASE
)
# The words for key, password and token in Chinese, Japanese, Korean and Russian.
_TRANSLATED_KEYWORD = re.compile(
    r"密钥|密码|令牌|金鑰|キー|パスワード|トークン|비밀번호|토큰|ключ|пароль|токен"
)
_HYPHENATED_SENTENCE = re.compile(r"([a-z0-9]{1,12}-){5,}[a-z]+\W?")
_MIN_VALUE_LENGTH = 6
_LOOKAHEAD = 250  # characters past the end of a name's line


def find(text: str) -> Iterator[re.Match[str]]:
    """Yield a match for each credential, held in the group `value`. Skip code and samples."""
    for start, end in lines_with(text, _SETTING_HINTS):
        for pattern in _SETTINGS:
            yield from filter(_is_real_value, pattern.finditer(text, start, end))
    for start, end in lines_with(text, _NAME_HINTS):
        yield from filter(_is_named_credential, _NAMED.finditer(text, start, end))
        yield from filter(_is_scrambled, _COMPLEX_PASSWORD.finditer(text, start, end))
    for start, end in lines_with(text, (*_NAME_HINTS, "_pat", "_pw", "identified by")):
        near = _NEAR_A_NAME.finditer(text, start, end + _LOOKAHEAD)
        yield from (match for match in near if is_random(match["value"]))
    for start, end in lines_with(text, _REQUEST_HINTS):
        in_requests = list(_IN_A_REQUEST.finditer(text, start, end))
        for cookies in _COOKIES.finditer(text, start, end):
            in_requests += _COOKIE.finditer(text, *cookies.span())
        yield from (
            match for match in in_requests if _looks_like_credential(match["value"], chosen=True)
        )


def _is_real_value(match: re.Match[str]) -> bool:
    """Return whether a setting's value is a real credential, not code, a sample or prose."""
    value = match["value"]
    if len(value) < _MIN_VALUE_LENGTH:
        return False
    if _CODE.fullmatch(value) or _TEMPLATE_PLACEHOLDER.search(value) or _SAMPLE.fullmatch(value):
        return False
    if _TRANSLATED_KEYWORD.search(value) or _is_a_default(value, match["name"]):
        return False
    if _PLAIN_WORDS.fullmatch(value):
        if "=" not in match[0]:  # after a colon, they are as likely to describe the setting
            return False
        return not (" " in value or value.isupper() or _PLACEHOLDER_WORD.search(value))
    return not (_HYPHENATED_SENTENCE.fullmatch(value) and _PLACEHOLDER_WORD.search(value))


def _is_scrambled(match: re.Match[str]) -> bool:
    """Return whether a value lacks the letter runs, `${` and `..` of code and templates."""
    return not re.search(r"[a-z]{3}|[A-Z]{4}|\$\{|\.\.", match["value"])


def _is_a_default(value: str, name: str) -> bool:
    """Return whether a value just names its service or role, as in `DB_PASSWORD=postgres`."""
    found = _ONE_WORD.fullmatch(value)
    word = found["word"].lower() if found else ""
    return bool(word) and (word in name.lower() or bool(_PLACEHOLDER_WORD.fullmatch(word)))


def _is_named_credential(match: re.Match[str]) -> bool:
    """Return whether a match of `_NAMED` is a credential, given the word before its keyword."""
    name, link, value = match["name"].lower(), match["link"].strip(), match["value"]
    if not _looks_like_credential(
        value, chosen=name.startswith(("passw", "passp", "pwd", "secret"))
    ):
        return False
    lead = match.string[max(0, match.start() - _LONGEST_WORD) : match.start()].rpartition("\n")[2]
    before = _WORD_BEFORE.search(lead)
    word, joint = before.groups() if before else ("", "")
    is_in_prose = joint == " " or not (word or joint)
    if _NON_SECRET_QUALIFIER.fullmatch(word) and joint not in ("?", "&"):
        return False
    if name == "key" and is_in_prose and not _KINDS_OF_KEY.fullmatch(word):
        return False
    if name == "token" and (_CRYPTO_ADDRESS.fullmatch(value) or _MEDIA_QUERY in lead):
        return False
    if name.startswith("sig"):
        return link == "="
    return bool(link) or not (is_in_prose and _COMMIT.fullmatch(value))


def _looks_like_credential(value: str, *, chosen: bool) -> bool:
    """Return whether a value looks random or, with `chosen`, like a person's own password."""
    if value.isalpha() and value[1:].islower():  # probably just the sentence's next word
        return len(value) > _LONGEST_WORD and is_random(value)
    if _SHORT_HASH.fullmatch(value) or _FILE_OR_NAME.fullmatch(value) or _SAMPLE.fullmatch(value):
        return False
    is_a_word = _PLACEHOLDER_WORD.search(value) or _ALGORITHM_NAME.fullmatch(value)
    return is_random(value) or (
        chosen and not is_a_word and bool(_CHOSEN_PASSWORD.fullmatch(value))
    )
