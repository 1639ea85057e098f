"""Finding and masking credentials, recognized by their format or by the words before them.

No general scanner is used, since those are slow, flag examples and match only part of a token.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from learnsite.cache import stored
from learnsite.text.secrets import assignments, private_keys
from learnsite.text.secrets.randomness import is_random
from learnsite.text.strings import Replacement, spliced

MASK = "REDACTED"  # one plain word is safe in Markdown, YAML, JSON and URLs alike

# These patterns use two shorthands, which `_expanded` translates:
# - `_` and `-` also match after a backslash, which Markdown formatters add.
# - `T` before a quantifier matches a letter, a digit, `_` or `-`.
_TOKENS = {
    "an AWS access key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}",
    "an AWS session token": r"(?:IQoJb3JpZ2lu|F[wQ]oGZXIvYXdz|AQoDYXdz)[A-Za-z0-9+/]{40,}=*",
    "a Google key": r"AIzaT{30,}|ya29\.T{20,}(?:\.T+)*|GOCSPX-T{20,}",
    "a DigitalOcean token": r"do[opr]_v1_T{40,}",
    "a GitHub token": r"gh[pousr]_T{20,}(?:\.T{8,})*|github_pat_T{22,}",
    "a GitLab token": (
        r"gl(?:pat|dt|rt|rtr|ptt|cbt|oas|soat|ft|ffct|imt|wt|agent)-T{20,}(?:\.T+)*"
    ),
    "a package registry token": r"npm_[A-Za-z0-9]{36,}|pypi-AgT{40,}|dckr_[po]at_T{20,}",
    "an Atlassian token": r"AT(?:ATT|BB|CTT)T{28,}(?:=T*)?",
    "a Slack token": (
        r"xox[abceoprs](?:\.xox[bp])?-T{10,}|xoxd-[A-Za-z0-9%+/=]{20,}|xapp-\d-T{10,}"
    ),
    "a Discord token": r"[MNO][A-Za-z0-9]{23,27}\.T{6}\.T{27,}",
    "a model API key": (
        r"sk-(?:ant|proj|or|svcacct|admin)-T{20,}|sk-[A-Za-z0-9]{32,}"
        r"|(?:hf|gsk|r8)_[A-Za-z0-9]{30,}|(?:xai|pplx)-[A-Za-z0-9]{40,}"
    ),
    "a Stripe key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9+/=]{24,}",
    "a SendGrid key": r"SG\.T{20,}\.T{30,}",
    "a JWT": r"eyJT{8,}\.eyT{8,}\.T{8,}",
}

# Each row is (hint, pattern). For speed, the pattern runs only if the text contains the hint.
# If the pattern has a group `value` or `random`, only that group is masked.
# A group `random` counts only if it looks random.
_OTHER_FORMATS = {
    "a password in a URL": (
        "://",
        r"://(?P<user>\$\{[^\s}]*\}|(?!\$\{)[^\s/:]{0,100})"
        r":(?P<value>[^\s\"'`]{1,200}?)"
        r"@(?![^\s/@]*@)(?=[\w\[$<{])",  # the last `@` before the host
    ),
    "a token in a URL": ("://", r"://(?P<random>[\w.~%+-]{16,200})(?::|:x-oauth-basic)?@"),
    "a password in a query": ("assword=", r"[?&](?P<user>)(?i:password)=(?P<value>[^\s&;\"'`)>]+)"),
    "an AWS secret key": (
        "ecret",
        r"(?i:secret[\\_ -]*(?:access[\\_ -]*)?key)(?: \[[*\w]*\])?[\s\"'`*:=|]{1,12}"
        r"(?P<value>[A-Za-z0-9+/]{40})(?![\w+/])",
    ),
    "an AWS secret key beside its id": (
        "IA",
        r"(?:AKIA|ASIA)[A-Z0-9]{16}[\s\"'`,;:|]{1,8}(?P<value>[A-Za-z0-9+/]{40})(?![\w+/])",
    ),
    "a session token": (
        "oken",
        r"(?i:(?:session|security)[\\_ -]*token)(?: \[[*\w=]*\])?[\s\"'`*:=|]{1,12}"
        r"(?P<value>[A-Za-z0-9+/%]{60,}=*)",
    ),
    "an Azure key": ("Key=", r"(?:AccountKey|SharedAccessKey)=(?P<value>[A-Za-z0-9+/]{40,}=*)"),
    "a chat webhook": (
        "hooks",
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks)"
        r"/(?P<value>[\w/-]{20,})",
    ),
    "a Telegram token": (":AA", r"(?<!\d)\d{8,10}:AA[\w-]{30,}"),
}


def _expanded(pattern: str) -> str:
    """Return one of `_TOKENS` as a plain regular expression."""
    class_or_separator = r"\[[^\]]*\]|([_-])"
    escaped = re.sub(
        class_or_separator, lambda part: rf"\\?{part[1]}" if part[1] else part[0], pattern
    )
    return re.sub(r"T(?=[{+*])", lambda _: r"(?:[A-Za-z0-9]|\\?[_-])", escaped)


_TOKEN_START = (
    r"(?<![A-Za-z0-9])"
    r"|(?<=\\[nrt])"  # after an escape in a string
    r"|(?<=%[0-9A-F]{2})"  # after a percent escape in a URL
    r"|(?<=[\d\[;][mK])"  # after a colour code
)
# Most other services start their tokens with a short name of their own, as in `shpat_` or `hvs.`.
_PREFIXED = re.compile(
    r"(?<![\w./\\@#%-])(?P<prefix>[a-z][a-z0-9]{1,7})(?:\\?_[a-z]{2,6})?"
    r"(?:\\?_(?=[\w-]{30})|\.(?=[\w-]{24}))"
    r"(?P<random>(?:[A-Za-z0-9]|\\?[_-])++)(?!\.\w|[(/])"
)
# Public keys, hashes and API record ids have the same format, but are not secret.
_NON_SECRET_PREFIX = re.compile(
    r"pk|pub|phc|sha\d*|md5|hash|commit|id|msg|req|resp|rs|fc|call|run|job|task|file|user|org|evt"
    r"|event|trace|span|session|thread|order|txn?|doc|item|node|conv|batch|test|tmp|cache|build"
)
_TOKEN_NAMES = tuple(_TOKENS)
_TOKEN_GROUPS = "|".join(f"({_expanded(pattern)})" for pattern in _TOKENS.values())
_ANY_TOKEN = re.compile(f"(?:{_TOKEN_START})(?:{_TOKEN_GROUPS})")
_TOKEN_ANYWHERE = re.compile("|".join(map(_expanded, _TOKENS.values())))
_SHORTEST_TOKEN = 15
_LONGEST_NAME = 60
_TOKEN_PUNCTUATION = rb"_-\.+/=%"
_TOKEN_BYTES_ONLY = bytes(
    code if chr(code).isalnum() or code in _TOKEN_PUNCTUATION else ord(" ") for code in range(256)
)
_PATTERNS = {name: (hint, re.compile(pattern)) for name, (hint, pattern) in _OTHER_FORMATS.items()}
_PLACEHOLDER = re.compile(
    r"EXAMPLE|[Ee]xample|x{5}|X{5}|0{12}"
    r"|(?<![a-z])your[-_a-z]|(?<![A-Z])YOUR[-_A-Z]"
    r"|(?i:placeholder|redacted|changeme)"
    r"|cGFzc[3w]|Bhc3[NM]|wYXNz|^QWxhZGRpb"  # `pass` in base64, and the Basic auth RFC's sample
    r"|\.SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c$"  # the signature of the sample at jwt.io
)
# A real private key is long enough to match `_PLACEHOLDER` by chance.
_PLACEHOLDER_LENGTH_LIMIT = 400
_NOT_A_PASSWORD = re.compile(
    r"<.*|\{[{%].*|[{\[][\w.$:-]*[}\]]|\([A-Za-z_-]*\)"  # a placeholder in a template
    r"|\$[{(].*|\$[A-Z_]+|\$[a-z_]+|%(s|\w+%|\(.*)"  # a variable
    r"|[*.…]+|[A-Z]+(_[A-Z]+)+|\d{1,5}|x+"  # a mask, a constant's name, or a port
    r"|(?i:(my|your|the|db|dev|test|user)?[-_]?"  # a word that samples use
    r"(pass(word|wd)?|pwd?|secret|token|key|guest|admin|root|postgres|dev|test))"
)
_LIKE_A_WORD = re.compile(r".{1,5}|[A-Z]?[a-z]+([-_ ][a-z]+)*|[A-Z]+")
_PORT_AND_PATH = re.compile(r"\d{1,5}[/?#]")
_COUNTS_UP = re.compile(r"123456789\W?abcdef|1234567890abcdef|abcdefghij|abc123xyz", re.IGNORECASE)
# As in `random_32_char_string`, or a key that is cut short with dots.
_DESCRIBES_ITSELF = re.compile(r"\d+[-_](char|byte)(acter)?s?(?![a-z])|\.\.\.|…", re.IGNORECASE)
_SAMPLE_ACCOUNT = re.compile(r"@example\.(com|org|net)\W+password\W+$")
_MIN_STORED_LENGTH = 200  # a shorter text is quicker to search than to look up
_WEB_SCHEMES = ("http", "https", "ws", "wss")


@dataclass(frozen=True, slots=True)
class Secret:
    start: int
    end: int
    name: str


def is_sample(text: str, secret: Secret) -> bool:
    """Return whether a secret is plainly made up, or belongs to an invented account."""
    value = text[secret.start : secret.end]
    if len(value) > _PLACEHOLDER_LENGTH_LIMIT:
        return False
    before = text[max(0, secret.start - _LONGEST_NAME) : secret.start]
    is_made_up = _COUNTS_UP.search(value) or _DESCRIBES_ITSELF.search(value)
    return bool(is_made_up or _SAMPLE_ACCOUNT.search(before))


def _candidates(text: str) -> Iterator[tuple[Secret, str]]:
    """Yield each possible secret, with the surrounding text that `allow_secrets` may match."""
    yield from _tokens(text)
    yield from _other_formats(text)
    for start, end in private_keys.find(text):
        yield Secret(start, end, "a private key"), text[start:end]
    for match in assignments.find(text):
        if not _NOT_A_PASSWORD.fullmatch(match["value"]):
            yield Secret(*match.span("value"), "a password or a token"), _with_name(match)


def _with_name(match: re.Match[str]) -> str:
    """Return the matched `name=value`, extended back to the start of the name's word."""
    before = match.string[max(0, match.start() - _LONGEST_NAME) : match.start()]
    start = match.start() - len(re.split(r"\s", before)[-1])
    return match.string[start : match.end("value")]


