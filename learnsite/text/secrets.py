"""Credentials of known shapes. General scanners are slow, fire on examples and match tokens only in part."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from learnsite.text import assignments, private_keys

MASK = "REDACTED"  # one plain word is safe in Markdown, YAML, JSON and URLs alike

# In these, `_` and `-` may also stand behind the backslash that Markdown formatters add, and `T` is a token's tail.
_TOKENS = {
    "an AWS access key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}",
    "an AWS session token": r"(?:IQoJb3JpZ2lu|F[wQ]oGZXIvYXdz|AQoDYXdz)[A-Za-z0-9+/]{40,}=*",
    "a Google key": r"AIzaT{30,}|ya29\.T{20,}(?:\.T+)*|GOCSPX-T{20,}",
    "a DigitalOcean token": r"do[opr]_v1_T{40,}",
    "a GitHub token": r"gh[pousr]_T{20,}(?:\.T{8,})*|github_pat_T{22,}",
    "a GitLab token": r"gl(?:pat|dt|rt|rtr|ptt|cbt|oas|soat|ft|ffct|imt|wt|agent)-T{20,}(?:\.T+)*",
    "a package registry token": r"npm_[A-Za-z0-9]{36,}|pypi-AgT{40,}|dckr_[po]at_T{20,}",
    "an Atlassian token": r"AT(?:ATT|BB|CTT)T{28,}(?:=T*)?",
    "a Slack token": r"xox[abceoprs](?:\.xox[bp])?-T{10,}|xoxd-[A-Za-z0-9%+/=]{20,}|xapp-\d-T{10,}",
    "a Discord token": r"[MNO][A-Za-z0-9]{23,27}\.T{6}\.T{27,}",
    "a model API key": r"sk-(?:ant|proj|or|svcacct|admin)-T{20,}|sk-[A-Za-z0-9]{32,}|(?:hf|gsk|r8)_[A-Za-z0-9]{30,}"
    r"|(?:xai|pplx)-[A-Za-z0-9]{40,}",
    "a Stripe key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9+/=]{24,}",
    "a SendGrid key": r"SG\.T{20,}\.T{30,}",
    "a JWT": r"eyJT{8,}\.eyT{8,}\.T{8,}",
}

# The cheap test that comes first, then the pattern. Its group `value`, if it has one, is what gets masked.
_OTHERS = {
    "a password in a URL": (
        "://",
        r"://(?P<user>\$\{[^\s}]*\}|(?!\$\{)[^\s/:]{0,100}):(?P<value>[^\s\"'`]{1,200}?)@(?![^\s/@]*@)(?=[\w\[$<{])",
    ),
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
        r"(?i:(?:session|security)[\\_ -]*token)(?: \[[*\w=]*\])?[\s\"'`*:=|]{1,12}(?P<value>[A-Za-z0-9+/%]{60,}=*)",
    ),
    "an Azure key": ("Key=", r"(?:AccountKey|SharedAccessKey)=(?P<value>[A-Za-z0-9+/]{40,}=*)"),
    "a chat webhook": (
        "hooks",
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks)/(?P<value>[\w/-]{20,})",
    ),
    "a Telegram token": (":AA", r"(?<!\d)\d{8,10}:AA[\w-]{30,}"),
}


def _token(pattern: str) -> str:
    escaped = re.sub(
        r"\[[^\]]*\]|([_-])", lambda part: rf"\\?{part[1]}" if part[1] else part[0], pattern
    )
    return re.sub(r"T(?=[{+*])", lambda _: r"(?:[A-Za-z0-9]|\\?[_-])", escaped)


_ANY_TOKEN = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=[\d\[;][mK]))(?:"  # the last ends a colour code
    + "|".join(f"({_token(p)})" for p in _TOKENS.values())
    + ")"
)
_SHORTEST = 15
_PATTERNS = {name: (hint, re.compile(pattern)) for name, (hint, pattern) in _OTHERS.items()}
_PLACEHOLDER = re.compile(
    r"EXAMPLE|[Ee]xample|x{5}|X{5}|0{12}|(?<![a-z])your[-_a-z]|(?<![A-Z])YOUR[-_A-Z]|(?i:placeholder|redacted|changeme)"
    r"|\.SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c$"  # the signature of the sample at jwt.io
)
_NO_PASSWORD = re.compile(
    r"<.*|\{[{%].*|[{\[][\w.$:-]*[}\]]|\([A-Za-z_-]*\)|\$[{(].*|\$[A-Z_]+|\$[a-z_]+|%(s|\w+%|\(.*)|[*.…]+|[A-Z]+(_[A-Z]+)+|\d{1,5}|x+"
    r"|(?i:(my|your|the|db|dev|test|user)?[-_]?(pass(word|wd)?|pwd?|secret|token|key|guest|admin|root|postgres|dev|test))"
)


@dataclass(frozen=True, slots=True)
class Secret:
    start: int
    end: int
    name: str


def _candidates(text: str) -> Iterator[tuple[Secret, str]]:
    """Yield each, with the words around it that `allow_secrets` may match."""
    names = list(_TOKENS)
    long_words = " ".join(
        word for word in text.split() if len(word) >= _SHORTEST
    )  # a small part of any prose
    for match in _ANY_TOKEN.finditer(text) if _ANY_TOKEN.search(long_words) else ():
        yield Secret(*match.span(), names[(match.lastindex or 1) - 1]), match[0]
    for name, (hint, pattern) in _PATTERNS.items():
        for match in pattern.finditer(text) if hint in text or hint.upper() in text else ():
            parts = match.groupdict()
            if "user" not in parts or _is_password(match):
                yield Secret(*match.span("value" if parts else 0), name), match[0]
    for start, end in private_keys.find(text):
        yield Secret(start, end, "a private key"), text[start:end]
    for match in assignments.find(text):
        if not _NO_PASSWORD.fullmatch(match["value"]):
            yield Secret(*match.span("value"), "a password in a setting"), match[0]


def _is_password(match: re.Match[str]) -> bool:
    user, value = match["user"], match["value"]
    if user == value or _NO_PASSWORD.fullmatch(value):
        return False
    if not re.match(r"\d{1,5}[/?#]", value):
        return True
    # It may be a port and a path, as in `http://host:8080/users/a@b`.
    is_host = "." in user or user in ("localhost", "") or user.startswith("$")
    is_web = (
        match.string[max(0, match.start() - 5) : match.start()]
        .lower()
        .endswith(("http", "https", "ws", "wss"))
    )
    return not (is_host or value.endswith("/") or (is_web and value.islower()))


def find(text: str, allowed: Sequence[re.Pattern[str]] = ()) -> list[Secret]:
    """In order, and with no overlap. Documentation's obvious placeholders are none."""
    found: list[Secret] = []
    for secret, around in sorted(_candidates(text), key=lambda pair: (pair[0].start, -pair[0].end)):
        value = text[secret.start : secret.end]
        # A real key is long enough to hold any of the placeholder's marks by chance.
        if (len(value) < 400 and _PLACEHOLDER.search(value)) or any(
            p.search(value) or p.search(around) for p in allowed
        ):
            continue
        if found and secret.start < found[-1].end:
            found[-1] = Secret(found[-1].start, max(secret.end, found[-1].end), found[-1].name)
        else:
            found.append(secret)
    return found


def masked(text: str, secrets: Sequence[Secret]) -> str:
    """The lines keep their numbers."""
    parts, done = [], 0
    for secret in secrets:
        parts += [
            text[done : secret.start],
            MASK,
            "\n" * text.count("\n", secret.start, secret.end),
        ]
        done = secret.end
    return "".join([*parts, text[done:]])


def redact(text: str, allowed: Sequence[re.Pattern[str]] = ()) -> str:
    return masked(text, find(text, allowed))