def _tokens(text: str) -> Iterator[tuple[Secret, str]]:
    # For speed, search the few long words first, and the whole text only if one of them matches.
    words = text.encode("ascii", "replace").translate(_TOKEN_BYTES_ONLY).split()
    long_words = b" ".join({word for word in words if len(word) >= _SHORTEST_TOKEN}).decode()
    for match in _ANY_TOKEN.finditer(text) if _TOKEN_ANYWHERE.search(long_words) else ():
        group = match.lastindex or 1
        yield Secret(*match.span(), _TOKEN_NAMES[group - 1]), match[0]
    for match in _PREFIXED.finditer(text) if _PREFIXED.search(long_words) else ():
        if is_random(match["random"]) and not _NON_SECRET_PREFIX.fullmatch(match["prefix"]):
            yield Secret(*match.span(), "a service's token"), match[0]


def _other_formats(text: str) -> Iterator[tuple[Secret, str]]:
    for name, (hint, pattern) in _PATTERNS.items():
        if hint not in text and hint.upper() not in text:
            continue
        for match in pattern.finditer(text):
            if "user" in pattern.groupindex and not _is_password(match):
                continue
            if "random" in pattern.groupindex and not is_random(match["random"]):
                continue
            yield Secret(*match.span(match.lastgroup or 0), name), match[0]


def _is_password(match: re.Match[str]) -> bool:
    user = match["user"]
    value = match["value"]
    if user == value or _NOT_A_PASSWORD.fullmatch(value):
        return False
    if not _PORT_AND_PATH.match(value):
        return True
    # It may be a port and a path, as in `http://host:8080/users/a@b`.
    is_host = "." in user or user in ("localhost", "") or user.startswith("$")
    scheme = match.string[max(0, match.start() - len("https")) : match.start()]
    is_web = scheme.lower().endswith(_WEB_SCHEMES)
    return not (is_host or value.endswith("/") or (is_web and value.islower()))


def _recognised(text: str, allowed: Sequence[re.Pattern[str]]) -> Iterator[Secret]:
    for secret, around in _candidates(text):
        value = text[secret.start : secret.end]
        if len(value) < _PLACEHOLDER_LENGTH_LIMIT and _PLACEHOLDER.search(value):
            continue
        if not any(pattern.search(value) or pattern.search(around) for pattern in allowed):
            yield secret


def _repeats(text: str, secrets: Sequence[Secret]) -> Iterator[Secret]:
    """Yield every occurrence of these secrets' values, even without a telltale name or context."""
    names = {text[secret.start : secret.end]: secret.name for secret in secrets}
    for value, name in names.items():
        # Tokens are already found everywhere. An ordinary word may recur with its usual meaning.
        if name in _TOKENS or _LIKE_A_WORD.fullmatch(value):
            continue
        start = text.find(value)
        while start >= 0:
            yield Secret(start, start + len(value), name)
            start = text.find(value, start + len(value))


def find(text: str, allowed: Sequence[re.Pattern[str]] = ()) -> list[Secret]:
    """Return the secrets in order, merging any that overlap. Obvious placeholders are skipped."""
    return (_find if len(text) < _MIN_STORED_LENGTH else _stored_find)(text, allowed)


def _find(text: str, allowed: Sequence[re.Pattern[str]]) -> list[Secret]:
    recognised = list(_recognised(text, allowed))
    everywhere = [*recognised, *_repeats(text, recognised)]
    found: list[Secret] = []
    for secret in sorted(everywhere, key=lambda secret: (secret.start, -secret.end)):
        if found and secret.start < found[-1].end:
            last = found[-1]
            found[-1] = Secret(last.start, max(secret.end, last.end), last.name)
        else:
            found.append(secret)
    return found


@stored
def _stored_find(text: str, allowed: Sequence[re.Pattern[str]]) -> list[Secret]:
    return _find(text, allowed)


def masked(text: str, secrets: Sequence[Secret]) -> str:
    """Return the text with each secret replaced by MASK. Line numbers are preserved."""
    masks = []
    for secret in secrets:
        line_breaks = "\n" * text.count("\n", secret.start, secret.end)
        masks.append(Replacement(secret.start, secret.end, MASK + line_breaks))
    return spliced(text, masks)


def redact(text: str, allowed: Sequence[re.Pattern[str]] = ()) -> str:
    return masked(text, find(text, allowed))
